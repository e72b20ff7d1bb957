//! The fast path: from a piece of text to a bit per cell.
//!
//! Canonical text is lines of `1` or `0`, so each two bytes are compared with `"1\n"`, which gives
//! the bits directly. Any other layout has its bytes classified, and the bits at the cells packed
//! together. A second string marks the cells that go on a word, to be held to the games later:
//!
//! ```text
//! text     1 0 1 , 0 _ 1 \n
//! is cell  1 1 1 0 1 0 1 0
//! cells    1 0 1   0   1
//! joins    0 1 1   0   0     a word of three, which must start a row
//! ```

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};
use memchr::memrchr;

use super::word::is_separator;
use crate::batch::FastPath;
use crate::batch::bits::{Bits, low_bits};
use crate::simd::{are_among, by_low_nibble, extract_bits, positions, prefetch_ahead};

/// Between two faults, less clean text than this is left to the forgiving parser.
pub const SMALLEST_PIECE: usize = 512;

/// Whole words that hold nothing but cells.
#[derive(Default)]
pub struct Piece {
    pub range: Range<usize>,
    /// Set for each X.
    pub cells: Bits,
    /// Set for each cell that goes on the word before it.
    joins: Bits,
    has_joins: bool,
    pub line_ends: u64,
    /// The bytes after the last line end.
    pub last_line: usize,
    pub path: FastPath,
}

impl Piece {
    /// Takes as much of `text[range]` as is clean from its start. Returns where the clean text ends, or
    /// where the first byte lies that is neither a cell nor a separator.
    #[inline(always)]
    pub fn scan<S: Simd>(&mut self, simd: S, text: &[u8], range: Range<usize>) -> usize {
        let whole = &text[range.clone()];
        let mut length = self.scan_canonical(simd, whole);
        let mut stop = length;
        if length < whole.len().min(SMALLEST_PIECE) {
            stop = self.scan_any_layout(simd, whole);
            length = whole[..stop].iter().rposition(|&byte| is_separator(byte)).map_or(0, |at| at + 1);
            if stop < whole.len() && length >= SMALLEST_PIECE {
                self.scan_any_layout(simd, &whole[..length]);
            } else if stop < whole.len() {
                length = 0;
            }
        }
        self.place(text, range.start..range.start + length);
        range.start + stop
    }

    pub fn place(&mut self, text: &[u8], range: Range<usize>) {
        let text = &text[range.clone()];
        self.range = range;
        self.last_line =
            if text.ends_with(b"\n") { 0 } else { text.len() - memrchr(b'\n', text).map_or(0, |at| at + 1) };
    }

    /// Lines of `1` or `0`, compared two bytes at a time: that finds the cells with no packing step.
    /// Returns their length.
    #[inline(always)]
    pub fn scan_canonical<S: Simd>(&mut self, simd: S, text: &[u8]) -> usize {
        const ONE: u16 = u16::from_ne_bytes(*b"1\n");
        const DIGIT_BIT: u16 = u16::from_ne_bytes([1, 0]);
        if text.get(1) != Some(&b'\n') {
            return 0;
        }
        let (mut cells, mut length) = (self.cells.rewrite(text.len()), 0);
        for step in text.as_chunks::<128>().0 {
            let (mut xs, mut differences) = (0, u16x32::splat(simd, 0));
            for half in 0..2 {
                prefetch_ahead(simd, step, 64 * half);
                let difference =
                    u8x64::from_slice(simd, &step[64 * half..][..64]).bitcast::<u16x32<S>>() ^ ONE;
                xs |= difference.simd_eq(0).to_bitmask() << (32 * half);
                differences |= difference;
            }
            if !(differences & !DIGIT_BIT).simd_eq(0).all_true() {
                break;
            }
            cells.push(xs, 64);
            length += 128;
        }
        let last = text[length..]
            .as_chunks::<2>()
            .0
            .iter()
            .take_while(|line| line[0] | 1 == b'1' && line[1] == b'\n');
        let (xs, count) =
            last.fold((0, 0), |(xs, count), line| (xs | u64::from(line[0] & 1) << count, count + 1));
        cells.push(xs, count);
        cells.finish();
        self.path = FastPath::CompleteCanonical;
        self.has_joins = false;
        self.line_ends = self.cells.len() as u64;
        length + 2 * count
    }

    /// Returns the length of the text before its first unknown byte. The bits are right only if that is all.
    #[inline(always)]
    fn scan_any_layout<S: Simd>(&mut self, simd: S, text: &[u8]) -> usize {
        let (mut packed_xs, mut packed_joins) =
            (self.cells.rewrite(text.len()), self.joins.rewrite(text.len()));
        let mut length = 0;
        let [mut any_joins, mut after_cell, mut line_ends] = [0; 3];
        let (steps, rest) = text.as_chunks::<64>();
        let mut last = [b' '; 64];
        last[..rest.len()].copy_from_slice(rest);
        for steps in [steps, &[last]] {
            for step in steps {
                prefetch_ahead(simd, step, 0);
                let bytes = u8x64::from_slice(simd, step);
                let xs = are_among(simd, bytes, &const { by_low_nibble(b"1x") }) | bytes.simd_eq(b'X');
                let cells =
                    xs | are_among(simd, bytes, &const { by_low_nibble(b"0o") }) | bytes.simd_eq(b'O');
                let known = cells | are_among(simd, bytes, &const { by_low_nibble(b" \t\n\r,;") });
                if !known.all_true() {
                    return length + known.to_bitmask().trailing_ones() as usize;
                }
                length += 64;
                let (xs, cells) = (xs.to_bitmask(), cells.to_bitmask());
                line_ends += u64::from(positions(bytes, b'\n').count_ones());
                let joins = cells & (cells << 1 | after_cell);
                after_cell = cells >> 63;
                any_joins |= joins;
                let count = cells.count_ones() as usize;
                packed_xs.push(extract_bits(simd, xs, cells), count);
                packed_joins.push(extract_bits(simd, joins, cells), count);
            }
        }
        packed_xs.finish();
        packed_joins.finish();
        self.path = FastPath::CompleteAnyLayout;
        self.has_joins = any_joins != 0;
        self.line_ends = line_ends;
        text.len()
    }

    /// Whether every word is a cell, a row or a board, if the piece starts `filled` cells into a game.
    pub fn lines_up(&self, filled: usize) -> bool {
        // The first cell of each of seven boards, and of each of their rows. No join may fall on a
        // board's first cell, a row is joined wholly or not at all, and so is a board whose rows are.
        const BOARDS: u64 = u64::MAX / 2 / 0b111_111_111;
        const ROWS: u64 = BOARDS * 0b001_001_001;
        let misplaced = |joins: u64| {
            let half_joined_rows = (joins >> 1 ^ joins >> 2) & ROWS;
            let with_joined_rows = (joins >> 3 | joins >> 6) & BOARDS;
            joins & BOARDS | half_joined_rows | (with_joined_rows * 0b111_111_110) & !joins
        };
        let window = |start: usize| self.joins.window(start) & low_bits(self.joins.len() - start);
        !self.has_joins
            || (63 - filled..self.joins.len())
                .step_by(63)
                .fold(misplaced(window(0) << filled), |all, start| all | misplaced(window(start)))
                == 0
    }
}
