//! The output for judged boards: a copy of the rows with the path's cells patched, and a verdict.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32};

use super::boards::{Boards, Entry, Rows};
use super::finding::Finding;
use super::kernel::small;
use crate::output::{Buffer, Padded};
use crate::read::batch::View;
use crate::rules::{Direction, Puzzle, Verdict};
use crate::simd::{Kernel, vectorize};

/// The games between two checks of the output's size.
const ROUND: usize = 64;

/// Five vectors hold the largest small board.
const SMALL_SIZE: usize = 160;

/// The verdict line for each value of a finding's flags.
static LINES: [Padded<32>; 8] = {
    let (mut lines, mut flags) = ([Padded::EMPTY; 8], 0);
    while flags < lines.len() {
        lines[flags] = Padded::EMPTY.and(Finding::VERDICTS[flags].line(Puzzle::Scaleable).as_bytes());
        flags += 1;
    }
    lines
};

/// For each distance between a path's cells: from the middle on, the number of the cell at each
/// byte, and 127 where there is none. Read from before the middle, it is a path that starts later.
static PATH_CELLS: [[u8; 512]; 16] = {
    let (mut paths, mut at) = ([[127; 512]; 16], 16);
    while at < 16 * 16 {
        let (distance, cell) = (at / 16, at % 16);
        paths[distance][256 + cell * distance] = cell as u8;
        at += 1;
    }
    paths
};

/// What turns a 3×3 board into its answer.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct TinyAnswer {
    /// XORed into the rows, this changes the winner's cells on the path to marks.
    changes: [u8; 16],
    line: Padded<32>,
}

/// One for each finding.
static TINY_ANSWERS: [TinyAnswer; 512] = {
    let (mut answers, mut at) = ([TinyAnswer { changes: [0; 16], line: Padded::EMPTY }; 512], 0);
    while at < 3 * answers.len() {
        let (answer, finding, cell) = (&mut answers[at / 3], Finding(at as u32 / 3), at % 3);
        answer.line = LINES[finding.flags()];
        if finding.has_path() {
            let winner = if finding.0 & Finding::X_PATH != 0 { b'X' } else { b'O' };
            answer.changes[(finding.offset() + cell * finding.direction().distance(4)) % 16] =
                winner ^ finding.direction().mark();
        }
        at += 1;
    }
    answers
};

pub struct Games<'a> {
    pub boards: &'a Boards,
    pub text: &'a [u8],
    pub kernel: Kernel,
}

