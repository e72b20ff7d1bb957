//! A game on any board, played near the latest stones.
//!
//! Looking round each new stone for threats would cost several mispredicted branches. So every line of the board
//! keeps a sum for each window of `g` cells along it, to which an X adds 1 and an O adds -1. Only a sum of
//! `g - 1` or `g` can be a threat or a win, and only then are the cells looked at. With `g = 3`:
//!
//! ```text
//! line    O X . X .
//! sums    0 2 1        the second window lacks one X
//! ```

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::{LAPSE_ODDS, won_after};
use crate::generate::dice::Dice;
use crate::rules::{Direction, Variant, Verdict};

/// What a place holds. A player's stone is `STONE` plus the player's number.
const FREE: u8 = 0;
const PLANNED: u8 = 1;
const WALL: u8 = 2;
const STONE: u8 = 3;

/// How thick the wall round the board is, which is as far as a move strays from a stone.
const REACH: usize = 2;

/// How many places near the latest stones are drawn at a time, and how many stones count as the latest.
const DRAWS: usize = 16;
const LATEST: usize = 12;

/// The sums that are updated at once. They wrap, which for a long window only causes a needless look.
type Sums = [u8; 16];

pub struct LargeBoard {
    variant: Variant,
    /// A place is a row and a column, the wall included. The column has this many bits.
    column_bits: u32,
    places: Vec<u8>,
    empty_board: Vec<u8>,
    /// The distances to the places near a stone. Its neighbours are listed three times, and so are likelier.
    nearby: [isize; 32],
    /// For each direction, and each line in it, `sums_per_line` of them.
    sums: Vec<Sums>,
    sums_per_line: usize,
    /// For each player, what a stone in a line's last cell adds to its sums. An earlier cell's starts further in.
    ramps: [Vec<u8>; 2],
    /// The places that are played next, the last first, when nothing is urgent.
    plans: [usize; DRAWS + 1],
    planned: usize,
    /// For each player, the places that have been seen to make a line.
    threats: [Vec<usize>; 2],
    stones: Vec<usize>,
    /// The stones, as cells' numbers.
    pub moves: Vec<u32>,
}

