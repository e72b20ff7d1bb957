//! What each field of the sample is, by row and column. Tables and JSON both vote on this.

use std::ops::Range;

use crate::read::dataset::{Alphabet, BoardReader, Census, Field, Quoting, Traits};
use crate::rules::MAX_SIDE;

/// One-field boards are looked for in this many columns.
const FIELD_COLUMNS: usize = 4096;

/// Room for the largest board and some others. Columns past these are not looked at.
const MAX_COLUMNS: usize = MAX_SIDE * MAX_SIDE + FIELD_COLUMNS;

/// Rows past this many fields are not looked at.
const MAX_FIELDS: usize = 4 * MAX_COLUMNS;

/// A field that is a whole board.
pub struct WholeBoard {
    pub row: usize,
    pub column: usize,
    pub side: usize,
    pub census: Census,
}

pub struct Sheet<'a> {
    pub alphabet: &'a Alphabet,
    kinds: Vec<Traits>,
    /// Where each row starts in `kinds`, and where the last one ends.
    starts: Vec<usize>,
    pub boards: Vec<WholeBoard>,
    reader: BoardReader<'a>,
}

impl<'a> Sheet<'a> {
    pub fn new(alphabet: &'a Alphabet) -> Self {
        let reader = BoardReader::new(alphabet, 0);
        Self { alphabet, kinds: Vec::new(), starts: vec![0], boards: Vec::new(), reader }
    }

    pub fn has_room(&self) -> bool {
        self.kinds.len() < MAX_FIELDS && self.boards.len() < 16 * FIELD_COLUMNS
    }

    #[inline]
    pub fn push_row<'f>(&mut self, fields: impl Iterator<Item = (Field<'f>, Quoting)>) {
        for (column, (field, quoting)) in fields.take(MAX_COLUMNS).enumerate() {
            self.kinds.push(self.alphabet.kind(field.text));
            if field.text.len() >= 9 && column < FIELD_COLUMNS && self.reader.measure(field, quoting) {
                let (side, census) = (self.reader.side, self.reader.census.clone());
                self.boards.push(WholeBoard { row: self.len(), column, side, census });
            }
        }
        self.starts.push(self.kinds.len());
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[Traits] {
        &self.kinds[self.starts[row]..self.starts[row + 1]]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Traits]> + Clone {
        (0..self.len()).map(|row| self.row(row))
    }

    /// Whether a row has a board anywhere: in one field, or as nine cells side by side.
    pub fn has_board(&self, row: usize) -> bool {
        let mut runs = self.row(row).split(|kind| !kind.is(self.alphabet.cells));
        let first = self.boards.partition_point(|board| board.row < row);
        runs.any(|run| run.len() >= 9 && run.iter().any(|kind| kind.is(Traits::WRITTEN)))
            || self.boards[first..]
                .iter()
                .take_while(|board| board.row == row)
                .any(|board| board.census.is_board())
    }

    /// The number of rows above the first that has a board.
    pub fn rows_above_boards(&self) -> usize {
        (0..self.len()).take_while(|&row| !self.has_board(row)).count()
    }

    /// The rows that have a board in this place, with something written on it.
    pub fn rows_with_board(&self, columns: &Range<usize>, side: usize) -> Vec<usize> {
        if columns.len() == 1 {
            return self.boards_in(columns.start, side).map(|board| board.row).collect();
        }
        let is_board = |cells: &[Traits]| {
            cells.iter().fold(true, |all, kind| all & kind.is(self.alphabet.cells))
                && cells.iter().any(|kind| kind.is(Traits::WRITTEN))
        };
        (0..self.len()).filter(|&row| self.row(row).get(columns.clone()).is_some_and(is_board)).collect()
    }

    pub fn boards_in(&self, column: usize, side: usize) -> impl Iterator<Item = &WholeBoard> {
        let boards = self.boards.iter().filter(move |board| (board.column, board.side) == (column, side));
        boards.filter(|board| board.census.is_board())
    }
}
