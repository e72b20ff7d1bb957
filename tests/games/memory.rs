//! The longest lines that are allowed stay within the memory budget, however many there are.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use crate::common::Folder;

const BUDGET: usize = 64_000_000;

/// The peak resident size once `start` and a dozen long records have been fed to the binary.
fn peak_bytes(start: &str, record: impl Fn(usize) -> String) -> usize {
    let folder = Folder::new();
    let mut command = folder.command("-j 8 --keep-going");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let stdin = child.stdin.as_mut().unwrap();
    stdin.write_all(start.as_bytes()).unwrap();
    for mebibytes in [16, 7, 15, 9, 16, 12, 6, 16, 14, 10, 16, 13] {
        stdin.write_all(record((mebibytes << 20) - 64).as_bytes()).unwrap();
    }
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
