//! A worker's templates: that of the sample, and those that it learns on its way.
//!
//! A file may change its spelling after the sample, or mix a few shapes, as JSON with an optional key does. So at each
//! record the templates are tried in turn. When enough good records have matched none, another is learnt from those.
//! A template that reads too little to pay for itself is paused. Each reads a record as the forgiving parser
//! would, so it does not matter which are at hand.

use std::ops::Range;
use std::sync::Arc;

use super::masks::Masks;
use super::steps::Cursors;
use super::{SLACK, Template};
use crate::batch::{PlaneBoards, Span};
use crate::read::part::Part;
use crate::search::planes::plane_size;
use crate::simd::vectorize;

/// Each template that is not paused costs a pass over the text.
const MAX_TEMPLATES: usize = 6;

/// A template is learnt from this many records, or from fewer that have this many bytes.
const LESSON_RECORDS: usize = 12;
const LESSON_BYTES: usize = 16 << 10;

/// The forgiving parser takes about this many times as long as a template. So a template has failed a chunk if it read
/// less than this part of it.
const BREAK_EVEN: usize = 10;

/// A pause that doubles each time, counted in the bytes that the forgiving parser has read.
#[derive(Default)]
struct Pause {
    end: u64,
    next: u64,
}

impl Pause {
    const SHORTEST: u64 = 2 << 10;
    const LONGEST: u64 = 256 << 10;

    /// The first pause in a row has no length, so one bad chunk costs nothing.
    fn start(&mut self, now: u64) {
        *self = Self { end: now + self.next, next: (2 * self.next).clamp(Self::SHORTEST, Self::LONGEST) };
    }
}

#[derive(Default)]
pub struct Matchers {
    list: Vec<Matcher>,
    /// The good records of this text that matched no template.
    missed: Vec<Range<usize>>,
    missed_bytes: usize,
    between_lessons: Pause,
    /// The clock of all pauses.
    now: u64,
    /// No template can match before this place in the text.
    next_chance: usize,
}

impl Matchers {
    /// Must be called before reading another text.
    pub fn begin(&mut self, of_sample: Option<&Arc<Template>>) {
        self.list.extend(of_sample.filter(|_| self.list.is_empty()).cloned().map(Matcher::new));
        self.list
            .iter_mut()
            .for_each(|matcher| (matcher.next, matcher.end, matcher.marked) = (matcher.rows.len(), 0, 0));
        self.missed.clear();
        (self.missed_bytes, self.next_chance) = (0, 0);
    }

    /// Reads records from `text[at]` on, and returns where the first one starts that matches no template.
    #[inline]
    pub fn read(&mut self, text: &[u8], at: usize, out: &mut Part<PlaneBoards>) -> usize {
        if at < self.next_chance { at } else { self.try_each(text, at, out) }
    }

    #[inline(never)]
    fn try_each(&mut self, text: &[u8], mut at: usize, out: &mut Part<PlaneBoards>) -> usize {
        let (count, mut index, mut stuck) = (self.list.len(), 0, 0);
        while stuck < count {
            let matcher = &mut self.list[index];
            let end = if matcher.pause.end <= self.now { matcher.read(text, at, self.now, out) } else { at };
            stuck = if end == at { stuck + 1 } else { 1 };
            (at, index) = (end, if index + 1 == count { 0 } else { index + 1 });
        }
        self.next_chance = self
            .list
            .iter_mut()
            .fold(usize::MAX, |first, matcher| first.min(matcher.next_chance(at, self.now)));
        at
    }

    /// Notes that the forgiving parser has read so many `bytes` of `text`, and the `record` among them if that is a
    /// good one. `learn` makes a template of such records.
    #[inline]
    pub fn note_miss(
        &mut self,
        (text, bytes): (&[u8], usize),
        record: Option<Range<usize>>,
        learn: impl FnOnce(&[Range<usize>]) -> Option<Template>,
    ) {
        self.now += bytes as u64;
        // No template reads the very end of a text.
        let Some(record) = record.filter(|record| record.end + 2 * SLACK < text.len()) else { return };
        if self.between_lessons.end > self.now {
            return;
        }
        self.missed_bytes += record.len();
        self.missed.push(record);
        if self.missed.len() == LESSON_RECORDS || self.missed_bytes >= LESSON_BYTES {
            self.add(learn(&self.missed));
        }
    }

    /// A new template gets room only in place of one that is paused.
    #[cold]
    fn add(&mut self, template: Option<Template>) {
        self.missed.clear();
        (self.missed_bytes, self.next_chance) = (0, 0);
        self.between_lessons.start(self.now);
        let Some(template) = template else { return };
        if self.list.len() == MAX_TEMPLATES {
            let Some(paused) = self.list.iter().rposition(|matcher| matcher.pause.end > self.now) else {
                return;
            };
            self.list.remove(paused);
        }
        self.list.push(Matcher::new(Arc::new(template)));
    }
}

