//! What each record of a table is. `docs/tables.md` states the same rules.

use super::rows::{Beside, Row, RowReader};
use crate::error::Fault;
use crate::options::Separator;
use crate::read::dataset::{
    BoardReader, Census, Problem, Traits, has_stretch_of_cells, holds_board, is_rule, trim, with_hidden_cause,
};
use crate::text::characters;

pub enum Ruling {
    /// The reader holds its board.
    Game(Option<Doubt>),
    Invalid(Flaw),
    PassedOver(Option<Doubt>),
}

/// A warning and its hint, for a row that could be read in another way. A file gets each one once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Doubt(pub &'static str, pub &'static str);

const ONLY_SEPARATORS: Doubt = Doubt(
    "a row of only separators is judged as an empty board, here and below",
    "if such rows are a spreadsheet's empty rows, delete them",
);
const COMMENTED_BOARD: Doubt = Doubt(
    "a row that holds a board is skipped as a comment, here and below",
    "if such rows are games, quote their first field, or remove the `#`, `%` or `@`",
);
pub const NO_CELLS: Doubt = Doubt(
    "a row with no cells is skipped, here and below",
    "if such rows are empty boards, write their cells as dots",
);
pub const FOOTER: Doubt =
    Doubt("a border or a count of rows is skipped, here and below", "delete it to silence this");
pub const WIDE: Doubt = Doubt(
    "a row has more fields than most, here and perhaps below",
    "is there a separator in a field that has no quotes? Then later fields are not under their titles",
);
const NARROW: Doubt = Doubt(
    "a row has fewer fields than most, here and perhaps below",
    "if it lost one before its board, the board is misread",
);
const BLANK_CELL: Doubt = Doubt(
    "a blank is judged as an empty cell, though other rows do not leave theirs blank, here and below",
    "is the row cut off, or a cell missing?",
);
const UNCLEAR_PADDING: Doubt = Doubt(
    "the spaces of a board cannot be told from the table's padding, here and perhaps below",
    "it is taken to start one space after the `|`; write empty cells as dots",
);

/// Offsets count from the start of the record.
pub enum Flaw {
    Board(Problem),
    UnclosedQuote(usize),
    /// The row is too long, and has one more cell at this offset.
    ExtraCell(usize),
    /// The row is too long, and has a board from this offset on.
    ExtraBoard(usize),
    /// The row is too short, and has a blank where the table writes its cells.
    MissingField,
    MissingBoard,
}

