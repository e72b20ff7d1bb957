//! Many boards of one size, whose planes lie end to end: X's, O's, the next board's X's, and so on.
//!
//! All of them are searched as one long bit string, so a vector takes sixteen 3×3 boards or one of
//! 15×15 with the same code. A run that crosses an edge, or into the next plane, is dropped by a
//! mask of the cells where a path can start. For the rows of the board `.XX/X../XXX`:
//!
//! ```text
//! X's plane           011 100 111
//! runs of three       010 000 100    the first wraps round the edge
//! a row can start     100 100 100
//! paths               000 000 100
//! ```
//!
//! An overline holds several paths, each one step along from the last. So where overlines do not win, a path
//! is kept only if none starts a step before or after it.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u64x8};

use super::{Flags, doubling};
use crate::rules::{Board, Cell, Direction, Path, Player, Variant};
use crate::simd::{
    Kernel, as_bytes, as_words, load_words, next_words, shift_right_across, shifted_words, store_words,
    vectorize,
};

/// About how many bytes of planes are searched at a time. With their masks they fit the first cache.
pub(super) const PIECE: usize = 2048;

/// The bytes of one plane. Cell `i` in reading order is bit `i % 8` of byte `i / 8`.
pub const fn plane_size(side: usize) -> usize {
    if side <= 4 { 2 } else { (side * side).div_ceil(64) * 8 }
}

/// One board's two planes.
#[derive(Clone, Copy)]
pub struct Planes<'a> {
    pub side: usize,
    pub xs: &'a [u8],
    pub os: &'a [u8],
}

impl<'a> Planes<'a> {
    #[inline(always)]
    pub fn new(side: usize, both: &'a [u8]) -> Self {
        let (xs, os) = both.split_at(both.len() / 2);
        Self { side, xs, os }
    }

    /// The cell at this place in reading order.
    #[inline(always)]
    pub fn cell(self, at: usize) -> Cell {
        [Cell::Empty, Cell::X, Cell::O, Cell::X]
            [usize::from(has(self.xs, at)) + 2 * usize::from(has(self.os, at))]
    }

    #[inline(always)]
    pub fn of(self, player: Player) -> &'a [u8] {
        [self.xs, self.os][player as usize]
    }

    pub fn to_board(self) -> Board {
        Board::from_fn(self.side, |row, column| self.cell(row * self.side + column))
    }
}

#[inline(always)]
pub fn has(plane: &[u8], at: usize) -> bool {
    plane[at / 8] >> (at % 8) & 1 == 1
}

/// A plane as words. One of two bytes is a single word.
#[inline(always)]
fn words(plane: &[u8]) -> impl Iterator<Item = u64> + Clone {
    let (words, short) = plane.as_chunks::<8>();
    let short = short.first_chunk().map(|&bytes| u16::from_le_bytes(bytes).into());
    words.iter().map(|&word| u64::from_le_bytes(word)).chain(short)
}

/// How many cells a plane has.
#[inline(always)]
pub fn count(plane: &[u8]) -> u32 {
    match *plane {
        [low, high] => u16::from_le_bytes([low, high]).count_ones(),
        _ => words(plane).map(u64::count_ones).sum(),
    }
}

/// The numbers of a plane's cells, ascending.
#[inline(always)]
pub fn cells_in(plane: &[u8]) -> impl Iterator<Item = usize> + Clone {
    words(plane).enumerate().flat_map(|(index, word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| 64 * index + rest.trailing_zeros() as usize)
    })
}

pub struct PlaneSearch {
    pub variant: Variant,
    pub kernel: Kernel,
    /// For each direction, the cells where a path can start, repeated for the length of a piece.
    pub(super) starts: [Vec<u8>; 4],
    pub(super) piece_size: usize,
}

impl PlaneSearch {
    pub fn new(variant: Variant, kernel: Kernel) -> Self {
        let (side, win_length) = (variant.side(), variant.win_length());
        let planes = 2 * PIECE.div_ceil(2 * plane_size(side));
        let starts = Direction::ALL.map(|direction| {
            let (rows, columns) = direction.starts(side, win_length);
            let mut plane = vec![0; plane_size(side)];
            for at in rows.flat_map(|row| columns.clone().map(move |column| row * side + column)) {
                plane[at / 8] |= 1 << (at % 8);
            }
            let mut starts = plane.repeat(planes);
            starts.resize(starts.len().next_multiple_of(64), 0);
            starts
        });
        Self { variant, kernel, starts, piece_size: planes * plane_size(side) }
    }

