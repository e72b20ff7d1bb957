//! `xojudge gen`.

use std::ops::Range;
use std::path::PathBuf;

use super::options::{General, Handling, Randomness, RulesOption};
use super::progress::Progress;
use super::session::{Session, open_output};
use super::values::{self, choice};
use super::{SUCCESS, Status, signals};
use crate::error::Error;
use crate::generate::{
    Exhaustive, Stream, edge_cases, write_all_games, write_edge_cases, write_random_games, write_test_files,
};
use crate::options::Options;
use crate::rules::Puzzle;
use crate::rules::complete::BOARDS;

/// With no puzzle, the games are played out.
const KINDS: &[(&str, Option<Puzzle>)] =
    &[("complete", Some(Puzzle::Complete)), ("scaleable", Some(Puzzle::Scaleable)), ("play", None)];

/// Generate games
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge gen complete --games 50M -o games.zst      A large dataset
  xojudge gen scaleable --games 1M --skip 3M         The fourth million of the same stream
  xojudge gen scaleable --size 3 --all               Every 3×3 board with one line at most
  xojudge gen scaleable --games 20 --dir tests       0001.in, 0001.ans, ... for a contest
  xojudge gen play --size 15 --win-length 5          Whole games of gomoku, as lists of moves
  xojudge gen play --edge-cases                      The 5,478 boards that 3×3 play can reach")]
pub struct Args {
    /// Boards of one of the two puzzles, or whole games of play as JSON Lines
    #[arg(value_name = "KIND", value_parser = choice(KINDS))]
    // Spelled in full, so that clap takes `None` for a value rather than for a missing argument.
    #[arg(required = true)]
    puzzle: std::option::Option<Puzzle>,

    /// How many games, such as 1000, 10k or 50M
    #[arg(long, value_name = "N", default_value = "1000", value_parser = values::game_count)]
    games: u64,

    /// Start at game K + 1 of the seed's stream, at no extra cost
    #[arg(long, value_name = "K", default_value = "0", value_parser = values::game_count)]
    skip: u64,

    #[command(flatten)]
    randomness: Randomness,

    /// For play: a run longer than the win length does not win
    #[arg(long)]
    no_overlines: bool,

    /// Instead of random ones: the 512 Complete boards; every Scaleable board of one --size (3 or 4) and --win-length
    /// that has one line at most, whether play can reach it or not; or every game of 3×3 play
    #[arg(long, conflicts_with_all = ["games", "skip", "seed"])]
    all: bool,

    /// The built-in games of `xojudge test` instead of random ones; for play, boards with their verdicts. They may change between releases
    #[arg(long, conflicts_with_all = ["games", "skip", "seed", "all"])]
    edge_cases: bool,

    /// Write to FILE, whole or not at all; a name ending in .gz or .zst is compressed
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write test files of one Scaleable or up to 1000 Complete games, with their answers; never overwrites
    #[arg(long, conflicts_with = "output")]
    dir: Option<PathBuf>,

    #[command(flatten)]
    rules: RulesOption,

    #[command(flatten)]
    general: General,
}

pub fn run(args: Args) -> Status {
    let session = Session::new(&args.general, Options::default(), Handling::default(), &[])?;
    match args.puzzle {
        Some(_) if args.no_overlines => {
            Err(Error::usage("--no-overlines is for `gen play`; the puzzles have their own rules"))
        }
        Some(puzzle) => boards(&args, puzzle, &session),
        None => games(&args, &session),
    }
    .map(|()| SUCCESS)
}

impl Args {
    /// Those of the random games to write.
    fn numbers(&self) -> Result<Range<u64>, Error> {
        let end = self.skip.checked_add(self.games);
        Ok(self.skip..end.ok_or_else(|| Error::usage("--skip and --games add up to more than 2^64 - 1"))?)
    }

    fn show_progress(&self, numbers: &Range<u64>, session: &Session) -> Progress {
        let streams_results = self.output.is_none() && self.dir.is_none();
        Progress::start(self.general.progress, streams_results, &session.counters, || {
            Some(numbers.end - numbers.start)
        })
    }
}

fn games(args: &Args, session: &Session) -> Result<(), Error> {
    if args.dir.is_some() || args.rules.is_given() {
        return Err(Error::usage("--dir and --rules are for the two puzzles, and not for `gen play`"));
    }
    let (variant, numbers) = (args.randomness.variant()?.with_overlines(!args.no_overlines), args.numbers()?);
    let mut output = open_output(args.output.as_deref(), &[])?;
    if args.all {
        write_all_games(variant, &mut output)?;
    } else if args.edge_cases {
        write_edge_cases(variant, &mut output)?;
    } else {
        let _progress = args.show_progress(&numbers, session);
        let progress = |games| session.counters.add_games(games);
        write_random_games((variant, args.randomness.seed), numbers, &session.engine, &mut output, progress)?;
    }
    output.finish()
}

fn boards(args: &Args, puzzle: Puzzle, session: &Session) -> Result<(), Error> {
    let sizes = args.randomness.sizes(puzzle)?;
    let (numbers, stream) = match (args.all || args.edge_cases, puzzle) {
        (true, Puzzle::Scaleable) if args.edge_cases => {
            let games: Vec<_> = edge_cases(&sizes).collect();
            (0..games.len() as u64, Stream::Listed(games))
        }
        (true, Puzzle::Complete) => (0..BOARDS as u64, Stream::AllComplete),
        (true, Puzzle::Scaleable) => {
            Exhaustive::new(&sizes).map(|all| (0..all.boards(), Stream::AllScaleable(all)))?
        }
        (false, _) => (args.numbers()?, Stream::random(puzzle, args.randomness.seed, sizes)),
    };
    let _progress = args.show_progress(&numbers, session);
    let progress = |games| session.counters.add_games(games);
    if let Some(folder) = &args.dir {
        signals::install();
        write_test_files(&stream, numbers, args.rules.get(), folder, progress)?;
    } else {
        let mut output = open_output(args.output.as_deref(), &[])?;
        stream.write(numbers, &session.engine, &mut output, progress)?;
        output.finish()?;
    }
    Ok(())
}
