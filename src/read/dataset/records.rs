//! The three steps for datasets, whose records may span lines and blocks.
//!
//! A worker cannot know where the first record of its block starts, since the cut may lie inside
//! quotes. So it guesses, and reads the *body* from there. Then, in order, the *seam* is read: what
//! the last block left over, up to the guess. If that ends with a whole record, the guess was right.
//! If not, the body is thrown away and read as part of the seam. So a guess only affects the speed.

use std::mem;

use memchr::{memchr, memchr_iter, memrchr};

use super::alphabet::Alphabet;
use super::board::BoardReader;
use super::template::{Matcher, Template};
use crate::batch::{Batch, FastPath, PlaneBoards, Shape, Store};
use crate::error::Fault;
use crate::input::MAX_LINE;
use crate::options::InputFormat;
use crate::read::format::Format;
use crate::read::lines::{is_too_long, line_too_long};
use crate::read::part::Part;
use crate::search::planes::PlaneSearch;
use crate::text::characters;

/// An unfinished record of this size is not tried again until it has doubled, or time would be quadratic.
const LONG_RECORD: usize = 64 << 10;

/// How much of the input a record is looked for in: the longest one, and its line end.
const VIEW: usize = MAX_LINE + 16;

pub trait RecordFormat: Sync {
    fn format(&self) -> InputFormat;

    /// See [`Format::describe`].
    fn describe(&self) -> String;

    fn alphabet(&self) -> &Alphabet;

    fn start(&self) -> Stage;

    /// Where a record probably starts, in text that was cut anywhere.
    fn guess_start(&self, block: &[u8], reader: &mut BoardReader<'_>) -> Option<usize>;

    /// The forgiving parser: reads the record or the other line that comes next, and returns its
    /// length. It returns `None`, having changed nothing, if it must see more of the input.
    fn read_record(
        &self,
        stage: &mut Stage,
        rest: Rest<'_>,
        reader: &mut BoardReader<'_>,
        out: &mut Part<PlaneBoards>,
    ) -> Option<usize>;

    /// What is wrong with an input that ends at this stage.
    fn unfinished(&self, _stage: Stage) -> Option<&'static str> {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Above a table's boards, with this many lines read; or outside a JSON array.
    Before(u64),
    Among,
}

/// The text from a record's start on.
#[derive(Clone, Copy)]
pub struct Rest<'a> {
    pub text: &'a [u8],
    /// All of the part's text that comes before it.
    pub before: &'a [u8],
    pub ending: TextEnd,
}

/// Why the text ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextEnd {
    Cut,
    /// No record may be longer.
    Limit,
    Input,
}

impl Rest<'_> {
    /// Where the line that holds `from` ends, after its line end.
    #[inline]
    pub fn line_end(&self, from: usize) -> Option<usize> {
        let end = memchr(b'\n', &self.text[from..]).map(|end| from + end + 1);
        end.or((self.ending != TextEnd::Cut).then_some(self.text.len()))
    }

    /// Ends the run if `line` is too long.
    #[inline]
    pub fn refuses(line: &[u8], out: &mut Part<PlaneBoards>) -> bool {
        is_too_long(line)
            .then(|| out.notes.fatal_in_file(out.len(), line_too_long(out.line as u64, line)))
            .is_some()
    }
}

pub type Opened = (Box<dyn RecordFormat>, Shape, Option<Template>);

pub struct Dataset {
    pub format: Box<dyn RecordFormat>,
    pub search: PlaneSearch,
    pub shape: Shape,
    pub template: Option<Template>,
    /// Warnings about the reading as a whole.
    pub doubts: Vec<Fault>,
}

#[derive(Default)]
pub struct Scan {
    seam_text: Vec<u8>,
    body_start: usize,
    /// The seam and the body.
    parts: [Stretch; 2],
    stage_after_body: Option<Stage>,
    matcher: Matcher,
}

#[derive(Default)]
struct Stretch {
    part: Part<PlaneBoards>,
    /// The bytes of whole records, and the characters among them after the last line end.
    length: usize,
    last_line: u64,
}

pub struct Carry {
    stage: Stage,
    left_over: Vec<u8>,
    retry_at: usize,
    lines: u64,
    column: u64,
    games: u64,
}

impl Format for Dataset {
    type Scan = Scan;
    type Carry = Carry;

    fn start(&self) -> Carry {
        let stage = self.format.start();
        Carry { stage, left_over: Vec::new(), retry_at: 0, lines: 0, column: 0, games: 0 }
    }

    fn describe(&self) -> String {
        self.format.describe()
    }

    fn doubts(&self) -> &[Fault] {
        &self.doubts
    }

