//! How a run ended, and what can be asserted of it.

use std::process::{Child, Command};

use serde_json::Value;

/// Assertions chain: `run.exits(2).complains("<stdin>:1:1:").prints_exactly("")`.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Starts a command, and waits for it.
    pub fn of(command: &mut Command) -> Self {
        Self::wait_for(command.spawn().unwrap())
    }

    pub fn wait_for(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("xojudge prints only UTF-8");
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{:.2000}\n{}", self.stdout, self.stderr);
        self
    }

    /// Status 0, and nothing on standard error.
    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""));
        self
    }

    /// Standard output has this in it.
    #[track_caller]
    pub fn prints(self, part: &str) -> Self {
        assert_holds(&self.stdout, part);
        self
    }

    #[track_caller]
    pub fn prints_exactly(self, whole: &str) -> Self {
        assert!(self.stdout == whole, "expected\n{whole:.2000}\nfound\n{:.2000}", self.stdout);
        self
    }

    /// Standard error has this in it.
    #[track_caller]
    pub fn complains(self, part: &str) -> Self {
        assert_holds(&self.stderr, part);
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

#[track_caller]
pub fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "expected\n{part}\nin\n{text}");
}
