//! Where a table keeps its boards, and the forgiving parser that reads one row by it.

use std::ops::Range;

use super::alphabet::{self, Alphabet, Symbol, trim};
use super::fields::{Field, Fields, Separator};
use super::problem::Problem;
use crate::rules::Cell;
use crate::text;

pub struct Layout {
    pub(super) separator: Separator,
    pub(super) alphabet: Alphabet,
    /// The board's columns, from 0: one for each cell, or one for all of them.
    pub(super) columns: Range<usize>,
    pub(super) side: usize,
    pub(super) win_length: usize,
    /// Whether the boards write empty cells as empty fields or spaces.
    pub(super) writes_blanks: bool,
    /// Whether the sample ended before it showed how an empty cell is written.
    pub(super) may_write_blanks: bool,
    /// Whether the spaces around a one-field board are padding, as in `1, XXXOO....`.
    pub(super) is_padded: bool,
    /// The fields in most rows, if a longer row may be a board with too many cells.
    pub(super) usual_width: Option<usize>,
    /// What the boards' rows hold in each column outside the board, from left to right.
    pub(super) others: Vec<Kinds>,
    /// The lines above the first board, and the number of the one that names the columns.
    pub(super) titles: u64,
    pub(super) header: Option<u64>,
}

/// A set of the kinds of things that a field can hold.
pub type Kinds = u8;
pub const NOTHING: Kinds = 1;
pub const NUMBER: Kinds = 2;
const TEXT: Kinds = 4;

pub enum Row {
    Skipped,
    Board,
    /// An empty board, told from a title by its other columns.
    EmptyFields,
    /// An empty board, or a spreadsheet's empty row.
    OnlySeparators,
    /// Skipped as a comment, but it has a board in the right place, as in `#1,XXXOO....`.
    CommentedBoard,
    /// Skipped for having no cells, but otherwise like a board's row.
    NoCells,
    Invalid(Problem),
}

impl Row {
    /// The warning and the hint for a row that could be read in another way.
    pub fn doubt(&self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::OnlySeparators => Some((
                "a row of only separators is judged as an empty board, here and below",
                "if such rows are a spreadsheet's empty rows, delete them",
            )),
            Self::CommentedBoard => Some((
                "a row that holds a board is skipped as a comment, here and below",
                "if such rows are games, quote their first field, or remove the `#`, `%` or `@`",
            )),
            Self::NoCells => Some((
                "a row with no cells is skipped, here and below",
                "if such rows are empty boards, write their cells as dots",
            )),
            Self::Skipped | Self::Board | Self::EmptyFields | Self::Invalid(_) => None,
        }
    }
}

/// What a row holds in the board's place.
#[derive(Default)]
pub struct Census {
    pub written: usize,
    pub marks: usize,
    pub blank: usize,
    pub strange: usize,
    pub problem: Option<Problem>,
}

impl Census {
    /// Whether it is a whole board with something written on it.
    pub fn is_board(&self) -> bool {
        self.problem.is_none() && self.written > 0
    }
}

impl Layout {
    pub fn is_one_field(&self) -> bool {
        self.columns.len() == 1
    }

    /// For a board, `rows` receives its cells.
    pub(super) fn read_row(&self, line: &[u8], rows: &mut Vec<Cell>) -> Row {
        if line.is_empty() {
            return Row::Skipped;
        }
        let census = self.read_board(line, rows);
        if self.alphabet.is_comment(line) {
            return if census.is_board() { Row::CommentedBoard } else { Row::Skipped };
        }
        if census.written + census.strange > 0 || matches!(census.problem, Some(Problem::UnclosedQuote(_))) {
            return census.problem.map_or(Row::Board, Row::Invalid);
        }
        // Nothing is written in the board's place.
        let is_bare = self.other_kinds(line).all(|kind| kind == NOTHING);
        let is_like_neighbours = self.is_like_neighbours(line);
        let has_other_columns = self.others.iter().any(|&usual| usual != NOTHING);
        let reaches_board = self.separator.split(line).nth(self.columns.start).is_some();
        match census.problem.filter(|problem| !matches!(problem, Problem::ExtraCell(_))) {
            None if self.is_one_field() && (self.writes_blanks || !is_bare) => Row::Board,
            None if self.writes_blanks && is_bare && !has_other_columns => Row::OnlySeparators,
            None if self.writes_blanks && !is_bare && is_like_neighbours => Row::EmptyFields,
            Some(problem)
                if !is_bare && (!reaches_board || is_like_neighbours && self.lost_its_cells(&problem)) =>
            {
                Row::Invalid(problem)
            }
            _ if is_like_neighbours && (!is_bare || self.may_write_blanks) => Row::NoCells,
            _ => Row::Skipped,
        }
    }

