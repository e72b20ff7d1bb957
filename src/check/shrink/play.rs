//! Shrinks one board of play. Its stones go in pairs of an X and an O, since the players take turns.

use super::Search;
use crate::batch::Game;
use crate::error::Error;
use crate::rules::{Board, Cell};

/// A board with more pairs than this is crowded. Trying each of them would take hundreds of runs.
const FEW_PAIRS: usize = 16;

/// A crowded board stays as it is if none of this many pairs can go.
const PROBES: usize = 8;

/// How many stones of the other player each is tried with, in the end.
const PARTNERS: usize = 3;

impl Search<'_> {
    pub(super) fn take_stones(&mut self, index: usize) -> Result<(), Error> {
        let game = &self.best[index].1;
        if self.accepts_any(index, Game::position(Board::empty(game.board.side()), game.variant))? {
            return Ok(());
        }
        while !self.is_spent() {
            let game = self.best[index].1.clone();
            let pairs = pairs_off_path(&game);
            // Some bugs need all of a crowded board, such as a draw that is declared before the win.
            let spread =
                pairs.iter().step_by(pairs.len() / PROBES + 1).filter_map(|pair| without(&game, pair));
            if pairs.len() > FEW_PAIRS && !self.accepts_any(index, spread)? {
                break;
            }
            self.take_pairs(index)?;
            if self.best[index].1 == game && !self.accepts_any(index, one_step_smaller(&game))? {
                break;
            }
        }
        Ok(())
    }

    fn take_pairs(&mut self, index: usize) -> Result<(), Error> {
        let game = self.best[index].1.clone();
        let pairs = pairs_off_path(&game);
        self.remove_stretches(pairs.clone(), |search, kept| {
            let gone = pairs.iter().filter(|pair| kept.binary_search(pair).is_err());
            search.accepts_any(index, without(&game, gone.flatten()))
        })
    }
}

/// The cells of an X and of an O, in reading order. The path is kept until last, since most bugs need it.
fn pairs_off_path(game: &Game) -> Vec<[usize; 2]> {
    let path = game.path_places();
    let stones = |player| game.board.cells_of(player).filter(|&cell| !path.contains(&game.board.place(cell)));
    stones(Cell::X).zip(stones(Cell::O)).map(<[_; 2]>::from).collect()
}

/// The board less one stone, or less a pair. A stone may have stayed only because the bug needs its partner, so
/// each gets others here.
fn one_step_smaller(game: &Game) -> impl Iterator<Item = Game> {
    let [xs, os] = [Cell::X, Cell::O].map(|player| Vec::from_iter(game.board.cells_of(player)));
    let singles = xs.iter().chain(&os).map(|&stone| vec![stone]);
    let pairs = (1..=PARTNERS)
        .flat_map(|shift| xs.iter().zip(os.iter().cycle().skip(shift)).map(|(&x, &o)| vec![x, o]));
    Vec::from_iter(singles.chain(pairs)).into_iter().filter_map(|gone| without(game, &gone))
}

fn without<'a>(game: &Game, cells: impl IntoIterator<Item = &'a usize>) -> Option<Game> {
    let mut board = game.board.clone();
    for (row, column) in cells.into_iter().map(|&cell| game.board.place(cell)) {
        board.set(row, column, Cell::Empty);
    }
    Game::position(board, game.variant)
}
