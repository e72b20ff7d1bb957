//! The choices that decide what a run reads and prints.

use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::RangeInclusive;

use crate::error::Error;
use crate::rules::complete::Rules;
use crate::rules::{MAX_SIDE, Player, Variant};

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
    /// The same by titles or JSON keys: `board`, `input.board` or `top-left..bottom-right`; or a list of
    /// numbers, titles and ranges in the board's reading order, such as `3,1,2,4-9`.
    /// It takes the place of [`Self::columns`].
    pub column_titles: Option<String>,
    /// The input is a table, or grids, with this between the fields or cells.
    pub separator: Option<Separator>,
    /// The input is a table with its header here.
    pub header: Option<HeaderLine>,
    /// The input is a table, and this many cells in a line win.
    pub win_length: Option<usize>,
    /// In a dataset, a run that is longer than the win length does not win, as in standard gomoku.
    pub no_overlines: bool,
    /// Each record of a table or of JSON is a game, with its moves in this column or run of columns: `moves`,
    /// `1-9` or `m1..m9`. A game is judged by its last board.
    ///
    /// ```
    /// let mut options = xojudge::Options::default();
    /// options.moves = Some("history".into());
    ///
    /// let mut output = Vec::new();
    /// xojudge::judge(&br#"{"history": [0, 3, 1, 4, 2]}"#[..], &mut output, &options)?;
    /// assert_eq!(output, b"The winner is X.\n");
    /// # Ok::<(), xojudge::Error>(())
    /// ```
    pub moves: Option<String>,
    /// The side of the board that moves are played on, or `None` for 3. A dataset's boards must have it too.
    pub size: Option<usize>,
    /// Who makes the first move of a list, or `None` for X.
    pub first: Option<Player>,
    /// The number, 0 or 1, that a list of moves gives the first cell, row and column.
    pub first_cell: u8,
    /// How moves are spelled, or `None` to infer it for each input.
    pub notation: Option<Notation>,
    /// Mark an invalid game in the output and go on, instead of stopping at it.
    pub keep_going: bool,
    /// The threads to judge on, or `None` for the available cores. Results never depend on it.
    pub threads: Option<NonZeroUsize>,
    /// A warning about the input ends the run, as an [`Error::Input`].
    pub strict: bool,
    /// `rules` was given, be it only the default.
    pub(crate) has_named_rules: bool,
}

/// What divides a table's fields, or a grid's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Separator {
    /// A tab, or a visible ASCII character other than `"`.
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
    /// A line of a table is one field, and a grid's cells stand side by side.
    None,
}

impl Separator {
    /// As `--separator` spells it.
    pub(crate) fn name(self) -> String {
        match self {
            Self::Byte(b'\t') => "tab".into(),
            Self::Byte(byte) => char::from(byte).into(),
            Self::Spaces => "space".into(),
            Self::None => "none".into(),
        }
    }
}

/// Where a table's header is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HeaderLine {
    /// On this line, from 1. All above it is passed over.
    At(NonZeroU64),
    /// There is no header and no title.
    None,
}

/// How a move names its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// The cell's number, in reading order.
    Cell,
    /// A pair of numbers: the row, then the column.
    RowCol,
    /// A pair of numbers: the column, then the row.
    ColRow,
    /// A letter for the column, and the row's number from 1 at the bottom.
    A1Bottom,
    /// A letter for the column, and the row's number from 1 at the top.
    A1Top,
    /// A letter for the row from the top, and the column's number from 1.
    A1Row,
}

impl Notation {
    pub(crate) const NAMED: &[(&str, Self)] = &[
        ("cell", Self::Cell),
        ("row-col", Self::RowCol),
        ("col-row", Self::ColRow),
        ("a1-bottom", Self::A1Bottom),
        ("a1-top", Self::A1Top),
        ("a1-row", Self::A1Row),
    ];

    /// Those that a list shows by itself. The others only turn or mirror its game, which changes no verdict.
    pub(crate) const INFERRED: [Self; 3] = [Self::Cell, Self::RowCol, Self::A1Bottom];

    /// As `--notation` spells it.
    pub(crate) fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    pub(crate) fn has_letters(self) -> bool {
        matches!(self, Self::A1Bottom | Self::A1Top | Self::A1Row)
    }

    /// What one move is, for a message.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Cell => "a cell's number",
            Self::RowCol | Self::ColRow => "a pair of numbers",
            Self::A1Bottom | Self::A1Top | Self::A1Row => "a letter and a number",
        }
    }
}

/// What a job needs of a dataset, whatever the user asked for.
#[derive(Default)]
pub struct Needs {
    /// Other columns that it reads. They are never part of the board.
    pub columns: Vec<NeededColumn>,
    /// It copies the records, so it must know which lines are the header's, and which rows are short.
    pub copies: bool,
    /// The titles of the fields that it adds to each record.
    pub added: Vec<&'static str>,
    /// It wants boards and no verdicts, so a missing win length is no fault.
    pub only_boards: bool,
    /// A refusal needs no hint, which would take a dozen trials of the sample.
    pub skips_hints: bool,
}

