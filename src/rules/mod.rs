//! The rules of both puzzles, stated plainly. Every fast path is tested against them.

mod analysis;
mod board;
pub mod complete;
pub mod perfect;
mod replay;
pub mod scaleable;
pub mod turns;
pub mod unplay;
mod variant;

pub use analysis::{Analysis, analyse};
pub use board::{Board, BoardError, Cell, Direction, MAX_SIDE, Path};
pub use replay::{Illegal, Replay};
pub use turns::{Player, Turns, Unreachable};
pub use variant::Variant;

/// One of the two puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Puzzle {
    Complete,
    Scaleable,
}

/// The state of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// X has won.
    XWins,
    /// O has won.
    OWins,
    /// Complete only: both players have won.
    BothWin,
    /// Complete only: neither player has won.
    NoOneWins,
    /// Scaleable only: the board is full and holds no path.
    Draw,
    /// Scaleable only: the board has an empty cell and holds no path.
    NotOver,
    /// The game could not be judged.
    Invalid,
}

impl Verdict {
    /// Every verdict, at the index of its discriminant.
    pub(crate) const ALL: [Self; 7] =
        [Self::XWins, Self::OWins, Self::BothWin, Self::NoOneWins, Self::Draw, Self::NotOver, Self::Invalid];

    /// The machine-readable name, such as `x-wins`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::XWins => "x-wins",
            Self::OWins => "o-wins",
            Self::BothWin => "both-win",
            Self::NoOneWins => "no-one-wins",
            Self::Draw => "draw",
            Self::NotOver => "not-over",
            Self::Invalid => "invalid",
        }
    }

    /// The line that the puzzle's judge prints, with its line end.
    pub(crate) const fn line(self, puzzle: Puzzle) -> &'static str {
        match (self, puzzle) {
            (Self::XWins, Puzzle::Complete) => "X Wins\n",
            (Self::OWins, Puzzle::Complete) => "O Wins\n",
            (Self::XWins, Puzzle::Scaleable) => "The winner is X.\n",
            (Self::OWins, Puzzle::Scaleable) => "The winner is O.\n",
            (Self::BothWin, _) => "Both Win\n",
            (Self::NoOneWins, _) => "No One Wins\n",
            (Self::Draw, _) => "The game ended in a draw!\n",
            (Self::NotOver, _) => "The game isn't over yet!\n",
            (Self::Invalid, _) => "Invalid game\n",
        }
    }
}
