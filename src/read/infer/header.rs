//! The titles that a header gives, as each tool writes one.

use std::collections::HashSet;
use std::ops::Range;

use super::names::names_board;
use super::sample::{Record, Sample};
use super::sheet::{MAX_COLUMNS, Sheet};
use super::symbols::is_any_board;
use super::titles::Titles;
use crate::options::{HeaderLine, Separator};
use crate::read::dataset::{Dialect, Traits, trim};

/// What the user or the format says of the lines above the boards.
#[derive(Clone)]
pub struct Known<'a> {
    pub header: Option<Record<'a>>,
    pub is_arff: bool,
    /// Where the lines start that give Orange's types.
    pub types: Range<usize>,
}

impl<'a> Known<'a> {
    pub fn new(sample: &Sample<'a, '_>, separator: Separator, named: Option<HeaderLine>) -> Self {
        let (data, types) = (arff_data(sample), orange_types(sample).unwrap_or_default());
        let (header, types) = match named {
            Some(HeaderLine::At(_)) => (sample.records(Dialect::csv(separator), None).next(), types),
            Some(HeaderLine::None) => (None, 0..0),
            None => (data, types),
        };
        Self { header, is_arff: data.is_some(), types }
    }
}

/// The line `@data`, if the sample starts as an ARFF file does.
fn arff_data<'a>(sample: &Sample<'a, '_>) -> Option<Record<'a>> {
    let is_above_data = |line: &Record<'_>| matches!(line.text.trim_ascii(), [] | [b'@' | b'%' | b'#', ..]);
    let is_data = |line: &Record<'_>| line.text.trim_ascii().eq_ignore_ascii_case(b"@data");
    sample.lines().take_while(is_above_data).find(is_data)
}

/// The second and third line, if they are Orange's: each column's type or its values, and then its role.
fn orange_types(sample: &Sample<'_, '_>) -> Option<Range<usize>> {
    const TYPES: [&str; 9] = ["d", "discrete", "c", "continuous", "s", "string", "text", "t", "time"];
    const ROLES: [&str; 9] = ["", "c", "class", "m", "meta", "i", "ignore", "w", "weight"];
    let lines: [_; 3] = sample.lines().take(3).collect::<Vec<_>>().try_into().ok()?;
    let dialect = Dialect::csv(Separator::Byte(if lines[0].text.contains(&b'\t') { b'\t' } else { b',' }));
    let is_role = |word: &[u8]| ROLES.iter().any(|role| role.as_bytes() == word) || word.contains(&b'=');
    let has_roles =
        dialect.split(lines[2].text).all(|(field, _)| field.text.split(|&byte| byte == b' ').all(is_role));
    let [titles, types, roles] = has_roles.then(|| lines.map(|line| titles_of(dialect, line.text)))?;
    // A row's fields may have spaces too, but then some word repeats, or one of them is a board.
    let lists_values = |name: &str| {
        let values: Vec<_> = name.split(' ').collect();
        values.len() > 1
            && HashSet::<&&str>::from_iter(&values).len() == values.len()
            && !is_any_board(name.as_bytes())
    };
    let is_type = |name: &String| TYPES.contains(&name.as_str()) || lists_values(name);
    let is_orange =
        types.iter().all(is_type) && roles.len() == titles.len() && !titles.contains(&String::new());
    (is_orange && titles.len() > 1).then_some(lines[1].offset..lines[2].offset + 1)
}

pub fn titles_of(dialect: Dialect, record: &[u8]) -> Vec<String> {
    let title = |text| String::from_utf8_lossy(trim(text)).replace("\"\"", "\"");
    dialect.split(record).take(MAX_COLUMNS).map(|(field, _)| title(field.text)).collect()
}

/// Of several lines that could be the header, the last with the highest rank is.
pub fn header_rank(titles: &[String], width: usize) -> (bool, usize) {
    let different: HashSet<_> = titles.iter().filter(|title| !title.is_empty()).collect();
    (titles.len().abs_diff(width) <= 1, different.len())
}

