//! Shows the fast path what the usual records of JSON look like.

use std::ops::Range;

use super::extent::skip_blank;
use super::{Json, move_fields};
use crate::read::dataset::{
    Alphabet, BoardReader, Container, Example, Field, Framing, ListExample, OtherField, Syntax, Template,
    moves_of,
};
use crate::simd::Kernel;

impl Json {
    /// Learns from the `records` of the `source`.
    pub(super) fn learn(
        &self,
        source: &[u8],
        records: &[Range<usize>],
        alphabet: &Alphabet,
        kernel: Kernel,
    ) -> Option<Template> {
        let indexes = Template::examples(records.len(), if self.games.is_some() { 0 } else { self.side });
        let examples: Vec<_> =
            indexes.filter_map(|index| self.example(&source[records[index].clone()], alphabet)).collect();
        let (record, after) = source.split_at(records.first()?.end);
        let (record, blank) = (&record[records[0].start..], skip_blank(after, 0));
        let next = skip_blank(after, blank + usize::from(*after.get(blank)? == b','));
        let between = after.get(next).map(|_| &after[..next])?;
        let closers = if record[0] == b'{' {
            1
        } else {
            record.iter().rev().take_while(|byte| b"]}\"".contains(byte)).count()
        };
        let framing = Framing {
            syntax: Syntax::Json,
            between: between.to_vec(),
            passed_over: 0,
            context: if self.container == Container::Lines { (0, 0) } else { (closers, 1) },
            comment_signs: Vec::new(),
            doubts_empty_boards: false,
        };
        let first_cell = |record: &[u8]| {
            let mut reader = BoardReader::new(alphabet, self.side);
            self.read_board(self.values(record, |_, _| ()).ok()?, &mut reader)
                .ok()
                .map(|()| reader.first_cell())
        };
        let comma = if self.container == Container::Array { &b","[..] } else { b"" };
        // The fast path would take a line's indentation with the line before, but a copy needs it with its own.
        let splits_lines = self.is_copied && self.container == Container::Lines && !between.ends_with(b"\n");
        if between.is_empty() || between.trim_ascii() != comma || splits_lines {
            return None;
        }
        match &self.games {
            Some(reader) => {
                Template::learn_lists(&examples, framing, (reader, kernel), &|record| moves_of(self, record))
            }
            None => Template::learn(&examples, framing, (alphabet, kernel), &first_cell),
        }
    }

    fn example<'a>(&self, text: &'a [u8], alphabet: &Alphabet) -> Option<Example<'a>> {
        let mut others = Vec::new();
        let other = |key: &str, value: Field<'_>| {
            let slots = (0..self.wanted.len()).filter(|&slot| self.wanted[slot] == key).collect();
            others.push(OtherField { range: value.outer(), slots });
        };
        let values = (text.len() <= Template::LONGEST_RECORD).then(|| self.values(text, other).ok())??;
        let (cells, list) = if let Some(reader) = &self.games {
            let fields = move_fields(&values).ok().filter(|_| !reader.is_run)?;
            (Vec::new(), Some(ListExample::of(text, fields, reader)?))
        } else {
            let mut reader = BoardReader::tracing(alphabet, self.side);
            self.read_board(values, &mut reader).ok()?;
            (reader.trace?, None)
        };
        let occurs_once = |slot| others.iter().filter(|other| other.slots.contains(&slot)).count() == 1;
        (0..self.wanted.len()).all(occurs_once).then_some(Example { text, cells, list, others })
    }
}

/// Moves the `cells` that were traced in a string's contents to their places in the string `value` itself.
/// `None` unless each escape is two bytes that stand for one, as `\n` is.
pub fn before_unescaping(cells: Vec<[Range<usize>; 2]>, value: Field<'_>) -> Option<Vec<[Range<usize>; 2]>> {
    let (mut places, mut at) = (Vec::new(), 1);
    while at < value.text.len() {
        places.push(value.offset + at);
        at += match (value.text[0], &value.text[at..]) {
            (b'"', [b'\\', b'u', ..]) => return None,
            (b'"', [b'\\', ..]) => 2,
            (b'"', _) => 1,
            _ => return None,
        };
    }
    let moved = |range: &Range<usize>| Some(*places.get(range.start)?..*places.get(range.end)?);
    cells.iter().map(|[inner, outer]| Some([moved(inner)?, moved(outer)?])).collect()
}
