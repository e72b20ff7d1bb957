//! Seeded choices, so that a failure repeats.

use std::ops::RangeInclusive;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub struct Dice(SplitMix64);

impl Dice {
    /// One for each case of a property. `XOJUDGE_TEST_EFFORT=50` tries fifty times as many.
    pub fn cases(count: u64) -> impl Iterator<Item = Self> {
        let effort = std::env::var("XOJUDGE_TEST_EFFORT").map_or(1, |effort| effort.parse().unwrap());
        (0..count * effort).map(Self::new)
    }

    pub fn new(seed: u64) -> Self {
        Self(SplitMix64::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.0.next_u64() % limit as u64) as usize
    }

    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
