//! Boards of the puzzle's sizes. Each takes the same steps whatever its size, so nothing mispredicts.
//!
//! The rows are compared with a board of the same side that is full of Xs, with one of Os and with
//! one of spaces. In canonical rows every byte matches one of them, and only a line end all three:
//!
//! ```text
//! rows         X O _ \n
//! like Xs      1 0 0 1
//! like Os      0 1 0 1
//! like spaces  0 0 1 1    so X's plane is "like Xs" less "like spaces"
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64, u64x8};

use super::headers::small_header;
use crate::batch::{Entry, TextBoards};
use crate::output::Buffer;
use crate::read::part::Part;
use crate::search::Finding;
use crate::search::lanes::{self, LANE_SIDE, LANES, Words, as_halves};
use crate::simd::{below, positions, prefetch_ahead, vectorize};

/// The bytes that are looked at for one board: three vectors, and so three words of bits.
pub const SPAN: usize = 192;

/// How many games are read before the fast paths are chosen among again. Choosing for each mispredicts.
pub const STRETCH: usize = 256;

/// Room for a 16-byte read at any 8-bit offset into the rows.
const ROWS_WINDOW: usize = 256 + 16;

/// For each side, the rows of a board full of Xs, of Os and of spaces.
#[repr(align(64))]
struct Uniform([[[u8; SPAN]; 3]; 16]);

static UNIFORM: Uniform = {
    let mut boards = [[[0; SPAN]; 3]; 16];
    let mut at = 0;
    while at < (LANE_SIDE + 1) * 3 * SPAN {
        let (side, cell, byte) = (at / SPAN / 3, at / SPAN % 3, at % SPAN);
        boards[side][cell][byte] = if byte % (side + 1) == side { b'\n' } else { b"XO "[cell] };
        at += 1;
    }
    Uniform(boards)
};

/// Boards waiting to be judged. A lane that has not been filled holds an old board, which is harmless.
#[derive(Default)]
#[repr(align(64))]
struct Waiting {
    /// Where the 192 bytes from the board's start are like Xs, like Os and like spaces.
    matches: [[[u64; LANES]; 3]; 3],
    sides: [u64; LANES],
    win_lengths: [u64; LANES],
    findings: [u64; LANES],
}

impl Waiting {
    /// Judges every lane, and gives a bit for each that is not canonical or not valid.
    #[inline(never)] // It is long and has three callers.
    fn judge<S: Simd>(&mut self, simd: S) -> u64 {
        vectorize!(@with simd, self.validate_and_search(simd))
    }

    #[inline(always)]
    fn validate_and_search<S: Simd>(&mut self, simd: S) -> u64 {
        let (mut xs, mut os) = (load(simd, &self.matches[0]), load(simd, &self.matches[1]));
        let spaces = load(simd, &self.matches[2]);
        let side = u64x8::load_array(simd, self.sides);
        let size = as_halves(side) * as_halves(side + 1);
        let zero = u64x8::splat(simd, 0);
        let [mut strange, mut empty] = [zero; 2];
        for word in 0..3 {
            let bits: u64x8<S> = size.saturating_sub(64 * word as u16).bitcast();
            let board = bits.simd_lt(64).select((u64x8::splat(simd, 1) << (bits & 63)) - 1, !zero);
            strange |= board & !(xs[word] | os[word] | spaces[word]);
            empty |= board & spaces[word] & !xs[word];
            (xs[word], os[word]) = (board & xs[word] & !spaces[word], board & os[word] & !spaces[word]);
        }
        let findings = lanes::judge(xs, os, empty, side, u64x8::load_array(simd, self.win_lengths));
        self.findings = findings.to_array();
        let both = u64::from(Finding::INVALID.0);
        (strange.simd_gt(0) | (findings & both).simd_eq(both)).to_bitmask()
    }

    #[inline(always)]
    fn finding(&self, lane: usize) -> Finding {
        Finding(self.findings[lane] as u32)
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [low, middle, high]: &[[u64; LANES]; 3]) -> Words<S> {
    [u64x8::load_array_ref(simd, low), u64x8::load_array_ref(simd, middle), u64x8::load_array_ref(simd, high)]
}

/// Judges a canonical board.
#[inline(always)]
pub fn judge<S: Simd>(simd: S, rows: &[u8; SPAN], side: usize, win_length: usize) -> Finding {
    let mut lanes = Waiting::default();
    fill_lane(simd, rows, side, win_length, &mut lanes, 0);
    lanes.judge(simd);
    lanes.finding(0)
}

/// Reads games from `text[at]` on until one is not small and tidy, or a stretch of them is done.
/// Canonical ones are judged where they lie; with `BY_COPY`, rows may be stripped too.
#[inline(always)]
pub fn read<S: Simd, const BY_COPY: bool>(
    simd: S,
    text: &[u8],
    mut at: usize,
    out: &mut Part<TextBoards>,
) -> usize {
    let lanes = &mut Waiting::default();
    // Games are taken on trust and checked together. The first goes alone, to fail cheaply.
    for round in 0..=STRETCH / LANES {
        let (first, width) = (out.len(), if round == 0 { 1 } else { LANES });
        let TextBoards { entries, copies, .. } = &mut out.boards;
        entries.extend([Entry::invalid(0); LANES]);
        let taken: &mut [Entry; LANES] = entries.last_chunk_mut().expect("they were just added");
        let mut starts = [0; LANES];
        let mut line = out.line;
        let mut count = 0;
        while count < width {
            if let Some((entry, end)) = take_game::<S, BY_COPY>(simd, text, at, line, copies, lanes, count) {
                taken[count] = entry;
                starts[count] = at;
                at = end;
                line += i32::from(entry.side) + 1;
                count += 1;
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
            out.boards.truncate(first + accepted);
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
    lanes: &mut Waiting,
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
    lanes: &mut Waiting,
    lane: usize,
) {
    for word in 0..3 {
        let bytes = u8x64::from_slice(simd, &rows[64 * word..][..64]);
        for (board, matches) in UNIFORM.0[below::<16>(side)].iter().zip(&mut lanes.matches) {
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
