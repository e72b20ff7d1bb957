//! Runs a solver on round after round of games, in parallel, and keeps score in game order.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{PoisonError, RwLock};

use super::report::{Failure, Kind, Report};
use super::rounds::{Round, Supply};
use super::shrink;
use super::solver::{Ending, Nursery};
use super::trial::{Examiner, Trial};
use crate::batch::Game;
use crate::error::Error;
use crate::pipeline::{Engine, Stop};

pub struct Hunt {
    pub examiner: Examiner,
    /// The games per run of the solver.
    pub batch: usize,
    pub keep_going: bool,
    pub max_shown: usize,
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
        let machine = RwLock::new(());
        let is_timeout_confirmed = AtomicBool::new(false);
        let mut score = Score::default();
        supply.with_rounds(self.examiner.puzzle, self.examiner.rules, self.batch, |mut rounds| {
            engine.run(&mut rounds, &mut score, |(), round, turn| {
                let round = round?;
                let mut trial = {
                    let _shared = machine.read().unwrap_or_else(PoisonError::into_inner);
                    self.examiner
                        .try_games(&round.games, self.examiner.solver.timeout, &|| turn.is_cancelled())?
                };
                let score = turn.sink()?;
                // The other solvers' load must not fail a right one.
                if trial.kind == Some(Kind::Timeout) && !is_timeout_confirmed.load(Ordering::Relaxed) {
                    let _alone = machine.write().unwrap_or_else(PoisonError::into_inner);
                    trial = self.examiner.try_games(&round.games, self.examiner.solver.timeout, &|| false)?;
                    is_timeout_confirmed.store(trial.kind == Some(Kind::Timeout), Ordering::Relaxed);
                }
                progress(round.games.len() as u64);
                self.record(score, round, trial)
            })
        })?;

        let Score { mut report, first_failure } = score;
        let Some((round, trial)) = first_failure else { return Ok((report, None)) };
        let right_at_first = trial.right_at_first();
        let shrunk = shrink::shrink(&self.examiner, &round.games, trial)?;
        let first = &report.failures[0];
        let index = shrunk.culprit.unwrap_or((first.game - round.first_game) as usize);
        let actual = shrunk.trial.run.stdout.clone();
        let failure = self.failure(&round, index, shrunk.games, &shrunk.trial, &actual);
        report.failures[0] = Failure { is_shrunk: shrunk.is_smaller, weight: first.weight, ..failure };
        if report.stopped_early && failure.kind != Kind::WrongAnswer {
            // Shrinking has found the game at which the run ended.
            report.games -= round.games.len().saturating_sub(index + 1) as u64;
            report.right += right_at_first.min(index) as u64;
            report.wrong = 1;
            report.failures[0].weight = 1;
        }
        let whole = Failure { actual, ..report.failures[0].clone() };
        report.failures.truncate(self.max_shown);
        Ok((report, Some(whole)))
    }

    fn record(&self, score: &mut Score, round: Round, mut trial: Trial) -> Result<(), Stop> {
        let report = &mut score.report;
        let mut games = round.games.len();
        let room = self.max_shown.max(1).saturating_sub(report.failures.len());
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
            Ending::Timeout => Some(format!(
                "the solver was still running after {} s",
                self.examiner.solver.timeout.as_secs_f64()
            )),
            _ => None,
        };
        let kind = trial.kind.unwrap_or(Kind::WrongAnswer);
        let failure =
            Failure::new(kind, round.first_game + index as u64, self.examiner.puzzle, games, actual);
        let is_extra = index > 0 && index == round.games.len();
        let place = round.place(index - usize::from(is_extra));
        Failure { is_extra, place, stderr: Some(trial.run.stderr.clone()), detail, ..failure }
    }
}
