//! The games and the solver that the tests share.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

pub use crate::common::{ANSWER as SCALEABLE_ANSWER, GAME as SCALEABLE, *};

/// The Complete puzzle's sample, and its answer.
pub const COMPLETE: &str = "3\n101010110\n110100110\n010001101\n";
pub const COMPLETE_ANSWER: &str = "X Wins\nBoth Win\nNo One Wins\n";

/// The program that `solver.rs` compiles to.
pub static SOLVER: LazyLock<String> = LazyLock::new(|| {
    // Where the tests run under an emulator, the compiler does not.
    if let Ok(built) = env::var("XOJUDGE_TEST_SOLVER") {
        return built;
    }
    // Built aside and then moved, since other test processes may be running the last build.
    let (folder, name) = (env!("CARGO_TARGET_TMPDIR"), format!("solver{}", env::consts::EXE_SUFFIX));
    let aside = TempDir::new_in(folder).unwrap();
    let (built, program) = (aside.path().join(&name), Path::new(folder).join(&name));
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args([
        "--edition=2024",
        "-O",
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/checking/solver.rs"),
        "-o",
    ]);
    assert!(rustc.arg(&built).status().unwrap().success());
    fs::rename(built, &program).unwrap();
    program.to_str().unwrap().to_owned()
});

impl Folder {
    /// One that holds the files `in` and `out`.
    pub fn with_answer(input: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> Self {
        Self::new().with("in", input).with("out", output)
    }

    /// `xojudge test ARGS -- SOLVER...`
    pub fn test(&self, args: &str, solver: &[&str]) -> Run {
        Run::of(self.command(&format!("test {args} --")).args(solver))
    }

    /// Tests the solver of `solver.rs` on the puzzle that `args` starts with.
    pub fn test_bug(&self, args: &str, bug: &str) -> Run {
        self.test(args, &[&SOLVER, args.split(' ').next().unwrap(), bug])
    }

    /// Tests a shell script, in which `$XOJUDGE` is a right solver.
    #[cfg(unix)]
    pub fn test_script(&self, args: &str, script: &str) -> Run {
        self.test(args, &["sh", "-c", script])
    }
}

/// A field of each failure in a JSON report, as an array.
pub fn each(report: &Value, field: &str) -> Value {
    report["failures"].as_array().unwrap().iter().map(|failure| failure[field].clone()).collect()
}

/// The games of `xojudge gen ARGS`, and their answers.
pub fn generated(args: &str) -> (String, String) {
    let games = generate(args);
    let answers = xojudge("judge", &games).exits(0).stdout;
    (games, answers)
}
