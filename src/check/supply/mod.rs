//! The games of a test, in the rounds that the solver gets them in.

mod files;

use std::iter;

pub use files::Files;

use super::protocol::Protocol;
use super::round::{Round, Rounds};
use crate::batch::Game;
use crate::error::Error;
use crate::generate::{Sizes, Stream, edge_cases, last_boards, play_edge_cases, slices};
use crate::rules::Variant;
use crate::rules::complete::{BOARDS, Rules};

/// Above this side, making the built-in boards of play only to count them would hold up the test.
const LARGEST_COUNTED: usize = 32;

/// Where the games come from. Generated ones are the built-in games, and then `games` random ones from the `seed`.
pub enum Supply<'a> {
    Complete { rules: Rules, seed: u64, games: u64 },
    Scaleable { sizes: Sizes, seed: u64, games: u64 },
    Play { variant: Variant, seed: u64, games: u64 },
    Files(Files<'a>),
}

impl Supply<'_> {
    /// How many games there are, if that is known in advance. This makes the built-in ones.
    pub fn total(&self) -> Option<u64> {
        let (built_in, random) = match self {
            Self::Complete { games, .. } => (BOARDS, *games),
            Self::Scaleable { sizes, games, .. } => (edge_cases(sizes).count(), *games),
            Self::Play { variant, .. } if variant.side() > LARGEST_COUNTED => return None,
            Self::Play { variant, games, .. } => (play_edge_cases(*variant).count(), games.saturating_mul(2)),
            Self::Files(_) => return None,
        };
        Some(random.saturating_add(built_in as u64))
    }

    /// Calls `take` with rounds of `batch` games, which are made or read only as it asks for them.
    pub fn with_rounds<R>(&self, batch: Option<usize>, take: impl FnOnce(Rounds<'_>) -> R) -> R {
        match *self {
            Self::Complete { rules, seed, games } => {
                let batch = batch.unwrap_or(Protocol::Complete.usual_batch(None));
                let of = |stream: Stream, games| {
                    slices(0..games, batch).map(move |numbers| stream.games(numbers, rules))
                };
                let (boards, count_of_zero) = (of(Stream::AllComplete, BOARDS as u64), Vec::new());
                take(&mut numbered(
                    boards.chain([count_of_zero]).chain(of(Stream::RandomComplete { seed }, games)),
                ))
            }
            Self::Scaleable { ref sizes, seed, games } => {
                let batch = batch.unwrap_or(Protocol::Scaleable.usual_batch(None));
                let stream = Stream::RandomScaleable { seed, sizes: sizes.clone() };
                let random = slices(0..games, batch).map(|numbers| stream.games(numbers, Rules::default()));
                take(&mut numbered(in_batches(edge_cases(sizes), batch).chain(random)))
            }
            Self::Play { variant, seed, games } => {
                let batch = batch.unwrap_or(Protocol::Play.usual_batch(Some(variant)));
                let random = (0..games).flat_map(|number| last_boards(variant, seed, number));
                take(&mut numbered(
                    in_batches(play_edge_cases(variant), batch).chain(in_batches(random, batch)),
                ))
            }
            Self::Files(ref files) => files.with_rounds(batch, take),
        }
    }
}

fn in_batches(mut games: impl Iterator<Item = Game>, batch: usize) -> impl Iterator<Item = Vec<Game>> {
    iter::from_fn(move || Some(Vec::from_iter(games.by_ref().take(batch))).filter(|games| !games.is_empty()))
}

fn numbered(batches: impl Iterator<Item = Vec<Game>>) -> impl Iterator<Item = Result<Round, Error>> {
    let mut next_game = 1;
    batches.map(move |games| {
        let first_game = next_game;
        next_game += games.len() as u64;
        Ok(Round { games, first_game, origin: None })
    })
}
