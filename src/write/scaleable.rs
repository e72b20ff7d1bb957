//! The Scaleable puzzle's output: a copy of the rows with the path's cells patched, and a verdict.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32};

use crate::batch::{Batch, Entry, Rows, TextBoards};
use crate::output::{Buffer, Padded};
use crate::rules::{Direction, Puzzle, Verdict};
use crate::search::lanes::LANE_SIDE;
use crate::search::{Flags, Judgement};
use crate::simd::{Kernel, below, vectorize};

/// The games between two checks of the output's size.
const ROUND: usize = 64;

/// Five vectors hold the largest small board.
const SMALL_SIZE: usize = 160;

/// The verdict line for each value of a judgement's flags.
static LINES: [Padded<32>; 8] = {
    let mut lines = [Padded::EMPTY; 8];
    let mut flags = 0;
    while flags < lines.len() {
        lines[flags] = Padded::EMPTY.and(Flags::VERDICTS[flags].line(Puzzle::Scaleable).as_bytes());
        flags += 1;
    }
    lines
};

/// For each distance between a path's cells, a path that starts at byte 256: each of its bytes holds
/// the cell's number, and all others 127. Read from `256 - offset`, it lies over a path that starts
/// at `offset`, and the bytes below `g` are the ones to mark. For a distance of 4 and an offset of 1:
///
/// ```text
/// 127 0 127 127 127 1 127 127 127 2 127 127 127 3 ...
/// ```
static PATH_CELLS: [[u8; 512]; 16] = {
    let mut paths = [[127; 512]; 16];
    let mut at = 16;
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

/// One for each value of a judgement's low nine bits. On a 3×3 board with a path, the others are 0.
static TINY_ANSWERS: [TinyAnswer; 512] = {
    let mut answers = [TinyAnswer { changes: [0; 16], line: Padded::EMPTY }; 512];
    let mut at = 0;
    while at < 3 * answers.len() {
        let (answer, judgement, cell) = (&mut answers[at / 3], Judgement(at as u32 / 3), at % 3);
        answer.line = LINES[judgement.flags().index()];
        if judgement.flags().has_path() {
            let winner = if matches!(judgement.flags().verdict(), Verdict::XWins) { b'X' } else { b'O' };
            answer.changes[(judgement.offset() + cell * judgement.direction().distance(4)) % 16] =
                winner ^ judgement.direction().mark();
        }
        at += 1;
    }
    answers
};

#[inline]
pub fn write_verdicts(
    games: impl ExactSizeIterator<Item = Flags>,
    kernel: Kernel,
    out: &mut Buffer,
) -> usize {
    const VERDICT_ROUND: usize = 256;
    let round = games.len().min(VERDICT_ROUND);
    let spare = out.spare_array::<{ 32 * VERDICT_ROUND + 32 }>();
    let write = |end, flags: Flags| LINES[flags.index()].write(spare, below::<{ 32 * VERDICT_ROUND }>(end));
    let end = vectorize!(kernel, _simd => games.take(round).fold(0, write));
    out.advance(end);
    round
}

pub fn write_boards(boards: &TextBoards, games: Range<usize>, batch: &Batch<'_>, out: &mut Buffer) -> usize {
    let round = &boards.entries[games.start..games.end.min(games.start + ROUND)];
    let is_tiny = |entry: &Entry| entry.side == 3 && entry.win_length == 3 && entry.rows & Entry::COPIED == 0;
    let written = match round.iter().take(4).all(is_tiny) {
        _ if batch.kernel.is_plain() => 0,
        true => vectorize!(batch.kernel, simd => write_tiny(simd, round, batch.text, out)),
        false => {
            vectorize!(batch.kernel, simd => write_small(simd, round, batch.text, boards.copies.with_spare(), out))
        }
    };
    if written == 0 {
        write_any_size(boards.rows(&round[0], batch.text), &round[0], out);
    }
    written.max(1)
}

/// Writes games until one is not a 3×3 with g = 3 that lies in the text.
#[inline(always)]
fn write_tiny<S: Simd>(simd: S, round: &[Entry], text: &[u8], out: &mut Buffer) -> usize {
    let spare = out.spare_array::<{ 64 * ROUND + 64 }>();
    let (mut end, mut written) = (0, 0);
    for entry in round {
        let start = entry.rows as usize;
        let (3, 3, Some(rows)) = (entry.side, entry.win_length, text.get(start..start + 16)) else {
            break;
        };
        let TinyAnswer { changes, line } =
            &TINY_ANSWERS[entry.judgement.0 as usize & (TINY_ANSWERS.len() - 1)];
        let answer = &mut spare[below::<{ 64 * ROUND }>(end)..][..64];
        (u8x16::from_slice(simd, rows) ^ u8x16::load_array_ref(simd, changes)).store_slice(&mut answer[..16]);
        end += line.write(answer, 12);
        written += 1;
    }
    out.advance(end);
    written
}

/// Writes games until one is not small. Each gets the same work, so nothing mispredicts.
#[inline(always)]
fn write_small<S: Simd>(simd: S, round: &[Entry], text: &[u8], copies: &[u8], out: &mut Buffer) -> usize {
    let spare = out.spare_array::<{ 256 * ROUND + 256 }>();
    let (mut end, mut written) = (0, 0);
    for entry in round {
        let (side, judgement) = (usize::from(entry.side), entry.judgement);
        let source = if entry.rows & Entry::COPIED == 0 { text } else { copies };
        let start = (entry.rows & !Entry::COPIED) as usize;
        let (2..=LANE_SIDE, Some(rows)) = (side, source.get(start..start + SMALL_SIZE)) else {
            break;
        };

        let direction = judgement.direction();
        let distance = const { &distances() }[side][direction as usize];
        // With no path the offset is anything, and a length of 0 marks nothing.
        let offset = usize::from(judgement.offset() as u8);
        let path = &PATH_CELLS[below::<16>(distance.into())][256 - offset..][..SMALL_SIZE];
        let length = select_unpredictable(judgement.flags().has_path(), entry.win_length as i8, 0);
        let (mark, answer) =
            (u8x32::splat(simd, direction.mark()), &mut spare[below::<{ 256 * ROUND }>(end)..][..256]);
        for at in (0..SMALL_SIZE).step_by(32) {
            let is_marked = u8x32::from_slice(simd, &path[at..at + 32]).cast_signed().simd_lt(length);
            is_marked
                .select(mark, u8x32::from_slice(simd, &rows[at..at + 32]))
                .store_slice(&mut answer[at..at + 32]);
        }
        end += LINES[judgement.flags().index()].write(answer, side * (side + 1));
        written += 1;
    }
    out.advance(end);
    written
}

fn write_any_size(rows: Rows<'_>, entry: &Entry, out: &mut Buffer) {
    let judgement = entry.judgement;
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
    if judgement.flags().has_path() {
        let path = spare[judgement.offset()..].iter_mut().step_by(judgement.direction().distance(side + 1));
        path.take(entry.win_length.into()).for_each(|cell| *cell = judgement.direction().mark());
    }
    let end = LINES[judgement.flags().index()].write(spare, size);
    out.advance(end);
}

/// The distance between a path's cells, by side and direction.
const fn distances() -> [[u8; 4]; 16] {
    let mut distances = [[0; 4]; 16];
    let mut at = 0;
    while at < 16 * 4 {
        distances[at / 4][at % 4] = Direction::ALL[at % 4].distance(at / 4 + 1) as u8;
        at += 1;
    }
    distances
}
