//! Works out an input's format from its first lines.

use memchr::memrchr;

use super::complete::Complete;
use super::dataset::Dataset;
use super::infer::infer;
use super::numbers::{integer, is_binary};
use super::open::open;
use super::scaleable::{self, Header, Scaleable};
use crate::error::{Error, Fault};
use crate::input::{Input, Peek};
use crate::options::{InputFormat, Options, OutputFormat};
use crate::rules::MAX_SIDE;
use crate::simd::Kernel;
use crate::text;

/// How much of a line is looked at. A Complete file may be one endless line.
const GLANCE: usize = 64 << 10;

pub enum Detected {
    Complete(Complete),
    Scaleable(Scaleable),
    Dataset(Box<Dataset>),
}

pub fn detect(input: &mut Input<'_>, options: &Options, kernel: Kernel) -> Result<Detected, Error> {
    let named = options.format()?;
    let detected = recognise(&mut input.start, named, options, kernel).map_err(|error| {
        match (input.start.take_failure(), error) {
            (Some(failure), _) => Error::read(&input.name, failure),
            (None, Error::Input(fault)) => Error::Input(fault.in_file(&input.name)),
            (None, error) => error,
        }
    })?;
    if options.output_format == OutputFormat::Append && !matches!(detected, Detected::Dataset(_)) {
        let name = text::file_name(&input.name);
        return Err(Error::usage(format!(
            "--output-format append is for tables, JSON and grids, and {name} is none of them; try csv or jsonl"
        )));
    }
    Ok(detected)
}

fn recognise(
    start: &mut Peek<'_>,
    named: Option<InputFormat>,
    options: &Options,
    kernel: Kernel,
) -> Result<Detected, Error> {
    let Some(first) = next_line(start, 0) else {
        let fault = Fault::new(1, 1, "expected games, found an empty input")
            .with_hint("in a pipeline, this usually means that the step before failed");
        return Err(Error::Input(fault));
    };
    // pandas writes the header `0` for a Series. As a count it would allow nothing below it.
    if named.is_none()
        && first.text.trim_ascii() == b"0"
        && next_line(start, first.end).is_some_and(|second| !is_binary_line(&second.text))
        && let Ok(dataset) = dataset(start, options, kernel)
    {
        return Ok(Detected::Dataset(Box::new(dataset)));
    }
    Ok(match named.unwrap_or_else(|| guess(start, &first)) {
        InputFormat::Complete => {
            Detected::Complete(Complete { kernel, rules: options.rules, has_count: !options.no_count })
        }
        InputFormat::Scaleable => Detected::Scaleable(Scaleable { kernel }),
        InputFormat::Table | InputFormat::Json | InputFormat::Grid => {
            Detected::Dataset(Box::new(dataset(start, options, kernel)?))
        }
    })
}

fn dataset(start: &mut Peek<'_>, options: &Options, kernel: Kernel) -> Result<Dataset, Error> {
    let inferred = infer(start, options)?;
    let appends = options.output_format == OutputFormat::Append;
    let dataset = open(&inferred.reading, start.held(), &inferred.records, appends, kernel);
    Ok(Dataset { doubts: inferred.doubts, ..dataset })
}

struct Line {
    text: Vec<u8>,
    end: usize,
}

/// The start of the first line from `from` on that is not blank.
fn next_line(start: &mut Peek<'_>, from: usize) -> Option<Line> {
    let content = start.skip_blank(from)?;
    let line_start = memrchr(b'\n', &start.held()[from..content]).map_or(from, |end| from + end + 1);
    let end = start.line(content, GLANCE)?.end;
    Some(Line { text: start.held()[line_start..end].to_vec(), end })
}

fn guess(start: &mut Peek<'_>, first: &Line) -> InputFormat {
    if starts_scaleable_game(start, first) {
        return InputFormat::Scaleable;
    }
    let text = String::from_utf8_lossy(&first.text);
    let mut words = text.split_whitespace().map(str::as_bytes).peekable();
    if words.next().and_then(integer).is_none() {
        return InputFormat::Table;
    }
    if words.peek().is_none()
        && next_line(start, first.end).is_some_and(|second| starts_scaleable_game(start, &second))
    {
        return InputFormat::Scaleable;
    }
    let is_complete = words.all(is_binary) && !is_row_of_numbers(start, first);
    if is_complete { InputFormat::Complete } else { InputFormat::Table }
}

fn is_binary_line(line: &[u8]) -> bool {
    line.split(u8::is_ascii_whitespace).all(is_binary)
}

/// Whether a line of single ones and zeros can be neither a count with its games nor one game.
fn is_row_of_numbers(start: &mut Peek<'_>, first: &Line) -> bool {
    let words = first.text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.clone().all(|word| word.len() == 1 && is_binary(word))
        && match words.count() {
            ..9 => false,
            9 => next_line(start, first.end).is_some_and(|second| !is_binary_line(&second.text)),
            10 => next_line(start, first.end).is_some(),
            _ => true,
        }
}

fn starts_scaleable_game(start: &mut Peek<'_>, line: &Line) -> bool {
    let Some(header) = Header::parse(&line.text).filter(Header::is_likely) else {
        return false;
    };
    if !header.may_be_complete(&line.text) {
        return true;
    }
    // What follows decides.
    let header_line = start.line_number(line.end - 1);
    let next = next_line(start, line.end);
    let next_number = start.line_number(next.as_ref().map_or(start.held().len(), |next| next.end - 1));
    let blank_rows = next_number.saturating_sub(header_line + 1);
    let is_empty_board = header.win_length <= header.side && header.side <= MAX_SIDE.min(blank_rows as usize);
    is_empty_board || next.is_some_and(|next| scaleable::is_row(&next.text))
}
