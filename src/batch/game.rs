//! One judged game by itself.

use crate::options::InputFormat;
use crate::rules::complete::{self, FullBoard, Rules};
use crate::rules::scaleable::{Outcome, second_path};
use crate::rules::{Board, Puzzle, Variant, Verdict};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub format: InputFormat,
    pub board: Board,
    pub variant: Variant,
    pub outcome: Outcome,
}

impl Game {
    pub fn complete(board: FullBoard, rules: Rules) -> Self {
        let outcome = Outcome { verdict: complete::verdict(board, rules), path: None };
        Self {
            format: InputFormat::Complete,
            board: complete::unpack(board),
            variant: Variant::TIC_TAC_TOE,
            outcome,
        }
    }

    /// `None` if the game would be invalid.
    pub fn scaleable(board: Board, win_length: usize) -> Option<Self> {
        let variant = Variant::new(board.side(), win_length).ok()?;
        Some(Self { format: InputFormat::Scaleable, ..Self::position(board, variant)? })
    }

    /// The same for a board as a dataset holds it.
    pub fn position(board: Board, variant: Variant) -> Option<Self> {
        let outcome = variant.judge(&board);
        (outcome.verdict != Verdict::Invalid).then_some(Self {
            format: InputFormat::Table,
            board,
            variant,
            outcome,
        })
    }

    /// Whether a game with X first is sure to lead to it.
    pub fn can_be_played(&self) -> bool {
        self.variant.can_be_played(&self.board, self.outcome.verdict)
    }

    /// Whether it has two lines or an overline, which the Scaleable puzzle rules out.
    pub fn has_several_lines(&self) -> bool {
        second_path(&self.board, self.win_length()).is_some()
    }

    /// The row and column of each cell of the winner's path. There are none if no one has won.
    pub fn path_places(&self) -> Vec<(usize, usize)> {
        self.outcome.path.iter().flat_map(|path| path.cells(self.win_length())).collect()
    }

    pub fn win_length(&self) -> usize {
        self.variant.win_length()
    }

    pub fn puzzle(&self) -> Puzzle {
        if self.format == InputFormat::Complete { Puzzle::Complete } else { Puzzle::Scaleable }
    }
}
