//! Makes a failing input smaller while it still fails in the same way.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use super::report::Kind;
use super::trial::{Examiner, Trial};
use crate::batch::Game;
use crate::error::Error;
use crate::rules::scaleable::{PUZZLE_SIZES, second_path};
use crate::rules::{Board, Cell, Puzzle};

const MAX_RUNS: usize = 1000;
const MAX_TIME: Duration = Duration::from_secs(15);

pub(super) struct Shrunk {
    pub games: Vec<Game>,
    pub trial: Trial,
    pub is_smaller: bool,
    /// For a run that failed as a whole: the index that the last game left had at first.
    pub culprit: Option<usize>,
}

pub(super) fn shrink(examiner: &Examiner, games: &[Game], trial: Trial) -> Result<Shrunk, Error> {
    let (timeout, kind, symptom) = (examiner.solver.timeout, trial.kind, trial.symptom());
    // Every step towards a hang costs a wait. So the waits are short, and only the result gets a full one.
    let (patience, budget) = match kind {
        Some(Kind::Timeout) => {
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
    let confirmed = match search.trial {
        Some(_) if patience < timeout => {
            Some(examiner.try_games(&smaller, timeout, &|| false)?).filter(|trial| trial.kind == kind)
        }
        found => found,
    };
    Ok(match confirmed {
        Some(trial) => Shrunk {
            games: smaller,
            trial,
            is_smaller: true,
            culprit: indexes.last().copied().filter(|_| kind != Some(Kind::WrongAnswer)),
        },
        None => Shrunk { games: games.to_vec(), trial, is_smaller: false, culprit: None },
    })
}

struct Search<'a> {
    examiner: &'a Examiner,
    symptom: (Option<Kind>, bool),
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
        let hash =
            self.hasher.hash_one(games.iter().map(|game| (&game.board, game.win_length)).collect::<Vec<_>>());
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
            self.reduce_size(index)?;
            self.clear_cells(index)?;
            if self.best[index].1 == before {
                return Ok(());
            }
        }
    }

    fn reduce_size(&mut self, index: usize) -> Result<(), Error> {
        'smaller: while !self.is_spent() {
            for game in smaller_games(&self.best[index].1) {
                if self.accepts_game(index, game)? {
                    continue 'smaller;
                }
            }
            break;
        }
        Ok(())
    }

    fn clear_cells(&mut self, index: usize) -> Result<(), Error> {
        let game = self.best[index].1.clone();
        let side = game.board.side();
        let path: Vec<_> = game.outcome.path.iter().flat_map(|path| path.cells(game.win_length)).collect();
        let filled = (0..side * side)
            .map(|at| (at / side, at % side))
            .filter(|&(row, column)| game.board.get(row, column) != Cell::Empty);
        let only = |cells: &mut dyn Iterator<Item = &(usize, usize)>| {
            let mut board = Board::from_fn(side, |_, _| Cell::Empty);
            cells.for_each(|&(row, column)| board.set(row, column, game.board.get(row, column)));
            Game::scaleable(board, game.win_length)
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
        let keeps_promise = |game: &Game| second_path(&game.board, game.win_length).is_none();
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

/// Games with a smaller `n` or `g`: those with the same verdict first, and of those the smallest.
fn smaller_games(game: &Game) -> Vec<Game> {
    let (side, win_length) = (game.board.side(), game.win_length);
    let least = win_length.min(*PUZZLE_SIZES.start());
    let (path_row, path_column) =
        game.outcome.path.and_then(|path| path.cells(2).last()).unwrap_or((side / 2, side / 2));
    let mut games = Vec::new();
    // Rows and columns go from either edge, or through the path, which shortens it where it lies.
    for cut in [side - least, (side - least) / 2, 1].into_iter().filter(|&cut| cut > 0 && side - cut >= least)
    {
        let kept = side - cut;
        for first_row in [kept, 0, path_row.min(kept)] {
            for first_column in
                [kept, 0, path_column.min(kept), (path_column + 1).saturating_sub(cut).min(kept)]
            {
                let skip = |at: usize, first: usize| if at < first { at } else { at + cut };
                let board = Board::from_fn(kept, |row, column| {
                    game.board.get(skip(row, first_row), skip(column, first_column))
                });
                let win_lengths = [win_length.min(kept), win_length.saturating_sub(cut).max(least)];
                games.extend(
                    win_lengths
                        .into_iter()
                        .filter_map(|win_length| Game::scaleable(board.clone(), win_length)),
                );
            }
        }
    }
    // A shorter win, with the path cut down from one end or the other.
    for shorter in
        [least, win_length - 1].into_iter().filter(|&shorter| (least..win_length).contains(&shorter))
    {
        for skipped in [0, shorter] {
            let mut board = game.board.clone();
            let spare = game
                .outcome
                .path
                .iter()
                .flat_map(|path| path.cells(win_length).skip(skipped).take(win_length - shorter));
            spare.for_each(|(row, column)| board.set(row, column, Cell::Empty));
            games.extend(Game::scaleable(board, shorter));
        }
    }
    games.sort_by_key(|smaller| {
        (smaller.outcome.verdict != game.outcome.verdict, smaller.board.side(), smaller.win_length)
    });
    games
}
