//! Some bytes of the input: a slice of a memory map, or a buffer that is reused.

use std::io;
use std::mem;
use std::ops::{Deref, Range};
use std::sync::{Arc, Mutex};

use memmap2::Mmap;

use crate::sync::lock;

/// A block may start and end at any byte. An empty one marks the end of the input.
pub struct Block(Bytes);

enum Bytes {
    Mapped { map: Arc<Mmap>, range: Range<usize> },
    Read { buffer: Vec<u8>, length: usize, spares: Spares },
}

impl Block {
    pub(super) fn mapped(map: Arc<Mmap>, range: Range<usize>) -> Self {
        Self(Bytes::Mapped { map, range })
    }
}

impl Deref for Block {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.0 {
            Bytes::Mapped { map, range } => &map[range.clone()],
            Bytes::Read { buffer, length, .. } => &buffer[..*length],
        }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if let Bytes::Read { buffer, spares, .. } = &mut self.0 {
            lock(&spares.0).push(mem::take(buffer));
        }
    }
}

/// The buffers of blocks that have been dropped.
#[derive(Clone, Default)]
pub struct Spares(Arc<Mutex<Vec<Vec<u8>>>>);

impl Spares {
    /// A block of as many bytes as `read` puts in a buffer of `size`.
    pub fn fill(&self, size: usize, read: impl FnOnce(&mut [u8]) -> io::Result<usize>) -> io::Result<Block> {
        let spare = lock(&self.0).pop();
        let mut buffer = spare.filter(|spare| spare.len() >= size).unwrap_or_else(|| vec![0; size]);
        let length = read(&mut buffer[..size])?;
        Ok(Block(Bytes::Read { buffer, length, spares: self.clone() }))
    }
}