impl Needs {
    pub const NONE: Self = Self {
        columns: Vec::new(),
        copies: false,
        added: Vec::new(),
        only_boards: false,
        skips_hints: false,
    };

    /// The name of the column that holds a move, if the job reads one.
    pub fn move_column(&self) -> Option<&str> {
        self.columns.iter().find(|column| column.holds_move).map(|column| &*column.name)
    }
}

pub struct NeededColumn {
    pub option: &'static str,
    /// A number from 1, or a title.
    pub name: String,
    /// The name may then be that of two columns, as in `row,col`, or of a JSON object.
    pub holds_move: bool,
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
    /// One list of moves per line.
    Moves,
}

impl InputFormat {
    /// Whether it holds boards of one size, which `symbols`, `columns` and `win_length` describe.
    pub(crate) fn is_dataset(self) -> bool {
        match self {
            Self::Complete | Self::Scaleable => false,
            Self::Table | Self::Json | Self::Grid | Self::Moves => true,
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
    /// For datasets: the input record, with the verdict as a last column.
    Append,
}

impl Options {
    /// A message for each option that is given, and that does nothing for an input of this format.
    pub(crate) fn idle_for(&self, format: InputFormat, needs: &Needs) -> impl Iterator<Item = String> {
        let has_rules = self.has_named_rules || self.rules != Rules::default();
        let reads_moves = self.reads_games() || needs.move_column().is_some();
        let idle = [
            (has_rules && format != InputFormat::Complete, "--rules", "Complete games"),
            (
                self.separator.is_some() && matches!(format, InputFormat::Json | InputFormat::Moves),
                "--separator",
                "tables and grids",
            ),
            (self.header.is_some() && format != InputFormat::Table, "--header", "tables"),
            (self.no_overlines && !format.is_dataset(), "--no-overlines", "datasets"),
            (self.notation.is_some() && !reads_moves, "--notation", "moves"),
        ];
        let message = |(_, option, formats)| {
            format!("{option} does nothing for this input, since it is only for {formats}")
        };
        idle.into_iter().filter(|&(is_idle, ..)| is_idle).map(message)
    }

    /// Whether the records are lists of moves.
    pub(crate) fn reads_games(&self) -> bool {
        self.moves.is_some() || self.input_format == Some(InputFormat::Moves)
    }

    /// Refuses the options for games that no input could fit.
    fn check_games(&self) -> Result<(), Error> {
        let side = self.size.unwrap_or(3);
        let message = match self.input_format {
            _ if !(2..=MAX_SIDE).contains(&side) => {
                format!("--size needs a side from 2 to {MAX_SIDE}, and {side} is none")
            }
            _ if self.first_cell > 1 => "--first-cell needs 0 or 1".into(),
            _ if !self.reads_games() => return Ok(()),
            Some(InputFormat::Grid | InputFormat::Moves) if self.moves.is_some() => {
                "--moves names columns of a table or of JSON\nhint: leave out either it or --input-format"
                    .into()
            }
            _ if self.symbols.is_some() || self.columns.is_some() || self.column_titles.is_some() => {
                "--symbols and --columns are for boards, and a list of moves has none".into()
            }
            _ => return Variant::given(side, self.win_length).map(drop).map_err(Error::usage),
        };
        Err(Error::usage(message))
    }

    /// The format that is named, or implied by another option. An implied table may be any dataset.
    pub(crate) fn format(&self) -> Result<Option<InputFormat>, Error> {
        let can_divide = |byte: u8| byte == b'\t' || byte.is_ascii_graphic() && byte != b'"';
        if matches!(self.separator, Some(Separator::Byte(byte)) if !can_divide(byte)) {
            let message =
                "--separator needs one visible ASCII character other than `\"`, or tab, space or none";
            return Err(Error::usage(message));
        }
        self.check_games()?;
        let claims = [
            (self.input_format, "--input-format"),
            (self.no_count.then_some(InputFormat::Complete), "--no-count"),
            (self.symbols.as_ref().map(|_| InputFormat::Table), "--symbols"),
            (self.columns.as_ref().map(|_| InputFormat::Table), "--columns"),
            (self.column_titles.as_ref().map(|_| InputFormat::Table), "--columns"),
            (self.separator.map(|_| InputFormat::Table), "--separator"),
            (self.header.map(|_| InputFormat::Table), "--header"),
            (self.win_length.map(|_| InputFormat::Table), "--win-length"),
            (self.moves.as_ref().map(|_| InputFormat::Table), "--moves"),
            (self.size.map(|_| InputFormat::Table), "--size"),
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
