//! `xojudge show`.

use std::collections::HashSet;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};

use super::options::{General, Reading};
use super::session::Session;
use super::terminal::{self, BOLD, FAINT};
use super::{SUCCESS, Status, short_help, values};
use crate::error::Error;
use crate::format::Game;
use crate::options::Options;
use crate::pipeline::Stop;
use crate::rules::complete::Rules;
use crate::rules::{Cell, Direction, Path, Puzzle, Verdict};
use crate::text::{self, plural};

/// A larger board is drawn with a character per cell and no grid.
const LARGEST_GRID: usize = 18;

/// Draw one game and explain its verdict
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge show 2 games.txt                     Draw the second game
  xojudge show --raw 5M games.zst > one.txt    Cut one game out of a large file")]
pub struct Args {
    /// The game's number, from 1
    #[arg(value_parser = values::positive_count)]
    game: u64,

    /// A file of games; none, or `-`, is standard input
    file: Option<PathBuf>,

    /// Print only the game, as canonical input of its own
    #[arg(long)]
    raw: bool,

    /// Go on past invalid games before it
    #[arg(long)]
    keep_going: bool,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    general: General,
}

pub fn run(args: Args) -> Status {
    let Some(files) = terminal::files_or_stdin(args.file.into_iter().collect()) else {
        return short_help("show");
    };
    let options = Options { keep_going: args.keep_going, ..args.reading.options() };
    let session = Session::new(&args.general, options, args.reading.source.no_mmap, &files)?;
    let (reader, progress) = (session.reader(), session.show_progress(&args.general, false));
    let input = reader.open(&files[0])?;
    let (name, number, mut found) = (text::file_name(&input.name), args.game, None);
    let (totals, _) = reader.read(input, &mut found, |(), batches, turn| {
        let Some(batch) = batches
            .iter()
            .find(|batch| (batch.first_game..batch.first_game + batch.len as u64).contains(&number))
        else {
            return Ok(());
        };
        let index = (number - batch.first_game) as usize;
        *turn.sink()? = Some((batch.game(index), batch.lines()[index]));
        Err(Stop::Done)
    })?;
    drop(progress);

    match found {
        None => {
            return Err(Error::usage(format!(
                "there is no game {number}: {name} has {}",
                plural(totals.games, "game")
            )));
        }
        Some((None, line)) => {
            return Err(Error::usage(format!(
                "{name}:{line}:1: game {number} is invalid; `xojudge judge --keep-going` says why"
            )));
        }
        Some((Some(game), _)) if args.raw => terminal::print(&game.input())?,
        Some((Some(game), line)) => {
            let (side, verdict) = (game.board.side(), game.outcome.verdict.line(game.puzzle()).trim_end());
            let size = if game.puzzle() == Puzzle::Complete {
                "Complete".to_owned()
            } else {
                format!("{side}×{side}, {} in a line win", game.win_length)
            };
            let (picture, reason) = (Picture::new(&game).draw(), reason(&game, reader.options.rules));
            terminal::print(&format!(
                "{BOLD}Game {number}{BOLD:#} at {name}:{line} ({size})\n\n{picture}\n{BOLD}{verdict}{BOLD:#}\n{reason}.\n"
            ))?;
        }
    }
    Ok(SUCCESS)
}

fn reason(game: &Game, rules: Rules) -> String {
    let (length, verdict) = (game.win_length, game.outcome.verdict);
    if game.puzzle() == Puzzle::Scaleable {
        let empty = game.board.cells().iter().filter(|&&cell| cell == Cell::Empty).count() as u64;
        let winner = if verdict == Verdict::XWins { 'X' } else { 'O' };
        return match game.outcome.path {
            Some(path) => {
                let ends: Vec<_> = path
                    .cells(length)
                    .map(|(row, column)| format!("row {}, column {}", row + 1, column + 1))
                    .collect();
                format!(
                    "{winner} has {length} in a line along {}, from {} to {}",
                    describe(path, false),
                    ends[0],
                    ends[length - 1]
                )
            }
            None if empty == 0 => format!("No one has {length} in a line, and the board is full"),
            None => format!("No one has {length} in a line, with {} left", plural(empty, "empty cell")),
        };
    }
    let lines = [Cell::X, Cell::O]
        .map(|player| game.board.paths(player, 3).map(|path| describe(path, true)).collect::<Vec<_>>());
    let holders =
        lines.iter().zip(['X', 'O']).filter(|(lines, _)| !lines.is_empty()).map(|(lines, player)| {
            let count = [
                "one line",
                "two lines",
                "three lines",
                "four lines",
                "five lines",
                "six lines",
                "seven lines",
                "eight lines",
            ];
            format!("{player} has {} ({})", count[lines.len() - 1], lines.join(", "))
        });
    let holders = holders.collect::<Vec<_>>().join(" and ");
    match (lines.iter().any(|lines| lines.len() > 1), rules) {
        _ if holders.is_empty() => "Neither player has a line".into(),
        (false, _) => holders,
        (true, Rules::ExactlyOne) => holders + ", and a win takes exactly one",
        (true, Rules::AtLeastOne) => holders + ", and under --rules at-least-one any number wins",
    }
}

