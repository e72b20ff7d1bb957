//! Where a Scaleable answer ends, in output that may hold prompts, debug lines and misspelt verdicts.
//!
//! It ends at its verdict line. But if the next game's board comes first, it ends at the last line
//! before that which is no row. Rows after stray text are the next board's unless they are the rest
//! of this board, or this board again.

use super::compare::trimmed_lines;
use super::form::Form;
use crate::rules::Puzzle;

/// Fewer rows than this are too few to be another board.
const SMALLEST_BOARD: usize = 2;

/// Whether a line that is no verdict was probably meant as one.
pub fn is_like_verdict(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line).to_lowercase();
    ["win", "won", "draw", "tie", "over"].iter().any(|word| line.contains(word))
}

/// Loosely, so that a row with a wrong mark is still a row. Digits and other letters are stray text.
fn is_row(line: &[u8]) -> bool {
    !line.iter().any(|byte| byte.is_ascii_alphanumeric() && !b"XOxo0".contains(byte))
}

/// Whether `given` shows `row`, whatever path it marks.
pub fn shows(given: &[u8], row: &[u8]) -> bool {
    let is_stone = |byte: u8| b"XOxo-|\\/".contains(&byte);
    let is_alike = |(&given, &own): (&u8, &u8)| {
        given.eq_ignore_ascii_case(&own)
            || is_stone(given) && is_stone(own) && !(given.is_ascii_alphabetic() && own.is_ascii_alphabetic())
    };
    given.len() == row.len() && given.iter().zip(row).all(is_alike)
}

/// Follows the lines of one answer.
pub struct Boundary<'a> {
    /// The right answer's rows, with their line ends.
    board: &'a [u8],
    side: usize,
    /// Where the answer would end if the rows since were another board.
    candidate: Option<usize>,
    /// The rows before that, and those of them that are not blank.
    rows: usize,
    written_rows: usize,
    /// Where the present run of rows starts, and its length.
    run_start: usize,
    run: usize,
}

impl<'a> Boundary<'a> {
    pub fn new(board: &'a [u8]) -> Self {
        let side = board.iter().position(|&byte| byte == b'\n').unwrap_or(0);
        Self { board, side, candidate: None, rows: 0, written_rows: 0, run_start: 0, run: 0 }
    }

    /// Takes the output so far, whose last line starts at `line_start` and is empty at the output's
    /// end. Gives the answer's length once that is known.
    pub fn after_line(&mut self, text: &[u8], line_start: usize) -> Option<usize> {
        let line = &text[line_start..];
        let is_last = line.is_empty() || Form::Board.verdict_in(line, Puzzle::Scaleable).is_some();
        let goes_on = !is_last && is_row(line);
        self.run += usize::from(goes_on);
        if goes_on && self.run != 3 * self.side + 4 {
            return None;
        }
        let run = &text[self.run_start..if goes_on { text.len() } else { line_start }];
        if let Some(end) = self.candidate.filter(|_| self.is_another_board(run, self.run, self.written_rows))
        {
            return Some(end);
        } else if let Some(length) = self.own_board_before_another(run) {
            return Some(self.run_start + length);
        } else if goes_on {
            return None;
        }
        self.rows += self.run;
        self.written_rows += written(run).count();
        let has_board =
            self.written_rows > 0 || self.rows >= self.side && written(self.board).next().is_none();
        self.candidate = has_board.then_some(text.len());
        (self.run_start, self.run) = (text.len(), 0);
        is_last.then_some(text.len())
    }

    /// `run` has that many `rows`, and comes after some of this answer's that are not blank.
    fn is_another_board(&self, run: &[u8], rows: usize, written_before: usize) -> bool {
        let (own, given): (Vec<_>, Vec<_>) = (written(self.board).collect(), written(run).collect());
        let is_again = !own.is_empty()
            && given.len() == own.len()
            && given.iter().zip(&own).all(|(given, row)| shows(given, row));
        let is_the_rest = written_before + given.len() <= own.len()
            && (!given.is_empty() || self.rows + rows <= self.side + 1);
        rows >= SMALLEST_BOARD + usize::from(given.is_empty()) && !is_again && !is_the_rest
    }

    /// Where the board ends in a run that goes straight on with the next one, its verdict left out.
    fn own_board_before_another(&self, run: &[u8]) -> Option<usize> {
        let rest = self.run.checked_sub(self.side).filter(|&rest| rest > SMALLEST_BOARD)?;
        let length = run.split_inclusive(|&byte| byte == b'\n').take(self.side).map(<[u8]>::len).sum();
        let is_own = trimmed_lines(run).zip(trimmed_lines(self.board)).all(|(given, row)| shows(given, row));
        (is_own && self.is_another_board(&run[length..], rest, self.side + 1)).then_some(length)
    }
}

fn written(rows: &[u8]) -> impl Iterator<Item = &[u8]> {
    trimmed_lines(rows).filter(|row| !row.is_empty())
}
