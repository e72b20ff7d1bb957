//! A board on which traps are being drawn, so that none spoils another or makes a path by accident.

use crate::generate::dice::Dice;
use crate::generate::scaleable::drawn_pattern;
use crate::rules::{Board, Cell, Direction, Path, Player};

pub struct Sketch {
    pub board: Board,
    pub win_length: usize,
    pub direction: Direction,
    pub player: Player,
    /// The cells that belong to a trap, empty or not, row by row.
    reserved: Vec<bool>,
}

impl Sketch {
    pub fn new(side: usize, win_length: usize, direction: Direction, player: Player) -> Self {
        let board = Board::empty(side);
        Self { board, win_length, direction, player, reserved: vec![false; side * side] }
    }

    pub fn stones(&self) -> usize {
        self.board.cells().iter().filter(|&&cell| cell != Cell::Empty).count()
    }

    /// The stones that it would have with every free cell filled.
    pub fn most_stones(&self) -> usize {
        self.board
            .cells()
            .iter()
            .zip(&self.reserved)
            .filter(|&(&cell, &reserved)| cell != Cell::Empty || !reserved)
            .count()
    }

    /// The places that belong to no trap, in reading order.
    pub fn free_places(&self) -> Vec<(usize, usize)> {
        (0..self.reserved.len())
            .filter(|&cell| !self.reserved[cell])
            .map(|cell| self.board.place(cell))
            .collect()
    }

    /// Where `length` cells lie in the sketch's direction: at one of nine spots, or anywhere.
    pub fn place(&self, length: usize, spot: Option<usize>, dice: &mut Dice) -> Option<Path> {
        let side = Some(self.board.side()).filter(|&side| length <= side)?;
        let (rows, columns) = self.direction.starts(side, length);
        let mut choose = |range: std::ops::RangeInclusive<usize>, third: Option<usize>| {
            third.map_or_else(
                || dice.within(range.clone()),
                |third| range.start() + (range.end() - range.start()) * third / 2,
            )
        };
        let row = choose(rows, spot.map(|spot| spot / 3));
        Some(Path { row, column: choose(columns, spot.map(|spot| spot % 3)), direction: self.direction })
    }

    pub fn put(&mut self, (row, column): (usize, usize), letter: u8) {
        let cell = match letter {
            b'P' => self.player.cell(),
            b'Q' => self.player.other().cell(),
            _ => Cell::Empty,
        };
        self.board.set(row, column, cell);
        self.reserved[row * self.board.side() + column] = true;
    }

    pub fn draw(&mut self, start: Path, pattern: &str) {
        start.cells(pattern.len()).zip(pattern.bytes()).for_each(|(cell, letter)| self.put(cell, letter));
    }

    /// Keeps later stones off the whole line through `start`.
    pub fn reserve_line(&mut self, start: Path) {
        let side = self.board.side();
        for sign in [1, -1] {
            for (row, column) in (1..).map_while(|steps| start.place_after(sign * steps, side)) {
                self.reserved[row * side + column] = true;
            }
        }
    }

    /// Puts all the letters, unless one is off the board, on a reserved cell, or part of a path.
    pub fn try_put(&mut self, letters: impl Iterator<Item = ((usize, usize), u8)>) -> bool {
        let (side, mut done) = (self.board.side(), Vec::new());
        for ((row, column), letter) in letters {
            let is_free = row < side && column < side && !self.reserved[row * side + column];
            if is_free {
                self.put((row, column), letter);
                done.push((row, column));
            }
            if !is_free || self.paths_through((row, column)) > 0 {
                for (row, column) in done {
                    self.board.set(row, column, Cell::Empty);
                    self.reserved[row * side + column] = false;
                }
                return false;
            }
        }
        true
    }

    /// Draws a pattern that is no win: at its spot if that is free, and else wherever it fits.
    pub fn try_line(&mut self, pattern: &str, spot: Option<usize>, dice: &mut Dice) {
        _ = (0..20).any(|attempt| {
            let start = self.place(pattern.len(), spot.filter(|_| attempt == 0), dice);
            start.is_some_and(|start| self.try_put(start.cells(pattern.len()).zip(pattern.bytes())))
        });
    }

    pub fn paths_through(&self, from: (usize, usize)) -> usize {
        let own = self.board.get(from.0, from.1);
        let paths = |[before, after]: [usize; 2]| (2 + before + after).saturating_sub(self.win_length);
        if own == Cell::Empty { 0 } else { self.board.runs_beside(from, own).map(paths).sum() }
    }

    /// Replaces the board with a full one that has no three in a line.
    pub fn fill(&mut self, variant: usize) {
        self.board = Board::from_fn(self.board.side(), |row, column| drawn_cell(variant, row, column));
    }

    /// Adds stones up to a count, or to any. Mostly the players end as if they had taken turns.
    pub fn crowd(&mut self, count: Option<usize>, dice: &mut Dice) {
        let side = self.board.side();
        let (count, wanted_lead) =
            (count.unwrap_or_else(|| dice.below(side * side)), dice.pick(&[1, 0, -1, 0, 1, 3, -3]));
        let mut cells: Vec<_> = (0..side * side).map(|at| (dice.bits(), at / side, at % side)).collect();
        cells.sort_unstable();
        let (mut stones, mut lead) = (self.stones(), crate::rules::turns::lead(&self.board));
        for (_, row, column) in cells {
            let first = if lead < wanted_lead { Player::X } else { Player::O };
            for player in [first, first.other()].into_iter().take(if stones < count { 2 } else { 0 }) {
                if self
                    .try_put([((row, column), if player == self.player { b'P' } else { b'Q' })].into_iter())
                {
                    stones += 1;
                    lead += if player == Player::X { 1 } else { -1 };
                    break;
                }
            }
        }
    }
}

/// A cell of one of the eight full boards that have no three in a line.
pub fn drawn_cell(pattern: usize, row: usize, column: usize) -> Cell {
    if drawn_pattern(pattern, row) >> (column % 64) & 1 == 1 { Cell::X } else { Cell::O }
}
