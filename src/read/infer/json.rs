//! Works out how a JSON file holds its records, and which keys hold the boards.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use super::evidence::Evidence;
use super::pin::spell_keys;
use super::place::Place;
use super::request::{Inferred, Refusal, Request};
use super::sample::{SAMPLE_BYTES, SAMPLE_ROWS, fault_at};
use super::sheet::{MAX_KEYS, Sheet};
use super::titles::Titles;
use super::wrappers;
use crate::batch::Structure;
use crate::error::Fault;
use crate::input::{MAX_LINE, Peek};
use crate::options::{InputFormat, Separator};
use crate::read::dataset::{Alphabet, BoardReader, Container, Field, Layout, Quoting, Rest, TextEnd};
use crate::read::json::{Extent, Next, as_field, entries, extent, members, members_keeping, unescaped};

/// Whether the user says that the input is JSON, or it starts as an object or an array does.
pub fn is_expected(start: &mut Peek<'_>, request: &Request<'_>) -> bool {
    let first = start.skip_blank(0).and_then(|first| start.line(first, 1024)).unwrap_or_default();
    let may_follow = |rest: &[u8]| rest.first().is_none_or(|next| b"{[]}\"-0123456789n".contains(next));
    let line = start.held()[first].trim_ascii();
    let starts_json = matches!(line, [b'{' | b'[', rest @ ..] if may_follow(rest.trim_ascii_start()));
    request.options.input_format.map_or(starts_json, |format| format == InputFormat::Json)
}

/// Whether a line is an object, an array or a member. A separator would cut boards out of its middle.
pub fn is_json_line(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let is_next_field = |rest: &[u8]| {
        rest.iter().find(|byte| !b", \t".contains(byte)).is_some_and(|byte| !b"{}]".contains(byte))
    };
    match line.strip_suffix(b",").unwrap_or(line) {
        // A table's first column may hold objects.
        value @ ([b'{', b'"' | b'\'', ..] | [b'[', b'{', ..]) => {
            !matches!(extent(value), Extent::Length(end) if is_next_field(&value[end..]))
        }
        array @ [b'[', ..] => members(array, |_, _| ()).is_ok(),
        member @ [b'"', ..] => {
            matches!(extent(member), Extent::Length(key) if member[key..].starts_with(b":"))
        }
        _ => false,
    }
}

/// Whether the input is one line of JSON. That holds no table, and looking for one could take seconds.
pub fn is_one_line(start: &Peek<'_>) -> bool {
    let text = start.held().trim_ascii();
    !text.contains(&b'\n') && is_json_line(text)
}

/// The first record, if the input is JSON and that is well formed.
pub fn first_record<'a>(start: &'a mut Peek<'_>, request: &Request<'_>) -> Option<Field<'a>> {
    let first = start.skip_blank(0).filter(|_| is_expected(start, request))?;
    let container = container(start, first, request).0;
    let record = records(start, container, first).ok()?.into_iter().next()?;
    Some(Field::bare(&start.held()[record], 0)).filter(|record| members(record.text, |_, _| ()).is_ok())
}

