//! How a dataset is read, as data. `infer/` works it out, and the parsers follow it.

use std::fmt;
use std::ops::Range;

use super::alphabet::{Alphabet, COMMENT_SIGNS, Traits};
use crate::options::Separator;
use crate::read::moves::Spelling;
use crate::rules::{Player, Variant};
use crate::text::ByteSet;

#[derive(Clone)]
pub struct Reading {
    pub layout: Layout,
    pub alphabet: Alphabet,
    pub variant: Variant,
    /// If the records are games and not boards: how their moves are spelled, and who starts.
    pub moves: Option<(Spelling, Player)>,
    /// A column for each cell in reading order or for each move, or one for them all. Grids and lines have none.
    pub columns: Columns,
    /// The other columns that the job reads.
    pub wanted: Vec<usize>,
    /// A header's titles, or JSON's keys in the order in which they first occur.
    pub titles: Vec<String>,
}

#[derive(Clone)]
pub enum Layout {
    Table(TableLayout),
    Json(Container),
    Grid(GridLayout),
    MoveLines,
}

/// Columns from 0, kept as runs of neighbours, since a board may have a million.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Columns(pub Vec<Range<usize>>);

impl Columns {
    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        self.0.iter().cloned().flatten()
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(Range::len).sum()
    }

    /// The column after the rightmost.
    pub fn end(&self) -> usize {
        self.0.iter().map(|run| run.end).max().unwrap_or(0)
    }

    #[inline]
    pub fn contains(&self, column: usize) -> bool {
        self.0.iter().any(|run| run.contains(&column))
    }

    pub fn has_repeats(&self) -> bool {
        !self.sorted().0.is_sorted_by(|left, right| left.end < right.start)
    }

    /// The same columns, from left to right.
    pub fn sorted(&self) -> Self {
        let mut runs = self.0.clone();
        runs.sort_by_key(|run| run.start);
        runs.into_iter().flatten().collect()
    }
}

/// As `--columns` takes them: `3,1,2,4-9`.
impl fmt::Display for Columns {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = |run: &Range<usize>| {
            if run.len() == 1 { run.end.to_string() } else { format!("{}-{}", run.start + 1, run.end) }
        };
        out.write_str(&self.0.iter().map(run).collect::<Vec<_>>().join(","))
    }
}

impl FromIterator<usize> for Columns {
    fn from_iter<I: IntoIterator<Item = usize>>(columns: I) -> Self {
        let mut runs = Vec::<Range<usize>>::new();
        for column in columns {
            match runs.last_mut() {
                Some(run) if run.end == column => run.end += 1,
                _ => runs.push(column..column + 1),
            }
        }
        Self(runs)
    }
}

#[derive(Clone)]
pub struct TableLayout {
    pub dialect: Dialect,
    /// The first bytes that make a line a comment: some of [`COMMENT_SIGNS`].
    pub comment_signs: Vec<u8>,
    /// The user named the board's columns, so they hold even in a row that has one more cell.
    pub has_named_columns: bool,
    pub habits: Habits,
    pub top: Top,
}

impl TableLayout {
    #[inline]
    pub fn is_comment(&self, line: &[u8]) -> bool {
        static SIGNS: ByteSet = ByteSet::of(COMMENT_SIGNS);
        line.first().is_some_and(|&first| SIGNS.has(first) && self.comment_signs.contains(&first))
    }
}

/// How a line falls into fields.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub separator: Separator,
    /// ARFF also has single quotes, and backslash escapes inside quotes.
    pub is_arff: bool,
}

/// What the sample's rows with boards are like. A row that differs is odd.
#[derive(Clone, Default)]
pub struct Habits {
    /// The number of fields in most rows.
    pub width: usize,
    /// The same, but the wider one on a tie. `append` pads rows to it.
    pub padded_width: usize,
    /// Some empty cells are blank.
    pub writes_blanks: bool,
    /// Most empty cells are written, as `.` is.
    pub writes_empties: bool,
    /// The sample ended before it showed how an empty cell is written.
    pub may_write_blanks: bool,
    /// The spaces around a one-field board are padding, as in `1, XXXOO....`.
    pub is_padded: bool,
    /// What the columns outside the board hold, from left to right.
    pub others: Vec<Traits>,
}

/// The lines above a table's first board that are no games.
#[derive(Clone, Default)]
pub struct Top {
    /// Each with its number, in order. Comments and empty rows are left out, as they may stand anywhere.
    pub lines: Vec<(u64, TopLine)>,
    /// The header's number and text. For ARFF that is the line `@data`.
    pub header: Option<(u64, Vec<u8>)>,
    /// The columns that the header covers, with a first one that has no title.
    pub header_width: usize,
    /// The user named the header's line, so all lines above it are passed over unseen.
    pub is_named: bool,
    pub has_game_above_header: bool,
}

impl Top {
    pub fn has_rule(&self) -> bool {
        self.lines.iter().any(|&(_, role)| role == TopLine::Rule)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TopLine {
    Title,
    Header,
    /// What belongs under the header: Orange's types, which are left as they are, or a rule of dashes.
    Types,
    Rule,
    /// It could be a damaged row, so it gets a warning.
    Doubtful,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Container {
    /// A record on each line. A malformed one costs only that line.
    Lines,
    /// One value after another, each on any number of lines.
    Sequence,
    Array,
}

#[derive(Clone, Copy)]
pub struct GridLayout {
    /// With [`Separator::None`] the cells stand side by side.
    pub separator: Separator,
    /// Each row stands between two `|`.
    pub is_framed: bool,
}
