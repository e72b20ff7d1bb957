//! The progress bar, on a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::FromRawFd;
use std::process::{Child, Command};
use std::ptr::null_mut;

use crate::common::{ANSWER, Folder, GAME, Run};

/// A terminal of 80 columns that is a child's standard error.
struct Terminal {
    keyboard_and_screen: File,
    received: Vec<u8>,
}

impl Terminal {
    fn start(mut command: Command) -> (Self, Child) {
        let mut size = libc::winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
        let (mut ours, mut theirs) = (0, 0);
        // SAFETY: the pointers are valid or null, and nothing else owns the new descriptors.
        let ends = unsafe {
            assert_eq!(libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), &raw mut size), 0);
            [ours, theirs].map(|end| File::from_raw_fd(end))
        };
        // Unlike the originals, these copies are not inherited by other tests' children.
        let [ours, theirs] = ends.map(|end| end.try_clone().unwrap());
        let child = command.env("TERM", "xterm").stderr(theirs).spawn().unwrap();
        (Self { keyboard_and_screen: ours, received: Vec::new() }, child)
    }

    /// False once the child has closed the terminal.
    fn receive(&mut self) -> bool {
        let mut buffer = [0; 4096];
        let length = self.keyboard_and_screen.read(&mut buffer).unwrap_or(0);
        self.received.extend(&buffer[..length]);
        length > 0
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        while !String::from_utf8_lossy(&self.received).contains(text) {
            assert!(self.receive(), "no {text:?} in {}", self.received.escape_ascii());
        }
    }

    /// The text that a user is left with, after the terminal has wrapped, overwritten and erased lines.
    fn final_screen(mut self) -> String {
        while self.receive() {}
        let received = String::from_utf8(self.received).unwrap();
        let mut screen = vec![[' '; 80]; 100];
        let (mut row, mut column) = (0, 0);
        let mut characters = received.chars();
        while let Some(character) = characters.next() {
            match character {
                '\r' => column = 0,
                '\n' => row += 1,
                '\x1b' => match characters.find(char::is_ascii_alphabetic) {
                    Some('K') => screen[row].fill(' '),
                    Some('m') => {}
                    other => panic!("unknown code {other:?} in {received:?}"),
                },
                _ => {
                    (row, column) = (row + column / 80, column % 80);
                    screen[row][column] = character;
                    column += 1;
                }
            }
        }
        let lines: Vec<_> = screen.iter().map(|line| String::from_iter(line).trim_end().to_owned()).collect();
        lines.join("\n").trim_end().to_owned()
    }
}

/// Starts a run, and returns once its bar shows that it has judged 100 games and waits for more.
fn start_with_bar(folder: &Folder, args: &str) -> (Terminal, Child) {
    let (mut terminal, mut child) = Terminal::start(folder.command(args));
    child.stdin.as_mut().unwrap().write_all(GAME.repeat(101).as_bytes()).unwrap();
    terminal.wait_for("100 games");
    (terminal, child)
}

#[test]
fn a_long_run_draws_a_bar_and_clears_it() {
    let folder = Folder::new();
    let (terminal, child) = start_with_bar(&folder, "judge");
    Run::wait_for(child).exits(0).prints_exactly(&ANSWER.repeat(101));
    assert_eq!(terminal.final_screen(), "");
}

#[test]
fn a_file_has_a_percentage() {
    let folder = Folder::new().with("in", GAME.repeat(500_000));
    // Nobody takes the output yet, so the run stalls part of the way through.
    let (mut terminal, child) = Terminal::start(folder.command("-j 2 in"));
    terminal.wait_for("%, ");
    terminal.wait_for("━");
    Run::wait_for(child).exits(0);
    assert_eq!(terminal.final_screen(), "");
}

#[test]
fn a_message_is_not_mixed_with_the_bar() {
    let folder = Folder::new();
    let (terminal, mut child) = start_with_bar(&folder, "--keep-going --progress always");
    child.stdin.as_mut().unwrap().write_all(b"3 3\n?\n").unwrap();
    Run::wait_for(child).exits(1);
    let without_bar = folder.feed("--keep-going", GAME.repeat(101) + "3 3\n?\n").stderr;
    assert_eq!(terminal.final_screen(), without_bar.trim_end());
}

#[test]
fn ctrl_c_leaves_no_line_of_the_bar() {
    let folder = Folder::new();
    let (mut terminal, mut child) = start_with_bar(&folder, "judge");
    // The terminal echoes the key. It is not the child's controlling one, so the signal is sent apart.
    terminal.keyboard_and_screen.write_all(b"\x03").unwrap();
    terminal.wait_for("^C");
    rustix::process::kill_process(rustix::process::Pid::from_child(&child), rustix::process::Signal::INT)
        .unwrap();
    let _still_open = child.stdin.take();
    child.wait().unwrap();
    assert_eq!(terminal.final_screen(), "");
}
