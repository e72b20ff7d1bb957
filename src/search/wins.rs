//! The cells on which a player would win at once, for many boards of one size.
//!
//! A *window* is `g` cells in a line. Each direction takes two passes over the planes. The first keeps the
//! windows that lack one mark at most, and the second spreads each over its cells. The empty ones among
//! those win. For three in a row, with the first cell on the left:
//!
//! ```text
//! row                      X . X X O .
//! lacks one X at most      1 1 1 0 0 0    at the window's first cell
//! spread                   1 1 1 1 1 0
//! and empty                0 1 0 0 0 0
//! ```
//!
//! Where overlines do not win, a window is dropped if the player has the cell before it or after it.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::doubling;
use super::planes::{PlaneSearch, Planes, plane_size};
use crate::rules::{Board, Direction, Player, Variant};
use crate::simd::{load_words, shifted_words, store_words, vectorize};

/// Adds a plane of one player's winning cells to `wins`, by the plain rules.
pub fn add_winning_cells(variant: Variant, board: &Board, player: Player, wins: &mut Vec<u8>) {
    let start = wins.len();
    wins.resize(start + plane_size(variant.side()), 0);
    variant.winning_cells(board, player).for_each(|cell| wins[start + cell / 8] |= 1 << (cell % 8));
}

impl PlaneSearch {
    /// Fills `wins` with two planes for each board of `planes`: X's winning cells, and O's.
    pub fn winning_cells(&self, planes: &[u8], scratch: &mut Vec<u8>, wins: &mut Vec<u8>) {
        wins.clear();
        if self.kernel.is_plain() {
            for board in
                planes.chunks(self.board_size()).map(|both| Planes::new(self.variant.side(), both).to_board())
            {
                [Player::X, Player::O]
                    .into_iter()
                    .for_each(|player| add_winning_cells(self.variant, &board, player, wins));
            }
            return;
        }
        for piece in planes.chunks(self.piece_size) {
            vectorize!(self.kernel, simd => self.search_windows(simd, piece, scratch, wins));
        }
    }

    #[inline(always)]
    fn search_windows<S: Simd>(&self, simd: S, piece: &[u8], scratch: &mut Vec<u8>, wins: &mut Vec<u8>) {
        let (side, win_length, size) =
            (self.variant.side(), self.variant.win_length(), self.board_size() / 2);
        // No shift is longer than a plane and a row, so each string of bits has that margin on both sides.
        let margin = (size + side / 8 + 2).next_multiple_of(64);
        let length = piece.len().next_multiple_of(64);
        let (room, vectors) = (length + 2 * margin, (margin..margin + length).step_by(64));
        scratch.resize(4 * room, 0);
        let (marks, rest) = scratch.split_at_mut(room);
        let (cells, rest) = rest.split_at_mut(room);
        let (windows, exact) = rest.split_at_mut(room);
        marks[margin..][..piece.len()].copy_from_slice(piece);
        cells.fill(0);
        windows[..margin].fill(0);
        exact[..margin].fill(0);

        for (direction, starts) in Direction::ALL.into_iter().zip(&self.starts) {
            let distance = direction.distance(side);
            for at in vectors.clone() {
                let mut lacks_one = load_words(simd, starts, at - margin);
                let mut lacks_none = lacks_one & load_words(simd, marks, at);
                for step in 1..win_length {
                    let own = words_from(simd, marks, 8 * at + step * distance);
                    lacks_one = lacks_one & own | lacks_none;
                    lacks_none &= own;
                    // Long windows seldom last.
                    if step % 8 == 0 && lacks_one.simd_eq(0).all_true() {
                        break;
                    }
                }
                store_words(lacks_one, windows, at);
            }
            let spread = if self.variant.overlines_win() {
                &mut *windows
            } else {
                // A mark beside a window is on its line only if it is in the neighbouring window.
                for at in vectors.clone() {
                    let (before, after) = (8 * at - distance, 8 * at + distance);
                    let overlines = words_from(simd, windows, before) & words_from(simd, marks, before)
                        | words_from(simd, windows, after)
                            & words_from(simd, marks, 8 * at + win_length * distance);
                    store_words(load_words(simd, windows, at) & !overlines, exact, at);
                }
                &mut *exact
            };
            for step in doubling(win_length) {
                // From the back, so that no step reads what it has just written.
                for at in vectors.clone().rev() {
                    let behind = words_from(simd, spread, 8 * at - step * distance);
                    store_words(load_words(simd, spread, at) | behind, spread, at);
                }
            }
            for at in vectors.clone() {
                store_words(load_words(simd, cells, at) | load_words(simd, spread, at), cells, at);
            }
        }

        let first = wins.len();
        wins.extend(&cells[margin..][..piece.len()]);
        for (wins, marks) in wins[first..].chunks_exact_mut(2 * size).zip(piece.chunks_exact(2 * size)) {
            let ((x_wins, o_wins), (xs, os)) = (wins.split_at_mut(size), marks.split_at(size));
            for ((x_wins, o_wins), (xs, os)) in x_wins.iter_mut().zip(o_wins).zip(xs.iter().zip(os)) {
                *x_wins &= !(xs | os);
                *o_wins &= !(xs | os);
            }
        }
    }
}

/// The 512 bits from this `bit` on.
#[inline(always)]
fn words_from<S: Simd>(simd: S, bytes: &[u8], bit: usize) -> u64x8<S> {
    shifted_words(simd, bytes, bit / 8, bit as u32 % 8)
}
