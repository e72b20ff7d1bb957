//! The library's typed ways in and out agree with the plain judges.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use xojudge::{
    Board, BoardError, Cell, Options, Player, Rules, SliceOptions, Turns, Verdict, analyse, judge_complete,
    judge_complete_slice, judge_scaleable, judge_slice, read_games, replay_slices, tactics_slice,
};

use crate::common::{Dice, generate};
use crate::support::games::Game;

fn board(cells: &[i8], symbols: [i8; 3]) -> Board {
    let cell =
        |value| [Cell::X, Cell::O, Cell::Empty][symbols.iter().position(|symbol| symbol == value).unwrap()];
    Board::from_cells(cells.iter().map(cell)).unwrap()
}

#[test]
fn a_slice_is_judged_as_its_boards_are() {
    for mut dice in Dice::cases(1) {
        for side in (2..=24).chain([31, 32, 33, 63, 64, 65, 130]) {
            for win_length in [2, 3, dice.within(2..=side), side].map(|length| length.min(side)) {
                let mut options = SliceOptions::default();
                options.symbols = dice.pick(&[[1, -1, 0], [1, 2, 0], [0, -128, 127]]);
                options.threads = NonZeroUsize::new(dice.within(1..=3));
                let cells: Vec<_> = (0..3 + 6000 / (side * side))
                    .flat_map(|_| Game::random(&mut dice, side, win_length).cells)
                    .map(|cell| options.symbols[b"XO ".iter().position(|&known| known == cell).unwrap()])
                    .collect();
                let plain = cells.chunks(side * side).map(|cells| {
                    judge_scaleable(&board(cells, options.symbols), win_length)
                        .map_or(Verdict::Invalid, |outcome| outcome.verdict)
                });
                let verdicts = judge_slice(&cells, side, win_length, &options).unwrap();
                assert_eq!(verdicts, plain.collect::<Vec<_>>(), "n = {side}, g = {win_length}");
            }
        }
    }
}

#[test]
fn a_slices_tactics_are_those_found_by_trying_every_cell() {
    let (symbols, mut chances) = (SliceOptions::default().symbols, 0);
    for mut dice in Dice::cases(2) {
        for (side, win_length) in [(2, 2), (3, 3), (4, 3), (5, 4), (9, 3), (12, 3)] {
            let mut turns = Turns::default();
            turns.to_move = dice.pick(&[None, Some(Player::O)]);
            let mut cells = vec![0; 40 * side * side];
            for board in cells.chunks_mut(side * side) {
                (0..dice.within(0..=2 * side + 2))
                    .for_each(|ply| board[dice.within(0..=side * side - 1)] = symbols[ply % 2]);
            }
            let found = tactics_slice(&cells, side, win_length, turns, &SliceOptions::default()).unwrap();
            for (cells, found) in cells.chunks(side * side).zip(found.chunks(side * side)) {
                let to_move = analyse(&board(cells, symbols), win_length, turns).unwrap().to_move;
                let wins = |cell: usize, player: usize| {
                    let after = [&cells[..cell], &[symbols[player % 2]], &cells[cell + 1..]].concat();
                    cells[cell] == 0
                        && judge_scaleable(&board(&after, symbols), win_length).unwrap().path.is_some()
                };
                for (cell, found) in found.iter().enumerate() {
                    let plain =
                        [0, 1].map(|later| to_move.is_some_and(|mover| wins(cell, mover as usize + later)));
                    assert_eq!([found.wins, found.blocks], plain, "cell {cell} of {cells:?}");
                    chances += usize::from(found.wins);
                }
            }
        }
    }
    assert!(chances > 100);
}

