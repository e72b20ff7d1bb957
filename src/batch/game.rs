//! One judged game by itself.

use crate::options::InputFormat;
use crate::rules::complete::{self, FullBoard, Rules};
use crate::rules::scaleable::{Outcome, judge_scaleable};
use crate::rules::{Board, Puzzle};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub format: InputFormat,
    pub board: Board,
    pub win_length: usize,
    pub outcome: Outcome,
}

impl Game {
    pub fn complete(board: FullBoard, rules: Rules) -> Self {
        let outcome = Outcome { verdict: complete::verdict(board, rules), path: None };
        Self { format: InputFormat::Complete, board: complete::unpack(board), win_length: 3, outcome }
    }

    /// `None` if the game would be invalid.
    pub fn scaleable(board: Board, win_length: usize) -> Option<Self> {
        let outcome = judge_scaleable(&board, win_length).ok()?;
        Some(Self { format: InputFormat::Scaleable, board, win_length, outcome })
    }

    pub fn puzzle(&self) -> Puzzle {
        if self.format == InputFormat::Complete { Puzzle::Complete } else { Puzzle::Scaleable }
    }
}
