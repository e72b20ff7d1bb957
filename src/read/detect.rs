//! Works out an input's format from its first lines.

use memchr::memrchr;

use super::complete::Complete;
use super::dataset::Dataset;
use super::infer::{describe, infer, pinning_options};
use super::numbers::{integer, is_binary};
use super::open::open;
use super::scaleable::{self, Header, Scaleable};
use crate::error::{Error, Fault};
use crate::input::{Input, Peek};
use crate::options::{InputFormat, Needs, Options, OutputFormat};
use crate::rules::MAX_SIDE;
use crate::simd::Kernel;
use crate::text;

/// How much of a line is looked at. A Complete file may be one endless line.
const GLANCE: usize = 64 << 10;

pub enum AnyFormat {
    Complete(Complete),
    Scaleable(Scaleable),
    Dataset(Box<Dataset>),
}

pub struct Detected {
    pub format: AnyFormat,
    /// How the input is read: in words, and as options.
    pub description: String,
    pub options: Vec<String>,
    /// Warnings about the input as a whole.
    pub doubts: Vec<Fault>,
}

pub fn detect(
    input: &mut Input<'_>,
    options: &Options,
    needs: &Needs,
    kernel: Kernel,
) -> Result<Detected, Error> {
    let mut detected = recognise(&mut input.start, options, needs, kernel).map_err(|error| {
        match (input.start.take_failure(), error) {
            (Some(failure), _) => Error::read(&input.name, failure),
            (None, Error::Input(fault)) => Error::Input(fault.in_file(&input.name)),
            (None, error) => error,
        }
    })?;
    let format = match &detected.format {
        AnyFormat::Complete(_) => InputFormat::Complete,
        AnyFormat::Scaleable(_) => InputFormat::Scaleable,
        AnyFormat::Dataset(dataset) => dataset.format,
    };
    if options.output_format == OutputFormat::Append && !format.is_dataset() {
        let name = text::file_name(&input.name);
        return Err(Error::usage(format!(
            "--output-format append is for tables, JSON, grids and lists of moves, and {name} is none of them; try csv or jsonl"
        )));
    }
    detected.doubts.extend(options.idle_for(format, needs).map(|message| Fault::new(1, 1, message)));
    Ok(detected)
}

fn recognise(
    start: &mut Peek<'_>,
    options: &Options,
    needs: &Needs,
    kernel: Kernel,
) -> Result<Detected, Error> {
    let named = options.format()?;
    let Some(first) = next_line(start, 0) else {
        let fault = Fault::new(1, 1, "expected games, found an empty input")
            .with_hint("in a pipeline, this usually means that the step before failed");
        return Err(Error::Input(fault));
    };
    let dataset = |start: &mut Peek<'_>| {
        let inferred = infer(start, options, needs)?;
        let (description, options) =
            (describe(&inferred.reading), pinning_options(&inferred.reading, options));
        let dataset =
            open(inferred.reading, inferred.shape, (start.held(), &inferred.records), needs.copies, kernel);
        Ok(Detected {
            format: AnyFormat::Dataset(Box::new(dataset)),
            description,
            options,
            doubts: inferred.doubts,
        })
    };
    // pandas writes the header `0` for a Series. As a count it would allow nothing below it.
    if named.is_none()
        && first.text.trim_ascii() == b"0"
        && next_line(start, first.end).is_some_and(|second| !words(&second.text).all(is_binary))
        && let Ok(dataset) = dataset(start)
    {
        return Ok(dataset);
    }
    let complete =
        AnyFormat::Complete(Complete { kernel, rules: options.rules, has_count: !options.no_count });
    let (format, description, options) = match named.unwrap_or_else(|| guess(start, &first)) {
        InputFormat::Complete if options.no_count => {
            (complete, "Complete games without a count", "complete --no-count")
        }
        InputFormat::Complete => (complete, "Complete games after a count", "complete"),
        InputFormat::Scaleable => {
            (AnyFormat::Scaleable(Scaleable { kernel }), "Scaleable games", "scaleable")
        }
        InputFormat::Table | InputFormat::Json | InputFormat::Grid | InputFormat::Moves => {
            return dataset(start);
        }
    };
    let options = ["--input-format"].into_iter().chain(options.split(' ')).map(String::from).collect();
    Ok(Detected { format, description: description.into(), options, doubts: Vec::new() })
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
    if words.all(is_binary) && !is_table_of_digits(start, first) && !holds_moves(start, first) {
        InputFormat::Complete
    } else {
        InputFormat::Table
    }
}

