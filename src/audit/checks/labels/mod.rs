//! `--label`: does a column fit the verdicts?

mod advice;
mod table;

use std::collections::BTreeSet;
use std::sync::Mutex;

use serde_json::{Value, json};

use crate::audit::check::{
    Check, CodeCounts, Coder, CountTable, FindingKind, NamedCounts, Reason, Section, Setting, ShownRow, shown,
};
use crate::audit::memo::ColumnMemo;
use crate::batch::{AnalysisId, Batch};
use crate::error::Error;
use crate::options::NeededColumn;
use crate::rules::{Variant, Verdict};
use crate::simd::below;
use crate::sync::lock;
use crate::text::listed;
use advice::Circumstances;
use table::{LabelTable, Meanings};

pub const LABEL: FindingKind = FindingKind { name: "label", title: "Wrong label" };

const OPTION: &str = "--label";

const RIGHT: u8 = 0;
const WRONG: u8 = 1;
/// Nothing says what the labels of its input mean.
const UNCHECKED: u8 = 2;
/// The row has no verdict to hold its label to.
const UNREAD: u8 = 3;

/// Stands beside the discriminants of the verdicts, for such a row.
const NO_VERDICT: u8 = Verdict::ALL.len() as u8;

#[derive(clap::Args)]
pub struct LabelOptions {
    /// The column of outcome labels: a number from 1, a title or a JSON key
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,

    /// The verdicts that a label may go with, such as loss=o-wins,draw; repeat it for each label
    #[arg(long, value_name = "LABEL=VERDICTS", requires = "label", allow_hyphen_values = true, value_parser = Meanings::parse_one)]
    means: Vec<(String, Vec<Verdict>)>,
}

impl LabelOptions {
    pub fn check(
        self,
        Setting { options, analyser }: Setting<'_>,
        checks_values: bool,
    ) -> Option<Box<dyn Check>> {
        Some(Box::new(Labels {
            column: self.label?,
            meanings: Meanings(self.means),
            reads_games: options.reads_games(),
            checks_values,
            verdicts: analyser
                .table(|analysis| analysis.map_or(NO_VERDICT, |analysis| analysis.verdict as u8)),
            seen: Mutex::default(),
        }))
    }
}

struct Labels {
    column: String,
    meanings: Meanings,
    reads_games: bool,
    checks_values: bool,
    /// By [`AnalysisId`].
    verdicts: Vec<u8>,
    seen: Mutex<LabelsSeen>,
}

#[derive(Default)]
struct LabelsSeen {
    table: LabelTable,
    /// Each label with each verdict that it does not allow, in the files in which it was checked.
    wrong: BTreeSet<(Vec<u8>, usize)>,
    has_solved_boards: bool,
}

impl Check for Labels {
    fn column(&self) -> Option<NeededColumn> {
        Some(NeededColumn { option: OPTION, name: self.column.clone(), holds_move: false })
    }

    fn start(&self, sample: &Batch<'_>, _name: &str) -> Result<Box<dyn Coder + '_>, Error> {
        let slot = sample.slots(OPTION)[0];
        let sampled = (0..sample.len)
            .filter(|&index| sample.view(index).is_some())
            .map(|index| sample.field(index, slot));
        let meanings =
            if self.meanings.0.is_empty() { Meanings::of_names(sampled) } else { self.meanings.clone() };
        lock(&self.seen).has_solved_boards |= sample.variant() == Some(Variant::TIC_TAC_TOE);
        Ok(Box::new(LabelCoder {
            check: self,
            meanings,
            memo: ColumnMemo::new(slot),
            table: LabelTable::default(),
        }))
    }

    fn kinds(&self, code: u8) -> Vec<FindingKind> {
        (code == WRONG).then_some(LABEL).into_iter().collect()
    }

    fn section(&self, counts: &CodeCounts) -> Section {
        let (seen, names) =
            (lock(&self.seen), [("right", RIGHT), ("wrong", WRONG), ("unchecked", UNCHECKED)]);
        let [right, wrong, unchecked] = [RIGHT, WRONG, UNCHECKED].map(|code| counts[usize::from(code)]);
        let line = NamedCounts::of(counts, names, |code, each| code == each).line_with_shares();
        let circumstances = Circumstances {
            column: &self.column,
            unchecked,
            reads_games: self.reads_games,
            checks_values: self.checks_values,
            has_solved_boards: seen.has_solved_boards,
        };
        let (left, advice) = circumstances.advise(&seen.table);
        Section {
            checked: Vec::from_iter((right + wrong > 0 && unchecked == 0).then_some("labels")),
            left: Vec::from_iter(left),
            lines: Vec::from_iter((right + wrong > 0).then_some(("labels", line))),
            table: Some(seen.count_table()),
            advice,
            json: [("labels".into(), seen.json())].into_iter().collect(),
            ..Section::default()
        }
    }
}

impl LabelsSeen {
    fn count_table(&self) -> CountTable {
        let verdicts: Vec<_> =
            Verdict::ALL.into_iter().filter(|&verdict| self.table.games(verdict) > 0).collect();
        let rows = self.table.iter().map(|(label, counts)| {
            let cell = |&verdict: &Verdict| {
                (counts[verdict as usize], self.wrong.contains(&(label.to_vec(), verdict as usize)))
            };
            (label.to_vec(), verdicts.iter().map(cell).collect())
        });
        CountTable {
            corner: "label",
            rows: rows.collect(),
            titles: verdicts.iter().map(|verdict| verdict.name()).collect(),
        }
    }

