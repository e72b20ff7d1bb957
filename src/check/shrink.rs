//! Makes a failing input smaller while it still fails in the same way.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use super::report::FailureKind;
use super::smaller::{cropped, rearranged};
use super::trial::{Examiner, Trial};
use crate::batch::Game;
use crate::error::Error;
use crate::rules::scaleable::second_path;
use crate::rules::{Board, Cell, Puzzle};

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

pub(super) fn shrink(examiner: &Examiner, games: &[Game], trial: Trial) -> Result<Shrunk, Error> {
    let (timeout, kind, symptom) = (examiner.solver.timeout, trial.kind, trial.symptom());
    // Every step towards a hang costs a wait. So the waits are short, and only the result gets a full one.
    let (patience, budget) = match kind {
        Some(FailureKind::Timeout) => {
            ((timeout / 10).max(Duration::from_millis(100)).min(timeout), timeout.saturating_mul(2))
        }
        _ => (timeout, MAX_TIME),
    };
    let best = games.iter().cloned().enumerate().collect();
    let mut search = Search {
        examiner,
        symptom,
        patience,
        budget,
        started: Instant::now(),
        tried: HashSet::new(),
        hasher: RandomState::new(),
        best,
        trial: None,
    };
    search.drop_games(if trial.right_at_first() < games.len() { trial.right_at_first() } else { 0 })?;
    if examiner.puzzle == Puzzle::Scaleable {
        (0..search.best.len()).try_for_each(|index| search.simplify(index))?;
    }

    let (indexes, smaller): (Vec<_>, Vec<_>) = search.best.into_iter().unzip();
    let again = |games: &[Game]| examiner.try_games(games, timeout, &|| false);
    let (shrunk, recurs) = match search.trial {
        // A short wait may have ended a run that was only slow.
        Some(_) if patience < timeout => (Some(again(&smaller)?).filter(|trial| trial.kind == kind), true),
        None if kind == Some(FailureKind::Timeout) => (None, true),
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
    patience: Duration,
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

    /// Keeps `candidate` as the best if it fails in the same way.
    fn accepts(&mut self, candidate: Vec<(usize, Game)>) -> Result<bool, Error> {
        let games: Vec<_> = candidate.iter().map(|(_, game)| game.clone()).collect();
        let hash = self
            .hasher
            .hash_one(games.iter().map(|game| (&game.board, game.win_length())).collect::<Vec<_>>());
        if self.is_spent() || !self.tried.insert(hash) {
            return Ok(false);
        }
        let trial = self.examiner.try_games(&games, self.patience, &|| false)?;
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

    fn simplify(&mut self, index: usize) -> Result<(), Error> {
        loop {
            let before = self.best[index].1.clone();
            while self.accepts_any(index, cropped(&self.best[index].1))? {}
            self.clear_cells(index)?;
            if self.best[index].1 == before && !self.accepts_any(index, rearranged(&before))? {
                return Ok(());
            }
        }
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

    fn clear_cells(&mut self, index: usize) -> Result<(), Error> {
        let game = self.best[index].1.clone();
        let side = game.board.side();
        let path: Vec<_> = game.outcome.path.iter().flat_map(|path| path.cells(game.win_length())).collect();
        let filled = (0..side * side)
            .map(|at| (at / side, at % side))
            .filter(|&(row, column)| game.board.get(row, column) != Cell::Empty);
        let only = |cells: &mut dyn Iterator<Item = &(usize, usize)>| {
            let mut board = Board::from_fn(side, |_, _| Cell::Empty);
            cells.for_each(|&(row, column)| board.set(row, column, game.board.get(row, column)));
            Game::scaleable(board, game.win_length())
        };
        // The path is kept until last, since most bugs need it.
        let accepts = |search: &mut Self, game: Option<Game>| {
            game.map_or(Ok(false), |game| search.accepts_game(index, game))
        };
        if accepts(self, only(&mut [].iter()))? {
            return Ok(());
        }
        let others = filled.filter(|cell| !path.contains(cell)).collect();
        self.remove_stretches(others, |search, kept| accepts(search, only(&mut kept.iter().chain(&path))))
    }

    /// A smaller game may not break a promise that the larger one kept.
    fn accepts_game(&mut self, index: usize, game: Game) -> Result<bool, Error> {
        let keeps_promise = |game: &Game| second_path(&game.board, game.win_length()).is_none();
        if self.is_spent()
            || game == self.best[index].1
            || !keeps_promise(&game) && keeps_promise(&self.best[index].1)
        {
            return Ok(false);
        }
        let mut candidate = self.best.clone();
        candidate[index].1 = game;
        self.accepts(candidate)
    }
}
