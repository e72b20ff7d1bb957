//! 32 boards of 3×3 at once, each a guarded plane in a 16-bit lane.
//!
//! There are only eight paths, so each is tried in turn: a player holds it if `plane & path == path`.
//! The left column is bits 0, 4 and 8, or `0x111`. The preferred path is tried last, so it stays.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::{Flags, Judgement};
use crate::rules::Direction;

/// A board's bits, at `4 * row + column`.
pub const CELLS: u16 = 0x777;

/// Each path's cells and its part of a [`Judgement`], the preferred one first.
const PATHS: [(u16, u16); 8] = {
    use Direction::{AntiDiagonal, Column, Diagonal, Row};
    const fn path(offset: usize, direction: Direction) -> (u16, u16) {
        let distance = direction.distance(4);
        let code = (4 * offset + direction as usize) << Judgement::FLAG_BITS;
        ((1 | 1 << distance | 1 << (2 * distance)) << offset, code as u16)
    }
    [
        path(0, Row),
        path(0, Column),
        path(0, Diagonal),
        path(1, Column),
        path(2, Column),
        path(2, AntiDiagonal),
        path(4, Row),
        path(8, Row),
    ]
};

/// A [`Judgement`] for each lane, unless both players have a path in one of them.
#[inline(always)]
pub fn judge<S: Simd>(xs: u16x32<S>, os: u16x32<S>) -> Option<[u16; 32]> {
    let simd = xs.token();
    let [mut x_path, mut o_path] = [u16x32::splat(simd, 0); 2];
    for (cells, code) in PATHS.into_iter().rev() {
        x_path = (xs & cells).simd_eq(cells).select(u16x32::splat(simd, code | Flags::X_PATH as u16), x_path);
        o_path = (os & cells).simd_eq(cells).select(u16x32::splat(simd, code | Flags::O_PATH as u16), o_path);
    }
    let paths = x_path | o_path;
    let judgements = (xs | os).simd_eq(CELLS).select(paths | Flags::FULL as u16, paths);
    x_path.min(o_path).simd_eq(0).all_true().then_some(judgements.to_array())
}
