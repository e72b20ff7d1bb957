//! `xojudge audit`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::options::{DatasetOptions, General, INPUT_FORMATS, TurnOption};
use super::report::Reporting;
use super::session::{Session, is_stdout, open_output, refuse_shared_output};
use super::values::{choice, choice_hiding};
use super::{Status, short_help, terminal};
use crate::audit::{Audit, CheckOptions, FindingKind, KINDS, Sieve};
use crate::error::Error;
use crate::options::Options;
use crate::pipeline::{Engine, GameReader, Observer};

/// Check a dataset's positions, labels, values and moves
///
/// Finds rows that cannot be read, positions that no game leads to, labels and values that do not fit
/// their board, and moves that are illegal, miss a win or a block or, on 3×3 boards, are worse than the best.
/// The report says what it checked, and what it left.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge audit games.csv                   Is every position reachable?
  xojudge audit --label class games.csv     A table of labels against verdicts
  xojudge audit --label class --means true=x-wins --means false=o-wins,draw games.csv
  xojudge audit --value score games.csv     Is every value the result of perfect play?
  xojudge audit --move move games.jsonl     Is every move a best one?
  xojudge audit --move move --tactics --win-length 5 gomoku.csv    Is any win or block missed?
  xojudge audit --moves moves --passed good.jsonl games.jsonl      Keep the legal games")]
// Complete games are not audited, but scripts may pass their options to every command.
#[command(mut_arg("rules", |option| option.hide(true)), mut_arg("no_count", |option| option.hide(true)))]
#[command(mut_arg("input_format", |option| option.value_parser(choice_hiding(INPUT_FORMATS, "complete"))))]
pub struct Args {
    /// Datasets; none, or `-`, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Write the rows with no finding to FILE, as they are; a name ending in .gz or .zst is compressed
    #[arg(long, value_name = "FILE")]
    passed: Option<PathBuf>,

    /// Write the other rows to FILE, with a last column or key `finding`
    #[arg(long, value_name = "FILE")]
    failed: Option<PathBuf>,

    /// Count these kinds of finding, but do not fail on them or list them
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = choice(&KINDS.map(|kind| (kind.name, kind))))]
    allow: Vec<FindingKind>,

    #[command(flatten)]
    checks: CheckOptions,

    #[command(flatten)]
    reporting: Reporting,

    #[command(flatten)]
    reading: DatasetOptions,

    #[command(flatten)]
    turn: TurnOption,

    #[command(flatten)]
    general: General,
}

pub fn run(args: Args) -> Status {
    // The report makes way for rows that go to standard output.
    let prints_rows = args.passed.iter().chain(&args.failed).any(|path| is_stdout(path));
    run_with(
        args,
        |_| (),
        None,
        if prints_rows { terminal::print_aside } else { terminal::print_unless_closed },
    )
}

/// Runs the audit, and gives its report to `print`. `tune` and `observer` are for tests, which choose a kernel
/// or a block size that no option does, and keep warnings off the terminal.
pub fn run_with(
    args: Args,
    tune: impl FnOnce(&mut Engine),
    observer: Option<&dyn Observer>,
    print: impl FnOnce(&str) -> Result<(), Error>,
) -> Status {
    let Some(files) = terminal::files_or_stdin(args.files) else { return short_help("audit") };
    let options = Options { keep_going: true, ..args.reading.options() };
    let audit = Audit::new(
        args.checks,
        (&options, args.turn.turns(&options)?),
        args.allow,
        args.reporting.max_shown(),
    )?;
    let mut session = Session::new(&args.general, options, args.reading.source.handling, &files)?;
    tune(&mut session.engine);

    let copies = [("--passed", &args.passed), ("--failed", &args.failed)];
    let copies: Vec<_> =
        copies.into_iter().filter_map(|(option, path)| Some((option, path.as_deref()?))).collect();
    let report = (!copies.iter().any(|(_, path)| is_stdout(path))).then_some(("the report", Path::new("-")));
    let junit = args.reporting.junit_path().map(|path| ("--junit", path));
    let all: Vec<_> = copies.iter().copied().chain(report).chain(junit).collect();
    // The report and --junit may share standard output, so only the copies are held to the others.
    (0..copies.len()).try_for_each(|at| refuse_shared_output(all[at], &all[at + 1..]))?;
    let mut outputs =
        copies.iter().map(|(_, path)| open_output(Some(path), &files)).collect::<Result<Vec<_>, _>>()?;
    let junit = args.reporting.open_junit(&files)?;

    let progress = session.show_progress(&args.general, report.is_none());
    let sieve = Sieve::new(args.passed.is_some(), args.failed.is_some());
    let reader = GameReader { observer: observer.unwrap_or(&session), ..session.reader() };
    let report = audit.run(reader, &files, &sieve, &mut outputs).map_err(without_quiet_exit)?;
    drop(progress);
    args.reporting.publish_with(&report, junit, outputs, print)
}

/// A closed pipe ends other commands with status 0, which here would pass the rows that were never looked at.
fn without_quiet_exit(error: Error) -> Error {
    match &error {
        Error::Write { cause, .. } if cause.kind() == ErrorKind::BrokenPipe => {
            Error::usage(error.to_string())
        }
        _ => error,
    }
}
