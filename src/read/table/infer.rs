//! Works out a table's separator, header and board from its sample.

use super::Table;
use super::fields::Separator;
use super::layout::{Habits, Layout, unpadded};
use super::policy::Class;
use super::top::{self, Record, Role, Top, commented_titles, different_titles, titles_of};
use crate::batch::{Shape, Structure};
use crate::read::dataset::{
    Candidates, Dataset, Example, Framing, OtherField, Place, Reading, Refusal, Request, SAMPLE_ROWS, Sample,
    Sheet, Syntax, Template, Titles, Traits, is_rule,
};
use crate::search::planes::PlaneSearch;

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

    pub fn into_dataset(self, sample: &Sample<'a, '_>, request: &Request<'_>) -> Result<Dataset, Refusal> {
        let name = |Place { columns, .. }: &Place| match columns.len() {
            1 => columns.end.to_string(),
            _ => format!("{}-{}", columns.start + 1, columns.end),
        };
        let widest = self.sheet.rows().map(<[Traits]>::len).max().unwrap_or(0);
        let Reading { place: Place { columns, side }, win_length, wanted, doubt } =
            request.choose(&self.found, (&self.titles, widest), &name, &|message| {
                sample.fault(self.first_board(), message)
            })?;
        let with_board = self.sheet.rows_with_board(&columns, side);
        let mut layout = Layout {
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
        let field = |record: &'a [u8], column| {
            self.separator.split(record).nth(column).map_or(&[][..], |(field, _)| &record[field.outer()])
        };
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
        let mut shape = Shape {
            structure: Structure::Table { separator: self.separator.for_new_column(), is_framed, titles },
            wanted: wanted.len(),
            sampled: Vec::new(),
        };
        shape.sampled = wanted
            .first()
            .into_iter()
            .flat_map(|&column| boards.iter().map(move |row| field(row.text, column)))
            .map(|text| shape.text(text).into_owned())
            .collect();
        let table = Table {
            top: top.roles.iter().map(|&(offset, role)| (sample.line_number(offset), role)).collect(),
            header: header.map(|header| header.text.to_vec()),
            header_width: header_width.unwrap_or(layout.habits.width),
            padded_width: layout.habits.width.max(header_width.unwrap_or(0)),
            appends: request.appends(),
            wanted,
            layout,
        };
        let template = table.learn_template(sample, &boards, request);
        let search = PlaneSearch::new(side, win_length, request.kernel);
        Ok(Dataset { format: Box::new(table), search, shape, template, doubts: doubt.into_iter().collect() })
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

impl Table {
    fn learn_template(
        &self,
        sample: &Sample<'_, '_>,
        boards: &[Record<'_>],
        request: &Request<'_>,
    ) -> Option<Template> {
        let layout = &self.layout;
        let example = |&Record { text, .. }: &Record<'_>| {
            let mut reader = layout.reader();
            reader.trace = Some(Vec::new());
            let (class, row) = layout.classify(text, &mut reader);
            let is_usual =
                row.width == layout.habits.width && (row.width == self.padded_width || !self.appends);
            (matches!(class, Class::Game(None)) && is_usual && !text.contains(&b'\n')).then_some(reader)
        };
        let mut examples = Vec::new();
        for record in Template::examples(boards.len(), layout.side).map(|index| &boards[index]) {
            let Some(cells) = example(record).and_then(|reader| reader.trace) else { continue };
            let fields = layout.separator.split(record.text).enumerate();
            let others =
                fields.filter(|(column, _)| !layout.columns.contains(column)).map(|(column, (field, _))| {
                    // Spaces before a quote are fixed text, since a field is quoted only from its start.
                    let start = if field.margins.0 > 0 { field.offset - 1 } else { field.offset };
                    let slots = (0..self.wanted.len()).filter(|&slot| self.wanted[slot] == column).collect();
                    OtherField { range: start..field.outer().end, slots }
                });
            examples.push(Example { text: record.text, cells, others: others.collect() });
        }
        let end = boards.first().map(|row| row.offset + row.text.len())?;
        let framing = Framing {
            syntax: match layout.separator {
                Separator::Byte(byte) => Syntax::Separated(byte),
                Separator::None | Separator::Spaces => Syntax::Spaced,
            },
            between: sample.text[end..]
                .split_inclusive(|&byte| byte == b'\n')
                .next()
                .filter(|end| end.ends_with(b"\n"))?
                .to_vec(),
            context: (0, 0),
            comment_signs: layout.comment_signs.clone(),
            doubts_empty_boards: layout.habits.writes_blanks && !layout.is_one_field(),
        };
        let first_cell = |text: &[u8]| {
            let reader = example(&Record { offset: 0, text })?;
            (reader.census.blank == 0 || layout.habits.writes_blanks).then(|| reader.cells[0])
        };
        let holds_wanted = self.wanted.iter().all(|&column| column < layout.habits.width);
        Template::learn(&examples, framing, (&layout.alphabet, request.kernel), &first_cell)
            .filter(|_| holds_wanted)
    }
}
