//! What a check or a test found, and its forms for people and for machines.

mod columns;
mod human;
mod machine;

use super::pattern::Patterns;
use crate::read::{Game, write_input};
use crate::rules::Puzzle;
use crate::text::{self, plural};
use columns::Columns;

#[derive(Default)]
pub struct Report {
    pub games: u64,
    pub right: u64,
    /// The wrong games, and any failure that belongs to no game.
    pub wrong: u64,
    /// The first of them.
    pub failures: Vec<Failure>,
    pub(super) patterns: Patterns,
    /// For a test: its seed, and a shell command that repeats it.
    pub rerun: Option<(u64, String)>,
    /// For a test: whether its first failure ended it.
    pub stopped_early: bool,
    pub has_extra_output: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    WrongAnswer,
    Crash,
    Timeout,
    OutputLimit,
}

impl Kind {
    fn name(self) -> &'static str {
        ["wrong-answer", "crash", "timeout", "output-limit"][self as usize]
    }
}

#[derive(Clone)]
pub struct Place {
    pub file: String,
    pub line: u64,
}

#[derive(Clone)]
pub struct Failure {
    pub kind: Kind,
    /// The game's number in its file, or among a test's games.
    pub game: u64,
    /// `None` for a generated game and for extra output.
    pub place: Option<Place>,
    pub output_place: Option<Place>,
    /// The input that fails: usually one game. `None` for extra output in a saved answer.
    pub input: Option<(Puzzle, Vec<Game>)>,
    pub actual: Vec<u8>,
    /// For a solver's run: the end of its standard error.
    pub stderr: Option<Vec<u8>>,
    /// What happened besides the answer, such as how the solver died.
    pub detail: Option<String>,
    /// Whether it is output after the last answer. `game` is then one past the last game.
    pub is_extra: bool,
    pub is_shrunk: bool,
    /// How many wrong games it stands for: a run that crashes fails all of its games.
    pub weight: u64,
}

impl Failure {
    /// More than the answer to the largest game.
    const MAX_ACTUAL: usize = 2 << 20;

    pub fn new(kind: Kind, game: u64, puzzle: Puzzle, games: Vec<Game>, actual: &[u8]) -> Self {
        let room = 4096 + 2 * games.iter().map(|game| game.board.cells().len() + 8).sum::<usize>();
        Self {
            kind,
            input: Some((puzzle, games)),
            is_extra: false,
            ..Self::extra_output(game, &actual[..actual.len().min(room)])
        }
    }

    pub fn extra_output(game: u64, actual: &[u8]) -> Self {
        let actual = actual[..actual.len().min(Self::MAX_ACTUAL)].to_vec();
        Self {
            kind: Kind::WrongAnswer,
            game,
            place: None,
            output_place: None,
            input: None,
            actual,
            stderr: None,
            detail: None,
            is_extra: true,
            is_shrunk: false,
            weight: 1,
        }
    }

    fn games(&self) -> &[Game] {
        self.input.as_ref().map_or(&[], |(_, games)| games)
    }

    /// As canonical input of its own.
    pub fn input_text(&self) -> String {
        self.input.as_ref().map(|(puzzle, games)| write_input(*puzzle, games)).unwrap_or_default()
    }

    pub fn expected(&self) -> String {
        self.games().iter().map(Game::answer).collect()
    }

    /// The solver's output, shortened and safe to show.
    fn actual_text(&self) -> String {
        let side = self.games().iter().map(|game| game.board.side()).max().unwrap_or(0);
        text::printable_lines(&self.actual, side + 120, self.expected().lines().count() + 20)
    }

    fn stderr_text(&self) -> Option<String> {
        let stderr = self.stderr.as_ref()?;
        let lines: Vec<_> = stderr.split_inclusive(|&byte| byte == b'\n').collect();
        let last_lines = lines[lines.len().saturating_sub(20)..].iter().flat_map(|line| {
            let cut = line.len().saturating_sub(300);
            [if cut > 0 { "…".as_bytes() } else { b"" }, &line[cut..]]
        });
        Some(text::printable_lines(&last_lines.collect::<Vec<_>>().concat(), usize::MAX, usize::MAX))
    }

    /// One line that says what is wrong, and in which game.
    pub fn title(&self) -> String {
        let what = match self.kind {
            Kind::WrongAnswer if self.is_extra => {
                return format!("Extra output after {}", plural(self.game - 1, "game"));
            }
            Kind::WrongAnswer if self.actual.is_empty() => "No answer",
            Kind::WrongAnswer => "Wrong answer",
            Kind::Crash => "Crash",
            Kind::Timeout => "Timeout",
            Kind::OutputLimit => "Too much output",
        };
        let subject = match self.games().len() as u64 {
            0 => "a count of 0".to_owned(),
            games @ 2.. if self.kind != Kind::WrongAnswer => format!("a batch of {}", plural(games, "game")),
            _ => format!("game {}", self.game),
        };
        format!(
            "{what} for {subject}{}",
            self.detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default()
        )
    }

    /// The title and the first line that differs, for places that have room for one line.
    pub fn summary(&self) -> String {
        match Columns::of(self).describe_difference() {
            Some(difference) if self.kind == Kind::WrongAnswer => {
                format!("{}: {difference}", self.title())
            }
            _ => self.title(),
        }
    }
}

impl Report {
    /// The wrong games that no listed failure stands for.
    fn unlisted(&self) -> u64 {
        self.wrong.saturating_sub(self.failures.iter().map(|failure| failure.weight).sum())
    }

    pub fn passed(&self) -> bool {
        self.wrong == 0
    }

    /// The totals in one sentence.
    pub fn totals(&self) -> String {
        let (games, right) = (plural(self.games, "game"), text::grouped(self.right));
        if self.passed() {
            format!("{right} of {games} right")
        } else if self.stopped_early {
            format!("stopped at the first failure, after {}", plural(self.right, "right game"))
        } else if self.right == self.games {
            let other = if self.has_extra_output { "more output follows" } else { "a count of 0 fails" };
            format!("{right} of {games} right, but {other}")
        } else {
            // Rounded down, so that only a pass is 100%.
            let share = (self.right as f64 * 1000.0 / self.games as f64).floor() / 10.0;
            format!(
                "{right} of {games} right ({share:.1}%), {} wrong",
                text::grouped(self.games - self.right)
            )
        }
    }
}
