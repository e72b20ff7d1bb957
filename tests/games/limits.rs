//! Input past a limit is refused without being read to its end, which here it does not have.

use std::io::{self, Read};

use crate::common::{ANSWER, Folder, GAME, Run, xojudge};

const MAX_LINE: usize = 16 << 20;

fn endless(args: &str, start: &str, byte: u8) -> Run {
    Folder::new().stream(args, start.as_bytes().chain(io::repeat(byte)))
}

#[test]
fn an_endless_line() {
    for args in ["", "--keep-going"] {
        endless(args, &format!("{GAME}3 3\n"), b'X')
            .exits(2)
            .complains(":6:1:")
            .complains("16 MiB")
            .prints_exactly(ANSWER);
        endless(args, "", b'x').exits(2).complains(":1:1:");
    }
}

#[test]
fn an_endless_number() {
    endless("", "", b'7').exits(2).complains(":1:1:").complains("at most");
    endless("", "3 ", b'7').exits(2).complains(":1:1:").complains("16 MiB");
    endless("", "5\n", b'1').exits(2).complains(":2:1:");
    endless("--keep-going", "5\n", b'1').exits(2).complains(":2:1:").complains("16 MiB");
    endless("--keep-going", "0\n", b'1').exits(2).complains(":2:1:");
}

#[test]
fn endless_binary_data() {
    for args in ["", "--input-format complete", "--input-format scaleable", "--input-format table"] {
        assert!(endless(args, "", 0).exits(2).complains("<stdin>:1:1:").stderr.len() < 1000);
    }
}

#[test]
fn a_huge_side() {
    for side in ["1025", "4294967299", "18446744073709551619", &"9".repeat(100)] {
        endless("", &format!("{side} 3\n"), b'\n').exits(2).complains(":1:1:").complains("from 2 to 1024");
    }
}

#[test]
fn a_line_may_be_16_mib_and_no_more() {
    let padded = |length: usize| format!("3 3\r\nX O{}\r\nXO \r\nXOX\r\n", " ".repeat(length - 3));
    xojudge("", padded(MAX_LINE)).succeeds().prints_exactly(ANSWER);
    xojudge("", padded(MAX_LINE + 1)).exits(2).complains(":2:1:").complains("16 MiB");
}

#[test]
fn a_complete_line_has_no_limit() {
    let games = MAX_LINE / 10 + 1000;
    xojudge("", games.to_string() + &" 101010110".repeat(games))
        .succeeds()
        .prints_exactly(&"X Wins\n".repeat(games));
}

#[test]
fn millions_of_blank_lines_are_counted() {
    let blank = "\n \r\n".repeat(1_500_000);
    xojudge("", format!("{blank}2\n{blank}{GAME}{blank}3 3\n?"))
        .exits(2)
        .complains(":9000007:1:")
        .prints_exactly(ANSWER);
    xojudge("", format!("{blank}2\n{blank}101010110\n{blank}?"))
        .exits(2)
        .complains(":9000003:1:")
        .prints_exactly("X Wins\n");
}

#[test]
fn a_file_long_enough_to_choose_between_mapping_and_copying() {
    let games = 2_200_000;
    let folder = Folder::new().with("in", GAME.repeat(games));
    for args in ["in", "--no-mmap in", "-j 1 in"] {
        folder.run(args).succeeds().prints_exactly(&ANSWER.repeat(games));
    }
}
