//! Where a file that has no board seems to hold moves, finds the options under which its games are legal.

use super::{container, vote};
use crate::input::Peek;
use crate::options::Options;
use crate::read::dataset::{Dialect, Field, Quoting, SEPARATORS};
use crate::read::infer::header::titles_of;
use crate::read::infer::json;
use crate::read::infer::request::Request;
use crate::read::infer::unread::Unread;
use crate::read::json::unescaped;
use crate::read::moves::{MoveFields, MoveReader, Spelling};
use crate::rules::{Replay, Variant, Verdict};
use crate::text::{printable, shell_word};

/// The rows and columns that are tried.
const ROWS: usize = 50;
const COLUMNS: usize = 512;

/// The sides that are tried, the likeliest first.
const SIDES: [usize; 14] = [3, 15, 19, 20, 9, 4, 5, 6, 7, 8, 10, 11, 13, 25];

/// The option that names a place, and each record's text there.
type Place = (String, Vec<String>);

/// `lines` is the start of the input.
pub fn moves_hint(start: &mut Peek<'_>, lines: &[u8], request: &Request<'_>) -> Option<Unread> {
    let text = String::from_utf8_lossy(lines);
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).take(ROWS).collect();
    let mut places = in_json(start, request).unwrap_or_default();
    places.extend(SEPARATORS.into_iter().flat_map(|separator| in_table(&lines, Dialect::csv(separator))));
    // Lines of moves have no header, and `a1,a2,a3` is more likely one than a game.
    if !matches!(lines.first()?.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b'A'..=b'Z' | b'a'..=b'z', ..] | [b'a'..=b'z', b'0' | b'1', b',' | b';' | b'\t', ..])
    {
        places.push(("--input-format moves".into(), lines.into_iter().map(String::from).collect()));
    }
    let tried = places.iter().filter_map(|(option, lists)| Some((option, likeliest_rules(lists)?)));
    let (place, (_, reader)) = tried.max_by_key(|&(_, (fit, _))| fit)?;

    let (side, win_length) = (reader.variant.side(), reader.variant.win_length());
    let first_cell = if reader.spelling.first_cell == 1 { " --first-cell 1" } else { "" };
    let rules = format!(
        " --size {side} --win-length {win_length}\nthe last two are a guess at the board's side, and at how many in a line win"
    );
    Some((
        "what looks like lists of moves".into(),
        format!("pass {place}{first_cell}{}", if side > 3 { &rules } else { "" }),
    ))
}

fn option(name: &str) -> String {
    format!("--moves {}", shell_word(&printable(name.as_bytes(), 200)))
}

fn in_json(start: &mut Peek<'_>, request: &Request<'_>) -> Option<Vec<Place>> {
    let first = start.skip_blank(0).filter(|_| json::is_expected(start, request))?;
    let container = container(start, first, request);
    let records = json::records(start, container, first).ok()?;
    let (keys, rows) = json::tabulate(records.iter().take(ROWS).map(|record| &start.held()[record.clone()]));
    let text =
        |value: &Option<Field<'_>>| value.map(|value| String::from_utf8_lossy(&unescaped(value)).into());
    let texts = |row: &Vec<_>| row.iter().map(|value| text(value).unwrap_or_default()).collect();
    Some(in_columns(&keys, &Vec::from_iter(rows.iter().map(texts))))
}

/// The first line is left out, as it may be the header.
fn in_table(lines: &[&str], dialect: Dialect) -> Vec<Place> {
    let rows: Vec<_> = lines.iter().map(|line| titles_of(dialect, line.as_bytes())).collect();
    let Some((first, rows)) = rows.split_first() else { return Vec::new() };
    // A header that is not divided has another separator.
    if first.len() == 1 && lines[0].contains([',', ';', '\t']) && lines[0].starts_with(char::is_alphabetic) {
        return Vec::new();
    }
    let is_header = first
        .iter()
        .all(|title| !title.starts_with(|first: char| first.is_ascii_digit() || "[(".contains(first)));
    let has_titles = is_header && rows.first().is_some_and(|row| row.len() == first.len());
    in_columns(&if has_titles { first.clone() } else { vec![String::new(); first.len()] }, rows)
}

