//! Reads the board out of one row of a table, and compares its other fields with the usual ones.

use std::ops::Range;

use crate::missing::is_missing;
use crate::options::Separator;
use crate::read::dataset::{
    Alphabet, BoardReader, Columns, Field, Fields, Quoting, TableLayout, Traits, side_for, trim,
};

pub struct RowReader {
    pub layout: TableLayout,
    pub alphabet: Alphabet,
    pub side: usize,
    pub in_reading_order: Columns,
    /// The board's columns from left to right, and all from the first of those to the last.
    pub columns: Columns,
    pub span: Range<usize>,
}

/// What is known of a row apart from its board.
#[derive(Default)]
pub struct Row<'a> {
    pub width: usize,
    pub after_board: Option<Field<'a>>,
    pub unclosed_quote: Option<usize>,
    /// Some of the spaces around its board were taken for cells, and some for padding.
    pub has_unclear_padding: bool,
}

/// A row's fields outside the board's columns.
pub struct Beside {
    /// The traits of all those fields together.
    pub holds: Traits,
    /// Each is a blank, a number or text, as in the boards' rows.
    pub fits: bool,
    /// Each fits, or is a missing value.
    pub nearly_fits: bool,
}

impl RowReader {
    pub fn new(layout: TableLayout, alphabet: &Alphabet, side: usize, columns: &Columns) -> Self {
        let (in_reading_order, columns) = (columns.clone(), columns.sorted());
        let span = columns.0[0].start..columns.0[columns.0.len() - 1].end;
        Self { layout, alphabet: alphabet.clone(), side, in_reading_order, columns, span }
    }

    pub fn is_one_field(&self) -> bool {
        self.span.len() == 1
    }

    fn is_markdown(&self) -> bool {
        self.layout.dialect.separator == Separator::Byte(b'|') && self.layout.top.has_rule()
    }

    pub fn board_reader(&self) -> BoardReader<'_> {
        BoardReader::new(&self.alphabet, self.side)
    }

    /// Reads whatever stands in the board's place into `reader`.
    #[inline]
    pub fn read<'a>(&self, record: &'a [u8], reader: &mut BoardReader<'_>) -> Row<'a> {
        reader.clear();
        let (mut fields, mut row) = (self.layout.dialect.split(record), Row::default());
        for run in &self.columns.0 {
            while row.width < run.start && fields.next().is_some() {
                row.width += 1;
            }
            if self.is_one_field() {
                let Some((field, quoting)) = fields.next() else { break };
                row.has_unclear_padding = self.read_field(field, quoting, reader);
                row.width += 1;
            } else if let Some(cells) = fields.take_bytes(run.len()) {
                reader.read_bytes::<2>(cells);
                row.width = run.end;
            } else {
                let count;
                (fields, count) = read_cells(fields, run.len(), reader);
                row.width += count;
            }
        }
        if !self.is_one_field() || row.width <= self.span.start {
            reader.finish(record.len());
        }
        row.after_board = fields.next().map(|(field, _)| field);
        row.width += row.after_board.map_or(0, |_| 1 + fields.count_rest());
        Row { unclosed_quote: fields.unclosed, ..row }
    }

    /// Reads a board in one field, and tells whether its spaces are hard to tell from padding.
    #[inline]
    fn read_field(&self, field: Field<'_>, quoting: Quoting, reader: &mut BoardReader<'_>) -> bool {
        let board = without_markdown_padding(self.layout.dialect.separator, field);
        reader.read_field(board, quoting, self.layout.habits.is_padded);
        // A field of n² characters has no room for padding, unless its last cells were trimmed off.
        let is_trimmed = field.text.len() == self.side.pow(2) && field.text.starts_with(b" ");
        board.text.len() < field.text.len() || is_trimmed && self.is_markdown()
    }

    /// The fields in the board's columns, or those outside them.
    pub fn fields<'a>(&self, record: &'a [u8], in_board: bool) -> impl Iterator<Item = Field<'a>> {
        let fields = self.layout.dialect.split(record).enumerate();
        fields
            .filter(move |&(column, _)| self.columns.contains(column) == in_board)
            .map(|(_, (field, _))| field)
    }

    pub fn beside_board(&self, record: &[u8]) -> Beside {
        let mut texts = self.fields(record, false).map(|field| trim(field.text));
        let mut beside = Beside { holds: Traits::default(), fits: true, nearly_fits: true };
        for usual in &self.layout.habits.others {
            let text = texts.next().unwrap_or_default();
            let traits = self.alphabet.traits(text);
            // A column of names can hold a number too.
            let fits = usual.is(traits.kind()) || traits.is(Traits::NUMBER) && usual.is(Traits::TEXT);
            beside.holds |= traits;
            beside.fits &= fits;
            beside.nearly_fits &= fits || is_missing(text);
        }
        texts.for_each(|text| beside.holds |= self.alphabet.traits(text));
        beside
    }
}

/// Reads up to `most` of the `fields` as cells, and says how many. Kept out of line, so that its loop has the registers to itself.
#[inline(never)]
fn read_cells<'a>(mut fields: Fields<'a>, most: usize, reader: &mut BoardReader<'_>) -> (Fields<'a>, usize) {
    for count in 0..most {
        let Some((cell, _)) = fields.next() else { return (fields, count) };
        reader.read_cell(cell);
    }
    (fields, most)
}

/// `|` tables put a space before a board, and more after it. If the board is not whole without its
/// spaces, some of those are cells: it is then the largest square that follows the first space.
#[inline(always)]
pub fn without_markdown_padding(separator: Separator, field: Field<'_>) -> Field<'_> {
    if separator == Separator::Byte(b'|') { markdown_board(field) } else { field }
}

fn markdown_board(field: Field<'_>) -> Field<'_> {
    if field.margins != (0, 0) || !field.text.starts_with(b" ") || side_for(trim(field.text).len()).is_some()
    {
        return field;
    }
    let (length, size) = (field.text.len(), field.text.len().isqrt().pow(2));
    let is_padded = length > size
        && field.text.trim_ascii_end().len() <= size + 1
        && field.text.iter().all(|byte| byte.is_ascii() && !b"/[(,;\\".contains(byte));
    if is_padded { field.inside(1, length - size - 1) } else { field }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_markdown_padding_keeps_the_spaces_that_are_cells() {
        let board = |text: &'static str| {
            without_markdown_padding(Separator::Byte(b'|'), Field::bare(text.as_bytes(), 0)).text
        };
        assert_eq!(board("  XO       "), b" XO      ");
        assert_eq!(board(" XO      "), b" XO      ");
    }
}
