//! Works out the separator and the header of a table of games: each separator gives one candidate.

use super::{Found, counts_up, reader, reader_for, unknown_column};
use crate::batch::Structure;
use crate::error::Fault;
use crate::missing::is_missing;
use crate::options::{Options, Separator};
use crate::read::dataset::{
    Dialect, Field, Habits, Layout, SEPARATORS, TableLayout, Top, TopLine, is_rule, trim,
};
use crate::read::infer::habits::middle;
use crate::read::infer::header::{Known, arff_titles, titles_of};
use crate::read::infer::request::{Inferred, Refusal, Request};
use crate::read::infer::sample::{Record, Sample, is_bare};
use crate::read::infer::sheet::MAX_COLUMNS;
use crate::read::infer::table::style;
use crate::read::infer::titles::{Titles, Unknown};
use crate::read::moves::{counted_from, cut_short, stem_and_counter};
use crate::read::numbers::integer;
use crate::read::table::GameRows;
use crate::rules::Replay;
use crate::text::plural;

/// How many lines are searched for the titles that `--moves` names.
const HEADER_LINES: usize = 32;

/// How many rows each separator is tried on.
const TRIED_ROWS: usize = 100;

/// `0,1,2,3,4,5,6` is a whole game of tic-tac-toe. A longer row that counts up is far more likely a header.
const LONGEST_COUNTING_GAME: usize = 7;

/// How well a separator fits, the weightiest sign first. One damaged row changes none of them by much.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Rank {
    /// The lists' own divider would leave a single move in each field.
    has_several_moves: bool,
    fits_most_rows: bool,
    /// With no separator, `0 3 1,1` would be four moves.
    is_visible: bool,
    moves: usize,
}

struct Candidate<'a> {
    parser: GameRows,
    header: Option<Record<'a>>,
    /// The line of dashes under the header.
    rule: Option<Record<'a>>,
    titles: Vec<String>,
    /// The records below those, but for comments and empty rows.
    rows: Vec<Record<'a>>,
}

