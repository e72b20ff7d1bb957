//! Cuts a table into records and fields, with RFC 4180's quoting. A CSV library would not take
//! `"x", "o"` or runs of spaces, and could not recover from a stray quote.

use super::forms::{Field, Quoting, are_single_bytes};
use super::reading::Dialect;
use super::records::{Rest, Taken, TextEnd};
use crate::options::Separator::{self, Byte, Spaces};
use crate::simd::{count_nearby, find_nearby};
use crate::text::without_line_end;

/// Those that are inferred, in the order in which they are tried.
pub const SEPARATORS: [Separator; 6] =
    [Byte(b','), Byte(b';'), Byte(b'\t'), Separator::None, Spaces, Byte(b'|')];

impl Dialect {
    pub fn csv(separator: Separator) -> Self {
        Self { separator, is_arff: false }
    }

    pub fn split(self, record: &[u8]) -> Fields<'_> {
        Fields { dialect: self, record, next: Some(0), unclosed: None }
    }

    #[inline(always)]
    fn ends_field(self, byte: u8) -> bool {
        match self.separator {
            Byte(separator) => byte == separator,
            Separator::None => false,
            Spaces => byte == b' ' || byte == b'\t',
        }
    }

    fn closing_quote(self, text: &[u8], opening: usize) -> Option<usize> {
        let (quote, mut at) = (text[opening], opening + 1);
        loop {
            at = find_nearby(text, at, [quote, if self.is_arff { b'\\' } else { quote }])?;
            if text[at] == quote && text.get(at + 1) != Some(&quote) {
                return Some(at);
            }
            at += 2;
        }
    }

    /// The next record with its line end, or `None` if that takes more of the input.
    ///
    /// It goes on past its first line only if its quotes close at the ends of fields, and it then has
    /// `width` fields. Otherwise a stray quote would swallow rows.
    #[inline]
    pub fn record(self, rest: Rest<'_>, width: Option<usize>) -> Option<Taken> {
        match find_nearby(rest.text, 0, *b"\n\"") {
            Some(end) if rest.text[end] == b'\n' => Some(Taken { bytes: end + 1, lines: 1 }),
            Some(quote) => Some(rest.first(self.quoted_record(rest, quote, width)?)),
            None => Some(Taken { bytes: rest.line_end(rest.text.len())?, lines: 0 }),
        }
    }

    fn quoted_record(self, rest: Rest<'_>, first_quote: usize, width: Option<usize>) -> Option<usize> {
        let (text, first_line) = (rest.text, rest.line_end(first_quote)?);
        let (mut next, mut end, mut fields) = (Some(0), first_line, 0);
        // The fields before the first quote need only be counted.
        if let (Byte(separator), false) = (self.separator, self.is_arff) {
            let bare = &text[..first_quote];
            let from = bare.iter().rposition(|&byte| byte == separator).map_or(0, |end| end + 1);
            (next, fields) = (Some(from), count_nearby(text, from, separator));
        }
        loop {
            let mut split = Fields { next, ..self.split(without_line_end(&text[..end])) };
            fields += split.count_rest();
            let is_too_wide = width.is_some_and(|width| fields > width);
            let Some(opening) = split.unclosed.filter(|_| !is_too_wide) else {
                let is_whole = split.unclosed.is_none() && width.is_none_or(|width| fields == width);
                let is_cut_off = rest.ending == TextEnd::Limit && !text[..end].ends_with(b"\n");
                return Some(if is_whole && !is_cut_off { end } else { first_line });
            };
            let Some(closing) = self.closing_quote(text, opening) else {
                return (rest.ending != TextEnd::Cut).then_some(first_line);
            };
            end = rest.line_end(closing)?;
            let after = &without_line_end(&text[..end])[closing + 1..];
            let padding = after.iter().take_while(|&&byte| !self.ends_field(byte)).count();
            if !after[..padding].iter().all(u8::is_ascii_whitespace) {
                return Some(first_line);
            }
            next = (padding < after.len()).then_some(closing + padding + 2);
        }
    }
}

#[derive(Clone)]
pub struct Fields<'a> {
    dialect: Dialect,
    record: &'a [u8],
    next: Option<usize>,
    /// Where a quote opens that the record does not close. Its field is the last.
    pub unclosed: Option<usize>,
}

impl<'a> Iterator for Fields<'a> {
    /// A doubled quote stays doubled, so that offsets hold.
    type Item = (Field<'a>, Quoting);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (record, dialect) = (self.record, self.dialect);
        let mut start = self.next.take()?;
        if dialect.separator == Spaces {
            start += record[start..].iter().position(|&byte| !dialect.ends_field(byte))?;
        }
        if matches!(record.get(start), Some(b' ' | b'"' | b'\''))
            && let Some(quoted) = self.quoted(start)
        {
            return Some(quoted);
        }
        Some((self.up_to_separator(start, start), Quoting::Single))
    }
}

impl<'a> Fields<'a> {
    /// Passes the fields that are left, and says how many those are.
    #[inline(always)]
    pub fn count_rest(&mut self) -> usize {
        let mut count = 0;
        while self.next().is_some() {
            count += 1;
        }
        count
    }

    /// The next `count` fields and the separators between them, if each is one byte with no quotes.
    #[inline(always)]
    pub fn take_bytes(&mut self, count: usize) -> Option<Field<'a>> {
        let (start, dialect) = (self.next?, self.dialect);
        let end = start + 2 * count - 1;
        let text = self.record.get(start..end).filter(|text| are_single_bytes(text, dialect.separator))?;
        self.record.get(end).is_none_or(|&byte| dialect.ends_field(byte)).then(|| {
            self.next = (end < self.record.len()).then_some(end + 1);
            Field::bare(text, start)
        })
    }

    #[inline(always)]
    fn up_to_separator(&mut self, start: usize, from: usize) -> Field<'a> {
        let end = match self.dialect.separator {
            Byte(separator) => find_nearby(self.record, from, [separator]),
            Separator::None => None,
            Spaces => find_nearby(self.record, from, *b" \t"),
        };
        self.next = end.map(|end| end + 1);
        Field::bare(&self.record[start..end.unwrap_or(self.record.len())], start)
    }

    /// Inlined, since a call would keep the fields' state in memory for rows with no quotes too.
    #[inline(always)]
    fn quoted(&mut self, start: usize) -> Option<(Field<'a>, Quoting)> {
        let record = self.record;
        let opening = start + record[start..].iter().position(|&byte| byte != b' ')?;
        if record[opening] != b'"' && !(self.dialect.is_arff && record[opening] == b'\'') {
            return None;
        }
        let Some(closing) = self.dialect.closing_quote(record, opening) else {
            self.unclosed = Some(opening);
            return Some((Field::bare(&record[opening..], opening), Quoting::Single));
        };
        let field = self.up_to_separator(start, closing);
        let after = &field.text[closing - start..];
        let quoting = if record[opening] == b'"' { Quoting::Doubled } else { Quoting::Single };
        let inner = (field.inside(opening + 1 - start, after.len()), quoting);
        Some(if after[1..].trim_ascii().is_empty() { inner } else { (field, Quoting::Single) })
    }
}
