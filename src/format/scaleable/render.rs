//! The output for judged boards: a copy of the rows with the path's cells patched, and a verdict.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::boards::{Boards, Entry, Rows};
use super::kernel::small;
use crate::format::batch::View;
use crate::kernel::{Kernel, vectorize};
use crate::output::{Buffer, Padded};
use crate::rules::{Puzzle, Verdict};

static LINES: [Padded<32>; 8] = {
    let (mut lines, mut index) = ([Padded::EMPTY; 8], 0);
    while index < Verdict::ALL.len() {
        lines[index] = Padded::EMPTY.and(Verdict::ALL[index].line(Puzzle::Scaleable).as_bytes());
        index += 1;
    }
    lines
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
        for entry in self.boards.entries[..len].iter().filter(|entry| entry.finding.is_valid()) {
            add(entry.side.into(), entry.win_length.into(), entry.finding.verdict(), 1);
        }
    }

    pub fn write_verdicts(&self, games: Range<usize>, out: &mut Buffer, limit: usize) -> usize {
        self.write_each(games, out, limit, write_verdict)
    }

    pub fn write_answers(&self, games: Range<usize>, out: &mut Buffer, limit: usize) -> usize {
        if self.kernel.is_plain() {
            self.write_each(games, out, limit, |entry, out| self.write_any_size(entry, out))
        } else if self.boards.entries[games.clone()].iter().all(|entry| entry.side <= 3) {
            vectorize!(self.kernel, _simd => self.write_each(games, out, limit, #[inline(always)] |entry, out| {
                self.write_small::<3, 16>(entry, out);
            }))
        } else {
            vectorize!(self.kernel, _simd => self.write_each(games, out, limit, #[inline(always)] |entry, out| {
                self.write_small::<{ small::MAX_SIDE }, 160>(entry, out);
            }))
        }
    }

    #[inline(always)]
    fn write_each(
        &self,
        games: Range<usize>,
        out: &mut Buffer,
        limit: usize,
        write: impl Fn(&Entry, &mut Buffer),
    ) -> usize {
        for (entry, index) in self.boards.entries[games.clone()].iter().zip(games.start..) {
            write(entry, out);
            if out.len() >= limit {
                return index + 1;
            }
        }
        games.end
    }

    /// Does the same work for every board of up to `SIDE` rows and `SIZE` bytes, with no branch to mispredict.
    #[inline(always)]
    fn write_small<const SIDE: usize, const SIZE: usize>(&self, entry: &Entry, out: &mut Buffer) {
        let (side, finding) = (usize::from(entry.side), entry.finding);
        let Some(rows) = self.rows(entry).text.first_chunk::<SIZE>().filter(|_| side <= SIDE) else {
            return self.write_any_size(entry, out);
        };
        let spare = out.spare_array::<256>();
        spare[..SIZE].copy_from_slice(rows);
        // Without a win, the marks land where the verdict line will cover them.
        let size = side * (side + 1);
        let (direction, is_win) = (finding.direction(), finding.is_win());
        let first = select_unpredictable(is_win, finding.offset(), size);
        let step = select_unpredictable(is_win, direction.distance(side + 1), 0);
        let last = first + step * usize::from(entry.win_length).saturating_sub(1);
        for cell in 0..SIDE {
            spare[(first + cell * step).min(last) % 256] = direction.mark();
        }
        let end = LINES[finding.verdict_index()].write(spare, size);
        out.advance(end);
    }

    #[inline(never)]
    fn write_any_size(&self, entry: &Entry, out: &mut Buffer) {
        let (rows, finding) = (self.rows(entry), entry.finding);
        let (side, size) = (rows.side, rows.side * (rows.side + 1));
        let spare = out.spare(size);
        if rows.is_stripped {
            spare.fill(b' ');
            for (padded, row) in spare.chunks_mut(side + 1).zip(rows.iter()) {
                padded[..row.len()].copy_from_slice(row);
                padded[side] = b'\n';
            }
        } else {
            spare.copy_from_slice(&rows.text[..size]);
        }
        if finding.is_win() {
            let path = spare[finding.offset()..].iter_mut().step_by(finding.direction().distance(side + 1));
            path.take(entry.win_length.into()).for_each(|cell| *cell = finding.direction().mark());
        }
        out.advance(size);
        write_verdict(entry, out);
    }

    /// An invalid game has no rows: its side is 0.
    #[inline(always)]
    fn rows(&self, entry: &Entry) -> Rows<'_> {
        let source =
            select_unpredictable(entry.rows & Entry::COPIED == 0, self.text, self.boards.copies.with_spare());
        let start = entry.rows & !(Entry::COPIED | Entry::STRIPPED);
        Rows {
            text: &source[start as usize..],
            side: entry.side.into(),
            is_stripped: entry.rows & Entry::STRIPPED != 0,
        }
    }
}

#[inline(always)]
fn write_verdict(entry: &Entry, out: &mut Buffer) {
    let length = LINES[entry.finding.verdict_index()].write(out.spare_array::<32>(), 0);
    out.advance(length);
}
