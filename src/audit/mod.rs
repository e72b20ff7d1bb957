//! Checks a dataset's positions, labels, values and moves in one pass.
//!
//! ```text
//!                                                  ┌─ counted, for the report
//! batch ─ each check's code ─ the first finding ───┼─ listed, while more are wanted
//!         for each row        of each row          └─ copied, to --passed or --failed
//! ```
//!
//! [`check`] says what a check does, and [`checks`] lists them. [`worker`] makes the codes.

mod check;
mod checks;
mod memo;
mod report;
mod sorting;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

pub use check::{CountTable, FindingKind};
pub use checks::{CheckOptions, KINDS, why_unreachable};
pub use report::{Finding, Report};
pub use sorting::Sorting;

use crate::batch::{Analyser, Batch};
use crate::error::{Error, Fault};
use crate::options::{Needs, Options};
use crate::output::{Buffer, Output};
use crate::pipeline::{GameReader, InputLog, Observer};
use crate::rules::Turns;
use crate::sync::lock;
use crate::text::file_name;
use check::Setting;
use worker::{Examiner, Totals, Worker};

pub struct Audit {
    examiners: Vec<Examiner>,
    /// The checks that were not asked for.
    unasked: Vec<&'static str>,
    allowed: Vec<FindingKind>,
    max_shown: usize,
    has_enough_findings: AtomicBool,
    has_unread_columns: AtomicBool,
}

/// What the workers take turns at.
struct Sink<'a, 'o> {
    findings: &'a mut Vec<Finding>,
    /// The invalid games of this input so far.
    invalid: u64,
    /// Those of the [`Sorting`].
    outputs: &'a mut [Output<'o>],
}

#[derive(Default)]
struct Room<'a> {
    worker: Option<Worker<'a>>,
    /// For each batch of a block, the first finding of each row.
    findings: Vec<Vec<u16>>,
    copies: [Buffer; 2],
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
            unasked: checks.iter().filter_map(|check| check.as_ref().err().copied()).collect(),
            examiners: checks.into_iter().flatten().map(|check| Examiner::new(check, &allowed)).collect(),
            allowed,
            max_shown,
            has_enough_findings: AtomicBool::new(max_shown == 0),
            has_unread_columns: AtomicBool::new(false),
        })
    }

    /// `outputs` has one for each of the `sorting`'s files.
    pub fn run(
        self,
        reader: GameReader<'_>,
        paths: &[PathBuf],
        sorting: &Sorting,
        outputs: &mut [Output<'_>],
    ) -> Result<Report, Error> {
        let columns = self.examiners.iter().filter_map(|examiner| examiner.check.column()).collect();
        let needs = &Needs { columns, ..sorting.needs() };
        let quiet = Quiet(reader.observer, Mutex::default());
        let reader = GameReader { needs, observer: &quiet, ..reader };
        let (mut totals, mut findings) = (Totals::new(&self.examiners), Vec::new());
        for path in paths {
            let sink = Sink { findings: &mut findings, invalid: 0, outputs };
            for worker in self.read(reader, path, sorting, sink)? {
                totals.add(&worker.finish()?);
            }
        }
        Ok(Report::new(&self, &totals, findings, std::mem::take(&mut lock(&quiet.1))))
    }

    fn read(
        &self,
        reader: GameReader<'_>,
        path: &Path,
        sorting: &Sorting,
        mut sink: Sink<'_, '_>,
    ) -> Result<Vec<Worker<'_>>, Error> {
        let (input, structure, limit) = (reader.open(path)?, OnceLock::new(), reader.engine.output_limit());
        let (name, compressions) =
            (input.name.clone(), Vec::from_iter(sink.outputs.iter().map(Output::compression)));
        let (_, rooms) = reader.read(input, &mut sink, |room: &mut Room<'_>, batches, turn| {
            let Some(first) = batches.first() else { return Ok(()) };
            let worker = match &mut room.worker {
                Some(worker) => worker,
                none => {
                    first.shape.map(|shape| structure.get_or_init(|| shape.structure.clone()));
                    none.insert(self.start(first, reader.needs, &name)?)
                }
            };
            room.findings.resize_with(batches.len(), Vec::new);
            for (batch, findings) in batches.iter().zip(&mut room.findings) {
                worker.examine(batch, findings)?;
            }
            for (file, (out, &compression)) in room.copies.iter_mut().zip(&compressions).enumerate() {
                let mut make_room = |out: &mut Buffer| match out.len() < limit {
                    true => Ok(()),
                    false => turn.hand_over_to(|sink| &mut sink.outputs[file], out, compression),
                };
                for (batch, findings) in batches.iter().zip(&room.findings) {
                    sorting.copy(file, (batch, findings), out, &mut make_room)?;
                }
            }
            // Both are compressed before either waits for the turn.
            let packed = room
                .copies
                .iter()
                .zip(&compressions)
                .map(|(out, compression)| (!out.is_empty()).then(|| compression.pack(out)));
            let (packed, sink) = (Vec::from_iter(packed), turn.sink()?);
            for (output, packed) in sink.outputs.iter_mut().zip(packed) {
                packed.map_or(Ok(()), |packed| output.write_packed(packed))?;
            }
            room.copies.iter_mut().for_each(Buffer::clear);
            for (batch, findings) in batches.iter().zip(&room.findings) {
                if !self.has_enough_findings.load(Relaxed) {
                    let wanted = self.max_shown - sink.findings.len();
                    sink.findings.extend(worker.list(batch, findings, (&name, sink.invalid)).take(wanted));
                    self.has_enough_findings.store(sink.findings.len() == self.max_shown, Relaxed);
                }
                sink.invalid += batch.invalid;
            }
            Ok(())
        })?;
        if let Some(warning) = structure.get().and_then(|structure| sorting.end_input(structure)) {
            reader.warn(warning.with_hint("audit such files in separate runs").in_file(&name))?;
        }
        Ok(rooms.into_iter().filter_map(|room| room.worker).collect())
    }

    /// A worker for the input that a `batch` is from, unless the options do not fit that.
    fn start(&self, batch: &Batch<'_>, needs: &Needs, name: &str) -> Result<Worker<'_>, Error> {
        batch.refuse_complete("audit", name)?;
        let misfit = match (batch.shape, needs.columns.first()) {
            (None, Some(column)) => format!("{} names a column", column.option),
            (None, None) if needs.copies => "--passed and --failed are for datasets".to_owned(),
            (shape, _) => {
                self.has_unread_columns
                    .fetch_or(shape.is_some_and(|shape| shape.has_unread_columns), Relaxed);
                return Worker::start(&self.examiners, &batch.sample(), name);
            }
        };
        Err(Error::usage(format!("{misfit}, but {} holds Scaleable games", file_name(name))))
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
