//! Works out how a JSON file holds its records, and which keys hold the boards.

use std::collections::HashMap;
use std::ops::Range;

use super::Inferred;
use super::place::Place;
use super::request::{Choice, Refusal, Request};
use super::sample::{SAMPLE_BYTES, SAMPLE_ROWS};
use super::sheet::Sheet;
use super::titles::Titles;
use crate::error::Fault;
use crate::input::{MAX_LINE, Peek};
use crate::read::dataset::{Alphabet, BoardReader, Field, Quoting, Rest, Stage, TextEnd};
use crate::read::json::{Extent, Member, Next, extent, members, plain, unescaped};
use crate::read::reading::{Container, Layout, Reading};
use crate::text::{printable, shell_word};

/// Keys past this many are not looked at.
const MAX_KEYS: usize = 4096;

/// Whether the first line that is not blank starts as an object or an array does.
pub fn looks_like_json(line: &[u8]) -> bool {
    let [b'{' | b'[', rest @ ..] = line.trim_ascii() else { return false };
    rest.trim_ascii_start().first().is_none_or(|next| b"{[]}\"-0123456789n".contains(next))
}

pub fn infer(start: &mut Peek<'_>, request: &Request<'_>) -> Result<Inferred, Refusal> {
    let first = start.skip_blank(0).ok_or(Refusal::NoBoard)?;
    let (container, is_also_a_board) = container(start, first, request);
    let ranges = sample(start, container, first)?;
    let (text, alphabet) = (start.held(), &request.alphabet);
    let at = |message: String| {
        let offset = ranges.first().map_or(first, |record| record.start);
        let line_start = memchr::memrchr(b'\n', &text[..offset]).map_or(0, |end| end + 1);
        Fault::in_record(start.line_number(offset), &text[line_start..], offset - line_start, message)
    };

    let (titles, rows) = tabulate(ranges.iter().map(|range| &text[range.clone()]));
    let mut sheet = Sheet::new(alphabet);
    for row in &rows {
        let texts: Vec<_> = row
            .iter()
            .map(|value| value.and_then(|value| plain(value).is_none().then(|| unescaped(value))))
            .collect();
        // A key that a record lacks is no blank cell.
        let fields = row.iter().zip(&texts).map(|(value, text)| match text {
            Some(text) => Field::bare(text, 0),
            None => value.and_then(plain).unwrap_or(Field::bare(b"(missing)", 0)),
        });
        sheet.push_row(fields.map(|field| (field, Quoting::Single)));
    }
    let value = |row: usize, column: usize| {
        rows[row].get(column).copied().flatten().map_or(&[][..], |value| value.text)
    };
    let found = request
        .candidates(&sheet, &titles, &|row, column| value(row, column).to_vec())
        .ok_or(Refusal::NoBoard)?;
    let key = |column: usize| printable(titles.0[column].as_bytes(), 200);
    let name = |Place { columns, .. }: &Place| {
        let name = if columns.len() == 1 {
            key(columns.start)
        } else {
            format!("{}..{}", key(columns.start), key(columns.end - 1))
        };
        let is_number = name.chars().all(|character| character.is_ascii_digit() || ".-".contains(character));
        if is_number { format!("{}-{}", columns.start + 1, columns.end) } else { shell_word(&name) }
    };
    let Choice { place, win_length, wanted, doubt } =
        request.choose(&found, (&titles, titles.0.len()), &name, &at)?;

    let mut doubts = Vec::from_iter(doubt);
    if is_also_a_board {
        let message = "each item of the array is judged as a board, but the array could be one larger board";
        doubts.push(
            at(message.into()).with_hint("for that reading, pass --win-length, or put the array in another"),
        );
    }
    if request.appends() && titles.0.iter().any(|title| title == "verdict") {
        doubts.push(at("the records already have a key `verdict`, and will have two".into()));
    }
    let (layout, alphabet, side) = (Layout::Json(container), alphabet.clone(), place.side);
    let reading =
        Reading { layout, alphabet, side, win_length, columns: place.columns, wanted, titles: titles.0 };
    Ok(Inferred { reading, doubts, records: ranges })
}

