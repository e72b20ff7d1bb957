//! Consecutive judged games, as every job sees them.
//!
//! Boards are kept in one of three stores, by their shape and not by the format that they came
//! from. Line numbers, source text and notes travel beside them.

mod analyser;
pub mod bits;
mod full;
mod game;
mod groups;
mod lists;
mod notes;
mod planes;
mod reorder;
mod shape;
mod text;

use std::borrow::Cow;

pub use analyser::{Analyser, AnalysisId};
pub use full::{FullBoards, WINDOW, board_in};
pub use game::Game;
pub use groups::{ByGroup, Group};
pub use lists::{IllegalMove, MoveLists, Moves};
pub use notes::{Account, FastBytes, FastPath, MAX_REPORTED, Note, Notes, Severity};
pub use planes::{PlaneBoards, Span};
pub use reorder::Reorder;
pub use shape::{Edit, EditKind, SampleGames, Shape, Structure, TableStyle};
pub use text::{Entry, Rows, TextBoards};

use crate::error::{Error, Fault};
use crate::options::InputFormat;
use crate::rules::complete::{FullBoard, Rules, unpack};
use crate::rules::scaleable::Outcome;
use crate::rules::{Board, Path, Player, Variant, Verdict, turns};
use crate::search::planes::{PlaneSearch, Planes, count};
use crate::simd::Kernel;

/// A store that keeps each game's line, counted from the first line of its text.
pub trait Boards: Default + Send {
    fn clear(&mut self);
    fn len(&self) -> usize;
    fn line(&self, index: usize) -> i32;
}

pub struct Batch<'a> {
    pub format: InputFormat,
    /// The number of its first game in the file, from 1.
    pub first_game: u64,
    /// A fault that ends the run leaves this below the number of boards in the store.
    pub len: usize,
    pub invalid: u64,
    pub account: Account,
    pub notes: &'a [Note],
    pub store: Store<'a>,
    /// The text in which its games end, and how much of that the fast paths read.
    pub text: &'a [u8],
    pub fast_bytes: FastBytes,
    pub lines: &'a dyn Lines,
    /// `None` for the two puzzles.
    pub shape: Option<&'a Shape>,
    pub kernel: Kernel,
}

#[derive(Clone, Copy)]
pub enum Store<'a> {
    Full(&'a FullBoards, Rules),
    Text(&'a TextBoards),
    Planes(&'a PlaneBoards, &'a PlaneSearch),
}

/// Tells where a batch's games start. Few jobs ask, so a reader may work that out only then.
pub trait Lines {
    fn of_games(&self, text: &[u8]) -> Vec<u64>;
}

/// A board that could be read, still in its store. Its game is invalid if both players have a path.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub cells: Cells<'a>,
    pub variant: Variant,
    pub verdict: Verdict,
}

