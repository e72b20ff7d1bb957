//! The report of `check` and `test` for people. Every line starts with text of our own, so a CI
//! runner cannot take a solver's text for a command.

use std::fmt;

use super::side_by_side::SideBySide;
use super::{BAD, Findings, GOOD};
use crate::check::report::{Failure, FailureKind, Grade, Report};
use crate::cli::terminal::{BOLD, FAINT};
use crate::rules::Puzzle;
use crate::text::{self, plural};

/// Has terminal styles in it, for the printer to keep or strip.
impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(reason) = &self.cannot_start {
            writeln!(out, "{BAD}Cannot start:{BAD:#} {reason}\n")?;
        }
        for failure in &self.failures {
            writeln!(out, "{failure}")?;
        }
        if self.unlisted() > 0 && !self.failures.is_empty() {
            writeln!(out, "… and {} more; --max-shown shows more of them\n", text::grouped(self.unlisted()))?;
        }
        // A saved output that passes is no one's grade, and stays one line.
        let groups = if self.passed() && self.rerun.is_none() { Vec::new() } else { self.groups() };
        let width = groups.iter().map(|group| text::grouped(group.games).len()).max().unwrap_or(0);
        for Grade { name, games, right } in &groups {
            let (style, mark) = if right == games { (GOOD, '✓') } else { (BAD, '✗') };
            writeln!(
                out,
                "{style}{mark}{style:#} {name:13}  {:>width$} of {:>width$}",
                text::grouped(*right),
                text::grouped(*games)
            )?;
        }
        if !groups.is_empty() {
            writeln!(
                out,
                "{} of {} passed\n",
                groups.len() - self.failed_groups().len(),
                plural(groups.len() as u64, "group")
            )?;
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
            if let Some(place) = place {
                writeln!(out, "  {label} {place}")?;
            }
        }
        match self.games() {
            _ if !self.is_shrunk => {}
            [game] if game.puzzle() == Puzzle::Scaleable => writeln!(out, "  shrunk to this board:")?,
            games => writeln!(out, "  shrunk to {}:", plural(games.len() as u64, "game"))?,
        }
        write!(out, "{}", SideBySide::of(self))?;
        if self.did_not_recur {
            writeln!(
                out,
                "  it did not fail again on a second run; the solver may depend on chance or timing"
            )?;
        }
        let stderr = self.stderr_text().unwrap_or_default();
        if !stderr.is_empty() {
            writeln!(out, "  its standard error ends:")?;
        }
        stderr
            .lines()
            .try_for_each(|line| writeln!(out, "  {FAINT}│{FAINT:#}{}", format!(" {line}").trim_end()))
    }
}

impl Failure {
    /// One line that says what is wrong, and in which game.
    pub fn title(&self) -> String {
        let what = match self.kind {
            FailureKind::WrongAnswer if self.is_extra => {
                return format!("Extra output after {}", plural(self.game - 1, "game"));
            }
            FailureKind::WrongAnswer if self.actual.is_empty() => "No answer",
            FailureKind::WrongAnswer => "Wrong answer",
            FailureKind::Crash => "Crash",
            FailureKind::Timeout => "Timeout",
            FailureKind::OutputLimit => "Too much output",
        };
        let subject = match self.games().len() as u64 {
            0 => "a count of 0".to_owned(),
            games @ 2.. if self.kind != FailureKind::WrongAnswer => {
                format!("a batch of {}", plural(games, "game"))
            }
            _ => format!("game {}", self.game),
        };
        format!(
            "{what} for {subject}{}",
            self.detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default()
        )
    }

    /// The title, the game's size and the first line that differs, for places that have room for one line.
    pub fn summary(&self) -> String {
        let columns = SideBySide::of(self);
        let difference = columns.describe_difference().filter(|_| self.kind == FailureKind::WrongAnswer);
        let difference = difference.map(|difference| format!(": {difference}")).unwrap_or_default();
        let size = columns.size().map(|size| format!(" ({size})")).unwrap_or_default();
        self.title() + &size + &difference
    }
}

impl Report {
    /// What is wrong with a failed solver that has every game right.
    pub fn fault_outside_games(&self) -> &'static str {
        if self.has_extra_output { "more output follows" } else { "a count of 0 fails" }
    }

    /// The totals in one sentence.
    pub fn totals(&self) -> String {
        let (games, right) = (plural(self.games, "game"), text::grouped(self.right));
        if self.passed() {
            format!("{right} of {games} right")
        } else if self.stopped_early {
            format!("stopped at the first failure, after {}", plural(self.right, "right game"))
        } else if self.right == self.games {
            let other = self.fault_outside_games();
            format!("{right} of {games} right, but {other} ({} wrong)", text::grouped(self.wrong))
        } else {
            // Rounded down, so that only a pass is 100%.
            let share = (self.right as f64 * 1000.0 / self.games as f64).floor() / 10.0;
            let others = match self.wrong - (self.games - self.right) {
                0 => String::new(),
                others => format!(", counting {} outside the games", plural(others, "failure")),
            };
            format!("{right} of {games} right ({share:.1}%), {} wrong{others}", text::grouped(self.wrong))
        }
    }
}
