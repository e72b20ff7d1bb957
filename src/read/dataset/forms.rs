//! The ways in which one field, or one line of a grid, is cut into cells.
//!
//! | form | example |
//! |---|---|
//! | characters | `XXXOO....` |
//! | rows | `xxx/oo./...` |
//! | a list of cells, of rows or of lists | `[1, 0, -1, ...]`, `["XXX", "OO ", "   "]`, `x,b,o,...` |

use std::ops::Range;

use super::alphabet::{Alphabet, Traits, trim};
use crate::options::Separator;
use crate::text::{characters, first_character};

/// A stretch of a record that may be a cell, a row or a board.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// Without its quotes, if it has any.
    pub text: &'a [u8],
    /// Where `text` starts in the record.
    pub offset: usize,
    /// How many bytes of quotes and padding lie before and after it.
    pub margins: (usize, usize),
}

impl<'a> Field<'a> {
    #[inline]
    pub fn bare(text: &'a [u8], offset: usize) -> Self {
        Self { text, offset, margins: (0, 0) }
    }

    #[inline]
    pub fn part(self, range: Range<usize>) -> Self {
        Self::bare(&self.text[range.clone()], self.offset + range.start)
    }

    /// The field less `before` and `after` bytes, which join its margins.
    pub fn inside(self, before: usize, after: usize) -> Self {
        let margins = (self.margins.0 + before, self.margins.1 + after);
        Self { margins, ..self.part(before..self.text.len() - after) }
    }

    pub fn trimmed(self) -> Self {
        let rest = self.text.trim_ascii_start();
        self.inside(self.text.len() - rest.len(), rest.len() - rest.trim_ascii_end().len())
    }

    /// `None` and `null` are blank where they have no quotes, unless the alphabet names them.
    pub fn blank_if_null(self, alphabet: &Alphabet) -> Self {
        let is_null = matches!(self.text, b"None" | b"null") && self.margins == (0, 0);
        if is_null && !alphabet.traits(self.text).is(Traits::WRITTEN) {
            self.inside(self.text.len(), 0)
        } else {
            self
        }
    }

    pub fn inner(self) -> Range<usize> {
        self.offset..self.offset + self.text.len()
    }

    pub fn outer(self) -> Range<usize> {
        self.offset - self.margins.0..self.inner().end + self.margins.1
    }

    #[inline]
    pub fn characters(self) -> impl Iterator<Item = Self> {
        let mut at = 0;
        std::iter::from_fn(move || {
            let length =
                if self.text.get(at)?.is_ascii() { 1 } else { first_character(&self.text[at..]).len() };
            at += length;
            Some(self.part(at - length..at))
        })
    }

    /// The parts between dividers. `divider` gives the length of the one that a text starts with, or 0.
    fn split(self, divider: impl Fn(&[u8]) -> usize + Clone) -> impl Iterator<Item = Self> + Clone {
        let mut next = Some(0);
        std::iter::from_fn(move || {
            let start = next?;
            let end = (start..self.text.len()).find(|&at| divider(&self.text[at..]) > 0);
            next = end.map(|end| end + divider(&self.text[end..]));
            Some(self.part(start..end.unwrap_or(self.text.len())))
        })
    }

    /// Visits the cells of a row, and counts them. Spaces after `side` characters are padding.
    pub fn cells(self, separator: Separator, side: usize, mut visit: impl FnMut(Self)) -> usize {
        let visit = |cell: &Self| visit(*cell);
        match separator {
            Separator::Byte(byte) => self.split(|text| usize::from(text[0] == byte)).inspect(visit).count(),
            Separator::Spaces => {
                let words = self.split(|text| usize::from(matches!(text[0], b' ' | b'\t')));
                words.filter(|word| !word.text.is_empty()).inspect(visit).count()
            }
            Separator::None => {
                let length = characters(self.text.trim_ascii_end()).max(side);
                self.characters().take(length).inspect(visit).count()
            }
        }
    }

    /// Its rows, if it has dividers and no brackets. A divider may also end the last row.
    pub fn rows(self) -> Option<impl Iterator<Item = Self> + Clone> {
        let row_end = |text: &[u8]| match text {
            [b'\\', b'r', b'\\', b'n', ..] => 4,
            [b'\r', b'\n', ..] | [b'\\', b'n', ..] => 2,
            [b'\n' | b'/', ..] => 1,
            _ => 0,
        };
        let has_row_end = (0..self.text.len()).any(|at| row_end(&self.text[at..]) > 0);
        let divider =
            move |text: &[u8]| if has_row_end { row_end(text) } else { usize::from(text[0] == b'|') };
        let is_divided = has_row_end || self.text.contains(&b'|');
        let (first, last) = (self.offset, self.inner().end);
        let is_row = move |row: &Self| !row.text.is_empty() || row.offset != first && row.offset != last;
        (is_divided && !self.text.contains(&b'[')).then(|| self.split(divider).filter(is_row))
    }
}

