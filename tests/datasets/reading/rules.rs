//! Each rule of the table format, and above all that no row is dropped or misread silently.

use crate::common::{Folder, Run, gzip, utf16, xojudge};

const ROW: &str = "x,x,x,o,o,b,b,b,b\n";
const BLANKS: &str = "x,x,x,o,o,,,,\n";
const BOARD: &str = "XXXOO....";
const EMPTY: &str = ".........";
const SAMPLE: &str = include_str!("../../../samples/table/games.csv");
const SAMPLE_ANSWERS: &str = include_str!("../../../samples/table/games.ans");

/// A run whose output is each game's board, or `?` for an invalid game.
pub fn read(options: &str, table: impl AsRef<[u8]>) -> Run {
    let run = xojudge(&format!("judge --keep-going --output-format csv {options}"), table);
    let boards = run.stdout.lines().skip(1).map(|record| record.split(',').nth(5).unwrap());
    let boards: Vec<_> = boards.map(|board| if board.is_empty() { "?" } else { board }).collect();
    Run { stdout: boards.join(" "), ..run }
}

#[track_caller]
pub fn assert_boards(options: &str, table: &str, boards: &[&str]) {
    let expected = Run { status: Some(0), stdout: boards.join(" "), stderr: String::new() };
    assert_eq!(read(options, table), expected, "{table:?}");
}

#[test]
fn the_sample_gives_its_answers_and_has_one_wrong_label() {
    xojudge("judge", SAMPLE).succeeds().prints_exactly(SAMPLE_ANSWERS);
    let labelled = xojudge("judge --output-format append", SAMPLE).succeeds().stdout;
    let wrong = labelled.lines().skip(1).filter(|row| row.split(',').nth(2) != row.split(',').nth(3));
    assert_eq!(wrong.collect::<Vec<_>>(), ["5,XXO.O.OX.,x-wins,o-wins"]);
}

#[test]
fn separators_quotes_spellings_and_other_columns_do_not_change_a_board() {
    for row in [
        "x,x,x,o,o,b,b,b,b",
        "X;X;X;O;O;B;e;E;.;0,5",
        "x\tx\tx\to\to\t_\t-\t \t",
        "x x  x o o   . . . .  x-wins",
        " x , x , x , o , o , b , b , b , b ",
        r#""x", "x","x","o","o",""," ","b","b""#,
        r#""Doe, ""J""",x,x,x,o,o,b,b,b,b,true"#,
        ",x,x,x,o,o,b,b,b,b,,",
        "XXXOO....",
        "xxxoo    ",
        "7 XXXOO-_be",
        "7, XXXOO.... ,win",
        r#"7;"XXXOO    ";win"#,
    ] {
        assert_boards("", &format!("{row}\n").repeat(4), &[BOARD; 4]);
    }
}

#[test]
fn line_ends_encodings_and_compression_do_not_change_a_table() {
    let texts = ["\r\n", "\r\r\n", "\r"].map(|end| SAMPLE.replace('\n', end).into_bytes());
    let others = [SAMPLE.trim_end().into(), format!("\u{feff}{SAMPLE}").into(), gzip(SAMPLE)];
    for table in texts
        .into_iter()
        .chain(others)
        .chain([utf16(SAMPLE, u16::to_le_bytes), utf16(SAMPLE, u16::to_be_bytes)])
    {
        xojudge("judge", table).succeeds().prints_exactly(SAMPLE_ANSWERS);
    }
}

#[test]
fn titles_headers_comments_and_empty_rows_are_skipped() {
    for above in [
        "Endgames\n\na,b,c,d,e,f,g,h,i\n",
        "sep=,\nEndgames,,,,,,,,\n,,,,,,,,\n",
        "% ARFF\n@relation games\n@data\n",
        "0,1,2,3,4,5,6,7,8\n",
    ] {
        assert_boards("", &format!("{above}{ROW}\n# note\n,,,,,,,,\n{ROW}{ROW}"), &[BOARD; 3]);
    }
    assert_boards("", &format!("1,2,3,4,5,6,7,8,9,10\n1,{ROW}2,{ROW}"), &[BOARD; 2]);
    for header in ["0,1", ",0", "e,board"] {
        assert_boards("", &format!("{header}\n1,XXXOO....\n2,XXXOO....\n"), &[BOARD; 2]);
    }
}

