//! `xojudge judge`.

use std::path::PathBuf;

use super::options::{DatasetOptions, General, TurnOption};
use super::session::{Session, open_output};
use super::values::choice;
use super::{Status, short_help, terminal};
use crate::batch::Analyser;
use crate::error::Error;
use crate::judge::Judging;
use crate::options::{Options, OutputFormat};
use crate::write::Facts;

const OUTPUT_FORMATS: &[(&str, OutputFormat)] = &[
    ("judge", OutputFormat::Judge),
    ("verdict", OutputFormat::Verdict),
    ("jsonl", OutputFormat::Jsonl),
    ("csv", OutputFormat::Csv),
    ("append", OutputFormat::Append),
];

/// Judge games; the default command
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge judge games.txt                         Print the judge's output
  xojudge judge --rules at-least-one games.txt    Let two lines win a Complete game
  xojudge judge --keep-going -o out.gz a.zst b    Go on past invalid games, and compress
  xojudge judge --output-format append data.csv   Add a verdict column to a table
  xojudge judge --moves moves games.jsonl         Replay whole games")]
pub struct Args {
    /// Files of games, judged in order; none, or `-`, is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Write to FILE, whole or not at all; a name ending in .gz or .zst is compressed
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// `judge` is the puzzle's own output, `verdict` leaves out boards, `append` labels a dataset's records
    #[arg(long, value_name = "FORMAT", default_value = "judge", value_parser = choice(OUTPUT_FORMATS))]
    output_format: OutputFormat,

    /// Print `Invalid game` for a bad game and go on; the exit status is then 1
    #[arg(long)]
    keep_going: bool,

    /// Add the fields reachable, to_move, value and best to jsonl, csv or append
    #[arg(long, alias = "analyze")]
    analyse: bool,

    /// With --analyse, also add wins and blocks: the cells where the player to move, or the other, wins at once
    #[arg(long, requires = "analyse")]
    tactics: bool,

    #[command(flatten)]
    reading: DatasetOptions,

    #[command(flatten)]
    turn: TurnOption,

    #[command(flatten)]
    general: General,
}

pub fn run(args: Args) -> Status {
    let Some(files) = terminal::files_or_stdin(args.files) else { return short_help("judge") };
    if args.analyse && matches!(args.output_format, OutputFormat::Judge | OutputFormat::Verdict) {
        return Err(Error::usage(
            "--analyse adds fields to records\nhint: pass --output-format append, csv or jsonl",
        ));
    } else if !args.analyse && (args.reading.is_for_analysis() || args.turn.to_move.is_some()) {
        return Err(Error::usage(
            "--to-move, like --first and --first-cell on boards, only changes what --analyse adds\nhint: pass --analyse too",
        ));
    }
    let options =
        Options { output_format: args.output_format, keep_going: args.keep_going, ..args.reading.options() };
    let turns = args.turn.turns(&options)?;
    let facts = args.analyse.then(|| Facts {
        analyser: Analyser::new(turns),
        first_cell: options.first_cell,
        has_tactics: args.tactics,
    });
    let session = Session::new(&args.general, options, args.reading.source.handling, &files)?;
    let (reader, mut output) = (session.reader(), open_output(args.output.as_deref(), &files)?);

    let progress = session.show_progress(&args.general, args.output.is_none());
    let totals =
        Judging::start(reader.options, facts, &mut output)?.write_files(reader, &files, &mut output)?;
    output.finish()?;
    drop(progress);
    Ok(session.conclude(totals))
}
