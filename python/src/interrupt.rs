//! Long work that stops at Ctrl-C.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use pyo3::prelude::*;

/// How long a wait lasts before it looks for a signal.
const PATIENCE: Duration = Duration::from_millis(50);

/// Tells work that a signal has come, and that its result will be dropped.
#[derive(Default)]
pub struct Stop(AtomicBool);

impl Stop {
    pub fn is_wanted(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Runs `work` on a thread of its own, while this one looks for signals. Looking takes the interpreter's
/// lock, for which the work would otherwise wait behind any busy Python thread.
pub fn until_signal<T: Send>(py: Python<'_>, work: impl FnOnce(&Stop) -> T + Send) -> PyResult<T> {
    let stop = &Stop::default();
    py.detach(|| {
        thread::scope(|scope| {
            let (working, ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _working = working;
                work(stop)
            })?;
            while ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals())
                    .inspect_err(|_| stop.0.store(true, Ordering::Relaxed))?;
            }
            Ok(worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
        })
    })
}

/// A named pipe does not open until it has a writer, and `File::open` would go on waiting after a signal.
#[cfg(unix)]
pub fn open(py: Python<'_>, path: &Path) -> PyResult<io::Result<File>> {
    use rustix::fs::{Mode, OFlags};
    loop {
        match py.detach(|| rustix::fs::open(path, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty())) {
            Err(rustix::io::Errno::INTR) => py.check_signals()?,
            opened => return Ok(opened.map(File::from).map_err(io::Error::from)),
        }
    }
}

#[cfg(not(unix))]
pub fn open(py: Python<'_>, path: &Path) -> PyResult<io::Result<File>> {
    Ok(py.detach(|| File::open(path)))
}

/// A file that fails once a stop is wanted, on Unix even if it is an idle pipe.
pub struct Stoppable<'a>(pub File, pub &'a Stop);

impl Stoppable<'_> {
    /// Waits a little for bytes, or for the end.
    #[cfg(unix)]
    fn is_ready(&self) -> bool {
        use rustix::event::{PollFd, PollFlags, poll};
        let ready = poll(&mut [PollFd::new(&self.0, PollFlags::IN)], PATIENCE.try_into().ok().as_ref());
        // Whatever else goes wrong with the wait, the read reports it.
        !matches!(ready, Ok(0) | Err(rustix::io::Errno::INTR))
    }

    #[cfg(not(unix))]
    fn is_ready(&self) -> bool {
        true
    }
}

impl Read for Stoppable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.1.is_wanted() {
            if self.is_ready() {
                return self.0.read(buffer);
            }
        }
        Err(io::Error::other("it was interrupted"))
    }
}
