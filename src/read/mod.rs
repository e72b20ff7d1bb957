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
mod moves;
mod numbers;
mod open;
mod part;
mod scaleable;
mod table;
mod valid_json;

pub use detect::{AnyFormat, Detected, detect};
pub use format::Format;
pub use moves::{Move, Spelling};

#[cfg(test)]
mod tests {
    use crate::options::Options;

    /// Asserts that the only message about `text` has `part` in it; or with `None`, that there is none.
    #[track_caller]
    pub fn assert_says(text: &str, part: Option<&str>) {
        let options = Options { keep_going: true, ..Options::default() };
        let summary = crate::judge(text.as_bytes(), Vec::new(), &options).unwrap();
        let said: Vec<_> =
            summary.faults.iter().chain(&summary.warnings).map(|fault| format!("{fault:?}")).collect();
        assert_eq!(said.len(), part.iter().count(), "{said:?}");
        assert!(part.is_none_or(|part| said[0].contains(part)), "{said:?}");
    }
}
