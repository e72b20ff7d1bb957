//! Why a row is no valid board, and how to say so.

use std::ops::Range;

use super::alphabet::trim;
use super::layout::Layout;
use crate::error::Fault;
use crate::text::{self, quoted};

pub enum Problem {
    UnclosedQuote(usize),
    NotACell(Range<usize>),
    /// The board starts at this offset and has this many cells.
    WrongSize(usize, usize),
    /// The row is too long, and has one more cell at this offset.
    ExtraCell(usize),
}

impl Problem {
    pub fn fault(&self, layout: &Layout, number: u64, line: &[u8]) -> Fault {
        let fault = self.describe(layout, number, line);
        if line.starts_with(b"```") {
            fault.with_hint("this is a Markdown code fence; delete the line")
        } else if layout.has_other_separator(line) {
            fault.with_hint("this row has another separator than most; a table has only one")
        } else {
            fault
        }
    }

    fn describe(&self, layout: &Layout, number: u64, line: &[u8]) -> Fault {
        match self {
            Self::UnclosedQuote(offset) => {
                Fault::in_line(number, line, *offset, "expected a closing quote, found the end of the line")
                    .with_hint("a field cannot span lines; remove the line break in it")
            }
            Self::WrongSize(offset, cells) => {
                let message =
                    format!("expected a board of {} cells, found {cells}", layout.side * layout.side);
                let may_be_trimmed = layout.writes_blanks && *cells < layout.side * layout.side;
                Fault::in_line(number, line, *offset, message).with_hint(
                    may_be_trimmed
                        .then_some("empty cells at the end must be written too; were they trimmed?"),
                )
            }
            Self::ExtraCell(offset) => {
                let message = format!("expected a board of {} cells, found more", layout.side * layout.side);
                let (first, last) = (layout.columns.start + 1, layout.columns.end);
                Fault::in_line(number, line, *offset, message).with_hint(&*format!(
                    "this row has more fields than most; if its board is whole, pass --columns {first}-{last}"
                ))
            }
            Self::NotACell(at) => {
                let found = trim(&line[at.clone()]);
                let expected =
                    if layout.alphabet.is_default { "x, o or an empty cell" } else { "one of the --symbols" };
                let hint = if text::characters(found) > 1 {
                    Some(
                        "titles and headers are skipped only above the first board; pass joined files as separate arguments",
                    )
                } else {
                    layout.alphabet.is_default.then_some(
                        "if the table has an alphabet of its own, name it with --symbols X,O,EMPTY",
                    )
                };
                let found = if found.is_empty() { "nothing".to_owned() } else { quoted(found) };
                Fault::in_line(number, line, at.start, format!("expected {expected}, found {found}"))
                    .with_hint(hint)
            }
        }
    }
}
