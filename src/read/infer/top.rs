//! Tells the titles and the header above a table's first board from damaged boards.

use std::collections::HashSet;

use super::sample::Sample;
use super::titles::Titles;
use crate::read::dataset::{Census, Rest, TextEnd, Traits, is_rule, trim};
use crate::read::reading::{Role, Separator};
use crate::read::table::{Doubt, RowReader, Ruling};
use crate::text::without_line_end;

/// Besides the header, this many table-shaped lines may be skipped. More are rows in another alphabet.
const MAX_SKIPPED: usize = 3;

/// A record of the sample, without its line end.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub offset: usize,
    pub text: &'a [u8],
}

/// The sample's records. A comment is always one line.
pub fn records<'a>(
    sample: &Sample<'a, '_>,
    (separator, width): (Separator, Option<usize>),
    comment_signs: &[u8],
) -> impl Iterator<Item = Record<'a>> {
    let (text, mut offset) = (sample.text, 0);
    std::iter::from_fn(move || {
        let rest = Rest { text: &text[offset..], before: &[], ending: TextEnd::Input };
        let is_comment = comment_signs.contains(rest.text.first()?);
        let length = if is_comment { rest.line_end(0) } else { separator.record(rest, width) }?;
        offset += length;
        Some(Record { offset: offset - length, text: without_line_end(&rest.text[..length]) })
    })
}

pub fn titles_of(separator: Separator, record: &[u8]) -> Titles {
    let title = |text| String::from_utf8_lossy(trim(text)).replace("\"\"", "\"");
    Titles(separator.split(record).map(|(field, _)| title(field.text)).collect())
}

pub fn different_titles(titles: &Titles) -> usize {
    titles.0.iter().filter(|title| !title.is_empty()).collect::<HashSet<_>>().len()
}

/// The titles in a comment, as `numpy.savetxt` writes its header, if it has one for each column.
pub fn commented_titles(separator: Separator, comment: &[u8], width: usize) -> Option<Titles> {
    let text = trim(comment.strip_prefix(b"#")?);
    let readings = [text, comment].map(|text| titles_of(separator, text));
    let is_prose = separator == Separator::None && text.contains(&b' ');
    readings
        .into_iter()
        .find(|titles| titles.0.len() == width && different_titles(titles) == width && !is_prose)
}

/// The lines above the first board that are no games, with their offsets.
#[derive(Default)]
pub struct Top {
    pub roles: Vec<(usize, Role)>,
    pub first_game: usize,
}

impl Top {
    /// `shift` is 1 if the header lacks a title for the first column, as R writes it.
    pub fn survey(
        layout: &RowReader,
        sample: &Sample<'_, '_>,
        shift: usize,
        writes_dashes: &dyn Fn() -> bool,
    ) -> Self {
        let mut reader = layout.reader();
        let mut top = Self { roles: Vec::new(), first_game: sample.text.len() };
        // The table-shaped lines with their different titles; and rows without cells that may be games.
        let (mut shaped, mut empty_rows, mut comment) = (Vec::new(), Vec::new(), None);
        let mut follows_title = false;
        for record in records(sample, (layout.separator, Some(layout.habits.width)), &layout.comment_signs) {
            let (class, _) = layout.classify(record.text, &mut reader);
            let (census, Record { offset, text }) = (&reader.census, record);
            let fits = || layout.is_like_neighbours(text, |_| false);
            let could_be_row = || matches!(class, Ruling::Game(_)) && writes_dashes() && fits();
            let is_ruled = is_rule(text) && (follows_title || !census.is_board()) && !could_be_row();
            let titles_before = top.roles.len() + shaped.len();
            match class {
                _ if is_ruled => {
                    top.roles.push((offset, if follows_title { Role::Rule } else { Role::Title }))
                }
                _ if text.eq_ignore_ascii_case(b"@data") => top.roles.push((offset, Role::ArffData)),
                _ if layout.is_comment(text) && !is_damaged(layout, census, text) => comment = Some(record),
                Ruling::Skipped(Some(Doubt::NO_CELLS)) if !fits() => top.roles.push((offset, Role::Title)),
                Ruling::Skipped(None) => {}
                Ruling::Game(_) | Ruling::Skipped(_) if census.written == 0 && !census.is_structured => {
                    empty_rows.push(offset)
                }
                Ruling::Skipped(_) => {}
                Ruling::Invalid(_) if !is_damaged_row(layout, census, text) => {
                    let titles = titles_of(layout.separator, text);
                    // R leaves the column of row names out of its header, which then lies one to the left.
                    let covers = |shift| {
                        layout.columns.clone().all(|column| titles.has_title(column.wrapping_sub(shift)))
                    };
                    if covers(shift) || covers(1) && !layout.is_one_field() {
                        shaped.push((different_titles(&titles), offset));
                    } else {
                        top.roles.push((offset, Role::Title));
                    }
                    top.roles.extend(empty_rows.drain(..).map(|offset| (offset, Role::Title)));
                }
                Ruling::Game(_) | Ruling::Invalid(_) => {
                    top.first_game = offset;
                    break;
                }
            }
            follows_title = top.roles.len() + shaped.len() > titles_before && !is_ruled;
        }

        let is_commented_header = |comment: &Record<'_>| {
            commented_titles(layout.separator, comment.text, layout.habits.width).is_some()
        };
        let header = shaped.iter().max().map(|&(_, offset)| offset);
        let header = header.or(comment.filter(is_commented_header).map(|comment| comment.offset));
        // Titles stand above the header. A line below it may be a damaged row, so it is mentioned.
        for (offset, role) in &mut top.roles {
            if *role == Role::Title && header.is_some_and(|header| header < *offset) {
                *role = Role::Other;
            }
        }
        let others = shaped.iter().map(|&(_, offset)| offset).filter(|&offset| Some(offset) != header);
        if shaped.len() <= 1 + MAX_SKIPPED {
            top.roles.extend(others.map(|offset| (offset, Role::Other)));
        }
        top.roles.extend(header.map(|offset| (offset, Role::Header)));
        top.roles.sort_by_key(|&(offset, _)| offset);
        top
    }
}

