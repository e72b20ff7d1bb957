//! What a process inherits: ignored signals, odd streams, limits, and the files that it replaces.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::time::{Duration, Instant};

use rustix::fs::{OFlags, XattrFlags, fcntl_setfl};
use rustix::process::{Pid, Signal, kill_process};

use crate::common::{ANSWER, Folder, GAME, Run, gzip};
use crate::support::refusals::{refuse_renames, refuse_threads};

#[test]
fn ignored_signals_stay_ignored_and_children_are_still_waited_for() {
    let ignoring = |args: &str, signal| {
        let folder = Folder::new();
        let mut command = folder.command(args);
        // SAFETY: the closure makes one system call.
        unsafe { command.pre_exec(move || Ok(_ = libc::signal(signal, libc::SIG_IGN))) };
        (command.spawn().unwrap(), folder)
    };
    let (mut child, folder) = ignoring("-o out", libc::SIGINT);
    child.stdin.as_mut().unwrap().write_all(GAME.repeat(300_000).as_bytes()).unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    Run::wait_for(child).succeeds();
    assert_eq!(folder.read("out").len(), ANSWER.len() * 300_000);

    let (child, _folder) = ignoring("test complete -- sh -c '$XOJUDGE'", libc::SIGCHLD);
    Run::wait_for(child).succeeds();
}

#[test]
fn streams_that_do_not_block_are_waited_for() {
    let ((source, mut feed), (mut drain, sink)) = (io::pipe().unwrap(), io::pipe().unwrap());
    fcntl_setfl(&source, OFlags::NONBLOCK).and_then(|()| fcntl_setfl(&sink, OFlags::NONBLOCK)).unwrap();
    let folder = Folder::new();
    let child = folder.command("").stdin(source).stdout(sink).spawn().unwrap();
    let pause = || std::thread::sleep(Duration::from_millis(200));
    let mut output = String::new();
    std::thread::scope(|scope| {
        pause();
        scope.spawn(move || feed.write_all(GAME.repeat(200_000).as_bytes()).unwrap());
        pause();
        drain.read_to_string(&mut output).unwrap();
    });
    Run::wait_for(child).succeeds();
    assert_eq!(output.len(), ANSWER.len() * 200_000);
}

#[test]
fn an_output_that_cannot_be_written_is_an_error() {
    let folder = Folder::new().with("in", GAME);
    for command in ["in", "stats in", "gen complete", "--help"] {
        for redirection in ["1< /dev/null", ">&-"] {
            folder.shell(&format!("$XOJUDGE {command} {redirection}")).exits(2).complains("cannot write");
        }
    }
}

#[test]
fn success_does_not_depend_on_threads_under_limits() {
    let folder = Folder::new().with("in", GAME.repeat(2_000_000));
    (0..100).for_each(|number| folder.write(&format!("{number}.gz"), gzip(GAME.repeat(5000))));
    folder.shell("ulimit -v 300000; $XOJUDGE stats -j 64 in").succeeds().prints("2,000,000");
    folder.shell("ulimit -n 20; $XOJUDGE stats -j 64 *.gz").succeeds().prints("500,000");
    folder.shell("ulimit -n 24; $XOJUDGE test scaleable --size 3 -j 64 -- $XOJUDGE").succeeds();
}

#[test]
fn a_pipe_is_read_without_a_thread_of_its_own() {
    let folder = Folder::new();
    let mut command = folder.command("stats -j 4");
    refuse_threads(&mut command);
    let mut child = command.spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(GAME.repeat(300_000).as_bytes()).unwrap();
    Run::wait_for(child).succeeds().prints("300,000");
}

#[test]
fn a_file_that_cannot_be_renamed_over_is_written_in_place() {
    let folder = Folder::new().with("in", GAME).with("out", "long ".repeat(100));
    let (inode, mut command) = (fs::metadata(folder.path("out")).unwrap().ino(), folder.command("in -o out"));
    refuse_renames(&mut command);
    Run::of(&mut command).succeeds();
    assert_eq!(
        (folder.read("out").as_str(), fs::metadata(folder.path("out")).unwrap().ino()),
        (ANSWER, inode)
    );
    assert_eq!(folder.names(), ["in", "out"]);
}

#[test]
fn a_replaced_file_keeps_its_attributes_and_its_access_list() {
    // The owner may write, user 12345 may write, the group may only read, and so the mask allows both.
    let entries: [(u16, u16, u32); 5] = [(1, 6, !0), (2, 6, 12345), (4, 4, !0), (16, 6, !0), (32, 0, !0)];
    let entry = |(tag, rights, id): (u16, u16, u32)| {
        [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
    };
    let list = [vec![2, 0, 0, 0], entries.map(entry).concat()].concat();
    for (name, value) in [("user.note", &b"kept"[..]), ("system.posix_acl_access", &list)] {
        let folder = Folder::new().with("in", GAME).with("out", "old");
        fs::set_permissions(folder.path("out"), PermissionsExt::from_mode(0o640)).unwrap();
        if rustix::fs::setxattr(folder.path("out"), name, value, XattrFlags::empty()).is_err() {
            crate::common::say_untested(&format!("keeping {name}, which this file system lacks"));
            continue;
        }
        folder.run("in -o out").succeeds();
        let mut found = [0; 100];
        let length =
            rustix::fs::fgetxattr(File::open(folder.path("out")).unwrap(), name, &mut found[..]).unwrap();
        assert_eq!(&found[..length], value);
    }
}

#[cfg(feature = "zstd")]
#[test]
fn a_window_that_does_not_fit_in_memory_is_not_called_damage() {
    // A frame with a window of 2 GiB, and a raw block of one byte.
    let folder = Folder::new().with("in", b"\x28\xb5\x2f\xfd\x00\xa8\x09\x00\x00\n");
    let run = folder.shell("ulimit -v 500000; $XOJUDGE in").exits(2).complains("not enough memory");
    assert!(!run.stderr.contains("damaged"));
}

#[test]
fn an_interrupted_folder_of_games_has_no_half_pair() {
    for _ in 0..10 {
        let folder = Folder::new();
        let (mut child, started) =
            (folder.command("gen scaleable --games 1G --dir .").spawn().unwrap(), Instant::now());
        while !folder.path("0020.ans").exists() && started.elapsed() < Duration::from_secs(60) {
            std::thread::yield_now();
        }
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        child.wait().unwrap();
        let names = folder.names();
        assert!(
            names.len().is_multiple_of(2) && names.iter().all(|name| !folder.read(name).is_empty()),
            "{names:?}"
        );
    }
}
