//! Holds the fast paths to the plain rules, on every kernel.

use std::num::NonZeroUsize;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::*;

const SYMBOLS: [i8; 3] = [7, -3, 1];

fn replayed<M: Move>(
    games: &[Vec<M>],
    (variant, first): (Variant, Player),
    (kernel, threads, per_slice): (Kernel, usize, usize),
) -> (Replays, Vec<i8>) {
    let lengths = |games: &[Vec<M>]| Vec::from_iter(games.iter().map(|game| game.len() as u32));
    let owned = Vec::from_iter(games.chunks(per_slice).map(|games| (games.concat(), lengths(games))));
    let slices = Vec::from_iter(owned.iter().map(|(moves, lengths)| (&moves[..], &lengths[..])));
    let (engine, mut boards) =
        (Engine::new(NonZeroUsize::new(threads), kernel), vec![9; games.len() * variant.cells()]);
    (Referee::new(variant, first, SYMBOLS, kernel).replay_all(&engine, &slices, &mut boards).unwrap(), boards)
}

/// Play near one cell, so that lines are soon made. Then it may be cut short, padded, and damaged.
fn random_game(variant: Variant, below: &mut impl FnMut(usize) -> usize) -> Vec<i64> {
    let (side, cells, mut game) = (variant.side(), variant.cells(), Replay::new(variant, Player::X));
    let reach = (variant.win_length() + below(4)).min(side);
    let corner = below(side - reach + 1) * side + below(side - reach + 1);
    (0..5 * reach * reach).for_each(|_| _ = game.play(corner + below(reach) * side + below(reach)));
    let mut moves = Vec::from_iter(game.moves().iter().map(|&cell| i64::from(cell)));
    moves.truncate(if below(4) == 0 { below(moves.len() + 1) } else { moves.len() });
    moves.extend((below(8) == 0).then(|| below(cells) as i64));
    moves.resize(moves.len().max([0, 0, cells, below(40), below(1100)][below(5)]), PADDING.into());
    if !moves.is_empty() && below(4) == 0 {
        let (at, other) = (below(moves.len()), below(cells) as i64);
        let strays = [
            -1,
            -2,
            cells as i64,
            cells as i64 + 1,
            other + 256,
            other + (1 << 16),
            other + (1 << 32),
            i64::MIN,
        ];
        moves[at] = strays.get(below(2 * strays.len())).map_or(other, |&stray| stray);
    }
    moves
}

#[test]
fn sound_and_damaged_games_are_played_as_by_the_plain_rules() {
    for seed in 0..96 {
        let mut dice = SplitMix64::seed_from_u64(seed);
        let mut below = |limit: usize| dice.next_u64() as usize % limit;
        let side = [3, 3, 3, 2, 4, 7, 8, 15, 16, 19, 31, 32][seed as usize % 12];
        let win_length = if seed % 12 < 2 { 3 } else { 2 + below(side.min(6) - 1) };
        let variant = Variant::new(side, win_length).unwrap().with_overlines(below(2) == 0);
        let rules = (variant, Player::X.after(below(2)));
        let games = Vec::from_iter((0..300).map(|_| random_game(variant, &mut below)));
        let bytes =
            Vec::from_iter(games.iter().map(|game| Vec::from_iter(game.iter().map(|&cell| cell as i8))));
        let plain = (
            replayed(&games, rules, (Kernel::Plain, 1, 300)),
            replayed(&bytes, rules, (Kernel::Plain, 1, 300)),
        );
        for kernel in Kernel::available() {
            let way = (kernel, 1 + below(3), 1 + below(300));
            assert!(
                (replayed(&games, rules, way), replayed(&bytes, rules, way)) == plain,
                "{rules:?} {way:?}"
            );
        }
    }
}

#[test]
fn the_fast_paths_are_sure_of_legal_games() {
    for variant in [Variant::TIC_TAC_TOE, Variant::of_checked(15, 5)] {
        for kernel in Kernel::available() {
            let referee = Referee::new(variant, Player::X, SYMBOLS, kernel);
            let (moves, mut worker) = ([[4, 0, 8, -1]; 20].concat(), ReplayWorker::default());
            let (boards, verdicts) = (&mut vec![0; 10 * variant.cells()], &mut [Verdict::Draw; 10]);
            referee
                .replay(Games { start: 0, moves: &moves, lengths: &[4; 10], boards, verdicts }, &mut worker);
            assert!(*verdicts == [Verdict::NotOver; 10] && worker.replay.is_none(), "{variant:?} {kernel:?}");
        }
    }
}

#[test]
fn threads_share_out_all_games_of_tic_tac_toe() {
    let (mut games, mut verdicts) = (Vec::new(), Vec::new());
    Replay::new(Variant::TIC_TAC_TOE, Player::X).each_ending(&mut |game| {
        // Every thousandth game goes on after its end.
        let extra = (games.len() % 1000 == 0).then_some(0);
        games.push(Vec::from_iter(game.moves().iter().copied().chain(extra)));
        verdicts.push(extra.map_or(game.verdict(), |_| Verdict::Invalid));
    });
    let illegal = Vec::from_iter(
        (0..games.len()).step_by(1000).map(|game| IllegalAt { game, index: games[game].len() - 1 }),
    );
    let (found, _) = replayed(&games, (Variant::TIC_TAC_TOE, Player::X), (Kernel::best(), 3, 50_000));
    assert!(found == Replays { verdicts, illegal });
}
