//! Boards of any size, with bit strings of as many words as they need.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};
use memchr::memchr;

use super::small;
use crate::read::scaleable::Header;
use crate::read::scaleable::boards::{Boards, Entry};
use crate::read::scaleable::finding::Finding;
use crate::rules::Direction;
use crate::simd::{positions, prefetch_ahead, shift_right_across};

/// Room for the bit strings of two players and four directions, reused from board to board.
#[derive(Default)]
pub struct Planes(Vec<u64>);

/// Reads canonical games that are too large for the other paths.
#[inline(always)]
pub fn read<S: Simd>(simd: S, text: &[u8], mut at: usize, out: &mut Boards) -> usize {
    while let Some(length) = memchr(b'\n', &text[at..text.len().min(at + 16)]) {
        let is_large = |header: &Header| header.is_in_range() && header.side > small::MAX_SIDE;
        let Some(Header { side, win_length, .. }) = Header::parse(&text[at..at + length]).filter(is_large)
        else {
            break;
        };
        let start = at + length + 1;
        let Some(rows) = text[start..].get(..side * (side + 1)) else { break };
        let Some(finding) =
            judge(simd, rows, side, win_length, &mut out.planes).filter(|finding| finding.is_valid())
        else {
            break;
        };
        out.entries.push(Entry::new(out.line, start, 0, side, win_length, finding));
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
    planes: &mut Planes,
) -> Option<Finding> {
    if !rows[side..].iter().step_by(side + 1).all(|&byte| byte == b'\n') {
        return None;
    }
    // No shift is longer than half the board and a row, so zeros of that length can stand for its end.
    let words = rows.len().div_ceil(64).next_multiple_of(8);
    let plane_size = words + words / 2 + side / 64 + 8;
    planes.0.clear();
    planes.0.resize(6 * plane_size, 0);
    let (xs, rest) = planes.0.split_at_mut(plane_size);
    let (os, runs) = rest.split_at_mut(plane_size);
    let is_full = read_cells(simd, rows, side, xs, os)?;

    // As in the lanes, a run is `g - 1` alike pairs in a line. The directions take turns at each
    // step, so that none has to read what it has only just written.
    let distances = Direction::ALL.map(|direction| direction.distance(side + 1));
    for (plane, distance) in runs.chunks_exact_mut(plane_size).zip(distances) {
        for word in (0..words).step_by(8) {
            (pairs(simd, xs, word, distance) | pairs(simd, os, word, distance))
                .store_slice(&mut plane[word..word + 8]);
        }
    }
    let mut length = 1;
    while length < win_length - 1 {
        let step = length.min(win_length - 1 - length);
        for (plane, distance) in runs.chunks_exact_mut(plane_size).zip(distances) {
            for word in (0..words).step_by(8) {
                pairs(simd, plane, word, step * distance).store_slice(&mut plane[word..word + 8]);
            }
        }
        length += step;
    }

    let (mut x_wins, mut o_wins, mut path) = (false, false, usize::MAX);
    for (direction, plane) in runs.chunks_exact(plane_size).enumerate() {
        for first_word in (0..words).step_by(8) {
            let mut set_words = eight_words(simd, plane, first_word).simd_gt(0).to_bitmask();
            while set_words != 0 {
                let word = first_word + set_words.trailing_zeros() as usize;
                path = path.min(4 * (64 * word + plane[word].trailing_zeros() as usize) + direction);
                x_wins |= plane[word] & xs[word] != 0;
                o_wins |= plane[word] & os[word] != 0;
                set_words &= set_words - 1;
            }
        }
    }
    Some(Finding::new(x_wins, o_wins, is_full, path))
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

/// Eight words of `plane & plane >> shift`, from `word` on.
#[inline(always)]
fn pairs<S: Simd>(simd: S, plane: &[u64], word: usize, shift: usize) -> u64x8<S> {
    let (low, high) =
        (eight_words(simd, plane, word + shift / 64), eight_words(simd, plane, word + shift / 64 + 1));
    eight_words(simd, plane, word) & shift_right_across(low, high, u64x8::splat(simd, shift as u64 % 64))
}

#[inline(always)]
fn eight_words<S: Simd>(simd: S, plane: &[u64], word: usize) -> u64x8<S> {
    u64x8::from_slice(simd, &plane[word..word + 8])
}
