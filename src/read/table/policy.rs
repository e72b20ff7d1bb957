//! What each record of a table is. `docs/tables.md` states the same rules.

use super::layout::{Row, RowReader};
use crate::error::Fault;
use crate::read::dataset::{BoardReader, Problem, Traits, is_rule, trim};
use crate::text;

pub enum Ruling {
    /// The reader holds its board.
    Game(Option<Doubt>),
    Invalid(Flaw),
    Skipped(Option<Doubt>),
}

/// A warning and its hint, for a row that could be read in another way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Doubt(pub &'static str, pub &'static str);

impl Doubt {
    const ONLY_SEPARATORS: Self = Self(
        "a row of only separators is judged as an empty board, here and below",
        "if such rows are a spreadsheet's empty rows, delete them",
    );
    const COMMENTED_BOARD: Self = Self(
        "a row that holds a board is skipped as a comment, here and below",
        "if such rows are games, quote their first field, or remove the `#`, `%` or `@`",
    );
    pub const NO_CELLS: Self = Self(
        "a row with no cells is skipped, here and below",
        "if such rows are empty boards, write their cells as dots",
    );
    const FOOTER: Self =
        Self("a border or a count of rows is skipped, here and below", "delete it to silence this");
    pub const NO_HEADER: Self = Self(
        "a line above the first board is neither a board nor the header, and is skipped",
        "if it is a game, check its cells; otherwise start it with `#` to silence this",
    );
    pub const SWALLOWED: Self = Self(
        "a quoted field holds a line that reads as a row with a board, here and perhaps below",
        "if that is a game, two stray quotes have swallowed it",
    );
    pub const TOO_WIDE: Self = Self(
        "a row has more fields than most, so its verdict is not under its title",
        "is there a separator in a field that has no quotes?",
    );
}

/// Offsets count from the start of the record.
pub enum Flaw {
    Board(Problem),
    UnclosedQuote(usize),
    /// The row is too long, and has one more cell at this offset.
    ExtraCell(usize),
    /// The row is too short, and has a blank where the table writes its cells.
    MissingField,
}