pub fn infer(start: &mut Peek<'_>, request: &Request<'_>) -> Result<Inferred, Refusal> {
    let first = start.skip_blank(0).ok_or(Refusal::NoBoard)?;
    let (container, is_also_a_board) = container(start, first, request);
    let records = records(start, container, first)?;
    let (first, held, alphabet) = (records.first().ok_or(Refusal::NoBoard)?, start.held(), &request.alphabet);
    let (keys, rows) =
        tabulate(records.iter().map(|record| &held[record.clone()]), request.needs.move_column());
    // The first record may lack a key, so a usual one gives the cells their order.
    let mut by_size: Vec<_> = rows.iter().collect();
    by_size.sort_by_cached_key(|row| row.iter().flatten().count());
    let size = by_size.get(rows.len() / 2).ok_or(Refusal::NoBoard)?.iter().flatten().count();
    let usual = by_size[by_size.partition_point(|row| row.iter().flatten().count() < size)];
    let place =
        |column: usize| usual.get(column).copied().flatten().map_or(MAX_LINE + column, |value| value.offset);
    let (titles, mut sheet) = (&Titles::placed(keys, place), Sheet::new(alphabet));
    for row in &rows {
        // A key that a record lacks is no blank cell.
        let texts: Vec<_> = row
            .iter()
            .map(|value| value.map_or(b"(missing)".into(), |value| text(value, alphabet)))
            .collect();
        sheet.push_row(texts.iter().map(|text| (Field::bare(text, 0), Quoting::Single)), Separator::None);
    }
    let texts = &|row: usize, column: usize| {
        rows[row].get(column).copied().flatten().map_or(Vec::new(), |value| unescaped(value).into())
    };
    let found = &request.candidates(&sheet, titles, texts).ok_or(Refusal::NoBoard)?;
    let (record, Place { columns, side }) = (Field::bare(&held[first.clone()], 0), &found.places[0]);
    let (key, is_free) = (&titles.list[columns.0[0].start], !request.names_columns());
    let is_alone = is_free && records.len() == 1 && container != Container::Array && !key.is_empty();
    let inside = is_alone.then(|| wrappers::collection(record, 2, found.places.len() > 1, 0)).flatten();
    let is_wrapper = inside.as_ref().is_some_and(|inside| inside.has_objects || found.places.len() > 2);
    let is_under_board =
        || key.len() >= 9 && wrappers::board_keys(record).iter().any(|board| key.contains(board));
    if is_wrapper || is_alone && wrappers::is_by_columns(record) || is_free && is_under_board() {
        return Err(Refusal::NoBoard);
    }
    let (at, boards) = (&|message| fault_at(start, first.start, message), &sheet.boards_in(columns, *side));
    let spell = &|columns: &_| spell_keys(columns, &titles.list);
    let evidence = Evidence { found, titles, sheet: &sheet, boards, texts, at, spell };
    let mut inferred = request.choose(Layout::Json(container), Structure::Json, evidence)?;
    if let Some(inside) = inside {
        let message = "the file is judged as one game, but holds a list of other boards";
        inferred.doubts.push(at(message.into()).with_hint(&*inside.remedy()));
    } else if is_also_a_board && is_free {
        let message = "each item of the array is judged as a board, but the array could be one larger board";
        let hint = "for that reading, pass a --win-length above 3; to silence this, pass --columns 1";
        inferred.doubts.push(at(message.into()).with_hint(hint));
    }
    Ok(Inferred { other_rows: rows.len() - boards.len(), records, ..inferred })
}

/// A value as the text that a table would hold.
fn text<'a>(value: Field<'a>, alphabet: &Alphabet) -> Cow<'a, [u8]> {
    as_field(value, alphabet).map_or_else(|| unescaped(value), |field| field.text.into())
}

/// How the records are held, and whether a top-level array of boards is itself a board.
pub fn container(start: &mut Peek<'_>, first: usize, request: &Request<'_>) -> (Container, bool) {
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
    let side = |value: Field<'_>| side_of(value, &request.alphabet);
    // The first item may be damaged, or a row of the one board.
    let item_side =
        entries(Field::bare(text, 0)).take(if is_array { 8 } else { 0 }).find_map(|(_, item)| side(item));
    let is_board = length.is_some_and(|length| side(Field::bare(&text[..length], 0)).is_some());
    let holds_boards = item_side
        .is_some_and(|side| !is_board || request.options.win_length.is_none_or(|length| length <= side));
    if is_array && is_alone && (holds_boards || !is_board && (length.is_none() || text.len() > 1 << 10)) {
        return (Container::Array, is_board);
    }
    // A damaged first line does not close, but then the next line starts a record of its own.
    let second_line =
        memchr::memchr(b'\n', &text[..length.unwrap_or(text.len())]).map(|end| text.get(end + 1));
    let is_whole = || length.is_some_and(|length| is_board || members(&text[..length], |_, _| ()).is_ok());
    let spans_lines = second_line.is_some_and(|next| next != Some(&text[0]) || is_whole());
    (if spans_lines { Container::Sequence } else { Container::Lines }, false)
}

