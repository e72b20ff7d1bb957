//! Grids: boards as people draw them, `n` lines of `n` cells with no header.

use std::collections::BTreeMap;

use memchr::memmem;

use super::dataset::{
    Alphabet, BoardReader, Dataset, Field, Line, RecordFormat, Refusal, Request, Rest, Sample, Stage,
    TextEnd, is_rule,
};
use super::part::Part;
use crate::batch::{PlaneBoards, Shape};
use crate::error::Fault;
use crate::options::InputFormat;
use crate::rules::MAX_SIDE;
use crate::search::planes::PlaneSearch;
use crate::text::{plural, without_line_end};

#[derive(Clone)]
pub struct Grid {
    alphabet: Alphabet,
    comment_signs: Vec<u8>,
    pub line: Line,
    /// Each row stands between two `|`.
    is_framed: bool,
    pub side: usize,
    /// The numbers of rows in the sample's blocks between empty lines. One that is cut off is left out.
    pub blocks: Vec<usize>,
    /// The share of the sample's lines that are rows of cells, in percent.
    pub fit: usize,
    first_row: usize,
}

enum Class<'a> {
    Row(Field<'a>),
    Passed,
    Empty,
}

impl Grid {
    /// The way of drawing that most lines follow, if at least half of them do.
    pub fn infer(sample: &Sample<'_, '_>, alphabet: &Alphabet) -> Option<Self> {
        let styles = Line::ALL.into_iter().flat_map(|line| [(line, true), (line, false)]);
        let grids = styles.filter_map(|(line, is_framed)| {
            let (comment_signs, blocks) = (alphabet.comment_signs(), Vec::new());
            Self {
                alphabet: alphabet.clone(),
                comment_signs,
                line,
                is_framed,
                side: 0,
                blocks,
                fit: 0,
                first_row: 0,
            }
            .fitted(sample)
        });
        // `X O X` is three spaced cells sooner than five side by side, so the first of the best is taken.
        grids.rev().max_by_key(|grid| (grid.fit, grid.has_whole_blocks())).filter(|grid| grid.fit >= 50)
    }

    fn fitted(mut self, sample: &Sample<'_, '_>) -> Option<Self> {
        let mut widths = BTreeMap::new();
        for (_, line) in sample.lines().filter(|(_, line)| !line.is_empty() && !is_rule(line)).take(64) {
            let row = self.unframed(Field::bare(line, 0)).filter(|_| !self.comment_signs.contains(&line[0]));
            let cells = row.map(|row| self.line.cells(row, row.text.len().min(3), drop));
            let padded = row.filter(|_| self.line == Line::SideBySide).map(|row| row.characters().count());
            cells
                .into_iter()
                .chain(padded.filter(|&padded| Some(padded) != cells))
                .for_each(|cells| *widths.entry(cells).or_insert(0) += 1);
        }
        widths.retain(|side, _| (3..=MAX_SIDE).contains(side));
        self.side = widths.into_iter().rev().max_by_key(|&(_, lines)| lines)?.0;

        let mut reader = BoardReader::new(&self.alphabet, self.side);
        let (mut blocks, mut good, mut written, mut first_row) = (vec![0], 0, 0, None);
        for (offset, line) in sample.lines() {
            match self.classify(Field::bare(line, 0)) {
                Class::Row(row) => {
                    reader.clear();
                    reader.read_row(row, self.line);
                    good += usize::from(reader.census.problem.is_none());
                    written += reader.census.written;
                    first_row = first_row.or(Some(offset));
                    *blocks.last_mut()? += 1;
                }
                Class::Empty => blocks.push(0),
                Class::Passed => {}
            }
        }
        let rows: usize = blocks.iter().sum();
        blocks.truncate(blocks.len() - usize::from(sample.is_full));
        blocks.retain(|&rows| rows > 0);
        (written > 0 && rows >= self.side.min(if sample.is_full { 1 } else { self.side })).then_some(Self {
            blocks,
            fit: 100 * good / rows.max(1),
            first_row: first_row?,
            ..self
        })
    }

    pub fn has_whole_blocks(&self) -> bool {
        self.blocks.iter().all(|rows| rows.is_multiple_of(self.side))
    }

    pub fn into_dataset(self, sample: &Sample<'_, '_>, request: &Request<'_>) -> Result<Dataset, Refusal> {
        let at = |message| sample.fault(self.first_row, message);
        if request.names_columns() || !request.options.wanted.is_empty() {
            return Err(at("expected a table with columns, found a grid".into())
                .with_hint("a grid holds boards and nothing else")
                .into());
        }
        let search = PlaneSearch::new(self.side, request.win_length(self.side, &at)?, request.kernel);
        Ok(Dataset {
            format: Box::new(self),
            search,
            shape: Shape::default(),
            template: None,
            doubts: Vec::new(),
        })
    }

    fn unframed<'a>(&self, line: Field<'a>) -> Option<Field<'a>> {
        match line.trimmed() {
            _ if !self.is_framed => Some(line),
            framed @ Field { text: [b'|', .., b'|'], .. } => Some(framed.inside(1, 1)),
            _ => None,
        }
    }

    /// A line that reads as a row is one, even if it looks like a rule or is blank.
    fn classify<'a>(&self, line: Field<'a>) -> Class<'a> {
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
            if is_blank { Class::Empty } else { Class::Passed }
        } else if self.comment_signs.contains(&line.text[0]) || line.text.starts_with(b"```") {
            Class::Passed
        } else {
            Class::Row(row)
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
                Class::Row(row) => {
                    reader.read_row(row, self.line);
                    rows += 1;
                }
                Class::Passed | Class::Empty if rows == 0 => return Some(next),
                Class::Passed => {}
                Class::Empty => break,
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
