//! The report for a terminal or a log. Every line starts with text of our own, so a CI runner
//! cannot take a solver's text for a command.

use std::fmt;

use anstyle::{AnsiColor, Style};

use super::columns::Columns;
use super::{Failure, Place, Report};
use crate::rules::Puzzle;
use crate::text::{self, plural};

pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
const BOLD: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();

/// Has terminal styles in it, for the printer to keep or strip.
impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for failure in &self.failures {
            writeln!(out, "{failure}")?;
        }
        if self.unlisted() > 0 && !self.failures.is_empty() {
            writeln!(out, "… and {} more; --max-shown shows more of them\n", text::grouped(self.unlisted()))?;
        }
        if self.passed() {
            return writeln!(out, "{GOOD}Passed:{GOOD:#} {}", self.totals());
        }
        writeln!(out, "{BAD}Failed:{BAD:#} {}", self.totals())?;
        if let Some(pattern) = self.patterns.describe() {
            writeln!(out, "{BOLD}Pattern:{BOLD:#} {pattern}")?;
        }
        self.rerun.iter().try_for_each(|(_, command)| writeln!(out, "{BOLD}Repeat:{BOLD:#} {command}"))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{BAD}{}{BAD:#}", self.title())?;
        for (label, place) in [("input: ", &self.place), ("output:", &self.output_place)] {
            if let Some(Place { file, line }) = place {
                writeln!(out, "  {label} {}:{line}", text::file_name(file))?;
            }
        }
        match self.games() {
            _ if !self.is_shrunk => {}
            [game] if game.puzzle() == Puzzle::Scaleable => writeln!(out, "  shrunk to this board:")?,
            games => writeln!(out, "  shrunk to {}:", plural(games.len() as u64, "game"))?,
        }
        write!(out, "{}", Columns::of(self))?;
        let stderr = self.stderr_text().unwrap_or_default();
        if !stderr.is_empty() {
            writeln!(out, "  its standard error ends:")?;
        }
        stderr
            .lines()
            .try_for_each(|line| writeln!(out, "  {FAINT}│{FAINT:#}{}", format!(" {line}").trim_end()))
    }
}
