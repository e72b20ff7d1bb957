//! The report options, and the publishing of what a command found.

mod audit;
mod class;
mod human;
mod machine;
mod side_by_side;

use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};

pub use class::Class;

use super::{FOUND_WRONG, SUCCESS, Status, session, terminal, values};
use crate::error::Error;
use crate::output::Output;
use crate::report::junit::{self, Suite};
use crate::text;

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();

/// What a command found, in each form of its report.
pub trait Findings {
    fn passed(&self) -> bool;
    /// For people. It may have terminal styles in it.
    fn text(&self) -> String;
    /// Each value is printed on a line of its own.
    fn json(&self) -> Vec<serde_json::Value>;
    fn junit(&self) -> Vec<Suite>;
    fn github_annotations(&self) -> String;
}

#[derive(clap::Args)]
#[command(next_help_heading = "Report options")]
pub struct Reporting {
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
    pub fn max_shown(&self) -> usize {
        self.max_shown.try_into().unwrap_or(usize::MAX)
    }

    /// Whether a form is asked for that has each solver's failures in it.
    pub fn lists_failures(&self) -> bool {
        self.json || self.junit.is_some() || self.annotate.is_some()
    }

    /// Opened before the run, so that a bad path does not waste one.
    pub fn open_junit(&self, inputs: &[PathBuf]) -> Result<Option<Output<'static>>, Error> {
        self.junit.as_deref().map(|path| session::open_output(Some(path), inputs)).transpose()
    }

    pub fn junit_path(&self) -> Option<&Path> {
        self.junit.as_deref()
    }

    /// The forms that are printed.
    fn printed(&self, findings: &impl Findings) -> String {
        let annotations = if self.annotate.is_some() { findings.github_annotations() } else { String::new() };
        if self.json {
            findings.json().iter().map(|value| text::escape_json(value) + "\n").collect()
        } else {
            annotations + &findings.text()
        }
    }

    /// Prints and writes the forms that were asked for, and gives the exit status.
    pub fn publish(&self, findings: &impl Findings, junit: Option<Output<'_>>) -> Status {
        self.publish_with(findings, junit, Vec::new(), terminal::print_unless_closed)
    }

    /// The same with `others` that have been written. No file takes its place unless all else has gone well.
    pub fn publish_with<'a>(
        &self,
        findings: &impl Findings,
        mut junit: Option<Output<'a>>,
        others: Vec<Output<'a>>,
        print: impl FnOnce(&str) -> Result<(), Error>,
    ) -> Status {
        print(&self.printed(findings))?;
        if let Some(output) = &mut junit {
            output
                .write(junit::document(&findings.junit()).as_bytes())
                .or_else(terminal::ignore_closed_pipe)?;
        }
        Output::finish_all(others.into_iter().chain(junit))?;
        Ok(if findings.passed() { SUCCESS } else { FOUND_WRONG })
    }
}

/// The text of `styled` without its terminal styles.
pub fn unstyled(styled: &impl ToString) -> String {
    anstream::adapter::strip_str(&styled.to_string()).to_string()
}
