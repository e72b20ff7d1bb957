//! What can go wrong in a run, and where.

use std::{fmt, io};

use memchr::{memchr, memchr_iter, memrchr};
use unicode_width::UnicodeWidthStr;

use crate::text;

/// Why a run could not finish.
///
/// ```
/// use xojudge::{Error, Options, judge};
///
/// let result = judge(&b"3 3\nX O\nX? \nXOX\n"[..], Vec::new(), &Options::default());
/// let Err(Error::Input(fault)) = result else { panic!("the board has a bad cell") };
/// assert_eq!((fault.line(), fault.column(), fault.game()), (3, 2, Some(1)));
/// assert_eq!(fault.message(), "expected X, O or a space, found `?`");
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is not what its format allows.
    #[error(transparent)]
    Input(Fault),
    /// The input could not be read or decompressed.
    #[error("cannot read {}: {cause}", text::file_name(name))]
    #[non_exhaustive]
    Read {
        /// The input's name.
        name: String,
        /// What the system or the decoder said.
        cause: io::Error,
    },
    /// The output could not be written.
    #[error("cannot write {}: {cause}", text::file_name(name))]
    #[non_exhaustive]
    Write {
        /// The output's name.
        name: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The options do not fit each other or the input.
    #[error("{0}")]
    Usage(String),
}

impl Error {
    pub(crate) fn read(name: impl fmt::Display, cause: io::Error) -> Self {
        Self::Read { name: name.to_string(), cause }
    }

    pub(crate) fn write(name: impl fmt::Display, cause: io::Error) -> Self {
        Self::Write { name: name.to_string(), cause }
    }

    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::Usage(message.into())
    }
}

/// Something wrong at one place in the input. It displays as `NAME:LINE:COLUMN: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    name: String,
    line: u64,
    column: u64,
    game: Option<u64>,
    message: String,
    hint: Option<String>,
    excerpt: Option<Excerpt>,
}

/// The printable part of a line around a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub text: String,
    /// The terminal columns before the caret.
    pub caret: usize,
}

impl Fault {
    /// The line, from 1.
    pub fn line(&self) -> u64 {
        self.0.line
    }

    /// The column, in characters from 1.
    pub fn column(&self) -> u64 {
        self.0.column
    }

    /// The game's number, from 1, if the fault belongs to a game.
    pub fn game(&self) -> Option<u64> {
        self.0.game
    }

    /// What is wrong, without the place and the hint.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The likely cause and its remedy, if there is one.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    pub(crate) fn new(line: u64, column: u64, message: impl Into<String>) -> Self {
        Self(Box::new(Details { line, column, message: message.into(), ..Details::default() }))
    }

    /// A fault at byte `offset` of the line `text`, which is shown with it.
    pub(crate) fn in_line(line: u64, text: &[u8], offset: usize, message: impl Into<String>) -> Self {
        Self::new(line, text::characters(&text[..offset]) as u64 + 1, message).showing(text, offset)
    }

    /// The same for a `text` of several lines, of which the first is `line`.
    pub(crate) fn in_record(line: u64, text: &[u8], offset: usize, message: impl Into<String>) -> Self {
        let start = memrchr(b'\n', &text[..offset]).map_or(0, |end| end + 1);
        let end = memchr(b'\n', &text[offset..]).map_or(text.len(), |end| offset + end);
        let shown = text::without_line_end(&text[start..end]);
        let line = line + memchr_iter(b'\n', &text[..start]).count() as u64;
        Self::in_line(line, shown, (offset - start).min(shown.len()), message)
    }

    pub(crate) fn showing(mut self, text: &[u8], offset: usize) -> Self {
        const BEFORE: usize = 60;
        let start = offset.saturating_sub(BEFORE);
        let start = (start..offset).find(|&at| at == 0 || text::starts_character(text[at])).unwrap_or(offset);
        let lead = if start > 0 { "…" } else { "" };
        let before = text::printable(&text[start..offset], usize::MAX);
        let shown = text::printable(&text[start..text.len().min(offset + 400)], before.chars().count() + 40);
        self.0.excerpt =
            Some(Excerpt { text: format!("{lead}{shown}"), caret: lead.width() + before.width() });
        self
    }

    pub(crate) fn with_hint<'a>(mut self, hint: impl Into<Option<&'a str>>) -> Self {
        self.0.hint = hint.into().map(str::to_owned);
        self
    }

    pub(crate) fn in_game(mut self, game: u64) -> Self {
        self.0.game = Some(game);
        self
    }

    pub(crate) fn in_file(mut self, name: &str) -> Self {
        name.clone_into(&mut self.0.name);
        self
    }

    /// Turns a line counted from the start of a block, and perhaps wrapped below 0, into the file's.
    pub(crate) fn move_down(&mut self, lines: u64) {
        self.0.line = self.0.line.wrapping_add(lines);
    }

    /// Moves a fault that is on the first line of its block.
    pub(crate) fn move_right(&mut self, columns: u64) {
        self.indent(if self.0.line == 0 { columns } else { 0 });
    }

    pub(crate) fn indent(&mut self, columns: u64) {
        self.0.column += columns;
    }

    pub(crate) fn excerpt(&self) -> Option<&Excerpt> {
        self.0.excerpt.as_ref()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { name, line, column, message, game, .. } = &*self.0;
        write!(out, "{}:{line}:{column}: {message}", text::file_name(name))?;
        game.map_or(Ok(()), |game| write!(out, " (game {game})"))
    }
}

impl std::error::Error for Fault {}
