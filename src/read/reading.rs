//! How a dataset is read, as plain data. `infer/` makes it, and the parsers follow it.

use std::ops::Range;

use super::dataset::{Alphabet, Line, Traits};

#[derive(Clone)]
pub struct Reading {
    pub layout: Layout,
    pub alphabet: Alphabet,
    pub side: usize,
    pub win_length: usize,
    /// The board's columns, from 0: one for each cell, or one for all of them.
    pub columns: Range<usize>,
    /// The other columns that the job reads.
    pub wanted: Vec<usize>,
    /// A header's titles, or JSON's keys.
    pub titles: Vec<String>,
}

#[derive(Clone)]
pub enum Layout {
    Table(TableLayout),
    Json(Container),
    Grid { line: Line, is_framed: bool },
}

#[derive(Clone)]
pub struct TableLayout {
    pub separator: Separator,
    pub comment_signs: Vec<u8>,
    pub has_named_columns: bool,
    pub habits: Habits,
    pub is_framed: bool,
    /// The lines above the first board that are no games, by their numbers.
    pub top: Vec<(u64, Role)>,
    pub header: Option<Vec<u8>>,
    pub header_width: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Byte(u8),
    /// The line is one field.
    None,
    Spaces,
}

/// What the sample's boards' rows are like.
#[derive(Clone, Default)]
pub struct Habits {
    /// The fields in most of them.
    pub width: usize,
    /// They have empty cells that are blank, and ones that are written.
    pub writes_blanks: bool,
    pub writes_empties: bool,
    /// The sample ended before it showed how an empty cell is written.
    pub may_write_blanks: bool,
    /// The spaces around a one-field board are padding, as in `1, XXXOO....`.
    pub is_padded: bool,
    /// What they hold in each column outside the board, from left to right.
    pub others: Vec<Traits>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Title,
    Header,
    ArffData,
    /// A rule of dashes under the header.
    Rule,
    /// Skipped with a warning.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Container {
    /// A record on each line. A malformed one costs only that line.
    Lines,
    /// One value after another, each on any number of lines.
    Sequence,
    Array,
}
