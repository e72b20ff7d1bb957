//! Works out a table's separator, header and habits from its sample.

use std::ops::Range;

use super::json::is_json_line;
use super::place::{Candidates, Place};
use super::request::{Evidence, Inferred, Refusal, Request};
use super::sample::{Record, SAMPLE_ROWS, Sample, is_bare};
use super::sheet::Sheet;
use super::titles::Titles;
use super::top::{self, commented_titles, header_rank, titles_of};
use crate::batch::{Structure, TableStyle};
use crate::options::{HeaderLine, Separator};
use crate::read::dataset::{
    Census, Columns, Dialect, Habits, Layout, SEPARATORS, TableLayout, Top, Traits, is_rule,
};
use crate::read::table::{RowReader, without_markdown_padding};

/// The most columns outside the board that tell an empty board from a title.
const MAX_OTHERS: usize = 1024;

/// The sample as one separator divides it.
struct Rows<'a> {
    dialect: Dialect,
    /// One for each row of the sheet.
    records: Vec<Record<'a>>,
    sheet: Sheet<'a>,
    /// The number of fields in most rows from the first board on.
    width: usize,
    known_header: Option<Record<'a>>,
    types: Range<usize>,
}

/// One candidate for a table's reading: a separator, the header that goes with it, and where that puts the boards.
pub struct Division<'a> {
    rows: Rows<'a>,
    header: Option<Record<'a>>,
    titles: Titles,
    /// 1 if the header lacks a title for the first column.
    shift: usize,
    pub found: Candidates,
}

/// The separators to try, the likeliest first.
pub fn separators(sample: &Sample<'_, '_>, request: &Request<'_>) -> impl Iterator<Item = Separator> {
    let mut separators = request.options.separator.map_or(SEPARATORS.to_vec(), |named| vec![named]);
    // A separator that stands beside quotes is likelier than one that only occurs inside them.
    let occurs = |pair: [u8; 2]| memchr::memmem::find(sample.text, &pair).is_some();
    if memchr::memchr(b'"', sample.text).is_some() {
        separators.sort_by_cached_key(|separator| !matches!(*separator, Separator::Byte(byte) if occurs([byte, b'"']) || occurs([b'"', byte])));
    }
    let is_spaced_out = |row: &[u8]| {
        row.len() > 16
            && row.len() % 2 == 1
            && row.iter().enumerate().all(|(at, &byte)| (byte == b' ') == (at % 2 == 1))
    };
    let is_decimal = |word: &str| word.contains('.') && word.parse::<f64>().is_ok();
    let is_spaced_decimals = move |row: &[u8]| {
        str::from_utf8(row).is_ok_and(|row| row.split(' ').all(is_decimal) && row.split(' ').count() >= 9)
    };
    let has_bar =
        |line: &Record<'_>| line.text.starts_with(b"| ") || line.text.windows(3).any(|three| three == b" | ");
    separators.into_iter().filter(move |&separator| match separator {
        _ if request.options.separator.is_some() => true,
        Separator::Byte(byte) => memchr::memchr(byte, sample.text).is_some(),
        // 25 cells with spaces between them are not a 7×7 board, and nine decimals are not one list.
        Separator::None => {
            !sample.lines().any(|line| is_spaced_out(line.text) || is_spaced_decimals(line.text))
        }
        // `1 | XXXOO....` has two columns and not three, unless the user has numbered them so.
        Separator::Spaces => {
            request.options.columns.is_some()
                || 2 * sample.lines().filter(has_bar).count() < sample.lines().count()
        }
    })
}

impl<'a> Division<'a> {
    /// The division that the sample bears out best, if any shows boards.
    pub fn best(sample: &Sample<'a, '_>, request: &'a Request<'_>) -> Option<Self> {
        let mut best = None::<Self>;
        for division in
            separators(sample, request).filter_map(|separator| Self::new(separator, sample, request))
        {
            // Another separator would not see the quotes, and take the lines of one board for boards.
            let records = &division.rows.records;
            let spans_lines =
                || 2 * records.iter().filter(|row| row.text.contains(&b'\n')).count() > records.len();
            if division.found.is_unbeatable() || spans_lines() {
                return Some(division);
            } else if best.as_ref().is_none_or(|best| division.found.rank() > best.found.rank()) {
                best = Some(division);
            }
        }
        best
    }