/// Whether the first two lines are games such as `03142` and `40821`, and not a count and cells.
fn holds_moves(start: &mut Peek<'_>, first: &Line) -> bool {
    let is_game = |line: &[u8]| {
        line.len() > 2
            && line
                .iter()
                .enumerate()
                .all(|(at, digit)| digit.is_ascii_digit() && !line[..at].contains(digit))
    };
    is_game(first.text.trim_ascii())
        && next_line(start, first.end).is_some_and(|second| is_game(second.text.trim_ascii()))
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// Whether a first line of several numbers is a row, as sqlite prints one, and not a count with cells after
/// it. It is if the text is laid out as a table, unless it then has as many cells as that count asks for.
fn is_table_of_digits(start: &mut Peek<'_>, first: &Line) -> bool {
    let (width, count) =
        (words(&first.text).count(), words(&first.text).next().and_then(integer).unwrap_or(0));
    let second = if width > 1 {
        next_line(start, first.end).map_or(Vec::new(), |line| line.text)
    } else {
        return false;
    };
    if width != words(&second).count()
        && !first.text.trim_ascii().contains(&b'\t')
        && (width < 9 || count > 1)
    {
        return false;
    }
    let is_whole = start.find(0, GLANCE, |_| None).is_none() && start.held().len() < GLANCE;
    let rest = words(&start.held()[..start.held().len().min(GLANCE)]).skip(1);
    let (cells, wanted) = (rest.clone().map(<[u8]>::len).sum::<usize>() as u128, count.saturating_mul(9));
    let is_in_columns = words(&first.text).map(<[u8]>::len).eq(words(&second).map(<[u8]>::len));
    if is_whole {
        cells != wanted
    } else {
        cells > wanted
            || is_in_columns
            || rest.into_iter().any(|word| word.iter().any(|byte| matches!(byte, b'2'..=b'9' | b'-')))
    }
}

fn starts_scaleable_game(start: &mut Peek<'_>, line: &Line) -> bool {
    let Some(header) = Header::parse(&line.text).filter(|header| header.is_likely(&line.text)) else {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn guessed(text: &str) -> InputFormat {
        let start = &mut Input::from_reader("", text.as_bytes()).start;
        let first = next_line(start, 0).unwrap();
        guess(start, &first)
    }

    #[test]
    fn is_table_of_digits_unless_the_count_is_right() {
        for table in [
            "1\t101010110\n2\t110100110\n",
            "1\t0\t1\t0\t1\t0\t1\t1\t0\n",
            &"5 1 0 1 0 1 0 1 1 0\n".repeat(9000),
        ] {
            assert_eq!(guessed(table), InputFormat::Table);
        }
        for complete in ["2\t101010110\n110100110\n", "3 101010110\n110100110 110100110\n", "2 101010110\n"] {
            assert_eq!(guessed(complete), InputFormat::Complete);
        }
    }

    #[test]
    fn starts_scaleable_game_goes_by_what_follows_an_unclear_header() {
        assert_eq!(
            [guessed("200 101\nX\n"), guessed("200 101\n010\n")],
            [InputFormat::Scaleable, InputFormat::Complete]
        );
    }

    #[test]
    fn holds_moves_only_if_the_second_line_does_too() {
        assert_eq!(
            [guessed("03142\n40821\n"), guessed("123\n101\n")],
            [InputFormat::Table, InputFormat::Complete]
        );
    }
}
