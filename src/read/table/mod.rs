//! Tables: one board per record, among any other columns.

mod fields;
mod layout;
mod policy;

use memchr::{memchr, memchr_iter};

pub use layout::{RowReader, unpadded};
pub use policy::{Doubt, Ruling};

use super::dataset::{
    Alphabet, BoardReader, Example, Framing, Opened, OtherField, RecordFormat, Rest, Stage, Syntax, Template,
    is_rule,
};
use super::part::Part;
use super::reading::{Reading, Role, Separator, TableLayout};
use crate::batch::{Edit, EditKind, PlaneBoards, Shape, Span, Structure};
use crate::error::Fault;
use crate::options::InputFormat;
use crate::simd::Kernel;
use crate::text::{plural, without_line_end};
use std::ops::Range;

/// How many lines at a block's start are tried as its first record.
const GUESSES: usize = 256;

struct Table {
    layout: RowReader,
    /// The lines above the first board that are no games, by their numbers.
    top: Vec<(u64, Role)>,
    header: Option<Vec<u8>>,
    header_width: usize,
    /// The fields that `append` gives every row before its verdict.
    padded_width: usize,
    appends: bool,
    wanted: Vec<usize>,
}

impl RecordFormat for Table {
    fn format(&self) -> InputFormat {
        InputFormat::Table
    }

    fn describe(&self) -> String {
        let RowReader { separator, columns, side, .. } = &self.layout;
        let separator = match separator {
            Separator::Byte(byte) => format!("divided by {:?}", char::from(*byte)),
            Separator::None => "of one column".to_owned(),
            Separator::Spaces => "divided by spaces".to_owned(),
        };
        let header =
            self.header_line().map_or("no header".to_owned(), |line| format!("a header on line {line}"));
        let columns = match columns.len() {
            1 => format!("column {}", columns.end),
            _ => format!("columns {}-{}", columns.start + 1, columns.end),
        };
        let passed =
            self.top.iter().filter(|(_, role)| *role != Role::Header).map(|(line, _)| line.to_string());
        let passed = match passed.clone().count() {
            0 => String::new(),
            count @ 9.. => format!("; {} above them are passed over", plural(count as u64, "line")),
            _ => format!("; passed over above them: line {}", passed.collect::<Vec<_>>().join(", ")),
        };
        format!("a table {separator}, with {header} and {side}×{side} boards in {columns}{passed}")
    }

    fn alphabet(&self) -> &Alphabet {
        &self.layout.alphabet
    }

    fn start(&self) -> Stage {
        if self.top.is_empty() { Stage::Among } else { Stage::Before(0) }
    }

    /// The first line that starts a whole row with a board. That skips the header too.
    fn guess_start(&self, block: &[u8], reader: &mut BoardReader<'_>) -> Option<usize> {
        let mut starts = memchr_iter(b'\n', block).map(|end| end + 1).take(GUESSES + self.layout.side);
        let is_start = |&start: &usize| {
            let rest = Rest { text: &block[start..], before: &[], ending: super::dataset::TextEnd::Cut };
            self.layout.separator.record(rest, Some(self.layout.habits.width)).is_some_and(|length| {
                let record = without_line_end(&rest.text[..length]);
                self.is_whole_row(record, reader) && !is_rule(record)
            })
        };
        starts.find(is_start).or_else(|| memchr(b'\n', block).map(|end| end + 1))
    }

