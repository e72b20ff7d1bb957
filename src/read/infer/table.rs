//! Works out a table's separator, header and board from its sample.

use super::Inferred;
use super::place::{Candidates, Place};
use super::request::{Choice, Refusal, Request};
use super::sample::{SAMPLE_ROWS, Sample};
use super::sheet::Sheet;
use super::titles::Titles;
use super::top::{self, Record, Top, commented_titles, different_titles, titles_of};
use crate::read::dataset::{Traits, is_rule};
use crate::read::reading::{Habits, Layout, Reading, Role, Separator, TableLayout};
use crate::read::table::{RowReader, unpadded};

const MAX_OTHERS: usize = 1024;

/// The sample as one separator divides it, and where that puts the boards.
pub struct Division<'a> {
    separator: Separator,
    comment_signs: &'a [u8],
    /// The rows of the sheet.
    rows: Vec<Record<'a>>,
    sheet: Sheet<'a>,
    titles: Titles,
    /// 1 if the header lacks a title for the first column.
    shift: usize,
    pub found: Candidates,
}

impl<'a> Division<'a> {
    /// The division that the sample bears out best, if any shows boards.
    pub fn best(sample: &Sample<'a, '_>, request: &'a Request<'_>, comment_signs: &'a [u8]) -> Option<Self> {
        let (mut best, mut separators) = (None::<Self>, Separator::ALL);
        // Quotes beside a `|` show that it divides fields, so it goes before the readings with no separator.
        if [b"\"|", b"|\""].iter().any(|pair| memchr::memmem::find(sample.text, *pair).is_some()) {
            separators[3..].rotate_right(1);
        }
        for separator in separators.into_iter().filter(|&separator| applies(separator, sample, request)) {
            let Some(division) = Self::new(separator, sample, request, comment_signs) else { continue };
            // Another separator would not see the quotes, and take the lines of one board for boards.
            let spans_lines = || {
                2 * division.rows.iter().filter(|row| row.text.contains(&b'\n')).count() > division.rows.len()
            };
            if division.found.is_unbeatable() || spans_lines() {
                return Some(division);
            } else if best.as_ref().is_none_or(|best| division.found.rank() > best.found.rank()) {
                best = Some(division);
            }
        }
        best
    }

    fn new(
        separator: Separator,
        sample: &Sample<'a, '_>,
        request: &'a Request<'_>,
        comment_signs: &'a [u8],
    ) -> Option<Self> {
        let (mut sheet, mut rows, mut comments) = (Sheet::new(&request.alphabet), Vec::new(), Vec::new());
        let mut has_boards = false;
        for record in top::records(sample, (separator, None), comment_signs) {
            let text = record.text;
            if rows.len() == SAMPLE_ROWS || !sheet.has_room() {
                break;
            } else if text.first().is_some_and(|first| comment_signs.contains(first)) {
                comments.extend((!has_boards).then_some(text));
            } else if !Sample::is_bare(text)
                && !text.starts_with(b"```")
                && (has_boards || rows.is_empty() || !is_rule(text))
            {
                match separator {
                    Separator::BAR => sheet.push_row(
                        separator.split(text).map(|(field, quoting)| (unpadded(separator, field), quoting)),
                    ),
                    _ => sheet.push_row(separator.split(text)),
                }
                has_boards = has_boards || sheet.has_board(rows.len());
                rows.push(record);
            }
        }

        let above = sheet.rows_above_boards();
        let width = if above < rows.len() { sheet.row(above).len() } else { 0 };
        let headers = rows[..above].iter().map(|row| titles_of(separator, row.text));
        let mut titles = (headers
            .max_by_key(|titles| (titles.0.len().abs_diff(width) <= 1, different_titles(titles))))
        .or_else(|| arff_titles(&comments))
        .or_else(|| commented_titles(separator, comments.last()?, width))
        .unwrap_or_default();
        // R writes the names of its rows in quotes, and leaves their column out of the header.
        let has_row_names = titles.0.len() + 1 == width
            && rows[above].text.starts_with(b"\"")
            && sheet.boards.iter().all(|board| board.column > 0)
            && sheet.rows().skip(above).any(|row| !row[0].is(Traits::WRITTEN | Traits::BLANK));
        if has_row_names {
            titles.0.insert(0, String::new());
        }
        let text = |row: usize, column| {
            separator.split(rows[row].text).nth(column).map_or(Vec::new(), |(field, _)| field.text.to_vec())
        };
        let found = request.candidates(&sheet, &titles, &text)?;
        Some(Self { separator, comment_signs, rows, sheet, titles, shift: has_row_names.into(), found })
    }

