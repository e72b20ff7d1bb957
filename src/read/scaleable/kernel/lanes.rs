//! Finds the paths on eight small boards at once, a board to a lane.
//!
//! There are no closures here: one that is not inlined would lose the kernel's instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{u16x32, u64x8};

use crate::read::scaleable::finding::Finding;
use crate::simd::{shift_right_across, vectorize};

pub const LANES: usize = 8;

/// A bit string of three words in each lane.
type Strings<S> = [u64x8<S>; 3];

/// Boards waiting to be judged. A lane that has not been filled holds an old board, which is harmless.
#[derive(Default)]
#[repr(align(64))]
pub struct Lanes {
    /// Where the 192 bytes from the board's start match a board full of Xs, of Os and of spaces.
    pub matches: [[[u64; LANES]; 3]; 3],
    pub sides: [u64; LANES],
    pub win_lengths: [u64; LANES],
    findings: [u64; LANES],
}

impl Lanes {
    /// Judges every lane, and gives a bit for each that is not canonical or not valid.
    #[inline(never)] // It is long and has three callers.
    pub fn judge<S: Simd>(&mut self, simd: S) -> u64 {
        vectorize!(@with simd, self.find_paths(simd))
    }

    #[inline(always)]
    pub fn finding(&self, lane: usize) -> Finding {
        Finding(self.findings[lane] as u32)
    }

    #[inline(always)]
    fn find_paths<S: Simd>(&mut self, simd: S) -> u64 {
        let (mut xs, mut os) = (load(simd, &self.matches[0]), load(simd, &self.matches[1]));
        let (spaces, side) = (load(simd, &self.matches[2]), u64x8::load_array(simd, self.sides));
        let (zero, size) = (u64x8::splat(simd, 0), as_halves(side) * as_halves(side + 1));
        let [mut strange, mut empty] = [zero; 2];
        for word in 0..3 {
            let bits: u64x8<S> = size.saturating_sub(64 * word as u16).bitcast();
            let board = bits.simd_lt(64).select((u64x8::splat(simd, 1) << (bits & 63)) - 1, !zero);
            strange |= board & !(xs[word] | os[word] | spaces[word]);
            // Only a line end matches more than one of the three.
            empty |= board & spaces[word] & !xs[word];
            (xs[word], os[word]) = (board & xs[word] & !spaces[word], board & os[word] & !spaces[word]);
        }

        let steps = steps(u64x8::load_array(simd, self.win_lengths));
        let row = runs(xs, os, u64x8::splat(simd, 1), steps);
        let column = runs(xs, os, side + 1, steps);
        let diagonal = runs(xs, os, side + 2, steps);
        let anti_diagonal = runs(xs, os, side, steps);

        // The first word that holds a path, and the two bits of each path's direction in it.
        let [mut x_paths, mut o_paths, mut first, mut offset, mut is_odd, mut is_slanted] = [zero; 6];
        for word in [2, 1, 0] {
            let paths = row[word] | column[word] | diagonal[word] | anti_diagonal[word];
            (x_paths, o_paths) = (x_paths | paths & xs[word], o_paths | paths & os[word]);
            let is_empty = paths.simd_eq(0);
            first = is_empty.select(first, paths);
            offset = is_empty.select(offset, u64x8::splat(simd, 64 * word as u64));
            is_odd = is_empty.select(is_odd, !row[word] & (column[word] | !diagonal[word]));
            is_slanted = is_empty.select(is_slanted, !(row[word] | column[word]));
        }
        let first = first & (zero - first);
        let direction = if_any(is_odd & first, 1) | if_any(is_slanted & first, 2);
        let path = (offset + (first - 1).count_ones()) << 2 | direction;
        let wins = if_any(x_paths, Finding::X_PATH) | if_any(o_paths, Finding::O_PATH);
        let findings =
            path << Finding::FLAG_BITS | wins | if_any(empty, Finding::FULL) ^ u64::from(Finding::FULL);
        self.findings = findings.to_array();
        (strange.simd_gt(0) | wins.simd_eq(u64::from(Finding::INVALID.0))).to_bitmask()
    }
}

/// A run of `g` cells is `g - 1` alike pairs in a line, which serves both players at once. Those
/// are grown from one pair by 1, 2, 4 and 3 more, as far as each lane needs.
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
fn runs<S: Simd>(xs: Strings<S>, os: Strings<S>, distance: u64x8<S>, steps: [u16x32<S>; 4]) -> Strings<S> {
    let (xs, os) = (keep_pairs(xs, distance), keep_pairs(os, distance));
    let mut runs = [xs[0] | os[0], xs[1] | os[1], xs[2] | os[2]];
    for step in steps {
        runs = keep_pairs(runs, (step * as_halves(distance)).bitcast());
    }
    runs
}

/// `bits & bits >> shift`, for shifts of less than a word.
#[inline(always)]
fn keep_pairs<S: Simd>([low, middle, high]: Strings<S>, shift: u64x8<S>) -> Strings<S> {
    let zero = u64x8::splat(low.token(), 0);
    [
        low & shift_right_across(low, middle, shift),
        middle & shift_right_across(middle, high, shift),
        high & shift_right_across(high, zero, shift),
    ]
}

/// Small numbers as 16-bit lanes, where every instruction set can multiply and saturate.
#[inline(always)]
fn as_halves<S: Simd>(numbers: u64x8<S>) -> u16x32<S> {
    numbers.bitcast()
}

#[inline(always)]
fn if_any<S: Simd>(bits: u64x8<S>, flag: u32) -> u64x8<S> {
    bits.simd_eq(0).select(u64x8::splat(bits.token(), 0), u64x8::splat(bits.token(), flag.into()))
}

#[inline(always)]
fn load<S: Simd>(simd: S, [low, middle, high]: &[[u64; LANES]; 3]) -> Strings<S> {
    [u64x8::load_array_ref(simd, low), u64x8::load_array_ref(simd, middle), u64x8::load_array_ref(simd, high)]
}