impl LargeBoard {
    pub fn new(variant: Variant) -> Self {
        let (side, win_length) = (variant.side(), variant.win_length());
        let stride = (side + 2 * REACH).next_power_of_two();
        let mut empty_board = vec![WALL; stride * (side + 2 * REACH)];
        empty_board.chunks_mut(stride).skip(REACH).take(side).for_each(|row| row[REACH..][..side].fill(FREE));
        let sums_per_line = (side - win_length + 1).div_ceil(size_of::<Sums>());
        let ramp = |step: u8| {
            [vec![0; side - win_length], vec![step; win_length], vec![0; side + size_of::<Sums>()]].concat()
        };
        Self {
            variant,
            column_bits: stride.ilog2(),
            places: empty_board.clone(),
            empty_board,
            nearby: std::array::from_fn(|index| {
                Direction::ALL[index % 4].distance(stride) as isize * [1, -1, 1, -1, 1, -1, 2, -2][index / 4]
            }),
            sums: vec![Sums::default(); 6 * side * sums_per_line],
            sums_per_line,
            ramps: [ramp(1), ramp(u8::MAX)],
            plans: [0; _],
            planned: 0,
            threats: Default::default(),
            stones: Vec::new(),
            moves: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn play<S: Simd>(&mut self, simd: S, mut dice: Dice) -> Verdict {
        self.places.copy_from_slice(&self.empty_board);
        self.sums.fill(Sums::default());
        self.threats.iter_mut().for_each(Vec::clear);
        self.stones.clear();
        self.moves.clear();
        self.plan_anywhere(&mut dice);
        for ply in 0..self.variant.cells() {
            let place = self.urgent(ply % 2, &mut dice).unwrap_or_else(|| self.next_plan(&mut dice));
            if self.put(simd, place, ply % 2) {
                return won_after(ply + 1);
            }
        }
        Verdict::Draw
    }

    /// The player's own win, or else a block, unless the player overlooks them.
    #[inline(always)]
    fn urgent(&mut self, player: usize, dice: &mut Dice) -> Option<usize> {
        if self.threats[0].len() + self.threats[1].len() == 0 {
            return None;
        }
        for threats in &mut self.threats {
            while threats.pop_if(|place| self.places[*place] >= STONE).is_some() {}
        }
        let place = self.threats[player].last().or(self.threats[1 - player].last())?;
        (dice.below(LAPSE_ODDS) > 0).then_some(*place)
    }

    #[inline(always)]
    fn next_plan(&mut self, dice: &mut Dice) -> usize {
        loop {
            if self.planned == 0 {
                self.plan_nearby(dice);
            }
            self.planned -= 1;
            // An urgent move may have taken it since.
            if self.places[self.plans[self.planned]] == PLANNED {
                return self.plans[self.planned];
            }
        }
    }

    /// Whether a place is free cannot be predicted, so each is written down, and counted only if it is.
    fn plan_nearby(&mut self, dice: &mut Dice) {
        let (latest, mut planned) = (&self.stones[self.stones.len().saturating_sub(LATEST)..], 0);
        for _ in 0..DRAWS / 4 {
            for [stone, step] in
                dice.bits().to_le_bytes().as_chunks().0.iter().map(|pair| pair.map(usize::from))
            {
                let place = latest[stone * latest.len() / 256].wrapping_add_signed(self.nearby[step % 32]);
                self.plans[planned] = place;
                planned += usize::from(self.places[place] == FREE);
                self.places[place] = self.places[place].max(PLANNED);
            }
        }
        self.planned = planned;
        if planned == 0 {
            self.plan_anywhere(dice);
        }
    }

    /// Plans the first free cell from a random one on. The board must have one.
    fn plan_anywhere(&mut self, dice: &mut Dice) {
        let [row, column] = [(); 2].map(|()| REACH + dice.below(self.variant.side()));
        let from = |start: usize| Some(start + memchr::memchr(FREE, &self.places[start..])?);
        let place =
            from(row << self.column_bits | column).or_else(|| from(0)).expect("the board is not full");
        (self.places[place], self.plans[0], self.planned) = (PLANNED, place, 1);
    }

    /// Says whether the stone wins.
    #[inline(always)]
    fn put<S: Simd>(&mut self, simd: S, place: usize, player: usize) -> bool {
        let (side, win_length) = (self.variant.side(), self.variant.win_length() as u8);
        let (row, column) = ((place >> self.column_bits) - REACH, place % (1 << self.column_bits) - REACH);
        self.places[place] = STONE + player as u8;
        self.stones.push(place);
        self.moves.push((row * side + column) as u32);

        // In the order of `Direction::ALL`: each line's number, and how far along it the stone is.
        let lines = [
            (row, column),
            (side + column, row),
            (3 * side + row - column, column),
            (4 * side + row + column, column),
        ];
        // The two sums that matter are this and the next.
        let lower = [win_length.wrapping_sub(1), win_length.wrapping_neg()][player];
        let mut wins = false;
        for (direction, (line, along)) in Direction::ALL.into_iter().zip(lines) {
            let sums = &mut self.sums[line * self.sums_per_line..][..self.sums_per_line];
            let mut matters = false;
            for (sums, steps) in
                sums.iter_mut().zip(self.ramps[player][side - 1 - along..].as_chunks::<16>().0)
            {
                let updated = u8x16::from_slice(simd, sums) + u8x16::from_slice(simd, steps);
                updated.store_slice(sums);
                matters |= (updated - lower).simd_le(1).any_true();
            }
            wins |= matters && self.look_along(place, player, direction);
        }
        wins
    }

    /// Notes the threats at the ends of the run through `place`, and says whether that run wins.
    #[cold]
    fn look_along(&mut self, place: usize, player: usize, direction: Direction) -> bool {
        let (places, distance) = (&self.places, direction.distance(1 << self.column_bits) as isize);
        // The first place after `from` that is not the player's, and how many are.
        let end = |from: usize, step: isize| {
            let is_own =
                |&steps: &isize| places[from.wrapping_add_signed(steps * step)] == STONE + player as u8;
            let stones = (1..).take_while(is_own).count();
            (from.wrapping_add_signed((stones as isize + 1) * step), stones)
        };
        let ends = [distance, -distance].map(|step| (end(place, step), step));
        let run = 1 + ends.iter().map(|&((_, stones), _)| stones).sum::<usize>();
        for ((gap, _), step) in ends {
            if places[gap] < WALL && run + 1 + end(gap, step).1 >= self.variant.win_length() {
                self.threats[player].push(gap);
            }
        }
        self.variant.wins_with(run)
    }
}
