//! Cuts a solver's output into one answer per game, whatever it holds, in bounded memory.

use memchr::{memchr, memchr_iter, memrchr};

use super::boundary::{Boundary, is_like_verdict};
use super::form::Form;
use crate::error::Error;
use crate::input::{Block, Blocks, Input, MAX_LINE};

/// Blank lines at the end are ignored, but an endless stream of them must end too.
const MAX_BLANK_ENDING: u64 = 1 << 30;

/// How much of any extra output is kept to be shown.
const EXTRA_SHOWN: usize = 1024;

/// How much stray text may stand before a verdict that has no board.
const MAX_STRAY: usize = 1024;

#[derive(Clone, Copy)]
pub struct Answer<'a> {
    pub text: &'a [u8],
    /// Whether nothing follows it.
    pub ends_output: bool,
}

pub struct Answers<'a> {
    bytes: OutputBytes<'a>,
    exact: bool,
    /// The line ends that have been read.
    lines: u64,
    answer: Vec<u8>,
}

impl<'a> Answers<'a> {
    pub fn new(output: Input<'a>, exact: bool, block_size: usize, may_map: bool) -> Self {
        let blocks = if exact { output } else { output.decoded() }.blocks(block_size, 1, may_map);
        let bytes = OutputBytes {
            blocks,
            block: None,
            at: 0,
            put_back: Vec::new(),
            put_back_at: 0,
            is_abandoned: false,
        };
        Self { bytes, exact, lines: 0, answer: Vec::new() }
    }

    /// The line where the next answer starts.
    pub fn line(&self) -> u64 {
        self.lines + 1
    }

    /// Skips `text`, which has `lines` line ends, if those very bytes come next.
    pub fn skip_if_next(&mut self, text: &[u8], lines: u64) -> Result<bool, Error> {
        let mut matched = 0;
        while matched < text.len() {
            let next = self.bytes.peek()?;
            let length = next.len().min(text.len() - matched);
            if length == 0 || next[..length] != text[matched..matched + length] {
                self.bytes.put_back(&text[..matched]);
                return Ok(false);
            }
            self.bytes.consume(length);
            matched += length;
        }
        self.lines += lines;
        Ok(true)
    }

    /// The output that stands for the answer `expected`. It is empty at the output's end. After an
    /// answer that never ends, the rest of the output is given up on.
    pub fn next(&mut self, expected: &[u8], form: Form) -> Result<Answer<'_>, Error> {
        self.answer.clear();
        let verdict_start = memrchr(b'\n', &expected[..expected.len() - 1]).map_or(0, |end| end + 1);
        let mut boundary = Boundary::new(&expected[..verdict_start]);
        let length = loop {
            let line_start = self.answer.len();
            self.read_line()?;
            let line = &self.answer[line_start..];
            let end = match form {
                _ if self.bytes.is_abandoned => Some(self.answer.len()),
                Form::Board => boundary.after_line(&self.answer, line_start),
                // Stray text belongs to the verdict after it, if that is the right one.
                Form::Verdict if !line.is_empty() && !is_like_verdict(line) => None,
                Form::Verdict if line_start > 0 && line.trim_ascii() != expected.trim_ascii() => {
                    memchr(b'\n', &self.answer).map(|end| end + 1).or(Some(line_start))
                }
                Form::Verdict | Form::Line | Form::Name => Some(self.answer.len()),
            };
            let is_endless = form == Form::Verdict && line_start > MAX_STRAY;
            if let Some(end) =
                end.or_else(|| memchr(b'\n', &self.answer).map(|end| end + 1).filter(|_| is_endless))
            {
                break end;
            }
        };
        self.bytes.put_back(&self.answer[length..]);
        self.answer.truncate(length);
        self.lines += memchr_iter(b'\n', &self.answer).count() as u64;
        Ok(Answer { ends_output: self.bytes.peek()?.is_empty(), text: &self.answer })
    }

    fn read_line(&mut self) -> Result<(), Error> {
        loop {
            let next = self.bytes.peek()?;
            let line_end = memchr(b'\n', next);
            let length = line_end.map_or(next.len(), |end| end + 1);
            self.answer.extend_from_slice(&next[..length]);
            self.bytes.consume(length);
            if self.answer.len() > MAX_LINE {
                self.bytes.is_abandoned = true;
                self.answer.extend_from_slice("…".as_bytes());
            }
            if length == 0 || line_end.is_some() || self.bytes.is_abandoned {
                return Ok(());
            }
        }
    }

    /// The line and the start of any output after the last answer.
    pub fn extra(&mut self) -> Result<Option<(u64, Vec<u8>)>, Error> {
        let mut skipped = 0;
        loop {
            let next = self.bytes.peek()?;
            let may_skip = !self.exact && skipped < MAX_BLANK_ENDING;
            let blank = if may_skip { next.len() - next.trim_ascii_start().len() } else { 0 };
            self.lines += memchr_iter(b'\n', &next[..blank]).count() as u64;
            if blank < next.len() {
                // One line only, since how much more has arrived depends on timing.
                self.bytes.consume(blank);
                return Ok(Some((self.lines + 1, self.bytes.start_of_line(EXTRA_SHOWN)?)));
            } else if blank == 0 {
                return Ok(None);
            }
            self.bytes.consume(blank);
            skipped += blank as u64;
        }
    }

    /// Wrong answers from a damaged stream or a shrunken file are not the solver's.
    pub fn rule_out_damage(&mut self) -> Result<(), Error> {
        self.bytes.blocks.hidden_failure().map_or(Ok(()), Err)
    }
}

/// The output's bytes, with a way to put some back.
struct OutputBytes<'a> {
    blocks: Blocks<'a>,
    block: Option<Block>,
    at: usize,
    put_back: Vec<u8>,
    put_back_at: usize,
    is_abandoned: bool,
}

impl OutputBytes<'_> {
    /// Some of the next bytes, or none at the end.
    #[inline]
    fn peek(&mut self) -> Result<&[u8], Error> {
        if self.is_abandoned {
            return Ok(&[]);
        }
        if self.put_back_at < self.put_back.len() {
            return Ok(&self.put_back[self.put_back_at..]);
        }
        if self.block.as_ref().is_none_or(|block| self.at == block.len()) {
            self.block = None;
            self.at = 0;
            self.blocks.go_parallel();
            self.block = self.blocks.claim(|| false).map(|claim| claim?.fetch()).transpose()?;
        }
        Ok(self.block.as_ref().map_or(&[], |block| &block[self.at..]))
    }

    /// `length` is at most that of the last [`Self::peek`].
    #[inline]
    fn consume(&mut self, length: usize) {
        *if self.put_back_at < self.put_back.len() { &mut self.put_back_at } else { &mut self.at } += length;
    }

    fn put_back(&mut self, bytes: &[u8]) {
        // Bytes that have only just been taken are mostly still there.
        if self.put_back_at == self.put_back.len()
            && self.block.as_ref().is_some_and(|block| block[..self.at].ends_with(bytes))
        {
            self.at -= bytes.len();
        } else if self.put_back[..self.put_back_at].ends_with(bytes) {
            self.put_back_at -= bytes.len();
        } else {
            self.put_back.splice(..self.put_back_at, bytes.iter().copied());
            self.put_back_at = 0;
        }
    }

    fn start_of_line(&mut self, longest: usize) -> Result<Vec<u8>, Error> {
        let mut line = Vec::new();
        while line.len() < longest && !line.ends_with(b"\n") {
            let Some(&byte) = self.peek()?.first() else { break };
            line.push(byte);
            self.consume(1);
        }
        Ok(line)
    }
}
