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
        let path = game.path_places();
        let filled = (0..side * side)
            .map(|cell| game.board.place(cell))
            .filter(|&(row, column)| game.board.get(row, column) != Cell::Empty);
        let only = |cells: &mut dyn Iterator<Item = &(usize, usize)>| {
            let mut board = Board::empty(side);
            cells.for_each(|&(row, column)| board.set(row, column, game.board.get(row, column)));
            Game::scaleable(board, game.win_length())
        };
        if self.accepts_any(index, only(&mut [].iter()))? {
            return Ok(());
        }
        // The path is kept until last, since most bugs need it.
        let others = filled.filter(|cell| !path.contains(cell)).collect();
        self.remove_stretches(others, |search, kept| {
            search.accepts_any(index, only(&mut kept.iter().chain(&path)))
        })
    }
}
