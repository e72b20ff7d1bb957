//! The forms of a board, JSON, grids, `append`, and the remedies that refusals give.

use std::io::{Read, repeat};

use super::rules::{assert_boards, read};
use crate::common::{Folder, xojudge};

const BOARD: &str = "XXXOO....";
const OTHER: &str = "XO.......";
const NUMBERS: &str = "--symbols 1,-1,0";

#[test]
fn the_header_the_content_and_the_spelling_narrow_down_the_board() {
    assert_boards("", "turn,c0,c1,c2,c3,c4,c5,c6,c7,c8\no,x,x,x,o,o,,,,\n", &[BOARD]);
    assert_boards("", "TL,TM,TR,ML,MM,MR,BL,BM,BR,note\nx,x,x,o,o,,,,,\n", &[BOARD]);
    assert_boards(NUMBERS, "1,1,1,-1,-1,0,0,0,0,1.0\n", &[BOARD]);
    let moves = ["0", "0", "1", "7", "8"].map(|cell| format!("1,1,1,-1,-1,0,0,0,0,{cell}\n")).concat();
    assert_boards(NUMBERS, &moves, &[BOARD; 5]);
    assert_boards("", &"x\tx\tx\t\t\t\t\t\t\n".repeat(3), &["XXX......"; 3]);
    assert_boards("--win-length 3", "Week 3\nx,x,x,o,,,,,o,,,,,,,\n", &["XXXO....O......."]);
    read("", "x,x,x,o,o,,,,,\n").exits(0).complains("could also be at --columns 2-10").prints_exactly(BOARD);
    read("", "a,b,c,d,e,f,g,h,i,j\no,x,x,x,o,o,,,,\n")
        .exits(2)
        .complains("--columns 1-9\n        --columns 2-10");
}

#[test]
fn columns_go_by_title_too() {
    assert_boards("--columns after", "before,after\nXO.......,XXXOO....\n", &[BOARD]);
    assert_boards("--columns b..J", "a,b,c,d,e,f,g,h,i,j\no,x,x,x,o,o,,,,\n", &[BOARD]);
    assert_boards("--columns board", "\"board\",\"next\"\n\"1\",\"XXXOO....\",\"XO.......\"\n", &[BOARD]);
    read("--columns state", "id,board\n1,XXXOO....\n").exits(2).complains("the columns are `id`, `board`");
}

#[test]
fn a_field_holds_a_board_in_many_forms() {
    for field in [
        "xxx/oo./...",
        "xxx|oo.|...",
        "XXX \\nOO. \\n... \\n",
        "X X X\nO O .\n. . .",
        "X|X|X\n-+-+-\nO|O| \n-+-+-\n | | ",
        "x,x,x,o,o,b,b,b,b",
        "['X', 'X', 'X', 'O', 'O', '', ' ', None, 'E']",
        "[b'x' b'x' b'x' b'o' b'o' b'b' b'b' b'b' b'b']",
        "[\"\"XXX\"\",\"\"OO \"\",\"\"   \"\"]",
    ] {
        assert_boards("", &format!("id,state\n1,\"{field}\"\n"), &[BOARD]);
    }
    for field in [
        "[ 1  1  1 -1 -1  0  0  0  0]",
        "[[ 1.  1.  1.]\n [-1. -1.  0.]\n [ 0.  0. -0.]]",
        "(1, 1, 1, -1, -1, 0, 0, 0, 0)",
        "array([1, 1, 1, -1, -1, 0, 0, 0, 0], dtype=int8)",
        "1 1 1 -1 -1 0 0 0 0",
    ] {
        assert_boards(NUMBERS, &format!("id,state\n1,\"{field}\"\n"), &[BOARD]);
    }
    for (field, message) in [
        ("[[1,1,1,-1],[-1,0],[0,0,0]]", "a row of 3 cells, found 4"),
        ("[1,1,1,-1,-1,0,0,0]", "9 cells, found 8"),
        ("[1,1,1,-1,-1,0,0,0,0", "unmatched `[`"),
        ("[1,1,1,-1,-1,0,0,0,7]", "found `7`"),
    ] {
        let table = format!("\"[1,1,1,-1,-1,0,0,0,0]\"\n\"{field}\"\n");
        read(NUMBERS, table).exits(1).complains("<stdin>:2:").complains(message);
    }
}

