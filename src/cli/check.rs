//! `xojudge check`.

use std::path::{Path, PathBuf};

use super::options::{DatasetOptions, General};
use super::report::Reporting;
use super::session::{self, Session};
use super::{Status, terminal};
use crate::check::{Standard, check};
use crate::error::{Error, Fault};
use crate::input::{self, ByteCount, Input};

/// Compare a solver's saved output with the truth
///
/// Line ends, a byte-order mark or UTF-16, trailing spaces and blank lines at the end are ignored.
/// Where a board has several paths, any one of them is right.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge check games.txt answers.txt
  ./solver < games.txt | xojudge check games.txt -
  xojudge check --junit report.xml --annotate github games.zst answers.zst")]
pub struct Args {
    /// The games, or `-` for standard input
    input: PathBuf,

    /// The solver's output for them, or `-`
    output: PathBuf,

    #[command(flatten)]
    strictness: Strictness,

    #[command(flatten)]
    reporting: Reporting,

    #[command(flatten)]
    reading: DatasetOptions,

    #[command(flatten)]
    general: General,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Report options")]
pub struct Strictness {
    /// Accept only the very bytes that `judge` prints
    #[arg(long)]
    exact: bool,

    /// A Scaleable answer is its verdict line alone, without the board
    #[arg(long)]
    verdict_only: bool,
}

impl Strictness {
    pub fn standard(&self, reporting: &Reporting) -> Standard {
        Standard { exact: self.exact, verdict_only: self.verdict_only, max_shown: reporting.max_shown() }
    }
}

pub fn run(args: Args) -> Status {
    if input::is_stdin(&args.input) && input::is_stdin(&args.output) {
        return Err(Error::usage("INPUT and OUTPUT cannot both be standard input"));
    }
    let files = [args.input, args.output];
    let session = Session::new(
        &args.general,
        args.reading.options_without_analysis()?,
        args.reading.source.handling,
        &files[..1],
    )?;
    session::watch_input(&files[1]);
    session::refuse_to_overwrite(Path::new("-"), &files[1..])?;
    let (reader, junit) = (session.reader(), args.reporting.open_junit(&files)?);
    let progress = session.show_progress(&args.general, false);
    let (input, output) = (reader.open(&files[0])?, Input::open(&files[1], &ByteCount::default())?);
    let report = check(reader, input, unpacked(output)?, args.strictness.standard(&args.reporting))?;
    drop(progress);
    args.reporting.publish(&report, junit)
}

/// Junk that starts like some other archive is a wrong answer like any junk, not a failed check.
fn unpacked(mut output: Input<'_>) -> Result<Input<'_>, Error> {
    let Some(other) = input::packing(&mut output.start).filter(|packing| packing.compression.is_none())
    else {
        return output.decompressed(1);
    };
    let warning =
        Fault::new(1, 1, format!("this looks like {} data, which is compared as it is", other.name));
    terminal::warning(
        &warning.with_hint("unpack it first; only gzip and zstd are read").in_file(&output.name),
    );
    Ok(output)
}
