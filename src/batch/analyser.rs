//! Reachability and perfect play for boards that are still in their store.

use std::sync::OnceLock;

use super::{Cells, View};
use crate::rules::perfect::Position;
use crate::rules::turns::paths_share_a_cell;
use crate::rules::{Analysis, Turns, Variant};

pub struct Analyser {
    pub turns: Turns,
    /// The analysis of every 3×3 board by its number, made by the plain rules when it is first needed.
    small: OnceLock<Vec<Analysis>>,
}

impl Analyser {
    pub fn new(turns: Turns) -> Self {
        Self { turns, small: OnceLock::new() }
    }

    #[inline]
    pub fn of_position(&self, position: Position) -> Analysis {
        let analyse = |position: Position| {
            let [xs, os] = position.0.map(|cells| cells.count_ones() as isize);
            // Two paths that share no cell take six marks. A player who has as many has not taken turns.
            Analysis::new(position.verdict(), xs - os, self.turns, |_| true).with_perfect_play(position)
        };
        self.small.get_or_init(|| Position::all().map(analyse).collect())[position.number()]
    }

    #[inline]
    pub fn analyse(&self, view: View<'_>) -> Analysis {
        if let Some(position) = view.position() {
            return self.of_position(position);
        }
        Analysis::new(view.verdict, view.cells.lead(), self.turns, |winner| {
            // A game that has been replayed is known to have ended at its first path.
            matches!(view.cells, Cells::Moves(_))
                || paths_share_a_cell(&view.cells.to_board(), winner, view.variant)
        })
    }
}

impl View<'_> {
    /// `None` for any other game than 3×3 with three in a line.
    #[inline]
    pub fn position(self) -> Option<Position> {
        match self.cells {
            _ if self.variant != Variant::TIC_TAC_TOE => None,
            Cells::Planes(planes) => {
                Some(Position([planes.xs, planes.os].map(|plane| u16::from_le_bytes([plane[0], plane[1]]))))
            }
            Cells::Moves(moves) => Some(moves.to_position()),
            Cells::Full(_) | Cells::Rows(_) => Position::of(&self.cells.to_board(), self.variant),
        }
    }
}
