//! Works out the reading of a dataset of games. The user says where the moves are, so little is left:
//! how the records are held, and the notation.

mod header;
mod hint;
mod table;

use std::ops::Range;

pub use hint::moves_hint;

use super::evidence::doubt_about_adding;
use super::hints::{at_start, glance};
use super::json;
use super::request::{Fit, Inferred, Refusal, Request};
use super::sample::{Sample, fault_at};
use super::sheet::MAX_KEYS;
use super::titles::{Titles, Unknown, counted_range};
use super::unread::{game_records, in_lines};
use crate::batch::{Shape, Structure};
use crate::error::Fault;
use crate::input::Peek;
use crate::options::{InputFormat, Notation, Options};
use crate::read::dataset::{COMMENT_SIGNS, Columns, Container, Field, Layout, Quoting, Reading, trim};
use crate::read::json::{Extent, as_move_field, extent, unescaped};
use crate::read::moves::{Move, MoveFields, MoveLines, MoveReader, Spelling};
use crate::read::numbers::integer;
use crate::rules::{Player, Replay, Variant};
use crate::text::{plural, quoted};

pub fn infer(start: &mut Peek<'_>, request: &Request<'_>) -> Result<Inferred, Refusal> {
    let first_line = start.skip_blank(0).and_then(|first| start.line(first, 1024)).unwrap_or_default();
    if let Some(named) = game_records(&start.held()[first_line]) {
        return Err(at_start(start, "lists of moves", named).into());
    }
    let Some(names) = &request.options.moves else { return lines(start, request) };
    if json::is_expected(start, request)
        && (request.options.input_format.is_some() || !starts_with_row(start))
    {
        // NumPy prints `[4 0 8]`, which only starts like JSON.
        match keys(start, names, request) {
            Err(Refusal::NoBoard) if request.options.input_format != Some(InputFormat::Json) => {}
            result => return result,
        }
    }
    let result =
        match table::infer(&Sample::gather(start, COMMENT_SIGNS, request.header_line())?, names, request) {
            // If all rows start with a comment sign, they are no comments.
            Err(Refusal::NoBoard) => {
                table::infer(&Sample::gather(start, b"", request.header_line())?, names, request)
            }
            result => result,
        };
    let text = glance(start);
    let has_objects = text.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"{"));
    result.map_err(|refusal| match in_lines(&text).filter(|_| has_objects) {
        Some(named) => at_start(start, "games", named).into(),
        None => refusal,
    })
}

/// Whether a separator follows the first list, as in `[4, 0];X`.
fn starts_with_row(start: &mut Peek<'_>) -> bool {
    let line = start.skip_blank(0).and_then(|first| start.line(first, 1 << 16)).unwrap_or_default();
    let line = &start.held()[line];
    matches!((line, extent(line)), ([b'[', ..], Extent::Length(end)) if matches!(line.get(end), Some(b'\t' | b';' | b'|')))
}

/// The reader that the options describe, with any notation where they name none.
fn reader(options: &Options, is_run: bool) -> MoveReader {
    let side = options.size.unwrap_or(3);
    let variant = Variant::given(side, options.win_length).expect("the options have been checked");
    MoveReader {
        spelling: Spelling {
            notation: options.notation.unwrap_or(Notation::Cell),
            first_cell: options.first_cell,
            side,
        },
        variant: variant.with_overlines(!options.no_overlines),
        first: options.first.unwrap_or(Player::X),
        is_run,
    }
}

/// The notation that most `lists` are in; or if none is whole, the one that reads furthest.
fn vote<'a>(reader: MoveReader, lists: impl Iterator<Item = impl MoveFields<'a>> + Clone) -> MoveReader {
    let readers = Notation::INFERRED.map(|notation| reader.in_notation(notation));
    let (mut whole_lists, mut moves_in_broken_lists) = ([0; 3], [0; 3]);
    for list in lists {
        let glances @ [cells, pairs, _] = readers.map(|reader| reader.glance(list.clone()));
        // `0,2` could be either, but `0,2 1,1` is no way to write four numbers.
        if cells.is_list && pairs.is_list {
            whole_lists[Notation::RowCol as usize] += usize::from(pairs.moves > 1);
            continue;
        }
        for (index, glance) in glances.into_iter().enumerate() {
            whole_lists[index] += usize::from(glance.is_list);
            moves_in_broken_lists[index] += if glance.is_list { 0 } else { glance.moves };
        }
    }
    // The last of the best is taken, so a tie goes to cells' numbers.
    readers[(0..3).rev().max_by_key(|&index| (whole_lists[index], moves_in_broken_lists[index])).unwrap_or(0)]
}