#[test]
fn tables_from_database_shells_and_markdown_are_read() {
    assert_boards("", "1|XXXOO....|win\n2|XO.......|open\n", &[BOARD, OTHER]);
    assert_boards("", "```\n| id | board     |\n| -- | --------- |\n| 1  | XXXOO.... |\n```\n", &[BOARD]);
    read("", "| 1 | XXXOO     |\n").exits(0).complains("padding").prints_exactly(BOARD);
    assert_boards("", "| 1 | xxx/oo./...   |\n| 2 |   xo./.../... |\n", &[BOARD, OTHER]);
    let psql = " id |   board\n----+-----------\n  1 | XXXOO....\n(1 row)\n";
    read("", psql).exits(0).complains(":4:1: a border or a count").prints_exactly(BOARD);
    assert_boards("", "board\n---------\nXXXOO----\n", &[".........", BOARD]);
    assert_boards("", "board\n---------\nXXXOO....\nboard\n---------\nXO.......\n", &[BOARD, OTHER]);
}

#[test]
fn a_quote_may_span_lines_but_cannot_swallow_rows_unmentioned() {
    let run = xojudge("--output-format csv", "board,note\nXO.......,\"a\nb\"\nXXXOO....,c\n").succeeds();
    run.prints("<stdin>,2,1,").prints("<stdin>,4,2,");
    let open = "board,note\nXO.......,\"oops\nXXXOO....,ok\n";
    read("", open).exits(1).complains(":2:11:").prints_exactly(&format!("? {BOARD}"));
    read("", format!("{open}XO.......,7\"\n")).exits(0).complains("stray quotes").prints_exactly(OTHER);
    read("", format!("{open}XO.......,\"7\"\n")).exits(1).prints_exactly(&format!("? {BOARD} {OTHER}"));
}

#[test]
fn lines_above_the_first_board_are_titles_warnings_or_invalid() {
    assert_boards("", "0\nXXXOO....\n", &[BOARD]);
    assert_boards("", "player,board\n@ann,XXXOO....\n", &[BOARD]);
    read("", "id,board,score\nint,text,int\n1,XXXOO....,5\n").exits(0).complains(":2:1: a line above");
    read("", "name,board\nann,NA\nbob,XXXOO....\n").exits(1).prints_exactly(&format!("? {BOARD}"));
    read("", "0X0X0X0X0\nXXXOO....\n").exits(1).prints_exactly(&format!("? {BOARD}"));
    let foreign = format!("board\n{}{}", "pqpqzzzzz\n".repeat(5), "XXXOO....\n".repeat(6));
    read("", foreign).exits(1).complains("5 invalid games");
}

#[test]
fn json_holds_boards_as_records_keys_or_one_array() {
    for json in [
        "\"XXXOO....\"\n",
        "{\"id\":1,\"board\":\"XXXOO\\u002e...\"}\n",
        "[\n  {\n    \"input\": {\"board\": [\"XXX\", \"OO \", \"   \"]}\n  }\n]\n",
        "{\n  \"board\": \"XXX\\nOO.\\n...\"\n}\n",
        "[[\"X\",\"X\",\"X\"],[\"O\",\"O\",null],[\"\",\"\",\"\"]]",
        "[\"XXXOO....\"]",
    ] {
        assert_boards("", json, &[BOARD]);
    }
    let two = "{\"a\":{\"b\":\"XXXOO....\"},\"c\":\"XO.......\"}\n";
    read("", two).exits(2).complains("--columns a.b\n");
    assert_boards("--columns a.b", two, &[BOARD]);
    let nine = format!("[{}]", ["[1,-1,0,0,0,0,0,0,0]"; 9].join(","));
    read(NUMBERS, &nine).exits(0).complains("one larger board").prints_exactly(&[OTHER; 9].join(" "));
    read("--symbols 1,-1,0 --win-length 5", nine).exits(1).complains("both players");
}

