//! The three steps for datasets, whose records may span lines and blocks.
//!
//! A worker cannot know where the first record of its block starts, since the cut may lie inside
//! quotes. So it guesses, and reads the *body* from there. Then, in order, the *seam* is read: what
//! the last block left over, up to the guess. If that ends with a whole record, the guess was right.
//! If not, the body is thrown away and read as part of the seam. So a guess only affects the speed.

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use memchr::memrchr;

use super::alphabet::Alphabet;
use super::board::BoardReader;
use super::template::{Matchers, Template};
use crate::batch::{Batch, FastPath, PlaneBoards, Reorder, SampleGames, Shape, Store};
use crate::error::Fault;
use crate::input::MAX_LINE;
use crate::options::InputFormat;
use crate::read::format::Format;
use crate::read::lines::{is_too_long, line_too_long};
use crate::read::part::Part;
use crate::rules::Player;
use crate::search::planes::PlaneSearch;
use crate::simd::{Kernel, count_nearby, find_nearby};
use crate::text::characters;

/// An unfinished record of this size is not tried again until it has doubled, or time would be quadratic.
const LONG_RECORD: usize = 64 << 10;

/// How much of the input a record is looked for in: the longest one, and its line end.
const VIEW: usize = MAX_LINE + 16;

/// How much more than a block a seam reads at once. After a quote that never closes, 16 MiB of rows are
/// waiting, and judging them all together would take ten times that.
const SEAM_STEP: usize = 64 << 10;

pub trait RecordParser: Sync {
    fn start(&self) -> Stage {
        Stage::Among
    }

    /// Where a record probably starts, in text that was cut anywhere.
    fn guess_start(&self, block: &[u8], reader: &mut BoardReader<'_>) -> Option<usize>;

    /// The forgiving parser: reads the record or the other line that comes next, and returns its
    /// size. It returns `None`, having changed nothing, if it must see more of the input.
    fn read_record(
        &self,
        stage: &mut Stage,
        rest: Rest<'_>,
        reader: &mut BoardReader<'_>,
        out: &mut Part<PlaneBoards>,
    ) -> Option<Taken>;

    /// A fast path for the usual ones among some `records` of `text`, which this parser has read.
    fn template(
        &self,
        text: &[u8],
        records: &[Range<usize>],
        alphabet: &Alphabet,
        kernel: Kernel,
    ) -> Option<Template>;

    /// What is wrong with an input that ends at this stage.
    fn unfinished(&self, _stage: Stage) -> Option<&'static str> {
        None
    }
}

/// The moves that a parser of games finds in one `record`, if it has nothing to say about it.
pub fn moves_of(parser: &dyn RecordParser, record: &[u8]) -> Option<Vec<u32>> {
    let (alphabet, mut out) = (Alphabet::new(None).ok()?, Part::<PlaneBoards>::default());
    let (rest, mut reader) = (Rest::new(record, TextEnd::Input), BoardReader::new(&alphabet, 0));
    let length = parser.read_record(&mut Stage::Among, rest, &mut reader, &mut out)?.bytes;
    (length == record.len() && out.len() == 1 && out.notes.list.is_empty()).then_some(out.boards.lists.cells)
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

/// The text that a parser has read: its bytes, and the line ends among them.
#[derive(Clone, Copy)]
pub struct Taken {
    pub bytes: usize,
    pub lines: usize,
}

/// Why the text ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextEnd {
    Cut,
    /// The text is as long as a record may be.
    Limit,
    Input,
}

impl<'a> Rest<'a> {
    pub fn new(text: &'a [u8], ending: TextEnd) -> Self {
        Self { text, before: &[], ending }
    }

    /// The first so many `bytes`, for a parser that has not counted their lines on its way.
    #[inline]
    pub fn first(&self, bytes: usize) -> Taken {
        Taken { bytes, lines: count_nearby(self.text, bytes, b'\n') }
    }

    /// Whether the record that was `taken` has a line end before its last byte.
    #[inline]
    pub fn spans_lines(&self, taken: Taken) -> bool {
        taken.lines > usize::from(self.text[..taken.bytes].ends_with(b"\n"))
    }

