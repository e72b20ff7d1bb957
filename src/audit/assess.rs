//! What is right or wrong with one position and the move beside it.

use crate::batch::{Analyser, View};
use crate::missing::is_missing;
use crate::rules::{Analysis, Cell, Illegal, Player, Turns, Unreachable, Verdict};

/// What a move's field says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Move {
    /// The audit checks no moves.
    Unchecked,
    Missing,
    Number(u32),
    Other,
}

impl Move {
    pub fn parse(text: &[u8]) -> Self {
        match str::from_utf8(text).ok().and_then(|text| text.trim().parse::<f64>().ok()) {
            _ if is_missing(text) => Self::Missing,
            Some(-1.0) => Self::Missing,
            Some(number) if number == f64::from(number as u32) => Self::Number(number as u32),
            _ => Self::Other,
        }
    }

    /// The cell that it names on a board of `side`, if any.
    pub fn cell(self, first_cell: u8, side: usize) -> Option<usize> {
        let Self::Number(number) = self else { return None };
        (number as usize).checked_sub(first_cell.into()).filter(|&cell| cell < side * side)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveClass {
    Best,
    Worse,
    Legal,
    None,
    Taken,
    OffBoard,
    GameOver,
}

impl MoveClass {
    pub const ALL: [Self; 7] =
        [Self::Best, Self::Worse, Self::Legal, Self::None, Self::Taken, Self::OffBoard, Self::GameOver];

    pub fn name(self) -> &'static str {
        ["best", "worse", "legal", "none", "taken", "off-board", "game-over"][self as usize]
    }

    pub fn is_right(self) -> bool {
        matches!(self, Self::Best | Self::Legal | Self::None)
    }

    /// `None` if the position is unreachable, or no move is checked.
    fn of(view: View<'_>, analysis: Analysis, played: Move, first_cell: u8) -> Option<Self> {
        let class = match played.cell(first_cell, view.cells.side()) {
            _ if analysis.verdict != Verdict::NotOver => {
                if played == Move::Missing {
                    Self::None
                } else {
                    Self::GameOver
                }
            }
            None => Self::OffBoard,
            Some(cell) if view.cells.get(cell) != Cell::Empty => Self::Taken,
            Some(_) if analysis.value.is_none() => Self::Legal,
            Some(cell) => {
                if analysis.is_best(cell) {
                    Self::Best
                } else {
                    Self::Worse
                }
            }
        };
        (played != Move::Unchecked && analysis.is_reachable()).then_some(class)
    }
}

/// One change to the reading that could explain wrong moves.
#[derive(Clone, Copy)]
pub enum Change {
    OtherToMove,
    OtherFirstCell,
    ShownAfterMove,
}

impl Change {
    pub const ALL: [Self; 3] = [Self::OtherToMove, Self::OtherFirstCell, Self::ShownAfterMove];
}

#[derive(Clone, Copy)]
pub struct Assessment {
    pub verdict: Verdict,
    pub unreachable: Option<Unreachable>,
    pub class: Option<MoveClass>,
    /// For each [`Change`], whether the move would be wrong with it.
    pub refutes: [bool; 3],
}

impl Assessment {
    /// Every assessment has a code below this, so that counting them is one addition for a row.
    pub const CODES: usize = 1 << 11;

    /// That of a game with an illegal move. Its hint says what would cure it, so it fits no pattern.
    pub fn of_illegal(reason: Illegal) -> Self {
        let class = match reason {
            Illegal::GameOver => MoveClass::GameOver,
            Illegal::OffBoard => MoveClass::OffBoard,
            Illegal::Taken => MoveClass::Taken,
        };
        Self { verdict: Verdict::Invalid, unreachable: None, class: Some(class), refutes: [true; 3] }
    }

    /// The verdict is in the low three bits.
    pub fn code(self) -> u16 {
        let unreachable = self.unreachable.map_or(0, |reason| reason as u16 + 1);
        let class = self.class.map_or(0, |class| class as u16 + 1);
        let refutes = self.refutes.iter().rev().fold(0, |bits, &refutes| bits << 1 | u16::from(refutes));
        self.verdict as u16 | unreachable << 3 | class << 5 | refutes << 8
    }

    /// `None` for a code that no assessment has.
    pub fn from_code(code: usize) -> Option<Self> {
        Some(Self {
            verdict: *Verdict::ALL.get(code & 7)?,
            unreachable: (code >> 3 & 3).checked_sub(1).map(|reason| Unreachable::ALL[reason]),
            class: (code >> 5 & 7).checked_sub(1).map(|class| MoveClass::ALL[class]),
            refutes: [8, 9, 10].map(|bit| code >> bit & 1 == 1),
        })
    }
}

pub struct Assessor {
    pub analyser: Analyser,
    with_other_to_move: Analyser,
    pub first_cell: u8,
}

impl Assessor {
    pub fn new(turns: Turns, first_cell: u8) -> Self {
        let other = Turns { to_move: Some(turns.next(0).other()), ..turns };
        Self { analyser: Analyser::new(turns), with_other_to_move: Analyser::new(other), first_cell }
    }

    pub fn assess(&self, view: View<'_>, played: Move) -> Assessment {
        let analysis = self.analyser.analyse(view);
        let class = MoveClass::of(view, analysis, played, self.first_cell);
        let is_wrong = |analysis, first_cell| {
            MoveClass::of(view, analysis, played, first_cell).is_some_and(|class| !class.is_right())
        };
        let refutes = Change::ALL.map(|change| match change {
            _ if class.is_none() => false,
            Change::OtherToMove => is_wrong(
                view.position().map_or(analysis, |position| self.with_other_to_move.of_position(position)),
                self.first_cell,
            ),
            Change::OtherFirstCell => is_wrong(analysis, 1 - self.first_cell),
            Change::ShownAfterMove => played != Move::Missing && !self.could_be_last(view, played),
        });
        Assessment { verdict: analysis.verdict, unreachable: analysis.unreachable, class, refutes }
    }

    /// Whether the move's cell holds a mark of the player who moved last.
    fn could_be_last(&self, view: View<'_>, played: Move) -> bool {
        let mark = played.cell(self.first_cell, view.cells.side()).map(|cell| view.cells.get(cell));
        let owner = [Player::X, Player::O].into_iter().find(|player| Some(player.cell()) == mark);
        owner.is_some_and(|owner| self.analyser.turns.can_end_with(owner, view.cells.lead()))
    }
}
