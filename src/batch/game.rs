//! One judged game by itself.

use crate::options::InputFormat;
use crate::rules::complete::{self, FullBoard, Rules};
use crate::rules::scaleable::Outcome;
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
        let outcome = variant.judge(&board);
        (outcome.verdict != Verdict::Invalid).then_some(Self {
            format: InputFormat::Scaleable,
            board,
            variant,
            outcome,
        })
    }

    pub fn win_length(&self) -> usize {
        self.variant.win_length()
    }

    pub fn puzzle(&self) -> Puzzle {
        if self.format == InputFormat::Complete { Puzzle::Complete } else { Puzzle::Scaleable }
    }
}