    /// Where the line that holds `from` ends, after its line end.
    #[inline]
    pub fn line_end(&self, from: usize) -> Option<usize> {
        let end = find_nearby(self.text, from, *b"\n").map(|end| end + 1);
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

pub struct Dataset {
    pub format: InputFormat,
    pub parser: Box<dyn RecordParser>,
    /// The one that was learnt from the sample. Each worker starts with it.
    pub template: Option<Arc<Template>>,
    pub alphabet: Alphabet,
    /// Cells are read in the file's order. This moves them to their places, if those differ.
    pub reorder: Option<Reorder>,
    pub search: PlaneSearch,
    /// Who starts, if the records are games.
    pub first: Option<Player>,
    pub shape: Shape,
}

#[derive(Default)]
pub struct Scan {
    seam_text: Vec<u8>,
    body_start: usize,
    /// The seam and the body.
    parts: [Stretch; 2],
    stage_after_body: Option<Stage>,
    matchers: Matchers,
    is_behind: bool,
}

#[derive(Default)]
struct Stretch {
    part: Part<PlaneBoards>,
    /// The bytes of whole records.
    length: usize,
    /// The characters after the last line end in those, by which later faults on that line move right.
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
        let stage = self.parser.start();
        Carry { stage, left_over: Vec::new(), retry_at: 0, lines: 0, column: 0, games: 0 }
    }

    fn scan(&self, block: &[u8], scan: &mut Scan) {
        // A seam is seldom long, so its memory is not kept.
        (scan.parts[0], scan.seam_text) = Default::default();
        scan.parts[1].clear();
        let guess = self.parser.guess_start(block, &mut self.reader());
        scan.body_start = guess.unwrap_or(block.len());
        let (mut stage, body) = (Stage::Among, &mut scan.parts[1]);
        self.read(
            &mut stage,
            (&block[scan.body_start..], TextEnd::Cut),
            block.len(),
            &mut scan.matchers,
            body,
        );
        self.judge(&mut body.part, &block[scan.body_start..]);
        scan.stage_after_body = guess.and(Some(stage));
    }

    fn link(&self, carry: &mut Carry, block: &[u8], scan: &mut Scan) {
        let ([seam, body], mut text) = (&mut scan.parts, mem::take(&mut carry.left_over));
        let ending = if block.is_empty() { TextEnd::Input } else { TextEnd::Cut };
        let step = block.len() + SEAM_STEP;
        // This far behind, the seam is unlikely to catch up, and needs the body's memory.
        if text.len() > step {
            (*body, scan.body_start, scan.stage_after_body) = (Stretch::default(), block.len(), None);
        }
        let mut read_seam = |stage: &mut Stage, text: &[u8], seam: &mut Stretch| {
            if text.len() >= carry.retry_at || ending == TextEnd::Input {
                self.read(stage, (text, ending), step, &mut scan.matchers, seam);
                let left = text.len() - seam.length;
                carry.retry_at =
                    if left < LONG_RECORD || seam.length >= step { 0 } else { (2 * left).min(VIEW) };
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
                // What is left may be 16 MiB, so a step is copied out of it rather than the other way round.
                if seam.length < 2 * step {
                    let read = text.drain(..seam.length).collect();
                    carry.left_over = mem::replace(&mut text, read);
                } else {
                    carry.left_over = text.split_off(seam.length);
                }
            }
        }
        self.judge(&mut seam.part, &text);
        scan.is_behind = ending == TextEnd::Input && seam.length >= step;
        if let Some(message) =
            self.parser.unfinished(carry.stage).filter(|_| block.is_empty() && !scan.is_behind)
        {
            let fault = Fault::new(seam.part.line as u64, seam.last_line + 1, message);
            seam.part.notes.fatal_in_file(seam.part.len(), fault.with_hint("the file may be cut short"));
        }
        scan.seam_text = text;
        scan.parts.iter_mut().for_each(|stretch| carry.number(stretch));
    }

    fn is_behind(&self, scan: &Scan) -> bool {
        scan.is_behind
    }

    fn batches<'a>(&'a self, block: &'a [u8], scan: &'a Scan) -> Vec<Batch<'a>> {
        let batch = |(Stretch { part, length, .. }, text): (&'a Stretch, &'a [u8])| {
            let store = Store::Planes(&part.boards, &self.search);
            Batch {
                shape: Some(&self.shape),
                ..part.batch(self.format, store, &text[..*length], self.search.kernel)
            }
        };
        scan.parts.iter().zip([&scan.seam_text, &block[scan.body_start..]]).map(batch).collect()
    }
}

impl Dataset {
    fn reader(&self) -> BoardReader<'_> {
        BoardReader::new(&self.alphabet, self.search.variant.side())
    }

    fn judge(&self, part: &mut Part<PlaneBoards>, text: &[u8]) {
        if let Some(first) = self.first {
            return part.boards.finish_games(first);
        }
        self.reorder.iter().for_each(|reorder| reorder.apply(&mut part.boards.planes));
        part.judge(&self.search, text);
    }

    /// Reads and judges the `records` of the sample, or the first few megabytes of them.
    pub fn read_sample<'a>(&self, records: impl Iterator<Item = &'a [u8]>) -> SampleGames {
        const ENOUGH: usize = 4 << 20;
        let (mut text, mut part, mut reader) = (Vec::new(), Part::default(), self.reader());
        for record in records {
            let start = text.len();
            if start > ENOUGH {
                break;
            }
            text.extend([record, b"\n"].into_iter().flatten());
            let rest = Rest { text: &text[start..], before: &text[..start], ending: TextEnd::Input };
            self.parser.read_record(&mut Stage::Among, rest, &mut reader, &mut part);
        }
        self.judge(&mut part, &text);
        SampleGames { text, boards: part.boards }
    }

    /// Reads whole records, from where `out` has got to in `text`, until one ends past `enough`.
    fn read(
        &self,
        stage: &mut Stage,
        (text, ending): (&[u8], TextEnd),
        enough: usize,
        matchers: &mut Matchers,
        out: &mut Stretch,
    ) {
        let (mut reader, mut at, part) = (self.reader(), out.length, &mut out.part);
        let (start, kernel) = (&text[..text.len().min(enough)], self.search.kernel);
        matchers.begin(self.template.as_ref());
        while at < start.len() && !part.notes.has_fatal() {
            if *stage == Stage::Among {
                let end = matchers.read(start, at, part);
                part.fast_bytes.add(FastPath::Records, end - at);
                at = end;
            }
            let (before, rest) = text.split_at(at);
            let (rest, ending) = rest.get(..VIEW).map_or((rest, ending), |view| (view, TextEnd::Limit));
            let (games, invalid) = (part.len(), part.notes.invalid);
            let taken =
                self.parser.read_record(stage, Rest { text: rest, before, ending }, &mut reader, part);
            let Some(taken) = taken else { break };
            part.line += taken.lines as i32;
            at += taken.bytes;
            let good = part
                .boards
                .records
                .get(games)
                .filter(|_| part.notes.invalid == invalid && !kernel.is_plain());
            let learn = |records: &[_]| self.parser.template(text, records, &self.alphabet, kernel);
            matchers.note_miss((start, taken.bytes), good.map(|record| record.range()), learn);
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
