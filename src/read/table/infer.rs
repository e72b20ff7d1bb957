//! Works out a table's layout from a sample of its rows, or says why there is no single answer.

use std::ops::Range;

use super::alphabet::Alphabet;
use super::columns::{self, Window};
use super::layout::Layout;
use super::refusals::{nothing_fits, refuse_other_kinds, refuse_scaleable};
use super::sample::Sample;
use super::{habits, titles};
use crate::error::{Error, Fault};
use crate::input::Peek;
use crate::options::Options;
use crate::rules::MAX_SIDE;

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
        let (separator, Window { columns, side }) =
            found.ok_or_else(|| nothing_fits(&sample, options, is_guess))?;
        let mut layout = Layout {
            separator,
            alphabet,
            columns,
            side,
            win_length: 0,
            writes_blanks: false,
            may_write_blanks: false,
            is_padded: false,
            usual_width: None,
            others: Vec::new(),
            titles: 0,
            header: None,
        };
        habits::learn(&mut layout, &sample, named.is_some());
        let first_board = titles::find(&mut layout, &sample);
        if options.input_format.is_none() {
            refuse_scaleable(&sample, first_board, is_guess)?;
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
