//! Boards of any size, with bit strings of as many words as they need.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};
use memchr::memchr;

use super::small;
use crate::format::scaleable::Header;
use crate::format::scaleable::boards::{Boards, Entry};
use crate::format::scaleable::finding::Finding;
use crate::kernel::{positions, prefetch_ahead};
use crate::rules::Direction;

/// Room for the bit strings of two players in four directions, reused from board to board.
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
    planes.0.resize(8 * plane_size, 0);
    let is_full = read_cells(simd, rows, side, &mut planes.0, plane_size)?;

    let mut length = 1;
    while length < win_length {
        let cells = length.min(win_length - length);
        for (lane, plane) in planes.0.chunks_exact_mut(plane_size).enumerate() {
            keep_pairs(simd, plane, words, cells * Direction::ALL[lane % 4].distance(side + 1));
        }
        length += cells;
    }

    let (mut wins, mut path) = ([false; 2], usize::MAX);
    for (lane, plane) in planes.0.chunks_exact(plane_size).enumerate() {
        for (eight, first_word) in plane[..words].chunks_exact(8).zip((0..).step_by(8)) {
            let set_words = u64x8::from_slice(simd, eight).simd_gt(0).to_bitmask();
            if set_words != 0 {
                let word = first_word + set_words.trailing_zeros() as usize;
                path = path.min(4 * (64 * word + plane[word].trailing_zeros() as usize) + lane % 4);
                wins[lane / 4] = true;
                break;
            }
        }
    }
    Some(Finding::new(wins[0], wins[1], is_full, path))
}

/// Fills the planes, and tells whether the board is full. `None` if it holds anything but cells.
#[inline(always)]
fn read_cells<S: Simd>(
    simd: S,
    rows: &[u8],
    side: usize,
    planes: &mut [u64],
    plane_size: usize,
) -> Option<bool> {
    let (mut marks, mut spaces) = (0, 0);
    for word in 0..rows.len().div_ceil(64) {
        // The last load overlaps the one before, to stay inside the rows.
        let start = (64 * word).min(rows.len() - 64);
        prefetch_ahead(simd, rows, start);
        let (bytes, overlap) = (u8x64::from_slice(simd, &rows[start..start + 64]), 64 * word - start);
        let (xs, os) = (positions(bytes, b'X') >> overlap, positions(bytes, b'O') >> overlap);
        marks += (xs | os).count_ones() as usize;
        spaces += (positions(bytes, b' ') >> overlap).count_ones() as usize;
        for lane in 0..8 {
            planes[lane * plane_size + word] = if lane < 4 { xs } else { os };
        }
    }
    (marks + spaces == side * side).then_some(spaces == 0)
}

/// `plane &= plane >> shift`.
#[inline(always)]
fn keep_pairs<S: Simd>(simd: S, plane: &mut [u64], words: usize, shift: usize) {
    let (skipped, bits) = (shift / 64, (shift % 64) as u32);
    for word in (0..words).step_by(8) {
        let low = u64x8::from_slice(simd, &plane[word + skipped..][..8]);
        let high = u64x8::from_slice(simd, &plane[word + skipped + 1..][..8]);
        let here = &mut plane[word..word + 8];
        (u64x8::from_slice(simd, here) & (low >> bits | high << 1 << (63 - bits))).store_slice(here);
    }
}
