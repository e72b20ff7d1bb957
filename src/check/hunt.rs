//! Runs a solver on round after round of games, in parallel, and keeps score in game order.

use std::sync::atomic::{AtomicBool, AtomicU16, Ordering};
use std::sync::{PoisonError, RwLock};

use super::pattern::Patterns;
use super::report::{Failure, FailureKind, Report};
use super::rounds::{Round, Supply};
use super::shrink;
use super::solver::{Ending, Nursery};
use super::trial::{Examiner, Trial};
use crate::batch::{ByGroup, Game, Group};
use crate::error::Error;
use crate::pipeline::{Engine, Stop};
use crate::rules::Puzzle;

pub struct Hunt {
    pub examiner: Examiner,
    /// The games per run of the solver.
    pub batch: usize,
    pub keep_going: bool,
    pub shrinks: bool,
    /// For a grade: a group is given up at its third timeout, and all if the solver cannot start.
    pub gives_up: bool,
}

const MAX_TIMEOUTS: u64 = 3;

#[derive(Default)]
struct Score {
    report: Report,
    first_failure: Option<(Round, Trial)>,
    timeouts: ByGroup,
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
        // A bit for each group. It changes only in game order, so workers may trust a bit that is set.
        let given_up = AtomicU16::new(0);
        let is_given_up = |game: &Game| given_up.load(Ordering::Relaxed) >> Group::of(game).index() & 1 == 1;
        let skips = |round: &Round| {
            given_up.load(Ordering::Relaxed) == u16::MAX
                || !round.games.is_empty() && round.games.iter().all(is_given_up)
        };
        let timeout = self.examiner.solver.timeout;
        let mut score =
            Score { report: Report { is_graded: self.keep_going, ..Report::default() }, ..Score::default() };
        supply.with_rounds(self.examiner.puzzle, self.examiner.rules, self.batch, |mut rounds| {
            engine.run(&mut rounds, &mut score, |(), round, turn| {
                let round = round?;
                let trial = {
                    let _shared = machine.read().unwrap_or_else(PoisonError::into_inner);
                    let cancelled = || turn.is_cancelled() || skips(&round);
                    (!skips(&round))
                        .then(|| self.examiner.try_games(&round.games, timeout, &cancelled))
                        .transpose()?
                };
                let score = turn.sink()?;
                progress(round.games.len() as u64);
                let Some(mut trial) = trial.filter(|_| !skips(&round)) else {
                    score.count(&round.games, |_| false);
                    return Ok(());
                };
                // The other solvers' load must not fail a right one.
                if trial.kind == Some(FailureKind::Timeout) && !is_timeout_confirmed.load(Ordering::Relaxed) {
                    let _alone = machine.write().unwrap_or_else(PoisonError::into_inner);
                    trial = self.examiner.try_games(&round.games, timeout, &|| false)?;
                    is_timeout_confirmed.store(trial.kind == Some(FailureKind::Timeout), Ordering::Relaxed);
                }
                if let Ending::CannotStart(reason) = trial.run.ending {
                    if !self.gives_up {
                        return Err(Error::usage(reason).into());
                    }
                    score.report.cannot_start = Some(reason);
                    score.count(&round.games, |_| false);
                    score.report.wrong += u64::from(round.games.is_empty());
                    given_up.store(u16::MAX, Ordering::Relaxed);
                    return Ok(());
                }
                let lost: Vec<_> = round.games.iter().map(is_given_up).collect();
                if self.gives_up && trial.kind == Some(FailureKind::Timeout) {
                    for group in
                        Group::all().filter(|&group| round.games.iter().any(|game| Group::of(game) == group))
                    {
                        score.timeouts[group.index()] += 1;
                        given_up.fetch_or(
                            u16::from(score.timeouts[group.index()] >= MAX_TIMEOUTS) << group.index(),
                            Ordering::Relaxed,
                        );
                    }
                }
                self.record(score, round, trial, &lost)
            })
        })?;