    fn read_record(
        &self,
        stage: &mut Stage,
        rest: Rest<'_>,
        reader: &mut BoardReader<'_>,
        out: &mut Part<PlaneBoards>,
    ) -> Option<usize> {
        let layout = &self.layout;
        let length = if layout.is_comment(rest.text) {
            rest.line_end(0)?
        } else {
            layout.separator.record(rest, Some(layout.habits.width))?
        };
        let (start, record) = (rest.before.len(), without_line_end(&rest.text[..length]));
        if Rest::refuses(&rest.text[..length], out) {
            return Some(length);
        }
        let whole = Span::new(start..start + length);
        if let Stage::Before(lines) = *stage {
            let lines_after = lines + 1 + memchr_iter(b'\n', record).count() as u64;
            let goes_on = self.top.last().is_some_and(|&(last, _)| lines_after < last);
            *stage = if goes_on { Stage::Before(lines_after) } else { Stage::Among };
            let role =
                self.top.binary_search_by_key(&(lines + 1), |&(line, _)| line).ok().map(|at| self.top[at].1);
            let is_preamble = self.header_line().is_some_and(|header| lines + 1 < header);
            match role {
                Some(Role::Header) => {
                    let missing_fields = (self.padded_width - self.header_width) as u32;
                    self.edit(whole, EditKind::Header { missing_fields }, out);
                }
                Some(Role::ArffData) => self.edit(whole, EditKind::ArffData, out),
                Some(Role::Rule) => self.edit(whole, EditKind::Rule, out),
                Some(Role::Title) | None
                    if is_preamble && (role.is_some() || record.is_empty() || layout.is_comment(record)) =>
                {
                    self.edit(whole, EditKind::Preamble, out);
                }
                Some(Role::Other) => warn(Doubt::NO_HEADER, record, out),
                Some(Role::Title) | None => {}
            }
            if role.is_some() {
                return Some(length);
            }
        } else if self.header.as_deref() == Some(record.strip_prefix("\u{feff}".as_bytes()).unwrap_or(record))
        {
            let has_rule = self.top.iter().any(|(_, role)| *role == Role::Rule);
            let next = if has_rule { rest.line_end(length)? } else { length };
            let length = if is_rule(without_line_end(&rest.text[length..next])) { next } else { length };
            self.edit(Span::new(start..start + length), EditKind::Repeat, out);
            return Some(length);
        }
        self.read_row(record, start, reader, out);
        Some(length)
    }
}

impl Table {
    fn header_line(&self) -> Option<u64> {
        self.top.iter().find(|(_, role)| matches!(role, Role::Header | Role::ArffData)).map(|&(line, _)| line)
    }

    fn is_whole_row(&self, record: &[u8], reader: &mut BoardReader<'_>) -> bool {
        let row = self.layout.read(self.layout.separator, record, reader);
        row.width == self.layout.habits.width && reader.census.is_board()
    }

    fn read_row(
        &self,
        record: &[u8],
        start: usize,
        reader: &mut BoardReader<'_>,
        out: &mut Part<PlaneBoards>,
    ) {
        let layout = &self.layout;
        let mut inner_lines = record.split(|&byte| byte == b'\n').skip(1);
        if memchr(b'\n', record).is_some()
            && inner_lines.any(|line| self.is_whole_row(without_line_end(line), reader))
        {
            warn(Doubt::SWALLOWED, record, out);
        }
        let ((class, row), span) = (layout.classify(record, reader), start..start + record.len());
        if let Ruling::Game(Some(doubt)) | Ruling::Skipped(Some(doubt)) = class {
            warn(doubt, record, out);
        }
        if self.appends && row.width > self.padded_width && matches!(class, Ruling::Game(_)) {
            warn(Doubt::TOO_WIDE, record, out);
        }
        let line = out.line;
        match class {
            Ruling::Skipped(_) => return,
            Ruling::Game(_) => out.boards.push(&reader.cells, layout.side, line, span.clone()),
            Ruling::Invalid(flaw) => {
                out.push_invalid(span.clone(), || layout.fault(&flaw, reader, line, record))
            }
        }
        for &column in &self.wanted {
            let field = layout.separator.split(record).nth(column).map_or(0..0, |(field, _)| field.outer());
            out.boards.fields.push(Span::new(start + field.start..start + field.end));
        }
        let (missing_fields, is_unclosed) =
            (self.padded_width.saturating_sub(row.width) as u32, row.unclosed_quote.is_some());
        if missing_fields > 0 || is_unclosed {
            self.edit(Span::new(span), EditKind::Row { missing_fields, is_unclosed }, out);
        }
    }

    fn edit(&self, span: Span, kind: EditKind, out: &mut Part<PlaneBoards>) {
        out.boards.edits.extend(self.appends.then_some(Edit { span, kind }));
    }
}

