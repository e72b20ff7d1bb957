//! Cuts a record's fields into moves: one list in one field, or a move in each of several.

use std::borrow::Cow;
use std::ops::Range;

use super::spelling::{Move, Spelling, in_brackets};
use crate::missing::is_missing;
use crate::options::Notation;
use crate::read::dataset::{Field, Quoting};

/// The fields that hold a game's moves, in the order of play.
pub trait MoveFields<'a>: Iterator<Item = (Field<'a>, Quoting)> + Clone {}
impl<'a, I: Iterator<Item = (Field<'a>, Quoting)> + Clone> MoveFields<'a> for I {}

/// A move, or `None` for text that is no move; and where it stands in the record.
pub type Item = (Option<Move>, Range<usize>);

impl Spelling {
    /// Visits the items of one list, or with `is_run` the one item of each field, until `visit` fails.
    pub fn each_item<'a, E>(
        self,
        mut fields: impl MoveFields<'a>,
        is_run: bool,
        mut visit: impl FnMut(Item) -> Result<(), E>,
    ) -> Result<(), E> {
        fields.try_for_each(|(field, quoting)| {
            let text = with_json_quotes(field.trimmed().text, quoting);
            let field = Field::bare(&text, field.trimmed().offset);
            if is_run {
                visit((self.parse(&text), field.inner()))
            } else {
                self.each_in_list(field, &mut visit)
            }
        })
    }

    /// The one move in a field's text, which may have Python's quotes.
    pub fn parse_field(self, text: &[u8]) -> Option<Move> {
        self.parse(&with_json_quotes(text, Quoting::Single))
    }

    fn each_in_list<E>(
        self,
        field: Field<'_>,
        visit: &mut impl FnMut(Item) -> Result<(), E>,
    ) -> Result<(), E> {
        if is_missing(field.text) {
            return visit((None, field.inner()));
        } else if self.has_joined_digits(field.text) {
            return field.characters().try_for_each(|digit| visit((self.parse(digit.text), digit.inner())));
        } else if matches!(self.notation, Notation::RowCol | Notation::ColRow)
            && let only @ Some(_) = self.parse(field.text)
        {
            return visit((only, field.inner()));
        }
        let list = without_brackets(field);
        let (text, mut at, mut has_item) = (list.text, 0, false);
        // NumPy prints `[4. 0.]`. Without the brackets such a number counts the turns, as in `1. 4 0 2. 8`.
        let counts_turns = |item: &[u8]| item.ends_with(b".") && text.len() == field.text.len();
        while at < text.len() {
            match text[at..] {
                [b',' | b';', ..] if has_item => (at, has_item) = (at + 1, false),
                // Nothing stands between two commas.
                [b',' | b';', ..] => {
                    visit((Some(Move::Padding), list.part(at..at).inner()))?;
                    at += 1;
                }
                [0xc2, 0xa0, ..] => at += 2,
                [byte, ..] if byte.is_ascii_whitespace() => at += 1,
                _ => {
                    let rest = &text[at..];
                    let found = self
                        .leading(rest)
                        .filter(|&(_, length)| self.may_end(rest, length) && !counts_turns(&rest[..length]));
                    let length = found.map_or_else(|| word_length(rest), |(_, length)| length);
                    visit((found.map(|(found, _)| found), list.part(at..at + length).inner()))?;
                    (at, has_item) = (at + length, true);
                }
            }
        }
        Ok(())
    }

    /// Whether a field is a game such as `40821`, perhaps padded with dashes.
    pub fn has_joined_digits(self, text: &[u8]) -> bool {
        let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.notation == Notation::Cell && self.side <= 3 && text[digits..].iter().all(|&byte| byte == b'-')
    }

    /// Letters and brackets need no divider, but `1-2` is no list of numbers.
    fn may_end(self, text: &[u8], length: usize) -> bool {
        self.notation.has_letters()
            || b"])}".contains(&text[length - 1])
            || text.get(length).is_none_or(is_divider)
    }
}

/// 0xc2 starts a no-break space.
fn is_divider(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b',' | b';' | 0xc2)
}

/// How much of `text` to show as the item that is no move.
fn word_length(text: &[u8]) -> usize {
    let word = || 1 + text[1..].iter().take_while(|byte| !is_divider(byte)).count();
    in_brackets(&text[..text.len().min(256)]).map_or_else(word, |(_, length)| length)
}

