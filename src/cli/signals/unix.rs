//! Cleans up when a signal ends the run.
//!
//! A handler may do next to nothing, so it only writes the signal's number to a pipe. A thread
//! reads that, and does the work in ordinary code.

use std::fs::Metadata;
use std::io::{self, Read};
use std::os::fd::IntoRawFd;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, Once};
use std::thread;

use libc::{SIGBUS, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ, c_int, sighandler_t};

use super::{TROUBLE, terminal};
use crate::check::solver;
use crate::error::Error;
use crate::sync::lock;
use crate::{input, output};

static PIPE: AtomicI32 = AtomicI32::new(-1);

/// The inputs that may be mapped, as they were at the start.
static MAPPED: Mutex<Vec<(PathBuf, Metadata)>> = Mutex::new(Vec::new());

/// This starts a thread, so a run asks for it only once it has something to clean up.
pub fn install() {
    static INSTALL: Once = Once::new();
    // Without it the run is still right; a signal only ends it less tidily.
    INSTALL.call_once(|| _ = try_install());
}

/// Turns the SIGBUS of a mapped file that shrinks into an error that names the file.
pub fn watch_mapped(path: &Path, metadata: Metadata) {
    lock(&MAPPED).push((path.to_owned(), metadata));
    install();
}

fn try_install() -> io::Result<()> {
    let (mut signals, pipe) = io::pipe()?;
    PIPE.store(pipe.into_raw_fd(), Ordering::Relaxed);
    thread::Builder::new().spawn(move || {
        let mut signal = [0];
        if signals.read_exact(&mut signal).is_ok() {
            clean_up_and_die(signal[0].into());
        }
    })?;
    survive_file_size_limit();
    // `nohup` and background jobs ignore signals on purpose.
    for signal in
        [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(|&signal| !is_ignored(signal)).chain([SIGBUS])
    {
        set_handler(signal, forward as *const () as sighandler_t);
    }
    Ok(())
}

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only writes to it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// With SIGCHLD ignored, as it may be inherited, the system would discard the solvers' statuses.
pub fn wait_for_children() {
    set_handler(SIGCHLD, libc::SIG_DFL);
}

/// Past a file size limit a write then just fails, and is reported like a full disk.
pub fn survive_file_size_limit() {
    // Unlike `SIG_IGN`, a handler is not passed on to a solver.
    extern "C" fn do_nothing(_signal: c_int) {}
    set_handler(SIGXFSZ, do_nothing as *const () as sighandler_t);
}

fn set_handler(signal: c_int, handler: sighandler_t) -> sighandler_t {
    // SAFETY: the handler is a constant of the system's, or one of this file's async-signal-safe two.
    unsafe { libc::signal(signal, handler) }
}

extern "C" fn forward(signal: c_int) {
    output::stop_committing();
    // SAFETY: `write` and `pause` are async-signal-safe, and the byte outlives the call.
    unsafe {
        libc::write(PIPE.load(Ordering::Relaxed), [signal as u8].as_ptr().cast(), 1);
        // Returning would only touch the lost page again.
        if signal == SIGBUS {
            loop {
                libc::pause();
            }
        }
    }
}

fn clean_up_and_die(signal: c_int) -> ! {
    solver::kill_all();
    output::abandon_all();
    terminal::clear_bar();
    if signal == SIGBUS {
        terminal::error(&lost_input());
    } else {
        // Dying of the signal itself tells a shell to stop its script too.
        set_handler(signal, libc::SIG_DFL);
        // SAFETY: `raise` has no preconditions.
        unsafe { libc::raise(signal) };
    }
    // SAFETY: `_exit` has no preconditions. Unlike `exit`, it waits for no lock of a stopped thread.
    unsafe { libc::_exit(TROUBLE.into()) }
}

/// Why a mapped page could not be read.
fn lost_input() -> Error {
    let inputs = lock(&MAPPED);
    let has_changed = |(path, then): &&(PathBuf, Metadata)| {
        !input::metadata(path)
            .is_ok_and(|now| now.len() == then.len() && now.modified().ok() == then.modified().ok())
    };
    if let Some((path, _)) = inputs.iter().find(has_changed) {
        return Error::read(input::name(path), io::Error::other(input::Blocks::SHRANK));
    }
    let names: Vec<_> = inputs.iter().map(|(path, _)| input::name(path)).collect();
    let cause = io::Error::other("the file shrank or its disk failed; --no-mmap may say more");
    Error::read(names.join(" or "), cause)
}
