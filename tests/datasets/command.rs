//! Runs the `xojudge` binary in a folder of its own.

use assert_cmd::Command;

pub use crate::common::{Folder, Run, gzip, scaleable_games, utf16};

impl Run {
    /// The output of a run that must succeed without a word.
    #[track_caller]
    pub fn output(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""));
        self.stdout
    }

    #[track_caller]
    pub fn says(self, status: i32, message: &str) -> Self {
        assert!(
            self.status == Some(status) && self.stderr.contains(message),
            "no {status}, {message:?}: {self:?}"
        );
        self
    }
}

impl Folder {
    /// `arguments` is split at whitespace.
    pub fn run(&self, arguments: &str) -> Run {
        self.run_with(arguments.split_whitespace(), "")
    }

    pub fn run_with<'a>(&self, arguments: impl IntoIterator<Item = &'a str>, input: impl AsRef<[u8]>) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xojudge"));
        command.args(arguments).current_dir(self.root()).env_remove("CLICOLOR_FORCE");
        let run = Run::from(command.write_stdin(input.as_ref()).output().unwrap());
        assert!(run.status.is_some(), "killed by a signal: {run:?}");
        run
    }
}

/// Runs a command on standard input. `arguments` is split at whitespace.
pub fn run(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    Folder::new().run_with(arguments.split_whitespace(), input)
}

#[track_caller]
pub fn generate(arguments: &str) -> String {
    run(&format!("gen {arguments}"), "").output()
}

/// The style codes in `text`, and the text without them.
pub fn split_styles(text: &str) -> (Vec<&str>, String) {
    let mut pieces = text.split("\x1b[");
    let start = pieces.next().unwrap();
    let (styles, rest): (_, String) = pieces.map(|piece| piece.split_once('m').unwrap()).unzip();
    (styles, start.to_owned() + &rest)
}