#[test]
fn slices_of_games_must_fit_their_lengths_and_their_boards() {
    let replay = |moves: &[u8], lengths: &[u32], cells: usize| {
        replay_slices(&[(moves, lengths)], 3, 3, Player::X, &SliceOptions::default(), &mut vec![0; cells])
    };
    assert_eq!(replay(&[4, 0, 8], &[1, 2], 18).unwrap().verdicts, [Verdict::NotOver; 2]);
    assert_eq!(replay(&[], &[], 0).unwrap().verdicts, []);
    assert!(matches!(replay(&[4, 0], &[1, 2], 18), Err(BoardError::MoveCount { expected: 3, found: 2, .. })));
    assert!(matches!(replay(&[4, 0, 8], &[2], 9), Err(BoardError::MoveCount { expected: 2, found: 3, .. })));
    assert!(matches!(replay(&[4], &[], 0), Err(BoardError::MoveCount { expected: 0, found: 1, .. })));
    assert!(matches!(replay(&[4], &[1], 8), Err(BoardError::RoomForBoards { expected: 9, found: 8, .. })));
}

#[test]
fn a_slice_of_complete_boards_spans_many_chunks() {
    let boards: Vec<[i8; 9]> = (0..512)
        .map(|board| std::array::from_fn(|cell| if board >> cell & 1 == 1 { 1 } else { -1 }))
        .collect();
    for rules in [Rules::ExactlyOne, Rules::AtLeastOne] {
        let plain = boards.iter().map(|cells| judge_complete(&board(cells, [1, -1, 0]), rules).unwrap());
        let verdicts =
            judge_complete_slice(&boards.as_flattened().repeat(200), rules, &SliceOptions::default());
        assert!(verdicts.unwrap() == plain.collect::<Vec<_>>().repeat(200));
    }
}

#[test]
fn a_bad_slice_is_refused_at_its_first_fault() {
    let mut options = SliceOptions::default();
    let mut cells = vec![0; 9 * 100_000];
    (cells[9 * 70_000 + 4], cells[9 * 99_999]) = (5, 6);
    let error = judge_slice(&cells, 3, 3, &options).unwrap_err();
    assert!(matches!(error, BoardError::NotASymbol { board: 70_000, cell: 4, value: 5, .. }), "{error}");
    assert!(matches!(
        judge_complete_slice(&[0; 9], Rules::default(), &options),
        Err(BoardError::NotASymbol { .. })
    ));
    assert_eq!(judge_slice(&[0; 10], 3, 3, &options), Err(BoardError::NotSquare(1)));
    assert_eq!(judge_slice(&[], 0, 3, &options), Err(BoardError::NotSquare(0)));
    assert_eq!(judge_slice(&[], 3, 4, &options), Err(BoardError::WinLength(4)));
    assert_eq!(judge_slice(&[], 3, 3, &options), Ok(Vec::new()));
    options.symbols = [1, 0, 0];
    assert_eq!(judge_slice(&[], 3, 3, &options), Err(BoardError::SameSymbols));
}

#[test]
fn a_streams_games_come_in_order_until_the_caller_stops() {
    let text = generate("scaleable --games 30k");
    let (mut number, mut line) = (1, 1);
    let summary = read_games(text.as_bytes(), &Options::default(), |game| {
        let board = game.board.unwrap();
        assert_eq!((game.number, game.line), (number, line));
        assert_eq!(Ok(game.outcome), judge_scaleable(&board, game.win_length));
        assert_eq!(board.to_string().parse(), Ok(board.clone()));
        number += 1;
        line += board.side() as u64 + 1;
        if game.number < 25_000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!(summary.unwrap().games, 25_000);
}

#[test]
fn an_invalid_game_keeps_its_board_if_it_could_be_read() {
    let mut options = Options::default();
    options.keep_going = true;
    for text in
        ["XO.......\nXO?......\nXXXOOO...\nXO.......\n", "2 2\nXO\n\n2 2\n?\n3 3\nXXX\nOOO\n\n2 2\nX\n\n"]
    {
        let mut seen = Vec::new();
        let summary = read_games(text.as_bytes(), &options, |game| {
            seen.push((game.outcome.verdict, game.board.map(|board| board.to_string())));
            ControlFlow::Continue(())
        });
        assert_eq!(summary.unwrap().faults.len(), 2);
        assert_eq!(seen[1..3], [(Verdict::Invalid, None), (Verdict::Invalid, Some("XXX\nOOO\n...".into()))]);
    }
}
