//! Boards of the puzzle's sizes, a round of them at a time.
//!
//! 1. Walk the headers, taking the rows between them on trust, and sort the games by how many words
//!    of bits their boards need: one up to 7×7, two up to 10×10, else three.
//! 2. For each of those classes, turn the rows into planes and search them. Within a class every board
//!    takes the same steps, so nothing mispredicts.
//! 3. Take back the games from the first one on that turned out not to be tidy or not valid.
//!
//! The rows are compared with a board of the same side that is full of Xs, with one of Os and with
//! one of spaces. In canonical rows every byte matches one of them:
//!
//! ```text
//! rows                 X O _ \n
//! like Xs or spaces    1 0 1 1
//! like Os or spaces    0 1 1 1    so X's plane is the first less the second
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use super::copy::{self, ROWS_WINDOW, SPAN, Spelling, UNIFORM};
use super::headers::small_header;
use crate::batch::{Entry, TextBoards};
use crate::read::part::Part;
use crate::search::Judgement;
use crate::search::lanes::{self, LANES, as_halves};
use crate::simd::{Kernel, below, prefetch_ahead, vectorize};

/// The most games in a round. Their text and their planes fit the first cache.
pub const ROUND: usize = 256;

/// The games of one round. A lane that has not been filled holds an old board, which is harmless.
#[repr(align(64))]
pub struct SmallBoards {
    /// For the size class being searched: each game's side, and 16 bits above that its win length.
    sizes: [u64; ROUND],
    /// For that class, a word at a time: the bytes that are X or a space, and those that are O or a space.
    matches: [[[u64; ROUND]; 2]; 3],
    /// Where each game starts in the text.
    starts: [u32; ROUND],
    /// For each size class, the indexes of its games.
    games: [[u8; ROUND]; 4],
}

impl Default for SmallBoards {
    fn default() -> Self {
        Self { sizes: [0; ROUND], games: [[0; ROUND]; 4], matches: [[[0; ROUND]; 2]; 3], starts: [0; ROUND] }
    }
}

/// Reads games from `text[at]` on until one is not small and spelled in this way, or until another
/// fast path may suit better.
pub fn read<const SPELLING: Spelling>(
    kernel: Kernel,
    text: &[u8],
    mut at: usize,
    round: &mut SmallBoards,
    out: &mut Part<TextBoards>,
) -> usize {
    // The first rounds are short, to fail cheaply.
    for width in [1, 4 * LANES, ROUND, ROUND, ROUND, ROUND] {
        let first = out.len();
        let (end, counts) = vectorize!(kernel, simd => round.walk::<_, SPELLING>(simd, text, at, width, out));
        let TextBoards { entries, copies, .. } = &mut out.boards;
        let (entries, rows) =
            (&mut entries[first..], if SPELLING == copy::CANONICAL { text } else { copies.with_spare() });
        let accepted = [
            round.judge::<1>(kernel, counts[0], rows, entries),
            round.judge::<2>(kernel, counts[1], rows, entries),
            round.judge::<3>(kernel, counts[2], rows, entries),
        ];
        let accepted = accepted.into_iter().fold(entries.len(), usize::min);
        if let Some(refused) = entries.get(accepted) {
            out.line = refused.line;
            out.boards.truncate(first + accepted);
            return round.starts[accepted] as usize;
        }
        at = end;
        if accepted < width {
            break;
        }
    }
    at
}

/// Judges a canonical board.
pub fn judge(
    kernel: Kernel,
    rows: &[u8; SPAN],
    side: usize,
    win_length: usize,
    round: &mut SmallBoards,
) -> Judgement {
    let mut entry = [Entry::new(0, 0, 0, side, win_length, Judgement::INVALID)];
    round.games[2][0] = 0;
    round.judge::<3>(kernel, 1, rows, &mut entry);
    entry[0].judgement
}

