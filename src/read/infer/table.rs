//! Works out a table's reading: each separator gives one candidate, and the best is taken.

use super::evidence::Evidence;
use super::habits::{habits, middle};
use super::header::{Known, arff_titles, commented_titles, header_rank, lacks_first_title, titles_of};
use super::json::is_json_line;
use super::place::{Candidates, Place};
use super::request::{Inferred, Refusal, Request};
use super::sample::{Record, SAMPLE_ROWS, Sample, is_bare};
use super::sheet::Sheet;
use super::titles::Titles;
use super::top::{Survey, has_own_symbols};
use crate::batch::{Structure, TableStyle};
use crate::error::Fault;
use crate::options::{HeaderLine, Options, Separator};
use crate::read::dataset::{Columns, Dialect, Layout, SEPARATORS, TableLayout, Top, Traits, is_rule};
use crate::read::table::RowReader;

/// The sample as one separator divides it.
struct Divided<'a> {
    dialect: Dialect,
    known: Known<'a>,
    sheet: Sheet<'a>,
    /// One for each row of the sheet.
    records: Vec<Record<'a>>,
    /// The last comment above the boards.
    comment: Option<Record<'a>>,
    /// The number of fields in most rows from the first board on.
    width: usize,
}

/// One candidate: a separator, the header that goes with it, and where those put the boards.
pub struct Division<'a> {
    rows: Divided<'a>,
    header: Option<Record<'a>>,
    titles: Titles,
    /// 1 if the header lacks a title for the first column.
    shift: usize,
    pub found: Candidates,
}

/// The separators to try, the likeliest first.
fn separators(sample: &Sample<'_, '_>, options: &Options) -> impl Iterator<Item = Separator> {
    let mut separators = options.separator.map_or(SEPARATORS.to_vec(), |named| vec![named]);
    let occurs = |text: &[u8]| memchr::memmem::find(sample.text, text).is_some();
    // A separator that stands beside quotes is likelier than one that only occurs inside them.
    let is_beside_quote = |byte| occurs(&[byte, b'"']) || occurs(&[b'"', byte]);
    if occurs(b"\"") {
        separators
            .sort_by_cached_key(|next| !matches!(*next, Separator::Byte(byte) if is_beside_quote(byte)));
    }
    let has_bar =
        |line: &Record<'_>| line.text.starts_with(b"| ") || line.text.windows(3).any(|bar| bar == b" | ");
    separators.into_iter().filter(move |&separator| match separator {
        _ if options.separator.is_some() => true,
        Separator::Byte(byte) => occurs(&[byte]),
        Separator::None => !sample.lines().any(|line| is_spaced_out(line.text)),
        // `1 | XXXOO....` has two columns and not three, unless the user has numbered them so.
        Separator::Spaces if options.columns.is_some() => true,
        Separator::Spaces => 2 * sample.lines().filter(has_bar).count() < sample.lines().count(),
    })
}

/// 25 cells with spaces between them are not a 7×7 board, and nine decimals are not one list.
fn is_spaced_out(line: &[u8]) -> bool {
    let words = || line.split(|&byte| byte == b' ');
    let is_decimal =
        |word: &[u8]| word.contains(&b'.') && String::from_utf8_lossy(word).parse::<f64>().is_ok();
    line.len() > 16
        && (words().all(|word| word.len() == 1) || words().count() >= 9 && words().all(is_decimal))
}

impl<'a> Divided<'a> {
    fn new(separator: Separator, sample: &Sample<'a, '_>, request: &'a Request<'_>) -> Self {
        let known = Known::new(sample, separator, request.options.header);
        let (dialect, mut sheet) =
            (Dialect { separator, is_arff: known.is_arff }, Sheet::new(&request.alphabet));
        let (mut records, mut comment, mut has_boards) = (Vec::new(), None, false);
        for record @ Record { offset, text } in sample.records(dialect, None) {
            let is_rule = !has_boards && !records.is_empty() && is_rule(text);
            if records.len() == SAMPLE_ROWS || !sheet.has_room() {
                break;
            } else if sample.is_comment(text) {
                comment = if has_boards { comment } else { Some(record) };
            } else if !is_bare(text)
                && !is_rule
                && !text.starts_with(b"```")
                && !known.types.contains(&offset)
            {
                // A header that the user names has no board, whatever it looks like.
                let fields = dialect.split(if known.header == Some(record) { b"" } else { text });
                sheet.push_row(fields, separator);
                has_boards = has_boards || sheet.has_board(records.len());
                records.push(record);
            }
        }
        let widths = middle(sheet.rows().skip(sheet.rows_above_boards()).map(<[_]>::len));
        Self { dialect, known, sheet, records, comment, width: widths.map_or(0, |[_, wide]| wide) }
    }

