//! The store for boards of one size: two bit planes each, searched together once all are in.
//! A dataset of games has lists of moves in their place, each judged as it comes.

use std::ops::Range;

use super::bits::low_bits;
use super::{Boards, Cells, Edit, MoveLists, View};
use crate::output::Buffer;
use crate::rules::{Path, Player, Replay, Verdict};
use crate::search::Flags;
use crate::search::planes::{PlaneSearch, Planes, plane_size};

#[derive(Default)]
pub struct PlaneBoards {
    /// X's plane and O's for each game that could be read.
    pub planes: Buffer,
    pub lists: MoveLists,
    /// Each game's record in the batch's text, less its line end.
    pub records: Vec<Span>,
    /// The games that could not be read, in order. They have no planes, which can be large.
    /// Each takes only four bytes, since a block may hold little else.
    unreadable: Vec<u32>,
    /// For each game, a field for each of the columns that the job wants.
    pub fields: Vec<Span>,
    /// What keeps the text from being one regular table, in order.
    pub edits: Vec<Edit>,
    line_runs: Vec<LineRun>,
    /// One for each game, after [`Self::judge`].
    pub flags: Vec<Flags>,
    scratch: Vec<u8>,
}

/// From the game at `first` on, the games start every `step` lines from `line`.
#[derive(Clone, Copy)]
struct LineRun {
    first: usize,
    line: i32,
    step: i32,
}

impl LineRun {
    fn line_of(self, index: usize) -> i32 {
        self.line + self.step * (index - self.first) as i32
    }
}

/// A stretch of a block's text.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline(always)]
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Boards for PlaneBoards {
    fn clear(&mut self) {
        self.planes.clear();
        self.lists.clear();
        self.records.clear();
        self.unreadable.clear();
        self.fields.clear();
        self.edits.clear();
        self.line_runs.clear();
        self.flags.clear();
    }

    #[inline]
    fn len(&self) -> usize {
        self.records.len()
    }

    fn line(&self, index: usize) -> i32 {
        self.line_runs[self.line_runs.partition_point(|run| run.first <= index) - 1].line_of(index)
    }
}

impl PlaneBoards {
    /// Adds a board, from a byte of X's plane and one of O's for every eight cells. They may go on past its end, and must
    /// fill a plane. `line` counts from the text's first.
    #[inline]
    pub fn push(
        &mut self,
        marks: impl Iterator<Item = [u8; 2]>,
        side: usize,
        line: i32,
        record: Range<usize>,
    ) {
        let size = plane_size(side);
        let (xs, os) = self.planes.spare(2 * size).split_at_mut(size);
        for (([x_marks, o_marks], (xs, os)), first) in marks.zip(xs.iter_mut().zip(os)).zip((0..).step_by(8))
        {
            let on_board = low_bits((side * side).saturating_sub(first)) as u8;
            (*xs, *os) = (x_marks & on_board, o_marks & on_board);
        }
        self.planes.advance(2 * size);
        self.next_are_on(line, 1);
        self.records.push(Span::new(record));
    }

    /// Adds a legal game.
    pub fn push_game(&mut self, game: &Replay, line: i32, record: Range<usize>) {
        self.push_lists(
            game.moves(),
            std::slice::from_ref(&(0..game.moves().len() as u32)),
            &[Flags::of(game.verdict())],
        );
        self.next_are_on(line, 1);
        self.records.push(Span::new(record));
    }

    /// Adds the moves of legal `games`, each a stretch of `cells`, in order. Their records must follow.
    #[inline(always)]
    pub fn push_lists(&mut self, cells: &[impl Copy + Into<u32>], games: &[Range<u32>], flags: &[Flags]) {
        let (Some(first), Some(last)) = (games.first(), games.last()) else { return };
        self.count_invalid_games();
        let stored = self.lists.store(&cells[first.start as usize..last.end as usize]);
        let moved = |at: u32| at - first.start + stored.start;
        self.lists
            .games
            .extend(games.iter().map(|game| Span { start: moved(game.start), end: moved(game.end) }));
        self.flags.extend(flags);
    }

    /// Gives flags and an empty list to the records since the last legal game, which are all invalid.
    #[inline]
    fn count_invalid_games(&mut self) {
        self.flags.resize(self.len(), Flags::INVALID);
        self.lists.games.resize(self.len(), Span::default());
    }

    /// Takes the place of [`Self::judge`] in a dataset of games.
    pub fn finish_games(&mut self, first: Player) {
        self.count_invalid_games();
        (self.lists.first, self.lists.replay) = (Some(first), None);
    }

    #[inline]
    pub fn push_unreadable(&mut self, line: i32, record: Range<usize>) {
        self.unreadable.push(self.len() as u32);
        self.next_are_on(line, 1);
        self.records.push(Span::new(record));
    }

