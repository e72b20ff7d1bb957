//! Runs an input through its format's three steps, and gives the judged games to a consumer.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;

use super::{Engine, Relay, Stop, Turn};
use crate::batch::{Batch, FastBytes, Note, Severity};
use crate::error::{Error, Fault};
use crate::input::{Blocks, ByteCount, Input};
use crate::options::{Needs, Options};
use crate::read::{self, AnyFormat, Detected, Format};
use crate::sync::lock;

/// Hears, in order, what a run has to say besides its results.
pub trait Observer: Sync {
    fn progress(&self, _games: u64) {}
    fn warning(&self, warning: Fault);
    /// A game that the run goes on past. Only the first few of each input are sure to be told.
    fn invalid(&self, fault: Fault);
    /// How an input is read, before its first game.
    fn detected(&self, _name: &str, _description: &str) {}
    /// How reading it went, after its last game or at its error.
    fn ended(&self, _name: &str, _log: &InputLog) {}
}

/// For an input that is read a second time.
pub struct Silent;

impl Observer for Silent {
    fn warning(&self, _warning: Fault) {}
    fn invalid(&self, _fault: Fault) {}
}

/// How one input was read.
#[derive(Clone, Default)]
pub struct InputLog {
    /// The options that give the same games, with nothing left to infer that they can say.
    pub options: Vec<String>,
    /// The lines that are neither empty nor part of a game.
    pub passed_over: u64,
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
    pub needs: &'r Needs,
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
        let mut input = input.decompressed(self.engine.threads())?.decoded();
        let name = input.name.clone();
        let detected = read::detect(&mut input, self.options, self.needs, self.engine.kernel);
        // A game of two bytes takes far more room in a batch than any board, so all workers together hold less text.
        let size =
            if self.options.reads_games() { self.engine.share_of(1 << 20) } else { self.engine.block_size() };
        let mut blocks = input.blocks(size, self.engine.threads(), self.engine.may_map);
        let result = detected.and_then(|Detected { format, description, options, doubts }| {
            self.observer.detected(&name, &description);
            // A worker keeps only a bit per Complete cell, so it can take more at once, and wait less often.
            if matches!(format, AnyFormat::Complete(_)) && self.engine.block_size.is_none() {
                blocks.enlarge_if_mapped();
            }
            let log = InputLog { options, is_mapped: blocks.is_mapped(), ..InputLog::default() };
            let told = Mutex::new(Told { log, ..Told::default() });
            let scratches = doubts
                .into_iter()
                .try_for_each(|doubt| self.warn(doubt.in_file(&name)))
                .and_then(|()| match format {
                    AnyFormat::Complete(format) => {
                        self.read_as(&format, (&name, &told), &mut blocks, sink, &consume)
                    }
                    AnyFormat::Scaleable(format) => {
                        self.read_as(&format, (&name, &told), &mut blocks, sink, &consume)
                    }
                    AnyFormat::Dataset(format) => {
                        self.read_as(&*format, (&name, &told), &mut blocks, sink, &consume)
                    }
                });
            let told = lock(&told);
            self.observer.ended(&name, &told.log);
            Ok((told.totals, scratches?))
        });
        result.map_err(|error| match error {
            Error::Input(_) => blocks.hidden_failure().unwrap_or(error),
            _ => error,
        })
    }

    /// Passes on a warning about the input; or under `--strict`, makes it the run's error.
    pub fn warn(&self, warning: Fault) -> Result<(), Error> {
        if self.options.strict {
            return Err(Error::Input(made_strict(warning)));
        }
        self.observer.warning(warning);
        Ok(())
    }

    fn read_as<F: Format, S: Send, L: Default + Send>(
        &self,
        format: &F,
        (name, told): (&str, &Mutex<Told>),
        blocks: &mut Blocks<'_>,
        sink: &mut S,
        consume: &(impl Fn(&mut L, &[Batch<'_>], &mut Turn<'_, '_, S>) -> Result<(), Stop> + Sync),
    ) -> Result<Vec<L>, Error> {
        let carry = Relay::new(format.start());
        let scratches = self.engine.run(blocks, sink, |(scan, scratch): &mut (F::Scan, L), claim, turn| {
            let block = claim?.fetch()?;
            format.scan(&block, scan);
            turn.relay(&carry, |carry| format.link(carry, &block, scan))?;
            loop {
                let mut batches = format.batches(&block, scan);
                let ending = end_at_first_fault(&mut batches, self.options);
                consume(scratch, &batches, turn)?;
                turn.sink()?;
                batches.iter().for_each(|batch| lock(told).tell(batch, name, self.observer));
                if ending.is_some() || !format.is_behind(scan) {
                    return ending.map_or(Ok(()), |fault| Err(Error::Input(fault.in_file(name)).into()));
                }
                format.scan(&block, scan);
                carry.visit_last(|carry| format.link(carry, &block, scan));
            }
        });
        Ok(scratches?.into_iter().map(|(_, scratch)| scratch).collect())
    }
}

fn made_strict(warning: Fault) -> Fault {
    let hint = warning.hint().map(|hint| format!("{hint}\n")).unwrap_or_default();
    warning.with_hint(&*format!("{hint}without --strict, this is only a warning"))
}

/// Drops the games and notes from the first fault that ends the run, and returns that fault.
fn end_at_first_fault(batches: &mut Vec<Batch<'_>>, options: &Options) -> Option<Fault> {
    let ends_run = |note: &Note| match note.severity {
        Severity::Warning => options.strict,
        Severity::Invalid => !options.keep_going,
        Severity::Fatal => true,
    };
    let (index, fault) = batches.iter_mut().enumerate().find_map(|(index, batch)| {
        let at = batch.notes.iter().position(ends_run)?;
        let (note, fault) = (&batch.notes[at], batch.notes[at].fault(batch.first_game));
        (batch.len, batch.notes) = (note.games_before, &batch.notes[..at]);
        Some((index, if note.severity == Severity::Warning { made_strict(fault) } else { fault }))
    })?;
    batches.truncate(index + 1);
    Some(fault)
}

#[derive(Default)]
struct Told {
    totals: Totals,
    log: InputLog,
    warnings: HashSet<String>,
}

impl Told {
    fn tell(&mut self, batch: &Batch<'_>, name: &str, observer: &dyn Observer) {
        self.totals += Totals { games: batch.len as u64, invalid: batch.invalid };
        self.log.passed_over += batch.account.passed_over;
        self.log.bytes += batch.text.len() as u64;
        self.log.fast_bytes.add_all(batch.fast_bytes);
        // Naming the columns would make a game of that row, so the options would not repeat this run.
        if batch.account.has_extra_cell
            && let Some(at) = self.log.options.iter().position(|option| option == "--columns")
        {
            self.log.options.drain(at..at + 2);
        }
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
