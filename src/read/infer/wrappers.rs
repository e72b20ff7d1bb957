//! JSON values that hold many boards, and so are not one game. None of this needs the alphabet.

use super::sheet::MAX_KEYS;
use super::symbols::{is_any_board, size_as_board};
use super::titles::Titles;
use crate::read::dataset::Field;
use crate::read::json::{entries, members, unescaped};
use crate::text::{json_string, shell_word};

/// How many entries of an object or an array are looked at, and how deep.
const ENTRIES: usize = 32;
const DEPTH: usize = 3;

/// An array or an object whose entries are records.
pub struct Collection {
    /// The way to it, as jq writes that.
    path: String,
    /// Each record is an object with a board in it.
    pub has_objects: bool,
}

impl Collection {
    pub fn remedy(&self) -> String {
        let filter = shell_word(&format!(".{}[]", self.path.trim_start_matches('.')));
        format!("take the records out with `jq -c {filter}`, or name the one board with --columns")
    }
}

fn key_of(key: Field<'_>) -> String {
    String::from_utf8_lossy(&unescaped(key)).into_owned()
}

/// The first array in `value` that has `least` records, or the first object that has three.
/// With `takes_maps`, an object with a key for each cell is a record too. Beside a sure board it holds scores.
pub fn collection(value: Field<'_>, least: usize, takes_maps: bool, depth: usize) -> Option<Collection> {
    // Nine rows of nine are one board, but four boards are not a 6×6 one.
    let is_one_board = |size| [1, 2].iter().any(|&power| entries(value).count().pow(power) == size);
    if depth > DEPTH || size_as_board(&unescaped(value)).is_some_and(is_one_board) {
        return None;
    }
    let items = entries(value).take(ENTRIES);
    let records: Vec<_> =
        items.clone().filter(|&(_, item)| is_record(item, value.text[0] == b'[', takes_maps)).collect();
    if records.len() >= if value.text[0] == b'[' { least } else { 3 }
        && 2 * records.len() > items.clone().count()
    {
        return Some(Collection {
            path: String::new(),
            has_objects: records
                .iter()
                .all(|&(_, item)| item.text[0] == b'{' && is_record(item, false, takes_maps)),
        });
    }
    items.filter(|_| value.text[0] == b'{').find_map(|(key, item)| {
        let (inner, key) = (collection(item, least, takes_maps, depth + 1)?, key_of(key));
        let is_word = key.starts_with(|first: char| first.is_ascii_alphabetic())
            && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        Some(Collection {
            path: format!(".{}{}", if is_word { key } else { json_string(&key) }, inner.path),
            ..inner
        })
    })
}

/// Whether it has a board in one value, or a short value for each cell. In an array, any nine will do.
fn is_record(item: Field<'_>, is_in_array: bool, takes_maps: bool) -> bool {
    let (mut has_board, mut keys) = (false, Vec::new());
    _ = members(item.text, |key, value| {
        has_board = has_board || is_any_board(&unescaped(value));
        keys.extend((value.text.len() <= 4 && keys.len() < MAX_KEYS).then(|| key.to_owned()));
    });
    has_board || keys.len() >= 9 && (is_in_array || takes_maps && !Titles::new(keys).boards.is_empty())
}

/// The keys of a record, and of the objects just inside it, that are boards.
pub fn board_keys(record: Field<'_>) -> Vec<String> {
    let inner = entries(record).take(ENTRIES).flat_map(|(_, value)| entries(value).take(ENTRIES));
    entries(record)
        .take(ENTRIES)
        .chain(inner)
        .map(|(key, _)| key_of(key))
        .filter(|key| is_any_board(key.as_bytes()))
        .collect()
}

/// Whether each cell's key holds that cell of all the boards, as pandas writes a frame by default.
pub fn is_by_columns(record: Field<'_>) -> bool {
    let columns = entries(record).take(MAX_KEYS).filter(|(_, value)| {
        entries(*value).take(2).count() == 2 && entries(*value).all(|(_, cell)| cell.text.len() < 9)
    });
    !Titles::new(columns.map(|(key, _)| key_of(key)).collect()).boards.is_empty()
}

#[cfg(test)]
mod tests {
    use crate::read::infer::tests::{assert_infers, assert_with, numbers};

    #[test]
    fn a_collection_is_named_with_the_way_to_it() {
        assert_infers(
            r#"{"start":".........","a b":{"games":[{"b":"XO......."},{"b":"X........"}]}}"#,
            r#"jq -c '."a b".games[]'"#,
        );
        assert_infers(r#"{"all":["XO.......","X........","X........","X........"]}"#, "jq -c '.all[]'");
        assert_infers(r#"{"board":{"0":"XO.......","1":"X........","2":"........."}}"#, "jq -c '.board[]'");
        assert_infers(
            r#"{"board":"XO.......","history":[".........","X........"]}"#,
            "doubt: the file is judged as one game",
        );
        assert_infers(r#"{"board":"XO.......","players":[{"name":"a"},{"name":"b"}]}"#, "--columns board.");
    }

    #[test]
    fn board_keys_are_refused_only_if_the_board_would_lie_under_them() {
        assert_with(
            &numbers(),
            r#"{"(1, 0, 0, 0, 0, 0, 0, 0, 0)":[0,0,0,0,1,0,0,-1,0]}"#,
            "found boards as keys",
        );
        assert_infers(r#"{"board":"XO.......","children":{"XOX......":0.5}}"#, "--columns board.");
    }

    #[test]
    fn is_by_columns_is_not_read_as_a_larger_board() {
        let columns: Vec<_> =
            (0..9).map(|cell| format!(r#""c{cell}":{{"0":"x","1":"o","2":"b","3":"b"}}"#)).collect();
        assert_infers(&format!("{{{}}}", columns.join(",")), "stored by columns");
    }

    #[test]
    fn a_collection_may_have_a_key_for_each_cell_or_a_record_on_each_line() {
        let cells =
            format!("{{{}}}", Vec::from_iter((0..9).map(|cell| format!(r#""c{cell}":"x""#))).join(","));
        assert_infers(&format!(r#"{{"0":{cells},"1":{cells},"2":{cells}}}"#), "jq -c '.[]'");
        assert_infers(&format!("{{\"games\":[\n{cells},\n{cells}\n]}}"), "jq -c '.games[]'");
        let scores = format!("{{{}}}", Vec::from_iter((0..9).map(|cell| format!(r#""{cell}":0"#))).join(","));
        assert_infers(
            &format!(r#"{{"b":"XO.......","p":{scores},"q":{scores},"n":{scores}}}"#),
            "--columns b.",
        );
        assert_infers(&format!(r#"{{"b":"XO.......","p":[{scores},{scores}]}}"#), "--columns b; doubt");
    }
}
