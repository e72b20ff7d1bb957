//! The one list of words that stand for a missing value.

/// A blank, and what R, pandas, Python, SQL, Weka and MySQL write.
const WORDS: [&str; 9] = ["", "NA", "N/A", "<NA>", "NaN", "null", "None", "?", "\\N"];

/// In any letter case, and whatever spaces stand around it.
pub fn is_missing(text: &[u8]) -> bool {
    WORDS.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(text.trim_ascii()))
}
