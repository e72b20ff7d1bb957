//! Bad input gives the same output and the same message however it is read.

use xojudge::OutputFormat::{self, Append, Jsonl, Judge};

use crate::common::Dice;
use crate::support::games::*;
use crate::support::ways::{Reference, options};

const LIKELY_BYTES: &[u8] = b"\n\n\r \t,;\"0123XOxob.-#?\0\xc2\xa0\xff";

fn corrupt(input: &mut Vec<u8>, dice: &mut Dice) {
    let at = dice.below(input.len());
    let byte = if dice.one_in(4) { dice.below(256) as u8 } else { dice.pick(LIKELY_BYTES) };
    match dice.below(10) {
        0 | 1 => input.insert(at, byte),
        2 | 3 => _ = input.remove(at),
        4 => input.truncate(at + 1),
        _ => input[at] = byte,
    }
}

fn assert_one_result(formats: &[OutputFormat], clean: impl Fn(&mut Dice) -> String) {
    let mut refused = 0;
    for mut dice in Dice::cases(250) {
        let mut input = clean(&mut dice).replace('\n', dice.pick(&["\n", "\n", "\r\n"])).into_bytes();
        // Sometimes more faults than a run describes.
        for _ in 0..if input.len() > 1000 && dice.one_in(6) { 40 } else { 1 } {
            corrupt(&mut input, &mut dice);
            input.extend(input.is_empty().then_some(b'\n'));
        }
        for keep_going in [false, true] {
            let reference = Reference::new(&input, &options(dice.pick(formats), keep_going));
            reference.assert_same_in_random_ways(&mut dice);
            refused += usize::from(reference.ending.is_err());
        }
    }
    assert!(refused > 100, "only {refused} inputs were bad enough to test a message");
}

#[test]
fn complete_games() {
    assert_one_result(&[Judge, Jsonl], |dice| {
        let count = dice.pick(&[2, 100, 1500]);
        let boards = complete_boards(dice, count);
        let gap = dice.pick(&["\n", "\n", " "]);
        let board_words = boards.iter().map(|board| format!("{board:09b}{gap}"));
        match dice.below(3) {
            0 => format!("{count}\n") + &board_words.collect::<String>(),
            _ => complete_input(&boards).replace('\n', gap),
        }
    });
}

#[test]
fn scaleable_games() {
    assert_one_result(&[Judge, Jsonl], |dice| {
        let (largest_side, bytes) = (dice.pick(&[3, 12, 12, 70]), dice.pick(&[30, 2000, 8000]));
        let games = valid_scaleable_games(dice, largest_side, bytes);
        let count = if dice.one_in(3) { format!("{}\n", games.len()) } else { String::new() };
        count + &scaleable_input(&games)
    });
}

#[test]
fn runs_of_3_by_3_games() {
    assert_one_result(&[Judge, Jsonl], |dice| {
        let games = (0..400).map(|_| Game::small(dice.below(19_683), 3)).filter(Game::is_valid);
        scaleable_input(&games.collect::<Vec<_>>())
    });
}

#[test]
fn every_changed_bit_of_a_header() {
    let mut dice = Dice::new(0);
    let around = scaleable_input(&valid_scaleable_games(&mut dice, 12, 400));
    for (side, win_length) in [(3, 3), (9, 2), (10, 9), (12, 12)] {
        let game = Game::random(&mut dice, side, win_length).input();
        for bit in 0..8 * 8 {
            let mut input = [&*around, &game, &around].concat().into_bytes();
            input[around.len() + bit / 8] ^= 1 << (bit % 8);
            Reference::new(&input, &options(Judge, true)).assert_same_in_blocks([input.len()]);
        }
    }
}

#[test]
fn a_count_holds_for_junk_in_its_own_block() {
    for (input, keep_going) in [("\n\n0\n\n]\n", false), ("\n\n0\n]\n3 3\n\n\n\n", true)] {
        let mut options = options(Judge, keep_going);
        options.input_format = Some(xojudge::InputFormat::Scaleable);
        Reference::new(input, &options).assert_same_in_blocks(1..input.len());
    }
}

#[test]
fn tables() {
    assert_one_result(&[Judge, Jsonl, Append], |dice| {
        let (gap, label) = dice.pick(&[(",", ""), (",", ",yes"), ("\t", "\t7"), ("", ""), ("", ",\"a,b\"")]);
        let count = dice.pick(&[4, 100, 300]);
        let games = (0..count).map(|_| Game::small(dice.below(19_683), 3)).filter(Game::is_valid);
        let row = |game: Game| {
            let cells: Vec<_> = game.cells.iter().map(|&cell| char::from(cell).to_string()).collect();
            cells.join(gap).replace(' ', "b").to_lowercase() + label + "\n"
        };
        "# boards\n".to_owned() + &games.map(row).collect::<String>()
    });
}