/// Whether `texts` are `0,1,2` or `m1,m2,m3` and so on, which are titles as well as moves.
fn counts_up<'a>(texts: impl Iterator<Item = &'a [u8]> + Clone) -> bool {
    let counters = texts.map(|text| {
        integer(&trim(text)[trim(text).iter().take_while(|byte| byte.is_ascii_alphabetic()).count()..])
    });
    [0, 1]
        .into_iter()
        .any(|first| counters.clone().zip(first..).all(|(counter, number)| counter == Some(number)))
}

/// The same, unless the options name a notation.
fn reader_for<'a>(
    options: &Options,
    is_run: bool,
    lists: impl Iterator<Item = impl MoveFields<'a>> + Clone,
) -> MoveReader {
    let reader = reader(options, is_run);
    if options.notation.is_some() { reader } else { vote(reader, lists) }
}

/// The moves in each of several `lists`, if that is always one or always two. A handful of games may stop after
/// two moves by chance, so those count only if each could be one pair.
fn few_moves<'a>(reader: MoveReader, lists: impl Iterator<Item = impl MoveFields<'a>>) -> Option<usize> {
    const HANDFUL: usize = 5;
    let lists: Vec<_> =
        lists.map(|list| (reader.glance(list.clone()).moves, list)).filter(|&(moves, _)| moves > 0).collect();
    let [(moves, _), _, ..] = lists[..] else { return None };
    let is_coordinate = |(found, _)| match found {
        Some(Move::Cell(cell))
            if cell <= reader.variant.side() && reader.spelling.notation == Notation::Cell =>
        {
            Ok(())
        }
        _ => Err(()),
    };
    let are_pairs = || {
        lists
            .iter()
            .all(|(_, list)| reader.spelling.each_item(list.clone(), reader.is_run, is_coordinate).is_ok())
    };
    let is_alike = lists.iter().all(|&(other, _)| other == moves);
    (is_alike && (moves == 1 || moves == 2 && (lists.len() > HANDFUL || are_pairs()))).then_some(moves)
}

/// Where a format's inference has found the games.
struct Found {
    layout: Layout,
    structure: Structure,
    titles: Titles,
    columns: Columns,
    /// How many columns there are.
    width: usize,
    reader: MoveReader,
    few_moves: Option<usize>,
    records: Vec<Range<usize>>,
}

impl Found {
    /// `texts` gives a column's text in each record, and `at` makes a fault at the first of them.
    fn into_reading(
        self,
        request: &Request<'_>,
        texts: &dyn Fn(usize) -> Vec<Vec<u8>>,
        at: &dyn Fn(String) -> Fault,
    ) -> Result<Inferred, Refusal> {
        let Self { layout, structure, titles, columns, width, reader, few_moves, records } = self;
        let wanted = request.wanted(&titles).map_err(|unknown| unknown_column(unknown, at))?;
        if let Some((_, needed)) =
            wanted.iter().find(|&&(column, _)| column >= width || columns.contains(column))
        {
            let name = quoted(needed.name.as_bytes());
            return Err(at(format!(
                "expected column {name} beside the moves, found it among them or past the {width} columns"
            ))
            .into());
        }
        let added = request.needs.added.iter();
        let mut doubts: Vec<_> =
            added.filter_map(|name| doubt_about_adding(name, &titles, &structure, at)).collect();
        if request.options.moves.as_deref().and_then(counted_range).is_some()
            && skips_moves(&columns, reader, texts)
        {
            let hint = "if each player has columns of their own, list them all in the order of play, as in --moves x1,o1,x2";
            doubts.push(
                at("the columns between those in --moves seem to hold moves too".into()).with_hint(hint),
            );
        }
        if let Some(moves) = few_moves {
            let hint = "a record is a whole game: group a log that has one for each move, quote a list that holds the separator, or name all of the moves' columns, as in --moves 2-10";
            doubts
                .push(at(format!("no game has more than {}", plural(moves as u64, "move"))).with_hint(hint));
        }
        let (wanted, options) = wanted.into_iter().map(|(column, needed)| (column, needed.option)).unzip();
        let shape = Shape { structure, wanted: options, ..Shape::default() };
        let (alphabet, moves) = (request.alphabet.clone(), Some((reader.spelling, reader.first)));
        let reading = Reading {
            layout,
            alphabet,
            variant: reader.variant,
            moves,
            columns,
            wanted,
            titles: titles.list,
        };
        Ok(Inferred { reading, shape, doubts, records, fit: Fit::default(), other_rows: 0 })
    }
}

