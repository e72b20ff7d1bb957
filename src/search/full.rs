//! Full 3×3 boards are not searched: there are only 512, so the plain rules fill a table of them.

use crate::rules::complete::{BOARDS, FullBoard, Rules, verdict};

/// Each board's verdict, as its discriminant from 0 to 3.
pub const fn verdicts(rules: Rules) -> &'static [u8; BOARDS] {
    match rules {
        Rules::ExactlyOne => const { &table(Rules::ExactlyOne) },
        Rules::AtLeastOne => const { &table(Rules::AtLeastOne) },
    }
}

const fn table(rules: Rules) -> [u8; BOARDS] {
    let mut table = [0; BOARDS];
    let mut board = 0;
    while board < BOARDS {
        table[board] = verdict(board as FullBoard, rules) as u8;
        board += 1;
    }
    table
}
