//! A signal ends the run, and leaves no trace of its output.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;

use rustix::process::{Pid, Signal, kill_process};

use crate::common::{Folder, GAME};
#[cfg(target_os = "linux")]
use crate::support::refusals::refuse_unnamed_files;

#[test]
fn the_old_file_stays_and_no_temporary_one() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let folder = Folder::new().with("old", "old");
        let mut command = folder.command("-o old");
        #[cfg(target_os = "linux")]
        refuse_unnamed_files(&mut command);
        let mut child = command.spawn().unwrap();
        // More than a pipe holds, so the run is under way by the time that it has been taken.
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(GAME.repeat(300_000).as_bytes()).unwrap();
        assert_eq!(folder.names().len(), 2, "there is a temporary file to remove");
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!(folder.read("old"), "old");
        assert_eq!(folder.names(), ["old"]);
    }
}

/// Ctrl-C reaches a whole pipeline, so the input ends at the moment that the signal arrives.
#[test]
fn input_that_ends_with_the_signal_is_not_taken_for_whole() {
    for _ in 0..20 {
        let folder = Folder::new().with("old", "old");
        let mut child = folder.command("-j 1 -o old").spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(GAME.repeat(80_000).as_bytes()).unwrap();
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        drop(stdin);
        assert_eq!(child.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
        assert!(folder.read("old") == "old");
    }
}
