//! The canonical headers of small boards, looked up rather than parsed.

use std::hint::select_unpredictable;

use super::small::MAX_SIDE;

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
    // The next game's place waits for the side and the length, so those are guessed from single
    // bits: a line end lacks 0x20, and a space lacks 0x10. The table then confirms the guess.
    let text = u64::from_le_bytes(text);
    let line_ends = !text & 0x2020_2020_2020;
    let length = line_ends.trailing_zeros() as usize / 8 + 1;
    let side = select_unpredictable(text & 0x1000 != 0, (text >> 8) + 10, text) as usize % 16;
    let line = text & (line_ends << 2 ^ (line_ends << 2).wrapping_sub(1));
    let slot = &FILLED[slot(line, TABLE.0)];
    (slot.line == line).then_some((side, slot.win_length, length % 8))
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
    let (mut slots, mut pair) = ([Slot { line: u64::MAX << 8, win_length: 0 }; SLOTS], 0);
    while pair < 16 * 16 {
        let (side, win_length) = (pair / 16, pair % 16);
        if 2 <= win_length && win_length <= side && side <= MAX_SIDE {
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
