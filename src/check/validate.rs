//! Holds an input to its puzzle's exact format, byte for byte.

use std::io::Read;
use std::ops::RangeInclusive;

use crate::error::{Error, Fault};
use crate::input::{self, Input};
use crate::rules::complete::PUZZLE_GAMES;
use crate::rules::scaleable::{PUZZLE_SIZES, second_path};
use crate::rules::{Board, Cell, Puzzle};
use crate::text::{first_character, quoted};

/// More than any valid input holds, so a fault is sure to lie within it.
const ENOUGH: u64 = 64 << 10;

/// The puzzle that the input is valid for. Its first fault comes as [`Error::Input`].
pub fn validate(mut input: Input<'_>, puzzle: Option<Puzzle>) -> Result<Puzzle, Error> {
    let packing = input::packing(&mut input.start);
    let mut text = Vec::new();
    input.start.take(ENOUGH).read_to_end(&mut text).map_err(|cause| Error::read(&input.name, cause))?;

    let mut cursor = Cursor { text: &text, at: 0 };
    let first_line = text.trim_ascii_start().split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    let numbers = first_line.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty()).count();
    let puzzle = puzzle.unwrap_or(if numbers == 2 { Puzzle::Scaleable } else { Puzzle::Complete });
    let checked = match (packing, puzzle) {
        (Some(packing), _) => {
            Err(Fault::new(1, 1, format!("expected plain text, found data packed with {}", packing.name)))
        }
        (None, Puzzle::Complete) => cursor.complete(),
        (None, Puzzle::Scaleable) => cursor.scaleable(),
    };
    checked.map(|()| puzzle).map_err(|fault| Error::Input(fault.in_file(&input.name)))
}

struct Cursor<'a> {
    text: &'a [u8],
    at: usize,
}

impl Cursor<'_> {
    fn complete(&mut self) -> Result<(), Fault> {
        let games = self.number("the number of games", 0..=PUZZLE_GAMES)?;
        self.line_end()?;
        for cell in 0..9 * games {
            let line = self.one_of(b"10", "a cell, 1 or 0").and_then(|_| self.line_end());
            line.map_err(|fault| fault.in_game(cell as u64 / 9 + 1))?;
        }
        self.end("the end of the file after the last game")
    }

    fn scaleable(&mut self) -> Result<(), Fault> {
        let side = self.number("n", PUZZLE_SIZES)?;
        self.one_of(b" ", "one space")?;
        let win_length = self.number("g", *PUZZLE_SIZES.start()..=side)?;
        self.line_end()?;
        let (rows_start, mut board) = (self.at, Board::from_fn(side, |_, _| Cell::Empty));
        for row in 0..side {
            for column in 0..side {
                let cell = self.one_of(b"XO ", &format!("cell {} of {side}: X, O or a space", column + 1))?;
                board.set(row, column, [Cell::X, Cell::O, Cell::Empty][cell]);
            }
            self.line_end()?;
        }
        if let Some(path) = second_path(&board, win_length) {
            let both =
                [Cell::X, Cell::O].iter().all(|&player| board.paths(player, win_length).next().is_some());
            let found = if both { "paths for both players" } else { "a second path, or a longer run" };
            self.at = rows_start + path.row * (side + 1) + path.column;
            return Err(
                self.fault(format!("expected one path of exactly {win_length} cells at most, found {found}"))
            );
        }
        self.end("the end of the file after its one game")
    }

    fn number(&mut self, what: &str, range: RangeInclusive<usize>) -> Result<usize, Fault> {
        let rest = &self.text[self.at..];
        let digits = &rest[..rest.iter().take_while(|byte| byte.is_ascii_digit()).count()];
        let value = String::from_utf8_lossy(digits).parse().ok().filter(|value| range.contains(value));
        match (digits, value) {
            ([], _) => Err(self.unexpected(what)),
            ([b'0', _, ..], _) => {
                Err(self.fault(format!("expected {what} with no leading zero, found {}", quoted(digits))))
            }
            (_, None) => Err(self.fault(format!(
                "expected {what} from {} to {}, found {}",
                range.start(),
                range.end(),
                quoted(digits)
            ))),
            (_, Some(value)) => {
                self.at += digits.len();
                Ok(value)
            }
        }
    }

    /// Takes one byte, and returns its index in `allowed`.
    fn one_of(&mut self, allowed: &[u8], what: &str) -> Result<usize, Fault> {
        let index = allowed
            .iter()
            .position(|byte| Some(byte) == self.text.get(self.at))
            .ok_or_else(|| self.unexpected(what))?;
        self.at += 1;
        Ok(index)
    }

    fn line_end(&mut self) -> Result<(), Fault> {
        self.one_of(b"\n", "a line end (LF)").map(drop)
    }

    fn end(&self, what: &str) -> Result<(), Fault> {
        if self.at == self.text.len() { Ok(()) } else { Err(self.unexpected(what)) }
    }

    fn unexpected(&self, what: &str) -> Fault {
        let found = match &self.text[self.at..] {
            [] if self.at == 0 => "an empty file".into(),
            [] => "the end of the file".into(),
            [b'\n', ..] => "a line end".into(),
            [b'\r', ..] => "a carriage return (CR)".into(),
            [b' ', ..] => "a space".into(),
            [0xef, 0xbb, 0xbf, ..] => "a byte-order mark".into(),
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "a UTF-16 byte-order mark".into(),
            rest => quoted(first_character(rest)),
        };
        self.fault(format!("expected {what}, found {found}"))
    }

    fn fault(&self, message: String) -> Fault {
        let (before, after) = self.text.split_at(self.at);
        let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let end = self.at + after.iter().take_while(|&&byte| byte != b'\n').count();
        let line = 1 + memchr::memchr_iter(b'\n', before).count() as u64;
        Fault::in_line(line, &self.text[start..end], self.at - start, message)
    }
}
