//! `--passed` and `--failed`: copies each game to one of two files, by its first finding.

use super::checks::KINDS;
use super::worker::{FirstFinding, NO_FINDING};
use crate::batch::{Batch, Structure};
use crate::error::Fault;
use crate::options::Needs;
use crate::output::Buffer;
use crate::write::{Additions, Copier, FieldStyle, MakeRoom, Purpose, Suffix, Title, suffix};

const TITLE: &str = "finding";

/// A copier for each file that was asked for: that of `--passed` first.
pub struct Sieve(Vec<Copier>);

impl Sieve {
    pub fn new(has_passed: bool, has_failed: bool) -> Self {
        let title = Title { name: TITLE, words: KINDS.map(|kind| kind.name).into() };
        let passed = has_passed.then(|| Copier::new(Purpose::Keep, Vec::new()));
        Self(
            passed
                .into_iter()
                .chain(has_failed.then(|| Copier::new(Purpose::Extract, vec![title])))
                .collect(),
        )
    }

    pub(super) fn needs(&self) -> Needs {
        Needs {
            copies: !self.0.is_empty(),
            added: self.0.iter().flat_map(Copier::titles).collect(),
            ..Needs::NONE
        }
    }

    /// Copies those games of a batch that belong in this `file`, by their first findings.
    pub(super) fn copy<E>(
        &self,
        file: usize,
        (batch, firsts): (&Batch<'_>, &[FirstFinding]),
        out: &mut Buffer,
        make_room: MakeRoom<'_, E>,
    ) -> Result<(), E> {
        let copier = &self.0[file];
        let style = batch
            .shape
            .map(|shape| &shape.structure)
            .filter(|structure| structure.has_fields())
            .map(FieldStyle::of);
        let field =
            |name| suffix(|out| style.into_iter().for_each(|style| style.word(TITLE, Some(name), out)));
        let suffixes: [_; NO_FINDING as usize + 1] =
            std::array::from_fn(|finding| match (KINDS.get(finding), copier.purpose) {
                (None, Purpose::Keep) => Some(Suffix::EMPTY),
                (Some(kind), Purpose::Extract) => Some(field(kind.name)),
                _ => None,
            });
        copier.write(batch, Additions { codes: firsts, suffixes: &suffixes, more: None }, out, make_room)
    }

    /// Ends an input, and gives a warning if it does not fit the first.
    pub(super) fn end_input(&self, structure: &Structure) -> Option<Fault> {
        // Each copier must hear of it, and all give the same warning.
        Vec::from_iter(self.0.iter().map(|copier| copier.end_input(structure))).pop()?
    }
}
