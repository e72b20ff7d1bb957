//! The report for a terminal or a log. Every line starts with text of our own, so a CI runner
//! cannot take a solver's text for a command.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::super::compare::is_like_row;
use super::{Failure, Place, Report};
use crate::format::Game;
use crate::options::InputFormat;
use crate::text::{self, plural};

const BAD: Style = AnsiColor::Red.on_default().bold();
const GOOD: Style = AnsiColor::Green.on_default().bold();
const BOLD: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

/// The part of a large board or a long answer that is shown, around the first difference.
const SHOWN_LINES: usize = 26;
const SHOWN_COLUMNS: usize = 36;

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
        if self.is_shrunk {
            writeln!(out, "  shrunk to {}:", plural(self.games().len() as u64, "game"))?;
        }
        self.write_columns(out)?;
        let stderr = self.stderr_text().unwrap_or_default();
        if !stderr.is_empty() {
            writeln!(out, "  its standard error ends:")?;
        }
        stderr.lines().try_for_each(|line| writeln!(out, "  {FAINT}│{FAINT:#} {line}"))
    }
}

impl Failure {
    /// The board, the expected answer and the actual one, side by side.
    fn write_columns(&self, out: &mut impl Write) -> fmt::Result {
        let (expected, actual) = (self.expected(), self.actual_text());
        let is_alone = self.games().len() == 1;
        let board: Vec<String> = self.games().iter().flat_map(|game| board_lines(game, is_alone)).collect();
        let [expected, actual] =
            [&expected, &actual].map(|text| text.lines().map(str::to_owned).collect::<Vec<_>>());
        let differs = |line: usize| {
            let [right, given] = [&expected, &actual]
                .map(|lines| lines.get(line).map(|line| line.trim_end_matches("\\r").trim_end()));
            right != given
        };

        let height = board.len().max(expected.len()).max(actual.len());
        let first = (0..height).find(|&line| differs(line)).unwrap_or(0);
        let same_columns = expected.get(first).zip(actual.get(first)).map_or(0, |(right, given)| {
            right.chars().zip(given.chars()).take_while(|(right, given)| right == given).count()
        });
        let top = first.saturating_sub(SHOWN_LINES / 2).min(height.saturating_sub(SHOWN_LINES));
        let left = if same_columns < SHOWN_COLUMNS { 0 } else { same_columns - SHOWN_COLUMNS / 2 };
        let lines = top..height.min(top + SHOWN_LINES);
        if top > 0 || left > 0 || lines.end < height {
            writeln!(
                out,
                "  showing lines {} to {} of {height}, from column {}",
                top + 1,
                lines.end,
                left + 1
            )?;
        }

        let column = |title: &str, text: &[String]| -> Vec<String> {
            let cells =
                lines.clone().map(|line| text.get(line).map(|line| visible(line, left)).unwrap_or_default());
            std::iter::once(title.to_owned()).chain(cells).collect()
        };
        let (board, right, given) = (
            padded(column("board", &board)),
            padded(column("expected", &expected)),
            column("actual", &actual),
        );
        let bar = format!("{FAINT}│{FAINT:#}");
        writeln!(out, "  {FAINT}│ {} │ {} │ {}{FAINT:#}", board[0], right[0], given[0])?;
        for (row, line) in (1..).zip(lines.clone()) {
            let (board, right, given) = (&board[row], &right[row], &given[row]);
            if differs(line) {
                writeln!(out, "  {bar} {board} {bar} {GOOD}{right}{GOOD:#} ≠ {BAD}{given}{BAD:#}")?;
            } else {
                writeln!(out, "  {bar} {board} {bar} {right} {bar} {given}")?;
            }
        }
        Ok(())
    }
}

/// As many lines as the game's answer has, unless it is shown alone, so that the columns line up.
fn board_lines(game: &Game, is_alone: bool) -> Vec<String> {
    let size = format!("n={} g={}", game.board.side(), game.win_length);
    match game.format {
        InputFormat::Complete if is_alone => game.rows().collect(),
        InputFormat::Complete => vec![game.rows().collect::<Vec<_>>().join("/")],
        InputFormat::Scaleable | InputFormat::Table => game.rows().chain([size]).collect(),
    }
}

/// A line cut to fit. A board's row starts at column `left`, and its spaces become dots.
fn visible(line: &str, left: usize) -> String {
    let is_row = is_like_row(line.trim_end_matches("\\r").as_bytes());
    let line: String = if is_row {
        line.chars().skip(left).map(|cell| if cell == ' ' { '·' } else { cell }).collect()
    } else {
        line.into()
    };
    text::printable(line.as_bytes(), if is_row { SHOWN_COLUMNS } else { 2 * SHOWN_COLUMNS })
}

fn padded(mut column: Vec<String>) -> Vec<String> {
    let width = column.iter().map(|cell| cell.width()).max().unwrap_or(0);
    column.iter_mut().for_each(|cell| *cell += &" ".repeat(width - cell.width()));
    column
}
