//! Bytes to a stream or to a file that appears whole. Nothing here knows of games.

mod atomic;
mod buffer;
mod inherit;

use std::fs::File;
use std::io::Write;
use std::path::Path;

use atomic::AtomicFile;
#[cfg_attr(not(unix), allow(unused_imports))]
pub use atomic::{abandon_all, stop_committing};
pub use atomic::{hold_signals, place};
pub use buffer::{Buffer, Padded};

use crate::codec::Packing;
pub use crate::codec::{Compressed, Compression};
use crate::error::Error;
use crate::stdio::{Patient, is_regular};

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
        let open_to_write = || File::options().write(true).open(path);
        let open = || {
            let compression = Packing::of_file_name(&name).and_then(|packing| packing.compression);
            let compression = compression.unwrap_or(Compression::None);
            compression.pack(b"")?; // A build that lacks the codec fails here, and not after the run.
            let target = match path.metadata() {
                Ok(metadata) if !metadata.is_file() => Target::Stream(Box::new(Patient(open_to_write()?))),
                // Only an open file shows that a name such as `NUL` is a device.
                _ if cfg!(windows) && open_to_write().is_ok_and(|file| !is_regular(&file)) => {
                    Target::Stream(Box::new(open_to_write()?))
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
    pub fn finish(self) -> Result<(), Error> {
        Self::finish_all([self])
    }

    /// The same for several, of which none takes its place until all are whole.
    pub fn finish_all(outputs: impl IntoIterator<Item = Self>) -> Result<(), Error> {
        let mut files = Vec::new();
        for mut output in outputs {
            if output.is_empty {
                output.write(b"")?; // An empty file is not valid gzip.
            }
            if let Target::File(file) = output.target {
                files.push((output.name, file));
            }
        }
        // Committing waits for good once a signal has come, which a stream has no need of.
        if files.is_empty() {
            return Ok(());
        }
        AtomicFile::commit_all(files).map_err(|(name, cause)| Error::write(name, cause))
    }
}

/// Such a file is someone's open stream. Replacing it would cut them off, and lose what `>>` kept.
pub fn names_open_file(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name))
}
