//! With no options, `test` passes right solvers, and finds and shrinks each bug of `solver.rs`.

use crate::support::*;

/// Returns the shrunk input, having seen that it is valid and that it still fails in the same way.
#[track_caller]
fn shrunk_input(puzzle: &str, bug: &str, kind: &str) -> String {
    let folder = Folder::new();
    let failure = folder.test_bug(&format!("{puzzle} --json"), bug).exits(1).json()["failures"][0].take();
    assert_eq!(failure["kind"], kind, "{failure}");
    let input = failure["input"].as_str().unwrap();
    folder.write("in", input);
    folder.run(&format!("validate --input-format {puzzle} in")).exits(0);

    let saved = std::fs::File::open(folder.path("in")).unwrap();
    let again = folder.program(&SOLVER).args([puzzle, bug]).stdin(saved).output().unwrap();
    assert_eq!(again.status.success(), kind != "crash");
    if again.status.success() {
        folder.feed("check in -", again.stdout).exits(1);
    }
    input.to_owned()
}

/// A test for each bug: its kind of failure, and the first line of the smallest input that shows it.
macro_rules! caught {
    ($puzzle:ident: $($bug:ident => $kind:literal, $first_line:literal;)*) => {
        mod $puzzle {
            $(#[test]
            fn $bug() {
                let input = super::shrunk_input(stringify!($puzzle), &stringify!($bug).replace('_', "-"), $kind);
                assert_eq!(input.lines().next(), Some($first_line), "{input}");
            })*
        }
    };
}

caught! { complete:
    at_least_one => "wrong-answer", "1";
    no_anti_diagonal => "wrong-answer", "1";
    swapped => "wrong-answer", "1";
    keeps_counts => "wrong-answer", "2";
    answers_count_of_0 => "wrong-answer", "0";
    crashes_on_count_of_0 => "crash", "0";
    crashes_on_both => "crash", "1";
    room_for_100 => "crash", "101";
}

caught! { scaleable:
    no_rows => "wrong-answer", "3 3";
    no_columns => "wrong-answer", "3 3";
    no_diagonals => "wrong-answer", "3 3";
    no_anti_diagonals => "wrong-answer", "3 3";
    main_diagonal_only => "wrong-answer", "4 3";
    left_edge => "wrong-answer", "4 3";
    right_edge => "wrong-answer", "4 3";
    bottom_edge => "wrong-answer", "4 3";
    far_corner => "wrong-answer", "10 3";
    wraps_to_next_row => "wrong-answer", "3 3";
    negative_index => "wrong-answer", "3 3";
    always_three => "wrong-answer", "4 4";
    one_short => "wrong-answer", "3 3";
    one_digit_g => "wrong-answer", "10 10";
    one_digit_n => "crash", "10 3";
    room_for_11 => "crash", "12 3";
    strips_rows => "wrong-answer", "3 3";
    skips_empty_rows => "crash", "3 3";
    never_draws => "wrong-answer", "3 3";
    full_is_draw => "wrong-answer", "3 3";
    skips_last_cell => "wrong-answer", "3 3";
}

#[test]
fn right_solvers_pass() {
    let folder = Folder::new();
    folder.test_bug("complete", "").exits(0).prints("1,512 of 1,512 games right");
    folder.test_bug("scaleable", "").exits(0).prints("Passed");
    folder.test_bug("complete --rules at-least-one", "at-least-one").exits(0);
}

#[test]
fn shrinking_keeps_to_the_sizes_that_are_given() {
    let folder = Folder::with_answer(format!("{:X<5}{:O<4}{}\n", "", "", ".".repeat(72)), "");
    for (options, first_line) in [
        ("--size 9 --win-length 5", "9 5"),
        ("--size 9", "9 3"),
        ("--win-length 5", "5 5"),
        ("--size 7-9 --win-length 4-6", "7 4"),
        ("--input in --win-length 5", "5 5"),
    ] {
        let report =
            folder.test_bug(&format!("scaleable --json --batch 50 {options}"), "no-rows").exits(1).json();
        assert_eq!(
            report["failures"][0]["input"].as_str().unwrap().lines().next(),
            Some(first_line),
            "{options}"
        );
    }
}

#[test]
fn shrinking_leaves_only_the_cells_that_the_bug_needs() {
    let folder =
        Folder::with_answer("7 4\nXOX  XO\nO  X OO\nXX OX X\nX O   O\nXO  O X\nOX  XOO\nX OX XX\n", "");
    let report = folder.test_bug("scaleable --json --input in", "left-edge").exits(1).json();
    let input = report["failures"][0]["input"].as_str().unwrap();
    assert!(input.starts_with("4 3\n") && input.matches(['X', 'O']).count() == 3, "{input}");
}