impl RowReader {
    #[inline(always)]
    pub fn rule_on<'a>(&self, record: &'a [u8], reader: &mut BoardReader<'_>) -> (Ruling, Row<'a>) {
        if self.layout.is_comment(record) {
            return self.rule_on_comment(record, reader);
        }
        let row = self.read(record, reader);
        let is_fence = || (record.starts_with(b"```") || record.starts_with(b"~~~")) && row.width <= 2;
        let ruling = if record.is_empty() || !reader.is_board() && is_fence() && !self.holds_board(record) {
            Ruling::PassedOver(None)
        } else if !reader.is_board() && is_footer(record) {
            Ruling::PassedOver(Some(FOOTER))
        } else if let Some(offset) = row.unclosed_quote {
            Ruling::Invalid(Flaw::UnclosedQuote(offset))
        } else if reader.seen.is(Traits::NOT_BLANK) || reader.is_structured {
            reader.problem.clone().map_or(Ruling::Game(None), |problem| Ruling::Invalid(Flaw::Board(problem)))
        } else {
            self.rule_on_blank_board(record, &row, reader.problem.clone())
        };
        match ruling {
            Ruling::Game(None) => (self.rule_on_odd_row(record, &row, reader.seen), row),
            _ => (ruling, row),
        }
    }

    #[inline(never)]
    fn rule_on_comment<'a>(&self, record: &'a [u8], reader: &mut BoardReader<'_>) -> (Ruling, Row<'a>) {
        if !has_stretch_of_cells(record, &self.alphabet) {
            reader.clear();
            return (Ruling::PassedOver(None), Row::default());
        }
        let row = self.read(record, reader);
        (Ruling::PassedOver(self.is_commented_row(record, &reader.census()).then_some(COMMENTED_BOARD)), row)
    }

    pub fn holds_board(&self, text: &[u8]) -> bool {
        holds_board(text, &self.alphabet, self.side, false)
    }

    /// Whether a comment could be a row whose first field starts with the sign, or one that was struck out.
    fn is_commented_row(&self, record: &[u8], census: &Census) -> bool {
        let has_one_typo = census.cells == self.side * self.side && census.strange <= 1 && census.written > 0;
        has_one_typo && !is_rule(&record[1..])
            || census.is_board()
            || holds_board(&record[1..], &self.alphabet, self.side, true)
    }

    /// A row that is unlike most may have its board in other columns, or be two rows.
    #[inline(always)]
    fn rule_on_odd_row(&self, record: &[u8], row: &Row<'_>, seen: Traits) -> Ruling {
        let (habits, has_cell_columns) = (&self.layout.habits, !self.is_one_field());
        let has_odd_blank = seen.is(Traits::BLANK) && habits.writes_empties;
        if row.width > habits.width {
            let cells = if habits.writes_blanks { Traits::WRITTEN | Traits::BLANK } else { Traits::WRITTEN };
            let may_have_moved =
                has_cell_columns && !self.layout.has_named_columns && seen.is(Traits::WRITTEN);
            let extra_cell =
                row.after_board.filter(|field| may_have_moved && self.alphabet.traits(field.text).is(cells));
            let flaw = extra_cell
                .map(|field| Flaw::ExtraCell(field.offset))
                .or(self.extra_board(record).map(Flaw::ExtraBoard));
            flaw.map_or(Ruling::Game(Some(WIDE)), Ruling::Invalid)
        } else if row.width < habits.width && has_odd_blank && has_cell_columns && seen.is(Traits::WRITTEN) {
            Ruling::Invalid(Flaw::MissingField)
        } else {
            let doubts = [
                (row.width < habits.width, NARROW),
                (row.has_unclear_padding, UNCLEAR_PADDING),
                (has_odd_blank, BLANK_CELL),
            ];
            Ruling::Game(doubts.into_iter().find_map(|(applies, doubt)| applies.then_some(doubt)))
        }
    }

    /// Where a board stands past the table's width, or is glued to its last field as in `winXO.......`.
    #[inline(never)]
    fn extra_board(&self, record: &[u8]) -> Option<usize> {
        let mut fields = self.layout.dialect.split(record).skip(self.layout.habits.width - 1);
        let (last, beyond) = (fields.next()?.0, fields.next()?.0.outer().start);
        let may_be_glued = self.is_one_field() && self.span.end < self.layout.habits.width;
        let is_cell = |&byte: &u8| self.alphabet.traits(&[byte]).is(self.alphabet.cells);
        let start = last.text.len().saturating_sub(self.side * self.side);
        let glued = (may_be_glued && start > 0 && last.text[start..].iter().all(is_cell)).then_some(start);
        glued.map(|start| last.offset + start).or(self.holds_board(&record[beyond..]).then_some(beyond))
    }

    /// An empty board, a spreadsheet's empty row, a caption, or a row that lost its board.
    #[inline(never)]
    fn rule_on_blank_board(&self, record: &[u8], row: &Row<'_>, problem: Option<Problem>) -> Ruling {
        let habits = &self.layout.habits;
        let could_be_board = problem.is_none() && habits.writes_blanks;
        let Beside { holds, fits, nearly_fits } = self.beside_board(record);
        if !holds.is(Traits::NOT_BLANK) {
            let has_other_columns = habits.others.iter().any(|usual| usual.is(Traits::NOT_BLANK));
            // pandas writes `""` for a missing value in a table of one column.
            let is_quoted = habits.width == 1 && row.width == 1 && record.contains(&b'"');
            return match () {
                () if self.is_one_field() && (could_be_board || is_quoted && problem.is_none()) => {
                    Ruling::Game(None)
                }
                () if is_quoted => Ruling::Invalid(Flaw::MissingBoard),
                () if could_be_board && !has_other_columns => Ruling::Game(Some(ONLY_SEPARATORS)),
                () => Ruling::PassedOver(
                    ((habits.may_write_blanks || could_be_board) && fits).then_some(NO_CELLS),
                ),
            };
        }
        // A spreadsheet's last row fits a column of names as well as any.
        let is_total = record.get(..5).is_some_and(|word| word.eq_ignore_ascii_case(b"total"));
        let is_row = (self.span.end..=habits.width).contains(&row.width)
            && !is_total
            && (fits || nearly_fits && holds.is(Traits::NUMBER));
        let may_be_trimmed = nearly_fits && (habits.writes_blanks || self.is_one_field());
        match problem {
            None if self.is_one_field()
                || could_be_board && (fits || nearly_fits && row.width >= habits.width) =>
            {
                Ruling::Game(None)
            }
            None if is_row && !habits.writes_empties => Ruling::Game(Some(BLANK_CELL)),
            Some(problem @ Problem::WrongSize(..)) if may_be_trimmed || row.width <= self.span.start => {
                Ruling::Invalid(Flaw::Board(problem))
            }
            _ if is_row || self.holds_board(record) => Ruling::Invalid(Flaw::MissingBoard),
            _ => Ruling::PassedOver(Some(NO_CELLS)),
        }
    }

    #[cold]
    pub fn fault(&self, flaw: &Flaw, reader: &BoardReader<'_>, line: i32, record: &[u8]) -> Fault {
        let at = |offset: usize, message: &str| Fault::in_record(line as u64, record, offset, message);
        let (size, habits) = (self.side * self.side, &self.layout.habits);
        let fault = match *flaw {
            _ if self.layout.dialect.is_arff && record.starts_with(b"{") => {
                return at(0, "expected a value for each attribute, found a sparse ARFF row")
                    .with_hint(SPARSE_ARFF);
            }
            Flaw::UnclosedQuote(offset) => at(offset, "expected a closing quote, found the end of the line")
                .with_hint(
                    "a quoted field may span lines, but this one does not end as a field of a whole row",
                ),
            Flaw::ExtraCell(offset) => at(offset, &format!("expected a board of {size} cells, found more"))
                .with_hint(&*format!(
                    "this row has more fields than most; if its board is whole, pass --columns {}",
                    self.in_reading_order
                )),
            Flaw::ExtraBoard(offset) => {
                at(offset, &format!("expected {} fields, found more, with a board among them", habits.width))
                    .with_hint(
                        "are two rows glued together, or is there a separator in a field that has no quotes?",
                    )
            }
            Flaw::MissingField => {
                at(0, &format!("expected {} fields, found fewer, and a blank among the cells", habits.width))
                    .with_hint("a field before the board may be missing")
            }
            Flaw::MissingBoard => at(0, "expected a board in its columns, found nothing there"),
            Flaw::Board(ref problem) => reader.fault(problem, line, record),
        };
        let hint =
            self.cause(flaw, record).filter(|_| fault.hint().is_none() || self.alphabet.remedy.is_none());
        with_hidden_cause(if hint.is_some() { fault.with_hint(hint) } else { fault }, record)
    }

    /// What the row as a whole shows to be wrong with it.
    fn cause(&self, flaw: &Flaw, record: &[u8]) -> Option<&'static str> {
        let habits = &self.layout.habits;
        let is_narrow = self.layout.dialect.split(record).count() < habits.width;
        let has_separator =
            matches!(self.layout.dialect.separator, Separator::Byte(byte) if record.contains(&byte));
        Some(match flaw {
            _ if has_backslash_escapes(record) && !self.layout.dialect.is_arff => BACKSLASH_ESCAPES,
            Flaw::Board(_)
                if is_narrow && !has_separator && record.iter().any(|byte| b",;\t|".contains(byte)) =>
            {
                "this row has another separator than most; a table has only one"
            }
            Flaw::Board(Problem::WrongSize(_, cells))
                if *cells < self.side * self.side && habits.writes_blanks =>
            {
                "empty cells at the end must be written too; were they trimmed?"
            }
            Flaw::Board(Problem::NotACell(cell))
                if characters(trim(&record[cell.clone()])) > 1 && !self.is_one_field() =>
            {
                JOINED
            }
            Flaw::Board(_) | Flaw::MissingBoard
                if is_narrow && self.is_one_field() && self.holds_board(record) =>
            {
                JOINED
            }
            _ => return None,
        })
    }
}

