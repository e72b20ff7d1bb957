//! The labels of a dataset: what they may mean, and how often each goes with each verdict.

use std::collections::BTreeMap;

use crate::error::Error;
use crate::rules::Verdict;
use crate::text::grouped;

const MAX_LABELS: usize = 1000;
const MAX_BYTES: usize = 4 << 20;

pub const ROOM: usize = MAX_LABELS.next_power_of_two();

/// Games by verdict, at the index of its discriminant. The last count means nothing.
pub type VerdictCounts = [u64; 8];

/// The verdicts that each label may go with. With none at all, labels are held to nothing.
#[derive(Clone, Default)]
pub struct Meanings(pub Vec<(String, Vec<Verdict>)>);

impl Meanings {
    /// `LABEL=VERDICT[,VERDICT]...`. The label may hold `=` too.
    pub fn parse_one(text: &str) -> Result<(String, Vec<Verdict>), String> {
        use Verdict::{Draw, Invalid, NotOver, OWins, XWins};
        let verdict = |name: &str| {
            [XWins, OWins, Draw, NotOver, Invalid].into_iter().find(|verdict| verdict.name() == name.trim())
        };
        let meaning = text.rsplit_once('=').and_then(|(label, names)| {
            Some((label.to_owned(), names.split(',').map(verdict).collect::<Option<_>>()?))
        });
        meaning.ok_or_else(|| "expected a label, `=`, and any of x-wins, o-wins, draw, not-over and invalid, with commas between".into())
    }

    /// If most of the sampled labels are the names of verdicts, those mean themselves.
    pub fn of_names(sampled: impl Iterator<Item = impl AsRef<[u8]>>) -> Self {
        let is_name =
            |label: &[u8]| Verdict::ALL.iter().any(|verdict| verdict.name().as_bytes() == label.trim_ascii());
        let are_names = sampled.map(|label| if is_name(label.as_ref()) { 1 } else { -1 }).sum::<isize>() > 0;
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

pub struct LabelTable {
    numbers: BTreeMap<Vec<u8>, u16>,
    bytes: usize,
    /// By the labels' numbers.
    pub counts: Box<[VerdictCounts; ROOM]>,
}

impl Default for LabelTable {
    fn default() -> Self {
        Self { numbers: BTreeMap::new(), bytes: 0, counts: Box::new([[0; _]; _]) }
    }
}

impl LabelTable {
    /// A label's index in [`Self::counts`], or `None` if there are too many.
    pub fn number(&mut self, label: &[u8]) -> Option<u16> {
        if let Some(&number) = self.numbers.get(label) {
            return Some(number);
        }
        self.bytes += label.len();
        let next = self.numbers.len();
        (next < MAX_LABELS && self.bytes <= MAX_BYTES)
            .then(|| *self.numbers.entry(label.to_vec()).or_insert(next as u16))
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
    pub fn iter(&self) -> impl Iterator<Item = (&[u8], &VerdictCounts)> + Clone {
        self.numbers.iter().map(|(label, &number)| (&label[..], &self.counts[usize::from(number)]))
    }

    pub fn games(&self, verdict: Verdict) -> u64 {
        self.iter().map(|(_, counts)| counts[verdict as usize]).sum()
    }
}
