//! Starts the real binary, in a temporary folder of its own.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use tempfile::TempDir;

use super::Run;

/// A build for another CPU is started through a script.
pub const XOJUDGE: &str = match option_env!("XOJUDGE_TEST_LAUNCHER") {
    Some(launcher) => launcher,
    None => env!("CARGO_BIN_EXE_xojudge"),
};

/// Runs `xojudge ARGS` on standard input.
pub fn xojudge(args: &str, input: impl AsRef<[u8]>) -> Run {
    Folder::new().feed(args, input)
}

/// Wherever a method takes `args`, it splits them as a shell would.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Sorted, hidden ones included.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.root()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Runs `xojudge ARGS`.
    pub fn run(&self, args: &str) -> Run {
        self.feed(args, "")
    }

    pub fn feed(&self, args: &str, input: impl AsRef<[u8]>) -> Run {
        self.stream(args, input.as_ref())
    }

    /// The input may be endless.
    pub fn stream(&self, args: &str, mut input: impl Read + Send) -> Run {
        let mut child = self.command(args).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let run = thread::scope(|scope| {
            // A run that fails stops reading, so the copy may fail too.
            scope.spawn(move || _ = io::copy(&mut input, &mut stdin));
            Run::wait_for(child)
        });
        assert!(run.status.is_some(), "killed by a signal: {}", run.stderr);
        run
    }

    /// Runs a script, in which `$XOJUDGE` is the binary.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Run {
        Run::of(self.program("sh").args(["-c", script]))
    }

    /// `xojudge ARGS` with pipes for its three streams, for a test that sets up or starts it itself.
    pub fn command(&self, args: &str) -> Command {
        let mut command = self.program(XOJUDGE);
        command.args(shlex::split(args).unwrap());
        command
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root()).env("XOJUDGE", XOJUDGE);
        for setting in ["CLICOLOR_FORCE", "NO_COLOR", "RUST_BACKTRACE"] {
            command.env_remove(setting);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}
