//! A failure's board, expected answer and actual answer, side by side.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::{BAD, GOOD};
use crate::batch::Game;
use crate::check::report::{Failure, FailureKind};
use crate::check::{Form, is_like_row};
use crate::cli::terminal::FAINT;
use crate::rules::{Cell, Puzzle};
use crate::text;

/// The part of a large board or a long answer that is shown, around the first difference.
const SHOWN_LINES: usize = 15;
const SHOWN_COLUMNS: usize = 26;

/// The most that is shown of a line that is no board row.
const SHOWN_TEXT: usize = 60;

/// How the line starts that has a game's size.
const SIZE: &str = "n=";

/// The lines of each column. Those of the answers keep their line ends.
pub struct SideBySide<'a> {
    /// The games whose answers are a verdict alone. The board column has only their sizes, and a game's
    /// picture goes above its line.
    pictured: &'a [Game],
    board: Vec<String>,
    expected: Vec<String>,
    actual: Vec<String>,
    /// Whether whitespace is all that differs, so that it has to be pointed at.
    is_strict: bool,
}

impl<'a> SideBySide<'a> {
    pub fn of(failure: &'a Failure) -> Self {
        let lines = |text: String| text.split_inclusive('\n').map(str::to_owned).collect();
        let (games, form) = (failure.games(), failure.form);
        let has_pictures = form != Form::Board && games.iter().all(|game| game.puzzle() == Puzzle::Scaleable);
        let mut columns = Self {
            pictured: if has_pictures { games } else { &[] },
            board: games.iter().flat_map(|game| board_lines(game, form, games.len() == 1)).collect(),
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

    /// The `n` and `g` of the game with the first difference. A Complete game has none.
    pub fn size(&self) -> Option<&str> {
        Some(&*self.board[self.verdict_line()?]).filter(|line| line.starts_with(SIZE))
    }

    /// The last line of the game with the first difference, or else of the last game.
    fn verdict_line(&self) -> Option<usize> {
        let (first, last) = (self.first_difference().unwrap_or(0), self.expected.len().checked_sub(1)?);
        Some((first..last).find(|&line| self.board[line].starts_with(SIZE)).unwrap_or(last))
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

    /// The lines to show, round the `first` one that differs.
    fn shown_lines(&self, first: usize) -> Range<usize> {
        let height = self.height();
        if let Some(last) = self.pictured.len().checked_sub(1) {
            // The game before is shown too, for a solver that carries something over from it.
            let top = first.min(last).saturating_sub(1);
            return top..if first < last { first + 1 } else { height.min(top + SHOWN_LINES) };
        }
        let top = first.saturating_sub(SHOWN_LINES / 2).min(height.saturating_sub(SHOWN_LINES));
        // Whatever follows a whole board that fits, the board stays in view.
        let top = if first < SHOWN_LINES - 1 && self.board.len() <= SHOWN_LINES { 0 } else { top };
        top..height.min(top + SHOWN_LINES)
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
        let verdict = self.verdict_line().unwrap_or(0);
        let mut rows = Vec::new();
        for line in lines.clone().chain(Some(verdict).filter(|&line| line >= lines.end)) {
            let game = self.pictured.get(line);
            rows.extend(
                game.into_iter().flat_map(picture).map(|row| (None, [row, String::new(), String::new()])),
            );
            rows.push((Some(line), self.cells(line, left)));
        }
        let titles = ["board", "expected"];
        let widths = [0, 1].map(|column| {
            rows.iter().map(|(_, cells)| cells[column].width()).fold(titles[column].len(), usize::max)
        });
        let pad = |column: usize, text: &str| text.to_owned() + &" ".repeat(widths[column] - text.width());

        let bar = format!("{FAINT}│{FAINT:#}");
        writeln!(out, "  {FAINT}│ {} │ {} │ actual{FAINT:#}", pad(0, titles[0]), pad(1, titles[1]))?;
        for (line, [board, right, given]) in rows {
            if line > Some(lines.end) {
                writeln!(out, "  {FAINT}│ {} │ {} │ ⋮{FAINT:#}", pad(0, "⋮"), pad(1, "⋮"))?;
            }
            let (board, right) = (pad(0, &board), pad(1, &right));
            // An answer that stops early is marked once, where it stops.
            let answers = if line.is_some_and(|line| self.differs(line)) && !given.is_empty() {
                format!("{GOOD}{right}{GOOD:#} ≠ {BAD}{given}{BAD:#}")
            } else {
                format!("{right} {bar} {given}")
            };
            writeln!(out, "  {bar} {board} {bar} {}", answers.trim_end())?;
        }
        Ok(())
    }
}

impl fmt::Display for SideBySide<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.expected.is_empty() {
            return self.write_output_alone(out);
        }
        let (height, first) = (self.height(), self.first_difference().unwrap_or(0));
        let (lines, left) = (self.shown_lines(first), self.left_edge(first));
        if lines.len() < height || left > 0 {
            writeln!(out, "  showing lines {} to {}{}:", lines.start + 1, lines.end, from_column(left))?;
        }
        self.write_table(out, lines, left)
    }
}

fn from_column(left: usize) -> String {
    if left > 0 { format!(", from column {}", left + 1) } else { String::new() }
}

/// As many lines as the game's answer has, unless it is shown alone, so that the columns line up.
fn board_lines(game: &Game, form: Form, is_alone: bool) -> Vec<String> {
    let rule = if game.variant.overlines_win() { "" } else { ", no overlines" };
    let size = format!("{SIZE}{} g={}{rule}", game.board.side(), game.win_length());
    match game.puzzle() {
        Puzzle::Complete if is_alone => game.rows().collect(),
        Puzzle::Complete => vec![game.rows().collect::<Vec<_>>().join("/")],
        Puzzle::Scaleable if form == Form::Board => game.rows().chain([size]).collect(),
        Puzzle::Scaleable => vec![size],
    }
}

/// A board's rows. Of a large one it is the part round its path or its first stone, below a line that says which.
fn picture(game: &Game) -> Vec<String> {
    let (board, side) = (&game.board, game.board.side());
    let first_stone =
        || board.cells().iter().position(|&cell| cell != Cell::Empty).map(|cell| board.place(cell));
    let (row, column) =
        game.outcome.path.map(|path| (path.row, path.column)).or_else(first_stone).unwrap_or_default();
    let [top, left] =
        [row, column].map(|at| at.saturating_sub(SHOWN_COLUMNS / 2).min(side.saturating_sub(SHOWN_COLUMNS)));
    let corner = (side > SHOWN_COLUMNS).then(|| format!("from row {}, column {}", top + 1, left + 1));
    let rows = game.rows().skip(top).take(SHOWN_COLUMNS);
    corner
        .into_iter()
        .chain(rows.map(|row| row[left..side.min(left + SHOWN_COLUMNS)].replace(' ', "·")))
        .collect()
}

/// The line has been made printable, so its CRs and tabs are escaped.
fn without_trailing_space(line: &str) -> &str {
    let mut line = line.trim_ascii_end();
    while let Some(rest) = line.strip_suffix("\\r").or_else(|| line.strip_suffix("\\t")) {
        line = rest.trim_ascii_end();
    }
    line
}
