//! The one parser of a move's spellings. It says which cell is meant, and nothing of whether the move is legal.
//!
//! | notation | examples |
//! |---|---|
//! | a cell's number | `4`, `4.0`, `np.int64(4)` |
//! | a pair | `1,1`, `1-1`, `(1, 1)`, `[1 1]`, `{"row":1,"col":1}`, `{"x":1,"y":1}` |
//! | a letter and a number | `b2`, `H8` |
//!
//! Any of them may stand in double quotes.

use crate::missing::is_missing;
use crate::options::Notation;
use crate::read::dataset::{Field, trim};
use crate::read::json::{Extent, entries, extent};

/// How far the closing bracket of a number or a pair is looked for. It bounds the nesting too.
const LONGEST_MOVE: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// In reading order, from 0.
    Cell(usize),
    OffBoard,
    /// A missing value, `-1` or dashes.
    Padding,
}

/// All that it takes to turn a move's text into a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Spelling {
    pub notation: Notation,
    /// The number of the first cell, row or column.
    pub first_cell: u8,
    pub side: usize,
}

/// A whole number, or `None` for a missing value.
type Number = Option<i64>;

impl Spelling {
    /// `None` unless all of `text` is one move.
    pub fn parse(self, text: &[u8]) -> Option<Move> {
        let text = trim(text.trim_ascii());
        let whole = |(found, length)| (length == text.len()).then_some(found);
        self.leading(text).and_then(whole).or_else(|| self.spaced_pair(text))
    }

    /// The move that `text` starts with, and its length.
    pub fn leading(self, text: &[u8]) -> Option<(Move, usize)> {
        if let Some((inner, length)) = in_quotes(text) {
            return Some((self.parse(inner)?, length));
        }
        let spelled = match self.notation {
            Notation::Cell => number(text).map(|(number, length)| (self.numbered(number), length)),
            Notation::RowCol | Notation::ColRow => self.pair(text),
            Notation::A1Bottom | Notation::A1Top | Notation::A1Row => self.lettered(text),
        };
        spelled.or_else(|| {
            number(text).filter(|(number, _)| number.is_none()).map(|(_, length)| (Move::Padding, length))
        })
    }

    /// A cell as this notation writes it, for a message. One that no letter reaches is given by its number.
    pub fn spell(self, cell: usize) -> String {
        let (row, column, first) = (cell / self.side, cell % self.side, usize::from(self.first_cell));
        let lettered = |letter: usize, number: usize| {
            (b'a'..=b'z').nth(letter).map(|letter| format!("{}{number}", char::from(letter)))
        };
        let spelled = match self.notation {
            Notation::Cell => None,
            Notation::RowCol => Some(format!("({}, {})", row + first, column + first)),
            Notation::ColRow => Some(format!("({}, {})", column + first, row + first)),
            Notation::A1Bottom => lettered(column, self.side - row),
            Notation::A1Top => lettered(column, row + 1),
            Notation::A1Row => lettered(row, column + 1),
        };
        spelled.unwrap_or_else(|| (cell + first).to_string())
    }

    fn numbered(self, number: Number) -> Move {
        let Some(number) = number else { return Move::Padding };
        index(number, self.first_cell, self.side * self.side).map_or(Move::OffBoard, Move::Cell)
    }

    /// `first` is the number of the top row and of the left column.
    fn placed(self, row: Number, column: Number, first: u8) -> Move {
        match [row, column].map(|number| index(number?, first, self.side)) {
            [Some(row), Some(column)] => Move::Cell(row * self.side + column),
            _ if row.or(column).is_none() => Move::Padding,
            _ => Move::OffBoard,
        }
    }

    /// The move that two numbers make, in the order in which they are written.
    pub fn paired(self, first: Number, second: Number) -> Move {
        let (row, column) = if self.notation == Notation::ColRow { (second, first) } else { (first, second) };
        self.placed(row, column, self.first_cell)
    }

    fn lettered(self, text: &[u8]) -> Option<(Move, usize)> {
        let (letter, rest) = text.split_first().filter(|(letter, _)| letter.is_ascii_alphabetic())?;
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (letter, number) =
            (Some(i64::from(letter.to_ascii_lowercase() - b'a') + 1), value(&rest[..digits])?);
        let found = match self.notation {
            Notation::A1Row => self.placed(letter, Some(number), 1),
            Notation::A1Top => self.placed(Some(number), letter, 1),
            _ => self.placed(Some(self.side as i64 + 1 - number), letter, 1),
        };
        Some((found, 1 + digits))
    }

