//! Runs a solver on round after round of games, in parallel, and keeps score in game order.

use std::sync::atomic::{AtomicBool, AtomicU16, Ordering};
use std::sync::{PoisonError, RwLock};

use super::pattern::Patterns;
use super::protocol::Protocol;
use super::report::{Failure, FailureKind, Report};
use super::round::Round;
use super::shrink::{self, Least};
use super::solver::{Ending, Nursery};
use super::supply::Supply;
use super::trial::{Examiner, Trial};
use crate::batch::{ByGroup, Game, Group};
use crate::error::Error;
use crate::pipeline::{Engine, Stop};

pub struct Hunt {
    pub examiner: Examiner,
    /// The games per run of the solver, if the user has chosen that.
    pub batch: Option<usize>,
    pub keep_going: bool,
    /// How far the first failure is shrunk, if at all.
    pub shrinks: Option<Least>,
    /// For a grade: a group is given up at its third runaway, and all are if the solver cannot start.
    pub gives_up: bool,
}

/// A *runaway* is a run that has to be stopped, for its time or its output. Each is slow, so few are waited for.
const MAX_RUNAWAYS: u64 = 3;

#[derive(Default)]
struct Score {
    report: Report,
    first_failure: Option<(Round, Trial)>,
    runaways: ByGroup,
}

/// A bit for each group that has been given up. It changes only in game order, so workers may trust a bit that is set.
#[derive(Default)]
struct GivenUp(AtomicU16);

impl GivenUp {
    fn has(&self, group: Group) -> bool {
        self.0.load(Ordering::Relaxed) >> group.index() & 1 == 1
    }

    /// A round with no games is only skipped once everything is given up.
    fn skips(&self, groups: &[Group]) -> bool {
        if groups.is_empty() {
            Group::all().all(|group| self.has(group))
        } else {
            groups.iter().all(|&group| self.has(group))
        }
    }

    fn add(&self, group: Group) {
        self.0.fetch_or(1 << group.index(), Ordering::Relaxed);
    }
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
        let (is_timeout_confirmed, given_up) = (AtomicBool::new(false), GivenUp::default());
        let mut score =
            Score { report: Report { is_graded: self.keep_going, ..Report::default() }, ..Score::default() };
        supply.with_rounds(self.batch, |mut rounds| {
            engine.run(&mut rounds, &mut score, |(), round, turn| {
                let round = round?;
                let groups: Vec<_> =
                    round.games.iter().map(|game| self.examiner.protocol.group(game)).collect();
                let time = self.examiner.time_for(&round.games);
                let trial = {
                    let _shared = machine.read().unwrap_or_else(PoisonError::into_inner);
                    let cancelled = || turn.is_cancelled() || given_up.skips(&groups);
                    (!given_up.skips(&groups))
                        .then(|| self.examiner.try_games(&round.games, time, &cancelled))
                        .transpose()?
                };
                let score = turn.sink()?;
                progress(round.games.len() as u64);
                let Some(mut trial) = trial.filter(|_| !given_up.skips(&groups)) else {
                    score.count(&groups, |_| false);
                    return Ok(());
                };
                // The other solvers' load must not fail a right one.
                if trial.kind == Some(FailureKind::Timeout) && !is_timeout_confirmed.load(Ordering::Relaxed) {
                    let _alone = machine.write().unwrap_or_else(PoisonError::into_inner);
                    trial = self.examiner.try_games(&round.games, time, &|| false)?;
                    is_timeout_confirmed.store(trial.kind == Some(FailureKind::Timeout), Ordering::Relaxed);
                }
                if let Ending::CannotStart(reason) = trial.run.ending {
                    if !self.gives_up {
                        return Err(Error::usage(reason).into());
                    }
                    score.report.cannot_start = Some(reason);
                    score.count(&groups, |_| false);
                    score.report.wrong += u64::from(round.games.is_empty());
                    Group::all().for_each(|group| given_up.add(group));
                    return Ok(());
                }
                let lost: Vec<_> = groups.iter().map(|&group| given_up.has(group)).collect();
                if self.gives_up
                    && matches!(trial.kind, Some(FailureKind::Timeout | FailureKind::OutputLimit))
                {
                    score.count_runaway(&groups, &given_up);
                }
                self.record(score, (round, &groups), trial, &lost)
            })
        })?;

