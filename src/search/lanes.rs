//! Eight boards of up to 12×12 at once, a board to a lane, each with a side and win length of its own.
//!
//! A guarded plane of such a board fits three words, and a smaller one fewer. As in [`super::long`], the alike pairs of both
//! players are searched together. Every lane takes the same doubling steps, and a step that a
//! lane does not need shifts by 0, which changes nothing: `g = 5` takes steps of 1, 2, 0 and 0.
//!
//! There are no closures here: one that is not inlined would lose the kernel's instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{u16x32, u64x8};

use super::{Flags, Judgement};
use crate::simd::shift_right_across;

pub const LANES: usize = 8;

/// The largest side whose guarded plane fits three words, with every shift less than a word.
pub const LANE_SIDE: usize = 12;

/// A bit string of one to three words in each lane.
type Words<S, const WORDS: usize> = [u64x8<S>; WORDS];

/// Each lane's [`Judgement`]. `empty` is not 0 where the board has an empty cell.
#[inline(always)]
pub fn judge<S: Simd, const WORDS: usize>(
    xs: Words<S, WORDS>,
    os: Words<S, WORDS>,
    empty: u64x8<S>,
    side: u64x8<S>,
    win_length: u64x8<S>,
) -> u64x8<S> {
    let simd = side.token();
    let zero = u64x8::splat(simd, 0);
    let steps = steps(win_length);
    let row = runs(xs, os, u64x8::splat(simd, 1), steps);
    let column = runs(xs, os, side + 1, steps);
    let diagonal = runs(xs, os, side + 2, steps);
    let anti_diagonal = runs(xs, os, side, steps);

    // Find the first word that holds a path. At each of its bits, `is_odd` and `is_slanted` are the
    // low and the high bit of the preferred direction's number.
    let [mut x_paths, mut o_paths, mut first, mut offset, mut is_odd, mut is_slanted] = [zero; 6];
    for word in (0..WORDS).rev() {
        let paths = row[word] | column[word] | diagonal[word] | anti_diagonal[word];
        x_paths |= paths & xs[word];
        o_paths |= paths & os[word];
        let is_empty = paths.simd_eq(0);
        first = is_empty.select(first, paths);
        offset = is_empty.select(offset, u64x8::splat(simd, 64 * word as u64));
        is_odd = is_empty.select(is_odd, !row[word] & (column[word] | !diagonal[word]));
        is_slanted = is_empty.select(is_slanted, !(row[word] | column[word]));
    }
    let lowest_bit = first & (zero - first);
    let direction = if_any(is_odd & lowest_bit, 1) | if_any(is_slanted & lowest_bit, 2);
    let path = (offset + (lowest_bit - 1).count_ones()) << 2 | direction;
    let wins = if_any(x_paths, Flags::X_PATH) | if_any(o_paths, Flags::O_PATH);
    path << Judgement::FLAG_BITS | wins | if_any(empty, Flags::FULL) ^ u64::from(Flags::FULL)
}

/// One pair grows to `g - 1` pairs by up to 1, 2, 4 and 3 more, as far as each lane needs.
#[inline(always)]
fn steps<S: Simd>(win_length: u64x8<S>) -> [u16x32<S>; 4] {
    let missing = as_halves(win_length);
    [
        missing.saturating_sub(2).min(1),
        missing.saturating_sub(3).min(2),
        missing.saturating_sub(5).min(4),
        missing.saturating_sub(9),
    ]
}

/// The first cell of every run whose cells lie `distance` apart.
#[inline(always)]
fn runs<S: Simd, const WORDS: usize>(
    xs: Words<S, WORDS>,
    os: Words<S, WORDS>,
    distance: u64x8<S>,
    steps: [u16x32<S>; 4],
) -> Words<S, WORDS> {
    let (mut runs, os) = (keep_pairs(xs, distance), keep_pairs(os, distance));
    for word in 0..WORDS {
        runs[word] |= os[word];
    }
    // A board of one word has a side of 7 at most, and so needs no fourth step.
    for step in &steps[..if WORDS == 1 { 3 } else { 4 }] {
        runs = keep_pairs(runs, (*step * as_halves(distance)).bitcast());
    }
    runs
}

/// `bits & bits >> shift`, for shifts of less than a word.
#[inline(always)]
fn keep_pairs<S: Simd, const WORDS: usize>(mut bits: Words<S, WORDS>, shift: u64x8<S>) -> Words<S, WORDS> {
    for word in 0..WORDS {
        let high = if word + 1 < WORDS { bits[word + 1] } else { u64x8::splat(shift.token(), 0) };
        bits[word] &= shift_right_across(bits[word], high, shift);
    }
    bits
}

/// Small numbers as 16-bit lanes, where every instruction set can multiply and saturate.
#[inline(always)]
pub fn as_halves<S: Simd>(numbers: u64x8<S>) -> u16x32<S> {
    numbers.bitcast()
}

#[inline(always)]
fn if_any<S: Simd>(bits: u64x8<S>, flag: u8) -> u64x8<S> {
    bits.simd_eq(0).select(u64x8::splat(bits.token(), 0), u64x8::splat(bits.token(), flag.into()))
}
