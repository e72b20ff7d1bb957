//! Adds the stones that make a sketch a board of play: enough for the players to have taken turns, or a full board.

use super::sketch::{Sketch, drawn_cell};
use crate::batch::Game;
use crate::generate::dice::Dice;
use crate::rules::turns::lead;
use crate::rules::{Cell, Player, Variant};

/// How many random cells a stone is tried on. A board with fewer free ones is given up.
const TRIES: usize = 40;

impl Sketch {
    /// Adds stones until the sketch's player has moved last, since many win checks look at that player alone.
    /// `None` if there is no room for them, or if play cannot lead to the trap.
    pub fn into_play(mut self, variant: Variant, dice: &mut Dice) -> Option<Game> {
        let missing = isize::from(self.player == Player::X) - lead(&self.board);
        let letter = if (missing > 0) == (self.player == Player::X) { b'P' } else { b'Q' };
        let side = self.board.side();
        let mut add =
            || (0..TRIES).any(|_| self.try_put([((dice.below(side), dice.below(side)), letter)].into_iter()));
        (0..missing.abs()).all(|_| add()).then_some(())?;
        Game::position(self.board, variant).filter(Game::can_be_played)
    }

    /// Fills every free cell, as far as it can with no new path and with the counts of play. It starts from a
    /// pattern that has no three in a line, and changes the owners of stones.
    pub fn fill_up(&mut self, dice: &mut Dice) {
        let (pattern, mut free) = (dice.below(8), self.free_places());
        for &(row, column) in &free {
            self.board.set(row, column, drawn_cell(pattern, row, column));
        }
        (1..free.len()).for_each(|last| free.swap(last, dice.below(last + 1)));
        // The pattern may have lengthened the trap. And by itself it has no run that nearly wins.
        for &place in &free {
            if self.paths_through(place) > 0 || dice.below(2) == 0 {
                self.try_to_turn(place);
            }
        }
        let mut surplus = lead(&self.board) - (self.stones() % 2) as isize;
        for &(row, column) in &free {
            let ahead = if surplus > 0 { Cell::X } else { Cell::O };
            if surplus != 0 && self.board.get(row, column) == ahead && self.try_to_turn((row, column)) {
                surplus -= 2 * surplus.signum();
            }
        }
    }

    /// Gives a stone to the other player, unless that makes a path.
    fn try_to_turn(&mut self, (row, column): (usize, usize)) -> bool {
        let own = self.board.get(row, column);
        self.board.set(row, column, if own == Cell::X { Cell::O } else { Cell::X });
        let is_harmless = self.paths_through((row, column)) == 0;
        if !is_harmless {
            self.board.set(row, column, own);
        }
        is_harmless
    }
}
