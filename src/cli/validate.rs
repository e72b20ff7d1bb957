//! `xojudge validate`.

use std::path::PathBuf;

use super::options::{General, Handling};
use super::session::Session;
use super::values::choice;
use super::{FOUND_WRONG, SUCCESS, Status, TROUBLE, short_help, terminal};
use crate::check::{files_in, validate};
use crate::error::Error;
use crate::options::Options;
use crate::rules::Puzzle;
use crate::text;

const FORMATS: &[(&str, Option<Puzzle>)] =
    &[("auto", None), ("complete", Some(Puzzle::Complete)), ("scaleable", Some(Puzzle::Scaleable))];

/// Hold input files to the puzzle's exact format
///
/// Passes only what the puzzle itself allows, byte for byte: its limits and promises, LF line ends,
/// and no extra or missing spaces or lines. Reports the first fault of each file.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge validate tests/*.in
  xojudge validate --input-format scaleable < game.txt")]
pub struct Args {
    /// Input files, or folders of .in files; none, or `-`, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The puzzle that the files are for
    #[arg(long, value_name = "FORMAT", default_value = "auto", value_parser = choice(FORMATS))]
    // Spelled in full, so that clap takes `None` for a value rather than for a missing option.
    input_format: std::option::Option<Puzzle>,

    #[command(flatten)]
    general: General,
}

pub fn run(args: Args) -> Status {
    let Some(files) = terminal::files_or_stdin(args.files) else { return short_help("validate") };
    let files = files_in(&files, terminal::caution)?;
    let session =
        Session::new(&args.general, Options::default(), Handling { no_mmap: true, verbose: false }, &files)?;
    let _progress = session.show_progress(&args.general, true);
    let mut status = SUCCESS;
    for file in &files {
        let validated = session.reader().open(file).and_then(|input| validate(input, args.input_format));
        match validated {
            Ok(puzzle) => terminal::print_unless_closed(&format!(
                "valid: {} ({puzzle:?})\n",
                text::file_name(&crate::input::name(file))
            ))?,
            Err(error) => {
                terminal::error(&error);
                status = status.max(if matches!(error, Error::Input(_)) { FOUND_WRONG } else { TROUBLE });
            }
        }
    }
    Ok(status)
}