#[test]
fn a_damaged_row_is_an_invalid_game_wherever_it_stands() {
    for (good, damaged, message) in [
        (ROW, "x,x,x,o,?,b,b,b,b\n", "found `?`"),
        (ROW, "x,x,x,o,o,b,b,b\n", "9 cells, found 8"),
        (ROW, "x,x,x,o,o,o,b,b,b\n", "both players"),
        (ROW, "x,x,x,o,o,b,b,b,b,\"a\n", "closing quote"),
        (ROW, "x;x;x;o;o;b;b;b;b\n", "another separator"),
        (ROW, "o,x,x,x,o,o,b,b,b,b\n", "--columns 1-9"),
        (ROW, "x,o,b,b,b,b,b,b,b,b,b,b,o,o,o,o\n", "found more"),
        ("x x x o o b b b b won\n", "o x x x o o b b b  b won\n", "found more"),
        (BLANKS, "o,x,x,x,o,o,,,,\n", "found more"),
        (BLANKS, "x,?,,,,,,,\n", "found `?`"),
        (BLANKS, "x,o\n", "were they trimmed?"),
        ("XXXOO....\n", "XO.\n", "9 cells, found 3"),
        ("XXXOO....\n", "XXXOO.....\n", "9 cells, found 10"),
        ("1,XXXOO....\n", "2,\n", "9 cells, found 0"),
        ("XXXOO....\n", "\"\"\n", "found nothing"),
        ("1,x,x,x,o,o,b,b,b,b\n", "2,,,,,,,,,\n", "found nothing"),
        ("1,XXXOO....\n", "XXXOO....\n", "were joined"),
        ("1,XXXOO....,a\n", "2,XXXOO....,a3,XO.......,b\n", "glued"),
        ("XXXOO....,a\n", "XXXOO....,aXO.......,b\n", "glued"),
        ("a,XXXOO....\n", "b\\,c,XXXOO....\n", "backslash escapes"),
        ("1,XXXOO....\n", "2,NULL\n", "found `N`"),
        ("1,XXXOO....\n", "2;XXXOO....\n", "another separator"),
        ("1, XXXOO....\n", "2, XXXOO...\n", "9 cells, found 8"),
        ("1,x,x,x,o,o,b,b,b,b\n", "2,NA,NA,NA,NA,NA,NA,NA,NA,NA\n", "found `NA`"),
    ] {
        for at in [0, 2, 5] {
            let (mut rows, mut boards) = ([good; 6], [BOARD; 6]);
            (rows[at], boards[at]) = (damaged, "?");
            let run = read("", rows.concat())
                .exits(1)
                .complains(message)
                .complains(&format!("<stdin>:{}:", at + 1));
            assert_eq!(run.stdout, boards.join(" "), "{damaged:?}");
        }
    }
}

#[test]
fn a_byte_order_mark_in_the_middle_is_named() {
    for record in ["XO.......\n", "{\"b\":\"XO.......\"}\n", "XO.\n...\n...\n"] {
        read("", format!("{record}{record}\u{feff}{record}")).exits(1).complains("byte-order mark");
    }
}

#[test]
fn a_repeated_header_and_code_fences_are_passed_over() {
    xojudge("judge", SAMPLE.repeat(2)).succeeds().prints_exactly(&SAMPLE_ANSWERS.repeat(2));
    xojudge("judge", format!("```csv\n{SAMPLE}```\n")).succeeds().prints_exactly(SAMPLE_ANSWERS);
}

#[test]
fn a_header_and_its_rule_again_above_the_first_board_cost_no_row() {
    let table = "n,board\n--,--\nXO.......\nn,board\n--,--\n".to_owned() + &"1,XXXOO....\n".repeat(6);
    assert_eq!(read("--header 1", table).exits(1).stdout.matches(BOARD).count(), 6);
}

#[test]
fn another_header_stops_the_run_after_the_earlier_games() {
    let run = xojudge("judge", format!("{SAMPLE}n,state,class\n")).exits(2).complains("<stdin>:10:");
    run.complains("(game 9)").prints_exactly(SAMPLE_ANSWERS);
}

#[test]
fn a_row_of_empty_fields_is_a_board_if_the_table_writes_empty_cells_so() {
    assert_boards("", &format!("1,{BLANKS}2,,,,,,,,,\n,,,,,,,,,\n3,{BLANKS}"), &[BOARD, EMPTY, BOARD]);
    assert_boards("", &format!("Endgames,,,,,,,,,\n1,{BLANKS}"), &[BOARD]);
    assert_boards("", "XXXOO    \n         \n", &[BOARD, EMPTY]);
}

