//! A shortcut through both stages for short records that all have one length, such as `XO..X..O.,4`.
//!
//! Their places are known, so nothing is searched for. Two records at a time are compared with a [`pattern`](super::pattern)
//! that covers all their bytes. In a field outside the board, any printable byte matches but a space, a quote or the separator.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64};

use super::steps::prefetch_later_chunk;
use super::{Example, Framing, OtherField, Syntax};
use crate::batch::Span;
use crate::batch::bits::low_bits;
use crate::simd::{Kernel, deposit_bits, extract_bits, vectorize};

/// The text of two records.
pub struct Twins {
    /// When all cells are X, O and empty.
    boards: [[u8; 64]; 3],
    /// A byte matches too if it lies above this one, and is not the `separator`.
    floors: [u8; 64],
    separator: u8,
    /// A bit for the byte that tells each cell.
    places: u64,
    /// The bytes of one record, with the text between two.
    pub length: usize,
    others: Vec<OtherField>,
}

impl Twins {
    /// `None` unless two records like the `model` fit a vector, and the spellings of a `cell` differ in one byte.
    pub fn of(model: &Example<'_>, cell: [&[u8]; 3], framing: &Framing) -> Option<Self> {
        let length = model.text.len() + framing.between.len();
        let separator = match framing.syntax {
            Syntax::Separated(separator) => separator,
            _ => model.others.is_empty().then_some(0)?,
        };
        let mut differences =
            (0..cell[0].len()).filter(|&at| cell.iter().any(|text| text[at] != cell[0][at]));
        let place = differences
            .next()
            .filter(|_| differences.next().is_none() && length <= 32 && model.cells.len() <= 16)?;
        let mut twins = Self {
            boards: [[0; 64]; 3],
            floors: [i8::MAX as u8; 64],
            separator,
            places: 0,
            length,
            others: model.others.clone(),
        };
        for start in [0, length] {
            let moved = |range: &Range<usize>| start + range.start..start + range.end;
            for (board, cell) in twins.boards.iter_mut().zip(cell) {
                board[start..][..length].copy_from_slice(&[model.text, &framing.between].concat());
                model.cells.iter().for_each(|[_, outer]| board[moved(outer)].copy_from_slice(cell));
                model.others.iter().for_each(|other| board[moved(&other.range)].fill(b'0'));
            }
            model.others.iter().for_each(|other| twins.floors[moved(&other.range)].fill(b'"'));
            model.cells.iter().for_each(|[_, outer]| twins.places |= 1 << (start + outer.start + place));
        }
        (separator != b'0').then_some(twins)
    }

    /// Sets `planes` to those of the records that match from the start of `text` on, and says how many those are.
    /// All lie in the first `length` bytes.
    pub fn read(&self, kernel: Kernel, (text, length): (&[u8], usize), planes: &mut Vec<u8>) -> usize {
        planes.resize(length / (2 * self.length) * 8, 0);
        let pairs = vectorize!(kernel, simd => match self.length {
            ..=16 => self.read_with::<_, 32>(simd, text, planes.as_chunks_mut().0),
            _ => self.read_with::<_, 64>(simd, text, planes.as_chunks_mut().0),
        });
        planes.truncate(8 * pairs);
        2 * pairs
    }

    #[inline(always)]
    fn read_with<S: Simd, const WIDTH: usize>(&self, simd: S, text: &[u8], planes: &mut [[u8; 8]]) -> usize {
        let Self { boards: [xs, os, empty], floors, separator, places, length, .. } = *self;
        // X's cells of both records go to the low halves of two 32-bit lanes.
        let (used, lanes) =
            (low_bits(2 * length), low_bits(places.count_ones() as usize / 2) * (1 << 32 | 1));
        for (index, both) in planes.iter_mut().enumerate() {
            let at = 2 * length * index;
            prefetch_later_chunk(simd, text, at);
            macro_rules! likenesses {
                ($vector:ident) => {{
                    let text = $vector::from_slice(simd, &text[at..at + WIDTH]);
                    let is_high =
                        text.cast_signed().simd_gt($vector::from_slice(simd, &floors[..WIDTH]).cast_signed());
                    let empty = text.simd_eq($vector::from_slice(simd, &empty[..WIDTH]))
                        | is_high & !text.simd_eq(separator);
                    [
                        (text.simd_eq($vector::from_slice(simd, &xs[..WIDTH])) | empty).to_bitmask(),
                        (text.simd_eq($vector::from_slice(simd, &os[..WIDTH])) | empty).to_bitmask(),
                    ]
                }};
            }
            let [not_o, not_x] = if WIDTH == 32 { likenesses!(u8x32) } else { likenesses!(u8x64) };
            if !(not_o | not_x) & used != 0 {
                return index;
            }
            let xs = deposit_bits(simd, extract_bits(simd, not_x, places), lanes);
            let os = deposit_bits(simd, extract_bits(simd, not_o, places), lanes << 16);
            *both = ((xs | os) ^ (lanes | lanes << 16)).to_le_bytes();
        }
        planes.len()
    }

    /// Sets the `wanted` fields of each record.
    pub fn find_fields(&self, wanted: usize, fields: &mut [Span]) {
        for (range, &slot) in
            self.others.iter().flat_map(|other| other.slots.iter().map(|slot| (&other.range, slot)))
        {
            for (index, fields) in fields.chunks_exact_mut(wanted).enumerate() {
                fields[slot] = Span::new(index * self.length + range.start..index * self.length + range.end);
            }
        }
    }
}