const JOINED: &str = "if files with different layouts were joined, pass them as separate arguments";
pub const SPARSE_ARFF: &str =
    "sparse rows are not read; write all values, as Weka's filter SparseToNonSparse does";
pub const BACKSLASH_ESCAPES: &str =
    "backslash escapes are not read; quote such fields, and double their quotes (in Spark, escape='\"')";

pub fn has_backslash_escapes(text: &[u8]) -> bool {
    text.windows(2).any(|pair| matches!(pair, [b'\\', b'"' | b'\'' | b',' | b';' | b'|' | b'\t']))
}

/// What database shells print under their rows: `+---+---+` or `(2 rows)`.
#[inline]
pub fn is_footer(line: &[u8]) -> bool {
    let count =
        line.strip_prefix(b"(").and_then(|rest| rest.strip_suffix(b" rows)").or(rest.strip_suffix(b" row)")));
    line.starts_with(b"+-") && is_rule(line)
        || count.is_some_and(|count| count.iter().all(u8::is_ascii_digit))
}

#[cfg(test)]
mod tests {
    use crate::read::tests::assert_says;

    #[track_caller]
    fn assert_below(row: &str, last: &str, part: Option<&str>) {
        assert_says(&format!("{row}\n{row}\n{row}\n{last}\n"), part);
    }

