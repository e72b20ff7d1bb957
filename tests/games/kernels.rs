//! Every kernel agrees with the plain judges, wherever the blocks are cut.

use xojudge::OutputFormat::{Csv, Jsonl, Judge, Verdict};
use xojudge::Rules;
use xojudge::testing::Kernel;

use crate::common::{ANSWER, Dice, GAME, say_untested, xojudge};
use crate::support::games::*;
use crate::support::ways::{Reference, options};

fn assert_judged_right(games: &[Game], dice: &mut Dice) {
    let input = scaleable_input(games);
    Reference::new(&input, &options(Judge, true))
        .assert_prints(&scaleable_answers(games))
        .assert_same_in_random_ways(dice);
    let other = options(dice.pick(&[Jsonl, Jsonl, Verdict, Csv]), !dice.one_in(4));
    Reference::new(&input, &other).assert_same_in_random_ways(dice);
}

/// The other tests take their kernels from that list.
#[test]
fn the_command_runs_the_listed_kernels_and_refuses_the_others() {
    let listed = Vec::from_iter(Kernel::available().into_iter().map(Kernel::name));
    for name in ["scalar", "avx2", "avx512", "neon"] {
        let run = xojudge(&format!("--kernel {name}"), GAME);
        if listed.contains(&name) {
            run.succeeds().prints_exactly(ANSWER);
        } else {
            run.exits(2).complains(&format!("cannot run --kernel {name}"));
            say_untested(&format!("the {name} kernel, which this CPU lacks"));
        }
    }
}

#[test]
fn random_complete_games() {
    for mut dice in Dice::cases(40) {
        let most = dice.pick(&[20, 500, 4000]);
        let count = dice.within(0..=most);
        let boards = complete_boards(&mut dice, count);
        let (input, mut options) = (complete_input(&boards), options(Judge, false));
        options.rules = dice.pick(&[Rules::ExactlyOne, Rules::AtLeastOne]);
        Reference::new(&input, &options)
            .assert_prints(&complete_answers(&boards, options.rules))
            .assert_same_in_random_ways(&mut dice);
        options.output_format = Jsonl;
        Reference::new(&input, &options).assert_same_in_random_ways(&mut dice);
    }
}

#[test]
fn random_scaleable_games() {
    for mut dice in Dice::cases(100) {
        let largest_side = dice.pick(&[3, 5, 12, 12, 24]);
        let games = if dice.one_in(2) { scaleable_games } else { valid_scaleable_games };
        assert_judged_right(&games(&mut dice, largest_side, 10_000), &mut dice);
    }
}

#[test]
fn every_side_up_to_70_with_every_win_length() {
    for mut dice in Dice::cases(1) {
        for side in 2..=70 {
            let games: Vec<_> =
                (2..=side).map(|win_length| Game::random(&mut dice, side, win_length)).collect();
            assert_judged_right(&games, &mut dice);
        }
    }
}

#[test]
fn sides_next_to_a_multiple_of_the_word_size() {
    for mut dice in Dice::cases(1) {
        for side in [127, 128, 129, 255, 256, 511, 513] {
            let games = [63, 64, 65, side].map(|win_length| Game::random(&mut dice, side, win_length));
            assert_judged_right(&games, &mut dice);
        }
    }
}

#[test]
fn the_largest_boards() {
    for mut dice in Dice::cases(1) {
        let cases = [2, 3, 512, 1023].into_iter().zip(DIRECTIONS).chain(DIRECTIONS.map(|way| (1024, way)));
        for (win_length, (_, step, _)) in cases {
            let mut game = Game { side: 1024, win_length, cells: vec![b' '; 1024 * 1024] };
            let player = dice.pick(b"XO");
            game.add_run(&mut dice, step, win_length, player);
            Reference::new(&game.input(), &options(Judge, false))
                .assert_prints(&game.answer())
                .assert_same_in_blocks([dice.pick(&[40_000, 2_000_001])]);
        }
    }
}

#[test]
fn every_small_board() {
    for win_length in [2, 3] {
        let games: Vec<_> = (0..3usize.pow(9)).map(|number| Game::small(number, win_length)).collect();
        assert_judged_right(&games, &mut Dice::new(0));
        // An invalid game sends its neighbours down another path.
        let valid: Vec<_> = games.into_iter().filter(Game::is_valid).collect();
        assert_judged_right(&valid, &mut Dice::new(0));
    }
}

#[test]
fn cuts_at_every_offset() {
    let mut dice = Dice::new(0);
    let complete = complete_input(&complete_boards(&mut dice, 70));
    let scaleable = scaleable_input(&scaleable_games(&mut dice, 12, 1200));
    for input in [complete.replace('\n', "\r\n"), complete, scaleable.replace('\n', "\r\n"), scaleable] {
        for format in [Judge, Jsonl] {
            Reference::new(&input, &options(format, true)).assert_same_in_blocks(1..=input.len());
        }
    }
}
