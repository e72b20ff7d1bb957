//! The choices that decide what a run reads and prints.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use crate::error::Error;
use crate::rules::complete::Rules;

/// How to read and judge a stream. Each field is the command-line option of the same name.
///
/// ```
/// let mut options = xojudge::Options::default();
/// options.symbols = Some(["1", "-1", "0"].map(String::from));
///
/// let mut output = Vec::new();
/// xojudge::judge(&b"1,1,1,-1,-1,0,0,0,0\n"[..], &mut output, &options)?;
/// assert_eq!(output, b"The winner is X.\n");
/// # Ok::<(), xojudge::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The format to read, or `None` to detect it.
    pub input_format: Option<InputFormat>,
    /// What to write for each game.
    pub output_format: OutputFormat,
    /// How many lines win a Complete game.
    pub rules: Rules,
    /// The input is Complete games with no count line.
    pub no_count: bool,
    /// The input is a table that writes X, O and an empty cell in these ways.
    pub symbols: Option<[String; 3]>,
    /// The input is a table with its board in these columns, from 1.
    pub columns: Option<RangeInclusive<usize>>,
    /// The same by titles or JSON keys: `board`, `input.board` or `top-left..bottom-right`.
    /// It takes the place of [`Self::columns`].
    pub column_titles: Option<String>,
    /// The input is a table, and this many cells in a line win.
    pub win_length: Option<usize>,
    /// Mark an invalid game in the output and go on, instead of stopping at it.
    pub keep_going: bool,
    /// The threads to judge on, or `None` for the available cores. Results never depend on it.
    pub threads: Option<NonZeroUsize>,
    /// Only the command can act on this, since the library prints nothing.
    pub(crate) verbose: bool,
    /// The job wants boards and no verdicts, so a missing win length is no fault.
    pub(crate) only_boards: bool,
    /// Other columns that the job reads, by number or title. They are never part of the board.
    pub(crate) wanted: Vec<String>,
}

/// A way of storing games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InputFormat {
    /// A count, then nine cells per game.
    Complete,
    /// Games of a header `n g` and `n` rows.
    Scaleable,
    /// One board per line, as in a CSV file.
    Table,
    /// JSON Lines, or one array of records.
    Json,
    /// Boards drawn as `n` lines of `n` cells, with no header.
    Grid,
}

impl InputFormat {
    /// Whether it holds boards of one size, which `symbols`, `columns` and `win_length` describe.
    pub(crate) fn is_dataset(self) -> bool {
        match self {
            Self::Complete | Self::Scaleable => false,
            Self::Table | Self::Json | Self::Grid => true,
        }
    }
}

/// What is written for each game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OutputFormat {
    /// The puzzle's own output.
    #[default]
    Judge,
    /// The verdict line, without a Scaleable game's board.
    Verdict,
    /// A JSON object on a line.
    Jsonl,
    /// A CSV row, under one header.
    Csv,
    /// For tables, JSON and grids: the input record, with the verdict as a last column.
    Append,
}

impl Options {
    /// The format that is named, or implied by another option. An implied table may be any dataset.
    pub(crate) fn format(&self) -> Result<Option<InputFormat>, Error> {
        let claims = [
            (self.input_format, "--input-format"),
            (self.no_count.then_some(InputFormat::Complete), "--no-count"),
            (self.symbols.as_ref().map(|_| InputFormat::Table), "--symbols"),
            (self.columns.as_ref().map(|_| InputFormat::Table), "--columns"),
            (self.column_titles.as_ref().map(|_| InputFormat::Table), "--columns"),
            (self.win_length.map(|_| InputFormat::Table), "--win-length"),
        ];
        let mut claims = claims.into_iter().filter_map(|(format, option)| Some((format?, option)));
        let Some((format, option)) = claims.next() else { return Ok(None) };
        match claims.find(|&(other, _)| other != format && !(other.is_dataset() && format.is_dataset())) {
            None => Ok(Some(format)),
            Some((other, other_option)) => Err(Error::usage(format!(
                "{other_option} is for {other:?} input, but {option} says that the input is {format:?}"
            ))),
        }
    }
}
