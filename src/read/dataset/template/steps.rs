//! The second stage: takes all the records of a chunk through the template, a step at a time.
//!
//! Each record has a cursor. A step moves it on, or to the chunk's end if the text does not match.
//! A record has matched if its cursor finishes at the record's end. No step branches on the cells.
//!
//! A step of cells looks at a window of the masks from the cursor on. The ends of all cells but the
//! last must be gaps, and a spelling must start after each gap. For three cells:
//!
//! ```text
//! text                    1 , - 1 , 0 ]
//! the first two ends      0 1 0 0 1 0 0    both are gaps
//! starts                  1 0 1 0 0 1 0
//! X or empty starts       1 0 0 1 0 1 0    at those starts: 1 0 1
//! O or empty starts       0 0 1 0 0 1 0    at those starts: 0 1 1, so X, O and empty
//! ```

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::lists::Lists;
use super::masks::{Masks, window, word};
use super::streams::Streams;
use super::{Step, Syntax, Template, Then};
use crate::batch::Span;
use crate::batch::bits::low_bits;
use crate::search::planes::plane_size;
use crate::simd::{deposit_bits, extract_few_bits};

#[derive(Default)]
pub struct Cursors {
    /// Where each record starts, and the one after the last.
    pub starts: Vec<u32>,
    count: usize,
    cursors: Vec<u32>,
    between: u32,
    streams: Streams,
    pub planes: Vec<u8>,
    /// Made for the first chunk of games.
    pub lists: Option<Box<Lists>>,
    pub fields: Vec<Span>,
}

/// Fixed text of up to eight bytes.
#[derive(Clone, Copy)]
struct Fixed {
    bytes: u64,
    mask: u64,
    length: usize,
}

impl Fixed {
    #[inline(always)]
    fn new(text: &[u8]) -> Self {
        let bytes = text.iter().rev().fold(0, |bytes, &byte| bytes << 8 | u64::from(byte));
        Self { bytes, mask: low_bits(8 * text.len()), length: text.len() }
    }

    /// Not 0 if the text at `at` differs.
    #[inline(always)]
    fn mismatch(self, text: &[u8], at: usize) -> u64 {
        (word(text, at) ^ self.bytes) & self.mask
    }
}

/// The cursor after a step that ends at `end`. `failed` is the chunk's end.
#[inline(always)]
fn moved(mismatch: u64, end: usize, failed: usize) -> u32 {
    select_unpredictable(mismatch == 0, end.min(failed), failed) as u32
}

impl Cursors {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn start(&self, row: usize) -> usize {
        self.starts[row] as usize
    }

    #[inline(always)]
    pub fn first_mismatch(&self, from: usize) -> usize {
        let pairs =
            |rows: Range<usize>| self.cursors[rows.clone()].iter().zip(&self.starts[rows.start + 1..]);
        let differs = |(cursor, next): (&u32, &u32)| cursor + self.between != *next;
        let mut at = from;
        // Folding has no early exit, so it is vectorised.
        while at + 64 <= self.count && !pairs(at..at + 64).fold(false, |any, pair| any | differs(pair)) {
            at += 64;
        }
        pairs(at..self.count).position(differs).map_or(self.count, |row| at + row)
    }

    /// Finds the records that end in the first `length` bytes.
    #[inline(always)]
    pub fn find(&mut self, masks: &Masks, template: &Template, length: usize) {
        self.between = template.framing.between.len() as u32;
        let to_start = template.framing.context.0 as u32 + self.between;
        self.starts.resize(self.starts.len().max(length + 80), 0);
        let mut end = 1;
        for (index, &bits) in masks.dividers.as_chunks::<8>().0[..length.div_ceil(64)].iter().enumerate() {
            let (mut bits, mut at) = (u64::from_le_bytes(bits), end);
            end += bits.count_ones() as usize;
            // Writing four starts whether or not there are that many keeps the branch predictable.
            loop {
                for start in &mut self.starts[at..at + 4] {
                    *start = 64 * index as u32 + to_start + bits.trailing_zeros();
                    bits &= bits.wrapping_sub(1);
                }
                at += 4;
                if bits == 0 {
                    break;
                }
            }
        }
        self.count = self.starts[1..end].partition_point(|&start| start as usize <= length);
    }

