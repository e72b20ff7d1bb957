//! Proves that play leads to a board, by taking its stones back until it is empty.
//!
//! [`super::turns`] decides the same from counts, but where overlines do not win it passes some boards that no game
//! leads to. This errs the other way: it does not try every order, so there it may refuse a rare board that one does.

use super::turns::{lead, shared_places};
use super::{Board, Cell, Player, Turns, Variant, Verdict};

pub const X_FIRST: Turns = Turns { first: Some(Player::X), to_move: None };

impl Variant {
    /// Whether a game with X first is sure to lead to `board`, whose `verdict` is known.
    pub fn can_be_played(self, board: &Board, verdict: Verdict) -> bool {
        if X_FIRST.why_unreachable(verdict, lead(board), |_| true).is_some() {
            return false;
        }
        let Some(winner) = Player::winner(verdict) else { return self.can_be_emptied(board.clone()) };
        shared_places(board, winner, self).into_iter().flatten().any(|last_move| {
            let mut before = board.clone();
            self.take_back(&mut before, last_move) && self.can_be_emptied(before)
        })
    }

    /// For a board with no winner. A player's runs do not depend on the other's stones, so the turns do not matter.
    fn can_be_emptied(self, mut board: Board) -> bool {
        // Taking a stone back can only make a win by shortening an overline.
        if self.overlines_win() {
            return true;
        }
        let stones = board.cells_of(Cell::X).chain(board.cells_of(Cell::O));
        let mut stones: Vec<_> = stones.map(|cell| board.place(cell)).collect();
        loop {
            let before = stones.len();
            stones.retain(|&place| !self.take_back(&mut board, place));
            if stones.len() == before {
                return stones.is_empty();
            }
        }
    }

    /// Removes a stone, unless that would leave a winning run next to it.
    fn take_back(self, board: &mut Board, (row, column): (usize, usize)) -> bool {
        let leaves_win =
            board.runs_beside((row, column), board.get(row, column)).flatten().any(|run| self.wins_with(run));
        if !leaves_win {
            board.set(row, column, Cell::Empty);
        }
        !leaves_win
    }
}

impl Board {
    /// Every board that a game with X first leads to, those with fewest stones first. Above 3×3 they are too many.
    pub(crate) fn all_in_play(variant: Variant) -> Vec<Self> {
        let mut boards = vec![Self::empty(variant.side())];
        let mut seen = std::collections::HashSet::new();
        for at in 0.. {
            let Some(board) = boards.get(at).cloned() else { break };
            if variant.judge(&board).verdict != Verdict::NotOver {
                continue;
            }
            for (row, column) in board.cells_of(Cell::Empty).map(|cell| board.place(cell)) {
                let mut next = board.clone();
                next.set(row, column, X_FIRST.next(lead(&board)).cell());
                boards.extend(seen.insert(next.clone()).then_some(next));
            }
        }
        boards
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn on_3x3_it_proves_the_very_boards_that_play_reaches() {
        for (win_length, overlines_win) in [(3, true), (2, true), (2, false)] {
            let variant = Variant::new(3, win_length).unwrap().with_overlines(overlines_win);
            let reached = HashSet::<_>::from_iter(Board::all_in_play(variant));
            for number in 0..3_usize.pow(9) {
                let digit = |row: usize, column: usize| number / 3_usize.pow((3 * row + column) as u32) % 3;
                let board =
                    Board::from_fn(3, |row, column| [Cell::Empty, Cell::X, Cell::O][digit(row, column)]);
                let is_proved = variant.can_be_played(&board, variant.judge(&board).verdict);
                assert_eq!(is_proved, reached.contains(&board), "{variant:?}\n{board}");
            }
        }
        assert_eq!(Board::all_in_play(Variant::TIC_TAC_TOE).len(), 5478);
    }
}
