//! JSON Lines and JSON arrays: tables whose columns are keys.

mod container;
mod examples;
mod extent;
mod members;

use std::collections::BTreeMap;
use std::ops::Range;

use memchr::{memchr_iter, memrchr};

pub use container::Next;
pub use extent::{Extent, extent};
pub use members::{as_field, entries, members, members_keeping, unescaped};

use super::dataset::{
    Alphabet, BoardReader, Container, Field, Quoting, Reading, RecordParser, Rest, Stage, Taken, Template,
    with_hidden_cause,
};
use super::moves::{MoveFields, MoveReader, are_named_alike, left_out};
use super::part::Part;
use crate::batch::{Edit, EditKind, PlaneBoards, Span};
use crate::error::Fault;
use crate::simd::Kernel;
use crate::text::{self, quoted, without_line_end};

/// How many places at a block's start are tried as its first record.
const GUESSES: usize = 256;

pub struct Json {
    container: Container,
    side: usize,
    /// `None` if the records are boards.
    games: Option<MoveReader>,
    /// The key of the board or the list; or one for each cell, numbered in the sample's order; or one for each move.
    keys: BTreeMap<String, usize>,
    wanted: Vec<String>,
    /// The byte that the sample's records start with.
    opening: u8,
    /// Whether the job copies the records.
    is_copied: bool,
}

/// Why a record is no game.
enum BadRecord {
    Syntax(serde_json::Error),
    /// A message, and the offset that it is about.
    Value(String, usize),
    /// The board's reader knows the problem.
    Board,
}

impl RecordParser for Json {
    fn start(&self) -> Stage {
        self.container.start()
    }

    fn guess_start(&self, block: &[u8], reader: &mut BoardReader<'_>) -> Option<usize> {
        if self.container == Container::Lines {
            return memchr::memchr(b'\n', block).map(|end| end + 1);
        }
        memchr_iter(self.opening, block).take(GUESSES + self.side).find(|&start| {
            let Extent::Length(length) = extent(&block[start..]) else { return false };
            let record = &block[start..start + length];
            self.values(record, |_, _| ())
                .is_ok_and(|values| self.games.is_some() || self.read_board(values, reader).is_ok())
        })
    }

    fn read_record(
        &self,
        stage: &mut Stage,
        rest: Rest<'_>,
        reader: &mut BoardReader<'_>,
        out: &mut Part<PlaneBoards>,
    ) -> Option<Taken> {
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
                (&[][..], length)
            }
            Next::Record(record, length, next) => {
                *stage = next;
                (&rest.text[..record], length)
            }
            Next::Broken(offset, message) => {
                let shown = &rest.text[..=offset];
                let fault = with_hidden_cause(
                    Fault::in_record(line as u64, shown, offset, message),
                    &rest.text[offset..rest.text.len().min(offset + 3)],
                );
                out.notes.fatal_in_file(out.len(), placed(fault));
                return Some(rest.first(offset));
            }
        };
        // An array's bracket on a line of its own.
        let gap = &rest.text[record.len()..length];
        out.notes.account.passed_over +=
            u64::from((gap.starts_with(b"[") || gap.ends_with(b"]")) && gap.contains(&b'\n'));
        if record.is_empty() {
            return Some(rest.first(length));
        }

        let (span, fields) = (start..start + record.len(), out.boards.fields.len());
        out.boards.fields.resize(fields + self.wanted.len(), Span::default());
        let run_key = self.keys.keys().next().filter(|_| self.games.is_some_and(|games| games.is_run));
        let (mut stray_move, mut repeated) = (None, None);
        let values = self.values(record, |key, value| {
            if stray_move.is_none() && run_key.is_some_and(|run_key| are_named_alike(run_key, key)) {
                stray_move = Some((key.to_owned(), value.offset));
            }
            for (slot, _) in
                out.boards.fields[fields..].iter_mut().zip(&self.wanted).filter(|(_, wanted)| *wanted == key)
            {
                if slot.end == 0 {
                    *slot = Span::new(start + value.offset..start + value.inner().end);
                } else {
                    repeated = repeated.or(Some(value.offset));
                }
            }
        });
        if let Some(offset) = repeated {
            let message = "a key that is audited stands twice, and only its first value is read, here and perhaps below";
            out.notes.warn(out.len(), message, |message| {
                placed(Fault::in_record(line as u64, record, offset, message))
            });
        }
        if let Some((key, offset)) = stray_move {
            let warning =
                left_out(&key, |message| placed(Fault::in_record(line as u64, record, offset, message)));
            out.notes.warn(out.len(), warning.message(), |_| warning.clone());
        }
        let result = values.and_then(|values| match self.games {
            Some(games) => {
                move_fields(&values).map(|fields| games.push(fields, (record, start), out, placed))
            }
            None => {
                self.read_board(values, reader).map(|()| reader.push_to(&mut out.boards, line, span.clone()))
            }
        });
        let Err(flaw) = result else { return Some(rest.first(length)) };
        if matches!(flaw, BadRecord::Syntax(_)) {
            out.boards.edits.push(Edit { span: Span::new(span.clone()), kind: EditKind::Garbled });
        }
        out.push_invalid(span, || {
            let fault = match (flaw, &reader.problem) {
                (BadRecord::Syntax(error), _) => syntax_fault(&error, line, record),
                (BadRecord::Value(message, offset), _) => {
                    Fault::in_record(line as u64, record, offset, message)
                }
                (BadRecord::Board, problem) => {
                    reader.fault(problem.as_ref().expect("the board has a problem"), line, record)
                }
            };
            placed(with_hidden_cause(fault, record))
        });
        Some(rest.first(length))
    }

    fn template(
        &self,
        text: &[u8],
        records: &[Range<usize>],
        alphabet: &Alphabet,
        kernel: Kernel,
    ) -> Option<Template> {
        self.learn(text, records, alphabet, kernel)
    }

    fn unfinished(&self, stage: Stage) -> Option<&'static str> {
        (self.container == Container::Array && stage == Stage::Among)
            .then_some("expected the array's `]`, found the end of the input")
    }
}

