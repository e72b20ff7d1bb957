//! Input past a limit is refused without being read to its end, which here it does not have.

use std::io::{self, Read};

use crate::support::binary::{Folder, Run, xojudge};
use crate::support::{ANSWER, GAME};

const MAX_LINE: usize = 16 << 20;

fn endless(args: &str, start: &str, byte: u8) -> Run {
    Folder::new().feed(args, start.as_bytes().chain(io::repeat(byte)))
}

#[test]
fn an_endless_line() {
    for args in ["", "--keep-going"] {
        endless(args, &format!("{GAME}3 3\n"), b'X')
            .assert_ends(2, &[":6:1:", "16 MiB"])
            .assert_printed(ANSWER);
        endless(args, "", b'x').assert_ends(2, &[":1:1:"]);
    }
}

#[test]
fn an_endless_number() {
    endless("", "", b'7').assert_ends(2, &[":1:1:", "at most"]);
    endless("", "3 ", b'7').assert_ends(2, &[":1:1:", "16 MiB"]);
    endless("", "5\n", b'1').assert_ends(2, &[":2:1:"]);
    endless("--keep-going", "5\n", b'1').assert_ends(2, &[":2:1:", "16 MiB"]);
    endless("--keep-going", "0\n", b'1').assert_ends(2, &[":2:1:"]);
}

#[test]
fn endless_binary_data() {
    for args in ["", "--input-format complete", "--input-format scaleable", "--input-format table"] {
        assert!(endless(args, "", 0).assert_ends(2, &["<stdin>:1:1:"]).stderr.len() < 1000);
    }
}

#[test]
fn a_huge_side() {
    for side in ["1025", "4294967299", "18446744073709551619", &"9".repeat(100)] {
        endless("", &format!("{side} 3\n"), b'\n').assert_ends(2, &[":1:1:", "from 2 to 1024"]);
    }
}

#[test]
fn a_line_may_be_16_mib_and_no_more() {
    let padded = |length: usize| format!("3 3\r\nX O{}\r\nXO \r\nXOX\r\n", " ".repeat(length - 3));
    xojudge("", padded(MAX_LINE)).assert_clean(ANSWER);
    xojudge("", padded(MAX_LINE + 1)).assert_ends(2, &[":2:1:", "16 MiB"]);
}

#[test]
fn a_complete_line_has_no_limit() {
    let games = MAX_LINE / 10 + 1000;
    xojudge("", games.to_string() + &" 101010110".repeat(games)).assert_clean(&"X Wins\n".repeat(games));
}

#[test]
fn millions_of_blank_lines_are_counted() {
    let blank = "\n \r\n".repeat(1_500_000);
    xojudge("", format!("{blank}2\n{blank}{GAME}{blank}3 3\n?"))
        .assert_ends(2, &[":9000007:1:"])
        .assert_printed(ANSWER);
    xojudge("", format!("{blank}2\n{blank}101010110\n{blank}?"))
        .assert_ends(2, &[":9000003:1:"])
        .assert_printed("X Wins\n");
}

#[test]
fn a_file_long_enough_to_choose_between_mapping_and_copying() {
    let games = 2_200_000;
    let folder = Folder::new().with("in", GAME.repeat(games));
    for args in ["in", "--no-mmap in", "-j 1 in"] {
        folder.run(args).assert_clean(&ANSWER.repeat(games));
    }
}
