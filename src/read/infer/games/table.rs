//! Works out the reading of a table of games: each separator gives one candidate, and the best is taken.

use super::header::lacks_first_title;
use super::{Found, few_moves, reader, reader_for, unknown_column};
use crate::batch::Structure;
use crate::error::Fault;
use crate::options::{Options, Separator};
use crate::read::dataset::{Dialect, Habits, Layout, SEPARATORS, TableLayout, is_rule};
use crate::read::infer::habits::middle;
use crate::read::infer::header::{Known, arff_titles, titles_of};
use crate::read::infer::request::{Inferred, Refusal, Request};
use crate::read::infer::sample::{Record, Sample, is_bare};
use crate::read::infer::sheet::MAX_COLUMNS;
use crate::read::infer::table::style;
use crate::read::infer::titles::{Titles, Unknown};
use crate::read::moves::{are_named_alike, left_out};
use crate::read::table::GameRows;
use crate::text::plural;

/// How many lines are searched for the titles that `--moves` names.
const HEADER_LINES: usize = 32;

/// How many rows each separator is tried on.
const TRIED_ROWS: usize = 100;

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

pub struct Candidate<'a> {
    pub parser: GameRows,
    pub header: Option<Record<'a>>,
    /// The line of dashes under the header.
    pub rule: Option<Record<'a>>,
    pub titles: Vec<String>,
    /// The records below those, but for comments and empty rows.
    pub rows: Vec<Record<'a>>,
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
    // Another separator may give as many columns as are asked for, with no lists in them.
    let is_chance = |(best, rank): &(Candidate<'_>, Rank)| {
        unknown.is_some() && best.parser.dialect.separator == Separator::Spaces && !rank.has_several_moves
    };
    match (best.filter(|best| !is_chance(best)), unknown) {
        (Some((best, _)), _) => best.into_reading(sample, request),
        (None, Some(unknown)) => {
            Err(unknown_column(unknown, &|message| sample.fault(sample.from, message)).into())
        }
        (None, None) => Err(Refusal::NoBoard),
    }
}

/// The sample's records, less empty rows and code fences.
pub fn records<'a>(sample: &Sample<'a, '_>, dialect: Dialect) -> impl Iterator<Item = Record<'a>> {
    sample.records(dialect, None).filter(|record| !is_bare(record.text) && !record.text.starts_with(b"```"))
}

/// Excel may write `sep=;` above the header.
fn may_be_row(line: &Record<'_>, sample: &Sample<'_, '_>) -> bool {
    !sample.is_comment(line.text) && line.text.strip_prefix(b"sep=").is_none_or(|rest| rest.len() != 1)
}

/// Whether `--moves` gives its columns by their numbers, and so needs no header.
fn are_numbers(names: &str) -> bool {
    Titles::new(Vec::new()).run(names, MAX_COLUMNS).is_ok()
}

