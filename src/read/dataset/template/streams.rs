//! A shortcut through the second stage for the commonest tables: a cell in each column, and no quotes.
//!
//! Taking the masks' bits at the starts of fields gives streams with one bit for each field. If every
//! record has as many fields, a board is the same stretch of each record's bits, and needs no cursor:
//!
//! ```text
//! text             7 , x , o , b \n 1 2 , o , b , x \n
//! starts a record  1   0   0   0    1     0   0   0
//! X or empty       0   1   0   1    0     0   1   1
//! O or empty       0   0   1   1    0     1   1   0
//! ```
//!
//! It takes a chunk whole or not at all. The steps take one that has anything else in it.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::masks::{Mask, Masks, WINDOW, window, word};
use super::steps::prefetch_later_chunk;
use super::{Framing, Step, Syntax, Template, Then};
use crate::batch::Span;
use crate::batch::bits::low_bits;
use crate::search::planes::plane_size;
use crate::simd::{are_among, below, by_low_nibble, deposit_bits, extract_bits, vectorize};

/// A row with no quotes and a cell in each of the board's columns: its fields, and which are cells.
pub struct BareRow {
    width: usize,
    cells: Range<usize>,
    /// The stream of first fields that whole records give.
    firsts: Vec<u8>,
    /// Each column that the job wants, with its slot.
    wanted: Vec<(usize, usize)>,
}

impl BareRow {
    /// `None` unless the steps are only fields and cells with the separator between them.
    pub fn of(template: &Template) -> Option<Self> {
        let &Template {
            ref steps,
            ref gap,
            framing: Framing { syntax, ref between, .. },
            chunk_size,
            kernel,
            ..
        } = template;
        let Syntax::Separated(separator) = syntax else { return None };
        let (mut width, mut cells, mut wanted) = (0, None::<Range<usize>>, Vec::new());
        for (index, Step { text, then }) in steps.iter().enumerate() {
            match then {
                _ if text[..] != [separator][..index.min(1)] => return None,
                // Another column stands among the cells.
                Then::Cells(_) if cells.as_ref().is_some_and(|cells| cells.end != width) => return None,
                Then::Cells(run) => {
                    width += run.len();
                    cells = Some(width - run.end..width);
                }
                Then::Field { slots } => {
                    wanted.extend(slots.iter().map(|&slot| (width, slot)));
                    width += 1;
                }
                Then::Moves | Then::Pattern(_) | Then::Nothing => return None,
            }
        }
        let cells =
            cells.filter(|_| *gap == [separator] && between.len() <= 2 && kernel.has_bit_extraction())?;
        let mut firsts = vec![0; chunk_size / 8 + 1];
        (0..chunk_size).step_by(width).for_each(|field| firsts[field / 8] |= 1 << (field % 8));
        // A wanted field is found in one window of the masks, which a row must fit even if it is a little longer.
        (wanted.is_empty() || template.usual_length + 8 <= WINDOW).then_some(Self {
            width,
            cells,
            firsts,
            wanted,
        })
    }

    /// Finds the wanted `fields` of whole records, given where those and the next one start. False if a record is
    /// too long for that.
    #[inline(always)]
    fn find_fields<S: Simd>(
        &self,
        simd: S,
        masks: &Masks,
        (starts, between): (&[u32], u32),
        fields: &mut [Span],
    ) -> bool {
        let mut longest = 0;
        for &(column, slot) in &self.wanted {
            let records =
                starts.iter().zip(&starts[1..]).map(|(&start, &next)| (start, next - between - start));
            for (fields, (start, length)) in fields.chunks_exact_mut(self.wanted.len()).zip(records) {
                // A bit for the byte before each field, and one for that after the last.
                let bounds = (window(&masks.gaps, start as usize) | 1 << (length % 64)) << 1 | 1;
                let both = deposit_bits(simd, 0b11 << column, bounds);
                fields[slot] = Span {
                    start: start + both.trailing_zeros(),
                    end: (start + 62).wrapping_sub(both.leading_zeros()),
                };
                longest = longest.max(length);
            }
        }
        longest as usize <= WINDOW
    }
}

/// Whether a field starts a record, is X or empty, and is O or empty.
pub struct Streams(Box<[Mask; 3]>);

impl Default for Streams {
    fn default() -> Self {
        Self(Box::new([[0; _]; 3]))
    }
}

impl Streams {
    /// Fills the `planes` and the wanted `fields` of the records of a `chunk`, given where those and the next one start.
    /// False, with the planes still clear, if one of them is not a [`BareRow`].
    pub fn read(
        &mut self,
        template: &Template,
        masks: &Masks,
        (chunk, starts): (&[u8], &[u32]),
        planes: &mut [u8],
        fields: &mut [Span],
    ) -> bool {
        let (Some(row), &[_, .., length]) = (&template.bare_row, starts) else { return false };
        let between = template.framing.between.len() as u32;
        let is_read = vectorize!(template.kernel, simd => {
            self.read_boards(simd, (template, row), masks, (chunk, length as usize), planes)
                && row.find_fields(simd, masks, (starts, between), fields)
        });
        if !is_read {
            planes.fill(0);
        }
        is_read
    }

