//! The fast path for tables, JSON and grids: records that look like some that have been read.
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
//! at a time. A record that fails a step is left to the forgiving parser. [`streams`] and [`twins`] are
//! shortcuts, and a [`pattern`] is a step that needs no masks. Where the records are games, [`lists`] takes
//! the place of the cells.
//!
//! Records that the forgiving parser had to read can teach a worker more templates: see [`matchers`].

mod aligned;
mod fields;
mod learn;
mod learn_lists;
mod lists;
mod masks;
mod matchers;
mod pattern;
mod steps;
mod streams;
mod twins;

use std::ops::Range;

use crate::rules::Cell;
use crate::simd::Kernel;
pub use learn_lists::ListExample;
pub use matchers::Matchers;

/// How far past a chunk's end the stages may read.
const SLACK: usize = 192;

/// A record to learn from, as the forgiving parser sees it.
pub struct Example<'a> {
    pub text: &'a [u8],
    /// Each cell's stretch, without and with its quotes and padding.
    pub cells: Vec<[Range<usize>; 2]>,
    /// A game has this in their place.
    pub list: Option<ListExample>,
    pub others: Vec<OtherField>,
}

#[derive(Clone)]
pub struct OtherField {
    pub range: Range<usize>,
    /// Its indexes among the wanted columns.
    pub slots: Vec<usize>,
}

/// How a format divides its fields and records.
#[derive(Clone)]
pub struct Framing {
    pub syntax: Syntax,
    /// What stands between two records, such as a line end.
    pub between: Vec<u8>,
    /// How many lines of that are not empty, and so count as passed over.
    pub passed_over: u64,
    /// How many bytes before and after `between` help to tell it from the inside of a record.
    pub context: (usize, usize),
    /// A record that starts with one of these is left to the forgiving parser.
    pub comment_signs: Vec<u8>,
    /// Whether an empty board is left to it too, since it may be a spreadsheet's empty row.
    pub doubts_empty_boards: bool,
}

impl Framing {
    /// For records that are whole lines, given the text `after` one. Any empty lines there stand between them all.
    pub fn of_lines(syntax: Syntax, after: &[u8]) -> Option<Self> {
        let line_ends = after.iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        let between = after[..=memchr::memrchr(b'\n', &after[..line_ends])?].to_vec();
        Some(Self {
            syntax,
            between,
            passed_over: 0,
            context: (0, 0),
            comment_signs: Vec::new(),
            doubts_empty_boards: false,
        })
    }
}

/// Where a field outside the board ends.
#[derive(Clone, Copy)]
pub enum Syntax {
    /// At this separator, or after its closing quote.
    Separated(u8),
    /// At a space. One that the job does not want may also start with spaces.
    Spaced,
    Json,
    /// Given the text from a value's start on, this gives the value's length if it is valid.
    Measured(fn(&[u8]) -> Option<usize>),
}

pub struct Template {
    kernel: Kernel,
    side: usize,
    framing: Framing,
    /// The text that marks a record's end: `framing.between` and the bytes round it, such as `},{`.
    divider: Vec<u8>,
    /// How many of those a record has, with its own. There are more where only a line end divides two grids.
    dividers_per_record: usize,
    steps: Vec<Step>,
    /// Set for a table with a cell in each column and no quotes, which has a faster loop.
    bare_row: Option<streams::BareRow>,
    /// Set for short records, which have a faster loop while they all have one length.
    twins: Option<twins::Twins>,
    /// Set if the records are games.
    lists: Option<lists::ListSyntax>,
    /// The usual text between two cells or moves. It is empty where they stand side by side.
    gap: Vec<u8>,
    /// The bytes that can follow a cell, if there is a gap.
    cell_ends: Vec<u8>,
    /// Empty unless a step looks for cells in the masks.
    spellings: Vec<(Vec<u8>, Cell)>,
    /// Each byte that occurs in the divider, the gap, the cells' ends, a spelling or a pair's middle. Each gets a mask.
    bytes: Vec<u8>,
    /// For each byte, whether it is one of `framing.comment_signs`.
    starts_comment: [bool; 256],
    wanted: usize,
    lines_per_record: i32,
    /// The bytes of a record that it was learnt from.
    usual_length: usize,
    chunk_size: usize,
}

/// Up to sixteen bytes of fixed text, and what comes after them.
struct Step {
    text: Vec<u8>,
    then: Then,
}

enum Then {
    Nothing,
    /// These cells of the board, which lie in one word of a plane and in one window of the masks.
    Cells(Range<usize>),
    Pattern(Box<pattern::Pattern>),
    /// A list of one move or more.
    Moves,
    Field {
        slots: Vec<usize>,
    },
}