/// Each column, and each run of columns with titles such as `m1` to `m9`.
fn in_columns(titles: &[String], rows: &[Vec<String>]) -> Vec<Place> {
    let columns: Vec<_> = (0..titles.len().min(COLUMNS)).collect();
    let stem = |column: usize| titles[column].trim_end_matches(|last: char| last.is_ascii_digit());
    let runs = columns.chunk_by(|&left, &right| !stem(left).is_empty() && stem(left) == stem(right));
    let place = |run: &[usize]| {
        let name = match *run {
            [only] if titles[only].is_empty() => (only + 1).to_string(),
            [first, .., last] => format!("{}..{}", titles[first], titles[last]),
            _ => titles[run[0]].clone(),
        };
        let list = |row: &Vec<String>| {
            Vec::from_iter(run.iter().filter_map(|&column| row.get(column).cloned())).join(" ")
        };
        (option(&name), rows.iter().map(list).collect())
    };
    runs.filter(|run| run.len() > 2).chain(columns.chunks(1)).map(place).collect()
}

/// The rules under which most lists are legal, and of those most are finished; with how well they fit. `None` if
/// the lists could as well be ids or scores: under half are legal, or none is both a list and three moves long.
fn likeliest_rules(lists: &[String]) -> Option<((usize, usize, usize), MoveReader)> {
    fn fields(list: &String) -> impl MoveFields<'_> {
        [(Field::bare(list.as_bytes(), 0), Quoting::Single)].into_iter()
    }
    let voted = vote(super::reader(&Options::default(), false), lists.iter().map(fields));
    lists.iter().find(|list| voted.count(fields(list)).is_ok_and(|moves| moves > 2))?;
    let fit = |(side, first_cell): (usize, u8)| {
        let variant = Variant::of_checked(side, side.min(5));
        let reader =
            MoveReader { spelling: Spelling { side, first_cell, ..voted.spelling }, variant, ..voted };
        let (mut game, mut is_sure) = (Replay::new(variant, reader.first), false);
        let (mut legal, mut finished, mut moves) = (0, 0, 0);
        for list in lists {
            if reader.replay(fields(list), &mut game).is_ok() {
                let is_over = game.verdict() != Verdict::NotOver;
                (legal, finished, moves) =
                    (legal + 1, finished + usize::from(is_over), moves + game.moves().len());
                is_sure |=
                    is_over || game.moves().len() > 2 && !reader.spelling.has_joined_digits(list.as_bytes());
            }
        }
        (is_sure && 2 * legal >= lists.len()).then_some(((finished, legal, moves), reader))
    };
    // The last of the best is taken.
    SIDES
        .into_iter()
        .flat_map(|side| [(side, 0), (side, 1)])
        .rev()
        .filter_map(fit)
        .max_by_key(|&(fit, _)| fit)
}

#[cfg(test)]
mod tests {
    use crate::read::infer::tests::assert_infers;

    #[test]
    fn each_place_of_moves_is_named() {
        assert_infers("{\"id\":1,\"game\":{\"log\":[4,0,8]}}\n", "(pass --moves game.log)");
        assert_infers("id,play\n1,5 1 9\n", "(pass --moves play --first-cell 1)");
        assert_infers("id,m1,m2,m3\n1,4,0,8\n", "(pass --moves m1..m3)");
        assert_infers("1;0-0 1-1 0-1\n2;1-1 0-0 2-2\n", "(pass --moves 2)");
        assert_infers("[0,3,1,4,2]\n[4,0]\n", "(pass --input-format moves)");
        assert_infers("h8i8h9i9h10i10h11i11h12\n", "(pass --input-format moves --size 15 --win-length 5\n");
    }

    #[test]
    fn ids_titles_and_lists_beside_a_board_are_no_moves() {
        assert_infers("c1,c2,c3,c4,c5,c6,c7,c8,c9\n", "found no board");
        assert_infers(r#"{"board":[1,2,0,0,0,0,0,0,0],"best":[3,4,6]}"#, "pass --symbols");
        assert_infers("id,name\n123,ann\n124,bob\n", "found no board");
    }
}
