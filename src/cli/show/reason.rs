//! Why a game has its verdict, in a sentence.

use crate::audit::why_unreachable;
use crate::batch::Game;
use crate::rules::complete::Rules;
use crate::rules::{Analysis, Board, Cell, Direction, Path, Player, Puzzle, Turns, Verdict};
use crate::text::{listed, plural};

/// The sentence has no full stop.
pub fn explain(game: &Game, rules: Rules) -> String {
    match game.puzzle() {
        Puzzle::Complete => complete(&game.board, rules),
        Puzzle::Scaleable => scaleable(game),
    }
}

/// Whether a game leads to the position, and where perfect play goes from it.
pub fn prospects(game: &Game, analysis: Analysis, turns: Turns, first_cell: u8) -> String {
    if let Some(reason) = why_unreachable(&game.board, analysis, turns) {
        return format!("The position is unreachable.\n{reason}");
    }
    let Some(player) = analysis.to_move else { return "The position is reachable".to_owned() };
    let reachable = format!("The position is reachable, with {player} to move");
    let Some(value) = analysis.value else { return reachable };
    let result = Player::winner(value).map_or("it is a draw".to_owned(), |winner| format!("{winner} wins"));
    let best: Vec<_> = analysis.best_moves().map(|cell| cell + usize::from(first_cell)).collect();
    let moves = if best.len() == 1 { "move (*) is cell" } else { "moves (*) are cells" };
    format!(
        "{reachable}.\nWith perfect play {result}; the best {moves} {}, counted from {}",
        listed(&best, "and"),
        first_cell
    )
}

/// `5`, or `exactly 5` where overlines do not win.
pub fn winning_run(game: &Game) -> String {
    format!("{}{}", if game.variant.overlines_win() { "" } else { "exactly " }, game.win_length())
}

fn scaleable(game: &Game) -> String {
    let (length, run) = (game.win_length(), winning_run(game));
    let Some(path) = game.outcome.path else {
        return match game.board.cells().iter().filter(|&&cell| cell == Cell::Empty).count() {
            0 => format!("No one has {run} in a line, and the board is full"),
            empty => {
                format!("No one has {run} in a line, with {} left", plural(empty as u64, "empty cell"))
            }
        };
    };
    let cells: Vec<_> = path.cells(length).map(|(row, column)| (row + 1, column + 1)).collect();
    let ((row, column), (last_row, last_column)) = (cells[0], cells[length - 1]);
    let ends = format!("from row {row}, column {column} to row {last_row}, column {last_column}");
    let place = match path.direction {
        Direction::Row => format!("row {row}, from column {column} to {last_column}"),
        Direction::Column => format!("column {column}, from row {row} to {last_row}"),
        Direction::Diagonal => format!("a diagonal, {ends}"),
        Direction::AntiDiagonal => format!("an anti-diagonal, {ends}"),
    };
    let winner = if game.outcome.verdict == Verdict::XWins { 'X' } else { 'O' };
    format!("{winner} has {run} in a line along {place}")
}

fn complete(board: &Board, rules: Rules) -> String {
    const COUNTS: [&str; 8] = ["one", "two", "three", "four", "five", "six", "seven", "eight"];
    let (mut holders, mut has_several) = (Vec::new(), false);
    for player in [Cell::X, Cell::O] {
        let lines: Vec<_> = board.paths(player, 3).map(line_name).collect();
        if let Some(more) = lines.len().checked_sub(1) {
            let (player, noun) = (char::from(player as u8), if more == 0 { "line" } else { "lines" });
            holders.push(format!("{player} has {} {noun} ({})", COUNTS[more], lines.join(", ")));
            has_several |= more > 0;
        }
    }
    let holders = holders.join(" and ");
    match rules {
        _ if holders.is_empty() => "Neither player has a line".into(),
        _ if !has_several => holders,
        Rules::ExactlyOne => holders + ", and a win takes exactly one",
        Rules::AtLeastOne => holders + ", and under --rules at-least-one any number wins",
    }
}

fn line_name(line: Path) -> String {
    match line.direction {
        Direction::Row => format!("row {}", line.row + 1),
        Direction::Column => format!("column {}", line.column + 1),
        direction => format!("the {}", direction.name()),
    }
}
