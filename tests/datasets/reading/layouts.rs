//! Tables in random layouts, with damaged rows among them, get the plain judge's verdicts.

use xojudge::testing::{self, Kernel, Source};
use xojudge::{Options, OutputFormat, Summary, Verdict, judge_scaleable};

use crate::common::Dice;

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

fn random_layout(dice: &mut Dice) -> Layout {
    loop {
        let (side, win_length) = dice.pick(&[(3, 3), (3, 3), (3, 3), (3, 3), (3, 2), (4, 3), (5, 4), (9, 5)]);
        let layout = Layout {
            separator: dice.pick(&[",", ";", "\t", " "]),
            alphabet: dice.pick(&ALPHABETS),
            is_one_field: dice.one_in(3),
            is_quoted: dice.one_in(5),
            has_index: dice.one_in(2),
            label: dice.pick(&[None, None, Some("true"), Some("x-wins"), Some("0.5"), Some("\"a, b\"")]),
            has_title: dice.one_in(2),
            line_end: dice.pick(&["\n", "\r\n"]),
            side,
            win_length,
        };
        let is_blank = layout.alphabet[2].trim().is_empty();
        let has_characters = layout.alphabet.iter().all(|symbol| symbol.chars().count() == 1);
        if (has_characters || !layout.is_one_field) && !(is_blank && layout.separator == " ") {
            return layout;
        }
    }
}

fn random_lines(dice: &mut Dice, side: usize) -> Vec<Line> {
    // A mark in the first cell, because rows with no mark have rules of their own.
    let cells =
        |dice: &mut Dice| (0..side * side).map(|at| dice.below(if at == 0 { 2 } else { 3 })).collect();
    let mut lines = Vec::new();
    for _ in 0..dice.within(1..=5) {
        match dice.below(6) {
            0 => lines.push(Line::BadCell(cells(dice))),
            1 => lines.push(Line::ExtraCell(cells(dice))),
            2 => lines.push(Line::Skipped(dice.pick(&["", "# note", "% note"]))),
            _ => {}
        }
        // Good rows outnumber the odd ones, as the layout is decided by a vote.
        lines.extend((0..dice.within(4..=7)).map(|_| Line::Board(cells(dice))));
    }
    lines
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
            let is_table_shaped = self.is_one_field && !self.has_index;
            rows.push((if is_table_shaped { "# Survey" } else { "Survey" }.to_owned(), None));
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

#[test]
fn every_row_gets_the_plain_judges_verdict() {
    for mut dice in Dice::cases(300) {
        let layout = random_layout(&mut dice);
        let rows = layout.write(&random_lines(&mut dice, layout.side));
        let table: String = rows.iter().flat_map(|(row, _)| [row, layout.line_end]).collect();
        let mut options = layout.options();
        options.output_format = OutputFormat::Append;
        let (labelled, result) = judge(&table, &options, Kernel::Plain, None);
        assert_eq!(result.map(|summary| summary.warnings), Ok(Vec::new()), "{table}");
        assert!(labelled == layout.labelled(&rows), "{labelled}\n{}", layout.labelled(&rows));
    }
}
