//! Boards of the puzzle's sizes. Each takes the same steps whatever its size, so nothing mispredicts.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use super::lanes::{LANES, Lanes};
use crate::format::scaleable::boards::{Boards, Entry};
use crate::format::scaleable::finding::Finding;
use crate::kernel::{positions, prefetch_ahead};

pub const MAX_SIDE: usize = 12;

/// The bytes that are looked at for one board: three vectors, and so three words of bits.
pub const SPAN: usize = 192;

/// The games for which a path is kept, since choosing one for each game mispredicts.
pub const STRETCH: usize = 256;

/// Room for a 16-byte read at any 8-bit offset into the rows.
const ROWS_WINDOW: usize = 256 + 16;

/// What is known in advance about the boards of one side.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Shape {
    empty_board: [u8; SPAN],
    cells: [u64; 3],
}

static SHAPES: [Shape; 16] = {
    let mut shapes = [Shape { empty_board: [0; SPAN], cells: [0; 3] }; 16];
    let mut side = 2;
    while side <= MAX_SIDE {
        let (shape, mut at) = (&mut shapes[side], 0);
        while at < side * (side + 1) {
            let is_cell = at % (side + 1) != side;
            shape.empty_board[at] = if is_cell { b' ' } else { b'\n' };
            shape.cells[at / 64] |= (is_cell as u64) << (at % 64);

            at += 1;
        }
        side += 1;
    }
    shapes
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
    Finding(lanes.judge(simd).0[0] as u32)
}

/// Reads games from `text[at]` on until one is not small and tidy, or a stretch of them is done.
/// Canonical ones are judged where they lie; with `BY_COPY`, rows may be stripped too.
#[inline(always)]
pub fn read<S: Simd, const BY_COPY: bool>(simd: S, text: &[u8], mut at: usize, out: &mut Boards) -> usize {
    // Games are taken on trust and checked together. The first goes alone, to fail cheaply.
    for round in 0..=STRETCH / LANES {
        let (first, width) = (out.len(), if round == 0 { 1 } else { LANES });
        let (mut starts, mut line, mut count) = ([0; LANES], out.line, 0);
        while count < width {
            if let Some((side, end)) = take_game::<S, BY_COPY>(simd, text, at, line, count % LANES, out) {
                starts[count % LANES] = at;
                (at, line, count) = (end, line + side as i32 + 1, count + 1);
            } else if text.get(at) == Some(&b'\n') {
                (at, line) = (at + 1, line + 1);
            } else {
                break;
            }
        }
        out.line = line;
        if count == 0 {
            break;
        }
        let (findings, rejected) = out.lanes.judge(simd);
        out.entries[first..]
            .iter_mut()
            .zip(findings)
            .for_each(|(entry, finding)| entry.finding = Finding(finding as u32));
        let accepted = rejected.trailing_zeros() as usize;
        if accepted < count {
            (at, out.line) = (starts[accepted], out.entries[first + accepted].line);
            out.truncate(first + accepted);
        }
        if accepted.min(count) < width {
            break;
        }
    }
    at
}

/// Puts the game at `text[at]` in a lane and adds its entry, not yet judged. Gives its side and end.
#[inline(always)]
fn take_game<S: Simd, const BY_COPY: bool>(
    simd: S,
    text: &[u8],
    at: usize,
    line: i32,
    lane: usize,
    out: &mut Boards,
) -> Option<(usize, usize)> {
    prefetch_ahead(simd, text, at);
    prefetch_ahead(simd, text, at + 64);
    let window: &[u8; 8 + ROWS_WINDOW] = text.get(at..)?.first_chunk()?;
    let (side, win_length, length) = header(u64::from_le_bytes(*window.first_chunk()?))?;
    let (rows, start) = (window[length..].first_chunk::<ROWS_WINDOW>()?, at + length);
    if BY_COPY {
        let copy = out.copies.spare_array();
        let size = copy_rows(simd, rows, side, copy);
        fill_lane(simd, copy, side, win_length, &mut out.lanes, lane);
        out.keep_copy(line, side, win_length, Finding::INVALID);
        return Some((side, start + size));
    }
    fill_lane(simd, rows.first_chunk()?, side, win_length, &mut out.lanes, lane);
    out.entries.push(Entry::new(line, start, 0, side, win_length, Finding::INVALID));
    Some((side, start + side * (side + 1)))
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
    let shape = &SHAPES[side % 16];
    for word in 0..3 {
        let bytes = u8x64::from_slice(simd, &rows[64 * word..][..64]);
        let empty_board = u8x64::from_slice(simd, &shape.empty_board[64 * word..][..64]);
        lanes.xs[word][lane] = positions(bytes, b'X');
        lanes.os[word][lane] = positions(bytes, b'O');
        lanes.as_if_empty[word][lane] = bytes.simd_eq(empty_board).to_bitmask();
        lanes.cells[word][lane] = shape.cells[word];
    }
    (lanes.sides[lane], lanes.win_lengths[lane]) = (side as u64, win_length as u64);
}

/// The side, the win length and the length of the canonical header that `text` starts with.
#[inline(always)]
fn header(text: u64) -> Option<(usize, usize, usize)> {
    /// The line for each small pair, and for the others one that nothing matches.
    static LINES: [[u64; 16]; 16] = {
        const fn before(rest: u64, number: usize) -> u64 {
            if number < 10 {
                rest << 8 | 0x30 | number as u64
            } else {
                rest << 16 | 0x3031 | (number as u64 - 10) << 8
            }
        }
        let (mut lines, mut pair) = ([[u64::MAX; 16]; 16], 0);
        while pair < 256 {
            let (side, win_length) = (pair / 16, pair % 16);
            if 2 <= win_length && win_length <= side && side <= MAX_SIDE {
                lines[side][win_length] = before(before(b'\n' as u64, win_length) << 8 | b' ' as u64, side);
            }
            pair += 1;
        }
        lines
    };
    // The next game's place waits for this, so it takes few steps: it guesses from single bits, on
    // the assumption that the text is canonical, and the table then confirms the guess.
    let is_digit = |byte: u32| text >> (8 * byte) & 0x10 != 0;
    let (is_long_side, is_long_win) = (is_digit(1), is_digit(4) & is_digit(1));
    let side = select_unpredictable(is_long_side, (text >> 8) + 10, text) as usize % 16;
    let digit = select_unpredictable(is_long_side, text >> 24, text >> 16);
    let win_length = select_unpredictable(is_long_win, (text >> 32) + 10, digit) as usize % 16;
    let length = 4 + usize::from(is_long_side) + usize::from(is_long_win);
    (text & ((1 << (8 * length)) - 1) == LINES[side][win_length]).then_some((side, win_length, length))
}

/// Copies twelve lines as rows of `side` cells, and returns the size of the first `side` of them.
/// A line that is too long covers its row's line end, so the copy is then not canonical.
#[inline(always)]
fn copy_rows<S: Simd>(simd: S, text: &[u8; ROWS_WINDOW], side: usize, copy: &mut [u8; SPAN]) -> usize {
    let mut line_ends = [0; 3];
    for (word, bits) in line_ends.iter_mut().enumerate() {
        *bits = positions(u8x64::from_slice(simd, &text[64 * word..][..64]), b'\n');
    }
    let empty_row = u8x16::from_slice(simd, &SHAPES[side % 16].empty_board[..16]);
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
