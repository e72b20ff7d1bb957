//! Grids: boards as people draw them, `n` lines of `n` cells with no header.

use memchr::memmem;

use super::dataset::{Alphabet, BoardReader, Field, Line, RecordFormat, Rest, Stage, TextEnd, is_rule};
use super::part::Part;
use crate::batch::PlaneBoards;
use crate::error::Fault;
use crate::options::InputFormat;
use crate::text::{plural, without_line_end};

#[derive(Clone)]
pub struct Grid {
    pub alphabet: Alphabet,
    pub comment_signs: Vec<u8>,
    pub line: Line,
    /// Each row stands between two `|`.
    pub is_framed: bool,
    pub side: usize,
}

pub enum GridLine<'a> {
    Row(Field<'a>),
    Passed,
    Empty,
}

impl Grid {
    pub fn unframed<'a>(&self, line: Field<'a>) -> Option<Field<'a>> {
        match line.trimmed() {
            _ if !self.is_framed => Some(line),
            framed @ Field { text: [b'|', .., b'|'], .. } => Some(framed.inside(1, 1)),
            _ => None,
        }
    }

    /// A line that reads as a row is one, even if it looks like a rule or is blank.
    pub fn classify<'a>(&self, line: Field<'a>) -> GridLine<'a> {
        let row = self.unframed(line).unwrap_or(line);
        let is_blank = line.text.trim_ascii().is_empty();
        let reads_as_row = || {
            let mut all_cells = self.unframed(line).is_some();
            let cells = self.line.cells(row, self.side, |cell| {
                all_cells &= self.alphabet.kind(cell.text).is(self.alphabet.cells)
            });
            all_cells && cells == self.side
        };
        if (is_blank || is_rule(line.text)) && !reads_as_row() {
            if is_blank { GridLine::Empty } else { GridLine::Passed }
        } else if self.comment_signs.contains(&line.text[0]) || line.text.starts_with(b"```") {
            GridLine::Passed
        } else {
            GridLine::Row(row)
        }
    }
}

impl RecordFormat for Grid {
    fn format(&self) -> InputFormat {
        InputFormat::Grid
    }

    fn describe(&self) -> String {
        let cells = match self.line {
            Line::By(byte) => format!("divided by {:?}", char::from(byte)),
            Line::Spaced => "divided by spaces".to_owned(),
            Line::SideBySide => "side by side".to_owned(),
        };
        format!("grids of {0}×{0} cells, {cells}", self.side)
    }

    fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    fn start(&self) -> Stage {
        Stage::Among
    }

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
    ) -> Option<usize> {
        let (mut end, mut rows) = (0, 0);
        reader.clear();
        while rows < self.side && (end < rest.text.len() || rest.ending == TextEnd::Cut) {
            let next = rest.line_end(end)?;
            if Rest::refuses(&rest.text[..next], out) {
                return Some(next);
            }
            match self.classify(Field::bare(without_line_end(&rest.text[end..next]), end)) {
                GridLine::Row(row) => {
                    reader.read_row(row, self.line);
                    rows += 1;
                }
                GridLine::Passed | GridLine::Empty if rows == 0 => return Some(next),
                GridLine::Passed => {}
                GridLine::Empty => break,
            }
            end = next;
        }
        let (record, line) = (without_line_end(&rest.text[..end]), out.line);
        let span = rest.before.len()..rest.before.len() + record.len();
        match &reader.census.problem {
            Some(problem) => out.push_invalid(span, || reader.fault(problem, line, record)),
            None if rows < self.side => out.push_invalid(span, || {
                let message =
                    format!("expected a board of {} rows, found {}", self.side, plural(rows as u64, "row"));
                Fault::in_record(line as u64, record, 0, message)
                    .with_hint("a block between empty lines must hold whole boards; was a blank row trimmed?")
            }),
            None => out.boards.push(&reader.cells, self.side, line, span),
        }
        Some(end)
    }
}