    #[inline(always)]
    pub fn follow<S: Simd>(
        &mut self,
        simd: S,
        masks: &Masks,
        template: &Template,
        text: &[u8],
        failed: usize,
    ) {
        let size = 2 * plane_size(template.side);
        self.planes.clear();
        self.planes.resize(self.count * size, 0);
        self.cursors.clear();
        if let Some(syntax) = template.lists.as_ref().filter(|_| self.count > 0) {
            self.lists.get_or_insert_default().find(simd, (syntax, template.gap.len()), masks, text, failed);
        }
        self.fields.resize(self.count * template.wanted, Span::default());
        let starts = &self.starts[..=self.count];
        if let Some(row) = &template.bare_row
            && self.streams.read(simd, template, masks, (text, starts[self.count] as usize), &mut self.planes)
            && row.find_fields(simd, masks, (starts, self.between), &mut self.fields)
        {
            self.cursors.extend(self.starts[1..=self.count].iter().map(|next| next - self.between));
        } else {
            self.planes.fill(0);
            self.cursors.extend(&self.starts[..self.count]);
            self.take_steps(simd, masks, template, text, failed);
        }

        // Two kinds of record match, and are still for the forgiving parser to decide on.
        if matches!(&template.steps[0], Step { text, then: Then::Field { .. } } if text.is_empty()) {
            for (cursor, &start) in self.cursors.iter_mut().zip(&self.starts) {
                if template.starts_comment[usize::from(text[start as usize])] {
                    *cursor = failed as u32;
                }
            }
        }
        if template.framing.doubts_empty_boards && size == 4 {
            for (cursor, &planes) in self.cursors.iter_mut().zip(self.planes.as_chunks::<4>().0) {
                *cursor = (*cursor).max(u32::from(planes == [0; 4]) * failed as u32);
            }
        } else if template.framing.doubts_empty_boards {
            let rows = self.cursors.iter_mut().zip(self.planes.chunks_exact(size));
            rows.filter(|(_, planes)| planes.iter().all(|&byte| byte == 0))
                .for_each(|(cursor, _)| *cursor = failed as u32);
        }
    }

    #[inline(always)]
    fn take_steps<S: Simd>(
        &mut self,
        simd: S,
        masks: &Masks,
        template: &Template,
        text: &[u8],
        failed: usize,
    ) {
        for step in &template.steps {
            let fixed = Fixed::new(&step.text);
            match &step.then {
                Then::Nothing => {
                    for cursor in &mut self.cursors {
                        let at = *cursor as usize;
                        *cursor = moved(fixed.mismatch(text, at), at + fixed.length, failed);
                    }
                }
                Then::Cells(cells) => {
                    let step = CellStep {
                        simd,
                        masks,
                        text,
                        fixed,
                        failed,
                        cells: cells.clone(),
                        gap: template.gap.len(),
                    };
                    match (fixed.length > 0, step.gap > 0) {
                        (false, false) => step.run::<false, false>(self, template.side),
                        (false, true) => step.run::<false, true>(self, template.side),
                        (true, false) => step.run::<true, false>(self, template.side),
                        (true, true) => step.run::<true, true>(self, template.side),
                    }
                }
                Then::Moves => {
                    let (Some(lists), Some(syntax)) = (&mut self.lists, &template.lists) else { return };
                    lists.games.clear();
                    for cursor in &mut self.cursors {
                        let (game, mut end) = lists.list_at(*cursor as usize + fixed.length, failed);
                        if let Some(padding) = &syntax.padding {
                            end = padding.end(simd, text, (end, failed), game.len());
                        }
                        *cursor = moved(fixed.mismatch(text, *cursor as usize), end, failed);
                        lists.games.push(game);
                    }
                    syntax.search.judge(simd, &lists.cells, &lists.games, &mut lists.flags);
                    for (cursor, flags) in self.cursors.iter_mut().zip(&lists.flags) {
                        *cursor = select_unpredictable(flags.is_valid(), *cursor, failed as u32);
                    }
                }
                Then::Field { slots } => {
                    for &slot in slots {
                        for (fields, cursor) in
                            self.fields.chunks_exact_mut(template.wanted).zip(&self.cursors)
                        {
                            fields[slot].start = cursor + fixed.length as u32;
                        }
                    }
                    skip_fields(simd, &mut self.cursors, template.framing.syntax, fixed, text, failed);
                    for &slot in slots {
                        for (fields, &cursor) in
                            self.fields.chunks_exact_mut(template.wanted).zip(&self.cursors)
                        {
                            fields[slot].end = cursor;
                        }
                    }
                }
            }
        }
    }
}

struct CellStep<'a, S> {
    simd: S,
    masks: &'a Masks,
    text: &'a [u8],
    fixed: Fixed,
    failed: usize,
    cells: Range<usize>,
    gap: usize,
}