    #[test]
    fn is_commented_row_but_not_a_drawn_line() {
        assert_below("XO.......", "#........", Some("skipped as a comment"));
        assert_below("XO.......", "#--------", None);
    }

    #[test]
    fn extra_board_stands_past_the_width_or_is_glued_to_the_last_field() {
        assert_below("1,XO.......,a", "2,XO.......,a3,X........,b", Some("glued"));
        assert_below("XO.......,a", "XO.......,aX........,b", Some("glued"));
        assert_below("XO.......,a", "XO.......,a,b", Some("more fields than most"));
    }

    #[test]
    fn a_blank_board_is_missing_unless_its_row_is_empty_or_a_caption() {
        assert_below("ann,x,o,b,b,b,b,b,b,b", "bob,,,,,,,,,", Some("found nothing"));
        assert_below("ann,x,o,b,b,b,b,b,b,b", "Total,,,,,,,,,", Some("no cells"));
        assert_below("ann,x,o,b,b,b,b,b,b,b", ",,,,,,,,,", None);
        assert_below("ann,x,o,,,,,,,", "bob,,,,,,,,,", None);
    }

    #[test]
    fn is_footer_of_a_database_shell() {
        assert_below("1|XO.......", "(3 rows)", Some("a count of rows"));
    }

    #[test]
    fn cause_names_another_separator_and_backslash_escapes() {
        assert_below("1,XO.......", "2;XO.......", Some("another separator"));
        assert_below("a,XO.......", r"b\,c,XO.......", Some("backslash escapes"));
    }
}