    /// The bytes of one board's two planes.
    #[inline(always)]
    pub fn board_size(&self) -> usize {
        2 * plane_size(self.variant.side())
    }

    /// Adds the flags of each board in `planes` to `out`. `scratch` only saves an allocation.
    pub fn judge(&self, planes: &[u8], scratch: &mut Vec<u8>, out: &mut Vec<Flags>) {
        debug_assert!(planes.len().is_multiple_of(self.board_size()));
        if self.kernel.is_plain() {
            return out.extend(planes.chunks(self.board_size()).map(|both| {
                Flags::of(self.variant.judge(&Planes::new(self.variant.side(), both).to_board()).verdict)
            }));
        }
        for piece in planes.chunks(self.piece_size) {
            vectorize!(self.kernel, simd => {
                let paths = self.find_paths(simd, piece, scratch);
                // A size that the compiler knows saves a loop for each board.
                match plane_size(self.variant.side()) {
                    8 => self.summarise(8, piece, paths, out),
                    32 => self.summarise(32, piece, paths, out),
                    size => self.summarise(size, piece, paths, out),
                }
            });
        }
    }

    /// Gives a bit for the first cell of every path in `piece`.
    #[inline(always)]
    pub(super) fn find_paths<'s, S: Simd>(
        &self,
        simd: S,
        piece: &[u8],
        scratch: &'s mut Vec<u8>,
    ) -> &'s [u8] {
        if plane_size(self.variant.side()) <= 8 {
            return self.find_paths_within_words(simd, piece, scratch);
        }
        if plane_size(self.variant.side()) <= 32 && self.variant.overlines_win() {
            return self.find_paths_in_registers(simd, piece, scratch);
        }
        // A shift is shorter than a plane. What it reads past the piece is masked out.
        let length = piece.len().next_multiple_of(64);
        let room = length + plane_size(self.variant.side()).next_multiple_of(64) + 64;
        scratch.resize(5 * room, 0);
        let (marks, rest) = scratch.split_at_mut(room);
        let (runs, rest) = rest.split_at_mut(room);
        let (paths, spare) = rest.split_at_mut(room);
        marks[..piece.len()].copy_from_slice(piece);
        paths.fill(0);

        for (direction, starts) in Direction::ALL.into_iter().zip(&self.starts) {
            let distance = direction.distance(self.variant.side());
            let (ahead, bits) = (&marks[distance / 8..], distance as u32 % 8);
            for at in (0..length).step_by(64) {
                store_words(load_words(simd, marks, at) & shifted_words(simd, ahead, at, bits), runs, at);
            }
            for step in doubling(self.variant.win_length()).skip(1) {
                let (bytes, bits) = (step * distance / 8, (step * distance) as u32 % 8);
                for at in (0..length).step_by(64) {
                    store_words(
                        load_words(simd, runs, at) & shifted_words(simd, runs, at + bytes, bits),
                        runs,
                        at,
                    );
                }
            }
            if !self.variant.overlines_win() {
                drop_overlines(simd, &mut runs[..length], starts, distance, spare);
            }
            for at in (0..length).step_by(64) {
                store_words(
                    load_words(simd, paths, at) | load_words(simd, runs, at) & load_words(simd, starts, at),
                    paths,
                    at,
                );
            }
        }
        &paths[..piece.len()]
    }

    /// The same where no plane crosses a word, so that a vector needs nothing from its neighbours.
    #[inline(always)]
    fn find_paths_within_words<'s, S: Simd>(
        &self,
        simd: S,
        piece: &[u8],
        scratch: &'s mut Vec<u8>,
    ) -> &'s [u8] {
        scratch.clear();
        scratch.extend(piece);
        scratch.resize(piece.len().next_multiple_of(64), 0);
        // A run of up to eight takes three steps, and a step of 0 changes nothing.
        let mut steps = doubling(self.variant.win_length()).chain(std::iter::repeat(0));
        let steps = [(); 3].map(|()| steps.next().unwrap_or(0));
        let shifts = Direction::ALL
            .map(|direction| steps.map(|step| (step * direction.distance(self.variant.side())) as u32));
        let mut starts = [u64x8::splat(simd, 0); 4];
        for (starts, bytes) in starts.iter_mut().zip(&self.starts) {
            *starts = load_words(simd, bytes, 0);
        }
        let vectors = scratch.as_chunks_mut::<64>().0;
        // The commonest games get a loop that tests no rule.
        match (self.variant.win_length() > 4, self.variant.overlines_win()) {
            (false, true) => search_words(simd, vectors, (shifts, starts), (false, true)),
            rules => search_words(simd, vectors, (shifts, starts), rules),
        }
        &scratch[..piece.len()]
    }

    /// The same where a plane fits half a vector, as that of 15×15 does. Two boards are searched at a time. Once each
    /// player's pairs are found, one search serves both: a run of pairs cannot change its player.
    #[inline(always)]
    fn find_paths_in_registers<'s, S: Simd>(
        &self,
        simd: S,
        piece: &[u8],
        scratch: &'s mut Vec<u8>,
    ) -> &'s [u8] {
        let (side, size) = (self.variant.side(), plane_size(self.variant.side()));
        let room = piece.len() + 128;
        scratch.resize(2 * room, 0);
        let (marks, paths) = scratch.split_at_mut(room);
        marks[..piece.len()].copy_from_slice(piece);
        let (mut starts, mut distances) = ([u64x8::splat(simd, 0); 4], [u64x8::splat(simd, 0); 4]);
        for (index, direction) in Direction::ALL.into_iter().enumerate() {
            let mut both = [0; 64];
            both.chunks_mut(32).for_each(|half| half[..size].copy_from_slice(&self.starts[index][..size]));
            starts[index] = load_words(simd, &both, 0);
            distances[index] = u64x8::splat(simd, direction.distance(side) as u64);
        }
        // A step of three cells is the longest that stays within a word.
        let (mut shifts, mut steps, mut pairs) = ([distances; 8], 0, 1);
        while pairs + 1 < self.variant.win_length() {
            let step = pairs.min(3).min(self.variant.win_length() - 1 - pairs);
            for (shift, direction) in shifts[steps].iter_mut().zip(Direction::ALL) {
                *shift = u64x8::splat(simd, (step * direction.distance(side)) as u64);
            }
            (steps, pairs) = (steps + 1, pairs + step);
        }
        for at in (0..piece.len()).step_by(4 * size) {
            let (marks, paths) = (&marks[at..][..3 * size + 32], &mut paths[at..][..3 * size + 32]);
            let (xs, os) = (two_planes(simd, marks, 0, size), two_planes(simd, marks, size, size));
            let mut runs = distances;
            for runs in &mut runs {
                *runs = keep_pairs(xs, *runs) | keep_pairs(os, *runs);
            }
            for shifts in &shifts[..steps] {
                for (runs, &shift) in runs.iter_mut().zip(shifts) {
                    *runs = keep_pairs(*runs, shift);
                }
            }
            let found = runs[0] & starts[0] | runs[1] & starts[1] | runs[2] & starts[2] | runs[3] & starts[3];
            let (xs, os) = (as_bytes(found & xs).split(), as_bytes(found & os).split());
            // In this order, each store covers what the last wrote past its plane.
            for (index, plane) in [xs.0, os.0, xs.1, os.1].into_iter().enumerate() {
                plane.store_slice(&mut paths[index * size..][..32]);
            }
        }
        &paths[..piece.len()]
    }

    /// `size` is that of a plane.
    #[inline(always)]
    fn summarise(&self, size: usize, piece: &[u8], paths: &[u8], out: &mut Vec<Flags>) {
        let cells = self.variant.cells();
        let first = out.len();
        out.resize(first + piece.len() / (2 * size), Flags::INVALID);
        if size == 2 {
            let all = (1 << cells) - 1;
            for ((flags, &marks), &paths) in
                out[first..].iter_mut().zip(piece.as_chunks().0).zip(paths.as_chunks().0)
            {
                let (marks, paths) = (u32::from_le_bytes(marks), u32::from_le_bytes(paths));
                *flags =
                    Flags::new(paths & 0xffff != 0, paths >> 16 != 0, (marks | marks >> 16) & all == all);
            }
            return;
        }
        let (marks, paths) = (piece.as_chunks::<8>().0, paths.as_chunks::<8>().0);
        for ((flags, marks), paths) in
            out[first..].iter_mut().zip(marks.chunks_exact(size / 4)).zip(paths.chunks_exact(size / 4))
        {
            let (xs, os) = paths.split_at(size / 8);
            let any =
                |words: &[[u8; 8]]| words.iter().fold(0, |any, &word| any | u64::from_le_bytes(word)) != 0;
            let marked: u32 = marks.iter().map(|&word| u64::from_le_bytes(word).count_ones()).sum();
            *flags = Flags::new(any(xs), any(os), marked as usize == cells);
        }
    }

    /// The path to mark in one plane. Few outputs show it, so [`Self::judge`] does not keep it.
    pub fn first_path(&self, plane: &[u8]) -> Option<Path> {
        cells_in(plane).find_map(|at| {
            let direction =
                Direction::ALL.into_iter().find(|&direction| self.wins_from(plane, at, direction))?;
            Some(Path { row: at / self.variant.side(), column: at % self.variant.side(), direction })
        })
    }

    /// Whether a winning path starts at this cell of a plane.
    #[inline]
    pub(super) fn wins_from(&self, plane: &[u8], at: usize, direction: Direction) -> bool {
        let distance = direction.distance(self.variant.side());
        let starts_path = |at: usize| {
            has(&self.starts[direction as usize], at)
                && (0..self.variant.win_length()).all(|cell| has(plane, at + cell * distance))
        };
        let is_overline = || at.checked_sub(distance).is_some_and(starts_path) || starts_path(at + distance);
        starts_path(at) && (self.variant.overlines_win() || !is_overline())
    }
}

