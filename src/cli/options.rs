//! The groups of options that several commands share.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use clap::{Args, ValueEnum};

use super::values::{self, ColumnsValue, choice};
use crate::error::Error;
use crate::generate::Sizes;
use crate::options::{HeaderLine, InputFormat, Notation, Options, Separator};
use crate::rules::complete::Rules;
use crate::rules::{Player, Puzzle, Turns, Variant};
use crate::simd::Kernel;

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum When {
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Args)]
#[command(next_help_heading = "General options")]
pub struct General {
    /// Threads to use; results never depend on it [default: the available cores]
    #[arg(short = 'j', long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    /// Show progress; `always` without a terminal prints a line every few seconds
    #[arg(long, value_name = "WHEN", value_enum, default_value_t)]
    pub progress: When,

    /// Colour reports and messages; `auto` honours NO_COLOR
    #[arg(long, value_name = "WHEN", value_enum, default_value_t)]
    pub color: When,

    /// Force an instruction set; results never depend on it
    #[arg(long, default_value = "auto", value_parser = ["auto", "scalar", "avx2", "avx512", "neon"])]
    kernel: String,
}

impl General {
    pub fn kernel(&self) -> Result<Kernel, Error> {
        let available = Kernel::available();
        let chosen = available.iter().rfind(|kernel| self.kernel == "auto" || self.kernel == kernel.name());
        chosen.copied().ok_or_else(|| {
            let names: Vec<_> = available.iter().map(|kernel| kernel.name()).collect();
            Error::usage(format!(
                "this CPU cannot run --kernel {}; it can run {}",
                self.kernel,
                names.join(", ")
            ))
        })
    }
}

#[derive(Args)]
pub struct RulesOption {
    /// How many lines win a Complete game; in the puzzle, two lines are no win [default: exactly-one]
    #[arg(long)]
    #[arg(value_parser = choice(&[("exactly-one", Rules::ExactlyOne), ("at-least-one", Rules::AtLeastOne)]))]
    rules: Option<Rules>,
}

impl RulesOption {
    pub fn get(&self) -> Rules {
        self.rules.unwrap_or_default()
    }

    pub fn is_given(&self) -> bool {
        self.rules.is_some()
    }
}

pub const INPUT_FORMATS: &[(&str, Option<InputFormat>)] = &[
    ("auto", None),
    ("complete", Some(InputFormat::Complete)),
    ("scaleable", Some(InputFormat::Scaleable)),
    ("table", Some(InputFormat::Table)),
    ("json", Some(InputFormat::Json)),
    ("grid", Some(InputFormat::Grid)),
    ("moves", Some(InputFormat::Moves)),
];

/// All that says how to read games, but for a table's `--win-length`, which means more to `test`.
#[derive(Args)]
#[command(next_help_heading = "Input options")]
pub struct InputOptions {
    /// The input's format; with `moves`, each line is a game's list of moves
    #[arg(long, value_name = "FORMAT", default_value = "auto", value_parser = choice(INPUT_FORMATS))]
    // Spelled in full, so that clap takes `None` for a value rather than for a missing option.
    pub input_format: std::option::Option<InputFormat>,

    #[command(flatten)]
    pub rules: RulesOption,

    /// Complete input has no count line
    #[arg(long)]
    pub no_count: bool,

    /// A dataset's alphabet, such as 1,-1,0
    #[arg(long, value_name = "X,O,EMPTY", allow_hyphen_values = true, value_parser = values::symbols)]
    pub symbols: Option<[String; 3]>,

    /// The columns that hold the board: 2-10 (from 1), a title or JSON key, FIRST..LAST by title, or a list of those
    #[arg(long, value_parser = values::columns)]
    pub columns: Option<ColumnsValue>,

    /// What divides a table's fields: one character, or tab, space or none
    #[arg(long, value_name = "CHAR", value_parser = values::separator)]
    separator: Option<Separator>,

    /// The line of a table's header, from 1, or none; all above it is passed over
    #[arg(long, value_name = "LINE", value_parser = values::header)]
    header: Option<HeaderLine>,

    /// End the run with status 2 at any warning about the input
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    pub handling: Handling,
}

/// The input options that change no result.
#[derive(Args, Clone, Copy, Default)]
pub struct Handling {
    /// Read files instead of mapping them
    #[arg(long)]
    pub no_mmap: bool,

    /// Say how each input was read, and which options pin that reading
    #[arg(long)]
    pub verbose: bool,
}

impl InputOptions {
    pub fn options(&self) -> Options {
        let (columns, column_titles) = match self.columns.clone() {
            Some(ColumnsValue::Numbers(numbers)) => (Some(numbers), None),
            Some(ColumnsValue::Titles(titles)) => (None, Some(titles)),
            None => (None, None),
        };
        Options {
            input_format: self.input_format,
            rules: self.rules.get(),
            has_named_rules: self.rules.is_given(),
            no_count: self.no_count,
            separator: self.separator,
            header: self.header,
            strict: self.strict,
            symbols: self.symbols.clone(),
            columns,
            column_titles,
            ..Options::default()
        }
    }
}

#[derive(Args)]
pub struct DatasetOptions {
    #[command(flatten)]
    pub source: InputOptions,

