//! Shows the fast path what a table's usual rows look like.

use std::ops::Range;

use super::{Rows, Ruling, Table};
use crate::options::Separator;
use crate::read::dataset::{Example, Framing, OtherField, Syntax, Template};
use crate::simd::Kernel;

impl Table {
    /// `boards` are the rows of the `sample` that have one.
    pub fn template(&self, sample: &[u8], boards: &[Range<usize>], kernel: Kernel) -> Option<Template> {
        let (Rows::Boards(rows), layout) = (&self.rows, &self.layout) else { return None };
        // Only a row that needs no warning and no padding may take the fast path.
        let read = |record: &[u8]| {
            let mut reader = rows.board_reader();
            reader.trace = Some(Vec::new());
            let (ruling, row) = rows.rule_on(record, &mut reader);
            let is_whole =
                self.padded_width.is_none_or(|width| row.width == width) && !record.contains(&b'\n');
            (matches!(ruling, Ruling::Game(None)) && is_whole).then_some(reader)
        };
        let example = |index: usize| {
            let text = &sample[boards[index].clone()];
            let others =
                layout.dialect.split(text).enumerate().filter(|&(column, _)| !rows.columns.contains(column));
            let others = others.map(|(column, (field, _))| {
                // Spaces before a quote are fixed text, since a field is quoted only from its start.
                let start = field.offset - field.margins.0.min(1);
                let slots = (0..self.wanted.len()).filter(|&slot| self.wanted[slot] == column).collect();
                OtherField { range: start..field.outer().end, slots }
            });
            Some(Example { text, cells: read(text)?.trace?, others: others.collect() })
        };
        let examples: Vec<_> = Template::examples(boards.len(), rows.side).filter_map(example).collect();
        let after = &sample[boards.first()?.end..];
        let framing = Framing {
            syntax: match (layout.dialect.separator, layout.dialect.is_arff) {
                (Separator::Byte(b',') | Separator::None, true) => Syntax::Measured(arff_length),
                (_, true) => return None,
                (Separator::Byte(byte), _) => Syntax::Separated(byte),
                (Separator::None | Separator::Spaces, _) => Syntax::Spaced,
            },
            between: after[..=memchr::memchr(b'\n', after)?].to_vec(),
            context: (0, 0),
            comment_signs: layout.comment_signs.clone(),
            doubts_empty_boards: layout.habits.writes_blanks && !rows.is_one_field(),
        };
        let first_cell = |record: &[u8]| {
            read(record)
                .filter(|reader| reader.census.blank == 0 || layout.habits.writes_blanks)
                .map(|reader| reader.cells[0])
        };
        let holds_wanted = self.wanted.iter().all(|&column| column < layout.habits.width);
        Template::learn(&examples, framing, (&rows.alphabet, kernel), &first_cell).filter(|_| holds_wanted)
    }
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
