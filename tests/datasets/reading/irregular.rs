//! Files whose records have several shapes, or change theirs on the way. They keep a fast path, and it changes nothing.

use std::num::NonZeroUsize;

use xojudge::testing::{self, FastPath, Kernel};
use xojudge::{Options, OutputFormat};

use super::habits::judge;
use crate::common::{Dice, Folder, xojudge};

/// Writes a record, given its rows of `X`, `O` and dots.
type Shape = fn(&[String], &mut Dice) -> String;

/// Shapes that can share a file, and whether their cells are numbers.
const FAMILIES: [(&[Shape], bool); 6] = [
    (
        &[
            |rows, dice| format!("{},{}\n", cells(rows, "x,o,b", ","), dice.pick(&["positive", "negative"])),
            |rows, dice| format!("{},{}\n", cells(rows, "X,O,.", ","), dice.below(200)),
            |rows, dice| format!("\"{}\",\"{}\"\n", cells(rows, "x,o,b", "\",\""), dice.below(9)),
            |rows, _| format!("{},won\n\n", cells(rows, "x,o,b", ",")),
            |rows, _| format!("{},lost\r\n", cells(rows, "x,o,b", ",")),
        ],
        false,
    ),
    (
        &[
            |rows, dice| format!("{},{}\n", dice.pick(&["a", "c"]), rows.concat()),
            |rows, dice| format!("{},{}\n", dice.below(30), rows.join("/")),
            |rows, dice| format!("{},\"{}\"\n", dice.below(30), rows.join("\n")),
            |rows, _| format!("q,{}\r\n", rows.concat().to_lowercase()),
        ],
        false,
    ),
    (
        &[
            |rows, dice| format!("{} {}\n", cells(rows, " 1,-1, 0", " "), 5 + dice.below(4)),
            |rows, dice| format!("{} {}\n", cells(rows, "1 ,-1,0 ", " "), 5 + dice.below(4)),
            |rows, dice| {
                format!("{} {:>6}\n", cells(rows, " 1,-1, 0", "  "), dice.pick(&["won", "lost", "drawn"]))
            },
            |rows, _| format!("{} 7\n", cells(rows, "1,-1,0", " ")),
        ],
        true,
    ),
    (
        &[
            |rows, _| rows.join("\n") + "\n\n",
            |rows, _| rows.join("\r\n").to_lowercase() + "\r\n\r\n",
            |rows, _| rows.join("\n") + "\n",
            |rows, _| format!("+===+\n{}\n+===+\n\n", rows.join("\n")),
            |rows, _| rows.join("\n-----\n=\n") + "\n\n\n",
        ],
        false,
    ),
    (
        &[
            |rows, dice| format!("{{\"board\": \"{}\", \"move\": {}}}\n", rows.join("\\n"), dice.below(9)),
            |rows, _| format!("{{\"board\":\"{}\"}}\n", rows.concat()),
            |rows, dice| format!("{{\"note\":{},\"board\":\"{}\"}}\n", dice.pick(&NOTES), rows.join("\\/")),
        ],
        false,
    ),
    (
        &[
            |rows, dice| {
                format!("{{\"board\": [{}], \"policy\": {}}}\n", cells(rows, "1,-1,0", ", "), policy(dice))
            },
            |rows, _| format!("{{\"board\": [{}]}}\n", cells(rows, "1,-1,0", ", ")),
            |rows, _| format!("{{\"board\": [{}], \"won\": true}}\n", cells(rows, " 1,-1, 0", ",")),
        ],
        true,
    ),
];