    /// How many cells in a line win on a dataset's boards [default: 3, on 3×3 boards only]
    #[arg(long, value_name = "G")]
    win_length: Option<usize>,

    /// In a dataset, a run longer than the win length does not win, as in standard gomoku
    #[arg(long)]
    no_overlines: bool,

    #[command(flatten)]
    lists: ListOptions,

    /// The side of the board that the moves are played on [default: 3]
    #[arg(long, value_name = "N", help_heading = "Play options")]
    size: Option<usize>,
}

const PLAYERS: &[(&str, Player)] = &[("x", Player::X), ("o", Player::O)];

/// How to read lists of moves. `--size` is not among them, since `test` has its own.
#[derive(Args)]
#[command(next_help_heading = "Play options")]
pub struct ListOptions {
    /// Each record is a game, with its moves here: a column's number, title or JSON key, or a run such as 1-9 or m1..m9
    #[arg(long, value_name = "COLUMNS")]
    moves: Option<String>,

    /// How moves are spelled: as numbers, pairs, or a letter and a number [default: inferred]
    #[arg(long, value_parser = choice(Notation::NAMED))]
    notation: Option<Notation>,

    /// Who starts [default: x in a list of moves; on a board, either may have]
    #[arg(long, value_name = "PLAYER", ignore_case = true, value_parser = choice(PLAYERS))]
    first: Option<Player>,

    /// The number of the top left cell, and of the first row and column [default: 0]
    #[arg(long, value_name = "NUMBER", value_parser = choice(&[("0", 0_u8), ("1", 1)]))]
    first_cell: Option<u8>,
}

impl ListOptions {
    pub fn add_to(&self, options: Options) -> Options {
        let Self { ref moves, notation, first, first_cell } = *self;
        Options { moves: moves.clone(), notation, first, first_cell: first_cell.unwrap_or(0), ..options }
    }

    pub fn is_given(&self) -> bool {
        self.moves.is_some() || self.notation.is_some() || self.first.is_some() || self.first_cell.is_some()
    }
}

impl DatasetOptions {
    pub fn options(&self) -> Options {
        let Self { win_length, no_overlines, size, .. } = *self;
        self.lists.add_to(Options { win_length, no_overlines, size, ..self.source.options() })
    }

    /// Whether `--first` or `--first-cell` is given with no lists of moves, so that only an analysis would use it.
    pub fn is_for_analysis(&self) -> bool {
        (self.lists.first.is_some() || self.lists.first_cell.is_some()) && !self.options().reads_games()
    }

    /// The options of a command that analyses no position.
    pub fn options_without_analysis(&self) -> Result<Options, Error> {
        if self.is_for_analysis() {
            return Err(Error::usage(
                "here --first and --first-cell are for lists of moves\nhint: pass --moves or --input-format moves too",
            ));
        }
        Ok(self.options())
    }
}

/// For the commands that analyse positions.
#[derive(Args)]
#[command(next_help_heading = "Play options")]
pub struct TurnOption {
    /// Who moves when both have as many marks [default: --first, or else x]
    #[arg(long, value_name = "PLAYER", ignore_case = true, value_parser = choice(PLAYERS))]
    pub to_move: Option<Player>,
}

impl TurnOption {
    pub fn turns(&self, options: &Options) -> Result<Turns, Error> {
        let first = options.first.or(options.reads_games().then_some(Player::X));
        if options.reads_games() && self.to_move.is_some_and(|player| Some(player) != first) {
            return Err(Error::usage(
                "--to-move is for boards; in a list of moves the players take turns\nhint: name who starts with --first",
            ));
        }
        Ok(Turns { first, to_move: self.to_move })
    }
}

#[derive(Args)]
pub struct Randomness {
    /// The same seed and options give the same games, on any machine and in any release
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,

    /// The board's side n; for scaleable, uniform in a range [default: 3-12, or 3 for play]
    #[arg(long, value_name = "N[-M]", value_parser = values::sides)]
    pub size: Option<RangeInclusive<usize>>,

    /// The win length g; for scaleable, uniform over the values that fit n [default: 3 to n]; play needs it above 3×3
    #[arg(long, value_name = "G[-H]", value_parser = values::sides)]
    pub win_length: Option<RangeInclusive<usize>>,
}

impl Randomness {
    /// For play, which has one board.
    pub fn variant(&self) -> Result<Variant, Error> {
        if [&self.size, &self.win_length].into_iter().flatten().any(|range| range.start() != range.end()) {
            return Err(Error::usage("play takes one --size and one --win-length, and no range"));
        }
        let [side, win_length] =
            [&self.size, &self.win_length].map(|range| range.as_ref().map(|range| *range.start()));
        Variant::given(side.unwrap_or(3), win_length).map_err(Error::usage)
    }

    pub fn sizes(&self, puzzle: Puzzle) -> Result<Sizes, Error> {
        if puzzle == Puzzle::Complete
            && [&self.size, &self.win_length].into_iter().flatten().any(|range| *range != (3..=3))
        {
            return Err(Error::usage(
                "--size and --win-length are for scaleable; a Complete board is always 3×3",
            ));
        }
        Sizes::new(self.size.clone(), self.win_length.clone())
    }
}
