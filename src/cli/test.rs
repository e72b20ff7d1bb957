//! `xojudge test`.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Status;
use super::exam::{Exam, ExamOptions, save};
use super::values::{PUZZLES, choice};
use crate::rules::Puzzle;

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

    /// Write the shrunk failure to DIR as failure.in, failure.ans and failure.out
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    #[command(flatten)]
    options: ExamOptions,
}

pub fn run(args: Args) -> Status {
    let mut exam = Exam::prepare(&args.options, args.puzzle, &[])?;
    let junit = args.options.reporting.open_junit(&exam.files)?;
    let progress = exam.show_progress();
    let (report, shrunk) = exam.run(args.solver, true)?;
    drop(progress);
    let status = args.options.reporting.publish(&report, junit)?;
    if let (Some(folder), Some(failure)) = (&args.save, shrunk) {
        let texts = [failure.input_text().into_bytes(), failure.expected().into_bytes(), failure.actual];
        save(folder, ["failure.in", "failure.ans", "failure.out"].map(String::from).into_iter().zip(texts))?;
    }
    Ok(status)
}
