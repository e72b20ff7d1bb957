//! The Scaleable format: games of a header `n g` and `n` rows.

mod blocks;
mod header;
mod kernel;
mod parser;

use memchr::{memchr, memrchr};

pub use header::Header;
pub use parser::is_row;

use super::part::Part;
use crate::batch::TextBoards;
use crate::output::Buffer;
use crate::simd::{Kernel, vectorize};
use parser::Parser;

pub struct Scaleable {
    pub kernel: Kernel,
}

impl Scaleable {
    fn read(&self, parser: &mut Parser, text: &[u8], out: &mut Part<TextBoards>) {
        let mut at = 0;
        while at < text.len() {
            if !self.kernel.is_plain() {
                at = self.read_tidy(parser, text, at, out);
            }
            let end = memchr(b'\n', &text[at..]).map_or(text.len(), |end| at + end + 1);
            if at < end {
                parser.read_line(&text[at..end], self.kernel, out);
                out.line += 1;
            }
            at = end;
        }
    }

    /// `text`, or a copy of it that reads the same and suits the fast path better.
    fn tidied<'a>(&self, text: &'a [u8], copy: &'a mut Buffer) -> &'a [u8] {
        let has_crlf = memchr(b'\n', text).is_some_and(|end| text[..end].ends_with(b"\r"));
        if !has_crlf || self.kernel.is_plain() {
            return text;
        }
        vectorize!(self.kernel, simd => kernel::copy::without_crs(simd, text, copy));
        copy
    }

    /// The fast path: reads as many games from `text[at]` on as it can, and returns where it stopped.
    fn read_tidy(&self, parser: &mut Parser, text: &[u8], at: usize, out: &mut Part<TextBoards>) -> usize {
        if parser.is_in_game() {
            return at;
        }
        let at = kernel::skip_empty_lines(text, at, out);
        if parser.is_between_games() {
            kernel::read_games(self.kernel, text, at, &mut parser.scratch, out)
        } else {
            at
        }
    }
}

/// Where the first header is in some whole lines. It starts a game even in the middle of another.
fn first_game(text: &[u8]) -> usize {
    let mut from = 0;
    while let Some(digit) = first_digit(&text[from..]).map(|at| from + at) {
        let start = memrchr(b'\n', &text[..digit]).map_or(0, |end| end + 1);
        from = memchr(b'\n', &text[digit..]).map_or(text.len(), |end| digit + end + 1);
        if Header::parse(&text[start..from]).is_some() {
            return start;
        }
    }
    text.len()
}

/// A large board fills whole blocks, so bytes are tested 64 at a time, in a loop that the compiler vectorises.
fn first_digit(text: &[u8]) -> Option<usize> {
    let has_digit = |chunk: &[u8]| chunk.iter().fold(false, |found, byte| found | byte.is_ascii_digit());
    let start = 64 * text.chunks(64).position(has_digit)?;
    Some(start + text[start..].iter().position(u8::is_ascii_digit)?)
}