    /// Whether the columns outside the board hold what they hold in the boards' rows.
    pub(super) fn is_like_neighbours(&self, line: &[u8]) -> bool {
        let kinds = self.other_kinds(line).chain(std::iter::repeat(NOTHING));
        self.others.iter().zip(kinds).all(|(&usual, kind)| fits(kind, usual))
    }

    /// Whether the field after a board could be one more of its cells.
    #[inline]
    pub(super) fn could_extend_board(&self, field: Field<'_>) -> bool {
        self.alphabet.symbol(field.text).is_some_and(|symbol| symbol.is_written || self.writes_blanks)
    }

    /// Whether a row that is like its neighbours but has no cells may be an empty board, trimmed.
    fn lost_its_cells(&self, problem: &Problem) -> bool {
        matches!(problem, Problem::WrongSize(..)) && (self.writes_blanks || self.is_one_field())
    }

    pub(super) fn other_kinds(&self, line: &[u8]) -> impl Iterator<Item = Kinds> {
        let others =
            self.separator.split(line).enumerate().filter(|(column, _)| !self.columns.contains(column));
        others.map(|(_, field)| match trim(field.text) {
            [] => NOTHING,
            text if is_number(text) => NUMBER,
            _ => TEXT,
        })
    }

    pub(super) fn read_board(&self, line: &[u8], rows: &mut Vec<Cell>) -> Census {
        self.read_fields(self.separator.split(line), line.len(), rows)
    }

    /// Whether a row that is no board would be one with another separator.
    pub(super) fn has_other_separator(&self, line: &[u8]) -> bool {
        let read_with =
            |separator: Separator| self.read_fields(separator.split(line), line.len(), &mut Vec::new());
        Separator::ALL.into_iter().any(|separator| read_with(separator).is_board())
    }

    /// `end` is the length of the line.
    fn read_fields(&self, fields: Fields<'_>, end: usize, rows: &mut Vec<Cell>) -> Census {
        rows.clear();
        let mut reader = CellReader { layout: self, rows, census: Census::default(), cells: 0 };
        let (mut start, mut width, mut after_board) = (end, 0, None);
        for (column, field) in fields.enumerate() {
            if field.is_unclosed {
                return Census { problem: Some(Problem::UnclosedQuote(field.offset)), ..reader.census };
            }
            width += 1;
            if column == self.columns.end {
                after_board = Some(field);
            }
            if !self.columns.contains(&column) {
                continue;
            }
            if self.is_one_field() {
                let field = self.without_padding(field);
                alphabet::characters(field.text)
                    .for_each(|(at, character)| reader.read(character, field.offset + at));
                start = field.offset;
            } else {
                reader.read(field.text, field.offset);
            }
        }
        let CellReader { mut census, cells, .. } = reader;
        if cells != self.side * self.side {
            census.problem.get_or_insert(Problem::WrongSize(start, cells));
        }
        let is_too_wide = self.usual_width.is_some_and(|usual| width > usual);
        if let Some(field) = after_board.filter(|&field| is_too_wide && self.could_extend_board(field)) {
            census.problem.get_or_insert(Problem::ExtraCell(field.offset));
        }
        census
    }

    /// Spaces around a one-field board are cells, unless it or most boards are whole without them.
    pub(super) fn without_padding<'a>(&self, field: Field<'a>) -> Field<'a> {
        let trimmed = field.text.trim_ascii();
        let is_padding = || self.is_padded || text::characters(trimmed) == self.side * self.side;
        if trimmed.len() == field.text.len() || !is_padding() {
            return field;
        }
        Field {
            text: trimmed,
            offset: field.offset + field.text.len() - field.text.trim_ascii_start().len(),
            ..field
        }
    }
}

fn is_number(text: &[u8]) -> bool {
    text.iter().all(|byte| b"0123456789+-.,eE".contains(byte)) && text.iter().any(u8::is_ascii_digit)
}

/// A column of names can hold a number too.
fn fits(kind: Kinds, usual: Kinds) -> bool {
    kind & usual != 0 || kind == NUMBER && usual & TEXT != 0
}

struct CellReader<'a> {
    layout: &'a Layout,
    rows: &'a mut Vec<Cell>,
    census: Census,
    cells: usize,
}

impl CellReader<'_> {
    #[inline]
    fn read(&mut self, text: &[u8], offset: usize) {
        let (census, side) = (&mut self.census, self.layout.side);
        self.cells += 1;
        if self.cells > side * side {
            return;
        }
        let Some(Symbol { cell, is_written }) = self.layout.alphabet.symbol(text) else {
            *if trim(text).is_empty() { &mut census.blank } else { &mut census.strange } += 1;
            census.problem.get_or_insert(Problem::NotACell(offset..offset + text.len()));
            return;
        };
        census.written += usize::from(is_written);
        census.blank += usize::from(!is_written);
        census.marks += usize::from(cell != b' ');
        self.rows.push(Cell::of(cell));
    }
}
