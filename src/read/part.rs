//! What a line-by-line reader finds in one stretch of text.

use std::ops::Range;

use memchr::memrchr;

use crate::batch::{Batch, Boards, Entry, FastBytes, Lines, Notes, PlaneBoards, Store, TextBoards};
use crate::error::Fault;
use crate::options::InputFormat;
use crate::rules::BoardError;
use crate::search::planes::PlaneSearch;
use crate::simd::Kernel;
use crate::text::characters;

/// The games that end in some text. Lines count from that text's first, until it has its place.
#[derive(Default)]
pub struct Part<B> {
    pub boards: B,
    pub notes: Notes,
    /// The line being read.
    pub line: i32,
    /// The number on the count line, if that was in this text.
    pub count: Option<u64>,
    pub fast_bytes: FastBytes,
    pub first_line: u64,
    pub first_game: u64,
}

impl<B: Boards> Part<B> {
    pub fn clear(&mut self) {
        self.boards.clear();
        self.notes.clear();
        self.line = 0;
        self.count = None;
        self.fast_bytes = FastBytes::default();
    }

    pub fn len(&self) -> usize {
        self.boards.len()
    }

    pub fn batch<'a>(
        &'a self,
        format: InputFormat,
        store: Store<'a>,
        text: &'a [u8],
        kernel: Kernel,
    ) -> Batch<'a> {
        Batch {
            format,
            first_game: self.first_game,
            len: self.len(),
            invalid: self.notes.invalid,
            account: self.notes.account,
            notes: &self.notes.list,
            store,
            text,
            fast_bytes: self.fast_bytes,
            lines: self,
            shape: None,
            kernel,
        }
    }
}

impl<B: Boards> Lines for Part<B> {
    fn of_games(&self, _text: &[u8]) -> Vec<u64> {
        (0..self.len())
            .map(|index| self.first_line.wrapping_add_signed(self.boards.line(index).into()))
            .collect()
    }
}

impl Part<TextBoards> {
    pub fn push_invalid(&mut self, line: i32, fault: impl FnOnce() -> Fault) {
        self.notes.invalid(self.len(), fault);
        self.boards.entries.push(Entry::invalid(line));
    }
}

impl Part<PlaneBoards> {
    pub fn push_invalid(&mut self, record: Range<usize>, fault: impl FnOnce() -> Fault) {
        self.notes.invalid(self.len(), fault);
        self.boards.push_unreadable(self.line, record);
    }

    /// Searches the boards, once all have been pushed from `text`.
    pub fn judge(&mut self, search: &PlaneSearch, text: &[u8]) {
        let both_won: Vec<_> = self.boards.judge(search).collect();
        self.notes.insert_invalid(&both_won, |index| {
            // Records of JSON can share a line.
            let before = &text[..self.boards.records[index].start as usize];
            let mut fault = both_have_paths(self.boards.line(index));
            fault.indent(characters(&before[memrchr(b'\n', before).map_or(0, |end| end + 1)..]) as u64);
            fault
        });
    }
}

pub fn both_have_paths(line: i32) -> Fault {
    Fault::new(line as u64, 1, BoardError::BothHavePaths.to_string())
}
