//! Splits a line into fields. A CSV library would not take `"x", "o"`, nor runs of spaces.

use memchr::memchr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Byte(u8),
    /// The line is one field.
    None,
    Spaces,
}

impl Separator {
    /// In the order in which they are tried.
    pub const ALL: [Self; 5] =
        [Self::Byte(b','), Self::Byte(b';'), Self::Byte(b'\t'), Self::None, Self::Spaces];

    pub fn for_new_column(self) -> u8 {
        match self {
            Self::Byte(byte) => byte,
            Self::None => b',',
            Self::Spaces => b' ',
        }
    }

    pub fn split(self, line: &[u8]) -> Fields<'_> {
        Fields { separator: self, line, next: Some(0) }
    }

    #[inline]
    fn ends_field(self, byte: u8) -> bool {
        match self {
            Self::Byte(separator) => byte == separator,
            Self::None => false,
            Self::Spaces => byte == b' ' || byte == b'\t',
        }
    }
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// Without its quotes, if it has any. A doubled quote stays doubled: it is no cell either way.
    pub text: &'a [u8],
    /// Where `text` starts in the line.
    pub offset: usize,
    /// It opens a quote that the line does not close.
    pub is_unclosed: bool,
}

pub struct Fields<'a> {
    separator: Separator,
    line: &'a [u8],
    next: Option<usize>,
}

impl<'a> Iterator for Fields<'a> {
    type Item = Field<'a>;

    #[inline]
    fn next(&mut self) -> Option<Field<'a>> {
        let (line, separator) = (self.line, self.separator);
        let skip = |from: usize, skipped: &dyn Fn(u8) -> bool| {
            from + line[from..].iter().take_while(|&&byte| skipped(byte)).count()
        };
        let mut start = self.next.take()?;
        if separator == Separator::Spaces {
            start =
                Some(skip(start, &|byte| separator.ends_field(byte))).filter(|&start| start < line.len())?;
        }
        let first = skip(start, &|byte| byte == b' ');
        let closing = match line.get(first) {
            Some(b'"') => match closing_quote(line, first + 1) {
                None => return Some(Field { text: &line[first..], offset: first, is_unclosed: true }),
                closing => closing,
            },
            _ => None,
        };
        let end = skip(closing.unwrap_or(start), &|byte| !separator.ends_field(byte));
        self.next = (end < line.len()).then_some(end + 1);
        let inside = closing.filter(|closing| line[closing + 1..end].trim_ascii().is_empty());
        let text = inside.map_or(start..end, |closing| first + 1..closing);
        Some(Field { offset: text.start, text: &line[text], is_unclosed: false })
    }
}

fn closing_quote(line: &[u8], mut from: usize) -> Option<usize> {
    loop {
        let quote = from + memchr(b'"', &line[from..])?;
        if line.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}
