//! `validate` passes what the puzzles allow, and places the first fault in anything else.

use crate::support::*;

const ONE_GAME: &str = "1\n0\n1\n0\n1\n0\n1\n1\n0\n";

#[test]
fn the_puzzles_limits_are_valid() {
    let largest = format!("12 12\n{}", format!("X{:11}\n", "").repeat(12));
    for input in ["0\n", &format!("1000\n{}", ONE_GAME.repeat(1000)), SCALEABLE, &largest] {
        assert_eq!(xojudge("validate", input).exits(0).stderr, "");
    }
}

#[test]
fn the_first_fault_is_placed_and_named() {
    let faults = [
        (String::new(), "1:1", "an empty file"),
        (format!("01\n{ONE_GAME}"), "1:1", "leading zero"),
        (format!("+1\n{ONE_GAME}"), "1:1", "`+`"),
        (format!("1001\n{}", ONE_GAME.repeat(1001)), "1:1", "from 0 to 1000"),
        (format!("{}\n", "9".repeat(30)), "1:1", "from 0 to 1000"),
        (format!("2\n{ONE_GAME}"), "11:1", "the end of the file (game 2)"),
        (format!("0\n{ONE_GAME}"), "2:1", "expected the end of the file"),
        (format!("1\n{}", ONE_GAME.replace('0', "O")), "3:1", "`O`"),
        (COMPLETE.into(), "2:2", "expected a line end"),
        (format!("\u{feff}{SCALEABLE}"), "1:1", "byte-order mark"),
        (format!("\n{SCALEABLE}"), "1:1", "a line end"),
        (SCALEABLE.replace('\n', "\r\n"), "1:4", "carriage return"),
        (SCALEABLE.replace("3 3", "3  3"), "1:3", "a space"),
        (SCALEABLE.replace("3 3", "3 2"), "1:3", "g from 3 to 3"),
        (SCALEABLE.replace("3 3", "3 4"), "1:3", "g from 3 to 3"),
        (SCALEABLE.replace("3 3", "13 3"), "1:1", "n from 3 to 12"),
        (SCALEABLE.replace("XO ", "XO"), "3:3", "a line end"),
        (SCALEABLE.replace("XO ", "XO  "), "3:4", "a space"),
        (SCALEABLE.replace("XO ", "xO "), "3:1", "`x`"),
        (SCALEABLE.trim_end().into(), "4:4", "the end of the file"),
        (format!("{SCALEABLE}\n"), "5:1", "a line end"),
        (SCALEABLE.repeat(2), "5:1", "its one game"),
        ("4 3\nXXXX\n    \n    \n    \n".into(), "2:2", "a longer run"),
        ("3 3\nXXX\nX  \nX  \n".into(), "2:1", "a second path"),
        ("3 3\nXXX\nOOO\n   \n".into(), "3:1", "both players"),
    ];
    for (input, place, words) in faults {
        let ran = xojudge("validate", input).exits(1);
        ran.complains(&format!("error: <stdin>:{place}: ")).complains(words);
    }
    xojudge("validate", gzip(SCALEABLE)).exits(1).complains("gzip");
}

#[test]
fn the_puzzle_can_be_prescribed() {
    let folder = Folder::with_answer(SCALEABLE, "0\n");
    folder.run("validate --input-format scaleable in").exits(0);
    folder.run("validate --input-format complete in").exits(1);
    folder.run("validate --input-format scaleable out").exits(1);
    folder.run("validate --input-format table in").exits(2);
}

#[test]
fn every_file_is_reported_and_the_worst_status_wins() {
    let folder = Folder::with_answer(SCALEABLE, "junk");
    let ran = folder.run("validate out in out").exits(1).prints("valid: in");
    assert_eq!(ran.stderr.matches("error: out:1:1").count(), 2);
    folder.run("validate absent out in").exits(2).prints("valid: in").complains("cannot read absent");
}
