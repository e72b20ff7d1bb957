//! What the forgiving parser and the fast path both fill.

use crate::batch::{FastBytes, FullBoards, Notes};

/// The games that end in some text.
#[derive(Default)]
pub struct Found {
    pub first_game: u64,
    pub boards: FullBoards,
    pub notes: Notes,
    pub fast_bytes: FastBytes,
    /// Where each game starts. It is filled only when a job asks for it.
    pub lines: Option<Vec<u64>>,
}

impl Found {
    pub fn clear(&mut self, games_before: u64) {
        self.first_game = games_before + 1;
        self.boards.clear();
        self.notes.clear();
        self.fast_bytes = FastBytes::default();
    }

    pub fn len(&self) -> usize {
        self.boards.len()
    }
}