pub fn infer(sample: &Sample<'_, '_>, names: &str, request: &Request<'_>) -> Result<Inferred, Refusal> {
    let occurs =
        |separator: &Separator| !matches!(*separator, Separator::Byte(byte) if !sample.text.contains(&byte));
    let separators = request
        .options
        .separator
        .map_or_else(|| SEPARATORS.into_iter().filter(occurs).collect(), |named| vec![named]);
    let (mut best, mut unknown) = (None::<(Candidate<'_>, _)>, None);
    for separator in separators {
        match Candidate::new(separator, sample, names, request.options) {
            Ok(candidate) => {
                let rank = candidate.rank();
                best = best.filter(|(_, best)| *best >= rank).or(Some((candidate, rank)));
            }
            Err(error) => unknown = unknown.or(Some(error)),
        }
    }
    match (best, unknown) {
        (Some((best, _)), _) => best.into_reading(sample, request),
        (None, Some(unknown)) => {
            Err(unknown_column(unknown, &|message| sample.fault(sample.from, message)).into())
        }
        (None, None) => Err(Refusal::NoBoard),
    }
}

/// The sample's records, less empty rows and code fences.
fn records<'a>(sample: &Sample<'a, '_>, dialect: Dialect) -> impl Iterator<Item = Record<'a>> {
    sample.records(dialect, None).filter(|record| !is_bare(record.text) && !record.text.starts_with(b"```"))
}

/// Whether `--moves` gives its columns by their numbers, and so needs no header.
fn are_numbers(names: &str) -> bool {
    Titles::new(Vec::new()).run(names, MAX_COLUMNS).is_ok()
}

fn titles_in(header: Record<'_>, sample: &Sample<'_, '_>, dialect: Dialect) -> Vec<String> {
    if dialect.is_arff {
        return arff_titles(&sample.text[..header.offset]);
    }
    titles_of(dialect, trim(header.text.strip_prefix(b"#").unwrap_or(header.text)))
}

impl<'a> Candidate<'a> {
    fn new(
        separator: Separator,
        sample: &Sample<'a, '_>,
        names: &str,
        options: &Options,
    ) -> Result<Self, Unknown> {
        let known = Known::new(sample, separator, options.header);
        let dialect = Dialect { separator, is_arff: known.is_arff };
        let under = |header| Self::under(header, dialect, sample, names, options);
        let has_names = |titles| Titles::new(titles).run(names, MAX_COLUMNS).is_ok();
        let first = records(sample, dialect).find(|line| !sample.is_comment(line.text));
        if known.header.is_some() || options.header.is_some() {
            under(known.header)
        } else if are_numbers(names) {
            under(None).and_then(|bare| if bare.starts_with_header() { under(first) } else { Ok(bare) })
        } else {
            // If no line has the titles, those of the first are listed in the refusal.
            let mut lines = records(sample, dialect).take(HEADER_LINES);
            under(lines.find(|&line| has_names(titles_in(line, sample, dialect))).or(first))
        }
    }

    fn under(
        header: Option<Record<'a>>,
        dialect: Dialect,
        sample: &Sample<'a, '_>,
        names: &str,
        options: &Options,
    ) -> Result<Self, Unknown> {
        let is_row = |row: &Record<'_>| {
            !sample.is_comment(row.text) && header.is_none_or(|header| row.offset > header.offset)
        };
        let mut rows: Vec<_> = records(sample, dialect).filter(is_row).collect();
        // With commas, a row of dashes is a game that is all padding.
        let has_rule = header.is_some()
            && rows.first().is_some_and(|row| is_rule(row.text) && !row.text.contains(&b','));
        let rule = has_rule.then(|| rows.remove(0));
        let mut titles = header.map(|header| titles_in(header, sample, dialect)).unwrap_or_default();
        titles.splice(0..0, lacks_first_title(dialect, titles.len(), &rows).then(String::new));

        let columns = Titles::new(titles.clone()).run(names, MAX_COLUMNS)?;
        let widths = rows.iter().map(|row| dialect.split(row.text).count());
        // Games of different lengths may make rows of different lengths, and none need fill the run.
        let (needed, widest) = (columns.0[0].start + 1, widths.clone().fold(titles.len(), usize::max));
        if needed > widest && widest > 0 {
            return Err((
                format!("expected moves in column {needed}, found {}", plural(widest as u64, "column")),
                "columns count from 1".into(),
            ));
        }
        let usual = if header.is_some() { titles.len() } else { middle(widths).map_or(0, |[_, wide]| wide) };
        let mut parser =
            GameRows { dialect, width: usual.max(columns.end()), columns, reader: reader(options, false) };
        parser.reader =
            reader_for(options, parser.columns.len() > 1, rows.iter().map(|row| parser.fields(row.text)));
        Ok(Self { parser, header, rule, titles, rows })
    }

    /// Whether the first row has titles in the moves' place, and no other field that makes it a damaged game.
    fn starts_with_header(&self) -> bool {
        let (Some(first), parser) = (self.rows.first(), &self.parser) else { return false };
        if self.counts_columns(first.text) {
            let is_legal = parser
                .reader
                .replay(
                    parser.fields(first.text),
                    &mut Replay::new(parser.reader.variant, parser.reader.first),
                )
                .is_ok();
            return !is_legal || !(2..=LONGEST_COUNTING_GAME).contains(&parser.columns.len());
        }
        let is_title = |(field, _): (Field<'_>, _)| {
            let has_digit_inside = trim(field.text)
                .iter()
                .rev()
                .skip_while(|byte| !byte.is_ascii_alphabetic())
                .any(u8::is_ascii_digit);
            trim(field.text).first().is_some_and(|first| !first.is_ascii_digit())
                && !is_missing(field.text)
                && !has_digit_inside
        };
        // `7`, or `g1` above `g2`.
        let is_value = |((field, _), (below, _)): ((Field<'_>, _), (Field<'_>, _))| {
            let [text, below] = [field, below].map(|field| String::from_utf8_lossy(trim(field.text)));
            let (stem, counter) = stem_and_counter(&text);
            !counter.is_empty()
                && (stem.is_empty() || self.rows.len() > 1 && stem == stem_and_counter(&below).0)
        };
        let second = self.rows.get(1).unwrap_or(first);
        parser.reader.glance(parser.fields(first.text)).is_other_text()
            && parser.fields(first.text).all(is_title)
            && !parser.dialect.split(first.text).zip(parser.dialect.split(second.text)).any(is_value)
    }

    /// Whether a row's fields count up over the run of moves; or beside a list, from 0 over the whole row, as pandas
    /// writes them for columns that have no names.
    fn counts_columns(&self, row: &[u8]) -> bool {
        let GameRows { dialect, ref columns, .. } = self.parser;
        if columns.len() > 1 {
            let texts = self.parser.fields(row).map(|(field, _)| field.text);
            return columns.len() > 2 && texts.clone().count() == columns.len() && counts_up(texts);
        }
        let texts = dialect.split(row).map(|(field, _)| field.text).skip_while(|text| text.is_empty());
        texts.clone().next() == Some(b"0")
            && texts.clone().all(|text| text.len() == 1)
            && counts_up(texts)
            && self.rows.len() + self.header.iter().count() > 1
    }

    fn rank(&self) -> Rank {
        let GameRows { dialect, width, reader, .. } = self.parser;
        let tried = &self.rows[..self.rows.len().min(TRIED_ROWS)];
        let rows = tried.iter().filter(|row| reader.is_run || dialect.split(row.text).count() == width);
        let lists: Vec<_> = rows
            .map(|row| reader.glance(self.parser.fields(row.text)))
            .filter(|glance| glance.is_list)
            .collect();
        Rank {
            has_several_moves: lists.iter().any(|list| list.moves > 1),
            fits_most_rows: 2 * lists.len() >= tried.len(),
            is_visible: matches!(dialect.separator, Separator::Byte(_)),
            moves: lists.iter().map(|list| list.moves).sum(),
        }
    }

    /// A line above the header is a title, unless it holds a game.
    fn top(&self, sample: &Sample<'a, '_>, is_named: bool) -> Top {
        let Some(header) = self.header else { return Top::default() };
        let above = records(sample, self.parser.dialect).take_while(|line| line.offset < header.offset);
        let (games, titles): (Vec<_>, Vec<_>) = above.partition(|line| self.parser.is_whole_row(line.text));
        let lines = titles.into_iter().map(|line| (line, TopLine::Title)).chain([(header, TopLine::Header)]);
        let lines = lines.chain(self.rule.map(|rule| (rule, TopLine::Rule)));
        Top {
            lines: sample
                .line_numbers(lines.clone().map(|(line, _)| line.offset))
                .zip(lines.map(|(_, role)| role))
                .collect(),
            header: Some((sample.line_number(header.offset), header.text.to_vec())),
            header_width: self.titles.len(),
            is_named,
            has_game_above_header: !games.is_empty(),
        }
    }

    fn into_reading(self, sample: &Sample<'a, '_>, request: &Request<'_>) -> Result<Inferred, Refusal> {
        let first = *self.rows.first().ok_or(Refusal::NoBoard)?;
        let is_header_guessed =
            request.options.header.is_none() && request.options.moves.as_deref().is_some_and(are_numbers);
        let doubt =
            self.doubt_about_header(self.header.unwrap_or(first), sample).filter(|_| is_header_guessed);
        let doubts = doubt.into_iter().chain(self.doubt_about_run(first, sample));
        let top = self.top(sample, request.header_line().is_some());
        let Self { parser: GameRows { dialect, columns, width, reader }, titles, rows, .. } = self;
        let layout = Layout::Table(TableLayout {
            dialect,
            comment_signs: sample.comment_signs.to_vec(),
            has_named_columns: true,
            habits: Habits { width, padded_width: width, ..Habits::default() },
            top,
        });
        let structure = Structure::Table { style: style(dialect, &rows), titles: titles.clone() };
        let (titles, records) = (Titles::new(titles), rows.iter().map(Record::range).collect());
        let text = |row: &Record<'_>, column| {
            dialect.split(row.text).nth(column).map_or(Vec::new(), |(field, _)| field.text.to_vec())
        };
        let mut inferred = Found { layout, structure, titles, columns, width, reader, records }
            .into_reading(
                request,
                &|column| rows.iter().map(|row| text(row, column)).collect(),
                &|message| sample.fault(first.offset, message),
            )?;
        inferred.doubts.extend(doubts);
        Ok(inferred)
    }

    /// Whether a column is titled like the next of the run, as `m5` is beside `--moves m1..m4`.
    fn doubt_about_run(&self, first: Record<'_>, sample: &Sample<'_, '_>) -> Option<Fault> {
        let last =
            self.titles.get(self.parser.columns.iter().last().filter(|_| self.parser.reader.is_run)?)?;
        // In a header of numbers, the next may be any column.
        let next = counted_from(last)
            .nth(1)
            .filter(|next| self.titles.contains(next) && !stem_and_counter(next).0.is_empty())?;
        Some(cut_short(&next, |message| sample.fault(self.header.unwrap_or(first).offset, message)))
    }

    fn doubt_about_header(&self, line: Record<'_>, sample: &Sample<'_, '_>) -> Option<Fault> {
        let is_unclear = self.counts_columns(line.text) && self.parser.is_whole_row(line.text);
        let (taken, other) =
            if self.header.is_some() { ("the header", "a game") } else { ("a game", "the header") };
        let hint = format!("say which with --header {} or --header none", sample.line_number(line.offset));
        is_unclear.then(|| {
            sample
                .fault(line.offset, format!("this line is taken for {taken}, but could be {other}"))
                .with_hint(&*hint)
        })
    }
}

