//! Works out a dataset's [`Reading`] from its sample. All guesses are made here, and no parser makes one.
//!
//! ```text
//! sample ─ candidates, each with its evidence ─ choose, or refuse with a hint ─ Reading
//! ```
//!
//! | file | its question |
//! |---|---|
//! | this one, [`grid`] | A table, JSON or grids? |
//! | [`table`], [`json`], [`habits`] | Which separator or container, and what is a usual row like? |
//! | [`top`], [`header`] | Which lines above the boards are no games, and what are the titles? |
//! | [`place`], [`names`] | Which columns hold the board, and in which order? |
//! | [`evidence`] | What gives cause to refuse that place, or to doubt it? |
//! | [`games`] | If the records are games: how are they held, and in which notation? |
//! | [`request`], [`pin`] | What do the options fix, and which options would fix it all? |
//! | [`hints`], [`symbols`], [`unread`] | Which options would read a file that is refused, or what is it instead? |

mod evidence;
mod games;
mod grid;
mod habits;
mod header;
mod hints;
mod json;
mod names;
mod pin;
mod place;
mod request;
mod sample;
mod sheet;
mod symbols;
mod table;
mod titles;
mod top;
mod unread;
mod wrappers;

#[cfg(doc)]
use super::dataset::Reading;
use crate::error::Error;
use crate::input::{Input, Peek};
use crate::options::{InputFormat, Needs, Options, Separator};
use grid::Drawing;
use hints::Offer;
pub use pin::{describe, pinning_options};
use place::Place;
pub use request::Inferred;
use request::{Refusal, Request};
use sample::Sample;
use table::Division;

pub fn infer(start: &mut Peek<'_>, options: &Options, needs: &Needs) -> Result<Inferred, Error> {
    let request = Request::new(options, needs)?;
    unread::refuse_binary(start).map_err(Error::Input)?;
    if options.reads_games() {
        return games::infer(start, &request)
            .map_err(|refusal| Error::Input(hints::explain_games(refusal, start)));
    }
    let trial = |start: &Peek<'_>, symbols: Option<[&str; 3]>| {
        let options =
            Options { symbols: symbols.map(|symbols| symbols.map(String::from)), ..options.clone() };
        let request = Request::new(&options, needs).map_err(|_| Refusal::NoBoard)?;
        choose(&mut Input::from_reader("", hints::for_trial(start.held())).start, &request)
    };
    let mut inferred = match choose(start, &request) {
        Err(Refusal::NoBoard | Refusal::Unsure { .. }) if needs.skips_hints => {
            return Err(Error::usage("found no board"));
        }
        result => result.map_err(|refusal| Error::Input(hints::explain(refusal, start, &request, &trial)))?,
    };
    if lacks_symbol(&inferred) && options.symbols.is_none() && !needs.skips_hints {
        let offer = Offer::best(start, &symbols::cuts(&hints::glance(start)), &trial);
        let boards = trial(start, None).map_or(usize::MAX, |as_it_is| as_it_is.fit.boards.len());
        let better = offer.filter(|offer| offer.fit.boards.len() > boards);
        inferred.reading.alphabet.remedy = better.map(|offer| format!("if that is a cell, {}", offer.hint()));
    }
    Ok(inferred)
}

/// Whether the rows with no board outnumber the boards that have the rarest symbol, as with `x,o,0` where
/// few cells are empty. Only then can another alphabet read more of them, and the search for one is slow.
fn lacks_symbol(Inferred { fit, other_rows, .. }: &Inferred) -> bool {
    (0..3).any(|symbol| fit.boards.iter().filter(|counts| counts[symbol] > 0).count() < *other_rows)
}

fn choose(start: &mut Peek<'_>, request: &Request<'_>) -> Result<Inferred, Refusal> {
    if json::is_expected(start, request) {
        // NumPy prints `[1 0 0 ...]`, which only starts like JSON.
        match json::infer(start, request) {
            Err(Refusal::NoBoard) if request.options.input_format.is_none() && !json::is_one_line(start) => {}
            result => return result,
        }
    }
    match choose_for_lines(start, request, &request.alphabet.comment_signs()) {
        // If all boards' rows start with a comment sign, they are no comments.
        Err(Refusal::NoBoard) if memchr::memchr3(b'#', b'%', b'@', start.held()).is_some() => {
            choose_for_lines(start, request, &[])
        }
        result => result,
    }
}

fn choose_for_lines(
    start: &mut Peek<'_>,
    request: &Request<'_>,
    comment_signs: &[u8],
) -> Result<Inferred, Refusal> {
    let (sample, named) =
        (Sample::gather(start, comment_signs, request.header_line())?, request.options.input_format);
    let table = if named == Some(InputFormat::Grid) { None } else { Division::best(&sample, request) };
    let first_board = table.as_ref().map_or(usize::MAX, Division::first_board);
    unread::refuse_lone_crs(&sample, first_board, &request.alphabet)?;
    if named.is_none() && request.options.header.is_none() {
        unread::refuse_scaleable(&sample, first_board, request.options)?;
    }
    let may_be_grid =
        named != Some(InputFormat::Table) && table.as_ref().is_none_or(|table| table.could_be_grid(request));
    match (table, may_be_grid.then(|| Drawing::best(&sample, request)).flatten()) {
        (Some(table), Some(grid)) => table_or_grid(table, grid, &sample, request),
        (Some(table), None) => table.into_reading(&sample, request),
        (None, Some(grid)) => grid.into_reading(&sample, request),
        (None, None) => Err(Refusal::NoBoard),
    }
}