fn describe(path: Path, spans_board: bool) -> String {
    match (path.direction, spans_board) {
        (Direction::Row, true) => format!("row {}", path.row + 1),
        (Direction::Column, true) => format!("column {}", path.column + 1),
        (direction, true) => format!("the {}", direction.name()),
        (Direction::AntiDiagonal, false) => "an anti-diagonal".into(),
        (direction, false) => format!("a {}", direction.name()),
    }
}

struct Picture<'a> {
    game: &'a Game,
    highlighted: HashSet<(usize, usize)>,
}

impl<'a> Picture<'a> {
    fn new(game: &'a Game) -> Self {
        let paths: Vec<_> = match game.puzzle() {
            Puzzle::Complete => game.board.paths(Cell::X, 3).chain(game.board.paths(Cell::O, 3)).collect(),
            Puzzle::Scaleable => game.outcome.path.into_iter().collect(),
        };
        Self { game, highlighted: paths.iter().flat_map(|path| path.cells(game.win_length)).collect() }
    }

    fn draw(&self) -> String {
        if self.game.board.side() <= LARGEST_GRID { self.grid() } else { self.compact() }
    }

    /// A cell's character, its style, and whether it is on a line.
    fn cell(&self, row: usize, column: usize) -> (char, Style, bool) {
        let (cell, is_on_line) =
            (self.game.board.get(row, column), self.highlighted.contains(&(row, column)));
        let style = if cell == Cell::X { AnsiColor::Cyan } else { AnsiColor::Magenta }.on_default();
        (char::from(cell as u8), if is_on_line { style.bold().invert() } else { style }, is_on_line)
    }

    /// Brackets mark the lines, so that they show without colour too.
    fn grid(&self) -> String {
        let side = self.game.board.side();
        let rule = |left, middle, right| {
            format!("    {FAINT}{left}{}{right}{FAINT:#}\n", vec!["───"; side].join(middle))
        };
        let row = |row: usize| {
            let cells = (0..side).map(|column| match self.cell(row, column) {
                (cell, style, true) => format!("{style}[{cell}]{style:#}{FAINT}│{FAINT:#}"),
                (cell, style, false) => format!(" {style}{cell}{style:#} {FAINT}│{FAINT:#}"),
            });
            format!("{FAINT}{:>3} │{FAINT:#}{}\n", row + 1, cells.collect::<String>())
        };
        let numbers: String = (1..=side).map(|column| format!("{column:>4}")).collect();
        let rows = (0..side).map(row).collect::<Vec<_>>().join(&rule("├", "┼", "┤"));
        format!("   {FAINT}{numbers}{FAINT:#}\n{}{rows}{}", rule("┌", "┬", "┐"), rule("└", "┴", "┘"))
    }

    /// The path has the judge's own marks, and column numbers read downwards.
    fn compact(&self) -> String {
        let side = self.game.board.side();
        let (digits, mark) =
            (side.to_string().len(), self.game.outcome.path.map_or(' ', |path| path.direction.mark().into()));
        let mut picture = String::new();
        for digit in 0..digits {
            let numbers: String =
                (1..=side).filter_map(|column| format!("{column:>digits$}").chars().nth(digit)).collect();
            picture += &format!("{FAINT}{:digits$}  {numbers}{FAINT:#}\n", "");
        }
        for row in 0..side {
            picture += &format!("{FAINT}{:>digits$} │{FAINT:#}", row + 1);
            picture.extend((0..side).map(|column| match self.cell(row, column) {
                (_, style, true) => format!("{style}{mark}{style:#}"),
                (' ', ..) => "·".into(),
                (cell, ..) => cell.into(),
            }));
            picture += "\n";
        }
        picture
    }
}
