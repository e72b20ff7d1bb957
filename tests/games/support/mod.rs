//! What the tests share.

pub mod binary;
pub mod dice;
pub mod games;
pub mod ways;

pub use crate::common::gzip;

/// The Scaleable puzzle's sample, and its answer.
pub const GAME: &str = "3 3\nX O\nXO \nXOX\n";
pub const ANSWER: &str = "| O\n|O \n|OX\nThe winner is X.\n";

/// With a byte-order mark.
pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(to_bytes).collect()
}
