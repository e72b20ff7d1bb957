//! Boards and games that are held in memory, as slices of numbers.

mod boards;
mod games;

use std::num::NonZeroUsize;

pub use boards::{CellTactics, analyse_slice, judge_complete_slice, judge_slice, tactics_slice};
pub use games::{IllegalAt, Replays, replay_slices};

use crate::generate::play_edge_cases;
use crate::rules::{BoardError, Cell, Variant};

/// About how many cells a worker takes at a time.
const CHUNK: usize = 256 << 10;

/// How a slice holds its cells, and how many threads work on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SliceOptions {
    /// The numbers that stand for X, O and an empty cell: 1, -1 and 0 by default.
    pub symbols: [i8; 3],
    /// A run that is longer than the win length does not win, as in standard gomoku.
    pub no_overlines: bool,
    /// The threads to judge on, or `None` for the available cores. Results never depend on it.
    pub threads: Option<NonZeroUsize>,
}

impl Default for SliceOptions {
    fn default() -> Self {
        Self { symbols: [1, -1, 0], no_overlines: false, threads: None }
    }
}

impl SliceOptions {
    /// The game that is played, if the sizes and the symbols make sense.
    fn variant(&self, side: usize, win_length: usize) -> Result<Variant, BoardError> {
        let [x, o, empty] = self.symbols;
        if x == o || x == empty || o == empty {
            return Err(BoardError::SameSymbols);
        }
        Ok(Variant::new(side, win_length)?.with_overlines(!self.no_overlines))
    }
}

/// The cells of each board that `xojudge test play` tries first, for testing a win check. A game with X first leads
/// to every one. They may change between releases, and are made on one thread.
///
/// ```
/// assert_eq!(xojudge::built_in_boards(3, 3, &Default::default())?.count(), 5478);
/// # Ok::<(), xojudge::BoardError>(())
/// ```
///
/// # Errors
///
/// If the sizes or the symbols make no sense.
pub fn built_in_boards(
    side: usize,
    win_length: usize,
    options: &SliceOptions,
) -> Result<impl Iterator<Item = Vec<i8>> + Send + use<>, BoardError> {
    let [x, o, empty] = options.symbols;
    let symbol = move |cell: &Cell| match cell {
        Cell::X => x,
        Cell::O => o,
        Cell::Empty => empty,
    };
    let games = play_edge_cases(options.variant(side, win_length)?);
    Ok(games.map(move |game| game.board.cells().iter().map(symbol).collect()))
}
