//! Tables in random layouts read alike on every path, and as the plain judge reads their boards.

use std::num::NonZeroUsize;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use xojudge::testing::{self, Kernel, Source};
use xojudge::{Options, OutputFormat, Summary, Verdict, judge_scaleable};

/// The spellings of X, O and an empty cell. Those without an `x` need `--symbols`.
const ALPHABETS: [[&str; 3]; 8] = [
    ["x", "o", "b"],
    ["X", "O", "."],
    ["x", "O", "-"],
    ["x", "o", " "],
    ["x", "o", ""],
    ["A", "Z", "~"],
    ["+1", "-1", "00"],
    ["✕", "◯", "·"],
];

#[derive(Clone, Debug)]
struct Layout {
    separator: &'static str,
    alphabet: [&'static str; 3],
    is_one_field: bool,
    is_quoted: bool,
    has_index: bool,
    label: Option<&'static str>,
    has_title: bool,
    line_end: &'static str,
    side: usize,
    win_length: usize,
}

#[derive(Clone, Debug)]
enum Line {
    /// Cells as indexes into the alphabet.
    Board(Vec<usize>),
    BadCell(Vec<usize>),
    ExtraCell(Vec<usize>),
    Skipped(&'static str),
}

fn layouts() -> impl Strategy<Value = Layout> {
    let parts = (
        select(&[",", ";", "\t", " "][..]),
        select(&ALPHABETS[..]),
        [0.3, 0.2, 0.5, 0.5].map(prop::bool::weighted),
        select(&[None, None, Some("true"), Some("x-wins"), Some("0.5"), Some("\"a, b\"")][..]),
        select(&["\n", "\r\n"][..]),
        select(&[(3, 3), (3, 3), (3, 3), (3, 3), (3, 2), (4, 3), (5, 4), (9, 5)][..]),
    );
    let layouts = parts.prop_map(|(separator, alphabet, flags, label, line_end, (side, win_length))| {
        let [is_one_field, is_quoted, has_index, has_title] = flags;
        Layout {
            separator,
            alphabet,
            is_one_field,
            is_quoted,
            has_index,
            label,
            has_title,
            line_end,
            side,
            win_length,
        }
    });
    layouts.prop_filter("the layout cannot hold these cells", |layout| {
        let is_blank = layout.alphabet[2].trim().is_empty();
        let has_characters = layout.alphabet.iter().all(|symbol| symbol.chars().count() == 1);
        (has_characters || !layout.is_one_field) && !(is_blank && layout.separator == " ")
    })
}

fn tables() -> impl Strategy<Value = (Layout, Vec<Line>)> {
    layouts().prop_flat_map(|layout| {
        let size = layout.side * layout.side;
        // A mark in the first cell, because rows with no mark have rules of their own.
        let cells =
            || (0..2_usize, vec(0..3_usize, size - 1)).prop_map(|(first, rest)| [vec![first], rest].concat());
        let odd = prop_oneof![
            cells().prop_map(Line::BadCell),
            cells().prop_map(Line::ExtraCell),
            select(&["", "# note", "% note"][..]).prop_map(Line::Skipped),
        ];
        // Good rows outnumber the odd ones, as the layout is decided by a vote.
        let group = (prop::option::of(odd), vec(cells().prop_map(Line::Board), 4..8));
        let lines = vec(group, 1..6).prop_map(|groups| {
            groups.into_iter().flat_map(|(odd, good)| odd.into_iter().chain(good)).collect()
        });
        (Just(layout), lines)
    })
}

impl Layout {
    fn options(&self) -> Options {
        let mut options = Options::default();
        options.keep_going = true;
        options.symbols = (!["x", "X"].contains(&self.alphabet[0])).then(|| self.alphabet.map(String::from));
        options.win_length = ((self.side, self.win_length) != (3, 3)).then_some(self.win_length);
        options
    }

    fn row(&self, index: &str, cells: &[&str], label: Option<&str>) -> String {
        let quote = if self.is_quoted { "\"" } else { "" };
        let gap = if self.is_one_field { String::new() } else { format!("{quote}{}{quote}", self.separator) };
        let board = format!("{quote}{}{quote}", cells.join(&gap));
        let fields = [self.has_index.then_some(index), Some(&board), label];
        fields.into_iter().flatten().collect::<Vec<_>>().join(self.separator)
    }

