//! Runs a solver on some games, and grades what it does.

use std::time::Duration;

use super::answers::Answers;
use super::compare::{Standard, trimmed_lines};
use super::form::Form;
use super::pattern::{Patterns, WrongAnswer};
use super::protocol::Protocol;
use super::report::FailureKind;
use super::solver::{Ending, Limits, Run, Solver};
use crate::batch::Game;
use crate::error::Error;
use crate::input::Input;
use crate::rules::Puzzle;
use crate::rules::complete::Rules;

/// The time for a run if no `--timeout` is given.
const USUAL_SECONDS: u64 = 5;

/// A run of play has thousands of boards, so it gets a second more for this many of their cells. That is several
/// times what plain Python takes.
const CELLS_PER_SECOND: usize = 40_000;

/// A solver, and what its answers are held to.
pub struct Examiner {
    pub protocol: Protocol,
    pub rules: Rules,
    pub solver: Solver,
    pub timeout: Option<Duration>,
    pub standard: Standard,
}

/// One run of the solver, graded.
pub(super) struct Trial {
    pub run: Run,
    /// `None` if it passed.
    pub kind: Option<FailureKind>,
    /// The index and the answer of each game that its output gets wrong. Extra output comes last,
    /// with the index after the last game's, and with the answer that it follows. After a wrong
    /// Scaleable answer it is no failure of its own.
    pub wrong: Vec<(usize, Vec<u8>)>,
    games: usize,
    pub patterns: Patterns,
}

impl Trial {
    /// How it fails: its kind, and whether extra output is all that is wrong.
    pub fn symptom(&self) -> (Option<FailureKind>, bool) {
        (self.kind, self.kind == Some(FailureKind::WrongAnswer) && self.right_at_first() == self.games)
    }

    /// The number of games before the first one that its output gets wrong.
    pub fn right_at_first(&self) -> usize {
        self.wrong.first().map_or(self.games, |&(index, _)| index)
    }
}

impl Examiner {
    pub(super) fn form(&self) -> Form {
        if self.protocol == Protocol::Play { Form::Name } else { self.standard.form(self.protocol.format()) }
    }

    /// How long one run on these games may take.
    pub(super) fn time_for(&self, games: &[Game]) -> Duration {
        let cells: usize = games.iter().map(|game| game.variant.cells()).sum();
        let more = if self.protocol == Protocol::Play { cells / CELLS_PER_SECOND } else { 0 };
        self.timeout.unwrap_or(Duration::from_secs(USUAL_SECONDS + more as u64))
    }

    pub(super) fn try_games(
        &self,
        games: &[Game],
        time: Duration,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Trial, Error> {
        let form = self.form();
        let expected: Vec<_> = games.iter().map(|game| form.answer(game)).collect();
        let output = (1 << 20) + 4 * expected.iter().map(String::len).sum::<usize>();
        let run = self.solver.run(&self.protocol.input(games), &Limits { time, output, cancelled })?;

        let mut wrong = Vec::new();
        let mut patterns = Patterns::default();
        let mut last_answer = Vec::new();
        let mut answers = Answers::new(
            Input::from_reader("the solver's output", &run.stdout[..]),
            self.standard.exact,
            64 << 10,
            false,
        );
        for (index, game) in games.iter().enumerate() {
            let before = index.checked_sub(1).map(|before| games[before].outcome.verdict);
            let expected = expected[index].as_bytes();
            let actual = answers.next(expected, form)?;
            if !self.standard.is_right(game, form, expected, actual.text) {
                patterns.add(&WrongAnswer { game, form, before, expected, actual }, self.rules);
                wrong.push((index, actual.text.to_vec()));
            }
            actual.text.clone_into(&mut last_answer);
        }
        let (extra, is_scaleable) = (answers.extra()?, self.protocol == Protocol::Scaleable);
        patterns.finish(extra.is_some());
        match (extra, wrong.last_mut()) {
            (Some((_, extra)), Some((index, actual))) if is_scaleable && *index + 1 == games.len() => {
                actual.extend(extra)
            }
            (Some((_, extra)), last_wrong) => {
                if is_scaleable || last_wrong.is_none() {
                    patterns = Patterns::none_fits();
                }
                wrong.push((games.len(), [last_answer, extra].concat()));
            }
            (None, _) => {}
        }
        drop(answers);
        if self.protocol == Protocol::Play && !wrong.is_empty() && has_only_stray_lines(&run.stdout, games) {
            patterns = Patterns::stray_lines();
        }

        let kind = match &run.ending {
            Ending::Exited(status) if status.success() => {
                (!wrong.is_empty()).then_some(FailureKind::WrongAnswer)
            }
            Ending::Exited(_) | Ending::Cancelled | Ending::CannotStart(_) => Some(FailureKind::Crash),
            Ending::Timeout => Some(FailureKind::Timeout),
            Ending::OutputLimit => Some(FailureKind::OutputLimit),
        };
        if kind.is_some_and(|kind| kind != FailureKind::WrongAnswer) {
            patterns = Patterns::none_fits();
        }
        Ok(Trial { run, kind, wrong, games: games.len(), patterns })
    }
}

/// Whether all that is wrong with an output of play is lines that are no verdicts, such as a library's banner.
fn has_only_stray_lines(output: &[u8], games: &[Game]) -> bool {
    let verdicts = trimmed_lines(output).filter_map(|line| Form::Name.verdict_in(line, Puzzle::Scaleable));
    trimmed_lines(output.trim_ascii_end()).count() > games.len()
        && verdicts.eq(games.iter().map(|game| game.outcome.verdict))
}
