//! Lists of moves in each command, as a user meets them.

use serde_json::json;

use crate::common::{Folder, xojudge};

const X_WINS: &str = "The winner is X.\n";
const OPEN: &str = "The game isn't over yet!\n";
const INVALID: &str = "Invalid game\n";

#[test]
fn one_game_as_people_save_it() {
    for (options, text) in [
        ("--input-format moves", "# seed 7\n\n03142\n"),
        ("--input-format moves", "\u{feff}0,0 1,0 0,1 1,1 0,2\r\n"),
        ("--input-format moves", "\"0,3,1,4,2,-1,-1\"\n"),
        ("--input-format moves --first-cell 1 --notation col-row", "(1, 1), (1, 2), (2, 1), (2, 2), (3, 1)"),
        ("--input-format moves --notation a1-row", "A1 B1 A2 B2 A3"),
        ("--moves moves", ",moves,z\n0,\"[0, 3, 1, 4, 2]\",1\n"),
        ("--moves moves", "moves;z\n\"[[0 0]\n [1 0]\n [0 1]\n [1 1]\n [0 2]]\";1\n"),
        ("--moves Moves", "| id | moves |\n|---|---|\n| 1 | a3 a2 b3 b2 c3 |\n"),
        ("--moves moves", "@relation t\n@attribute moves string\n@attribute z real\n@data\n'0,3,1,4,2',1\n"),
        ("--moves 2", "@ann\t0 3 1 4 2\n"),
        ("--moves m1..m7", "m1,m2,m3,m4,m5,m6,m7,z\n0.0,3.0,1.0,4.0,2.0,NaN,,1\n"),
        ("--moves m1..m5", "m1,t1,m2,t2,m3,t3,m5,m4\n0,7,3,7,1,7,2,4\n"),
        ("--moves 0..4", ",0,1,2,3,4\n7,0,3,1,4,2\n"),
        ("--moves m1..m9", r#"{"m1":0,"m2":3,"m3":1,"m4":4,"m5":2}"#),
        ("--moves 5,4,3,2,1", "2 4 1 3 0\n"),
        ("--moves game.log", "[\n {\"game\": {\"log\": [\n  0, 3, 1, 4, 2\n ]}}\n]\n"),
        ("--moves log", r#"{"log": "[\"a3\", \"a2\", \"b3\", \"b2\", \"c3\"]"}"#),
        ("--moves m1..m5", r#"{"m1":0,"m2":3,"m3":1,"m4":4,"m5":2}"#),
    ] {
        let run = xojudge(&format!("--strict --output-format csv {options}"), text).succeeds();
        assert!(run.stdout.ends_with(",1,3,3,XXXOO....,x-wins\n"), "{text}: {}", run.stdout);
        // The options that pin the reading give the same game.
        let report = xojudge(&format!("audit --json {options}"), text).succeeds().json();
        let pinned: Vec<String> = serde_json::from_value(report["inputs"][0]["options"].clone()).unwrap();
        let pinned = shlex::try_join(pinned.iter().map(String::as_str)).unwrap();
        xojudge(&format!("--output-format csv {pinned}"), text).succeeds().prints_exactly(&run.stdout);
    }
}

#[test]
fn a_fault_has_its_place_the_moves_number_and_its_text() {
    for (list, message) in [
        ("4 0 4", ":3:7: move 3, `4`, is on a cell that is taken (game 2)"),
        ("4 19", ":3:5: move 2, `19`, is off the 3×3 board"),
        ("0 3 1 4 2 8", ":3:13: move 6, `8`, comes after the end of the game"),
        ("4 pass 0", ":3:5: expected a cell's number as move 2, found `pass`"),
        ("4 -1 0", ":3:8: expected the list to end with its padding, found `0` as move 2"),
        ("NA", ":3:3: expected a list of moves, found `NA`"),
        ("", ":3:3: expected a list of moves, found nothing"),
        ("4,0,8", "a list that holds the separator needs quotes"),
        ("\"4 0", ":3:3: expected a closing quote"),
    ] {
        let text = format!("id,moves\n1,0 3 1 4 2\n2,{list}\n3,4 0\n");
        xojudge("--moves moves", &text).exits(2).complains(message).prints_exactly(X_WINS);
        xojudge("--moves moves --keep-going", &text)
            .exits(1)
            .prints_exactly(&[X_WINS, INVALID, OPEN].concat());
    }
}

#[test]
fn padding_may_stand_first() {
    xojudge("--input-format moves", ",(0,0),(1,1)\n").exits(2).complains("found `(0,0)` as move 1");
}

#[test]
fn append_puts_each_verdict_under_its_title() {
    for (table, labelled) in [
        ("m\n4,0\n", "moves,verdict\n\"4,0\",not-over\n"),
        ("id,m\n1,4 0,\n", "id,m,,verdict\n1,4 0,,not-over\n"),
    ] {
        xojudge("--moves m --output-format append", table).succeeds().prints_exactly(labelled);
    }
    let run = xojudge("--moves 1 --output-format append", "[[4,0],[]]").succeeds();
    run.prints_exactly(
        "{\"moves\":[4,0],\"verdict\":\"not-over\"}\n{\"moves\":[],\"verdict\":\"not-over\"}\n",
    );
}

#[test]
fn json_needs_a_list_or_a_string_under_the_key() {
    let text = "{\"m\":\"40\"}\n{\"m\":40}\n{\"m\":null}\n{\"n\":[4]}\n{\"m\":[4,\n{\"m\":[]}\n";
    let run = xojudge("--moves m --keep-going", text)
        .exits(1)
        .complains("found a number, which would lose a leading 0");
    run.complains("under the key `m`, found none").prints_exactly(&[OPEN, &INVALID.repeat(4), OPEN].concat());
}

#[test]
fn a_short_row_is_a_short_game_only_if_its_moves_come_last() {
    xojudge("--moves a..c", "id,a,b,c\n1,4,0\n").exits(0).complains("fewer fields").prints_exactly(OPEN);
    xojudge("--moves a..c", "a,b,c,z\n4,0,1\n").exits(2).complains("expected 4 fields, found 3");
    xojudge("--moves moves --keep-going", "id,moves\n1,4\n2\n")
        .exits(1)
        .prints_exactly(&[OPEN, INVALID].concat());
}

#[test]
fn what_could_be_a_game_is_not_passed_over_in_silence() {
    for (options, text) in [
        ("--moves 2", "1,4 0\n#2,4 8\n"),
        ("--moves m", "1,4 0 oops\nid,m\n2,4 0\n"),
        ("--moves 1-2", "4,0\n,\n"),
        ("--moves 2", "ann,4 0\n\"bob,4 8\neve\",4 1\n"),
        ("--input-format moves", "4 0\n# 4 8\n"),
        ("--moves m1..m9", r#"{"m0":4,"m1":0,"m2":8}"#),
        ("--moves 2-3", "move1_at,move2_at,move3_at\n4,0,8\n"),
        ("--moves 2", "1,0,3,1,4,2\n2,4,0,1,2,7\n"),
        ("--moves m1..m2", "m1,m2,m3\n4,0,8\n"),
        ("--moves m1..m2", "{\"m1\":4,\"m2\":0}\n{\"m1\":4,\"m2\":0,\"m3\":8}\n"),
    ] {
        xojudge(options, text).exits(0).complains("warning");
    }
}

#[test]
fn a_hint_names_the_option_that_cures_the_game() {
    for (options, list, hint) in [
        ("", "5 1 9", "pass --first-cell 1"),
        ("--first-cell 1", "4 0", "pass --first-cell 0"),
        ("", "h8 i9", "--size"),
        ("--size 5 --win-length 3", "0 10 1 14 3 20 2 24", "pass --no-overlines"),
        ("--notation cell", "0-0 1-1", "pass --notation row-col"),
    ] {
        xojudge(&format!("--input-format moves {options}"), list).exits(2).complains(hint);
    }
    xojudge("audit --input-format moves", "5 1 9").exits(1).prints("pass --first-cell 1");
    for list in ["5 5 9", "4 -2 0"] {
        assert!(!xojudge("--input-format moves", list).exits(2).stderr.contains("hint"));
    }
}

#[test]
fn options_that_fit_no_input_are_refused() {
    for (command, message) in [
        ("--moves m --size 15", "--size 15 needs a --win-length"),
        ("--moves m --win-length 5", "does not fit a 3×3 board"),
        ("--moves m --size 1025 --win-length 5", "from 2 to 1024"),
        ("--moves m --input-format moves", "leave out either"),
        ("--moves m --symbols 1,2,0", "are for boards"),
        ("--moves 2-1", "runs backwards"),
        ("--moves 3", "expected moves in column 3"),
        ("audit --moves 2 --label 2", "beside the moves"),
        ("stats --first o", "for lists of moves"),
        ("positions", "needs lists of moves"),
        ("--size 4", "expected a board of --size 4"),
    ] {
        xojudge(command, "XO.......,4\n").exits(2).complains(message);
    }
    xojudge("--moves 0..4", "0,3,1,4,2\n4,0,8,1,2\n").exits(2).complains("count from 1");
    xojudge("--moves 3", "id,moves\n1,\"[4, 0, 8]\"\n").exits(2).complains("found 2 columns");
    xojudge("--moves moves", "id,moves\n").exits(2).complains("only a header");
    xojudge("--no-overlines", "4 3\nXXXX\n\n\n\n").exits(0).complains("does nothing").prints(X_WINS);
}

#[test]
fn an_audit_counts_each_game_by_its_first_fault() {
    let text =
        "moves,z\n4 0,not-over\n4 0 4 9,draw\n4 9,draw\n0 3 1 4 2 8,x-wins\n4 ?!,draw\n0 3 1 4 2,draw\n";
    let report = xojudge("audit --json --moves moves --label z", text).exits(1).json();
    let moves =
        json!({"best": 0, "worse": 0, "legal": 2, "none": 0, "taken": 1, "off-board": 1, "game-over": 1});
    assert_eq!(
        (&report["moves"], &report["verdicts"]["invalid"], &report["wrong"]),
        (&moves, &json!(4), &json!(5))
    );
    let failures = report["failures"].as_array().unwrap().iter();
    let failures: Vec<_> =
        failures.map(|failure| json!([failure["kind"], failure["ply"], failure["board"]])).collect();
    let expected = json!([
        ["illegal-move", 3, "O...X...."],
        ["illegal-move", 2, "....X...."],
        ["illegal-move", 6, "XXXOO...."],
        ["invalid", null, null],
        ["label", null, "XXXOO...."],
    ]);
    assert_eq!(json!(failures), expected);
    xojudge("audit --moves moves --allow illegal-move,invalid", text).succeeds();
}

#[test]
fn the_other_commands_take_a_game_for_its_last_board() {
    let folder =
        Folder::new().with("games", "4\n0,3,1,4,2\n").with("answers", [OPEN, "The winner is O.\n"].concat());
    let options = "--input-format moves --first o";
    folder.run(&format!("check {options} games answers")).succeeds();
    folder.run(&format!("show 1 {options} games")).succeeds().prints("with X to move");
    assert_eq!(folder.run(&format!("stats --json {options} games")).json()["verdicts"]["o-wins"], 1);
    folder.run(&format!("--output-format append --analyse {options} games")).succeeds().prints_exactly(
        "moves,verdict,reachable,to_move,value,best\n\"4\",not-over,true,x,draw,0 2 6 8\n\"0,3,1,4,2\",o-wins,true,,o-wins,\n",
    );
}

#[test]
fn without_overlines_show_and_audit_go_by_exact_runs() {
    let (board, options) = ("XXXX....O.O..O..\n", "--win-length 3 --no-overlines");
    xojudge(&format!("show 1 {options}"), board).succeeds().prints("No one has exactly 3 in a line");
    // O has moved since X's overline, which ends the game only if it wins.
    xojudge(&format!("audit --first x {options}"), "XXXX....O.O..O.O\n").succeeds();
    xojudge("audit --first x --win-length 3", "XXXX....O.O..O.O\n").exits(1);
}

#[test]
fn positions_are_numbered_through_files_and_past_invalid_games() {
    let folder = Folder::new().with("a", "4 4\n[]\n").with("b", "2 1\n1 2 3\n");
    let options = "positions --input-format moves --size 2 --first o --first-cell 1 --keep-going";
    folder.run(&format!("{options} a b")).exits(1).complains("a:1:3: move 2").prints_exactly(
        "game,ply,board,player,move,result\n3,0,....,o,1,not-over\n3,1,.O..,x,0,not-over\n\
         4,0,....,o,0,o-wins\n4,1,O...,x,1,o-wins\n4,2,OX..,o,2,o-wins\n4,3,OXO.,,,o-wins\n",
    );
    let rows = folder.run(&format!("{options} --output-format jsonl b")).succeeds().stdout;
    let rows: Vec<serde_json::Value> = rows.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
    assert_eq!(
        rows[1],
        json!({"game": 1, "ply": 1, "board": ".O..", "player": "x", "move": 0, "result": "not-over"})
    );
    assert_eq!(
        rows[5],
        json!({"game": 2, "ply": 3, "board": "OXO.", "player": null, "move": null, "result": "o-wins"})
    );
}
