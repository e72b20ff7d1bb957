//! `judge --output-format`.

use crate::common::*;

/// A Complete file, and a Scaleable file that ends in an invalid game.
fn judge_two_files(format: &str) -> String {
    let folder = Folder::new()
        .with("a.txt", "1\n101010110\n")
        .with("b.txt", "3 3\nX O\nXO \nXOX\n3 3\nX\n\n\n3 3\n?\n\n\n");
    folder
        .run(&format!("judge --keep-going --output-format {format} a.txt b.txt"))
        .exits(1)
        .complains("b.txt:10:1")
        .stdout
}

#[test]
fn verdict_leaves_out_the_board() {
    assert_eq!(
        judge_two_files("verdict"),
        "X Wins\nThe winner is X.\nThe game isn't over yet!\nInvalid game\n"
    );
}

#[test]
fn jsonl_has_a_shape_for_each_kind_of_game() {
    let records = r#"{"file":"a.txt","line":2,"game":1,"n":3,"g":3,"board":"XOXOXOXXO","verdict":"x-wins","x_lines":1,"o_lines":0}
{"file":"b.txt","line":1,"game":1,"n":3,"g":3,"board":"X.OXO.XOX","verdict":"x-wins","path":{"row":1,"column":1,"direction":"column"}}
{"file":"b.txt","line":5,"game":2,"n":3,"g":3,"board":"X........","verdict":"not-over","path":null}
{"file":"b.txt","line":9,"game":3,"verdict":"invalid"}
"#;
    assert_eq!(judge_two_files("jsonl"), records);
}

#[test]
fn csv_has_one_header_for_all_files() {
    let records = "\
file,line,game,n,g,board,verdict
a.txt,2,1,3,3,XOXOXOXXO,x-wins
b.txt,1,1,3,3,X.OXO.XOX,x-wins
b.txt,5,2,3,3,X........,not-over
b.txt,9,3,,,,invalid
";
    assert_eq!(judge_two_files("csv"), records);
}

#[test]
fn records_of_a_long_input_have_their_place_and_the_plain_judges_path() {
    let records =
        xojudge("judge -j 3 --output-format jsonl", generate("scaleable --games 30k")).succeeds().stdout;
    let mut line = 1;
    for (record, game) in records.lines().zip(1..) {
        let record: serde_json::Value = serde_json::from_str(record).unwrap();
        let [side, win_length] = ["n", "g"].map(|key| record[key].as_u64().unwrap() as usize);
        let board = record["board"].as_str().unwrap().parse().unwrap();
        let outcome = xojudge::judge_scaleable(&board, win_length).unwrap();
        let path = outcome.path.map(|path| {
            serde_json::json!({"row": path.row + 1, "column": path.column + 1, "direction": path.direction.name()})
        });
        assert!(record["game"] == game && record["line"] == line, "{record}");
        assert_eq!((&record["verdict"], &record["path"]), (&outcome.verdict.name().into(), &path.into()));
        line += side + 1;
    }
    assert_eq!(records.lines().count(), 30_000);
}

#[test]
#[cfg(unix)]
fn awkward_file_names_stay_one_harmless_field() {
    for (name, field) in [
        ("a, \"b\".txt", r#""a, ""b"".txt""#),
        ("=1+1", "./=1+1"),
        ("-2", "./-2"),
        ("@sum;x", "\"./@sum;x\""),
        ("::error", "./::error"),
        ("two\nlines\x1b", r"two\nlines\u{1b}"),
        ("é\\", "é\\"),
    ] {
        let folder = Folder::new().with(name, "XXXOO....\n");
        let judge = |format| {
            Run::of(folder.command("judge --output-format").args([format, "--", name])).succeeds().stdout
        };
        assert_eq!(judge("csv").split_once('\n').unwrap().1, format!("{field},1,1,3,3,XXXOO....,x-wins\n"));
        assert_eq!(serde_json::from_str::<serde_json::Value>(&judge("jsonl")).unwrap()["file"], name);
    }
}

#[test]
fn append_copies_every_line_and_adds_a_column() {
    for (table, labelled) in [
        ("XXXOO....", "XXXOO....,x-wins\n"),
        ("1 XXXOO....\n\n# end\n", "1 XXXOO.... x-wins\n\n# end\n"),
        ("id;board\r\n1;XXXOO....\r\n", "id;board;verdict\r\n1;XXXOO....;x-wins\r\n"),
        // R writes no name above the row names.
        (
            "A C D F G H I J K\n1 x x x o o b b b b\n",
            "A C D F G H I J K verdict\n1 x x x o o b b b b x-wins\n",
        ),
    ] {
        xojudge("judge --output-format append", table).succeeds().prints_exactly(labelled);
    }
}

#[test]
fn append_marks_or_stops_at_an_invalid_row() {
    let table = "XXXOO....\nXXXOOO...\nX........\n";
    xojudge("judge --output-format append", table)
        .exits(2)
        .complains(":2:")
        .prints_exactly("XXXOO....,x-wins\n");
    xojudge("judge --output-format append --keep-going", table)
        .exits(1)
        .complains(":2:")
        .prints_exactly("XXXOO....,x-wins\nXXXOOO...,invalid\nX........,not-over\n");
}

#[test]
fn append_is_only_for_tables() {
    xojudge("judge --output-format append", "1\n101010110\n")
        .exits(2)
        .complains("is for tables")
        .prints_exactly("");
}
