//! What each field of the sample can be taken for, by row and column. Tables and JSON both vote on this.

use crate::options::Separator;
use crate::read::dataset::{Alphabet, BoardReader, Census, Columns, Field, Quoting, Traits};
use crate::read::table::without_markdown_padding;
use crate::rules::MAX_SIDE;

/// One-field boards are looked for in this many columns.
const FIELD_COLUMNS: usize = 4096;

/// Room for the largest board and some others. Columns past these are not looked at.
pub const MAX_COLUMNS: usize = MAX_SIDE * MAX_SIDE + FIELD_COLUMNS;

/// JSON's keys past this many are not looked at.
pub const MAX_KEYS: usize = 4096;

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
    traits: Vec<Traits>,
    /// Where each row starts in `traits`, and where the last one ends.
    starts: Vec<usize>,
    pub boards: Vec<WholeBoard>,
    reader: BoardReader<'a>,
}

impl<'a> Sheet<'a> {
    pub fn new(alphabet: &'a Alphabet) -> Self {
        let reader = BoardReader::new(alphabet, 0);
        Self { alphabet, traits: Vec::new(), starts: vec![0], boards: Vec::new(), reader }
    }

    pub fn has_room(&self) -> bool {
        self.traits.len() < MAX_FIELDS && self.boards.len() < 16 * FIELD_COLUMNS
    }

    /// Kept out of line, so that its loop over every field has the registers to itself.
    #[inline(never)]
    pub fn push_row<'f>(&mut self, fields: impl Iterator<Item = (Field<'f>, Quoting)>, separator: Separator) {
        for (column, (field, quoting)) in (0..MAX_COLUMNS).zip(fields) {
            self.traits.push(self.alphabet.traits(field.text));
            let may_be_board = field.text.len() >= 9 && column < FIELD_COLUMNS;
            if may_be_board && self.reader.measure(without_markdown_padding(separator, field), quoting) {
                let (side, census) = (self.reader.side, self.reader.census());
                self.boards.push(WholeBoard { row: self.len(), column, side, census });
            }
        }
        self.starts.push(self.traits.len());
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[Traits] {
        &self.traits[self.starts[row]..self.starts[row + 1]]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Traits]> + Clone {
        (0..self.len()).map(|row| self.row(row))
    }

    /// Whether a row has a board anywhere: in one field, or as nine cells. Other columns may lie among those.
    pub fn has_board(&self, row: usize) -> bool {
        let (fields, is_cell) = (self.row(row), |field: &Traits| field.is(self.alphabet.cells));
        let holds = |fields: &[Traits], traits| fields.iter().any(|field| field.is(traits));
        let whole = self.boards[self.boards.partition_point(|board| board.row < row)..].iter();
        fields.split(|field| !is_cell(field)).any(|run| run.len() >= 9 && holds(run, Traits::WRITTEN))
            || fields.iter().filter(|field| is_cell(field)).count() >= 9 && holds(fields, Traits::MARK)
            || whole.take_while(|board| board.row == row).any(|board| board.census.is_board())
    }

    /// The number of rows above the first that has a board.
    pub fn rows_above_boards(&self) -> usize {
        (0..self.len()).take_while(|&row| !self.has_board(row)).count()
    }

    /// What each row holds in a board's place, if that is a board with something written on it.
    pub fn boards_in(&self, columns: &Columns, side: usize) -> Vec<(usize, Census)> {
        if let Some(column) = columns.iter().next().filter(|_| columns.len() == 1) {
            let boards = self.boards.iter().filter(|board| (board.column, board.side) == (column, side));
            return boards
                .filter(|board| board.census.is_board())
                .map(|board| (board.row, board.census.clone()))
                .collect();
        }
        let census = |row: usize| {
            // The counts of Xs, Os and written empty cells are packed into one word, 21 bits each, for speed.
            let (mut counts, mut are_cells) = (0, true);
            for run in &columns.0 {
                for cell in self.row(row).get(run.clone())? {
                    let count = |traits| u64::from(cell.is(traits));
                    counts += count(Traits::X) | count(Traits::O) << 21 | count(Traits::EMPTY) << 42;
                    are_cells &= cell.is(self.alphabet.cells);
                }
            }
            let [xs, os, empties] = [0, 21, 42].map(|shift| (counts >> shift) as usize % (1 << 21));
            let (marks, written) = (xs + os, xs + os + empties);
            let census = Census {
                xs,
                marks,
                written,
                blank: side * side - written,
                is_whole: true,
                ..Census::default()
            };
            (are_cells && written > 0).then_some((row, census))
        };
        let mut boards = Vec::with_capacity(self.len());
        boards.extend((0..self.len()).filter_map(census));
        boards
    }
}