impl Json {
    pub fn new(reading: &Reading, container: Container, opening: u8, is_copied: bool) -> Self {
        let key = |column: usize| reading.titles[column].clone();
        let games = MoveReader::of(reading);
        let columns = if games.is_some() { reading.columns.clone() } else { reading.columns.sorted() };
        let keys = columns.iter().map(key).zip(0..).collect();
        Self {
            container,
            games,
            side: reading.variant.side(),
            keys,
            wanted: reading.wanted.iter().copied().map(key).collect(),
            opening,
            is_copied,
        }
    }

    /// The values of a record's board or moves, by the numbers of their keys. Its other members go to `other`.
    fn values<'a>(
        &self,
        record: &'a [u8],
        mut other: impl FnMut(&str, Field<'a>),
    ) -> Result<Vec<Option<Field<'a>>>, BadRecord> {
        let (mut values, mut repeated) = (vec![None; self.keys.len()], None);
        let visit = |key: &str, value| match self.keys.get(key) {
            Some(&at) => repeated = repeated.or(values[at].replace(value).and(Some(at))),
            None => other(key, value),
        };
        members_keeping(record, |key| self.wanted.iter().any(|wanted| wanted == key), visit)
            .map_err(BadRecord::Syntax)?;
        // Spark leaves out the keys whose values are null, so a game may lack those of its padding.
        let is_padded = self.games.is_some() && values.iter().any(Option::is_some);
        let Some(at) = repeated.or(values.iter().position(Option::is_none).filter(|_| !is_padded)) else {
            return Ok(values);
        };
        let key =
            self.keys.iter().find(|&(_, &other)| other == at).map_or(&[][..], |(key, _)| key.as_bytes());
        let wanted = if self.games.is_some() { "moves" } else { "a board" };
        let message = match repeated {
            Some(_) => format!("expected the key {} once, found it twice", quoted(key)),
            None if key.is_empty() => format!("expected {wanted}, found an object"),
            None => format!("expected {wanted} under the key {}, found none", quoted(key)),
        };
        Err(BadRecord::Value(message, 0))
    }

    fn read_board(
        &self,
        values: Vec<Option<Field<'_>>>,
        reader: &mut BoardReader<'_>,
    ) -> Result<(), BadRecord> {
        let mut escaped = None;
        reader.clear();
        for value in values.into_iter().flatten() {
            let field = as_field(value, reader.alphabet);
            let text = if field.is_none() { unescaped(value) } else { Default::default() };
            escaped = escaped.or(field.is_none().then_some(value.offset));
            match (field.unwrap_or(Field::bare(&text, 0)), self.keys.len()) {
                (board, 1) => reader.read_field(board, Quoting::Single, false),
                (cell, _) => reader.read_cell(cell),
            }
            // Resolving escapes loses the offsets, for faults and for the fast path.
            if field.is_none()
                && let Some(trace) = reader.trace.take()
            {
                reader.trace = examples::before_unescaping(trace, value).filter(|_| self.keys.len() == 1);
            }
        }
        match (&reader.problem, escaped) {
            (None, _) => Ok(()),
            (Some(_), None) => Err(BadRecord::Board),
            (Some(_), Some(offset)) => Err(BadRecord::Value(
                format!("expected a board of {0}×{0} cells, found other text", self.side),
                offset,
            )),
        }
    }
}

/// A value as the field that a table would hold, but with its escapes, so that offsets hold.
pub fn as_move_field(value: Option<Field<'_>>) -> (Field<'_>, Quoting) {
    let value = value.unwrap_or(Field::bare(b"", 0));
    (if value.text.starts_with(b"\"") { value.inside(1, 1) } else { value }, Quoting::Single)
}

fn move_fields<'a>(values: &[Option<Field<'a>>]) -> Result<impl MoveFields<'a>, BadRecord> {
    if let [Some(Field { text: [b'-' | b'0'..=b'9', ..], offset, .. })] = *values {
        let message =
            "expected a list of moves, found a number, which would lose a leading 0; write it as a string";
        return Err(BadRecord::Value(message.into(), offset));
    }
    Ok(values.iter().copied().map(as_move_field))
}

fn syntax_fault(error: &serde_json::Error, line: i32, record: &[u8]) -> Fault {
    let lines_above = record.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
    let offset = lines_above.map(<[u8]>::len).sum::<usize>() + error.column().saturating_sub(1);
    let reason = error.to_string();
    let reason = reason.rsplit_once(" at line ").map_or(&*reason, |(reason, _)| reason);
    let offset = offset.min(without_line_end(record).len());
    Fault::in_record(line as u64, record, offset, format!("expected JSON, found a mistake: {reason}"))
}