/// Whether a record that is no valid board was meant as one.
fn is_damaged_row(layout: &RowReader, census: &Census, record: &[u8]) -> bool {
    let mut fields = layout.separator.split(record);
    let board: Vec<_> = fields.by_ref().skip(layout.columns.start).take(layout.columns.len()).collect();
    let is_missing = |text| {
        [&b"NA"[..], b"N/A", b"NaN", b"null", b"None"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(trim(text)))
    };
    fields.by_ref().for_each(drop);
    is_damaged(layout, census, record)
        || fields.unclosed.is_some()
        || !board.is_empty() && board.iter().all(|(field, _)| is_missing(field.text))
        || layout.is_one_field()
            && board.iter().any(|(field, _)| has_one_strange_symbol(layout, census, field.text))
        || layout.has_other_separator(record)
        || is_numbered_like_boards(layout, record)
}

/// The signs that the board's place itself gives.
fn is_damaged(layout: &RowReader, census: &Census, record: &[u8]) -> bool {
    let cells = layout.side * layout.side;
    let is_mostly_written = 2 * census.written > cells;
    // One letter alone is more likely a title, such as `x`, unless blank cells were trimmed off.
    let may_be_trimmed = || layout.habits.writes_blanks && layout.is_like_neighbours(record, |_| false);
    let is_too_short =
        layout.is_one_field() && census.strange == 0 && (census.written > 1 || may_be_trimmed());
    // Where empty cells are blank, a board with a typo can have few written cells.
    let has_board_size = !layout.is_one_field() || census.cells == cells && census.blank > 2;
    let is_sparse_with_typo = has_board_size && census.marks > 0 && census.strange <= census.written;
    is_mostly_written || is_too_short && census.written > 0 || is_sparse_with_typo
}

/// `0X0X0X0X0` has the size of a board, and only one character that is no cell. A word has more.
fn has_one_strange_symbol(layout: &RowReader, census: &Census, board: &[u8]) -> bool {
    let mut strange =
        board.iter().filter(|&&byte| !layout.alphabet.kind(&[byte]).is(Traits::WRITTEN | Traits::BLANK));
    census.cells == layout.side * layout.side
        && strange.next().is_some_and(|first| strange.all(|other| other == first))
}

/// A header has a name above a column of numbers, so `1,?` is a row whose board is damaged.
fn is_numbered_like_boards(layout: &RowReader, record: &[u8]) -> bool {
    let numbers: Vec<_> =
        titles_of(layout.separator, record).0.iter().map(|title| title.parse::<u32>().ok()).collect();
    // Columns that have no names are numbered, by pandas for one.
    let counts_from = |first: u32| numbers.iter().zip(first..).all(|(&number, at)| number == Some(at));
    let is_counting = numbers.len() > 1 && (counts_from(0) || counts_from(1));
    let has_numbers = layout
        .habits
        .others
        .iter()
        .any(|usual| usual.is(Traits::NUMBER) && !usual.is(Traits::TEXT | Traits::BLANK));
    has_numbers && layout.is_like_neighbours(record, |_| false) && !is_counting
}
