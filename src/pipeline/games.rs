//! Runs an input through its format's three steps, and gives the judged games to a consumer.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;

use super::{Engine, Relay, Stop, Turn};
use crate::batch::{Batch, FastBytes, Severity};
use crate::error::{Error, Fault};
use crate::input::{Blocks, ByteCount, Input};
use crate::options::Options;
use crate::read::{self, Detected, Format};
use crate::sync::lock;

/// Hears, in order, what a run has to say besides its results.
pub trait Observer: Sync {
    fn progress(&self, _games: u64) {}
    fn warning(&self, warning: Fault);
    /// A game that the run goes on past. Only the first few of each input are sure to be told.
    fn invalid(&self, fault: Fault);
    /// How an input is read, before its first game.
    fn detected(&self, _name: &str, _description: &dyn Fn() -> String) {}
    /// What reading it took, after its last game or at its error.
    fn ended(&self, _name: &str, _effort: Effort) {}
}

/// For an input that is read a second time.
pub struct Silent;

impl Observer for Silent {
    fn warning(&self, _warning: Fault) {}
    fn invalid(&self, _fault: Fault) {}
}

#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub is_mapped: bool,
    /// The text that was read, once decoded.
    pub bytes: u64,
    pub fast_bytes: FastBytes,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub games: u64,
    pub invalid: u64,
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.invalid += other.invalid;
    }
}

#[derive(Clone, Copy)]
pub struct GameReader<'r> {
    pub options: &'r Options,
    pub engine: &'r Engine,
    pub observer: &'r dyn Observer,
    pub bytes: &'r ByteCount,
}

impl GameReader<'_> {
    pub fn open(&self, path: &Path) -> Result<Input<'static>, Error> {
        Input::open(path, self.bytes)
    }

    /// Calls `consume`, in parallel, with the games of each block up to the first fault that ends
    /// the run. Returns the totals and each thread's scratch value.
    pub fn read<S: Send, L: Default + Send>(
        &self,
        input: Input<'_>,
        sink: &mut S,
        consume: impl Fn(&mut L, &[Batch<'_>], &mut Turn<'_, '_, S>) -> Result<(), Stop> + Sync,
    ) -> Result<(Totals, Vec<L>), Error> {
        let mut input = input.decompressed()?.decoded();
        let name = input.name.clone();
        let detected = read::detect(&mut input, self.options, self.engine.kernel);
        let mut blocks = input.blocks(self.engine.block_size(), self.engine.threads(), self.engine.may_map);
        // A worker keeps only a bit per Complete cell, so it can take more at once, and wait less often.
        if matches!(detected, Ok(Detected::Complete(_))) && self.engine.block_size.is_none() {
            blocks.enlarge_if_mapped();
        }
        let result = detected.and_then(|detected| match detected {
            Detected::Complete(format) => self.read_as(&format, &name, &mut blocks, sink, &consume),
            Detected::Scaleable(format) => self.read_as(&format, &name, &mut blocks, sink, &consume),
            Detected::Dataset(format) => self.read_as(&*format, &name, &mut blocks, sink, &consume),
        });
        result.map_err(|error| match error {
            Error::Input(_) => blocks.hidden_failure().unwrap_or(error),
            _ => error,
        })
    }

    fn read_as<F: Format, S: Send, L: Default + Send>(
        &self,
        format: &F,
        name: &str,
        blocks: &mut Blocks<'_>,
        sink: &mut S,
        consume: &(impl Fn(&mut L, &[Batch<'_>], &mut Turn<'_, '_, S>) -> Result<(), Stop> + Sync),
    ) -> Result<(Totals, Vec<L>), Error> {
        let carry = Relay::new(format.start());
        self.observer.detected(name, &|| format.describe());
        format.doubts().iter().for_each(|doubt| self.observer.warning(doubt.clone().in_file(name)));
        let mut told = Told::default();
        told.effort.is_mapped = blocks.is_mapped();
        let told = Mutex::new(told);
        let scratches = self.engine.run(blocks, sink, |(scan, scratch): &mut (F::Scan, L), claim, turn| {
            let block = claim?.fetch()?;
            format.scan(&block, scan);
            turn.relay(&carry, |carry| format.link(carry, &block, scan))?;
            let mut batches = format.batches(&block, scan);
            let ending = end_at_first_fault(&mut batches, self.options.keep_going);
            consume(scratch, &batches, turn)?;
            turn.sink()?;
            batches.iter().for_each(|batch| lock(&told).tell(batch, name, self.observer));
            ending.map_or(Ok(()), |fault| Err(Error::Input(fault.in_file(name)).into()))
        });
        self.observer.ended(name, lock(&told).effort);
        Ok((lock(&told).totals, scratches?.into_iter().map(|(_, scratch)| scratch).collect()))
    }
}

/// Drops the games and notes from the first fault that ends the run, and returns that fault.
fn end_at_first_fault(batches: &mut Vec<Batch<'_>>, keep_going: bool) -> Option<Fault> {
    let mildest_ending = if keep_going { Severity::Fatal } else { Severity::Invalid };
    let (index, fault) = batches.iter_mut().enumerate().find_map(|(index, batch)| {
        let at = batch.notes.iter().position(|note| note.severity >= mildest_ending)?;
        let note = &batch.notes[at];
        (batch.len, batch.notes) = (note.games_before, &batch.notes[..at]);
        Some((index, note.fault(batch.first_game)))
    })?;
    batches.truncate(index + 1);
    Some(fault)
}

#[derive(Default)]
struct Told {
    totals: Totals,
    effort: Effort,
    warnings: HashSet<String>,
}

impl Told {
    fn tell(&mut self, batch: &Batch<'_>, name: &str, observer: &dyn Observer) {
        self.totals += Totals { games: batch.len as u64, invalid: batch.invalid };
        self.effort.bytes += batch.text.len() as u64;
        self.effort.fast_bytes.add_all(batch.fast_bytes);
        observer.progress(batch.len as u64);
        for note in batch.notes {
            let fault = note.fault(batch.first_game).in_file(name);
            if note.severity != Severity::Warning {
                observer.invalid(fault);
            } else if self.warnings.insert(fault.message().to_owned()) {
                observer.warning(fault);
            }
        }
    }
}