        let Score { mut report, first_failure, .. } = score;
        let shrunk = first_failure
            .filter(|_| self.shrinks)
            .map(|(round, trial)| self.shrink(&round, trial, &mut report))
            .transpose()?;
        report.failures.truncate(self.examiner.standard.max_shown);
        Ok((report, shrunk))
    }

    /// Replaces the report's first failure with a smaller one, which it also returns.
    fn shrink(&self, round: &Round, trial: Trial, report: &mut Report) -> Result<Failure, Error> {
        let right_at_first = trial.right_at_first();
        let shrunk = shrink::shrink(&self.examiner, &round.games, trial)?;
        let first = &report.failures[0];
        let index = shrunk.culprit.unwrap_or((first.game - round.first_game) as usize);
        let actual = shrunk.trial.run.stdout.clone();
        let failure = self.failure(round, index, shrunk.games, &shrunk.trial, &actual);
        report.failures[0] = Failure {
            is_shrunk: shrunk.is_smaller,
            did_not_recur: !shrunk.recurs,
            weight: first.weight,
            ..failure
        };
        if report.stopped_early && failure.kind != FailureKind::WrongAnswer {
            // Shrinking has found the game at which the run ended.
            report.games -= round.games.len().saturating_sub(index + 1) as u64;
            report.right += right_at_first.min(index) as u64;
            report.wrong = 1;
            report.failures[0].weight = 1;
        }
        Ok(Failure { actual, ..report.failures[0].clone() })
    }

    /// `lost` tells the games whose group has been given up.
    fn record(&self, score: &mut Score, round: Round, mut trial: Trial, lost: &[bool]) -> Result<(), Stop> {
        let room = self.examiner.standard.max_shown.max(1).saturating_sub(score.report.failures.len());
        let games = round.games.len();
        match trial.kind {
            None => score.count(&round.games, |index| !lost[index]),
            Some(FailureKind::WrongAnswer) => {
                let wrong = if self.keep_going { &trial.wrong[..] } else { &trial.wrong[..1] };
                score.report.failures.extend(wrong.iter().take(room).map(|(index, actual)| {
                    let game = round.games.get(*index).or(round.games.last());
                    self.failure(&round, *index, game.into_iter().cloned().collect(), &trial, actual)
                }));
                // Extra output costs the Scaleable game before it, and is a failure of its own in Complete.
                let has_extra = wrong.last().is_some_and(|&(index, _)| index == games);
                let is_charged = has_extra && self.examiner.puzzle == Puzzle::Scaleable;
                let is_wrong = |index| {
                    wrong.binary_search_by_key(&index, |&(index, _)| index).is_ok()
                        || is_charged && index + 1 == games
                };
                let played = if self.keep_going { games } else { games.min(wrong[0].0 + 1) };
                score.count(&round.games[..played], |index| !lost[index] && !is_wrong(index));
                score.report.wrong += u64::from(has_extra && !is_charged);
                score.report.has_extra_output |= has_extra;
            }
            Some(_) => {
                let failure = || Failure {
                    weight: games.max(1) as u64,
                    ..self.failure(&round, 0, round.games.clone(), &trial, &trial.run.stdout)
                };
                score.report.failures.extend((room > 0).then(failure));
                score.count(&round.games, |_| false);
                score.report.wrong += u64::from(games == 0);
            }
        }
        let report = &mut score.report;
        report.patterns.merge(if lost.contains(&true) {
            Patterns::none_fits()
        } else {
            std::mem::take(&mut trial.patterns)
        });
        report.first_kind = report.first_kind.or(trial.kind);
        if trial.kind.is_some() {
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
        let detail = match &trial.run.ending {
            Ending::Exited(status) if !status.success() => {
                Some(format!("the solver ended with {}", status.to_string().replacen(':', "", 1)))
            }
            Ending::Timeout => Some(format!(
                "the solver was still running after {} s",
                self.examiner.solver.timeout.as_secs_f64()
            )),
            _ => None,
        };
        let kind = trial.kind.unwrap_or(FailureKind::WrongAnswer);
        let failure =
            Failure::new(kind, round.first_game + index as u64, self.examiner.puzzle, games, actual);
        let is_extra = index > 0 && index == round.games.len();
        let place = round.place(index - usize::from(is_extra));
        let verdict_only = self.examiner.standard.verdict_only;
        Failure { is_extra, place, verdict_only, stderr: Some(trial.run.stderr.clone()), detail, ..failure }
    }
}

impl Score {
    fn count(&mut self, games: &[Game], is_right: impl Fn(usize) -> bool) {
        let report = &mut self.report;
        for (index, game) in games.iter().enumerate() {
            let (group, wrong) = (Group::of(game).index(), u64::from(!is_right(index)));
            report.games += 1;
            report.right += 1 - wrong;
            report.wrong += wrong;
            report.games_by_group[group] += 1;
            report.wrong_by_group[group] += wrong;
        }
    }
}