/// Each line is both a board and a row of a larger one.
fn table_or_grid(
    table: Division<'_>,
    grid: Drawing,
    sample: &Sample<'_, '_>,
    request: &Request<'_>,
) -> Result<Inferred, Refusal> {
    let (Place { columns, side }, is_sure) = (&table.found.places[0], table.found.places.len() == 1);
    let (side, is_one_field, separator) = (*side, columns.len() == 1, grid.layout.separator);
    let is_in_blocks = !grid.blocks.is_empty() && grid.blocks.iter().all(|&rows| rows == grid.side);
    // ` X | O | X ` is a drawn row, and not three rows of three characters.
    let is_drawn = separator == Separator::Byte(b'|') && grid.side == side && is_one_field;
    // `X . O . .` is five cells, and not nine of which four are spaces.
    let is_spaced_out =
        separator == Separator::Spaces && is_one_field && grid.side < side * side && grid.has_whole_blocks();
    let is_too_small = request.options.win_length.is_some_and(|length| length > side);
    if is_drawn
        || grid.share() == 100
            && (is_spaced_out || is_too_small || !is_sure && grid.blocks.len() > 1 && is_in_blocks)
    {
        return grid.into_reading(sample, request);
    }
    let as_grid = format!(
        "--input-format grid --win-length {}",
        request.options.win_length.unwrap_or(grid.side.min(5))
    );
    match table.into_reading(sample, request) {
        Ok(mut inferred) if grid.share() == 100 && is_in_blocks && grid.side > side => {
            let message = format!(
                "each line is judged as a board, but each {0} lines could be one {0}×{0} grid",
                grid.side
            );
            let hint = format!("for grids, pass {as_grid}; to silence this, pass --input-format table");
            inferred.doubts.push(sample.fault(0, message).with_hint(&*hint));
            Ok(inferred)
        }
        Err(Refusal::Unsure { seen, mut readings, fit })
            if grid.share() == 100 && grid.has_whole_blocks() =>
        {
            readings.insert(if is_in_blocks { 0 } else { readings.len() }, as_grid);
            Err(Refusal::Unsure { seen, readings, fit })
        }
        result => result,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The options that pin the reading of `text`, and its doubts; or the refusal and its hint.
    fn outcome(options: &Options, text: &str) -> String {
        let said = |fault: &crate::error::Fault| {
            format!("{} ({})", fault.message(), fault.hint().unwrap_or_default())
        };
        match infer(&mut Input::from_reader("", text.as_bytes()).start, options, &Needs::NONE) {
            Ok(inferred) => {
                let doubts: String =
                    inferred.doubts.iter().map(|doubt| format!("; doubt: {}", said(doubt))).collect();
                format!("{}{doubts}.", pinning_options(&inferred.reading, options).join(" "))
            }
            Err(Error::Input(fault)) => format!("refused: {}", said(&fault)),
            Err(error) => panic!("{error}"),
        }
    }

    #[track_caller]
    pub fn assert_with(options: &Options, text: &str, part: &str) {
        let outcome = outcome(options, text);
        assert!(outcome.contains(part), "expected `{part}` in `{outcome}`");
    }

    #[track_caller]
    pub fn assert_infers(text: &str, part: &str) {
        assert_with(&Options::default(), text, part);
    }

    #[track_caller]
    pub fn assert_header(first: &str, row: &str, header: &str) {
        assert_infers(&format!("{first}\n{row}\n{row}\n"), &format!("--header {header} --columns"));
    }

    pub fn numbers() -> Options {
        Options { symbols: Some(["1", "-1", "0"].map(String::from)), ..Options::default() }
    }

    #[test]
    fn lacks_symbol_but_not_for_a_typo_or_an_empty_board() {
        let lacks = |text: String| {
            let start = &mut Input::from_reader("", text.as_bytes()).start;
            lacks_symbol(&infer(start, &Options::default(), &Needs::NONE).unwrap())
        };
        assert!(lacks("x,o,x,o,x,o,o,x,x\n".repeat(2) + "x,o,0,0,0,0,0,0,0\n"));
        assert!(!lacks("x,o,b,b,b,b,b,b,b\n".repeat(2) + "x,o,0,b,b,b,b,b,b\n"));
        assert!(!lacks("1,x,o,,,,,,,\n".repeat(2) + "2,,,,,,,,,\n"));
    }

    #[test]
    fn rows_that_all_start_with_a_comment_sign_are_no_comments() {
        assert_infers("player,board\n@ann,XXXOO....\n", "--header 1 --columns 2.");
    }

    #[test]
    fn table_or_grid_knows_drawn_and_spaced_rows_and_doubts_nine_by_nine() {
        assert_infers(" X | O | X \n O | X | O \n X | O | X \n", "--input-format grid --separator |.");
        assert_infers(&"X . O . .\n".repeat(5), "found one of 5×5");
        assert_infers(&"XO.......\n".repeat(9), "doubt: each line is judged as a board");
        assert_with(&Options { win_length: Some(5), ..Options::default() }, &"XO.......\n".repeat(9), "grid");
    }
}
