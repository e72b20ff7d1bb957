//! Where a table keeps its boards, and what its rows are usually like.

use std::ops::Range;

use crate::read::dataset::{Alphabet, BoardReader, Field, Traits, side_for, trim};
use crate::read::reading::{Habits, Separator};

pub struct RowReader {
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

/// What is known of a row apart from its board.
pub struct Row<'a> {
    pub width: usize,
    pub after_board: Option<Field<'a>>,
    pub unclosed_quote: Option<usize>,
}

impl RowReader {
    pub fn is_one_field(&self) -> bool {
        self.columns.len() == 1
    }

    pub fn reader(&self) -> BoardReader<'_> {
        BoardReader::new(&self.alphabet, self.side)
    }

    pub fn is_comment(&self, line: &[u8]) -> bool {
        line.first().is_some_and(|first| self.comment_signs.contains(first))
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
