//! The fast path for all tables and JSON: records that look like those in the sample.
//!
//! Programs write every record in the same way. So a *template* is learnt from a few of them: the
//! fixed text, the places of the other fields, and the spellings of the cells.
//!
//! ```text
//! record     {"id":17,"board":[1, 0, -1, 0, 0, 0, 0, 1, 0]}
//! template   `{"id":`  a field  `,"board":[`  nine cells with `, ` between  `]}`
//! ```
//!
//! Some kilobytes are read at a time, in two stages. [`masks`] marks with a bit for each byte where
//! records end and cells start. [`steps`] then takes all those records through the template, a step
//! at a time. A record that fails a step is left to the forgiving parser. [`streams`] is a shortcut
//! through the steps. Where the records are games, [`lists`] takes the place of the cells.

mod learn;
mod learn_lists;
mod lists;
mod masks;
mod steps;
mod streams;

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::batch::{PlaneBoards, Span};
use crate::read::part::Part;
use crate::rules::Cell;
use crate::search::planes::plane_size;
use crate::simd::{Kernel, vectorize};
pub use learn_lists::ListExample;
use masks::Masks;
use steps::Cursors;

/// How far past a chunk's end the stages may read.
const SLACK: usize = 192;

/// A record of the sample, as the forgiving parser sees it.
pub struct Example<'a> {
    pub text: &'a [u8],
    /// Each cell's stretch, without and with its quotes and padding.
    pub cells: Vec<[Range<usize>; 2]>,
    /// A game has this in their place.
    pub list: Option<ListExample>,
    pub others: Vec<OtherField>,
}

pub struct OtherField {
    pub range: Range<usize>,
    /// Its indexes among the wanted columns.
    pub slots: Vec<usize>,
}

/// How a format divides its fields and records.
pub struct Framing {
    pub syntax: Syntax,
    /// What stands between two records, such as a line end.
    pub between: Vec<u8>,
    /// How many bytes before and after `between` help to tell it from the inside of a record.
    pub context: (usize, usize),
    /// A record that starts with one of these is left to the forgiving parser.
    pub comment_signs: Vec<u8>,
    /// Whether an empty board is left to it too, since it may be a spreadsheet's empty row.
    pub doubts_empty_boards: bool,
}

/// Where a field outside the board ends.
#[derive(Clone, Copy)]
pub enum Syntax {
    /// At this separator, or after its closing quote.
    Separated(u8),
    Spaced,
    /// Given the text from a value's start on, this gives the value's length if it is valid.
    Measured(fn(&[u8]) -> Option<usize>),
}

pub struct Template {
    kernel: Kernel,
    side: usize,
    framing: Framing,
    /// The text that marks a record's end: `framing.between` and the bytes round it, such as `},{`.
    divider: Vec<u8>,
    steps: Vec<Step>,
    /// Set for a table with a cell in each column and no quotes, which has a faster loop.
    bare_row: Option<streams::BareRow>,
    /// Set if the records are games.
    lists: Option<lists::ListSyntax>,
    /// The usual text between two cells or moves. It is empty where they stand side by side.
    gap: Vec<u8>,
    /// The bytes that can follow a cell, if there is a gap.
    cell_ends: Vec<u8>,
    spellings: Vec<(Vec<u8>, Cell)>,
    /// Each byte that occurs in the divider, the gap, the cells' ends, a spelling or a pair's middle. Each gets a mask.
    bytes: Vec<u8>,
    /// For each byte, whether it is one of `framing.comment_signs`.
    starts_comment: [bool; 256],
    wanted: usize,
    lines_per_record: i32,
    chunk_size: usize,
}

/// Up to eight bytes of fixed text, and what comes after them.
struct Step {
    text: Vec<u8>,
    then: Then,
}

enum Then {
    Nothing,
    /// These cells of the board, which lie in one word of a plane and in one window of the masks.
    Cells(Range<usize>),
    /// A list of one move or more.
    Moves,
    Field {
        slots: Vec<usize>,
    },
}

/// The chunk that was last matched. It outlasts the records that the forgiving parser takes from it.
#[derive(Default)]
pub struct Matcher {
    masks: Box<Masks>,
    rows: Cursors,
    /// Where the chunk starts in the text, and its first record that has not been passed.
    start: usize,
    next: usize,
}

impl Matcher {
    /// Must be called before reading another text.
    pub fn forget(&mut self) {
        self.next = self.rows.len();
    }

    /// Reads records from `text[at]` on, and returns where the first one starts that does not match.
    pub fn read(
        &mut self,
        template: &Template,
        text: &[u8],
        at: usize,
        out: &mut Part<PlaneBoards>,
    ) -> usize {
        vectorize!(template.kernel, simd => self.read_with(simd, template, text, at, out))
    }

    #[inline(always)]
    fn read_with<S: Simd>(
        &mut self,
        simd: S,
        template: &Template,
        text: &[u8],
        mut at: usize,
        out: &mut Part<PlaneBoards>,
    ) -> usize {
        loop {
            while self.next < self.rows.len() && self.start + self.rows.start(self.next) < at {
                self.next += 1;
            }
            if self.next == self.rows.len() {
                let Some(chunk) = text.get(at..text.len().min(at + template.chunk_size + SLACK)) else {
                    return at;
                };
                (self.start, self.next) = (at, 0);
                self.match_chunk(simd, template, chunk);
            }
            let matched = self.next..self.rows.first_mismatch(self.next);
            if matched.is_empty() || self.start + self.rows.start(self.next) != at {
                return at;
            }
            self.next = matched.end;
            at = self.start + self.rows.start(self.next);
            self.rows.hand_over(matched, self.start, template, out);
        }
    }

    #[inline(always)]
    fn match_chunk<S: Simd>(&mut self, simd: S, template: &Template, chunk: &[u8]) {
        let length = chunk.len().saturating_sub(SLACK);
        self.masks.mark(simd, template, chunk, length);
        self.rows.find(&self.masks, template, length);
        self.rows.follow(simd, &self.masks, template, chunk, length);
    }
}

impl Cursors {
    /// Adds matched records to `out`. The chunk starts `offset` bytes into its text.
    #[inline(always)]
    fn hand_over(&self, rows: Range<usize>, offset: usize, template: &Template, out: &mut Part<PlaneBoards>) {
        let (boards, offset) = (&mut out.boards, offset as u32);
        if let Some(lists) = &self.lists {
            boards.push_lists(&lists.cells, &lists.games[rows.clone()], &lists.flags[rows.clone()]);
        } else {
            let size = 2 * plane_size(template.side);
            boards.planes.push(&self.planes[rows.start * size..rows.end * size]);
        }
        let fields = &self.fields[rows.start * template.wanted..rows.end * template.wanted];
        boards
            .fields
            .extend(fields.iter().map(|field| Span { start: field.start + offset, end: field.end + offset }));
        boards.next_are_on(out.line, template.lines_per_record);
        out.line += template.lines_per_record * rows.len() as i32;
        let between = template.framing.between.len() as u32;
        let starts = &self.starts[rows.start..=rows.end];
        let record =
            |(start, next): (&u32, &u32)| Span { start: start + offset, end: next + offset - between };
        boards.records.extend(starts.iter().zip(&starts[1..]).map(record));
    }
}
