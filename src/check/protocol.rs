//! What a solver is given in a test.

use crate::batch::{Game, Group};
use crate::options::InputFormat;
use crate::rules::complete::PUZZLE_GAMES;
use crate::rules::{Puzzle, Variant};
use crate::write::write_input;

/// One run of play takes this many boards, or as many as have this many cells if that is fewer.
const PLAY_BOARDS: usize = 10_000;
const PLAY_CELLS: usize = 4_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Complete,
    Scaleable,
    /// A board on each line, such as `XXXOO....`, to be answered with its verdict's name.
    Play,
}

impl From<Puzzle> for Protocol {
    fn from(puzzle: Puzzle) -> Self {
        match puzzle {
            Puzzle::Complete => Self::Complete,
            Puzzle::Scaleable => Self::Scaleable,
        }
    }
}

impl Protocol {
    /// The solver's standard input.
    pub fn input(self, games: &[Game]) -> String {
        match self {
            Self::Complete => write_input(Puzzle::Complete, games),
            Self::Scaleable => write_input(Puzzle::Scaleable, games),
            Self::Play => games.iter().map(|game| game.board.on_one_line() + "\n").collect(),
        }
    }

    /// The format that the solver takes its games for, whatever file they are from.
    pub fn format(self) -> InputFormat {
        match self {
            Self::Complete => InputFormat::Complete,
            Self::Scaleable => InputFormat::Scaleable,
            Self::Play => InputFormat::Table,
        }
    }

    pub fn group(self, game: &Game) -> Group {
        if self == Self::Play { Group::in_play(game) } else { Group::of(game) }
    }

    /// The games in one run if no `--batch` is given. Only in play does their `variant` matter.
    pub fn usual_batch(self, variant: Option<Variant>) -> usize {
        match self {
            Self::Complete => PUZZLE_GAMES,
            Self::Scaleable => 1,
            Self::Play => PLAY_BOARDS.min(PLAY_CELLS / variant.map_or(1, Variant::cells)),
        }
    }
}
