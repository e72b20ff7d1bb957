//! Whose turn it is, and whether any game leads to a position.
//!
//! A board without a path can be filled in any order, so only its counts of marks matter. A won
//! board must also be one move after such a board: the winner moved last, into a cell that lies
//! on all the winner's paths. That makes the test exact for every size, with no search.
//!
//! Where overlines do not win, the test still never calls a reachable board unreachable. But it passes
//! a board whose overline could only have grown out of a winning run.

use super::{Board, Cell, Variant, Verdict};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// The player who marks cells with X.
    X,
    /// The player who marks cells with O.
    O,
}

impl Player {
    /// The machine-readable name: `x` or `o`.
    pub const fn name(self) -> &'static str {
        ["x", "o"][self as usize]
    }

    pub(crate) const fn other(self) -> Self {
        [Self::O, Self::X][self as usize]
    }

    /// Who moves after so many `moves`, if this player started.
    #[inline]
    pub(crate) const fn after(self, moves: usize) -> Self {
        if moves.is_multiple_of(2) { self } else { self.other() }
    }

    pub(crate) const fn cell(self) -> Cell {
        [Cell::X, Cell::O][self as usize]
    }

    pub(crate) const fn wins(self) -> Verdict {
        [Verdict::XWins, Verdict::OWins][self as usize]
    }

    pub(crate) fn winner(verdict: Verdict) -> Option<Self> {
        [Self::X, Self::O].into_iter().find(|player| player.wins() == verdict)
    }
}

/// `X` or `O`.
impl std::fmt::Display for Player {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(["X", "O"][*self as usize])
    }
}

/// Why no game leads to a position. Of several reasons, the one listed first is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unreachable {
    /// Both players have a path.
    BothWon,
    /// The players did not take turns.
    Counts,
    /// The winner did not move last, or no one cell lies on all the winner's paths.
    PlayedOn,
}

impl Unreachable {
    pub(crate) const ALL: [Self; 3] = [Self::BothWon, Self::Counts, Self::PlayedOn];

    /// The machine-readable name, such as `played-on`.
    pub const fn name(self) -> &'static str {
        ["both-won", "counts", "played-on"][self as usize]
    }
}

/// What is known about the order of play. Each field is the command-line option of the same name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Turns {
    /// Who starts. With `None`, a position is reachable if either player could have.
    pub first: Option<Player>,
    /// Who moves when both have as many marks. With `None`, it is `first`, or else X.
    pub to_move: Option<Player>,
}

/// How many marks X has more than O.
pub fn lead(board: &Board) -> isize {
    let marks = |player| board.cells().iter().filter(|&&cell| cell == player).count() as isize;
    marks(Cell::X) - marks(Cell::O)
}

/// Whether one move can have made all of a player's paths.
pub fn paths_share_a_cell(board: &Board, player: Player, variant: Variant) -> bool {
    shared_places(board, player, variant).is_some()
}

/// The places that lie on all of a player's paths, or `None` if there are paths that have no place in common.
pub fn shared_places(board: &Board, player: Player, variant: Variant) -> Option<Vec<(usize, usize)>> {
    let (mut paths, win_length) = (variant.paths(board, player.cell()), variant.win_length());
    let mut shared: Vec<_> = paths.next().into_iter().flat_map(|path| path.cells(win_length)).collect();
    let has_any = paths.all(|path| {
        shared.retain(|&cell| path.cells(win_length).any(|other| other == cell));
        !shared.is_empty()
    });
    has_any.then_some(shared)
}

impl Turns {
    /// Who moves next, if X has `lead` marks more than O.
    #[inline]
    pub(crate) fn next(self, lead: isize) -> Player {
        match lead {
            ..0 => Player::X,
            0 => self.to_move.or(self.first).unwrap_or(Player::X),
            1.. => Player::O,
        }
    }

    /// Whether taking turns can end with a move of `player`, and X `lead` marks ahead.
    #[inline]
    pub(crate) fn can_end_with(self, player: Player, lead: isize) -> bool {
        let can_start = |player: Player| self.first != Some(player.other());
        let own_lead = if player == Player::X { lead } else { -lead };
        (own_lead == 1) & can_start(player) | (own_lead == 0) & can_start(player.other())
    }

    /// `paths_share_a_cell` is asked about the winner, and only if the answer matters.
    #[inline]
    pub(crate) fn why_unreachable(
        self,
        verdict: Verdict,
        lead: isize,
        paths_share_a_cell: impl FnOnce(Player) -> bool,
    ) -> Option<Unreachable> {
        if verdict == Verdict::Invalid {
            return Some(Unreachable::BothWon);
        }
        if !(self.can_end_with(Player::X, lead) | self.can_end_with(Player::O, lead)) {
            return Some(Unreachable::Counts);
        }
        let winner = Player::winner(verdict)?;
        let ended_at_once = self.can_end_with(winner, lead) && paths_share_a_cell(winner);
        (!ended_at_once).then_some(Unreachable::PlayedOn)
    }
}