/// Whether a run passes over columns, with which its games would be longer and most of them still legal.
fn skips_moves(columns: &Columns, reader: MoveReader, texts: &dyn Fn(usize) -> Vec<Vec<u8>>) -> bool {
    let all = columns.0[0].start..columns.end();
    if all.len() <= columns.len() || all.len() > MAX_KEYS {
        return false;
    }
    let (by_column, mut game) =
        (Vec::from_iter(all.clone().map(texts)), Replay::new(reader.variant, reader.first));
    let is_longer_game = |&row: &usize| {
        let fields = by_column.iter().map(|texts| (Field::bare(&texts[row], 0), Quoting::Single));
        let own = fields.clone().zip(all.clone()).filter(|&(_, column)| columns.contains(column));
        reader.replay(fields, &mut game).is_ok()
            && game.moves().len() > reader.glance(own.map(|(field, _)| field)).moves
    };
    2 * (0..by_column[0].len()).filter(is_longer_game).count() > by_column[0].len()
}

fn unknown_column((message, hint): Unknown, at: &dyn Fn(String) -> Fault) -> Fault {
    at(message).with_hint(&*hint)
}

fn lines(start: &mut Peek<'_>, request: &Request<'_>) -> Result<Inferred, Refusal> {
    let sample = Sample::gather(start, MoveLines::COMMENT_SIGNS, None)?;
    let lines =
        sample.lines().filter(|line| !sample.is_comment(line.text) && !line.text.trim_ascii().is_empty());
    let first = lines.clone().next().ok_or(Refusal::NoBoard)?;
    let lists = lines.clone().map(|line| MoveLines::fields(line.text));
    let reader = reader_for(request.options, false, lists.clone());
    let found = Found {
        layout: Layout::MoveLines,
        structure: Structure::MoveLines,
        titles: Titles::new(Vec::new()),
        columns: Columns::from_iter([0]),
        width: 1,
        reader,
        few_moves: few_moves(reader, lists),
        records: lines.map(|line| line.range()).collect(),
    };
    found.into_reading(request, &|_| Vec::new(), &|message| sample.fault(first.offset, message))
}

fn keys(start: &mut Peek<'_>, names: &str, request: &Request<'_>) -> Result<Inferred, Refusal> {
    let first = start.skip_blank(0).ok_or(Refusal::NoBoard)?;
    let container = container(start, first, request);
    let records = json::records(start, container, first)?;
    let (mut keys, rows) = json::tabulate(
        records.iter().map(|record| &start.held()[record.clone()]),
        request.needs.move_column(),
    );
    let first = records.first().filter(|_| !rows.is_empty()).ok_or(Refusal::NoBoard)?.start;
    // A key is left out where its move is padding, so the last of a run may not be among the sample's.
    let run = counted_range(names)
        .filter(|run| run.len() <= MAX_KEYS && keys.contains(&run[0]))
        .unwrap_or_default();
    keys.extend(run.into_iter().filter(|key| !keys.contains(key)).collect::<Vec<_>>());
    let (at, width, titles) = (&|message| fault_at(start, first, message), keys.len(), Titles::new(keys));
    let columns = titles.run(names, width).map_err(|unknown| unknown_column(unknown, at))?;
    let lists =
        rows.iter().map(|row| columns.iter().map(|column| as_move_field(row.get(column).copied().flatten())));
    let reader = reader_for(request.options, columns.len() > 1, lists.clone());
    let few_moves = few_moves(reader, lists);
    let text = |value: Option<&Option<Field<'_>>>| {
        value.copied().flatten().map_or(Vec::new(), |value| unescaped(value).into())
    };
    let found = Found {
        layout: Layout::Json(container),
        structure: Structure::Json,
        titles,
        columns,
        width,
        reader,
        few_moves,
        records,
    };
    found.into_reading(request, &|column| rows.iter().map(|row| text(row.get(column))).collect(), at)
}

