//! Boards of the puzzle's sizes. Each takes the same steps whatever its size, so nothing mispredicts.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use super::headers::small_header;
use super::lanes::{LANES, Lanes};
use crate::output::Buffer;
use crate::read::scaleable::boards::{Boards, Entry};
use crate::read::scaleable::finding::Finding;
use crate::simd::{positions, prefetch_ahead};

pub const MAX_SIDE: usize = 12;

/// The bytes that are looked at for one board: three vectors, and so three words of bits.
pub const SPAN: usize = 192;

/// The games for which a path is kept, since choosing one for each game mispredicts.
pub const STRETCH: usize = 256;

/// Room for a 16-byte read at any 8-bit offset into the rows.
const ROWS_WINDOW: usize = 256 + 16;

/// For each side, the rows of a board full of Xs, of Os and of spaces.
#[repr(align(64))]
struct Uniform([[[u8; SPAN]; 3]; 16]);

static UNIFORM: Uniform = {
    let (mut boards, mut at) = ([[[0; SPAN]; 3]; 16], 0);
    while at < (MAX_SIDE + 1) * 3 * SPAN {
        let (side, cell, byte) = (at / SPAN / 3, at / SPAN % 3, at % SPAN);
        boards[side][cell][byte] = if byte % (side + 1) == side { b'\n' } else { b"XO "[cell] };
        at += 1;
    }
    Uniform(boards)
};

/// Judges a canonical board.
#[inline(always)]
pub fn judge<S: Simd>(
    simd: S,
    rows: &[u8; SPAN],
    side: usize,
    win_length: usize,
    lanes: &mut Lanes,
) -> Finding {
    fill_lane(simd, rows, side, win_length, lanes, 0);
    lanes.judge(simd);
    lanes.finding(0)
}

/// Reads games from `text[at]` on until one is not small and tidy, or a stretch of them is done.
/// Canonical ones are judged where they lie; with `BY_COPY`, rows may be stripped too.
#[inline(always)]
pub fn read<S: Simd, const BY_COPY: bool>(simd: S, text: &[u8], mut at: usize, out: &mut Boards) -> usize {
    // Games are taken on trust and checked together. The first goes alone, to fail cheaply.
    for round in 0..=STRETCH / LANES {
        let (first, width) = (out.len(), if round == 0 { 1 } else { LANES });
        let Boards { entries, copies, lanes, .. } = out;
        entries.extend([Entry::invalid(0); LANES]);
        let taken: &mut [Entry; LANES] = entries.last_chunk_mut().expect("they were just added");
        let (mut starts, mut line, mut count) = ([0; LANES], out.line, 0);
        while count < width {
            if let Some((entry, end)) = take_game::<S, BY_COPY>(simd, text, at, line, copies, lanes, count) {
                (taken[count], starts[count]) = (entry, at);
                (at, line, count) = (end, line + i32::from(entry.side) + 1, count + 1);
            } else if text.get(at) == Some(&b'\n') {
                (at, line) = (at + 1, line + 1);
            } else {
                break;
            }
        }
        let accepted = if count == 0 { 0 } else { count.min(lanes.judge(simd).trailing_zeros() as usize) };
        taken.iter_mut().enumerate().for_each(|(lane, entry)| entry.finding = lanes.finding(lane));
        (at, out.line) = if accepted < count { (starts[accepted], taken[accepted].line) } else { (at, line) };
        if accepted < LANES {
            out.truncate(first + accepted);
        }
        if accepted < width {
            break;
        }
    }
    at
}

/// Puts the game at `text[at]` in a lane. Gives its entry, not yet judged, and its end.
#[inline(always)]
fn take_game<S: Simd, const BY_COPY: bool>(
    simd: S,
    text: &[u8],
    at: usize,
    line: i32,
    copies: &mut Buffer,
    lanes: &mut Lanes,
    lane: usize,
) -> Option<(Entry, usize)> {
    for offset in [0, 64, 128] {
        prefetch_ahead(simd, text, at + offset);
    }
    let window: &[u8; 8 + ROWS_WINDOW] = text.get(at..)?.first_chunk()?;
    let (side, win_length, length) = small_header(*window.first_chunk()?)?;
    let (rows, start) = (window[length..].first_chunk::<ROWS_WINDOW>()?, at + length);
    if BY_COPY {
        let entry = Entry::new(line, copies.len(), Entry::COPIED, side, win_length, Finding::INVALID);
        let copy = copies.spare_array();
        let size = copy_rows(simd, rows, side, copy);
        fill_lane(simd, copy, side, win_length, lanes, lane);
        copies.advance(side * (side + 1));
        return Some((entry, start + size));
    }
    fill_lane(simd, rows.first_chunk()?, side, win_length, lanes, lane);
    Some((Entry::new(line, start, 0, side, win_length, Finding::INVALID), start + side * (side + 1)))
}

#[inline(always)]
fn fill_lane<S: Simd>(
    simd: S,
    rows: &[u8; SPAN],
    side: usize,
    win_length: usize,
    lanes: &mut Lanes,
    lane: usize,
) {
    for word in 0..3 {
        let bytes = u8x64::from_slice(simd, &rows[64 * word..][..64]);
        for (board, matches) in UNIFORM.0[side % 16].iter().zip(&mut lanes.matches) {
            matches[word][lane] =
                bytes.simd_eq(u8x64::from_slice(simd, &board[64 * word..][..64])).to_bitmask();
        }
    }
    (lanes.sides[lane], lanes.win_lengths[lane]) = (side as u64, win_length as u64);
}

/// Copies twelve lines as rows of `side` cells, and returns the size of the first `side` of them.
/// A line that is too long covers its row's line end, so the copy is then not canonical.
#[inline(always)]
fn copy_rows<S: Simd>(simd: S, text: &[u8; ROWS_WINDOW], side: usize, copy: &mut [u8; SPAN]) -> usize {
    let mut line_ends = [0; 3];
    for (word, bits) in line_ends.iter_mut().enumerate() {
        *bits = positions(u8x64::from_slice(simd, &text[64 * word..][..64]), b'\n');
    }
    let empty_row = u8x16::from_slice(simd, &UNIFORM.0[side % 16][2][..16]);
    let columns = u8x16::from_fn(simd, |column| column as u8).cast_signed();
    let (stride, mut start, mut ends) = (side.min(MAX_SIDE) + 1, 0, [0; 16]);
    // Four good lines fit one word of bits.
    for group in 0..MAX_SIDE / 4 {
        let (base, word) = (start, start / 64 % 2);
        let mut bits = line_ends[word] >> (base % 64) | line_ends[word + 1] << 1 << (63 - base % 64);
        for row in 4 * group..4 * group + 4 {
            let end = base + bits.trailing_zeros() as usize;
            bits &= bits.wrapping_sub(1);
            let line = u8x16::from_slice(simd, &text[start % 256..][..16]);
            columns
                .simd_lt(end.wrapping_sub(start) as i8)
                .select(line, empty_row)
                .store_slice(&mut copy[row * stride..][..16]);
            start = end + 1;
            ends[row + 1] = start as u8;
        }
    }
    ends[side % 16].into()
}
