//! What `gen play` promises of its games. `gen_streams` pins their bytes.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::common::{generate, xojudge};

fn games(options: &str) -> Vec<Vec<usize>> {
    let moves =
        |line| serde_json::from_value(serde_json::from_str::<Value>(line).unwrap()["moves"].take()).unwrap();
    generate(&format!("play {options}")).lines().map(moves).collect()
}

/// For each direction, the length of the run that `cell` is in, if the player who moves after `moves` takes it.
fn runs(moves: &[usize], cell: usize, side: usize) -> [usize; 4] {
    let place = |cell: usize| ((cell / side) as isize, (cell % side) as isize);
    let (own, (row, column)): (HashSet<_>, _) =
        (moves.iter().rev().skip(1).step_by(2).map(|&cell| place(cell)).collect(), place(cell));
    let reach = |down: isize, right: isize| {
        (1..).take_while(|step| own.contains(&(row + step * down, column + step * right))).count()
    };
    [(0, 1), (1, 0), (1, 1), (1, -1)].map(|(down, right)| 1 + reach(down, right) + reach(-down, -right))
}

#[test]
fn every_game_is_legal_finished_and_rightly_labelled() {
    for (side, win_length, games) in [
        (2, 2, 50),
        (3, 2, 50),
        (3, 3, 2000),
        (4, 4, 500),
        (7, 4, 2000),
        (15, 5, 2000),
        (40, 6, 200),
        (140, 135, 2),
        (1024, 5, 20),
    ] {
        for overlines in ["", "--no-overlines"] {
            let rules = format!("--size {side} --win-length {win_length} {overlines}");
            let log = generate(&format!("play {rules} --games {games}"));
            let report =
                xojudge(&format!("audit --json --moves moves --label result {rules}"), log).succeeds().json();
            assert_eq!(
                (&report["moves"]["legal"], &report["verdicts"]["not-over"]),
                (&json!(games), &json!(0))
            );
        }
    }
}

#[test]
fn all_games_of_tic_tac_toe_are_different() {
    let all = generate("play --all");
    assert_eq!(all.lines().collect::<HashSet<_>>().len(), 255_168);
    let report = xojudge("audit --json --moves moves --label result", all).succeeds().json();
    assert_eq!((&report["verdicts"]["draw"], &report["distinct"]), (&json!(46_080), &json!(958)));
}

#[test]
fn gomoku_lasts_tens_of_moves_reaches_every_cell_and_has_odd_endings() {
    let games = games("--size 15 --win-length 5 --games 2000");
    assert!((25..70).contains(&(games.iter().map(Vec::len).sum::<usize>() / games.len())));
    assert_eq!(games.iter().flatten().collect::<HashSet<_>>().len(), 225);
    let endings: Vec<_> =
        games.iter().map(|moves| runs(&moves[..moves.len() - 1], moves[moves.len() - 1], 15)).collect();
    assert!(endings.iter().filter(|runs| runs.iter().any(|&run| run > 5)).count() >= 10);
    assert!(endings.iter().filter(|runs| runs.iter().filter(|&&run| run >= 5).count() > 1).count() >= 10);
}

#[test]
fn players_usually_but_not_always_take_a_win() {
    for (side, win_length) in [(3, 3), (9, 5)] {
        let games = games(&format!("--size {side} --win-length {win_length} --games 400"));
        let can_win = |moves: &[usize]| {
            (0..side * side).any(|cell| {
                !moves.contains(&cell) && runs(moves, cell, side).iter().any(|&run| run >= win_length)
            })
        };
        let taken = games.iter().filter(|moves| can_win(&moves[..moves.len() - 1])).count();
        let missed =
            games.iter().flat_map(|moves| (0..moves.len() - 1).filter(|&ply| can_win(&moves[..ply]))).count();
        assert!(missed > 0 && taken > 4 * missed, "{taken} taken and {missed} missed");
    }
}

#[test]
fn skip_starts_further_on_in_the_same_stream() {
    for rules in ["", "--size 9 --win-length 4"] {
        assert_eq!(
            games(&format!("{rules} --games 5 --skip 3000")),
            games(&format!("{rules} --games 3005"))[3000..]
        );
    }
}

#[test]
fn options_that_are_not_for_play_are_refused() {
    for (options, message) in [
        ("play --size 3-5", "no range"),
        ("play --size 15", "needs a --win-length"),
        ("play --size 4 --win-length 3 --all", "is for 3×3"),
        ("play --dir tests", "not for `gen play`"),
        ("scaleable --no-overlines", "is for `gen play`"),
    ] {
        xojudge(&format!("gen {options}"), "").exits(2).complains(message).prints_exactly("");
    }
}
