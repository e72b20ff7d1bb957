//! Whole legal games, as JSON Lines. The players usually take a win and make a block, and otherwise play at random.

mod large;
mod tiny;

use std::ops::Range;

use super::dice::Dice;
use super::{CHUNK_BYTES, write_chunks};
use crate::error::Error;
use crate::output::{Buffer, Output};
use crate::pipeline::Engine;
use crate::rules::{Player, Replay, Variant, Verdict};
use crate::simd::vectorize;
use crate::write::write_game;
use large::LargeBoard;

/// A player overlooks a win or a block once in so many times.
const LAPSE_ODDS: usize = 8;

/// Writes the games of a seed's stream that have these `numbers`. `progress` hears how many have been done.
pub fn write_random_games(
    (variant, seed): (Variant, u64),
    numbers: Range<u64>,
    engine: &Engine,
    output: &mut Output<'_>,
    progress: impl Fn(u64) + Sync,
) -> Result<(), Error> {
    // A game takes up to four bytes or so for each cell, and mostly far fewer.
    write_chunks((numbers, CHUNK_BYTES / (variant.cells() + 32)), engine, output, progress, |numbers, out| {
        let dice = numbers.map(|number| Dice::new(seed, number));
        if variant == Variant::TIC_TAC_TOE {
            for dice in dice {
                let (moves, count, verdict) = tiny::play(dice);
                write_game(&moves[..count], verdict, out);
            }
        } else {
            let mut board = LargeBoard::new(variant);
            for dice in dice {
                let verdict = vectorize!(engine.kernel, _simd => board.play(dice));
                write_game(&board.moves, verdict, out);
            }
        }
    })
}

/// Writes every game, in the order of their moves. There are too many above 3×3.
pub fn write_all_games(variant: Variant, output: &mut Output<'_>) -> Result<(), Error> {
    if variant.side() > 3 {
        return Err(Error::usage("`gen play --all` is for 3×3; a larger board has too many games"));
    }
    let mut out = Buffer::default();
    Replay::new(variant, Player::X)
        .each_ending(&mut |game| write_game(game.moves(), game.verdict(), &mut out));
    out.chunks(CHUNK_BYTES).try_for_each(|chunk| output.write(chunk))
}

/// The verdict of a game whose last move, its `moves`th, has won.
fn won_after(moves: usize) -> Verdict {
    Player::O.after(moves).wins()
}
