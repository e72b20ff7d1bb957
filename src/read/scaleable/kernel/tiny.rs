//! Runs of 3×3 games. With its header a game is 16 bytes, so comparing text with `X` gives a
//! 16-bit lane for each game, and dropping the header's four bits leaves its guarded plane.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32, u64x8};

use crate::batch::{Entry, TextBoards};
use crate::read::part::Part;
use crate::search::{Judgement, tiny};
use crate::simd::{Kernel, positions, prefetch_ahead, vectorize};

const FOUR_EMPTY_GAMES: &[u8; 64] =
    b"3 3\n   \n   \n   \n3 3\n   \n   \n   \n3 3\n   \n   \n   \n3 3\n   \n   \n   \n";
const FOUR_GAMES_CELLS: u64 = 0x0001_0001_0001_0001 * ((tiny::CELLS as u64) << 4);

/// The vectors of text that are checked before their games are judged, eight vectors at a time.
const ROUND: usize = 64;

/// Reads canonical games from `text[at]` on, 32 at a time.
pub fn read(kernel: Kernel, text: &[u8], at: usize, out: &mut Part<TextBoards>) -> usize {
    vectorize!(kernel, simd => read_with(simd, text, at, out))
}

#[inline(always)]
fn read_with<S: Simd>(simd: S, text: &[u8], mut at: usize, out: &mut Part<TextBoards>) -> usize {
    let empty_games = u8x64::from_slice(simd, FOUR_EMPTY_GAMES);
    while text[at..].starts_with(b"3 3\n") {
        let [mut xs, mut os] = [[0; ROUND]; 2];
        let mut clean = 0;
        for games in text[at..].as_chunks::<64>().0.iter().take(ROUND) {
            prefetch_ahead(simd, games, 0);
            let bytes = u8x64::from_slice(simd, games);
            (xs[clean], os[clean]) = (positions(bytes, b'X'), positions(bytes, b'O'));
            // Every byte is that of an empty game, or a mark in a cell.
            let marks = (xs[clean] | os[clean]) & FOUR_GAMES_CELLS;
            if bytes.simd_eq(empty_games).to_bitmask() | marks != u64::MAX {
                break;
            }
            clean += 1;
        }
        for (xs, os) in xs[..clean].as_chunks().0.iter().zip(os.as_chunks().0) {
            let Some(judgements) = tiny::judge(planes(simd, xs), planes(simd, os)) else { return at };
            let line = out.line;
            out.boards.entries.extend((0..32).map(move |game| {
                Entry::new(
                    line + 4 * game as i32,
                    at + 16 * game + 4,
                    0,
                    3,
                    3,
                    Judgement(judgements[game].into()),
                )
            }));
            at += 16 * 32;
            out.line += 4 * 32;
        }
        if clean < ROUND {
            break;
        }
    }
    at
}

#[inline(always)]
fn planes<S: Simd>(simd: S, games: &[u64; 8]) -> u16x32<S> {
    u64x8::load_array_ref(simd, games).bitcast::<u16x32<S>>() >> 4
}
