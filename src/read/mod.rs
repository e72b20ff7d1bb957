//! The input formats: from blocks of text to batches of judged games, and from those to output.
//!
//! A fast path only ever says "clean, and here is the result". Whatever it does not like goes to
//! the format's one forgiving parser, which alone makes faults, and the fast path resumes after it.

mod batch;
pub mod complete;
mod detect;
mod game;
mod lines;
mod notes;
mod records;
pub mod scaleable;
mod table;

pub use batch::Batch;
pub use detect::{Detected, detect};
pub use game::{Game, write_input};
pub use notes::{MAX_REPORTED, Severity};
pub use records::{CSV_HEADER, Records};

/// Reads blocks that are cut anywhere, in three steps of which only the short middle one is serial.
pub trait Format: Sync {
    /// What a worker finds in a block. It is reused from block to block.
    type Scan: Default + Send;
    /// What one block leaves for the next: the totals so far and any unfinished game.
    type Carry: Send;

    fn start(&self) -> Self::Carry;

    /// In parallel: does all that can be done without knowing what came before.
    fn scan(&self, block: &[u8], scan: &mut Self::Scan);

    /// In order: reads the seam with the block before, and numbers the lines and games.
    /// An empty block is the end of the input.
    fn link(&self, carry: &mut Self::Carry, block: &[u8], scan: &mut Self::Scan);

    /// In parallel: the games that end in this block.
    fn batches<'a>(&'a self, block: &'a [u8], scan: &'a Self::Scan) -> Vec<Batch<'a>>;
}

const JOINED_HINT: &str =
    "correct the count; or, if files were joined with `cat`, pass them as separate arguments instead";
const CUT_SHORT_HINT: &str = "the file may be cut short; if it is whole, correct the count";

fn more_games_than(count: u64) -> String {
    format!("expected the end of the input after {}, as the count says, found more", games(count))
}

fn fewer_games_than(count: u64, found: u64) -> String {
    format!("expected {}, as the count says, found the end of the input after {found}", games(count))
}

/// Without digit grouping, so that a count reads as it does in the file.
fn games(count: u64) -> String {
    format!("{count} game{}", if count == 1 { "" } else { "s" })
}

/// The value of an unsigned decimal number, or `u128::MAX` if it is larger than that.
fn integer(word: &[u8]) -> Option<u128> {
    let digits = word.strip_prefix(b"+").unwrap_or(word);
    let value = || {
        digits
            .iter()
            .fold(0u128, |value, digit| value.saturating_mul(10).saturating_add((digit - b'0').into()))
    };
    (!digits.is_empty() && digits.iter().all(u8::is_ascii_digit)).then(value)
}

fn is_binary(word: &[u8]) -> bool {
    word.iter().all(|digit| matches!(digit, b'0' | b'1'))
}