#[test]
fn a_row_that_could_be_read_in_two_ways_gets_one_warning() {
    let full = "x,o,x,x,o,o,o,x,x\n".repeat(1000);
    for (table, games, warning) in [
        (format!("{BLANKS},,,,,,,,\n,,,,,,,,\n"), 3, ":2:1: a row of only separators is judged"),
        (format!("#1,{ROW}2,{ROW}#3,{ROW}"), 1, ":1:1: a row that holds a board is skipped"),
        (format!("ann,{ROW}@bob,{ROW}"), 1, ":2:1: a row that holds a board is skipped"),
        (format!("#{ROW}{ROW}"), 1, ":1:1: a row that holds a board is skipped"),
        (format!("1,{ROW}Total,,,,,,,,,\nMean,,,,,,,,,\n"), 1, ":2:1: a row with no cells is skipped"),
        (format!("ann,{ROW}Total,,,,,,,,,\nSum,,,\n"), 1, ":2:1: a row with no cells is skipped"),
        ("1,x,o,x,x,o,o,o,x,x\n2,,,,,,,,,\n".into(), 2, ":2:1: a blank is judged as an empty cell"),
        (format!("{ROW}{ROW}x,o,b,b,b,b,b,b,\n"), 3, ":3:1: a blank is judged as an empty cell"),
        ("XO.......,a\nXO.......,a\nXO.......\n".into(), 3, ":3:1: a row has fewer fields"),
        (
            "| n | board   |\n|---|---|\n| 1 | XO      |\n".into(),
            1,
            ":3:1: the spaces of a board cannot be told",
        ),
        ("XO.\n#XO\n...\n...\n".into(), 1, ":2:1: a line that could be a row"),
        (format!("{full},,,,,,,,\n"), 1000, ":1001:1: a row with no cells is skipped"),
    ] {
        let run = xojudge("judge", table).exits(0).complains(warning);
        assert_eq!((run.stdout.lines().count(), run.stderr.matches("warning:").count()), (games, 1));
    }
}

#[test]
fn options_name_the_alphabet_the_columns_and_the_win_length() {
    assert_boards("--symbols 1,-1,0", "0,1,2,3,4,5,6,7,8\n1,1,1,-1,-1,0,0,0,0\n", &[BOARD]);
    assert_boards("--symbols -1,1,0", "-1 -1 -1 1 1 0 0 0 0\n", &[BOARD]);
    assert_boards("--symbols 1,2,0", "111220000\n", &[BOARD]);
    assert_boards("--symbols 1,0,", "1,1,1,0,0,,,,\n", &[BOARD]);
    assert_boards("--symbols '#,@,.'", "###@@....\n", &[BOARD]);
    assert_boards("--symbols ✕,◯,·", "✕✕✕◯◯····\n", &[BOARD]);
    assert_boards("--columns 2-10", &format!("o,{ROW}"), &[BOARD]);
    let wide = read("--columns 1-9", format!("{ROW}{ROW}x,x,x,o,o,b,b,b,b,x\n")).exits(0);
    wide.complains(":3:1: a row has more fields").prints_exactly(&[BOARD; 3].join(" "));
    assert_boards("--columns 2", "XXOOO....,XXXOO....\n", &[BOARD]);
    for (length, verdict) in [(3, "The winner is X.\n"), (4, "The game isn't over yet!\n")] {
        xojudge(&format!("judge --win-length {length}"), "XXX.OO..........\n")
            .succeeds()
            .prints_exactly(verdict);
    }
}

#[test]
fn an_input_with_no_single_reading_is_refused_with_the_remedy() {
    let nine_by_nine = format!("9 3\n{}", "XO.......\n".repeat(9));
    for (options, table, message) in [
        ("", "x,o,x,o,x,o,x,o,x,o\n", "--columns"),
        ("", "XXOOO....,XXXOO....\n", "--columns"),
        ("", "1,1,1,-1,-1,0,0,0,0\n", "--symbols"),
        ("", "XXX.OO..........\n", "--win-length"),
        ("", "Dear all,\nhello\n", "--input-format"),
        ("", "c1,c2,c3,c4,c5,c6,c7,c8,c9\n", "no boards follow it"),
        ("", "x\0,\0o\0,\0", "UTF-16"),
        ("", &format!("My game\n{nine_by_nine}"), "Scaleable header below other lines"),
        ("--win-length 3", &nine_by_nine, "Scaleable games need none"),
        ("--input-format table", "XXX/OO./..\n", "one field of n² cells"),
        ("--win-length 4", ROW, "from 2 to the board's side 3"),
        ("--columns 1-8", ROW, "n² columns"),
        ("--columns 12", ROW, "no row has a board in those --columns"),
        ("--symbols 1,2,0", ROW, "leave out --symbols"),
        ("--symbols 1,1,0", ROW, "three different symbols"),
        ("--symbols 1,2,0 --input-format complete", ROW, "--symbols is for"),
    ] {
        read(options, table).exits(2).complains(message).prints_exactly("");
    }
    assert_boards("--input-format table", &nine_by_nine, &["XO......."; 9]);
}

#[test]
fn check_compares_a_verdict_line_per_board() {
    let folder = Folder::new()
        .with("games.csv", SAMPLE)
        .with("right", SAMPLE_ANSWERS)
        .with("wrong", SAMPLE_ANSWERS.replacen("is O", "is X", 1));
    assert_eq!(folder.run("check games.csv right").status, Some(0));
    let run = folder.run("check --json games.csv wrong");
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.status, &report["games"], &report["wrong"]), (Some(1), &8.into(), &1.into()));
    assert_eq!(report["failures"][0]["line"], 3);
    assert_eq!(report["failures"][0]["input"], "3 3\nXO \nXO \n OX\n");
}