#[test]
fn bad_json_costs_a_line_or_ends_an_array() {
    let good = "{\"board\":\"XXXOO....\"}";
    for (bad, place) in
        [("{\"board\":\"XO..", ":2:14:"), ("{\"id\":2}", ":2:1:"), ("{\"board\":\"XO?......\"}", ":2:13:")]
    {
        read("", format!("{good}\n{bad}\n{good}\n"))
            .exits(1)
            .complains(place)
            .prints_exactly(&format!("{BOARD} ? {BOARD}"));
    }
    read("", format!("[{good},{{\"id\":2}}]")).exits(1).complains(":1:24:");
    read("", format!("[{good},{{\"board\":\"XXXOOO...\"}}]")).exits(1).complains(":1:24:");
    for end in ["", ",", ",{\"board\":\"XO.."] {
        read("", format!("[{good}{end}"))
            .exits(2)
            .complains("found the end of the input")
            .prints_exactly(BOARD);
    }
}

#[test]
fn an_endless_record_and_deep_nesting_are_refused() {
    let good = "{\"board\":\"XXXOO....\"}";
    for (start, byte, message) in [
        (String::new(), b'[', "128 levels"),
        (format!("{good}\n{{\"a\":"), b'[', "128 levels"),
        (format!("[{good},\""), b'a', "16 MiB"),
        (format!("{good}\n\""), b'a', "16 MiB"),
        ("XXXOO....,a\nXXXOO....,\"".into(), b'a', "16 MiB"),
    ] {
        Folder::new().stream("judge", start.as_bytes().chain(repeat(byte))).exits(2).complains(message);
    }
}

#[test]
fn grids_are_read_as_people_draw_them() {
    for grid in [
        "XXX\nOO.\n...\n",
        "XXX\nOO-\n---\n",
        "XXX\nOO \n   \n",
        "x x x\no o .\n. . .\n",
        "x,x,x\no,o,\n,,\n",
        " X | X | X \n---+---+---\n O | O |   \n---+---+---\n   |   |   \n",
        "+---+---+---+\n| X | X | X |\n| O | O |   |\n|   |   |   |\n+---+---+---+\n",
    ] {
        assert_boards("", &format!("{grid}\n{grid}{grid}"), &[BOARD; 3]);
    }
    read("", "XXX\nOO.\n...\n\nXO.\n...\n\nXXX\nOO.\n...\n")
        .exits(1)
        .complains(":5:1: expected a board of 3 rows");
    let five = "X X X X .\nO O O . .\n".to_owned() + &". . . . .\n".repeat(3);
    read("", &five).exits(2).complains("--win-length");
    xojudge("--win-length 4", five).succeeds().prints_exactly("The winner is X.\n");
    let nine = "XXXXX....\n".to_owned() + &"O........\n".repeat(4) + &".........\n".repeat(4);
    assert_eq!(xojudge("", &nine).exits(0).complains("9×9 grid").stdout.lines().count(), 9);
    xojudge("--win-length 5", nine).succeeds().prints_exactly("The winner is X.\n");
}

#[test]
fn spaced_decimals_are_columns_and_not_one_list() {
    let row = "1.0e+00 1.0e+00 1.0e+00 -1.0e+00 -1.0e+00 0.0e+00 0.0e+00 0.0e+00 0.0e+00";
    xojudge("judge --symbols 1,-1,0 --output-format append", format!("{row}\n"))
        .succeeds()
        .prints_exactly(&format!("{row} x-wins\n"));
}

