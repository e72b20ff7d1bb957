//! What tables, JSON and grids share: all hold one board of one size in each record.
//!
//! A reader works out where the boards are from a sample, and then only has to find the ends of its
//! records. Cells, the forms of a board, the cutting into blocks and the fast path are all here.

mod alphabet;
mod board;
mod forms;
mod place;
mod records;
mod request;
mod sample;
mod sheet;
mod template;
mod titles;

pub use alphabet::{Alphabet, Traits, trim};
pub use board::{BoardReader, Census, Problem};
pub use forms::{Field, Line, Quoting, is_rule};
pub use place::{Candidates, Place, side_for};
pub use records::{Dataset, RecordFormat, Rest, Stage, TextEnd};
pub use request::{Reading, Refusal, Request};
pub use sample::{SAMPLE_BYTES, SAMPLE_ROWS, Sample};
pub use sheet::Sheet;
pub use template::{Example, Framing, OtherField, Syntax, Template};
pub use titles::Titles;
