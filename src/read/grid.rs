//! Grids: boards as people draw them, `n` lines of `n` cells with no header.

use std::ops::Range;

use memchr::memmem;

use super::dataset::{
    Alphabet, BoardReader, Example, Field, Framing, GridLayout, RecordParser, Rest, Stage, Syntax, Taken,
    Template, TextEnd, holds_board, is_rule, with_hidden_cause,
};
use super::part::Part;
use crate::batch::PlaneBoards;
use crate::error::Fault;
use crate::simd::Kernel;
use crate::text::{plural, without_line_end};

pub struct Grid {
    pub layout: GridLayout,
    pub side: usize,
    alphabet: Alphabet,
    comment_signs: Vec<u8>,
}

pub enum GridLine<'a> {
    Row(Field<'a>),
    Comment,
    /// A rule of dashes, or a code fence.
    Rule,
    Empty,
}

impl Grid {
    pub fn new(layout: GridLayout, alphabet: &Alphabet, side: usize) -> Self {
        Self { layout, side, alphabet: alphabet.clone(), comment_signs: alphabet.comment_signs() }
    }

    pub fn unframed<'a>(&self, line: Field<'a>) -> Option<Field<'a>> {
        match line.trimmed() {
            _ if !self.layout.is_framed => Some(line),
            framed @ Field { text: [b'|', .., b'|'], .. } => Some(framed.inside(1, 1)),
            _ => None,
        }
    }

    /// How many of a line's cells are unknown, if it has as many as a row.
    fn typos(&self, line: Field<'_>) -> Option<usize> {
        let mut typos = 0;
        let count =
            |cell: Field<'_>| typos += usize::from(!self.alphabet.traits(cell.text).is(self.alphabet.cells));
        (self.unframed(line)?.cells(self.layout.separator, self.side, count) == self.side).then_some(typos)
    }

    /// A line that reads as a row is one, even if it looks like a rule or is blank.
    #[inline]
    pub fn classify<'a>(&self, line: Field<'a>) -> GridLine<'a> {
        let is_blank = line.text.trim_ascii().is_empty();
        if (is_blank || is_rule(line.text)) && self.typos(line) != Some(0) {
            if is_blank { GridLine::Empty } else { GridLine::Rule }
        } else if line.text.first().is_some_and(|first| self.comment_signs.contains(first)) {
            GridLine::Comment
        } else if line.text.starts_with(b"```") {
            GridLine::Rule
        } else {
            GridLine::Row(self.unframed(line).unwrap_or(line))
        }
    }

    /// Whether a comment could be a row with a typo, as `#XO` could, or holds a board.
    fn is_commented_row(&self, line: Field<'_>) -> bool {
        !line.text.starts_with(b"# ") && self.typos(line) == Some(1) && !is_rule(&line.text[1..])
            || holds_board(&line.text[1..], &self.alphabet, self.side, true)
    }
}

impl RecordParser for Grid {
    /// Only an empty line shows where a board starts.
    fn guess_start(&self, block: &[u8], _reader: &mut BoardReader<'_>) -> Option<usize> {
        [&b"\n\n"[..], b"\n\r\n"].into_iter().find_map(|gap| Some(memmem::find(block, gap)? + gap.len()))
    }

    fn read_record(
        &self,
        _stage: &mut Stage,
        rest: Rest<'_>,
        reader: &mut BoardReader<'_>,
        out: &mut Part<PlaneBoards>,
    ) -> Option<Taken> {
        let (mut end, mut rows, mut doubt) = (0, 0, None);

        reader.clear();
        while rows < self.side
            && (end < rest.text.len() || rest.ending == TextEnd::Cut)
            && (rows > 0 || end == 0)
        {
            let next = rest.line_end(end)?;
            if Rest::refuses(&rest.text[..next], out) {
                return Some(rest.first(next));
            }
            let line = Field::bare(without_line_end(&rest.text[end..next]), end);
            match self.classify(line) {
                GridLine::Row(row) => {
                    reader.read_row(row, self.layout.separator);
                    rows += 1;
                }
                GridLine::Empty if rows == 0 => return Some(rest.first(next)),
                GridLine::Empty => break,
                GridLine::Comment if self.is_commented_row(line) => doubt = doubt.or(Some(end)),
                GridLine::Comment | GridLine::Rule => {}
            }
            end = next;
        }
        let (record, line) = (without_line_end(&rest.text[..end]), out.line);
        if let Some(offset) = doubt {
            let message = "a line that could be a row or a board is skipped as a comment, here and below";
            out.notes
                .warn(out.len(), message, |message| Fault::in_record(line as u64, record, offset, message));
        }
        let span = rest.before.len()..rest.before.len() + record.len();
        match &reader.problem {
            _ if rows == 0 => out.notes.account.pass_over(record),
            Some(problem) => {
                out.push_invalid(span, || with_hidden_cause(reader.fault(problem, line, record), record))
            }
            None if rows < self.side => out.push_invalid(span, || {
                let message =
                    format!("expected a board of {} rows, found {}", self.side, plural(rows as u64, "row"));
                Fault::in_record(line as u64, record, 0, message)
                    .with_hint("a block between empty lines must hold whole boards; was a blank row trimmed?")
            }),
            None => reader.push_to(&mut out.boards, line, span),
        }
        Some(rest.first(end))
    }

    fn template(
        &self,
        text: &[u8],
        records: &[Range<usize>],
        _: &Alphabet,
        kernel: Kernel,
    ) -> Option<Template> {
        // A comment is counted as passed over only between boards, and may need a warning anywhere.
        let read = |record: &[u8]| {
            let (mut reader, mut out) = (BoardReader::tracing(&self.alphabet, self.side), Part::default());
            let taken = self.read_record(
                &mut Stage::Among,
                Rest::new(record, TextEnd::Input),
                &mut reader,
                &mut out,
            )?;
            let has_comment = record.iter().any(|byte| *byte == b'`' || self.comment_signs.contains(byte));
            (taken.bytes == record.len() && out.len() == 1 && out.notes.list.is_empty() && !has_comment)
                .then_some(reader)
        };
        let example = |index: usize| {
            let text = &text[records[index].clone()];
            Some(Example { text, cells: read(text)?.trace?, list: None, others: Vec::new() })
        };
        let examples: Vec<_> = Template::examples(records.len(), self.side).filter_map(example).collect();
        // Rules may stand between two boards too, as the edges of their boxes do.
        let after = &text[records.first()?.end..];
        let mut framing = Framing::of_lines(Syntax::Spaced, after)?;
        for line in after[framing.between.len()..].split_inclusive(|&byte| byte == b'\n').take(4) {
            match self.classify(Field::bare(without_line_end(line), 0)) {
                GridLine::Rule if line.ends_with(b"\n") => framing.passed_over += 1,
                GridLine::Empty if line.ends_with(b"\n") => {}
                _ => break,
            }
            framing.between.extend(line);
        }
        Template::learn(&examples, framing, (&self.alphabet, kernel), &|record| {
            Some(read(record)?.first_cell())
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::read::tests::assert_says;

    #[test]
    fn is_commented_row_but_not_a_number_or_a_drawn_line() {
        assert_says("XO.\n#XO\n...\n...\n", Some("could be a row"));
        assert_says("# 1\n#--\nXO.\n...\n...\n", None);
    }
}
