//! A set of cells as a bit string, with rows `n + 1` bits apart so that no run wraps round an edge.

/// Storage for the bits. The puzzle's sizes fit a few registers; larger boards need the heap.
pub trait Words: Clone + AsRef<[u64]> + AsMut<[u64]> {
    /// Whether a shift can be a word or more.
    const SHIFTS_FAR: bool;

    fn zeros(bits: usize) -> Self;
}

pub type FewWords = [u64; 3];

/// The largest side that fits [`FewWords`], with every shift less than a word.
pub const FEW_WORDS_SIDE: usize = 12;

impl Words for FewWords {
    const SHIFTS_FAR: bool = false;

    fn zeros(_bits: usize) -> Self {
        [0; 3]
    }
}

impl Words for Vec<u64> {
    const SHIFTS_FAR: bool = true;

    fn zeros(bits: usize) -> Self {
        vec![0; bits.div_ceil(64)]
    }
}

#[derive(Clone)]
pub struct Plane<W>(W);

impl<W: Words> Plane<W> {
    pub fn empty(side: usize) -> Self {
        Self(W::zeros(side * (side + 1)))
    }

    /// Each row repeats the 64 bits that `pattern` gives for it.
    #[inline]
    pub fn from_rows(side: usize, pattern: impl Fn(usize) -> u64) -> Self {
        let mut plane = Self::empty(side);
        let words = plane.0.as_mut();
        for row in 0..side {
            for column in (0..side).step_by(64) {
                let bits = pattern(row) & u64::MAX >> (64 - (side - column).min(64));
                let at = row * (side + 1) + column;
                words[at / 64] |= bits << (at % 64);
                if let Some(next) = words.get_mut(at / 64 + 1) {
                    *next |= bits >> 1 >> (63 - at % 64);
                }
            }
        }
        plane
    }

    /// A plane of the same size whose word `i` is `word(i)`.
    #[inline(always)]
    pub fn map(&self, mut word: impl FnMut(usize) -> u64) -> Self {
        let mut plane = self.clone();
        plane.0.as_mut().iter_mut().enumerate().for_each(|(index, slot)| *slot = word(index));
        plane
    }

    /// Word `index`, or 0 outside the plane.
    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        self.0.as_ref().get(index).copied().unwrap_or(0)
    }

    /// Word `index` of the plane with every cell moved `shift` towards the start.
    #[inline(always)]
    pub fn word_ahead(&self, index: usize, shift: usize) -> u64 {
        let (index, bits) = (if W::SHIFTS_FAR { index + shift / 64 } else { index }, shift % 64);
        self.word(index) >> bits | self.word(index + 1) << 1 << (63 - bits)
    }

    /// Word `index` of the plane with every cell moved `shift` towards the end.
    #[inline(always)]
    pub fn word_behind(&self, index: usize, shift: usize) -> u64 {
        let (index, bits) = (if W::SHIFTS_FAR { index.wrapping_sub(shift / 64) } else { index }, shift % 64);
        self.word(index) << bits | self.word(index.wrapping_sub(1)) >> 1 >> (63 - bits)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.as_ref().iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn has(&self, at: usize) -> bool {
        self.word(at / 64) >> (at % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn set(&mut self, at: usize, value: bool) {
        let word = &mut self.0.as_mut()[at / 64];
        *word = *word & !(1 << (at % 64)) | u64::from(value) << (at % 64);
    }
}