/// An array that stands alone is the list of all games, unless it holds numbers.
fn container(start: &mut Peek<'_>, first: usize, request: &Request<'_>) -> Container {
    let container = json::container(start, first, request).0;
    let [b'[', items @ ..] = &start.held()[first..] else { return container };
    let holds_lists = matches!(items.trim_ascii_start(), [b'[' | b'"' | b'{', ..]);
    let is_alone =
        json::records(start, Container::Sequence, first).ok().is_none_or(|values| values.len() == 1);
    match (holds_lists && is_alone, container) {
        (true, _) => Container::Array,
        (false, Container::Array) if !holds_lists => Container::Sequence,
        (false, container) => container,
    }
}

#[cfg(test)]
pub mod tests {
    use crate::options::{InputFormat, Options};
    use crate::read::infer::tests::assert_with;

    #[track_caller]
    pub fn assert_moves(names: &str, text: &str, part: &str) {
        assert_with(&Options { moves: Some(names.into()), ..Options::default() }, text, part);
    }

    /// `text` has the game `0 3 1 4 2` in each row, which X wins only if the right columns are read.
    #[track_caller]
    pub fn assert_aligned(names: &str, text: &str) {
        let (options, mut output) = (Options { moves: Some(names.into()), ..Options::default() }, Vec::new());
        crate::judge(text.as_bytes(), &mut output, &options).unwrap();
        assert_eq!(String::from_utf8(output).unwrap(), "The winner is X.\n".repeat(text.lines().count() - 1));
    }

    #[test]
    fn vote_takes_two_numbers_for_a_pair_only_beside_other_pairs() {
        let options = Options { input_format: Some(InputFormat::Moves), ..Options::default() };
        for (text, notation) in [
            ("0,2\n[]\n", "cell"),
            ("0,2\n0,2\n1,1 0,2\n", "row-col"),
            ("0,2\n1-1\n", "row-col"),
            ("4 0 8\n4 0 1\n1,1 0,2\n", "cell"),
            ("b2 a1 oops\n", "a1-bottom"),
        ] {
            assert_with(&options, text, &format!("--notation {notation}"));
        }
    }

    #[test]
    fn container_is_an_array_only_of_lists() {
        let games = |text: &str| {
            let options = Options { moves: Some("1".into()), ..Options::default() };
            crate::judge(text.as_bytes(), Vec::new(), &options).unwrap().games
        };
        assert_eq!(
            ["[[4,0,8],[0],[]]", "[4,0,8]", "[[1,1],[0,0]]\n[[1,1]]\n", "[4 0 8]\n[0 1]\n"].map(games),
            [3, 1, 2, 2]
        );
    }

    #[test]
    fn skips_moves_where_each_player_has_columns_but_not_past_times() {
        assert_moves("x1..x3", "x1,o1,x2,o2,x3\n0,3,1,4,2\n", "doubt: the columns between");
        assert_moves("m1..m3", "m1,t1,m2,t2,m3\n0,2.5,1,12,2\n", "--notation cell.");
    }

    #[test]
    fn json_that_is_not_read_as_such_is_named() {
        assert_moves("m", "// seed 7\n{\"m\":[4,0]}\n", "JSON below other lines");
    }

    #[test]
    fn few_moves_shows_a_record_for_each_move() {
        assert_moves("move", "game,move\n1,4\n1,4\n", "doubt: no game has more than 1 move");
        assert_moves("m", "{\"m\":\"b2\"}\n{\"m\":\"b2\"}\n", "doubt: no game has more than 1 move");
        assert_moves("row,col", "row,col\n1,2\n0,2\n", "doubt: no game has more than 2 moves");
        assert_moves("m", &"{\"m\":[4,0]}\n".repeat(6), "doubt: no game has more than 2 moves");
        assert_moves("m", &"{\"m\":[4,0]}\n".repeat(2), "--notation cell.");
        assert_moves("moves", "moves\n4\n4 0\n", "--notation cell.");
    }

    #[test]
    fn starts_with_row_though_a_later_line_is_json() {
        assert_moves("1", "[4, 0]\tX\n[1, 2, 3]\t\n", "--separator tab ");
    }
}