    #[inline(always)]
    fn read_boards<S: Simd>(
        &mut self,
        simd: S,
        (template, row): (&Template, &BareRow),
        masks: &Masks,
        (chunk, length): (&[u8], usize),
        planes: &mut [u8],
    ) -> bool {
        let (size, between) = (plane_size(template.side), template.framing.between.len());
        let (width, cells, records) = (row.width, row.cells.clone(), planes.len() / (2 * size));
        let fields = records * width;
        if count_quotes_and_line_ends(simd, chunk, length) != records * between
            || self.gather(simd, masks, (chunk, length), between) != fields
        {
            return false;
        }
        // A record has nine fields or more, so the last one starts before the last byte of the stream.
        let [is_first, not_o, not_x] = &*self.0;
        if is_first[..fields / 8] != row.firsts[..fields / 8] {
            return false;
        }
        let mut known = u64::MAX;
        if size == 2 {
            let (all, mut at) = (low_bits(cells.len()), cells.start);
            // Narrow rows are taken two at a time, each to a 32-bit lane.
            let (pairs, rest) =
                planes.split_at_mut(if width + cells.len() <= WINDOW { records / 2 * 8 } else { 0 });
            let (both, lanes) = (all | all << (width % 64), all | all << 32);
            for pair in pairs.as_chunks_mut::<8>().0 {
                let (not_o, not_x) = (window(not_o, at), window(not_x, at));
                known &= not_o | not_x | !both;
                let xs = deposit_bits(simd, extract_bits(simd, not_x, both), lanes);
                let os = deposit_bits(simd, extract_bits(simd, not_o, both), lanes << 16);
                *pair = ((xs | os) ^ (lanes | lanes << 16)).to_le_bytes();
                at += 2 * width;
            }
            for planes in rest.as_chunks_mut::<4>().0 {
                let (not_o, not_x) = (window(not_o, at), window(not_x, at));
                known &= not_o | not_x | !all;
                *planes = ((!not_x & all | (!not_o & all) << 16) as u32).to_le_bytes();
                at += width;
            }
            return known == u64::MAX;
        }
        for (record, planes) in planes.chunks_exact_mut(2 * size).enumerate() {
            let (xs, os) = planes.split_at_mut(size);
            // Seven bytes at a time, since that is what a window is sure to hold.
            for (byte, first) in (0..size).step_by(7).zip(cells.clone().step_by(56)) {
                let (at, all) = (record * width + first, low_bits((cells.end - first).min(56)));
                let (not_o, not_x) = (window(not_o, at), window(not_x, at));
                known &= not_o | not_x | !all;
                put(xs, byte, !not_x & all);
                put(os, byte, !not_o & all);
            }
        }
        known == u64::MAX
    }

    /// Makes the streams for the first `length` bytes, and returns the number of fields.
    #[inline(always)]
    fn gather<S: Simd>(
        &mut self,
        simd: S,
        masks: &Masks,
        (chunk, length): (&[u8], usize),
        between: usize,
    ) -> usize {
        // A round takes seven bytes of each mask. So its bits always fit a word beside those left from the last round.
        const ROUND: usize = 56;
        let streams = &mut *self.0;
        let (mut fields, mut unfinished, mut carried) = (0, [0; 3], [0, 1]);
        for at in (0..length).step_by(ROUND) {
            prefetch_later_chunk(simd, chunk, at);
            let of = |mask: &Mask| word(mask, below::<{ 1 << 16 }>(at) / 8);
            let (gaps, firsts) =
                (of(&masks.gaps) << 1 | carried[0], of(&masks.dividers) << between | carried[1]);
            let starts = (gaps | firsts) & low_bits((length - at).min(ROUND));
            carried = [gaps >> ROUND, firsts >> ROUND];
            let (byte, used, count) =
                (below::<{ 1 << 16 }>(fields) / 8, fields % 8, starts.count_ones() as usize);
            for ((stream, last), bits) in
                streams.iter_mut().zip(&mut unfinished).zip([firsts, of(&masks.not_o), of(&masks.not_x)])
            {
                let bits = *last | extract_bits(simd, bits, starts) << used;
                stream[byte..byte + 8].copy_from_slice(&bits.to_le_bytes());
                *last = bits >> ((used + count) & ROUND);
            }
            fields += count;
        }
        fields
    }
}

/// Writes as much of `bits` as the plane has room for.
#[inline(always)]
fn put(plane: &mut [u8], at: usize, bits: u64) {
    match plane[at..].first_chunk_mut() {
        Some(bytes) => *bytes = bits.to_le_bytes(),
        None => plane[at..].iter_mut().zip(bits.to_le_bytes()).for_each(|(slot, byte)| *slot = byte),
    }
}

#[inline(always)]
fn count_quotes_and_line_ends<S: Simd>(simd: S, chunk: &[u8], length: usize) -> usize {
    let (mut count, mut last) = (0, 0);
    for bytes in &chunk.as_chunks::<64>().0[..=length / 64] {
        let bytes = u8x64::from_slice(simd, bytes);
        last = are_among(simd, bytes, &const { by_low_nibble(b"\"\r\n") }).to_bitmask();
        count += last.count_ones();
    }
    (count - (last >> (length % 64)).count_ones()) as usize
}
