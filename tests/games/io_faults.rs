//! Files and pipes that fail under a run.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

use rustix::process::{Resource, Rlimit, setrlimit};

use crate::common::{Folder, GAME, Run};

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk() {
    for games in [1, 100_000] {
        let folder = Folder::new().with("in", GAME.repeat(games));
        let full = File::options().write(true).open("/dev/full").unwrap();
        Run::of(folder.command("in").stdout(full))
            .exits(2)
            .complains("cannot write <stdout>")
            .complains("No space left");
    }
}

#[test]
fn a_file_size_limit() {
    for games in [100, 100_000] {
        let folder = Folder::new().with("in", GAME.repeat(games)).with("old", "old");
        for (args, message) in [("in -o old", "cannot write old"), ("in", "cannot write <stdout>")] {
            let mut command = folder.command(args);
            command.stdout(tempfile::tempfile().unwrap());
            let limit =
                || Ok(setrlimit(Resource::Fsize, Rlimit { current: Some(1000), maximum: Some(1000) })?);
            // SAFETY: the closure makes one system call, and neither allocates nor locks.
            unsafe { command.pre_exec(limit) };
            Run::of(&mut command).exits(2).complains(message).complains("too large");
        }
        assert_eq!(folder.read("old"), "old");
        assert_eq!(folder.names(), ["in", "old"]);
    }
}

#[test]
fn a_file_that_shrinks() {
    let games = GAME.repeat(500_000);
    // The last length loses no page, so it raises no signal: the lost bytes just read as zeros.
    for length in [0, games.len() / 2, games.len() - GAME.len()] {
        for args in ["-j 1 in", "-j 2 in", "-j 2 --no-mmap in", "-j 2 --keep-going in"] {
            let folder = Folder::new().with("in", &games);
            let mut child = folder.command(args).spawn().unwrap();
            // The run has begun, and cannot get far until more of its output is taken.
            child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
            File::options().write(true).open(folder.path("in")).unwrap().set_len(length as u64).unwrap();
            Run::wait_for(child).exits(2).complains("cannot read in").complains("shrank");
        }
    }
}

#[test]
fn a_directory_or_a_missing_file() {
    let folder = Folder::new().with("old", "old");
    folder.run(". -o old").exits(2).complains("cannot read .").complains("directory");
    folder.run("missing -o old").exits(2).complains("cannot read missing").complains("No such file");
    assert_eq!(folder.read("old"), "old");
}

#[test]
fn an_unreadable_file() {
    let folder = Folder::new().with("in", GAME);
    // Not even root can read through this.
    let write_only = File::options().write(true).open(folder.path("in")).unwrap();
    Run::of(folder.command("").stdin(write_only)).exits(2).complains("cannot read <stdin>");

    fs::set_permissions(folder.path("in"), PermissionsExt::from_mode(0o000)).unwrap();
    match File::open(folder.path("in")) {
        Ok(_) => crate::common::say_untested("refusing an unreadable input, since root may read any file"),
        Err(_) => _ = folder.run("in").exits(2).complains("cannot read in").complains("Permission denied"),
    }
}

#[test]
fn a_closed_output_pipe_ends_an_endless_run_silently() {
    for args in ["-j 1", "-j 3"] {
        let folder = Folder::new();
        let mut child = folder.command(args).spawn().unwrap();
        drop(child.stdout.take());
        let (mut stdin, games) = (child.stdin.take().unwrap(), GAME.repeat(1000));
        while stdin.write_all(games.as_bytes()).is_ok() {}
        Run::wait_for(child).succeeds().prints_exactly("");
    }
}

#[test]
fn bad_input_ends_the_run_while_its_pipe_stays_open() {
    let folder = Folder::new();
    let mut child = folder.command("-j 3").stdout(tempfile::tempfile().unwrap()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    io::copy(&mut (GAME.repeat(100_000) + "?\n").as_bytes(), &mut stdin).unwrap();
    Run::wait_for(child).exits(2).complains(":400001:1:");
    drop(stdin);
}
