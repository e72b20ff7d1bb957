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
use fearless_simd::u8x64;

use super::Template;
use crate::rules::Cell;
use crate::simd::{below, load_words, positions, prefetch_ahead, shifted_words, store_words, vectorize};

/// The longest chunk. Every 16-bit offset lies within a mask, so a window needs no bounds check.
pub const LONGEST_CHUNK: usize = 60 << 10;

/// The bits of a mask that one unaligned load is sure to give.
pub const WINDOW: usize = 57;

/// Bit `i` is bit `i % 8` of byte `i / 8`, so a window can start at any byte.
pub type Mask = [u8; (1 << 16) / 8 + 192];

pub struct Masks {
    /// One for each of the template's bytes, end to end.
    of_bytes: Vec<u8>,
    /// The bytes of one of those.
    size: usize,
    pub dividers: Mask,
    pub gaps: Mask,
    /// Where the text starts that divides a pair's two numbers.
    pub middles: Mask,
    pub cell_ends: Mask,
    /// Where X or an empty cell starts, and where O or an empty cell does. Any cell is in one of them.
    pub not_o: Mask,
    pub not_x: Mask,
}

impl Default for Masks {
    fn default() -> Self {
        Self {
            of_bytes: Vec::new(),
            size: 0,
            dividers: [0; _],
            gaps: [0; _],
            middles: [0; _],
            cell_ends: [0; _],
            not_o: [0; _],
            not_x: [0; _],
        }
    }
}

impl Masks {
    /// Marks the first `length` bytes of `chunk`. No cell is marked after those.
    pub fn mark(&mut self, template: &Template, chunk: &[u8], length: usize) {
        let used = (length / 8 + 8).next_multiple_of(64);
        self.size = self.size.max(used + 128);
        self.of_bytes.resize(template.bytes.len() * self.size, 0);
        vectorize!(template.kernel, simd => self.mark_bytes(simd, &template.bytes, chunk));
        self.combine(template, used, length);
    }

    fn combine(&mut self, template: &Template, used: usize, length: usize) {
        vectorize!(template.kernel, simd => self.combine_with(simd, template, used, length));
    }

    /// Makes the first `used` bytes of the other masks from those of the bytes.
    #[inline(always)]
    fn combine_with<S: Simd>(&mut self, simd: S, template: &Template, used: usize, length: usize) {
        let (of_bytes, size) = (&self.of_bytes, self.size);
        let of_byte =
            |byte: &u8| &of_bytes[template.bytes.partition_point(|other| other < byte) * size..][..size];
        let middle = template.lists.as_ref().map_or(&[][..], |lists| &lists.middle);
        for (text, mask) in [
            (&template.divider[..], &mut self.dividers),
            (&template.gap, &mut self.gaps),
            (middle, &mut self.middles),
        ] {
            text.first().inspect(|first| mask[..used].copy_from_slice(&of_byte(first)[..used]));
            for (shift, byte) in text.iter().enumerate().skip(1) {
                keep_shifted(simd, &mut mask[..used], of_byte(byte), shift);
            }
        }
        if template.spellings.is_empty() {
            return;
        }
        self.cell_ends[..used + 128].fill(0);
        for byte in &template.cell_ends {
            self.cell_ends[..used + 128].iter_mut().zip(of_byte(byte)).for_each(|(ends, more)| *ends |= more);
        }

        self.not_o[..used].fill(0);
        self.not_x[..used].fill(0);
        let mut later = [(&[][..], 0); 32];
        for (text, cell) in &template.spellings {
            let mut masks = text
                .iter()
                .map(of_byte)
                .chain([&self.cell_ends[..]].into_iter().filter(|_| !template.gap.is_empty()));
            let (first, mut count) = (masks.next().unwrap_or_default(), 0);
            for mask in masks {
                count += 1;
                later[count - 1] = (&mask[count / 8..], count as u32 % 8);
            }
            for at in (0..used).step_by(64) {
                let mut starts = load_words(simd, first, at);
                for &(mask, shift) in &later[..count] {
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
        self.not_o[length.div_ceil(8)..used + 64].fill(0);
        self.not_x[length.div_ceil(8)..used + 64].fill(0);
    }

    /// Up to four bytes share a pass over the text, which saves loads and loop steps.
    #[inline(always)]
    fn mark_bytes<S: Simd>(&mut self, simd: S, bytes: &[u8], chunk: &[u8]) {
        for (bytes, masks) in bytes.chunks(4).zip(self.of_bytes.chunks_mut(4 * self.size)) {
            match *bytes {
                [a, b, c, d] => mark_each(simd, [a, b, c, d], chunk, masks),
                [a, b, c] => mark_each(simd, [a, b, c], chunk, masks),
                [a, b] => mark_each(simd, [a, b], chunk, masks),
                _ => mark_each(simd, [bytes[0]], chunk, masks),
            }
        }
    }
}

/// Fills the `masks` of some `bytes`, which lie end to end.
#[inline(always)]
fn mark_each<S: Simd, const N: usize>(simd: S, bytes: [u8; N], chunk: &[u8], masks: &mut [u8]) {
    let text = chunk.as_chunks::<64>().0;
    let mut masks = masks.chunks_exact_mut(masks.len() / N);
    let mut masks =
        bytes.map(|_| &mut masks.next().expect("each byte has a mask").as_chunks_mut::<8>().0[..text.len()]);
    for (index, text) in text.iter().enumerate() {
        prefetch_ahead(simd, text, chunk.len() / 2);
        let text = u8x64::from_slice(simd, text);
        for (mask, byte) in masks.iter_mut().zip(bytes) {
            mask[index] = positions(text, byte).to_le_bytes();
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

#[inline(always)]
pub fn word(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bytes[at..at + 8].try_into().expect("the slice has eight bytes"))
}

/// The bits of a mask from bit `at` on.
#[inline(always)]
pub fn window(mask: &Mask, at: usize) -> u64 {
    word(mask, below::<{ 1 << 16 }>(at) / 8) >> (at % 8)
}