/// The titles in a comment, as `numpy.savetxt` writes its header, if it has one for each column.
pub fn commented_titles(dialect: Dialect, comment: &[u8], width: usize) -> Option<Vec<String>> {
    let text = trim(comment.strip_prefix(b"#")?);
    let is_prose = dialect.separator == Separator::None && text.contains(&b' ');
    let fits = |titles: &Vec<String>| titles.len() == width && header_rank(titles, width).1 == width;
    [text, comment].into_iter().map(|text| titles_of(dialect, text)).find(fits).filter(|_| !is_prose)
}

pub fn arff_titles(above_data: &[u8]) -> Vec<String> {
    let title = |line: &str| {
        let (word, rest) = line.trim().split_at_checked("@attribute".len())?;
        let in_quotes = |quote| rest.trim().strip_prefix(quote)?.split(quote).next();
        let name = in_quotes('\'').or(in_quotes('"')).or(rest.split_whitespace().next())?;
        word.eq_ignore_ascii_case("@attribute").then(|| name.to_owned())
    };
    String::from_utf8_lossy(above_data).lines().filter_map(title).collect()
}

/// Whether a header that is one title short lacks the first, as R and pandas write it. It lacks the last if
/// the board starts in the first column, the last column is blank, or the titles already fit the board.
pub fn lacks_first_title(titles: &[String], sheet: &Sheet<'_>, records: &[Record<'_>]) -> bool {
    let (above, is_cell) = (sheet.rows_above_boards(), |field: Traits| field.is(sheet.alphabet.cells));
    let rows: Vec<_> = sheet.rows().skip(above).filter(|row| row.len() == titles.len() + 1).collect();
    let is_numbered = |(row, number): (&Record<'_>, usize)| {
        row.text.trim_ascii().starts_with(number.to_string().as_bytes())
    };
    let has_index = rows.len() > 1 && records[above..].iter().zip(0..).all(is_numbered);
    if sheet.boards.iter().any(|board| board.column == 0)
        || rows.iter().all(|row| is_cell(row[0])) && !has_index
    {
        return false;
    }
    let holds_cells = |column: usize| 2 * rows.iter().filter(|row| is_cell(row[column])).count() > rows.len();
    let named = Titles::new(titles.to_vec());
    let fits = |shift: usize| {
        let over_board = sheet.boards.first().and_then(|board| titles.get(board.column - shift));
        let is_over_cells = |index| holds_cells(named.column_at(index) + shift);
        over_board.is_some_and(|title| names_board(title))
            || named.boards.iter().any(|board| board.clone().all(is_over_cells))
    };
    let has_quoted_names = records[above].text.starts_with(b"\"");
    let is_first_an_id = ["id", "index"].iter().any(|word| titles[0].to_lowercase().ends_with(word));
    let has_blank_end = rows.iter().all(|row| row[titles.len()].is(Traits::BLANK));
    match (fits(0), fits(1)) {
        // `turn,c0,...` fits both ways, and R's `"1"` shows that `state` is not the board's title.
        (true, true) => has_quoted_names || !is_first_an_id,
        (true, false) => matches!(records[above].text, [b'"', b'0'..=b'9', ..]) && !is_first_an_id,
        (false, true) => true,
        // `Week 3` alone is more likely a caption.
        (false, false) => {
            (titles.len() > 1 || has_quoted_names || !titles[0].contains(' ')) && !has_blank_end
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::options::Options;
    use crate::read::infer::tests::{assert_header, assert_infers, assert_with};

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
        assert_infers("Week 3,\nthe id,the board\n,\n1,XO.......\n", "--header 2 ");
    }

    #[test]
    fn rows_with_spaces_above_an_empty_row_are_not_orange_types() {
        for row in ["Ann Lee,XXXOO....", "Ann Lee,XOXO OXOX"] {
            let table = format!("name,board\n{row}\n,\nBob,XO.......\n");
            assert_eq!(crate::judge(table.as_bytes(), Vec::new(), &Options::default()).unwrap().games, 2);
        }
    }

    #[test]
    fn lacks_first_title_unless_the_titles_fit_or_the_last_column_is_blank() {
        for (table, title) in [
            ("pos best move\n1 X........ 4 1\n", "pos"),
            ("id,board,move\n1,X........,4,ok\n", "board"),
            ("pos\n0,X........\n", "pos"),
            ("\"pos\" \"state\"\n\"1\" \"X........\" \"open\"\n", "pos"),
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
}
