//! The forgiving parser. It reads line by line, and can stop and go on after any line.

use super::header::{Header, lone_integer, skip_blank};
use super::kernel::copy::SPAN;
use super::kernel::{self, Scratch};
use crate::batch::{Entry, Rows, TextBoards};
use crate::error::Fault;
use crate::read::part::{Part, both_have_paths};
use crate::rules::scaleable::judge_scaleable;
use crate::search::Judgement;
use crate::search::lanes::LANE_SIDE;
use crate::simd::Kernel;
use crate::text::{first_character, quoted, without_line_end};

#[derive(Default)]
pub struct Parser {
    expecting: Expecting,
    /// The rows so far of the game being read, in canonical form.
    rows: Vec<u8>,
    pub scratch: Scratch,
}

#[derive(Clone, Copy, Default)]
enum Expecting {
    /// Where a count may stand.
    Start,
    #[default]
    BetweenGames,
    InGame(OpenGame),
    /// In an invalid game, which lasts until the next header.
    Skipping,
}

#[derive(Clone, Copy)]
struct OpenGame {
    side: usize,
    win_length: usize,
    rows_read: usize,
    bytes_read: usize,
}

impl OpenGame {
    /// The line of its header, while the line after its last row so far is being read.
    fn line(self, out: &Part<TextBoards>) -> i32 {
        out.line - self.rows_read as i32 - 1
    }
}

impl Parser {
    pub fn at_start() -> Self {
        Self { expecting: Expecting::Start, ..Self::default() }
    }

    pub fn is_between_games(&self) -> bool {
        matches!(self.expecting, Expecting::BetweenGames)
    }

    pub fn is_in_game(&self) -> bool {
        matches!(self.expecting, Expecting::InGame(_))
    }

    pub fn read_line(&mut self, whole_line: &[u8], kernel: Kernel, out: &mut Part<TextBoards>) {
        let line = without_line_end(whole_line);
        if let Expecting::InGame(game) = self.expecting {
            match push_row(line, game.side, &mut self.rows) {
                Ok(cells) => return self.count_row(game, whole_line, cells, kernel, out),
                Err(_) if Header::parse(line).is_some() => self.end_game(false, out),
                Err(offset) => {
                    return self
                        .reject(game.line(out), out, |number| bad_row(number, line, offset, game.side));
                }
            }
        }
        match (Header::parse(line), self.expecting) {
            (Some(header), _) if header.is_in_range() => {
                self.rows.clear();
                self.expecting = Expecting::InGame(OpenGame {
                    side: header.side,
                    win_length: header.win_length,
                    rows_read: 0,
                    bytes_read: 0,
                });
            }
            (Some(header), _) => self.reject(out.line, out, |number| header.range_fault(number, line)),
            (None, Expecting::Skipping) => {}
            (None, _) if skip_blank(line, 0) == line.len() => {}
            (None, expecting) => match (lone_integer(line).map(u64::try_from), expecting) {
                (Some(Ok(count)), Expecting::Start) => {
                    out.count = Some(count);
                    self.expecting = Expecting::BetweenGames;
                }
                (Some(Err(_)), Expecting::Start) => {
                    let message = format!("expected at most {} games, found {}", u64::MAX, quoted(line));
                    out.notes.fatal_in_file(out.len(), Fault::in_line(out.line as u64, line, 0, message));
                }
                _ => self.reject(out.line, out, |number| stray_line(number, line)),
            },
        }
    }

    pub fn end_game(&mut self, at_end_of_input: bool, out: &mut Part<TextBoards>) {
        let Expecting::InGame(game) = self.expecting else { return };
        let (found, hint) = if at_end_of_input {
            (
                "the end of the input",
                "an empty row is a line too, so an editor may have trimmed it; or the file is cut short",
            )
        } else {
            ("the next game's header", "an empty row is a line too, and must not be left out")
        };
        let message = format!("expected row {} of {}, found {found}", game.rows_read + 1, game.side);
        self.reject(game.line(out), out, |number| Fault::new(number, 1, message).with_hint(hint));
    }

    fn count_row(
        &mut self,
        mut game: OpenGame,
        whole_line: &[u8],
        cells: usize,
        kernel: Kernel,
        out: &mut Part<TextBoards>,
    ) {
        let line = game.line(out);
        game.rows_read += 1;
        game.bytes_read += whole_line.len();
        if game.rows_read < game.side {
            self.expecting = Expecting::InGame(game);
            return;
        }
        self.expecting = Expecting::BetweenGames;
        if cells < game.side && !whole_line.ends_with(b"\n") {
            let message = "the input stops in a short row with no line end, so the file may be cut short";
            let text = without_line_end(whole_line);
            out.notes.warn(out.len(), message, |message| {
                Fault::in_line(out.line as u64, text, text.len(), message)
            });
        }
        self.judge_and_push(game, line, kernel, out);
    }

