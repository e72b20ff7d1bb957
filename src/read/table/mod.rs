//! Tables: one board or game per record, among any other columns.

mod examples;
mod games;
mod policy;
mod rows;

use std::ops::Range;

use memchr::{memchr, memchr_iter};

pub use games::GameRows;
pub use policy::{BACKSLASH_ESCAPES, Flaw, NO_CELLS, Ruling, SPARSE_ARFF, has_backslash_escapes};
pub use rows::{RowReader, without_markdown_padding};

use super::dataset::{
    Alphabet, BoardReader, Reading, RecordParser, Rest, Stage, TableLayout, Taken, Template, TextEnd, Top,
    TopLine, is_rule,
};
use super::moves::MoveReader;
use super::part::Part;
use crate::batch::{Edit, EditKind, PlaneBoards, Span};
use crate::error::Fault;
use crate::input::MAX_LINE;
use crate::simd::{Kernel, find_nearby};
use crate::text::without_line_end;
use policy::Doubt;
use rows::Row;

/// How many lines at a block's start are tried as its first record.
const GUESSES: usize = 256;

const DOUBTFUL_TOP: Doubt = Doubt(
    "a line above the first board is neither a board nor the header, and is skipped",
    "if it is a game, check its cells; otherwise start it with `#` to silence this",
);
const SWALLOWED: Doubt = Doubt(
    "a quoted field holds a line that reads as a whole row, here and perhaps below",
    "if that is a game, two stray quotes have swallowed it",
);

pub struct Table {
    layout: TableLayout,
    rows: Rows,
    wanted: Vec<usize>,
    /// For a job that copies the rows: the fields that each is padded to, before any that are added.
    padded_width: Option<usize>,
}

enum Rows {
    Boards(Box<RowReader>),
    Games(GameRows),
}

impl RecordParser for Table {
    fn start(&self) -> Stage {
        if self.layout.top.lines.is_empty() { Stage::Among } else { Stage::Before(0) }
    }

    /// The first line that starts a whole row with a board. That skips the header too.
    fn guess_start(&self, block: &[u8], reader: &mut BoardReader<'_>) -> Option<usize> {
        let TableLayout { dialect, habits, .. } = &self.layout;
        let mut starts = memchr_iter(b'\n', block).map(|end| end + 1).take(GUESSES + reader.side);
        let is_start = |&start: &usize| {
            dialect.record(Rest::new(&block[start..], TextEnd::Cut), Some(habits.width)).is_some_and(
                |taken| {
                    let record = without_line_end(&block[start..start + taken.bytes]);
                    self.is_whole_row(record, reader) && !is_rule(record)
                },
            )
        };
        starts.find(is_start).or_else(|| memchr(b'\n', block).map(|end| end + 1))
    }

    fn read_record(
        &self,
        stage: &mut Stage,
        rest: Rest<'_>,
        reader: &mut BoardReader<'_>,
        out: &mut Part<PlaneBoards>,
    ) -> Option<Taken> {
        let TableLayout { dialect, habits, top, .. } = &self.layout;
        if *stage != Stage::Among || self.layout.is_comment(rest.text) {
            return self.read_any_line(stage, rest, reader, out);
        }
        let taken = dialect.record(rest, Some(habits.width))?;
        let record = without_line_end(&rest.text[..taken.bytes]);
        let may_be_header = top
            .header
            .as_ref()
            .is_some_and(|(_, header)| header.last() == record.last() && record.ends_with(header));
        if taken.bytes > MAX_LINE || may_be_header {
            return self.read_any_line(stage, rest, reader, out);
        } else if !self.read_row((record, rest.before.len()), rest.spans_lines(taken), reader, out) {
            out.notes.account.pass_over(&rest.text[..taken.bytes]);
        }
        Some(taken)
    }

    fn template(
        &self,
        text: &[u8],
        records: &[Range<usize>],
        _: &Alphabet,
        kernel: Kernel,
    ) -> Option<Template> {
        self.learn(text, records, kernel)
    }
}

