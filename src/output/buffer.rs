//! A byte buffer that fast paths may write past the end of.

use std::ops::Deref;

/// Like a `Vec<u8>` whose spare room is initialised. A fixed-width copy into that room, followed by
/// [`Self::advance`] over the part that counts, is far cheaper than a copy of the exact length.
#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    length: usize,
}

impl Buffer {
    /// The `size` bytes after the end, holding anything.
    #[inline(always)]
    pub fn spare(&mut self, size: usize) -> &mut [u8] {
        if self.bytes.len() < self.length + size {
            self.grow(size);
        }
        &mut self.bytes[self.length..][..size]
    }

    #[inline(always)]
    pub fn spare_array<const SIZE: usize>(&mut self) -> &mut [u8; SIZE] {
        self.spare(SIZE).try_into().expect("the slice has the size asked for")
    }

    #[cold]
    fn grow(&mut self, size: usize) {
        self.bytes.resize((self.length + size).next_multiple_of(1024), 0);
    }

    #[inline(always)]
    pub fn advance(&mut self, length: usize) {
        self.length += length;
    }

    #[inline(always)]
    pub fn push(&mut self, bytes: impl AsRef<[u8]>) {
        let bytes = bytes.as_ref();
        self.spare(bytes.len()).copy_from_slice(bytes);
        self.advance(bytes.len());
    }

    pub fn push_number(&mut self, number: u64) {
        self.push(itoa::Buffer::new().format(number));
    }

    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length
    }

    /// The contents followed by the spare room, for fixed-width reads.
    #[inline(always)]
    pub fn with_spare(&self) -> &[u8] {
        &self.bytes
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

impl AsMut<[u8]> for Buffer {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.length]
    }
}

/// Text padded to a fixed width, so that copying it needs no loop.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Padded<const WIDTH: usize> {
    pub bytes: [u8; WIDTH],
    pub length: usize,
}

impl<const WIDTH: usize> Padded<WIDTH> {
    pub const EMPTY: Self = Self { bytes: [0; WIDTH], length: 0 };

    pub const fn and(mut self, text: &[u8]) -> Self {
        self.bytes.split_at_mut(self.length).1.split_at_mut(text.len()).0.copy_from_slice(text);
        self.length += text.len();
        self
    }

    /// Writes all `WIDTH` bytes at `out[at]`, and returns where the text ends.
    #[inline(always)]
    pub fn write(&self, out: &mut [u8], at: usize) -> usize {
        out[at..at + WIDTH].copy_from_slice(&self.bytes);
        at + self.length
    }
}
