//! What `test` and `grade` share: the games, the limits, and running one solver on them.

mod files;
mod options;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

pub use files::Folder;
pub use options::{ExamOptions, PROTOCOLS};

use super::progress::{Counters, Progress};
use super::session::{Session, refuse_shared_output, refuse_to_overwrite};
use super::{repeat, signals, terminal};
use crate::check::report::{Failure, Report};
use crate::check::solver::Solver;
use crate::check::{Examiner, Files, Hunt, Protocol, Supply, doubt_answers, files_in};
use crate::error::Error;
use crate::pipeline::{Engine, GameReader, Silent};

pub struct Exam<'a> {
    command_line: &'a [OsString],
    options: &'a ExamOptions,
    protocol: Protocol,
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
        command_line: &'a [OsString],
        options: &'a ExamOptions,
        protocol: Protocol,
        submissions: &'a [OsString],
    ) -> Result<Self, Error> {
        terminal::choose_colour(options.general.color);
        options.refuse_idle(protocol)?;
        let files = files_in(&options.input, terminal::caution)?;
        let session =
            Session::new(&options.general, options.reading(protocol)?, options.source.handling, &files)?;
        signals::install();
        signals::wait_for_children();
        let mut reading_engine = Engine::new(NonZeroUsize::new(1), session.engine.kernel);
        reading_engine.may_map = session.engine.may_map;
        let counters = Counters::default();
        let exam = Self {
            command_line,
            options,
            protocol,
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

    /// Refuses any output that would replace a game's file, its answers, a submission or a file of the `solvers`.
    pub fn guard_inputs(&self, solvers: &[Vec<OsString>], folders: &[&Option<Folder>]) -> Result<(), Error> {
        let answers = self.files.iter().map(|file| file.with_extension("ans"));
        let programs =
            solvers.iter().flatten().chain(self.submissions).map(PathBuf::from).filter(|path| path.is_file());
        let inputs: Vec<_> = self.files.iter().cloned().chain(answers).chain(programs).collect();
        let reports = [("the report", Path::new("-"))].into_iter();
        let reports: Vec<_> =
            reports.chain(self.options.reporting.junit_path().map(|path| ("--junit", path))).collect();
        for folder in folders.iter().copied().flatten() {
            files::refuse_to_overwrite_any(&folder.files, &inputs)?;
            folder.files.iter().try_for_each(|file| refuse_shared_output((folder.option, file), &reports))?;
        }
        reports.iter().try_for_each(|(_, path)| refuse_to_overwrite(path, &inputs))?;
        self.options.reporting.junit_path().map_or(Ok(()), files::refuse_to_overwrite_source)
    }

    fn reader(&self) -> GameReader<'_> {
        let reader = GameReader { engine: &self.reading_engine, ..self.session.reader() };
        if self.has_read_games { GameReader { observer: &Silent, ..reader } } else { reader }
    }

    fn supply(&self) -> Result<Supply<'_>, Error> {
        if self.files.is_empty() {
            return self.options.generated(self.protocol);
        }
        let (reader, side) = (self.reader(), self.options.side()?);
        Ok(Supply::Files(Files { paths: &self.files, reader, protocol: self.protocol, side }))
    }

    pub fn show_progress(&self) -> Progress {
        let total = || self.supply().ok()?.total()?.checked_mul(self.submissions.len().max(1) as u64);
        Progress::start(self.options.general.progress, false, &self.counters, total)
    }

    /// Gives the report. With `shrinks`, the first failure is made smaller, and is given too.
    pub fn run(&mut self, solver: Vec<OsString>, shrinks: bool) -> Result<(Report, Option<Failure>), Error> {
        let (options, is_grade) = (self.options, !self.submissions.is_empty());
        let rerun = (options.randomness.seed, repeat::command(self.command_line, &solver, self.submissions));
        let hunt = Hunt {
            examiner: Examiner {
                protocol: self.protocol,
                rules: options.source.rules.get(),
                solver: Solver { command: solver },
                timeout: options.timeout,
                standard: options.strictness.standard(&options.reporting),
            },
            batch: options.batch.map(|batch| batch.try_into().unwrap_or(usize::MAX)),
            keep_going: options.keep_going || is_grade,
            shrinks: shrinks.then(|| options.least()),
            gives_up: is_grade,
        };
        // A solver has three streams, each with two ends at its start, and two threads to drain it.
        let engine = self.session.engine.with_room_for(8, 3);
        let (report, failure) = hunt.run(&self.supply()?, &engine, |games| self.counters.add_games(games))?;
        self.has_read_games = true;
        Ok((Report { rerun: Some(rerun), ..report }, failure))
    }
}
