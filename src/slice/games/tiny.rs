//! Games of 3×3 with three in a line. One game is too little work for a vector, so each is copied to a slot of 16
//! bytes, and a loop with no branch plays them all. The compiler gives each game a lane of that.

use fearless_simd::prelude::*;
use fearless_simd::{i8x16, mask8x16, u8x16};

use super::{Games, Move, PADDING, Referee, narrow, number};
use crate::rules::{Player, Verdict};
use crate::search::Flags;
use crate::simd::{prefetch_ahead, vectorize};

/// A list's first 16 cells, as [`narrow`] makes them. A shorter list is padded.
type Slot = [u8; 16];
const OFF_BOARD: u8 = 9;
const PADDED: u8 = 10;

/// How many games are played at a time.
const ROUND: usize = 64;

impl Referee {
    /// Judges and draws the games. One that has an illegal move is left invalid.
    pub(super) fn search_tiny<M: Move>(&self, games: &mut Games<'_, M>) {
        let (mut rest, mut slots) = (games.moves, [[PADDED; 16]; ROUND]);
        let results =
            games.boards.as_chunks_mut::<9>().0.chunks_mut(ROUND).zip(games.verdicts.chunks_mut(ROUND));
        for (lengths, (boards, verdicts)) in games.lengths.chunks(ROUND).zip(results) {
            rest = vectorize!(self.kernel, simd => fill_slots(simd, rest, lengths, &mut slots));
            self.play_slots(&slots, boards, verdicts);
        }
    }

    fn play_slots(&self, slots: &[Slot; ROUND], boards: &mut [[i8; 9]], verdicts: &mut [Verdict]) {
        vectorize!(self.kernel, simd => {
            let (mut marks, mut flags) = ([0; ROUND], [Flags::INVALID; ROUND]);
            for ((marks, flags), slot) in marks.iter_mut().zip(&mut flags).zip(slots) {
                (*marks, *flags) = play(slot, self.first);
            }
            let [first, second, empty] = self.symbols.map(|symbol| i8x16::splat(simd, symbol));
            for ((board, verdict), (marks, flags)) in boards.iter_mut().zip(verdicts).zip(marks.iter().zip(&flags)) {
                let firsts = mask8x16::from_bitmask(simd, u64::from(*marks as u16));
                let seconds = mask8x16::from_bitmask(simd, u64::from(marks >> 16));
                board.copy_from_slice(&firsts.select(first, seconds.select(second, empty)).to_array()[..9]);
                *verdict = flags.verdict();
            }
        });
    }
}

/// Copies the first lists of the `moves`, and gives the rest.
#[inline(always)]
fn fill_slots<'a, S: Simd, M: Move>(
    simd: S,
    mut moves: &'a [M],
    lengths: &[u32],
    slots: &mut [Slot],
) -> &'a [M] {
    let places = u8x16::from_slice(simd, &std::array::from_fn::<_, 16, _>(|place| place as u8));
    for (slot, length) in slots.iter_mut().zip(lengths.iter().map(|&length| length as usize)) {
        match moves.first_chunk::<16>() {
            // This reads on into the next lists.
            Some(numbers) if length <= 16 => {
                (0..size_of_val(numbers)).step_by(64).for_each(|byte| prefetch_ahead(simd, numbers, byte));
                let cells = u8x16::from_slice(simd, &numbers.map(|cell| narrow(cell, 9) as u8));
                places.simd_lt(length as u8).select(cells, u8x16::splat(simd, PADDED)).store_slice(slot);
            }
            _ => *slot = slot_of(&moves[..length]),
        }
        moves = &moves[length..];
    }
    moves
}

#[inline(never)]
fn slot_of<M: Move>(list: &[M]) -> Slot {
    let mut slot = [PADDED; 16];
    slot.iter_mut().zip(list).for_each(|(place, &cell)| *place = narrow(cell, 9) as u8);
    if list.iter().skip(16).any(|&cell| number(cell) != PADDING) {
        slot[15] = OFF_BOARD;
    }
    slot
}

/// The marks of the player who starts in the low half, and the other's in the high half; and the game's flags.
#[inline(always)]
fn play(slot: &Slot, first: Player) -> (u32, Flags) {
    const BOARD: u32 = 0o777;
    let words: [u32; 4] = std::array::from_fn(|word| u32::from_le_bytes(slot.as_chunks().0[word]));
    let (mut marks, mut before_last, mut taken, mut previous) = (0, 0, 1 << OFF_BOARD, 1);
    // Only padding may follow the ninth move.
    let padding = u32::from_le_bytes([PADDED; 4]);
    let mut faults = (words[2] ^ padding) >> 8 | words[3] ^ padding;
    for ply in 0..9 {
        let cell = 1 << (words[ply / 4] >> (8 * (ply % 4)) & 15) & !(1 << PADDED);
        faults |= if previous == 0 { cell } else { cell & taken };
        before_last = if cell == 0 { before_last } else { marks };
        (marks, taken, previous) = (marks | cell << (16 * (ply % 2)), taken | cell, cell);
    }
    let (is_illegal, wins) = (faults | lines(before_last) != 0, lines(marks));
    let wins = if first == Player::X { wins } else { wins.rotate_left(16) };
    // Paths for both players make a game invalid.
    (
        marks,
        Flags::new((wins & BOARD != 0) | is_illegal, (wins >> 16 != 0) | is_illegal, taken & BOARD == BOARD),
    )
}

/// Not 0 in each half whose marks hold a line. An octal digit is a row, with the top one last.
#[inline(always)]
fn lines(marks: u32) -> u32 {
    let starts =
        |distance: u32, cells: u32| marks & marks >> distance & marks >> (2 * distance) & (cells * 0x1_0001);
    starts(1, 0o111) | starts(3, 0o007) | starts(4, 0o001) | starts(2, 0o004)
}
