//! Runs a solver on round after round of games, in parallel, and keeps score in game order.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use super::answers::Answers;
use super::pattern::Patterns;
use super::report::{Failure, Kind, Report};
use super::rounds::{Round, Supply};
use super::solver::{Ending, Limits, Nursery, Run, Solver};
use super::{Standard, compare, shrink};
use crate::error::Error;
use crate::input::Input;
use crate::pipeline::{Engine, Stop};
use crate::read::{Game, write_input};
use crate::rules::Puzzle;
use crate::rules::complete::Rules;

pub struct Hunt {
    pub puzzle: Puzzle,
    pub rules: Rules,
    pub solver: Solver,
    /// The games per run of the solver.
    pub batch: usize,
    pub keep_going: bool,
    pub standard: Standard,
}

/// One run of the solver, graded.
pub(super) struct Trial {
    pub run: Run,
    /// `None` if it passed.
    pub kind: Option<Kind>,
    /// The index and the answer of each game that its output gets wrong. Extra output comes last,
    /// with the index after the last game's, and with the answer that it follows.
    pub wrong: Vec<(usize, Vec<u8>)>,
    games: usize,
    patterns: Patterns,
}

impl Trial {
    /// How it fails: its kind, and whether extra output is all that is wrong.
    pub fn symptom(&self) -> (Option<Kind>, bool) {
        (self.kind, self.kind == Some(Kind::WrongAnswer) && self.right_at_first() == self.games)
    }

    /// The number of games before the first one that its output gets wrong.
    pub fn right_at_first(&self) -> usize {
        self.wrong.first().map_or(self.games, |&(index, _)| index)
    }
}

#[derive(Default)]
struct Score {
    report: Report,
    first_failure: Option<(Round, Trial)>,
}

impl Hunt {
    /// The report, and the first failure as it was shrunk, with all of the solver's output.
    pub fn run(
        &self,
        supply: &Supply<'_>,
        engine: &Engine,
        progress: impl Fn(u64) + Sync,
    ) -> Result<(Report, Option<Failure>), Error> {
        let _nursery = Nursery::open();
        let (machine, is_timeout_confirmed) = (RwLock::new(()), AtomicBool::new(false));
        let mut score = Score::default();
        supply.with_rounds(self.puzzle, self.rules, self.batch, |mut rounds| {
            engine.run(&mut rounds, &mut score, |(), round, turn| {
                let round = round?;
                let mut trial = {
                    let _shared = machine.read().unwrap_or_else(PoisonError::into_inner);
                    self.try_games(&round.games, self.solver.timeout, &|| turn.is_cancelled())?
                };
                let score = turn.sink()?;
                // The other solvers' load must not fail a right one.
                if trial.kind == Some(Kind::Timeout) && !is_timeout_confirmed.load(Ordering::Relaxed) {
                    let _alone = machine.write().unwrap_or_else(PoisonError::into_inner);
                    trial = self.try_games(&round.games, self.solver.timeout, &|| false)?;
                    is_timeout_confirmed.store(trial.kind == Some(Kind::Timeout), Ordering::Relaxed);
                }
                progress(round.games.len() as u64);
                self.record(score, round, trial)
            })
        })?;

        let Score { mut report, first_failure } = score;
        let Some((round, trial)) = first_failure else { return Ok((report, None)) };
        let right_at_first = trial.right_at_first();
        let shrunk = shrink::shrink(self, &round.games, trial)?;
        let first = &report.failures[0];
        let (index, actual) = (
            shrunk.culprit.unwrap_or((first.game - round.first_game) as usize),
            shrunk.trial.run.stdout.clone(),
        );
        let failure = self.failure(&round, index, shrunk.games, &shrunk.trial, &actual);
        report.failures[0] = Failure { is_shrunk: shrunk.is_smaller, weight: first.weight, ..failure };
        if report.stopped_early && failure.kind != Kind::WrongAnswer {
            // Shrinking has found the game at which the run ended.
            report.games -= round.games.len().saturating_sub(index + 1) as u64;
            report.right += right_at_first.min(index) as u64;
            (report.wrong, report.failures[0].weight) = (1, 1);
        }
        let whole = Failure { actual, ..report.failures[0].clone() };
        report.failures.truncate(self.standard.max_shown);
        Ok((report, Some(whole)))
    }

