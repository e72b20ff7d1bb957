//! `gen --skip`, `--all`, `--dir` and `-o`.

use std::collections::HashSet;
use std::fs;

use crate::common::{Folder, generate, scaleable_games, xojudge};

fn games(puzzle: &str, options: &str) -> Vec<String> {
    let text = generate(&format!("{puzzle} {options}"));
    if puzzle == "scaleable" {
        return scaleable_games(&text);
    }
    let (count, cells) = text.split_once('\n').unwrap();
    assert_eq!(cells.len(), 18 * count.parse::<usize>().unwrap());
    (0..cells.len()).step_by(18).map(|at| cells[at..at + 18].to_owned()).collect()
}

#[test]
fn skip_gives_a_slice_of_the_stream_however_far_in() {
    for puzzle in ["complete", "scaleable"] {
        for start in [0, 1 << 32, u64::MAX - 4000] {
            let whole = games(puzzle, &format!("--seed 9 --skip {start} --games 4000"));
            for (skip, count) in [(0, 0), (1, 1), (895, 2), (896, 896), (500, 3500)] {
                let slice =
                    games(puzzle, &format!("--seed 9 --skip {} --games {count}", start + skip as u64));
                assert_eq!(slice, whole[skip..skip + count], "{puzzle} from {start} + {skip}");
            }
        }
    }
}

#[test]
fn all_gives_each_board_once() {
    for (puzzle, options, count) in
        [("complete", "--all", 512), ("scaleable", "--all --size 3", fair_boards())]
    {
        let games = games(puzzle, options);
        assert_eq!((games.len(), HashSet::<_>::from_iter(&games).len()), (count, count));
    }
}

/// The 3×3 boards with one line at most.
fn fair_boards() -> usize {
    let lines = [(0, 1), (3, 1), (6, 1), (0, 3), (1, 3), (2, 3), (0, 4), (2, 2)];
    let is_fair = |board: &u32| {
        let cell = |at: u32| board / 3_u32.pow(at) % 3;
        let is_held = |&(at, step): &(u32, u32)| {
            cell(at) != 0 && cell(at) == cell(at + step) && cell(at) == cell(at + 2 * step)
        };
        lines.into_iter().filter(is_held).count() <= 1
    };
    (0..3_u32.pow(9)).filter(is_fair).count()
}

#[test]
fn dir_holds_the_streams_games_with_their_answers() {
    for (puzzle, options, rules, files) in [
        ("scaleable", "--games 12 --skip 5", "", 12),
        ("scaleable", "--games 8 --size 13-70", "", 8),
        ("complete", "--games 2001", "", 3),
        ("complete", "--all", "--rules at-least-one", 1),
    ] {
        let folder = Folder::new();
        folder.run(&format!("gen {puzzle} {options} {rules} --dir new/tests")).succeeds().prints_exactly("");
        assert_eq!(fs::read_dir(folder.path("new/tests")).unwrap().count(), 2 * files);
        let mut joined = String::new();
        for number in 1..=files {
            let [input, answer] =
                ["in", "ans"].map(|end| folder.read(&format!("new/tests/{number:04}.{end}")));
            assert_eq!(xojudge(&format!("judge {rules}"), &input).succeeds().stdout, answer);
            joined += if puzzle == "complete" { input.split_once('\n').unwrap().1 } else { &input };
        }
        assert_eq!(joined, games(puzzle, options).concat());
    }
}

#[test]
fn every_test_file_passes_validate() {
    for (puzzle, options) in [("scaleable", "--games 1000"), ("complete", "--games 2500")] {
        let folder = Folder::new();
        folder.run(&format!("gen {puzzle} {options} --dir .")).succeeds();
        let names = fs::read_dir(folder.path(".")).unwrap().map(|file| file.unwrap().file_name());
        let inputs: Vec<_> =
            names.map(|name| name.into_string().unwrap()).filter(|name| name.ends_with(".in")).collect();
        let run = folder.run(&format!("validate --input-format {puzzle} {}", inputs.join(" ")));
        assert!(run.status == Some(0) && inputs.len() >= 3, "{run:?}");
    }
}

#[test]
fn dir_refuses_to_overwrite_before_it_writes_anything() {
    let folder = Folder::new().with("0003.ans", "mine");
    folder.run("gen scaleable --games 3 --dir .").exits(2).complains("0003.ans: it exists already");
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 1);
    folder.run("gen scaleable --games 2 --dir .").succeeds();
    assert_eq!(folder.read("0003.ans"), "mine");
}

#[test]
fn a_compressed_file_holds_the_same_games() {
    let folder = Folder::new();
    folder.run("gen scaleable --games 10k -o games.gz").succeeds();
    assert!(fs::read(folder.path("games.gz")).unwrap().starts_with(b"\x1f\x8b"));
    assert_eq!(
        folder.run("judge games.gz").succeeds().stdout,
        xojudge("judge", generate("scaleable --games 10k")).succeeds().stdout
    );
}

#[test]
fn options_that_cannot_be_met_are_refused() {
    for (options, message) in [
        ("scaleable --all", "--all needs one --size"),
        ("scaleable --all --size 4", "one --win-length"),
        ("scaleable --all --size 5 --win-length 3", "3 or 4"),
        ("complete --all --games 5", "cannot be used with"),
        ("complete --size 4", "always 3×3"),
        ("scaleable --size 1025", "from 2 to 1024"),
        ("scaleable --size 3-4 --win-length 5", "fits no board"),
        ("complete --skip 18446744073709551615", "more than 2^64 - 1"),
    ] {
        xojudge(&format!("gen {options}"), "").exits(2).complains(message).prints_exactly("");
    }
}
