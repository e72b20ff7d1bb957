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
