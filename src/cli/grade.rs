//! `xojudge grade`.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::Status;
use super::exam::{Exam, ExamOptions, save};
use super::report::Class;
use super::values::{PUZZLES, choice};
use crate::error::Error;
use crate::rules::Puzzle;

/// Test many solvers on the same games, and print a row for each
///
/// Games fall into groups by their right answer, and a group is passed when all its games are.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge grade scaleable class/*.py -- python3 {}
  xojudge grade complete --csv build/* > grades.csv")]
pub struct Args {
    /// The puzzle that the submissions solve
    #[arg(value_parser = choice(PUZZLES))]
    puzzle: Puzzle,

    /// The programs, or whatever `{}` stands for in the command
    #[arg(value_name = "SUBMISSION", required = true)]
    submissions: Vec<OsString>,

    /// How to run a submission, with `{}` in its place; no shell is used
    #[arg(last = true)]
    command: Vec<OsString>,

    /// Write the different shrunk failures to DIR as 0001.in, 0001.ans, ...
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    /// Print CSV instead of the table
    #[arg(long, conflicts_with_all = ["json", "annotate"])]
    csv: bool,

    #[command(flatten)]
    options: ExamOptions,
}

pub fn run(args: Args) -> Status {
    let has_place = |word: &OsString| word.to_string_lossy().contains("{}");
    if args.submissions.iter().any(|word| word == "{}") {
        return Err(Error::usage(
            "`{}` belongs in the command\nhint: put `--` between the submissions and the command",
        ));
    } else if !args.command.is_empty() && !args.command.iter().any(has_place) {
        return Err(Error::usage(
            "the command has no `{}` to stand for the submission\nhint: write it as in `-- python3 {}`",
        ));
    }
    let (mut exam, reporting) =
        (Exam::prepare(&args.options, args.puzzle, &args.submissions)?, &args.options.reporting);
    if args.submissions.len() > 1
        && exam.files.iter().any(|file| crate::input::is_stdin(file) || file.exists() && !file.is_file())
    {
        return Err(Error::usage(
            "--input is read again for each submission, so it must be a file and not a pipe",
        ));
    }
    let junit = reporting.open_junit(&exam.files)?;
    let progress = exam.show_progress();
    let (mut class, mut failures) = (Class { rows: Vec::new(), as_csv: args.csv }, Vec::new());
    for submission in &args.submissions {
        let shrinks = args.save.is_some() || reporting.lists_failures();
        let (report, failure) = exam.run(solver(&args.command, submission), shrinks)?;
        class.rows.push((submission.to_string_lossy().into_owned(), report));
        let pair = failure.map(|failure| [failure.input_text(), failure.expected()]);
        failures.extend(pair.filter(|pair| !failures.contains(pair)));
    }
    drop(progress);
    let status = reporting.publish(&class, junit)?;
    if let Some(folder) = args.save.as_ref().filter(|_| !failures.is_empty()) {
        let named = |(pair, number): ([String; 2], u64)| {
            ["in", "ans"]
                .into_iter()
                .zip(pair)
                .map(move |(extension, text)| (format!("{number:04}.{extension}"), text.into_bytes()))
        };
        save(folder, failures.into_iter().zip(1..).flat_map(named))?;
    }
    Ok(status)
}

fn solver(command: &[OsString], submission: &OsStr) -> Vec<OsString> {
    if command.is_empty() {
        // A bare name would be looked for on the PATH, but a shell's `*` gives those of files here.
        let path = Path::new(submission);
        return vec![if path.components().count() == 1 && path.is_file() {
            Path::new(".").join(path).into()
        } else {
            submission.to_owned()
        }];
    }
    let fill = |word: &OsString| match word.to_str() {
        Some(word) => word.split("{}").map(OsStr::new).collect::<Vec<_>>().join(submission),
        None => word.clone(),
    };
    command.iter().map(fill).collect()
}
