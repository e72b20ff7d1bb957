//! Bytes to a stream or to a file that appears whole. Nothing here knows of games.

mod atomic;
mod buffer;

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use atomic::AtomicFile;
#[cfg_attr(not(unix), allow(unused_imports))]
pub use atomic::{abandon_all, stop_committing};
pub use buffer::{Buffer, Padded};

use crate::error::Error;

pub struct Output<'a> {
    name: String,
    target: Target<'a>,
    compression: Compression,
    is_empty: bool,
}

enum Target<'a> {
    Stream(Box<dyn Write + Send + 'a>),
    File(AtomicFile),
}

impl<'a> Output<'a> {
    pub fn stream(name: &str, writer: impl Write + Send + 'a) -> Self {
        Self {
            name: name.to_owned(),
            target: Target::Stream(Box::new(writer)),
            compression: Compression::None,
            is_empty: true,
        }
    }

    /// A file, compressed if its name says so. What cannot be replaced, like a FIFO, is written to.
    pub fn file(path: &Path) -> Result<Self, Error> {
        let name = path.to_string_lossy().into_owned();
        let open = || {
            let compression = Compression::for_name(&name)?;
            let target = match path.metadata() {
                Ok(metadata) if !metadata.is_file() => {
                    Target::Stream(Box::new(File::options().write(true).open(path)?))
                }
                Ok(_) if names_open_file(path) => {
                    Target::Stream(Box::new(File::options().append(true).open(path)?))
                }
                _ => Target::File(AtomicFile::create(path)?),
            };
            Ok((target, compression))
        };
        let (target, compression) = open().map_err(|cause| Error::write(&name, cause))?;
        Ok(Self { name, target, compression, is_empty: true })
    }

    /// How bytes must be packed for [`Self::write_packed`]. Workers do that, in parallel.
    pub fn compression(&self) -> Compression {
        self.compression
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let packed = self.compression.pack(bytes);
        self.write_packed(packed)
    }

    pub fn write_packed(&mut self, packed: Compressed<'_>) -> Result<(), Error> {
        self.is_empty = false;
        let written = packed.and_then(|bytes| match &mut self.target {
            Target::Stream(stream) => stream.write_all(&bytes).and_then(|()| stream.flush()),
            Target::File(file) => file.write_all(&bytes),
        });
        written.map_err(|cause| Error::write(&self.name, cause))
    }

    pub fn write_and_finish(mut self, bytes: &[u8]) -> Result<(), Error> {
        self.write(bytes)?;
        self.finish()
    }

    /// Puts a file in its place. An output that is dropped instead leaves nothing behind.
    pub fn finish(mut self) -> Result<(), Error> {
        if self.is_empty {
            self.write(b"")?; // An empty file is not valid gzip.
        }
        match self.target {
            Target::Stream(_) => Ok(()),
            Target::File(file) => file.commit().map_err(|cause| Error::write(&self.name, cause)),
        }
    }
}

/// Such a file is someone's open stream. Replacing it would cut them off, and lose what `>>` kept.
fn names_open_file(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name))
}

pub type Compressed<'a> = io::Result<std::borrow::Cow<'a, [u8]>>;

#[derive(Clone, Copy)]
pub enum Compression {
    None,
    Gzip,
    #[cfg(feature = "zstd")]
    Zstd,
}

impl Compression {
    fn for_name(name: &str) -> io::Result<Self> {
        match name.rsplit_once('.') {
            Some((_, "gz")) => Ok(Self::Gzip),
            #[cfg(feature = "zstd")]
            Some((_, "zst")) => Ok(Self::Zstd),
            #[cfg(not(feature = "zstd"))]
            Some((_, "zst")) => Err(io::Error::other("this build has no zstd; use a name that ends in .gz")),
            _ => Ok(Self::None),
        }
    }

    /// `bytes` as a member or frame of its own. Decoders read any number of them as one stream.
    pub fn pack(self, bytes: &[u8]) -> Compressed<'_> {
        match self {
            Self::None => Ok(bytes.into()),
            Self::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(3));
                encoder.write_all(bytes)?;
                Ok(encoder.finish()?.into())
            }
            #[cfg(feature = "zstd")]
            Self::Zstd => {
                let mut encoder = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Ok(encoder.compress(bytes)?.into())
            }
        }
    }
}
