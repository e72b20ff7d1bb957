//! A game of 3×3 with three in a line. All moves before its last fit one vector, and a table knows its lines.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8, u64x2};

use super::Ending;
use crate::rules::complete::{BOARDS, count_lines};

/// For each set of a player's cells, whether it holds a line.
static HAS_LINE: [bool; BOARDS] = {
    let (mut table, mut cells) = ([false; BOARDS], 0);
    while cells < BOARDS {
        table[cells] = count_lines(cells as u16).0 > 0;
        cells += 1;
    }
    table
};

/// The game is a stretch of `cells`, which must go on for eight more. No cell may be above 9.
#[inline(always)]
pub fn ending<S: Simd>(simd: S, cells: &[u16], game: &Range<u32>) -> Ending {
    let (moves, last) = (&cells[game.start as usize..], game.len().saturating_sub(1));
    // Each cell's bit is looked up a byte at a time: the low one by the cell's number, the high one by that less 8.
    let bit_of = u8x16::from_slice(simd, &[1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
    let indexes: u8x16<S> = ((u16x8::from_slice(simd, &moves[..8]) * 0x0101) ^ 0x0800).bitcast();
    let bits: u16x8<S> = bit_of.swizzle_dyn_within_blocks(indexes).bitcast();
    let is_earlier = u16x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]).simd_lt(last as u16);

    // Folding by whole pairs of moves keeps the players apart.
    let [low, high] = is_earlier.select(bits, u16x8::splat(simd, 0)).bitcast::<u64x2<S>>().to_array();
    let [a, b, c, d] = (((low | high) >> 32 | low | high) as u32).to_ne_bytes();
    let [first, second] = [[a, b], [c, d]].map(|bytes| usize::from(u16::from_ne_bytes(bytes)) % BOARDS);
    let after = (select_unpredictable(last % 2 == 0, first, second) | 1 << (moves[last] % 16)) % BOARDS;
    Ending {
        marks: (first | second | after).count_ones() as usize,
        is_doubtful: HAS_LINE[first] | HAS_LINE[second],
        has_won: HAS_LINE[after],
    }
}
