//! What `test` and `grade` share: the games, the limits, and running one solver on them.

use std::ffi::OsString;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::check::Strictness;
use super::options::{General, InputOptions, Randomness};
use super::progress::{Counters, Progress};
use super::report::Reporting;
use super::session::Session;
use super::{repeat, signals, terminal, values};
use crate::check::report::{Failure, Report};
use crate::check::solver::Solver;
use crate::check::{Examiner, Hunt, Supply, doubt_answers, files_in};
use crate::error::Error;
use crate::options::{InputFormat, Options};
use crate::output::Output;
use crate::pipeline::{Engine, GameReader, Silent};
use crate::rules::Puzzle;
use crate::rules::complete::PUZZLE_GAMES;

#[derive(clap::Args)]
pub struct ExamOptions {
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

    #[command(flatten)]
    strictness: Strictness,

    #[command(flatten)]
    pub reporting: Reporting,

    #[command(flatten)]
    source: InputOptions,

    #[command(flatten)]
    general: General,
}

impl ExamOptions {
    /// With `--input`, `--win-length` is that of a table's boards.
    fn reading_options(&self, puzzle: Puzzle) -> Result<Options, Error> {
        let mut options = self.source.options();
        if let Some(win_lengths) = self.randomness.win_length.as_ref().filter(|_| !self.input.is_empty()) {
            if win_lengths.start() != win_lengths.end() {
                return Err(Error::usage(
                    "with --input, --win-length is the one win length of a table's boards",
                ));
            }
            options.win_length = Some(*win_lengths.start());
        }
        if puzzle == Puzzle::Complete
            && options.format()?.is_some_and(|format| format != InputFormat::Complete)
        {
            return Err(Error::usage("a test of complete needs Complete input"));
        }
        Ok(options)
    }
}

pub struct Exam<'a> {
    options: &'a ExamOptions,
    puzzle: Puzzle,
    pub files: Vec<PathBuf>,
    session: Session,
    /// Solvers take all the threads, and reading keeps far ahead of them on one.
    reading_engine: Engine,
    /// For a grade, what is graded.
    submissions: &'a [OsString],
    counters: Counters,
    /// Warnings about the games are given once.
    has_read_games: bool,
}

impl<'a> Exam<'a> {
    pub fn prepare(
        options: &'a ExamOptions,
        puzzle: Puzzle,
        submissions: &'a [OsString],
    ) -> Result<Self, Error> {
        terminal::choose_colour(options.general.color);
        let files = files_in(&options.input, terminal::caution)?;
        let session = Session::new(
            &options.general,
            options.reading_options(puzzle)?,
            options.source.handling,
            &files,
        )?;
        signals::install();
        signals::wait_for_children();
        let mut reading_engine = Engine::new(NonZeroUsize::new(1), session.engine.kernel);
        reading_engine.may_map = session.engine.may_map;
        let counters = Counters::default();
        let exam = Self {
            options,
            puzzle,
            files,
            session,
            reading_engine,
            submissions,
            counters,
            has_read_games: false,
        };
        doubt_answers(exam.reader(), &exam.files, options.strictness.standard(&options.reporting))?;
        Ok(exam)
    }

    fn reader(&self) -> GameReader<'_> {
        let reader = GameReader { engine: &self.reading_engine, ..self.session.reader() };
        if self.has_read_games { GameReader { observer: &Silent, ..reader } } else { reader }
    }

    fn supply(&self) -> Result<Supply<'_>, Error> {
        let ExamOptions { games, randomness, .. } = self.options;
        let games = games.unwrap_or(if self.puzzle == Puzzle::Complete { 1000 } else { 200 });
        Ok(if self.files.is_empty() {
            Supply::Generated { seed: randomness.seed, games, sizes: randomness.sizes(self.puzzle)? }
        } else {
            Supply::Files { paths: &self.files, reader: self.reader() }
        })
    }

    pub fn show_progress(&self) -> Progress {
        let total =
            || self.supply().ok()?.total(self.puzzle)?.checked_mul(self.submissions.len().max(1) as u64);
        Progress::start(self.options.general.progress, false, &self.counters, total)
    }

    /// The report, and the first failure if that `shrinks`.
    pub fn run(&mut self, solver: Vec<OsString>, shrinks: bool) -> Result<(Report, Option<Failure>), Error> {
        let (options, is_grade) = (self.options, !self.submissions.is_empty());
        let rerun = (options.randomness.seed, repeat::command(&solver, self.submissions));
        let examiner = Examiner {
            puzzle: self.puzzle,
            rules: options.source.rules.get(),
            solver: Solver { command: solver, timeout: options.timeout },
            standard: options.strictness.standard(&options.reporting),
        };
        let usual_batch = if self.puzzle == Puzzle::Complete { PUZZLE_GAMES } else { 1 };
        let batch = options.batch.map_or(usual_batch, |batch| batch.try_into().unwrap_or(usize::MAX));
        let hunt =
            Hunt { examiner, batch, keep_going: options.keep_going || is_grade, shrinks, gives_up: is_grade };
        // A solver has three streams, each with two ends at its start, and two threads to drain it.
        let engine = self.session.engine.with_room_for(8, 3);
        let (report, failure) = hunt.run(&self.supply()?, &engine, |games| self.counters.add_games(games))?;
        self.has_read_games = true;
        Ok((Report { rerun: Some(rerun), ..report }, failure))
    }
}

/// Writes files into a folder, which is made if need be.
pub fn save(folder: &Path, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<(), Error> {
    fs::create_dir_all(folder).map_err(|cause| Error::write(folder.display(), cause))?;
    files.into_iter().try_for_each(|(name, text)| Output::file(&folder.join(name))?.write_and_finish(&text))
}