        let Score { mut report, first_failure, .. } = score;
        let shrunk = first_failure
            .zip(self.shrinks)
            .map(|((round, trial), least)| self.shrink(&round, trial, least, &mut report))
            .transpose()?;
        report.failures.truncate(self.examiner.standard.max_shown);
        Ok((report, shrunk))
    }

    /// Replaces the report's first failure with a smaller one, which it also returns.
    fn shrink(
        &self,
        round: &Round,
        trial: Trial,
        least: Least,
        report: &mut Report,
    ) -> Result<Failure, Error> {
        let right_at_first = trial.right_at_first();
        let shrunk = shrink::shrink(&self.examiner, &round.games, trial, least)?;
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
    fn record(
        &self,
        score: &mut Score,
        (round, groups): (Round, &[Group]),
        mut trial: Trial,
        lost: &[bool],
    ) -> Result<(), Stop> {
        let room = self.examiner.standard.max_shown.max(1).saturating_sub(score.report.failures.len());
        let games = round.games.len();
        match trial.kind {
            None => score.count(groups, |index| !lost[index]),
            Some(FailureKind::WrongAnswer) => {
                let wrong = if self.keep_going { &trial.wrong[..] } else { &trial.wrong[..1] };
                score.report.failures.extend(wrong.iter().take(room).map(|(index, actual)| {
                    let game = round.games.get(*index).or(round.games.last());
                    self.failure(&round, *index, game.into_iter().cloned().collect(), &trial, actual)
                }));
                // Extra output costs the Scaleable game before it, and is otherwise a failure of its own.
                let has_extra = wrong.last().is_some_and(|&(index, _)| index == games);
                let is_charged = has_extra && self.examiner.protocol == Protocol::Scaleable;
                let is_wrong = |index| {
                    wrong.binary_search_by_key(&index, |&(index, _)| index).is_ok()
                        || is_charged && index + 1 == games
                };
                let played = if self.keep_going { games } else { games.min(wrong[0].0 + 1) };
                score.count(&groups[..played], |index| !lost[index] && !is_wrong(index));
                score.report.wrong += u64::from(has_extra && !is_charged);
                score.report.has_extra_output |= has_extra;
            }
            Some(_) => {
                let failure = || Failure {
                    weight: games.max(1) as u64,
                    ..self.failure(&round, 0, round.games.clone(), &trial, &trial.run.stdout)
                };
                score.report.failures.extend((room > 0).then(failure));
                score.count(groups, |_| false);
                score.report.wrong += u64::from(games == 0);
            }
        }
        let report = &mut score.report;
        report.patterns.merge(if lost.contains(&true) {
            Patterns::none_fits()
        } else {
            std::mem::take(&mut trial.patterns)
        });
        report.has_output |= !trial.run.stdout.is_empty();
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
            Ending::Timeout => {
                let hint = if games.len() > 1 {
                    "; if it is only slow, raise --timeout or lower --batch"
                } else {
                    ""
                };
                let seconds = self.examiner.time_for(&games).as_secs_f64();
                Some(format!("the solver was still running after {seconds} s{hint}"))
            }
            _ => None,
        };
        let kind = trial.kind.unwrap_or(FailureKind::WrongAnswer);
        let failure = Failure::new(
            kind,
            round.first_game + index as u64,
            (self.examiner.protocol, self.examiner.form()),
            games,
            actual,
        );
        let is_extra = index > 0 && index == round.games.len();
        let place = round.place(index - usize::from(is_extra));
        Failure { is_extra, place, stderr: Some(trial.run.stderr.clone()), detail, ..failure }
    }
}

impl Score {
    fn count_runaway(&mut self, groups: &[Group], given_up: &GivenUp) {
        for group in Group::all().filter(|group| groups.contains(group)) {
            self.runaways[group.index()] += 1;
            if self.runaways[group.index()] >= MAX_RUNAWAYS {
                given_up.add(group);
            }
        }
    }

    /// `groups` has that of each game.
    fn count(&mut self, groups: &[Group], is_right: impl Fn(usize) -> bool) {
        let report = &mut self.report;
        for (index, group) in groups.iter().enumerate() {
            let (group, wrong) = (group.index(), u64::from(!is_right(index)));
            report.games += 1;
            report.right += 1 - wrong;
            report.wrong += wrong;
            report.games_by_group[group] += 1;
            report.wrong_by_group[group] += wrong;
        }
    }
}