/// A template, and the chunk that it last matched. That outlasts the records that others take from it.
struct Matcher {
    template: Arc<Template>,
    masks: Box<Masks>,
    rows: Cursors,
    /// Where the chunk starts in the text, and its first record that has not been passed.
    start: usize,
    next: usize,
    /// Where the chunk's last record ends.
    end: usize,
    /// The bytes of the chunk, and of the records that were taken from it.
    marked: usize,
    taken: usize,
    pause: Pause,
}

impl Matcher {
    fn new(template: Arc<Template>) -> Self {
        let (masks, rows, pause) = Default::default();
        Self { template, masks, rows, start: 0, next: 0, end: 0, marked: 0, taken: 0, pause }
    }

    #[inline]
    fn read(&mut self, text: &[u8], mut at: usize, now: u64, out: &mut Part<PlaneBoards>) -> usize {
        loop {
            while self.next < self.rows.len() && self.start + self.rows.start(self.next) < at {
                self.next += 1;
            }
            if self.next == self.rows.len() && (at < self.end || !self.match_chunk(text, at, now)) {
                return at;
            }
            if !self.rows.has_matched(self.next) || self.start + self.rows.start(self.next) != at {
                return at;
            }
            let matched = self.next..self.rows.first_mismatch(self.next);
            let end = self.start + self.rows.start(matched.end);
            (self.next, self.taken, at) = (matched.end, self.taken + end - at, end);
            self.hand_over(matched, out);
        }
    }

    /// Goes on to the next record that has matched, and gives its place; or the place where its chunk or its pause ends.
    #[inline]
    fn next_chance(&mut self, at: usize, now: u64) -> usize {
        if self.pause.end > now {
            return at + (self.pause.end - now) as usize;
        } else if self.next == self.rows.len() {
            return self.end;
        }
        self.next = self.rows.first_match(self.next);
        self.start + self.rows.start(self.next)
    }

    /// Matches the chunk from `text[at]` on. False if that has no record, or if it is time for a pause.
    fn match_chunk(&mut self, text: &[u8], at: usize, now: u64) -> bool {
        let template = &*self.template;
        // A text's last chunk is short, and says little.
        match std::mem::take(&mut self.marked) == template.chunk_size {
            true if self.taken * BREAK_EVEN < template.chunk_size => self.pause.start(now),
            true => self.pause = Pause::default(),
            false => {}
        }
        if self.pause.end > now || at + SLACK >= text.len() {
            return false;
        }
        let chunk = &text[at..text.len().min(at + template.chunk_size + SLACK)];
        (self.start, self.next, self.marked, self.taken) = (at, 0, chunk.len() - SLACK, 0);
        if self.rows.read_twins(template, chunk, self.marked) {
            self.marked = self.rows.start(self.rows.len());
        } else {
            self.masks.mark(template, chunk, self.marked);
            self.rows.find(&self.masks, template, self.marked);
            self.rows.follow(&self.masks, template, chunk, self.marked);
        }
        self.end = at + self.rows.start(self.rows.len());
        self.rows.len() > 0
    }

    /// Adds the `matched` records to `out`.
    fn hand_over(&self, matched: Range<usize>, out: &mut Part<PlaneBoards>) {
        vectorize!(self.template.kernel, _simd => hand_over(&self.rows, matched, self.start as u32, &self.template, out));
    }
}

#[inline(always)]
fn hand_over(
    rows: &Cursors,
    matched: Range<usize>,
    offset: u32,
    template: &Template,
    out: &mut Part<PlaneBoards>,
) {
    let boards = &mut out.boards;
    if let Some(lists) = &rows.lists {
        boards.push_lists(&lists.cells, &lists.games[matched.clone()], &lists.flags[matched.clone()]);
    } else {
        let size = 2 * plane_size(template.side);
        boards.planes.push(&rows.planes[matched.start * size..matched.end * size]);
    }
    let fields = &rows.fields[matched.start * template.wanted..matched.end * template.wanted];
    boards
        .fields
        .extend(fields.iter().map(|field| Span { start: field.start + offset, end: field.end + offset }));
    boards.next_are_on(out.line, template.lines_per_record);
    out.notes.account.passed_over += template.framing.passed_over * matched.len() as u64;
    out.line += template.lines_per_record * matched.len() as i32;
    let between = template.framing.between.len() as u32;
    let starts = &rows.starts[matched.start..=matched.end];
    let record = |(start, next): (&u32, &u32)| Span { start: start + offset, end: next + offset - between };
    boards.records.extend(starts.iter().zip(&starts[1..]).map(record));
}
