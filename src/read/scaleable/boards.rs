//! Judged boards, kept as small records that point at their rows.

use memchr::memchr;

use super::finding::Finding;
use super::kernel::{self, Lanes, Planes, small};
use crate::error::Fault;
use crate::output::Buffer;
use crate::read::notes::Notes;
use crate::rules::scaleable::judge_scaleable;
use crate::rules::{Board, BoardError, Cell};
use crate::simd::{Kernel, vectorize};

/// The games that end in some text. Lines count from that text's first, until it has its place.
#[derive(Default)]
pub struct Boards {
    pub(super) entries: Vec<Entry>,
    /// Canonical rows for the games whose own text is not canonical.
    pub(super) copies: Buffer,
    pub(super) lanes: Lanes,
    pub(super) planes: Planes,
    pub notes: Notes,
    /// The line being read. A game that began in an earlier block starts at a negative one.
    pub line: i32,
    /// The number on the count line, if that was in this text.
    pub count: Option<u64>,
    pub first_line: u64,
    pub first_game: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub line: i32,
    /// Where its rows start, with the flags below.
    pub rows: u32,
    pub side: u16,
    pub win_length: u16,
    pub finding: Finding,
}

impl Entry {
    /// The rows are among the copies, not in the text.
    pub const COPIED: u32 = 1 << 31;
    /// The copy lacks its trailing spaces.
    pub const STRIPPED: u32 = 1 << 30;

    #[inline(always)]
    pub fn invalid(line: i32) -> Self {
        Self::new(line, 0, 0, 0, 0, Finding::INVALID)
    }

    #[inline(always)]
    pub fn new(line: i32, rows: usize, flags: u32, side: usize, win_length: usize, finding: Finding) -> Self {
        Self { line, rows: rows as u32 | flags, side: side as u16, win_length: win_length as u16, finding }
    }
}

impl Boards {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.copies.clear();
        self.notes.clear();
        (self.line, self.count) = (0, None);
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Takes back the games from `len` on, of which there is at least one, and their copies.
    pub(super) fn truncate(&mut self, len: usize) {
        if let Some(start) = self.entries[len].rows.checked_sub(Entry::COPIED) {
            self.copies.truncate(start as usize);
        }
        self.entries.truncate(len);
    }

    pub fn line_of(&self, index: usize) -> u64 {
        self.entries[index].line as u64
    }

    pub fn push_invalid(&mut self, line: i32, fault: impl FnOnce() -> Fault) {
        self.notes.invalid(self.entries.len(), fault);
        self.entries.push(Entry::invalid(line));
    }

    /// Adds a game from its canonical `rows`, which were read from `source_size` bytes.
    pub fn judge_and_push(
        &mut self,
        kernel: Kernel,
        line: i32,
        rows: &[u8],
        side: usize,
        win_length: usize,
        source_size: usize,
    ) {
        let copy = self.copies.spare(rows.len() + small::SPAN);
        copy[..rows.len()].copy_from_slice(rows);
        let finding = if kernel.is_plain() {
            let outcome =
                judge_scaleable(&Rows { text: rows, side, is_stripped: false }.to_board(), win_length);
            outcome.map_or(Finding::INVALID, |outcome| Finding::from_outcome(outcome, side))
        } else {
            vectorize!(kernel, simd => kernel::judge(simd, copy, side, win_length, &mut self.lanes, &mut self.planes))
        };
        if !finding.is_valid() {
            return self
                .push_invalid(line, || Fault::new(line as u64, 1, BoardError::BothHavePaths.to_string()));
        }
        // 1 KB of stripped rows can stand for 1 MB, and a block for gigabytes.
        if side > small::MAX_SIDE && rows.len() > 4 * source_size {
            self.entries.push(Entry::new(
                line,
                self.copies.len(),
                Entry::COPIED | Entry::STRIPPED,
                side,
                win_length,
                finding,
            ));
            for row in rows.chunks(side + 1) {
                self.copies.push(row.trim_ascii_end());
                self.copies.push("\n");
            }
        } else {
            self.keep_copy(line, side, win_length, finding);
        }
    }

    /// Adds a game whose rows have been written just past the end of the copies.
    #[inline(always)]
    pub(super) fn keep_copy(&mut self, line: i32, side: usize, win_length: usize, finding: Finding) {
        self.entries.push(Entry::new(line, self.copies.len(), Entry::COPIED, side, win_length, finding));
        self.copies.advance(side * (side + 1));
    }
}

/// A board as lines of `X`, `O` and spaces. The text may go on after them.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub text: &'a [u8],
    pub side: usize,
    pub is_stripped: bool,
}

impl<'a> Rows<'a> {
    /// Each row without its line end, and perhaps without its trailing spaces.
    pub fn iter(self) -> impl Iterator<Item = &'a [u8]> {
        (0..self.side).scan(self.text, move |rest, _| {
            let length = if self.is_stripped { memchr(b'\n', rest)? } else { self.side };
            let row = &rest[..length];
            *rest = &rest[length + 1..];
            Some(row)
        })
    }

    pub fn to_board(self) -> Board {
        let rows: Vec<_> = self.iter().collect();
        Board::from_fn(self.side, |row, column| match rows[row].get(column) {
            Some(b'X') => Cell::X,
            Some(b'O') => Cell::O,
            _ => Cell::Empty,
        })
    }
}
