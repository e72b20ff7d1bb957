//! Pipes, devices and process trees, as Windows has them.

use std::time::Duration;

use crate::support::*;

#[test]
fn xojudge_is_a_right_solver_and_reads_a_pipe() {
    Folder::new().test("complete", &[XOJUDGE]).succeeds();
    xojudge("", SCALEABLE).succeeds().prints_exactly(SCALEABLE_ANSWER);
}

#[test]
fn the_null_device_can_be_written() {
    let folder = Folder::new().with("in", SCALEABLE);
    folder.run("in -o NUL").succeeds().prints_exactly("");
    assert_eq!(folder.names(), ["in"]);
}

#[test]
fn a_solvers_children_end_with_it() {
    let folder = Folder::with_answer(SCALEABLE, "");
    folder.test("scaleable --input in --timeout 3", &[&SOLVER, "parent"]).exits(1);
    let beats = folder.read("beats");
    std::thread::sleep(Duration::from_millis(500));
    assert!(!beats.is_empty() && folder.read("beats") == beats);
}
