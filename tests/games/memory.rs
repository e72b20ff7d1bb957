//! The longest lines that are allowed stay within the memory budget, however many there are.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use crate::common::Folder;

const BUDGET: usize = 64_000_000;

/// The peak resident size once `start` and a dozen long records have been fed to the binary.
fn peak_bytes(start: &str, record: impl Fn(usize) -> String) -> usize {
    peak_for(
        "",
        [start.to_owned()].into_iter().chain(
            [16, 7, 15, 9, 16, 12, 6, 16, 14, 10, 16, 13]
                .into_iter()
                .map(|mebibytes| record((mebibytes << 20) - 64)),
        ),
    )
}

fn peak_for(options: &str, input: impl Iterator<Item = String>) -> usize {
    peak_of(&format!("{options} --keep-going"), input)
}

fn peak_of(args: &str, input: impl Iterator<Item = String>) -> usize {
    let folder = Folder::new();
    let mut command = folder.command(&format!("{args} -j 8"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let stdin = child.stdin.as_mut().unwrap();
    input.for_each(|text| stdin.write_all(text.as_bytes()).unwrap());
    // Read while it waits for more: the figure from `wait` would include this process's own size.
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    child.wait().unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    peak.trim_end_matches("kB").trim().parse::<usize>().unwrap() * 1024
}

#[test]
fn long_scaleable_rows() {
    for filler in [" ", "?"] {
        let peak = peak_bytes("", |length| format!("3 3\nXXX{}\nOO \n   \n", filler.repeat(length)));
        assert!(peak <= BUDGET, "{peak} bytes for rows of {filler:?}");
    }
}

#[test]
fn long_table_rows() {
    let peak = peak_bytes("board,note\n", |length| format!("XXXOO....,{}\n", "a".repeat(length)));
    assert!(peak <= BUDGET, "{peak} bytes");
}

#[test]
fn a_long_key_over_many_children() {
    let children: Vec<_> = (0..5000).map(|child| format!("\"{child}\":1")).collect();
    let record =
        format!("{{\"{}\":{{{}}},\"board\":\"XO.......\"}}\n", "k".repeat(100_000), children.join(","));
    let peak = peak_for("", std::iter::repeat_n(record, 200));
    assert!(peak <= BUDGET, "{peak} bytes");
}

#[test]
fn short_rows_after_a_quote_that_never_closes() {
    let start = "XO.......,a\n".repeat(1000) + "XO.......,\"oops\n";
    let peak = peak_for("", [start].into_iter().chain(std::iter::repeat_n("a,b\n".repeat(1 << 18), 24)));
    assert!(peak <= BUDGET, "{peak} bytes");
}

/// They are read a step at a time, also once the input has ended.
#[test]
fn no_row_is_lost_after_a_quote_that_never_closes() {
    let table = "XO.......,a\n".repeat(5) + "XO.......,\"oops\n" + &"XXXOO....,a\n".repeat(400_000);
    let run = Folder::new()
        .feed("stats --keep-going --json", table)
        .exits(1)
        .complains(":6:11: expected a closing quote");
    assert_eq!(run.json()["verdicts"]["x-wins"], 400_000);
}

#[test]
fn short_games_on_a_large_board_illegal_games_and_endless_lists() {
    let (short, endless) = (|game: &str| game.repeat(1 << 20), "1,".repeat(7 << 20) + "\n");
    for (options, text) in [
        ("--input-format moves --size 1024 --win-length 5", short("1\n")),
        ("--input-format moves", short("9\n")),
        ("--input-format moves", endless.clone()),
        ("--moves 1-9", endless),
    ] {
        let peak = peak_for(options, std::iter::repeat_n(text, 4));
        assert!(peak <= BUDGET, "{peak} bytes with {options:?}");
    }
}

#[test]
fn an_audit_that_sorts_short_and_large_rows() {
    let large = format!("{},1\n", "X".to_owned() + &".".repeat((1 << 20) - 1));
    for (options, text) in
        [("", "X........,1\n".repeat(1000) + &"?,\n".repeat(1 << 20)), ("--win-length 5", large.repeat(3))]
    {
        let options = format!("audit --move 2 --tactics --passed /dev/null --failed /dev/null {options}");
        let peak = peak_of(&options, std::iter::repeat_n(text, 4));
        assert!(peak <= BUDGET, "{peak} bytes with {options:?}");
    }
}
