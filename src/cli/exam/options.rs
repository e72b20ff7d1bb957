//! The options that `test` and `grade` share, and the games that they stand for.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use crate::check::{Least, Protocol, Supply};
use crate::cli::check::Strictness;
use crate::cli::options::{General, InputOptions, ListOptions, Randomness};
use crate::cli::report::Reporting;
use crate::cli::values;
use crate::error::Error;
use crate::options::{InputFormat, Options};
use crate::rules::Puzzle;

pub const PROTOCOLS: &[(&str, Protocol)] =
    &[("complete", Protocol::Complete), ("scaleable", Protocol::Scaleable), ("play", Protocol::Play)];

#[derive(clap::Args)]
pub struct ExamOptions {
    /// How many random games [default: 1000; 200 for scaleable]
    #[arg(long, value_name = "N", value_parser = values::game_count)]
    games: Option<u64>,

    #[command(flatten)]
    pub(super) randomness: Randomness,

    /// For play: a run longer than the win length does not win
    #[arg(long)]
    no_overlines: bool,

    /// Use these games and no others: a file, or a folder of .in files; may be repeated
    #[arg(long, value_name = "PATH", conflicts_with = "games")]
    pub(super) input: Vec<PathBuf>,

    /// Run every game and report how many passed, as a grade
    #[arg(long)]
    pub(super) keep_going: bool,

    /// Games per run of the solver [default: 1000 for complete, 1 for scaleable, up to 10000 for play]
    #[arg(long, value_name = "N", value_parser = values::positive_count)]
    pub(super) batch: Option<u64>,

    /// The time that one run may take [default: 5; for play, 1 more for every 40,000 cells]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    pub(super) timeout: Option<Duration>,

    #[command(flatten)]
    pub(super) strictness: Strictness,

    #[command(flatten)]
    pub reporting: Reporting,

    #[command(flatten)]
    pub(super) source: InputOptions,

    #[command(flatten)]
    lists: ListOptions,

    #[command(flatten)]
    pub(super) general: General,
}

impl ExamOptions {
    /// Refuses the options that would be ignored.
    pub(super) fn refuse_idle(&self, protocol: Protocol) -> Result<(), Error> {
        let (is_play, has_input) = (protocol == Protocol::Play, !self.input.is_empty());
        let message = if self.no_overlines && !is_play {
            "--no-overlines is for play; the puzzles have their own rules"
        } else if self.source.rules.is_given() && is_play {
            "--rules is for Complete games, and not for play"
        } else if self.lists.is_given() && !has_input {
            "--moves, --notation, --first and --first-cell say how to read --input; generated games have X first"
        } else if self.randomness.size.is_some() && has_input && !is_play && !self.reads_games() {
            "--size cannot be used with --input, whose boards have their own"
        } else {
            return Ok(());
        };
        Err(Error::usage(message))
    }

    fn reads_games(&self) -> bool {
        self.lists.add_to(self.source.options()).reads_games()
    }

    /// With `--input`, `--size` and `--win-length` are those of a dataset's boards.
    pub(super) fn reading(&self, protocol: Protocol) -> Result<Options, Error> {
        let mut options =
            Options { no_overlines: self.no_overlines, ..self.lists.add_to(self.source.options()) };
        if !self.input.is_empty() {
            options.win_length = only(&self.randomness.win_length, "--win-length", "win length")?;
            options.size = self.side()?.filter(|_| options.reads_games());
        }
        if protocol == Protocol::Complete
            && options.format()?.is_some_and(|format| format != InputFormat::Complete)
        {
            return Err(Error::usage("a test of complete needs Complete input"));
        }
        Ok(options)
    }

    pub(super) fn side(&self) -> Result<Option<usize>, Error> {
        only(&self.randomness.size, "--size", "side")
    }

    /// The games if there is no `--input`.
    pub(super) fn generated(&self, protocol: Protocol) -> Result<Supply<'static>, Error> {
        let Self { randomness, no_overlines, .. } = self;
        let usual = if protocol == Protocol::Scaleable { 200 } else { 1000 };
        let (seed, games) = (randomness.seed, self.games.unwrap_or(usual));
        Ok(match protocol {
            Protocol::Complete => {
                randomness.sizes(Puzzle::Complete)?;
                Supply::Complete { rules: self.source.rules.get(), seed, games }
            }
            Protocol::Scaleable => {
                Supply::Scaleable { sizes: randomness.sizes(Puzzle::Scaleable)?, seed, games }
            }
            Protocol::Play => {
                Supply::Play { variant: randomness.variant()?.with_overlines(!no_overlines), seed, games }
            }
        })
    }

    pub(super) fn least(&self) -> Least {
        let start = |range: &Option<RangeInclusive<usize>>| range.as_ref().map_or(0, |range| *range.start());
        Least { side: start(&self.randomness.size), win_length: start(&self.randomness.win_length) }
    }
}

fn only(range: &Option<RangeInclusive<usize>>, option: &str, noun: &str) -> Result<Option<usize>, Error> {
    match range {
        Some(range) if range.start() != range.end() => {
            Err(Error::usage(format!("with --input, {option} is the one {noun} of a dataset's boards")))
        }
        _ => Ok(range.as_ref().map(|range| *range.start())),
    }
}
