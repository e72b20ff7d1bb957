//! `xojudge check`, and the reporting that `test` shares with it.

use std::path::PathBuf;

use super::options::{General, Reading};
use super::session::{self, Session};
use super::{FOUND_WRONG, SUCCESS, Status, terminal, values};
use crate::check::report::Report;
use crate::check::{Standard, check};
use crate::error::{Error, Fault};
use crate::input::{self, ByteCount, Input};
use crate::output::Output;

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
    reporting: Reporting,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    general: General,
}

pub fn run(args: Args) -> Status {
    if input::is_stdin(&args.input) && input::is_stdin(&args.output) {
        return Err(Error::usage("INPUT and OUTPUT cannot both be standard input"));
    }
    let files = [args.input, args.output];
    let session =
        Session::new(&args.general, args.reading.options(), args.reading.source.no_mmap, &files[..1])?;
    session::watch_input(&files[1]);
    let (reader, junit) = (session.reader(), args.reporting.open_junit(&files)?);
    let progress = session.show_progress(&args.general, false);
    let (input, output) = (reader.open(&files[0])?, Input::open(&files[1], &ByteCount::default())?);
    let report = check(reader, input, unpacked(output)?, args.reporting.standard())?;
    drop(progress);
    args.reporting.publish(&report, junit, "xojudge check")
}

/// Junk that starts like some other archive is a wrong answer like any junk, not a failed check.
fn unpacked(mut output: Input<'_>) -> Result<Input<'_>, Error> {
    let Some(other) = input::packing(&mut output.start).filter(|name| !["gzip", "zstd"].contains(name))
    else {
        return output.decompressed();
    };
    let warning = Fault::new(1, 1, format!("this looks like {other} data, which is compared as it is"));
    terminal::warning(
        &warning.with_hint("unpack it first; only gzip and zstd are read").in_file(&output.name),
    );
    Ok(output)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Report options")]
pub struct Reporting {
    /// Accept only the very bytes that `judge` prints
    #[arg(long)]
    pub exact: bool,

    /// How many wrong games to show or list; all are counted
    #[arg(long, value_name = "N", default_value = "10", value_parser = values::game_count)]
    max_shown: u64,

    /// Print one JSON object instead of the report
    #[arg(long)]
    json: bool,

    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Also print each shown failure as an annotation for this CI service
    #[arg(long, value_name = "SERVICE", value_parser = ["github"], conflicts_with = "json")]
    annotate: Option<String>,
}

impl Reporting {
    pub fn standard(&self) -> Standard {
        Standard { exact: self.exact, max_shown: self.max_shown.try_into().unwrap_or(usize::MAX) }
    }

    /// Opened before the run, so that a bad path does not waste one.
    pub fn open_junit(&self, inputs: &[PathBuf]) -> Result<Option<Output<'static>>, Error> {
        self.junit.as_deref().map(|path| session::open_output(Some(path), inputs)).transpose()
    }

    pub fn publish(&self, report: &Report, junit: Option<Output<'_>>, suite: &str) -> Status {
        let annotations = if self.annotate.is_some() { report.github_annotations() } else { String::new() };
        terminal::print_unless_closed(&if self.json {
            report.json()
        } else {
            annotations + &report.to_string()
        })?;
        if let Some(junit) = junit {
            let xml = report.junit(suite).map_err(|cause| Error::write("the JUnit report", cause))?;
            junit.write_and_finish(xml.as_bytes()).or_else(terminal::ignore_closed_pipe)?;
        }
        Ok(if report.passed() { SUCCESS } else { FOUND_WRONG })
    }
}
