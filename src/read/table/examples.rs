//! Shows the fast path what a table's usual rows look like.

use std::ops::Range;

use super::{GameRows, RowReader, Rows, Ruling, Table};
use crate::options::Separator;
use crate::read::dataset::{
    BoardReader, Columns, Example, Field, Framing, ListExample, OtherField, Syntax, Template, Traits,
    moves_of,
};
use crate::simd::Kernel;

impl Table {
    /// `records` are the rows of the `source` that have a board or moves.
    pub(super) fn learn(&self, source: &[u8], records: &[Range<usize>], kernel: Kernel) -> Option<Template> {
        let (layout, after) = (&self.layout, &source[records.first()?.end..]);
        let syntax = match (layout.dialect.separator, layout.dialect.is_arff) {
            (Separator::Byte(b',') | Separator::None, true) => Syntax::Measured(arff_length),
            (_, true) => return None,
            (Separator::Byte(byte), _) => Syntax::Separated(byte),
            (Separator::None | Separator::Spaces, _) => Syntax::Spaced,
        };
        let framing =
            Framing { comment_signs: layout.comment_signs.clone(), ..Framing::of_lines(syntax, after)? };
        let texts =
            |side| Template::examples(records.len(), side).map(|index| &source[records[index].clone()]);
        let template = match &self.rows {
            Rows::Boards(rows) => self.for_boards(rows, texts(rows.side), framing, kernel),
            Rows::Games(rows) => self.for_games(rows, texts(0), framing, kernel),
        };
        template.filter(|_| self.wanted.iter().all(|&column| column < layout.habits.width))
    }

    fn for_boards<'a>(
        &self,
        rows: &RowReader,
        texts: impl Iterator<Item = &'a [u8]>,
        framing: Framing,
        kernel: Kernel,
    ) -> Option<Template> {
        let writes_blanks = self.layout.habits.writes_blanks;
        // Only a row that needs no warning and no padding may take the fast path.
        let read = |record: &[u8]| {
            let mut reader = BoardReader::tracing(&rows.alphabet, rows.side);
            let (ruling, row) = rows.rule_on(record, &mut reader);
            let is_whole = self.padded_width.is_none_or(|width| row.width == width)
                && (!record.contains(&b'\n') || breaks_only_rows(rows, record));
            (matches!(ruling, Ruling::Game(None)) && is_whole).then_some(reader)
        };
        let example = |text| {
            Some(Example {
                text,
                cells: read(text)?.trace?,
                list: None,
                others: self.others(text, &rows.columns),
            })
        };
        let first_cell = |record: &[u8]| {
            read(record)
                .filter(|reader| !reader.seen.is(Traits::BLANK) || writes_blanks)
                .map(|reader| reader.first_cell())
        };
        let framing = Framing { doubts_empty_boards: writes_blanks && !rows.is_one_field(), ..framing };
        Template::learn(
            &Vec::from_iter(texts.filter_map(example)),
            framing,
            (&rows.alphabet, kernel),
            &first_cell,
        )
    }

    fn for_games<'a>(
        &self,
        rows: &GameRows,
        texts: impl Iterator<Item = &'a [u8]>,
        framing: Framing,
        kernel: Kernel,
    ) -> Option<Template> {
        let example = |text: &'a [u8]| {
            let list = ListExample::of(text, rows.fields(text), &rows.reader)?;
            let others = self.others(text, &rows.columns);
            (rows.is_whole_row(text) && !text.contains(&b'\n')).then_some(Example {
                text,
                cells: Vec::new(),
                list: Some(list),
                others,
            })
        };
        // The fast path would not pass over the repeats of a header that reads as a game.
        let has_clear_header =
            self.layout.top.header.as_ref().is_none_or(|(_, header)| !rows.is_whole_row(header));
        let is_in_order = rows.columns.0.len() == 1;
        let examples: Vec<_> =
            texts.filter(|_| has_clear_header && is_in_order).filter_map(example).collect();
        Template::learn_lists(&examples, framing, (&rows.reader, kernel), &|record| moves_of(self, record))
    }

    /// A record's fields outside these `columns`.
    fn others(&self, record: &[u8], columns: &Columns) -> Vec<OtherField> {
        let others =
            self.layout.dialect.split(record).enumerate().filter(|&(column, _)| !columns.contains(column));
        let other = |(column, (field, _)): (usize, (Field<'_>, _))| {
            let slots: Vec<_> = (0..self.wanted.len()).filter(|&slot| self.wanted[slot] == column).collect();
            // Spaces before a quote are fixed text, since a field is quoted only from its start.
            let mut start = field.offset - field.margins.0.min(1);
            // Those that align a column belong to it, all but the one that divides it from the last.
            if self.layout.dialect.separator == Separator::Spaces && slots.is_empty() {
                let last = record[..start].iter().rposition(|&byte| byte != b' ');
                start = last.map_or(0, |last| start.min(last + 2));
            }
            OtherField { range: start..field.outer().end, slots }
        };
        others.map(other).collect()
    }
}

/// Whether a record's line ends all divide the rows of a board in one field, which holds no separator. Then none of its
/// later lines can read as a row of the table, whatever the cells and the other fields are.
fn breaks_only_rows(rows: &RowReader, record: &[u8]) -> bool {
    let has_no_separator = |board: Field<'_>| match rows.layout.dialect.separator {
        Separator::Byte(separator) => !board.text.contains(&separator),
        Separator::None => true,
        Separator::Spaces => false,
    };
    rows.is_one_field()
        && rows.fields(record, true).all(has_no_separator)
        && rows.fields(record, false).all(|other| !other.text.contains(&b'\n'))
}

/// The length of the ARFF value that `text` starts with, if it has no escapes.
fn arff_length(text: &[u8]) -> Option<usize> {
    let stop = |from: usize, stops: &[u8]| {
        Some(from + text[from..].iter().position(|byte| stops.contains(byte) || *byte <= b'\r')?)
    };
    match *text.first()? {
        quote @ (b'\'' | b'"') => {
            stop(1, &[quote, b'\\']).filter(|&end| text[end] == quote).map(|end| end + 1)
        }
        _ => stop(0, b",'\""),
    }
}
