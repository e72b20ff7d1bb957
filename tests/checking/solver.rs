//! A solver for both puzzles and for play that shares no code with xojudge: `solver PUZZLE [BUG]`.
//!
//! The tests compile it with `rustc`. Each bug is a mistake that real solvers make.

#[path = "win_check.rs"]
mod win_check;

use std::io::{self, Write};
use std::time::Duration;
use std::{env, fs, process, thread};

fn main() -> io::Result<()> {
    let args: Vec<String> = env::args().skip(1).collect();
    let bug = args.get(1).map_or("", String::as_str);
    let output = match args[0].as_str() {
        "complete" => complete(&io::read_to_string(io::stdin())?, bug),
        "scaleable" => scaleable(&io::read_to_string(io::stdin())?, bug),
        "play" => {
            let (input, word) =
                (io::read_to_string(io::stdin())?, |at| args.get(at).map_or("", String::as_str));
            win_check::answers(&input, word(1).parse().unwrap(), word(2), word(3) == "exact")
        }
        "parent" => return process::Command::new(env::current_exe()?).arg("child").status().map(drop),
        "child" => return beat(),
        _ => return daemon(),
    };
    io::stdout().write_all(output.as_bytes())
}

/// Shows that it is still running, for a minute.
fn beat() -> io::Result<()> {
    let mut beats = fs::File::options().create(true).append(true).open("beats")?;
    (0..1200).try_for_each(|_| beats.write_all(b".").map(|()| thread::sleep(Duration::from_millis(50))))
}

/// Leaves its session, which a POSIX shell cannot do, then notes its id and stays.
fn daemon() -> io::Result<()> {
    #[cfg(unix)]
    {
        unsafe extern "C" {
            safe fn setsid() -> i32;
        }
        assert_ne!(setsid(), -1);
    }
    let mut ids = fs::File::options().create(true).append(true).open("pids")?;
    ids.write_all(format!("{}\n", process::id()).as_bytes())?;
    thread::sleep(Duration::from_secs(600));
    Ok(())
}

fn complete(input: &str, bug: &str) -> String {
    const LINES: [[usize; 3]; 8] =
        [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
    let lines = if bug == "no-anti-diagonal" { &LINES[..7] } else { &LINES };
    let words: Vec<&str> = input.split_whitespace().collect();
    let count: usize = words[0].parse().unwrap();
    match bug {
        "answers-count-of-0" if count == 0 => return "No One Wins\n".into(),
        "crashes-on-count-of-0" => assert!(count > 0, "no first game"),
        "room-for-100" => assert!(count <= 100, "the array is full"),
        _ => {}
    }
    let (mut output, mut x, mut o) = (String::new(), 0, 0);
    for board in words[1..].chunks(9) {
        let count = |cell| lines.iter().filter(|line| line.iter().all(|&at| board[at] == cell)).count();
        (x, o) = match bug {
            "keeps-counts" => (x + count("1"), o + count("0")),
            "at-least-one" => (count("1").min(1), count("0").min(1)),
            "swapped" => (count("0"), count("1")),
            _ => (count("1"), count("0")),
        };
        assert!(bug != "crashes-on-both" || (x, o) != (1, 1), "two winners");
        output += match (x, o) {
            (1, 0) => "X Wins\n",
            (0, 1) => "O Wins\n",
            (1, 1) => "Both Win\n",
            _ => "No One Wins\n",
        };
    }
    output
}

fn scaleable(input: &str, bug: &str) -> String {
    let (mut lines, mut output, mut winner) = (input.lines(), String::new(), None);
    while let Some(header) = lines.next() {
        let (n, g) = header.split_once(' ').unwrap();
        let g = if bug == "one-digit-g" { &g[..1] } else { g };
        let n = if bug == "one-digit-n" { &n[..1] } else { n };
        let (n, g): (usize, usize) = (n.parse().unwrap(), g.parse().unwrap());
        let rows = lines.by_ref().filter(|row| bug != "skips-empty-rows" || !row.trim().is_empty()).take(n);
        let rows = rows.map(|row| if bug == "strips-rows" { row.trim() } else { row });
        let mut board: Vec<Vec<u8>> = rows.map(|row| format!("{row:n$}").into_bytes()).collect();
        assert_eq!(board.len(), n, "a row is missing");
        assert!(bug != "room-for-11" || n <= 11, "the array is full");

        let g = match bug {
            "always-three" => 3,
            "one-short" => g - 1,
            _ => g,
        };
        winner = mark_path(&mut board, g, bug).or(winner.filter(|_| bug == "keeps-winner"));
        let cells = board.concat();
        let is_full = !cells[..cells.len() - usize::from(bug == "skips-last-cell")].contains(&b' ');
        output.extend(board.iter().map(|row| format!("{}\n", String::from_utf8_lossy(row))));
        output += &match winner {
            Some(player) if !(is_full && bug == "full-is-draw") => format!("The winner is {player}.\n"),
            _ if is_full && bug != "never-draws" => "The game ended in a draw!\n".into(),
            _ => "The game isn't over yet!\n".into(),
        };
    }
    output
}

/// Returns the winner.
fn mark_path(board: &mut [Vec<u8>], g: usize, bug: &str) -> Option<char> {
    let (n, g) = (board.len() as isize, g as isize);
    let directions = [(b'-', 0, 1), (b'|', 1, 0), (b'\\', 1, 1), (b'/', 1, -1)];
    for (start, (mark, down, right)) in (0..n * n).flat_map(|start| directions.map(|way| (start, way))) {
        let path = (0..g).map(|step| (start / n + down * step, start % n + right * step));
        let path: Vec<_> = match bug {
            "wraps-to-next-row" => path.map(|(r, c)| (r + c.div_euclid(n), c.rem_euclid(n))).collect(),
            "negative-index" => path.map(|(r, c)| (r, if c < 0 { c + n } else { c })).collect(),
            _ => path.collect(),
        };
        let end = path[path.len() - 1];
        let is_missed = match bug {
            "no-rows" => mark == b'-',
            "no-columns" => mark == b'|',
            "no-diagonals" => mark == b'\\',
            "no-anti-diagonals" => mark == b'/',
            "main-diagonal-only" => mark == b'\\' && end.0 != end.1,
            "left-edge" => g < n && mark == b'/' && end.1 == 0,
            "right-edge" => g < n && mark == b'-' && end.1 == n - 1,
            "bottom-edge" => g < n && mark == b'|' && end.0 == n - 1,
            "one-run-per-column" => {
                let column =
                    |player| board.iter().filter(|row| row[start as usize % row.len()] == player).count();
                mark == b'|' && column(b'X').max(column(b'O')) > g as usize
            }
            "far-corner" => n >= 10 && g < n && mark == b'\\' && end == (n - 1, n - 1),
            _ => false,
        };
        let cell = |&(r, c): &(isize, isize)| board.get(r as usize)?.get(c as usize).copied();
        let player = cell(&path[0]).filter(|&player| player != b' ');
        if player.is_some() && !is_missed && path.iter().all(|at| cell(at) == player) {
            path.iter().for_each(|&(r, c)| board[r as usize][c as usize] = mark);
            return player.map(char::from);
        }
    }
    None
}
