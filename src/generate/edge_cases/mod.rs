//! The built-in games, which a test tries before the random ones. They are no fixed stream.

mod figures;
mod filling;
mod planner;
mod shapes;
mod sketch;
mod traps;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use super::Sizes;
use super::dice::Dice;
use crate::batch::Game;
use crate::rules::{Board, Variant};
use figures::figures;
use planner::planned_sketches;

/// For the Scaleable puzzle, from small boards to large. Every one keeps the puzzle's promises.
pub fn edge_cases(sizes: &Sizes) -> impl Iterator<Item = Game> + Send + use<> {
    let games = planned_sketches(sizes).filter_map(|sketch| Game::scaleable(sketch.board, sketch.win_length));
    distinct(games.filter(|game| !game.has_several_lines()))
}

/// For play, the simplest first. A game with X first leads to every one.
pub fn play_edge_cases(variant: Variant) -> Box<dyn Iterator<Item = Game> + Send> {
    let judged = move |board| Game::position(board, variant);
    if variant.side() <= 3 {
        return Box::new(Board::all_in_play(variant).into_iter().filter_map(judged));
    }
    let (mut for_figures, mut for_plans) = (Dice::new(0, 1), Dice::new(0, 2));
    let drawn = figures(variant).into_iter().filter_map(move |figure| figure.draw(variant, &mut for_figures));
    let planned = planned_sketches(&Sizes::of(variant))
        .filter_map(move |sketch| sketch.into_play(variant, &mut for_plans));
    Box::new(distinct(judged(Board::empty(variant.side())).into_iter().chain(drawn).chain(planned)))
}

/// It keeps hashes, since the boards can be large.
fn distinct(games: impl Iterator<Item = Game>) -> impl Iterator<Item = Game> {
    let (mut seen, hasher) = (HashSet::new(), RandomState::new());
    games.filter(move |game| seen.insert(hasher.hash_one((&game.board, game.variant))))
}
