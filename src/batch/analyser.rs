//! Reachability and perfect play for boards that are still in their store.
//!
//! There are few different analyses, so all are listed once, and a game only gets its place in that list.

use std::sync::OnceLock;

use super::{Batch, Cells, View};
use crate::rules::perfect::Position;
use crate::rules::turns::paths_share_a_cell;
use crate::rules::{Analysis, Player, Turns, Variant};
use crate::search::planes::{PlaneSearch, Planes};
use crate::search::{Flags, Survey};

/// A place in [`Analyser::catalogue`]: that of a game that could not be read, then one for each [`Survey`], and
/// then one for each board of 3×3 with three in a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct AnalysisId(u16);

impl AnalysisId {
    pub const UNREADABLE: Self = Self(0);
    pub const COUNT: usize = 1 + Survey::COUNT as usize + Position::COUNT;

    #[inline(always)]
    fn of_survey(survey: Survey) -> Self {
        Self(1 + u16::from(survey.0))
    }

    #[inline(always)]
    pub fn of_position(position: Position) -> Self {
        Self(1 + u16::from(Survey::COUNT) + position.number() as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

pub struct Analyser {
    pub turns: Turns,
    /// Made by the plain rules when it is first needed.
    catalogue: OnceLock<Vec<Option<Analysis>>>,
}

impl Analyser {
    pub fn new(turns: Turns) -> Self {
        Self { turns, catalogue: OnceLock::new() }
    }

    /// The analysis for each [`AnalysisId`]. A game that could not be read has none.
    #[inline]
    pub fn catalogue(&self) -> &[Option<Analysis>] {
        let of_survey = |survey: Survey| {
            Analysis::new(survey.verdict(), survey.lead(), self.turns, |_| !survey.paths_lie_apart())
        };
        let of_position = |position: Position| {
            let [xs, os] = position.0.map(|cells| cells.count_ones() as isize);
            // Two paths that share no cell take six marks. A player who has as many has not taken turns.
            Analysis::new(position.verdict(), xs - os, self.turns, |_| true).with_perfect_play(position)
        };
        self.catalogue.get_or_init(|| {
            let analyses =
                (0..Survey::COUNT).map(Survey).map(of_survey).chain(Position::all().map(of_position));
            [None].into_iter().chain(analyses.map(Some)).collect()
        })
    }

    /// What `describe` gives for each [`AnalysisId`].
    pub fn table<T>(&self, describe: impl Fn(Option<Analysis>) -> T) -> Vec<T> {
        self.catalogue().iter().copied().map(describe).collect()
    }

    #[inline]
    pub fn analyse(&self, view: View<'_>) -> Analysis {
        let known =
            view.position().and_then(|position| self.catalogue()[AnalysisId::of_position(position).index()]);
        known.unwrap_or_else(|| {
            Analysis::new(view.verdict, view.cells.lead(), self.turns, |_| view.paths_share_a_cell())
        })
    }
}

impl Batch<'_> {
    /// Fills `ids` with one for each game. `scratch` only saves an allocation.
    pub fn analysis_ids(&self, scratch: &mut Vec<u8>, ids: &mut Vec<AnalysisId>) {
        ids.clear();
        let Some((boards, search)) = self.dataset().filter(|(boards, _)| boards.lists.first.is_none()) else {
            let id = |index| self.view(index).map_or(AnalysisId::UNREADABLE, View::analysis_id);
            return ids.extend((0..self.len).map(id));
        };
        while ids.len() < self.len {
            match boards.planes_of(ids.len()..self.len, search.variant.side(), &mut Vec::new()) {
                [] => ids.push(AnalysisId::UNREADABLE),
                planes => AnalysisId::add_all(planes, search, scratch, ids),
            }
        }
    }
}

impl AnalysisId {
    /// Adds one to `ids` for each board in `planes`.
    pub fn add_all(planes: &[u8], search: &PlaneSearch, scratch: &mut Vec<u8>, ids: &mut Vec<Self>) {
        let variant = search.variant;
        if search.kernel.is_plain() {
            ids.extend(planes.chunks(search.board_size()).map(|both| {
                let cells = Cells::Planes(Planes::new(variant.side(), both));
                View { cells, variant, verdict: variant.judge(&cells.to_board()).verdict }.analysis_id()
            }));
        } else if variant == Variant::TIC_TAC_TOE {
            ids.extend(
                planes.as_chunks().0.iter().map(|&both| Self::of_position(Position::from_planes(both))),
            );
        } else {
            search
                .survey(planes, scratch, |surveys| ids.extend(surveys.iter().copied().map(Self::of_survey)));
        }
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

    #[inline]
    fn analysis_id(self) -> AnalysisId {
        if let Some(position) = self.position() {
            return AnalysisId::of_position(position);
        }
        let lead = self.cells.lead();
        let lie_apart = lead.abs() < 2 && !self.paths_share_a_cell();
        AnalysisId::of_survey(Survey::new(Flags::of(self.verdict), lead as i32, lie_apart))
    }

    /// Whether one move can have made all of the winner's paths, if there is a winner.
    #[inline]
    fn paths_share_a_cell(self) -> bool {
        // A game that has been replayed is known to have ended at its first path.
        matches!(self.cells, Cells::Moves(_))
            || Player::winner(self.verdict)
                .is_none_or(|winner| paths_share_a_cell(&self.cells.to_board(), winner, self.variant))
    }
}