/// How the records are held, and whether a top-level array of boards is itself a board.
fn container(start: &mut Peek<'_>, first: usize, request: &Request<'_>) -> (Container, bool) {
    let is_array = start.held()[first] == b'[';
    let item = if is_array { start.skip_blank(first + 1) } else { None };
    if item.is_some_and(|item| start.held()[item] == b'{') {
        return (Container::Array, false);
    }
    let length = loop {
        let held = start.held().len();
        match extent(&start.held()[first..]) {
            Extent::Length(length) => break Some(length),
            Extent::Unfinished if held - first <= MAX_LINE && hold(start, 2 * held) => {}
            Extent::Unfinished | Extent::TooDeep(_) => break None,
        }
    };
    let is_alone = length.is_none_or(|length| start.skip_blank(first + length).is_none());
    let text = &start.held()[first..];
    let side = |text: &[u8]| side_of(text, &request.alphabet);
    let item_side = item.and_then(|item| match extent(&text[item - first..]) {
        Extent::Length(length) => side(&text[item - first..][..length]),
        Extent::Unfinished | Extent::TooDeep(_) => None,
    });
    let is_board = length.is_some_and(|length| side(&text[..length]).is_some());
    let holds_boards = item_side
        .is_some_and(|side| !is_board || request.options.win_length.is_none_or(|length| length <= side));
    if is_array && is_alone && (holds_boards || !is_board && (length.is_none() || text.len() > 1 << 10)) {
        return (Container::Array, is_board);
    }
    // A damaged first line does not close, but then the next line starts a record of its own.
    let second_line =
        memchr::memchr(b'\n', &text[..length.unwrap_or(text.len())]).map(|end| text.get(end + 1));
    let spans_lines = second_line.is_some_and(|next| next != Some(&text[0]) || length.is_some() && is_board);
    (if spans_lines { Container::Sequence } else { Container::Lines }, false)
}

/// Holds up to `length` bytes. False if there were no more.
fn hold(start: &mut Peek<'_>, length: usize) -> bool {
    let before = start.held().len();
    while start.held().len() < length.min(MAX_LINE + (2 << 20)).max(before + 1) && start.more() {}
    start.held().len() > before
}

fn side_of(value: &[u8], alphabet: &Alphabet) -> Option<usize> {
    let (value, mut reader) = (Field::bare(value, 0), BoardReader::new(alphabet, 0));
    let text = plain(value).is_none().then(|| unescaped(value));
    let field = plain(value).unwrap_or(Field::bare(text.as_deref().unwrap_or_default(), 0));
    reader.measure(field, Quoting::Single).then_some(reader.side)
}

/// Where the first records lie.
fn sample(start: &mut Peek<'_>, container: Container, mut at: usize) -> Result<Vec<Range<usize>>, Fault> {
    let mut stage = if container == Container::Array { Stage::Before(0) } else { Stage::Among };
    let (mut records, mut ending) = (Vec::new(), TextEnd::Cut);
    while records.len() < SAMPLE_ROWS && at < SAMPLE_BYTES / 2 {
        let text = &start.held()[at..];
        let rest =
            Rest { text, before: &[], ending: if text.len() > MAX_LINE { TextEnd::Limit } else { ending } };
        match container.next(stage, rest) {
            Some(Next::Gap(length, next)) => (at, stage) = (at + length, next),
            Some(Next::Record(record, length, next)) => {
                records.push(at..at + record);
                (at, stage) = (at + length, next);
            }
            Some(Next::Broken(offset, message)) if records.is_empty() => {
                let line_start = memchr::memrchr(b'\n', &start.held()[..at]).map_or(0, |end| end + 1);
                let shown = &start.held()[line_start..=at + offset];
                return Err(Fault::in_record(
                    start.line_number(at),
                    shown,
                    at + offset - line_start,
                    message,
                ));
            }
            None if ending == TextEnd::Cut => {
                let wanted = at + 2 * text.len();
                ending = if hold(start, wanted) { TextEnd::Cut } else { TextEnd::Input };
            }
            Some(Next::Broken(..)) | None => break,
        }
    }
    Ok(records)
}

/// The keys in the order in which they first occur, and the values of each well-formed record by key.
fn tabulate<'a>(records: impl Iterator<Item = &'a [u8]>) -> (Titles, Vec<Vec<Option<Field<'a>>>>) {
    let (mut titles, mut columns, mut rows) = (Titles::default(), HashMap::new(), Vec::new());
    let mut values = 0;
    for members in records.filter_map(|record| members(record).ok()) {
        let mut row = Vec::new();
        for (index, Member { key, value }) in members.into_iter().enumerate() {
            let known = if titles.0.get(index).is_some_and(|title| *title == key) {
                Some(index)
            } else {
                columns.get(&key).copied()
            };
            let column = known.unwrap_or(titles.0.len());
            if column < MAX_KEYS {
                if known.is_none() {
                    titles.0.push(key.to_string());
                    columns.insert(key, column);
                }
                row.resize(row.len().max(column + 1), None);
                row[column] = Some(value);
            }
        }
        values += row.len();
        rows.push(row);
        if values > 64 * MAX_KEYS {
            break;
        }
    }
    (titles, rows)
}