    fn text(&self, row: usize, column: usize) -> Vec<u8> {
        let field = self.dialect.split(self.records[row].text).nth(column);
        field.map_or(Vec::new(), |(field, _)| field.text.to_vec())
    }

    /// Whether the separator has cut boards out of JSON.
    fn cuts_json(&self) -> bool {
        let mut boards = (0..self.sheet.len()).filter(|&row| self.sheet.has_board(row));
        let is_json = |row: Option<usize>| row.is_some_and(|row| is_json_line(self.records[row].text));
        self.dialect.separator != Separator::None
            && is_json(boards.clone().next())
            && is_json(boards.next_back())
    }

    /// The header is settled once the board's place is known. This guess serves until then.
    fn likely_header(&self) -> Option<Record<'a>> {
        let above = self.records[..self.sheet.rows_above_boards()].iter().copied();
        let has_titles = |line: &Record<'_>| commented_titles(self.dialect, line.text, self.width).is_some();
        let best = above.max_by_key(|line| header_rank(&titles_of(self.dialect, line.text), self.width));
        self.known.header.or(best).or(self.comment.filter(has_titles))
    }

    /// The candidate with this header, if it shows boards.
    fn under(
        self,
        header: Option<Record<'a>>,
        sample: &Sample<'a, '_>,
        request: &Request<'_>,
    ) -> Option<Division<'a>> {
        let Self { dialect, width, .. } = self;
        let mut titles = match header {
            Some(data) if dialect.is_arff => arff_titles(&sample.text[..data.offset]),
            Some(line) => {
                let commented =
                    commented_titles(dialect, line.text, width).filter(|_| sample.is_comment(line.text));
                commented.unwrap_or_else(|| titles_of(dialect, line.text))
            }
            None => Vec::new(),
        };
        let is_short = !dialect.is_arff && !titles.is_empty() && titles.len() + 1 == width;
        let shift = usize::from(is_short && lacks_first_title(&titles, &self.sheet, &self.records));
        titles.splice(0..0, std::iter::repeat_n(String::new(), shift));
        // Jira's `||a||b||` has twice the fields of its rows, so its titles are not over their cells.
        let titles = if 2 * titles.len() > 3 * width && width > 0 {
            Titles::in_file_order(titles)
        } else {
            Titles::new(titles)
        };
        let found = request.candidates(&self.sheet, &titles, &|row, column| self.text(row, column))?;
        Some(Division { rows: self, header, titles, shift, found })
    }
}

impl<'a> Division<'a> {
    /// The division that the sample bears out best, if any shows boards.
    pub fn best(sample: &Sample<'a, '_>, request: &'a Request<'_>) -> Option<Self> {
        let mut best = None::<Self>;
        let all =
            separators(sample, request.options).map(|separator| Divided::new(separator, sample, request));
        for rows in all.filter(|rows| !rows.cuts_json()) {
            let header = rows.likely_header().filter(|_| request.options.header != Some(HeaderLine::None));
            let Some(division) = rows.under(header, sample, request) else { continue };
            if division.found.is_unbeatable() || division.spans_lines() {
                return Some(division);
            } else if best.as_ref().is_none_or(|best| division.found.rank() > best.found.rank()) {
                best = Some(division);
            }
        }
        best
    }

    /// Whether most rows span lines. Another separator would take the lines of one board for boards.
    fn spans_lines(&self) -> bool {
        let records = &self.rows.records;
        2 * records.iter().filter(|row| row.text.contains(&b'\n')).count() > records.len()
    }

    /// Whether nothing but cells stands beside the boards, so that each line could be a row of a grid.
    pub fn could_be_grid(&self, request: &Request<'_>) -> bool {
        let is_cells =
            |row: &[Traits]| row.len() == 1 || row.iter().all(|next| next.is(request.alphabet.cells));
        !request.names_columns() && request.header_line().is_none() && self.rows.sheet.rows().all(is_cells)
    }

    /// Where the first row with a board starts.
    pub fn first_board(&self) -> usize {
        let records = &self.rows.records;
        records.get(self.rows.sheet.rows_above_boards()).or(records.first()).map_or(0, |row| row.offset)
    }

