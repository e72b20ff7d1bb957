//! Judged boards, kept as small records that point at their rows.

use memchr::memchr;

use super::kernel::{self, Planes, small};
use crate::error::Fault;
use crate::format::notes::Notes;
use crate::kernel::{Kernel, vectorize};
use crate::output::Buffer;
use crate::rules::scaleable::{Outcome, judge_scaleable};
use crate::rules::{Board, BoardError, Cell, Direction, Path, Verdict};

/// The games that end in some text. Lines count from that text's first, until it has its place.
#[derive(Default)]
pub struct Boards {
    pub(super) entries: Vec<Entry>,
    /// Canonical rows for the games whose own text is not canonical.
    pub(super) copies: Buffer,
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
    pub fn new(line: i32, rows: usize, flags: u32, side: usize, win_length: usize, finding: Finding) -> Self {
        Self { line, rows: rows as u32 | flags, side: side as u16, win_length: win_length as u16, finding }
    }
}

/// A verdict, and for a win the path's direction and the offset of its first cell in the rows.
#[derive(Clone, Copy)]
pub struct Finding(u32);

impl Finding {
    /// Also the finding for a board on which both players have a path.
    pub const INVALID: Self = Self(Verdict::Invalid as u32);

    /// `path` is `4 * offset + direction`, so the lowest is the one to mark.
    #[inline(always)]
    pub fn new(x_wins: bool, o_wins: bool, is_full: bool, path: usize) -> Self {
        use Verdict::{Draw, Invalid, NotOver, OWins, XWins};
        // Verdicts come in any order, so a table beats a branch.
        const VERDICTS: [Verdict; 8] = [NotOver, XWins, OWins, Invalid, Draw, XWins, OWins, Invalid];
        let verdict = VERDICTS[usize::from(x_wins) + 2 * usize::from(o_wins) + 4 * usize::from(is_full)];
        Self((path as u32) << 8 | verdict as u32)
    }

    #[inline(always)]
    pub fn verdict_index(self) -> usize {
        self.0 as usize % 8
    }

    #[inline(always)]
    pub fn verdict(self) -> Verdict {
        Verdict::ALL[self.verdict_index().min(Verdict::Invalid as usize)]
    }

    #[inline(always)]
    pub fn is_valid(self) -> bool {
        self.verdict_index() != Verdict::Invalid as usize
    }

    #[inline(always)]
    pub fn is_win(self) -> bool {
        self.verdict_index() <= Verdict::OWins as usize
    }

    #[inline(always)]
    pub fn offset(self) -> usize {
        self.0 as usize >> 10
    }

    #[inline(always)]
    pub fn direction(self) -> Direction {
        Direction::ALL[(self.0 as usize >> 8) % 4]
    }

    pub fn outcome(self, side: usize) -> Outcome {
        let path = || Path {
            row: self.offset() / (side + 1),
            column: self.offset() % (side + 1),
            direction: self.direction(),
        };
        Outcome { verdict: self.verdict(), path: self.is_win().then(path) }
    }

    fn by_plain_rules(rows: Rows<'_>, win_length: usize) -> Self {
        let Ok(Outcome { verdict, path }) = judge_scaleable(&rows.to_board(), win_length) else {
            return Self::INVALID;
        };
        let path =
            path.map_or(0, |path| 4 * (path.row * (rows.side + 1) + path.column) + path.direction as usize);
        Self::new(verdict == Verdict::XWins, verdict == Verdict::OWins, verdict == Verdict::Draw, path)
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

    pub fn line_of(&self, index: usize) -> u64 {
        self.entries[index].line as u64
    }

    pub fn push_invalid(&mut self, line: i32, fault: impl FnOnce() -> Fault) {
        self.notes.invalid(self.entries.len(), fault);
        self.entries.push(Entry::new(line, 0, 0, 0, 0, Finding::INVALID));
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
            Finding::by_plain_rules(Rows { text: rows, side, is_stripped: false }, win_length)
        } else {
            vectorize!(kernel, simd => kernel::judge(simd, copy, side, win_length, &mut self.planes))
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
