//! The forms that an answer can take.

/// What an answer is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Line,
    /// A Scaleable board and its verdict.
    Board,
    /// A Scaleable verdict alone.
    Verdict,
}
