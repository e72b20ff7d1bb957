//! Boards of the puzzle's sizes. Each takes the same steps whatever its size, so nothing mispredicts.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64, u16x32, u64x4, u64x8};

use super::doubling;
use crate::format::scaleable::boards::{Boards, Entry, Finding};
use crate::kernel::{positions, prefetch_ahead};
use crate::rules::Direction;

pub const MAX_SIDE: usize = 12;

/// The bytes that are looked at for one board: three vectors, and so three words of bits.
pub const SPAN: usize = 192;

/// Room for a header, and for a 16-byte read at any 8-bit offset after it.
const WINDOW: usize = 8 + 256 + 16;

/// What is known in advance about the boards of one side.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Shape {
    empty_board: [u8; SPAN],
    /// The distance between a path's cells: the four directions for X, then for O.
    distances: [u64; 8],
    cells: [u64; 3],
    /// The cells and the line ends.
    bytes: [u64; 3],
}

static SHAPES: [Shape; 16] = {
    let mut shapes = [Shape { empty_board: [0; SPAN], distances: [0; 8], cells: [0; 3], bytes: [0; 3] }; 16];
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
        let mut lane = 0;
        while lane < 8 {
            shape.distances[lane] = Direction::ALL[lane % 4].distance(side + 1) as u64;
            lane += 1;
        }
        side += 1;
    }
    shapes
};

/// For each win length, by how many cells each of four steps extends a run. Spare steps are 0.
static STEPS: [[u16; 4]; 16] = {
    let (mut steps, mut win_length) = ([[0; 4]; 16], 2);
    while win_length <= MAX_SIDE {
        let (mut step, mut length) = (0, 1);
        while step < 4 {
            steps[win_length][step] = doubling(length, win_length) as u16;
            length += doubling(length, win_length);
            step += 1;
        }
        win_length += 1;
    }
    steps
};

/// `None` if `rows` does not start with a canonical board of this side.
#[inline(always)]
pub fn judge<S: Simd>(simd: S, rows: &[u8; SPAN], side: usize, win_length: usize) -> Option<Finding> {
    let shape = &SHAPES[side % 16];
    let (mut wrong, mut empty) = (0, 0);
    // Each word of the bit strings, for two players and four directions at once.
    let mut runs = [u64x8::splat(simd, 0); 3];
    for (word, runs) in runs.iter_mut().enumerate() {
        let bytes = u8x64::from_slice(simd, &rows[64 * word..][..64]);
        let as_if_empty =
            bytes.simd_eq(u8x64::from_slice(simd, &shape.empty_board[64 * word..][..64])).to_bitmask();
        let (xs, os) =
            (positions(bytes, b'X') & shape.cells[word], positions(bytes, b'O') & shape.cells[word]);
        wrong |= shape.bytes[word] & !(as_if_empty | xs | os);
        empty |= shape.cells[word] & as_if_empty;
        *runs = u64x4::splat(simd, xs).combine(u64x4::splat(simd, os));
    }
    if wrong != 0 {
        return None;
    }

    let distances = u64x8::from_slice(simd, &shape.distances).bitcast::<u16x32<S>>();
    for cells in STEPS[win_length % 16] {
        // At most 4 cells of 14 bits. A shift of 0 makes `carry` 0 too, which does no harm:
        // `bits & (bits | anything)` is `bits`.
        let shift = (distances * cells).bitcast::<u64x8<S>>();
        let carry = (u64x8::splat(simd, 0) - shift) & 63;
        let [low, middle, high] = runs;
        runs = [
            low & (low >> shift | middle << carry),
            middle & (middle >> shift | high << carry),
            high & high >> shift,
        ];
    }

    let lanes = (runs[0] | runs[1] | runs[2]).simd_gt(0).to_bitmask() as u32;
    let runs = runs.map(
        #[inline(always)]
        |words| words.to_array(),
    );
    let mut path = first_path(&runs, lanes);
    let mut other_lanes = lanes & lanes.wrapping_sub(1);
    while other_lanes != 0 {
        path = path.min(first_path(&runs, other_lanes));
        other_lanes &= other_lanes - 1;
    }
    Some(Finding::new(lanes & 0x0f != 0, lanes & 0xf0 != 0, empty == 0, path))
}

/// The first path in the first of `lanes`, or anything if there is none.
#[inline(always)]
fn first_path(runs: &[[u64; 8]; 3], lanes: u32) -> usize {
    let lane = lanes.trailing_zeros() as usize % 8;
    let (low, middle, high) = (runs[0][lane], runs[1][lane], runs[2][lane]);
    let later = select_unpredictable(middle != 0, 64 + middle.trailing_zeros(), 128 + high.trailing_zeros());
    4 * select_unpredictable(low != 0, low.trailing_zeros(), later) as usize + lane % 4
}

