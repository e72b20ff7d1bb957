//! Random games keep the puzzle's promises, and cover the cases where solvers go wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::sync::LazyLock;

use crate::common::{generate, scaleable_games};

/// The rows down and the columns right of each direction.
const STEPS: [(isize, isize); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

static DEFAULT_GAMES: LazyLock<Vec<Game>> = LazyLock::new(|| games("--games 20k"));

/// A game, judged here without any of the crate's code.
struct Game {
    side: isize,
    win_length: isize,
    cells: Vec<u8>,
    paths: Vec<Line>,
}

#[derive(Clone, Copy)]
struct Line {
    row: isize,
    column: isize,
    step: (isize, isize),
}

impl Line {
    fn cell(self, index: isize) -> (isize, isize) {
        (self.row + index * self.step.0, self.column + index * self.step.1)
    }
}

impl Game {
    fn parse(text: &str) -> Self {
        let (header, rows) = text.split_once('\n').unwrap();
        let (side, win_length) = header.split_once(' ').unwrap();
        let (side, win_length) = (side.parse().unwrap(), win_length.parse().unwrap());
        assert!(rows.lines().all(|row| row.len() as isize == side) && rows.lines().count() as isize == side);
        let mut game = Self { side, win_length, cells: rows.replace('\n', "").into(), paths: Vec::new() };
        game.paths = game.runs(win_length, Self::get);
        game
    }

    fn get(&self, (row, column): (isize, isize)) -> u8 {
        let is_inside = (0..self.side).contains(&row) && (0..self.side).contains(&column);
        if is_inside { self.cells[(row * self.side + column) as usize] } else { b' ' }
    }

    /// As a solver reads it that lets negative or large indexes wrap.
    fn get_wrapped(&self, (row, column): (isize, isize)) -> u8 {
        self.get((row.rem_euclid(self.side), column.rem_euclid(self.side)))
    }

    /// As a solver reads it that keeps the board in one array.
    fn get_flat(&self, (row, column): (isize, isize)) -> u8 {
        self.cells.get((row * self.side + column) as usize).copied().unwrap_or(b' ')
    }

    fn runs(&self, length: isize, get: fn(&Self, (isize, isize)) -> u8) -> Vec<Line> {
        let lines = (0..self.side * self.side)
            .flat_map(|at| STEPS.map(|step| Line { row: at / self.side, column: at % self.side, step }));
        let is_run = |line: &Line| {
            let first = get(self, line.cell(0));
            first != b' ' && (1..length).all(|index| get(self, line.cell(index)) == first)
        };
        lines.filter(is_run).collect()
    }

    fn empty_cells(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell == b' ').count()
    }

    fn verdict(&self) -> &'static str {
        match self.paths.first().map(|path| self.get(path.cell(0))) {
            Some(b'X') => "x-wins",
            Some(_) => "o-wins",
            None if self.empty_cells() == 0 => "draw",
            None => "not-over",
        }
    }
}

fn games(options: &str) -> Vec<Game> {
    scaleable_games(&generate(&format!("scaleable {options}"))).iter().map(|text| Game::parse(text)).collect()
}

/// There are `kinds` different values, each within five standard deviations of its fair share.
#[track_caller]
fn assert_uniform<T: Ord + Debug>(kinds: usize, values: impl IntoIterator<Item = T>) {
    let mut counts = BTreeMap::new();
    values.into_iter().for_each(|value| *counts.entry(value).or_insert(0.0) += 1.0);
    let fair = counts.values().sum::<f64>() / kinds as f64;
    let is_fair = counts.values().all(|count| (count - fair).abs() <= 5.0 * fair.sqrt());
    assert!(counts.len() == kinds && is_fair, "{counts:?}");
}

#[test]
fn games_of_any_size_have_one_path_at_most() {
    assert!(DEFAULT_GAMES.iter().all(|game| game.paths.len() <= 1));
    for options in [
        "--size 2-6 --win-length 2-3 --games 5k",
        "--size 13-70 --games 400",
        "--size 13-130 --win-length 2-5 --games 200",
        "--size 1024 --win-length 5 --games 1 --skip 3",
    ] {
        assert_eq!(games(options).iter().map(|game| game.paths.len()).max(), Some(1), "{options}");
    }
}

#[test]
fn verdicts_directions_sizes_and_win_lengths_are_uniform() {
    assert_uniform(4, DEFAULT_GAMES.iter().map(Game::verdict));
    assert_uniform(
        8,
        DEFAULT_GAMES.iter().filter_map(|game| Some((game.paths.first()?.step, game.verdict()))),
    );
    assert_uniform(10, DEFAULT_GAMES.iter().map(|game| game.side));
    for side in 3..=12 {
        let games = || DEFAULT_GAMES.iter().filter(|game| game.side == side);
        assert_uniform(side as usize - 2, games().map(|game| game.win_length));
        assert_uniform(4, games().map(Game::verdict));
    }
}

#[test]
fn a_win_length_of_two_leaves_out_draws() {
    let games = games("--win-length 2 --games 3k");
    assert_uniform(3, games.iter().map(Game::verdict));
    assert!(games.iter().all(|game| game.verdict() != "draw"));
}

#[test]
fn short_paths_end_on_every_edge_and_corner() {
    let mut ends = BTreeSet::new();
    for game in DEFAULT_GAMES.iter().filter(|game| game.side >= 2 * game.win_length) {
        let zone = |at: isize| i32::from(at > 0) + i32::from(at == game.side - 1);
        for path in &game.paths {
            let cells = [0, game.win_length - 1].map(|index| path.cell(index));
            ends.extend(cells.map(|(row, column)| (path.step, zone(row), zone(column))));
        }
    }
    // Of the nine zones, a diagonal cannot end in two corners.
    assert_eq!(ends.len(), 9 + 9 + 7 + 7);
}

#[test]
fn traps_are_common_where_chance_would_rarely_set_them() {
    let games: Vec<_> = DEFAULT_GAMES.iter().filter(|game| game.win_length >= 8).collect();
    let assert_common = |trap: &str, is_set: fn(&Game) -> bool| {
        let count = games.iter().filter(|game| is_set(game)).count();
        assert!(count * 25 > games.len(), "{trap}: {count} of {}", games.len());
    };
    assert_common("one short", |game| {
        game.paths.is_empty() && !game.runs(game.win_length - 1, Game::get).is_empty()
    });
    assert_common("wrapped", |game| {
        game.paths.is_empty() && !game.runs(game.win_length, Game::get_wrapped).is_empty()
    });
    assert_common("flat", |game| {
        game.paths.is_empty() && !game.runs(game.win_length, Game::get_flat).is_empty()
    });
    assert_common("sparse", |game| 4 * game.empty_cells() > 3 * game.cells.len());
    assert_common("one empty cell", |game| game.verdict() == "not-over" && game.empty_cells() == 1);
    assert_common("won and full", |game| !game.paths.is_empty() && game.empty_cells() == 0);
}

#[test]
fn complete_boards_are_uniform() {
    let text = generate("complete --games 100k");
    assert_uniform(512, text.split_once('\n').unwrap().1.as_bytes().chunks(18));
}
