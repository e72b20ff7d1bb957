//! The checks of `audit` by example: spellings of moves, tactics, values, and what the report says it did.

use serde_json::{Value, json};

use crate::common::{Folder, xojudge};

fn audit(options: &str, table: &str) -> Value {
    xojudge(&format!("audit --json {options}"), table).json()
}

/// Each listed failure's value under `key`.
fn listed(report: &Value, key: &str) -> Value {
    report["failures"].as_array().unwrap().iter().map(|failure| failure[key].clone()).collect()
}

#[test]
fn every_spelling_names_the_same_cell() {
    let best = |options: &str, input: String| {
        assert_eq!(audit(options, &input)["moves"]["best"], 40, "{input:.200}")
    };
    for (options, field) in [
        ("", "2.0"),
        ("", "\"(0, 2)\""),
        ("", "0-2"),
        ("--first-cell 1", "\"[1,3]\""),
        ("--notation col-row", "\"2,0\""),
        ("--notation a1-bottom", "c3"),
        ("--notation a1-top", "C1"),
        ("--notation a1-row", "a3"),
        ("", r#""{""row"":0,""col"":2}""#),
        ("--first-cell 1", "[0. 0.1 0.4 0. 0. 0.4 0. 0. 0.1]"),
    ] {
        best(
            &format!("--move m --strict {options}"),
            "board,m\n".to_owned() + &format!("XX.OO....,{field}\n").repeat(40),
        );
    }
    for value in ["[0,2]", r#"{"row":0,"column":2}"#, r#"{"y":0,"x":2,"p":0.5}"#, "[[0,0,1],[0,0,0],[0,0,0]]"]
    {
        best("--move m", format!("{{\"m\":{value},\"board\":\"XX.OO....\"}}\n").repeat(40));
    }
    best("--move r,c", "r,board,c\n".to_owned() + &"0,XX.OO....,2\n".repeat(40));
    best("--move 11,1 --notation col-row", "0,x,x,b,o,o,b,b,b,b,2\n".repeat(40));
    best("--move r,c", "board,\"r,c\"\n".to_owned() + &"XX.OO....,2\n".repeat(40));
}

#[test]
fn a_pair_with_one_number_missing_or_too_large_is_off_the_board() {
    let report = audit(
        "--move r,c",
        "board,r,c\nXX.OO....,0,2\nX........,0,3\nX........,1,\nXXXOO....,,\nXXXOO....,,1\n",
    );
    assert_eq!(
        report["moves"],
        json!({"best":1,"worse":0,"legal":0,"none":1,"taken":0,"off-board":2,"game-over":1})
    );
    assert_eq!(listed(&report, "message")[0], "The move is `0` and `3`, but the cells are (0, 0) to (2, 2)");
}

#[test]
fn a_column_that_cannot_be_read_as_moves_is_refused() {
    xojudge("audit --move 2", "XX.OO....,c1\nXO.......,a1\n")
        .exits(2)
        .complains("2 with a1-bottom, 1 with a1-top and 1 with a1-row");
    xojudge("audit --move 2", "X........,ann\nX........,4.5\n").exits(2).complains("the first is `ann`");
    xojudge("audit --move 2 --notation a1-top", "X........,4\n").exits(2).complains("a letter and a number");
    xojudge("audit --move 2", "X........,ann\nX........,99\n").exits(1);
    xojudge("audit --moves 1 --tactics", "[4]\n").exits(2).complains("xojudge positions");
}

#[test]
fn tactics_come_between_illegal_and_worse_moves() {
    let table = "XX.OO....,5\nXX.OO....,0\nXX..O....,8\nXX..O....,2\nX.X.O.X.O,5\n";
    let report = audit("--move 2 --tactics --first-cell 0", table);
    assert_eq!(listed(&report, "kind"), json!(["missed-win", "illegal-move", "missed-block"]));
    assert_eq!(listed(&report, "better"), json!([[2], null, [2]]));
    assert_eq!(report["tactics"], json!({"wins":1,"missed-win":1,"blocks":2,"missed-block":1}));
    assert_eq!(report["moves"], audit("--move 2", table)["moves"]);
    assert_eq!(listed(&audit("--move 2 --tactics --allow missed-win", table), "kind")[0], "worse-move");
}

#[test]
fn an_overline_is_no_win_to_miss() {
    let table = "XX.X.O.O.......O,14\n";
    assert_eq!(listed(&audit("--move 2 --tactics --win-length 3", table), "kind"), json!(["missed-win"]));
    assert_eq!(audit("--move 2 --tactics --win-length 3 --no-overlines", table)["tactics"]["wins"], 0);
}

#[test]
fn analyse_adds_wins_and_blocks_for_any_input() {
    let run = |options: &str, input| {
        xojudge(&format!("--analyse --tactics --output-format {options}"), input).stdout
    };
    assert_eq!(
        run("append --first-cell 1", "7 X.X.O.X.O\n"),
        "7 X.X.O.X.O not-over true o x-wins \"2 4 6 8\" \"\" \"2 4\"\n"
    );
    assert!(
        run("csv", "4 3\nXX\n\nOO\n\n")
            .ends_with("best,wins,blocks\n<stdin>,1,1,4,3,XX......OO......,not-over,true,x,,,2,10\n")
    );
    assert!(run("jsonl --input-format moves", "0 3 1 4\n").ends_with("\"wins\":[2],\"blocks\":[5]}\n"));
    let others = run("append --keep-going", "XXXOO....\nXX?......\nXX.......\n");
    assert!(others.lines().all(|row| row.ends_with(",,,")), "{others}");
    xojudge("--tactics --output-format csv", "X........\n").exits(2).complains("--analyse");
}

#[test]
fn values_go_by_sign_word_or_name() {
    let is_right = |options: &str, board: &str, value: &str| {
        audit(&format!("--value v {options}"), &format!("board,v\n{board},{value}\n"))["values"]["right"] == 1
    };
    assert!(["1", "+0.01", ".5", "\"0,5\"", "1e9", "WIN", "x-wins", " Win "].iter().all(|value| is_right(
        "",
        "XO.......",
        value
    )));
    assert!(["0", "-0.0", "Draw"].iter().all(|value| is_right("", "X........", value)));
    assert!(["-1", "−0.5", "-inf", "loss", "LOSE", "x-wins"].iter().all(|value| is_right(
        "--value-for o",
        "XO.......",
        value
    )));
    assert!(
        ["", "NaN", "true", "not-over", "o-wins", "0", "1/2", "1.2.3", "-", "."]
            .iter()
            .all(|value| !is_right("", "XO.......", value))
    );
    assert!(
        is_right("--value-for mover", "OOOXX.X..", "-1")
            && is_right("--value-for mover --to-move o", "XX.OO....", "1")
    );
    let report = audit(
        "--value 2 --win-length 3",
        "XXX.OO..........,\nX...............,\nXX..............,1\nX?..............,1\n",
    );
    assert_eq!(report["values"], json!({"right":0,"wrong":1,"unchecked":3}));
}

#[test]
fn a_move_is_taken_back_if_its_player_can_have_moved_last() {
    for (options, row, class) in [
        ("", "X...O....,4", "best"),
        ("", "X...O....,0", "best"),
        ("--first x", "X...O....,0", "absent"),
        ("", "XX..O....,4", "absent"),
        ("", "XO.......,1", "worse"),
        ("", "XXXOO.O.X,8", "game-over"),
        ("", ".........,", "none"),
        ("", "X........,", "off-board"),
        ("", "X........,9", "off-board"),
    ] {
        assert_eq!(
            audit(&format!("--move 2 --after-move {options}"), &format!("{row}\n"))["moves"][class],
            1,
            "{row}"
        );
    }
    let report = audit("--move 2 --after-move --tactics", "XX.OO...X,8\n");
    assert_eq!(listed(&report, "message"), json!(["X plays 8, but 2 wins at once"]));
    assert_eq!(audit("--move 2", "X........,4\n")["moves"].get("absent"), None);
}

#[test]
fn a_pass_lists_only_what_it_checked() {
    for (options, table, checked, left) in [
        ("", "id,board\n1,X........\n", "positions", "labels (--label), values (--value), moves (--move)"),
        ("--move 2", "X........,4\n", "positions legal-moves best-moves", "(--tactics)"),
        (
            "--move 2 --tactics --win-length 4",
            "X...............,4\n",
            "positions legal-moves tactics",
            "best moves",
        ),
        ("--value 2 --win-length 4", "X...............,4\n", "positions", "1 value"),
        ("--label 2", "XXXOO....,a\n", "positions", "(--means)"),
        ("--moves 1 --label 2", "[4],not-over\n", "positions labels legal-moves", "--tactics"),
    ] {
        assert_eq!(audit(options, table)["checked"], Value::from_iter(checked.split(' ')), "{options}");
        let text = xojudge(&format!("audit {options}"), table).exits(0).stdout;
        assert!(text.lines().any(|line| line.starts_with("  not checked") && line.contains(left)), "{text}");
    }
    assert!(!xojudge("audit", "X........\n").stdout.contains("not checked"));
}

#[test]
fn advice_names_only_options_that_would_check_something() {
    let advice = |options: &str, table: &str| {
        let text = xojudge(&format!("audit --label 2 {options}"), table).stdout;
        ["--means.", "\n    --means", "with --value 2"].map(|part| text.contains(part))
    };
    assert_eq!(advice("", "X........,0\nXO.......,1\n"), [false, false, true]);
    assert_eq!(advice("", "X........,0\nXO.......,1\nXXXOO....,1\n"), [false, false, true]);
    assert_eq!(advice("", "X........,draw\nXO.......,x-wins\n"), [false, false, true]);
    assert_eq!(advice("", "X........,open\nXXXOO....,won\n"), [true, true, false]);
    assert_eq!(advice("", "XXXOO....,a\nXXXOO....,b\n"), [true, false, false]);
    assert_eq!(advice("--win-length 4", "X...............,1\nXO..............,0\n"), [false; 3]);
    let resigned = xojudge("audit --moves 1 --label 2", "4 0 8,black\n4 0,white\n0 3 1 4 2,black\n");
    resigned.prints("--means black=x-wins,not-over\n    --means white=not-over");
}

#[test]
fn following_a_pattern_cures_its_findings() {
    for (options, table, cure) in [
        ("--move 2", "XX.OO....,2-0\nX........,1-1\n", "--notation col-row"),
        ("--move 2 --tactics --win-length 3", "XX..OO..........,3\n", "--first-cell 1"),
        ("--move 2 --tactics --win-length 3", "XX..OO..........,6\n", "--to-move o"),
        ("--move 2", ".........,\nX........,0\n", "--after-move"),
        ("--value 2", "XXXOO....,-1\nXO.......,-1\n", "--value-for o"),
    ] {
        let report = audit(options, table);
        assert!(report["pattern"].as_str().is_some_and(|pattern| pattern.ends_with(cure)), "{report}");
        assert_eq!(audit(&format!("{options} {cure}"), table)["passed"], true);
    }
    for table in ["X........,\n", ".........,\n", "X........,4\nX........,4\nXO.......,\n"] {
        assert_eq!(audit("--move 2", table).get("pattern"), None, "{table}");
    }
}

#[test]
fn the_order_of_files_changes_only_that_of_the_lists() {
    let folder = Folder::new()
        .with("names", "XXXOO....,x-wins,\nX........,draw,0\n")
        .with("words", "XO.......,a,0-1\n");
    let report = |files: &str| {
        let mut report = folder.run(&format!("audit --json --label 2 --move 3 --max-shown 0 {files}")).json();
        report["inputs"].take();
        report
    };
    assert_eq!(report("names words"), report("words names"));
    assert_eq!(report("names words")["checked"], json!(["positions", "legal-moves", "best-moves"]));
}

#[test]
fn the_help_hides_the_options_for_complete_games() {
    let help = xojudge("audit --help", "").succeeds().stdout;
    assert!(["--rules", "--no-count", "complete"].iter().all(|word| !help.contains(word)), "{help}");
    xojudge("audit --rules at-least-one", "X........\n").exits(0);
    xojudge("audit --no-count", "101010110\n").exits(2).complains("Complete games");
}

#[test]
fn a_file_that_an_option_does_not_change_leaves_its_pattern_standing() {
    let folder = Folder::new()
        .with("from-1", "X........,5\n")
        .with("finished", "XXXOO....,\n")
        .with("o-moves", "XX.OO....,5\n")
        .with("larger", "X...............,5\n")
        .with("larger-wrong", "X...............,99\n");
    let pattern = |files: &str| {
        folder.run(&format!("audit --json --move 2 --win-length 3 {files}")).json()["pattern"].to_string()
    };
    assert!(
        pattern("from-1 finished").contains("--first-cell 1")
            && pattern("larger o-moves").contains("--to-move o")
    );
    assert_eq!(pattern("larger-wrong o-moves"), "null");
}

#[test]
fn moves_that_were_never_classed_are_not_called_checked() {
    let options = "--move 2 --tactics --allow unreachable";
    assert_eq!(audit(options, "XX.......,1\n")["checked"], json!(["positions"]));
    xojudge(&format!("audit {options}"), "XX.......,1\nX........,4\n")
        .exits(0)
        .prints("the moves of 1 invalid or unreachable row");
}

#[test]
fn a_stray_value_is_a_finding_that_names_its_cause() {
    let message = |table: &str| listed(&audit("--move 2", table), "message").to_string();
    assert!(
        message(&("X........,[0 0 0 0 1 0 0 0 0]\n".repeat(2) + "X........,E404\n"))
            .contains("a list of 9 numbers")
    );
    assert!(message("X........,4\nX........,4\nX........,1-1\n").contains("which is a pair of numbers"));
    assert_eq!(message("X........,\"{'row': 1, 'col': 1}\"\n"), "[]");
}

#[test]
fn a_field_that_may_be_misread_gets_a_warning() {
    let unquoted = "board,m\nX........,1,1\nXO.......,2,0\n";
    xojudge("audit --move m --strict", unquoted).exits(2).complains("no title after `m`");
    xojudge("audit --move 2,3 --strict", unquoted).succeeds();
    xojudge("audit --move m --strict", "board,m\nX........,4,a note\n").succeeds();
    xojudge("audit --move m --strict", r#"{"board":"X........","m":4,"m":0}"#)
        .exits(2)
        .complains("stands twice");
    xojudge("audit --moves 1 --to-move o", "[4,1]\n").exits(2).complains("--first");
}