    fn new(separator: Separator, sample: &Sample<'a, '_>, request: &'a Request<'_>) -> Option<Self> {
        let named = request.header_line().and_then(|_| sample.records(Dialect::csv(separator), None).next());
        let (data, has_top) = (top::arff_data(sample), request.options.header != Some(HeaderLine::None));
        let (dialect, known_header) =
            (Dialect { separator, is_arff: data.is_some() }, named.or(data.filter(|_| has_top)));
        let types = top::orange_types(sample).filter(|_| has_top).unwrap_or_default();
        let (mut sheet, mut records, mut comment, mut has_boards) =
            (Sheet::new(&request.alphabet), Vec::new(), None, false);
        for record @ Record { offset, text } in sample.records(dialect, None) {
            if records.len() == SAMPLE_ROWS || !sheet.has_room() {
                break;
            } else if sample.is_comment(text) {
                comment = comment.filter(|_| has_boards).or((!has_boards).then_some(record));
            } else if !is_bare(text)
                && !text.starts_with(b"```")
                && !types.contains(&offset)
                && (has_boards || records.is_empty() || !is_rule(text))
            {
                let fields =
                    dialect.split(text).take(if Some(record) == known_header { 0 } else { usize::MAX });
                sheet.push_row(
                    fields.map(|(field, quoting)| (without_markdown_padding(separator, field), quoting)),
                );
                has_boards = has_boards || sheet.has_board(records.len());
                records.push(record);
            }
        }
        let above = sheet.rows_above_boards();
        let is_json = |row: Option<usize>| {
            row.and_then(|row| records.get(row)).is_some_and(|row| is_json_line(row.text))
        };
        if separator != Separator::None
            && is_json(Some(above))
            && is_json((0..sheet.len()).rfind(|&row| sheet.has_board(row)))
        {
            return None;
        }
        let width = median(sheet.rows().skip(above).map(<[_]>::len).collect())[1];
        // The header is settled once the board's place is known. This guess serves until then.
        let guess = records[..above]
            .iter()
            .copied()
            .max_by_key(|row| header_rank(&titles_of(dialect, row.text), width));
        let guess =
            guess.or(comment.filter(|comment| commented_titles(dialect, comment.text, width).is_some()));
        let rows = Rows { dialect, records, sheet, width, known_header, types };
        let header = known_header.or(guess).filter(|_| has_top);
        let (titles, shift, found) = rows.under(header, sample, request)?;
        Some(Self { rows, header, titles, shift, found })
    }

    /// Whether nothing but cells stands beside the boards, so that each line could be a row of a grid.
    pub fn could_be_grid(&self, request: &Request<'_>) -> bool {
        let is_cells =
            |row: &[Traits]| row.len() == 1 || row.iter().all(|field| field.is(request.alphabet.cells));
        !request.names_columns() && request.header_line().is_none() && self.rows.sheet.rows().all(is_cells)
    }

    /// Where the first row with a board starts.
    pub fn first_board(&self) -> usize {
        let records = &self.rows.records;
        records.get(self.rows.sheet.rows_above_boards()).or(records.first()).map_or(0, |row| row.offset)
    }

    pub fn into_reading(self, sample: &Sample<'a, '_>, request: &Request<'_>) -> Result<Inferred, Refusal> {
        let (Place { columns, side }, dialect) = (&self.found.places[0], self.rows.dialect);
        let boards = self.rows.sheet.boards_in(columns, *side);
        let records: Vec<_> = boards.iter().map(|&(row, _)| self.rows.records[row]).collect();
        let habits = self.rows.habits(columns, &boards, self.titles.list.len(), sample.is_full);
        let (comment_signs, has_named_columns) = (sample.comment_signs.to_vec(), request.names_columns());
        let layout = TableLayout { dialect, comment_signs, has_named_columns, habits, top: Top::default() };
        let reader = RowReader::new(layout, &request.alphabet, *side, columns);
        let has_dash = |row: &Record<'_>| {
            !is_rule(row.text) && reader.fields(row.text, true).any(|field| field.text.contains(&b'-'))
        };
        let writes_dashes = &|| records.is_empty() || records.iter().any(has_dash);
        let (top, header, first_game) = match request.options.header {
            Some(HeaderLine::None) => (Top::default(), None, 0),
            _ => top::survey(
                &reader,
                sample,
                self.rows.known_header,
                (&self.rows.types, self.shift),
                writes_dashes,
            ),
        };
        if header.is_some() && header != self.header && self.rows.known_header.is_none() {
            let (titles, shift, found) = self.rows.under(header, sample, request).ok_or(Refusal::NoBoard)?;
            return Self { rows: Rows { known_header: header, ..self.rows }, header, titles, shift, found }
                .into_reading(sample, request);
        }

