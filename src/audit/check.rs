//! What every check of an audit does.
//!
//! A check gives each row a *code* of one byte, and knows what its codes mean. The audit counts the codes,
//! lists findings and copies rows by them, and needs to know no more. Words are made only at the end, or
//! for a row that is shown.

use serde_json::{Map, Value};

use crate::batch::{Analyser, AnalysisId, Batch};
use crate::error::{Error, Fault};
use crate::options::{NeededColumn, Options};
use crate::rules::Board;
use crate::text::{grouped, printable, share};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FindingKind {
    /// As `--allow` and the JSON spell it.
    pub name: &'static str,
    pub title: &'static str,
}

/// How many rows have each code.
pub type CodeCounts = [u64; 256];

/// How many rows have a code that `fits`.
pub fn rows_where(counts: &CodeCounts, fits: impl Fn(u8) -> bool) -> u64 {
    (0..=u8::MAX).zip(counts).filter(|&(code, _)| fits(code)).map(|(_, rows)| rows).sum()
}

/// What a check is made from, besides its own options.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub options: &'a Options,
    pub analyser: &'a Analyser,
}

pub trait Check: Sync {
    /// The column that it reads. [`Batch::slots`] finds that by its option.
    fn column(&self) -> Option<NeededColumn>;

    /// Prepares one worker for one input, or refuses the input by its `sample`.
    fn start(&self, sample: &Batch<'_>, name: &str) -> Result<Box<dyn Coder + '_>, Error>;

    /// The findings of a row with this code. It is asked about every byte, be it a code or not.
    fn kinds(&self, code: u8) -> Vec<FindingKind>;

    /// Its part of the report.
    fn section(&self, counts: &CodeCounts) -> Section;

    /// The other options that could explain its findings. Of those that do, the first is named.
    fn rivals(&self) -> Vec<Rival> {
        Vec::new()
    }
}

/// A check at work on one input, with one worker's room.
pub trait Coder: Send {
    /// Gives each game of the batch its code. `ids` has their analyses.
    fn code(&mut self, batch: &Batch<'_>, ids: &[AnalysisId], codes: &mut [u8]) -> Result<(), Error>;

    /// Why a row has a finding of this kind, which is one of the check's own.
    fn explain(&self, row: &ShownRow<'_>, kind: FindingKind) -> Reason;

    /// Hands in whatever it has counted besides the codes.
    fn finish(&self) -> Result<(), Error> {
        Ok(())
    }
}

/// The same check under one other option. If all rows bear it out while the check itself has findings, its
/// claim is the report's pattern. It is dropped at the first row that does not, so it seldom costs much.
pub struct Rival {
    pub check: Box<dyn Check>,
    pub claim: String,
    /// Whether the option changes nothing for the input that has this sample. The rival is then not run on
    /// that input, and is judged by the codes of the check itself.
    pub is_idle: Box<dyn Fn(&Batch<'_>) -> bool + Sync>,
    /// Whether a row with this code is evidence for the claim or against it, if either.
    pub bears_out: fn(u8) -> Option<bool>,
}

pub struct ShownRow<'a> {
    pub batch: &'a Batch<'a>,
    pub index: usize,
    /// What the reader said of it, if it is among the first invalid games of its input.
    pub fault: Option<Fault>,
}

#[derive(Default)]
pub struct Reason {
    /// A sentence without its full stop.
    pub message: String,
    /// Shown if the row has no board of its own.
    pub board: Option<Board>,
    /// Cells that are drawn with another sign.
    pub signs: Vec<(usize, char)>,
    /// More keys for the failure's JSON.
    pub details: Vec<(&'static str, Value)>,
}

impl From<String> for Reason {
    fn from(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}

#[derive(Default)]
pub struct Section {
    /// Its entries in the list of what was checked.
    pub checked: Vec<&'static str>,
    /// What it left unchecked, each with the option that would check it or the reason why none does.
    pub left: Vec<String>,
    /// An addition to the report's first line.
    pub remark: Option<String>,
    /// Lines of totals with their titles. An empty one is left out.
    pub lines: Vec<(&'static str, String)>,
    pub table: Option<CountTable>,
    /// Paragraphs, which may have several lines.
    pub advice: Vec<String>,
    pub json: Map<String, Value>,
}

/// How often each text of a column goes with each of the `titles`.
pub struct CountTable {
    pub corner: &'static str,
    pub titles: Vec<&'static str>,
    pub rows: Vec<(Vec<u8>, Vec<TableCell>)>,
}

/// A count of rows, and whether those are wrong.
pub type TableCell = (u64, bool);

/// Counts with their names.
pub struct NamedCounts(pub Vec<(&'static str, u64)>);

impl NamedCounts {
    /// For each of `all`, the rows whose code `is` that.
    pub fn of<T: Copy>(
        counts: &CodeCounts,
        all: impl IntoIterator<Item = (&'static str, T)>,
        is: impl Fn(u8, T) -> bool,
    ) -> Self {
        Self(all.into_iter().map(|(name, each)| (name, rows_where(counts, |code| is(code, each)))).collect())
    }

    pub fn json(&self) -> Value {
        self.0.iter().copied().collect()
    }

    /// `3 best, 1 worse`.
    pub fn line(&self) -> String {
        self.joined(|_| String::new())
    }

    /// `3 best (75.0%), 1 worse (25.0%)`.
    pub fn line_with_shares(&self) -> String {
        let total = self.0.iter().map(|(_, count)| count).sum();
        self.joined(|count| format!(" ({})", share(count, total)))
    }

    fn joined(&self, after: impl Fn(u64) -> String) -> String {
        let counts = self.0.iter().filter(|&&(_, count)| count > 0);
        counts
            .map(|&(name, count)| format!("{} {name}{}", grouped(count), after(count)))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// A field's text, for a message.
pub fn shown(text: &[u8]) -> String {
    if text.is_empty() { "blank".to_owned() } else { format!("`{}`", printable(text, 60)) }
}
