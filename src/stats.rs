//! Counts verdicts by board size, in the workers, without rendering any.

use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::input::{self, ByteCount, Input};
use crate::pipeline::{GameReader, Totals};
use crate::rules::Verdict;

/// Games by verdict, at the index of its discriminant.
pub type Counts = [u64; Verdict::ALL.len()];

#[derive(Default)]
pub struct Tally {
    /// Indexed by `n`, then `g`. A row is allocated when its `n` first occurs.
    sizes: Vec<Vec<Counts>>,
    pub totals: Totals,
}

impl Tally {
    #[inline]
    fn counts(&mut self, side: usize, win_length: usize) -> &mut Counts {
        if self.sizes.get(side).is_none_or(Vec::is_empty) {
            self.sizes.resize(self.sizes.len().max(side + 1), Vec::new());
            self.sizes[side] = vec![Counts::default(); side + 1];
        }
        &mut self.sizes[side][win_length]
    }

    fn merge(&mut self, other: &Self) {
        self.totals += other.totals;
        for (side, win_length, counts) in other.sizes() {
            add(self.counts(side, win_length), counts);
        }
    }

    /// The `n`, `g` and counts of each size that occurs, in order.
    pub fn sizes(&self) -> impl Iterator<Item = (usize, usize, &Counts)> {
        let sizes = self.sizes.iter().enumerate().flat_map(|(side, row)| {
            row.iter().enumerate().map(move |(win_length, counts)| (side, win_length, counts))
        });
        sizes.filter(|(.., counts)| **counts != Counts::default())
    }

    pub fn verdicts(&self) -> Counts {
        let mut all = Counts::default();
        all[Verdict::Invalid as usize] = self.totals.invalid;
        self.sizes().for_each(|(.., counts)| add(&mut all, counts));
        all
    }
}

fn add(sum: &mut Counts, counts: &Counts) {
    sum.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
}

pub fn tally(reader: GameReader<'_>, paths: &[PathBuf]) -> Result<Tally, Error> {
    let mut all = Tally::default();
    // One decoder keeps only one core busy.
    let is_light = |path: &Path| reader.is_small(path) || is_packed_file(path);
    reader.each_file(
        paths,
        &mut all,
        is_light,
        |reader, path| Some(tally_file(reader, path)),
        |all, reader, path, done| {
            done.unwrap_or_else(|| tally_file(reader, path)).map(|tally| all.merge(&tally))
        },
    )?;
    Ok(all)
}

fn tally_file(reader: GameReader<'_>, path: &Path) -> Result<Tally, Error> {
    let (totals, parts) = reader.read(reader.open(path)?, &mut (), |tally: &mut Tally, batches, _| {
        for batch in batches {
            batch.count(|side, win_length, verdict, games| {
                tally.counts(side, win_length)[verdict as usize] += games
            });
        }
        Ok(())
    })?;
    let mut tally = Tally { totals, ..Tally::default() };
    parts.iter().for_each(|part| tally.merge(part));
    Ok(tally)
}

/// Only a regular file can be looked into without using it up.
fn is_packed_file(path: &Path) -> bool {
    let open = || Input::open(path, &ByteCount::default());
    !input::is_stdin(path)
        && path.is_file()
        && open().is_ok_and(|mut input| input::packing(&mut input.start).is_some())
}
