//! Works out a table's layout from a sample of its rows, or says why there is no single answer.

use std::ops::Range;

use super::alphabet::Alphabet;
use super::columns::{self, Place};
use super::layout::{Census, Layout, Problem, Row};
use super::sample::Sample;
use crate::error::{Error, Fault};
use crate::format::scaleable::Header;
use crate::input::Peek;
use crate::options::Options;
use crate::rules::MAX_SIDE;

/// The most columns outside the board that tell an empty board from a title.
const MAX_OTHERS: usize = 1024;

/// `is_guess` says that the input is taken for a table only because it is nothing else.
pub fn find_layout(start: &mut Peek<'_>, options: &Options, is_guess: bool) -> Result<Layout, Error> {
    let alphabet = Alphabet::new(options.symbols.as_ref())?;
    let named = options
        .columns
        .as_ref()
        .map(|columns| named_columns(*columns.start(), *columns.end()))
        .transpose()?;
    refuse_other_kinds(start).map_err(Error::Input)?;
    let folded_line = start.widest_folded_line();
    let sample = Sample::gather(start, &alphabet).map_err(Error::Input)?;
    let found = columns::find(&sample, &alphabet, named.as_ref());
    let layout = found.and_then(|found| {
        let (separator, Place { columns, side }) = found.ok_or_else(|| nothing_fits(&sample, options))?;
        let mut layout = Layout {
            separator,
            alphabet,
            columns,
            side,
            win_length: 0,
            writes_blanks: false,
            others: Vec::new(),
            titles: 0,
            header: None,
        };
        learn_habits(&mut layout, &sample);
        let first_board = find_titles(&mut layout, &sample);
        if is_guess {
            refuse_scaleable(&sample, first_board)?;
        }
        if layout.writes_blanks && folded_line >= 8 {
            return Err(sample
                .fault("expected a first board, found megabytes of blank rows that may be empty boards")
                .with_hint("move a board that is not empty to the top, or write empty cells as dots"));
        }
        layout.win_length = win_length(options.win_length, side, &sample, first_board)?;
        Ok(layout)
    });
    layout.map_err(Error::Input)
}

fn named_columns(first: usize, last: usize) -> Result<Range<usize>, Error> {
    let columns = first.saturating_sub(1)..last;
    if first == 0 || (columns.len() != 1 && columns::side_for(columns.len()).is_none()) {
        let message =
            format!("--columns needs one column, or n² columns for n from 3 to {MAX_SIDE}, counted from 1");
        return Err(Error::usage(format!("{message}; {first}-{last} is neither")));
    }
    Ok(columns)
}

