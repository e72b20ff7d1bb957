//! Bytes from a file or a stream, as UTF-8 text with LF line ends. Nothing here knows of games.

mod block;
mod blocks;
mod decode;
#[cfg(feature = "zstd")]
mod frames;
mod parts;
mod peek;

use std::fs::{File, Metadata};
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub use block::Block;
pub use blocks::{Blocks, Claim};
pub use decode::packing;
pub use peek::Peek;

use crate::error::Error;
use crate::limits;
use crate::stdio::{self, Patient};

/// The longest line of a Scaleable file or a table, and the longest word of a Complete file.
pub const MAX_LINE: usize = 16 << 20;

pub const STDIN: &str = "<stdin>";

type ByteStream<'a> = Box<dyn Read + Send + 'a>;

/// The bytes taken from disk so far, for a progress bar.
pub type ByteCount = Arc<AtomicU64>;

/// An open input whose start can be inspected before it is read in blocks.
pub struct Input<'a> {
    pub name: String,
    pub start: Peek<'a>,
    compressed: bool,
    file: Option<RegularFile>,
    /// Where the text starts in `file`, if its bytes need no decoding.
    text_offset: Option<u64>,
    count: ByteCount,
    /// Only a reader that borrows nothing can be left to a thread of its own.
    read_ahead: Option<blocks::ReadAhead<'a>>,
}

/// A file with a length, so that it can be mapped, and can shrink.
struct RegularFile {
    file: File,
    length: u64,
}

impl Input<'static> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, count: &ByteCount) -> Result<Self, Error> {
        let name = name(path);
        let open = || {
            let mut file = open_file(path)?;
            if file.metadata().is_ok_and(|metadata| metadata.is_dir()) {
                return Err(io::Error::other("it is a directory; name the files in it instead"));
            }
            let (regular, text_offset) = if stdio::is_regular(&file) {
                let regular = RegularFile { file: file.try_clone()?, length: file.metadata()?.len() };
                (Some(regular), file.stream_position().ok())
            } else {
                widen_pipe(&file);
                (None, None)
            };
            Ok(Self {
                file: regular,
                text_offset,
                count: count.clone(),
                read_ahead: Some(blocks::read_ahead),
                ..Self::from_reader(&name, Counted { file: Patient(file), count: count.clone() })
            })
        };
        open().map_err(|cause| Error::read(&name, cause))
    }
}

impl<'a> Input<'a> {
    pub fn from_reader(name: &str, reader: impl Read + Send + 'a) -> Self {
        Self {
            name: name.to_owned(),
            start: Peek::new(Box::new(reader)),
            compressed: false,
            file: None,
            text_offset: None,
            count: ByteCount::default(),
            read_ahead: None,
        }
    }

    /// Unpacks gzip or zstd, if that is what the input holds. A zstd file of many frames gets up to so many `threads`.
    pub fn decompressed(mut self, threads: usize) -> Result<Self, Error> {
        if let Some(packing) = decode::packing(&mut self.start) {
            let packed = BufReader::with_capacity(decode::INTAKE, self.start);
            // A pipe's frames are not waited for: what has come so far is judged at once.
            let threads =
                if self.file.is_some() && !limits::is_address_space_limited() { threads } else { 1 };
            let reader = match (packing.compression, threads) {
                #[cfg(feature = "zstd")]
                (Some(crate::codec::Compression::Zstd), 2..) => {
                    Box::new(frames::Frames::new(packed, packing, threads))
                }
                _ => packing.unpack(packed).map_err(|cause| Error::read(&self.name, cause))?,
            };
            self = Self { start: Peek::new(reader), compressed: true, text_offset: None, ..self };
        }
        Ok(self)
    }

    /// Drops a byte-order mark, and turns UTF-16 into UTF-8 and lone CRs into LFs.
    pub fn decoded(mut self) -> Self {
        if decode::is_utf16(&mut self.start) {
            self = Self { start: Peek::new(decode::utf16(self.start)), text_offset: None, ..self };
        }
        if self.start.starts_with(decode::BYTE_ORDER_MARK) {
            self.start.discard(decode::BYTE_ORDER_MARK.len());
            self.text_offset = self.text_offset.map(|offset| offset + decode::BYTE_ORDER_MARK.len() as u64);
        }
        if decode::first_line_ends_in_cr(&mut self.start) {
            self = Self { start: Peek::new(decode::cr_to_lf(self.start)), text_offset: None, ..self };
        }
        self
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call the input at `path`.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { STDIN.to_owned() } else { path.to_string_lossy().into_owned() }
}

/// Standard input comes as a file too, so that `< FILE` is mapped like `FILE`.
pub fn open_file(path: &Path) -> io::Result<File> {
    if is_stdin(path) { stdio::duplicate(io::stdin()) } else { File::open(path) }
}

/// Only standard input is opened for this, since opening a FIFO would wait for its writer. It has
/// metadata only if it is a regular file.
pub fn metadata(path: &Path) -> io::Result<Metadata> {
    if !is_stdin(path) {
        return path.metadata();
    }
    Some(open_file(path)?).filter(stdio::is_regular).ok_or(io::ErrorKind::Unsupported)?.metadata()
}

/// A larger pipe means fewer switches between its two ends. Anything but a pipe refuses harmlessly.
#[cfg(target_os = "linux")]
pub fn widen_pipe(pipe: &impl std::os::fd::AsFd) {
    const WIDE: usize = 1 << 20;
    _ = rustix::pipe::fcntl_setpipe_size(pipe, WIDE);
}

#[cfg(not(target_os = "linux"))]
pub fn widen_pipe<T>(_pipe: &T) {}

struct Counted {
    file: Patient,
    count: ByteCount,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        self.count.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}
