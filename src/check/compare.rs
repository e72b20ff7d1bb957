//! Whether one answer is right.

use super::form::Form;
use crate::batch::Game;
use crate::options::InputFormat;
use crate::rules::{Cell, Direction, Path, Verdict};

/// How to compare, and how much to keep of what is wrong.
#[derive(Clone, Copy)]
pub struct Standard {
    /// Accept only the very bytes that the judge prints.
    pub exact: bool,
    /// A Scaleable answer is its verdict line alone.
    pub verdict_only: bool,
    pub max_shown: usize,
}

/// Loosely, so that a row with a wrong mark is still drawn as one: a verdict has other letters.
pub fn is_like_row(line: &[u8]) -> bool {
    !line.iter().any(|byte| byte.is_ascii_alphabetic() && !b"XOxo".contains(byte))
}

/// The lines of an answer, less their line ends and trailing spaces.
pub fn trimmed_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
}

pub fn is_same(expected: &[u8], actual: &[u8], exact: bool) -> bool {
    expected == actual || !exact && trimmed_lines(expected).eq(trimmed_lines(actual))
}

/// Whether `actual` is the right answer with another of the winner's paths marked.
fn marks_another_path(game: &Game, actual: &[u8]) -> bool {
    let direction_of = |byte: &u8| Direction::ALL.into_iter().find(|direction| direction.mark() == *byte);
    let side = game.board.side();
    let first_mark = trimmed_lines(actual).take(side).enumerate().find_map(|(row, line)| {
        line.iter()
            .take(side)
            .enumerate()
            .find_map(|(column, byte)| Some(Path { row, column, direction: direction_of(byte)? }))
    });
    let (Some(path), Some(_)) = (first_mark, game.outcome.path) else { return false };
    let winner = if game.outcome.verdict == Verdict::XWins { Cell::X } else { Cell::O };
    if !path.fits(side, game.win_length()) || !game.board.holds(winner, path, game.win_length()) {
        return false;
    }
    let mut other = game.clone();
    other.outcome.path = Some(path);
    is_same(other.answer().as_bytes(), actual, false)
}

impl Standard {
    pub fn form(&self, format: InputFormat) -> Form {
        match format {
            InputFormat::Scaleable if self.verdict_only => Form::Verdict,
            InputFormat::Scaleable => Form::Board,
            InputFormat::Complete
            | InputFormat::Table
            | InputFormat::Json
            | InputFormat::Grid
            | InputFormat::Moves => Form::Line,
        }
    }

    pub fn is_right(&self, game: &Game, form: Form, expected: &[u8], actual: &[u8]) -> bool {
        is_same(expected, actual, self.exact)
            || !self.exact && form == Form::Board && marks_another_path(game, actual)
    }
}
