//! A failure's board, expected answer and actual answer, side by side.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::{BAD, GOOD};
use crate::batch::Game;
use crate::check::is_like_row;
use crate::check::report::{Failure, FailureKind};
use crate::cli::terminal::FAINT;
use crate::options::InputFormat;
use crate::text;

/// The part of a large board or a long answer that is shown, around the first difference.
const SHOWN_LINES: usize = 15;
const SHOWN_COLUMNS: usize = 26;

/// The most that is shown of a line that is no board row.
const SHOWN_TEXT: usize = 60;

/// The lines of each column. Those of the answers keep their line ends.
pub struct SideBySide {
    board: Vec<String>,
    expected: Vec<String>,
    actual: Vec<String>,
    /// Whether whitespace is all that differs, so that it has to be pointed at.
    is_strict: bool,
}

impl SideBySide {
    pub fn of(failure: &Failure) -> Self {
        let lines = |text: String| text.split_inclusive('\n').map(str::to_owned).collect();
        let is_alone = failure.games().len() == 1;
        let mut columns = Self {
            board: failure.games().iter().flat_map(|game| board_lines(game, is_alone)).collect(),
            expected: lines(failure.expected()),
            actual: lines(failure.actual_text()),
            is_strict: false,
        };
        columns.is_strict = failure.kind == FailureKind::WrongAnswer && columns.first_difference().is_none();
        columns
    }

    /// The first line that differs, in a few words.
    pub fn describe_difference(&self) -> Option<String> {
        let line = self.first_difference()?;
        let left = self.left_edge(line);
        let [right, given] = [&self.expected, &self.actual].map(|lines| match lines.get(line) {
            None => "nothing".to_owned(),
            Some(text) if text == "\n" => "a blank line".to_owned(),
            Some(text) => format!("`{}`{}", self.visible(text, left), self.remark(text)),
        });
        let place = if self.expected.len() > 1 {
            format!("in line {}{}, ", line + 1, from_column(left))
        } else {
            String::new()
        };
        Some(format!("{place}expected {right}, found {given}"))
    }

    fn height(&self) -> usize {
        self.board.len().max(self.expected.len()).max(self.actual.len())
    }

    fn differs(&self, line: usize) -> bool {
        let [right, given] = [&self.expected, &self.actual].map(|lines| {
            lines.get(line).map(|text| if self.is_strict { text } else { without_trailing_space(text) })
        });
        right != given
    }

    fn first_difference(&self) -> Option<usize> {
        (0..self.height()).find(|&line| self.differs(line))
    }

    /// Where to start showing rows, so that the difference in `line` is in view.
    fn left_edge(&self, line: usize) -> usize {
        let same = self.expected.get(line).zip(self.actual.get(line)).map_or(0, |(right, given)| {
            right.chars().zip(given.chars()).take_while(|(right, given)| right == given).count()
        });
        if same < SHOWN_COLUMNS { 0 } else { same - SHOWN_COLUMNS / 2 }
    }

    /// A line cut to fit. A board's row starts at column `left`, and its spaces become dots.
    fn visible(&self, line: &str, left: usize) -> String {
        let line = line.trim_end_matches('\n');
        if is_like_row(without_trailing_space(line).as_bytes()) {
            let row: String = line.replace(' ', "·").chars().skip(left).collect();
            return text::printable(row.as_bytes(), SHOWN_COLUMNS);
        }
        let words = line.trim_end_matches(' ');
        let spaces = if self.is_strict { line.len() - words.len() } else { 0 };
        text::printable((words.to_owned() + &"·".repeat(spaces)).as_bytes(), SHOWN_TEXT)
    }

