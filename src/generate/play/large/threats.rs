//! Puts a stone on the board, and finds the win or the threats that it makes.
//!
//! Each line of the board keeps a word with a bit for each of a player's stones. A line is searched for a win or a
//! threat only if it is *crowded*: it has `g - 1` of them within reach of the new one.

use super::{FREE, LargeBoard, STONE};

/// A stack of places that is pushed to without a branch. If it is full, the oldest is forgotten.
#[derive(Default)]
pub struct Threats {
    pub places: [u32; 16],
    pub count: usize,
}

/// The lines through a place, in the order of `Direction::ALL`.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Crossing {
    lines: [u8; 4],
    /// The place's bit in its row, and in each of the other three lines.
    bits: [u32; 2],
    /// The same for the places that could share a path with it.
    within_reach: [u32; 2],
}

impl Crossing {
    pub fn new(row: usize, column: usize, win_length: usize) -> Self {
        let within_reach = |along: usize| {
            (1_u64 << (along + win_length).min(32)) - (1 << (along + 1).saturating_sub(win_length))
        };
        Self {
            lines: [row, 32 + column, 96 + row - column, 128 + row + column].map(|line| line as u8),
            bits: [1 << column, 1 << row],
            within_reach: [column, row].map(|along| within_reach(along) as u32),
        }
    }
}

impl LargeBoard {
    /// Says whether the stone wins.
    #[inline(always)]
    pub(super) fn put(&mut self, place: usize, player: usize) -> bool {
        self.places[place] = STONE + player as u8;
        self.moves.push(place as u32);
        let Some(crossings) = &self.crossings else { return self.search_places(place, player) };
        let (Crossing { lines, bits, within_reach }, mut crowds) = (&crossings[place % (32 * 32)], 0);
        for (direction, &line) in lines.iter().enumerate() {
            let stones = &mut self.lines[player][usize::from(line)];
            *stones |= bits[direction.min(1)];
            crowds |= (*stones & within_reach[direction.min(1)]).count_ones() << (8 * direction);
        }
        let mut crowded = (crowds + self.crowding) & 0x8080_8080;
        let mut wins = false;
        while crowded != 0 {
            wins |= self.search_line(place, player, crowded.trailing_zeros() as usize / 8);
            crowded &= crowded - 1;
        }
        wins
    }

    /// Finds the runs on each side of a stone from its line's bits.
    #[inline(always)]
    fn search_line(&mut self, place: usize, player: usize, direction: usize) -> bool {
        let Some(crossings) = &self.crossings else { return false };
        let Crossing { lines, bits, .. } = &crossings[place % (32 * 32)];
        let (stones, along) =
            (self.lines[player][usize::from(lines[direction])], bits[direction.min(1)].trailing_zeros());
        let (after, before) = (stones >> (along + 1), stones << (32 - along));
        let (next, last) = (after.trailing_ones(), before.leading_ones());
        let sides =
            [[next, (after >> (next + 1)).trailing_ones()], [last, (before << (last + 1)).leading_ones()]];
        self.weigh(place, player, self.distances[direction], sides.map(|runs| runs.map(|run| run as usize)))
    }

    /// The same where lines have no bits: it looks at the places themselves, in every direction.
    #[inline(never)]
    fn search_places(&mut self, place: usize, player: usize) -> bool {
        self.distances.into_iter().any(|distance| {
            let sides = [distance, -distance].map(|step| {
                let at = |steps: usize| self.places[place.wrapping_add_signed(steps as isize * step)];
                let run =
                    |from: usize| (from..).take_while(|&steps| at(steps) == STONE + player as u8).count();
                [run(1), run(run(1) + 2)]
            });
            self.weigh(place, player, distance, sides)
        })
    }

    /// Notes the threats at the ends of the run through `place`, and says whether that run wins. For each of its
    /// `sides`, there are the player's stones next to the place, and those beyond the gap after them.
    #[inline(always)]
    fn weigh(&mut self, place: usize, player: usize, distance: isize, sides: [[usize; 2]; 2]) -> bool {
        let run = 1 + sides[0][0] + sides[1][0];
        let threats = &mut self.threats[player];
        for ([next, beyond], step) in sides.into_iter().zip([distance, -distance]) {
            let gap = place.wrapping_add_signed((next as isize + 1) * step);
            threats.places[threats.count % 16] = gap as u32;
            threats.count +=
                usize::from(self.variant.wins_with(run + 1 + beyond) & (self.places[gap] == FREE));
        }
        self.variant.wins_with(run)
    }
}
