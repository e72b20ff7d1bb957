//! The first lines decide the format.

use crate::common::{ANSWER, GAME, xojudge};

#[test]
fn each_format_is_recognised() {
    for (input, expected) in [
        (format!("\n \n{GAME}"), ANSWER),
        (format!("1\n\n{GAME}"), ANSWER),
        ("0\n".into(), ""),
        ("1 101010110".into(), "X Wins\n"),
        ("1 101 010 110".into(), "X Wins\n"),
        ("1 1 0 1 0 1 0 1 1 0\n".into(), "X Wins\n"),
        ("1\n101 010\n110\n".into(), "X Wins\n"),
        ("x,x,x,o,o,b,b,b,b\n".into(), "The winner is X.\n"),
    ] {
        xojudge("", input).succeeds().prints_exactly(expected);
    }
}

#[test]
fn what_follows_decides_between_a_header_and_a_count_with_a_row() {
    let complete = "200 101\n010\n110\n".to_owned() + &"101010110\n".repeat(199);
    xojudge("", complete).succeeds().prints_exactly(&"X Wins\n".repeat(200));
    xojudge("", "200 101").exits(2).complains("expected 9 cells");
    for first_row in ["X", ""] {
        let scaleable = format!("200 101\n{first_row}") + &"\n".repeat(200);
        xojudge("--output-format verdict", scaleable).succeeds().prints_exactly("The game isn't over yet!\n");
    }
}

#[test]
fn a_named_format_overrides_detection() {
    xojudge("", "1\n101 010\nXXO\n").exits(2).complains("row 2 of 101");
    xojudge("--input-format complete", "1\n101 010\nXXO\n").succeeds().prints_exactly("X Wins\n");
}

#[test]
fn an_empty_input_is_an_error() {
    for input in ["", " \r\n\t\n", "\u{feff}"] {
        for args in ["", "--no-count", "--input-format scaleable", "--keep-going"] {
            xojudge(args, input).exits(2).complains("empty input");
        }
    }
}

#[test]
fn input_of_no_format_is_shown() {
    xojudge("", "hello there\n").exits(2).complains("hello there").complains("--input-format");
    xojudge("", "{\"games\":[{\"board\":\"XXXOO....\"}]}\n").exits(2).complains("jq");
}

#[test]
fn a_title_does_not_turn_scaleable_games_into_a_table() {
    xojudge("", "My game\n9 3\n".to_owned() + &"XO.XO....\n".repeat(9)).exits(2).prints_exactly("");
}

#[test]
fn options_for_two_formats_are_refused() {
    xojudge("--no-count --input-format scaleable", GAME)
        .exits(2)
        .complains("--no-count")
        .complains("--input-format");
    xojudge("--output-format append", GAME).exits(2).complains("for tables");
}

#[test]
fn a_count_and_a_board_with_a_comma_between_are_not_called_a_header() {
    for input in ["1,101010110", "2,101010110\n110100110\n", "1;101010110\n"] {
        xojudge("", input).exits(2).complains("--input-format complete");
    }
}