    /// Notes the next game's line, and how many lines further each later game starts.
    #[inline]
    pub fn next_are_on(&mut self, line: i32, step: i32) {
        if self.line_runs.last().is_none_or(|run| run.step != step || run.line_of(self.len()) != line) {
            self.line_runs.push(LineRun { first: self.len(), line, step });
        }
    }

    /// Judges all boards, and gives the indexes of those on which both players have a path.
    pub fn judge(&mut self, search: &PlaneSearch) -> impl Iterator<Item = usize> {
        self.flags.clear();
        search.judge(&self.planes, &mut self.scratch, &mut self.flags);
        // Folding has no early exit, so it is vectorised.
        let all_valid = self.flags.iter().fold(true, |all, flags| all & flags.is_valid());

        // Make room for the unreadable games, from the back so that nothing is moved twice.
        let mut end = self.flags.len();
        self.flags.resize(self.records.len(), Flags::INVALID);
        for (before, index) in self.unreadable.iter().map(|&index| index as usize).enumerate().rev() {
            if index - before < end {
                self.flags.copy_within(index - before..end, index + 1);
            }
            self.flags[index] = Flags::INVALID;
            end = index - before;
        }
        (0..if all_valid { 0 } else { self.len() }).filter(|&index| {
            !self.flags[index].is_valid() && self.unreadable.binary_search(&(index as u32)).is_err()
        })
    }

    /// `None` if the game could not be read.
    #[inline]
    fn cells(&self, index: usize, side: usize) -> Option<Cells<'_>> {
        if let Some(&moves) = self.lists.games.get(index) {
            return self.lists.moves(moves, side).filter(|_| self.flags[index].is_valid()).map(Cells::Moves);
        }
        let (size, unreadable_before) =
            (2 * plane_size(side), self.unreadable.binary_search(&(index as u32)).err()?);
        Some(Cells::Planes(Planes::new(side, &self.planes[(index - unreadable_before) * size..][..size])))
    }

    /// The planes of some of the `games`: from the first on, and up to one that could not be read.
    /// A list of moves has no planes until they are drawn, in `room`.
    pub fn planes_of<'a>(&'a self, games: Range<usize>, side: usize, room: &'a mut Vec<u8>) -> &'a [u8] {
        const MOST_DRAWN: usize = 32 << 10;
        let size = 2 * plane_size(side);
        if self.lists.first.is_none() {
            let before = self.unreadable.partition_point(|&index| (index as usize) < games.start);
            let end = self.unreadable.get(before).map_or(games.end, |&next| games.end.min(next as usize));
            return &self.planes[(games.start - before) * size..(end - before) * size];
        }
        room.clear();
        for index in games.take(MOST_DRAWN.div_ceil(size)) {
            let Some(Cells::Moves(moves)) = self.cells(index, side) else { break };
            let start = room.len();
            room.resize(start + size, 0);
            for (cell, player) in moves.iter() {
                room[start + size / 2 * player as usize + cell / 8] |= 1 << (cell % 8);
            }
        }
        room
    }

    #[inline]
    pub(super) fn view(&self, index: usize, search: &PlaneSearch) -> Option<View<'_>> {
        let cells = self.cells(index, search.variant.side())?;
        Some(View { cells, variant: search.variant, verdict: self.flags[index].verdict() })
    }

    pub(super) fn path(&self, index: usize, search: &PlaneSearch) -> Option<Path> {
        let flags = Some(self.flags[index]).filter(|flags| flags.has_path())?;
        match self.cells(index, search.variant.side())? {
            Cells::Planes(Planes { xs, os, .. }) => {
                search.first_path(if flags.verdict() == Verdict::XWins { xs } else { os })
            }
            Cells::Moves(moves) => search.first_path(&moves.last_plane()),
            Cells::Full(_) | Cells::Rows(_) => None,
        }
    }

    pub(super) fn count(
        &self,
        len: usize,
        search: &PlaneSearch,
        mut add: impl FnMut(usize, usize, Verdict, u64),
    ) {
        // Each value of the flags has an 8-bit counter in one word, so a game costs one addition.
        let mut counts = [0; 8];
        for round in self.flags[..len].chunks(255) {
            let counters: u64 = round.iter().map(|flags| 1 << (8 * flags.index())).sum();
            counts.iter_mut().zip(counters.to_le_bytes()).for_each(|(count, more)| *count += u64::from(more));
        }
        for (verdict, games) in Flags::VERDICTS.into_iter().zip(counts) {
            add(search.variant.side(), search.variant.win_length(), verdict, games);
        }
    }
}
