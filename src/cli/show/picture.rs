//! Draws a board with its coordinates, and its lines marked so that they show without colour too.

use std::collections::HashSet;

use anstyle::{AnsiColor, Style};

use crate::batch::Game;
use crate::cli::report::GOOD;
use crate::cli::terminal::{BOLD, FAINT};
use crate::rules::{Cell, Puzzle, Verdict};

/// The largest sides that fit 80 columns: with a grid, and with a space between cells.
const LARGEST_GRID: usize = 18;
const LARGEST_SPACED: usize = 38;

/// The `best` moves, by their cells in reading order, are starred.
pub fn draw(game: &Game, best: &[usize]) -> String {
    let picture = Picture::new(game);
    match game.board.side() {
        ..=LARGEST_GRID => picture.grid(best),
        side => picture.compact(if side <= LARGEST_SPACED { " " } else { "" }),
    }
}

struct Picture<'a> {
    game: &'a Game,
    highlighted: HashSet<(usize, usize)>,
}

impl<'a> Picture<'a> {
    fn new(game: &'a Game) -> Self {
        let paths: Vec<_> = match game.puzzle() {
            Puzzle::Scaleable if game.outcome.verdict == Verdict::Invalid => [Cell::X, Cell::O]
                .iter()
                .filter_map(|&player| game.variant.paths(&game.board, player).next())
                .collect(),
            Puzzle::Complete => game.board.paths(Cell::X, 3).chain(game.board.paths(Cell::O, 3)).collect(),
            Puzzle::Scaleable => game.outcome.path.into_iter().collect(),
        };
        Self { game, highlighted: paths.iter().flat_map(|path| path.cells(game.win_length())).collect() }
    }

    /// A cell's character, its style, and whether it is on a line.
    fn cell(&self, row: usize, column: usize) -> (char, Style, bool) {
        let (cell, is_on_line) =
            (self.game.board.get(row, column), self.highlighted.contains(&(row, column)));
        let style = if cell == Cell::X { AnsiColor::Cyan } else { AnsiColor::Magenta }.on_default();
        (char::from(cell as u8), if is_on_line { style.bold().invert() } else { style }, is_on_line)
    }

    /// Brackets mark the lines.
    fn grid(&self, best: &[usize]) -> String {
        let side = self.game.board.side();
        let rule = |left, middle, right| {
            format!("    {FAINT}{left}{}{right}{FAINT:#}\n", vec!["───"; side].join(middle))
        };
        let row = |row: usize| {
            let cells = (0..side).map(|column| match self.cell(row, column) {
                (cell, style, true) => format!("{style}[{cell}]{style:#}{FAINT}│{FAINT:#}"),
                _ if best.contains(&(row * side + column)) => format!(" {GOOD}*{GOOD:#} {FAINT}│{FAINT:#}"),
                (' ', ..) => format!("   {FAINT}│{FAINT:#}"),
                (cell, style, false) => format!(" {style}{cell}{style:#} {FAINT}│{FAINT:#}"),
            });
            format!("{FAINT}{:>3} │{FAINT:#}{}\n", row + 1, cells.collect::<String>())
        };
        let numbers: String = (1..=side).map(|column| format!("{column:>4}")).collect();
        let rows = (0..side).map(row).collect::<Vec<_>>().join(&rule("├", "┼", "┤"));
        format!("   {FAINT}{numbers}{FAINT:#}\n{}{rows}{}", rule("┌", "┬", "┐"), rule("└", "┴", "┘"))
    }

    /// The path has the judge's own marks, and arrows point to its first cell from the margins.
    /// Column numbers read downwards.
    fn compact(&self, gap: &str) -> String {
        let (side, path) = (self.game.board.side(), self.game.outcome.path);
        let (digits, mark) = (side.to_string().len(), path.map_or(' ', |path| path.direction.mark().into()));
        let mut picture = String::new();
        for digit in 0..digits {
            let numbers =
                (1..=side).map(|column| format!("{gap}{}", &format!("{column:>digits$}")[digit..=digit]));
            picture += &format!("{FAINT}{:digits$}  {}{FAINT:#}\n", "", numbers.collect::<String>());
        }
        let edge = |column| if path.is_some_and(|path| path.column == column) { '▼' } else { '─' };
        let top: String =
            (0..side).map(|column| format!("{}{}", "─".repeat(gap.len()), edge(column))).collect();
        picture += &format!("{FAINT}{:digits$} ┌{top}{FAINT:#}\n", "");
        for row in 0..side {
            let (style, edge) =
                if path.is_some_and(|path| path.row == row) { (BOLD, '▶') } else { (FAINT, '│') };
            picture += &format!("{style}{:>digits$} {edge}{style:#}", row + 1);
            picture.extend((0..side).map(|column| match self.cell(row, column) {
                (_, style, true) if path.is_some() => format!("{gap}{style}{mark}{style:#}"),
                (' ', ..) => format!("{gap}{FAINT}·{FAINT:#}"),
                (cell, style, _) => format!("{gap}{style}{cell}{style:#}"),
            }));
            picture += "\n";
        }
        picture
    }
}
