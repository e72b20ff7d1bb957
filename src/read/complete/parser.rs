//! The forgiving parser. It reads word by word, and can stop and go on at any byte.

use std::ops::Range;

use super::faults::{self, Surplus};
use super::found::Found;
use super::kernel::Piece;
use super::word::{LONG_WORD, SHORT_LINE, Word, is_separator};
use crate::batch::FastPath;
use crate::batch::bits::low_bits;
use crate::error::Fault;
use crate::input::MAX_LINE;
use crate::read::numbers::{integer, more_games_than};
use crate::rules::complete::FullBoard;
use crate::text::{starts_character, without_line_end};

const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

#[derive(Clone, Default)]
pub struct Parser {
    expecting: Expecting,
    count: Option<(u64, Word)>,
    pub games: u64,
    game: PartGame,
    word: Word,
    /// The line ends so far, and the characters since the last.
    line_ends: u64,
    column: u64,
}

#[derive(Clone, Default)]
enum Expecting {
    Count,
    #[default]
    Cells,
    /// The count's games are over and more follows, which is read only to choose a hint.
    End(Surplus),
    Nothing,
}

#[derive(Clone, Copy, Default)]
struct PartGame {
    cells: FullBoard,
    filled: usize,
    is_invalid: bool,
    line: u64,
}

/// The text around the end of a word, from which a fault takes the line to show.
#[derive(Clone, Copy)]
struct WordInLine<'a> {
    text: &'a [u8],
    word_end: usize,
}

impl WordInLine<'_> {
    /// Shows the word's line if that is short, and so sure to be whole; else only the word.
    fn fault(self, word: &Word, message: String) -> Fault {
        let fault = Fault::new(word.line, word.column, message);
        let (before, after) = self.text.split_at(self.word_end);
        let near = |byte: &&u8| **byte != b'\n';
        let start = self.word_end - before.iter().rev().take(SHORT_LINE).take_while(near).count();
        let end = self.word_end + after.iter().take(SHORT_LINE).take_while(near).count();
        let offset = (self.word_end - start).checked_sub(word.len);
        let line = &self.text[start..end];
        match offset.filter(|&offset| crate::text::characters(&line[..offset]) as u64 + 1 == word.column) {
            Some(offset) if line.len() < SHORT_LINE - 1 => fault.showing(without_line_end(line), offset),
            _ => fault.showing(word.text(), 0),
        }
    }
}

impl Parser {
    pub fn new(has_count: bool) -> Self {
        Self { expecting: if has_count { Expecting::Count } else { Expecting::Cells }, ..Self::default() }
    }

    pub fn read(&mut self, text: &[u8], range: Range<usize>, out: &mut Found) {
        for (&byte, at) in text[range.clone()].iter().zip(range) {
            if !is_separator(byte) {
                self.extend_word(byte, WordInLine { text, word_end: at + 1 }, out);
            } else if self.word.len > 0 {
                self.end_word(WordInLine { text, word_end: at }, out);
            }
            if byte == b'\n' {
                self.line_ends += 1;
                self.column = 0;
            } else {
                self.column += u64::from(starts_character(byte));
            }
        }
    }

    /// Takes pieces from the fast path, from `text[start]` on, while they follow each other and
    /// reading them word by word would find no fault. Gives their number and where they end.
    pub fn adopt(&mut self, pieces: &[Piece], text: &[u8], start: usize, out: &mut Found) -> (usize, usize) {
        let (mut adopted, mut end, mut cells) = (0, start, 0);
        for piece in pieces {
            if piece.range.start != end || !self.adopt_piece(piece, out) {
                break;
            }
            adopted += 1;
            end = piece.range.end;
            cells += piece.cells.len();
        }
        if (1..=cells).contains(&self.game.filled) {
            self.game.line =
                self.line_ends + 1 - line_ends_in_last_cells(&text[start..end], self.game.filled);
        }
        (adopted, end)
    }

    fn adopt_piece(&mut self, piece: &Piece, out: &mut Found) -> bool {
        let cells = self.game.filled + piece.cells.len();
        let room = self.count.map_or(u64::MAX, |(count, _)| count - self.games);
        let is_ready = matches!(self.expecting, Expecting::Cells);
        if !is_ready || cells.div_ceil(9) as u64 > room || !piece.lines_up(self.game.filled) {
            return false;
        }
        if cells >= 9 && std::mem::take(&mut self.game.is_invalid) {
            out.boards.invalid.push(out.len());
        }
        if let Some(lines) = &mut out.lines {
            debug_assert_eq!(piece.path, FastPath::CompleteCanonical, "each cell has a line of its own");
            let (first, filled) = (self.line_ends + 1, self.game.filled as u64);
            let line = |game: u64| if 9 * game < filled { self.game.line } else { first + 9 * game - filled };
            lines.extend((0..cells as u64 / 9).map(line));
        }
        out.boards.bits.push(self.game.cells.into(), self.game.filled);
        out.boards.bits.extend(&piece.cells);
        let (filled, whole) = (cells % 9, out.len() * 9);
        self.game.cells = (out.boards.bits.window(whole) & low_bits(filled)) as FullBoard;
        self.game.filled = filled;
        out.boards.bits.truncate(whole);

        out.fast_bytes.add(piece.path, piece.range.len());
        self.games += (cells / 9) as u64;
        self.line_ends += piece.line_ends;
        self.column = piece.last_line as u64 + if piece.line_ends == 0 { self.column } else { 0 };
        true
    }

