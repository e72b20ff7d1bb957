//! `test play`, `grade play` and `gen play --edge-cases`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;

const SIZES: [(usize, usize); 2] = [(7, 4), (15, 5)];

/// Those of `win_check.rs`, in groups that run side by side.
const ROUND_THE_LAST_MOVE: &[&str] = &[
    "round-forwards-only",
    "round-longer-side",
    "round-looks-too-near",
    "round-counts-the-stone-twice",
    "round-forgets-the-stone",
    "round-turns-one-sign-only",
    "round-never-resets",
    "round-steps-over-gaps",
    "round-must-equal-g",
    "round-longest-must-equal-g-or-one-more",
    "round-one-direction-only",
    "round-first-direction-with-a-neighbour",
];
const AT_BORDERS: &[&str] = &[
    "no-rows",
    "no-columns",
    "no-diagonals",
    "no-anti-diagonals",
    "no-diagonals-below-the-main",
    "no-shortest-diagonal",
    "no-last-column",
    "no-last-row",
    "no-first-column-for-o",
    "no-far-corner",
    "wraps-in-a-flat-array",
    "wraps-at-negative-column",
    "wraps-at-the-bottom",
    "wraps-like-a-torus",
    "clamps-to-the-edge",
    "short-slice-at-the-edge",
];
const IN_COUNTING: &[&str] = &[
    "counter-kept-between-rows",
    "counter-kept-between-columns",
    "counter-kept-between-diagonals",
    "counter-kept-over-the-opponent",
    "counter-read-only-when-a-run-ends",
    "sum-of-the-whole-line",
    "sum-of-one-cell-too-many",
    "sum-of-ones-and-twos",
    "lines-cancel-in-pairs",
    "lines-must-sum-to-one",
    "at-most-three-lines",
    "skips-the-middle",
    "no-win-if-shut-in",
];
const IN_THE_RESULT: &[&str] = &[
    "draw-before-win",
    "never-draws",
    "draw-skips-last-cell",
    "draw-skips-the-centre",
    "draw-one-move-early",
    "draw-by-top-row",
    "checks-x-only",
    "waits-a-move-too-long",
    "moves-in-a-small-counter",
    "keeps-winner",
];
const WITHOUT_OVERLINES: &[&str] = &[
    "exact-looks-ahead-only",
    "exact-looks-past-a-gap",
    "exact-draws-at-two-overlines",
    "exact-wraps-before-the-run",
    "exact-gives-up-at-an-overline",
];

impl Folder {
    /// Tests the win check of `win_check.rs`. It is meant to follow the same rule as `options`.
    fn test_win_check(&self, (n, g): (usize, usize), options: &str, bug: &str) -> Run {
        let rule = if options.contains("--no-overlines") { "exact" } else { "" };
        self.test(
            &format!("play --size {n} --win-length {g} {options}"),
            &[&SOLVER, "play", &g.to_string(), bug, rule],
        )
    }
}

fn are_caught(bugs: &[&str], rule: &str) {
    for (bug, (n, g)) in bugs.iter().flat_map(|bug| SIZES.map(|size| (bug, size))) {
        let folder = Folder::new();
        let ran = folder.test_win_check((n, g), &format!("--games 0 --save f --json {rule}"), bug);
        assert_eq!(each(&ran.json(), "kind"), json!(["wrong-answer"]), "{bug} on {n}×{n}");
        assert!(folder.read("f/failure.in").lines().all(|board| board.len() == n * n));
        folder.run(&format!("audit --first x --win-length {g} {rule} f/failure.in")).exits(0);
        folder.run(&format!("check --win-length {g} {rule} f/failure.in f/failure.ans")).succeeds();
        assert_ne!(folder.read("f/failure.out"), folder.read("f/failure.ans"));
        let again = folder.test_win_check((n, g), &format!("--input f --json {rule}"), bug).exits(1);
        assert_eq!(again.stderr, "", "{bug} on {n}×{n}");
    }
}

#[test]
fn bugs_round_the_last_move_are_caught_with_no_random_game() {
    are_caught(ROUND_THE_LAST_MOVE, "");
}

#[test]
fn bugs_at_borders_are_caught_with_no_random_game() {
    are_caught(AT_BORDERS, "");
}

#[test]
fn bugs_in_counting_are_caught_with_no_random_game() {
    are_caught(IN_COUNTING, "");
}

#[test]
fn bugs_in_the_result_are_caught_with_no_random_game() {
    are_caught(IN_THE_RESULT, "");
}

#[test]
fn bugs_in_the_rule_of_exactly_five_are_caught_with_no_random_game() {
    are_caught(WITHOUT_OVERLINES, "--no-overlines");
}

