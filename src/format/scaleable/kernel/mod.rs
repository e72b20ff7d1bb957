//! The fast paths.
//!
//! A player's cells are a bit string over the rows' own bytes, so rows lie `n + 1` bits apart and
//! the line end is a guard column that no run can cross. `bits & bits >> distance` then leaves the
//! first cell of every pair, and doubling finds runs of `g` in `log g` steps.

mod large;
pub mod small;
pub mod tiny;

use fearless_simd::Simd;
pub use large::Planes;

use super::boards::{Boards, Finding};

/// Reads tidy games from `text[at]` on, and returns where the first other line starts.
#[inline(always)]
pub fn read_games<S: Simd>(simd: S, text: &[u8], mut at: usize, out: &mut Boards) -> usize {
    // A path is kept for a stretch of games, since choosing for each one mispredicts.
    const STRETCH: usize = 64;
    loop {
        let start = at;
        at = skip_empty_lines(text, at, out);
        at = tiny::read(simd, text, at, out);
        let games_before = out.len();
        at = small::read_in_place(simd, text, at, STRETCH, out);
        if out.len() < games_before + STRETCH {
            at = small::read_by_copy(simd, text, at, STRETCH, out);
            at = large::read(simd, text, at, out);
        }
        if at == start {
            return at;
        }
    }
}

#[inline(always)]
pub fn skip_empty_lines(text: &[u8], mut at: usize, out: &mut Boards) -> usize {
    loop {
        at += match text[at..] {
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] => 2,
            _ => return at,
        };
        out.line += 1;
    }
}

/// Judges canonical rows that are followed by at least [`small::SPAN`] bytes of anything.
#[inline(always)]
pub fn judge<S: Simd>(simd: S, rows: &[u8], side: usize, win_length: usize, planes: &mut Planes) -> Finding {
    let finding = match rows.first_chunk() {
        Some(rows) if side <= small::MAX_SIDE => small::judge(simd, rows, side, win_length),
        _ => large::judge(simd, &rows[..side * (side + 1)], side, win_length, planes),
    };
    finding.expect("the parsers write canonical rows")
}

/// How far a run is extended next, when runs of `length` are known and `win_length` is wanted.
const fn doubling(length: usize, win_length: usize) -> usize {
    if 2 * length <= win_length { length } else { win_length - length }
}
