//! Holds the searches for winning cells and for reachability to the plain rules, on every kernel.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::planes::{PlaneSearch, Planes, cells_in, plane_size};
use crate::rules::turns::{lead, paths_share_a_cell};
use crate::rules::{Board, Cell, Direction, Player, Variant};
use crate::simd::Kernel;

const PLAYERS: [Player; 2] = [Player::X, Player::O];

/// For many variants, boards with noise, and with lines of about the win length that cross, wrap and lack a mark.
fn cases() -> impl Iterator<Item = (Variant, Vec<Board>)> {
    (0..160).map(|seed| {
        let mut dice = SplitMix64::seed_from_u64(seed);
        let mut below = |limit: usize| dice.next_u64() as usize % limit;
        let side = [2, 3, 4, 5, 7, 8, 9, 11, 12, 15, 16, 19, 23, 33][seed as usize / 2 % 14];
        let win_length = 2 + below(if seed % 8 < 2 { side - 1 } else { side.min(6) - 1 });
        let variant = Variant::new(side, win_length).unwrap().with_overlines(seed % 2 == 0);
        let board = |_| {
            let (noise, player) = ([2, 3, 6, 50, 500][below(5)], PLAYERS[below(2)]);
            let mut cells = Vec::from_iter(
                (0..side * side)
                    .map(|_| PLAYERS.get(below(noise)).map_or(Cell::Empty, |player| player.cell())),
            );
            let mut hub = below(side * side);
            for _ in 0..below(4) {
                let (distance, length) = (Direction::ALL[below(4)].distance(side), win_length + below(3));
                let (start, hole) = (hub.wrapping_sub(below(length) * distance), below(2 * length));
                for step in 0..length {
                    let mark = if step == hole { Cell::Empty } else { player.cell() };
                    cells
                        .get_mut(start.wrapping_add(step * distance))
                        .into_iter()
                        .for_each(|cell| *cell = mark);
                }
                hub = if below(3) == 0 { below(side * side) } else { hub };
            }
            // Most boards should have even counts, or their paths would not be compared.
            for _ in 0..below(2) * 4 * side {
                let (at, lead) = (below(side * side), lead(&Board::from_cells(cells.clone()).unwrap()));
                if cells[at] == Cell::Empty && lead != 0 {
                    cells[at] = PLAYERS[usize::from(lead > 0)].cell();
                }
            }
            Board::from_cells(cells).unwrap()
        };
        // They fill more than one piece of the search.
        (
            variant,
            (0..2 + (1100 / plane_size(side)).min(4000 / side / side + 500 * usize::from(side < 5)))
                .map(board)
                .collect(),
        )
    })
}

fn planes_of(boards: &[Board]) -> Vec<u8> {
    let plane = |(board, player): (&Board, Player)| {
        let mut plane = vec![0; plane_size(board.side())];
        (0..)
            .zip(board.cells())
            .for_each(|(at, &cell)| plane[at / 8] |= u8::from(cell == player.cell()) << (at % 8));
        plane
    };
    boards.iter().flat_map(|board| PLAYERS.map(|player| (board, player))).flat_map(plane).collect()
}

/// The empty cells that are on a path once `player` has them.
fn by_trying_each_cell(variant: Variant, board: &Board, player: Player) -> Vec<usize> {
    let mut board = board.clone();
    let wins = |&cell: &usize| {
        let place = (cell / variant.side(), cell % variant.side());
        board.get(place.0, place.1) == Cell::Empty && {
            board.set(place.0, place.1, player.cell());
            let wins = variant
                .paths(&board, player.cell())
                .any(|path| path.cells(variant.win_length()).any(|on| on == place));
            board.set(place.0, place.1, Cell::Empty);
            wins
        }
    };
    (0..variant.cells()).filter(wins).collect()
}

#[test]
fn winning_cells_are_those_found_by_trying_each_cell() {
    let (mut scratch, mut wins, mut found) = (Vec::new(), Vec::new(), 0);
    for (variant, boards) in cases() {
        let tried =
            boards.iter().map(|board| PLAYERS.map(|player| by_trying_each_cell(variant, board, player)));
        let tried: Vec<_> = tried.collect();
        found += tried.iter().flatten().map(Vec::len).sum::<usize>();
        for kernel in Kernel::available().into_iter().chain([Kernel::Plain]) {
            let search = PlaneSearch::new(variant, kernel);
            search.winning_cells(&planes_of(&boards), &mut scratch, &mut wins);
            assert_eq!(wins.len(), boards.len() * search.board_size());
            for ((board, tried), both) in boards.iter().zip(&tried).zip(wins.chunks(search.board_size())) {
                let cells = PLAYERS
                    .map(|player| Vec::from_iter(cells_in(Planes::new(variant.side(), both).of(player))));
                assert_eq!(&cells, tried, "{variant:?} on {kernel:?}\n{board}");
            }
        }
    }
    assert!(found > 10_000, "{found}");
}

#[test]
fn a_survey_says_what_the_plain_rules_do() {
    let mut with_several_paths = [0; 2];
    for ((variant, boards), kernel) in
        cases().flat_map(|case| Kernel::available().into_iter().map(move |kernel| (case.clone(), kernel)))
    {
        let mut surveys = Vec::new();
        PlaneSearch::new(variant, kernel)
            .survey(&planes_of(&boards), &mut Vec::new(), |some| surveys.extend_from_slice(some));
        assert_eq!(surveys.len(), boards.len());
        for (board, survey) in boards.iter().zip(surveys) {
            let verdict = variant.judge(board).verdict;
            let winner = Player::winner(verdict).filter(|_| lead(board).abs() < 2);
            let lie_apart = winner.is_some_and(|winner| !paths_share_a_cell(board, winner, variant));
            let found = (survey.verdict(), survey.lead(), survey.paths_lie_apart());
            assert_eq!(
                found,
                (verdict, lead(board).clamp(-2, 2), lie_apart),
                "{variant:?} on {kernel:?}\n{board}"
            );
            with_several_paths[usize::from(lie_apart)] +=
                winner.map_or(0, |winner| variant.paths(board, winner.cell()).skip(1).take(1).count());
        }
    }
    assert!(with_several_paths.iter().all(|&boards| boards > 100), "{with_several_paths:?}");
}
