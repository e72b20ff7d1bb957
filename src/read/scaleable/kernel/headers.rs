//! The canonical headers of small boards, looked up rather than parsed.
//!
//! There are only 66. A header's bytes, read as one number and multiplied by a constant, pick a slot
//! that holds that very header, so one comparison both validates it and gives `g`.

use std::hint::select_unpredictable;

use crate::search::lanes::LANE_SIDE;
use crate::simd::below;

const SLOTS: usize = 512;

#[derive(Clone, Copy)]
struct Slot {
    line: u64,
    win_length: usize,
}

/// A multiplier that sends each header to a slot of its own, and the slots.
const TABLE: (u64, [Slot; SLOTS]) = {
    let mut multiplier = 1_u64;
    loop {
        multiplier = multiplier.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        if let Some(slots) = fill_slots(multiplier) {
            break (multiplier, slots);
        }
    }
};

/// The side, the win length and the length of the canonical header that `text` starts with.
#[inline(always)]
pub fn small_header(text: [u8; 8]) -> Option<(usize, usize, usize)> {
    static FILLED: [Slot; SLOTS] = TABLE.1;
    // The next game cannot be found before this one's side and header length are known, and a lookup
    // is slow. So both are guessed from single bits, and the table only confirms the guess: of a
    // header's bytes, only the line end lacks 0x20, and a second byte with 0x10 is a digit.
    let text = u64::from_le_bytes(text);
    let line_ends = !text & 0x2020_2020_2020;
    let length = line_ends.trailing_zeros() as usize / 8 + 1;
    let side = select_unpredictable(text & 0x1000 != 0, (text >> 8) + 10, text) as usize & 0xf;
    let line = text & (line_ends << 2 ^ (line_ends << 2).wrapping_sub(1));
    let slot = &FILLED[slot(line, TABLE.0)];
    (slot.line == line).then(|| (side, slot.win_length, below::<8>(length)))
}

pub fn starts_small_game(text: &[u8]) -> bool {
    text.first_chunk().is_some_and(|&header| small_header(header).is_some())
}

#[inline(always)]
const fn slot(line: u64, multiplier: u64) -> usize {
    (line.wrapping_mul(multiplier) >> (64 - SLOTS.ilog2())) as usize
}

const fn fill_slots(multiplier: u64) -> Option<[Slot; SLOTS]> {
    const fn before(rest: u64, number: usize) -> u64 {
        if number < 10 {
            rest << 8 | 0x30 | number as u64
        } else {
            rest << 16 | 0x3031 | (number as u64 - 10) << 8
        }
    }
    // An unused slot holds a line that cannot be: it goes on after its line end.
    let mut slots = [Slot { line: u64::MAX << 8, win_length: 0 }; SLOTS];
    let mut pair = 0;
    while pair < 16 * 16 {
        let (side, win_length) = (pair / 16, pair % 16);
        if 2 <= win_length && win_length <= side && side <= LANE_SIDE {
            let line = before(before(b'\n' as u64, win_length) << 8 | b' ' as u64, side);
            let slot = &mut slots[slot(line, multiplier)];
            if slot.win_length != 0 {
                return None;
            }
            *slot = Slot { line, win_length };
        }
        pair += 1;
    }
    Some(slots)
}