    /// Whether nothing but cells stands beside the boards, so that each line could be a row of a grid.
    pub fn could_be_grid(&self, request: &Request<'_>) -> bool {
        let is_cells =
            |row: &[Traits]| row.len() == 1 || row.iter().all(|kind| kind.is(request.alphabet.cells));
        !request.names_columns() && self.sheet.rows().all(is_cells)
    }

    /// Where the first row with a board starts.
    pub fn first_board(&self) -> usize {
        self.rows.get(self.sheet.rows_above_boards()).or(self.rows.first()).map_or(0, |row| row.offset)
    }

    pub fn into_reading(self, sample: &Sample<'a, '_>, request: &Request<'_>) -> Result<Inferred, Refusal> {
        let name = |Place { columns, .. }: &Place| match columns.len() {
            1 => columns.end.to_string(),
            _ => format!("{}-{}", columns.start + 1, columns.end),
        };
        let widest = self.sheet.rows().map(<[Traits]>::len).max().unwrap_or(0);
        let Choice { place: Place { columns, side }, win_length, wanted, doubt } =
            request.choose(&self.found, (&self.titles, widest), &name, &|message| {
                sample.fault(self.first_board(), message)
            })?;
        let with_board = self.sheet.rows_with_board(&columns, side);
        let mut layout = RowReader {
            separator: self.separator,
            alphabet: request.alphabet.clone(),
            comment_signs: self.comment_signs.to_vec(),
            columns,
            side,
            has_named_columns: request.names_columns(),
            habits: Habits::default(),
        };
        layout.learn_habits(&self.sheet, &with_board, sample.is_full);
        if layout.habits.writes_blanks && sample.lost_blank_rows() {
            let fault = sample.fault(
                self.first_board(),
                "expected a first board, found megabytes of blank rows that may be empty boards",
            );
            return Err(fault
                .with_hint("move a board that is not empty to the top, or write empty cells as dots")
                .into());
        }
        let boards: Vec<_> = with_board.iter().map(|&row| self.rows[row]).collect();
        let has_dash = |row: &Record<'a>| {
            let cells = self.separator.split(row.text).skip(layout.columns.start).take(layout.columns.len());
            !is_rule(row.text) && cells.into_iter().any(|(field, _)| field.text.contains(&b'-'))
        };
        let top =
            Top::survey(&layout, sample, self.shift, &|| boards.is_empty() || boards.iter().any(has_dash));

        let has_header = top.roles.iter().any(|(_, role)| matches!(role, Role::Header | Role::ArffData));
        let is_framed = self.separator == Separator::BAR
            && boards.iter().all(|row| row.text.starts_with(b"|") && row.text.ends_with(b"|"));
        let titles = if has_header { self.titles.0.clone() } else { Vec::new() };
        let header = top.roles.iter().find(|(_, role)| *role == Role::Header).and_then(|&(offset, _)| {
            top::records(sample, (self.separator, Some(layout.habits.width)), self.comment_signs)
                .find(|record| record.offset == offset)
        });
        let header_width = header
            .filter(|header| !layout.is_comment(header.text))
            .map(|header| self.separator.split(header.text).count());
        let table = TableLayout {
            separator: self.separator,
            comment_signs: layout.comment_signs,
            has_named_columns: layout.has_named_columns,
            habits: layout.habits,
            is_framed,
            top: top.roles.iter().map(|&(offset, role)| (sample.line_number(offset), role)).collect(),
            header: header.map(|header| header.text.to_vec()),
            header_width,
        };
        let (alphabet, columns) = (layout.alphabet, layout.columns);
        let reading =
            Reading { layout: Layout::Table(table), alphabet, side, win_length, columns, wanted, titles };
        let records = boards.iter().map(|row| row.offset..row.offset + row.text.len()).collect();
        Ok(Inferred { reading, doubts: doubt.into_iter().collect(), records })
    }
}

