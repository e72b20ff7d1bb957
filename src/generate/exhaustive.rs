//! Every Scaleable board of one small size that keeps the puzzle's promises.

use super::Sizes;
use crate::batch::Game;
use crate::error::Error;
use crate::output::Buffer;
use crate::rules::{Board, Cell, Path};

/// Board `k` has the base-3 digits of `k` as its cells, the first cell lowest.
pub struct Exhaustive {
    side: usize,
    win_length: usize,
    /// The cells of each path that fits, as bits.
    paths: Vec<u16>,
}

impl Exhaustive {
    pub fn new(sizes: &Sizes) -> Result<Self, Error> {
        let side = *sizes.sides.start();
        let (win_length, longest) = sizes.win_lengths(side).into_inner();
        if !matches!(side, 3 | 4) || side != *sizes.sides.end() || win_length != longest {
            return Err(Error::usage(
                "--all needs one --size, 3 or 4, and one --win-length, as in --size 4 --win-length 3",
            ));
        }
        let bits = |path: Path| {
            path.cells(win_length).fold(0, |bits, (row, column)| bits | 1 << (side * row + column))
        };
        Ok(Self { side, win_length, paths: Path::all(side, win_length).map(bits).collect() })
    }

    /// The number of boards, kept or not.
    pub fn boards(&self) -> u64 {
        3_u64.pow((self.side * self.side) as u32)
    }

    pub(super) fn game(&self, number: u64) -> Option<Game> {
        let cells = self.cells(number)?;
        Game::scaleable(
            Board::from_fn(self.side, |row, column| cells[self.side * row + column]),
            self.win_length,
        )
    }

    pub(super) fn write(&self, number: u64, out: &mut Buffer) {
        let Some(cells) = self.cells(number) else { return };
        out.push([b'0' + self.side as u8, b' ', b'0' + self.win_length as u8, b'\n']);
        for row in cells.map(|cell| cell as u8).chunks(self.side).take(self.side) {
            out.push(row);
            out.push("\n");
        }
    }

    fn cells(&self, mut number: u64) -> Option<[Cell; 16]> {
        let mut held = [0_u16; 3];
        let cells = std::array::from_fn(|at| {
            let digit = (number % 3) as usize;
            number /= 3;
            held[digit] |= 1 << at;
            [Cell::Empty, Cell::X, Cell::O][digit]
        });
        let paths = self.paths.iter().filter(|&&path| held[1] & path == path || held[2] & path == path);
        (paths.count() <= 1).then_some(cells)
    }
}