/// How a row of `side` cells divides them.
pub fn separator_of(row: Field<'_>, side: usize) -> Separator {
    match b"|,;".iter().find(|divider| row.text.contains(divider)) {
        Some(&byte) => Separator::Byte(byte),
        None if characters(row.text.trim_ascii_end()) > side && trim(row.text).contains(&b' ') => {
            Separator::Spaces
        }
        None => Separator::None,
    }
}

/// Whether a line is drawn with dashes, as `---+---` and `|:--|--:|` are.
pub fn is_rule(line: &[u8]) -> bool {
    line.iter().all(|byte| b"-=+|:,; \t".contains(byte)) && line.iter().any(|byte| b"-=".contains(byte))
}

/// How a double quote is written inside a field. The value is its length in bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Single = 1,
    Doubled = 2,
}

/// The shape of a list, by which a ragged or an unclosed one is told.
#[derive(Default)]
pub struct List {
    pub items: usize,
    /// The different numbers of items that pairs of brackets hold, up to four of them.
    pub lengths: Vec<usize>,
    /// A bracket or a quote that has no partner.
    pub unmatched: Option<usize>,
}

/// Visits the items of a list, as Python, NumPy and JSON print one. Commas or spaces divide them.
pub fn list<'a>(field: Field<'a>, quoting: Quoting, mut visit: impl FnMut(Field<'a>)) -> List {
    const DEEPEST: usize = 8;
    let (text, mut list) = (field.text, List::default());
    // For each open bracket, its place and the number of items before it.
    let (mut open, mut depth) = ([(0, 0); DEEPEST], 0);
    let (mut at, mut has_item, mut after_comma) = (0, false, false);
    while at <= text.len() && list.unmatched.is_none() {
        let next = text.get(at).copied();
        let (mut item, mut end) = (None, at + 1);
        match next {
            Some(b' ' | b'\t' | b'\r' | b'\n') => {}
            Some(b'[' | b'(') if depth < DEEPEST => {
                open[depth] = (at, list.items);
                depth += 1;
                (has_item, after_comma) = (false, false);
            }
            Some(b',' | b';' | b']' | b')') | None => {
                let is_comma = matches!(next, Some(b',' | b';'));
                item = (!has_item && (is_comma || after_comma)).then(|| field.part(at..at));
                (has_item, after_comma) = (!is_comma, is_comma);
            }
            Some(_) => match word(field, at, quoting) {
                Some(word) => {
                    end = word.outer().end - field.offset;
                    // `array(`, `np.int64(` and `dtype=int8` only wrap the items.
                    let is_wrapper = text.get(end) == Some(&b'(') || word.text.starts_with(b"dtype=");
                    item = (!is_wrapper).then_some(word);
                    has_item = true;
                }
                None => list.unmatched = Some(field.offset + at),
            },
        }
        list.items += item.map(&mut visit).iter().count();
        match next {
            Some(b']' | b')') if depth == 0 => list.unmatched = Some(field.offset + at),
            Some(b']' | b')') => {
                depth -= 1;
                let length = list.items - open[depth].1;
                if list.lengths.len() < 4 && !list.lengths.contains(&length) {
                    list.lengths.push(length);
                }
            }
            None if depth > 0 => list.unmatched = Some(field.offset + open[depth - 1].0),
            _ => {}
        }
        at = end;
    }
    list
}

/// The item that starts at `start`, or `None` if it is malformed.
fn word(field: Field<'_>, start: usize, quoting: Quoting) -> Option<Field<'_>> {
    let text = &field.text[start..];
    let (opening, closing) = match text {
        [b'"', ..] => (quoting as usize, quoting as usize),
        [b'\'', ..] => (1, 1),
        [b'b', b'\'', ..] => (2, 1),
        _ => {
            let length = text.iter().position(|byte| b" \t\r\n,;[]()".contains(byte)).unwrap_or(text.len());
            return (length > 0).then(|| field.part(start..start + length));
        }
    };
    let quote = *text.get(opening - 1)?;
    let length = opening + text[opening..].iter().position(|&byte| byte == quote)? + closing;
    (length <= text.len()).then(|| field.part(start..start + length).inside(opening, closing))
}
