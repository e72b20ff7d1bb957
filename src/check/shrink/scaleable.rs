//! Shrinks one Scaleable game: its board, its win length and its stones.

use super::Search;
use super::smaller::{Least, cropped, rearranged};
use crate::batch::Game;
use crate::error::Error;
use crate::rules::{Board, Cell};

impl Search<'_> {
    pub(super) fn simplify(&mut self, index: usize, least: Least) -> Result<(), Error> {
        loop {
            let before = self.best[index].1.clone();
            while self.accepts_any(index, cropped(&self.best[index].1, least))? {}
            self.clear_cells(index)?;
            if self.best[index].1 == before && !self.accepts_any(index, rearranged(&before, least))? {
                return Ok(());
            }
        }
    }

    fn clear_cells(&mut self, index: usize) -> Result<(), Error> {
        let game = self.best[index].1.clone();
        let side = game.board.side();
        let path: Vec<_> = game.outcome.path.iter().flat_map(|path| path.cells(game.win_length())).collect();
        let filled = (0..side * side)
            .map(|cell| game.board.place(cell))
            .filter(|&(row, column)| game.board.get(row, column) != Cell::Empty);
        let only = |cells: &mut dyn Iterator<Item = &(usize, usize)>| {
            let mut board = Board::empty(side);
            cells.for_each(|&(row, column)| board.set(row, column, game.board.get(row, column)));
            Game::scaleable(board, game.win_length())
        };
        // The path is kept until last, since most bugs need it.
        let accepts = |search: &mut Self, game: Option<Game>| {
            game.map_or(Ok(false), |game| search.accepts_game(index, game))
        };
        if accepts(self, only(&mut [].iter()))? {
            return Ok(());
        }
        let others = filled.filter(|cell| !path.contains(cell)).collect();
        self.remove_stretches(others, |search, kept| accepts(search, only(&mut kept.iter().chain(&path))))
    }
}
