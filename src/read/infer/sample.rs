//! The first lines of a table or a grid, from which its reading is worked out.

use memchr::memchr_iter;

use crate::error::Fault;
use crate::input::{MAX_LINE, Peek};
use crate::read::dataset::{Dialect, Rest, TextEnd};
use crate::read::lines::{is_too_long, line_too_long};
use crate::text::without_line_end;

pub const SAMPLE_ROWS: usize = 1000;
pub const SAMPLE_BYTES: usize = 32 << 20;

pub struct Sample<'a, 'r> {
    start: &'a Peek<'r>,
    /// Whole lines, from the input's start.
    pub text: &'a [u8],
    /// Where the header starts that the user named. What lies above it is not looked at.
    pub from: usize,
    pub comment_signs: &'a [u8],
    /// Whether there may be rows that it does not show.
    pub is_full: bool,
}

/// A line or a row of the sample, without its line end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Record<'a> {
    pub offset: usize,
    pub text: &'a [u8],
}

impl Record<'_> {
    pub fn range(&self) -> std::ops::Range<usize> {
        self.offset..self.offset + self.text.len()
    }
}

impl<'a, 'r> Sample<'a, 'r> {
    /// Comments, lines of only separators and lines above the `header` do not count towards its size.
    pub fn gather(
        start: &'a mut Peek<'r>,
        comment_signs: &'a [u8],
        header: Option<u64>,
    ) -> Result<Self, Fault> {
        let (mut rows, mut from, mut end, mut counted, mut is_in_quotes) = (0, 0, 0, 0, false);
        let mut above = header.map_or(0, |line| line.saturating_sub(start.line_number(0)));
        // The sample should end outside quotes, or its last record's lines would be taken for rows. It may grow
        // to three times its size for that, which covers the largest board in one quoted field.
        while rows < SAMPLE_ROWS * if is_in_quotes { 3 } else { 1 } && end < SAMPLE_BYTES {
            let longest = (MAX_LINE + 16).min(SAMPLE_BYTES - end);
            let Some(line) = start.line(end, longest) else { break };
            let text = &start.held()[line.clone()];
            let is_cut_off = text.len() == longest && !text.ends_with(b"\n");
            if is_too_long(text) && rows == 0 {
                return Err(line_too_long(start.line_number(end), text));
            } else if is_too_long(text) || is_cut_off {
                break;
            }
            rows += usize::from(above == 0 && !comment_signs.contains(&text[0]) && !is_bare(text));
            (from, end, above) = (if above > 0 { line.end } else { from }, line.end, above.saturating_sub(1));
            if rows >= SAMPLE_ROWS {
                is_in_quotes ^= memchr_iter(b'"', &start.held()[counted..end]).count() % 2 == 1;
                counted = end;
            }
        }
        if let Some(line) = header.filter(|_| from == end) {
            let message = format!("expected a header on line {line}, found no such line in the first 32 MiB");
            return Err(Fault::new(start.line_number(end), 1, message));
        }
        Ok(Self {
            start,
            text: &start.held()[..end],
            from,
            comment_signs,
            is_full: rows >= SAMPLE_ROWS || end >= MAX_LINE,
        })
    }

    pub fn lines(&self) -> impl Iterator<Item = Record<'a>> + Clone + use<'a> {
        self.text[self.from..].split_inclusive(|&byte| byte == b'\n').scan(self.from, |next, line| {
            *next += line.len();
            Some(Record { offset: *next - line.len(), text: without_line_end(line) })
        })
    }

    /// Its records, which may span lines if they then have `width` fields. A comment is always one line.
    pub fn records(&self, dialect: Dialect, width: Option<usize>) -> impl Iterator<Item = Record<'a>> {
        let (text, mut offset) = (self.text, self.from);
        std::iter::from_fn(move || {
            let rest = Rest::new(text.get(offset..).filter(|rest| !rest.is_empty())?, TextEnd::Input);
            let length = if self.is_comment(rest.text) {
                rest.line_end(0)
            } else {
                dialect.record(rest, width).map(|record| record.bytes)
            }?;
            offset += length;
            Some(Record { offset: offset - length, text: without_line_end(&rest.text[..length]) })
        })
    }

    pub fn is_comment(&self, line: &[u8]) -> bool {
        line.first().is_some_and(|first| self.comment_signs.contains(first))
    }

    pub fn line_number(&self, offset: usize) -> u64 {
        self.start.line_number(offset)
    }

    /// The same for offsets in rising order, in one pass.
    pub fn line_numbers(&self, offsets: impl Iterator<Item = usize>) -> impl Iterator<Item = u64> {
        offsets.scan((self.line_number(0), 0), |(line, counted), offset| {
            *line +=
                memchr_iter(b'\n', &self.text[std::mem::replace(counted, offset)..offset]).count() as u64;
            Some(*line)
        })
    }

    /// Whether blank lines that could be boards were too many to hold.
    pub fn lost_blank_rows(&self) -> bool {
        self.start.widest_folded_line() >= 8
    }

    /// A fault that shows the line at `offset`.
    pub fn fault(&self, offset: usize, message: impl Into<String>) -> Fault {
        fault_at(self.start, offset, message)
    }
}

/// A fault at an offset in what has been looked at, shown with its line.
pub fn fault_at(start: &Peek<'_>, offset: usize, message: impl Into<String>) -> Fault {
    let line_start = memchr::memrchr(b'\n', &start.held()[..offset]).map_or(0, |end| end + 1);
    Fault::in_record(start.line_number(offset), &start.held()[line_start..], offset - line_start, message)
}

/// Whether a line holds only separators.
#[inline]
pub fn is_bare(line: &[u8]) -> bool {
    line.iter().all(|byte| matches!(byte, b',' | b';' | b'"' | b' ' | b'\t' | b'\r' | b'\n'))
}

#[cfg(test)]
mod tests {
    use crate::read::infer::tests::assert_infers;

    #[test]
    fn it_does_not_end_inside_a_long_quoted_text() {
        let row = format!("7,XO.......,\"{}\"\n", "some words\n".repeat(100));
        assert_infers(&format!("id,board,text\n{}", row.repeat(40)), "--header 1 --columns 2.");
    }
}
