//! Looks ahead in a stream without losing any of it.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr};

use super::ByteStream;

/// A run of whitespace that is longer than this is counted instead of held.
const LONG_BLANK: usize = 1 << 20;

/// A reader that holds what has been looked at, and gives it out again when it is read.
pub struct Peek<'a> {
    reader: ByteStream<'a>,
    held: Vec<u8>,
    /// How much of `held` has been given out, and how much before that has been freed.
    given: usize,
    freed: usize,
    gaps: VecDeque<Gap>,
    ended: bool,
    /// A failure waits until the bytes before it have been read.
    failure: Option<io::Error>,
}

/// Whitespace taken out of `held`. It comes back as line ends and spaces, so positions hold.
struct Gap {
    at: usize,
    lines: u64,
    spaces: u64,
    widest_line: u64,
}

impl<'a> Peek<'a> {
    pub(super) fn new(reader: ByteStream<'a>) -> Self {
        Self {
            reader,
            held: Vec::new(),
            given: 0,
            freed: 0,
            gaps: VecDeque::new(),
            ended: false,
            failure: None,
        }
    }

    pub fn held(&self) -> &[u8] {
        &self.held
    }

    /// Holds more of the stream, waiting for no more than one read. False at its end.
    pub fn more(&mut self) -> bool {
        if self.ended {
            return false;
        }
        let start = self.held.len();
        self.held.resize(start + start.clamp(4 << 10, 256 << 10), 0);
        let length = read_once(&mut self.reader, &mut self.held[start..]).unwrap_or_else(|failure| {
            self.failure = Some(failure);
            0
        });
        self.held.truncate(start + length);
        self.ended = length == 0;
        !self.ended
    }

    /// What stopped the look-ahead, if it was not the end of the stream.
    pub fn take_failure(&mut self) -> Option<io::Error> {
        self.failure.take()
    }

    /// Reads no further than it takes to tell, so that a slow pipe is not waited for.
    pub fn starts_with(&mut self, prefix: &[u8]) -> bool {
        while self.held.len() < prefix.len() && prefix.starts_with(&self.held) && self.more() {}
        self.held.starts_with(prefix)
    }

    pub(super) fn discard(&mut self, length: usize) {
        self.held.drain(..length);
    }

    /// The offset that `search` finds from `start` on, if that is before `limit` and the end.
    pub fn find(
        &mut self,
        start: usize,
        limit: usize,
        search: impl Fn(&[u8]) -> Option<usize>,
    ) -> Option<usize> {
        let mut from = start;
        loop {
            let end = self.held.len().min(limit);
            if let Some(offset) = search(self.held.get(from..end).unwrap_or_default()) {
                return Some(from + offset);
            }
            from = from.max(end);
            if end == limit || !self.more() {
                return None;
            }
        }
    }

    /// The line that starts at `start`, with its line end, cut off after `longest` bytes.
    pub fn line(&mut self, start: usize, longest: usize) -> Option<Range<usize>> {
        let end = self.find(start, start + longest, |text| memchr(b'\n', text));
        let end = end.map_or(self.held.len().min(start + longest), |end| end + 1);
        (start < end).then_some(start..end)
    }

    /// The offset of the next byte that is not whitespace. However far that is, memory is bounded.
    pub fn skip_blank(&mut self, start: usize) -> Option<usize> {
        loop {
            let limit = start + 2 * LONG_BLANK;
            let found =
                self.find(start, limit, |text| text.iter().position(|byte| !byte.is_ascii_whitespace()));
            if found.is_some() || self.held.len() < limit {
                return found;
            }
            self.fold(start..start + LONG_BLANK);
        }
    }

    fn fold(&mut self, blank: Range<usize>) {
        if self.gaps.back().is_none_or(|gap| gap.at != blank.start) {
            self.gaps.push_back(Gap { at: blank.start, lines: 0, spaces: 0, widest_line: 0 });
        }
        let Some(gap) = self.gaps.back_mut() else { return };
        let text = &self.held[blank.clone()];
        let widest = text.split(|&byte| byte == b'\n').map(<[u8]>::len).max().unwrap_or(0);
        gap.widest_line = gap.widest_line.max(widest as u64);
        gap.lines += memchr_iter(b'\n', text).count() as u64;
        gap.spaces = match memrchr(b'\n', text) {
            Some(last) => (text.len() - last - 1) as u64,
            None => gap.spaces + text.len() as u64,
        };
        self.held.drain(blank);
    }

    /// The longest line whose whitespace was not kept exactly.
    pub fn widest_folded_line(&self) -> u64 {
        self.gaps.iter().map(|gap| gap.widest_line).max().unwrap_or(0)
    }

    /// The number, from 1, of the line that holds the byte at `offset`.
    pub fn line_number(&self, offset: usize) -> u64 {
        let folded: u64 = self.gaps.iter().filter(|gap| gap.at <= offset).map(|gap| gap.lines).sum();
        1 + folded + memchr_iter(b'\n', &self.held[..offset]).count() as u64
    }

    /// Gives out held bytes, or none when they are used up.
    fn replay(&mut self, buffer: &mut [u8]) -> usize {
        while let Some(gap) = self.gaps.front_mut().filter(|gap| gap.at == self.freed + self.given) {
            let (left, byte) = if gap.lines > 0 { (&mut gap.lines, b'\n') } else { (&mut gap.spaces, b' ') };
            let length = (*left).min(buffer.len() as u64) as usize;
            if length > 0 {
                *left -= length as u64;
                buffer[..length].fill(byte);
                return length;
            }
            self.gaps.pop_front();
        }
        let end = self.gaps.front().map_or(self.held.len(), |gap| gap.at - self.freed);
        let length = buffer.len().min(end - self.given);
        buffer[..length].copy_from_slice(&self.held[self.given..][..length]);
        self.given += length;
        // A table's sample can be half of the memory budget, so it is freed as it goes.
        if self.given > 0 && self.given >= self.held.len() / 4 {
            self.held.drain(..self.given);
            self.held.shrink_to_fit();
            self.freed += std::mem::take(&mut self.given);
        }
        length
    }
}

impl Read for Peek<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        match self.replay(buffer) {
            0 if self.ended => self.failure.take().map_or(Ok(0), Err),
            0 => read_once(&mut self.reader, buffer),
            length => Ok(length),
        }
    }
}

fn read_once(reader: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match reader.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}
