//! A JSON record as columns: a key for each value, with dots for nested ones.

use std::borrow::Cow;

use memchr::memmem;
use serde_json::value::RawValue;

use super::extent::{Extent, extent};
use crate::batch::Span;
use crate::read::dataset::{Alphabet, Field};
use crate::read::valid_json::is_surely_valid;
use crate::simd::find_nearby;

/// An object that lies deeper than this, or under a longer key, is a value like any other. So no key is
/// repeated without bound for its children.
const MAX_NESTING: usize = 8;
const MAX_PREFIX: usize = 1024;

/// Visits each key with its value, as that stands in the record. One that is no object has the key `""`.
pub fn members<'a>(record: &'a [u8], visit: impl FnMut(&str, Field<'a>)) -> serde_json::Result<()> {
    members_keeping(record, |_| false, visit)
}

/// The same, but an object is one value if its key `is_kept`.
pub fn members_keeping<'a>(
    record: &'a [u8],
    is_kept: impl Fn(&str) -> bool,
    mut visit: impl FnMut(&str, Field<'a>),
) -> serde_json::Result<()> {
    // The check notes where a record's first sixteen members lie, so most records are scanned only once.
    let (record, mut noted, mut count) = (Field::bare(record, 0), [[Span::default(); 2]; 16], 0);
    let is_sure = is_surely_valid(record.text, |key, value| {
        noted
            .get_mut(count)
            .into_iter()
            .for_each(|member| *member = [&key, &value].map(|part| Span::new(part.clone())));
        count += 1;
    });
    let path = (&mut String::new(), 0);
    if let Some(noted) = noted.get(..count).filter(|_| is_sure && count > 0) {
        let member = |[key, value]: &[Span; 2]| (record.part(key.range()), record.part(value.range()));
        flatten_members(noted.iter().map(member), path, &is_kept, &mut visit);
        return Ok(());
    } else if !is_sure {
        validate(record.text)?;
    }
    flatten(record, path, &is_kept, &mut visit);
    Ok(())
}

fn flatten<'a>(
    value: Field<'a>,
    (path, depth): (&mut String, usize),
    is_kept: &impl Fn(&str) -> bool,
    visit: &mut impl FnMut(&str, Field<'a>),
) {
    if !value.text.starts_with(b"{")
        || depth > MAX_NESTING
        || path.len() > MAX_PREFIX
        || depth > 0 && is_kept(path)
    {
        return visit(path, value);
    }
    flatten_members(entries(value), (path, depth), is_kept, visit);
}

fn flatten_members<'a>(
    members: impl Iterator<Item = (Field<'a>, Field<'a>)>,
    (path, depth): (&mut String, usize),
    is_kept: &impl Fn(&str) -> bool,
    visit: &mut impl FnMut(&str, Field<'a>),
) {
    let prefix = path.len();
    for (key, value) in members {
        // Most keys are their own path, and need no copy.
        if depth == 0
            && value.text[0] != b'{'
            && let Some(key) = without_escapes(key)
        {
            visit(key, value);
            continue;
        }
        path.truncate(prefix);
        path.extend((depth > 0).then_some('.'));
        path.push_str(&String::from_utf8_lossy(&unescaped(key)));
        flatten(value, (path, depth + 1), is_kept, visit);
    }
}

/// A string's contents, if it has no escapes.
#[inline]
fn without_escapes(string: Field<'_>) -> Option<&str> {
    str::from_utf8(string.inside(1, 1).text)
        .ok()
        .filter(|text| find_nearby(text.as_bytes(), 0, *b"\\").is_none())
}

/// Python's `json` writes `NaN` and `Infinity`, which serde_json refuses. So it is shown a copy with
/// empty lists of the same length in their places.
fn validate(record: &[u8]) -> serde_json::Result<()> {
    serde_json::from_slice::<&RawValue>(record).map(drop).or_else(|_| {
        let mut copy = record.to_vec();
        for (word, list) in [("Infinity", "[      ]"), ("-Infinity", "[       ]"), ("NaN", "[ ]")] {
            memmem::find_iter(record, word)
                .for_each(|at| copy[at..at + word.len()].copy_from_slice(list.as_bytes()));
        }
        serde_json::from_slice::<&RawValue>(&copy).map(drop)
    })
}

/// The keys and values of an object, or the items of an array, each with an empty key.
pub fn entries(container: Field<'_>) -> impl Iterator<Item = (Field<'_>, Field<'_>)> + Clone {
    let (text, mut at) = (if matches!(container.text, [b'{' | b'[', ..]) { container.text } else { b" " }, 1);
    let mut next = move || {
        at +=
            text[at..].iter().position(|byte| !matches!(byte, b',' | b':' | b' ' | b'\t' | b'\r' | b'\n'))?;
        let Extent::Length(length) = extent(&text[at..]) else { return None };
        at += length;
        (!matches!(text[at - length], b'}' | b']')).then(|| container.part(at - length..at))
    };
    std::iter::from_fn(move || Some((if text[0] == b'{' { next()? } else { container.part(0..0) }, next()?)))
}

/// A value as the text that a table would hold: a string's contents, or nothing for `null`.
/// `None` if it has escapes, which [`unescaped`] resolves.
pub fn as_field<'a>(value: Field<'a>, alphabet: &Alphabet) -> Option<Field<'a>> {
    let field =
        if let [b'"', .., b'"'] = value.text { value.inside(1, 1) } else { value.blank_if_null(alphabet) };
    find_nearby(value.text, 0, *b"\\").is_none().then_some(field)
}

/// A string's contents, or a list with the escapes in its strings resolved.
pub fn unescaped(value: Field<'_>) -> Cow<'_, [u8]> {
    match value.text {
        [b'"', inner @ .., b'"'] if !inner.contains(&b'\\') => inner.into(),
        text @ [b'"', ..] => {
            serde_json::from_slice(text).map_or(text.into(), |text: String| text.into_bytes().into())
        }
        text @ [b'[', ..] if text.contains(&b'\\') => {
            let mut list = vec![b'['];
            for (index, (_, item)) in entries(value).enumerate() {
                let quote = &item.text[..usize::from(item.text[0] == b'"')];
                [&b","[..index.min(1)], quote, &unescaped(item), quote]
                    .iter()
                    .for_each(|part| list.extend(*part));
            }
            list.push(b']');
            list.into()
        }
        text => text.into(),
    }
}
