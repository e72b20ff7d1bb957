//! `xojudge grade`.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::iter;
use std::path::{Component, Path, PathBuf};

use super::exam::{Exam, ExamOptions, Folder, PROTOCOLS};
use super::report::{Class, unstyled};
use super::values::choice;
use super::{Status, terminal};
use crate::check::Protocol;
use crate::check::report::{FailureKind, Report};
use crate::error::Error;
use crate::text;

/// How much of the end of a path names its report. File systems allow 255 bytes.
const LONGEST_NAME: usize = 200;

/// Test many solvers on the same games, and print a row for each
///
/// Games fall into groups by their right answer, and a group is passed when all its games are.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge grade scaleable class/*.py -- python3 {}
  xojudge grade play --size 7 --win-length 4 --feedback reports class/*/game.py -- python3 {}
  xojudge grade complete --csv build/* > grades.csv")]
pub struct Args {
    /// The puzzle that the submissions solve, or play for a game's own win check
    #[arg(value_name = "KIND", value_parser = choice(PROTOCOLS))]
    protocol: Protocol,

    /// The programs, or whatever `{}` stands for in the command
    #[arg(value_name = "SUBMISSION", required = true)]
    submissions: Vec<OsString>,

    /// How to run a submission, with `{}` in its place; no shell is used
    #[arg(last = true)]
    command: Vec<OsString>,

    /// Write the different shrunk failures to DIR as 0001.in, 0001.ans, ...
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    /// Write each submission's own report to DIR, named after its path
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,

    /// Print CSV instead of the table
    #[arg(long, conflicts_with_all = ["json", "annotate"])]
    csv: bool,

    #[command(flatten)]
    options: ExamOptions,
}

pub fn run(args: Args, command_line: &[OsString]) -> Status {
    if args.submissions.iter().any(|word| word == "{}") {
        return Err(Error::usage(
            "`{}` belongs in the command\nhint: put `--` between the submissions and the command",
        ));
    } else if !args.command.is_empty() && !args.command.iter().any(has_place) {
        return Err(Error::usage(
            "the command has no `{}` to stand for the submission\nhint: write it as in `-- python3 {}`",
        ));
    }
    let (mut exam, reporting) = (
        Exam::prepare(command_line, &args.options, args.protocol, &args.submissions)?,
        &args.options.reporting,
    );
    if args.submissions.len() > 1
        && exam.files.iter().any(|file| crate::input::is_stdin(file) || file.exists() && !file.is_file())
    {
        return Err(Error::usage(
            "--input is read again for each submission, so it must be a file and not a pipe",
        ));
    }
    let solvers: Vec<_> =
        args.submissions.iter().map(|submission| solver(&args.command, submission)).collect();
    let numbered =
        (1..=solvers.len()).flat_map(|number| ["in", "ans"].map(|end| format!("{number:04}.{end}")));
    let saved = args.save.as_deref().map(|path| Folder::new("--save", path, numbered)).transpose()?;
    let feedback =
        args.feedback.as_deref().map(|path| Folder::new("--feedback", path, report_names(&args.submissions)));
    let feedback = feedback.transpose()?;
    exam.guard_inputs(&solvers, &[&saved, &feedback])?;
    feedback.iter().try_for_each(Folder::make)?;
    let junit = reporting.open_junit(&exam.files)?;

    let progress = exam.show_progress();
    let shrinks = saved.is_some() || feedback.is_some() || reporting.lists_failures();
    let has_own_program = args.command.first().is_some_and(|program| !has_place(program));
    let (mut class, mut failures) = (Class { rows: Vec::new(), as_csv: args.csv }, Vec::new());
    for (index, (submission, solver)) in args.submissions.iter().zip(solvers).enumerate() {
        let (report, failure) = exam.run(solver, shrinks)?;
        if let Some(reason) = report.cannot_start.as_ref().filter(|_| has_own_program) {
            return Err(Error::usage(reason.clone()));
        }
        feedback.iter().try_for_each(|folder| folder.write(index, unstyled(&report).as_bytes()))?;
        class.rows.push((submission.to_string_lossy().into_owned(), report));
        let pair = failure.map(|failure| [failure.input_text(), failure.expected()]);
        failures.extend(pair.filter(|pair| !failures.contains(pair)));
    }
    drop(progress);
    let status = reporting.publish(&class, junit)?;
    if has_own_program {
        doubt_command(&class);
    }
    if let Some(folder) = saved {
        // Each failure is an input and its answer, in the order of the names above.
        failures
            .iter()
            .flatten()
            .enumerate()
            .try_for_each(|(index, text)| folder.write(index, text.as_bytes()))?;
    }
    Ok(status)
}

fn has_place(word: &OsString) -> bool {
    word.to_string_lossy().contains("{}")
}

/// A command such as `timeout 9 no-such-python {}` starts, and so only seems to crash.
fn doubt_command(class: &Class) {
    let only_crashes = |report: &Report| report.first_kind == Some(FailureKind::Crash) && !report.has_output;
    if class.rows.len() > 1 && class.rows.iter().all(|(_, report)| only_crashes(report)) {
        terminal::caution(
            "every submission crashed with no output, so the command may be at fault\n\
             hint: `xojudge test` on one of them shows its standard error"
                .into(),
        );
    }
}

/// A file's name for each submission's report: `./class/a/solver.py` gives `class_a_solver.py.txt`.
fn report_names(submissions: &[OsString]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |submission: &OsString| {
        let parts = Path::new(submission).components().filter(|part| matches!(part, Component::Normal(_)));
        let path = Vec::from_iter(parts.map(|part| part.as_os_str().to_string_lossy())).join("_");
        let path =
            path.replace(|character| text::is_control(character) || r#"\:*?"<>|"#.contains(character), "_");
        let stem =
            path[path.ceil_char_boundary(path.len().saturating_sub(LONGEST_NAME))..].trim_start_matches('.');
        let stem = if stem.is_empty() { "_" } else { stem };
        let usual = format!("{stem}.txt");
        let mut names = iter::once(usual.clone()).chain((2..).map(|count| format!("{stem}~{count}.txt")));
        // Some file systems ignore letter case.
        let name = names.find(|name| taken.insert(name.to_lowercase())).expect("the numbers never run out");
        if name != usual {
            let submission = text::file_name(&submission.to_string_lossy());
            terminal::caution(format!(
                "the report of {submission} is {}, since another has its usual name",
                text::file_name(&name)
            ));
        }
        name
    };
    submissions.iter().map(name).collect()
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
