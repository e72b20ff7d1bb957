//! Where a JSON value ends. serde_json parses values, but cannot tell a cut one from a deep or bad one
//! without holding it, so this finds the end first.

use crate::simd::find_nearby;

pub const MAX_DEPTH: usize = 128;

pub enum Extent {
    Length(usize),
    Unfinished,
    /// The bracket at this offset is one too many.
    TooDeep(usize),
}

/// Follows only strings and brackets, so the value may still be malformed.
#[inline]
pub fn extent(text: &[u8]) -> Extent {
    let (mut at, mut depth) = (0, 0);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'"' => match string_end(text, at) {
                Some(end) => at = end - 1,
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
        if depth > 0 {
            at = find_nearby(text, at, *b"\"[]{}").unwrap_or(text.len());
        } else if matches!(byte, b'"' | b']' | b'}') {
            return Extent::Length(at);
        }
    }
    Extent::Unfinished
}

#[inline]
fn string_end(text: &[u8], opening: usize) -> Option<usize> {
    let mut at = opening + 1;
    loop {
        at = find_nearby(text, at, *b"\"\\")?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

#[inline]
pub fn skip_blank(text: &[u8], from: usize) -> usize {
    from + text[from..].iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n')).count()
}