    pub fn into_reading(self, sample: &Sample<'a, '_>, request: &Request<'_>) -> Result<Inferred, Refusal> {
        let (Self { rows, titles, found, .. }, dialect) = (&self, self.rows.dialect);
        let (Place { columns, side }, sheet) = (&found.places[0], &rows.sheet);
        let boards = &sheet.boards_in(columns, *side);
        let records: Vec<_> = boards.iter().map(|&(row, _)| rows.records[row]).collect();
        let layout = TableLayout {
            dialect,
            comment_signs: sample.comment_signs.to_vec(),
            has_named_columns: request.names_columns(),
            habits: habits(sheet, columns, boards, titles.list.len(), sample.is_full),
            top: Top::default(),
        };
        let reader = RowReader::new(layout, &request.alphabet, *side, columns);
        let survey = Survey { rows: &reader, known: &rows.known, shift: self.shift, boards: &records };
        let has_top = request.options.header != Some(HeaderLine::None);
        let (top, header, first_game) = if has_top { survey.top(sample) } else { Default::default() };
        if header.is_some() && header != self.header && rows.known.header.is_none() {
            let rows = Divided { known: Known { header, ..self.rows.known }, ..self.rows };
            return rows
                .under(header, sample, request)
                .ok_or(Refusal::NoBoard)?
                .into_reading(sample, request);
        }

        let first = records.first().map_or(self.first_board(), |row| row.offset);
        let (at, texts) = (&|message| sample.fault(first, message), &|row, column| rows.text(row, column));
        if reader.layout.habits.writes_blanks && sample.lost_blank_rows() {
            let message = "expected a first board, found megabytes of blank rows that may be empty boards";
            let hint = "move a board that is not empty to the top, or write empty cells as dots";
            return Err(at(message.into()).with_hint(hint).into());
        }
        let shown = header.map(|_| titles.list.clone()).unwrap_or_default();
        let top = Top { header_width: shown.len(), is_named: request.header_line().is_some(), ..top };
        let layout = Layout::Table(TableLayout { top, ..reader.layout.clone() });
        let structure = Structure::Table { style: style(dialect, &records), titles: shown };
        let evidence = Evidence { found, titles, sheet, boards, texts, at, spell: &Columns::to_string };
        let mut inferred = request.choose(layout, structure, evidence)?;
        inferred.doubts.extend(header_doubts(header, &reader, sample, request.options));
        let games = rows.records.iter().filter(|row| row.offset >= first_game).count();
        inferred.other_rows = games.saturating_sub(records.len());
        inferred.records = records.iter().map(Record::range).collect();
        Ok(inferred)
    }
}

pub fn style(Dialect { separator, is_arff }: Dialect, boards: &[Record<'_>]) -> TableStyle {
    let separator = match separator {
        Separator::Byte(byte) => byte,
        Separator::Spaces => b' ',
        Separator::None => b',',
    };
    let is_framed = separator == b'|' && boards.iter().all(|row| matches!(row.text, [b'|', .., b'|']));
    TableStyle { separator, is_framed, is_arff }
}

fn header_doubts(
    header: Option<Record<'_>>,
    rows: &RowReader,
    sample: &Sample<'_, '_>,
    options: &Options,
) -> Vec<Fault> {
    let (named, in_file, mut doubts) = (&rows.in_reading_order, &rows.columns, Vec::new());
    let at = |message| sample.fault(header.map_or(0, |header| header.offset), message);
    if named != in_file && !rows.layout.has_named_columns {
        let message = "the cells' columns are out of order, and are put in place by their titles";
        let hint =
            format!("to silence this, pass --columns {named}; for the file's order, --columns {in_file}");
        doubts.push(at(message).with_hint(&*hint));
    }
    if options.header.is_none() && header.is_some_and(|header| has_own_symbols(rows, header.text)) {
        let message = "this line is taken for the header, but could be a board in other symbols";
        doubts.push(at(message).with_hint("name the header's line with --header"));
    }
    doubts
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
    fn spans_lines_is_not_outvoted_by_its_lines() {
        let options = Options { win_length: Some(3), ..Options::default() };
        assert_with(
            &options,
            &format!("1,\"{}\"\n", ["XO......."; 9].join("\n")),
            "--separator , --header none --columns 2",
        );
    }

    #[test]
    fn names_that_are_not_over_their_cells_move_nothing() {
        assert_infers("||c1||c2||c3||c4||c5||c6||c7||c8||c9||\n|x|x|x|o|o|b|b|b|b|\n", "| --columns 2-10");
    }

    #[test]
    fn the_header_is_settled_below_rows_of_another_layout() {
        let table = "XO.......\nc1,c0,c2,c3,c4,c5,c6,c7,c8\n".to_owned() + &"x,o,b,b,b,b,b,b,b\n".repeat(3);
        assert_infers(&table, "--columns 2,1,3-9; doubt");
    }
}
