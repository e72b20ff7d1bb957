//! Seeing a reading, saying it instead, and holding a run to it with `--strict`.

use serde_json::json;
use xojudge::{Error, HeaderLine, Options, Separator};

use super::rules::{assert_boards, read};
use crate::common::{Folder, GAME, xojudge};

const BOARD: &str = "XXXOO....";
const OTHER: &str = "XO.......";

#[test]
fn the_separator_the_header_and_a_list_of_columns_can_be_said() {
    assert_boards("--separator :", "1:XXXOO....\n", &[BOARD]);
    assert_boards("--separator tab --header 3", "XO.......\n\"\nid\tboard\n1\tXXXOO....\n", &[BOARD]);
    assert_boards("--separator space", "x x x\no o .\n. . .\n", &[BOARD]);
    assert_boards("--header 1", "XO.......\nXXXOO....\n", &[BOARD]);
    assert_boards("--header 1500", &format!("{}board\nXXXOO....\n", "a note\n".repeat(1499)), &[BOARD]);
    assert_boards("--columns w,n,1,3-9", "\"n,1\",w,c,d,e,f,g,h,i\no,x,b,b,b,b,b,b,b\n", &[OTHER]);
    read("--header none", "board\nXXXOO....\n").exits(1).prints_exactly(&format!("? {BOARD}"));
    for (options, message) in [
        ("--header 3", "expected a header on line 3"),
        ("--header 0", "from 1"),
        ("--separator '\"'", "one visible ASCII character"),
        ("--separator ab", "one ASCII character"),
        ("--separator ';'", "under that --separator"),
        ("--columns 1-8,8", "twice"),
        ("--columns 1-4000000000,2", "n² columns"),
        ("--header 1 --no-count", "--header is for"),
    ] {
        read(options, "id,board\n1,XXXOO....\n").exits(2).complains(message);
    }
}

#[test]
fn the_printed_options_give_the_same_games() {
    let wide = "x,o,b,b,b,b,b,b,b\n".repeat(1200) + "o,x,o,b,b,b,b,b,b,b\n";
    for (input, options) in [
        (
            "Week 3\nid;the board\n1;XXXOO....\n",
            "--input-format table --separator ';' --header 2 --columns 2",
        ),
        ("{\"it's\":\"XO.......\"}\n", r"--input-format json --columns 'it'\''s'"),
        ("X|O|.\n.|.|.\n.|.|.\n", "--input-format grid --separator '|'"),
        (GAME, "--input-format scaleable"),
        (&wide, "--input-format table --separator , --header none"),
    ] {
        let run = xojudge("--keep-going --verbose", input).complains(&format!("options: {options}\n"));
        assert_eq!(xojudge(&format!("--keep-going {options}"), input).stdout, run.stdout);
    }
}

#[test]
fn strict_ends_every_command_at_a_warning() {
    let odd = "XXXOO....,a\nXXXOO....,a\nXO.......\nXXXOO....,a\n";
    let folder = Folder::new().with("odd", odd).with("answers", xojudge("", odd).stdout);
    for command in ["judge --keep-going odd", "stats odd", "audit odd", "show 3 odd", "check odd answers"] {
        folder.run(command).exits(0).complains("warning: odd:3:1:");
        folder
            .run(&format!("{command} --strict"))
            .exits(2)
            .complains("error: odd:3:1:")
            .complains("--strict");
    }
    folder.run("--strict odd").prints_exactly(&"The winner is X.\n".repeat(2));
    let folder = Folder::new().with("a", "a\nXO.......\n").with("b", "b\nXO.......\n");
    folder.run("--strict --output-format append -o out a b").exits(2).complains("differs from the first");
    assert_eq!(folder.names(), ["a", "b"]);
}

#[test]
fn an_option_that_does_nothing_gets_a_warning() {
    for (option, input) in [
        ("--rules exactly-one", "XO.......\n"),
        ("--rules at-least-one", GAME),
        ("--separator ,", "{\"b\":\"XO.......\"}"),
        ("--header none", "XO.\n...\n...\n"),
    ] {
        let message = format!("{} does nothing", option.split(' ').next().unwrap());
        xojudge(option, input).exits(0).complains(&message);
        xojudge(&format!("{option} --strict"), input).exits(2).complains(&message);
    }
}

#[test]
fn the_library_takes_the_options_and_reports_the_reading() {
    let mut options = Options::default();
    (options.separator, options.header) =
        (Some(Separator::Byte(b':')), 2.try_into().ok().map(HeaderLine::At));
    let summary = xojudge::judge(&b"a\n\n1:XO.......\n"[..], Vec::new(), &options).unwrap();
    assert_eq!(summary.reading.join(" "), "--input-format table --separator : --header 2 --columns 2");
    assert_eq!((summary.games, summary.passed_over), (1, 1));
    options.strict = true;
    let result = xojudge::judge(&b"a\nb\n1:XO.......\n#:XO.......\n"[..], Vec::new(), &options);
    assert!(matches!(result, Err(Error::Input(fault)) if fault.line() == 4));
}

