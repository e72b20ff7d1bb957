//! Tells the titles and the header above a table's first board from damaged boards.

use std::collections::HashSet;
use std::ops::Range;

use super::sample::{Record, Sample};
use crate::missing::is_missing;
use crate::options::Separator;
use crate::read::dataset::{Census, Dialect, Top, TopLine, Traits, is_rule, likeness, trim};
use crate::read::table::{NO_CELLS, RowReader, Ruling};
use crate::text::characters;

/// Besides the header, this many lines that could be one may be skipped. More are rows in another alphabet.
const MAX_SKIPPED: usize = 3;

pub fn titles_of(dialect: Dialect, record: &[u8]) -> Vec<String> {
    dialect
        .split(record)
        .map(|(field, _)| String::from_utf8_lossy(trim(field.text)).replace("\"\"", "\""))
        .collect()
}

/// Of several lines that could be the header, the last with the highest rank is.
pub fn header_rank(titles: &[String], width: usize) -> (bool, usize) {
    (
        titles.len().abs_diff(width) <= 1,
        titles.iter().filter(|title| !title.is_empty()).collect::<HashSet<_>>().len(),
    )
}

/// The titles in a comment, as `numpy.savetxt` writes its header, if it has one for each column.
pub fn commented_titles(dialect: Dialect, comment: &[u8], width: usize) -> Option<Vec<String>> {
    let text = trim(comment.strip_prefix(b"#")?);
    let is_prose = dialect.separator == Separator::None && text.contains(&b' ');
    let fits =
        |titles: &Vec<String>| titles.len() == width && header_rank(titles, width).1 == width && !is_prose;
    [text, comment].into_iter().map(|text| titles_of(dialect, text)).find(fits)
}

/// The line `@data`, if the sample starts as an ARFF file does.
pub fn arff_data<'a>(sample: &Sample<'a, '_>) -> Option<Record<'a>> {
    let mut lines =
        sample.lines().take_while(|line| matches!(line.text.trim_ascii(), [] | [b'@' | b'%' | b'#', ..]));
    lines.find(|line| line.text.trim_ascii().eq_ignore_ascii_case(b"@data"))
}

pub fn arff_titles(above_data: &[u8]) -> Vec<String> {
    let title = |line: &str| {
        let (_, rest) =
            line.trim().split_at_checked(10).filter(|(word, _)| word.eq_ignore_ascii_case("@attribute"))?;
        let quoted =
            ['\'', '"'].into_iter().find_map(|quote| rest.trim().strip_prefix(quote)?.split(quote).next());
        quoted.or(rest.split_whitespace().next()).map(str::to_owned)
    };
    String::from_utf8_lossy(above_data).lines().filter_map(title).collect()
}

/// Where the second and third line start, if they are Orange's: each column's type or values, and its role.
pub fn orange_types(sample: &Sample<'_, '_>) -> Option<Range<usize>> {
    const TYPES: [&str; 10] = ["", "d", "discrete", "c", "continuous", "s", "string", "text", "t", "time"];
    const ROLES: [&str; 9] = ["", "c", "class", "m", "meta", "i", "ignore", "w", "weight"];
    let [_, types, roles] = sample.lines().take(3).collect::<Vec<_>>().try_into().ok()?;
    let dialect = Dialect::csv(Separator::Byte(if types.text.contains(&b'\t') { b'\t' } else { b',' }));
    let is_type = |name: &String| TYPES.contains(&&**name) || name.contains(' ') && !name.contains("  ");
    let is_role = |words: &String| words.split(' ').all(|word| ROLES.contains(&word) || word.contains('='));
    let (names, words) = (titles_of(dialect, types.text), titles_of(dialect, roles.text));
    let is_orange = names.len() > 1
        && names.len() == words.len()
        && 2 * names.iter().filter(|name| !name.is_empty() && is_type(name)).count() > names.len();
    (is_orange && words.iter().all(is_role)).then_some(types.offset..roles.offset + 1)
}

