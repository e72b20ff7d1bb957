//! Makes a failing input smaller while it still fails in the same way.

mod play;
mod scaleable;
mod smaller;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

pub use smaller::Least;

use super::protocol::Protocol;
use super::report::FailureKind;
use super::trial::{Examiner, Trial};
use crate::batch::Game;
use crate::error::Error;

const MAX_RUNS: usize = 1000;
const MAX_TIME: Duration = Duration::from_secs(15);

pub(super) struct Shrunk {
    pub games: Vec<Game>,
    pub trial: Trial,
    pub is_smaller: bool,
    /// Whether it failed again when it was run once more.
    pub recurs: bool,
    /// For a run that failed as a whole: the index that the last game left had at first.
    pub culprit: Option<usize>,
}

pub(super) fn shrink(
    examiner: &Examiner,
    games: &[Game],
    trial: Trial,
    least: Least,
) -> Result<Shrunk, Error> {
    let (kind, symptom) = (trial.kind, trial.symptom());
    let hangs = kind == Some(FailureKind::Timeout);
    let budget = if hangs { examiner.time_for(games).saturating_mul(2) } else { MAX_TIME };
    let best = games.iter().cloned().enumerate().collect();
    let mut search = Search {
        examiner,
        symptom,
        budget,
        started: Instant::now(),
        tried: HashSet::new(),
        hasher: RandomState::new(),
        best,
        trial: None,
    };
    search.drop_games(if trial.right_at_first() < games.len() { trial.right_at_first() } else { 0 })?;
    for index in 0..search.best.len() {
        match examiner.protocol {
            Protocol::Complete => {}
            Protocol::Scaleable => search.simplify(index, least)?,
            Protocol::Play => search.take_stones(index)?,
        }
    }

    let (indexes, smaller): (Vec<_>, Vec<_>) = search.best.into_iter().unzip();
    let again = |games: &[Game]| examiner.try_games(games, examiner.time_for(games), &|| false);
    let (shrunk, recurs) = match search.trial {
        // A short wait may have ended a run that was only slow.
        Some(_) if hangs => (Some(again(&smaller)?).filter(|trial| trial.kind == kind), true),
        None if hangs => (None, true),
        shrunk => (shrunk, again(&smaller)?.kind.is_some()),
    };
    let culprit =
        indexes.last().copied().filter(|_| shrunk.is_some() && kind != Some(FailureKind::WrongAnswer));
    let (is_smaller, games) = if shrunk.is_some() { (true, smaller) } else { (false, games.to_vec()) };
    Ok(Shrunk { games, trial: shrunk.unwrap_or(trial), is_smaller, recurs, culprit })
}

struct Search<'a> {
    examiner: &'a Examiner,
    symptom: (Option<FailureKind>, bool),
    budget: Duration,
    started: Instant,
    /// The hashes of the inputs that have been run.
    tried: HashSet<u64>,
    hasher: RandomState,
    /// The smallest failing input so far, with the index that each game had at first.
    best: Vec<(usize, Game)>,
    trial: Option<Trial>,
}

impl Search<'_> {
    fn is_spent(&self) -> bool {
        self.tried.len() >= MAX_RUNS || self.started.elapsed() >= self.budget
    }

    /// Every step towards a hang costs a wait. So those waits are short, and only the result gets a full one.
    fn patience(&self, games: &[Game]) -> Duration {
        let time = self.examiner.time_for(games);
        let hangs = self.symptom.0 == Some(FailureKind::Timeout);
        if hangs { (time / 10).max(Duration::from_millis(100)).min(time) } else { time }
    }

    /// Keeps `candidate` as the best if it fails in the same way.
    fn accepts(&mut self, candidate: Vec<(usize, Game)>) -> Result<bool, Error> {
        let games: Vec<_> = candidate.iter().map(|(_, game)| game.clone()).collect();
        let hash = self
            .hasher
            .hash_one(games.iter().map(|game| (&game.board, game.win_length())).collect::<Vec<_>>());
        if self.is_spent() || !self.tried.insert(hash) {
            return Ok(false);
        }
        let trial = self.examiner.try_games(&games, self.patience(&games), &|| false)?;
        let still_fails = trial.symptom() == self.symptom;
        if still_fails {
            (self.best, self.trial) = (candidate, Some(trial));
        }
        Ok(still_fails)
    }

    /// Tries the game at `suspect` alone, then with the one before it, then with all before it.
    fn drop_games(&mut self, suspect: usize) -> Result<(), Error> {
        for start in [suspect, suspect.saturating_sub(1), 0] {
            let candidate = self.best.get(start..=suspect).filter(|games| games.len() < self.best.len());
            if let Some(candidate) = candidate.map(<[_]>::to_vec)
                && self.accepts(candidate)?
            {
                break;
            }
        }
        self.remove_stretches(self.best.clone(), |search, kept| {
            Ok(!kept.is_empty() && search.accepts(kept.to_vec())?)
        })
    }

    /// Removes halves of `items`, then quarters and so on, wherever `accepts` takes what is kept.
    fn remove_stretches<T: Clone>(
        &mut self,
        mut items: Vec<T>,
        accepts: impl Fn(&mut Self, &[T]) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let mut length = items.len();
        while length > 0 {
            // From the end, since a failure depends on what came before it.
            let mut end = items.len();
            while end > 0 && !self.is_spent() {
                let start = end.saturating_sub(length);
                let kept = [&items[..start], &items[end..]].concat();
                if accepts(self, &kept)? {
                    items = kept;
                }
                end = start;
            }
            length = if length == 1 { 0 } else { length.min(items.len()).div_ceil(2) };
        }
        Ok(())
    }

    fn accepts_any(&mut self, index: usize, games: impl IntoIterator<Item = Game>) -> Result<bool, Error> {
        for game in games {
            if self.is_spent() {
                break;
            } else if self.accepts_game(index, game)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A board of play must be reachable, and a Scaleable game may not break a promise that the larger one kept.
    fn accepts_game(&mut self, index: usize, game: Game) -> Result<bool, Error> {
        let larger = &self.best[index].1;
        let is_allowed = || match self.examiner.protocol {
            Protocol::Play => game.can_be_played(),
            Protocol::Complete | Protocol::Scaleable => {
                !game.has_several_lines() || larger.has_several_lines()
            }
        };
        if self.is_spent() || game == *larger || !is_allowed() {
            return Ok(false);
        }
        let mut candidate = self.best.clone();
        candidate[index].1 = game;
        self.accepts(candidate)
    }
}
