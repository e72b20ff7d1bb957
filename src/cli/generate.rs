//! `xojudge gen`.

use std::path::PathBuf;

use super::options::{General, Handling, Randomness, RulesOption};
use super::progress::Progress;
use super::session::{Session, open_output};
use super::values::{self, PUZZLES, choice};
use super::{SUCCESS, Status, signals};
use crate::error::Error;
use crate::generate::{Exhaustive, Stream, edge_cases, write_test_files};
use crate::options::Options;
use crate::rules::Puzzle;
use crate::rules::complete::BOARDS;

/// Generate games
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge gen complete --games 50M -o games.zst      A large dataset
  xojudge gen scaleable --games 1M --skip 3M         The fourth million of the same stream
  xojudge gen scaleable --size 3 --all               Every fair 3×3 board
  xojudge gen scaleable --games 20 --dir tests       0001.in, 0001.ans, ... for a contest")]
pub struct Args {
    /// The puzzle to make games of
    #[arg(value_parser = choice(PUZZLES))]
    puzzle: Puzzle,

    /// How many games, such as 1000, 10k or 50M
    #[arg(long, value_name = "N", default_value = "1000", value_parser = values::game_count)]
    games: u64,

    /// Start at game K + 1 of the seed's stream, at no extra cost
    #[arg(long, value_name = "K", default_value = "0", value_parser = values::game_count)]
    skip: u64,

    #[command(flatten)]
    randomness: Randomness,

    /// Every board instead of random ones; for scaleable, of one --size (3 or 4) and --win-length
    #[arg(long, conflicts_with_all = ["games", "skip", "seed"])]
    all: bool,

    /// The built-in games of `xojudge test` instead of random ones; they may change between releases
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
    let sizes = args.randomness.sizes(args.puzzle)?;
    let (numbers, stream) = match (args.all || args.edge_cases, args.puzzle) {
        (true, Puzzle::Scaleable) if args.edge_cases => {
            let games: Vec<_> = edge_cases(&sizes).collect();
            (0..games.len() as u64, Stream::Listed(games))
        }
        (true, Puzzle::Complete) => (0..BOARDS as u64, Stream::AllComplete),
        (true, Puzzle::Scaleable) => {
            Exhaustive::new(&sizes).map(|all| (0..all.boards(), Stream::AllScaleable(all)))?
        }
        (false, puzzle) => {
            let end = args
                .skip
                .checked_add(args.games)
                .ok_or_else(|| Error::usage("--skip and --games add up to more than 2^64 - 1"))?;
            (args.skip..end, Stream::random(puzzle, args.randomness.seed, sizes))
        }
    };
    let streams_results = args.output.is_none() && args.dir.is_none();
    let _progress = Progress::start(args.general.progress, streams_results, &session.counters, || {
        Some(numbers.end - numbers.start)
    });
    let progress = |games| session.counters.add_games(games);
    if let Some(folder) = &args.dir {
        signals::install();
        write_test_files(&stream, numbers, args.rules.get(), folder, progress)?;
    } else {
        let mut output = open_output(args.output.as_deref(), &[])?;
        stream.write(numbers, &session.engine, &mut output, progress)?;
        output.finish()?;
    }
    Ok(SUCCESS)
}
