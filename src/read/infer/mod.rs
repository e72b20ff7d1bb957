//! Decides between a table, JSON and a grid.

mod advice;
mod grid;
mod json;
mod place;
mod request;
mod sample;
mod sheet;
mod table;
mod titles;
mod top;

use std::ops::Range;

use super::dataset::Line;
use super::reading::Reading;
use super::scaleable::{Header, is_row};
use crate::error::{Error, Fault};
use crate::input::Peek;
use crate::options::{InputFormat, Options};
use grid::GridFit;
use json::looks_like_json;
use request::{Refusal, Request};
use sample::Sample;
use table::Division;

pub struct Inferred {
    pub reading: Reading,
    pub doubts: Vec<Fault>,
    pub records: Vec<Range<usize>>,
}

pub fn infer(start: &mut Peek<'_>, options: &Options) -> Result<Inferred, Error> {
    let request = Request::new(options)?;
    advice::refuse_binary(start).map_err(Error::Input)?;
    read_as_dataset(start, &request).map_err(|refusal| {
        let retry = |start: &mut Peek<'_>, options: &Options| {
            read_as_dataset(start, &Request::new(options).map_err(|_| Refusal::NoBoard)?).map(drop)
        };
        Error::Input(advice::explain(refusal, start, options, &retry))
    })
}

fn read_as_dataset(start: &mut Peek<'_>, request: &Request<'_>) -> Result<Inferred, Refusal> {
    let named = request.options.input_format;
    let first = start.skip_blank(0).and_then(|first| start.line(first, 1024)).unwrap_or_default();
    if named == Some(InputFormat::Json) || named.is_none() && looks_like_json(&start.held()[first]) {
        // NumPy prints `[1 0 0 ...]`, which only starts like JSON.
        match json::infer(start, request) {
            Err(Refusal::NoBoard) if named.is_none() => {}
            result => return result,
        }
    }
    match read_lines(start, request, &request.alphabet.comment_signs()) {
        // If all boards' rows start with a comment sign, they are no comments.
        Err(Refusal::NoBoard) => read_lines(start, request, &[]),
        result => result,
    }
}

fn read_lines(
    start: &mut Peek<'_>,
    request: &Request<'_>,
    comment_signs: &[u8],
) -> Result<Inferred, Refusal> {
    let (sample, named) = (Sample::gather(start, comment_signs)?, request.options.input_format);
    let table =
        if named == Some(InputFormat::Grid) { None } else { Division::best(&sample, request, comment_signs) };
    if named.is_none() {
        refuse_scaleable(&sample, table.as_ref().map_or(usize::MAX, Division::first_board), request.options)?;
    }
    let may_be_grid =
        named != Some(InputFormat::Table) && table.as_ref().is_none_or(|table| table.could_be_grid(request));
    let grid = may_be_grid.then(|| GridFit::infer(&sample, &request.alphabet)).flatten();
    let is_one_field = |table: &Division<'_>| table.found.places[0].columns.len() == 1;
    let (table, grid) = match (table, grid) {
        // ` X | O | X ` is a drawn row, and not three rows of three characters.
        (Some(table), Some(grid))
            if grid.grid.line == Line::By(b'|')
                && grid.grid.side == table.found.places[0].side
                && is_one_field(&table) =>
        {
            return grid.into_reading(&sample, request);
        }
        (Some(table), Some(grid)) if grid.fit == 100 => (table, grid),
        (Some(table), _) => return table.into_reading(&sample, request),
        (None, Some(grid)) => return grid.into_reading(&sample, request),
        (None, None) => return Err(Refusal::NoBoard),
    };

    // Every line is both a board and a row of a larger one.
    let (side, is_sure) = (table.found.places[0].side, table.found.places.len() == 1);
    let is_in_blocks = !grid.blocks.is_empty() && grid.blocks.iter().all(|&rows| rows == grid.grid.side);
    let is_spaced_out = grid.grid.line == Line::Spaced
        && is_one_field(&table)
        && grid.grid.side < side * side
        && grid.has_whole_blocks();
    if is_spaced_out
        || request.options.win_length.is_some_and(|length| length > side)
        || !is_sure && grid.blocks.len() > 1 && is_in_blocks
    {
        return grid.into_reading(&sample, request);
    }
    let as_grid = format!(
        "--input-format grid --win-length {}",
        request.options.win_length.unwrap_or(grid.grid.side.min(5))
    );
    match table.into_reading(&sample, request) {
        Ok(mut dataset) if is_in_blocks && grid.grid.side > side => {
            let message = format!(
                "each line is judged as a board, but each {0} lines could be one {0}×{0} grid",
                grid.grid.side
            );
            let hint = format!("for grids, pass {as_grid}; to silence this, pass --input-format table");
            dataset.doubts.push(sample.fault(0, message).with_hint(&*hint));
            Ok(dataset)
        }
        Err(Refusal::Unsure { seen, mut readings }) if grid.has_whole_blocks() => {
            readings.insert(if is_in_blocks { 0 } else { readings.len() }, as_grid);
            Err(Refusal::Unsure { seen, readings })
        }
        result => result,
    }
}

/// The rows of a Scaleable game must not be read as a dataset's boards.
fn refuse_scaleable(sample: &Sample<'_, '_>, first_board: usize, options: &Options) -> Result<(), Fault> {
    let lines_and_next = sample.lines().zip(sample.lines().skip(1).map(|(_, line)| Some(line)).chain([None]));
    let is_header = |line: &[u8], next: Option<&[u8]>| {
        // Two numbers after many tabs are a row whose board is empty.
        let header = Header::parse(line)
            .filter(|header| header.is_likely() && memchr::memchr_iter(b'\t', line).count() < 8);
        header.is_some_and(|header| !header.may_be_complete(line) || next.is_some_and(is_row))
    };
    let mut skipped = lines_and_next.take_while(|&((offset, _), _)| offset < first_board);
    let Some(((offset, _), _)) = skipped.find(|&((_, line), next)| is_header(line, next)) else {
        return Ok(());
    };
    let (message, hint) = if matches!(options.format(), Ok(None)) {
        (
            "expected a table or a puzzle's first line, found a Scaleable header below other lines",
            "remove the lines above it, or say what the file is with --input-format",
        )
    } else {
        (
            "expected a table of boards, found a Scaleable header",
            "Scaleable games need no options: --win-length, --symbols and --columns are for datasets",
        )
    };
    Err(sample.fault(offset, message).with_hint(hint))
}
