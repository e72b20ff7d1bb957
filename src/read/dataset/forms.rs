//! The ways in which one field, or one line of a grid, is cut into cells.
//!
//! | form | example |
//! |---|---|
//! | characters | `XXXOO....` |
//! | rows | `xxx/oo./...` |
//! | a list of cells, of rows or of lists | `[1, 0, -1, ...]`, `["XXX", "OO ", "   "]`, `x,b,o,...` |

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::alphabet::{Alphabet, Traits, trim};
use crate::options::Separator;
use crate::simd::{Kernel, find_nearby};
use crate::text::{ByteSet, characters, first_character};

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
    #[inline]
    pub fn inside(self, before: usize, after: usize) -> Self {
        let margins = (self.margins.0 + before, self.margins.1 + after);
        Self { margins, ..self.part(before..self.text.len() - after) }
    }

    pub fn trimmed(self) -> Self {
        let rest = self.text.trim_ascii_start();
        self.inside(self.text.len() - rest.len(), rest.len() - rest.trim_ascii_end().len())
    }

    /// `None` and `null` are blank where they have no quotes, unless the alphabet names them.
    #[inline(always)]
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

    /// The parts between dividers. Each divider starts with one of the `firsts`. `divider` gives the length of the one
    /// that a text starts with, or 0.
    #[inline]
    fn split<const N: usize>(
        self,
        firsts: [u8; N],
        divider: impl Fn(&[u8]) -> usize + Clone,
    ) -> impl Iterator<Item = Self> + Clone {
        let mut next = Some(0);
        std::iter::from_fn(move || {
            let (start, mut from) = (next?, next.take()?);
            while let Some(end) = find_nearby(self.text, from, firsts) {
                match divider(&self.text[end..]) {
                    0 => from = end + 1,
                    length => {
                        next = Some(end + length);
                        return Some(self.part(start..end));
                    }
                }
            }
            Some(self.part(start..self.text.len()))
        })
    }

    /// Visits the cells of a row, and counts them. Spaces after `side` characters are padding.
    pub fn cells(self, separator: Separator, side: usize, mut visit: impl FnMut(Self)) -> usize {
        let visit = |cell: &Self| visit(*cell);
        match separator {
            Separator::Byte(byte) => self.split([byte], |_| 1).inspect(visit).count(),
            Separator::Spaces => {
                let words = self.split(*b" \t", |_| 1);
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
        if find_nearby(self.text, 0, *b"[").is_some() {
            return None;
        }
        let has_row_end = self.split(*b"\\\r\n/", row_end).nth(1).is_some();
        let firsts = if has_row_end { *b"\\\r\n/" } else { *b"||||" };
        let divider = move |text: &[u8]| if has_row_end { row_end(text) } else { 1 };
        let (first, last) = (self.offset, self.inner().end);
        let is_row = move |row: &Self| !row.text.is_empty() || row.offset != first && row.offset != last;
        (has_row_end || self.text.contains(&b'|')).then(|| self.split(firsts, divider).filter(is_row))
    }
}

/// Whether `text`, whose length is odd, is nine fields or more of one byte each, with no quotes, as in `x,o,b,…`.
#[inline(always)]
pub fn are_single_bytes(text: &[u8], separator: Separator) -> bool {
    let separator = match separator {
        Separator::Byte(byte) => byte,
        Separator::Spaces => b' ',
        Separator::None => return false,
    };
    // `gaps` has a bit for each of the sixteen bytes that should divide.
    let fits = |bytes: &[u8; 16], gaps: u64| {
        let bytes = u8x16::load_array_ref(Kernel::baseline_token(), bytes);
        let odd = bytes.simd_eq(b'"') | bytes.simd_eq(b'\'') | bytes.simd_eq(b'\t');
        bytes.simd_eq(separator).to_bitmask() == gaps && odd.to_bitmask() & !gaps == 0
    };
    text.last_chunk().is_some_and(|last| fits(last, 0x5555))
        && text.as_chunks().0.iter().all(|bytes| fits(bytes, 0xaaaa))
}

/// How a row of `side` cells divides them.
pub fn separator_of(row: Field<'_>, side: usize) -> Separator {
    if row.text.len() <= side && find_nearby(row.text, 0, *b"|,;").is_none() {
        return Separator::None;
    }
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
    line.iter().all(|byte| matches!(byte, b'-' | b'=' | b'+' | b'|' | b':' | b',' | b';' | b' ' | b'\t'))
        && line.iter().any(|byte| matches!(byte, b'-' | b'='))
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
    pub lengths: [Option<usize>; 4],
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
    loop {
        let next = text.get(at).copied();
        match next {
            Some(b' ' | b'\t' | b'\r' | b'\n') => {}
            Some(b'[' | b'(') if depth < DEEPEST => {
                open[depth] = (at, list.items);
                depth += 1;
                (has_item, after_comma) = (false, false);
            }
            Some(b',' | b';' | b']' | b')') | None => {
                let is_comma = matches!(next, Some(b',' | b';'));
                if !has_item && (is_comma || after_comma) {
                    visit(field.part(at..at));
                    list.items += 1;
                }
                (has_item, after_comma) = (!is_comma, is_comma);
                match (next, depth) {
                    _ if is_comma => {}
                    (None, 0) => return list,
                    (None, _) => return List { unmatched: Some(field.offset + open[depth - 1].0), ..list },
                    (_, 0) => return List { unmatched: Some(field.offset + at), ..list },
                    _ => {
                        depth -= 1;
                        let length = Some(list.items - open[depth].1);
                        let place =
                            list.lengths.iter_mut().find(|known| known.is_none() || **known == length);
                        place.into_iter().for_each(|known| *known = length);
                    }
                }
            }
            Some(_) => {
                let Some(word) = word(field, at, quoting) else {
                    return List { unmatched: Some(field.offset + at), ..list };
                };
                (at, has_item) = (word.outer().end - field.offset, true);
                // `array(`, `np.int64(` and `dtype=int8` only wrap the items.
                if text.get(at) != Some(&b'(') && !word.text.starts_with(b"dtype=") {
                    visit(word);
                    list.items += 1;
                }
                // The usual gap is passed at once.
                if text[at..].starts_with(b", ") {
                    (at, has_item, after_comma) = (at + 2, false, true);
                }
                continue;
            }
        }
        at += 1;
    }
}

/// The item that starts at `start`, or `None` if it is malformed.
#[inline(always)]
fn word(field: Field<'_>, start: usize, quoting: Quoting) -> Option<Field<'_>> {
    let text = &field.text[start..];
    let (opening, closing) = match text {
        [b'"', ..] => (quoting as usize, quoting as usize),
        [b'\'', ..] => (1, 1),
        [b'b', b'\'', ..] => (2, 1),
        _ => {
            static ENDS_WORD: ByteSet = ByteSet::of(b" \t\r\n,;[]()");
            let length = text.iter().position(|&byte| ENDS_WORD.has(byte)).unwrap_or(text.len());
            return (length > 0).then(|| field.part(start..start + length));
        }
    };
    let quote = *text.get(opening - 1)?;
    let length = opening + text[opening..].iter().position(|&byte| byte == quote)? + closing;
    (length <= text.len()).then(|| field.part(start..start + length).inside(opening, closing))
}
