//! Whole legal games, as JSON Lines. The players usually take a win and make a block, and otherwise play at random.

mod large;
mod tiny;

use std::mem;
use std::ops::Range;

use super::dice::Dice;
use super::{CHUNK_BYTES, play_edge_cases, write_chunks};
use crate::batch::Game;
use crate::error::Error;
use crate::output::{Buffer, Output};
use crate::pipeline::Engine;
use crate::rules::{Board, Player, Replay, Variant, Verdict};
use crate::simd::{Kernel, vectorize};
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
        each_game(variant, seed, numbers, engine.kernel, |moves, verdict| write_game(moves, verdict, out));
    })
}

/// The boards of one of those games before and after its last move.
pub fn last_boards(variant: Variant, seed: u64, number: u64) -> Vec<Game> {
    let (mut board, mut games) = (Board::empty(variant.side()), Vec::new());
    each_game(variant, seed, number..number + 1, Kernel::Scalar, |moves, _| {
        for (ply, &cell) in moves.iter().enumerate() {
            let (row, column) = board.place(cell as usize);
            board.set(row, column, Player::X.after(ply).cell());
            if ply + 2 >= moves.len() {
                games.extend(Game::position(board.clone(), variant));
            }
        }
    });
    games
}

#[inline(always)]
fn each_game(
    variant: Variant,
    seed: u64,
    numbers: Range<u64>,
    kernel: Kernel,
    mut take: impl FnMut(&[u32], Verdict),
) {
    let dice = numbers.map(|number| Dice::new(seed, number));
    if variant == Variant::TIC_TAC_TOE {
        for dice in dice {
            let (moves, count, verdict) = tiny::play(dice);
            take(&moves[..count], verdict);
        }
    } else {
        let mut board = LargeBoard::new(variant);
        for dice in dice {
            let verdict = vectorize!(kernel, _simd => board.play(dice));
            take(&board.moves, verdict);
        }
    }
}

/// Writes the built-in boards of a test, each as `{"board":"XXXOO....","verdict":"x-wins"}`.
pub fn write_edge_cases(variant: Variant, output: &mut Output<'_>) -> Result<(), Error> {
    let mut text = String::new();
    for game in play_edge_cases(variant) {
        if text.len() >= CHUNK_BYTES {
            output.write(mem::take(&mut text).as_bytes())?;
        }
        let (board, verdict) = (game.board.on_one_line(), game.outcome.verdict.name());
        text += &format!("{{\"board\":\"{board}\",\"verdict\":\"{verdict}\"}}\n");
    }
    output.write(text.as_bytes())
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
