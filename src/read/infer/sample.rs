//! The first lines of a table or a grid, from which its layout is worked out.

use memchr::memchr_iter;

use crate::error::Fault;
use crate::input::{MAX_LINE, Peek};
use crate::read::lines::{is_too_long, line_too_long};

pub const SAMPLE_ROWS: usize = 1000;
pub const SAMPLE_BYTES: usize = 32 << 20;

pub struct Sample<'a, 'r> {
    start: &'a Peek<'r>,
    /// Whole lines.
    pub text: &'a [u8],
    /// Whether there may be rows that it does not show.
    pub is_full: bool,
}

impl<'a, 'r> Sample<'a, 'r> {
    /// Comments and lines of only separators do not count towards its size.
    pub fn gather(start: &'a mut Peek<'r>, comment_signs: &[u8]) -> Result<Self, Fault> {
        let (mut rows, mut end) = (0, 0);
        let mut wanted = SAMPLE_ROWS;
        while rows < wanted && end < SAMPLE_BYTES {
            let longest = (MAX_LINE + 16).min(SAMPLE_BYTES - end);
            let Some(line) = start.line(end, longest) else { break };
            let text = &start.held()[line.clone()];
            let is_cut_off = text.len() == longest && !text.ends_with(b"\n");
            if is_too_long(text) && rows == 0 {
                return Err(line_too_long(start.line_number(end), text));
            } else if is_too_long(text) || is_cut_off {
                break;
            }
            rows += usize::from(!comment_signs.contains(&text[0]) && !Self::is_bare(text));
            end = line.end;
            // The rows of the largest board may all stand in one quoted field.
            if rows == SAMPLE_ROWS && memchr_iter(b'"', &start.held()[..end]).count() % 2 == 1 {
                wanted = 3 * SAMPLE_ROWS;
            }
        }
        Ok(Self { start, text: &start.held()[..end], is_full: rows >= SAMPLE_ROWS || end >= MAX_LINE })
    }

    /// Whether a line holds only separators.
    #[inline]
    pub fn is_bare(line: &[u8]) -> bool {
        line.iter().all(|byte| matches!(byte, b',' | b';' | b'"' | b' ' | b'\t' | b'\r' | b'\n'))
    }

    /// Each line with its offset, and without its line end.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &'a [u8])> + Clone + use<'a> {
        self.text.split_inclusive(|&byte| byte == b'\n').scan(0, |next, line| {
            *next += line.len();
            Some((*next - line.len(), crate::text::without_line_end(line)))
        })
    }

    pub fn line_number(&self, offset: usize) -> u64 {
        self.start.line_number(offset)
    }

    /// Whether blank lines that could be boards were too many to hold.
    pub fn lost_blank_rows(&self) -> bool {
        self.start.widest_folded_line() >= 8
    }

    /// A fault that shows the line at `offset`.
    pub fn fault(&self, offset: usize, message: impl Into<String>) -> Fault {
        Fault::in_record(self.line_number(offset), &self.text[offset..], 0, message)
    }
}
