//! Scaleable TicTacToe: `g` cells in a line win on a board of side `n`.

use std::ops::RangeInclusive;

use super::{Board, BoardError, Cell, Path, Variant, Verdict};

/// The values of `n` and `g` that the puzzle allows.
pub const PUZZLE_SIZES: RangeInclusive<usize> = 3..=12;

/// The verdict on a Scaleable board, and the path behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Outcome {
    /// The state of the game.
    pub verdict: Verdict,
    /// The winner's path. Of several, the one whose first cell comes first in reading order.
    pub path: Option<Path>,
}

/// Judges one board of the Scaleable puzzle, where `win_length` cells in a line win.
///
/// ```
/// use xojudge::{Direction, Verdict, judge_scaleable};
///
/// let outcome = judge_scaleable(&"X.O\nXO.\nXOX".parse()?, 3)?;
/// assert_eq!(outcome.verdict, Verdict::XWins);
/// assert_eq!(outcome.path.map(|path| path.direction), Some(Direction::Column));
/// # Ok::<(), xojudge::BoardError>(())
/// ```
///
/// # Errors
///
/// If `win_length` is below 2 or above the board's side, or if both players have a path.
pub fn judge_scaleable(board: &Board, win_length: usize) -> Result<Outcome, BoardError> {
    let outcome = Variant::new(board.side(), win_length)?.judge(board);
    if outcome.verdict == Verdict::Invalid { Err(BoardError::BothHavePaths) } else { Ok(outcome) }
}

/// A path that breaks the puzzle's promise of one at most. A run longer than `g` holds two.
pub fn second_path(board: &Board, win_length: usize) -> Option<Path> {
    board.paths(Cell::X, win_length).chain(board.paths(Cell::O, win_length)).nth(1)
}
