//! Where a table keeps its boards, and what its rows are usually like.

use std::ops::Range;

use super::fields::Separator;
use crate::read::dataset::{Alphabet, BoardReader, Field, Sheet, Traits, side_for, trim};

/// The most columns outside the board that tell an empty board from a title.
const MAX_OTHERS: usize = 1024;

pub struct Layout {
    pub separator: Separator,
    pub alphabet: Alphabet,
    pub comment_signs: Vec<u8>,
    /// The board's columns, from 0: one for each cell, or one for all of them.
    pub columns: Range<usize>,
    pub side: usize,
    /// Whether the user gave those, so that they hold however long a row is.
    pub has_named_columns: bool,
    pub habits: Habits,
}

/// What the sample's boards' rows are like.
#[derive(Default)]
pub struct Habits {
    /// The fields in most of them.
    pub width: usize,
    /// They have empty cells that are blank, and ones that are written.
    pub writes_blanks: bool,
    pub writes_empties: bool,
    /// The sample ended before it showed how an empty cell is written.
    pub may_write_blanks: bool,
    /// The spaces around a one-field board are padding, as in `1, XXXOO....`.
    pub is_padded: bool,
    /// What they hold in each column outside the board, from left to right.
    pub others: Vec<Traits>,
}

/// What is known of a row apart from its board.
pub struct Row<'a> {
    pub width: usize,
    pub after_board: Option<Field<'a>>,
    pub unclosed_quote: Option<usize>,
}

impl Layout {
    pub fn is_one_field(&self) -> bool {
        self.columns.len() == 1
    }

    pub fn reader(&self) -> BoardReader<'_> {
        BoardReader::new(&self.alphabet, self.side)
    }

    pub fn is_comment(&self, line: &[u8]) -> bool {
        line.first().is_some_and(|first| self.comment_signs.contains(first))
    }

    /// Learns from the sheet's `rows`, which have boards.
    pub fn learn_habits(&mut self, sheet: &Sheet<'_>, rows: &[usize], is_full: bool) {
        let mut widths: Vec<_> = rows.iter().map(|&row| sheet.row(row).len()).collect();
        widths.sort_unstable();
        let width = widths.get(widths.len() / 2).copied().unwrap_or(self.columns.end);
        let others = (widths.last().unwrap_or(&width) - self.columns.len()).min(MAX_OTHERS);
        let mut habits = Habits { width, others: vec![Traits::default(); others], ..Habits::default() };
        let mut cells = Traits::default();
        for row in rows.iter().map(|&row| sheet.row(row)) {
            // A column that a row lacks is blank there.
            let others = row[..self.columns.start]
                .iter()
                .chain(&row[self.columns.end..])
                .chain([&Traits::BLANK].into_iter().cycle());
            habits.others.iter_mut().zip(others).for_each(|(usual, &kind)| *usual |= kind);
            cells = row[self.columns.clone()].iter().fold(cells, |all, &kind| all | kind);
        }
        (habits.writes_blanks, habits.writes_empties) = (cells.is(Traits::BLANK), cells.is(Traits::EMPTY));
        if self.is_one_field() {
            let boards = || sheet.boards_in(self.columns.start, self.side).map(|board| &board.census);
            habits.is_padded = 2 * boards().filter(|census| census.is_padded).count() > rows.len();
            habits.writes_blanks = boards().any(|census| census.blank > 0 && !habits.is_padded);
            habits.writes_empties = boards().any(|census| census.written > census.marks);
        }
        let allows_blanks = self.alphabet.cells.is(Traits::BLANK);
        // With no written cell to go by, the blanks are all there is.
        habits.writes_blanks |= rows.is_empty() && allows_blanks;
        habits.may_write_blanks = is_full && !habits.writes_empties && allows_blanks;
        self.habits = habits;
    }

    /// Reads whatever stands in the board's place into `reader`.
    pub fn read<'a>(&self, separator: Separator, record: &'a [u8], reader: &mut BoardReader<'_>) -> Row<'a> {
        reader.clear();
        let (mut fields, mut row) =
            (separator.split(record), Row { width: 0, after_board: None, unclosed_quote: None });
        for (column, (field, quoting)) in fields.by_ref().enumerate() {
            row.width += 1;
            if column == self.columns.end {
                row.after_board = Some(field);
            } else if self.is_one_field() && column == self.columns.start {
                reader.read_field(unpadded(separator, field), quoting, self.habits.is_padded);
            } else if self.columns.contains(&column) {
                reader.read_cell(field);
            }
        }
        reader.finish(record.len());
        Row { unclosed_quote: fields.unclosed, ..row }
    }

    pub fn others<'a>(&self, record: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        let fields = self.separator.split(record).enumerate();
        fields.filter(|(column, _)| !self.columns.contains(column)).map(|(_, (field, _))| trim(field.text))
    }

    /// Whether the columns outside the board hold what they hold in the boards' rows. Those that
    /// `is_excused` may hold anything. A column of names can hold a number too.
    pub fn is_like_neighbours(&self, record: &[u8], is_excused: fn(&[u8]) -> bool) -> bool {
        let others = self.others(record).chain(std::iter::repeat(&[][..]));
        self.habits.others.iter().zip(others).all(|(usual, text)| {
            let kind = self.alphabet.kind(text);
            [Traits::BLANK, Traits::NUMBER, Traits::TEXT]
                .into_iter()
                .any(|sort| kind.is(sort) && usual.is(sort))
                || kind.is(Traits::NUMBER) && usual.is(Traits::TEXT)
                || is_excused(text)
        })
    }

    /// Whether a row that is no board would be one with another separator.
    pub fn has_other_separator(&self, record: &[u8]) -> bool {
        let mut reader = self.reader();
        Separator::ALL.into_iter().filter(|&separator| separator != self.separator).any(|separator| {
            self.read(separator, record, &mut reader).unclosed_quote.is_none() && reader.census.is_board()
        })
    }
}

/// `|` tables put a space before a board, and more after it. If the board is not whole without its
/// spaces, some of those are cells: it is then the largest square that follows the first space.
#[inline]
pub fn unpadded(separator: Separator, field: Field<'_>) -> Field<'_> {
    if separator != Separator::BAR
        || field.margins != (0, 0)
        || !field.text.starts_with(b" ")
        || side_for(trim(field.text).len()).is_some()
    {
        return field;
    }
    let (length, size) = (field.text.len(), field.text.len().isqrt().pow(2));
    let is_padded = length > size
        && field.text.trim_ascii_end().len() <= size + 1
        && field.text.iter().all(|byte| byte.is_ascii() && !b"/[(,;\\".contains(byte));
    if is_padded { field.inside(1, length - size - 1) } else { field }
}
