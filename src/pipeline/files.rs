//! Reads several files side by side, where one of them cannot keep all threads busy.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Engine, GameReader, InputLog, Observer};
use crate::batch::MAX_REPORTED;
use crate::error::{Error, Fault};
use crate::input;
use crate::sync::lock;

impl GameReader<'_> {
    /// Whether a file is too small to be cut into blocks. Only a regular file can be asked.
    pub fn is_small(&self, path: &Path) -> bool {
        let is_short =
            |file: std::fs::Metadata| file.is_file() && file.len() <= self.engine.block_size() as u64 / 2;
        !input::is_stdin(path) && path.metadata().is_ok_and(is_short)
    }

    /// Gives each file to `in_turn`, in order. Neighbours that `is_light` are first given to `aside`, in
    /// parallel, and `in_turn` gets its result. If that is `None`, what `aside` had to say is dropped.
    pub fn each_file<S: Send, T>(
        &self,
        paths: &[PathBuf],
        sink: &mut S,
        is_light: impl Fn(&Path) -> bool,
        aside: impl Fn(GameReader<'_>, &Path) -> Option<T> + Sync,
        in_turn: impl Fn(&mut S, GameReader<'_>, &Path, Option<T>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let may_share = paths.len() > 1 && self.engine.threads() > 1;
        let files: Vec<_> = paths.iter().map(|path| (path, may_share && is_light(path))).collect();
        let (mut alone, shared) =
            (Engine::new(NonZeroUsize::new(1), self.engine.kernel), self.engine.with_room_for(3, 1));
        (alone.block_size, alone.may_map) = (Some(self.engine.block_size()), self.engine.may_map);
        for group in files.chunk_by(|left, right| left.1 && right.1) {
            if let [(path, _)] = group {
                in_turn(sink, *self, path, None)?;
                continue;
            }
            shared.run(&mut group.iter(), sink, |(), (path, _), turn| {
                let held = HeldBack {
                    observer: self.observer,
                    messages: Mutex::default(),
                    invalid: AtomicU64::new(0),
                };
                let result = aside(GameReader { engine: &alone, observer: &held, ..*self }, path);
                let sink = turn.sink()?;
                lock(&held.messages)
                    .drain(..)
                    .filter(|_| result.is_some())
                    .for_each(|tell| tell(self.observer));
                Ok(in_turn(sink, GameReader { engine: &alone, ..*self }, path, result)?)
            })?;
        }
        Ok(())
    }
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

    fn detected(&self, name: &str, description: &str) {
        let (name, description) = (name.to_owned(), description.to_owned());
        lock(&self.messages).push(Box::new(move |observer| observer.detected(&name, &description)));
    }

    fn ended(&self, name: &str, log: &InputLog) {
        let (name, log) = (name.to_owned(), log.clone());
        lock(&self.messages).push(Box::new(move |observer| observer.ended(&name, &log)));
    }
}
