//! No solver hangs `test`, floods it, or outlives it. Each one here adds its processes to the file `pids`.

use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use serde_json::Value;

use crate::support::*;

/// The smallest game, so that there is nothing to shrink.
const EMPTY_BOARD: &str = "3 3\n   \n   \n   \n";

/// For solvers that end by themselves, on a machine that may be busy.
const PATIENT: &str = "--timeout 100";

#[track_caller]
fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

fn processes(folder: &Folder) -> Vec<i32> {
    fs::read_to_string(folder.path("pids")).unwrap_or_default().lines().flat_map(str::parse).collect()
}

#[track_caller]
fn assert_no_process_is_left(folder: &Folder) {
    // In a container, nobody may collect an orphan that has died.
    let is_zombie =
        |id| fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| stat.contains(") Z "));
    let is_gone = |id| test_kill_process(Pid::from_raw(id).unwrap()).is_err() || is_zombie(id);
    assert!(!processes(folder).is_empty(), "the solver never ran");
    wait_until("the solver's processes are gone", || processes(folder).into_iter().all(is_gone));
}

/// The failure that the script gets on one game, or null.
#[track_caller]
fn failure(options: &str, script: &str) -> Value {
    let folder = Folder::with_answer(EMPTY_BOARD, "");
    let args = format!("scaleable --input in --json {options}");
    let ran = folder.test_script(&args, &format!("echo $$ >> pids; {script}"));
    assert_no_process_is_left(&folder);
    assert!(ran.stdout.len() < 64 << 10 && ran.stderr.is_empty(), "{ran:?}");
    let (status, failure) = (ran.status, ran.json()["failures"][0].clone());
    assert_eq!(status, Some(i32::from(!failure.is_null())));
    failure
}

#[test]
fn one_that_never_ends() {
    assert_eq!(failure("--timeout 1", "exec sleep 600")["kind"], "timeout");
}

#[test]
fn one_that_answers_and_closes_its_pipes_but_never_ends() {
    assert_eq!(failure("--timeout 1", r#""$XOJUDGE"; exec sleep 600 <&- >&- 2>&-"#)["kind"], "timeout");
}

#[test]
fn one_that_ignores_sigterm() {
    assert_eq!(failure("--timeout 1", "trap '' TERM INT HUP; exec sleep 600")["kind"], "timeout");
}

#[test]
fn one_that_stops_itself() {
    assert_eq!(failure("--timeout 1", "kill -STOP $$")["kind"], "timeout");
}

#[test]
fn one_that_dies_of_a_signal_after_a_right_answer() {
    assert_eq!(failure(PATIENT, r#""$XOJUDGE"; kill -KILL 0"#)["kind"], "crash");
}

#[test]
fn one_that_forks() {
    let fork = "sleep 600 & echo $! >> pids";
    assert_eq!(failure("--timeout 1", &format!("{fork}; {fork}; wait"))["kind"], "timeout");
    assert_eq!(failure(PATIENT, &format!(r#"{fork}; exec "$XOJUDGE""#)), Value::Null);
}

#[cfg(target_os = "linux")]
#[test]
fn one_that_forks_out_of_its_session() {
    for pipes in ["", ">&- 2>&-"] {
        let escape = format!("'{}' daemon {pipes} & until grep -qx $! pids; do :; done", *SOLVER);
        assert_eq!(failure(PATIENT, &format!(r#"{escape}; exec "$XOJUDGE""#)), Value::Null);
    }
}

#[test]
fn one_that_reads_none_of_a_large_input() {
    let (games, answers) = generated("complete --games 50k");
    let folder = Folder::with_answer(games, answers);
    let args = format!("complete --input in --batch 50k {PATIENT}");
    folder.test_script(&args, "echo $$ >> pids; exec cat out").exits(0);
    assert_no_process_is_left(&folder);
}

#[test]
fn one_that_prints_without_end() {
    for script in ["exec yes", "exec cat /dev/zero"] {
        assert_eq!(failure(PATIENT, script)["kind"], "output-limit");
    }
}

#[test]
fn one_that_prints_without_end_on_standard_error() {
    let failure = failure("--timeout 1", "exec yes again >&2");
    assert_eq!(failure["kind"], "timeout");
    assert_holds(failure["stderr"].as_str().unwrap(), "again\n");
}

#[test]
fn one_whose_last_words_follow_a_long_line() {
    let failure = failure(PATIENT, "yes | head -n 100000 | tr -d '\\n' >&2; echo ' last words' >&2; exit 3");
    let stderr = failure["stderr"].as_str().unwrap();
    assert!(stderr.starts_with("…yyy") && stderr.ends_with("y last words\n"), "{stderr}");
}

#[test]
fn one_that_prints_binary_junk() {
    let failure = failure(PATIENT, r"printf '\037\213\000\377\033[2J'");
    assert_eq!(failure["kind"], "wrong-answer");
    assert_eq!(failure["actual"], r"\u{1f}\x8b\u{0}\xff\u{1b}[2J");
}

#[test]
fn one_that_always_hangs_is_not_run_on_every_game() {
    let folder = Folder::new();
    let ran = folder.test_script("complete --timeout 1 -j2", "echo $$ >> pids; exec sleep 600");
    ran.exits(1).prints("the solver was still running after 1 s").prints("shrunk to 1 game");
    assert_no_process_is_left(&folder);
    assert!(processes(&folder).len() < 12);
}

#[test]
fn a_signal_to_xojudge_ends_its_solvers() {
    let forks = "trap '' INT TERM; sleep 600 & echo $! >> pids; echo $$ >> pids; wait";
    let mut cases = vec![(Signal::INT, forks.to_owned()), (Signal::TERM, forks.to_owned())];
    if cfg!(target_os = "linux") {
        cases.push((Signal::INT, format!("'{}' daemon & echo $$ >> pids; wait", *SOLVER)));
        cases.push((Signal::KILL, "echo $$ >> pids; echo $$ >> pids; exec sleep 600".to_owned()));
    }
    for (signal, script) in cases {
        let folder = Folder::with_answer(EMPTY_BOARD, "");
        let args = format!("test scaleable --input in {PATIENT} --junit report -- sh -c");
        let mut xojudge = folder.command(&args).arg(script).spawn().unwrap();
        wait_until("the solver runs", || processes(&folder).len() == 2);
        kill_process(Pid::from_child(&xojudge), signal).unwrap();
        assert_eq!(xojudge.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_no_process_is_left(&folder);
        assert!(!folder.path("report").exists());
    }
}
