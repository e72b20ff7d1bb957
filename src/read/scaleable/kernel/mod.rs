//! The fast paths, from canonical rows to guarded planes.
//!
//! Comparing the rows' own bytes with `X` gives X's plane at once, since each line end is the clear
//! bit that guards its row:
//!
//! ```text
//! bytes    X _ O \n X O _ \n X O X \n
//! X        1 0 0 0  1 0 0 0  1 0 1 0
//! ```

mod headers;
mod large;
mod small;
mod tiny;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use crate::batch::{FastPath, TextBoards};
use crate::output::Buffer;
use crate::read::part::Part;
use crate::search::Finding;
use crate::search::lanes::LANE_SIDE;
use crate::search::long::LongBoard;
use crate::simd::{Kernel, positions, prefetch_ahead, vectorize};
pub use small::SPAN;

/// Reads tidy games from `text[at]` on, and returns where the first other line starts.
pub fn read_games(
    kernel: Kernel,
    text: &[u8],
    mut at: usize,
    long: &mut LongBoard,
    out: &mut Part<TextBoards>,
) -> usize {
    macro_rules! try_path {
        ($path:ident, $simd:ident => $read:expr) => {
            let end = vectorize!(kernel, $simd => $read);
            out.fast_bytes.add(FastPath::$path, end - at);
            at = end;
        };
    }
    loop {
        let start = at;
        at = skip_empty_lines(text, at, out);
        try_path!(ScaleableTiny, simd => tiny::read(simd, text, at, out));
        let games_before = out.len();
        try_path!(ScaleableSmall, simd => small::read::<_, false>(simd, text, at, out));
        if out.len() < games_before + small::STRETCH {
            try_path!(ScaleableStripped, simd => small::read::<_, true>(simd, text, at, out));
            try_path!(ScaleableLarge, simd => large::read(simd, text, at, long, out));
        }
        if at == start {
            return at;
        }
    }
}

#[inline(always)]
pub fn skip_empty_lines(text: &[u8], mut at: usize, out: &mut Part<TextBoards>) -> usize {
    loop {
        at += match text[at..] {
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] => 2,
            _ => return at,
        };
        out.line += 1;
    }
}

/// Judges canonical rows that are followed by at least [`SPAN`] bytes of anything.
#[inline(always)]
pub fn judge<S: Simd>(simd: S, rows: &[u8], side: usize, win_length: usize, long: &mut LongBoard) -> Finding {
    match rows.first_chunk() {
        Some(rows) if side <= LANE_SIDE => small::judge(simd, rows, side, win_length),
        _ => large::judge(simd, &rows[..side * (side + 1)], side, win_length, long)
            .expect("the rows are canonical"),
    }
}

/// Copies `text` with each CRLF made an LF, so that one set of paths serves both.
#[inline(always)]
pub fn copy_without_crs<S: Simd>(simd: S, text: &[u8], out: &mut Buffer) {
    let spare = out.spare(text.len());
    let (mut at, mut end) = (0, 0);
    while let Some(window) = text[at..].first_chunk::<65>() {
        prefetch_ahead(simd, window, 0);
        let bytes = u8x64::from_slice(simd, &window[..64]);
        let kept = !(positions(bytes, b'\r')
            & (positions(bytes, b'\n') >> 1 | u64::from(window[64] == b'\n') << 63));
        bytes.compress(mask8x64::from_bitmask(simd, kept)).store_slice(&mut spare[end..end + 64]);
        at += 64;
        end += kept.count_ones() as usize;
    }
    out.advance(end);
    out.push(&text[at..]);
}
