//! Raw bytes as lists of moves, in each format that can hold them. The first four choose how to run.

#![no_main]

mod compare;

use xojudge::{InputFormat, Notation, Player};

/// What stands round a list, and the `--moves` that names it there.
const HOLDERS: [(&str, &str, Option<&str>); 8] = [
    ("", "\n", None),
    ("[", "]\r\n", None),
    ("", "\n", Some("2")),
    ("", "\n", Some("1-4")),
    ("7,\"", "\",a\n", Some("2")),
    ("{\"m\":[", "]}\n", Some("m")),
    ("{\"m\":\"", "\",\"n\":1}\n", Some("m")),
    ("", "", Some("m..n")),
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let &[choice, kernel, rules, block, ref lists @ ..] = data else { return };
    let (mut options, (before, after, names)) = (compare::options(choice), HOLDERS[usize::from(choice >> 5)]);
    options.moves = names.map(String::from);
    options.input_format = names.is_none().then_some(InputFormat::Moves);
    options.size = Some([3, 3, 5, 15][usize::from(rules % 4)]);
    options.win_length = Some(2 + usize::from(rules >> 2 & 1));
    (options.no_overlines, options.first_cell) = (rules & 8 != 0, rules >> 4 & 1);
    options.first = (choice & 16 != 0).then_some(Player::O);
    options.notation =
        [Notation::Cell, Notation::ColRow, Notation::A1Row].get(usize::from(rules >> 5)).copied();

    let record = |list: &[u8]| [before.as_bytes(), list, after.as_bytes()].concat();
    let records: Vec<u8> = lists.split(|&byte| byte == 0).flat_map(record).collect();
    // The fast path leaves the last 192 bytes alone, so some inputs are repeated until it runs.
    let copies = if compare::is_rare(data, 4) { 1 + 250 / records.len().max(8) } else { 1 };
    compare::assert_same_as_plain(&records.repeat(copies), &options, kernel, 4 * usize::from(block) + 1);
});