fn usual_width(dialect: Dialect, rows: &[Record<'_>]) -> usize {
    middle(rows.iter().map(|row| dialect.split(row.text).count())).map_or(0, |[_, wide]| wide)
}

fn titles_in(header: Record<'_>, sample: &Sample<'_, '_>, dialect: Dialect) -> Vec<String> {
    if dialect.is_arff {
        return arff_titles(&sample.text[..header.offset]);
    }
    // A tab at the start stays: pandas leaves the title of its index blank.
    let uncommented = header.text.strip_prefix(b"# ").or(header.text.strip_prefix(b"#"));
    titles_of(dialect, uncommented.unwrap_or(header.text))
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
        let first = records(sample, dialect).find(|line| may_be_row(line, sample));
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
            may_be_row(row, sample) && header.is_none_or(|header| row.offset > header.offset)
        };
        let mut rows: Vec<_> = records(sample, dialect).filter(is_row).collect();
        // With commas, a row of dashes is a game that is all padding.
        let has_rule = header.is_some()
            && rows.first().is_some_and(|row| is_rule(row.text) && !row.text.contains(&b','));
        let rule = has_rule.then(|| rows.remove(0));
        let mut titles = header.map(|header| titles_in(header, sample, dialect)).unwrap_or_default();
        let has_row_names = header.is_some_and(|header| lacks_first_title(dialect, header, &titles, &rows));
        titles.splice(0..0, has_row_names.then(String::new));

        let columns = Titles::new(titles.clone()).run(names, MAX_COLUMNS)?;
        // Games of different lengths may make rows of different lengths, and none need fill the run.
        let needed = columns.0[0].start + 1;
        let widest = rows.iter().map(|row| dialect.split(row.text).count()).fold(titles.len(), usize::max);
        if needed > widest && widest > 0 {
            return Err((
                format!("expected moves in column {needed}, found {}", plural(widest as u64, "column")),
                "columns count from 1".into(),
            ));
        }
        let usual = if header.is_some() { titles.len() } else { usual_width(dialect, &rows) };
        let mut parser =
            GameRows { dialect, width: usual.max(columns.end()), columns, reader: reader(options, false) };
        parser.reader =
            reader_for(options, parser.columns.len() > 1, rows.iter().map(|row| parser.fields(row.text)));
        Ok(Self { parser, header, rule, titles, rows })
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

    fn into_reading(self, sample: &Sample<'a, '_>, request: &Request<'_>) -> Result<Inferred, Refusal> {
        let first = *self.rows.first().ok_or(Refusal::NoBoard)?;
        let is_header_guessed =
            request.options.header.is_none() && request.options.moves.as_deref().is_some_and(are_numbers);
        let doubt =
            self.doubt_about_header(self.header.unwrap_or(first), sample).filter(|_| is_header_guessed);
        let doubts = doubt.into_iter().chain(self.doubt_about_run(first, sample));
        let few_moves =
            few_moves(self.parser.reader, self.rows.iter().map(|row| self.parser.fields(row.text)));
        let top = self.top(sample, request.header_line().is_some());
        let Self { parser: GameRows { dialect, columns, width, reader }, titles, rows, .. } = self;
        let layout = Layout::Table(TableLayout {
            dialect,
            comment_signs: sample.comment_signs.to_vec(),
            has_named_columns: true,
            habits: Habits {
                width,
                padded_width: width.max(usual_width(dialect, &rows)),
                ..Habits::default()
            },
            top,
        });
        // `append` could add no field to a line such as `4,0,8`.
        let has_bare_commas = dialect.separator == Separator::None
            && rows.iter().any(|row| row.text.contains(&b',') && row.text[0] != b'"');
        let structure = if has_bare_commas {
            Structure::MoveLines
        } else {
            Structure::Table { style: style(dialect, &rows), titles: titles.clone() }
        };
        let (titles, records) = (Titles::new(titles), rows.iter().map(Record::range).collect());
        let text = |row: &Record<'_>, column| {
            dialect.split(row.text).nth(column).map_or(Vec::new(), |(field, _)| field.text.to_vec())
        };
        let mut inferred = Found { layout, structure, titles, columns, width, reader, few_moves, records }
            .into_reading(
                request,
                &|column| rows.iter().map(|row| text(row, column)).collect(),
                &|message| sample.fault(first.offset, message),
            )?;
        inferred.doubts.extend(doubts);
        Ok(inferred)
    }

    /// Whether a column that is left out is titled like the moves' own, as `m5` is beside `--moves m1..m4`.
    fn doubt_about_run(&self, first: Record<'_>, sample: &Sample<'_, '_>) -> Option<Fault> {
        let GameRows { columns, reader, .. } = &self.parser;
        let own = self.titles.get(columns.0[0].start).filter(|_| reader.is_run)?;
        let mut others = self.titles.iter().enumerate().filter(|&(column, _)| !columns.contains(column));
        let (_, title) = others.find(|(_, title)| are_named_alike(own, title))?;
        Some(left_out(title, |message| sample.fault(first.offset, message)))
    }
}

#[cfg(test)]
mod tests {
    use crate::read::infer::games::tests::{assert_aligned, assert_moves};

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
    fn titles_are_looked_for_below_captions_and_in_comments() {
        assert_moves("moves", "Week 3\nid,moves\n1,4 0\n", "--header 2 ");
        assert_moves("m1..m2", "# m1 m2\n4 0\n", "--separator space --header 1 ");
        assert_moves("mvs", "id,moves\n1,4 0\n", "the columns are `id`, `moves`");
    }

    #[test]
    fn titles_in_keeps_a_blank_first_title() {
        assert_aligned("m1..m6", "\tm1\tm2\tm3\tm4\tm5\tm6\n7\t0\t3\t1\t4\t2\t\n");
        assert_aligned("moves", "#\tmoves\n7\t0 3 1 4 2\n");
    }

    #[test]
    fn may_be_row_but_not_excels_separator() {
        assert_moves("2", "sep=;\nid;moves\n1;0,3,1\n", "--separator ; --header 2 ");
    }
}
