//! Complete Tic-Tac-Toe: all nine cells are filled, so both players can have lines.

use super::{Board, BoardError, Cell, Verdict};

/// The most games that the puzzle allows in one input.
pub const PUZZLE_GAMES: usize = 1000;

/// A full board: bit `3 * row + column` is set for X and clear for O.
pub type FullBoard = u16;

/// The number of different boards.
pub const BOARDS: usize = 512;

const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

/// How many lines win a Complete game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// The puzzle's rule: a win takes exactly one line, and if either player has more, no one wins.
    #[default]
    ExactlyOne,
    /// The rule that ordinary tic-tac-toe suggests: any number of lines wins.
    AtLeastOne,
}

impl Rules {
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::ExactlyOne => "exactly-one",
            Self::AtLeastOne => "at-least-one",
        }
    }

    pub(crate) const fn other(self) -> Self {
        match self {
            Self::ExactlyOne => Self::AtLeastOne,
            Self::AtLeastOne => Self::ExactlyOne,
        }
    }
}

/// The numbers of lines that X and O have. `const`, so that tables are built from it.
pub const fn count_lines(board: FullBoard) -> (u8, u8) {
    let (mut x_lines, mut o_lines) = (0, 0);
    let mut index = 0;
    while index < LINES.len() {
        let [a, b, c] = LINES[index];
        match (board >> a & 1) + (board >> b & 1) + (board >> c & 1) {
            3 => x_lines += 1,
            0 => o_lines += 1,
            _ => {}
        }
        index += 1;
    }
    (x_lines, o_lines)
}

pub const fn verdict(board: FullBoard, rules: Rules) -> Verdict {
    match (count_lines(board), rules) {
        ((2.., _) | (_, 2..), Rules::ExactlyOne) | ((0, 0), _) => Verdict::NoOneWins,
        ((_, 0), _) => Verdict::XWins,
        ((0, _), _) => Verdict::OWins,
        _ => Verdict::BothWin,
    }
}

pub fn pack(board: &Board) -> FullBoard {
    board.cells().iter().rev().fold(0, |packed, &cell| packed << 1 | FullBoard::from(cell == Cell::X))
}

pub fn unpack(board: FullBoard) -> Board {
    Board::from_fn(3, |row, column| if board >> (3 * row + column) & 1 == 1 { Cell::X } else { Cell::O })
}

/// Judges one board of the Complete puzzle.
///
/// ```
/// use xojudge::{Rules, Verdict, judge_complete};
///
/// let two_lines = "XOXOXOXOX".parse()?;
/// assert_eq!(judge_complete(&two_lines, Rules::ExactlyOne)?, Verdict::NoOneWins);
/// assert_eq!(judge_complete(&two_lines, Rules::AtLeastOne)?, Verdict::XWins);
/// # Ok::<(), xojudge::BoardError>(())
/// ```
///
/// # Errors
///
/// If the board is not a full 3×3 one.
pub fn judge_complete(board: &Board, rules: Rules) -> Result<Verdict, BoardError> {
    if board.side() != 3 || board.cells().contains(&Cell::Empty) {
        return Err(BoardError::NotComplete);
    }
    Ok(verdict(pack(board), rules))
}
