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
use fearless_simd::u8x16;

use super::fields::skip_fields;
use super::lists::{ListSyntax, Lists};
use super::masks::{Masks, window};
use super::streams::Streams;
use super::{Step, Template, Then};
use crate::batch::Span;
use crate::batch::bits::low_bits;
use crate::search::planes::plane_size;
use crate::simd::{
    Kernel, PREFETCH_DISTANCE, deposit_bits, extract_few_bits, find_nearby, prefetch_ahead, vectorize,
};

#[derive(Default)]
pub struct Cursors {
    /// Where each record starts, and the one after the last.
    pub starts: Vec<u32>,
    count: usize,
    cursors: Vec<u32>,
    /// For each record, 1 if it has not matched.
    mismatches: Vec<u8>,
    streams: Streams,
    pub planes: Vec<u8>,
    /// Made for the first chunk of games.
    pub lists: Option<Box<Lists>>,
    pub fields: Vec<Span>,
}

/// The fixed text of a step.
#[derive(Clone, Copy)]
pub struct Fixed {
    bytes: [u8; Self::LONGEST],
    used: u64,
    pub length: usize,
}

impl Fixed {
    pub const LONGEST: usize = 16;

    fn new(text: &[u8]) -> Self {
        let mut bytes = [0; _];
        bytes[..text.len()].copy_from_slice(text);
        Self { bytes, used: low_bits(text.len()), length: text.len() }
    }

    /// Not 0 if the text at `at` differs.
    #[inline(always)]
    pub fn mismatch<S: Simd>(self, simd: S, text: &[u8], at: usize) -> u64 {
        !u8x16::from_slice(simd, &text[at..at + 16]).simd_eq(u8x16::load_array(simd, self.bytes)).to_bitmask()
            & self.used
    }
}

/// Asks for the text two small chunks on. The first stage alone is too quick to hide the wait for it.
#[inline(always)]
pub fn prefetch_later_chunk<S: Simd>(simd: S, text: &[u8], at: usize) {
    prefetch_ahead(simd, text, at + (16 << 10) - PREFETCH_DISTANCE);
}

/// The cursor after a step that ends at `end`. `failed` is the chunk's end.
#[inline(always)]
pub fn moved(mismatch: u64, end: usize, failed: usize) -> u32 {
    select_unpredictable(mismatch == 0, end.min(failed), failed) as u32
}

impl Cursors {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn start(&self, row: usize) -> usize {
        self.starts[row] as usize
    }

    pub fn has_matched(&self, row: usize) -> bool {
        self.mismatches[row] == 0
    }

    pub fn first_match(&self, from: usize) -> usize {
        find_nearby(&self.mismatches, from, [0]).unwrap_or(self.count)
    }

    pub fn first_mismatch(&self, from: usize) -> usize {
        find_nearby(&self.mismatches, from, [1]).unwrap_or(self.count)
    }

    /// Takes the place of [`Self::find`] and [`Self::follow`] for the first records of a chunk, if enough have one length.
    pub fn read_twins(&mut self, template: &Template, text: &[u8], length: usize) -> bool {
        const FEWEST: usize = 16;
        let Some(twins) = &template.twins else { return false };
        self.count = twins.read(template.kernel, (text, length), &mut self.planes);
        if self.count < FEWEST {
            return false;
        }
        self.starts.resize(self.starts.len().max(self.count + 1), 0);
        let mut next = 0;
        self.starts[..=self.count].fill_with(|| {
            next += twins.length as u32;
            next - twins.length as u32
        });
        self.fields.resize(self.count * template.wanted, Span::default());
        twins.find_fields(template.wanted, &mut self.fields);
        self.cursors.clear();
        self.find_mismatches(template, text);
        true
    }

    /// Finds the records that end in the first `length` bytes.
    pub fn find(&mut self, masks: &Masks, template: &Template, length: usize) {
        let to_start = (template.framing.context.0 + template.framing.between.len()) as u32;
        self.starts.resize(self.starts.len().max(length + 80), 0);
        let dividers = &masks.dividers.as_chunks().0[..length.div_ceil(64)];
        let is_sparse = template.usual_length > 200 * template.dividers_per_record;
        let found = vectorize!(template.kernel, _simd => match is_sparse {
            true => list_bits::<true>(dividers, to_start, &mut self.starts[1..]),
            false => list_bits::<false>(dividers, to_start, &mut self.starts[1..]),
        });
        self.count = self.starts[..=found].iter().rposition(|&start| start as usize <= length).unwrap_or(0);
        if template.dividers_per_record > 1 {
            self.count /= template.dividers_per_record;
            (1..=self.count)
                .for_each(|row| self.starts[row] = self.starts[row * template.dividers_per_record]);
        }
    }

