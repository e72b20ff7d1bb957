//! One board of any size, as guarded planes of as many words as it needs.
//!
//! A run of `g` cells is `g - 1` alike pairs in a line. So the pairs of both players are merged
//! first, and one search serves both; whose a path is shows from its first cell.
//!
//! ```text
//! row                   X X X O O .
//! alike pairs           1 1 0 1 0 0
//! two pairs in a line   1 0 0 0 0 0    three in a line, from an X
//! ```

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::{Flags, Judgement, doubling};
use crate::rules::Direction;
use crate::simd::shift_right_across;

/// The planes of the two players and of the four directions. The room is reused from board to board.
#[derive(Default)]
pub struct LongBoard {
    side: usize,
    words: Vec<u64>,
}

impl LongBoard {
    /// Empties the board, and gives the planes of X and O to be filled.
    #[inline(always)]
    pub fn reset(&mut self, side: usize) -> (&mut [u64], &mut [u64]) {
        self.side = side;
        let (_, plane_size) = self.sizes();
        self.words.clear();
        self.words.resize(6 * plane_size, 0);
        self.words[..2 * plane_size].split_at_mut(plane_size)
    }

    /// The words that a plane uses, and its size with the zeros that a shift may read after them.
    #[inline(always)]
    fn sizes(&self) -> (usize, usize) {
        let words = (self.side * (self.side + 1)).div_ceil(64).next_multiple_of(8);
        // No shift is longer than half the board and a row.
        (words, words + words / 2 + self.side / 64 + 8)
    }

    #[inline(always)]
    pub fn judge<S: Simd>(&mut self, simd: S, win_length: usize, is_full: bool) -> Judgement {
        debug_assert!((2..=self.side).contains(&win_length));
        let (words, plane_size) = self.sizes();
        let (xs, rest) = self.words.split_at_mut(plane_size);
        let (os, runs) = rest.split_at_mut(plane_size);

        // The directions take turns at each step, so that none reads what it has only just written.
        let distances = Direction::ALL.map(|direction| direction.distance(self.side + 1));
        for (plane, distance) in runs.chunks_exact_mut(plane_size).zip(distances) {
            for word in (0..words).step_by(8) {
                (pairs(simd, xs, word, distance) | pairs(simd, os, word, distance))
                    .store_slice(&mut plane[word..word + 8]);
            }
        }
        for step in doubling(win_length - 1) {
            for (plane, distance) in runs.chunks_exact_mut(plane_size).zip(distances) {
                for word in (0..words).step_by(8) {
                    pairs(simd, plane, word, step * distance).store_slice(&mut plane[word..word + 8]);
                }
            }
        }

        let [mut x_wins, mut o_wins] = [false; 2];
        let mut path = usize::MAX;
        for (direction, plane) in runs.chunks_exact(plane_size).enumerate() {
            for first_word in (0..words).step_by(8) {
                let mut set_words = eight_words(simd, plane, first_word).simd_gt(0).to_bitmask();
                while set_words != 0 {
                    let word = first_word + set_words.trailing_zeros() as usize;
                    path = path.min(4 * (64 * word + plane[word].trailing_zeros() as usize) + direction);
                    x_wins |= plane[word] & xs[word] != 0;
                    o_wins |= plane[word] & os[word] != 0;
                    set_words &= set_words - 1;
                }
            }
        }
        Judgement::new(Flags::new(x_wins, o_wins, is_full), path)
    }
}

/// Eight words of `plane & plane >> shift`, from `word` on.
#[inline(always)]
fn pairs<S: Simd>(simd: S, plane: &[u64], word: usize, shift: usize) -> u64x8<S> {
    let (low, high) =
        (eight_words(simd, plane, word + shift / 64), eight_words(simd, plane, word + shift / 64 + 1));
    eight_words(simd, plane, word) & shift_right_across(low, high, u64x8::splat(simd, shift as u64 % 64))
}

#[inline(always)]
fn eight_words<S: Simd>(simd: S, plane: &[u64], word: usize) -> u64x8<S> {
    u64x8::from_slice(simd, &plane[word..word + 8])
}
