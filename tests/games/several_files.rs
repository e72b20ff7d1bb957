//! Files are judged in order, each by itself.

use crate::common::{ANSWER, Folder, GAME, gzip};

fn folder() -> Folder {
    Folder::new().with("a", "1\n101010110").with("b", gzip(GAME)).with("bad", "3 3\n?\n")
}

#[test]
fn each_has_its_own_format() {
    folder()
        .feed("a - b", "XXXOO....\n")
        .succeeds()
        .prints_exactly(&format!("X Wins\nThe winner is X.\n{ANSWER}"));
}

#[test]
fn each_numbers_its_games_from_1_under_one_csv_header() {
    let expected = "file,line,game,n,g,board,verdict\n\
        a,2,1,3,3,XOXOXOXXO,x-wins\nbad,1,1,,,,invalid\nb,1,1,3,3,X.OXO.XOX,x-wins\n";
    folder().run("--output-format csv --keep-going a bad b").exits(1).prints_exactly(expected);
}

#[test]
fn json_lines_name_their_file() {
    folder().run("--output-format jsonl a b").succeeds().prints_exactly(concat!(
        r#"{"file":"a","line":2,"game":1,"n":3,"g":3,"board":"XOXOXOXXO","verdict":"x-wins","#,
        r#""x_lines":1,"o_lines":0}"#,
        "\n",
        r#"{"file":"b","line":1,"game":1,"n":3,"g":3,"board":"X.OXO.XOX","verdict":"x-wins","#,
        r#""path":{"row":1,"column":1,"direction":"column"}}"#,
        "\n",
    ));
}

#[test]
fn the_first_bad_one_ends_the_run() {
    folder().run("a bad b").exits(2).complains("bad:2:1:").complains("(game 1)").prints_exactly("X Wins\n");
    folder().run("a missing b").exits(2).complains("cannot read missing").prints_exactly("X Wins\n");
}