/// Replaces the marks in `vectors` with the first cells of their paths.
#[inline(always)]
fn search_words<S: Simd>(
    simd: S,
    vectors: &mut [[u8; 64]],
    (shifts, starts): ([[u32; 3]; 4], [u64x8<S>; 4]),
    (is_long, overlines_win): (bool, bool),
) {
    for bytes in vectors {
        let (marks, mut paths) = (load_words(simd, bytes, 0), u64x8::splat(simd, 0));
        for ([first, second, third], starts) in shifts.into_iter().zip(starts) {
            let mut runs = marks & marks >> first;
            runs &= runs >> second;
            if is_long {
                runs &= runs >> third;
            }
            runs &= starts;
            // The first step is the distance between two cells of a path.
            paths |= if overlines_win { runs } else { runs & !(runs >> first | runs << first) };
        }
        store_words(paths, bytes, 0);
    }
}

/// The plane at `at` and the same player's on the next board, each at the start of half a vector.
#[inline(always)]
fn two_planes<S: Simd>(simd: S, planes: &[u8], at: usize, size: usize) -> u64x8<S> {
    as_words(
        u8x32::from_slice(simd, &planes[at..][..32])
            .combine(u8x32::from_slice(simd, &planes[at + 2 * size..][..32])),
    )
}

/// `bits & bits >> shift`, for a shift of less than a word.
#[inline(always)]
fn keep_pairs<S: Simd>(bits: u64x8<S>, shift: u64x8<S>) -> u64x8<S> {
    bits & shift_right_across(bits, next_words(bits), shift)
}

/// Keeps the `runs` that start a path, with no other starting `distance` cells before or after it.
#[inline(always)]
fn drop_overlines<S: Simd>(simd: S, runs: &mut [u8], starts: &[u8], distance: usize, spare: &mut [u8]) {
    // Zeros before a copy of the paths let a load look back from the first board.
    let zeros = distance / 8 + 1;
    spare[..zeros].fill(0);
    for at in (0..runs.len()).step_by(64) {
        store_words(load_words(simd, runs, at) & load_words(simd, starts, at), spare, zeros + at);
    }
    let (before, after) = (8 * zeros - distance, 8 * zeros + distance);
    for at in (0..runs.len()).step_by(64) {
        let neighbours = shifted_words(simd, spare, at + before / 8, before as u32 % 8)
            | shifted_words(simd, spare, at + after / 8, after as u32 % 8);
        store_words(load_words(simd, runs, at) & !neighbours, runs, at);
    }
}