fn applies(separator: Separator, sample: &Sample<'_, '_>, request: &Request<'_>) -> bool {
    let is_spaced_out = |row: &[u8]| {
        row.len() > 16
            && row.len() % 2 == 1
            && row.iter().enumerate().all(|(at, &byte)| (byte == b' ') == (at % 2 == 1))
    };
    let is_decimal = |word: &str| word.contains('.') && word.parse::<f64>().is_ok();
    let is_spaced_decimals = |row: &[u8]| {
        str::from_utf8(row).is_ok_and(|row| row.split(' ').all(is_decimal) && row.split(' ').count() >= 9)
    };
    match separator {
        Separator::Byte(byte) => memchr::memchr(byte, sample.text).is_some(),
        // 25 cells with spaces between them are not a 7×7 board, and nine are not one list.
        Separator::None => !sample.lines().any(|(_, line)| is_spaced_out(line) || is_spaced_decimals(line)),
        // `1 | XXXOO....` has two columns and not three, unless the user has numbered them so.
        Separator::Spaces => {
            let has_bar = |(_, line): &(usize, &[u8])| {
                line.starts_with(b"| ") || line.windows(3).any(|three| three == b" | ")
            };
            request.options.columns.is_some()
                || 2 * sample.lines().filter(has_bar).count() < sample.lines().count()
        }
    }
}

fn arff_titles(comments: &[&[u8]]) -> Option<Titles> {
    let title = |line: &&[u8]| {
        let line = String::from_utf8_lossy(line);
        let rest = line
            .get(..10)
            .filter(|word| word.eq_ignore_ascii_case("@attribute"))
            .map(|_| line[10..].trim())?;
        let quoted = ['\'', '"'].into_iter().find_map(|quote| rest.strip_prefix(quote)?.split(quote).next());
        quoted.or(rest.split_whitespace().next()).map(str::to_owned)
    };
    Some(Titles(comments.iter().filter_map(title).collect())).filter(|titles| !titles.0.is_empty())
}

impl RowReader {
    /// Learns from the sheet's `rows`, which have boards.
    fn learn_habits(&mut self, sheet: &Sheet<'_>, rows: &[usize], is_full: bool) {
        let mut widths: Vec<_> = rows.iter().map(|&row| sheet.row(row).len()).collect();
        widths.sort_unstable();
        let width = widths.get(widths.len() / 2).copied().unwrap_or(self.columns.end);
        let others = (widths.last().unwrap_or(&width) - self.columns.len()).min(MAX_OTHERS);
        let mut habits = Habits { width, others: vec![Traits::default(); others], ..Habits::default() };
        let mut cells = Traits::default();
        for row in rows.iter().map(|&row| sheet.row(row)) {
            // A column that a row lacks is blank there.
            let others = row[..self.columns.start]
                .iter()
                .chain(&row[self.columns.end..])
                .chain([&Traits::BLANK].into_iter().cycle());
            habits.others.iter_mut().zip(others).for_each(|(usual, &kind)| *usual |= kind);
            cells = row[self.columns.clone()].iter().fold(cells, |all, &kind| all | kind);
        }
        (habits.writes_blanks, habits.writes_empties) = (cells.is(Traits::BLANK), cells.is(Traits::EMPTY));
        if self.is_one_field() {
            let boards = || sheet.boards_in(self.columns.start, self.side).map(|board| &board.census);
            habits.is_padded = 2 * boards().filter(|census| census.is_padded).count() > rows.len();
            habits.writes_blanks = boards().any(|census| census.blank > 0 && !habits.is_padded);
            habits.writes_empties = boards().any(|census| census.written > census.marks);
        }
        let allows_blanks = self.alphabet.cells.is(Traits::BLANK);
        // With no written cell to go by, the blanks are all there is.
        habits.writes_blanks |= rows.is_empty() && allows_blanks;
        habits.may_write_blanks = is_full && !habits.writes_empties && allows_blanks;
        self.habits = habits;
    }
}
