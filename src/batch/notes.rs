//! What a reader has to say about a batch: warnings and faults, and how much the fast paths read.

use crate::error::Fault;

/// How many invalid games a run describes. The rest are only counted.
pub const MAX_REPORTED: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    /// One game cannot be judged.
    Invalid,
    /// The run cannot go on.
    Fatal,
}

pub struct Note {
    pub severity: Severity,
    /// How many of the batch's games come before it.
    pub games_before: usize,
    /// Whether it is about the game after those, rather than about the file.
    names_game: bool,
    fault: Fault,
}

impl Note {
    pub fn fault(&self, first_game: u64) -> Fault {
        let fault = self.fault.clone();
        if self.names_game { fault.in_game(first_game + self.games_before as u64) } else { fault }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "public only for tests; docs/architecture.md lists them")]
pub enum FastPath {
    #[default]
    CompleteCanonical,
    CompleteAnyLayout,
    ScaleableTiny,
    ScaleableSmall,
    ScaleableStripped,
    ScaleableRespelled,
    ScaleableLarge,
    Records,
}

/// The bytes that each [`FastPath`] read.
#[derive(Clone, Copy, Debug, Default)]
pub struct FastBytes([u64; FastPath::Records as usize + 1]);

impl FastBytes {
    pub(crate) fn add(&mut self, path: FastPath, bytes: usize) {
        self.0[path as usize] += bytes as u64;
    }

    pub(crate) fn add_all(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, bytes)| *sum += bytes);
    }

    /// Those of one path.
    pub fn on(&self, path: FastPath) -> u64 {
        self.0[path as usize]
    }

    /// Those of all paths.
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }
}

/// What became of the text, apart from its games.
#[derive(Clone, Copy, Default)]
pub struct Account {
    /// The lines that are neither empty nor part of a game.
    pub passed_over: u64,
    /// A row is invalid for a cell after its board. With `--columns` it would be a game.
    pub has_extra_cell: bool,
}

impl Account {
    pub fn pass_over(&mut self, text: &[u8]) {
        self.passed_over +=
            text.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()).count() as u64;
    }
}

#[derive(Default)]
pub struct Notes {
    pub account: Account,
    pub list: Vec<Note>,
    /// All invalid games, described or not.
    pub invalid: u64,
}

impl Notes {
    pub fn clear(&mut self) {
        self.list.clear();
        self.invalid = 0;
        self.account = Account::default();
    }

    /// A file gets each warning once, so `fault` is called only if `message` is new.
    pub fn warn(&mut self, games_before: usize, message: &str, fault: impl FnOnce(&str) -> Fault) {
        if self.list.iter().all(|note| note.fault.message() != message) {
            self.list.push(Note {
                severity: Severity::Warning,
                games_before,
                names_game: false,
                fault: fault(message),
            });
        }
    }

    pub fn invalid(&mut self, games_before: usize, fault: impl FnOnce() -> Fault) {
        self.invalid += 1;
        if self.invalid <= MAX_REPORTED {
            self.list.push(Note {
                severity: Severity::Invalid,
                games_before,
                names_game: true,
                fault: fault(),
            });
        }
    }

    /// Adds the invalid games that only showed when the boards were searched, in their places.
    pub fn insert_invalid(&mut self, games: &[usize], fault: impl Fn(usize) -> Fault) {
        self.invalid += games.len() as u64;
        for &game in games.iter().take(MAX_REPORTED as usize) {
            let note = Note {
                severity: Severity::Invalid,
                games_before: game,
                names_game: true,
                fault: fault(game),
            };
            self.list.insert(self.list.partition_point(|note| note.games_before <= game), note);
        }
    }

    pub fn fatal_in_game(&mut self, games_before: usize, fault: Fault) {
        self.list.push(Note { severity: Severity::Fatal, games_before, names_game: true, fault });
    }

    pub fn fatal_in_file(&mut self, games_before: usize, fault: Fault) {
        self.list.push(Note { severity: Severity::Fatal, games_before, names_game: false, fault });
    }

    /// Reading stops at a fatal note, so it can only be the last.
    pub fn has_fatal(&self) -> bool {
        self.list.last().is_some_and(|note| note.severity == Severity::Fatal)
    }

    /// For text that starts after `columns` characters of its first line.
    pub fn move_right(&mut self, columns: u64) {
        self.list.iter_mut().for_each(|note| note.fault.move_right(columns));
    }

    pub fn move_down(&mut self, lines: u64) {
        self.list.iter_mut().for_each(|note| note.fault.move_down(lines));
    }
}
