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
pub struct Interrupt(AtomicBool);

impl Interrupt {
    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Runs `work` on a thread of its own, while this one looks for signals. Looking takes the interpreter's
/// lock, for which the work would otherwise wait behind any busy Python thread.
pub fn until_signal<T: Send>(py: Python<'_>, work: impl FnOnce(&Interrupt) -> T + Send) -> PyResult<T> {
    let (interrupt, threading) = (&Interrupt::default(), py.import("threading")?);
    // Only the main thread sees signals. Any other may still be here when the interpreter shuts down.
    if !threading.call_method0("current_thread")?.is(threading.call_method0("main_thread")?) {
        return Ok(py.detach(|| work(interrupt)));
    }
    py.detach(|| {
        thread::scope(|scope| {
            let (working, ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _working = working;
                work(interrupt)
            })?;
            while ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals())
                    .inspect_err(|_| interrupt.0.store(true, Ordering::Relaxed))?;
            }
            Ok(worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
        })
    })
}

/// A file that fails once an interrupt has come. On Linux it does so even if it is an idle pipe.
pub struct Interruptible<'a>(File, &'a Interrupt);

impl<'a> Interruptible<'a> {
    pub fn open(path: &Path, interrupt: &'a Interrupt) -> io::Result<Self> {
        let mut options = File::options();
        // Or opening a named pipe would wait for its writer.
        #[cfg(target_os = "linux")]
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            rustix::fs::OFlags::NONBLOCK.bits() as i32,
        );
        Ok(Self(options.read(true).open(path)?, interrupt))
    }

    /// Waits a little for bytes, or for the end.
    #[cfg(target_os = "linux")]
    fn is_ready(&self) -> bool {
        use rustix::event::{PollFd, PollFlags, poll};
        let ready = poll(&mut [PollFd::new(&self.0, PollFlags::IN)], PATIENCE.try_into().ok().as_ref());
        // Whatever else goes wrong with the wait, the read reports it.
        !matches!(ready, Ok(0) | Err(rustix::io::Errno::INTR))
    }

    #[cfg(not(target_os = "linux"))]
    fn is_ready(&self) -> bool {
        true
    }
}

impl Read for Interruptible<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.1.has_come() {
            match self.is_ready().then(|| self.0.read(buffer)) {
                Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => {}
                Some(result) => return result,
                None => {}
            }
        }
        Err(io::Error::other("it was interrupted"))
    }
}