    fn judge_and_push(&mut self, game: OpenGame, line: i32, kernel: Kernel, out: &mut Part<TextBoards>) {
        let OpenGame { side, win_length, bytes_read, .. } = game;
        let (rows, copies) = (&self.rows, &mut out.boards.copies);
        let copy = copies.spare(rows.len() + SPAN);
        copy[..rows.len()].copy_from_slice(rows);
        let judgement = if kernel.is_plain() {
            let outcome =
                judge_scaleable(&Rows { text: rows, side, is_stripped: false }.to_board(), win_length);
            outcome.map_or(Judgement::INVALID, |outcome| Judgement::from_outcome(outcome, side))
        } else {
            kernel::judge(kernel, copy, side, win_length, &mut self.scratch)
        };
        let mut entry = Entry::new(line, copies.len(), Entry::COPIED, side, win_length, judgement);
        // 1 KB of stripped rows can stand for 1 MB, and a block for gigabytes.
        if side > LANE_SIDE && rows.len() > 4 * bytes_read {
            entry.rows |= Entry::STRIPPED;
            for row in rows.chunks(side + 1) {
                copies.push(row.trim_ascii_end());
                copies.push("\n");
            }
        } else {
            copies.advance(rows.len());
        }
        if judgement.flags().is_valid() {
            out.boards.entries.push(entry);
        } else {
            out.boards.both_won.push((out.len(), entry));
            out.push_invalid(line, || both_have_paths(line));
        }
    }

    /// Ends the game that started at `line` as invalid. `fault` gets the current line's number.
    fn reject(&mut self, line: i32, out: &mut Part<TextBoards>, fault: impl FnOnce(u64) -> Fault) {
        let number = out.line as u64;
        out.push_invalid(line, || fault(number));
        self.expecting = Expecting::Skipping;
    }
}

/// The canonical character of each one-byte cell, else 0.
static CELLS: [u8; 256] = {
    let mut cells = [0; 256];
    (cells[b'X' as usize], cells[b'x' as usize]) = (b'X', b'X');
    (cells[b'O' as usize], cells[b'o' as usize]) = (b'O', b'O');
    (cells[b' ' as usize], cells[b'.' as usize], cells[b'_' as usize]) = (b' ', b' ', b' ');
    cells
};

/// The canonical character and the length of the cell that `text` starts with.
#[inline(always)]
fn cell(text: &[u8]) -> Option<(u8, usize)> {
    match *text {
        [byte, ..] if CELLS[usize::from(byte)] != 0 => Some((CELLS[usize::from(byte)], 1)),
        [0xc2, 0xa0, ..] => Some((b' ', 2)),
        _ => None,
    }
}

/// Appends `line` as a canonical row, and returns its cells before padding, or the offending offset.
fn push_row(line: &[u8], side: usize, rows: &mut Vec<u8>) -> Result<usize, usize> {
    // Folding has no early exit, so it is vectorised. That matters for rows of a thousand cells.
    if line.len() == side
        && line.iter().fold(true, |all, &byte| all & ((byte == b'X') | (byte == b'O') | (byte == b' ')))
    {
        rows.extend_from_slice(line);
        rows.push(b'\n');
        return Ok(side);
    }
    let start = rows.len();
    rows.resize(start + side, b' ');
    let (mut at, mut cells) = (0, 0);
    for slot in &mut rows[start..] {
        let Some((cell, length)) = cell(&line[at..]) else { break };
        *slot = cell;
        at += length;
        cells += 1;
    }
    rows.push(b'\n');
    let rest = if cells == side { skip_blank(line, at) } else { at };
    if rest == line.len() { Ok(cells) } else { Err(rest) }
}

/// Whether `line` holds only cells, however many.
pub fn is_row(line: &[u8]) -> bool {
    let line = line.trim_ascii_end();
    push_row(line, line.len(), &mut Vec::new()).is_ok()
}

fn bad_row(number: u64, line: &[u8], offset: usize, side: usize) -> Fault {
    let found = first_character(&line[offset..]);
    if cell(found).is_some() {
        let is_spaced = line.trim_ascii_end().iter().skip(1).step_by(2).all(|&byte| byte == b' ');
        return Fault::in_line(number, line, offset, format!("expected a row of {side} cells, found more"))
            .with_hint(is_spaced.then_some("a space is an empty cell, so cells have nothing between them"));
    }
    let hint = match found {
        b"0" => {
            Some("that is the digit zero; write the letter O for the player, or a space for an empty cell")
        }
        b"-" | b"|" | b"/" | b"\\" => {
            Some("that marks a winning path; is this a judge's output rather than its input?")
        }
        b"\t" => Some("write one space for each empty cell"),
        b"\r" => Some("lines end in LF or CRLF, or all in CR; this file mixes them"),
        _ => None,
    };
    Fault::in_line(number, line, offset, format!("expected X, O or a space, found {}", quoted(found)))
        .with_hint(hint)
}

fn stray_line(number: u64, line: &[u8]) -> Fault {
    let hint = if is_row(line) {
        Some("this looks like a row; does the game above have more than n rows, or a blank line among them?")
    } else if lone_integer(line).is_some() {
        Some(
            "only the first line may be a count; pass files as separate arguments instead of joining them with `cat`",
        )
    } else {
        None
    };
    let start = skip_blank(line, 0);
    Fault::in_line(number, line, start, format!("expected a header `n g`, found {}", quoted(&line[start..])))
        .with_hint(hint)
}
