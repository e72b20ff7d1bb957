//! What `check` accepts, what it counts as wrong, and what it blames on its files.

use std::io::Write;

use serde_json::json;

use crate::support::*;

#[test]
fn harmless_differences_pass_unless_exact() {
    let variants = [
        SCALEABLE_ANSWER.replace('\n', "\r\n").into_bytes(),
        SCALEABLE_ANSWER.replace('\n', "\r").into(),
        SCALEABLE_ANSWER.replace('\n', "  \n").into(),
        SCALEABLE_ANSWER.replace(" \n", "\n").into(),
        SCALEABLE_ANSWER.trim_end().into(),
        format!("{SCALEABLE_ANSWER}\n \r\n\n").into(),
        format!("\u{feff}{SCALEABLE_ANSWER}").into(),
        utf16(SCALEABLE_ANSWER, u16::to_le_bytes),
        utf16(SCALEABLE_ANSWER, u16::to_be_bytes),
    ];
    for output in variants {
        let folder = Folder::with_answer(SCALEABLE, output);
        folder.run("check in out").exits(0).prints("Passed: 1 of 1 game right");
        folder.run("check --exact in out").exits(1);
    }
    Folder::with_answer(SCALEABLE, SCALEABLE_ANSWER).run("check --exact in out").exits(0);
}

#[test]
fn other_differences_are_wrong() {
    let changes = [("|O ", " |O"), ("The", " The"), ("The", "the"), ("|", "X"), ("|", "/"), ("| O", "\n| O")];
    for (from, to) in changes {
        Folder::with_answer(SCALEABLE, SCALEABLE_ANSWER.replace(from, to)).run("check in out").exits(1);
    }
}

#[test]
fn any_one_path_of_the_winner_is_right() {
    let check = |args: &str, rows: &str| {
        let answer = format!("{rows}\nThe winner is X.\n");
        Folder::with_answer("4 3\nXXXX\nX\nX\nOO\n", answer).run(&format!("check {args} in out"))
    };
    check("--exact", "---X\nX   \nX   \nOO  ").exits(0);
    for other in ["X---\nX   \nX   \nOO  ", "|XXX\n|   \n|   \nOO  "] {
        check("", other).exits(0);
        check("--exact", other).exits(1);
    }
    for wrong in ["----\nX\nX\nOO", "---X\n|\n|\nOO", "XXXX\n|\n|\n|O", "XX--\nX\nX\nOO", "XXXX\nX\nX\n---"] {
        check("", wrong).exits(1);
    }
}

#[test]
fn a_missing_or_extra_row_costs_one_game() {
    for rows in ["", "|O \n|O \n"] {
        let output = SCALEABLE_ANSWER.replace("|O \n", rows) + &SCALEABLE_ANSWER.repeat(2);
        let report =
            Folder::with_answer(SCALEABLE.repeat(3), output).run("check --json in out").exits(1).json();
        assert_eq!(each(&report, "game"), json!([1]));
    }
}

#[test]
fn each_missing_answer_is_wrong_and_extra_output_is_one_failure() {
    let wrong_games = |output: &str| {
        each(&Folder::with_answer(COMPLETE, output).run("check --json in out").exits(1).json(), "game")
    };
    assert_eq!(wrong_games("X Wins\n"), json!([2, 3]));
    assert_eq!(wrong_games(""), json!([1, 2, 3]));
    assert_eq!(wrong_games(&COMPLETE_ANSWER.repeat(3)), json!([4]));
}

#[test]
fn a_count_of_zero_takes_no_output() {
    Folder::with_answer("0\n", "").run("check in out").exits(0);
    Folder::with_answer("0\n", "X Wins\n").run("check in out").exits(1);
}

#[test]
fn the_options_for_reading_apply() {
    let folder = Folder::with_answer("111111111\n", "X Wins\n");
    folder.run("check --no-count in out").exits(1);
    folder.run("check --no-count --rules at-least-one in out").exits(0);
    let table = Folder::with_answer("7,1,1,1,-1,-1,0,0,0,0\n", "The winner is X.\n");
    table.run("check --symbols 1,-1,0 --columns 2-10 in out").exits(0);
    table.run("check --symbols -1,1,0 --columns 2-10 in out").exits(1);
}

#[test]
fn either_file_may_be_compressed_or_standard_input() {
    let folder = Folder::with_answer(gzip(COMPLETE), gzip(COMPLETE_ANSWER));
    folder.run("check in out").exits(0);
    folder.feed("check - out", COMPLETE).exits(0);
    folder.feed("check in -", gzip(COMPLETE_ANSWER)).exits(0);
    folder.run("check - -").exits(2).complains("cannot both");
    if cfg!(feature = "zstd") {
        folder.run("judge in -o out.zst").exits(0);
        folder.run("check in out.zst").exits(0);
    }
}

