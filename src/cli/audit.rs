//! `xojudge audit`.

use std::path::PathBuf;

use super::options::{DatasetOptions, General, TurnOption};
use super::report::Reporting;
use super::session::Session;
use super::values::{self, choice};
use super::{Status, short_help, terminal};
use crate::audit::{Assessor, Audit, FindingKind, Meanings};
use crate::options::{Needs, Options};
use crate::pipeline::GameReader;
use crate::rules::Verdict;

/// Check a dataset's positions, labels and moves
///
/// Finds rows that cannot be read, positions that no game leads to, labels that do not fit their
/// verdict, and moves that are illegal or, on 3×3 boards, worse than the best.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge audit games.csv                   Is every position reachable?
  xojudge audit --label class games.csv     A table of labels against verdicts
  xojudge audit --label class --means true=x-wins --means false=o-wins,draw games.csv
  xojudge audit --move move games.jsonl     Is every move a best one?
  xojudge audit --moves moves --label result games.jsonl    Is every game legal, and its result right?")]
pub struct Args {
    /// Datasets; none, or `-`, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The column of outcome labels: a number from 1, a title or a JSON key
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,

    /// The verdicts that a label may go with, such as loss=o-wins,draw; repeat it for each label
    #[arg(long, value_name = "LABEL=VERDICTS", requires = "label", allow_hyphen_values = true, value_parser = values::meaning)]
    means: Vec<(String, Vec<Verdict>)>,

    /// The column of moves, each a cell's number in reading order
    #[arg(long = "move", value_name = "COLUMN")]
    played: Option<String>,

    /// Count these kinds of finding, but do not fail on them or list them
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = choice(FindingKind::NAMED))]
    allow: Vec<FindingKind>,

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
    let Some(files) = terminal::files_or_stdin(args.files) else { return short_help("audit") };
    let options = Options { keep_going: true, ..args.reading.options() };
    let audit = Audit {
        reads_games: options.reads_games(),
        label_slot: args.label.as_ref().map(|_| 0),
        move_slot: args.played.as_ref().map(|_| args.label.iter().count()),
        meanings: Meanings(args.means),
        allowed: args.allow,
        assessor: Assessor::new(args.turn.turns(&options), options.first_cell),
        max_shown: args.reporting.max_shown(),
    };
    let needs = &Needs { columns: args.label.into_iter().chain(args.played).collect(), ..Needs::NONE };
    let session = Session::new(&args.general, options, args.reading.source.handling, &files)?;
    let junit = args.reporting.open_junit(&files)?;
    let progress = session.show_progress(&args.general, false);
    let report = audit.run(GameReader { needs, ..session.reader() }, &files)?;
    drop(progress);
    args.reporting.publish(&report, junit)
}