#[derive(Clone, Copy)]
pub enum Cells<'a> {
    Full(FullBoard),
    Rows(Rows<'a>),
    Planes(Planes<'a>),
    /// The board after the last of them.
    Moves(Moves<'a>),
}

impl Cells<'_> {
    #[inline]
    pub fn side(self) -> usize {
        match self {
            Self::Full(_) => 3,
            Self::Rows(Rows { side, .. })
            | Self::Planes(Planes { side, .. })
            | Self::Moves(Moves { side, .. }) => side,
        }
    }

    /// How many marks X has more than O.
    pub fn lead(self) -> isize {
        match self {
            Self::Planes(planes) => count(planes.xs) as isize - count(planes.os) as isize,
            Self::Moves(moves) => {
                (moves.cells.len() % 2) as isize * if moves.first == Player::X { 1 } else { -1 }
            }
            Self::Full(_) | Self::Rows(_) => turns::lead(&self.to_board()),
        }
    }

    pub fn to_board(self) -> Board {
        match self {
            Self::Full(board) => unpack(board),
            Self::Rows(rows) => rows.to_board(),
            Self::Planes(planes) => planes.to_board(),
            Self::Moves(moves) => moves.to_board(),
        }
    }
}

impl<'a> Batch<'a> {
    /// Calls `add(n, g, verdict, games)` so that the calls add up to the batch's valid games.
    #[inline]
    pub fn count(&self, mut add: impl FnMut(usize, usize, Verdict, u64)) {
        let add = |side, win_length, verdict, games| {
            if games > 0 && verdict != Verdict::Invalid {
                add(side, win_length, verdict, games);
            }
        };
        match self.store {
            Store::Full(boards, rules) => boards.count(self.len, rules, self.kernel, add),
            Store::Text(boards) => boards.count(self.len, add),
            Store::Planes(boards, search) => boards.count(self.len, search, add),
        }
    }

    /// The line where each game starts.
    pub fn lines(&self) -> Vec<u64> {
        self.lines.of_games(self.text)
    }

    /// `None` if the game could not be read.
    #[inline]
    pub fn view(&self, index: usize) -> Option<View<'_>> {
        match self.store {
            Store::Full(boards, rules) => boards.view(index, rules),
            Store::Text(boards) => boards.view(index, self.text),
            Store::Planes(boards, search) => boards.view(index, search),
        }
    }

    /// `None` if the game is invalid.
    #[inline]
    pub fn valid_view(&self, index: usize) -> Option<View<'_>> {
        self.view(index).filter(|view| view.verdict != Verdict::Invalid)
    }

    /// The path to mark in a valid game. Complete games have none.
    #[inline]
    pub fn path(&self, index: usize) -> Option<Path> {
        match self.store {
            Store::Full(..) => None,
            Store::Text(boards) => boards.entries[index].path(),
            Store::Planes(boards, search) => boards.path(index, search),
        }
    }

    /// The store and the search of a dataset. The two puzzles have neither.
    pub fn dataset(&self) -> Option<(&'a PlaneBoards, &'a PlaneSearch)> {
        if let Store::Planes(boards, search) = self.store { Some((boards, search)) } else { None }
    }

    /// The first games of its dataset, if the job wants other columns. They are the same for all batches of
    /// an input, so a job can choose by them. Only their boards and fields mean anything.
    pub fn sample(&self) -> Self {
        let Some(((_, search), Shape { sample, .. })) = self.dataset().zip(self.shape) else {
            return Self { len: 0, ..*self };
        };
        let store = Store::Planes(&sample.boards, search);
        Self { len: sample.boards.len(), store, text: &sample.text, ..*self }
    }

    /// `None` for the two puzzles, whose games each have their own.
    pub fn variant(&self) -> Option<Variant> {
        self.dataset().map(|(_, search)| search.variant)
    }

    /// Where the columns that `option` named are among those that the job wants.
    pub fn slots(&self, option: &str) -> Vec<usize> {
        let wanted = self.shape.map_or(&[][..], |shape| &shape.wanted);
        (0..wanted.len()).filter(|&slot| wanted[slot] == option).collect()
    }

    /// The first illegal move of each game that has one.
    pub fn illegal_moves(&self) -> impl Iterator<Item = &IllegalMove> {
        let all = self.dataset().map_or(&[][..], |(boards, _)| &boards.lists.illegal);
        all.iter().take_while(|illegal| (illegal.game as usize) < self.len)
    }

    /// The move that makes a game invalid, and the legal ones before it.
    pub fn illegal_move(&self, index: usize) -> Option<(IllegalMove, Moves<'_>)> {
        let Store::Planes(PlaneBoards { lists, .. }, search) = self.store else { return None };
        let illegal = lists.illegal
            [lists.illegal.binary_search_by_key(&(index as u32), |illegal| illegal.game).ok()?];
        Some((illegal, lists.moves(illegal.before, search.variant.side())?))
    }

    /// A game's text in one of the columns that the job wants.
    pub fn field(&self, index: usize, slot: usize) -> Cow<'_, [u8]> {
        let (Store::Planes(boards, _), Some(shape)) = (self.store, self.shape) else { return Cow::default() };
        shape.text(&self.text[boards.fields[index * shape.wanted.len() + slot].range()])
    }

    /// For the jobs that need real games. `job` and the input's `name` are for the message.
    pub fn refuse_complete(&self, job: &str, name: &str) -> Result<(), Error> {
        if self.format != InputFormat::Complete {
            return Ok(());
        }
        let name = crate::text::file_name(name);
        Err(Error::usage(format!(
            "{job} is not for Complete games, which go on after a win, and {name} holds those"
        )))
    }

    /// Why a game is invalid. Only the first few of a batch are kept.
    pub fn fault(&self, index: usize) -> Option<Fault> {
        let note = self
            .notes
            .iter()
            .find(|note| note.severity == Severity::Invalid && note.games_before == index)?;
        Some(note.fault(self.first_game))
    }

    /// The side of a game's board, or 0 if the game is invalid.
    pub fn side(&self, index: usize) -> usize {
        self.valid_view(index).map_or(0, |view| view.cells.side())
    }

    /// A copy of a game, or `None` if it is invalid.
    pub fn game(&self, index: usize) -> Option<Game> {
        self.any_game(index).filter(|game| game.outcome.verdict != Verdict::Invalid)
    }

    /// The same, but `None` only if it could not be read.
    pub fn any_game(&self, index: usize) -> Option<Game> {
        let View { cells, variant, verdict } = self.view(index)?;
        let outcome =
            Outcome { verdict, path: (verdict != Verdict::Invalid).then(|| self.path(index)).flatten() };
        Some(Game { format: self.format, board: cells.to_board(), variant, outcome })
    }
}
