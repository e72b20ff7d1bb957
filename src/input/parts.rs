//! A regular file, whose blocks the workers fetch for themselves: from a map, or by copying.

use std::fs::File;
use std::io::{self, Seek};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use memmap2::{Mmap, MmapOptions};

use super::block::{Block, Spares};
use super::{Blocks, ByteCount, RegularFile};
use crate::error::Error;

/// Mapped pages are given back in steps of this, a multiple of every huge page that maps files.
const RELEASE_STEP: usize = 4 << 20;

pub struct Parts {
    shared: Arc<Shared>,
    next: usize,
    length: usize,
    /// How many blocks the caller holds at a time.
    held: usize,
    released: usize,
    count: ByteCount,
    counted: usize,
}

struct Shared {
    name: String,
    file: File,
    map: Option<Arc<Mmap>>,
    spares: Spares,
}

/// A block that has its place in the order, but has not been fetched.
pub struct FileRange {
    shared: Arc<Shared>,
    pub range: Range<usize>,
    /// An earlier part of the file that no block needs any more.
    used_up: Range<usize>,
}

impl Parts {
    pub fn new(
        name: &str,
        regular: &RegularFile,
        start: u64,
        held: usize,
        may_map: bool,
        count: ByteCount,
    ) -> io::Result<Self> {
        let mut file = regular.file.try_clone()?;
        let length = regular.length.try_into().map_err(io::Error::other)?;
        // SAFETY: another process can change the file under the map. Changed bytes are then judged
        // as they are found, behind bounds checks; lost pages raise SIGBUS, which the binary reports.
        let map = may_map.then(|| unsafe { MmapOptions::new().len(length).map(&file) }.ok()).flatten();
        let map = map.filter(|map| is_cheap_to_touch(map, &file)).map(Arc::new);
        let counted = file.stream_position()? as usize;
        // Whoever shares standard input with us expects it to have been read.
        file.seek(io::SeekFrom::End(0))?;
        let shared = Arc::new(Shared { name: name.to_owned(), file, map, spares: Spares::default() });
        Ok(Self { shared, next: start as usize, length, held, released: 0, count, counted })
    }

    pub fn is_mapped(&self) -> bool {
        self.shared.map.is_some()
    }

    pub fn next(&mut self, size: usize) -> FileRange {
        let used_up = self.released..self.next.saturating_sub(size * self.held) / RELEASE_STEP * RELEASE_STEP;
        let range = self.next..self.length.min(self.next + size);
        self.released = used_up.end;
        self.next = range.end;
        self.count.fetch_add(range.end.saturating_sub(self.counted) as u64, Ordering::Relaxed);
        self.counted = self.counted.max(range.end);
        FileRange { shared: self.shared.clone(), range, used_up }
    }
}

impl FileRange {
    pub fn fetch(self) -> Result<Block, Error> {
        let Shared { name, file, map, spares } = &*self.shared;
        if let Some(map) = map {
            release(map, self.used_up);
            return Ok(Block::mapped(map.clone(), self.range));
        }
        let copy =
            |buffer: &mut [u8]| read_exact_at(file, buffer, self.range.start as u64).map(|()| buffer.len());
        spares.fill(self.range.len(), copy).map_err(|cause| match cause.kind() {
            io::ErrorKind::UnexpectedEof => Error::read(name, io::Error::other(Blocks::SHRANK)),
            _ => Error::read(name, cause),
        })
    }
}

/// Whether mapping this file's pages and giving them back takes under half as long as copying them. Most of a copy's
/// time goes to fetching the bytes, which a map only puts off. The answer depends on the size of the cached pages and on the
/// machine, and no call reports it, so this times a few stretches. A short file is mapped without asking.
#[cfg(target_os = "linux")]
fn is_cheap_to_touch(map: &Mmap, file: &File) -> bool {
    const SAMPLES: usize = 4;
    const STRETCH: usize = 512 << 10;
    /// What one fault maps of a file in small pages.
    const FAULT_AROUND: usize = 64 << 10;

    let gap = map.len() / SAMPLES / RELEASE_STEP * RELEASE_STEP;
    if gap == 0 {
        return true;
    }
    let (mut copy, mut wins) = (vec![0; FAULT_AROUND], 0);
    for start in (gap / 2..).step_by(gap).take(SAMPLES) {
        let (pieces, began) = ((start..start + STRETCH).step_by(FAULT_AROUND), std::time::Instant::now());
        pieces.clone().for_each(|at| _ = std::hint::black_box(map[at]));
        release(map, 0..map.len());
        let touching = began.elapsed();
        pieces.for_each(|at| _ = read_exact_at(file, &mut copy, at as u64));
        wins += usize::from(2 * touching < began.elapsed() - touching);
    }
    2 * wins >= SAMPLES
}

#[cfg(not(target_os = "linux"))]
fn is_cheap_to_touch(_map: &Mmap, _file: &File) -> bool {
    true
}

/// Gives back mapped pages, or the resident size would grow to the file's.
#[cfg(unix)]
fn release(map: &Mmap, range: Range<usize>) {
    if !range.is_empty() {
        // SAFETY: the map is shared and read-only, so a dropped page comes back with the same bytes.
        _ = unsafe {
            map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, range.start, range.len())
        };
    }
}

#[cfg(windows)]
fn release(_map: &Mmap, _range: Range<usize>) {}

#[cfg(unix)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    // A regular file gives less than is asked for only at its end.
    let length = std::os::windows::fs::FileExt::seek_read(file, buffer, offset)?;
    if length == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
