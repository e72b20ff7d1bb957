//! Reads one of the columns that the audit wants. A column of labels or moves repeats a few short fields, so
//! what each means is remembered, as a number of the check's choosing.

use crate::batch::{Batch, Span};

const BUCKETS: usize = 1024;

/// A field's bytes, padded with zeros, and its length in the last byte.
type Key = u128;

pub struct ColumnMemo {
    /// The column's place among the wanted ones.
    pub slot: usize,
    known: Box<[(Key, u32); BUCKETS]>,
    meanings: Vec<u32>,
}

impl ColumnMemo {
    pub fn new(slot: usize) -> Self {
        Self { slot, known: Box::new([(Key::MAX, 0); BUCKETS]), meanings: Vec::new() }
    }

    /// For each game of a dataset, what `work_out` gives for the text of its field, now or earlier. It is never
    /// asked about a game that could not be read, which gets any number.
    pub fn read(&mut self, batch: &Batch<'_>, work_out: &mut dyn FnMut(&[u8]) -> u32) -> &[u32] {
        let ((boards, _), shape) = batch.dataset().zip(batch.shape).expect("only a dataset has columns");
        let (fields, known, text) =
            (boards.fields.chunks_exact(shape.wanted.len()), &mut *self.known, batch.text);
        self.meanings.resize(batch.len, 0);
        for (index, (meaning, fields)) in self.meanings.iter_mut().zip(fields).enumerate() {
            let key = key(text, fields[self.slot]);
            *meaning = match key.map(|key| (key, &known[place(key)])) {
                Some((key, &(other, meaning))) if key == other => meaning,
                _ => learn((batch, index, self.slot), key.map(|key| (key, &mut known[place(key)])), work_out),
            };
        }
        &self.meanings
    }
}

#[cold]
#[inline(never)]
fn learn(
    (batch, index, slot): (&Batch<'_>, usize, usize),
    entry: Option<(Key, &mut (Key, u32))>,
    work_out: &mut dyn FnMut(&[u8]) -> u32,
) -> u32 {
    if batch.view(index).is_none() {
        return 0;
    }
    let meaning = work_out(&batch.field(index, slot));
    entry.into_iter().for_each(|(key, entry)| *entry = (key, meaning));
    meaning
}

#[inline(always)]
fn place(key: Key) -> usize {
    let hash = (key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (hash >> (64 - BUCKETS.ilog2())) as usize
}

/// `None` for a long field, and for one at the very end of the text.
#[inline(always)]
fn key(text: &[u8], field: Span) -> Option<Key> {
    let (start, length) = (field.start as usize, field.end.wrapping_sub(field.start) as usize);
    let bytes: [u8; 16] = text.get(start..start + 16)?.try_into().ok()?;
    Some(Key::from_le_bytes(bytes) & const { &masks() }.get(length)? | (length as Key) << 120)
}

/// For each length, the bits of that many bytes.
const fn masks() -> [Key; 16] {
    let mut masks = [0; 16];
    let mut length = 1;
    while length < masks.len() {
        masks[length] = masks[length - 1] << 8 | 0xff;
        length += 1;
    }
    masks
}
