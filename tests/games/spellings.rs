//! Any mix of the allowed spellings gives the clean file's output.

use xojudge::OutputFormat::{Jsonl, Judge};
use xojudge::{InputFormat, Rules};

use crate::common::{Dice, gzip, utf16};
use crate::support::games::*;
use crate::support::ways::{Reference, options};

/// Spells things in one way per file, and in any other way now and then.
struct Writer<'a> {
    dice: &'a mut Dice,
    habit: usize,
    lapse_odds: usize,
    text: String,
}

impl<'a> Writer<'a> {
    fn new(dice: &'a mut Dice) -> Self {
        let (habit, lapse_odds) = (dice.below(1 << 30), dice.pick(&[1, 30, 3000, usize::MAX]));
        Self { dice, habit, lapse_odds, text: String::new() }
    }

    fn choose<T: Copy>(&mut self, ways: &[T]) -> T {
        if self.dice.one_in(self.lapse_odds) { self.dice.pick(ways) } else { ways[self.habit % ways.len()] }
    }

    fn write(&mut self, ways: &[&str]) {
        let way = self.choose(ways);
        self.text += way;
    }

    fn end_line(&mut self) {
        self.write(&["\n", "\n", "\n", "\n", "\r\n", "\r\n", "\r\r\n"]);
    }

    fn blank_lines(&mut self) {
        self.write(&["", "", "", "", "", "", "", "\n", "\r\n", " \t\n", "\n\n\n"]);
    }

    /// The text as some program might save it.
    fn saved(self) -> Vec<u8> {
        let Self { dice, mut text, .. } = self;
        if dice.one_in(8) {
            text = text.replace('\r', "").replace('\n', "\r");
        }
        let bytes = match dice.below(10) {
            0 => format!("\u{feff}{text}").into_bytes(),
            1 => utf16(&text, u16::to_le_bytes),
            2 => utf16(&text, u16::to_be_bytes),
            _ => text.into_bytes(),
        };
        if dice.one_in(8) { bytes.chunks(dice.within(100..=5000)).flat_map(gzip).collect() } else { bytes }
    }
}

#[test]
fn complete_games() {
    for mut dice in Dice::cases(150) {
        let most = dice.pick(&[3, 200, 2000]);
        let count = dice.within(1..=most);
        let (boards, mut options) = (complete_boards(&mut dice, count), options(Judge, false));
        let mut writer = Writer::new(&mut dice);
        writer.blank_lines();
        match writer.dice.below(4) {
            0 => options.no_count = true,
            1 => (options.input_format, writer.text) = (Some(InputFormat::Complete), format!("{count} ")),
            _ => writer.text += &format!("{count}\n"),
        }
        // `101 010` above `XOX` is a Scaleable header and a row, unless the format is named.
        if writer.lapse_odds < 100 {
            options.input_format = Some(InputFormat::Complete);
        }
        boards.iter().for_each(|&board| write_board(&mut writer, board));
        if writer.dice.one_in(3) {
            writer.text.truncate(writer.text.trim_end().len());
        }
        let input = writer.saved();
        Reference::new(&input, &options)
            .assert_prints(&complete_answers(&boards, Rules::ExactlyOne))
            .assert_same_in_random_ways(&mut dice);
        options.output_format = Jsonl;
        Reference::new(&input, &options).assert_same_in_random_ways(&mut dice);
    }
}

fn write_board(writer: &mut Writer<'_>, board: usize) {
    let mut word = 1;
    for at in 0..9 {
        if at % word == 0 {
            word = Some(writer.choose(&[1, 1, 3, 9])).filter(|word| at % word == 0).unwrap_or(1);
        }
        writer.write(&[["0", "0", "0", "O", "o"], ["1", "1", "1", "X", "x"]][board >> (8 - at) & 1]);
        if (at + 1) % word == 0 {
            writer.write(&["\n", "\n", "\r\n", " ", "\t", ",", ";", ", ", " \r\r\n\n"]);
        }
    }
}

#[test]
fn scaleable_games() {
    for mut dice in Dice::cases(200) {
        let (largest_side, bytes) = (dice.pick(&[3, 12, 12, 70]), dice.pick(&[20, 2000, 12_000]));
        let games = valid_scaleable_games(&mut dice, largest_side, bytes);
        let mut writer = Writer::new(&mut dice);
        writer.blank_lines();
        if writer.dice.one_in(3) {
            writer.text += &games.len().to_string();
            writer.end_line();
        }
        games.iter().for_each(|game| write_game(&mut writer, game));
        let input = writer.saved();
        Reference::new(&input, &options(Judge, false))
            .assert_prints(&scaleable_answers(&games))
            .assert_same_in_random_ways(&mut dice);
        Reference::new(&input, &options(Jsonl, false)).assert_same_in_random_ways(&mut dice);
    }
}

fn write_game(writer: &mut Writer<'_>, game: &Game) {
    writer.write(&["", "", "", "", " "]);
    writer.text += &game.side.to_string();
    writer.write(&[" ", " ", " ", " ", "  ", "\t", ",", ";", " , "]);
    writer.text += &game.win_length.to_string();
    writer.write(&["", "", "", " \t"]);
    writer.end_line();
    for row in game.rows() {
        let (row, after) = writer.choose(&[(row, ""), (row, ""), (row.trim_end(), ""), (row, " \t")]);
        for cell in row.chars() {
            writer.write(match cell {
                'X' => &["X", "X", "x"],
                'O' => &["O", "O", "o"],
                _ => &[" ", " ", " ", " ", " ", ".", "_", "\u{a0}"],
            });
        }
        writer.text += after;
        writer.end_line();
    }
    writer.blank_lines();
}