/// Gives the lines above the first board their roles. Also returns the header, and where the games start.
///
/// The header may be `known` already. `shift` is 1 if it lacks a title for the first column.
pub fn survey<'a>(
    rows: &RowReader,
    sample: &Sample<'a, '_>,
    known: Option<Record<'a>>,
    (types, shift): (&Range<usize>, usize),
    writes_dashes: &dyn Fn() -> bool,
) -> (Top, Option<Record<'a>>, usize) {
    let (dialect, width, mut reader) = (rows.layout.dialect, rows.layout.habits.width, rows.board_reader());
    // `pending` rows have nothing in the board's place. They are titles only if another title follows.
    let (mut roles, mut headers, mut pending) = (Vec::new(), Vec::new(), Vec::<(Record<'_>, bool)>::new());
    let (mut comment, mut first_game, mut follows_title) = (None, usize::MAX, false);
    for record in sample.records(dialect, Some(width)) {
        let ((ruling, row), Record { offset, text }) = (rows.rule_on(record.text, &mut reader), record);
        let (census, fits) = (&reader.census, || rows.is_like_neighbours(text, |_| false));
        let is_blank = census.written + census.strange == 0 && !census.is_structured;
        let could_be_row = || {
            matches!(ruling, Ruling::Game(_)) && writes_dashes() && rows.is_like_neighbours(text, is_missing)
        };
        let is_ruled = is_rule(text) && (follows_title || !census.is_board()) && !could_be_row();
        let titles_before = roles.len() + headers.len();
        match ruling {
            _ if known.is_some_and(|header| header.offset == offset) => {
                headers.push(((true, usize::MAX), record))
            }
            _ if types.contains(&offset) => roles.push((offset, TopLine::Types)),
            _ if dialect.is_arff && headers.is_empty() => {
                roles.extend(text.trim_ascii().starts_with(b"@").then_some((offset, TopLine::Title)))
            }
            Ruling::Invalid(_) if dialect.is_arff => {
                first_game = offset;
                break;
            }
            _ if is_ruled => roles.push((offset, if follows_title { TopLine::Rule } else { TopLine::Title })),
            Ruling::PassedOver(None) if rows.is_comment(text) => comment = Some(record),
            Ruling::PassedOver(Some(NO_CELLS)) if !fits() => roles.push((offset, TopLine::Title)),
            Ruling::Game(_) | Ruling::PassedOver(Some(NO_CELLS)) if is_blank => pending.push((record, false)),
            Ruling::PassedOver(_) => {}
            // A row of another layout is an invalid game, but this table's header may still follow.
            Ruling::Invalid(_)
                if (row.width != width || !is_broken_board(rows, census, text)) && rows.holds_board(text) =>
            {
                first_game = first_game.min(offset)
            }
            Ruling::Invalid(_)
                if is_blank && row.width >= rows.span.end && fits() && row.unclosed_quote.is_none() =>
            {
                pending.push((record, true))
            }
            Ruling::Invalid(_)
                if row.unclosed_quote.is_none()
                    && !is_damaged_row(rows, census, text, !headers.is_empty()) =>
            {
                let titles = titles_of(dialect, text);
                let covers = |shift| {
                    rows.columns.iter().all(|column| {
                        titles.get(column.wrapping_sub(shift)).is_some_and(|title| !title.is_empty())
                    })
                };
                if covers(shift) || covers(1) && !rows.is_one_field() {
                    headers.push((header_rank(&titles, width), record));
                } else {
                    roles.push((
                        offset,
                        if has_own_symbols(rows, text) { TopLine::Doubtful } else { TopLine::Title },
                    ));
                }
                roles.extend(pending.drain(..).map(|(row, _)| (row.offset, TopLine::Title)));
            }
            Ruling::Game(_) | Ruling::Invalid(_) => {
                first_game = first_game.min(offset);
                break;
            }
        }
        follows_title = roles.len() + headers.len() > titles_before && !is_ruled;
    }

    let commented = comment.filter(|comment| commented_titles(dialect, comment.text, width).is_some());
    let header = headers.iter().max_by_key(|(rank, _)| rank).map(|&(_, header)| header).or(commented);
    // With no header, `Endgames,,,` could be a title as well as a row that has lost its board.
    let is_caption = |row: &Record<'_>| {
        header.is_none()
            && !is_numbered_like_boards(rows, row.text)
            && rows.fields(row.text, false).any(|field| !field.text.is_empty())
    };
    roles.extend(
        pending
            .iter()
            .filter(|(row, is_invalid)| *is_invalid && is_caption(row))
            .map(|(row, _)| (row.offset, TopLine::Doubtful)),
    );
    let others = headers
        .iter()
        .map(|(_, other)| other.offset)
        .filter(|&other| Some(other) != header.map(|header| header.offset));
    roles.extend(others.clone().map(|other| (other, TopLine::Doubtful)));
    // From the first game on, a line that is not the header is a game too.
    let first_game = others.filter(|_| headers.len() > 1 + MAX_SKIPPED).fold(first_game, usize::min);
    roles.retain(|&(offset, role)| offset < first_game || matches!(role, TopLine::Rule | TopLine::Types));
    // Titles stand above the header. A line below it may be a damaged row.
    let is_low_title = |line: &&mut (usize, TopLine)| {
        line.1 == TopLine::Title && header.is_some_and(|header| header.offset < line.0)
    };
    roles.iter_mut().filter(is_low_title).for_each(|(_, role)| *role = TopLine::Doubtful);
    roles.extend(header.map(|header| (header.offset, TopLine::Header)));
    roles.sort_by_key(|&(offset, _)| offset);

    let (mut line, mut counted) = (sample.line_number(0), 0);
    let mut number = |offset| {
        line += memchr::memchr_iter(b'\n', &sample.text[std::mem::replace(&mut counted, offset)..offset])
            .count() as u64;
        line
    };
    let top = Top {
        lines: roles.into_iter().map(|(offset, role)| (number(offset), role)).collect(),
        header: header.map(|header| (sample.line_number(header.offset), header.text.to_vec())),
        has_game_above_header: header.is_some_and(|header| first_game < header.offset),
        ..Top::default()
    };
    (top, header, first_game)
}

/// Whether a record that is no valid board was meant as one. Below a header, one cell is sign enough.
fn is_damaged_row(rows: &RowReader, census: &Census, record: &[u8], is_below_header: bool) -> bool {
    let board: Vec<_> = rows.fields(record, true).map(|field| field.text).collect();
    let is_word_for_missing = |text: &&[u8]| is_missing(text) && !trim(text).is_empty();
    is_broken_board(rows, census, record)
        || is_below_header && census.written > 0 && census.strange == 0
        || !board.is_empty() && board.iter().all(is_word_for_missing)
        || rows.is_one_field() && board.iter().any(|board| has_one_strange_symbol(rows, census, board))
        || is_numbered_like_boards(rows, record)
}

/// Whether the board's columns hold a broken board, such as `XO?XO.X..`, and not a title.
fn is_broken_board(rows: &RowReader, census: &Census, record: &[u8]) -> bool {
    let (size, is_one_field) = (rows.side * rows.side, rows.is_one_field());
    let characters = rows.fields(record, true).flat_map(|field| field.trimmed().characters()).take(size);
    let cells = if is_one_field && !census.is_structured {
        likeness(characters, &rows.alphabet).1
    } else {
        census.written + if is_one_field { census.blank } else { 0 }
    };
    // One letter alone is more likely a title, such as `x`, unless blank cells were trimmed off.
    let may_be_trimmed = || rows.layout.habits.writes_blanks && rows.is_like_neighbours(record, |_| false);
    let is_too_short = is_one_field
        && census.strange == 0
        && (census.written > 1 || census.written == 1 && may_be_trimmed());
    // Where empty cells are blank, a board with a typo can have few written cells.
    let has_board_size = !is_one_field || census.cells == size && census.blank > 2;
    2 * cells > size || is_too_short || has_board_size && census.marks > 0 && census.strange <= census.written
}

/// `0X0X0X0X0` has the size of a board, and only one character that is no cell. A word has more.
fn has_one_strange_symbol(rows: &RowReader, census: &Census, board: &[u8]) -> bool {
    let mut strange =
        board.iter().filter(|&&byte| !rows.alphabet.traits(&[byte]).is(Traits::WRITTEN | Traits::BLANK));
    census.cells == rows.side * rows.side
        && strange.next().is_some_and(|first| strange.all(|other| other == first))
}

/// Whether a line could be a board in another alphabet: as many characters or short fields, of two or three sorts.
pub fn has_own_symbols(rows: &RowReader, record: &[u8]) -> bool {
    let (size, fields) =
        (rows.side * rows.side, || rows.layout.dialect.split(record).map(|(field, _)| field.trimmed()));
    let are_few = |symbols: HashSet<&[u8]>| (2..=3).contains(&symbols.len());
    let short = || fields().map(|field| field.text).filter(|text| (1..=2).contains(&text.len()));
    fields().any(|field| {
        characters(field.text) == size && are_few(field.characters().map(|symbol| symbol.text).collect())
    }) || short().count() >= size && are_few(short().collect())
}

/// A header has a name above a column of numbers, so `1,?` is a row whose board is damaged.
fn is_numbered_like_boards(rows: &RowReader, record: &[u8]) -> bool {
    let numbers: Vec<_> =
        titles_of(rows.layout.dialect, record).iter().map(|title| title.parse::<u32>().ok()).collect();
    // Columns that have no names are numbered, by pandas for one.
    let counts_from = |first: u32| numbers.iter().zip(first..).all(|(&number, at)| number == Some(at));
    let is_counting = numbers.len() > 1 && (counts_from(0) || counts_from(1));
    let is_numeric = |usual: &Traits| usual.is(Traits::NUMBER) && !usual.is(Traits::TEXT | Traits::BLANK);
    rows.layout.habits.others.iter().any(is_numeric)
        && rows.is_like_neighbours(record, |_| false)
        && !is_counting
}

#[cfg(test)]
mod tests {
    use crate::read::infer::tests::assert_infers;

    #[track_caller]
    fn assert_header(first: &str, row: &str, header: &str) {
        assert_infers(&format!("{first}\n{row}\n{row}\n"), &format!("--header {header} --columns"));
    }

    #[test]
    fn header_rank_prefers_the_rows_width_then_different_titles() {
        assert_header("Results of the third week\nid board", "1 XO.......", "2");
        assert_header("id,board,score\nint,text,int", "1,XO.......,5", "1");
    }

    #[test]
    fn commented_titles_are_a_header_but_prose_is_not() {
        assert_header("# id board", "1 XO.......", "1");
        assert_header("# some boards", "XO.......", "none");
    }

    #[test]
    fn arff_data_is_the_header_whatever_its_attributes_list() {
        assert_header("@relation t\n@attribute 'a board' {XO.......}\n@DATA ", "XO.......", "3");
    }

    #[test]
    fn orange_types_are_no_rows() {
        let (titles, values) = ("tl\ttm\ttr\tml\tmm\tmr\tbl\tbm\tbr\ty", "x o b\t".repeat(9) + "p n");
        let row = "x\to\tb\tb\tb\tb\tb\tb\tb\tp";
        assert_infers(
            &format!("{titles}\n{values}\n{}class\n{row}\n", "\t".repeat(9)),
            "tab --header 1 --columns 1-9.",
        );
    }

    #[test]
    fn is_broken_board_but_not_a_title_with_many_cells_letters() {
        for (first, header) in
            [("XO?XO?XO1", "none"), ("XO.", "none"), ("x", "1"), ("next_move", "1"), ("board_before", "1")]
        {
            assert_header(first, "XO.......", header);
        }
        assert_header("x,?,,,,,,,", "x,o,,,,,,,", "none");
    }

    #[test]
    fn has_one_strange_symbol_and_a_missing_board_are_damaged_rows() {
        assert_header("0X0X0X0X0", "XO.......", "none");
        assert_header("ann,<na>", "bob,XO.......", "none");
    }

    #[test]
    fn is_numbered_like_boards_unless_the_numbers_count_columns() {
        assert_header("7,lost", "8,XO.......", "none");
        assert_header("0,1", "8,XO.......", "1");
    }

    #[test]
    fn has_own_symbols_is_doubted_as_a_header() {
        assert_infers("120000000\nXO.......\n", "doubt: this line is taken for the header");
    }
}