        let at =
            |message| sample.fault(records.first().map_or(self.first_board(), |row| row.offset), message);
        if reader.layout.habits.writes_blanks && sample.lost_blank_rows() {
            let fault =
                at("expected a first board, found megabytes of blank rows that may be empty boards".into());
            return Err(fault
                .with_hint("move a board that is not empty to the top, or write empty cells as dots")
                .into());
        }
        let is_framed = dialect.separator == Separator::Byte(b'|')
            && records.iter().all(|row| row.text.starts_with(b"|") && row.text.ends_with(b"|"));
        let separator = match dialect.separator {
            Separator::Byte(byte) => byte,
            Separator::Spaces => b' ',
            Separator::None => b',',
        };
        let titles = header.map(|_| self.titles.list.clone()).unwrap_or_default();
        let top = Top { header_width: titles.len(), is_named: request.header_line().is_some(), ..top };
        let structure =
            Structure::Table { style: TableStyle { separator, is_framed, is_arff: dialect.is_arff }, titles };
        let layout = Layout::Table(TableLayout { top, ..reader.layout.clone() });
        let (found, titles, sheet, texts) =
            (&self.found, &self.titles, &self.rows.sheet, &|row, column| self.rows.text(row, column));
        let evidence =
            Evidence { found, titles, sheet, boards: &boards, texts, at: &at, spell: &Columns::to_string };
        let mut inferred = request.choose(layout, structure, evidence)?;
        if *columns != reader.columns && !has_named_columns {
            let hint = format!(
                "to silence this, pass --columns {columns}; for the file's order, --columns {}",
                reader.columns
            );
            let message = "the cells' columns are out of order, and are put in place by their titles";
            inferred
                .doubts
                .push(sample.fault(self.header.map_or(0, |header| header.offset), message).with_hint(&*hint));
        }
        if let Some(header) = header.filter(|header| {
            request.options.header.is_none() && !dialect.is_arff && top::has_own_symbols(&reader, header.text)
        }) {
            let fault = sample.fault(
                header.offset,
                "this line is taken for the header, but could be a board in other symbols",
            );
            inferred.doubts.push(fault.with_hint("say which line is the header with --header"));
        }
        inferred.has_other_rows =
            self.rows.records.iter().filter(|row| row.offset >= first_game).count() > records.len();
        inferred.records = records.iter().map(|row| row.offset..row.offset + row.text.len()).collect();
        Ok(inferred)
    }
}

impl<'a> Rows<'a> {
    fn text(&self, row: usize, column: usize) -> Vec<u8> {
        self.dialect
            .split(self.records[row].text)
            .nth(column)
            .map_or(Vec::new(), |(field, _)| field.text.to_vec())
    }

    /// The titles under a header, 1 if they lack the first, and where the boards may then be.
    fn under(
        &self,
        header: Option<Record<'a>>,
        sample: &Sample<'a, '_>,
        request: &Request<'_>,
    ) -> Option<(Titles, usize, Candidates)> {
        let mut titles = header.map_or(Vec::new(), |header| match self.dialect.is_arff {
            true => top::arff_titles(&sample.text[..header.offset]),
            false => commented_titles(self.dialect, header.text, self.width)
                .filter(|_| sample.is_comment(header.text))
                .unwrap_or_else(|| titles_of(self.dialect, header.text)),
        });
        let shift = usize::from(!self.dialect.is_arff && self.lacks_first_title(&titles));
        titles.splice(0..0, std::iter::repeat_n(String::new(), shift));
        let titles = Titles::new(titles);
        let found = request.candidates(&self.sheet, &titles, &|row, column| self.text(row, column))?;
        Some((titles, shift, found))
    }

    /// R and pandas leave the title of the rows' names out of a header. But it is the last title that is
    /// missing if the board starts in the first column, the last is blank, or the titles already fit.
    fn lacks_first_title(&self, titles: &[String]) -> bool {
        let (sheet, above) = (&self.sheet, self.sheet.rows_above_boards());
        if titles.len() + 1 != self.width
            || titles.is_empty()
            || sheet.boards.iter().any(|board| board.column == 0)
        {
            return false;
        }
        let rows: Vec<_> = sheet.rows().skip(above).filter(|row| row.len() == self.width).collect();
        let holds_cells = |column: usize| {
            2 * rows.iter().filter(|row| row[column].is(sheet.alphabet.cells)).count() > rows.len()
        };
        let is_numbered = rows.len() > 1
            && (above..sheet.len()).all(|row| self.text(row, 0) == (row - above).to_string().as_bytes());
        let ends_with =
            |title: &str, words: &[&str]| words.iter().any(|word| title.to_lowercase().ends_with(word));
        let (named, first_board) =
            (Titles::new(titles.to_vec()), sheet.boards.first().map(|board| board.column));
        let fits = |shift: usize| {
            let over_board = first_board.and_then(|column| titles.get(column - shift));
            over_board.is_some_and(|title| ends_with(title, &["board", "state", "position", "grid", "cells"]))
                || named
                    .boards
                    .iter()
                    .any(|board| board.clone().all(|index| holds_cells(named.column_at(index) + shift)))
        };
        let has_quoted_names = self.records[above].text.starts_with(b"\"");
        match (fits(0), fits(1)) {
            _ if rows.iter().all(|row| row[0].is(sheet.alphabet.cells)) && !is_numbered => false,
            // `turn,c0,...` fits both ways.
            (true, true) => has_quoted_names || !ends_with(&titles[0], &["id", "index", "game"]),
            // One title alone is more likely a caption.
            (false, false) => {
                (titles.len() > 1 || has_quoted_names)
                    && !rows.iter().all(|row| row[self.width - 1].is(Traits::BLANK))
            }
            (_, fits_shifted) => fits_shifted,
        }
    }