#[test]
fn append_writes_one_table() {
    for (input, output) in [
        ("id,board\n1,XXXOO....,\n", "id,board,,verdict\n1,XXXOO....,,x-wins\n"),
        ("a b\n1 XXXOO.... c\n", "a b verdict\n1 XXXOO.... c x-wins\n"),
        ("n board a\n1 XXXOO.... \n", "n board a verdict\n1 XXXOO.... \"\" x-wins\n"),
        ("board,a,b\nXXXOO....,1\n", "board,a,b,verdict\nXXXOO....,1,,x-wins\n"),
        ("#,board\n1,XXXOO....", "#,board,verdict\n1,XXXOO....,x-wins\n"),
        ("a\nXXXOO....\na\nXXXOO....\na", "a,verdict\nXXXOO....,x-wins\nXXXOO....,x-wins\n"),
        ("| a |\n|---|\n| XXXOO.... |\n", "| a | verdict |\n|---| ------- |\n| XXXOO.... | x-wins |\n"),
        (
            "@attribute a string\n@data\nXXXOO....\n",
            "@attribute a string\n@attribute verdict {x-wins,o-wins,draw,not-over,invalid}\n@data\nXXXOO....,x-wins\n",
        ),
        ("[{\"a\":1.50,\n\"b\":\"XXXOO....\"}]", "{\"a\":1.50,\"b\":\"XXXOO....\",\"verdict\":\"x-wins\"}\n"),
        ("[\"XXXOO....\"]", "{\"board\":\"XXXOO....\",\"verdict\":\"x-wins\"}\n"),
        ("XXX\nOO.\n...\n", "board,verdict\nXXXOO....,x-wins\n"),
    ] {
        xojudge("--output-format append", input).succeeds().prints_exactly(output);
    }
    let open = xojudge("--output-format append --keep-going", "a,b\nXO.......,c\nXO.......,\"d\n");
    open.exits(1).prints("XO.......,\"d\",invalid\n");
    let wide = "XO.......,a\n".repeat(1000) + "XO.......,a,b\n";
    xojudge("--output-format append", wide).exits(0).complains(":1001:1: a row has more fields");

    let folder =
        Folder::new().with("a", "Week 1\nid,board\n1,XXXOO....\n").with("b", "n;board\n1;XXXOO....\n");
    let twice = folder.run("--output-format append a a").succeeds();
    twice.prints_exactly("Week 1\nid,board,verdict\n1,XXXOO....,x-wins\n1,XXXOO....,x-wins\n");
    folder
        .run("--output-format append a b")
        .exits(0)
        .complains("b:1:1: its header, separator or format differs");
}

#[test]
fn following_a_refusal_reads_the_file() {
    for (table, first_board) in [
        ("1,1,1,-1,-1,0,0,0,0,1\n1,0,0,0,-1,0,0,0,0,-1\n", BOARD),
        ("1 1 1 2 2 0 0 0 0\n", BOARD),
        ("id,state\n1,111220000\n2,120000000\n", BOARD),
        ("{\"board\":[1,1,1,-1,-1,0,0,0,0],\"move\":7}\n", BOARD),
        (
            "1.000e+00,1.000e+00,1.000e+00,-1.000e+00,-1.000e+00,0.000e+00,0.000e+00,0.000e+00,0.000e+00\n",
            BOARD,
        ),
        ("1 1 1\n-1 -1 0\n0 0 0\n".replace(' ', ",").as_str(), BOARD),
        ("BBBW/WW../..../....\n", "XXXOOO.........."),
    ] {
        let message = read("", table).exits(2).stderr;
        let remedy =
            message.lines().find_map(|line| line.find("--symbols").map(|start| &line[start..])).unwrap();
        assert!(read(remedy, table).exits(0).stdout.starts_with(first_board), "{message}");
    }
    let numbers = read("", "1 0 0 0 1 0 0 0 0 0 1 0 0 0 0 0 0 0\n".repeat(2)).exits(2);
    assert!(!numbers.stderr.contains("--no-count"), "{numbers:?}");
    read("", b"\x93NUMPY\x01\x00").exits(2).complains("NumPy").complains("Python");
    read("", b"PAR1\x15\x04").exits(2).complains("Parquet").complains("Python");
}
