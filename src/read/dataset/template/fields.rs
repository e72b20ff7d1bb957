//! The step over a field outside the board.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::Syntax;
use super::steps::{Fixed, moved};
use crate::read::valid_json;
use crate::simd::{Kernel, vectorize};

/// Moves each cursor over `fixed` and a field, which the job may have asked for.
pub fn skip_fields(
    kernel: Kernel,
    cursors: &mut [u32],
    (syntax, is_wanted): (Syntax, bool),
    fixed: Fixed,
    text: &[u8],
    failed: usize,
) {
    vectorize!(kernel, simd => match syntax {
        Syntax::Separated(separator) => skip_separated(simd, cursors, (separator, true), fixed, text, failed),
        Syntax::Spaced if is_wanted => skip_separated(simd, cursors, (b' ', false), fixed, text, failed),
        Syntax::Spaced => skip_parsed(simd, cursors, fixed, text, failed, #[inline(always)] |at| {
            let spaces = u8x32::from_slice(simd, &text[at..at + 32]).simd_eq(b' ').to_bitmask().trailing_ones();
            Some(field_end(simd, text, at + spaces as usize..failed, (b' ', false)))
        }),
        Syntax::Json => skip_parsed(simd, cursors, fixed, text, failed, #[inline(always)] |at| {
            valid_json::column_end(simd, text, at)
        }),
        Syntax::Measured(length) => skip_parsed(simd, cursors, fixed, text, failed, |at| Some(at + length(&text[at..])?)),
    });
}

/// Given where a field starts, `end` gives where it ends if it is valid.
#[inline(always)]
fn skip_parsed<S: Simd>(
    simd: S,
    cursors: &mut [u32],
    fixed: Fixed,
    text: &[u8],
    failed: usize,
    end: impl Fn(usize) -> Option<usize>,
) {
    for cursor in cursors {
        let at = *cursor as usize;
        let end =
            if at < failed && fixed.mismatch(simd, text, at) == 0 { end(at + fixed.length) } else { None };
        *cursor = end.unwrap_or(failed).min(failed) as u32;
    }
}

#[inline(always)]
fn skip_separated<S: Simd>(
    simd: S,
    cursors: &mut [u32],
    ending: (u8, bool),
    fixed: Fixed,
    text: &[u8],
    failed: usize,
) {
    for cursor in cursors {
        let at = *cursor as usize;
        *cursor = moved(
            fixed.mismatch(simd, text, at),
            field_end(simd, text, at + fixed.length..failed, ending),
            failed,
        );
    }
}

/// Where the field at the start of `range` ends, or the range's end if it is not whole. `ending` is its separator, and
/// whether it may be empty.
#[inline(always)]
pub fn field_end<S: Simd>(simd: S, text: &[u8], range: Range<usize>, ending: (u8, bool)) -> usize {
    // Most fields are short and bare.
    match stops(u8x32::from_slice(simd, &text[range.start..range.start + 32]), ending.0).trailing_zeros() {
        length @ 1..32 => range.start + length as usize,
        _ => any_field_end(simd, text, range, ending),
    }
}

/// The bytes that end a bare field, or that only the forgiving parser may have in one.
#[inline(always)]
fn stops<S: Simd>(bytes: u8x32<S>, separator: u8) -> u32 {
    (bytes.simd_eq(separator) | bytes.simd_eq(b'"') | bytes.min(b'\r').simd_eq(bytes)).to_bitmask() as u32
}

#[inline(always)]
fn any_field_end<S: Simd>(
    simd: S,
    text: &[u8],
    range: Range<usize>,
    (separator, may_be_empty): (u8, bool),
) -> usize {
    let mut end = range.start;
    if text[end] != b'"' {
        end = find(simd, text, range.clone(), separator);
        return if may_be_empty || end > range.start { end } else { range.end };
    }
    // A doubled quote closes the field and opens it again.
    while end < range.end && text[end] == b'"' {
        end = find(simd, text, end + 1..range.end, b'"');
        end = if text[end] == b'"' { end + 1 } else { range.end };
    }
    end
}

/// The first of the [`stops`] in `range`. If there is none, a place up to 32 bytes past its end.
#[inline(always)]
fn find<S: Simd>(simd: S, text: &[u8], range: Range<usize>, separator: u8) -> usize {
    let mut at = range.start;
    loop {
        let distance =
            stops(u8x32::from_slice(simd, &text[at..at + 32]), separator).trailing_zeros() as usize;
        at += distance;
        if distance < 32 || at >= range.end {
            return at;
        }
    }
}