impl Table {
    pub fn new(reading: &Reading, layout: &TableLayout, is_copied: bool) -> Self {
        let Reading { alphabet, variant, columns, .. } = reading;
        let (dialect, width) = (layout.dialect, layout.habits.width);
        let rows = match MoveReader::of(reading) {
            Some(reader) => Rows::Games(GameRows { dialect, columns: columns.clone(), width, reader }),
            None => Rows::Boards(Box::new(RowReader::new(layout.clone(), alphabet, variant.side(), columns))),
        };
        let padded_width = is_copied.then_some(layout.habits.padded_width.max(layout.top.header_width));
        Self { layout: layout.clone(), rows, wanted: reading.wanted.clone(), padded_width }
    }

    /// Reads a record that may be no row: a line of the table's top, a comment, or the header once more.
    #[inline(never)]
    fn read_any_line(
        &self,
        stage: &mut Stage,
        rest: Rest<'_>,
        reader: &mut BoardReader<'_>,
        out: &mut Part<PlaneBoards>,
    ) -> Option<Taken> {
        let TableLayout { dialect, habits, top, .. } = &self.layout;
        let (header_line, header) =
            top.header.as_ref().map_or((0, None), |(line, text)| (*line, Some(&text[..])));
        let is_above_header = matches!(*stage, Stage::Before(lines) if lines + 1 < header_line);
        let is_among_rows = *stage == Stage::Among;
        let is_unseen = is_above_header && top.is_named;
        let is_one_line = is_unseen || self.layout.is_comment(rest.text);
        let taken = if is_one_line {
            rest.first(rest.line_end(0)?)
        } else {
            dialect.record(rest, Some(habits.width))?
        };
        let (start, mut length) = (rest.before.len(), taken.bytes);
        let record = without_line_end(&rest.text[..length]);
        if Rest::refuses(&rest.text[..length], out) {
            return Some(taken);
        }
        let role = advance(top, stage, record);
        let edit = match is_unseen.then_some(TopLine::Title).or(role) {
            Some(TopLine::Header) if dialect.is_arff => Some(EditKind::ArffData),
            Some(TopLine::Header) => self
                .padded_width
                .map(|width| EditKind::Header { missing_fields: (width - top.header_width) as u32 }),
            Some(TopLine::Rule) => Some(EditKind::Rule),
            Some(TopLine::Types) => Some(EditKind::Preamble),
            Some(TopLine::Title) => is_above_header.then_some(EditKind::Preamble),
            Some(TopLine::Doubtful) => {
                warn(DOUBTFUL_TOP, record, out);
                None
            }
            None if is_among_rows
                && header == Some(record.strip_prefix("\u{feff}".as_bytes()).unwrap_or(record))
                && !self.is_row_with_board(record, reader) =>
            {
                let next = if top.has_rule() { rest.line_end(length)? } else { length };
                length = if is_rule(without_line_end(&rest.text[length..next])) { next } else { length };
                Some(EditKind::Repeat)
            }
            None if self.read_row((record, start), rest.spans_lines(taken), reader, out) => {
                return Some(taken);
            }
            None => (is_above_header && (record.is_empty() || is_one_line)).then_some(EditKind::Preamble),
        };
        out.notes.account.pass_over(&rest.text[..length]);
        let edit = edit.map(|kind| Edit { span: Span::new(start..start + length), kind });
        out.boards.edits.extend(edit.filter(|_| self.padded_width.is_some()));
        Some(rest.first(length))
    }

    fn is_whole_row(&self, record: &[u8], reader: &mut BoardReader<'_>) -> bool {
        match &self.rows {
            Rows::Boards(rows) => rows.is_whole_row(record, reader),
            Rows::Games(rows) => rows.is_whole_row(record),
        }
    }

    /// A row that holds a board is a game, even if the line that was named as the header is the same.
    fn is_row_with_board(&self, record: &[u8], reader: &mut BoardReader<'_>) -> bool {
        matches!(self.rows, Rows::Boards(_)) && self.is_whole_row(record, reader)
    }