    /// Takes the records through the template. `failed` is where the chunk ends.
    pub fn follow(&mut self, masks: &Masks, template: &Template, text: &[u8], failed: usize) {
        let kernel = template.kernel;
        self.planes.clear();
        self.planes.resize(self.count * 2 * plane_size(template.side), 0);
        self.cursors.clear();
        if let Some(syntax) = template.lists.as_ref().filter(|_| self.count > 0) {
            self.lists.get_or_insert_default().find(
                kernel,
                (syntax, template.gap.len()),
                masks,
                text,
                failed,
            );
        }
        self.fields.resize(self.count * template.wanted, Span::default());
        let starts = &self.starts[..=self.count];
        if !self.streams.read(template, masks, (text, starts), &mut self.planes, &mut self.fields) {
            self.cursors.extend(&starts[..self.count]);
            template.steps.iter().for_each(|step| self.take_step(step, masks, template, text, failed));
        }
        self.find_mismatches(template, text);
    }

    /// Records that took a shortcut have no cursors, and have matched.
    fn find_mismatches(&mut self, template: &Template, text: &[u8]) {
        let Self { starts, count, cursors, mismatches, planes, .. } = self;
        let (between, size) = (template.framing.between.len() as u32, 2 * plane_size(template.side));
        vectorize!(template.kernel, _simd => {
            mismatches.clear();
            mismatches.extend(cursors.iter().zip(&starts[1..]).map(move |(cursor, &next)| u8::from(cursor + between != next)));
            mismatches.resize(*count, 0);
            // Two kinds of record match, and are still for the forgiving parser to decide on.
            if matches!(&template.steps[0], Step { text, then: Then::Field { .. } } if text.is_empty()) {
                for (mismatch, &start) in mismatches.iter_mut().zip(&*starts) {
                    *mismatch |= u8::from(template.starts_comment[usize::from(text[start as usize])]);
                }
            }
            if template.framing.doubts_empty_boards && size == 4 {
                for (mismatch, &planes) in mismatches.iter_mut().zip(planes.as_chunks::<4>().0) {
                    *mismatch |= u8::from(planes == [0; 4]);
                }
            } else if template.framing.doubts_empty_boards {
                for (mismatch, planes) in mismatches.iter_mut().zip(planes.chunks_exact(size)) {
                    *mismatch |= u8::from(planes.iter().all(|&byte| byte == 0));
                }
            }
        });
    }

    fn take_step(&mut self, step: &Step, masks: &Masks, template: &Template, text: &[u8], failed: usize) {
        let fixed = Fixed::new(&step.text);
        match &step.then {
            Then::Nothing => {
                for cursor in &mut self.cursors {
                    let at = *cursor as usize;
                    *cursor =
                        moved(fixed.mismatch(Kernel::baseline_token(), text, at), at + fixed.length, failed);
                }
            }
            Then::Pattern(pattern) => pattern.follow(template.kernel, self, template.side, text, failed),
            Then::Cells(cells) => {
                CellStep { masks, text, fixed, failed, cells: cells.clone(), gap: template.gap.len() }
                    .follow(self, template);
            }
            Then::Moves => {
                template
                    .lists
                    .iter()
                    .for_each(|syntax| self.read_moves(template.kernel, syntax, fixed, text, failed));
            }
            Then::Field { slots } => {
                for &slot in slots {
                    for (fields, cursor) in self.fields.chunks_exact_mut(template.wanted).zip(&self.cursors) {
                        fields[slot].start = cursor + fixed.length as u32;
                    }
                }
                skip_fields(
                    template.kernel,
                    &mut self.cursors,
                    (template.framing.syntax, !slots.is_empty()),
                    fixed,
                    text,
                    failed,
                );
                for &slot in slots {
                    for (fields, &cursor) in self.fields.chunks_exact_mut(template.wanted).zip(&self.cursors)
                    {
                        fields[slot].end = cursor;
                    }
                }
            }
        }
    }

    fn read_moves(&mut self, kernel: Kernel, syntax: &ListSyntax, fixed: Fixed, text: &[u8], failed: usize) {
        let Some(lists) = &mut self.lists else { return };
        vectorize!(kernel, simd => read_moves(simd, (&mut self.cursors, lists), syntax, fixed, text, failed));
    }

