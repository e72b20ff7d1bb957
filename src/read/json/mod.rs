//! JSON Lines and JSON arrays: tables whose columns are keys.

mod extent;
mod members;

use memchr::{memchr_iter, memrchr};

pub use extent::{Extent, extent};
pub use members::{Member, members, plain, unescaped};

use super::dataset::{
    Alphabet, BoardReader, Example, Field, Framing, Opened, OtherField, Quoting, RecordFormat, Rest, Stage,
    Syntax, Template, TextEnd,
};
use super::part::Part;
use super::reading::{Container, Reading};
use crate::batch::{Edit, EditKind, PlaneBoards, Shape, Span, Structure};
use crate::error::Fault;
use crate::options::InputFormat;
use crate::simd::Kernel;
use crate::text::{self, quoted, without_line_end};
use extent::{MAX_DEPTH, skip_blank, valid_length};
use std::ops::Range;

/// How many places at a block's start are tried as its first record.
const GUESSES: usize = 256;

struct Json {
    container: Container,
    alphabet: Alphabet,
    side: usize,
    /// The key of the board, or one for each cell.
    keys: Vec<String>,
    wanted: Vec<String>,
    /// The byte that the sample's records start with.
    opening: u8,
}

/// What comes next in the text.
pub enum Next {
    /// This many bytes hold no record.
    Gap(usize, Stage),
    /// A record of this length, and the length with what follows it.
    Record(usize, usize, Stage),
    /// Reading cannot go on past this offset.
    Broken(usize, String),
}

impl Container {
    /// `None` if that takes more of the input.
    pub fn next(self, stage: Stage, rest: Rest<'_>) -> Option<Next> {
        let (text, outside) = (rest.text, Stage::Before(0));
        let blank = skip_blank(text, 0);
        match (self, stage, *text.first()?) {
            _ if blank > 0 => return Some(Next::Gap(blank, stage)),
            (Self::Array, Stage::Before(_), b'[') => return Some(Next::Gap(1, Stage::Among)),
            (Self::Array, Stage::Before(_), _) => {
                return Some(Next::Broken(0, "expected an array of records, found other text".into()));
            }
            (Self::Array, Stage::Among, b']') => return Some(Next::Gap(1, outside)),
            _ => {}
        }
        let line_end = if self == Self::Lines { rest.line_end(0) } else { None };
        let too_deep =
            |at| Next::Broken(at, format!("expected at most {MAX_DEPTH} levels of nesting, found more"));
        let length = match (extent(&text[..line_end.unwrap_or(text.len())]), rest.ending) {
            (Extent::TooDeep(at), _) => return Some(too_deep(at)),
            (_, TextEnd::Limit) if line_end == Some(text.len()) => None,
            _ if self == Self::Lines => {
                return line_end.map(|end| Next::Record(text[..end].trim_ascii_end().len(), end, stage));
            }
            (Extent::Length(length), _) => Some(length),
            (Extent::Unfinished, TextEnd::Cut) => return None,
            (Extent::Unfinished, TextEnd::Input) => {
                return Some(Next::Broken(0, "expected a whole record, found the end of the input".into()));
            }
            (Extent::Unfinished, TextEnd::Limit) => None,
        };
        let Some(length) = length else {
            return Some(Next::Broken(0, "expected a record of at most 16 MiB, found a longer one".into()));
        };
        let after = skip_blank(text, length);
        match text.get(after) {
            _ if self == Self::Sequence => Some(Next::Record(length, length, stage)),
            Some(b',') => Some(Next::Record(length, after + 1, stage)),
            Some(b']') => Some(Next::Record(length, after + 1, outside)),
            Some(_) => {
                Some(Next::Broken(after, "expected `,` or `]` after a record, found other text".into()))
            }
            None => (rest.ending != TextEnd::Cut).then_some(Next::Record(length, after, stage)),
        }
    }
}

impl RecordFormat for Json {
    fn format(&self) -> InputFormat {
        InputFormat::Json
    }

    fn describe(&self) -> String {
        let container = match self.container {
            Container::Lines => "JSON Lines",
            Container::Sequence => "a sequence of JSON values",
            Container::Array => "a JSON array",
        };
        let key = |key: &String| quoted(key.as_bytes());
        let place = match &self.keys[..] {
            [first, .., last] => format!("in the keys {} to {}", key(first), key(last)),
            [only] if !only.is_empty() => format!("in the key {}", key(only)),
            _ => "as its records".to_owned(),
        };
        format!("{container}, with {0}×{0} boards {place}", self.side)
    }

    fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    fn start(&self) -> Stage {
        if self.container == Container::Array { Stage::Before(0) } else { Stage::Among }
    }

    fn guess_start(&self, block: &[u8], reader: &mut BoardReader<'_>) -> Option<usize> {
        if self.container == Container::Lines {
            return memchr::memchr(b'\n', block).map(|end| end + 1);
        }
        memchr_iter(self.opening, block).take(GUESSES + self.side).find(|&start| {
            let Extent::Length(length) = extent(&block[start..]) else { return false };
            members(&block[start..start + length])
                .is_ok_and(|members| self.read_board(&members, reader).is_ok())
        })
    }

    fn read_record(
        &self,
        stage: &mut Stage,
        rest: Rest<'_>,
        reader: &mut BoardReader<'_>,
        out: &mut Part<PlaneBoards>,
    ) -> Option<usize> {
        let (start, line) = (rest.before.len(), out.line);
        // A record need not start its line, but only its own text is sure to be in this block.
        let placed = |mut fault: Fault| {
            if fault.line() == line as u64 {
                let before = &rest.before[memrchr(b'\n', rest.before).map_or(0, |end| end + 1)..];
                fault.indent(text::characters(before) as u64);
            }
            fault
        };
        let (record, length) = match self.container.next(*stage, rest)? {
            Next::Gap(length, next) => {
                *stage = next;
                return Some(length);
            }
            Next::Broken(offset, message) => {
                let shown = &rest.text[..=offset];
                out.notes
                    .fatal_in_file(out.len(), placed(Fault::in_record(line as u64, shown, offset, message)));
                return Some(offset);
            }
            Next::Record(record, length, next) => {
                *stage = next;
                (&rest.text[..record], length)
            }
        };

        let (span, members) = (start..start + record.len(), members(record));
        let at = |offset: usize, message: String| Fault::in_record(line as u64, record, offset, message);
        match members.as_ref().map(|members| self.read_board(members, reader)) {
            Ok(Ok(())) => out.boards.push(&reader.cells, self.side, line, span),
            Ok(Err(Flaw::Key(message))) => out.push_invalid(span, || placed(at(0, message))),
            Ok(Err(Flaw::Board(offset))) => {
                out.push_invalid(span, || placed(self.board_fault(reader, offset, line, record)))
            }
            Err(error) => {
                out.boards.edits.push(Edit { span: Span::new(span.clone()), kind: EditKind::Garbled });
                out.push_invalid(span, || placed(syntax_fault(error, line, record)));
            }
        }
        for key in &self.wanted {
            let member = members.iter().flatten().find(|member| member.key == *key);
            let field = member.map_or(0..0, |member| member.value.outer());
            out.boards.fields.push(Span::new(start + field.start..start + field.end));
        }
        Some(length)
    }

    fn unfinished(&self, stage: Stage) -> Option<&'static str> {
        (self.container == Container::Array && stage == Stage::Among)
            .then_some("expected the array's `]`, found the end of the input")
    }
}

enum Flaw {
    Key(String),
    /// The reader knows the problem. If the board had escapes, its offsets are lost, and this is its start.
    Board(Option<usize>),
}

