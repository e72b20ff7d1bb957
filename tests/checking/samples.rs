//! The Python solvers in `samples/` do what the README says of them.

use std::process::Command;

use crate::support::*;

#[test]
fn right_py_passes_and_buggy_py_fails_beyond_the_puzzles_sample() {
    // `python3` may be a wrapper script that takes longer than Python itself.
    let python = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    let Some(python) = python.ok().filter(|python| python.status.success()) else {
        return crate::common::say_untested("the sample solvers, for lack of python3");
    };
    let (python, folder) = (String::from_utf8(python.stdout).unwrap(), Folder::with_answer(SCALEABLE, ""));
    let test = |options: &str, name: &str| {
        let script = format!("{}/samples/solvers/{name}", env!("CARGO_MANIFEST_DIR"));
        folder.test(&format!("scaleable --timeout 100 {options}"), &[python.trim_end(), "-IS", &script])
    };
    test("--size 4 --win-length 3 --games 20", "right.py").exits(0);
    test("--input in", "buggy.py").exits(0);
    test("--size 4 --win-length 3", "buggy.py").exits(1).prints("│ X···    │ /···");
}
