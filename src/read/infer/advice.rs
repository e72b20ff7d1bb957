//! Says why an input is no dataset, and gives the whole remedy.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::json::looks_like_json;
use super::request::Refusal;
use crate::error::Fault;
use crate::input::Peek;
use crate::options::{InputFormat, Options};
use crate::read::dataset::side_for;
use crate::text::{printable, shell_word};

/// How much of the input an alphabet is guessed from.
const GLANCE: usize = 256 << 10;

const USE_PYTHON: &str =
    "load it in Python and judge the array with the `xojudge` package, or save it as CSV";

/// Binary data is told from its first bytes, before a sample is waited for.
pub fn refuse_binary(start: &mut Peek<'_>) -> Result<(), Fault> {
    let offset = start.held().len() - start.held().trim_ascii_start().len();
    let line = start.line(offset, 1024).map_or(&[][..], |line| &start.held()[line]).trim_ascii_end();
    let utf16 = (
        "what looks like UTF-16 without a byte-order mark",
        "save the file as UTF-8, or convert it with `iconv`",
    );
    let (found, hint) = match line {
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => ("a NumPy file", USE_PYTHON),
        [b'P', b'A', b'R', b'1', next, ..] if next.is_ascii_control() => ("a Parquet file", USE_PYTHON),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => ("an Excel file", USE_PYTHON),
        [a, 0, b, 0, ..] | [0, a, 0, b, ..] if a.is_ascii() && b.is_ascii() && a | b != 0 => utf16,
        [a, 0] | [0, a] | [a, 0, b'\r', 0] if a.is_ascii_digit() => utf16,
        _ if line.contains(&0) => ("binary data", "xojudge reads text, plain or packed with gzip or zstd"),
        _ => return Ok(()),
    };
    let line = line.to_vec();
    Err(Fault::in_line(start.line_number(offset), &line, 0, format!("expected games, found {found}"))
        .with_hint(hint))
}

/// Tells whether the input could be read with other options.
type Retry<'a> = &'a dyn Fn(&mut Peek<'_>, &Options) -> Result<(), Refusal>;

pub fn explain(refusal: Refusal, start: &mut Peek<'_>, options: &Options, retry: Retry<'_>) -> Fault {
    match refusal {
        Refusal::Fault(fault) => fault,
        Refusal::Unsure { seen, readings } => seen.with_hint(&*remedy(&readings)),
        Refusal::NoBoard => {
            let text = start.held()[..start.held().len().min(GLANCE)].to_vec();
            let offset = text.len() - text.trim_ascii_start().len();
            let at = |start: &Peek<'_>, message: String| {
                Fault::in_record(start.line_number(offset), &text[offset..], 0, message)
            };
            if options.symbols.is_some()
                && retry(start, &Options { symbols: None, ..options.clone() }).is_ok()
            {
                return at(start, "expected cells of those --symbols, found x and o".into())
                    .with_hint("leave out --symbols");
            }
            for symbols in alphabets(&text) {
                let readings =
                    match retry(start, &Options { symbols: Some(symbols.clone()), ..options.clone() }) {
                        Ok(()) => vec![String::new()],
                        Err(Refusal::Unsure { readings, .. }) => readings,
                        Err(Refusal::NoBoard | Refusal::Fault(_)) => continue,
                    };
                let [x, o, empty] = symbols.map(|symbol| printable(symbol.as_bytes(), 40));
                let option =
                    |x: &str, o: &str| format!("--symbols {}", shell_word(&format!("{x},{o},{empty}")));
                let readings: Vec<_> = readings
                    .iter()
                    .map(|rest| format!("{} {rest}", option(&x, &o)).trim().to_owned())
                    .collect();
                let wanted = if options.symbols.is_some() { "those --symbols" } else { "x and o" };
                let hint = format!(
                    "{}\nthat takes {x} for X; if X is {o}, it is {}{}",
                    remedy(&readings),
                    option(&o, &x),
                    complete_hint(&text)
                );
                return at(
                    start,
                    format!(
                        "expected cells of {wanted}, found {x}, {o} and {}",
                        if empty.is_empty() { "blanks" } else { &empty }
                    ),
                )
                .with_hint(&*hint);
            }
            let expected = if matches!(options.format(), Ok(None)) {
                "a count, a header `n g` or a table of boards"
            } else {
                "a table of boards"
            };
            at(start, format!("expected {expected}, found no board")).with_hint(no_board_hint(&text, options))
        }
    }
}

fn remedy(readings: &[String]) -> String {
    let length = if readings.iter().any(|reading| reading.contains("--win-length")) {
        "\n--win-length is how many cells in a line win, which the file does not say"
    } else {
        ""
    };
    match readings {
        [only] => format!("pass {only}{length}"),
        _ => format!("pass one of these, the likeliest first:\n  {}{length}", readings.join("\n  ")),
    }
}

