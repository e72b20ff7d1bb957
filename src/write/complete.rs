//! The Complete puzzle's output.
//!
//! A verdict is two bits, so four verdicts index a table of their four lines, which one fixed-width
//! copy writes. A window of seven games takes two copies.

use std::ops::Range;

use crate::batch::{FullBoards, WINDOW, board_in};
use crate::output::{Buffer, Padded};
use crate::rules::complete::{BOARDS, Rules};
use crate::rules::{Puzzle, Verdict};
use crate::search::full::verdicts;
use crate::simd::{Kernel, below, vectorize};

const LONGEST_LINE: usize = Verdict::NoOneWins.line(Puzzle::Complete).len();

static THREE_LINES: Sequences<64> = sequences(3);
static FOUR_LINES: Sequences<256> = sequences(4);

/// An entry to a cache line.
#[repr(align(64))]
struct Sequences<const COUNT: usize>([Padded<48>; COUNT]);

/// The output for each sequence of `games` verdicts, at two bits per verdict.
const fn sequences<const COUNT: usize>(games: usize) -> Sequences<COUNT> {
    let mut table = [Padded::EMPTY; COUNT];
    let mut at = 0;
    while at < COUNT * games {
        let (sequence, game) = (at / games, at % games);
        table[sequence] =
            table[sequence].and(Verdict::ALL[sequence >> (2 * game) & 3].line(Puzzle::Complete).as_bytes());
        at += 1;
    }
    Sequences(table)
}

pub fn write_verdicts(
    boards: &FullBoards,
    games: Range<usize>,
    rules: Rules,
    kernel: Kernel,
    out: &mut Buffer,
) -> usize {
    let windows = boards.valid_windows(games.clone(), kernel);
    if windows == 0 {
        out.push(boards.verdict(games.start, rules).line(Puzzle::Complete));
        return 1;
    }
    vectorize!(kernel, _simd => write_windows(boards, verdicts(rules), games.start, windows, out));
    windows * WINDOW
}

#[inline(always)]
fn write_windows(
    boards: &FullBoards,
    verdicts: &[u8; BOARDS],
    first: usize,
    windows: usize,
    out: &mut Buffer,
) {
    let spare = out.spare_array::<{ FullBoards::ROUND * WINDOW * LONGEST_LINE + 48 }>();
    let mut end = 0;
    for window in 0..windows {
        let bits = boards.bits.window(9 * (first + WINDOW * window));
        let verdict = |game: usize| usize::from(verdicts[board_in(bits, game)]);
        let four = verdict(0) + 4 * verdict(1) + 16 * (verdict(2) + 4 * verdict(3));
        end = FOUR_LINES.0[below::<256>(four)].write(spare, end);
        end = THREE_LINES.0[below::<64>(verdict(4) + 4 * verdict(5) + 16 * verdict(6))].write(spare, end);
    }
    out.advance(end);
}
