//! What tables, JSON and grids share: all hold one board of one size in each record.
//!
//! A reader works out where the boards are from a sample, and then only has to find the ends of its
//! records. Cells, the forms of a board, the cutting into blocks and the fast path are all here.

mod alphabet;
mod board;
mod forms;
mod records;
mod template;

pub use alphabet::{Alphabet, Traits, trim};
pub use board::{BoardReader, Census, Problem, side_for};
pub use forms::{Field, Line, Quoting, is_rule};
pub use records::{Dataset, Opened, RecordFormat, Rest, Stage, TextEnd};
pub use template::{Example, Framing, OtherField, Syntax, Template};