fn warn(Doubt(message, hint): Doubt, record: &[u8], out: &mut Part<PlaneBoards>) {
    let line = out.line as u64;
    out.notes.warn(out.len(), message, |message| Fault::in_record(line, record, 0, message).with_hint(hint));
}

impl Table {
    fn learn_template(&self, sample: &[u8], boards: &[Range<usize>], kernel: Kernel) -> Option<Template> {
        let layout = &self.layout;
        let example = |text: &[u8]| {
            let mut reader = layout.reader();
            reader.trace = Some(Vec::new());
            let (class, row) = layout.classify(text, &mut reader);
            let is_usual =
                row.width == layout.habits.width && (row.width == self.padded_width || !self.appends);
            (matches!(class, Ruling::Game(None)) && is_usual && !text.contains(&b'\n')).then_some(reader)
        };
        let mut examples = Vec::new();
        for record in
            Template::examples(boards.len(), layout.side).map(|index| &sample[boards[index].clone()])
        {
            let Some(cells) = example(record).and_then(|reader| reader.trace) else { continue };
            let fields = layout.separator.split(record).enumerate();
            let others =
                fields.filter(|(column, _)| !layout.columns.contains(column)).map(|(column, (field, _))| {
                    // Spaces before a quote are fixed text, since a field is quoted only from its start.
                    let start = if field.margins.0 > 0 { field.offset - 1 } else { field.offset };
                    let slots = (0..self.wanted.len()).filter(|&slot| self.wanted[slot] == column).collect();
                    OtherField { range: start..field.outer().end, slots }
                });
            examples.push(Example { text: record, cells, others: others.collect() });
        }
        let end = boards.first().map(|row| row.end)?;
        let framing = Framing {
            syntax: match layout.separator {
                Separator::Byte(byte) => Syntax::Separated(byte),
                Separator::None | Separator::Spaces => Syntax::Spaced,
            },
            between: sample[end..]
                .split_inclusive(|&byte| byte == b'\n')
                .next()
                .filter(|end| end.ends_with(b"\n"))?
                .to_vec(),
            context: (0, 0),
            comment_signs: layout.comment_signs.clone(),
            doubts_empty_boards: layout.habits.writes_blanks && !layout.is_one_field(),
        };
        let first_cell = |text: &[u8]| {
            let reader = example(text)?;
            (reader.census.blank == 0 || layout.habits.writes_blanks).then(|| reader.cells[0])
        };
        let holds_wanted = self.wanted.iter().all(|&column| column < layout.habits.width);
        Template::learn(&examples, framing, (&layout.alphabet, kernel), &first_cell).filter(|_| holds_wanted)
    }
}

pub fn open<'a>(
    reading: &Reading,
    layout: &TableLayout,
    (sample, records): (&'a [u8], &[Range<usize>]),
    appends: bool,
    kernel: Kernel,
) -> Opened {
    let TableLayout {
        separator,
        comment_signs,
        has_named_columns,
        habits,
        is_framed,
        top,
        header,
        header_width,
    } = layout.clone();
    let Reading { alphabet, side, columns, wanted, titles, .. } = reading.clone();
    let structure = Structure::Table { separator: separator.for_new_column(), is_framed, titles };
    let mut shape = Shape { structure, wanted: wanted.len(), sampled: Vec::new() };
    let field = |record: &'a [u8], column| {
        separator.split(record).nth(column).map_or(&[][..], |(field, _)| &record[field.outer()])
    };

    let sampled = wanted
        .first()
        .into_iter()
        .flat_map(|&column| records.iter().map(move |row| field(&sample[row.clone()], column)));
    shape.sampled = sampled.map(|text| shape.text(text).into_owned()).collect();
    let table = Table {
        top,
        header,
        header_width: header_width.unwrap_or(habits.width),
        padded_width: habits.width.max(header_width.unwrap_or(0)),
        appends,
        wanted,
        layout: RowReader { separator, alphabet, comment_signs, columns, side, has_named_columns, habits },
    };
    let template = table.learn_template(sample, records, kernel);
    (Box::new(table), shape, template)
}
