//! Cuts an input into blocks: parts of a regular file where that pays, else the reads of a stream.

use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::block::{Block, Spares};
use super::parts::{FileRange, Parts};
use super::{Input, Peek, RegularFile};
use crate::error::Error;

/// How long a wait for a silent pipe lasts before it checks whether the run still wants a block.
const PATIENCE: Duration = Duration::from_millis(20);

/// The right to the next block. Claims are made in order, and can then be fetched in parallel.
pub enum Claim {
    Read(Block),
    FileRange(FileRange),
}

impl Claim {
    pub fn fetch(self) -> Result<Block, Error> {
        match self {
            Self::Read(block) => Ok(block),
            Self::FileRange(part) => part.fetch(),
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Read(block) => block.len(),
            Self::FileRange(part) => part.range.len(),
        }
    }
}

pub struct Blocks<'a> {
    name: String,
    source: Supplier<'a>,
    size: usize,
    taken: u64,
    compressed: bool,
    file: Option<RegularFile>,
    read_ahead: Option<ReadAhead<'a>>,
}

pub enum Supplier<'a> {
    Parts(Parts),
    Stream(Stream<'a>),
    Ahead(Receiver<io::Result<Block>>),
    Ended,
}

impl<'a> Input<'a> {
    /// Blocks of up to `size` bytes, of which the caller holds at most `held` at a time.
    pub fn blocks(self, size: usize, held: usize, may_map: bool) -> Blocks<'a> {
        let parts = match (&self.file, self.text_offset) {
            // Mapping a small file costs more than reading it.
            (Some(file), Some(start)) if file.length > start + size as u64 => {
                Parts::new(&self.name, file, start, held, may_map, self.count).ok()
            }
            _ => None,
        };
        // Clearing a whole block's buffer costs more than reading a small file. The least size is for files
        // in /proc, which claim to be empty.
        let length =
            self.file.as_ref().filter(|_| self.text_offset.is_some()).map(|file| file.length.max(4096));
        let read_size = length.map_or(size, |length| length.min(size as u64) as usize);
        let stream =
            || Supplier::Stream(Stream { reader: self.start, size: read_size, spares: Spares::default() });
        let source = parts.map_or_else(stream, Supplier::Parts);
        let Input { name, compressed, file, read_ahead, .. } = self;
        Blocks { name, source, size, taken: 0, compressed, file, read_ahead }
    }
}

impl Blocks<'_> {
    pub fn is_mapped(&self) -> bool {
        matches!(&self.source, Supplier::Parts(parts) if parts.is_mapped())
    }

    /// Doubles the size of mapped blocks. Copied ones must fit a core's cache beside their source.
    pub fn enlarge_if_mapped(&mut self) {
        if self.is_mapped() {
            self.size *= 2;
        }
    }

    /// The next block, or `None` after the empty one, after an error, or once `cancelled` says so.
    pub fn claim(&mut self, cancelled: impl Fn() -> bool) -> Option<Result<Claim, Error>> {
        let block = match &mut self.source {
            Supplier::Parts(parts) => Ok(Claim::FileRange(parts.next(self.size))),
            Supplier::Stream(stream) => stream.next().map(Claim::Read),
            Supplier::Ahead(blocks) => loop {
                match blocks.recv_timeout(PATIENCE) {
                    Ok(block) => break block.map(Claim::Read),
                    Err(RecvTimeoutError::Timeout) if cancelled() => return None,
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break Err(io::Error::other("its reader stopped")),
                }
            },
            Supplier::Ended => return None,
        };
        match &block {
            Ok(block) if block.len() > 0 => self.taken += block.len() as u64,
            _ => self.source = Supplier::Ended,
        }
        if matches!(self.source, Supplier::Ended)
            && let Some(shrank) = self.shrinkage()
        {
            return Some(Err(shrank));
        }
        Some(block.map_err(|cause| Error::read(&self.name, cause)))
    }

    /// Whether the input has proved long enough for threads. If so, its reader gets one too.
    pub fn go_parallel(&mut self) -> bool {
        match mem::replace(&mut self.source, Supplier::Ended) {
            Supplier::Stream(stream) if self.taken >= self.size as u64 => {
                self.source = match self.read_ahead.take() {
                    Some(read_ahead) => read_ahead(stream),
                    None => Supplier::Stream(stream),
                };
                true
            }
            source => {
                self.source = source;
                matches!(self.source, Supplier::Parts(_))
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
            match self.claim(|| Instant::now() >= deadline) {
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

pub struct Stream<'a> {
    reader: Peek<'a>,
    size: usize,
    spares: Spares,
}

impl Stream<'_> {
    /// One read, however short: what a slow producer has sent so far is judged at once.
    fn next(&mut self) -> io::Result<Block> {
        self.spares.fill(self.size, |buffer| self.reader.read(buffer))
    }
}

pub type ReadAhead<'a> = fn(Stream<'a>) -> Supplier<'a>;

/// Reads and decodes on a thread that nobody joins, so a silent pipe cannot hold up the run's end.
/// If no thread can be started, the workers go on reading for themselves.
pub fn read_ahead(stream: Stream<'static>) -> Supplier<'static> {
    let (sender, blocks) = mpsc::sync_channel(4);
    let (hand_over, handed) = mpsc::channel::<Stream<'static>>();
    let read = move || {
        let Ok(mut stream) = handed.recv() else { return };
        loop {
            let block = stream.next();
            let is_last = !block.as_ref().is_ok_and(|block| !block.is_empty());
            if sender.send(block).is_err() || is_last {
                break;
            }
        }
    };
    // A thread that did not start has dropped its end of the channel, so the stream comes back.
    _ = thread::Builder::new().spawn(read);
    hand_over.send(stream).map_or_else(|unsent| Supplier::Stream(unsent.0), |()| Supplier::Ahead(blocks))
}
