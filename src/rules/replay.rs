//! A game played move by move. The kernels that replay whole games are held to this.

use super::{Board, Cell, Player, Variant, Verdict};

/// Why a move cannot be made. Of several reasons, the one listed first is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    GameOver,
    OffBoard,
    Taken,
}

impl Illegal {
    /// The end of a sentence about a move on a board of this side.
    pub fn describe(self, side: usize) -> String {
        match self {
            Self::GameOver => "comes after the end of the game".into(),
            Self::OffBoard => format!("is off the {side}×{side} board"),
            Self::Taken => "is on a cell that is taken".into(),
        }
    }
}

/// A game in progress. Cells are numbered in reading order, from 0.
pub struct Replay {
    variant: Variant,
    first: Player,
    board: Board,
    moves: Vec<u32>,
    verdict: Verdict,
}

impl Replay {
    pub fn new(variant: Variant, first: Player) -> Self {
        let board = Board::empty(variant.side());
        Self { variant, first, board, moves: Vec::new(), verdict: Verdict::NotOver }
    }

    pub fn moves(&self) -> &[u32] {
        &self.moves
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// An illegal move changes nothing.
    pub fn play(&mut self, cell: usize) -> Result<(), Illegal> {
        if self.verdict != Verdict::NotOver {
            return Err(Illegal::GameOver);
        } else if *self.board.cells().get(cell).ok_or(Illegal::OffBoard)? != Cell::Empty {
            return Err(Illegal::Taken);
        }
        let (player, (row, column)) = (self.first.after(self.moves.len()), self.board.place(cell));
        self.board.set(row, column, player.cell());
        self.moves.push(cell as u32);
        if self.variant.wins_at(&self.board, (row, column), player) {
            self.verdict = player.wins();
        } else if self.moves.len() == self.variant.cells() {
            self.verdict = Verdict::Draw;
        }
        Ok(())
    }

    /// Takes back all but the first `moves` moves. That costs no more than making them did, on any board.
    pub fn rewind(&mut self, moves: usize) {
        while self.moves.len() > moves
            && let Some(cell) = self.moves.pop()
        {
            let (row, column) = self.board.place(cell as usize);
            self.board.set(row, column, Cell::Empty);
            self.verdict = Verdict::NotOver;
        }
    }

    /// Calls `visit` with every way to play the game to its end, in the order of their moves.
    pub fn each_ending(&mut self, visit: &mut impl FnMut(&Self)) {
        if self.verdict != Verdict::NotOver {
            return visit(self);
        }
        for cell in 0..self.variant.cells() {
            if self.play(cell).is_ok() {
                self.each_ending(visit);
                self.rewind(self.moves.len() - 1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(variant: Variant, moves: &[usize]) -> Result<Verdict, Illegal> {
        let mut game = Replay::new(variant, Player::X);
        moves.iter().try_for_each(|&cell| game.play(cell)).map(|()| game.verdict())
    }

    #[test]
    fn tic_tac_toe_has_255_168_games() {
        let mut games = [0; Verdict::ALL.len()];
        Replay::new(Variant::TIC_TAC_TOE, Player::X)
            .each_ending(&mut |game| games[game.verdict() as usize] += 1);
        let ends = [Verdict::XWins, Verdict::OWins, Verdict::Draw].map(|verdict| games[verdict as usize]);
        assert_eq!((games.iter().sum::<u32>(), ends), (255_168, [131_184, 77_904, 46_080]));
    }

    #[test]
    fn the_end_of_the_game_comes_before_the_other_faults() {
        let played = |moves: &[usize]| played(Variant::TIC_TAC_TOE, moves);
        assert_eq!([played(&[4, 4]), played(&[4, 9])], [Err(Illegal::Taken), Err(Illegal::OffBoard)]);
        assert_eq!([played(&[0, 3, 1, 4, 2, 0]), played(&[0, 3, 1, 4, 2, 9])], [Err(Illegal::GameOver); 2]);
    }

    #[test]
    fn play_goes_on_after_an_overline_that_does_not_win() {
        let (variant, moves) = (Variant::new(5, 3).unwrap(), [0, 10, 1, 14, 3, 20, 2]);
        assert_eq!(played(variant, &moves), Ok(Verdict::XWins));
        assert_eq!(played(variant.with_overlines(false), &moves), Ok(Verdict::NotOver));
    }
}
