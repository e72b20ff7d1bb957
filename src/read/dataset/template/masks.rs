//! The first stage: bit strings with a bit for each byte of a chunk.
//!
//! Each byte that the template uses gets a mask. A spelling starts wherever the masks of its bytes,
//! shifted, line up, and a byte that can end a cell follows. With the first byte on the left:
//!
//! ```text
//! text                  1 , - 1 , 0 , 1 1 ,
//! `-`                   0 0 1 0 0 0 0 0 0 0
//! `1`, shifted by 1     0 0 1 0 0 0 1 1 0 0
//! ends, shifted by 2    0 0 1 0 1 0 0 1 0 0
//! `-1` starts           0 0 1 0 0 0 0 0 0 0
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use super::Template;
use crate::rules::Cell;
use crate::simd::{load_words, positions, prefetch_ahead, shifted_words, store_words};

/// Bit `i` of a mask is bit `i % 8` of its byte `i / 8`, so a window can start at any byte.
#[derive(Default)]
pub struct Masks {
    /// One for each of the template's bytes, end to end.
    of_bytes: Vec<u8>,
    /// The bytes of one mask.
    size: usize,
    pub dividers: Vec<u8>,
    pub gaps: Vec<u8>,
    pub cell_ends: Vec<u8>,
    /// Where X or an empty cell starts, and where O or an empty cell does. Any cell is in one of them.
    pub not_o: Vec<u8>,
    pub not_x: Vec<u8>,
}

impl Masks {
    /// The bits are right for the first `length` bytes of `chunk`, and 64 more.
    #[inline(always)]
    pub fn mark<S: Simd>(&mut self, simd: S, template: &Template, chunk: &[u8], length: usize) {
        let used = (length / 8 + 8).next_multiple_of(64);
        self.size = self.size.max(used + 128);
        self.of_bytes.resize(template.bytes.len() * self.size, 0);
        for mask in
            [&mut self.dividers, &mut self.gaps, &mut self.cell_ends, &mut self.not_o, &mut self.not_x]
        {
            mask.resize(self.size, 0);
        }
        self.mark_bytes(simd, &template.bytes, chunk);

        let (of_bytes, size) = (&self.of_bytes, self.size);
        let of_byte =
            |byte: &u8| &of_bytes[template.bytes.partition_point(|other| other < byte) * size..][..size];
        let all = u64x8::splat(simd, u64::MAX);
        for (text, mask) in [(&template.divider, &mut self.dividers), (&template.gap, &mut self.gaps)] {
            (0..used).step_by(64).for_each(|at| mask[at..at + 64].fill(0xff));
            for (shift, byte) in text.iter().enumerate() {
                keep_shifted(simd, &mut mask[..used], of_byte(byte), shift);
            }
        }
        self.cell_ends.fill(if template.gap.is_empty() { 0xff } else { 0 });
        for byte in &template.cell_ends {
            self.cell_ends.iter_mut().zip(of_byte(byte)).for_each(|(ends, more)| *ends |= more);
        }

        self.not_o.fill(0);
        self.not_x.fill(0);
        let mut sources = [(&[][..], 0); 32];
        for (text, cell) in &template.spellings {
            let bytes = text.iter().map(of_byte).chain([&self.cell_ends[..]]);
            for (shift, (source, mask)) in sources.iter_mut().zip(bytes).enumerate() {
                *source = (&mask[shift / 8..], shift as u32 % 8);
            }
            for at in (0..used).step_by(64) {
                let mut starts = all;
                for &(mask, shift) in &sources[..=text.len()] {
                    starts &= shifted_words(simd, mask, at, shift);
                }
                if *cell != Cell::O {
                    store_words(starts | load_words(simd, &self.not_o, at), &mut self.not_o, at);
                }
                if *cell != Cell::X {
                    store_words(starts | load_words(simd, &self.not_x, at), &mut self.not_x, at);
                }
            }
        }
    }

    /// Two bytes share a pass over the text, which saves loads and loop steps.
    #[inline(always)]
    fn mark_bytes<S: Simd>(&mut self, simd: S, bytes: &[u8], chunk: &[u8]) {
        let text = chunk.as_chunks::<64>().0;
        for (pair, masks) in bytes.chunks(2).zip(self.of_bytes.chunks_mut(2 * self.size)) {
            let (first, second) = masks.split_at_mut(self.size);
            let (first, second) = (first.as_chunks_mut::<8>().0, second.as_chunks_mut::<8>().0);
            if let [one, other] = *pair {
                for ((text, first), second) in text.iter().zip(first).zip(second) {
                    prefetch_ahead(simd, text, chunk.len() / 2);
                    let text = u8x64::from_slice(simd, text);
                    *first = positions(text, one).to_le_bytes();
                    *second = positions(text, other).to_le_bytes();
                }
            } else {
                for (text, first) in text.iter().zip(first) {
                    *first = positions(u8x64::from_slice(simd, text), pair[0]).to_le_bytes();
                }
            }
        }
    }
}

/// `mask &= other >> shift`.
#[inline(always)]
fn keep_shifted<S: Simd>(simd: S, mask: &mut [u8], other: &[u8], shift: usize) {
    for at in (0..mask.len()).step_by(64) {
        let kept = load_words(simd, mask, at) & shifted_words(simd, other, at + shift / 8, shift as u32 % 8);
        store_words(kept, mask, at);
    }
}
