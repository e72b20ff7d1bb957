//! Random choices that are the same on every machine and in every release.

use std::ops::RangeInclusive;

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// Everything comes from `next_u64`, the one output that the generator's versions agree on.
pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    /// Each block of a seed's stream has its own dice, so it can be made without those before it.
    pub fn new(seed: u64, block: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(SplitMix64::seed_from_u64(seed).next_u64() ^ block))
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    #[inline]
    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    #[inline]
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Bits of which `eighths` in eight are set, for `eighths` up to 8.
    #[inline]
    pub fn sparse_bits(&mut self, eighths: u64) -> u64 {
        // Each binary digit of the share halves the bits so far, and if it is 1 adds a half.
        let mask = |digit: u64| (eighths >> digit & 1).wrapping_neg();
        (0..3).fold(0, |bits, digit| {
            let half = self.bits();
            bits & half | mask(digit) & !half
        }) | mask(3)
    }
}
