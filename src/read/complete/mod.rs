//! The Complete format: a count, then nine cells per game.
//!
//! A worker cannot know where in a game its block starts, and need not: it turns pieces of the
//! block into bit strings, a bit per cell. Linking joins those, and hands any piece that is not
//! clean, or whose words do not line up with the games, to the forgiving parser.

mod bits;
mod faults;
mod kernel;
mod parser;
mod render;

use std::mem;
use std::ops::Range;

use memchr::{memchr, memrchr};

use super::batch;
use super::{Batch, Format};
use crate::rules::complete::Rules;
use crate::simd::{Kernel, PREFETCH_DISTANCE, prefetch_ahead, vectorize};
use kernel::Piece;
use parser::{Found, Parser, is_separator};
pub use render::Games;

/// What one bad word can send to the forgiving parser. A multiple of the kernel's widest step.
const PIECE: usize = 8 << 10;

/// A line shorter than this is never split between two parts, so a fault can show all of it.
const SHORT_LINE: usize = 256;

pub struct Complete {
    pub kernel: Kernel,
    pub rules: Rules,
    pub has_count: bool,
}

#[derive(Default)]
pub struct Scan {
    /// The short line that straddles the cut, or the start of a long one.
    joined_line: Vec<u8>,
    /// The block less its first and last short line.
    body: Range<usize>,
    /// The body's pieces. Only the first `piece_count` are in use.
    pieces: Vec<Piece>,
    piece_count: usize,
    /// The games that end in the joined line and in the body, and the parser as it was before each.
    parts: [(Found, Parser); 2],
}

pub struct Carry {
    parser: Parser,
    unfinished_line: Vec<u8>,
}

impl Format for Complete {
    type Scan = Scan;
    type Carry = Carry;

    fn start(&self) -> Carry {
        Carry { parser: Parser::new(self.has_count), unfinished_line: Vec::new() }
    }

    fn scan(&self, block: &[u8], scan: &mut Scan) {
        let near_start = block.len().min(SHORT_LINE);
        let start = memchr(b'\n', &block[..near_start]).map_or(near_start, |end| end + 1);
        let near_end = block.len().saturating_sub(SHORT_LINE).max(start.saturating_sub(1));
        let end = memrchr(b'\n', &block[near_end..]).map_or(block.len(), |end| near_end + end + 1);
        scan.body = start..end;
        scan.piece_count = 0;
        if !self.kernel.is_plain() {
            self.scan_pieces(&block[start..end], scan);
        }
    }

    fn link(&self, carry: &mut Carry, block: &[u8], scan: &mut Scan) {
        let Carry { parser, unfinished_line } = carry;
        let [(joined, before_joined), (body, before_body)] = &mut scan.parts;

        unfinished_line.extend_from_slice(&block[..scan.body.start]);
        let is_ready =
            unfinished_line.ends_with(b"\n") || unfinished_line.len() >= SHORT_LINE || block.is_empty();
        scan.joined_line = if is_ready {
            mem::replace(unfinished_line, block[scan.body.end..].to_vec())
        } else {
            Vec::new()
        };
        *before_joined = parser.clone();
        joined.clear(parser);
        parser.read(&scan.joined_line, 0..scan.joined_line.len(), joined);
        if block.is_empty() {
            parser.finish(&scan.joined_line, joined);
        }

        *before_body = parser.clone();
        body.clear(parser);
        let (text, mut at) = (&block[scan.body.clone()], 0);
        let mut pieces = &scan.pieces[..scan.piece_count];
        while let Some(first) = pieces.first() {
            parser.read(text, at..first.range.start, body);
            let (adopted, end) = parser.adopt(pieces, text, first.range.start, body);
            (pieces, at) = (&pieces[adopted.max(1)..], end);
        }
        parser.read(text, at..text.len(), body);
    }

    fn batches<'a>(&'a self, block: &'a [u8], scan: &'a Scan) -> Vec<Batch<'a>> {
        let batch = |((found, parser), text): (&'a (Found, Parser), &'a [u8])| {
            let games = Games { format: self, found, parser, text, ends_input: block.is_empty() };
            Batch::new(found.first_game, found.len(), &found.notes, batch::Games::Complete(games))
        };
        scan.parts.iter().zip([&scan.joined_line, &block[scan.body.clone()]]).map(batch).collect()
    }
}

impl Complete {
    /// Pieces start and end just after a separator, so no word is split between two.
    fn scan_pieces(&self, text: &[u8], scan: &mut Scan) {
        let after_separator =
            |from: usize| text[from..].iter().position(|&byte| is_separator(byte)).map(|at| from + at + 1);
        let last_end = text.iter().rposition(|&byte| is_separator(byte)).map_or(0, |at| at + 1);
        let mut start = after_separator(0).unwrap_or(0);
        while start < last_end {
            let end = after_separator((start + PIECE).min(last_end) - 1).unwrap_or(last_end);
            if scan.piece_count == scan.pieces.len() {
                scan.pieces.push(Piece::default());
            }
            let piece = &mut scan.pieces[scan.piece_count];
            let is_clean = vectorize!(self.kernel, simd => {
                // The next piece's end is looked for before the kernel has come near it.
                prefetch_ahead(simd, text, end + PIECE - PREFETCH_DISTANCE - 1);
                prefetch_ahead(simd, text, end + PIECE - PREFETCH_DISTANCE + 63);
                piece.scan(simd, text, start..end)
            });
            scan.piece_count += usize::from(is_clean);
            start = end;
        }
    }
}
