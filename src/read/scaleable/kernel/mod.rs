//! The fast paths.
//!
//! A player's cells are a bit string over the rows' own bytes, so rows lie `n + 1` bits apart and
//! the line end is a guard column that no run can cross. `bits & bits >> distance` then leaves the
//! first cell of every pair, and doubling finds runs of `g` in `log g` steps.

mod headers;
mod lanes;
mod large;
pub mod small;
pub mod tiny;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};
pub use lanes::Lanes;
pub use large::Planes;

use super::boards::Boards;
use super::finding::Finding;
use crate::output::Buffer;
use crate::simd::{Kernel, positions, prefetch_ahead, vectorize};

/// Reads tidy games from `text[at]` on, and returns where the first other line starts.
pub fn read_games(kernel: Kernel, text: &[u8], mut at: usize, out: &mut Boards) -> usize {
    loop {
        let start = at;
        at = skip_empty_lines(text, at, out);
        at = vectorize!(kernel, simd => tiny::read(simd, text, at, out));
        let games_before = out.len();
        at = vectorize!(kernel, simd => small::read::<_, false>(simd, text, at, out));
        if out.len() < games_before + small::STRETCH {
            at = vectorize!(kernel, simd => small::read::<_, true>(simd, text, at, out));
            at = vectorize!(kernel, simd => large::read(simd, text, at, out));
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
pub fn judge<S: Simd>(
    simd: S,
    rows: &[u8],
    side: usize,
    win_length: usize,
    lanes: &mut Lanes,
    planes: &mut Planes,
) -> Finding {
    match rows.first_chunk() {
        Some(rows) if side <= small::MAX_SIDE => small::judge(simd, rows, side, win_length, lanes),
        _ => large::judge(simd, &rows[..side * (side + 1)], side, win_length, planes)
            .expect("the rows are canonical"),
    }
}

/// Copies `text` with each CRLF made an LF, so that one set of paths serves both.
#[inline(always)]
pub fn copy_without_crs<S: Simd>(simd: S, text: &[u8], out: &mut Buffer) {
    let (spare, mut at, mut end) = (out.spare(text.len()), 0, 0);
    while let Some(window) = text[at..].first_chunk::<65>() {
        prefetch_ahead(simd, window, 0);
        let bytes = u8x64::from_slice(simd, &window[..64]);
        let kept = !(positions(bytes, b'\r')
            & (positions(bytes, b'\n') >> 1 | u64::from(window[64] == b'\n') << 63));
        bytes.compress(mask8x64::from_bitmask(simd, kept)).store_slice(&mut spare[end..end + 64]);
        (at, end) = (at + 64, end + kept.count_ones() as usize);
    }
    out.advance(end);
    out.push(&text[at..]);
}
