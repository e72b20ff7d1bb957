//! The first rows of a table, from which its layout is worked out.

use std::ops::Range;

use super::alphabet::Alphabet;
use crate::error::Fault;
use crate::input::{MAX_LINE, Peek};
use crate::read::lines::{is_too_long, line_too_long};
use crate::text::without_line_end;

const ROWS: usize = 1000;
const BYTES: usize = 32 << 20;

pub struct Sample<'a, 'r> {
    start: &'a Peek<'r>,
    /// The rows that hold more than separators.
    rows: Vec<Range<usize>>,
}

impl<'a, 'r> Sample<'a, 'r> {
    pub fn gather(start: &'a mut Peek<'r>, alphabet: &Alphabet) -> Result<Self, Fault> {
        let (mut rows, mut at) = (Vec::new(), 0);
        while rows.len() < ROWS && at < BYTES {
            let longest = (MAX_LINE + 16).min(BYTES - at);
            let Some(line) = start.line(at, longest) else { break };
            let text = &start.held()[line.clone()];
            let is_cut_off = text.len() == longest && !text.ends_with(b"\n");
            if is_too_long(text) && rows.is_empty() {
                return Err(line_too_long(start.line_number(at), text));
            } else if is_too_long(text) || is_cut_off {
                break;
            }
            if !alphabet.is_comment(text) && !text.iter().all(|byte| b",;\" \t\r\n".contains(byte)) {
                rows.push(line.clone());
            }
            at = line.end;
        }
        Ok(Self { start, rows })
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there may be rows that it does not show.
    pub fn is_full(&self) -> bool {
        self.rows.len() == ROWS
    }

    pub fn rows(&self) -> impl Iterator<Item = &'a [u8]> {
        self.rows.iter().map(|row| without_line_end(&self.start.held()[row.clone()]))
    }

    /// Every line up to the last row, with its offset.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &'a [u8])> {
        let text = &self.start.held()[..self.rows.last().map_or(0, |row| row.end)];
        text.split_inclusive(|&byte| byte == b'\n').scan(0, |next, line| {
            *next += line.len();
            Some((*next - line.len(), without_line_end(line)))
        })
    }

    pub fn line_number(&self, offset: usize) -> u64 {
        self.start.line_number(offset)
    }

    /// A fault that shows the line at `offset`.
    pub fn fault_at(&self, offset: usize, message: impl Into<String>) -> Fault {
        let line = self.start.held()[offset..].split(|&byte| byte == b'\n').next().unwrap_or_default();
        Fault::in_line(self.line_number(offset), without_line_end(line), 0, message)
    }

    /// A fault that shows the first row, or failing that the first line.
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        self.fault_at(self.rows.first().map_or(0, |row| row.start), message)
    }
}
