//! The three steps for the formats that are read line by line: Scaleable files and tables.
//!
//! A block has up to four parts: the rest of a line that began earlier, whole lines that belong to
//! a game that began earlier, a body that starts a game, and the start of a line that goes on. A
//! worker parses the body with a fresh parser, and that parser then becomes the carry.

use std::mem;
use std::ops::Range;

use memchr::{memchr, memrchr};

use super::format::Format;
use super::numbers::{CUT_SHORT_HINT, JOINED_HINT, fewer_games_than, more_games_than};
use super::part::{Boards, Part};
use crate::batch::{Batch, Store};
use crate::error::Fault;
use crate::input::MAX_LINE;
use crate::options::InputFormat;
use crate::output::Buffer;
use crate::simd::Kernel;
use crate::text::without_line_end;

pub trait LineFormat: Sync {
    /// The parser's state between two lines. The default is its state between two games.
    type State: Default + Send;
    type Boards: Boards;

    const FORMAT: InputFormat;

    fn start(&self) -> Self::State;

    /// See [`Format::describe`].
    fn describe(&self) -> String;

    /// Where, in some whole lines, the first line is that surely starts a game.
    fn first_game(&self, text: &[u8]) -> usize;

    /// Whether that also holds for a block that is reached in this state.
    fn allows_fresh_start(&self, state: &Self::State) -> bool;

    /// `text`, or a copy of it that reads the same and suits the fast path better.
    fn tidied<'a>(&self, text: &'a [u8], _copy: &'a mut Buffer) -> &'a [u8] {
        text
    }

    /// The fast path: reads as many games from `text[at]` on as it likes, and returns where it stopped.
    fn read_tidy(
        &self,
        state: &mut Self::State,
        text: &[u8],
        at: usize,
        out: &mut Part<Self::Boards>,
    ) -> usize;

    /// The forgiving parser. `line` has its line end, unless the input ends without one,
    /// and starts `at` bytes into the part's text.
    fn read_line(&self, state: &mut Self::State, line: &[u8], at: usize, out: &mut Part<Self::Boards>);

    /// Ends any unfinished game, because a new game or the end of the input comes next.
    fn end_game(&self, state: &mut Self::State, at_end_of_input: bool, out: &mut Part<Self::Boards>);

    /// Judges the boards that were not judged as they were read. The part gets no more after this.
    fn judge(&self, _part: &mut Part<Self::Boards>) {}

    fn store<'a>(&'a self, boards: &'a Self::Boards) -> Store<'a>;
}

pub struct ByLine<F> {
    pub format: F,
    pub kernel: Kernel,
}

#[derive(Default)]
pub struct Scan<State, B> {
    /// The line that straddles the cut, if it ends in this block.
    joined_line: Vec<u8>,
    head: Range<usize>,
    body: Range<usize>,
    /// What was read in place of the body, if anything.
    tidied_body: Buffer,
    /// The games that end in the joined line, the head and the body.
    parts: [Part<B>; 3],
    state: State,
}

pub struct Carry<State> {
    state: State,
    unfinished_line: Vec<u8>,
    lines: u64,
    games: u64,
    count: Option<u64>,
}

impl<F: LineFormat> Format for ByLine<F> {
    type Scan = Scan<F::State, F::Boards>;
    type Carry = Carry<F::State>;

    fn start(&self) -> Self::Carry {
        Carry { state: self.format.start(), unfinished_line: Vec::new(), lines: 0, games: 0, count: None }
    }

    fn describe(&self) -> String {
        self.format.describe()
    }

    fn scan(&self, block: &[u8], scan: &mut Self::Scan) {
        let start = memchr(b'\n', block).map_or(0, |end| end + 1);
        let end = memrchr(b'\n', block).map_or(0, |end| end + 1);
        let body = start + self.format.first_game(&block[start..end]);
        scan.joined_line = Vec::new();
        (scan.head, scan.body) = (start..body, body..end);
        scan.parts.iter_mut().for_each(Part::clear);
        scan.state = F::State::default();
        scan.tidied_body.clear();
        let body = self.format.tidied(&block[body..end], &mut scan.tidied_body);
        self.read(&mut scan.state, body, &mut scan.parts[2]);
        self.format.judge(&mut scan.parts[2]);
    }

    fn link(&self, carry: &mut Self::Carry, block: &[u8], scan: &mut Self::Scan) {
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
            self.read(&mut carry.state, &scan.joined_line, joined);
        }

        if !self.format.allows_fresh_start(&carry.state) {
            (scan.head.end, scan.body.start) = (scan.body.end, scan.body.end);
            body.clear();
        }
        self.read(&mut carry.state, &block[scan.head.clone()], head);
        if !scan.body.is_empty() || block.is_empty() {
            self.format.end_game(&mut carry.state, block.is_empty(), head);
            mem::swap(&mut carry.state, &mut scan.state);
        }

        self.format.judge(joined);
        self.format.judge(head);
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

    fn batches<'a>(&'a self, block: &'a [u8], scan: &'a Self::Scan) -> Vec<Batch<'a>> {
        let body = if scan.tidied_body.is_empty() { &block[scan.body.clone()] } else { &scan.tidied_body };
        let texts = [&scan.joined_line, &block[scan.head.clone()], body];
        let batch = |(part, text): (&'a Part<F::Boards>, &'a [u8])| {
            part.batch(F::FORMAT, self.format.store(&part.boards), text, self.kernel)
        };
        scan.parts.iter().zip(texts).map(batch).collect()
    }
}

impl<F: LineFormat> ByLine<F> {
    fn read(&self, state: &mut F::State, text: &[u8], out: &mut Part<F::Boards>) {
        let mut at = 0;
        while at < text.len() {
            if !self.kernel.is_plain() {
                at = self.format.read_tidy(state, text, at, out);
            }
            let end = memchr(b'\n', &text[at..]).map_or(text.len(), |end| at + end + 1);
            if at < end {
                self.format.read_line(state, &text[at..end], at, out);
                out.line += 1;
            }
            at = end;
        }
    }
}

impl<State> Carry<State> {
    /// Gives `part` its place in the file, and holds it to the count.
    fn number(&mut self, part: &mut Part<impl Boards>) {
        self.count = self.count.or(part.count);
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

/// A few CRs of the line end do not count.
pub fn is_too_long(line: &[u8]) -> bool {
    line.len() > MAX_LINE && (line.len() > MAX_LINE + 8 || without_line_end(line).len() > MAX_LINE)
}

pub fn line_too_long(number: u64, line: &[u8]) -> Fault {
    Fault::in_line(number, line, 0, "expected a line of at most 16 MiB, found a longer one")
        .with_hint("is this a text file of games? Only Complete input may have longer lines")
}
