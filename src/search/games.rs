//! Whole games, with two searches for each and not one for every move.
//!
//! A path never disappears as marks are added. So a game is legal if its moves are as many different cells of
//! the board, and the board before its last move has no path. The last board then gives the verdict.
//!
//! ```text
//! moves               0 3 1 4 2
//! before the last     XX./OO./...    no path
//! after it            XXX/OO./...    five marks for five moves, and X has a path
//! ```
//!
//! Where overlines do not win, one may have grown out of a run that did. So the first search counts them too.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::Flags;
use super::planes::{PlaneSearch, plane_size};
use crate::rules::{Player, Variant};
use crate::simd::{Kernel, vectorize};

/// How many cells may be read past a game's last.
pub const SPARE_CELLS: usize = 8;

pub struct GameSearch {
    first: Player,
    before_last: PlaneSearch,
    after_last: PlaneSearch,
    /// The words that hold a plane: 1, 4 or 8.
    words: usize,
    /// For each cell, a plane with only that cell; and then an empty plane.
    single_marks: Vec<u64>,
}

/// Room that is reused from call to call.
#[derive(Default)]
pub struct Boards {
    before_last: Vec<u8>,
    after_last: Vec<u8>,
    has_each_move: Vec<bool>,
    flags: Vec<Flags>,
    scratch: Vec<u8>,
}

impl GameSearch {
    /// `None` above 22×22, where a plane no longer fits a vector.
    pub fn new(variant: Variant, first: Player, kernel: Kernel) -> Option<Self> {
        let words = [1, 4, 8].into_iter().find(|words| 64 * words >= variant.cells())?;
        let mut single_marks = vec![0; words * (variant.cells() + 1)];
        (0..variant.cells()).for_each(|cell| single_marks[words * cell + cell / 64] = 1 << (cell % 64));
        let [before_last, after_last] =
            [variant.with_overlines(true), variant].map(|rule| PlaneSearch::new(rule, kernel));
        Some(Self { first, before_last, after_last, words, single_marks })
    }

    /// Sets `out` to the flags of each game, which is a stretch of `cells`. A move off the board must be the cell
    /// after the last. The flags are [`Flags::INVALID`] unless the game is sure to be legal.
    pub fn judge(
        &self,
        cells: &[u32],
        games: impl ExactSizeIterator<Item = Range<usize>>,
        boards: &mut Boards,
        out: &mut Vec<Flags>,
    ) {
        let length = games.len() * 2 * plane_size(self.after_last.variant.side());
        // A plane is written as whole vectors, and the next one covers what is too much.
        for planes in [&mut boards.before_last, &mut boards.after_last] {
            planes.resize(length + 64, 0);
        }
        boards.has_each_move.resize(games.len(), false);
        vectorize!(self.after_last.kernel, _simd => match self.words {
            _ if self.after_last.variant.side() <= 3 => self.set_tiny(cells, games, boards),
            1 => self.set::<1>(cells, games, boards),
            4 => self.set::<4>(cells, games, boards),
            _ => self.set::<8>(cells, games, boards),
        });
        boards.flags.clear();
        out.clear();
        self.before_last.judge(&boards.before_last[..length], &mut boards.scratch, &mut boards.flags);
        self.after_last.judge(&boards.after_last[..length], &mut boards.scratch, out);
        for ((flags, before), &has_each_move) in out.iter_mut().zip(&boards.flags).zip(&boards.has_each_move)
        {
            *flags = select_unpredictable(has_each_move & !before.has_path(), *flags, Flags::INVALID);
        }
    }

    /// Sets the marks of each game's two boards.
    #[inline(always)]
    fn set<const WORDS: usize>(
        &self,
        cells: &[u32],
        games: impl Iterator<Item = Range<usize>>,
        boards: &mut Boards,
    ) {
        let (marks, size) =
            (self.single_marks.as_chunks::<WORDS>().0, plane_size(self.after_last.variant.side()));
        let none = marks.len() - 1;
        for (index, game) in games.enumerate() {
            let (count, moves) = (game.len(), &cells[game.start..=game.end]);
            let mut planes = [[0; WORDS]; 2];
            for &[one, two] in moves[..count.saturating_sub(1)].as_chunks().0 {
                planes = [with(planes[0], &marks[one as usize]), with(planes[1], &marks[two as usize])];
            }
            // One move is left, or two; and which it is cannot be predicted.
            let (last, is_even) = (count.saturating_sub(1), count % 2 == 0);
            let cell = |is_played: bool, ply: usize| {
                select_unpredictable(is_played & (count > 0), moves[ply] as usize, none)
            };
            planes[0] = with(planes[0], &marks[cell(is_even, last.saturating_sub(1))]);
            self.store(planes, &mut boards.before_last[2 * size * index..], size);
            planes =
                [with(planes[0], &marks[cell(!is_even, last)]), with(planes[1], &marks[cell(is_even, last)])];
            self.store(planes, &mut boards.after_last[2 * size * index..], size);
            let marked: u32 = with(planes[0], &planes[1]).iter().map(|word| word.count_ones()).sum();
            boards.has_each_move[index] = marked as usize == count;
        }
    }

    /// Writes the planes of the first and the second player as X's and O's, of `size` bytes each.
    #[inline(always)]
    fn store<const WORDS: usize>(&self, [first, second]: [[u64; WORDS]; 2], out: &mut [u8], size: usize) {
        let planes = if self.first == Player::X { [first, second] } else { [second, first] };
        for (plane, at) in planes.into_iter().zip([0, size]) {
            out[at..at + 8 * WORDS].copy_from_slice(plane.map(u64::to_le_bytes).as_flattened());
        }
    }

    /// The same where a game has at most nine moves. Taking eight of them whatever its length needs no branch.
    #[inline(always)]
    fn set_tiny(&self, cells: &[u32], games: impl Iterator<Item = Range<usize>>, boards: &mut Boards) {
        let (on_board, first) = (((1 << self.after_last.variant.cells()) - 1) * 0x1_0001, self.first as u32);
        let mark = |cell: u32, ply: u32| 1_u32.wrapping_shl(cell + 16 * ((ply ^ first) % 2)) & on_board;
        let planes = boards.before_last.as_chunks_mut().0.iter_mut().zip(boards.after_last.as_chunks_mut().0);
        for ((game, (before_last, after_last)), has_each_move) in
            games.zip(planes).zip(&mut boards.has_each_move)
        {
            let (count, last) = (game.len() as u32, game.len().saturating_sub(1));
            let moves: &[u32; SPARE_CELLS] =
                cells[game.start..].first_chunk().expect("there are spare cells");
            let mut before = 0;
            for ply in 0..SPARE_CELLS as u32 {
                before |= mark(moves[ply as usize], ply) & u32::from(ply < last as u32).wrapping_neg();
            }
            let after = before | mark(cells[game.start + last], last as u32);
            (*before_last, *after_last) = (before.to_le_bytes(), after.to_le_bytes());
            *has_each_move = ((after | after >> 16) as u16).count_ones() == count;
        }
    }
}

#[inline(always)]
fn with<const WORDS: usize>(mut plane: [u64; WORDS], marks: &[u64; WORDS]) -> [u64; WORDS] {
    for word in 0..WORDS {
        plane[word] |= marks[word];
    }
    plane
}