    fn habits(&self, columns: &Columns, boards: &[(usize, Census)], titles: usize, is_full: bool) -> Habits {
        let (sheet, sorted) = (&self.sheet, columns.sorted());
        let widths: Vec<_> = boards.iter().map(|&(row, _)| sheet.row(row).len()).collect();
        let others: Vec<_> = (0..widths.iter().copied().max().unwrap_or(0))
            .filter(|&column| !sorted.contains(column))
            .take(MAX_OTHERS)
            .collect();
        // A column that a row lacks is blank there.
        let usual = |&column: &usize| {
            boards.iter().fold(Traits::default(), |all, &(row, _)| {
                all | sheet.row(row).get(column).copied().unwrap_or(Traits::BLANK)
            })
        };
        let [narrow, wide] = median(widths).map(|width| width.max(sorted.0[sorted.0.len() - 1].end));
        let is_padded = 2 * boards.iter().filter(|(_, census)| census.is_padded).count() > boards.len();
        let sum = |count: fn(&Census) -> usize| boards.iter().map(|(_, census)| count(census)).sum::<usize>();
        let (blanks, empties, allows_blanks) = (
            sum(|census| census.blank),
            sum(|census| census.written - census.marks),
            sheet.alphabet.cells.is(Traits::BLANK),
        );
        Habits {
            // On a tie, the header decides, and two rows that are glued together do not.
            width: if narrow == titles || wide + 1 == 2 * narrow { narrow } else { wide },
            padded_width: wide,
            // With no written cell to go by, the blanks are all there is.
            writes_blanks: blanks > 0 && !is_padded || boards.is_empty() && allows_blanks,
            writes_empties: empties > blanks,
            may_write_blanks: is_full && empties == 0 && allows_blanks,
            is_padded,
            others: others.iter().map(usual).collect(),
        }
    }
}

/// The lower and the upper middle one.
fn median(mut widths: Vec<usize>) -> [usize; 2] {
    widths.sort_unstable();
    [widths.len().saturating_sub(1) / 2, widths.len() / 2]
        .map(|middle| widths.get(middle).copied().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use crate::options::Options;
    use crate::read::infer::tests::{assert_infers, assert_with, numbers};

    #[test]
    fn separators_leave_out_those_that_would_misread() {
        assert_infers("\"1\"|\"XO.......\"\n", "--separator | ");
        assert_infers("1 | XO.......\n", "--separator | ");
        assert_infers("x o b b b b b b b b b b b b b b b b b b b b b b b\n", "found one of 5×5");
        assert_with(&numbers(), "1.0 -1.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0\n", "--separator space ");
    }

    #[test]
    fn a_division_that_spans_lines_is_not_outvoted_by_its_lines() {
        let options = Options { win_length: Some(3), ..Options::default() };
        assert_with(
            &options,
            &format!("1,\"{}\"\n", ["XO......."; 9].join("\n")),
            "--separator , --header none --columns 2",
        );
    }

    #[test]
    fn lacks_first_title_unless_the_titles_fit_or_the_last_column_is_blank() {
        for (table, title) in [
            ("pos best move\n1 X........ 4 1\n", "pos"),
            ("id,board,move\n1,X........,4,ok\n", "board"),
            ("n,pos\n1,X........,\n", "pos"),
            ("\"old_board\",\"board\"\n\"1\",\"X........\",\"XO.......\"\n", "old_board"),
        ] {
            assert_with(
                &Options { column_titles: Some(title.into()), ..Options::default() },
                table,
                "--columns 2.",
            );
        }
    }

    #[test]
    fn the_header_is_settled_below_rows_of_another_layout() {
        let table = "XO.......\nc1,c0,c2,c3,c4,c5,c6,c7,c8\n".to_owned() + &"x,o,b,b,b,b,b,b,b\n".repeat(3);
        assert_infers(&table, "--columns 2,1,3-9; doubt");
    }
}
