//! Bad input gets its place, its game and its likely cause, after the results before it.

use crate::common::{ANSWER, Folder, GAME, Run, xojudge};

#[test]
fn a_message_shows_the_line_with_a_caret() {
    let run = xojudge("", format!("{GAME}3 3\nX O\nX? \nXOX\n{GAME}")).exits(2).prints_exactly(ANSWER);
    let expected = "error: <stdin>:7:2: expected X, O or a space, found `?` (game 2)\n 7 | X? \n   |  ^\n";
    assert_eq!(run.stderr, expected);
}

#[test]
fn scaleable_faults() {
    for (bad, place, phrase) in [
        ("3 3\nX0X\n\n\n", ":6:2:", "digit zero"),
        (&format!("3 3\n{ANSWER}"), ":6:1:", "judge's output"),
        ("3 3\nXOXO\n\n\n", ":6:4:", "found more"),
        ("3 3\nX O X\n\n\n", ":6:5:", "a space is an empty cell"),
        ("3 3\nX\tO\n\n\n", ":6:2:", "one space"),
        ("3 3\nXOX\n", ":7:1:", "row 2 of 3, found the end"),
        ("3 3\nXOX\n3 3\n", ":7:1:", "next game's header"),
        ("3 4\n", ":5:3:", "swapped"),
        ("3 1\n", ":5:3:", "from 2 to n"),
        ("1025 3\n", ":5:1:", "1024"),
        ("XOX\n", ":5:1:", "more than n rows"),
        ("1\n", ":5:1:", "separate arguments"),
        ("3 3\nXXX\nOOO\n\n", ":5:1:", "both players"),
    ] {
        xojudge("", format!("{GAME}{bad}"))
            .exits(2)
            .complains(place)
            .complains(phrase)
            .complains("(game 2)")
            .prints_exactly(ANSWER);
    }
}

#[test]
fn complete_faults() {
    for (bad, place, phrase) in [
        ("1\n2\n", ":4:1:", "`2`"),
        ("1 0 10\n", ":3:5:", "`10`"),
        ("1 101\n", ":3:3:", "cannot start here"),
        ("101 101010110\n", ":3:5:", "cannot start here"),
        ("XO.XO.XO.\n", ":3:1:", "no empty cells"),
        ("101 0\n", ":4:1:", "after 4"),
    ] {
        let run = xojudge("", format!("2\n101010110\n{bad}"));
        run.exits(2).complains(place).complains(phrase).complains("(game 2)").prints_exactly("X Wins\n");
    }
}

#[test]
fn a_count_must_be_right() {
    for (game, answer) in [(GAME, ANSWER), ("101010110\n", "X Wins\n")] {
        for args in ["", "--keep-going"] {
            let run = |count: &str| xojudge(args, format!("{count}\n{}", game.repeat(3)));
            run("3").succeeds().prints_exactly(&answer.repeat(3));
            run("2").exits(2).complains("after 2 games").prints_exactly(&answer.repeat(2));
            run("4")
                .exits(2)
                .complains("expected 4 games")
                .complains("after 3")
                .prints_exactly(&answer.repeat(3));
            run("18446744073709551615").exits(2).complains("after 3");
            run("18446744073709551616").exits(2).complains("at most").prints_exactly("");
        }
    }
}

#[test]
fn a_missing_count_is_recognised() {
    for input in
        ["1\n0\n1\n0\n1\n0\n1\n1\n0\n", "0\n0\n0\n1\n1\n0\n1\n0\n1\n", "010\n001\n101\n", "101010110\n"]
    {
        xojudge("", input).exits(2).complains("--no-count");
        assert_eq!(xojudge("--no-count", input).exits(0).stdout.lines().count(), 1);
    }
}

#[test]
fn joined_files_are_recognised() {
    for file in ["1\n1\n0\n1\n0\n1\n0\n1\n1\n0\n", "2\n101010110\n101010110\n", &format!("1\n{GAME}")] {
        xojudge("", file.repeat(2)).exits(2).complains("separate arguments");
    }
}

#[test]
fn a_short_last_row_with_no_line_end_is_judged_with_a_warning() {
    let run = xojudge("", "3 3\nX O\nXO\nX");
    run.exits(0)
        .complains("warning: <stdin>:4:2:")
        .complains("cut short")
        .prints_exactly("| O\n|O \n|  \nThe winner is X.\n");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    for input in ["3 3\n\x1b[2J\n", "1\n\x1b[2J\n", "\x1b[2J\n"] {
        assert!(!xojudge("", input).exits(2).complains(r"\u{1b}").stderr.contains('\x1b'));
    }
}

#[test]
fn a_usage_error_escapes_arguments_and_obeys_color() {
    let usage_error = |args: &str, last: &str| {
        let run = Run::of(Folder::new().command(args).arg(last));
        run.exits(2).complains("unexpected argument").stderr
    };
    assert!(usage_error("judge", "--a\n::error::x").contains(r"--a\n::error::x"));
    assert!(usage_error("--color always", "--bogus").contains('\x1b'));
    assert!(!usage_error("--color=never", "--bogus").contains('\x1b'));
}

#[test]
fn a_mistyped_command_gets_a_suggestion_unless_it_names_a_file() {
    let folder = crate::common::Folder::new().with("stast", "1 101010110\n");
    folder.run("tset scaleable -- true").exits(2).complains("did you mean `xojudge test`?");
    folder.run("stast").succeeds();
    folder.run("games").exits(2).complains("cannot read games");
}
