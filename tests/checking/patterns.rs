//! The one explanation that a report offers for all of its wrong answers.

use crate::support::*;

fn pattern(args: &str, games: &str, output: String) -> Option<String> {
    let report = Folder::with_answer(games, output).run(&format!("check {args} in out")).exits(1).stdout;
    report.lines().find_map(|line| Some(line.strip_prefix("Pattern: ")?.to_owned()))
}

#[test]
fn the_other_rules_are_named_either_way_round() {
    let (games, answers) = generated("complete --all");
    let ordinary = xojudge("judge --rules at-least-one", &games).stdout;
    assert_holds(&pattern("", &games, ordinary).unwrap(), "--rules at-least-one");
    assert_holds(&pattern("--rules at-least-one", &games, answers).unwrap(), "--rules exactly-one");
}

#[test]
fn each_pattern_is_named() {
    let (games, answers) = generated("scaleable --games 200");
    let swapped = answers.replace("is X", "is ?").replace("is O", "is X").replace("is ?", "is O");
    let outputs = [
        (answers.replace('-', "X"), "one direction: row"),
        (answers.replace('|', "X"), "one direction: column"),
        (answers.replace('\\', "/"), "one direction: diagonal"),
        (answers.replace('/', "\\"), "one direction: anti-diagonal"),
        (swapped, "X and O are swapped"),
        (answers.to_lowercase(), "only letter case differs"),
        (answers.replace('\'', "’"), "only the apostrophe"),
        (answers.replace('\'', ""), "only the apostrophe"),
        (answers.replace('\'', "’").to_lowercase(), "letter case or an apostrophe"),
        (String::new(), "stops early"),
    ];
    for (output, name) in outputs {
        assert_holds(&pattern("", &games, output).unwrap_or_default(), name);
    }
    assert_holds(&pattern("--exact", &games, answers.replace('\n', "\r\n")).unwrap(), "only line ends");
}

#[test]
fn output_that_is_cut_anywhere_stops_early() {
    let two_paths = "4 3\nXXXX\nO  O\n\n\n";
    let outputs = [
        (SCALEABLE.repeat(2), SCALEABLE_ANSWER.repeat(2)),
        (SCALEABLE.to_owned(), SCALEABLE_ANSWER.replace(" \n", "\n").replace('\n', "\r\n")),
        (two_paths.to_owned(), "X---\nO  O\n    \n    \nThe winner is X.\n".to_owned()),
        (COMPLETE.to_owned(), COMPLETE_ANSWER.to_owned()),
        ("XXXOO....\nXO.......\n".to_owned(), "x-wins\nnot-over\n".to_owned()),
    ];
    for (games, output) in outputs {
        for length in 0..output.trim_end().len() {
            let found = pattern("", &games, output[..length].to_owned());
            assert!(found.is_some_and(|pattern| pattern.contains("stops early")), "{:?}", &output[..length]);
        }
    }
}

#[test]
fn a_short_answer_that_is_not_the_last_or_has_its_line_end_is_not_cut() {
    assert_eq!(pattern("", COMPLETE, COMPLETE_ANSWER.replace("One Wins", "One")), None);
    assert_eq!(pattern("", SCALEABLE, SCALEABLE[4..].to_owned()), None);
    let first_lacks_verdict = SCALEABLE_ANSWER.repeat(2).replacen("The winner is X.\n", "", 1);
    assert_eq!(pattern("", &SCALEABLE.repeat(2), first_lacks_verdict), None);
}

#[test]
fn names_have_their_patterns_too() {
    let boards = "XXXOO....\nXO.......\n";
    for (args, output, name) in [
        ("", "o-wins\nnot-over\n", "swapped"),
        ("", "X-Wins\nNOT-OVER\n", "letter case"),
        ("", "verdict\nx-wins\nnot-over\n", "one line too many"),
        ("--exact", "x-wins\nnot-over\n", "verdict's name"),
    ] {
        assert_holds(&pattern(args, boards, output.into()).unwrap_or_default(), name);
    }
}

#[test]
fn a_pattern_must_fit_the_failures_that_are_not_shown_too() {
    let output = "x wins\nboth win\nX Wins\n".to_owned();
    assert_eq!(pattern("--max-shown 1", COMPLETE, output), None);
}

#[test]
fn one_wrong_win_does_not_blame_its_direction() {
    assert_eq!(pattern("", SCALEABLE, "junk\n".into()), None);
}

#[test]
fn a_flood_of_blank_lines_is_not_output_that_stops_early() {
    assert_eq!(pattern("", SCALEABLE, "\n".repeat(5000)), None);
}
