//! Cuts an input into blocks: slices of a memory map where that pays, else buffers that are reused.

use std::io::{self, Read, Seek};
use std::ops::{Deref, Range};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, thread};

use memmap2::{Mmap, MmapOptions};

use super::{ByteCount, Input, Peek, RegularFile};
use crate::error::Error;

/// Mapped pages are given back in steps of this, a multiple of every huge page that maps files.
const RELEASE_STEP: usize = 8 << 20;

/// How long a wait for a silent pipe lasts before it checks whether the run still wants a block.
const PATIENCE: Duration = Duration::from_millis(20);

/// Some bytes of the input, cut anywhere. An empty block marks the end.
pub struct Block(Bytes);

enum Bytes {
    /// `used_up` is an earlier part of the map that no block needs any more.
    Mapped {
        map: Arc<Mmap>,
        range: Range<usize>,
        #[cfg_attr(not(unix), expect(dead_code))]
        used_up: Range<usize>,
    },
    Read {
        buffer: Vec<u8>,
        length: usize,
        spares: Spares,
    },
}

type Spares = Arc<Mutex<Vec<Vec<u8>>>>;

impl Block {
    /// Gives back mapped pages from earlier blocks, or the resident size would grow to the file's.
    /// That takes a while, so each taker of a block does it, outside any lock.
    pub fn release_earlier(&self) {
        #[cfg(unix)]
        if let Bytes::Mapped { map, used_up, .. } = &self.0
            && !used_up.is_empty()
        {
            let advice = memmap2::UncheckedAdvice::DontNeed;
            // SAFETY: the map is shared and read-only, so a dropped page comes back with the same bytes.
            _ = unsafe { map.unchecked_advise_range(advice, used_up.start, used_up.len()) };
        }
    }
}

impl Deref for Block {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.0 {
            Bytes::Mapped { map, range, .. } => &map[range.clone()],
            Bytes::Read { buffer, length, .. } => &buffer[..*length],
        }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if let Bytes::Read { buffer, spares, .. } = &mut self.0 {
            spares.lock().unwrap_or_else(PoisonError::into_inner).push(mem::take(buffer));
        }
    }
}

pub struct Blocks<'a> {
    name: String,
    source: Source<'a>,
    size: usize,
    taken: u64,
    compressed: bool,
    file: Option<RegularFile>,
    read_ahead: Option<ReadAhead<'a>>,
}

enum Source<'a> {
    Mapped(Mapped),
    Stream(Stream<'a>),
    Ahead(Receiver<io::Result<Block>>),
    Ended,
}

impl<'a> Input<'a> {
    /// Blocks of up to `size` bytes, of which the caller holds at most `held` at a time.
    pub fn blocks(self, size: usize, held: usize, may_map: bool) -> Blocks<'a> {
        let mapped = match (&self.file, self.text_offset) {
            // Mapping a small file costs more than reading it.
            (Some(file), Some(start)) if may_map && file.length > start + size as u64 => {
                Mapped::new(file, start, size * held, self.count).ok()
            }
            _ => None,
        };
        let stream = || Source::Stream(Stream { reader: self.start, size, spares: Spares::default() });
        let source = mapped.map_or_else(stream, Source::Mapped);
        let Input { name, compressed, file, read_ahead, .. } = self;
        Blocks { name, source, size, taken: 0, compressed, file, read_ahead }
    }
}

