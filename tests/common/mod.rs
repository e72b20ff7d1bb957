//! The harness of all the test programs: run xojudge in a [`Folder`], and check the [`Run`].
#![allow(dead_code, unused_imports, reason = "no test program uses all of it")]

mod dice;
mod folder;
mod run;

use std::io::Write;

pub use dice::Dice;
pub use folder::{Folder, XOJUDGE, xojudge};
pub use run::{Run, assert_holds};

/// The Scaleable puzzle's sample, and its answer.
pub const GAME: &str = "3 3\nX O\nXO \nXOX\n";
pub const ANSWER: &str = "| O\n|O \n|OX\nThe winner is X.\n";

/// Says what a test had to leave out on this machine. The test harness would hide an `eprintln!`.
pub fn say_untested(what: &str) {
    std::io::stderr().write_all(format!("\nnot tested here: {what}\n").as_bytes()).unwrap();
}

/// The output of `xojudge gen ARGS`.
#[track_caller]
pub fn generate(args: &str) -> String {
    xojudge(&format!("gen {args}"), "").succeeds().stdout
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// With a byte-order mark.
pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(to_bytes).collect()
}

/// The text of each game in canonical Scaleable input.
pub fn scaleable_games(text: &str) -> Vec<String> {
    let mut games = Vec::new();
    for line in text.split_inclusive('\n') {
        if line.starts_with(|first: char| first.is_ascii_digit()) {
            games.push(String::new());
        }
        *games.last_mut().unwrap() += line;
    }
    games
}

/// The style codes in `text`, and the text without them.
pub fn split_styles(text: &str) -> (Vec<&str>, String) {
    let mut pieces = text.split("\x1b[");
    let start = pieces.next().unwrap();
    let (styles, rest): (_, String) = pieces.map(|piece| piece.split_once('m').unwrap()).unzip();
    (styles, start.to_owned() + &rest)
}