impl<S: Simd> CellStep<'_, S> {
    #[inline(always)]
    fn run<const HAS_TEXT: bool, const HAS_GAPS: bool>(&self, rows: &mut Cursors, side: usize) {
        let (size, first) = (plane_size(side), self.cells.start);
        if size == 2 {
            for (cursor, planes) in rows.cursors.iter_mut().zip(rows.planes.as_chunks_mut::<4>().0) {
                let (xs, os) = self.read::<HAS_TEXT, HAS_GAPS>(cursor);
                *planes = (u32::from_le_bytes(*planes) | ((xs | os << 16) as u32) << first).to_le_bytes();
            }
            return;
        }
        let boards = rows.planes.as_chunks_mut::<8>().0.chunks_exact_mut(size / 4);
        for (cursor, words) in rows.cursors.iter_mut().zip(boards) {
            let (xs, os) = self.read::<HAS_TEXT, HAS_GAPS>(cursor);
            for (word, bits) in [(first / 64, xs), (size / 8 + first / 64, os)] {
                words[word] = (u64::from_le_bytes(words[word]) | bits << (first % 64)).to_le_bytes();
            }
        }
    }

    /// The bits of X and of O among one record's cells.
    #[inline(always)]
    fn read<const HAS_TEXT: bool, const HAS_GAPS: bool>(&self, cursor: &mut u32) -> (u64, u64) {
        let (mut at, mut mismatch, all) = (*cursor as usize, 0, low_bits(self.cells.len()));
        if HAS_TEXT {
            mismatch = self.fixed.mismatch(self.text, at);
            at += self.fixed.length;
        }
        let (mut not_o, mut not_x) = (window(&self.masks.not_o, at), window(&self.masks.not_x, at));
        if HAS_GAPS {
            let ends = window(&self.masks.cell_ends, at);
            let inner_ends = deposit_bits(self.simd, all >> 1, ends);
            let starts = inner_ends << self.gap | 1;
            mismatch |= inner_ends & !window(&self.masks.gaps, at);
            not_o = extract_few_bits(self.simd, not_o, starts);
            not_x = extract_few_bits(self.simd, not_x, starts);
            at += (ends ^ inner_ends).trailing_zeros() as usize;
        } else {
            not_o &= all;
            not_x &= all;
            at += self.cells.len();
        }
        // No cell is marked past the chunk, so a match cannot carry the cursor far beyond it.
        *cursor = select_unpredictable(mismatch | (not_o | not_x) ^ all == 0, at, self.failed) as u32;
        (not_x ^ all, not_o ^ all)
    }
}

/// Moves each cursor over `fixed` and a field.
#[inline(always)]
fn skip_fields<S: Simd>(
    simd: S,
    cursors: &mut [u32],
    syntax: Syntax,
    fixed: Fixed,
    text: &[u8],
    failed: usize,
) {
    let (separator, may_be_empty) = match syntax {
        Syntax::Separated(separator) => (separator, true),
        Syntax::Spaced => (b' ', false),
        Syntax::Measured(length) => {
            for cursor in cursors {
                let start = *cursor as usize + fixed.length;
                let end = match short_string(simd, &text[start..]) {
                    Some(length) => start + length,
                    None => text.get(start..failed).and_then(length).map_or(failed, |length| start + length),
                };
                *cursor = moved(fixed.mismatch(text, *cursor as usize), end, failed);
            }
            return;
        }
    };
    for cursor in cursors {
        let window: &[u8; 40] = text[*cursor as usize..].first_chunk().expect("a chunk has slack");
        let (start, mismatch) = (*cursor as usize + fixed.length, fixed.mismatch(window, 0));
        let field = &window[fixed.length.min(8)..][..32];
        let length = stops(u8x32::from_slice(simd, field), separator).trailing_zeros() as usize;
        // Most fields are short and bare.
        let end = if (1..32).contains(&length) {
            start + length
        } else {
            field_end(simd, text, start..failed, separator, may_be_empty)
        };
        *cursor = moved(mismatch, end, failed);
    }
}

/// The length of the string that `text` starts with, if it is short, and plain ASCII with no escapes.
#[inline(always)]
fn short_string<S: Simd>(simd: S, text: &[u8]) -> Option<usize> {
    let [b'"', rest @ ..] = text.first_chunk::<34>()? else { return None };
    let bytes = u8x32::from_slice(simd, &rest[..32]);
    let odd = bytes.simd_eq(b'"') | bytes.simd_eq(b'\\') | (bytes - b' ').simd_gt(b'~' - b' ');
    let length = (odd.to_bitmask() as u32).trailing_zeros() as usize;
    (rest[length] == b'"').then_some(length + 2)
}

/// The bytes that end a bare field, or that only the forgiving parser may have in one.
#[inline(always)]
fn stops<S: Simd>(bytes: u8x32<S>, separator: u8) -> u32 {
    (bytes.simd_eq(separator) | bytes.simd_eq(b'"') | bytes.min(b'\r').simd_eq(bytes)).to_bitmask() as u32
}

/// Where the field at the start of `range` ends, or the range's end if it is not whole.
#[inline(always)]
fn field_end<S: Simd>(simd: S, text: &[u8], range: Range<usize>, separator: u8, may_be_empty: bool) -> usize {
    let mut end = range.start;
    if text[end] != b'"' {
        end = find(simd, text, range.clone(), separator);
        return if may_be_empty || end > range.start { end } else { range.end };
    }
    // A doubled quote closes the field and opens it again.
    while end < range.end && text[end] == b'"' {
        end = find(simd, text, end + 1..range.end, b'"');
        end = if text[end] == b'"' { end + 1 } else { range.end };
    }
    end
}

/// The first of the [`stops`] in `range`. If there is none, a place up to 32 bytes past its end.
#[inline(always)]
fn find<S: Simd>(simd: S, text: &[u8], range: Range<usize>, separator: u8) -> usize {
    let mut at = range.start;
    loop {
        let distance =
            stops(u8x32::from_slice(simd, &text[at..at + 32]), separator).trailing_zeros() as usize;
        at += distance;
        if distance < 32 || at >= range.end {
            return at;
        }
    }
}
