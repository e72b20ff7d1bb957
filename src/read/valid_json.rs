//! Tells quickly that everyday JSON is valid. It never says so of anything else, and what it is unsure of
//! is left to serde_json, which also words the faults.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use crate::simd::{Kernel, positions};

/// Half of what a record may have, since its own brackets count too.
const LEVELS: usize = 64;

/// Whether the `record` is sure to be valid. If it is an object, `visit` gets the places of each key and value, even if a
/// later one then fails the check.
#[inline]
pub fn is_surely_valid(record: &[u8], visit: impl FnMut(Range<usize>, Range<usize>)) -> bool {
    let simd = Kernel::baseline_token();
    let end = match record.first() {
        Some(b'{') => entries_end(simd, record, 0, LEVELS, visit),
        _ => value_end(simd, record, 0, LEVELS),
    };
    end == Some(record.len())
}

/// For the fast path: where the valid value at `at` ends, if that is on the same line. An object is refused,
/// since its keys are columns.
#[inline(always)]
pub fn column_end<S: Simd>(simd: S, text: &[u8], at: usize) -> Option<usize> {
    match text.get(at)? {
        b'{' => None,
        b'[' => {
            numbers_end(simd, text, at).or_else(|| container_end(Kernel::baseline_token(), text, at, LEVELS))
        }
        _ => scalar_end(simd, text, at),
    }
}

/// Only spaces are taken for whitespace, so a valid value has no line end.
#[inline(always)]
fn after_spaces(text: &[u8], mut at: usize) -> usize {
    while text.get(at) == Some(&b' ') {
        at += 1;
    }
    at
}

/// The value may have so many `levels` of brackets.
#[inline(always)]
fn value_end<S: Simd>(simd: S, text: &[u8], at: usize, levels: usize) -> Option<usize> {
    match text.get(at)? {
        b'[' | b'{' => container_end(simd, text, at, levels),
        _ => scalar_end(simd, text, at),
    }
}

fn container_end<S: Simd>(simd: S, text: &[u8], opening: usize, levels: usize) -> Option<usize> {
    entries_end(simd, text, opening, levels, |_, _| ())
}

#[inline(always)]
fn entries_end<S: Simd>(
    simd: S,
    text: &[u8],
    opening: usize,
    levels: usize,
    mut visit: impl FnMut(Range<usize>, Range<usize>),
) -> Option<usize> {
    let (is_object, levels) = (text[opening] == b'{', levels.checked_sub(1)?);
    let (closing, mut at) = (if is_object { b'}' } else { b']' }, after_spaces(text, opening + 1));
    if *text.get(at)? == closing {
        return Some(at + 1);
    }
    loop {
        let mut key = at..at;
        if is_object {
            key.end = valid_string_end(simd, text, at)?;
            at = after_spaces(text, key.end);
            at = (*text.get(at)? == b':').then(|| after_spaces(text, at + 1))?;
        }
        let end = value_end(simd, text, at, levels)?;
        visit(key, at..end);
        at = after_spaces(text, end);
        match *text.get(at)? {
            b',' => at = after_spaces(text, at + 1),
            byte => return (byte == closing).then_some(at + 1),
        }
    }
}

