//! The store for boards of mixed sizes: small entries that point at rows of `X`, `O` and spaces.
//!
//! The judge's output repeats those rows, so they are kept as text: where they lie in the input if
//! that is canonical, and else in a copy.

use memchr::memchr;

use super::{Boards, Cells, View};
use crate::output::Buffer;
use crate::rules::{Board, Cell, Path, Variant, Verdict};
use crate::search::{Flags, Judgement};
use crate::simd::below;

#[derive(Default)]
pub struct TextBoards {
    pub entries: Vec<Entry>,
    /// Canonical rows for the games whose own text is not canonical.
    pub copies: Buffer,
    /// The invalid games on which both players have a path, by index. They can still be drawn.
    pub both_won: Vec<(usize, Entry)>,
}

#[derive(Clone, Copy)]
pub struct Entry {
    /// Counted from the text's first line. A game that began in an earlier block has a negative one.
    pub line: i32,
    /// Where its rows start, with the flags below.
    pub rows: u32,
    /// 0 for an invalid game.
    pub side: u16,
    pub win_length: u16,
    pub judgement: Judgement,
}

impl Entry {
    /// The rows are among the copies, not in the text.
    pub const COPIED: u32 = 1 << 31;
    /// The copy lacks its trailing spaces.
    pub const STRIPPED: u32 = 1 << 30;

    #[inline(always)]
    pub fn invalid(line: i32) -> Self {
        Self::new(line, 0, 0, 0, 0, Judgement::INVALID)
    }

    #[inline(always)]
    pub fn new(
        line: i32,
        rows: usize,
        flags: u32,
        side: usize,
        win_length: usize,
        judgement: Judgement,
    ) -> Self {
        debug_assert!(rows < Self::STRIPPED as usize);
        Self { line, rows: rows as u32 | flags, side: side as u16, win_length: win_length as u16, judgement }
    }

    #[inline]
    pub(super) fn path(&self) -> Option<Path> {
        self.judgement.path(self.side.into())
    }
}

impl Boards for TextBoards {
    fn clear(&mut self) {
        self.entries.clear();
        self.copies.clear();
        self.both_won.clear();
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    fn line(&self, index: usize) -> i32 {
        self.entries[index].line
    }
}

impl TextBoards {
    /// Takes back the games from `len` on, of which there is at least one, and their copies.
    pub fn truncate(&mut self, len: usize) {
        if let Some(start) = self.entries[len].rows.checked_sub(Entry::COPIED) {
            self.copies.truncate(start as usize);
        }
        self.entries.truncate(len);
    }

    /// An invalid game has no rows. `text` is the batch's.
    #[inline(always)]
    pub fn rows<'a>(&'a self, entry: &Entry, text: &'a [u8]) -> Rows<'a> {
        let source = if entry.rows & Entry::COPIED == 0 { text } else { &self.copies };
        let start = entry.rows & !(Entry::COPIED | Entry::STRIPPED);
        Rows {
            text: &source[start as usize..],
            side: entry.side.into(),
            is_stripped: entry.rows & Entry::STRIPPED != 0,
        }
    }

    #[inline]
    pub(super) fn view<'a>(&'a self, index: usize, text: &'a [u8]) -> Option<View<'a>> {
        let mut entry = &self.entries[index];
        if entry.side == 0 {
            entry = &self.both_won[self.both_won.binary_search_by_key(&index, |&(at, _)| at).ok()?].1;
        }
        let (cells, verdict) = (Cells::Rows(self.rows(entry, text)), entry.judgement.flags().verdict());
        Some(View {
            cells,
            variant: Variant::of_checked(entry.side.into(), entry.win_length.into()),
            verdict,
        })
    }

    #[inline]
    pub(super) fn count(&self, len: usize, mut add: impl FnMut(usize, usize, Verdict, u64)) {
        // Counting small boards into a fixed table first is what keeps `stats` ahead of `judge`.
        let mut small = [[[0_u32; 8]; 16]; 16];
        for &Entry { side, win_length, judgement, .. } in &self.entries[..len] {
            match small.get_mut(usize::from(side)) {
                Some(counts) => counts[below::<16>(win_length.into())][judgement.flags().index()] += 1,
                None => add(side.into(), win_length.into(), judgement.flags().verdict(), 1),
            }
        }
        for (side, by_win_length) in small.iter().enumerate() {
            for (win_length, counts) in by_win_length[..=side].iter().enumerate() {
                let counts = Flags::VERDICTS.into_iter().zip(counts);
                counts.for_each(|(verdict, &games)| add(side, win_length, verdict, games.into()));
            }
        }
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
        Board::from_fn(self.side, |row, column| {
            rows[row].get(column).map_or(Cell::Empty, |&byte| Cell::of(byte))
        })
    }
}
