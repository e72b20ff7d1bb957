//! `xojudge show`.

use std::io::Write;

use crate::common::{Folder, generate, scaleable_games, split_styles, xojudge};

#[test]
fn a_small_board_has_a_grid_and_its_path_in_brackets() {
    let picture = "\
Game 2 at <stdin>:3 (3×3, 3 in a line to win)

      1   2   3
    ┌───┬───┬───┐
  1 │[X]│   │ O │
    ├───┼───┼───┤
  2 │[X]│ O │   │
    ├───┼───┼───┤
  3 │[X]│ O │ X │
    └───┴───┴───┘

The position is reachable.

The winner is X.
X has 3 in a line along column 1, from row 1 to 3.
";
    let table = "board\n.........\nX.OXO.XOX\n";
    xojudge("show 2", table).succeeds().prints_exactly(picture);
    let coloured = xojudge("show 2 --color always", table).succeeds().stdout;
    let (styles, plain) = split_styles(&coloured);
    let inverted = styles.iter().filter(|&&style| style == "7").count();
    assert_eq!((inverted, plain.as_str()), (3, picture));
}

#[test]
fn a_large_board_has_the_judges_marks_and_fits_the_terminal() {
    for (side, rows) in [(38, [" 2 ▶ · · \\ ·", " 3 │ · · · \\"]), (76, [" 2 ▶··\\·", " 3 │···\\"])]
    {
        let picture =
            xojudge("show 1", format!("{side} 2\nO\n  X\n   X\n{}", "\n".repeat(side - 3))).succeeds().stdout;
        let lines: Vec<_> = picture.lines().collect();
        assert!(lines[6].starts_with(rows[0]) && lines[7].starts_with(rows[1]), "{picture}");
        let column = |line: &str, mark| line.chars().position(|character| character == mark);
        assert_eq!(column(lines[4], '▼'), column(lines[6], '\\'));
        assert_eq!(column(lines[3], '3'), column(lines[6], '\\'));
        assert!(lines.iter().all(|line| line.chars().count() <= 80), "{picture}");
    }
}

#[test]
fn the_last_line_gives_the_reason() {
    for (options, game, reason) in [
        ("", "1 101010110", "X has one line (the anti-diagonal)."),
        ("", "1 110100110", "X has one line (column 1) and O has one line (column 3)."),
        ("", "1 010001101", "Neither player has a line."),
        ("", "1 111100100", "X has two lines (row 1, column 1), and a win takes exactly one."),
        ("--rules at-least-one", "1 111100100", "and under --rules at-least-one any number wins."),
        ("", "XOXXOOOXX", "No one has 3 in a line, and the board is full."),
        ("", "XOXXOOOX.", "No one has 3 in a line, with 1 empty cell left."),
        ("", "...OOO...", "O has 3 in a line along row 2, from column 1 to 3."),
        ("", "X...X...X", "along a diagonal, from row 1, column 1 to row 3, column 3."),
        ("", "..X.X.X..", "along an anti-diagonal, from row 1, column 3 to row 3, column 1."),
    ] {
        let picture = xojudge(&format!("show 1 {options}"), format!("{game}\n")).succeeds().stdout;
        assert!(picture.trim_end().ends_with(reason), "{picture}");
    }
}

#[test]
fn raw_prints_the_game_as_canonical_input() {
    xojudge("show --raw 2", "2\n111000111\nXOX OXO OXO\n")
        .succeeds()
        .prints_exactly("1\n1\n0\n1\n0\n1\n0\n0\n1\n0\n");
    xojudge("show --raw 1", "3,2\r\nx.o\r\n\r\n_x\r\n").succeeds().prints_exactly("3 2\nX O\n   \n X \n");
    xojudge("show --raw 1", "7,x,x,x,o,o,b,b,b,b\n").succeeds().prints_exactly("3 3\nXXX\nOO \n   \n");
    let text = generate("scaleable --games 50k");
    let games = scaleable_games(&text);
    for number in [1, 31_416, 50_000] {
        assert_eq!(xojudge(&format!("show --raw {number} -j 3"), &text).succeeds().stdout, games[number - 1]);
    }
}

#[test]
fn only_faults_up_to_the_game_matter() {
    let table = "XXXOO....\nXXXOO...?\nX........\nXXXOOO...\n";
    xojudge("show --raw 1", table).succeeds().prints_exactly("3 3\nXXX\nOO \n   \n");
    xojudge("show 3", table).exits(2).complains("<stdin>:2:9:");
    xojudge("show 2 --keep-going", table).exits(2).complains("found `?`");
    let third = xojudge("show --raw 3 --keep-going", table).exits(1).complains("(game 2)");
    assert_eq!((third.stdout.as_str(), third.stderr.contains("game 4")), ("3 3\nX  \n   \n   \n", false));
    xojudge("show 2", "x,x,x,o,o,,,,\n,,,,,,,,\n").exits(0).complains("warning: <stdin>:2:1");
    xojudge("show 2", "XXXOO....\n").exits(2).complains("there is no game 2: <stdin> has 1 game");
    xojudge("show 0", table).exits(2).complains("1 or more");
}

#[test]
fn an_endless_input_is_left_once_the_game_is_found() {
    let folder = Folder::new();
    let mut show = folder.command("show --raw 5k -j2").spawn().unwrap();
    let (mut stdin, megabyte) = (show.stdin.take().unwrap(), "XXXOO....\n".repeat(100_000));
    let was_left = (0..200).any(|_| stdin.write_all(megabyte.as_bytes()).is_err());
    drop(stdin);
    assert_eq!((was_left, show.wait_with_output().unwrap().stdout), (true, b"3 3\nXXX\nOO \n   \n".into()));
}
