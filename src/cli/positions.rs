//! `xojudge positions`.

use std::path::PathBuf;

use super::options::{DatasetOptions, General};
use super::session::{Session, open_output};
use super::values::choice;
use super::{Status, short_help, terminal};
use crate::options::{Options, OutputFormat};
use crate::positions::positions;

/// Write a row for each position of each game
///
/// The fields are game, ply, board, player, move and result. There is a row before each move, and one
/// after the last if that ends the game.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge positions --moves moves games.jsonl -o positions.csv
  xojudge positions --input-format moves games.txt | xojudge audit --move move")]
#[command(mut_args(hide_if_for_boards))]
pub struct Args {
    /// Files of games; none, or `-`, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Write to FILE, whole or not at all; a name ending in .gz or .zst is compressed
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// How to write the rows
    #[arg(long, value_name = "FORMAT", default_value = "csv")]
    #[arg(value_parser = choice(&[("csv", OutputFormat::Csv), ("jsonl", OutputFormat::Jsonl)]))]
    output_format: OutputFormat,

    /// Write no rows for a bad game and go on; the exit status is then 1
    #[arg(long)]
    keep_going: bool,

    #[command(flatten)]
    reading: DatasetOptions,

    #[command(flatten)]
    general: General,
}

fn hide_if_for_boards(option: clap::Arg) -> clap::Arg {
    let is_for_boards = ["rules", "no_count", "symbols", "columns"].contains(&option.get_id().as_str());
    option.hide(is_for_boards)
}

pub fn run(args: Args) -> Status {
    let Some(files) = terminal::files_or_stdin(args.files) else { return short_help("positions") };
    let options = Options { keep_going: args.keep_going, ..args.reading.options() };
    let session = Session::new(&args.general, options, args.reading.source.handling, &files)?;
    let mut output = open_output(args.output.as_deref(), &files)?;
    let progress = session.show_progress(&args.general, args.output.is_none());
    let totals = positions(session.reader(), &files, args.output_format == OutputFormat::Jsonl, &mut output)?;
    output.finish()?;
    drop(progress);
    Ok(session.conclude(totals))
}
