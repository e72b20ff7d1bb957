//! Boards with whole rows that are too large for a lane, one at a time.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use memchr::memchr;

use super::copy::respell;
use crate::batch::{Entry, TextBoards};
use crate::read::part::Part;
use crate::read::scaleable::header::Header;
use crate::search::Judgement;
use crate::search::lanes::LANE_SIDE;
use crate::search::long::LongBoard;
use crate::simd::{Kernel, positions, prefetch_ahead, vectorize};

/// Reads games from `text[at]` on, until one is small or not tidy.
pub fn read(
    kernel: Kernel,
    text: &[u8],
    at: usize,
    long: &mut LongBoard,
    out: &mut Part<TextBoards>,
) -> usize {
    vectorize!(kernel, simd => read_with(simd, text, at, long, out))
}

#[inline(always)]
fn read_with<S: Simd>(
    simd: S,
    text: &[u8],
    mut at: usize,
    long: &mut LongBoard,
    out: &mut Part<TextBoards>,
) -> usize {
    while let Some(length) = memchr(b'\n', &text[at..text.len().min(at + 16)]) {
        let is_large = |header: &Header| header.is_in_range() && header.side > LANE_SIDE;
        let Some(Header { side, win_length, .. }) = Header::parse(&text[at..at + length]).filter(is_large)
        else {
            break;
        };
        let start = at + length + 1;
        let Some(rows) = text[start..].get(..side * (side + 1)) else { break };
        let mut entry = judge(simd, rows, side, win_length, long)
            .map(|judgement| Entry::new(out.line, start, 0, side, win_length, judgement));
        if let (None, Some(source)) = (entry, text[start..].get(..rows.len().next_multiple_of(32))) {
            let copies = out.boards.copies.len();
            let copy = out.boards.copies.spare(source.len());
            respell(simd, source, copy);
            entry = judge(simd, &copy[..rows.len()], side, win_length, long)
                .map(|judgement| Entry::new(out.line, copies, Entry::COPIED, side, win_length, judgement));
        }
        let Some(entry) = entry.filter(|entry| entry.judgement.flags().is_valid()) else { break };
        out.boards.copies.advance(if entry.rows & Entry::COPIED == 0 { 0 } else { rows.len() });
        out.boards.entries.push(entry);
        out.line += side as i32 + 1;
        at = start + rows.len();
    }
    at
}

/// `None` if `rows`, which has at least 64 bytes, is not a canonical board of this side.
#[inline(always)]
pub fn judge<S: Simd>(
    simd: S,
    rows: &[u8],
    side: usize,
    win_length: usize,
    long: &mut LongBoard,
) -> Option<Judgement> {
    if !rows[side..].iter().step_by(side + 1).all(|&byte| byte == b'\n') {
        return None;
    }
    let (xs, os) = long.reset(side);
    let is_full = read_cells(simd, rows, side, xs, os)?;
    Some(long.judge(simd, win_length, is_full))
}

/// Finds each player's cells, and tells whether the board is full. `None` if it holds anything else.
#[inline(always)]
fn read_cells<S: Simd>(simd: S, rows: &[u8], side: usize, xs: &mut [u64], os: &mut [u64]) -> Option<bool> {
    let (mut marks, mut spaces) = (0, 0);
    for (word, (xs, os)) in xs.iter_mut().zip(os).enumerate().take(rows.len().div_ceil(64)) {
        // The last load overlaps the one before, to stay inside the rows.
        let start = (64 * word).min(rows.len() - 64);
        prefetch_ahead(simd, rows, start);
        let (bytes, overlap) = (u8x64::from_slice(simd, &rows[start..start + 64]), 64 * word - start);
        (*xs, *os) = (positions(bytes, b'X') >> overlap, positions(bytes, b'O') >> overlap);
        marks += (*xs | *os).count_ones() as usize;
        spaces += (positions(bytes, b' ') >> overlap).count_ones() as usize;
    }
    (marks + spaces == side * side).then_some(spaces == 0)
}