    fn pair(self, text: &[u8]) -> Option<(Move, usize)> {
        if text.starts_with(b"{") {
            return self.object(text);
        }
        let bracketed = in_brackets(&text[..text.len().min(LONGEST_MOVE)])
            .filter(|(inner, _)| !text[inner.clone()].trim_ascii().is_empty());
        bracketed.and_then(|(inner, length)| Some((self.parse(&text[inner])?, length))).or_else(|| {
            let (first, end) = number(text)?;
            let divider = *text.get(end).filter(|byte| b",-".contains(byte))?;
            let rest = text[end + 1..].trim_ascii_start();
            let (second, length) = number(rest)?;
            let is_spaced = end + 1 + rest.len() < text.len();
            // `0,0,1,1` and `0, 0, 1, 1` do not show where their pairs end, but `0, 0; 1, 1` does.
            let is_clear = match rest[length..] {
                [] | [b';', ..] => true,
                [next, b'0'..=b'9', ..] if next == divider => false,
                _ => !is_spaced,
            };
            is_clear.then(|| (self.paired(first, second), text.len() - rest.len() + length))
        })
    }

    /// `1, 1` or `1 1`, which is a pair only where it stands alone.
    fn spaced_pair(self, text: &[u8]) -> Option<Move> {
        let (first, end) =
            number(text).filter(|_| matches!(self.notation, Notation::RowCol | Notation::ColRow))?;
        let rest = text[end..].trim_ascii_start();
        let rest = rest.strip_prefix(b",").unwrap_or(rest).trim_ascii_start();
        let (second, length) = number(rest).filter(|_| end + rest.len() < text.len())?;
        (length == rest.len()).then(|| self.paired(first, second))
    }

    fn object(self, text: &[u8]) -> Option<(Move, usize)> {
        let Extent::Length(length) = extent(text) else { return None };
        let under = |names: &[&str]| {
            let is_named = |key: Field<'_>| {
                let key = in_quotes(key.text).map_or(key.text, |(inner, _)| inner.trim_ascii());
                names.iter().any(|name| name.as_bytes().eq_ignore_ascii_case(key))
            };
            let mut values = entries(Field::bare(&text[..length], 0)).filter(|&(key, _)| is_named(key));
            let value = values.next().filter(|_| values.next().is_none())?.1.text;
            number(value).filter(|&(_, length)| length == value.len()).map(|(number, _)| number)
        };
        let (row, column) =
            under(&["row"]).zip(under(&["col", "column"])).or_else(|| under(&["y"]).zip(under(&["x"])))?;
        Some((self.placed(row, column, self.first_cell), length))
    }
}

/// `number` counted from 0 and not from `first`, if that is below `count`.
fn index(number: i64, first: u8, count: usize) -> Option<usize> {
    usize::try_from(number.saturating_sub(first.into())).ok().filter(|&index| index < count)
}

/// The number or the padding that `text` starts with, and its length.
fn number(text: &[u8]) -> Option<(Number, usize)> {
    let whole =
        |inner: &[u8]| number(inner).filter(|&(_, length)| length == inner.len()).map(|(number, _)| number);
    if let Some((inner, length)) = in_quotes(text) {
        return Some((whole(inner.trim_ascii())?, length));
    }
    let dashes = text.iter().take_while(|&&byte| byte == b'-').count();
    if dashes > 0 && !text.get(dashes).is_some_and(u8::is_ascii_alphanumeric) {
        return Some((None, dashes));
    }
    // A dash ends a number, unless it is a sign.
    let is_end = |at: usize| match text[at] {
        b'-' => at > 0 && !matches!(text[at - 1], b'e' | b'E'),
        b',' | b';' | b'"' | b'[' | b']' | b'(' | b')' | b'{' | b'}' | 0xc2 => true,
        byte => byte.is_ascii_whitespace(),
    };
    let word = &text[..(0..text.len()).find(|&at| is_end(at)).unwrap_or(text.len())];
    if text.get(word.len()) == Some(&b'(') && !word.is_empty() {
        let (inner, length) = in_brackets(&text[..text.len().min(LONGEST_MOVE)])?;
        return Some((whole(&text[inner])?, length));
    }
    match value(word) {
        Some(number) => Some((Some(number).filter(|&number| number != -1), word.len())),
        None => (is_missing(word) && (!word.is_empty() || text.is_empty())).then_some((None, word.len())),
    }
}

/// `4`, `+4`, `4.0` and `4e0` are 4. A number too large to hold is as far off any board as the largest.
fn value(word: &[u8]) -> Option<i64> {
    if (1..=9).contains(&word.len()) && word.iter().all(u8::is_ascii_digit) {
        return Some(word.iter().fold(0, |value, digit| 10 * value + i64::from(digit - b'0')));
    }
    let number: f64 = str::from_utf8(word).ok()?.parse().ok()?;
    (number.fract() == 0.0).then_some(number as i64)
}

