//! One input's way through an audit: each block is examined and copied in parallel, and then written and listed in turn.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use super::worker::{FirstFinding, Worker};
use super::{Audit, Finding, Sieve};
use crate::batch::{Batch, Structure};
use crate::error::Error;
use crate::input::Input;
use crate::output::{Buffer, Compression, Output};
use crate::pipeline::{GameReader, Stop, Turn};
use crate::text::file_name;

/// What the workers take turns at.
pub struct Sink<'a, 'o> {
    pub findings: &'a mut Vec<Finding>,
    /// One for each file of the [`Sieve`].
    pub outputs: &'a mut [Output<'o>],
    /// The invalid games of this input so far.
    pub invalid: u64,
}

struct Pass<'a> {
    audit: &'a Audit,
    sieve: &'a Sieve,
    reader: GameReader<'a>,
    name: String,
    compressions: Vec<Compression>,
    structure: OnceLock<Structure>,
}

/// One thread's room.
#[derive(Default)]
struct Room<'a> {
    worker: Option<Worker<'a>>,
    /// For each batch of a block, one for each row.
    firsts: Vec<Vec<FirstFinding>>,
    /// For each file of the [`Sieve`].
    copies: [Buffer; 2],
}

/// Audits an input, and gives the workers that took part.
pub fn run<'a>(
    (audit, sieve): (&'a Audit, &'a Sieve),
    reader: GameReader<'a>,
    input: Input<'_>,
    mut sink: Sink<'_, '_>,
) -> Result<Vec<Worker<'a>>, Error> {
    let compressions = sink.outputs.iter().map(Output::compression).collect();
    let pass =
        Pass { audit, sieve, reader, name: input.name.clone(), compressions, structure: OnceLock::new() };
    let (_, rooms) = reader.read(input, &mut sink, |room: &mut Room<'a>, batches, turn| {
        let Room { worker, firsts, copies } = room;
        let worker = match (worker, batches.first()) {
            (Some(worker), _) => worker,
            (none, Some(batch)) => none.insert(pass.start(batch)?),
            (None, None) => return Ok(()),
        };
        firsts.resize_with(batches.len(), Vec::new);
        batches.iter().zip(&mut *firsts).try_for_each(|(batch, firsts)| worker.examine(batch, firsts))?;
        pass.copy((batches, firsts), copies, turn)?;
        pass.list((batches, firsts), worker, turn.sink()?);
        Ok(())
    })?;
    if let Some(warning) = pass.structure.get().and_then(|structure| sieve.end_input(structure)) {
        reader.warn(warning.with_hint("audit such files in separate runs").in_file(&pass.name))?;
    }
    Ok(rooms.into_iter().filter_map(|room| room.worker).collect())
}

/// The batches of a block, with the first finding of each row.
type Examined<'a> = (&'a [Batch<'a>], &'a [Vec<FirstFinding>]);

impl<'a> Pass<'a> {
    /// A worker for the input that a `batch` is from, unless the options do not fit that.
    fn start(&self, batch: &Batch<'_>) -> Result<Worker<'a>, Error> {
        batch.refuse_complete("audit", &self.name)?;
        let refuse = |misfit: &str| {
            Err(Error::usage(format!("{misfit}, but {} holds Scaleable games", file_name(&self.name))))
        };
        if let Some(shape) = batch.shape {
            self.structure.get_or_init(|| shape.structure.clone());
            self.audit.has_unread_columns.fetch_or(shape.has_unread_columns, Relaxed);
        } else if let Some(column) = self.reader.needs.columns.first() {
            return refuse(&format!("{} names a column", column.option));
        } else if self.reader.needs.copies {
            return refuse("--passed and --failed are for datasets");
        }
        Worker::start(&self.audit.examiners, &batch.sample(), &self.name)
    }

    fn copy(
        &self,
        (batches, firsts): Examined<'_>,
        copies: &mut [Buffer],
        turn: &mut Turn<'_, '_, Sink<'_, '_>>,
    ) -> Result<(), Stop> {
        let limit = self.reader.engine.output_limit();
        for (file, (out, &compression)) in copies.iter_mut().zip(&self.compressions).enumerate() {
            let mut make_room = |out: &mut Buffer| {
                if out.len() < limit {
                    Ok(())
                } else {
                    turn.hand_over_to(|sink| &mut sink.outputs[file], out, compression)
                }
            };
            for (batch, firsts) in batches.iter().zip(firsts) {
                self.sieve.copy(file, (batch, firsts), out, &mut make_room)?;
            }
        }
        // Both are compressed before either waits for the turn.
        let filled =
            copies.iter().zip(&self.compressions).enumerate().filter(|(_, (out, _))| !out.is_empty());
        for (file, packed) in
            Vec::from_iter(filled.map(|(file, (out, compression))| (file, compression.pack(out))))
        {
            turn.sink()?.outputs[file].write_packed(packed)?;
        }
        copies.iter_mut().for_each(Buffer::clear);
        Ok(())
    }

    fn list(&self, (batches, firsts): Examined<'_>, worker: &Worker<'_>, sink: &mut Sink<'_, '_>) {
        for (batch, firsts) in batches.iter().zip(firsts) {
            let wanted = self.audit.max_shown - sink.findings.len();
            if wanted > 0 {
                sink.findings.extend(worker.list(batch, firsts, (&self.name, sink.invalid)).take(wanted));
            }
            sink.invalid += batch.invalid;
        }
    }
}
