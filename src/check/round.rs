//! The games that a solver gets at once.

use crate::batch::Game;
use crate::error::Error;
use crate::report::Place;

/// The games of one run of the solver.
pub struct Round {
    pub games: Vec<Game>,
    /// The number of the first, in its file or among all generated games.
    pub first_game: u64,
    /// The file that they are from, and each one's line.
    pub origin: Option<(String, Vec<u64>)>,
}

impl Round {
    pub fn place(&self, index: usize) -> Option<Place> {
        self.origin
            .as_ref()
            .map(|(file, lines)| Place { file: file.clone(), line: lines.get(index).copied().unwrap_or(1) })
    }
}

pub type Rounds<'r> = &'r mut (dyn Iterator<Item = Result<Round, Error>> + Send);
