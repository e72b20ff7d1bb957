//! Consecutive judged games of any format, as every command sees them.

use super::notes::{Note, Notes};
use super::scaleable::{self, Rows};
use super::{Game, complete, table};
use crate::options::InputFormat;
use crate::output::Buffer;
use crate::rules::Verdict;
use crate::rules::complete::{FullBoard, unpack};
use crate::rules::scaleable::Outcome;

pub struct Batch<'a> {
    /// The number of its first game in the file, from 1.
    pub first_game: u64,
    pub len: usize,
    pub invalid: u64,
    pub notes: &'a [Note],
    games: Games<'a>,
}

pub enum Games<'a> {
    Complete(complete::Games<'a>),
    Scaleable(scaleable::Games<'a>),
    Table(scaleable::Games<'a>, &'a table::Layout),
}

/// One game, still pointing into its batch.
pub enum View<'a> {
    Invalid,
    Complete(FullBoard, Verdict),
    Scaleable { rows: Rows<'a>, win_length: usize, outcome: Outcome },
}

impl<'a> Batch<'a> {
    pub(super) fn new(first_game: u64, len: usize, notes: &'a Notes, games: Games<'a>) -> Self {
        Self { first_game, len, invalid: notes.invalid, notes: &notes.list, games }
    }

    pub fn format(&self) -> InputFormat {
        match self.games {
            Games::Complete(_) => InputFormat::Complete,
            Games::Scaleable(_) => InputFormat::Scaleable,
            Games::Table(..) => InputFormat::Table,
        }
    }

    /// Appends the judge's output from game `from` on, until `out` holds about `limit` bytes, and
    /// returns the first game that is left. Scaleable boards are left out unless `with_boards`.
    pub fn write_answers(&self, from: usize, with_boards: bool, out: &mut Buffer, limit: usize) -> usize {
        match &self.games {
            Games::Complete(games) => games.write_answers(from..self.len, out, limit),
            Games::Scaleable(games) if with_boards => games.write_answers(from..self.len, out, limit),
            Games::Scaleable(games) | Games::Table(games, _) => {
                games.write_verdicts(from..self.len, out, limit)
            }
        }
    }

    /// Passes a table's lines to `write` in pieces, with a verdict column added.
    pub fn write_labelled_lines<E>(&self, write: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        match &self.games {
            Games::Table(games, layout) => table::write_labelled(games, self.len, layout, write),
            _ => Ok(()),
        }
    }

    /// Calls `add(n, g, verdict, games)` so that the calls add up to the batch's valid games.
    #[inline]
    pub fn count(&self, mut add: impl FnMut(usize, usize, Verdict, u64)) {
        match &self.games {
            Games::Complete(games) => {
                games.count(self.len).for_each(|(verdict, games)| add(3, 3, verdict, games))
            }
            Games::Scaleable(games) | Games::Table(games, _) => games.count(self.len, add),
        }
    }

    /// The line where each game starts. For Complete input, this reads the block again.
    pub fn lines(&self) -> Vec<u64> {
        match &self.games {
            Games::Complete(games) => games.lines(),
            Games::Scaleable(games) | Games::Table(games, _) => games.lines().collect(),
        }
    }

    /// The side of a game's board, or 0 if the game is invalid.
    pub fn side(&self, index: usize) -> usize {
        match self.view(index) {
            View::Invalid => 0,
            View::Complete(..) => 3,
            View::Scaleable { rows, .. } => rows.side,
        }
    }

    /// A copy of a game, or `None` if it is invalid.
    pub fn game(&self, index: usize) -> Option<Game> {
        let (board, win_length, outcome) = match self.view(index) {
            View::Invalid => return None,
            View::Complete(board, verdict) => (unpack(board), 3, Outcome { verdict, path: None }),
            View::Scaleable { rows, win_length, outcome } => (rows.to_board(), win_length, outcome),
        };
        Some(Game { format: self.format(), board, win_length, outcome })
    }

    #[inline]
    pub(super) fn view(&self, index: usize) -> View<'_> {
        match &self.games {
            Games::Complete(games) => games.view(index),
            Games::Scaleable(games) | Games::Table(games, _) => games.view(index),
        }
    }
}
