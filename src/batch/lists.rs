//! Games, kept as their moves. Their last boards would take far more room than their text on a large board.

use super::Span;
use crate::rules::perfect::Position;
use crate::rules::{Board, Cell, Illegal, Player, Replay};
use crate::search::planes::plane_size;

#[derive(Default)]
pub struct MoveLists {
    /// Who starts; or `None` in a dataset of boards, which has no lists.
    pub first: Option<Player>,
    /// Cells' numbers. Only those that a game or an illegal move points at mean anything.
    pub cells: Vec<u32>,
    /// For each game, its stretch of `cells`. That of an invalid game is empty.
    pub games: Vec<Span>,
    /// In the order of their games.
    pub illegal: Vec<IllegalMove>,
    /// The board that the forgiving parser plays on, which is kept until all games are in.
    pub replay: Option<Replay>,
}

/// The first illegal move of a game.
#[derive(Clone, Copy)]
pub struct IllegalMove {
    /// The game's index in its batch.
    pub game: u32,
    pub reason: Illegal,
    /// The legal moves before it, in [`MoveLists::cells`].
    pub before: Span,
    /// Where it stands in the batch's text.
    pub text: Span,
}

impl MoveLists {
    pub(super) fn clear(&mut self) {
        self.cells.clear();
        self.games.clear();
        self.illegal.clear();
    }

    #[inline(always)]
    pub fn store(&mut self, cells: &[impl Copy + Into<u32>]) -> Span {
        self.cells.extend(cells.iter().map(|&cell| cell.into()));
        Span::new(self.cells.len() - cells.len()..self.cells.len())
    }

    #[inline]
    pub fn moves(&self, stretch: Span, side: usize) -> Option<Moves<'_>> {
        Some(Moves { side, first: self.first?, cells: &self.cells[stretch.range()] })
    }
}

/// Legal moves from the empty board on.
#[derive(Clone, Copy)]
pub struct Moves<'a> {
    pub side: usize,
    pub first: Player,
    pub cells: &'a [u32],
}

impl<'a> Moves<'a> {
    /// Each move's cell and player.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = (usize, Player)> + use<'a> {
        self.cells.iter().enumerate().map(move |(ply, &cell)| (cell as usize, self.first.after(ply)))
    }

    pub fn to_board(self) -> Board {
        let mut board = Board::from_fn(self.side, |_, _| Cell::Empty);
        self.iter().for_each(|(cell, player)| board.set(cell / self.side, cell % self.side, player.cell()));
        board
    }

    /// For a 3×3 board.
    #[inline]
    pub(super) fn to_position(self) -> Position {
        let both = self.iter().fold(0_u32, |both, (cell, player)| both | 1 << (cell + 16 * player as usize));
        Position::from_planes(both.to_le_bytes())
    }

    /// The plane of the player who moved last.
    pub(super) fn last_plane(self) -> Vec<u8> {
        let mut plane = vec![0; plane_size(self.side)];
        self.cells.iter().rev().step_by(2).for_each(|&cell| plane[cell as usize / 8] |= 1 << (cell % 8));
        plane
    }
}