/// Binary data and JSON are told from their first bytes, before a sample is waited for.
fn refuse_other_kinds(start: &mut Peek<'_>) -> Result<(), Fault> {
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

fn nothing_fits(sample: &Sample<'_, '_>, options: &Options) -> Fault {
    if let Err(fault) = refuse_scaleable(sample, usize::MAX) {
        return fault;
    }
    let has_other_alphabet = |row: &[u8]| {
        let words = row.split(|byte| b",; \t\"".contains(byte)).filter(|word| !word.is_empty());
        let is_digit_board =
            |word: &[u8]| columns::side_for(word.len()).is_some() && word.iter().all(u8::is_ascii_digit);
        words.clone().filter(|word| word.len() <= 4).count() >= 9 || words.clone().any(is_digit_board)
    };
    let hint = if options.columns.is_some() {
        "no row has a board in those --columns; they count from 1, and another alphabet needs --symbols"
    } else if options.symbols.is_some() {
        "no columns hold those --symbols in most rows; check them, or name the board's columns with --columns"
    } else if 2 * sample.rows().filter(|row| has_other_alphabet(row)).count() >= sample.len().max(1) {
        "if this is a table, say how it writes X, O and an empty cell, as in --symbols 1,-1,0; \
         for Complete games, pass --input-format complete, or --no-count if they have no count"
    } else {
        "name the format with --input-format complete, scaleable or table to learn what is wrong with it"
    };
    let expected = match options.format() {
        Ok(Some(_)) => "a table of boards",
        _ => "a count, a header `n g` or a table of boards",
    };
    sample.fault(format!("expected {expected}, found no board")).with_hint(hint)
}

/// A Scaleable game under a title must not be read as a table of its rows.
fn refuse_scaleable(sample: &Sample<'_, '_>, first_board: usize) -> Result<(), Fault> {
    let mut skipped = sample.lines().take_while(|&(offset, _)| offset < first_board);
    match skipped.find(|(_, line)| Header::parse(line).is_some_and(|header| header.win_length >= 2)) {
        None => Ok(()),
        Some((offset, _)) => Err(sample
            .fault_at(
                offset,
                "expected a table or a puzzle's first line, found a Scaleable header below other lines",
            )
            .with_hint("remove the lines above it, or say what the file is with --input-format")),
    }
}

/// Notes how the sample's boards write empty cells, and what their rows hold besides.
fn learn_habits(layout: &mut Layout, sample: &Sample<'_, '_>) {
    let (mut rows, mut others, mut is_first) = (Vec::new(), Vec::new(), true);
    for row in sample.rows() {
        let census = layout.read_board(row, &mut rows);
        if census.problem.is_some() || census.written == 0 {
            continue;
        }
        layout.writes_blanks |= census.blank > 0;
        let kinds: Vec<_> = layout.other_kinds(row).take(MAX_OTHERS).collect();
        // A column that a row lacks holds nothing there.
        let missing = super::layout::NOTHING;
        others.resize(others.len().max(kinds.len()), if is_first { 0 } else { missing });
        others
            .iter_mut()
            .zip(kinds.into_iter().chain(std::iter::repeat(missing)))
            .for_each(|(usual, kind)| *usual |= kind);
        is_first = false;
    }
    // With no written cell to go by, the blanks are all there is.
    layout.writes_blanks |= is_first && layout.alphabet.allows_blank;
    layout.others = others;
}

/// Finds the titles and the header, and returns the offset of the first board.
fn find_titles(layout: &mut Layout, sample: &Sample<'_, '_>) -> usize {
    let (mut rows, mut header, mut first_board) = (Vec::new(), None, None);
    for (offset, line) in sample.lines() {
        match layout.read_row(line, &mut rows) {
            Row::Skipped => {}
            Row::Invalid(_) if is_title(layout, &layout.read_board(line, &mut rows)) => {
                // Empty rows above a title are titles too.
                first_board = None;
                if layout.separator.split(line).nth(layout.columns.end - 1).is_some() {
                    header = Some(offset);
                }
            }
            Row::EmptyFields | Row::OnlySeparators => first_board = first_board.or(Some(offset)),
            Row::Board | Row::Invalid(_) => {
                first_board = first_board.or(Some(offset));
                break;
            }
        }
    }
    let first_board = first_board.unwrap_or(0);
    layout.titles = sample.line_number(first_board) - 1;
    layout.header = header.filter(|&header| header < first_board).map(|header| sample.line_number(header));
    first_board
}

/// Whether a row that is no valid board is a title rather than a damaged board.
fn is_title(layout: &Layout, census: &Census) -> bool {
    let cells = layout.side * layout.side;
    let is_mostly_written = 2 * census.written > cells;
    let is_too_short = layout.is_one_field() && census.strange == 0 && census.written > 0;
    // Where empty cells are blank, a board with a typo can have few written cells.
    let has_board_size =
        !layout.is_one_field() || census.written + census.blank + census.strange == cells && census.blank > 2;
    let is_sparse_with_typo = has_board_size && census.marks > 0 && census.strange <= census.written;
    let is_unclosed = matches!(census.problem, Some(Problem::UnclosedQuote(_)));
    !(is_mostly_written || is_too_short || is_sparse_with_typo || is_unclosed)
}

fn win_length(
    named: Option<usize>,
    side: usize,
    sample: &Sample<'_, '_>,
    first_board: usize,
) -> Result<usize, Fault> {
    match named {
        Some(length) if (2..=side).contains(&length) => Ok(length),
        Some(length) => Err(sample.fault_at(
            first_board,
            format!("expected a --win-length from 2 to the board's side {side}, found {length}"),
        )),
        None if side == 3 => Ok(3),
        None => Err(sample
            .fault_at(first_board, format!("expected a 3×3 board, found one of {side}×{side}"))
            .with_hint("say how many cells in a line win with --win-length")),
    }
}
