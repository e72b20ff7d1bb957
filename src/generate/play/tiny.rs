//! A game of 3×3 with three in a line. Nearly every move answers a threat, so it is chosen without a branch.

use std::hint::select_unpredictable;

use super::{LAPSE_ODDS, won_after};
use crate::generate::dice::Dice;
use crate::rules::Verdict;
use crate::rules::complete::count_lines;

/// For each set of a player's cells, the cells that would give that player a line.
static WINNING: [u16; 512] = {
    let (mut table, mut at) = ([0; 512], 0);
    while at < 9 * 512 {
        let (held, cell) = (at / 9, 1 << (at % 9));
        table[held] |= if count_lines(held as u16 | cell).0 > 0 { cell } else { 0 };
        at += 1;
    }
    table
};

/// For each set of cells: its members in order, and in the last place how many there are.
static MEMBERS: [[u8; 16]; 512] = {
    let (mut table, mut at) = ([[0; 16]; 512], 0);
    while at < 9 * 512 {
        let (set, cell) = (at / 9, at % 9);
        table[set][table[set][15] as usize] = cell as u8;
        table[set][15] += (set >> cell & 1) as u8;
        at += 1;
    }
    table
};

/// The moves, how many of them there are, and the result.
pub fn play(mut dice: Dice) -> ([u32; 9], usize, Verdict) {
    let (mut moves, mut own, mut other) = ([0; 9], 0_usize, 0_usize);
    for ply in 0..9 {
        let empty = 0x1ff & !(own | other);
        let [wins, blocks] = [own, other].map(|held| usize::from(WINNING[held % 512]) & empty);
        let urgent = select_unpredictable(wins != 0, wins, blocks);
        let choices =
            &MEMBERS[select_unpredictable((urgent != 0) & (dice.below(LAPSE_ODDS) > 0), urgent, empty)];
        let cell = choices[dice.below(choices[15].into()) % 16];
        moves[ply] = cell.into();
        if wins >> cell & 1 == 1 {
            return (moves, ply + 1, won_after(ply + 1));
        }
        (own, other) = (other, own | 1 << cell);
    }
    (moves, 9, Verdict::Draw)
}