    /// The input ends after `text`, which has been read.
    pub fn finish(&mut self, text: &[u8], out: &mut Found) {
        if self.word.len > 0 {
            self.end_word(WordInLine { text, word_end: text.len() }, out);
        }
        let at_end = |message| Fault::new(self.line_ends + 1, self.column + 1, message);
        let count = self.count.as_ref();
        match &self.expecting {
            Expecting::Count => out
                .notes
                .fatal_in_file(0, at_end("expected the number of games, found only separators".into())),
            Expecting::End(surplus) => out.notes.fatal_in_game(out.len(), surplus.fault(true)),
            Expecting::Cells if self.game.filled > 0 => {
                let (message, hint) = faults::cut_short(self.game.filled, count.map(|(_, word)| word));
                out.notes.fatal_in_game(out.len(), at_end(message).with_hint(hint));
            }
            Expecting::Cells => {
                if let Some((count, word)) = count.filter(|(count, _)| self.games < *count) {
                    let (message, hint) = faults::too_few(*count, word, self.games);
                    out.notes.fatal_in_file(out.len(), at_end(message).with_hint(hint));
                }
            }
            Expecting::Nothing => {}
        }
    }

    fn extend_word(&mut self, byte: u8, context: WordInLine<'_>, out: &mut Found) {
        let word = &mut self.word;
        if word.len == 0 {
            (word.line, word.column) = (self.line_ends + 1, self.column + 1);
        }
        if let Some(slot) = word.start.get_mut(word.len) {
            *slot = byte;
        }
        word.len += 1;
        if word.len <= LONG_WORD && word.text().ends_with(NO_BREAK_SPACE) {
            word.len -= NO_BREAK_SPACE.len();
            if word.len > 0 {
                let word_end = context.word_end.saturating_sub(NO_BREAK_SPACE.len());
                self.end_word(WordInLine { word_end, ..context }, out);
            }
        } else if word.len == LONG_WORD {
            self.take_word(context, out);
        } else if word.len == MAX_LINE + 1 {
            let fault =
                Fault::new(word.line, word.column, "expected a cell, found a word of more than 16 MiB");
            self.give_up(fault, out);
        }
    }

    fn end_word(&mut self, context: WordInLine<'_>, out: &mut Found) {
        if self.word.len < LONG_WORD {
            self.take_word(context, out);
        }
        self.word.len = 0;
    }

    fn take_word(&mut self, context: WordInLine<'_>, out: &mut Found) {
        let word = &self.word;
        match (&mut self.expecting, &self.count) {
            (Expecting::Cells, Some((count, count_word))) if self.games == *count => {
                let fault = context.fault(word, more_games_than(*count));
                self.expecting = Expecting::End(Surplus::new(fault, count_word));
                self.take_word(context, out);
            }
            (Expecting::Cells, _) => self.take_cells(context, out),
            (Expecting::Count, _) => match integer(word.text()).map(u64::try_from) {
                Some(Ok(count)) if word.len < LONG_WORD && !faults::looks_like_cells(word) => {
                    self.expecting = Expecting::Cells;
                    self.count = Some((count, *word));
                }
                _ => {
                    let (message, hint) = faults::bad_count(word);
                    self.give_up(context.fault(word, message).with_hint(hint), out);
                }
            },
            (Expecting::End(surplus), _) => {
                if !surplus.wants_more_after(word) {
                    out.notes.fatal_in_game(out.len(), surplus.fault(false));
                    self.expecting = Expecting::Nothing;
                }
            }
            (Expecting::Nothing, _) => {}
        }
    }

    fn take_cells(&mut self, context: WordInLine<'_>, out: &mut Found) {
        let (word, game) = (&self.word, &mut self.game);
        if game.filled == 0 {
            game.line = word.line;
        }
        match word.cells().filter(|_| word.len == 1 || game.filled % word.len == 0) {
            Some(cells) => {
                game.cells |= cells << game.filled;
                game.filled += word.len;
            }
            None => {
                if !game.is_invalid {
                    out.notes.invalid(out.len(), || {
                        let (message, hint) = faults::bad_word(word, game.filled);
                        context.fault(word, message).with_hint(hint)
                    });
                }
                game.is_invalid = true;
                game.filled = match crate::text::characters(word.text()) {
                    ..=1 => game.filled + 1,
                    2..=5 => (game.filled + 1).next_multiple_of(3),
                    _ => 9,
                };
            }
        }
        if game.filled == 9 {
            out.boards.invalid.extend(game.is_invalid.then_some(out.boards.bits.len() / 9));
            out.boards.bits.push(game.cells.into(), 9);
            if let Some(lines) = &mut out.lines {
                lines.push(game.line);
            }
            self.games += 1;
            *game = PartGame::default();
        }
    }

    fn give_up(&mut self, fault: Fault, out: &mut Found) {
        out.notes.fatal_in_file(out.len(), fault);
        self.expecting = Expecting::Nothing;
    }
}

/// Counts the line ends that lie among and after the last `cells` cells of clean text.
fn line_ends_in_last_cells(text: &[u8], mut cells: usize) -> u64 {
    let tail = text.iter().rev().take_while(|&&byte| {
        cells -= usize::from(!is_separator(byte));
        cells > 0
    });
    tail.filter(|&&byte| byte == b'\n').count() as u64
}
