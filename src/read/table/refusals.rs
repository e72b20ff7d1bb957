//! Says why an input is no table, and what to do about it.

use std::collections::HashSet;

use super::columns::side_for;
use super::sample::Sample;
use crate::error::Fault;
use crate::input::Peek;
use crate::options::Options;
use crate::read::scaleable::{Header, is_row};

/// Binary data and JSON are told from their first bytes, before a sample is waited for.
pub fn refuse_other_kinds(start: &mut Peek<'_>) -> Result<(), Fault> {
    let offset = start.held().len() - start.held().trim_ascii_start().len();
    let line = start.line(offset, 1024).map_or(&[][..], |line| &start.held()[line]).trim_ascii_end();
    let (found, hint) = match line {
        [a, 0, b, 0, ..] | [0, a, 0, b, ..] if a.is_ascii() && b.is_ascii() && a | b != 0 => (
            "what looks like UTF-16 without a byte-order mark",
            "save the file as UTF-8, or convert it with `iconv`",
        ),
        [a, 0] | [0, a] | [a, 0, b'\r', 0] if a.is_ascii_digit() => (
            "what looks like UTF-16 without a byte-order mark",
            "save the file as UTF-8, or convert it with `iconv`",
        ),
        _ if line.contains(&0) => ("binary data", "xojudge reads text, plain or packed with gzip or zstd"),
        [b'{' | b'[', rest @ ..]
            if rest.trim_ascii_start().first().is_none_or(|next| b"{[]}\"-0123456789".contains(next)) =>
        {
            (
                "JSON",
                "make a table of it first, such as with: jq -r '.[].board' FILE | xojudge (or '.board' for JSON Lines)",
            )
        }
        _ => return Ok(()),
    };
    let line = line.to_vec();
    Err(Fault::in_line(start.line_number(offset), &line, 0, format!("expected games, found {found}"))
        .with_hint(hint))
}

pub fn nothing_fits(sample: &Sample<'_, '_>, options: &Options, is_guess: bool) -> Fault {
    if let Err(fault) = refuse_scaleable(sample, usize::MAX, is_guess) {
        return fault;
    }
    let is_usual =
        |test: fn(&[u8]) -> bool| 2 * sample.rows().filter(|row| test(row)).count() >= sample.len();
    let hint = if sample.len() == 0 {
        "every line is a comment (it starts with `#`, `%` or `@`) or holds only separators"
    } else if options.columns.is_some() {
        "no row has a board in those --columns; they count from 1, and another alphabet needs --symbols"
    } else if options.symbols.is_some() {
        "no columns hold those --symbols in most rows; check them, or name the board's columns with --columns"
    } else if is_usual(has_other_alphabet) {
        "if this is a table, say how it writes X, O and an empty cell, as in --symbols 1,-1,0; \
         for Complete games, pass --input-format complete, or --no-count if they have no count"
    } else if is_guess && sample.len() == 1 {
        "if this line is a table's header, no boards follow it; otherwise name the format with --input-format"
    } else if is_guess {
        "name the format with --input-format complete, scaleable or table to learn what is wrong with it"
    } else {
        "a board is n² adjacent columns or one field of n² characters, with commas, semicolons, tabs or \
         spaces between fields; if fewer than half of the rows have one, name its place with --columns"
    };
    let expected =
        if is_guess { "a count, a header `n g` or a table of boards" } else { "a table of boards" };
    sample.fault(format!("expected {expected}, found no board")).with_hint(hint)
}

/// Nine short words that repeat, as a header's do not, or a square number of digits.
fn has_other_alphabet(row: &[u8]) -> bool {
    let words = row.split(|byte| b",; \t\"".contains(byte)).filter(|word| !word.is_empty());
    let short: Vec<_> = words.clone().filter(|word| word.len() <= 4).collect();
    let is_digit_board = |word: &[u8]| side_for(word.len()).is_some() && word.iter().all(u8::is_ascii_digit);
    short.len() >= 9 && short.len() >= HashSet::<_>::from_iter(&short).len() + 6
        || words.clone().any(is_digit_board)
}

/// The rows of a Scaleable game must not be read as a table's boards.
pub fn refuse_scaleable(sample: &Sample<'_, '_>, first_board: usize, is_guess: bool) -> Result<(), Fault> {
    let lines_and_next = sample.lines().zip(sample.lines().skip(1).map(|(_, line)| Some(line)).chain([None]));
    let is_header = |line: &[u8], next: Option<&[u8]>| {
        let header = Header::parse(line).filter(|header| header.win_length >= 2);
        header.is_some_and(|header| !header.may_be_complete(line) || next.is_some_and(is_row))
    };
    let mut skipped = lines_and_next.take_while(|&((offset, _), _)| offset < first_board);
    let Some(((offset, _), _)) = skipped.find(|&((_, line), next)| is_header(line, next)) else {
        return Ok(());
    };
    let (message, hint) = if is_guess {
        (
            "expected a table or a puzzle's first line, found a Scaleable header below other lines",
            "remove the lines above it, or say what the file is with --input-format",
        )
    } else {
        (
            "expected a table of boards, found a Scaleable header",
            "Scaleable games need no options: --win-length, --symbols and --columns are for tables",
        )
    };
    Err(sample.fault_at(offset, message).with_hint(hint))
}
