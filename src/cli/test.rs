//! `xojudge test`.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Status;
use super::exam::{Exam, ExamOptions, Folder, PROTOCOLS};
use super::values::choice;
use crate::check::Protocol;

/// Run a solver and hunt for a game that it gets wrong
///
/// The solver gets games on its standard input: built-in edge cases first, then random ones. The
/// first failure is shrunk to a small input that still fails in the same way. -j sets how many
/// solvers run at once.
///
/// For play, the solver gets a board on each line, as n² characters of `X`, `O` and `.`, and prints a
/// line for each: x-wins, o-wins, draw or not-over. A game with X first leads to every board.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge test scaleable -- python3 solver.py
  xojudge test play --size 15 --win-length 5 -- node adapter.js
  xojudge test complete --games 100k --save failed -- ./solver
  xojudge test scaleable --input tests/ --keep-going --junit report.xml -- java Solver")]
pub struct Args {
    /// The puzzle that the solver solves, or play for a game's own win check
    #[arg(value_name = "KIND", value_parser = choice(PROTOCOLS))]
    protocol: Protocol,

    /// The solver's program and arguments; no shell is used
    #[arg(last = true, required = true)]
    solver: Vec<OsString>,

    /// Write the shrunk failure to DIR as failure.in, failure.ans and failure.out
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    #[command(flatten)]
    options: ExamOptions,
}

pub fn run(args: Args, command_line: &[OsString]) -> Status {
    let mut exam = Exam::prepare(command_line, &args.options, args.protocol, &[])?;
    let names = ["failure.in", "failure.ans", "failure.out"].map(String::from);
    let saved = args.save.as_deref().map(|path| Folder::new("--save", path, names)).transpose()?;
    exam.guard_inputs(std::slice::from_ref(&args.solver), &[&saved])?;
    let junit = args.options.reporting.open_junit(&exam.files)?;
    let progress = exam.show_progress();
    let (report, shrunk) = exam.run(args.solver, true)?;
    drop(progress);
    let status = args.options.reporting.publish(&report, junit)?;
    if let (Some(folder), Some(failure)) = (saved, shrunk) {
        let texts = [failure.input_text().into_bytes(), failure.expected().into_bytes(), failure.actual];
        texts.iter().enumerate().try_for_each(|(index, text)| folder.write(index, text))?;
    }
    Ok(status)
}
