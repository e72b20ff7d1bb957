//! A growing string of bits.

use std::hint::select_unpredictable;

/// Bit `i` is bit `i % 64` of word `i / 64`. The word that holds the end is zero from there up;
/// later words hold anything, but one of them always exists.
pub struct Bits {
    words: Vec<u64>,
    len: usize,
}

impl Default for Bits {
    fn default() -> Self {
        Self { words: vec![0; 2], len: 0 }
    }
}

impl Bits {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = len;
        self.words[len / 64] &= low_bits(len % 64);
    }

    /// Adds the `count` low bits of `bits`, whose other bits must be zero.
    #[inline(always)]
    pub fn push(&mut self, bits: u64, count: usize) {
        let (index, used) = (self.len / 64, self.len % 64);
        let words = self.words_from(index, 3);
        words[0] |= bits << used;
        words[1] = overflow(bits, used);
        self.len += count;
    }

    /// Replaces the string with what is pushed to the writer, at most `most` bits.
    #[inline(always)]
    pub fn rewrite(&mut self, most: usize) -> Writer<'_> {
        self.words_from(0, most / 64 + 3);
        Writer { words: &mut self.words, len: 0, last: 0, final_len: &mut self.len }
    }

    pub fn extend(&mut self, other: &Self) {
        let (index, used) = (self.len / 64, self.len % 64);
        let source = &other.words[..=other.len / 64];
        let words = self.words_from(index, source.len() + 2);
        words[0] |= source[0] << used;
        for (word, pair) in words[1..].iter_mut().zip(source.windows(2)) {
            *word = overflow(pair[0], used) | pair[1] << used;
        }
        words[source.len()] = overflow(source[source.len() - 1], used);
        self.len += other.len;
    }

    /// The 64 bits from `start` on. Those past the end hold anything.
    #[inline(always)]
    pub fn window(&self, start: usize) -> u64 {
        let (pair, skipped) = (&self.words[start / 64..start / 64 + 2], start % 64);
        pair[0] >> skipped | pair[1] << 1 << (63 - skipped)
    }

    #[inline(always)]
    fn words_from(&mut self, index: usize, count: usize) -> &mut [u64] {
        if self.words.len() < index + count {
            self.words.resize(index + count + 64, 0);
        }
        &mut self.words[index..index + count]
    }
}

/// Pushes like [`Bits::push`], but keeps its place in registers.
pub struct Writer<'b> {
    words: &'b mut [u64],
    len: usize,
    last: u64,
    final_len: &'b mut usize,
}

impl Writer<'_> {
    #[inline(always)]
    pub fn push(&mut self, bits: u64, count: usize) {
        let used = self.len % 64;
        let word = self.last | bits << used;
        self.words[self.len / 64] = word;
        self.last = select_unpredictable(used + count < 64, word, overflow(bits, used));
        self.len += count;
    }

    #[inline(always)]
    pub fn finish(self) {
        self.words[self.len / 64] = self.last;
        *self.final_len = self.len;
    }
}

/// What `bits << shift` loses.
#[inline(always)]
fn overflow(bits: u64, shift: usize) -> u64 {
    bits >> 1 >> (63 - shift)
}

#[inline(always)]
pub fn low_bits(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}