const NOTES: [&str; 4] = ["null", r#""a \"fine\" move""#, "\"très bien\"", r#"[{"by": []}]"#];

fn cells(rows: &[String], symbols: &str, gap: &str) -> String {
    let symbols: Vec<_> = symbols.split(',').collect();
    Vec::from_iter(rows.concat().chars().map(|cell| symbols["XO.".find(cell).unwrap()])).join(gap)
}

fn policy(dice: &mut Dice) -> String {
    format!(
        "[{}]",
        Vec::from_iter((0..dice.within(10..=15)).map(|_| dice.pick(&["0.25", "0.0", "1e-05", "-2.5"])))
            .join(", ")
    )
}

/// So many records, each in one of the `shapes`. On no board do both players have a path.
fn records(shapes: &[Shape], side: usize, count: usize, dice: &mut Dice) -> String {
    let mut text = String::new();
    for _ in 0..count {
        let rows = loop {
            let rows = Vec::from_iter(
                (0..side).map(|_| String::from_iter((0..side).map(|_| dice.pick(&['X', 'O', '.', '.'])))),
            );
            if xojudge::judge_scaleable(&rows.concat().parse().unwrap(), side.min(5)).is_ok() {
                break rows;
            }
        };
        text += &dice.pick(shapes)(&rows, dice);
    }
    text
}

fn options(side: usize, has_numbers: bool) -> Options {
    let mut options = Options::default();
    (options.keep_going, options.win_length, options.threads) =
        (true, Some(side.min(5)), NonZeroUsize::new(1));
    options.symbols = has_numbers.then(|| ["1", "-1", "0"].map(String::from));
    options
}

#[track_caller]
fn assert_is_fast(text: &str, options: &Options, kernel: Kernel) {
    let bytes = testing::fast_bytes(text.as_bytes(), options, kernel).unwrap().on(FastPath::Records);
    assert!(
        10 * bytes > 8 * text.len() as u64,
        "{bytes} of {} bytes on {kernel:?}:\n{text:.400}",
        text.len()
    );
}

/// Padded numbers have a fast path only on some kernels.
fn kernels_for(has_numbers: bool) -> impl Iterator<Item = Kernel> {
    Kernel::available().into_iter().filter(move |kernel| !has_numbers || kernel.name().starts_with("avx"))
}

#[test]
fn the_fast_path_comes_back_after_each_change_of_shape() {
    let dice = &mut Dice::new(0);
    for (shapes, has_numbers) in FAMILIES {
        for (side, count) in [(3, 12_000), (15, 1100)] {
            let text = String::from_iter(shapes.chunks(1).map(|shape| records(shape, side, count, dice)));
            kernels_for(has_numbers)
                .for_each(|kernel| assert_is_fast(&text, &options(side, has_numbers), kernel));
        }
    }
}

#[test]
fn json_of_several_shapes_at_once_takes_the_fast_path() {
    for (shapes, has_numbers) in &FAMILIES[4..] {
        let text = records(shapes, 3, 10_000, &mut Dice::new(0));
        kernels_for(*has_numbers).for_each(|kernel| assert_is_fast(&text, &options(3, *has_numbers), kernel));
    }
}

#[test]
fn the_fast_path_comes_back_after_invalid_rows() {
    let good = "x,o,b,b,b,b,b,b,b\n".repeat(40_000);
    let text = [&good, "x,o,b,?,b,b,b,b,b\n".repeat(4000).as_str(), &good].concat();
    Kernel::available().into_iter().for_each(|kernel| assert_is_fast(&text, &options(3, false), kernel));
}

#[test]
fn kernels_block_sizes_and_threads_change_nothing() {
    for mut dice in Dice::cases(250) {
        let ((shapes, has_numbers), side) = (dice.pick(&FAMILIES), dice.pick(&[3, 3, 3, 4, 5, 11]));
        let mut text = Vec::new();
        for _ in 0..dice.within(1..=4) {
            let first = dice.below(shapes.len());
            let some = &shapes[first..if dice.one_in(3) { shapes.len() } else { first + 1 }];
            text.extend(records(some, side, dice.pick(&[600, 3000]) / side.pow(2) + 20, &mut dice).bytes());
        }
        for _ in 0..dice.pick(&[0, 3, 30]) {
            let (at, stray) = (dice.below(text.len()), dice.pick(b",\t \"#\r\nxXb.-01e[]{}\\/\xc3"));
            text.splice(at..at + usize::from(!dice.one_in(4)), (!dice.one_in(5)).then_some(stray));
        }
        let (text, mut options) = (String::from_utf8_lossy(&text), options(side, has_numbers));
        options.output_format = dice.pick(&[OutputFormat::Csv, OutputFormat::Csv, OutputFormat::Append]);
        let plain = judge(&text, &options, Kernel::Plain, None);
        for kernel in Kernel::available() {
            let block = dice.pick(&[None, Some(3000), Some(20_000)]);
            options.threads = NonZeroUsize::new(dice.pick(&[1, 3]));
            let (output, result) = judge(&text, &options, kernel, block);
            let difference = output.lines().zip(plain.0.lines()).find(|(line, plain)| line != plain);
            assert_eq!(
                (difference, output.len(), &result),
                (None, plain.0.len(), &plain.1),
                "{kernel:?} {block:?}\n{text}"
            );
        }
    }
}

#[test]
fn an_audit_finds_the_fields_of_rows_that_all_have_one_length() {
    let row: Shape = |rows, dice| format!("{},{},{}\n", 10 + dice.below(90), rows.concat(), dice.below(9));
    let folder = Folder::new().with("in", records(&[row], 3, 3000, &mut Dice::new(0)));
    let path = folder.path("in");
    let report = |kernel| testing::audit(&[path.to_str().unwrap(), "--move", "3"], kernel, None).unwrap();
    Kernel::available().into_iter().for_each(|kernel| assert_eq!(report(kernel), report(Kernel::Plain)));
}

#[test]
fn a_space_before_a_board_of_spaces_is_read_alike_on_every_kernel() {
    let boards = [" XOX/ X / O "; 40].into_iter().chain([" XO / XX/ OX"]).cycle().take(400);
    let text = String::from_iter(boards.map(|board| format!("{{\"board\":\"{board}\"}}\n")));
    let plain = judge(&text, &options(3, false), Kernel::Plain, None);
    Kernel::available()
        .into_iter()
        .for_each(|kernel| assert_eq!(judge(&text, &options(3, false), kernel, None), plain));
}

#[test]
fn a_cell_under_its_own_key_may_have_an_escape() {
    let record = |last: &str| {
        let cells = (0..8).map(|cell| format!("\"c{cell}\":\"x\",")).collect::<String>();
        format!("{{{cells}\"c8\":\"{last}\"}}\n")
    };
    assert_eq!(xojudge("", record("\\t").repeat(3) + &record("o")).exits(0).stdout.lines().count(), 4);
}

#[test]
fn a_form_feed_may_end_a_line_of_json() {
    assert_eq!(
        xojudge("", "{\"board\":\"XO.......\"}\x0c\n".repeat(100)).exits(0).stdout.lines().count(),
        100
    );
}

#[test]
fn a_row_with_a_board_is_a_game_even_if_the_named_header_is_the_same() {
    for kernel in Kernel::available() {
        let run = xojudge(&format!("--header 1 --kernel {}", kernel.name()), "XO.......\n".repeat(1000));
        assert_eq!(run.exits(0).stdout.lines().count(), 999);
    }
}
