//! From nine bits per game to verdicts, through tables that are built from the plain rules.

use std::ops::Range;

use super::Complete;
use super::bits::Bits;
use super::parser::{Found, Parser};
use crate::output::{Buffer, Padded};
use crate::read::batch::View;
use crate::rules::complete::{BOARDS, FullBoard, Rules, verdict};
use crate::rules::{Puzzle, Verdict};
use crate::simd::vectorize;

/// The games in one 64-bit window.
const WINDOW: usize = 7;

/// The games between two checks of the output's size. Their counts also fit 16 bits.
const ROUND: usize = 128 * WINDOW;

const LONGEST_LINE: usize = Verdict::NoOneWins.line(Puzzle::Complete).len();

/// Each board's verdict, as an index from 0 to 3, under each of the rules.
static VERDICTS: [[u8; BOARDS]; 2] = [verdicts(Rules::ExactlyOne), verdicts(Rules::AtLeastOne)];
static THREE_LINES: Lines<64> = lines(3);
static FOUR_LINES: Lines<256> = lines(4);

/// An entry to a cache line.
#[repr(align(64))]
struct Lines<const SEQUENCES: usize>([Padded<48>; SEQUENCES]);

const fn verdicts(rules: Rules) -> [u8; BOARDS] {
    let (mut table, mut board) = ([0; BOARDS], 0);
    while board < BOARDS {
        table[board] = verdict(board as FullBoard, rules) as u8;
        board += 1;
    }
    table
}

/// The output for each sequence of `games` verdicts, at two bits per verdict.
const fn lines<const SEQUENCES: usize>(games: usize) -> Lines<SEQUENCES> {
    let (mut table, mut at) = ([Padded::EMPTY; SEQUENCES], 0);
    while at < SEQUENCES * games {
        let (sequence, game) = (at / games, at % games);
        table[sequence] =
            table[sequence].and(Verdict::ALL[sequence >> (2 * game) & 3].line(Puzzle::Complete).as_bytes());
        at += 1;
    }
    Lines(table)
}

pub struct Games<'a> {
    pub(super) format: &'a Complete,
    pub(super) found: &'a Found,
    /// The parser as it was before `text`.
    pub(super) parser: &'a Parser,
    pub(super) text: &'a [u8],
    pub(super) ends_input: bool,
}

impl Games<'_> {
    #[inline]
    pub fn view(&self, index: usize) -> View<'static> {
        if self.found.invalid.binary_search(&index).is_ok() {
            return View::Invalid;
        }
        let board = self.found.boards.window(9 * index) as usize % BOARDS;
        View::Complete(board as FullBoard, Verdict::ALL[usize::from(self.verdicts()[board])])
    }

    /// The fast path does not keep each game's line, so the forgiving parser reads the text again.
    pub fn lines(&self) -> Vec<u64> {
        let (mut parser, mut found) =
            (self.parser.clone(), Found { lines: Some(Vec::new()), ..Found::default() });
        parser.read(self.text, 0..self.text.len(), &mut found);
        if self.ends_input {
            parser.finish(self.text, &mut found);
        }
        found.lines.unwrap_or_default()
    }

    pub fn write_answers(&self, games: Range<usize>, out: &mut Buffer, limit: usize) -> usize {
        let mut next = games.start;
        while next < games.end && (out.len() < limit || next == games.start) {
            let windows = self.valid_windows(next..games.end);
            if windows == 0 {
                out.push(self.verdict(next).line(Puzzle::Complete));
                next += 1;
            } else {
                vectorize!(self.format.kernel, _simd => write_windows(&self.found.boards, self.verdicts(), next, windows, out));
                next += windows * WINDOW;
            }
        }
        next
    }

    pub fn count(&self, len: usize) -> impl Iterator<Item = (Verdict, u64)> {
        let (mut counts, mut next) = ([0; Verdict::ALL.len()], 0);
        while next < len {
            let windows = self.valid_windows(next..len);
            if windows == 0 {
                counts[self.verdict(next) as usize] += 1;
                next += 1;
            } else {
                let fields = vectorize!(self.format.kernel, _simd => count_windows(&self.found.boards, self.format.rules, next, windows));
                (0..4).for_each(|verdict| counts[verdict] += fields >> (16 * verdict) & 0xffff);
                next += windows * WINDOW;
            }
        }
        Verdict::ALL.into_iter().zip(counts).take(4).filter(|&(_, games)| games > 0)
    }

    fn verdicts(&self) -> &'static [u8; BOARDS] {
        &VERDICTS[self.format.rules as usize]
    }

    fn verdict(&self, index: usize) -> Verdict {
        if let View::Complete(_, verdict) = self.view(index) { verdict } else { Verdict::Invalid }
    }

    /// How many windows of valid games `games` starts with, up to a round.
    fn valid_windows(&self, games: Range<usize>) -> usize {
        let invalid = &self.found.invalid;
        let next_invalid = invalid.get(invalid.partition_point(|&index| index < games.start));
        let end = next_invalid.map_or(games.end, |&index| index.min(games.end));
        if self.format.kernel.is_plain() { 0 } else { (end - games.start).min(ROUND) / WINDOW }
    }
}

#[inline(always)]
fn write_windows(boards: &Bits, verdicts: &[u8; BOARDS], first: usize, windows: usize, out: &mut Buffer) {
    let spare = out.spare_array::<{ ROUND * LONGEST_LINE + 48 }>();
    let mut end = 0;
    for window in 0..windows {
        let bits = boards.window(9 * (first + WINDOW * window));
        let verdict = |game: usize| usize::from(verdicts[(bits >> (9 * game)) as usize % BOARDS]);
        end = FOUR_LINES.0[(verdict(0) + 4 * verdict(1) + 16 * (verdict(2) + 4 * verdict(3))) % 256]
            .write(spare, end);
        end = THREE_LINES.0[(verdict(4) + 4 * verdict(5) + 16 * verdict(6)) % 64].write(spare, end);
    }
    out.advance(end);
}

/// The four verdicts' counts, in 16 bits each.
#[inline(always)]
fn count_windows(boards: &Bits, rules: Rules, first: usize, windows: usize) -> u64 {
    static ONES: [[u64; BOARDS]; 2] = {
        let (mut table, mut at) = ([[0; BOARDS]; 2], 0);
        while at < 2 * BOARDS {
            table[at / BOARDS][at % BOARDS] = 1 << (16 * VERDICTS[at / BOARDS][at % BOARDS]);
            at += 1;
        }
        table
    };
    let mut fields = 0;
    for window in 0..windows {
        let bits = boards.window(9 * (first + WINDOW * window));
        for game in 0..WINDOW {
            fields += ONES[rules as usize][(bits >> (9 * game)) as usize % BOARDS];
        }
    }
    fields
}