/// What stands in the quotes that `text` starts with, and the length with them.
fn in_quotes(text: &[u8]) -> Option<(&[u8], usize)> {
    let rest = text.strip_prefix(b"\"")?;
    memchr::memchr(b'"', rest).map(|end| (&rest[..end], end + 2))
}

/// The same for brackets, which may follow a name, as in `np.int64(4)` and `array([1, 1], dtype=int8)`.
pub fn in_brackets(text: &[u8]) -> Option<(std::ops::Range<usize>, usize)> {
    let name = text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"._".contains(byte)).count();
    let is_call = text.get(name) == Some(&b'(') && is_wrapper(&text[..name]);
    let opening = if is_call { name } else { 0 };
    let closer = b"])}"[b"[({".iter().position(|bracket| Some(bracket) == text.get(opening))?];
    let mut depth = 0;
    let closing = memchr::memchr2_iter(text[opening], closer, text).find(|&at| {
        depth += if text[at] == closer { -1 } else { 1 };
        depth == 0
    })?;
    let keywords = is_call.then(|| memchr::memchr(b'=', &text[..closing])).flatten();
    let end = keywords.and_then(|first| memchr::memrchr(b',', &text[..first])).unwrap_or(closing);
    Some((opening + 1..end, closing + 1))
}

/// The names that Python and R print round numbers. `Error(5)` is no move, and R's `integer(0)` is none either.
pub(super) fn is_wrapper(name: &[u8]) -> bool {
    name.starts_with(b"np.")
        || [&b"array"[..], b"tensor", b"deque", b"list", b"c"]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_parses(notation: Notation, texts: &[&str], expected: Option<Move>) {
        for text in texts {
            assert_eq!(
                Spelling { notation, first_cell: 0, side: 3 }.parse(text.as_bytes()),
                expected,
                "{text}"
            );
        }
    }

    #[test]
    fn each_spelling_of_the_top_right_cell() {
        let cell = Some(Move::Cell(2));
        assert_parses(Notation::Cell, &["2", " 2.0", "+2", "2.000e+00", "\"2\"", "np.int64(2)"], cell);
        let pairs = ["0,2", "0-2", "(0, 2)", "[0 2]", "0, 2", "[\"0\",\"2\"]", "array([0, 2], dtype=int8)"];
        assert_parses(Notation::RowCol, &pairs, cell);
        assert_parses(
            Notation::ColRow,
            &["2,0", r#"{"row":0,"column":2}"#, r#"{"x":2,"y":0,"by":{"x":1}}"#],
            cell,
        );
        assert_parses(Notation::A1Bottom, &["c3", "C3"], cell);
        assert_parses(Notation::A1Top, &["c1"], cell);
        assert_parses(Notation::A1Row, &["a3"], cell);
    }

    #[test]
    fn a_spelled_cell_is_parsed_as_itself() {
        for (&(_, notation), first_cell) in Notation::NAMED.iter().flat_map(|named| [(named, 0), (named, 1)])
        {
            let spelling = Spelling { notation, first_cell, side: 15 };
            assert!(
                (0..225)
                    .all(|cell| spelling.parse(spelling.spell(cell).as_bytes()) == Some(Move::Cell(cell)))
            );
        }
    }

    #[test]
    fn a_column_past_the_edge_does_not_wrap_into_the_next_row() {
        assert_parses(
            Notation::RowCol,
            &["0,3", "1,-1", "-2-0", "1,99999999999999999999"],
            Some(Move::OffBoard),
        );
        assert_parses(Notation::A1Bottom, &["d2", "a0", "a4", "a99999999999999999999"], Some(Move::OffBoard));
        assert_parses(Notation::Cell, &["9", "-2", "1e30"], Some(Move::OffBoard));
    }

    #[test]
    fn padding_is_the_same_in_every_notation() {
        for notation in [Notation::Cell, Notation::RowCol, Notation::A1Top] {
            assert_parses(
                notation,
                &["", "-1", "-1.0", "---", "NA", "nan", "?", "\"\""],
                Some(Move::Padding),
            );
        }
        assert_parses(Notation::RowCol, &["[-1,-1]", "(None, None)"], Some(Move::Padding));
    }

    #[test]
    fn other_text_is_no_move() {
        assert_parses(Notation::Cell, &["4.5", "inf", "b2", "1-1", "4 0", "[4]", "pass"], None);
        assert_parses(
            Notation::RowCol,
            &["4", "[]", "[1,1", "1,1,1", r#"{"row":1}"#, r#"{"x":1,"x":2,"y":0}"#],
            None,
        );
        assert_parses(Notation::A1Bottom, &["b", "2b", "b2.0", "bb2"], None);
    }
}
