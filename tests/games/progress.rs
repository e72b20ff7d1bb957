//! Progress when standard error is not a terminal.

use crate::support::binary::{Folder, xojudge};
use crate::support::{ANSWER, GAME, gzip};

#[test]
fn always_ends_with_a_plain_line_over_all_files() {
    let folder = Folder::new().with("a", GAME.repeat(50_000)).with("b", gzip(GAME));
    let run = folder.run("--progress always a b");
    run.assert_ends(0, &["progress: 100%, 50,001 games"]).assert_printed(&ANSWER.repeat(50_001));
    assert!(!run.stderr.contains(['\r', '\x1b']));
}

#[test]
fn a_pipe_has_no_percentage() {
    xojudge("--progress always", GAME).assert_ends(0, &["progress: 1 game,"]);
}

#[test]
fn auto_and_never_are_silent() {
    for args in ["--progress auto", "--progress never"] {
        xojudge(args, GAME).assert_clean(ANSWER);
    }
}
