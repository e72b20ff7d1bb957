//! Gathers what a run has to say, for callers of the library.

use std::sync::Mutex;

use super::Engine;
use super::games::{GameReader, InputLog, Observer, Totals};
use crate::batch::MAX_REPORTED;
use crate::error::{Error, Fault};
use crate::input::ByteCount;
use crate::options::{Needs, Options};
use crate::sync::lock;

/// What a finished run found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// All games, invalid ones included.
    pub games: u64,
    /// The games that [`Options::keep_going`] went on past.
    pub invalid: u64,
    /// What is wrong with the first 20 of those.
    pub faults: Vec<Fault>,
    /// Doubts about input that was judged all the same.
    pub warnings: Vec<Fault>,
    /// How the input was read, as the command-line arguments that give the same games.
    pub reading: Vec<String>,
    /// The lines that are neither empty nor part of a game, such as the header.
    pub passed_over: u64,
}

pub fn summarise(
    engine: &Engine,
    options: &Options,
    run: impl FnOnce(GameReader<'_>) -> Result<Totals, Error>,
) -> Result<Summary, Error> {
    let notes = Mutex::new(Summary::default());
    let Totals { games, invalid } = run(GameReader {
        options,
        needs: &Needs::NONE,
        engine,
        observer: &notes,
        bytes: &ByteCount::default(),
    })?;
    Ok(Summary { games, invalid, ..std::mem::take(&mut lock(&notes)) })
}

impl Observer for Mutex<Summary> {
    fn warning(&self, warning: Fault) {
        lock(self).warnings.push(warning);
    }

    fn ended(&self, _name: &str, log: &InputLog) {
        let mut summary = lock(self);
        (summary.reading, summary.passed_over) = (log.options.clone(), log.passed_over);
    }

    fn invalid(&self, fault: Fault) {
        let faults = &mut lock(self).faults;
        if (faults.len() as u64) < MAX_REPORTED {
            faults.push(fault);
        }
    }
}