#[test]
fn right_win_checks_pass() {
    let folder = Folder::new();
    for size in [(2, 2), (3, 2), (3, 3), (4, 3), (7, 4), (15, 5), (23, 6)] {
        for (rule, method) in [("", ""), ("", "round-"), ("", "counter-"), ("--no-overlines", "")] {
            folder.test_win_check(size, &format!("--games 50 {rule}"), method).succeeds();
        }
    }
    folder.test_win_check((3, 3), "--games 0", "").prints("5,478 of 5,478");
    folder.test_win_check((3, 3), "", "").prints("7,478 of 7,478");
}

fn edge_cases(options: &str) -> Vec<(String, String)> {
    let pair = |line| {
        let case: Value = serde_json::from_str(line).unwrap();
        let [board, verdict] = ["board", "verdict"].map(|key| case[key].as_str().unwrap().to_owned());
        assert_eq!(line, format!(r#"{{"board":"{board}","verdict":"{verdict}"}}"#));
        (board, verdict)
    };
    generate(&format!("play --edge-cases {options}")).lines().map(pair).collect()
}

#[test]
fn the_built_in_boards_are_reachable_and_hold_every_ending() {
    for (n, g) in [(4, 3), (4, 4), (5, 3), (6, 4), (7, 3), (8, 3), (9, 5), (12, 12), (15, 5), (22, 5)] {
        for rule in ["", "--no-overlines"] {
            let options = format!("--win-length {g} {rule}");
            let cases = edge_cases(&format!("--size {n} {options}"));
            let table: String = cases.iter().map(|(board, verdict)| format!("{board},{verdict}\n")).collect();
            xojudge(&format!("audit --first x --label 2 {options}"), table).exits(0).prints("labels");
            assert_eq!(BTreeSet::from_iter(&cases).len(), cases.len());
            let has = |empty: usize, ending: &str| {
                cases
                    .iter()
                    .any(|(board, verdict)| board.matches('.').count() == empty && verdict.ends_with(ending))
            };
            assert!(
                has(0, "draw") && has(0, "wins") && has(1, "wins") && has(1, "not-over"),
                "{n} {options}"
            );
        }
    }
}

#[test]
fn on_3x3_they_are_the_positions_of_all_games() {
    let positions = xojudge("positions --moves moves", generate("play --all")).succeeds().stdout;
    let reached: BTreeSet<_> = positions.lines().skip(1).map(|row| row.split(',').nth(2).unwrap()).collect();
    let cases = edge_cases("");
    assert!(cases.len() == 5478 && cases.iter().all(|(board, _)| reached.contains(&**board)));
}

#[test]
fn shrinking_leaves_the_stones_that_the_bug_needs_and_their_answers() {
    let folder = Folder::new();
    let log = generate("play --size 15 --win-length 5 --games 2000");
    folder.write("log", log);
    for (bug, stones) in
        [("no-columns", 9..=10), ("round-must-equal-g", 11..=14), ("round-one-direction-only", 17..=20)]
    {
        let report = folder.test_win_check((15, 5), "--input log --moves moves --json", bug).exits(1).json();
        let board = report["failures"][0]["input"].as_str().unwrap();
        assert!(board.len() == 226 && stones.contains(&board.matches(['X', 'O']).count()), "{bug}: {board}");
    }
}

#[test]
fn patterns_name_the_rule_that_a_win_check_has_wrong() {
    let folder = Folder::new();
    for (bug, pattern) in [
        ("round-must-equal-g", "would be right under --no-overlines"),
        ("round-one-direction-only", "two lines or more"),
        ("draw-before-win", "a win that fills the board"),
        ("no-columns", "one direction: column"),
    ] {
        folder.test_win_check((7, 4), "--games 0", bug).exits(1).prints(pattern);
    }
    let lenient = [&SOLVER, "play", "4", "", ""];
    folder.test("play --size 7 --win-length 4 --no-overlines", &lenient).prints("lets an overline win");
    folder.test("play", &[XOJUDGE]).exits(1).prints("in the puzzle's words");
}

#[test]
fn an_overline_is_in_several_lines_under_either_rule() {
    let boards = ["XXXXOO..O.......", "XXX.OO..........", "X..............."].join("\n");
    let folder = Folder::with_answer(boards, "");
    for rule in ["", "--no-overlines"] {
        let report =
            folder.test_win_check((4, 3), &format!("--input in --keep-going --json {rule}"), "").json();
        let group = |name| json!({"name": name, "games": 1, "right": 1});
        assert_eq!(report["groups"], json!(["row", "not-over", "several-lines"].map(group)));
    }
}

#[test]
fn a_failure_is_drawn_whole_and_with_its_size() {
    let report = "\
Wrong answer for game 2
  input:  in:2
  shrunk to this board:
  │ board   │ expected │ actual
  │ XXX·    │          │
  │ ·O··    │          │
  │ ····    │          │
  │ ··O·    │          │
  │ n=4 g=3 │ x-wins   ≠ not-over
";
    let folder = Folder::with_answer("X...............\nXXX.OO........OX\n", "");
    folder.test_win_check((4, 3), "--input in --junit report", "no-rows").exits(1).prints(report);
    assert_holds(&folder.read("report"), "game 2 (n=4 g=3): expected `x-wins`, found `not-over`");
}

#[test]
fn options_and_inputs_that_do_not_fit_are_refused() {
    let folder = Folder::with_answer(SCALEABLE, "XX.......\n");
    for (args, complaint) in [
        ("play --size 7-9 --win-length 4", "no range"),
        ("play --size 7", "needs a --win-length"),
        ("play --rules at-least-one", "not for play"),
        ("play --first o", "how to read --input"),
        ("play --input in", "needs a dataset"),
        ("play --input out --size 4 --win-length 3", "--size is 4"),
        ("scaleable --no-overlines", "is for play"),
        ("scaleable --input in --size 3", "--size cannot be used with --input"),
    ] {
        folder.test(args, &[XOJUDGE]).exits(2).complains(complaint);
    }
    folder.test_win_check((7, 4), "--save f", "no-rows").exits(1);
    folder.test_win_check((7, 5), "--input f", "no-rows").complains("another --win-length");
    folder.test_win_check((3, 3), "--input out", "").exits(0).complains("out:1:1: no game with X first");
}

#[cfg(unix)]
mod with_a_shell {
    use super::*;

    /// The boards of each run.
    fn runs(options: &str) -> Vec<Vec<String>> {
        let (folder, script) = (Folder::new(), format!("tee -a seen | '{}' play 3; echo >> seen", *SOLVER));
        folder.test_script(&format!("play -j1 --timeout 100 {options}"), &script).succeeds();
        folder
            .read("seen")
            .split_terminator("\n\n")
            .map(|run| run.lines().map(String::from).collect())
            .collect()
    }

    #[test]
    fn each_random_game_gives_its_last_two_boards() {
        let options = "--size 5 --win-length 3 --games 20 --seed 9";
        let rows =
            xojudge("positions --moves moves --size 5 --win-length 3", generate(&format!("play {options}")))
                .stdout;
        let rows: Vec<Vec<_>> = rows.lines().map(|row| row.split(',').collect()).collect();
        let last_two = rows.windows(2).filter(|pair| pair[1][3].is_empty()).flatten().map(|row| row[2]);
        let runs = runs(options);
        assert!(runs[0].iter().eq(edge_cases("--size 5 --win-length 3").iter().map(|(board, _)| board)));
        assert!(runs.len() == 2 && runs[1].iter().eq(last_two));
    }

    #[test]
    fn a_run_takes_up_to_ten_thousand_boards() {
        let lengths = |options| Vec::from_iter(runs(options).iter().map(Vec::len));
        assert_eq!(lengths("--games 6000"), [5478, 10_000, 2000]);
        assert_eq!(lengths("--games 1 --batch 5001"), [5001, 477, 2]);
    }

    #[test]
    fn a_crash_and_a_hang_are_traced_to_their_board() {
        for (trouble, kind) in [("exit 3", "crash"), ("exec sleep 600", "timeout")] {
            let script =
                format!("cat > in$$; ! grep -q XOX in$$ || {trouble}; exec '{}' play 3 < in$$", *SOLVER);
            let folder = Folder::with_answer("X........\nXOX.O....\n", "");
            let report = folder.test_script("play --input in --timeout 2 --json", &script).exits(1).json();
            assert_eq!((each(&report, "kind"), each(&report, "game")), (json!([kind]), json!([2])));
        }
    }

    #[test]
    fn a_banner_and_debug_lines_are_named() {
        for noise in ["echo hello; echo there; cat", "awk '/draw/ { print 0 } 1'", "cat; echo bye"] {
            let script = format!("'{}' play 3 | ({noise})", *SOLVER);
            Folder::new()
                .test_script("play --keep-going", &script)
                .exits(1)
                .prints("other lines stand among them");
        }
    }

    #[test]
    fn a_class_is_graded_on_play() {
        let folder = Folder::new();
        let args = format!(
            "grade play --size 7 --win-length 4 --games 9 --csv --save f ok round-must-equal-g -- '{}' play 4 {{}}",
            *SOLVER
        );
        let ran = folder
            .run(&args)
            .exits(1)
            .prints("ok,passed,7,7,")
            .prints("round-must-equal-g,wrong-answer,6,7,");
        assert!(ran.stdout.ends_with(",several-lines\n"));
        assert_eq!((folder.read("f/0001.in").len(), &*folder.read("f/0001.ans")), (50, "x-wins\n"));
    }
}