#[test]
fn bad_files_are_not_wrong_answers() {
    Folder::with_answer("1\n1010101\n", "junk").run("check in out").exits(2).complains("in:2:");
    Folder::with_answer(COMPLETE, "").run("check in absent").exits(2).complains("cannot read absent");

    let (games, answers) = generated("complete --games 20k");
    let mut packed = gzip(&answers);
    let middle = packed.len() / 2;
    Folder::with_answer(&games, &packed[..middle])
        .run("check in out")
        .exits(2)
        .complains("damaged or cut off");
    packed[middle] ^= 0x10;
    Folder::with_answer(&games, packed).run("check in out").exits(2).complains("damaged or cut off");
}

#[test]
fn endless_or_binary_output_is_a_wrong_answer() {
    let endless: [(_, _, &[u8]); 5] = [
        (COMPLETE, COMPLETE_ANSWER, b"X Wins\n"),
        (COMPLETE, "", b"\0"),
        (COMPLETE, "", b"\x80\xff\n\x1b"),
        (SCALEABLE, "", b"no line end"),
        (SCALEABLE, "", b"XOXOXOXOXOXOXOXOXOXOXOXOXOXOXOX\n"),
    ];
    for (input, start, repeated) in endless {
        let folder = Folder::with_answer(input, "");
        let mut child = folder.command("check in -").spawn().unwrap();
        let (mut pipe, piece) = (child.stdin.take().unwrap(), repeated.repeat(4096));
        pipe.write_all(start.as_bytes()).unwrap();
        while pipe.write_all(&piece).is_ok() {}
        let ran = Run::wait_for(child).exits(1);
        assert!(ran.stdout.len() < 4096, "{}", ran.stdout);
    }
}

#[test]
fn a_closed_pipe_keeps_the_status() {
    for (output, status) in [(COMPLETE_ANSWER, 0), ("junk", 1)] {
        let (folder, (reader, writer)) = (Folder::with_answer(COMPLETE, output), std::io::pipe().unwrap());
        drop(reader);
        let run = Run::of(folder.command("check --junit report in out").stdout(writer));
        assert_eq!(run.exits(status).stderr, "");
        assert_holds(&folder.read("report"), "</testsuites>");
    }
}

#[test]
fn failures_in_a_large_file_are_placed_alike_however_it_is_read() {
    let (games, answers) = generated("complete --games 400k");
    let wrong = [1, 123_456, 400_000];
    let spoil = |(game, answer)| if wrong.contains(&game) { "?\n" } else { answer };
    let folder =
        Folder::with_answer(games, (1..).zip(answers.split_inclusive('\n')).map(spoil).collect::<String>());
    for options in ["-j1", "-j4", "-j3 --no-mmap", "--kernel scalar"] {
        let report = folder.run(&format!("check --json {options} in out")).exits(1).json();
        assert_eq!(each(&report, "game"), json!(wrong));
        assert_eq!(each(&report, "line"), json!(wrong.map(|game| 9 * game - 7)));
    }
    folder.run("check in out").prints("output: out:123456\n");
}

#[test]
fn tolerance_holds_across_the_blocks_of_a_large_file() {
    let (games, answers) = generated("scaleable --games 50k");
    let loose: String = answers.lines().map(|line| format!("{}\r\n", line.trim_end())).collect();
    Folder::with_answer(games, loose).run("check -j3 in out").exits(0).prints("50,000 of 50,000");
}

#[test]
fn output_that_starts_like_another_archive_is_a_wrong_answer() {
    for (output, name) in [(&b"PK\x03\x04junk"[..], "zip"), (b"BZh9junk", "bzip2"), (b"\xfd7zXZ\0", "xz")] {
        Folder::with_answer(COMPLETE, output).run("check in out").exits(1).complains(name);
    }
}

#[test]
fn a_datasets_answers_may_be_names_in_any_stretch() {
    let games = generate("play --games 60k");
    let lines = xojudge("judge --moves moves", &games).stdout;
    let result = |game: &str| game.split('"').nth(5).unwrap().to_owned() + "\n";
    let names: String = games.lines().map(result).collect();
    let both = names.split_inclusive('\n').zip(lines.split_inclusive('\n')).enumerate();
    let mixed = both.map(|(at, (name, line))| if at / 25_000 == 1 { line } else { name }).collect();
    for output in [names.replace('\n', "\r\n"), mixed, names] {
        let at = output.rfind("draw").unwrap();
        let wrong = output[..at].to_owned() + "tie" + &output[at + 4..];
        let folder = Folder::with_answer(&games, output).with("wrong", wrong);
        folder.run("check --moves moves in out").succeeds();
        folder.run("check --moves moves --exact in out").exits(1);
        let report = folder.run("check --moves moves --json in wrong").exits(1).json();
        assert_eq!((&report["wrong"], each(&report, "expected")), (&1.into(), ["draw\n"].into()));
        assert!(report["failures"][0]["input"].as_str().unwrap().starts_with("3 3\n"));
    }
    Folder::with_answer(SCALEABLE, "x-wins\n").run("check --verdict-only in out").exits(1);
}