    /// False if the row is no game.
    #[inline(always)]
    fn read_row(
        &self,
        (record, start): (&[u8], usize),
        spans_lines: bool,
        reader: &mut BoardReader<'_>,
        out: &mut Part<PlaneBoards>,
    ) -> bool {
        let row = match &self.rows {
            Rows::Boards(rows) => {
                if spans_lines && rows.swallows_row(record, reader) {
                    warn(SWALLOWED, record, out);
                }
                rows.push((record, start), reader, out)
            }
            Rows::Games(rows) => rows.push((record, start), self.layout.is_comment(record), out),
        };
        let (Some(row), span) = (row, start..start + record.len()) else { return false };
        for &column in &self.wanted {
            let field =
                self.layout.dialect.split(record).nth(column).map_or(0..0, |(field, _)| field.outer());
            out.boards.fields.push(Span::new(start + field.start..start + field.end));
        }
        if let Some(width) =
            self.padded_width.filter(|&width| row.width < width || row.unclosed_quote.is_some())
        {
            let (missing_fields, open_quote) =
                (width.saturating_sub(row.width) as u32, row.unclosed_quote.map(|at| record[at]));
            out.boards
                .edits
                .push(Edit { span: Span::new(span), kind: EditKind::Row { missing_fields, open_quote } });
        }
        true
    }
}

impl RowReader {
    fn is_whole_row(&self, record: &[u8], reader: &mut BoardReader<'_>) -> bool {
        self.read(record, reader).width == self.layout.habits.width && reader.is_board()
    }

    /// Whether two of a record's lines have a board in its place, as if its quotes were strays.
    #[inline(never)]
    fn swallows_row(&self, record: &[u8], reader: &mut BoardReader<'_>) -> bool {
        let Some(end) = find_nearby(record, 0, *b"\n") else { return false };
        let (mut start, mut rows) = (end + 1, 0);
        while start < record.len() {
            let end = find_nearby(record, start, *b"\n").unwrap_or(record.len());
            let line = without_line_end(&record[start..end]);
            // Most lines are too short for a board, or have too few fields.
            let may_be_row = line.len() + 1 >= self.side * self.side
                && self.layout.dialect.split(line).count_rest() == self.layout.habits.width;
            rows += usize::from(may_be_row && self.is_whole_row(line, reader));
            start = end + 1;
        }
        if rows != 1 {
            return rows > 1;
        }
        let mut first = without_line_end(&record[..end]).to_vec();
        self.read(&first, reader).unclosed_quote.map(|quote| first.remove(quote));
        self.read(&first, reader);
        reader.is_board()
    }

    /// Adds the board of a `record` that begins at `start` in the text. `None` if the row is no game.
    #[inline(always)]
    fn push<'a>(
        &self,
        (record, start): (&'a [u8], usize),
        reader: &mut BoardReader<'_>,
        out: &mut Part<PlaneBoards>,
    ) -> Option<Row<'a>> {
        let ((ruling, row), span, line) =
            (self.rule_on(record, reader), start..start + record.len(), out.line);
        if let Ruling::Game(Some(doubt)) | Ruling::PassedOver(Some(doubt)) = ruling {
            warn(doubt, record, out);
        }
        match ruling {
            Ruling::PassedOver(_) => return None,
            Ruling::Game(_) => reader.push_to(&mut out.boards, line, span),
            Ruling::Invalid(flaw) => {
                out.notes.account.has_extra_cell |= matches!(flaw, Flaw::ExtraCell(_));
                out.push_invalid(span, || self.fault(&flaw, reader, line, record));
            }
        }
        Some(row)
    }
}

/// Moves `stage` past a record, and gives that record's role if it is one of the `top`'s lines.
fn advance(top: &Top, stage: &mut Stage, record: &[u8]) -> Option<TopLine> {
    let Stage::Before(lines) = *stage else { return None };
    let lines_after = lines + 1 + memchr_iter(b'\n', record).count() as u64;
    let goes_on = top.lines.last().is_some_and(|&(last, _)| lines_after < last);
    *stage = if goes_on { Stage::Before(lines_after) } else { Stage::Among };
    Some(top.lines[top.lines.binary_search_by_key(&(lines + 1), |&(line, _)| line).ok()?].1)
}

#[cold]
fn warn(Doubt(message, hint): Doubt, record: &[u8], out: &mut Part<PlaneBoards>) {
    let line = out.line as u64;
    out.notes.warn(out.len(), message, |message| Fault::in_record(line, record, 0, message).with_hint(hint));
}

#[cfg(test)]
mod tests {
    use crate::read::tests::assert_says;

    #[test]
    fn swallows_row_only_if_two_lines_have_a_board() {
        assert_says("ann,XO.......\n\"bob,XO.......\neve\",XO.......\n", Some("stray quotes"));
        assert_says("ann,XO.......\n\"two\nlines\",XO.......\n", None);
    }
}
