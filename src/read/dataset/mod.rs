//! What tables, JSON and grids share: all hold one board of one size in each record.
//!
//! A parser follows a [`Reading`], and only has to find the ends of its records and fields. Cells, the
//! forms of a board, the cutting into blocks and the fast path are all here.

mod alphabet;
mod board;
mod fields;
mod forms;
mod likeness;
mod reading;
mod records;
mod template;

pub use alphabet::{Alphabet, COMMENT_SIGNS, Traits, trim};
pub use board::{BoardReader, Census, LEADING_ZEROS, Problem, side_for, with_hidden_cause};
pub use fields::{Fields, SEPARATORS};
pub use forms::{Field, Quoting, is_rule};
pub use likeness::{has_stretch_of_cells, holds_board, likeness};
pub use reading::{
    Columns, Container, Dialect, GridLayout, Habits, Layout, Reading, TableLayout, Top, TopLine,
};
pub use records::{Dataset, RecordParser, Rest, Stage, Taken, TextEnd, moves_of};
pub use template::{Example, Framing, ListExample, OtherField, Syntax, Template};
