//! A JSON record as columns: a key for each value, with dots for nested ones.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::read::dataset::Field;

/// Objects that lie deeper than this are values like any other.
const MAX_NESTING: usize = 8;

pub struct Member<'a> {
    /// Empty for a record that is no object.
    pub key: Cow<'a, str>,
    /// As it stands in the record.
    pub value: Field<'a>,
}

pub fn members(record: &[u8]) -> serde_json::Result<Vec<Member<'_>>> {
    let mut members = Vec::new();
    if record.starts_with(b"{") {
        flatten(record, record, "", 0, &mut members)?;
    } else {
        serde_json::from_slice::<&RawValue>(record)?;
        members.push(Member { key: "".into(), value: Field::bare(record, 0) });
    }
    Ok(members)
}

fn flatten<'a>(
    record: &'a [u8],
    object: &'a [u8],
    prefix: &str,
    depth: usize,
    out: &mut Vec<Member<'a>>,
) -> serde_json::Result<()> {
    for (key, value) in serde_json::from_slice::<Object<'a>>(object)?.0 {
        let key = if depth == 0 { key } else { format!("{prefix}.{key}").into() };
        match value.get().as_bytes() {
            inner @ [b'{', ..] if depth < MAX_NESTING => flatten(record, inner, &key, depth + 1, out)?,
            text => out.push(Member {
                key,
                value: Field::bare(text, text.as_ptr().addr() - record.as_ptr().addr()),
            }),
        }
    }
    Ok(())
}

/// The members in their order, with repeated keys kept.
struct Object<'a>(Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, _>()? {
            let key = match key.get() {
                escaped if escaped.contains('\\') => {
                    serde_json::from_str(escaped).map_or(escaped.into(), Cow::Owned)
                }
                quoted => quoted.trim_matches('"').into(),
            };
            self.0.push((key, value));
        }
        Ok(self)
    }
}

/// A value as the text that a table would hold: a string's contents, or nothing for `null`.
/// `None` if it has escapes, which [`unescaped`] resolves.
pub fn plain(value: Field<'_>) -> Option<Field<'_>> {
    (!value.text.contains(&b'\\'))
        .then(|| if value.text.starts_with(b"\"") { value.inside(1, 1) } else { value.blank_if_null() })
}

pub fn unescaped(value: Field<'_>) -> Vec<u8> {
    match serde_json::from_slice(value.text) {
        Ok(serde_json::Value::String(text)) => text.into_bytes(),
        Ok(other) => other.to_string().into_bytes(),
        Err(_) => value.text.to_vec(),
    }
}
