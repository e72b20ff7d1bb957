//! Shows the fast path what the usual records of JSON look like.

use std::ops::Range;

use super::{Json, extent, move_fields};
use crate::read::dataset::{
    Alphabet, BoardReader, Container, Example, Field, Framing, ListExample, OtherField, Syntax, Template,
    moves_of,
};
use crate::simd::Kernel;

impl Json {
    /// Learns from the `records` of the `sample`.
    pub fn template(
        &self,
        sample: &[u8],
        records: &[Range<usize>],
        alphabet: &Alphabet,
        (kernel, is_copied): (Kernel, bool),
    ) -> Option<Template> {
        let indexes = Template::examples(records.len(), if self.games.is_some() { 0 } else { self.side });
        let examples: Vec<_> =
            indexes.filter_map(|index| self.example(&sample[records[index].clone()], alphabet)).collect();
        let (first, second) = (records.first()?, records.get(1)?);
        let (record, between) = (&sample[first.clone()], &sample[first.end..second.start]);
        let closers = if record[0] == b'{' {
            1
        } else {
            record.iter().rev().take_while(|byte| b"]}\"".contains(byte)).count()
        };
        let framing = Framing {
            syntax: Syntax::Measured(extent::valid_length),
            between: between.to_vec(),
            context: if self.container == Container::Lines { (0, 0) } else { (closers, 1) },
            comment_signs: Vec::new(),
            doubts_empty_boards: false,
        };
        let first_cell = |record: &[u8]| {
            let mut reader = BoardReader::new(alphabet, self.side);
            self.read_board(self.values(record, |_, _| ()).ok()?, &mut reader).ok().map(|()| reader.cells[0])
        };
        let template = match &self.games {
            Some(reader) => {
                Template::learn_lists(&examples, framing, (reader, kernel), &|record| moves_of(self, record))
            }
            None => Template::learn(&examples, framing, (alphabet, kernel), &first_cell),
        };
        let comma = if self.container == Container::Array { &b","[..] } else { b"" };
        // The fast path would take a line's indentation with the line before, but a copy needs it with its own.
        let splits_lines = is_copied && self.container == Container::Lines && !between.ends_with(b"\n");
        template.filter(|_| between.trim_ascii() == comma && !between.is_empty() && !splits_lines)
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
            let mut reader = BoardReader { trace: Some(Vec::new()), ..BoardReader::new(alphabet, self.side) };
            self.read_board(values, &mut reader).ok()?;
            (reader.trace?, None)
        };
        let occurs_once = |slot| others.iter().filter(|other| other.slots.contains(&slot)).count() == 1;
        (0..self.wanted.len()).all(occurs_once).then_some(Example { text, cells, list, others })
    }
}
