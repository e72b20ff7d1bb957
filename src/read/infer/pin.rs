//! Says a reading back: in words, and as the options that give the same games.

use super::titles::Titles;
use crate::options::{Options, Separator};
use crate::read::dataset::{Columns, Container, Layout, Reading, Top};
use crate::text::{printable, shell_word};

pub fn describe(Reading { layout, variant, moves, columns, titles, .. }: &Reading) -> String {
    let side = variant.side();
    let content = match moves {
        Some((spelling, _)) => format!("{side}×{side} games (each move {})", spelling.notation.noun()),
        None => format!("{side}×{side} boards"),
    };
    let divided = |separator: Separator| match separator {
        Separator::Byte(byte) => format!("divided by {:?}", char::from(byte)),
        Separator::Spaces => "divided by spaces".to_owned(),
        Separator::None => "with no separator".to_owned(),
    };
    match layout {
        Layout::Table(table) => {
            let header = table
                .top
                .header
                .as_ref()
                .map_or("no header".into(), |(line, _)| format!("a header on line {line}"));
            let plural = if columns.len() == 1 { "" } else { "s" };
            format!(
                "a table {}, with {header} and {content} in column{plural} {columns}",
                divided(table.dialect.separator)
            )
        }
        Layout::Json(container) => {
            let container = match container {
                Container::Lines => "JSON Lines",
                Container::Sequence => "a sequence of JSON values",
                Container::Array => "a JSON array",
            };
            let place = if titles[columns.0[0].start].is_empty() {
                "as its records".into()
            } else {
                format!("under {}", shell_word(&spell_keys(columns, titles)))
            };
            format!("{container}, with {content} {place}")
        }
        Layout::Grid(grid) => format!("grids of {side}×{side} cells, {}", divided(grid.separator)),
        Layout::MoveLines => format!("{content}, one on each line"),
    }
}

pub fn pinning_options(
    Reading { layout, moves, columns, titles, .. }: &Reading,
    options: &Options,
) -> Vec<String> {
    let (format, separator, header, columns) = match layout {
        Layout::Table(table) => {
            ("table", Some(table.dialect.separator), header_option(&table.top), Some(columns.to_string()))
        }
        Layout::Json(_) => ("json", None, None, Some(spell_keys(columns, titles))),
        Layout::Grid(grid) => ("grid", Some(grid.separator), None, None),
        Layout::MoveLines => ("moves", None, None, None),
    };
    let values = [
        ("--input-format", Some(format.to_owned())),
        ("--separator", separator.map(Separator::name)),
        ("--header", header),
        ("--columns", columns.filter(|_| moves.is_none())),
        ("--moves", options.moves.clone()),
        ("--notation", moves.map(|(spelling, _)| spelling.notation.name().into())),
        ("--first-cell", moves.and((options.first_cell == 1).then(|| "1".into()))),
        ("--first", moves.and(options.first).map(|first| first.name().into())),
        ("--size", options.size.map(|size| size.to_string())),
        ("--symbols", options.symbols.as_ref().map(|symbols| symbols.join(","))),
        ("--win-length", options.win_length.map(|length| length.to_string())),
    ];
    let values = values.into_iter().filter_map(|(option, value)| Some([option.to_owned(), value?])).flatten();
    values.chain(options.no_overlines.then(|| "--no-overlines".into())).collect()
}

/// `None` where neither form says it: with titles but no header, or with a game above the header.
fn header_option(top: &Top) -> Option<String> {
    match &top.header {
        Some((line, _)) => (!top.has_game_above_header).then(|| line.to_string()),
        None => top.lines.is_empty().then(|| "none".into()),
    }
}

/// Keys have no order, so they are given by name where those can be typed and mean the same columns.
pub fn spell_keys(columns: &Columns, keys: &[String]) -> String {
    let (names, titles): (Vec<_>, _) =
        (columns.iter().map(|column| &*keys[column]).collect(), Titles::new(keys.to_vec()));
    let can_be_typed = |text: &String| {
        !text.starts_with('-')
            && printable(text.as_bytes(), usize::MAX) == *text
            && !text.chars().all(|character| character.is_ascii_digit() || " +-".contains(character))
    };
    let range = (names.len() > 1).then(|| format!("{}..{}", names[0], names[names.len() - 1]));
    let mut spellings = range.into_iter().chain([names.join(",")]).filter(can_be_typed);
    spellings.find(|names| titles.board(names).as_ref() == Ok(columns)).unwrap_or_else(|| columns.to_string())
}

#[cfg(test)]
mod tests {
    use crate::read::infer::tests::assert_infers;

    #[test]
    fn header_option_is_left_out_where_it_would_change_a_game() {
        assert_infers("1,XO.......\n", "--separator , --header none --columns 2.");
        assert_infers("Week 3\n1,XO.......\n", "--separator , --columns 2.");
        assert_infers("XXXOO....\nid,board\n1,XO.......\n2,XO.......\n", "--separator , --columns 2.");
    }

    #[test]
    fn spell_keys_falls_back_on_numbers() {
        assert_infers(r#"{"a":{"b":"XO......."}}"#, "--columns a.b.");
        assert_infers(r#"{"id":1,"7":"XO......."}"#, "--columns 2.");
    }
}
