//! The numbers in the two puzzles' text, and what to say when a count is wrong.

pub const JOINED_HINT: &str =
    "correct the count; or, if files were joined with `cat`, pass them as separate arguments instead";
pub const CUT_SHORT_HINT: &str = "the file may be cut short; if it is whole, correct the count";

pub fn more_games_than(count: u64) -> String {
    format!("expected the end of the input after {}, as the count says, found more", games(count))
}

pub fn fewer_games_than(count: u64, found: u64) -> String {
    format!("expected {}, as the count says, found the end of the input after {found}", games(count))
}

/// Without digit grouping, so that a count reads as it does in the file.
fn games(count: u64) -> String {
    format!("{count} game{}", if count == 1 { "" } else { "s" })
}

/// The value of an unsigned decimal number, or `u128::MAX` if it is larger than that.
pub fn integer(word: &[u8]) -> Option<u128> {
    let digits = word.strip_prefix(b"+").unwrap_or(word);
    let value = || {
        digits
            .iter()
            .fold(0u128, |value, digit| value.saturating_mul(10).saturating_add((digit - b'0').into()))
    };
    (!digits.is_empty() && digits.iter().all(u8::is_ascii_digit)).then(value)
}

pub fn is_binary(word: &[u8]) -> bool {
    word.iter().all(|digit| matches!(digit, b'0' | b'1'))
}