    /// Each line of the table, and what `append` adds to it.
    fn write(&self, lines: &[Line]) -> Vec<(String, Option<&'static str>)> {
        let mut rows = Vec::new();
        if self.has_title {
            let names =
                if self.is_one_field { vec!["position"] } else { vec!["cell"; self.side * self.side] };
            rows.push(("Survey".to_owned(), None));
            rows.push((self.row("id", &names, self.label.and(Some("class"))), Some("verdict")));
        }
        for (number, line) in lines.iter().enumerate() {
            let spell = |cells: &[usize]| cells.iter().map(|&cell| self.alphabet[cell]).collect::<Vec<_>>();
            let (cells, verdict) = match line {
                Line::Board(cells) => (spell(cells), self.verdict(cells)),
                Line::BadCell(cells) => {
                    ([spell(&cells[..2]), vec!["?"], spell(&cells[3..])].concat(), Verdict::Invalid)
                }
                Line::ExtraCell(cells) => ([spell(cells), spell(&[0])].concat(), Verdict::Invalid),
                Line::Skipped(text) => {
                    rows.push((text.to_string(), None));
                    continue;
                }
            };
            rows.push((self.row(&(number + 100).to_string(), &cells, self.label), Some(verdict.name())));
        }
        rows
    }

    fn verdict(&self, cells: &[usize]) -> Verdict {
        let board = cells.iter().map(|&cell| ["X", "O", "."][cell]).collect::<String>().parse().unwrap();
        judge_scaleable(&board, self.win_length).map_or(Verdict::Invalid, |outcome| outcome.verdict)
    }

    fn labelled(&self, rows: &[(String, Option<&str>)]) -> String {
        let is_one_column = self.is_one_field && !self.has_index && self.label.is_none();
        let separator = if is_one_column { "," } else { self.separator };
        let added =
            |label: &Option<&str>| label.map(|label| format!("{separator}{label}")).unwrap_or_default();
        rows.iter().map(|(row, label)| format!("{row}{}{}", added(label), self.line_end)).collect()
    }
}

fn judge(
    table: &str,
    options: &Options,
    kernel: Kernel,
    block: Option<usize>,
) -> (String, Result<Summary, String>) {
    let mut output = Vec::new();
    let result = testing::judge(Source::Memory(table.as_bytes()), &mut output, options, kernel, block);
    (String::from_utf8(output).unwrap(), result.map_err(|error| error.to_string()))
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_row_gets_the_plain_judges_verdict((layout, lines) in tables()) {
        let rows = layout.write(&lines);
        let table: String = rows.iter().flat_map(|(row, _)| [row, layout.line_end]).collect();
        let mut options = layout.options();
        options.output_format = OutputFormat::Append;
        let (labelled, result) = judge(&table, &options, Kernel::Plain, None);
        prop_assert_eq!(result.map(|summary| summary.warnings), Ok(Vec::new()), "{}", table);
        prop_assert_eq!(labelled, layout.labelled(&rows));
    }

    /// Stray bytes make rows that have no expected reading, but every path must still agree on one.
    #[test]
    fn kernels_block_sizes_and_threads_change_nothing(
        (layout, lines) in tables(),
        strays in vec((any::<prop::sample::Index>(), select(&b",;\t \"'#\r\nxb-0"[..])), 0..6),
        kernel in select(Kernel::available()),
        (block, threads, keep_going) in (prop::option::of(8..400_usize), 1..4_usize, prop::bool::weighted(0.8)),
    ) {
        let mut table: String = layout.write(&lines).iter().flat_map(|(row, _)| [row, layout.line_end]).collect();
        for (place, byte) in strays {
            let (at, _) = *place.get(&table.char_indices().collect::<Vec<_>>());
            table.insert(at, byte.into());
        }
        for format in [OutputFormat::Judge, OutputFormat::Jsonl, OutputFormat::Append] {
            let mut options = layout.options();
            (options.output_format, options.keep_going) = (format, keep_going);
            options.threads = NonZeroUsize::new(1);
            let plain = judge(&table, &options, Kernel::Plain, None);
            options.threads = NonZeroUsize::new(threads);
            prop_assert_eq!(judge(&table, &options, kernel, block), plain, "{}", table);
        }
    }
}
