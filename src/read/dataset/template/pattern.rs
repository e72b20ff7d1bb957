//! The step for cells that all have one length, and so stand at the same places in every record.
//!
//! Up to 64 bytes are compared with the same stretch of a board full of Xs, of one of Os and of an empty one. Every
//! byte must match one of them. For three cells that are spelled `x`, `o` and `b`:
//!
//! ```text
//! text                  x , o , b
//! like Xs or empty      1 1 0 1 1    at the cells: 1 0 1
//! like Os or empty      0 1 1 1 1    at the cells: 0 1 1, so X, O and empty
//! ```
//!
//! Where the spellings differ in several bytes, as ` 1`, `-1` and ` 0` do, all of those must match the same board.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64};

use super::fields::field_end;
use super::learn::{Token, steps};
use super::steps::{Cursors, moved, prefetch_later_chunk};
use super::{Step, Syntax, Then};
use crate::batch::bits::low_bits;
use crate::simd::{Kernel, extract_bits, vectorize};

#[derive(Clone, Copy)]
pub struct Pattern {
    /// The text when all cells are X, O and empty.
    boards: [[u8; 64]; 3],
    length: usize,
    /// A bit for the first byte in which each cell's spellings differ, and one for the last.
    firsts: u64,
    lasts: u64,
    /// The cells lie in one word of a plane, from this one on.
    first_cell: usize,
    /// Set if a field that the job does not want comes next, and ends at this separator. One loop is quicker than two.
    separator: Option<u8>,
}

/// The steps for a record's `tokens`. A `cell` is spelled in these ways for X, O and empty, which all have one length.
pub(super) fn patterns(tokens: &[Token<'_>], cell: [&[u8]; 3], syntax: Syntax) -> Option<Vec<Step>> {
    let differs = |&at: &usize| cell.iter().any(|text| text[at] != cell[0][at]);
    let (first, last) = ((0..cell[0].len()).find(differs)?, (0..cell[0].len()).rfind(differs)?);

    let (mut all, mut cells) = (Vec::new(), 0);
    for stretch in tokens.split_inclusive(|token| matches!(token, Token::Field(_))) {
        let Some(last_cell) = stretch.iter().rposition(|token| *token == Token::Cell) else {
            all.extend(steps(stretch, &[], 0));
            continue;
        };
        let (text_end, separator) = match (stretch.last(), syntax) {
            (Some(Token::Field([])), Syntax::Separated(separator)) => (stretch.len() - 1, Some(separator)),
            (Some(Token::Field(_)), _) => (last_cell + 1, None),
            _ => (stretch.len(), None),
        };
        let mut pattern = Pattern::EMPTY;
        for token in &stretch[..text_end] {
            if let Token::Text(text) = token {
                for byte in text.chunks(1) {
                    all.extend(pattern.take_if(pattern.length == 64));
                    pattern.push([byte; 3]);
                }
                continue;
            }
            all.extend(
                pattern.take_if(pattern.length + cell[0].len() > 64 || pattern.lasts != 0 && cells % 64 == 0),
            );
            pattern.first_cell = if pattern.lasts == 0 { cells } else { pattern.first_cell };
            pattern.firsts |= 1 << (pattern.length + first);
            pattern.lasts |= 1 << (pattern.length + last);
            pattern.push(cell);
            cells += 1;
        }
        all.extend(Pattern { separator, ..pattern }.take_if(true));
        all.extend(steps(if separator.is_some() { &[] } else { &stretch[text_end..] }, &[], 0));
    }
    Some(all)
}

impl Pattern {
    const EMPTY: Self =
        Self { boards: [[0; 64]; 3], length: 0, firsts: 0, lasts: 0, first_cell: 0, separator: None };

    fn push(&mut self, texts: [&[u8]; 3]) {
        for (board, text) in self.boards.iter_mut().zip(texts) {
            board[self.length..][..text.len()].copy_from_slice(text);
        }
        self.length += texts[0].len();
    }

    /// Makes a step of it and starts anew, if it `is_full`.
    fn take_if(&mut self, is_full: bool) -> Option<Step> {
        is_full.then(|| Step {
            text: Vec::new(),
            then: Then::Pattern(Box::new(std::mem::replace(self, Self::EMPTY))),
        })
    }

    /// Moves each cursor over the pattern, or to `failed`.
    pub fn follow(&self, kernel: Kernel, rows: &mut Cursors, side: usize, text: &[u8], failed: usize) {
        vectorize!(kernel, simd => match (self.firsts == self.lasts, self.length <= 32) {
            (true, true) => self.follow_with::<_, 32, false>(simd, rows, side, text, failed),
            (true, false) => self.follow_with::<_, 64, false>(simd, rows, side, text, failed),
            (false, _) => self.follow_with::<_, 64, true>(simd, rows, side, text, failed),
        });
    }

    #[inline(always)]
    fn follow_with<S: Simd, const WIDTH: usize, const HAS_LONG_CELLS: bool>(
        self,
        simd: S,
        rows: &mut Cursors,
        side: usize,
        text: &[u8],
        failed: usize,
    ) {
        let used = low_bits(self.length);
        rows.add_cells(
            side,
            self.first_cell,
            #[inline(always)]
            |cursor| {
                let at = *cursor as usize;
                prefetch_later_chunk(simd, text, at);
                let [not_o, not_x] = self.compare::<S, WIDTH, HAS_LONG_CELLS>(simd, &text[at..at + WIDTH]);
                let end = match self.separator {
                    Some(separator) => field_end(simd, text, at + self.length..failed, (separator, true)),
                    None => at + self.length,
                };
                *cursor = moved(!(not_o | not_x) & used, end, failed);
                (extract_bits(simd, !not_x, self.lasts), extract_bits(simd, !not_o, self.lasts))
            },
        );
    }

    /// The bytes that are like those of the Xs or of the empty board, and those like the Os or the empty board.
    #[inline(always)]
    fn compare<S: Simd, const WIDTH: usize, const HAS_LONG_CELLS: bool>(
        &self,
        simd: S,
        text: &[u8],
    ) -> [u64; 2] {
        macro_rules! likenesses {
            ($vector:ident) => {{
                let [xs, os, empty] = &self.boards;
                let text = $vector::from_slice(simd, text);
                let xs = text.simd_eq($vector::from_slice(simd, &xs[..WIDTH]));
                let os = text.simd_eq($vector::from_slice(simd, &os[..WIDTH]));
                let empty = text.simd_eq($vector::from_slice(simd, &empty[..WIDTH]));
                if HAS_LONG_CELLS {
                    let empty = self.whole(empty.to_bitmask());
                    [self.whole(xs.to_bitmask()) | empty, self.whole(os.to_bitmask()) | empty]
                } else {
                    [(xs | empty).to_bitmask(), (os | empty).to_bitmask()]
                }
            }};
        }
        if WIDTH == 32 { likenesses!(u8x32) } else { likenesses!(u8x64) }
    }

    /// Keeps the bit of a cell's last byte only if its earlier ones are `alike` too. Only then does a 1 that is added
    /// to the first carry that far.
    #[inline(always)]
    fn whole(&self, alike: u64) -> u64 {
        alike & (((alike & (self.lasts - self.firsts)) + self.firsts) | !self.lasts)
    }
}
