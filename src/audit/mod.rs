//! Checks a dataset's positions, labels, values and moves in one pass.
//!
//! ```text
//!                                                  ┌─ counted, for the report
//! batch ─ each check's code ─ the first finding ───┼─ listed, while more are wanted
//!         for each row        of each row          └─ copied, to --passed or --failed
//! ```
//!
//! [`check`] says what a check does, and [`checks`] lists them. [`worker`] makes the codes, and [`pass`] takes an input through it all.

mod check;
mod checks;
mod memo;
mod pass;
mod report;
mod sieve;
mod worker;

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

pub use check::{CountTable, FindingKind};
pub use checks::{CheckOptions, KINDS, why_unreachable};
pub use report::{Finding, Report};
pub use sieve::Sieve;

use crate::batch::Analyser;
use crate::error::{Error, Fault};
use crate::options::{Needs, Options};
use crate::output::Output;
use crate::pipeline::{GameReader, InputLog, Observer};
use crate::rules::Turns;
use crate::sync::lock;
use check::Setting;
use pass::Sink;
use worker::{Examiner, RowCounts};

pub struct Audit {
    examiners: Vec<Examiner>,
    /// The checks that were not asked for.
    unasked: Vec<&'static str>,
    allowed: Vec<FindingKind>,
    max_shown: usize,
    has_unread_columns: AtomicBool,
}

impl Audit {
    pub fn new(
        checks: CheckOptions,
        (options, turns): (&Options, Turns),
        allowed: Vec<FindingKind>,
        max_shown: usize,
    ) -> Result<Self, Error> {
        let checks = checks.checks(Setting { options, analyser: &Analyser::new(turns) })?;
        Ok(Self {
            unasked: checks.iter().filter(|(_, check)| check.is_none()).map(|&(name, _)| name).collect(),
            examiners: checks
                .into_iter()
                .filter_map(|(_, check)| Some(Examiner::new(check?, &allowed)))
                .collect(),
            allowed,
            max_shown,
            has_unread_columns: AtomicBool::new(false),
        })
    }

    /// `outputs` has one for each of the `sieve`'s files.
    pub fn run(
        self,
        reader: GameReader<'_>,
        paths: &[PathBuf],
        sieve: &Sieve,
        outputs: &mut [Output<'_>],
    ) -> Result<Report, Error> {
        let columns = self.examiners.iter().filter_map(|examiner| examiner.check.column()).collect();
        let needs = &Needs { columns, ..sieve.needs() };
        let quiet = Quiet(reader.observer, Mutex::default());
        let reader = GameReader { needs, observer: &quiet, ..reader };
        let (mut totals, mut findings) = (RowCounts::new(&self.examiners), Vec::new());
        for path in paths {
            let sink = Sink { findings: &mut findings, invalid: 0, outputs };
            for worker in pass::run((&self, sieve), reader, reader.open(path)?, sink)? {
                totals.add(&worker.finish()?);
            }
        }
        Ok(Report::new(&self, &totals, findings, std::mem::take(&mut lock(&quiet.1))))
    }
}

/// Passes on all but the invalid games, which the report has, and keeps each input's log for it.
struct Quiet<'a>(&'a dyn Observer, Mutex<Vec<(String, InputLog)>>);

impl Observer for Quiet<'_> {
    fn progress(&self, games: u64) {
        self.0.progress(games);
    }

    fn warning(&self, warning: Fault) {
        self.0.warning(warning);
    }

    fn invalid(&self, _fault: Fault) {}

    fn detected(&self, name: &str, description: &str) {
        self.0.detected(name, description);
    }

    fn ended(&self, name: &str, log: &InputLog) {
        self.0.ended(name, log);
        lock(&self.1).push((name.to_owned(), log.clone()));
    }
}
