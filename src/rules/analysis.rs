//! All that is known about a position besides its path.

use super::perfect::{CellSet, Position};
use super::turns::{lead, paths_share_a_cell};
use super::{Board, BoardError, Player, Turns, Unreachable, Variant, Verdict};

/// Whether a position can arise, who moves in it, and where perfect play leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Analysis {
    /// The state of the game. It is [`Verdict::Invalid`] if both players have a path.
    pub verdict: Verdict,
    /// Why no game leads here, or `None` if one does.
    pub unreachable: Option<Unreachable>,
    /// Who moves next, if the position is reachable and the game is not over.
    pub to_move: Option<Player>,
    /// The result of perfect play, for a reachable 3×3 board with a win length of 3.
    pub value: Option<Verdict>,
    best: CellSet,
}

impl Analysis {
    /// Whether some game leads to the position.
    pub const fn is_reachable(self) -> bool {
        self.unreachable.is_none()
    }

    /// Whether a move keeps [`Self::value`]. Cells are numbered in reading order, from 0.
    #[inline]
    pub const fn is_best(self, cell: usize) -> bool {
        cell < 9 && self.best >> cell & 1 == 1
    }

    /// The moves that keep [`Self::value`], ascending. A slower win is as good as a faster one.
    /// There are none if the game is over, or has no value.
    pub fn best_moves(self) -> impl Iterator<Item = usize> {
        (0..9).filter(move |&cell| self.is_best(cell))
    }

    /// The facts that any size of board has, where X has `lead` marks more than O.
    #[inline]
    pub(crate) fn new(
        verdict: Verdict,
        lead: isize,
        turns: Turns,
        paths_share_a_cell: impl FnOnce(Player) -> bool,
    ) -> Self {
        let unreachable = turns.why_unreachable(verdict, lead, paths_share_a_cell);
        let to_move = (unreachable.is_none() && verdict == Verdict::NotOver).then(|| turns.next(lead));
        Self { verdict, unreachable, to_move, value: None, best: 0 }
    }

    pub(crate) fn with_perfect_play(self, position: Position) -> Self {
        let Some(player) = self.to_move else {
            return Self { value: self.is_reachable().then_some(self.verdict), ..self };
        };
        let moves = position.moves(player);
        let prospect = moves.clone().map(|(_, prospect)| prospect).max();
        let best = moves.filter(|&(_, other)| Some(other) == prospect).map(|(cell, _)| 1 << cell).sum();
        Self { value: prospect.map(|prospect| prospect.verdict(player)), best, ..self }
    }
}

/// Analyses one board, where `win_length` cells in a line win.
///
/// ```
/// use xojudge::{Player, Turns, Unreachable, Verdict, analyse};
///
/// let corner = analyse(&"X........".parse()?, 3, Turns::default())?;
/// assert_eq!((corner.to_move, corner.value), (Some(Player::O), Some(Verdict::Draw)));
/// assert!(corner.best_moves().eq([4]));
///
/// let mut turns = Turns::default();
/// turns.first = Some(Player::O);
/// assert_eq!(analyse(&"X........".parse()?, 3, turns)?.unreachable, Some(Unreachable::Counts));
/// # Ok::<(), xojudge::BoardError>(())
/// ```
///
/// # Errors
///
/// If `win_length` is below 2 or above the board's side.
pub fn analyse(board: &Board, win_length: usize, turns: Turns) -> Result<Analysis, BoardError> {
    Ok(Variant::new(board.side(), win_length)?.analyse(board, turns))
}

impl Variant {
    pub fn analyse(self, board: &Board, turns: Turns) -> Analysis {
        let shares_a_cell = |winner| paths_share_a_cell(board, winner, self);
        let analysis = Analysis::new(self.judge(board).verdict, lead(board), turns, shares_a_cell);
        Position::of(board, self).map_or(analysis, |position| analysis.with_perfect_play(position))
    }
}
