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

/// Room for a 16-byte read at any 8-bit offset into the rows.
const ROWS_WINDOW: usize = 256 + 16;

/// What is known in advance about the boards of one side.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Shape {
    empty_board: [u8; SPAN],
    cells: [u64; 3],
    /// The cells and the line ends.
    bytes: [u64; 3],
}

static SHAPES: [Shape; 16] = {
    let mut shapes = [Shape { empty_board: [0; SPAN], cells: [0; 3], bytes: [0; 3] }; 16];
    let mut side = 2;
    while side <= MAX_SIDE {
        let (shape, mut at) = (&mut shapes[side], 0);
        while at < side * (side + 1) {
            let is_cell = at % (side + 1) != side;
            shape.empty_board[at] = if is_cell { b' ' } else { b'\n' };
            shape.cells[at / 64] |= (is_cell as u64) << (at % 64);
            shape.bytes[at / 64] |= 1 << (at % 64);
            at += 1;
        }
        side += 1;
    }
    shapes
};

/// `None` if `rows` does not start with a canonical board of this side.
#[inline(always)]
pub fn judge<S: Simd>(
    simd: S,
    rows: &[u8; SPAN],
    side: usize,
    win_length: usize,
    lanes: &mut Lanes,
) -> Option<Finding> {
    fill_lane(simd, rows, side, win_length, lanes, 0)?;
    Some(Finding(lanes.judge(simd)[0] as u32))
}

/// Reads games from `text[at]` on, eight at a time, until one is not small and tidy or `most` have
/// been read. Canonical ones are judged where they lie; with `BY_COPY`, rows may be stripped too.
#[inline(always)]
pub fn read<S: Simd, const BY_COPY: bool>(
    simd: S,
    text: &[u8],
    mut at: usize,
    most: usize,
    out: &mut Boards,
) -> usize {
    for _ in 0..most / LANES {
        let (mut entries, mut starts) = ([Entry::invalid(0); LANES], [0; LANES]);
        let (mut line, mut count) = (out.line, 0);
        while count < LANES {
            let Some((entry, end)) = next_game::<S, BY_COPY>(simd, text, at, line, count, out) else {
                // An empty line between games must not cost a round of its own.
                if text.get(at) != Some(&b'\n') {
                    break;
                }
                (at, line) = (at + 1, line + 1);
                continue;
            };
            (entries[count], starts[count]) = (entry, at);
            (at, line, count) = (end, line + i32::from(entry.side) + 1, count + 1);
        }
        if count > 0 {
            entries
                .iter_mut()
                .zip(out.lanes.judge(simd))
                .for_each(|(entry, finding)| entry.finding = Finding(finding as u32));
            if let Some(invalid) =
                entries.iter().position(|entry| !entry.finding.is_valid()).filter(|&lane| lane < count)
            {
                (at, line, count) = (starts[invalid], entries[invalid].line, invalid);
            }
            out.entries.extend_from_slice(&entries);
            out.entries.truncate(out.entries.len() - LANES + count);
        }
        out.line = line;
        if count < LANES {
            break;
        }
    }
    at
}

/// Puts the game at `text[at]` in a lane, and returns its entry, not yet judged, and its end.
#[inline(always)]
fn next_game<S: Simd, const BY_COPY: bool>(
    simd: S,
    text: &[u8],
    at: usize,
    line: i32,
    lane: usize,
    out: &mut Boards,
) -> Option<(Entry, usize)> {
    prefetch_ahead(simd, text, at);
    prefetch_ahead(simd, text, at + 64);
    let window: &[u8; 8 + ROWS_WINDOW] = text.get(at..)?.first_chunk()?;
    let (side, win_length, length) = header(u64::from_le_bytes(*window.first_chunk()?))?;
    let (rows, start, size) = (&window[length..], at + length, side * (side + 1));
    if !BY_COPY {
        fill_lane(simd, rows.first_chunk()?, side, win_length, &mut out.lanes, lane)?;
        return Some((Entry::new(line, start, 0, side, win_length, Finding::INVALID), start + size));
    }
    let entry = Entry::new(line, out.copies.len(), Entry::COPIED, side, win_length, Finding::INVALID);
    let copy = out.copies.spare_array();
    let end = start + copy_rows(simd, rows.first_chunk()?, side, copy);
    fill_lane(simd, copy, side, win_length, &mut out.lanes, lane)?;
    out.copies.advance(size);
    Some((entry, end))
}

/// `None` if `rows` does not start with a canonical board of this side.
#[inline(always)]
fn fill_lane<S: Simd>(
    simd: S,
    rows: &[u8; SPAN],
    side: usize,
    win_length: usize,
    lanes: &mut Lanes,
    lane: usize,
) -> Option<()> {
    let (shape, mut empty) = (&SHAPES[side % 16], 0);
    for word in 0..3 {
        let bytes = u8x64::from_slice(simd, &rows[64 * word..][..64]);
        let as_if_empty =
            bytes.simd_eq(u8x64::from_slice(simd, &shape.empty_board[64 * word..][..64])).to_bitmask();
        let (xs, os) =
            (positions(bytes, b'X') & shape.cells[word], positions(bytes, b'O') & shape.cells[word]);
        if shape.bytes[word] & !(as_if_empty | xs | os) != 0 {
            return None;
        }
        empty |= shape.cells[word] & as_if_empty;
        (lanes.xs[word][lane], lanes.os[word][lane]) = (xs, os);
    }
    (lanes.sides[lane], lanes.win_lengths[lane]) = (side as u64, win_length as u64);
    lanes.fullness[lane] = u64::from(empty == 0) * u64::from(Finding::FULL);
    Some(())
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
