//! Where a JSON value ends. serde_json parses values, but cannot tell a cut one from a deep or bad one
//! without holding it, so this finds the end first.

use memchr::memchr2;
use serde_json::value::RawValue;

pub const MAX_DEPTH: usize = 128;

pub enum Extent {
    Length(usize),
    Unfinished,
    /// The bracket at this offset is one too many.
    TooDeep(usize),
}

/// Follows only strings and brackets, so the value may still be malformed.
pub fn extent(text: &[u8]) -> Extent {
    let (mut at, mut depth) = (0, 0);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'"' => match string_length(&text[at..]) {
                Some(length) => at += length - 1,
                None => return Extent::Unfinished,
            },
            b'[' | b'{' if depth == MAX_DEPTH => return Extent::TooDeep(at),
            b'[' | b'{' => depth += 1,
            b']' | b'}' | b',' | b' ' | b'\t' | b'\r' | b'\n' if depth == 0 => {
                return Extent::Length(at.max(1));
            }
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
        if depth == 0 && matches!(byte, b'"' | b']' | b'}') {
            return Extent::Length(at);
        }
    }
    Extent::Unfinished
}

fn string_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

pub fn skip_blank(text: &[u8], from: usize) -> usize {
    from + text[from..].iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n')).count()
}

/// For the fast path: the length of the valid value on one line that `text` starts with. Simple
/// numbers and strings need no parser. Objects are refused, since their keys are columns.
pub fn valid_length(text: &[u8]) -> Option<usize> {
    let digits = |from: usize| text[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    match *text.first()? {
        b'-' if text.get(1) == Some(&b'I') => return word_length(text),
        b'"' => {
            let is_simple = |&byte: &u8| (b' '..=b'~').contains(&byte) && byte != b'"' && byte != b'\\';
            let end = 1 + text[1..].iter().take_while(|byte| is_simple(byte)).count();
            if *text.get(end)? == b'"' {
                return Some(end + 1);
            }
        }
        sign @ (b'-' | b'0'..=b'9') => {
            let start = usize::from(sign == b'-');
            let whole = start + digits(start);
            let end = if *text.get(whole)? == b'.' && digits(whole + 1) > 0 {
                whole + 1 + digits(whole + 1)
            } else {
                whole
            };
            if whole > start
                && (text[start] != b'0' || whole == start + 1)
                && !matches!(text.get(end)?, b'.' | b'e' | b'E')
            {
                return Some(end);
            }
        }
        b'[' => {}
        _ => return word_length(text),
    }
    let line = &text[..memchr::memchr(b'\n', text).unwrap_or(text.len())];
    let Extent::Length(length) = extent(line) else { return None };
    // The record's own brackets count towards the limit too.
    let is_shallow = length < MAX_DEPTH
        || line[..length].iter().filter(|byte| b"[{".contains(byte)).count() < MAX_DEPTH / 2;
    (is_shallow && serde_json::from_slice::<&RawValue>(&line[..length]).is_ok()).then_some(length)
}

fn word_length(text: &[u8]) -> Option<usize> {
    let words = ["true", "false", "null", "NaN", "Infinity", "-Infinity"];
    words.into_iter().find(|word| text.starts_with(word.as_bytes())).map(str::len)
}