impl Blocks<'_> {
    /// The next block, or `None` after the empty one, after an error, or once `cancelled` says so.
    pub fn next(&mut self, cancelled: impl Fn() -> bool) -> Option<Result<Block, Error>> {
        let block = match &mut self.source {
            Source::Mapped(mapped) => Ok(mapped.next(self.size)),
            Source::Stream(stream) => stream.next(),
            Source::Ahead(blocks) => loop {
                match blocks.recv_timeout(PATIENCE) {
                    Ok(block) => break block,
                    Err(RecvTimeoutError::Timeout) if cancelled() => return None,
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break Err(io::Error::other("its reader stopped")),
                }
            },
            Source::Ended => return None,
        };
        match &block {
            Ok(block) if !block.is_empty() => self.taken += block.len() as u64,
            _ => self.source = Source::Ended,
        }
        if matches!(self.source, Source::Ended)
            && let Some(shrank) = self.shrinkage()
        {
            return Some(Err(shrank));
        }
        Some(block.map_err(|cause| Error::read(&self.name, cause)))
    }

    /// Whether the input has proved long enough for threads. If so, its reader gets one too.
    pub fn go_parallel(&mut self) -> bool {
        match mem::replace(&mut self.source, Source::Ended) {
            Source::Stream(stream) if self.taken >= self.size as u64 => {
                self.source = match self.read_ahead {
                    Some(read_ahead) => Source::Ahead(read_ahead(stream)),
                    None => Source::Stream(stream),
                };
                true
            }
            source => {
                self.source = source;
                matches!(self.source, Source::Mapped(_))
            }
        }
    }

    /// The real cause, if any, of text that makes no sense: a file that shrank, or a damaged stream.
    /// A decoder can give out garbage long before it reaches a checksum, so this reads on a little.
    pub fn hidden_failure(&mut self) -> Option<Error> {
        let deadline = Instant::now() + Duration::from_secs(1);
        let enough = self.taken + (64 << 20);
        if self.compressed {
            self.taken = self.taken.max(self.size as u64);
            self.go_parallel();
        }
        while self.compressed && self.taken < enough && Instant::now() < deadline {
            match self.next(|| Instant::now() >= deadline) {
                Some(Err(failure)) => return Some(failure),
                Some(Ok(_)) => {}
                None => break,
            }
        }
        self.shrinkage()
    }

    fn shrinkage(&self) -> Option<Error> {
        let RegularFile { file, length } = self.file.as_ref()?;
        let shrank = file.metadata().is_ok_and(|metadata| metadata.len() < *length);
        shrank.then(|| Error::read(&self.name, io::Error::other(Self::SHRANK)))
    }

    pub const SHRANK: &'static str = "the file shrank while it was being read";
}

struct Mapped {
    map: Arc<Mmap>,
    next: usize,
    /// Bytes further than this behind `next` are in no block that is still held.
    in_use: usize,
    released: usize,
    count: ByteCount,
    counted: usize,
}

impl Mapped {
    fn new(regular: &RegularFile, start: u64, in_use: usize, count: ByteCount) -> io::Result<Self> {
        let length = usize::try_from(regular.length).map_err(io::Error::other)?;
        // SAFETY: another process can change the file under the map. Changed bytes are then judged
        // as they are found, behind bounds checks; lost pages raise SIGBUS, which the binary reports.
        let map = unsafe { MmapOptions::new().len(length).map(&regular.file) }?;
        let mut file = &regular.file;
        let counted = file.stream_position()? as usize;
        // Whoever shares standard input with us expects it to have been read.
        file.seek(io::SeekFrom::End(0))?;
        Ok(Self { map: Arc::new(map), next: start as usize, in_use, released: 0, count, counted })
    }

    fn next(&mut self, size: usize) -> Block {
        let used_up = self.released..self.next.saturating_sub(self.in_use) / RELEASE_STEP * RELEASE_STEP;
        self.released = used_up.end;
        let range = self.next..self.map.len().min(self.next + size);
        self.next = range.end;
        self.count.fetch_add(range.end.saturating_sub(self.counted) as u64, Ordering::Relaxed);
        self.counted = self.counted.max(range.end);
        Block(Bytes::Mapped { map: self.map.clone(), range, used_up })
    }
}

pub struct Stream<'a> {
    reader: Peek<'a>,
    size: usize,
    spares: Spares,
}

impl Stream<'_> {
    /// One read, however short: what a slow producer has sent so far is judged at once.
    fn next(&mut self) -> io::Result<Block> {
        let spare = self.spares.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut buffer = spare.unwrap_or_else(|| vec![0; self.size]);
        let length = self.reader.read(&mut buffer)?;
        Ok(Block(Bytes::Read { buffer, length, spares: self.spares.clone() }))
    }
}

pub type ReadAhead<'a> = fn(Stream<'a>) -> Receiver<io::Result<Block>>;

/// Reads and decodes on a thread that nobody joins, so a silent pipe cannot hold up the run's end.
pub fn read_ahead(mut stream: Stream<'static>) -> Receiver<io::Result<Block>> {
    let (sender, receiver) = mpsc::sync_channel(4);
    let failures = sender.clone();
    let spawned = thread::Builder::new().spawn(move || {
        loop {
            let block = stream.next();
            let is_last = !block.as_ref().is_ok_and(|block| !block.is_empty());
            if sender.send(block).is_err() || is_last {
                break;
            }
        }
    });
    if let Err(failure) = spawned {
        _ = failures.send(Err(failure));
    }
    receiver
}