#[inline(always)]
fn scalar_end<S: Simd>(simd: S, text: &[u8], at: usize) -> Option<usize> {
    let digits_end = |start: usize| {
        let count = text.get(start..)?.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then_some(start + count)
    };
    if text[at] == b'"' {
        return valid_string_end(simd, text, at);
    }
    let start = at + usize::from(text[at] == b'-');
    let Some(mut end) = digits_end(start) else {
        // Python's `json` writes the last three.
        let words = ["true", "false", "null", "NaN", "Infinity", "-Infinity"];
        return words
            .into_iter()
            .find(|word| text[at..].starts_with(word.as_bytes()))
            .map(|word| at + word.len());
    };
    if text[start] == b'0' && end > start + 1 {
        return None;
    }
    if text.get(end) == Some(&b'.') {
        end = digits_end(end + 1)?;
    }
    if let Some(b'e' | b'E') = text.get(end) {
        end = digits_end(end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-'))))?;
    }
    Some(end)
}

#[inline(always)]
fn valid_string_end<S: Simd>(simd: S, text: &[u8], opening: usize) -> Option<usize> {
    let (mut at, mut is_ascii) = ((*text.get(opening)? == b'"').then_some(opening + 1)?, true);
    loop {
        if let Some(bytes) = text[at..].first_chunk() {
            let bytes = u8x16::load_array_ref(simd, bytes);
            let odd = bytes.simd_eq(b'"') | bytes.simd_eq(b'\\') | bytes.cast_signed().simd_lt(b' ' as i8);
            at += (odd.to_bitmask() | 1 << 15).trailing_zeros() as usize;
        }
        at += match text[at..] {
            [b'"', ..] => return (is_ascii || str::from_utf8(&text[opening..at]).is_ok()).then_some(at + 1),
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
            [b'\\', b'u', a, b, c, d, ..] if [a, b, c, d].iter().all(u8::is_ascii_hexdigit) => 6,
            [] | [b'\\' | ..b' ', ..] => return None,
            [byte, ..] => {
                is_ascii &= byte.is_ascii();
                1
            }
        };
    }
}

/// Where a list of one or more numbers ends, such as a policy. All numbers within 64 bytes are checked at once. Each has
/// a mark, which moves over its sign, its digits, its fraction and its exponent, and must then stand on `,` or `]`:
///
/// ```text
/// text               0 . 2 5 , - 1 ]
/// starts             1 0 0 0 0 1 0 0
/// after the digits   0 1 0 0 0 0 0 1    adding a mark to a run of bits carries it to the run's end
/// after a fraction   0 0 0 0 1 0 0 1
/// ```
#[inline(always)]
fn numbers_end<S: Simd>(simd: S, text: &[u8], opening: usize) -> Option<usize> {
    let mut at = opening + 1;
    loop {
        let bytes = u8x64::load_array_ref(simd, text[at..].first_chunk()?);
        let (commas, closers) = (positions(bytes, b','), positions(bytes, b']'));
        // The window's whole numbers end at the first `]`, or else at its last comma.
        let last = if closers == 0 { commas.checked_ilog2()? } else { closers.trailing_zeros() };
        let (ends, minus) = ((commas | closers) & u64::MAX >> (63 - last), positions(bytes, b'-'));
        let (digits, mut wrong) = ((bytes - b'0').simd_le(9).to_bitmask(), 0);
        let over = |marks: u64, optional: u64| marks & !optional | (marks & optional) << 1;
        let mut over_digits = |marks: u64| {
            wrong |= marks & !digits;
            marks.wrapping_add(digits) & !digits
        };
        let starts = over(over((ends ^ 1 << last) << 1 | 1, positions(bytes, b' ')), minus);
        let (whole, dots) = (over_digits(starts), positions(bytes, b'.'));
        let mut marks = whole & !dots | over_digits((whole & dots) << 1);
        if marks != ends {
            let exponents = marks & positions(bytes | 0x20, b'e');
            marks = marks ^ exponents | over_digits(over(exponents << 1, minus | positions(bytes, b'+')));
        }
        if wrong != 0 || marks != ends || (starts & positions(bytes, b'0')) << 1 & digits != 0 {
            return None;
        }
        at += last as usize + 1;
        if closers != 0 {
            return Some(at);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::SplitMix64;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};
    use serde_json::value::RawValue;

    use super::*;
    use crate::simd::vectorize;

    const VALUES: [&str; 6] = [
        "[0.25, -1, 10, 0, 1e-05, 2.5E+3, -0.0, 0.1234567890123456, 7, 0.5, 100.75, 3, 1e5, 0, 12]",
        "[1,-20,0.5]",
        r#"{"a": [true, false, null, {}], "b" :[[ ], -1.5e3 ]}"#,
        r#"["a \"long\" note, with \\ and \u00e9 and é in it", ""]"#,
        r#""short""#,
        "-10.05e+17",
    ];

    fn is_valid(text: &[u8]) -> bool {
        serde_json::from_slice::<&RawValue>(text).is_ok()
    }

    #[test]
    fn it_is_sure_of_everyday_values_and_of_nothing_that_serde_json_refuses() {
        let (mut dice, mut sure) = (SplitMix64::seed_from_u64(0), 0);
        let mut below = |limit: usize| dice.next_u64() as usize % limit;
        for case in 0..60_000 {
            let (mut text, edits) = (VALUES[case % 6].as_bytes().to_vec(), case / 6 % 4);
            for _ in 0..edits {
                const STRAYS: &[u8] = b"00019..,,--+eE  []{}:\"\\u\t\n\x7f\xc3x";
                let at = below(text.len());
                text.splice(at..at + below(2), (below(4) > 0).then(|| STRAYS[below(STRAYS.len())]));
            }
            assert!(
                if is_surely_valid(&text, |_, _| ()) { is_valid(&text) } else { edits > 0 },
                "{}",
                text.escape_ascii()
            );
            let line = [&text[..], &[b'}'; 80]].concat();
            for kernel in Kernel::available() {
                let end = vectorize!(kernel, simd => column_end(simd, &line, 0));
                let is_right = |end: usize| is_valid(&line[..end]) && !line[..end].contains(&b'\n');
                assert!(
                    end.map_or(edits > 0 || text[0] == b'{', is_right),
                    "{kernel:?} {}",
                    text.escape_ascii()
                );
                sure += usize::from(end.is_some() && edits > 0);
            }
        }
        assert!(sure > 5000, "{sure}");
    }

    #[test]
    fn a_list_of_numbers_needs_no_parser() {
        let line = [VALUES[0].as_bytes(), &[b' '; 64]].concat();
        assert_eq!(numbers_end(Kernel::baseline_token(), &line, 0), Some(VALUES[0].len()));
    }
}