    fn json(&self) -> Value {
        let mut verdicts = Verdict::ALL;
        verdicts.sort_by_key(|verdict| verdict.name());
        let cells = self
            .table
            .iter()
            .flat_map(|(label, counts)| verdicts.map(|verdict| (label, verdict, counts[verdict as usize])));
        let cell = |(label, verdict, games): (&[u8], Verdict, u64)| json!({"label": String::from_utf8_lossy(label), "verdict": verdict.name(), "games": games});
        cells.filter(|&(.., games)| games > 0).map(cell).collect()
    }
}

struct LabelCoder<'a> {
    check: &'a Labels,
    /// Those of this input, whose sample may have decided them.
    meanings: Meanings,
    /// A label's number in the table, and in the 16 bits below that its code with each verdict, two bits each.
    memo: ColumnMemo,
    table: LabelTable,
}

impl Coder for LabelCoder<'_> {
    fn code(&mut self, batch: &Batch<'_>, ids: &[AnalysisId], codes: &mut [u8]) -> Result<(), Error> {
        let Self { check, meanings, memo, table } = self;
        let code_with = |label: &[u8], verdict: Verdict| match () {
            () if meanings.0.is_empty() => UNCHECKED,
            () if meanings.allows(label, verdict) => RIGHT,
            () => WRONG,
        };
        let mut has_room = true;
        let labels = memo.read(batch, &mut |label| {
            let number = table.number(label);
            has_room &= number.is_some();
            let codes =
                Verdict::ALL.map(|verdict| u32::from(code_with(label, verdict)) << (2 * verdict as u8));
            u32::from(number.unwrap_or(0)) << 16 | codes.iter().sum::<u32>()
        });
        if !has_room {
            return Err(LabelTable::too_many());
        }
        let (verdicts, counts) = (&check.verdicts[..], &mut *table.counts);
        for ((code, id), &label) in codes.iter_mut().zip(ids).zip(labels) {
            let verdict = below::<8>(verdicts[id.index()].into());
            counts[below::<{ table::ROOM }>(label as usize >> 16)][verdict] += 1;
            *code = ((label | u32::from(UNREAD) << (2 * NO_VERDICT)) >> (2 * verdict)) as u8 & 3;
        }
        Ok(())
    }

    fn explain(&self, &ShownRow { batch, index, .. }: &ShownRow<'_>, _kind: FindingKind) -> Reason {
        let (label, verdict) = (
            batch.field(index, self.memo.slot),
            batch.view(index).map_or(Verdict::Invalid, |view| view.verdict),
        );
        let allowed: Vec<_> = self.meanings.of(&label).map(Verdict::name).collect();
        let meaning = match &allowed[..] {
            [] => ", which has no meaning".to_owned(),
            [only] if only.as_bytes() == &*label => String::new(),
            _ => format!(", which means {}", listed(&allowed, "or")),
        };
        format!("The verdict is {}, but the label is {}{meaning}", verdict.name(), shown(&label)).into()
    }

    fn finish(&self) -> Result<(), Error> {
        let mut seen = lock(&self.check.seen);
        for (label, counts) in self.table.iter() {
            let is_wrong =
                |&verdict: &Verdict| counts[verdict as usize] > 0 && !self.meanings.allows(label, verdict);
            seen.wrong.extend(
                Verdict::ALL.into_iter().filter(is_wrong).map(|verdict| (label.to_vec(), verdict as usize)),
            );
        }
        seen.table.merge(&self.table)
    }
}
