//! The canonical headers of small boards, looked up rather than parsed.
//!
//! There are only 66. A header's bytes, read as one number and multiplied by a constant, pick a slot
//! that holds that very header, so one comparison both validates it and gives the sizes.

use crate::search::lanes::LANE_SIDE;

const SLOTS: usize = 512;

/// All that the walk through a block needs to know of a game.
#[derive(Clone, Copy)]
pub struct SmallHeader {
    line: u64,
    pub side: u16,
    pub win_length: u16,
    /// The bytes of the header, and those of the whole game.
    pub length: u8,
    pub game_length: u8,
    /// The words of bits that its board needs, less one.
    pub class: u8,
}

/// A multiplier that sends each header to a slot of its own, and the slots.
const TABLE: (u64, [SmallHeader; SLOTS]) = {
    let mut multiplier = 1_u64;
    loop {
        multiplier = multiplier.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        if let Some(slots) = fill_slots(multiplier) {
            break (multiplier, slots);
        }
    }
};

/// The canonical header that `text` starts with.
#[inline(always)]
pub fn small_header(text: [u8; 8]) -> Option<&'static SmallHeader> {
    static FILLED: [SmallHeader; SLOTS] = TABLE.1;
    // Of a header's bytes, only the line end lacks 0x20.
    let text = u64::from_le_bytes(text);
    let line_ends = !text & 0x2020_2020_2020;
    let line = text & (line_ends << 2 ^ (line_ends << 2).wrapping_sub(1));
    Some(&FILLED[slot(line, TABLE.0)]).filter(|header| header.line == line)
}

pub fn starts_small_game(text: &[u8]) -> bool {
    text.first_chunk().is_some_and(|&header| small_header(header).is_some())
}

#[inline(always)]
const fn slot(line: u64, multiplier: u64) -> usize {
    (line.wrapping_mul(multiplier) >> (64 - SLOTS.ilog2())) as usize
}

const fn fill_slots(multiplier: u64) -> Option<[SmallHeader; SLOTS]> {
    const fn before(rest: u64, number: usize) -> u64 {
        if number < 10 {
            rest << 8 | 0x30 | number as u64
        } else {
            rest << 16 | 0x3031 | (number as u64 - 10) << 8
        }
    }
    // An unused slot holds a line that cannot be: it goes on after its line end.
    let mut slots =
        [SmallHeader { line: u64::MAX << 8, side: 0, win_length: 0, length: 0, game_length: 0, class: 0 };
            SLOTS];
    let mut pair = 0;
    while pair < 16 * 16 {
        let (side, win_length) = (pair / 16, pair % 16);
        if 2 <= win_length && win_length <= side && side <= LANE_SIDE {
            let line = before(before(b'\n' as u64, win_length) << 8 | b' ' as u64, side);
            let slot = &mut slots[slot(line, multiplier)];
            if slot.win_length != 0 {
                return None;
            }
            let (length, size) = (line.ilog2() as u8 / 8 + 1, (side * (side + 1)) as u8);
            *slot = SmallHeader {
                line,
                side: side as u16,
                win_length: win_length as u16,
                length,
                game_length: length + size,
                class: (size - 1) / 64,
            };
        }
        pair += 1;
    }
    Some(slots)
}