/// The side, the win length and the length of the `n g` that `bytes` starts with, if they are small.
#[inline(always)]
fn header(bytes: &[u8; WINDOW]) -> Option<(usize, usize, usize)> {
    /// The canonical text of each pair, or one that nothing matches.
    static HEADERS: [[u64; 16]; 16] = {
        const fn digits(number: usize) -> (u64, usize) {
            if number < 10 { (0x30 + number as u64, 8) } else { (0x3031 + ((number as u64 - 10) << 8), 16) }
        }
        let (mut headers, mut pair) = ([[u64::MAX; 16]; 16], 0);
        while pair < 256 {
            let (side, win_length) = (pair / 16, pair % 16);
            if 2 <= win_length && win_length <= side && side <= MAX_SIDE {
                headers[side][win_length] =
                    digits(side).0 | (0x20 | digits(win_length).0 << 8) << digits(side).1;
            }
            pair += 1;
        }
        headers
    };
    // Guesses on the assumption that the text is canonical; the table then confirms it.
    #[inline(always)]
    fn number(text: u64) -> (usize, usize) {
        let is_long = text & 0x1000 != 0;
        (select_unpredictable(is_long, (text >> 8) + 10, text) as usize % 16, 1 + usize::from(is_long))
    }
    let text = u64::from_le_bytes(*bytes.first_chunk()?);
    let (side, side_length) = number(text);
    let (win_length, win_length_length) = number(text >> (8 * side_length + 8));
    let length = side_length + 1 + win_length_length;
    (text & ((1 << (8 * length)) - 1) == HEADERS[side][win_length]).then_some((side, win_length, length))
}

#[inline(always)]
fn window<S: Simd>(simd: S, text: &[u8], at: usize) -> Option<&[u8; WINDOW]> {
    prefetch_ahead(simd, text, at);
    prefetch_ahead(simd, text, at + 64);
    text.get(at..)?.first_chunk()
}

/// Reads up to `most` canonical games where they lie.
#[inline(always)]
pub fn read_in_place<S: Simd>(simd: S, text: &[u8], mut at: usize, most: usize, out: &mut Boards) -> usize {
    for _ in 0..most {
        let Some(window) = window(simd, text, at) else { break };
        let Some((side, win_length, length)) = header(window).filter(|&(.., length)| window[length] == b'\n')
        else {
            break;
        };
        let Some(rows) = window[length + 1..].first_chunk() else { break };
        let Some(finding) = judge(simd, rows, side, win_length).filter(|finding| finding.is_valid()) else {
            break;
        };
        out.entries.push(Entry::new(out.line, at + length + 1, 0, side, win_length, finding));
        out.line += side as i32 + 1;
        at += length + 1 + side * (side + 1);
    }
    at
}

/// Reads up to `most` games with CRLF line ends or stripped rows, by way of a canonical copy.
#[inline(always)]
pub fn read_by_copy<S: Simd>(simd: S, text: &[u8], mut at: usize, most: usize, out: &mut Boards) -> usize {
    for _ in 0..most {
        let Some(window) = window(simd, text, at) else { break };
        let Some((side, win_length, length)) = header(window) else { break };
        let line_end = length + usize::from(window[length] == b'\r');
        let Some(rows) = window[line_end..].first_chunk().filter(|rows| rows[0] == b'\n') else { break };
        let copy = out.copies.spare_array();
        let size = copy_rows(simd, rows, side, copy);
        let Some(finding) = judge(simd, copy, side, win_length).filter(|finding| finding.is_valid()) else {
            break;
        };
        out.keep_copy(out.line, side, win_length, finding);
        out.line += side as i32 + 1;
        at += line_end + 1 + size;
    }
    at
}

/// Copies twelve lines as rows of `side` cells, and returns the size of the first `side` of them.
/// `text` starts with the header's LF. A line that is too long covers its row's line end, which
/// [`judge`] then misses.
#[inline(always)]
fn copy_rows<S: Simd>(simd: S, text: &[u8; 1 + 256 + 16], side: usize, copy: &mut [u8; SPAN]) -> usize {
    let mut line_ends = [0; 3];
    for (word, bits) in line_ends.iter_mut().enumerate() {
        *bits = positions(u8x64::from_slice(simd, &text[1 + 64 * word..][..64]), b'\n');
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
            let length = end.wrapping_sub(start + usize::from(text[end % 256] == b'\r'));
            let line = u8x16::from_slice(simd, &text[1 + start % 256..][..16]);
            columns
                .simd_lt(length as i8)
                .select(line, empty_row)
                .store_slice(&mut copy[row * stride..][..16]);
            start = end + 1;
            ends[row + 1] = start as u8;
        }
    }
    ends[side % 16].into()
}
