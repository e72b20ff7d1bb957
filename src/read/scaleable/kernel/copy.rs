//! Copies rows that are written in other ways as canonical ones, so that one kernel judges them all.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u8x64};

use crate::output::Buffer;
use crate::search::lanes::LANE_SIDE;
use crate::simd::{below, keep_bytes, positions, prefetch_ahead};

/// How a game's rows are written. An enum cannot be a constant parameter yet.
pub type Spelling = u8;
pub const CANONICAL: Spelling = 0;
/// With `x`, `o`, `.` or `_`.
pub const RESPELLED: Spelling = 1;
/// Without trailing spaces.
pub const STRIPPED: Spelling = 2;

/// The bytes that are looked at for one small board: three vectors, and so three words of bits.
pub const SPAN: usize = 192;

/// Room for a 16-byte read at any 8-bit offset into the rows.
pub const ROWS_WINDOW: usize = 256 + 16;

/// For each side, the rows of a board full of Xs, of Os and of spaces.
#[repr(align(64))]
pub struct Uniform(pub [[[u8; SPAN]; 3]; 16]);

pub static UNIFORM: Uniform = {
    let mut boards = [[[0; SPAN]; 3]; 16];
    let mut at = 0;
    while at < (LANE_SIDE + 1) * 3 * SPAN {
        let (side, cell, byte) = (at / SPAN / 3, at / SPAN % 3, at % SPAN);
        boards[side][cell][byte] = if byte % (side + 1) == side { b'\n' } else { b"XO "[cell] };
        at += 1;
    }
    Uniform(boards)
};

/// Copies a small board's rows, and returns their size in `text`.
#[inline(always)]
pub fn rows<S: Simd, const SPELLING: Spelling>(
    simd: S,
    text: &[u8; ROWS_WINDOW],
    side: usize,
    copy: &mut [u8; SPAN],
) -> usize {
    if SPELLING == STRIPPED {
        return padded(simd, text, side, copy);
    }
    respell(simd, &text[..160], copy);
    side * (side + 1)
}

/// Copies whole vectors of `text`, with each cell in its canonical spelling.
#[inline(always)]
pub fn respell<S: Simd>(simd: S, text: &[u8], copy: &mut [u8]) {
    for (bytes, copy) in text.as_chunks::<32>().0.iter().zip(copy.as_chunks_mut::<32>().0) {
        let bytes = u8x32::from_slice(simd, bytes);
        let marks = (bytes.simd_eq(b'x') | bytes.simd_eq(b'o')).select(bytes - (b'x' - b'X'), bytes);
        (bytes.simd_eq(b'.') | bytes.simd_eq(b'_')).select(u8x32::splat(simd, b' '), marks).store_slice(copy);
    }
}

/// Copies twelve lines as rows of `side` cells, and returns the size of the first `side` of them.
/// A line that is too long covers its row's line end, so the copy is then not canonical.
#[inline(always)]
fn padded<S: Simd>(simd: S, text: &[u8; ROWS_WINDOW], side: usize, copy: &mut [u8; SPAN]) -> usize {
    let mut line_ends = [0; 3];
    for (word, bits) in line_ends.iter_mut().enumerate() {
        *bits = positions(u8x64::from_slice(simd, &text[64 * word..][..64]), b'\n');
    }
    let empty_row = u8x16::from_slice(simd, &UNIFORM.0[below::<16>(side)][2][..16]);
    let columns = u8x16::from_fn(simd, |column| column as u8).cast_signed();
    let stride = side.min(LANE_SIDE) + 1;
    let mut ends = [0; 16];
    // Past a line that is too long, offsets hold anything. They wrap, and the copy is refused anyway.
    let mut start = 0;
    // Four good lines fit one word of bits.
    for group in 0..LANE_SIDE / 4 {
        let (base, word) = (start, start / 64 % 2);
        let mut bits = line_ends[word] >> (base % 64) | line_ends[word + 1] << 1 << (63 - base % 64);
        for row in 4 * group..4 * group + 4 {
            let end = base + bits.trailing_zeros() as usize;
            bits &= bits.wrapping_sub(1);
            let line = u8x16::from_slice(simd, &text[usize::from(start as u8)..][..16]);
            columns
                .simd_lt(end.wrapping_sub(start) as i8)
                .select(line, empty_row)
                .store_slice(&mut copy[row * stride..][..16]);
            start = end + 1;
            ends[row + 1] = start as u8;
        }
    }
    ends[below::<16>(side)].into()
}

/// Copies `text` with each CRLF made an LF, so that one set of paths serves both.
#[inline(always)]
pub fn without_crs<S: Simd>(simd: S, text: &[u8], out: &mut Buffer) {
    let spare = out.spare(text.len());
    let (mut at, mut end) = (0, 0);
    while let Some(window) = text[at..].first_chunk::<65>() {
        prefetch_ahead(simd, window, 0);
        let bytes = u8x64::from_slice(simd, &window[..64]);
        let kept = !(positions(bytes, b'\r')
            & (positions(bytes, b'\n') >> 1 | u64::from(window[64] == b'\n') << 63));
        let (Some(bytes), Some(copy)) = (window.first_chunk(), spare[end..].first_chunk_mut()) else { break };
        keep_bytes(simd, bytes, kept, copy);
        at += 64;
        end += kept.count_ones() as usize;
    }
    out.advance(end);
    out.push(&text[at..]);
}
