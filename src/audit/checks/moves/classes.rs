//! What a move can be. Its code has its [`MoveClass`] in the low four bits, and its [`Tactic`] above them.

use std::sync::LazyLock;

use super::played::Played;
use crate::rules::{Analysis, Illegal, Player, Verdict};
use crate::search::planes::{Planes, count, has};

/// The code of a row that cannot be read or cannot arise.
pub const UNCLASSED: u8 = 0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveClass {
    Best = 1,
    Worse,
    /// On a board whose best moves are not known.
    Legal,
    /// It is missing, as it should be.
    None,
    Taken,
    OffBoard,
    GameOver,
    /// It is not on the board that was saved after it.
    Absent,
}

impl MoveClass {
    pub const NAMED: [(&str, Self); 8] = [
        ("best", Self::Best),
        ("worse", Self::Worse),
        ("legal", Self::Legal),
        ("none", Self::None),
        ("taken", Self::Taken),
        ("off-board", Self::OffBoard),
        ("game-over", Self::GameOver),
        ("absent", Self::Absent),
    ];

    #[inline]
    pub fn of_code(code: u8) -> Option<Self> {
        Self::NAMED.get(usize::from(code & 15).wrapping_sub(1)).map(|&(_, class)| class)
    }

    /// That of a whole game's first illegal move.
    pub fn of_illegal(reason: Illegal) -> Self {
        match reason {
            Illegal::GameOver => Self::GameOver,
            Illegal::OffBoard => Self::OffBoard,
            Illegal::Taken => Self::Taken,
        }
    }

    #[inline]
    pub fn is_legal(self) -> bool {
        matches!(self, Self::Best | Self::Worse | Self::Legal)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tactic {
    Win = 1,
    MissedWin,
    Block,
    MissedBlock,
}

impl Tactic {
    pub const ALL: [Self; 4] = [Self::Win, Self::MissedWin, Self::Block, Self::MissedBlock];

    pub fn of_code(code: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|&tactic| tactic as u8 == code >> 4)
    }

    /// What a legal move on `cell` adds to its code, given both players' winning cells.
    #[inline]
    pub fn bits(cell: usize, mover: Player, wins: Planes<'_>) -> u8 {
        let (own, threats) = (wins.of(mover), wins.of(mover.other()));
        let tactic = match (count(own), count(threats)) {
            (1.., _) => [Self::MissedWin, Self::Win][usize::from(has(own, cell))],
            (0, 1) => [Self::MissedBlock, Self::Block][usize::from(has(threats, cell))],
            // With two threats the game is lost anyway.
            (0, _) => return 0,
        };
        (tactic as u8) << 4
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Unreachable,
    Over,
    Open,
    /// Open, with its best moves known.
    Solved,
}

/// As much of a board's analysis as it takes to class a move: a bit for each best move, then the mover, and
/// at the top the phase. Two bytes keep the table of all boards near the first cache.
#[derive(Clone, Copy)]
pub struct Stance(u16);

/// A move's code, by all that decides it:
///
/// ```text
/// bit   5 4      3          2         1         0
///       phase    is best    missing   no cell   is taken      bits 2 and 1 are those of `Played`
/// ```
pub static CODES: LazyLock<[u8; 64]> = LazyLock::new(|| {
    std::array::from_fn(|at| {
        let phase = [Phase::Unreachable, Phase::Over, Phase::Open, Phase::Solved][at >> 4];
        let (is_best, played, is_taken) = (at & 8 != 0, Played(at as u32 & 6), at & 1 != 0);
        let class = match phase {
            Phase::Unreachable => return UNCLASSED,
            Phase::Over if played == Played::MISSING => MoveClass::None,
            Phase::Over => MoveClass::GameOver,
            _ if played.cell().is_none() => MoveClass::OffBoard,
            _ if is_taken => MoveClass::Taken,
            Phase::Open => MoveClass::Legal,
            Phase::Solved if is_best => MoveClass::Best,
            Phase::Solved => MoveClass::Worse,
        };
        class as u8
    })
});

impl Stance {
    pub fn of(analysis: Option<Analysis>) -> Self {
        let phase = match analysis.filter(|analysis| analysis.is_reachable()) {
            None => Phase::Unreachable,
            Some(analysis) if analysis.verdict != Verdict::NotOver => Phase::Over,
            Some(analysis) if analysis.value.is_none() => Phase::Open,
            Some(_) => Phase::Solved,
        };
        let best: u16 = analysis.into_iter().flat_map(Analysis::best_moves).map(|cell| 1 << cell).sum();
        let mover = analysis.and_then(|analysis| analysis.to_move).unwrap_or(Player::X);
        Self(best | (mover as u16) << 9 | (phase as u16) << 14)
    }

    /// X, unless the game is open.
    #[inline]
    pub fn mover(self) -> Player {
        Player::X.after(usize::from(self.0 >> 9))
    }

    #[inline]
    pub fn is_reachable(self) -> bool {
        self.0 >> 14 != Phase::Unreachable as u16
    }

    /// A move's place in [`CODES`]. MoveCheck are hard to predict, so a table takes the place of branches.
    #[inline(always)]
    pub fn place(self, played: Played, board: Planes<'_>) -> usize {
        let cell = played.0 as usize / 8;
        let is_taken = match (board.xs, board.os) {
            (&[x_low, x_high], &[o_low, o_high]) => {
                u16::from_le_bytes([x_low | o_low, x_high | o_high]) >> (cell % 16) & 1
            }
            (xs, os) => u16::from(xs[cell / 8] | os[cell / 8]) >> (cell % 8) & 1,
        };
        let is_best = self.0 >> (cell % 16) & 1;
        usize::from(self.0 >> 14 << 4 | is_best << 3 | played.0 as u16 & 6 | is_taken)
    }
}