impl Json {
    fn read_board(&self, members: &[Member<'_>], reader: &mut BoardReader<'_>) -> Result<(), Flaw> {
        reader.clear();
        let (mut escaped, mut from) = (None, 0);
        for key in &self.keys {
            // The keys of cells mostly come in their order, so the search goes on from the last one.
            let found = (from..members.len()).chain(0..from).find(|&index| members[index].key == *key);
            let is_repeated =
                || self.keys.len() <= 81 && members.iter().filter(|member| member.key == *key).count() > 1;
            let index = match found {
                None if key.is_empty() => return Err(Flaw::Key("expected a board, found an object".into())),
                None => {
                    return Err(Flaw::Key(format!(
                        "expected a board under the key {}, found none",
                        quoted(key.as_bytes())
                    )));
                }
                Some(_) if is_repeated() => {
                    return Err(Flaw::Key(format!(
                        "expected the key {} once, found it twice",
                        quoted(key.as_bytes())
                    )));
                }
                Some(index) => index,
            };
            from = index + 1;
            let (value, text) = (
                members[index].value,
                plain(members[index].value).is_none().then(|| unescaped(members[index].value)),
            );
            escaped = escaped.or(text.as_ref().map(|_| value.offset));
            let field = plain(value).unwrap_or(Field::bare(text.as_deref().unwrap_or_default(), 0));
            if self.keys.len() == 1 {
                reader.read_field(field, Quoting::Single, false)
            } else {
                reader.read_cell(field)
            }
        }
        if reader.census.problem.is_none() { Ok(()) } else { Err(Flaw::Board(escaped)) }
    }

    fn board_fault(
        &self,
        reader: &BoardReader<'_>,
        escaped: Option<usize>,
        line: i32,
        record: &[u8],
    ) -> Fault {
        match (&reader.census.problem, escaped) {
            (Some(problem), None) => reader.fault(problem, line, record),
            _ => {
                let message = format!("expected a board of {0}×{0} cells, found other text", self.side);
                Fault::in_record(line as u64, record, escaped.unwrap_or(0), message)
            }
        }
    }
}

fn syntax_fault(error: &serde_json::Error, line: i32, record: &[u8]) -> Fault {
    let lines_above = record.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
    let offset = lines_above.map(<[u8]>::len).sum::<usize>() + error.column().saturating_sub(1);
    let reason = error.to_string();
    let reason = reason.rsplit_once(" at line ").map_or(&*reason, |(reason, _)| reason);
    let offset = offset.min(without_line_end(record).len());
    Fault::in_record(line as u64, record, offset, format!("expected JSON, found a mistake: {reason}"))
}

impl Json {
    fn learn_template(&self, text: &[u8], records: &[Range<usize>], kernel: Kernel) -> Option<Template> {
        let example = |record| {
            let (members, mut reader) = (members(record).ok()?, BoardReader::new(&self.alphabet, self.side));
            reader.trace = Some(Vec::new());
            self.read_board(&members, &mut reader).ok()?;
            let (board, others): (Vec<_>, Vec<_>) =
                members.iter().partition(|member| self.keys.iter().any(|key| *key == member.key));
            let other = |member: &&Member<'_>| {
                let slots = (0..self.wanted.len()).filter(|&slot| self.wanted[slot] == member.key).collect();
                OtherField { range: member.value.outer(), slots }
            };
            let others: Vec<_> = others.iter().map(other).collect();
            let is_usable = board.iter().all(|member| plain(member.value).is_some())
                && self
                    .wanted
                    .iter()
                    .all(|key| members.iter().filter(|member| member.key == *key).count() == 1);
            is_usable.then_some(Example { text: record, cells: reader.trace?, others })
        };
        let chosen = Template::examples(records.len(), self.side);
        let examples: Vec<_> = chosen.filter_map(|index| example(&text[records[index].clone()])).collect();

        let (first, second) = (records.first()?, records.get(1)?);
        let (record, between) = (&text[first.clone()], &text[first.end..second.start]);
        let closers = record.iter().rev().take_while(|byte| b"]}\"".contains(byte)).count();
        let has_one_comma =
            between.trim_ascii() == if self.container == Container::Array { &b","[..] } else { b"" };
        let framing = Framing {
            syntax: Syntax::Json(valid_length),
            between: between.to_vec(),
            context: if self.container == Container::Lines {
                (0, 0)
            } else {
                (if record[0] == b'{' { 1 } else { closers }, 1)
            },
            comment_signs: Vec::new(),
            doubts_empty_boards: false,
        };
        let first_cell = |record: &[u8]| {
            let mut reader = BoardReader::new(&self.alphabet, self.side);
            self.read_board(&members(record).ok()?, &mut reader).ok().map(|()| reader.cells[0])
        };
        let is_regular = has_one_comma && !between.is_empty() && skip_blank(record, 0) == 0;
        Template::learn(&examples, framing, (&self.alphabet, kernel), &first_cell).filter(|_| is_regular)
    }
}

pub fn open(
    reading: &Reading,
    container: Container,
    (text, records): (&[u8], &[Range<usize>]),
    kernel: Kernel,
) -> Opened {
    let json = Json {
        container,
        alphabet: reading.alphabet.clone(),
        side: reading.side,
        keys: reading.titles[reading.columns.clone()].to_vec(),
        wanted: reading.wanted.iter().map(|&column| reading.titles[column].clone()).collect(),
        opening: text[records[0].start],
    };
    let mut shape = Shape { structure: Structure::Json, wanted: json.wanted.len(), sampled: Vec::new() };
    for record in records.iter().filter(|_| !json.wanted.is_empty()) {
        let Ok(members) = members(&text[record.clone()]) else { continue };
        let value = members
            .iter()
            .rfind(|member| member.key == json.wanted[0])
            .map_or(&[][..], |member| member.value.text);
        shape.sampled.push(shape.text(value).into_owned());
    }
    let template = json.learn_template(text, records, kernel);
    (Box::new(json), shape, template)
}
