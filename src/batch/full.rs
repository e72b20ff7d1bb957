//! The store for full 3×3 boards: nine bits each, set for X.

use std::ops::Range;

use super::bits::Bits;
use super::{Cells, View};
use crate::rules::complete::{BOARDS, FullBoard, Rules};
use crate::rules::{Variant, Verdict};
use crate::search::full::verdicts;
use crate::simd::{Kernel, vectorize};

/// The boards in one 64-bit window.
pub const WINDOW: usize = 7;

#[derive(Default)]
pub struct FullBoards {
    pub bits: Bits,
    /// The indexes of the invalid games, in order. Their bits hold anything.
    pub invalid: Vec<usize>,
}

/// One of the boards in a window.
#[inline(always)]
pub fn board_in(window: u64, game: usize) -> usize {
    (window >> (9 * game)) as usize & (BOARDS - 1)
}

impl FullBoards {
    /// The most windows that are worked on at a time. Their counts fit 12 bits.
    pub const ROUND: usize = 128;

    pub fn clear(&mut self) {
        self.bits.truncate(0);
        self.invalid.clear();
    }

    pub fn len(&self) -> usize {
        self.bits.len() / 9
    }

    #[inline]
    pub(super) fn view(&self, index: usize, rules: Rules) -> Option<View<'static>> {
        let board = board_in(self.bits.window(9 * index), 0);
        let verdict = Verdict::ALL[usize::from(verdicts(rules)[board])];
        let view = View { cells: Cells::Full(board as FullBoard), variant: Variant::TIC_TAC_TOE, verdict };
        self.invalid.binary_search(&index).is_err().then_some(view)
    }

    pub fn verdict(&self, index: usize, rules: Rules) -> Verdict {
        self.view(index, rules).map_or(Verdict::Invalid, |view| view.verdict)
    }

    /// How many windows of valid games `games` starts with, up to a round.
    pub fn valid_windows(&self, games: Range<usize>, kernel: Kernel) -> usize {
        let next_invalid = self.invalid.get(self.invalid.partition_point(|&index| index < games.start));
        let end = next_invalid.map_or(games.end, |&index| index.min(games.end));
        if kernel.is_plain() { 0 } else { ((end - games.start) / WINDOW).min(Self::ROUND) }
    }

    pub(super) fn count(
        &self,
        len: usize,
        rules: Rules,
        kernel: Kernel,
        mut add: impl FnMut(usize, usize, Verdict, u64),
    ) {
        // Each verdict has a 16-bit counter in one word, so a game costs one addition.
        let ones = verdicts(rules).map(|verdict| 1_u64 << (16 * verdict));
        self.add_up_rounds(len, &ones, kernel, |counters| {
            (0..4).for_each(|verdict| add(3, 3, Verdict::ALL[verdict], counters >> (16 * verdict) & 0xffff));
        });
    }

    /// Adds up `values` by board over the first `len` games, and gives `add` the sum of each round.
    pub(super) fn add_up_rounds(
        &self,
        len: usize,
        values: &[u64; BOARDS],
        kernel: Kernel,
        mut add: impl FnMut(u64),
    ) {
        let mut next = 0;
        while next < len {
            let windows = self.valid_windows(next..len, kernel);
            if windows > 0 {
                add(vectorize!(kernel, _simd => self.add_up(values, next, windows)));
            } else if self.invalid.binary_search(&next).is_err() {
                add(values[board_in(self.bits.window(9 * next), 0)]);
            }
            next += (windows * WINDOW).max(1);
        }
    }

    #[inline(always)]
    fn add_up(&self, values: &[u64; BOARDS], first: usize, windows: usize) -> u64 {
        let mut sum = 0;
        for window in 0..windows {
            let bits = self.bits.window(9 * (first + WINDOW * window));
            for game in 0..WINDOW {
                sum += values[board_in(bits, game)];
            }
        }
        sum
    }
}