impl SmallBoards {
    /// Adds up to `width` entries, not yet judged. Gives the end of their text, and each class's count.
    #[inline(always)]
    fn walk<S: Simd, const SPELLING: Spelling>(
        &mut self,
        simd: S,
        text: &[u8],
        mut at: usize,
        width: usize,
        out: &mut Part<TextBoards>,
    ) -> (usize, [usize; 3]) {
        let TextBoards { entries, copies, .. } = &mut out.boards;
        let (first, mut line, copies_before) = (entries.len(), out.line, copies.len());
        entries.resize(first + width, Entry::invalid(0));
        let spare = copies.spare(if SPELLING == copy::CANONICAL { 0 } else { (width + 1) * SPAN });
        let (taken, mut counts, mut count, mut copied) = (&mut entries[first..], [0_u32; 4], 0, 0);
        let end = text.len().saturating_sub(8 + ROWS_WINDOW);
        while count < width && at < end {
            let window: &[u8; 8 + ROWS_WINDOW] = text[at..].first_chunk().expect("it starts before the end");
            prefetch_ahead(simd, window, 0);
            prefetch_ahead(simd, window, 64);
            let Some(header) = window.first_chunk().and_then(|&header| small_header(header)) else {
                if window[0] != b'\n' {
                    break;
                }
                (at, line) = (at + 1, line + 1);
                continue;
            };
            let (side, length) = (usize::from(header.side), below::<8>(header.length.into()));
            self.starts[below::<ROUND>(count)] = at as u32;
            let (mut rows, mut flags) = (at + length, 0);
            if SPELLING != copy::CANONICAL
                && let (Some(source), Some(copy)) =
                    (window[length..].first_chunk(), spare[copied..].first_chunk_mut())
            {
                at = rows + copy::rows::<S, SPELLING>(simd, source, side, copy);
                (rows, flags) = (copies_before + copied, Entry::COPIED);
                copied += side * (side + 1);
            } else {
                at += usize::from(header.game_length);
            }
            taken[count] = Entry::new(line, rows, flags, side, header.win_length.into(), Judgement::INVALID);
            let class = below::<4>(header.class.into());
            self.games[class][below::<ROUND>(counts[class] as usize)] = count as u8;
            counts[class] += 1;
            line += side as i32 + 1;
            count += 1;
        }
        entries.truncate(first + count);
        copies.advance(copied);
        out.line = line;
        (at, [0, 1, 2].map(|class| counts[class] as usize))
    }

    /// Judges the class of `WORDS`, and gives the index of its first game that is not canonical or not
    /// valid, if any is.
    fn judge<const WORDS: usize>(
        &mut self,
        kernel: Kernel,
        count: usize,
        rows: &[u8],
        entries: &mut [Entry],
    ) -> usize {
        vectorize!(kernel, simd => {
            self.compare::<_, WORDS>(simd, count, rows, entries);
            let mut refused = usize::MAX;
            for first in (0..count).step_by(LANES) {
                let (judgements, bad_lanes) = self.search::<_, WORDS>(simd, first);
                let games = &self.games[WORDS - 1][first..count.min(first + LANES)];
                for (&game, judgement) in games.iter().zip(judgements) {
                    entries[usize::from(game)].judgement = Judgement(judgement as u32);
                }
                if let Some(&game) = games.get(bad_lanes.trailing_zeros() as usize) {
                    refused = usize::from(game);
                    break;
                }
            }
            refused
        })
    }

    #[inline(always)]
    fn compare<S: Simd, const WORDS: usize>(
        &mut self,
        simd: S,
        count: usize,
        rows: &[u8],
        entries: &[Entry],
    ) {
        for (lane, &game) in self.games[WORDS - 1][..count].iter().enumerate() {
            let Entry { rows: start, side, win_length, .. } = entries[usize::from(game)];
            self.sizes[lane] = u64::from(side) | u64::from(win_length) << 16;
            let rows = &rows[(start & !Entry::COPIED) as usize..][..64 * WORDS];
            let [xs, os, spaces] = &UNIFORM.0[below::<16>(side.into())];
            for word in 0..WORDS {
                let bytes = u8x64::from_slice(simd, &rows[64 * word..][..64]);
                let like_spaces = bytes.simd_eq(u8x64::from_slice(simd, &spaces[64 * word..][..64]));
                for (matches, board) in self.matches[word].iter_mut().zip([xs, os]) {
                    matches[lane] = (bytes.simd_eq(u8x64::from_slice(simd, &board[64 * word..][..64]))
                        | like_spaces)
                        .to_bitmask();
                }
            }
        }
    }

    /// The judgements of eight lanes, and a bit for each that is not canonical or not valid.
    #[inline(always)]
    fn search<S: Simd, const WORDS: usize>(&self, simd: S, first: usize) -> ([u64; LANES], u64) {
        let games = u64x8::from_slice(simd, &self.sizes[first..first + LANES]);
        let (side, zero) = (games & 0xff, u64x8::splat(simd, 0));
        let size = as_halves(side) * as_halves(side + 1);
        let (mut xs, mut os, mut strange, mut blanks) = ([zero; WORDS], [zero; WORDS], zero, zero);
        for word in 0..WORDS {
            let not_o = u64x8::from_slice(simd, &self.matches[word][0][first..first + LANES]);
            let not_x = u64x8::from_slice(simd, &self.matches[word][1][first..first + LANES]);
            let bits: u64x8<S> = size.saturating_sub(64 * word as u16).bitcast();
            let board = bits.simd_lt(64).select((u64x8::splat(simd, 1) << (bits & 63)) - 1, !zero);
            strange |= board & !(not_o | not_x);
            blanks += (board & not_o & not_x).count_ones();
            (xs[word], os[word]) = (board & !not_x, board & !not_o);
        }
        // A line end matches both uniform boards, as a space does.
        let judgements = lanes::judge(xs, os, blanks ^ side, side, games >> 16);
        let both = u64::from(Judgement::INVALID.0);
        (judgements.to_array(), (!strange.simd_eq(0) | (judgements & both).simd_eq(both)).to_bitmask())
    }
}
