//! The labels of a dataset: what they may mean, and how often each goes with each verdict.

use std::collections::BTreeMap;

use crate::error::Error;
use crate::rules::Verdict;
use crate::text::grouped;

const MAX_LABELS: usize = 1000;
const MAX_BYTES: usize = 4 << 20;

/// Games by verdict, at the index of its discriminant.
pub type Counts = [u64; 8];

/// The verdicts that each label may go with. With none at all, labels are held to nothing.
#[derive(Clone, Default)]
pub struct Meanings(pub Vec<(String, Vec<Verdict>)>);

impl Meanings {
    /// If most of the sampled labels are the names of verdicts, those mean themselves.
    pub fn of_names(sampled: &[Vec<u8>]) -> Self {
        let is_name = |label: &&Vec<u8>| {
            Verdict::ALL.iter().any(|verdict| verdict.name().as_bytes() == label.trim_ascii())
        };
        let are_names = 2 * sampled.iter().filter(is_name).count() > sampled.len();
        Self(
            Verdict::ALL
                .iter()
                .filter(|_| are_names)
                .map(|&verdict| (verdict.name().into(), vec![verdict]))
                .collect(),
        )
    }

    pub fn of(&self, label: &[u8]) -> impl Iterator<Item = Verdict> {
        self.0
            .iter()
            .filter(move |(name, _)| name.as_bytes() == label)
            .flat_map(|(_, verdicts)| verdicts)
            .copied()
    }

    pub fn allows(&self, label: &[u8], verdict: Verdict) -> bool {
        self.0.is_empty() || self.of(label).any(|allowed| allowed == verdict)
    }
}

#[derive(Default)]
pub struct Labels {
    numbers: BTreeMap<Vec<u8>, u16>,
    bytes: usize,
    /// By the labels' numbers.
    pub counts: Vec<Counts>,
}

impl Labels {
    /// A label's index in [`Self::counts`], or `None` if there are too many.
    pub fn number(&mut self, label: &[u8]) -> Option<u16> {
        if let Some(&number) = self.numbers.get(label) {
            return Some(number);
        }
        self.bytes += label.len();
        (self.counts.len() < MAX_LABELS && self.bytes <= MAX_BYTES).then(|| {
            self.counts.push(Counts::default());
            *self.numbers.entry(label.to_vec()).or_insert(self.counts.len() as u16 - 1)
        })
    }

    pub fn too_many() -> Error {
        Error::usage(format!(
            "the --label column has more than {} different labels, or 4 MiB of them\nhint: is it the column of outcomes?",
            grouped(MAX_LABELS as u64)
        ))
    }

    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        for (label, counts) in other.iter() {
            let number = self.number(label).ok_or_else(Self::too_many)?;
            self.counts[usize::from(number)].iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
        Ok(())
    }

    /// Sorted by label.
    pub fn iter(&self) -> impl Iterator<Item = (&[u8], &Counts)> + Clone {
        self.numbers.iter().map(|(label, &number)| (&label[..], &self.counts[usize::from(number)]))
    }

    /// Each verdict goes to its commonest label, and a label that gets none takes its commonest verdict.
    pub fn suggested(&self) -> Vec<(&[u8], Vec<Verdict>)> {
        let verdicts = || Verdict::ALL.into_iter().filter(|&verdict| verdict != Verdict::Invalid);
        let most = |verdict: Verdict| {
            self.counts.iter().map(|counts| counts[verdict as usize]).max().unwrap_or(0).max(1)
        };
        let meanings = self.iter().map(|(label, counts)| {
            let own: Vec<_> =
                verdicts().filter(|&verdict| counts[verdict as usize] == most(verdict)).collect();
            let commonest = verdicts()
                .filter(|&verdict| counts[verdict as usize] > 0)
                .max_by_key(|&verdict| counts[verdict as usize]);
            (label, if own.is_empty() { commonest.into_iter().collect() } else { own })
        });
        meanings.filter(|(_, verdicts)| !verdicts.is_empty()).collect()
    }
}
