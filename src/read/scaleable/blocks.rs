//! The three steps for Scaleable files.
//!
//! A block has up to four parts: the rest of a line that began earlier, whole lines that belong to
//! a game that began earlier, a body that starts a game, and the start of a line that goes on. A
//! worker parses the body with a fresh parser, and that parser then becomes the carry.

use std::mem;
use std::ops::Range;

use memchr::{memchr, memrchr};

use super::parser::Parser;
use super::{Scaleable, first_game};
use crate::batch::{Batch, Boards, Store, TextBoards};
use crate::error::Fault;
use crate::options::InputFormat;
use crate::output::Buffer;
use crate::read::format::Format;
use crate::read::lines::{is_too_long, line_too_long};
use crate::read::numbers::{CUT_SHORT_HINT, JOINED_HINT, fewer_games_than, more_games_than};
use crate::read::part::Part;

#[derive(Default)]
pub struct Scan {
    /// The line that straddles the cut, if it ends in this block.
    joined_line: Vec<u8>,
    head: Range<usize>,
    body: Range<usize>,
    /// A copy of the body without its CRs, if that was read in its place.
    tidied_body: Buffer,
    /// The games that end in the joined line, the head and the body.
    parts: [Part<TextBoards>; 3],
    parser: Parser,
}

pub struct Carry {
    parser: Parser,
    unfinished_line: Vec<u8>,
    lines: u64,
    games: u64,
    count: Option<u64>,
}

impl Format for Scaleable {
    type Scan = Scan;
    type Carry = Carry;

    fn start(&self) -> Carry {
        Carry { parser: Parser::at_start(), unfinished_line: Vec::new(), lines: 0, games: 0, count: None }
    }

    fn scan(&self, block: &[u8], scan: &mut Scan) {
        let start = memchr(b'\n', block).map_or(0, |end| end + 1);
        let end = memrchr(b'\n', block).map_or(0, |end| end + 1);
        let body = start + first_game(&block[start..end]);
        scan.joined_line = Vec::new();
        (scan.head, scan.body) = (start..body, body..end);
        scan.parts.iter_mut().for_each(Part::clear);
        scan.parser = Parser::default();
        scan.tidied_body.clear();
        let body = self.tidied(&block[body..end], &mut scan.tidied_body);
        self.read(&mut scan.parser, body, &mut scan.parts[2]);
    }

    fn link(&self, carry: &mut Carry, block: &[u8], scan: &mut Scan) {
        let [joined, head, body] = &mut scan.parts;
        let has_line_end = scan.head.start > 0;
        let (line_rest, next_line) = if has_line_end {
            (&block[..scan.head.start], &block[scan.body.end..])
        } else {
            (block, &[][..])
        };

        carry.unfinished_line.extend_from_slice(line_rest);
        if is_too_long(&carry.unfinished_line) {
            joined.notes.fatal_in_file(0, line_too_long(0, &mem::take(&mut carry.unfinished_line)));
        } else if has_line_end || block.is_empty() {
            scan.joined_line = mem::replace(&mut carry.unfinished_line, next_line.to_vec());
            self.read(&mut carry.parser, &scan.joined_line, joined);
        }

        self.read(&mut carry.parser, &block[scan.head.clone()], head);
        if !scan.body.is_empty() || block.is_empty() {
            carry.parser.end_game(block.is_empty(), head);
            mem::swap(&mut carry.parser, &mut scan.parser);
        }

        carry.number(joined);
        carry.number(head);
        if let Some(count) = carry.count.filter(|&count| block.is_empty() && carry.games < count) {
            body.notes.fatal_in_file(
                0,
                Fault::new(0, 1, fewer_games_than(count, carry.games)).with_hint(CUT_SHORT_HINT),
            );
        }
        carry.number(body);
    }

    fn batches<'a>(&'a self, block: &'a [u8], scan: &'a Scan) -> Vec<Batch<'a>> {
        let body = if scan.tidied_body.is_empty() { &block[scan.body.clone()] } else { &scan.tidied_body };
        let texts = [&scan.joined_line, &block[scan.head.clone()], body];
        let batch = |(part, text): (&'a Part<TextBoards>, &'a [u8])| {
            part.batch(InputFormat::Scaleable, Store::Text(&part.boards), text, self.kernel)
        };
        scan.parts.iter().zip(texts).map(batch).collect()
    }
}

impl Carry {
    /// Gives `part` its place in the file, and holds it to the count.
    fn number(&mut self, part: &mut Part<TextBoards>) {
        self.count = self.count.or(part.count);
        part.notes.account.passed_over += u64::from(part.count.is_some());
        let allowed = self.count.and_then(|count| count.checked_sub(self.games));
        if let (Some(count), Some(allowed)) =
            (self.count, allowed.filter(|&allowed| allowed < part.len() as u64))
        {
            let allowed = allowed as usize;
            part.notes.list.retain(|note| note.games_before < allowed);
            let fault = Fault::new(part.boards.line(allowed) as u64, 1, more_games_than(count))
                .with_hint(JOINED_HINT);
            part.notes.fatal_in_game(allowed, fault);
        }
        part.first_line = self.lines + 1;
        part.first_game = self.games + 1;
        part.notes.move_down(part.first_line);
        self.lines += part.line as u64;
        self.games += part.len() as u64;
    }
}
