//! The line `n g` that starts a game.

use std::ops::Range;

use crate::error::Fault;
use crate::read::numbers::{integer, is_binary};
use crate::rules::MAX_SIDE;
use crate::text::quoted;

/// Two integers, whether or not they are in range.
pub struct Header {
    pub side: usize,
    pub win_length: usize,
    side_at: Range<usize>,
    win_length_at: Range<usize>,
}

impl Header {
    pub fn parse(line: &[u8]) -> Option<Self> {
        let side_at = number(line, skip_blank(line, 0));
        let mut gap_end = skip_blank(line, side_at.end);
        if matches!(line.get(gap_end), Some(b',' | b';')) {
            gap_end = skip_blank(line, gap_end + 1);
        }
        let win_length_at = number(line, gap_end);
        let value =
            |at: &Range<usize>| Some(usize::try_from(integer(&line[at.clone()])?).unwrap_or(usize::MAX));
        let (side, win_length) = (value(&side_at)?, value(&win_length_at)?);
        // `0 0` is far more likely a row with zeros for Os.
        let is_header = gap_end > side_at.end
            && skip_blank(line, win_length_at.end) == line.len()
            && side | win_length != 0;
        is_header.then_some(Self { side, win_length, side_at, win_length_at })
    }

    /// Whether a file that starts so is likely to hold Scaleable games. `1,111220000` and its reverse are rows.
    pub fn is_likely(&self, line: &[u8]) -> bool {
        let side = &line[self.side_at.clone()];
        let is_board = side.len() >= 9
            && side.iter().all(|digit| b"012".contains(digit))
            && side.len().isqrt().pow(2) == side.len();
        self.win_length >= 2 && self.win_length_at.len() < 9 && !is_board
    }

    /// Whether its line could as well be a Complete count with a row, as `200 101` could.
    pub fn may_be_complete(&self, line: &[u8]) -> bool {
        let second = &line[self.win_length_at.clone()];
        is_binary(second) && second.len() == 3
    }

    pub fn is_in_range(&self) -> bool {
        2 <= self.win_length && self.win_length <= self.side && self.side <= MAX_SIDE
    }

    pub fn range_fault(&self, number: u64, line: &[u8]) -> Fault {
        let fault = |at: &Range<usize>, expected: String| {
            Fault::in_line(
                number,
                line,
                at.start,
                format!("expected {expected}, found {}", quoted(&line[at.clone()])),
            )
        };
        if !(2..=MAX_SIDE).contains(&self.side) {
            return fault(&self.side_at, format!("a side n from 2 to {MAX_SIDE}"));
        }
        let may_be_swapped = self.win_length > self.side && self.win_length <= MAX_SIDE;
        fault(&self.win_length_at, format!("a win length g from 2 to n = {}", self.side))
            .with_hint(may_be_swapped.then_some("the board's side comes first; are n and g swapped?"))
    }
}

/// A line's only word, if that is an integer.
pub fn lone_integer(line: &[u8]) -> Option<u128> {
    let word = number(line, skip_blank(line, 0));
    integer(&line[word.clone()]).filter(|_| skip_blank(line, word.end) == line.len())
}

fn number(line: &[u8], start: usize) -> Range<usize> {
    start..start + line[start..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'+').count()
}

/// Skips whitespace, no-break spaces, and the byte-order marks that `cat` leaves between files.
pub fn skip_blank(line: &[u8], mut at: usize) -> usize {
    loop {
        at += match line[at..] {
            [b' ' | b'\t'..=b'\r', ..] => 1,
            [0xc2, 0xa0, ..] => 2,
            [0xef, 0xbb, 0xbf, ..] => 3,
            _ => return at,
        }
    }
}