    fn scan(&self, block: &[u8], scan: &mut Scan) {
        scan.parts.iter_mut().for_each(Stretch::clear);
        scan.seam_text = Vec::new();
        let guess = self.format.guess_start(block, &mut self.reader());
        scan.body_start = guess.unwrap_or(block.len());
        let (mut stage, body) = (Stage::Among, &mut scan.parts[1]);
        self.read(&mut stage, &block[scan.body_start..], TextEnd::Cut, &mut scan.matcher, body);
        body.part.judge(&self.search, &block[scan.body_start..]);
        scan.stage_after_body = guess.and(Some(stage));
    }

    fn link(&self, carry: &mut Carry, block: &[u8], scan: &mut Scan) {
        let ([seam, body], mut text) = (&mut scan.parts, mem::take(&mut carry.left_over));
        let ending = if block.is_empty() { TextEnd::Input } else { TextEnd::Cut };
        let mut read_seam = |stage: &mut Stage, text: &[u8], seam: &mut Stretch| {
            if text.len() >= carry.retry_at || ending == TextEnd::Input {
                self.read(stage, text, ending, &mut scan.matcher, seam);
                let left = text.len() - seam.length;
                carry.retry_at = if left < LONG_RECORD { 0 } else { (2 * left).min(VIEW) };
            }
        };
        text.extend_from_slice(&block[..scan.body_start]);
        read_seam(&mut carry.stage, &text, seam);
        match scan.stage_after_body {
            Some(stage) if seam.length == text.len() && carry.stage == Stage::Among => {
                carry.stage = stage;
                carry.left_over = block[scan.body_start + body.length..].to_vec();
            }
            guessed => {
                body.clear();
                text.extend_from_slice(&block[scan.body_start..]);
                guessed.inspect(|_| read_seam(&mut carry.stage, &text, seam));
                carry.left_over =
                    if seam.length == 0 { mem::take(&mut text) } else { text.split_off(seam.length) };
            }
        }
        seam.part.judge(&self.search, &text);
        if let Some(message) = self.format.unfinished(carry.stage).filter(|_| ending == TextEnd::Input) {
            let fault = Fault::new(seam.part.line as u64, seam.last_line + 1, message);
            seam.part.notes.fatal_in_file(seam.part.len(), fault.with_hint("the file may be cut short"));
        }
        scan.seam_text = text;
        scan.parts.iter_mut().for_each(|stretch| carry.number(stretch));
    }

    fn batches<'a>(&'a self, block: &'a [u8], scan: &'a Scan) -> Vec<Batch<'a>> {
        let batch = |(Stretch { part, length, .. }, text): (&'a Stretch, &'a [u8])| {
            let store = Store::Planes(&part.boards, &self.search);
            Batch {
                shape: Some(&self.shape),
                ..part.batch(self.format.format(), store, &text[..*length], self.search.kernel)
            }
        };
        scan.parts.iter().zip([&scan.seam_text, &block[scan.body_start..]]).map(batch).collect()
    }
}

impl Dataset {
    fn reader(&self) -> BoardReader<'_> {
        BoardReader::new(self.format.alphabet(), self.search.side)
    }

    /// Reads whole records, from where `out` has got to in `text`.
    fn read(
        &self,
        stage: &mut Stage,
        text: &[u8],
        ending: TextEnd,
        matcher: &mut Matcher,
        out: &mut Stretch,
    ) {
        let (mut reader, mut at, part) = (self.reader(), out.length, &mut out.part);
        matcher.forget();
        while at < text.len() && !part.notes.has_fatal() {
            if let (Some(template), Stage::Among) = (&self.template, *stage) {
                let end = matcher.read(template, text, at, part);
                part.fast_bytes.add(FastPath::Records, end - at);
                at = end;
            }
            let (before, rest) = text.split_at(at);
            let (rest, ending) = rest.get(..VIEW).map_or((rest, ending), |view| (view, TextEnd::Limit));
            let length =
                self.format.read_record(stage, Rest { text: rest, before, ending }, &mut reader, part);
            let Some(length) = length else { break };
            part.line += memchr_iter(b'\n', &rest[..length]).count() as i32;
            at += length;
        }
        out.length = at;
        out.last_line = characters(&text[memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1)..at]) as u64;
    }
}

impl Stretch {
    fn clear(&mut self) {
        self.part.clear();
        self.length = 0;
        self.last_line = 0;
    }
}

impl Carry {
    /// Gives a stretch its place in the file.
    fn number(&mut self, Stretch { part, last_line, .. }: &mut Stretch) {
        part.first_line = self.lines + 1;
        part.first_game = self.games + 1;
        part.notes.move_right(self.column);
        part.notes.move_down(part.first_line);
        self.column = *last_line + if part.line == 0 { self.column } else { 0 };
        self.lines += part.line as u64;
        self.games += part.len() as u64;
    }
}
