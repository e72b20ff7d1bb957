//! `xojudge test`.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Status;
use super::check::Strictness;
use super::options::{General, InputOptions, Randomness};
use super::progress::{Counters, Progress};
use super::report::Reporting;
use super::session::Session;
use super::values::{self, PUZZLES, choice};
use crate::check::report::Failure;
use crate::check::solver::Solver;
use crate::check::{Examiner, Hunt, Supply};
use crate::error::Error;
use crate::options::{InputFormat, Options};
use crate::output::Output;
use crate::pipeline::{Engine, GameReader};
use crate::rules::Puzzle;
use crate::rules::complete::PUZZLE_GAMES;
use crate::text;

/// Run a solver and hunt for a game that it gets wrong
///
/// The solver gets games on its standard input: built-in edge cases first, then random ones. The
/// first failure is shrunk to a small input that still fails in the same way. -j sets how many
/// solvers run at once.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge test scaleable -- python3 solver.py
  xojudge test complete --games 100k --save failed -- ./solver
  xojudge test scaleable --input tests/ --keep-going --junit report.xml -- java Solver")]
pub struct Args {
    /// The puzzle that the solver solves
    #[arg(value_parser = choice(PUZZLES))]
    puzzle: Puzzle,

    /// The solver's program and arguments; no shell is used
    #[arg(last = true, required = true)]
    solver: Vec<OsString>,

    /// How many random games [default: 1000 for complete, 200 for scaleable]
    #[arg(long, value_name = "N", value_parser = values::game_count)]
    games: Option<u64>,

    #[command(flatten)]
    randomness: Randomness,

    /// Use these games and no others: a file, or a folder of .in files; may be repeated
    #[arg(long, value_name = "PATH", conflicts_with_all = ["games", "size"])]
    input: Vec<PathBuf>,

    /// Run every game and report how many passed, as a grade
    #[arg(long)]
    keep_going: bool,

    /// Games per run of the solver [default: 1000 for complete, 1 for scaleable]
    #[arg(long, value_name = "N", value_parser = values::positive_count)]
    batch: Option<u64>,

    /// The time that one run may take
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = values::seconds)]
    timeout: Duration,

    /// Write the shrunk failure to DIR as failure.in, failure.ans and failure.out
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    #[command(flatten)]
    strictness: Strictness,

    #[command(flatten)]
    reporting: Reporting,

    #[command(flatten)]
    source: InputOptions,

    #[command(flatten)]
    general: General,
}

pub fn run(args: Args) -> Status {
    let files = Supply::files_in(&args.input)?;
    let session = Session::new(&args.general, args.reading_options()?, args.source.no_mmap, &files)?;
    let junit = args.reporting.open_junit(&files)?;
    super::signals::install();

    // Solvers take all the threads, and reading keeps far ahead of them on one.
    let mut reading_engine = Engine::new(NonZeroUsize::new(1), session.engine.kernel);
    reading_engine.may_map = session.engine.may_map;
    let is_complete = args.puzzle == Puzzle::Complete;
    let supply = if files.is_empty() {
        let games = args.games.unwrap_or(if is_complete { 1000 } else { 200 });
        Supply::Generated { seed: args.randomness.seed, games, sizes: args.randomness.sizes(args.puzzle)? }
    } else {
        Supply::Files { paths: files, reader: GameReader { engine: &reading_engine, ..session.reader() } }
    };
    let standard = args.strictness.standard(&args.reporting);
    let examiner = Examiner {
        puzzle: args.puzzle,
        rules: args.source.rules.rules,
        solver: Solver { command: args.solver.clone(), timeout: args.timeout },
        exact: standard.exact,
    };
    let hunt = Hunt {
        examiner,
        batch: args.batch.map_or(if is_complete { PUZZLE_GAMES } else { 1 }, |batch| {
            batch.try_into().unwrap_or(usize::MAX)
        }),
        keep_going: args.keep_going,
        max_shown: standard.max_shown,
    };

    let counters = Counters::default();
    let progress = Progress::start(args.general.progress, false, &counters, || supply.total(args.puzzle));
    let (mut report, shrunk) = hunt.run(&supply, &session.engine, |games| counters.add_games(games))?;
    drop(progress);
    report.rerun = Some((args.randomness.seed, rerun_command(std::env::args_os())));
    let status = args.reporting.publish(&report, junit)?;
    if let (Some(folder), Some(failure)) = (&args.save, shrunk) {
        save(folder, &failure)?;
    }
    Ok(status)
}

impl Args {
    /// With `--input`, `--win-length` is that of a table's boards.
    fn reading_options(&self) -> Result<Options, Error> {
        let mut options = self.source.options();
        if let Some(win_lengths) = self.randomness.win_length.as_ref().filter(|_| !self.input.is_empty()) {
            if win_lengths.start() != win_lengths.end() {
                return Err(Error::usage(
                    "with --input, --win-length is the one win length of a table's boards",
                ));
            }
            options.win_length = Some(*win_lengths.start());
        }
        if self.puzzle == Puzzle::Complete
            && options.format()?.is_some_and(|format| format != InputFormat::Complete)
        {
            return Err(Error::usage("a test of complete needs Complete input"));
        }
        Ok(options)
    }
}

fn save(folder: &Path, failure: &Failure) -> Result<(), Error> {
    fs::create_dir_all(folder).map_err(|cause| Error::write(folder.display(), cause))?;
    let texts = [failure.input_text().into_bytes(), failure.expected().into_bytes(), failure.actual.clone()];
    let mut files = ["failure.in", "failure.ans", "failure.out"].into_iter().zip(texts);
    files.try_for_each(|(name, text)| Output::file(&folder.join(name))?.write_and_finish(&text))
}

/// This run's own command, less the options that only say how to report. Runs are deterministic,
/// so it finds the same failure and shrinks it in the same way.
fn rerun_command(mut args: impl Iterator<Item = OsString>) -> String {
    const WITH_VALUE: [&str; 8] =
        ["--junit", "--annotate", "--save", "--max-shown", "--progress", "--color", "--threads", "-j"];
    let mut words = Vec::new();
    while let Some(arg) = args.next() {
        let text = arg.to_string_lossy();
        if text == "--" {
            words.extend([arg].into_iter().chain(args.by_ref()));
        } else if WITH_VALUE.contains(&&*text) {
            args.next();
        } else if text != "--json"
            && !text.starts_with("-j")
            && !text.split_once('=').is_some_and(|(name, _)| WITH_VALUE.contains(&name))
        {
            words.push(arg);
        }
    }
    words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}

/// One word for a POSIX shell, on one line and with no control character in it.
fn shell_word(word: &OsStr) -> String {
    let bytes = word.as_encoded_bytes();
    let is_plain = |text: &&str| text::printable(text.as_bytes(), usize::MAX) == **text;
    if let Some(quoted) = word.to_str().filter(is_plain).and_then(|text| shlex::try_quote(text).ok()) {
        return quoted.into_owned();
    }
    let escaped = bytes.iter().map(|&byte| match byte {
        b' ' | b'.' | b',' | b'/' | b'(' | b')' | b'=' | b'_' | b':' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        b'\n' => "\\n".to_owned(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"$(printf '{}')\"", escaped.collect::<String>())
}
