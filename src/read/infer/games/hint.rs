//! Where a file that has no board seems to hold moves, finds the options under which its games are legal.

use super::{container, counts_up, vote};
use crate::input::Peek;
use crate::options::Options;
use crate::read::dataset::{Columns, Dialect, Field, Quoting, SEPARATORS};
use crate::read::infer::header::titles_of;
use crate::read::infer::json;
use crate::read::infer::request::Request;
use crate::read::infer::unread::Unread;
use crate::read::json::unescaped;
use crate::read::moves::{MoveFields, MoveReader, Spelling, counted_from, stem_and_counter};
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
    let first = lines.first()?.as_bytes();
    if !has_titles(&lines)
        && !SEPARATORS.into_iter().any(|separator| is_header(&titles_of(Dialect::csv(separator), first)))
    {
        places.push(("--input-format moves".into(), lines.into_iter().map(String::from).collect()));
    }
    let tried = places.iter().filter_map(|(option, lists)| Some((option, likeliest_rules(lists)?)));
    let (place, (_, reader)) = tried.max_by_key(|&(_, (fit, _))| fit)?;

    let (side, win_length) = (reader.variant.side(), reader.variant.win_length());
    let first_cell = if reader.spelling.first_cell == 1 { " --first-cell 1" } else { "" };
    let rules = format!(
        " --size {side} --win-length {win_length}\nthose rules are a guess; check them against your game's"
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
    let (keys, rows) =
        json::tabulate(records.iter().take(ROWS).map(|record| &start.held()[record.clone()]), None);
    let text =
        |value: &Option<Field<'_>>| value.map(|value| String::from_utf8_lossy(&unescaped(value)).into());
    let texts = |row: &Vec<_>| row.iter().map(|value| text(value).unwrap_or_default()).collect();
    Some(in_columns(&keys, &Vec::from_iter(rows.iter().map(texts))))
}

/// Whether a line has a word for a title, or counts up. A letter and a number may be a move.
fn is_header(titles: &[String]) -> bool {
    let is_word =
        |title: &String| title.len() > 1 && title.bytes().take(2).all(|byte| byte.is_ascii_alphabetic());
    let named = titles.iter().map(String::as_bytes).skip_while(|title| title.is_empty());
    titles.iter().any(is_word) || named.clone().count() > 2 && counts_up(named)
}

/// Whether letters stand above numbers, as `x1,o1` may.
fn has_titles(lines: &[&str]) -> bool {
    let starts = |line: usize| lines.get(line).and_then(|line| line.bytes().next());
    matches!([0, 1].map(starts), [Some(b'A'..=b'Z' | b'a'..=b'z'), Some(b'0'..=b'9')])
}

/// The first line is left out, as it may be the header.
fn in_table(lines: &[&str], dialect: Dialect) -> Vec<Place> {
    let rows: Vec<_> = lines.iter().map(|line| titles_of(dialect, line.as_bytes())).collect();
    let Some((first, rows)) = rows.split_first() else { return Vec::new() };
    match &first[..] {
        // Another separator divides this line, or it is a list itself.
        [only] if !is_header(first) || only.contains([',', ';', '\t', '|']) => Vec::new(),
        _ if is_header(first) || has_titles(lines) => in_columns(first, rows),
        _ => in_columns(&vec![String::new(); first.len()], rows),
    }
}

/// Each column; each run of columns with titles such as `m1` to `m9`; and all that have a counter, as `x1,o1,x2` do.
fn in_columns(titles: &[String], rows: &[Vec<String>]) -> Vec<Place> {
    let columns: Vec<_> = (0..titles.len().min(COLUMNS)).collect();
    let is_next =
        |&left: &usize, &right: &usize| counted_from(&titles[left]).nth(1).as_ref() == Some(&titles[right]);
    let mut by_counter = columns.clone();
    by_counter.sort_by_key(|&column| {
        let (stem, counter) = stem_and_counter(&titles[column]);
        (stem, counter.len(), counter)
    });
    let counted = Vec::from_iter(
        columns.iter().copied().filter(|&column| !stem_and_counter(&titles[column]).1.is_empty()),
    );
    let runs = [&counted[..]].into_iter().chain(by_counter.chunk_by(is_next));
    let place = |run: &[usize]| {
        // A title that is a number would be taken for a column's.
        let has_name = !stem_and_counter(&titles[run[0]]).0.is_empty() && run.is_sorted_by(is_next);
        let name = match (run, has_name) {
            (&[first, .., last], true) => format!("{}..{}", titles[first], titles[last]),
            (_, true) => titles[run[0]].clone(),
            (_, false) => Columns::from_iter(run.iter().copied()).to_string(),
        };
        let list = |row: &Vec<String>| {
            Vec::from_iter(run.iter().filter_map(|&column| row.get(column).cloned())).join(" ")
        };
        (option(&name), rows.iter().map(list).collect())
    };
    runs.filter(|run| run.len() > 2).chain(columns.chunks(1)).map(place).collect()
}

/// The rules under which most lists are legal and finished, with how well they fit. `None` if
/// the lists could as well be ids or scores: under half are legal, or none is both a list and three moves long.
fn likeliest_rules(lists: &[String]) -> Option<((usize, usize), MoveReader)> {
    fn fields(list: &String) -> impl MoveFields<'_> {
        [(Field::bare(list.as_bytes(), 0), Quoting::Single)].into_iter()
    }
    let voted = vote(super::reader(&Options::default(), false), lists.iter().map(fields));
    lists.iter().find(|list| voted.glance(fields(list)).is_list_of(3))?;
    let fit = |(variant, first_cell): (Variant, u8)| {
        let side = variant.side();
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
        (is_sure && 2 * legal >= lists.len()).then_some(((legal + finished, moves), reader))
    };
    // Larger boards are played to five.
    let variants = SIDES.into_iter().flat_map(|side| {
        (if side <= 8 { 3 } else { 5 }..=5).rev().flat_map(move |length| Variant::new(side, length))
    });
    // The last of the best is taken.
    variants
        .flat_map(|variant| [(variant, 0), (variant, 1)])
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
        assert_infers(r#"{"m10":3,"m11":1,"m8":4,"m9":0,"t8":2.5}"#, "(pass --moves m8..m11)");
        assert_infers("x1,o1,x2,o2,x3\n0,3,1,4,2\n4,0,8,,\n", "(pass --moves 1-5)");
        assert_infers(",0,1,2,3\n0,4,0,8,\n", "(pass --moves 2-5)");
        assert_infers("0 4 1 5 2\n15 3 14 0 13\n", "(pass --input-format moves --size 4 --win-length 3\n");
        assert_infers("1;0-0 1-1 0-1\n2;1-1 0-0 2-2\n", "(pass --moves 2)");
        assert_infers("[0,3,1,4,2]\n[4,0]\n", "(pass --input-format moves)");
        assert_infers("h8i8h9i9h10i10h11i11h12\n", "(pass --input-format moves --size 15 --win-length 5\n");
    }

    #[test]
    fn ids_titles_and_lists_beside_a_board_are_no_moves() {
        assert_infers("c1,c2,c3,c4,c5,c6,c7,c8,c9\n", "found no board");
        assert_infers("X 2 3\n4 O 6\n7 8 9\n", "found no board");
        assert_infers(r#"{"board":[1,2,0,0,0,0,0,0,0],"best":[3,4,6]}"#, "pass --symbols");
        assert_infers("id,name\n123,ann\n124,bob\n", "found no board");
    }
}
