//! What stands between two separators.

use crate::rules::complete::FullBoard;

/// A word this long is wrong whatever follows, so it is refused before it ends.
pub const LONG_WORD: usize = 32;

/// A line shorter than this is never split between two parts, so a fault can show all of it.
pub const SHORT_LINE: usize = 256;

pub fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r' | b',' | b';')
}

#[derive(Clone, Copy, Default)]
pub struct Word {
    pub start: [u8; LONG_WORD],
    pub len: usize,
    pub line: u64,
    pub column: u64,
}

impl Word {
    pub fn text(&self) -> &[u8] {
        &self.start[..self.len.min(LONG_WORD)]
    }

    /// Its cells, if it is a cell, a row or a board.
    pub fn cells(&self) -> Option<FullBoard> {
        let cell = |byte| match byte {
            b'1' | b'X' | b'x' => Some(1),
            b'0' | b'O' | b'o' => Some(0),
            _ => None,
        };
        let cells = || self.text().iter().rev().try_fold(0, |cells, &byte| Some(cells << 1 | cell(byte)?));
        matches!(self.len, 1 | 3 | 9).then(cells).flatten()
    }
}