    /// Adds cells to each record's planes, from `first_cell` on and within one word. Given the record's cursor,
    /// `read` moves it on, and gives the bits of X and of O.
    #[inline(always)]
    pub fn add_cells(&mut self, side: usize, first_cell: usize, read: impl Fn(&mut u32) -> (u64, u64)) {
        let size = plane_size(side);
        if size == 2 {
            for (cursor, planes) in self.cursors.iter_mut().zip(self.planes.as_chunks_mut::<4>().0) {
                let (xs, os) = read(cursor);
                *planes =
                    (u32::from_le_bytes(*planes) | ((xs | os << 16) as u32) << first_cell).to_le_bytes();
            }
            return;
        }
        let boards = self.planes.as_chunks_mut::<8>().0.chunks_exact_mut(size / 4);
        for (cursor, words) in self.cursors.iter_mut().zip(boards) {
            let (xs, os) = read(cursor);
            for (word, bits) in [(first_cell / 64, xs), (size / 8 + first_cell / 64, os)] {
                words[word] = (u64::from_le_bytes(words[word]) | bits << (first_cell % 64)).to_le_bytes();
            }
        }
    }
}

/// Writes the place of each bit, plus `offset`, and says how many there are. It needs room for four more.
#[inline(always)]
fn list_bits<const IS_SPARSE: bool>(words: &[[u8; 8]], offset: u32, places: &mut [u32]) -> usize {
    let mut end = 0;
    for (index, &bits) in words.iter().enumerate() {
        let (mut bits, mut at) = (u64::from_le_bytes(bits), end);
        if IS_SPARSE && bits == 0 {
            continue;
        }
        end += bits.count_ones() as usize;
        // Writing four whether or not there are that many keeps the branch predictable.
        loop {
            for place in &mut places[at..at + 4] {
                *place = 64 * index as u32 + offset + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
            at += 4;
            if bits == 0 {
                break;
            }
        }
    }
    end
}

#[inline(always)]
fn read_moves<S: Simd>(
    simd: S,
    (cursors, lists): (&mut [u32], &mut Lists),
    syntax: &ListSyntax,
    fixed: Fixed,
    text: &[u8],
    failed: usize,
) {
    lists.games.clear();
    for cursor in &mut *cursors {
        let (game, mut end) = lists.list_at(*cursor as usize + fixed.length, failed);
        if let Some(padding) = &syntax.padding {
            end = padding.end(simd, text, (end, failed), game.len());
        }
        *cursor = moved(fixed.mismatch(simd, text, *cursor as usize), end, failed);
        lists.games.push(game);
    }
    syntax.search.judge(simd, &lists.cells, &lists.games, &mut lists.flags);
    for (cursor, flags) in cursors.iter_mut().zip(&lists.flags) {
        *cursor = select_unpredictable(flags.is_valid(), *cursor, failed as u32);
    }
}

struct CellStep<'a> {
    masks: &'a Masks,
    text: &'a [u8],
    fixed: Fixed,
    failed: usize,
    cells: Range<usize>,
    gap: usize,
}

impl CellStep<'_> {
    fn follow(self, rows: &mut Cursors, template: &Template) {
        vectorize!(template.kernel, simd => match (self.fixed.length > 0, self.gap > 0) {
            (false, false) => self.follow_with::<_, false, false>(simd, rows, template.side),
            (false, true) => self.follow_with::<_, false, true>(simd, rows, template.side),
            (true, false) => self.follow_with::<_, true, false>(simd, rows, template.side),
            (true, true) => self.follow_with::<_, true, true>(simd, rows, template.side),
        });
    }

    #[inline(always)]
    fn follow_with<S: Simd, const HAS_TEXT: bool, const HAS_GAPS: bool>(
        self,
        simd: S,
        rows: &mut Cursors,
        side: usize,
    ) {
        rows.add_cells(
            side,
            self.cells.start,
            #[inline(always)]
            |cursor| self.read::<S, HAS_TEXT, HAS_GAPS>(simd, cursor),
        );
    }

    /// The bits of X and of O among one record's cells.
    #[inline(always)]
    fn read<S: Simd, const HAS_TEXT: bool, const HAS_GAPS: bool>(
        &self,
        simd: S,
        cursor: &mut u32,
    ) -> (u64, u64) {
        let (mut at, mut mismatch, all) = (*cursor as usize, 0, low_bits(self.cells.len()));
        prefetch_later_chunk(simd, self.text, at);
        if HAS_TEXT {
            mismatch = self.fixed.mismatch(simd, self.text, at);
            at += self.fixed.length;
        }
        let (mut not_o, mut not_x) = (window(&self.masks.not_o, at), window(&self.masks.not_x, at));
        if HAS_GAPS {
            let ends = window(&self.masks.cell_ends, at);
            let inner_ends = deposit_bits(simd, all >> 1, ends);
            let starts = inner_ends << self.gap | 1;
            mismatch |= inner_ends & !window(&self.masks.gaps, at);
            not_o = extract_few_bits(simd, not_o, starts);
            not_x = extract_few_bits(simd, not_x, starts);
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
