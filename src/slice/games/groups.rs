//! Games up to 31×31, other than 3×3 with three in a line, searched a [`GameGroup`] at a time. Each is copied just
//! before it is marked and drawn, so that this work goes on while the next moves come from memory.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::{Games, Move, Referee, narrow};
use crate::rules::Verdict;
use crate::search::Flags;
use crate::search::games::GameGroup;
use crate::simd::{prefetch_ahead, vectorize};

/// How many moves are copied at a time, and in all.
const STEP: usize = 32;
const LONGEST: usize = 1024;

impl Referee {
    /// Judges and draws the games. One that is in doubt is left invalid.
    pub(super) fn search_groups<M: Move>(&self, mut group: GameGroup<'_>, games: &mut Games<'_, M>) {
        let (area, room) = (self.variant.cells(), group.room());
        let (mut rest, mut cells) = (games.moves, [0; LONGEST]);
        let results = games.boards.chunks_mut(room * area).zip(games.verdicts.chunks_mut(room));
        for (lengths, (boards, verdicts)) in games.lengths.chunks(room).zip(results) {
            boards.fill(self.symbols[2]);
            vectorize!(self.kernel, simd => {
                for (&length, board) in lengths.iter().zip(boards.chunks_exact_mut(area)) {
                    // A game with no moves is in doubt.
                    let moves = copy(simd, rest, length as usize, area as u16, &mut cells).unwrap_or_default();
                    group.add(moves);
                    self.draw(moves, board);
                    rest = &rest[length as usize..];
                }
            });
            self.judge_group(&mut group, verdicts);
        }
    }

    /// It stands apart so that it is not compiled again for each type of number.
    fn judge_group(&self, group: &mut GameGroup<'_>, verdicts: &mut [Verdict]) {
        let mut flags = [Flags::INVALID; 64];
        vectorize!(self.kernel, simd => group.judge(simd, &mut flags));
        verdicts.iter_mut().zip(flags).for_each(|(verdict, flags)| *verdict = flags.verdict());
    }
}

/// Copies the list that is the first `length` of the `moves`, without its padding; or gives `None` if the list is too
/// long, or too near the end for whole steps.
///
/// Padding is counted and not searched for, so `4 -1 0` is cut to `4 -1`. That has a move off the board, and so is in doubt.
#[inline(always)]
fn copy<'a, S: Simd, M: Move>(
    simd: S,
    moves: &[M],
    length: usize,
    area: u16,
    cells: &'a mut [u16; LONGEST],
) -> Option<&'a [u16]> {
    let whole = length.next_multiple_of(STEP);
    let (steps, copies) = (moves.get(..whole)?.as_chunks::<STEP>().0, cells.get_mut(..whole)?);
    let (mut padding, mut is_padding) = (0, 0);
    for (step, copy) in steps.iter().zip(copies.as_chunks_mut::<STEP>().0) {
        (0..size_of_val(step)).step_by(64).for_each(|byte| prefetch_ahead(simd, step, byte));
        copy.iter_mut().zip(step).for_each(|(copy, &cell)| *copy = narrow(cell, area));
        is_padding = u16x32::from_slice(simd, copy).simd_eq(area + 1).to_bitmask();
        padding += is_padding.count_ones();
    }
    // The last step has read on into the next list.
    padding -= (is_padding >> (STEP + length - whole)).count_ones();
    cells.get(..length - padding as usize)
}
