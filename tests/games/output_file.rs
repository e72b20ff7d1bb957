//! `-o` writes a file whole or not at all, and otherwise behaves like `>`.

use std::fs::{self, File};
use std::io;

use crate::common::{ANSWER, Folder, GAME, Run};

#[test]
fn a_file_is_made_or_replaced() {
    let folder = Folder::new().with("in", GAME).with("old", "long ".repeat(100));
    for name in ["new", "old"] {
        folder.run(&format!("in -o {name}")).succeeds().prints_exactly("");
        assert_eq!(folder.read(name), ANSWER);
    }
    assert_eq!(folder.names(), ["in", "new", "old"]);
}

#[test]
fn bad_input_leaves_everything_as_it_was() {
    let folder = Folder::new().with("in", GAME.repeat(100_000) + "?").with("old", "old");
    for args in ["in -o old", "in -o new", "in -o new.gz", "missing -o old"] {
        folder.run(args).exits(2);
    }
    assert_eq!(folder.read("old"), "old");
    assert_eq!(folder.names(), ["in", "old"]);
}

#[test]
fn an_input_is_refused_under_any_name() {
    let folder = Folder::new().with("in", GAME).with("other", GAME);
    fs::hard_link(folder.path("in"), folder.path("link")).unwrap();
    for args in ["in -o in", "other in -o ./in", "in -o link"] {
        folder.run(args).exits(2).complains("also an input");
    }
    let open = || File::options().read(true).append(true).open(folder.path("in")).unwrap();
    Run::of(folder.command("-o in").stdin(open())).exits(2).complains("also an input");
    Run::of(folder.command("in").stdout(open())).exits(2).complains("also an input");
    assert_eq!(folder.read("in"), GAME);
}

#[test]
fn a_place_that_cannot_hold_a_file_is_refused_before_anything_is_read() {
    let folder = Folder::new();
    for name in ["missing/out", ".", "missing/"] {
        folder.feed(&format!("-o {name}"), "?").exits(2).complains(&format!("cannot write {name}"));
    }
    assert!(folder.names().is_empty());
}

#[test]
fn the_name_chooses_the_compression() {
    for games in [0, 100_000] {
        let folder = Folder::new().with("in", format!("{games}\n") + &GAME.repeat(games));
        let written = |name| {
            folder.run(&format!("in -o {name}")).succeeds().prints_exactly("");
            File::open(folder.path(name)).unwrap()
        };
        let unpacked = io::read_to_string(flate2::read::MultiGzDecoder::new(written("out.gz")));
        assert!(unpacked.unwrap() == ANSWER.repeat(games));
        #[cfg(feature = "zstd")]
        assert!(zstd::decode_all(written("out.zst")).unwrap() == ANSWER.repeat(games).as_bytes());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_temporary_file_that_needs_a_name_is_not_left_behind() {
    let folder = Folder::new().with("good", GAME).with("bad", format!("{GAME}?")).with("old", "old");
    for (input, status, content) in [("bad", 2, "old"), ("good", 0, ANSWER)] {
        let mut command = folder.command(&format!("{input} -o old"));
        crate::support::refusals::refuse_unnamed_files(&mut command);
        Run::of(&mut command).exits(status);
        assert_eq!(folder.read("old"), content);
        assert_eq!(folder.names(), ["bad", "good", "old"]);
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    use std::process::Command;

    use super::*;

    #[test]
    fn permissions_are_those_that_a_redirection_gives() {
        let folder = Folder::new().with("in", GAME).with("old", "old");
        let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
        fs::set_permissions(folder.path("old"), PermissionsExt::from_mode(0o604)).unwrap();
        folder.run("in -o old").succeeds().prints_exactly("");
        folder.run("in -o new").succeeds().prints_exactly("");
        assert_eq!((mode("old"), mode("new")), (0o604, mode("in")));
    }

    #[test]
    fn a_read_only_file_is_replaced_only_by_one_who_may_write_it() {
        let folder = Folder::new().with("in", GAME).with("old", "old");
        fs::set_permissions(folder.path("old"), PermissionsExt::from_mode(0o444)).unwrap();
        let is_root = File::options().write(true).open(folder.path("old")).is_ok();
        if is_root {
            crate::common::say_untested("refusing a read-only output, since root may write any file");
        }
        folder.run("in -o old").exits(if is_root { 0 } else { 2 });
        assert_eq!(folder.read("old"), if is_root { ANSWER } else { "old" });
    }

    #[test]
    fn a_link_stays_and_its_target_is_written() {
        let folder = Folder::new().with("in", GAME).with("old", "old");
        fs::create_dir(folder.path("links")).unwrap();
        for target in ["old", "new"] {
            let link = folder.path("links").join(target);
            symlink(format!("../{target}"), &link).unwrap();
            folder.run(&format!("in -o links/{target}")).succeeds().prints_exactly("");
            assert!(link.is_symlink());
            assert_eq!(folder.read(target), ANSWER);
        }
    }

    #[test]
    fn a_fifo_is_written_to() {
        let folder = Folder::new().with("in", GAME);
        assert!(Command::new("mkfifo").arg(folder.path("fifo")).status().unwrap().success());
        let child = folder.command("in -o fifo").spawn().unwrap();
        assert_eq!(folder.read("fifo"), ANSWER);
        Run::wait_for(child).succeeds().prints_exactly("");
        assert!(fs::metadata(folder.path("fifo")).unwrap().file_type().is_fifo());
    }

    #[test]
    fn an_open_stream_is_added_to_and_not_replaced() {
        let folder = Folder::new().with("in", GAME).with("log", "");
        let log = || File::options().append(true).open(folder.path("log")).unwrap();
        for (index, name) in ["/dev/stdout", "/dev/stderr", "/dev/fd/2"].into_iter().enumerate() {
            let mut command = folder.command(&format!("in -o {name}"));
            Run::of(command.stdout(log()).stderr(log())).succeeds().prints_exactly("");
            assert_eq!(folder.read("log"), ANSWER.repeat(index + 1), "{name}");
        }
    }
}

#[test]
fn capitals_count_in_a_name_and_other_archives_get_a_warning() {
    let folder = Folder::new().with("in", GAME);
    folder.run("in -o OUT.GZ").succeeds();
    assert!(fs::read(folder.path("OUT.GZ")).unwrap().starts_with(b"\x1f\x8b"));
    folder.run("in -o out.xz").exits(0).complains("plain text, not as xz");
}