/// Whether all rows start with a number that has no title, as R and pandas write them. One or two rows that
/// are not in R's quotes could as well hold a list that lacks its own.
fn lacks_first_title(dialect: Dialect, titles: usize, rows: &[Record<'_>]) -> bool {
    let is_numbered = |(row, number): (&Record<'_>, u128)| {
        let fields: Vec<_> =
            dialect.split(row.text).take(titles + 2).map(|(field, _)| trim(field.text)).collect();
        fields.len() == titles + 1 && integer(fields[0]) == Some(number) && !fields[titles].is_empty()
    };
    let is_sure = rows.len() > 2 || rows.first().is_some_and(|row| row.text.starts_with(b"\""));
    titles > 0 && is_sure && [0, 1].into_iter().any(|first| rows.iter().zip(first..).all(is_numbered))
}

#[cfg(test)]
mod tests {
    use crate::read::infer::games::tests::assert_moves;

    #[test]
    fn rank_tells_the_tables_separator_from_the_lists() {
        assert_moves("1", "0 3 1 4 2,1\n", "--separator , ");
        assert_moves("2", "1;0,3,1\n", "--separator ; ");
        assert_moves("1", "4,0,8\n", "--separator none ");
        assert_moves("1", "0 3 1\n", "--separator none ");
        assert_moves("2", "g1,0 3 1 4 2,x\ng2,0 3 q 4 2,x\n", "--separator , ");
        assert_moves("2", "1;0,3,1,4,2\n2;0,3,1,q,2\n", "--separator ; ");
        assert_moves("1", "0 3 1,1\n4,1\n4 0 8\n", "--separator , ");
        assert_moves("moves", "id moves\n1 b2a1\n", "--separator space ");
    }

    #[test]
    fn starts_with_header_but_not_with_a_damaged_game() {
        for (first, header) in
            [("id,moves", "1"), ("7,oops", "none"), ("ann,NA", "none"), ("ann,x4 y0", "none")]
        {
            assert_moves("2", &format!("{first}\n1,4 0\n"), &format!("--header {header} "));
        }
        assert_moves("2", "g1,ERROR\ng2,4 0\n", "--header none ");
        assert_moves("1-3", "m1,m2,m3\n4,0,8\n", "--header 1 --moves 1-3 --notation cell.");
    }

    #[test]
    fn counts_columns_is_doubted_either_way() {
        assert_moves("1-9", "0,1,2,3,4,5,6,7,8\n4,0,8,,,,,,\n", "doubt: this line is taken for the header");
        assert_moves("1-3", "0,1,2\n4,0,8\n", "doubt: this line is taken for a game");
        assert_moves("2", ",0\n0,\"[4, 0]\"\n", "doubt: this line is taken for the header");
    }

    #[test]
    fn titles_are_looked_for_below_captions_and_in_comments() {
        assert_moves("moves", "Week 3\nid,moves\n1,4 0\n", "--header 2 ");
        assert_moves("m1..m2", "# m1 m2\n4 0\n", "--separator space --header 1 ");
        assert_moves("mvs", "id,moves\n1,4 0\n", "the columns are `id`, `moves`");
    }

    #[test]
    fn lacks_first_title_as_r_writes_it() {
        let options = crate::Options { moves: Some("moves".into()), ..Default::default() };
        let mut output = Vec::new();
        crate::judge(&b"\"moves\"\n\"1\" \"0 3 1 4 2\"\n"[..], &mut output, &options).unwrap();
        assert_eq!(output, b"The winner is X.\n");
    }
}
