//! Chooses the traps of the Scaleable puzzle's built-in games, and the size of each. Play uses them too.
//!
//! A bug may show in one direction, for one player, or on boards of one parity only. So each trap is
//! set in all sixteen *settings*, while the sizes and the numbers of stones go round. Starting a
//! solver is the cost, so a board holds several traps where they cannot hide each other.

use std::collections::BTreeSet;

use super::sketch::Sketch;
use super::traps::{Context, Miss, Trap, Win};
use crate::generate::Sizes;
use crate::generate::dice::Dice;
use crate::rules::{Direction, Player};

/// Of a wider range of sides or win lengths, only this many are used.
const MOST_SIZES: usize = 12;

/// From small boards to large. Some are the same, and some have several paths by accident.
pub fn planned_sketches(sizes: &Sizes) -> impl Iterator<Item = Sketch> + Send + use<> {
    let mut planner = Planner::new(sizes);
    planner.plan();
    let mut plans = planner.plans;
    plans.sort_by_key(|plan| (plan.side, plan.win_length));

    // The numbers of stones that no game without a winner has had yet, and no game with one.
    let mut counts: [BTreeSet<usize>; 2] = [(); 2].map(|()| (0..=400).collect());
    let mut dice = Dice::new(0, 0);
    plans.into_iter().map(move |plan| {
        let mut sketch = Sketch::new(plan.side, plan.win_length, plan.direction, plan.player);
        sketch.set_trap(&plan.trap, &mut dice);
        let counts = &mut counts[usize::from(plan.trap.is_win())];
        if plan.is_crowded {
            sketch.crowd(counts.range(sketch.stones()..=sketch.most_stones()).next().copied(), &mut dice);
        }
        counts.remove(&sketch.stones());
        sketch
    })
}

struct Plan {
    side: usize,
    win_length: usize,
    direction: Direction,
    player: Player,
    trap: Trap,
    /// Whether other stones are added, away from the trap.
    is_crowded: bool,
}

#[derive(Clone, Copy)]
struct Setting {
    direction: Direction,
    player: Player,
    parity: usize,
}

struct Planner {
    /// Each `n` and `g`, and how often it has been used for a win in each direction, and for no win.
    sizes: Vec<((usize, usize), [usize; 5])>,
    plans: Vec<Plan>,
}

impl Planner {
    fn new(sizes: &Sizes) -> Self {
        let some = |range: std::ops::RangeInclusive<usize>| {
            let (least, most) = range.into_inner();
            let lowest = (least..=most).take(MOST_SIZES - 3);
            lowest.chain([least.midpoint(most), (most - 1).max(least), most]).collect::<BTreeSet<_>>()
        };
        let pairs = some(sizes.sides.clone()).into_iter().flat_map(|side| {
            some(sizes.win_lengths(side)).into_iter().map(move |win_length| ((side, win_length), [0; 5]))
        });
        Self { sizes: pairs.collect(), plans: Vec::new() }
    }

    fn plan(&mut self) {
        self.plan_smallest_boards();
        let settings =
            Direction::ALL.into_iter().flat_map(|direction| {
                [(Player::X, 0), (Player::O, 1), (Player::X, 1), (Player::O, 0)]
                    .map(|(player, parity)| Setting { direction, player, parity })
            });
        for (number, setting) in settings.enumerate() {
            self.plan_wins(number, setting);
            for side in [4, 7] {
                self.add(setting, Trap::Misses(&[]), true, |other, _| other == side + number % 3);
            }
            for (index, misses) in Miss::GROUPS.into_iter().enumerate() {
                self.add(setting, Trap::Misses(misses), (number + index) % 3 != 0, |side, length| {
                    side > length && side > 4
                });
            }
        }
        let sides: BTreeSet<_> = self.sizes.iter().map(|&((side, _), _)| side).collect();
        for (number, side) in sides.into_iter().enumerate() {
            for (direction, player) in
                Direction::ALL.into_iter().zip([Player::X, Player::O].into_iter().cycle().skip(number / 2))
            {
                let setting = Setting { direction, player, parity: side % 2 };
                self.add(setting, Trap::Win(Win::ALONE), false, |other, length| {
                    (other, length) == (side, side)
                });
            }
            for trap in [
                Trap::Full { hole: None },
                Trap::Full { hole: Some(number / 2 % 5 * 2) },
                Trap::BlankLine(number % 4),
            ] {
                let setting =
                    Setting { direction: Direction::ALL[number % 4], player: Player::X, parity: side % 2 };
                self.add(setting, trap, false, |other, _| other == side);
            }
        }
    }