#[test]
fn an_audit_says_how_it_read_and_what_it_passed_over() {
    for (input, lines) in [
        ("Week 3\n\n# note\nid,board\n1,XO.......\n,\nid,board\n2,XO.......\n", 5),
        ("[\n{\"b\":\"XO.......\"},\n{\"b\":\"XO.......\"}\n]\n", 2),
        ("[{\"b\":\"XO.......\"}]\n", 0),
        ("# note\nX|O|.\n-+-+-\n.|.|.\n-+-+-\n.|.|.\n", 1),
        ("1\n3 3\nXO \n   \n   \n", 1),
    ] {
        assert_eq!(xojudge("audit --json", input).json()["inputs"][0]["passed_over"], lines, "{input}");
    }
    let folder = Folder::new().with("a", "board\nXO.......\n").with("b", "1,XO.......\n");
    let report = folder.run("audit a b a").succeeds();
    report
        .prints("--header 1 --columns 1 (2 lines passed over in 2 files)\n")
        .prints("--columns 2 (0 lines passed over in b)\n");
    let options = ["--input-format", "table", "--separator", ",", "--header", "none", "--columns", "2"];
    assert_eq!(
        folder.run("audit --json b").json()["inputs"],
        json!([{"file": "b", "options": options, "passed_over": 0}])
    );
}

#[test]
fn labels_are_the_names_of_verdicts_file_by_file() {
    let folder = Folder::new().with("a", "board,l\nXXXOO....,win\n").with("b", "board,l\nXXXOO....,o-wins\n");
    for files in ["a b", "b a"] {
        let report = folder
            .run(&format!("audit --label l {files}"))
            .exits(1)
            .prints("1 wrong of 2")
            .prints("1 label, only counted (--means)");
        assert_eq!(report.stdout.matches('*').count(), 1);
    }
}

#[test]
fn every_word_for_a_missing_value_is_a_missing_move_and_a_missing_board() {
    for word in ["na", "N/A", "<NA>", "NaN", "NULL", "None", "?", "\\N"] {
        assert_eq!(
            xojudge("audit --json --move 2", format!("XXXOO....,{word}\n")).json()["moves"]["none"],
            1
        );
        read("", format!("ann,{word}\nbob,XXXOO....\n")).exits(1).prints_exactly(&format!("? {BOARD}"));
        assert_boards("", &format!("1,x,o,,,,,,,,4\n2,,,,,,,,,,{word}\n"), &[OTHER, "........."]);
    }
    assert_boards("", "{\"b\":\"XO.......\",\"v\":[NaN,-Infinity],\"NaN\":Infinity}\n", &[OTHER]);
    assert_boards("--symbols 1,2,null", "[1,2,null,null,null,null,null,null,null]\n", &[OTHER]);
}

#[test]
fn files_are_read_as_their_own_tools_write_them() {
    let orange = "board\ty\nstring\tp n\nmeta\tclass\nXO.......\tn\n";
    assert_boards("--strict", orange, &[OTHER]);
    read("", "1\t101010110\n2\t110100110\n").exits(2).complains("--symbols 1,0,").prints_exactly("");
    read("", "x,o,x,o,x,o,o,x,0\nx,x,x,o,o,0,0,0,0\nx,o,x,x,o,o,o,x,x\n")
        .exits(1)
        .complains("--symbols x,o,0");
    read("--symbols 1,2,0", "board\n0\n111220000\n120000000\n")
        .exits(1)
        .complains(":2:1:")
        .complains("leading zeros");

    let arff = "@attribute b string\n@attribute 'a note' string\n@data\n";
    let rows = "'XO       ','it\\'s, a'\n".repeat(50);
    let labels = xojudge("audit --json --label 'a note'", format!("{arff}{rows}")).json();
    assert_eq!(labels["labels"], json!([{"label": "it's, a", "verdict": "not-over", "games": 50}]));
    read("", format!("{arff}{{0 X........}}\nXO.......,a\n")).exits(1).complains(":4:1:").complains("sparse");
    let appended =
        xojudge("--output-format append --analyse", format!("{arff}XO.......,a\nXX.......,a\nXX.......\n"));
    appended.prints("x-wins,'3 4 6'\n").prints("XX.......,?,not-over,false,?,?,?\n");
}

#[test]
fn an_added_field_whose_name_is_taken_gets_a_warning() {
    for input in ["board,best\nXO.......,3\n", "{\"board\":\"XO.......\",\"best\":{\"cell\":3}}\n"] {
        xojudge("--output-format append", input).succeeds();
        xojudge("--output-format append --analyse", input).exits(0).complains("already have a field `best`");
    }
}