    fn remark(&self, line: &str) -> &'static str {
        if self.is_strict && !line.ends_with('\n') { " (no line end)" } else { "" }
    }

    /// The board, the expected and the actual text of a line.
    fn cells(&self, line: usize, left: usize) -> [String; 3] {
        let cell =
            |lines: &[String]| lines.get(line).map(|text| self.visible(text, left)).unwrap_or_default();
        let actual = match self.actual.get(line) {
            None if line == 0 => "(nothing)".to_owned(),
            None if line == self.actual.len() && self.differs(line) => "(nothing more)".to_owned(),
            None => String::new(),
            Some(text) if text == "\n" && self.differs(line) => "(a blank line)".to_owned(),
            Some(text) => cell(&self.actual) + self.remark(text),
        };
        [cell(&self.board), cell(&self.expected), actual]
    }

    /// With no game, nothing is expected, and all there is to show is the output.
    fn write_output_alone(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.actual.is_empty() {
            writeln!(out, "  expected nothing, found:")?;
        }
        (0..self.actual.len().min(SHOWN_LINES))
            .try_for_each(|line| writeln!(out, "  {FAINT}│{FAINT:#} {BAD}{}{BAD:#}", self.cells(line, 0)[2]))
    }

    fn write_table(&self, out: &mut fmt::Formatter<'_>, lines: Range<usize>, left: usize) -> fmt::Result {
        // A large board's size and verdict are on its last line, which is always worth showing.
        let verdict = Some(self.expected.len() - 1).filter(|&last| last >= lines.end);
        let rows: Vec<_> = lines.clone().chain(verdict).map(|line| (line, self.cells(line, left))).collect();
        let titles = ["board", "expected"];
        let widths = [0, 1].map(|column| {
            rows.iter().map(|(_, cells)| cells[column].width()).fold(titles[column].len(), usize::max)
        });
        let pad = |column: usize, text: &str| text.to_owned() + &" ".repeat(widths[column] - text.width());

        let bar = format!("{FAINT}│{FAINT:#}");
        writeln!(out, "  {FAINT}│ {} │ {} │ actual{FAINT:#}", pad(0, titles[0]), pad(1, titles[1]))?;
        for (line, [board, right, given]) in rows {
            if line > lines.end {
                writeln!(out, "  {FAINT}│ {} │ {} │ ⋮{FAINT:#}", pad(0, "⋮"), pad(1, "⋮"))?;
            }
            let (board, right) = (pad(0, &board), pad(1, &right));
            // An answer that stops early is marked once, where it stops.
            let answers = if self.differs(line) && !given.is_empty() {
                format!("{GOOD}{right}{GOOD:#} ≠ {BAD}{given}{BAD:#}")
            } else {
                format!("{right} {bar} {given}")
            };
            writeln!(out, "  {bar} {board} {bar} {}", answers.trim_end())?;
        }
        Ok(())
    }
}

impl fmt::Display for SideBySide {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.expected.is_empty() {
            return self.write_output_alone(out);
        }
        let (height, first) = (self.height(), self.first_difference().unwrap_or(0));
        let top = first.saturating_sub(SHOWN_LINES / 2).min(height.saturating_sub(SHOWN_LINES));
        // Whatever follows a whole board that fits, the board stays in view.
        let top = if first < SHOWN_LINES - 1 && self.board.len() <= SHOWN_LINES { 0 } else { top };
        let (lines, left) = (top..height.min(top + SHOWN_LINES), self.left_edge(first));
        if lines.len() < height || left > 0 {
            writeln!(out, "  showing lines {} to {}{}:", top + 1, lines.end, from_column(left))?;
        }
        self.write_table(out, lines, left)
    }
}

fn from_column(left: usize) -> String {
    if left > 0 { format!(", from column {}", left + 1) } else { String::new() }
}

/// As many lines as the game's answer has, unless it is shown alone, so that the columns line up.
fn board_lines(game: &Game, is_alone: bool) -> Vec<String> {
    let size = format!("n={} g={}", game.board.side(), game.win_length());
    match game.format {
        InputFormat::Complete if is_alone => game.rows().collect(),
        InputFormat::Complete => vec![game.rows().collect::<Vec<_>>().join("/")],
        InputFormat::Scaleable
        | InputFormat::Table
        | InputFormat::Json
        | InputFormat::Grid
        | InputFormat::Moves => game.rows().chain([size]).collect(),
    }
}

/// The line has been made printable, so its CRs and tabs are escaped.
fn without_trailing_space(line: &str) -> &str {
    let mut line = line.trim_ascii_end();
    while let Some(rest) = line.strip_suffix("\\r").or_else(|| line.strip_suffix("\\t")) {
        line = rest.trim_ascii_end();
    }
    line
}