/// A list less the brackets round all of it, and less a wrapper such as `array(...)` round those.
fn without_brackets(list: Field<'_>) -> Field<'_> {
    fn inside(list: Field<'_>) -> Field<'_> {
        let brackets = in_brackets(list.text).filter(|&(_, length)| length == list.text.len());
        brackets.map_or(list, |(inner, _)| list.part(inner).trimmed())
    }
    let has_wrapper = list.text.first().is_some_and(u8::is_ascii_alphabetic);
    inside(if has_wrapper { inside(list) } else { list })
}

/// Turns CSV's `""`, Python's `'` and the `\"` of JSON inside a string into `"`, and a written line end or tab
/// into spaces. Spaces fill the room that is left, so that every offset holds.
fn with_json_quotes(text: &[u8], quoting: Quoting) -> Cow<'_, [u8]> {
    let Some(first) = memchr::memchr3(b'"', b'\'', b'\\', text) else { return text.into() };
    let quote = memchr::memchr2(b'"', b'\'', text);
    let is_single = quote.is_some_and(|at| text[at] == b'\'');
    let is_escaped = quote.is_some_and(|at| text[..at].ends_with(b"\\"));
    let (mut copy, mut at) = (text.to_vec(), first);
    while at < text.len() {
        let replacement: &[u8] = match text[at..] {
            [b'"', b'"', ..] if quoting == Quoting::Doubled => b" \"",
            [b'\\', b'"' | b'\'', ..] if is_escaped => b" \"",
            [b'\\', b'n' | b'r' | b't', ..] => b"  ",
            [b'\\', _, ..] => &text[at..at + 2],
            [b'\'', ..] if is_single => b"\"",
            _ => &text[at..=at],
        };
        copy[at..at + replacement.len()].copy_from_slice(replacement);
        at += replacement.len();
    }
    copy.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each cell's number, `!` for one off the board, `-` for padding, and other text in quotes.
    fn items(notation: Notation, text: &str, quoting: Quoting) -> String {
        let (spelling, mut items) = (Spelling { notation, first_cell: 0, side: 3 }, String::new());
        let fields = [(Field::bare(text.as_bytes(), 0), quoting)].into_iter();
        _ = spelling.each_item(fields, false, |(found, place)| {
            items += &match found {
                Some(Move::Cell(cell)) => cell.to_string(),
                Some(Move::OffBoard) => "!".into(),
                Some(Move::Padding) => "-".into(),
                None => format!("`{}`", &text[place]),
            };
            found.map(drop).ok_or(())
        });
        items
    }

    #[track_caller]
    fn assert_items(notation: Notation, texts: &[&str], expected: &str) {
        texts.iter().for_each(|text| assert_eq!(items(notation, text, Quoting::Single), expected, "{text}"));
    }

    #[test]
    fn each_way_to_write_a_list() {
        let numbers =
            ["0 4 2", "042", "0;4;2", "[0, 4, 2]", "(0,4,2,)", "{0,4,2}", "[0. 4.\n 2.]", r"0\n4\t2"];
        assert_items(Notation::Cell, &numbers, "042");
        assert_items(
            Notation::Cell,
            &["array([0, 4, 2], dtype=int8)", "c(0, 4, 2)", "['0', '4', '2']"],
            "042",
        );
        let pairs = [
            "0,0 1,1 0,2",
            "0-0,1-1,0-2",
            "0,0;1,1;0,2",
            "0, 0; 1, 1; 0, 2",
            "(0,0)(1,1)(0,2)",
            "[[0 0]\n [1 1]\n [0 2]]",
        ];
        assert_items(Notation::RowCol, &pairs, "042");
        assert_items(Notation::RowCol, &["[{'row': 0, 'col': 0}, {'row': 1, 'col': 1}]"], "04");
        assert_items(
            Notation::A1Top,
            &["a1b2c1", "A1 B2 C1", r#"["a1","b2","c1"]"#, r#"[\"a1\",\"b2\",\"c1\"]"#],
            "042",
        );
        assert_eq!(items(Notation::RowCol, r#"[{""x"":2,""y"":0,""by"":""""}]"#, Quoting::Doubled), "2");
    }

    #[test]
    fn two_numbers_are_one_move_only_among_pairs() {
        assert_items(Notation::Cell, &["0,2", "[0, 2]"], "02");
        assert_items(Notation::RowCol, &["0,2", "[0, 2]", "[[0, 2]]"], "2");
        assert_items(Notation::RowCol, &["0,2,1,1"], "`0`");
    }

    #[test]
    fn padding_and_the_empty_list() {
        assert_items(Notation::Cell, &["4,-1,-1", "4--", "[4, None, NaN]", "4,,,"], "4--");
        assert_items(Notation::Cell, &["4,,8"], "4-8");
        assert_items(Notation::RowCol, &["[]", "[ ]", "array([], dtype=int64)"], "");
    }

    #[test]
    fn what_is_no_move_is_shown_whole() {
        assert_items(Notation::Cell, &["4 1-2 0"], "4`1-2`");
        assert_items(Notation::Cell, &["[4, [1, 2], 0]"], "4`[1, 2]`");
        assert_items(Notation::Cell, &["[4, 0"], "`[4`");
        assert_items(Notation::Cell, &["NA"], "`NA`");
        assert_items(Notation::Cell, &["Error(5)"], "`Error(5)`");
        assert_items(Notation::Cell, &["integer(0)"], "`integer(0)`");
        assert_items(Notation::Cell, &["1. 4 0 2. 8"], "`1.`");
    }
}