    /// On these a bug is easiest to see, so they have one trap each.
    fn plan_smallest_boards(&mut self) {
        let (side, win_length) = self.sizes[0].0;
        let mut add = |direction, player, trap| {
            self.plans.push(Plan { side, win_length, direction, player, trap, is_crowded: false });
        };
        for trap in [Trap::Misses(&[]), Trap::Full { hole: None }]
            .into_iter()
            .chain((0..9).map(|hole| Trap::Full { hole: Some(hole) }))
        {
            add(Direction::Row, Player::X, trap);
        }
        for (number, direction) in Direction::ALL.into_iter().enumerate() {
            for player in [Player::X, Player::O] {
                [0, 4, 8].into_iter().for_each(|spot| {
                    add(direction, player, Trap::Win(Win { spot: Some(spot), ..Win::ALONE }))
                });
            }
            for (index, miss) in Miss::ON_SMALLEST.chunks(1).enumerate() {
                add(direction, [Player::X, Player::O][(number + index) % 2], Trap::Misses(miss));
            }
        }
    }

    fn plan_wins(&mut self, number: usize, setting: Setting) {
        // At each corner and edge, and in the middle.
        for spot in 0..9 {
            let win = Win {
                spot: Some(spot),
                stubs: if (spot + number).is_multiple_of(3) { 0 } else { 3 },
                ..Win::ALONE
            };
            self.add(setting, Trap::Win(win), (spot + number) % 3 == 1, |side, length| {
                length + (spot % 2) < side
            });
        }
        self.add(setting, Trap::FullWin, false, |side, length| 3 < length && length < side);
        for others in [-1, 0, 1] {
            self.add(setting, Trap::Played { others }, false, |side, _| side < 8);
        }
        self.add(setting, Trap::Win(Win { decoys: true, ..Win::ALONE }), false, |side, length| {
            length + 1 < side
        });

        let contexts = Context::ALL;
        for (index, before) in contexts.into_iter().enumerate() {
            // Each context is met at both ends of the path. Where one board is too small for that, it takes two.
            let after = contexts[(index + 3) % contexts.len()];
            let both = Win { before, after, stubs: (index + number) % 2 * 2, ..Win::ALONE };
            if !self.add_win(setting, both, (index + number) % 4 < 2) {
                self.add_win(setting, Win { before, ..Win::ALONE }, false);
                self.add_win(setting, Win { after, ..Win::ALONE }, false);
            }
            // And in each direction it is met alone, in case the one at the other end hides a bug.
            match (index + number) % 4 {
                0 => self.add_win(setting, Win { before, ..Win::ALONE }, false),
                1 => self.add_win(setting, Win { after: before, ..Win::ALONE }, false),
                _ => false,
            };
        }
    }

    fn add_win(&mut self, setting: Setting, win: Win, is_crowded: bool) -> bool {
        let fits = |side, length| win.line(length).len() <= side;
        self.sizes.iter().any(|&((side, length), _)| fits(side, length))
            && self.add(setting, Trap::Win(win), is_crowded, fits)
    }

    /// Takes the size that `suits`, has the setting's parity, and has been used least, as far as one does.
    fn add(
        &mut self,
        setting: Setting,
        trap: Trap,
        is_crowded: bool,
        suits: impl Fn(usize, usize) -> bool,
    ) -> bool {
        let Setting { direction, player, parity } = setting;
        let purpose = if trap.is_win() { direction as usize } else { Direction::ALL.len() };
        let best = self.sizes.iter_mut().min_by_key(|&&mut ((side, length), uses)| {
            // Crowded boards are there for their numbers of stones, of which a larger board has more.
            let weight = if is_crowded { 200 / side.min(12) } else { 16 };
            (!suits(side, length), side % 2 != parity, uses[purpose] * weight)
        });
        let Some(&mut ((side, win_length), ref mut uses)) = best else { return false };
        uses[purpose] += 1;
        self.plans.push(Plan { side, win_length, direction, player, trap, is_crowded });
        true
    }
}
