//! With `--keep-going`, an invalid game costs one line of output.

use crate::common::{ANSWER, Folder, GAME, xojudge};

#[test]
fn scaleable_input_resumes_at_the_next_header() {
    for bad in ["3 3\nX?X\n\n\n", "3 3\nXOX\n", "9 99\nXO\n", "some\n\nstray lines\n", "2 2\nXX\nOO\n"] {
        xojudge("--keep-going", format!("{GAME}{bad}{GAME}"))
            .exits(1)
            .complains("(game 2)")
            .complains("1 invalid game")
            .prints_exactly(&format!("{ANSWER}Invalid game\n{ANSWER}"));
    }
}

#[test]
fn a_bad_complete_word_fills_a_cell_a_row_or_a_board() {
    for bad in
        ["1 é 1 010 110", "1 ?? 010 110", "1?101 010 110", "101 ??????", "? ? ? ??? ???", &"1".repeat(500)]
    {
        xojudge("--keep-going", format!("2\n{bad}\n101010110\n"))
            .exits(1)
            .complains("(game 1)")
            .complains("1 invalid game")
            .prints_exactly("Invalid game\nX Wins\n");
    }
}

#[test]
fn twenty_are_described_over_all_files_and_the_output_is_written() {
    let folder = Folder::new().with("in", "3 3\n?\n".repeat(15) + GAME);
    let run = folder.run("--keep-going in in -o out");
    assert_eq!(run.exits(1).complains("30 invalid games").stderr.matches("error: in:").count(), 20);
    assert_eq!(folder.read("out"), ("Invalid game\n".repeat(15) + ANSWER).repeat(2));
}

#[test]
fn a_complete_game_cut_short_still_ends_the_run() {
    xojudge("--keep-going", "2\n101010110\n101\n").exits(2).complains("after 3").prints_exactly("X Wins\n");
}
