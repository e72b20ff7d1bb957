//! Runs the real binary in a folder of its own.

use std::io::{self, Read};
use std::process::{Child, Command, Stdio};
use std::thread;

pub use crate::common::{Folder, Run};

impl Folder {
    /// `xojudge` with these space-separated arguments, and pipes for its three streams.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xojudge"));
        command.args(args.split_whitespace()).current_dir(self.root()).env("NO_COLOR", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &str) -> Run {
        self.feed(args, io::empty())
    }

    /// The input may be endless.
    pub fn feed(&self, args: &str, mut input: impl Read + Send) -> Run {
        let mut child = self.command(args).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        thread::scope(|scope| {
            // A run that fails stops reading, so the copy may fail too.
            scope.spawn(move || _ = io::copy(&mut input, &mut stdin));
            Run::of(child)
        })
    }
}

/// Runs `xojudge` on standard input.
pub fn xojudge(args: &str, input: impl AsRef<[u8]>) -> Run {
    Folder::new().feed(args, input.as_ref())
}

impl Run {
    pub fn of(child: Child) -> Self {
        child.wait_with_output().unwrap().into()
    }

    /// Success with this output and no message.
    #[track_caller]
    pub fn assert_clean(&self, stdout: &str) {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""));
        self.assert_printed(stdout);
    }

    /// This status, with all of these in its messages.
    #[track_caller]
    pub fn assert_ends(&self, status: i32, phrases: &[&str]) -> &Self {
        assert_eq!(self.status, Some(status), "expected {phrases:?}, and it said: {}", self.stderr);
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "no {phrase:?} in: {}", self.stderr);
        }
        self
    }

    #[track_caller]
    pub fn assert_printed(&self, stdout: &str) {
        assert!(self.stdout == stdout, "expected {stdout:.500}\nfound {:.500}", self.stdout);
    }
}
