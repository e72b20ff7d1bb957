//! What a check or a test found.

use super::form::Form;
use super::pattern::Patterns;
use super::protocol::Protocol;
use crate::batch::{ByGroup, Game, Group};
use crate::report::Place;
use crate::text;

#[derive(Default)]
pub struct Report {
    pub games: u64,
    pub right: u64,
    /// The wrong games, and any failure that belongs to no game.
    pub wrong: u64,
    /// The first of them.
    pub failures: Vec<Failure>,
    pub patterns: Patterns,
    /// For a test: its seed, and a shell command that repeats it.
    pub rerun: Option<(u64, String)>,
    /// For a test: whether its first failure ended it.
    pub stopped_early: bool,
    pub has_extra_output: bool,
    /// For a test: whether any run printed anything.
    pub has_output: bool,
    /// For a test: whether it was to play every game, so that its groups make a grade.
    pub is_graded: bool,
    pub games_by_group: ByGroup,
    pub wrong_by_group: ByGroup,
    /// For a test: why the solver could not be started.
    pub cannot_start: Option<String>,
    /// That of the first failure, listed or not.
    pub first_kind: Option<FailureKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    WrongAnswer,
    Crash,
    Timeout,
    OutputLimit,
}

impl FailureKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::WrongAnswer => "wrong-answer",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::OutputLimit => "output-limit",
        }
    }
}

#[derive(Clone)]
pub struct Failure {
    pub kind: FailureKind,
    /// The game's number in its file, or among a test's games.
    pub game: u64,
    /// `None` for a generated game and for extra output.
    pub place: Option<Place>,
    pub output_place: Option<Place>,
    /// The input that fails: usually one game. `None` for extra output in a saved answer.
    pub input: Option<(Protocol, Vec<Game>)>,
    pub actual: Vec<u8>,
    /// For a solver's run: the end of its standard error.
    pub stderr: Option<Vec<u8>>,
    /// What happened besides the answer, such as how the solver died.
    pub detail: Option<String>,
    /// Whether it is output after the last answer. `game` is then one past the last game.
    pub is_extra: bool,
    pub is_shrunk: bool,
    /// Whether the solver passed when it got the same input again.
    pub did_not_recur: bool,
    /// The form in which the right answer is given.
    pub form: Form,
    /// How many wrong games it stands for: a run that crashes fails all of its games.
    pub weight: u64,
}

impl Failure {
    /// More than the answer to the largest game.
    const MAX_ACTUAL: usize = 2 << 20;

    pub fn new(
        kind: FailureKind,
        game: u64,
        (protocol, form): (Protocol, Form),
        games: Vec<Game>,
        actual: &[u8],
    ) -> Self {
        let room = 4096 + 2 * games.iter().map(|game| game.board.cells().len() + 8).sum::<usize>();
        Self {
            kind,
            input: Some((protocol, games)),
            form,
            is_extra: false,
            ..Self::extra_output(game, &actual[..actual.len().min(room)])
        }
    }

    pub fn extra_output(game: u64, actual: &[u8]) -> Self {
        let actual = actual[..actual.len().min(Self::MAX_ACTUAL)].to_vec();
        Self {
            kind: FailureKind::WrongAnswer,
            game,
            place: None,
            output_place: None,
            input: None,
            actual,
            stderr: None,
            detail: None,
            is_extra: true,
            is_shrunk: false,
            did_not_recur: false,
            form: Form::Line,
            weight: 1,
        }
    }

    /// Its place in the input, or else in the output.
    pub fn best_place(&self) -> Option<&Place> {
        self.place.as_ref().or(self.output_place.as_ref())
    }

    pub fn games(&self) -> &[Game] {
        self.input.as_ref().map_or(&[], |(_, games)| games)
    }

    /// As canonical input of its own.
    pub fn input_text(&self) -> String {
        self.input.as_ref().map(|(protocol, games)| protocol.input(games)).unwrap_or_default()
    }

    pub fn expected(&self) -> String {
        self.games().iter().map(|game| self.form.answer(game)).collect()
    }

    /// The solver's output, shortened and safe to show.
    pub fn actual_text(&self) -> String {
        let side = self.games().iter().map(|game| game.board.side()).max().unwrap_or(0);
        text::printable_lines(&self.actual, side + 120, self.expected().lines().count() + 20)
    }

    pub fn stderr_text(&self) -> Option<String> {
        let stderr = self.stderr.as_ref()?;
        let lines: Vec<_> = stderr.split_inclusive(|&byte| byte == b'\n').collect();
        let last_lines = lines[lines.len().saturating_sub(20)..].iter().flat_map(|line| {
            let cut = line.len().saturating_sub(300);
            [if cut > 0 { "…".as_bytes() } else { b"" }, &line[cut..]]
        });
        Some(text::printable_lines(&last_lines.collect::<Vec<_>>().concat(), usize::MAX, usize::MAX))
    }
}

pub struct Grade {
    pub name: &'static str,
    pub games: u64,
    pub right: u64,
}

impl Report {
    /// The groups that have games. There are none if not all games were to be played.
    pub fn groups(&self) -> Vec<Grade> {
        let grade = |group: Group| {
            let games = self.games_by_group[group.index()];
            Grade { name: group.name(), games, right: games - self.wrong_by_group[group.index()] }
        };
        Group::all().map(grade).filter(|grade| self.is_graded && grade.games > 0).collect()
    }

    pub fn failed_groups(&self) -> Vec<&'static str> {
        self.groups().iter().filter(|grade| grade.right < grade.games).map(|grade| grade.name).collect()
    }

    /// The wrong games that no listed failure stands for.
    pub fn unlisted(&self) -> u64 {
        self.wrong.saturating_sub(self.failures.iter().map(|failure| failure.weight).sum())
    }
}