/// Nine ones and zeros on each line may as well be full boards.
fn complete_hint(text: &[u8]) -> &'static str {
    let digits = |line: &[u8]| line.iter().filter(|byte| byte.is_ascii_digit()).count();
    let mut lines = text.split(|&byte| byte == b'\n').filter(|line| digits(line) > 0).take(100);
    let first = lines.next().unwrap_or_default();
    let is_full = |line: &[u8]| digits(line) == 9 && line.iter().all(|byte| b"01,; \t\r".contains(byte));
    let after_count =
        first.iter().position(|byte| !byte.is_ascii_digit()).map_or(&[][..], |end| &first[end..]);
    match lines.all(is_full) {
        true if is_full(first) => "\nfor full boards of the Complete puzzle with no count, pass --no-count",
        true if is_full(after_count) && !after_count[1..].iter().any(|byte| b",; \t".contains(byte)) => {
            "\nfor a count and boards of the Complete puzzle, pass --input-format complete"
        }
        _ => "",
    }
}

fn no_board_hint(text: &[u8], options: &Options) -> &'static str {
    let mut lines = text.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
    if options.columns.is_some() || options.column_titles.is_some() {
        "no row has a board in those --columns; numbers count from 1"
    } else if options.symbols.is_some() {
        "no columns hold those --symbols in most rows; check them, or name the board's columns with --columns"
    } else if options.input_format == Some(InputFormat::Json)
        || lines.clone().next().is_some_and(looks_like_json)
    {
        "a JSON record is a board, or an object that holds one; to take records out of a wrapper, use `jq -c '.KEY[]'`"
    } else if options.input_format == Some(InputFormat::Grid) {
        "a grid is n lines of n cells, side by side or divided by spaces, commas or `|`"
    } else if options.input_format.is_none() && lines.nth(1).is_none() {
        "if this line is a table's header, no boards follow it; otherwise name the format with --input-format"
    } else if options.input_format.is_none() {
        "name the format with --input-format to learn what is wrong with it"
    } else {
        "a board is n² adjacent columns, or one field of n² cells; if fewer than half of the rows have one, \
         name its place with --columns"
    }
}

/// X, O and the empty cell, if the commonest words of `text` are its cells, or its commonest characters.
fn alphabets(text: &[u8]) -> Vec<[String; 3]> {
    let text = String::from_utf8_lossy(text).replace("\\n", "/");
    let is_divider = |character: char| character.is_whitespace() || ",;|/:\"'[](){}".contains(character);
    let records: Vec<Vec<&str>> = text
        .split(['\n', '}'])
        .map(|record| record.split(is_divider).filter(|word| !word.is_empty()).collect())
        .collect();
    let by_value = |word: &&str| {
        word.parse::<f64>()
            .ok()
            .filter(|_| word.len() < 32 && side_for(word.len()).is_none() || word.contains('.'))
            .map_or(word.to_string(), |value| (value + 0.0).to_string())
    };
    let words =
        records.iter().map(|words| words.iter().map(by_value).filter(|word| word.len() <= 8).collect());
    let characters = records.iter().map(|words| {
        let is_cells = |word: &&&str| {
            side_for(word.chars().count()).is_some()
                || words.iter().filter(|other| other.len() == word.len()).count() >= word.len()
                    && word.len() > 2
                || words.len() == 1
        };
        words.iter().filter(is_cells).flat_map(|word| word.chars().map(String::from)).collect()
    });
    [likely_symbols(words.collect()), likely_symbols(characters.collect())].into_iter().flatten().collect()
}

/// The players have about as many marks as each other, so the symbol left over is the empty cell.
fn likely_symbols(records: Vec<Vec<String>>) -> Vec<[String; 3]> {
    let mut counts = HashMap::new();
    records.iter().flatten().for_each(|symbol| *counts.entry(symbol.as_str()).or_insert(0_usize) += 1);
    let mut commonest: Vec<_> = counts.into_iter().collect();
    // The usual numbers win a tie, as in a single row.
    commonest.sort_by_key(|&(symbol, count)| {
        (Reverse(count), symbol.parse::<i8>().map_or(u8::MAX, i8::unsigned_abs), symbol)
    });
    let is_common = |&&(_, count): &&(&str, usize)| 20 * count >= commonest[0].1;
    let common: Vec<_> = commonest.iter().filter(is_common).map(|&(symbol, _)| symbol).take(5).collect();
    let triples: Vec<[&str; 3]> = match common[..] {
        [] | [_] => Vec::new(),
        ["0", "1"] | ["1", "0"] => vec![["1", "-1", "0"]],
        [one, other] => vec![[one, other, ""]],
        [one, other, ..] => {
            common[2..].iter().map(|&third| [one, other, third]).chain([[one, other, ""]]).collect()
        }
    };
    let balanced = |x: &str, o: &str| {
        let count = |record: &[String], symbol| record.iter().filter(|other| *other == symbol).count();
        records.iter().filter(|record| count(record, x).abs_diff(count(record, o)) <= 1).count()
    };
    let order = |[a, b, c]: [&str; 3]| {
        let choices =
            [[a, b, c], [a, c, b], [b, c, a]].into_iter().filter(|[x, o, _]| !x.is_empty() && !o.is_empty());
        // Labels blur the counts, so it takes clear evidence to overrule a `0` for the empty cell.
        let score = |&[x, o, empty]: &[&str; 3]| {
            (balanced(x, o) + 2) * if ["0", ".", "-", "e"].contains(&empty) { 3 } else { 1 }
        };
        let [x, o, empty] = choices.rev().max_by_key(score).unwrap_or([a, b, c]);
        (if ["1", "x", "X"].contains(&o) { [o, x, empty] } else { [x, o, empty] }).map(str::to_owned)
    };
    triples.into_iter().map(order).collect()
}