impl Games<'_> {
    #[inline]
    pub fn view(&self, index: usize) -> View<'_> {
        let entry = &self.boards.entries[index];
        if !entry.finding.is_valid() {
            return View::Invalid;
        }
        let outcome = entry.finding.outcome(entry.side.into());
        View::Scaleable { rows: self.rows(entry), win_length: entry.win_length.into(), outcome }
    }

    pub fn lines(&self) -> impl Iterator<Item = u64> {
        self.boards.entries.iter().map(|entry| self.boards.first_line.wrapping_add_signed(entry.line.into()))
    }

    pub fn verdict(&self, index: usize) -> Verdict {
        self.boards.entries[index].finding.verdict()
    }

    #[inline]
    pub fn count(&self, len: usize, mut add: impl FnMut(usize, usize, Verdict, u64)) {
        // Counting into a fixed table first is what keeps `stats` ahead of `judge`.
        let mut small = [[[0_u32; 8]; 16]; 16];
        for &Entry { side, win_length, finding, .. } in &self.boards.entries[..len] {
            match small.get_mut(usize::from(side)) {
                Some(counts) => counts[usize::from(win_length) % 16][finding.flags()] += 1,
                None => add(side.into(), win_length.into(), finding.verdict(), 1),
            }
        }
        // Invalid games have side 0.
        for (side, win_length) in
            (2..16).flat_map(|side| (2..=side).map(move |win_length| (side, win_length)))
        {
            let counts =
                Finding::VERDICTS.into_iter().zip(small[side][win_length]).filter(|&(_, games)| games > 0);
            counts.for_each(|(verdict, games)| add(side, win_length, verdict, games.into()));
        }
    }

    pub fn write_verdicts(&self, games: Range<usize>, out: &mut Buffer, limit: usize) -> usize {
        self.write_rounds(games, out, limit, |round, out| {
            let spare = out.spare(32 * ROUND);
            let end = round.iter().fold(0, |end, entry| LINES[entry.finding.flags()].write(spare, end));
            out.advance(end);
            round.len()
        })
    }

    pub fn write_answers(&self, games: Range<usize>, out: &mut Buffer, limit: usize) -> usize {
        self.write_rounds(games, out, limit, |round, out| {
            let is_tiny =
                |entry: &Entry| entry.side == 3 && entry.win_length == 3 && entry.rows & Entry::COPIED == 0;
            let written = match round.iter().take(4).all(is_tiny) {
                _ if self.kernel.is_plain() => 0,
                true => vectorize!(self.kernel, simd => self.write_tiny(simd, round, out)),
                false => vectorize!(self.kernel, simd => self.write_small(simd, round, out)),
            };
            if written == 0 {
                self.write_any_size(&round[0], out);
            }
            written.max(1)
        })
    }

    /// `write` takes at least one game from the start of a round, and says how many.
    #[inline(always)]
    fn write_rounds(
        &self,
        games: Range<usize>,
        out: &mut Buffer,
        limit: usize,
        write: impl Fn(&[Entry], &mut Buffer) -> usize,
    ) -> usize {
        let mut next = games.start;
        while next < games.end && (out.len() < limit || next == games.start) {
            next += write(&self.boards.entries[next..games.end.min(next + ROUND)], out);
        }
        next
    }

    /// Writes games until one is not a 3×3 with g = 3 that lies in the text.
    #[inline(always)]
    fn write_tiny<S: Simd>(&self, simd: S, round: &[Entry], out: &mut Buffer) -> usize {
        let spare = out.spare_array::<{ 64 * ROUND + 64 }>();
        let (text, mut end, mut written) = (self.text, 0, 0);
        for entry in round {
            let start = entry.rows as usize;
            let (3, 3, Some(rows)) = (entry.side, entry.win_length, text.get(start..start + 16)) else {
                break;
            };
            let TinyAnswer { changes, line } = &TINY_ANSWERS[entry.finding.0 as usize % 512];
            let answer = &mut spare[end % (64 * ROUND)..][..64];
            (u8x16::from_slice(simd, rows) ^ u8x16::load_array_ref(simd, changes))
                .store_slice(&mut answer[..16]);
            end += line.write(answer, 12);
            written += 1;
        }
        out.advance(end);
        written
    }

    /// Writes games until one is not small. Each gets the same work, so nothing mispredicts.
    #[inline(always)]
    fn write_small<S: Simd>(&self, simd: S, round: &[Entry], out: &mut Buffer) -> usize {
        let (text, copies) = (self.text, self.boards.copies.with_spare());
        let spare = out.spare_array::<{ 256 * ROUND + 256 }>();
        let (mut end, mut written) = (0, 0);
        for entry in round {
            let (side, finding) = (usize::from(entry.side), entry.finding);
            let source = if entry.rows & Entry::COPIED == 0 { text } else { copies };
            let start = (entry.rows & !Entry::COPIED) as usize;
            let (2..=small::MAX_SIDE, Some(rows)) = (side, source.get(start..start + SMALL_SIZE)) else {
                break;
            };

            let direction = finding.direction();
            let distance = const { &distances() }[side][direction as usize];
            let path = &PATH_CELLS[usize::from(distance) % 16][256 - finding.offset() % 256..][..SMALL_SIZE];
            let length = select_unpredictable(finding.has_path(), entry.win_length as i8, 0);
            let (mark, answer) =
                (u8x32::splat(simd, direction.mark()), &mut spare[end % (256 * ROUND)..][..256]);
            for at in (0..SMALL_SIZE).step_by(32) {
                let is_marked = u8x32::from_slice(simd, &path[at..at + 32]).cast_signed().simd_lt(length);
                is_marked
                    .select(mark, u8x32::from_slice(simd, &rows[at..at + 32]))
                    .store_slice(&mut answer[at..at + 32]);
            }
            end += LINES[finding.flags()].write(answer, side * (side + 1));
            written += 1;
        }
        out.advance(end);
        written
    }

    fn write_any_size(&self, entry: &Entry, out: &mut Buffer) {
        let (rows, finding) = (self.rows(entry), entry.finding);
        let (side, size) = (rows.side, rows.side * (rows.side + 1));
        let spare = out.spare(size + 32);
        if rows.is_stripped {
            spare.fill(b' ');
            for (padded, row) in spare.chunks_mut(side + 1).zip(rows.iter()) {
                padded[..row.len()].copy_from_slice(row);
                padded[side] = b'\n';
            }
        } else {
            spare[..size].copy_from_slice(&rows.text[..size]);
        }
        if finding.has_path() {
            let path = spare[finding.offset()..].iter_mut().step_by(finding.direction().distance(side + 1));
            path.take(entry.win_length.into()).for_each(|cell| *cell = finding.direction().mark());
        }
        let end = LINES[finding.flags()].write(spare, size);
        out.advance(end);
    }

    /// An invalid game has no rows: its side is 0.
    #[inline(always)]
    fn rows(&self, entry: &Entry) -> Rows<'_> {
        let source = if entry.rows & Entry::COPIED == 0 { self.text } else { &self.boards.copies };
        let start = entry.rows & !(Entry::COPIED | Entry::STRIPPED);
        Rows {
            text: &source[start as usize..],
            side: entry.side.into(),
            is_stripped: entry.rows & Entry::STRIPPED != 0,
        }
    }
}

/// The distance between a path's cells, by side and direction.
const fn distances() -> [[u8; 4]; 16] {
    let (mut distances, mut at) = ([[0; 4]; 16], 0);
    while at < 16 * 4 {
        distances[at / 4][at % 4] = Direction::ALL[at % 4].distance(at / 4 + 1) as u8;
        at += 1;
    }
    distances
}
