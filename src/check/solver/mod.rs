//! Runs a solver once, however badly it behaves.

mod diagnosis;
#[cfg(windows)]
mod job;
mod processes;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use processes::Group;
pub use processes::Nursery;
#[cfg(unix)]
pub use processes::kill_all;

use crate::error::Error;
use crate::text;

/// How much of the end of standard error is kept.
const STDERR_KEPT: usize = 4096;

pub struct Solver {
    /// A program and its arguments.
    pub command: Vec<OsString>,
}

pub enum Ending {
    /// The message says why not.
    CannotStart(String),
    Exited(ExitStatus),
    Timeout,
    OutputLimit,
    Cancelled,
}

pub struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

pub struct Limits<'a> {
    pub time: Duration,
    pub output: usize,
    pub cancelled: &'a dyn Fn() -> bool,
}

impl Solver {
    pub fn run(&self, input: &str, limits: &Limits<'_>) -> Result<Run, Error> {
        let program = Path::new(&self.command[0]);
        let name = text::file_name(&program.to_string_lossy());
        let stdin =
            file_of(input).map_err(|cause| Error::write("a temporary file for the solver's input", cause))?;
        let mut command = Command::new(program);
        command.args(&self.command[1..]).stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
        let started = match diagnosis::doomed_script(program) {
            Some(reason) => Err(reason),
            None => Group::spawn(&mut command).map_err(|cause| diagnosis::explain(program, &cause)),
        };
        match started {
            Ok(group) => watch(group, limits)
                .map_err(|cause| Error::usage(format!("cannot run the solver {name}: {cause}"))),
            Err(reason) => {
                let ending = Ending::CannotStart(format!("cannot run the solver {name}: {reason}"));
                Ok(Run { ending, stdout: Vec::new(), stderr: Vec::new() })
            }
        }
    }
}

/// A regular file with no name, as contest systems give a solver: it may be mapped, and has a size.
fn file_of(text: &str) -> io::Result<File> {
    let file = tempfile::tempfile();
    #[cfg(target_os = "linux")]
    let file =
        file.or_else(|_| rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC).map(File::from));
    let mut file = file?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

fn watch(mut group: Group, limits: &Limits<'_>) -> io::Result<Run> {
    let started = Instant::now();
    // Both outputs are drained at once, or a full pipe would deadlock. Nobody joins these threads:
    // a process that escaped the group could hold a pipe open.
    let (sender, spills) = mpsc::sync_channel(16);
    if let (Some(stdout), Some(stderr)) = (group.leader.stdout.take(), group.leader.stderr.take()) {
        drain(stdout, false, sender.clone())?;
        drain(stderr, true, sender)?;
    }
    let mut outputs = Outputs { spills, stdout: Vec::new(), stderr: Vec::new(), limit: limits.output };

    let ending = loop {
        // Short at first, since most runs take a millisecond or two.
        let pause = (started.elapsed() / 16).clamp(Duration::from_micros(100), Duration::from_millis(10));
        if outputs.collect_for(pause) {
            thread::sleep(pause.min(Duration::from_millis(1)));
        }
        if let Some(status) = group.leader.try_wait()? {
            break Ending::Exited(status);
        } else if outputs.is_over_limit() {
            break Ending::OutputLimit;
        } else if started.elapsed() >= limits.time {
            break Ending::Timeout;
        } else if (limits.cancelled)() {
            break Ending::Cancelled;
        }
    };
    drop(group);
    if !outputs.collect_for(Duration::from_millis(20)) && !outputs.is_over_limit() {
        processes::kill_strays();
        outputs.collect_for(Duration::from_secs(2));
    }
    let ending = if outputs.is_over_limit() { Ending::OutputLimit } else { ending };
    Ok(Run { ending, stdout: outputs.stdout, stderr: outputs.stderr })
}

/// Some bytes, and whether they are from standard error.
type Spill = (bool, Vec<u8>);

fn drain(mut pipe: impl Read + Send + 'static, is_stderr: bool, spills: SyncSender<Spill>) -> io::Result<()> {
    let forward = move || {
        let mut buffer = [0; 16 << 10];
        loop {
            match pipe.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(length @ 1..) if spills.send((is_stderr, buffer[..length].to_vec())).is_ok() => {}
                _ => break,
            }
        }
    };
    thread::Builder::new().spawn(forward).map(drop)
}

struct Outputs {
    spills: Receiver<Spill>,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    limit: usize,
}

impl Outputs {
    fn is_over_limit(&self) -> bool {
        self.stdout.len() > self.limit
    }

    /// True if both pipes have been closed and emptied.
    fn collect_for(&mut self, time: Duration) -> bool {
        let deadline = Instant::now() + time;
        while let Some(left) =
            deadline.checked_duration_since(Instant::now()).filter(|_| !self.is_over_limit())
        {
            match self.spills.recv_timeout(left) {
                Ok((false, bytes)) => self.stdout.extend(bytes),
                Ok((true, bytes)) => {
                    self.stderr.extend(bytes);
                    self.stderr.drain(..self.stderr.len().saturating_sub(STDERR_KEPT));
                }
                Err(why) => return why == mpsc::RecvTimeoutError::Disconnected,
            }
        }
        false
    }
}
