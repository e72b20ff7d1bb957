//! The input formats: from blocks of text to batches of judged games.
//!
//! A fast path only ever says "clean, and here is the result". Whatever it does not like goes to
//! the format's one forgiving parser, which alone makes faults, and the fast path resumes after it.

mod complete;
mod dataset;
mod detect;
mod format;
mod grid;
mod infer;
mod json;
mod lines;
mod numbers;
mod open;
mod part;
mod scaleable;
mod table;

pub use detect::{AnyFormat, Detected, detect};
pub use format::Format;
