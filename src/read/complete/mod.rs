//! The Complete format: a count, then nine cells per game.
//!
//! A worker cannot know where in a game its block starts, and need not: it turns pieces of the
//! block into bit strings, a bit per cell. Linking joins those, and hands any piece that is not
//! clean, or whose words do not line up with the games, to the forgiving parser.

mod faults;
mod found;
mod kernel;
mod parser;
mod word;

use std::mem;
use std::ops::Range;

use memchr::{memchr, memrchr};

use super::format::Format;
use crate::batch::{Batch, Lines, Store};
use crate::options::InputFormat;
use crate::rules::complete::Rules;
use crate::simd::{Kernel, PREFETCH_DISTANCE, prefetch_ahead, vectorize};
use found::Found;
use kernel::{Piece, SMALLEST_PIECE};
use parser::Parser;
use word::{SHORT_LINE, is_separator};

/// What one word in the wrong place can send to the forgiving parser. A multiple of the kernel's widest step.
const PIECE: usize = 8 << 10;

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
    /// The games that end in the joined line and in the body.
    parts: [Section; 2],
}

#[derive(Default)]
struct Section {
    found: Found,
    parser_before: Parser,
    ends_input: bool,
}

impl Section {
    fn restart(&mut self, parser: &Parser, ends_input: bool) -> &mut Found {
        self.parser_before = parser.clone();
        self.ends_input = ends_input;
        self.found.clear(parser.games);
        &mut self.found
    }
}

impl Lines for Section {
    /// The fast path does not keep each game's line, so the text is read again: by arithmetic where it
    /// is canonical, and elsewhere by the forgiving parser.
    fn of_games(&self, text: &[u8]) -> Vec<u64> {
        let mut parser = self.parser_before.clone();
        let mut found = Found { lines: Some(Vec::new()), ..Found::default() };
        let (mut piece, mut at) = (Piece::default(), 0);
        while at < text.len() {
            let start = memchr(b'\n', &text[at..]).map_or(text.len(), |end| at + end + 1);
            parser.read(text, at..start, &mut found);
            let length =
                piece.scan_canonical(Kernel::scalar_token(), &text[start..text.len().min(start + PIECE)]);
            piece.place(text, start..start + length);
            let may_adopt = length > 0 && self.found.fast_bytes.total() > 0;
            at = if may_adopt {
                parser.adopt(std::slice::from_ref(&piece), text, start, &mut found).1
            } else {
                start
            };
        }
        if self.ends_input {
            parser.finish(text, &mut found);
        }
        found.lines.unwrap_or_default()
    }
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
        let [joined, body] = &mut scan.parts;

        unfinished_line.extend_from_slice(&block[..scan.body.start]);
        let is_ready =
            unfinished_line.ends_with(b"\n") || unfinished_line.len() >= SHORT_LINE || block.is_empty();
        scan.joined_line = if is_ready {
            mem::replace(unfinished_line, block[scan.body.end..].to_vec())
        } else {
            Vec::new()
        };
        let joined = joined.restart(parser, block.is_empty());
        parser.read(&scan.joined_line, 0..scan.joined_line.len(), joined);
        if block.is_empty() {
            parser.finish(&scan.joined_line, joined);
        }

        let body = body.restart(parser, false);
        let text = &block[scan.body.clone()];
        let mut at = 0;
        let mut pieces = &scan.pieces[..scan.piece_count];
        while let Some(first) = pieces.first() {
            parser.read(text, at..first.range.start, body);
            let (adopted, end) = parser.adopt(pieces, text, first.range.start, body);
            pieces = &pieces[adopted.max(1)..];
            at = end;
        }
        parser.read(text, at..text.len(), body);
    }

    fn batches<'a>(&'a self, block: &'a [u8], scan: &'a Scan) -> Vec<Batch<'a>> {
        let batch = |(part, text): (&'a Section, &'a [u8])| Batch {
            format: InputFormat::Complete,
            first_game: part.found.first_game,
            len: part.found.len(),
            invalid: part.found.notes.invalid,
            account: part.found.notes.account,
            notes: &part.found.notes.list,
            store: Store::Full(&part.found.boards, self.rules),
            text,
            fast_bytes: part.found.fast_bytes,
            lines: part,
            shape: None,
            kernel: self.kernel,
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
        let mut follows_piece = true;
        while start < last_end {
            let end = after_separator((start + PIECE).min(last_end) - 1).unwrap_or(last_end);
            if scan.piece_count == scan.pieces.len() {
                scan.pieces.push(Piece::default());
            }
            let piece = &mut scan.pieces[scan.piece_count];
            let stop = vectorize!(self.kernel, simd => {
                // The next piece's end is looked for before the kernel has come near it.
                prefetch_ahead(simd, text, end + PIECE - PREFETCH_DISTANCE - 1);
                prefetch_ahead(simd, text, end + PIECE - PREFETCH_DISTANCE + 63);
                piece.scan(simd, text, start..end)
            });
            scan.piece_count += usize::from(!piece.range.is_empty());
            // A bad word is stepped over. Where they come thick, more is, since each try has its cost.
            let is_thick = piece.range.is_empty() && !follows_piece;
            follows_piece = !piece.range.is_empty();
            start = match piece.range.end {
                end if end == stop && follows_piece => end,
                _ => after_separator((stop + if is_thick { SMALLEST_PIECE } else { 0 }).min(last_end - 1))
                    .unwrap_or(last_end),
            };
        }
    }
}