    pub(super) fn try_games(
        &self,
        games: &[Game],
        time: Duration,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Trial, Error> {
        let expected: Vec<_> = games.iter().map(Game::answer).collect();
        let output = (1 << 20) + 4 * expected.iter().map(String::len).sum::<usize>();
        let run = self.solver.run(write_input(self.puzzle, games), &Limits { time, output, cancelled })?;

        let (mut wrong, mut patterns, exact) = (Vec::new(), Patterns::default(), self.standard.exact);
        let mut last_answer = Vec::new();
        let mut answers =
            Answers::new(Input::from_reader("the solver's output", &run.stdout[..]), exact, 64 << 10, false);
        for (index, (game, expected)) in games.iter().zip(&expected).enumerate() {
            let actual = answers.next(self.puzzle == Puzzle::Scaleable)?;
            if !compare::is_same(expected.as_bytes(), actual, exact)
                && (exact || !compare::marks_another_path(game, actual))
            {
                patterns.add(game, expected.as_bytes(), actual, self.rules);
                wrong.push((index, actual.to_vec()));
            }
            actual.clone_into(&mut last_answer);
        }
        if let Some((_, extra)) = answers.extra()? {
            wrong.push((games.len(), [&last_answer[..], &extra].concat()));
            if wrong.len() == 1 {
                patterns = Patterns::none_fits();
            }
        }
        drop(answers);

        let kind = match run.ending {
            Ending::Exited(status) if status.success() => (!wrong.is_empty()).then_some(Kind::WrongAnswer),
            Ending::Exited(_) | Ending::Cancelled => Some(Kind::Crash),
            Ending::Timeout => Some(Kind::Timeout),
            Ending::OutputLimit => Some(Kind::OutputLimit),
        };
        if kind.is_some_and(|kind| kind != Kind::WrongAnswer) {
            patterns = Patterns::none_fits();
        }
        Ok(Trial { run, kind, wrong, games: games.len(), patterns })
    }

    fn record(&self, score: &mut Score, round: Round, mut trial: Trial) -> Result<(), Stop> {
        let (report, mut games) = (&mut score.report, round.games.len());
        let room = self.standard.max_shown.max(1).saturating_sub(report.failures.len());
        let (wrong, right) = match trial.kind {
            None => (0, games),
            Some(Kind::WrongAnswer) => {
                let wrong = if self.keep_going { &trial.wrong[..] } else { &trial.wrong[..1] };
                if !self.keep_going {
                    games = games.min(wrong[0].0 + 1);
                }
                report.failures.extend(wrong.iter().take(room).map(|(index, actual)| {
                    let game = round.games.get(*index).or(round.games.last());
                    self.failure(&round, *index, game.into_iter().cloned().collect(), &trial, actual)
                }));
                let has_extra = wrong.last().is_some_and(|&(index, _)| index == round.games.len());
                report.has_extra_output |= has_extra;
                (wrong.len(), games + usize::from(has_extra) - wrong.len())
            }
            Some(_) => {
                let failure = || Failure {
                    weight: games.max(1) as u64,
                    ..self.failure(&round, 0, round.games.clone(), &trial, &trial.run.stdout)
                };
                report.failures.extend((room > 0).then(failure));
                (games.max(1), 0)
            }
        };
        report.games += games as u64;
        report.right += right as u64;
        report.wrong += wrong as u64;
        report.patterns.merge(std::mem::take(&mut trial.patterns));
        if wrong > 0 {
            score.first_failure.get_or_insert((round, trial));
            report.stopped_early = !self.keep_going;
        }
        if report.stopped_early { Err(Stop::Done) } else { Ok(()) }
    }

    fn failure(
        &self,
        round: &Round,
        index: usize,
        games: Vec<Game>,
        trial: &Trial,
        actual: &[u8],
    ) -> Failure {
        let detail = match trial.run.ending {
            Ending::Exited(status) if !status.success() => {
                Some(format!("the solver ended with {}", status.to_string().replacen(':', "", 1)))
            }
            Ending::Timeout => {
                Some(format!("the solver was still running after {} s", self.solver.timeout.as_secs_f64()))
            }
            _ => None,
        };
        let kind = trial.kind.unwrap_or(Kind::WrongAnswer);
        let failure = Failure::new(kind, round.first_game + index as u64, self.puzzle, games, actual);
        let is_extra = index > 0 && index == round.games.len();
        let place = round.place(index - usize::from(is_extra));
        Failure { is_extra, place, stderr: Some(trial.run.stderr.clone()), detail, ..failure }
    }
}
