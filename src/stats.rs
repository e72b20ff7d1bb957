//! Counts verdicts by board size, in the workers, without rendering any.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::batch::MAX_REPORTED;
use crate::error::{Error, Fault};
use crate::input::{self, ByteCount, Input};
use crate::pipeline::{Effort, Engine, GameReader, Observer, Totals};
use crate::rules::Verdict;
use crate::sync::lock;

/// Games by verdict, at the index of its discriminant.
pub type Counts = [u64; Verdict::ALL.len()];

#[derive(Default)]
pub struct Tally {
    /// Indexed by `n`, then `g`. A row is allocated when its `n` first occurs.
    sizes: Vec<Vec<Counts>>,
    pub totals: Totals,
}

impl Tally {
    #[inline]
    fn counts(&mut self, side: usize, win_length: usize) -> &mut Counts {
        if self.sizes.get(side).is_none_or(Vec::is_empty) {
            self.sizes.resize(self.sizes.len().max(side + 1), Vec::new());
            self.sizes[side] = vec![Counts::default(); side + 1];
        }
        &mut self.sizes[side][win_length]
    }

    fn merge(&mut self, other: &Self) {
        self.totals += other.totals;
        for (side, win_length, counts) in other.sizes() {
            add(self.counts(side, win_length), counts);
        }
    }

    /// The `n`, `g` and counts of each size that occurs, in order.
    pub fn sizes(&self) -> impl Iterator<Item = (usize, usize, &Counts)> {
        let sizes = self.sizes.iter().enumerate().flat_map(|(side, row)| {
            row.iter().enumerate().map(move |(win_length, counts)| (side, win_length, counts))
        });
        sizes.filter(|(.., counts)| **counts != Counts::default())
    }

    pub fn verdicts(&self) -> Counts {
        let mut all = Counts::default();
        all[Verdict::Invalid as usize] = self.totals.invalid;
        self.sizes().for_each(|(.., counts)| add(&mut all, counts));
        all
    }
}

fn add(sum: &mut Counts, counts: &Counts) {
    sum.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
}

pub fn tally(reader: GameReader<'_>, paths: &[PathBuf]) -> Result<Tally, Error> {
    let mut all = Tally::default();
    let is_packed: Vec<bool> = paths.iter().map(|path| paths.len() > 1 && is_packed_file(path)).collect();
    let mut rest = paths;
    for alike in is_packed.chunk_by(|&left, &right| left && right) {
        let group;
        (group, rest) = rest.split_at(alike.len());
        match group {
            [path] => all.merge(&tally_file(reader, path)?),
            _ => tally_side_by_side(reader, group, &mut all)?,
        }
    }
    Ok(all)
}

fn tally_file(reader: GameReader<'_>, path: &Path) -> Result<Tally, Error> {
    let (totals, parts) = reader.read(reader.open(path)?, &mut (), |tally: &mut Tally, batches, _| {
        for batch in batches {
            batch.count(|side, win_length, verdict, games| {
                tally.counts(side, win_length)[verdict as usize] += games
            });
        }
        Ok(())
    })?;
    let mut tally = Tally { totals, ..Tally::default() };
    parts.iter().for_each(|part| tally.merge(part));
    Ok(tally)
}

/// Only a regular file can be looked into without using it up.
fn is_packed_file(path: &Path) -> bool {
    let open = || Input::open(path, &ByteCount::default());
    !input::is_stdin(path)
        && path.is_file()
        && open().is_ok_and(|mut input| input::packing(&mut input.start).is_some())
}

/// One decoder keeps only one core busy, so each of these files is a chunk, with a core to itself.
fn tally_side_by_side(reader: GameReader<'_>, paths: &[PathBuf], all: &mut Tally) -> Result<(), Error> {
    let mut engine = Engine::new(NonZeroUsize::new(1), reader.engine.kernel);
    engine.block_size = Some(reader.engine.block_size());
    reader.engine.with_room_for(3, 1).run(&mut paths.iter(), all, |(), path, turn| {
        let held =
            HeldBack { observer: reader.observer, messages: Mutex::default(), invalid: AtomicU64::new(0) };
        let tally = tally_file(GameReader { engine: &engine, observer: &held, ..reader }, path);
        let all = turn.sink()?;
        lock(&held.messages).drain(..).for_each(|tell| tell(reader.observer));
        all.merge(&tally?);
        Ok(())
    })?;
    Ok(())
}

type Message = Box<dyn FnOnce(&dyn Observer) + Send>;

/// Passes progress on at once, and keeps messages until it is their file's turn.
struct HeldBack<'a> {
    observer: &'a dyn Observer,
    messages: Mutex<Vec<Message>>,
    invalid: AtomicU64,
}

impl Observer for HeldBack<'_> {
    fn progress(&self, games: u64) {
        self.observer.progress(games);
    }

    fn warning(&self, warning: Fault) {
        lock(&self.messages).push(Box::new(|observer| observer.warning(warning)));
    }

    fn invalid(&self, fault: Fault) {
        if self.invalid.fetch_add(1, Ordering::Relaxed) < MAX_REPORTED {
            lock(&self.messages).push(Box::new(|observer| observer.invalid(fault)));
        }
    }

    fn detected(&self, name: &str, description: &dyn Fn() -> String) {
        let (name, description) = (name.to_owned(), description());
        lock(&self.messages)
            .push(Box::new(move |observer| observer.detected(&name, &|| description.clone())));
    }

    fn ended(&self, name: &str, effort: Effort) {
        let name = name.to_owned();
        lock(&self.messages).push(Box::new(move |observer| observer.ended(&name, effort)));
    }
}