impl RowReader {
    pub fn classify<'a>(&self, record: &'a [u8], reader: &mut BoardReader<'_>) -> (Ruling, Row<'a>) {
        let row = self.read(self.separator, record, reader);
        let census = &reader.census;
        let class = if record.is_empty() {
            Ruling::Skipped(None)
        } else if self.is_comment(record) {
            Ruling::Skipped(census.is_board().then_some(Doubt::COMMENTED_BOARD))
        } else if !census.is_board()
            && (record.starts_with(b"```") || record.starts_with(b"~~~"))
            && row.width <= 2
        {
            Ruling::Skipped(None)
        } else if !census.is_board() && is_footer(record) {
            Ruling::Skipped(Some(Doubt::FOOTER))
        } else if let Some(offset) = row.unclosed_quote {
            Ruling::Invalid(Flaw::UnclosedQuote(offset))
        } else if census.written + census.strange > 0 || census.is_structured {
            self.flaw(&row, reader).map_or(Ruling::Game(None), Ruling::Invalid)
        } else {
            self.classify_without_cells(record, &row, census.problem.clone())
        };
        (class, row)
    }

    /// A row of an unusual width may have its board in other columns.
    fn flaw(&self, row: &Row<'_>, reader: &BoardReader<'_>) -> Option<Flaw> {
        let (habits, census) = (&self.habits, &reader.census);
        let may_have_moved = !self.has_named_columns && !self.is_one_field();
        let extra_cell = row.after_board.filter(|field| {
            let kind = self.alphabet.kind(field.text);
            row.width > habits.width
                && (kind.is(Traits::WRITTEN) || kind.is(Traits::BLANK) && habits.writes_blanks)
        });
        let lacks_field = row.width < habits.width && habits.writes_empties && census.blank > 0;
        (census.problem.clone().map(Flaw::Board))
            .or(extra_cell.filter(|_| may_have_moved).map(|field| Flaw::ExtraCell(field.offset)))
            .or((lacks_field && !self.is_one_field()).then_some(Flaw::MissingField))
    }

    /// An empty board, a spreadsheet's empty row, or a row that lost its board.
    fn classify_without_cells(&self, record: &[u8], row: &Row<'_>, problem: Option<Problem>) -> Ruling {
        let habits = &self.habits;
        let is_missing = |text: &[u8]| matches!(text, b"" | b"NA");
        let could_be_board = problem.is_none() && habits.writes_blanks;
        if self.others(record).all(<[u8]>::is_empty) {
            let has_other_columns = habits.others.iter().any(|usual| usual.is(Traits::NUMBER | Traits::TEXT));
            return if could_be_board && self.is_one_field() {
                Ruling::Game(None)
            } else if could_be_board && !has_other_columns {
                Ruling::Game(Some(Doubt::ONLY_SEPARATORS))
            } else {
                let may_be_board =
                    (habits.may_write_blanks || could_be_board) && self.is_like_neighbours(record, |_| false);
                Ruling::Skipped(may_be_board.then_some(Doubt::NO_CELLS))
            };
        }
        let fits = self.is_like_neighbours(record, is_missing);
        let may_be_trimmed = fits && (habits.writes_blanks || self.is_one_field());
        match problem {
            None if self.is_one_field() => Ruling::Game(None),
            None if could_be_board && fits && row.width >= habits.width => Ruling::Game(None),
            None if could_be_board && self.is_like_neighbours(record, |_| false) => Ruling::Game(None),
            Some(problem @ Problem::WrongSize(..)) if may_be_trimmed || row.width <= self.columns.start => {
                Ruling::Invalid(Flaw::Board(problem))
            }
            _ => Ruling::Skipped(Some(Doubt::NO_CELLS)),
        }
    }

    pub fn fault(&self, flaw: &Flaw, reader: &BoardReader<'_>, line: i32, record: &[u8]) -> Fault {
        let at = |offset: usize, message: String| Fault::in_record(line as u64, record, offset, message);
        let (size, width) = (self.side * self.side, self.habits.width);
        let fault = match *flaw {
            Flaw::UnclosedQuote(offset) => {
                at(offset, "expected a closing quote, found the end of the line".into()).with_hint(
                    "a quoted field may span lines, but this one does not end as a field of a whole row",
                )
            }
            Flaw::ExtraCell(offset) => at(offset, format!("expected a board of {size} cells, found more"))
                .with_hint(&*format!(
                    "this row has more fields than most; if its board is whole, pass --columns {}-{}",
                    self.columns.start + 1,
                    self.columns.end
                )),
            Flaw::MissingField => {
                at(0, format!("expected {width} fields, found fewer, and a blank among the cells"))
                    .with_hint("a field before the board may be missing")
            }
            Flaw::Board(ref problem) => {
                let fault = reader.fault(problem, line, record);
                match problem {
                    Problem::WrongSize(_, cells) if *cells < size && self.habits.writes_blanks => {
                        fault.with_hint("empty cells at the end must be written too; were they trimmed?")
                    }
                    Problem::NotACell(cell)
                        if text::characters(trim(&record[cell.clone()])) > 1 && !self.is_one_field() =>
                    {
                        fault.with_hint(
                            "if files with different headers were joined, pass them as separate arguments",
                        )
                    }
                    _ => fault,
                }
            }
        };
        if self.has_other_separator(record) {
            fault.with_hint("this row has another separator than most; a table has only one")
        } else {
            fault
        }
    }
}

/// What database shells print under their rows: `+---+---+` or `(2 rows)`.
fn is_footer(line: &[u8]) -> bool {
    let count =
        line.strip_prefix(b"(").and_then(|rest| rest.strip_suffix(b" rows)").or(rest.strip_suffix(b" row)")));
    line.starts_with(b"+-") && is_rule(line)
        || count.is_some_and(|count| count.iter().all(u8::is_ascii_digit))
}
