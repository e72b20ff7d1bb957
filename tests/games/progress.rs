//! Progress when standard error is not a terminal.

use crate::common::{ANSWER, Folder, GAME, gzip, xojudge};

#[test]
fn always_ends_with_a_plain_line_over_all_files() {
    let folder = Folder::new().with("a", GAME.repeat(50_000)).with("b", gzip(GAME));
    let run = folder
        .run("--progress always a b")
        .exits(0)
        .complains("progress: 100%, 50,001 games")
        .prints_exactly(&ANSWER.repeat(50_001));
    assert!(!run.stderr.contains(['\r', '\x1b']));
}

#[test]
fn a_pipe_has_no_percentage() {
    xojudge("--progress always", GAME).exits(0).complains("progress: 1 game,");
}

#[test]
fn auto_and_never_are_silent() {
    for args in ["--progress auto", "--progress never"] {
        xojudge(args, GAME).succeeds().prints_exactly(ANSWER);
    }
}
