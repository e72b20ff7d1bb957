//! The standard streams as plain files. Rust's own handles take a failed write for a success if the
//! stream is not open for writing, and fail on a stream that does not block.

use std::fs::File;
use std::io::{self, Read, Write};

#[cfg(unix)]
pub fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
pub fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// Whether it is a file on a disk. Windows calls a pipe or a device a file too.
pub fn is_regular(file: &File) -> bool {
    #[cfg(windows)]
    if !winapi_util::file::typ(file).is_ok_and(|kind| kind.is_disk()) {
        return false;
    }
    file.metadata().is_ok_and(|metadata| metadata.is_file())
}

/// A stream that is waited for, even if another process has set it not to block.
pub struct Patient(pub File);

#[cfg(unix)]
impl Patient {
    fn retry<T>(
        &mut self,
        is_write: bool,
        mut attempt: impl FnMut(&mut File) -> io::Result<T>,
    ) -> io::Result<T> {
        use rustix::event::{PollFd, PollFlags, poll};
        loop {
            match attempt(&mut self.0) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    // Whatever goes wrong with the wait, the next attempt reports it.
                    _ = poll(
                        &mut [PollFd::new(&self.0, if is_write { PollFlags::OUT } else { PollFlags::IN })],
                        None,
                    );
                }
                result => return result,
            }
        }
    }
}

#[cfg(windows)]
impl Patient {
    fn retry<T>(
        &mut self,
        _is_write: bool,
        mut attempt: impl FnMut(&mut File) -> io::Result<T>,
    ) -> io::Result<T> {
        attempt(&mut self.0)
    }
}

impl Read for Patient {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.retry(false, |file| file.read(buffer))
    }
}

impl Write for Patient {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.retry(true, |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn stdout() -> io::Result<Box<dyn Write + Send>> {
    writer(io::stdout())
}

pub fn stderr() -> io::Result<Box<dyn Write + Send>> {
    writer(io::stderr())
}

#[cfg(unix)]
fn writer(stream: impl std::os::fd::AsFd) -> io::Result<Box<dyn Write + Send>> {
    Ok(Box::new(Patient(duplicate(stream)?)))
}

/// A console takes UTF-16, which only Rust's own handles write.
#[cfg(windows)]
fn writer(
    stream: impl std::os::windows::io::AsHandle + io::IsTerminal + Write + Send + 'static,
) -> io::Result<Box<dyn Write + Send>> {
    Ok(if stream.is_terminal() { Box::new(stream) } else { Box::new(Patient(duplicate(stream)?)) })
}
