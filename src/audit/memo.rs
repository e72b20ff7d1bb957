//! Remembers what short fields mean, since a column of labels or moves repeats a few of them.

use crate::batch::Span;

const SLOTS: usize = 1024;

/// A field's bytes, padded with zeros, and its length in the last byte.
type Key = u128;

pub struct FieldMemo<T> {
    slots: Box<[(Key, T); SLOTS]>,
}

impl<T: Copy> FieldMemo<T> {
    pub fn new(filler: T) -> Self {
        Self { slots: Box::new([(Key::MAX, filler); SLOTS]) }
    }

    /// What `work_out` gives for the field, now or earlier.
    #[inline(always)]
    pub fn get(&mut self, text: &[u8], field: Span, work_out: impl FnOnce(&[u8]) -> T) -> T {
        let length = field.range().len();
        let Some(&bytes) = text[field.start as usize..].first_chunk::<16>().filter(|_| length < 16) else {
            return work_out(&text[field.range()]);
        };
        let key = Key::from_le_bytes(bytes) & const { &masks() }[length] | (length as Key) << 120;
        let hash = (key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = &mut self.slots[(hash >> (64 - SLOTS.ilog2())) as usize];
        if slot.0 != key {
            *slot = (key, work_out(&text[field.range()]));
        }
        slot.1
    }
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