fn side_of(value: Field<'_>, alphabet: &Alphabet) -> Option<usize> {
    let mut reader = BoardReader::new(alphabet, 0);
    reader.measure(Field::bare(&text(value, alphabet), 0), Quoting::Single).then_some(reader.side)
}

/// Holds up to `length` bytes. False if there were no more.
fn hold(start: &mut Peek<'_>, length: usize) -> bool {
    let before = start.held().len();
    while start.held().len() < length.min(MAX_LINE + (2 << 20)).max(before + 1) && start.more() {}
    start.held().len() > before
}

/// Where the first records lie.
pub fn records(
    start: &mut Peek<'_>,
    container: Container,
    mut at: usize,
) -> Result<Vec<Range<usize>>, Fault> {
    let (mut records, mut stage, mut ending) = (Vec::new(), container.start(), TextEnd::Cut);
    while records.len() < SAMPLE_ROWS && at < SAMPLE_BYTES / 2 {
        let text = &start.held()[at..];
        let rest = Rest::new(text, if text.len() > MAX_LINE { TextEnd::Limit } else { ending });
        match container.next(stage, rest) {
            Some(Next::Gap(length, next)) => (at, stage) = (at + length, next),
            Some(Next::Record(record, length, next)) => {
                records.push(at..at + record);
                (at, stage) = (at + length, next);
            }
            Some(Next::Broken(offset, message)) if records.is_empty() => {
                return Err(fault_at(start, at + offset, message));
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
/// An object under the `move_key` is one value.
pub fn tabulate<'a>(
    records: impl Iterator<Item = &'a [u8]>,
    move_key: Option<&str>,
) -> (Vec<String>, Vec<Vec<Option<Field<'a>>>>) {
    let (mut keys, mut columns, mut rows, mut values) = (Vec::new(), HashMap::new(), Vec::new(), 0);
    for record in records {
        let (mut row, mut next) = (Vec::new(), 0);
        let visit = |key: &str, value| {
            // Keys mostly come in the same order, which saves looking them up.
            let known = if keys.get(next).is_some_and(|known| known == key) {
                Some(next)
            } else {
                columns.get(key).copied()
            };
            let column = known.unwrap_or(keys.len());
            if column < MAX_KEYS {
                keys.extend(
                    known
                        .is_none()
                        .then(|| key.to_owned())
                        .inspect(|key| _ = columns.insert(key.clone(), column)),
                );
                row.resize(row.len().max(column + 1), None);
                (row[column], next) = (Some(value), column + 1);
            }
        };
        let is_move = |key: &str| move_key.is_some_and(|name| name.eq_ignore_ascii_case(key));
        if values <= 64 * MAX_KEYS && members_keeping(record, is_move, visit).is_ok() {
            values += row.len();
            rows.push(row);
        }
    }
    (keys, rows)
}

#[cfg(test)]
mod tests {
    use crate::read::infer::tests::{assert_infers, assert_with, numbers};

    #[test]
    fn is_json_line_is_never_a_row_of_a_table() {
        assert_infers("[7, \"XO.......\", 1]\n[8, \"XO.......\", 1]\n", "refused");
        assert_infers("// games\n{\"id\": 1, \"board\": \"XO.......\" }\n", "found JSON below other lines");
        assert_with(&numbers(), "[ 1 -1  0  0  0  0  0  0  0]\n", "--input-format table");
    }

    #[test]
    fn container_is_an_array_if_any_first_item_is_a_board() {
        assert_infers(r#"["XX?OO....","XXXOO....","XO......."]"#, "--input-format json --columns 1.");
        assert_infers(&format!("[{}]", [r#""XO.......""#; 9].join(",")), "doubt: each item");
    }

    #[test]
    fn a_table_may_stand_below_an_object_or_beside_objects() {
        assert_infers("{\"seed\":1}\n1,XO.......\n2,XO.......\n", "--input-format table");
        assert_infers("meta\tboard\n{\"t\":\"a\"}\tXO.......\n", "--separator tab --header 1 --columns 2.");
        assert_infers("{\"t\":1}|XO.......\n", "--separator | --header none --columns 2.");
    }
}
