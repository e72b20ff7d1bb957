//! The Scaleable format: games of a header `n g` and `n` rows.

mod header;
mod kernel;
mod parser;

use memchr::{memchr, memrchr};

pub use header::Header;
pub use parser::is_row;

use super::lines::LineFormat;
use super::part::Part;
use crate::batch::{Store, TextBoards};
use crate::options::InputFormat;
use crate::output::Buffer;
use crate::simd::{Kernel, vectorize};
use parser::Parser;

pub struct Scaleable {
    pub kernel: Kernel,
}

impl LineFormat for Scaleable {
    type State = Parser;
    type Boards = TextBoards;

    const FORMAT: InputFormat = InputFormat::Scaleable;

    fn describe(&self) -> String {
        "Scaleable games".to_owned()
    }

    fn start(&self) -> Parser {
        Parser::at_start()
    }

    /// A header always starts a game, even in the middle of another.
    fn first_game(&self, text: &[u8]) -> usize {
        let mut from = 0;
        while let Some(digit) = text[from..].iter().position(u8::is_ascii_digit).map(|at| from + at) {
            let start = memrchr(b'\n', &text[..digit]).map_or(0, |end| end + 1);
            from = memchr(b'\n', &text[digit..]).map_or(text.len(), |end| digit + end + 1);
            if Header::parse(&text[start..from]).is_some() {
                return start;
            }
        }
        text.len()
    }

    fn tidied<'a>(&self, text: &'a [u8], copy: &'a mut Buffer) -> &'a [u8] {
        let has_crlf = memchr(b'\n', text).is_some_and(|end| text[..end].ends_with(b"\r"));
        if !has_crlf || self.kernel.is_plain() {
            return text;
        }
        vectorize!(self.kernel, simd => kernel::copy::without_crs(simd, text, copy));
        copy
    }

    fn allows_fresh_start(&self, _parser: &Parser) -> bool {
        true
    }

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

    fn read_line(&self, parser: &mut Parser, line: &[u8], _at: usize, out: &mut Part<TextBoards>) {
        parser.read_line(line, self.kernel, out);
    }

    fn end_game(&self, parser: &mut Parser, at_end_of_input: bool, out: &mut Part<TextBoards>) {
        parser.end_game(at_end_of_input, out);
    }

    fn store<'a>(&'a self, boards: &'a TextBoards) -> Store<'a> {
        Store::Text(boards)
    }
}
