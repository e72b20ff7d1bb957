//! Known boards, written with random habits. A sound file gives exactly its boards, or is refused.

use std::num::NonZeroUsize;

use xojudge::testing::{self, FastPath, Kernel, Source};
use xojudge::{Fault, HeaderLine, InputFormat, Options, OutputFormat, Separator, Summary};

use crate::common::Dice;

/// The spellings of X, O and an empty cell, and the `--symbols` that they need.
const ALPHABETS: [([&str; 3], Option<[&str; 3]>); 9] = [
    (["x", "o", "b"], None),
    (["X", "O", "."], None),
    (["x", "o", "-"], None),
    (["X", "O", " "], None),
    (["x", "o", ""], None),
    (["1", "-1", "0"], Some(["1", "-1", "0"])),
    (["1.0", "-1.0", "0.0"], Some(["1", "-1", "0"])),
    (["1", "2", "0"], Some(["1", "2", "0"])),
    (["1", "0", ""], Some(["1", "0", ""])),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Columns,
    Characters,
    Rows(&'static str),
    List(&'static str),
    Nested(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Other {
    Index,
    Turn,
    Winner,
    Move,
    Label,
    Note,
    Blank,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Container {
    Table(&'static str),
    JsonLines,
    JsonArray(&'static str),
}

/// How the cells' columns are titled.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Names {
    Counter,
    RowAndColumn,
    Positions,
    Unrelated,
}

#[derive(Debug)]
pub struct Habits {
    container: Container,
    alphabet: ([&'static str; 3], Option<[&'static str; 3]>),
    form: Form,
    before: Vec<Other>,
    after: Vec<Other>,
    quotes_all: bool,
    header: Option<Names>,
    /// Sorts the columns by their titles as text, as `json.dumps(sort_keys=True)` does.
    sorts_columns: bool,
    /// Swaps two of the cells' columns.
    swaps_cells: bool,
    line_end: &'static str,
    side: usize,
}

impl Habits {
    pub fn random(dice: &mut Dice) -> Self {
        use Other::{Blank, Index, Label, Move, Note, Turn, Winner};
        loop {
            let mut others = || {
                (0..dice.below(3))
                    .map(|_| dice.pick(&[Index, Turn, Winner, Move, Label, Note, Blank]))
                    .collect()
            };
            let (before, after) = (others(), others());
            let separator = dice.pick(&[",", ",", ",", ";", "\t", "|"]);
            let habits = Self {
                before,
                after,
                container: match dice.below(6) {
                    0 => Container::JsonLines,
                    1 => Container::JsonArray(dice.pick(&[",", ", ", ",\n  "])),
                    _ => Container::Table(separator),
                },
                alphabet: dice.pick(&ALPHABETS),
                form: match dice.below(7) {
                    0 => Form::Characters,
                    1 => Form::Rows(dice.pick(&["/", "\n", "|"])),
                    2 => Form::List(dice.pick(&[", ", ","])),
                    3 => Form::Nested(dice.pick(&[", ", ",\n "])),
                    _ => Form::Columns,
                },
                quotes_all: dice.one_in(5),
                header: (!dice.one_in(4)).then(|| {
                    dice.pick(&[Names::Counter, Names::RowAndColumn, Names::Positions, Names::Unrelated])
                }),
                sorts_columns: dice.one_in(4),
                swaps_cells: dice.one_in(6),
                line_end: dice.pick(&["\n", "\r\n"]),
                side: dice.pick(&[3, 3, 3, 3, 4, 5, 9]),
            };
            let needs_characters = matches!(habits.form, Form::Characters | Form::Rows(_));
            let breaks_line = habits.container == Container::JsonLines && habits.form == Form::Nested(",\n ");
            if !breaks_line && (!needs_characters || habits.alphabet.0.iter().all(|symbol| symbol.len() == 1))
            {
                return habits;
            }
        }
    }

    fn names_cells(&self) -> bool {
        self.form == Form::Columns
            && (self.header.is_some() || self.is_json())
            && self.header != Some(Names::Unrelated)
    }

    /// Whether nothing but its rows' content says where the board is, and other columns look like cells.
    pub fn is_ambiguous(&self, boards: &[String]) -> bool {
        let has_neighbours = !self.before.is_empty() || !self.after.is_empty();
        let has_only_blanks =
            self.alphabet.0[2].trim().is_empty() && boards.iter().all(|board| !board.contains(['X', 'O']));
        self.form == Form::Columns && has_neighbours && !self.names_cells() || has_only_blanks
    }

    fn is_reordered(&self, text: &str) -> bool {
        self.names_cells()
            && !self.is_json()
            && (self.swaps_cells || self.sorts_columns && (self.side > 3 || text.contains("top")))
    }

    pub fn separator(&self) -> Option<&'static str> {
        if let Container::Table(separator) = self.container { Some(separator) } else { None }
    }

    pub fn has_header(&self) -> bool {
        self.header.is_some()
    }

    /// The same with a record on each line.
    pub fn on_single_lines(mut self) -> Self {
        [&mut self.before, &mut self.after]
            .into_iter()
            .for_each(|others| others.retain(|&other| other != Other::Note));
        self.container = self.separator().map_or(Container::JsonLines, Container::Table);
        self.form = if matches!(self.form, Form::Rows("\n") | Form::Nested(",\n ")) {
            Form::List(", ")
        } else {
            self.form
        };
        self
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.keep_going = true;
        options.symbols = self.alphabet.1.map(|symbols| symbols.map(String::from));
        options.win_length = (self.side > 3).then_some(self.side.min(5));
        options
    }

    pub fn is_json(&self) -> bool {
        !matches!(self.container, Container::Table(_))
    }

    fn field(&self, text: &str) -> String {
        match self.container {
            Container::Table(separator)
                if self.quotes_all || text.contains(separator) || text.contains(['"', '\n']) =>
            {
                format!("\"{}\"", text.replace('"', "\"\""))
            }
            Container::Table(_) => text.to_owned(),
            _ if text.parse::<f64>().is_ok() && text.len() < 9 || text.starts_with('[') => text.to_owned(),
            _ => serde_json::Value::from(text).to_string(),
        }
    }

    fn board(&self, board: &str) -> Vec<String> {
        let cells: Vec<_> = board.chars().map(|cell| self.alphabet.0["XO.".find(cell).unwrap()]).collect();
        let item = |cell: &&str| match cell.parse::<f64>() {
            Ok(_) => cell.to_string(),
            Err(_) if self.is_json() || self.quotes_all => format!("\"{cell}\""),
            Err(_) => format!("'{cell}'"),
        };
        let list =
            |cells: &[&str], gap| format!("[{}]", cells.iter().map(item).collect::<Vec<_>>().join(gap));
        let rows = cells.chunks(self.side);
        match self.form {
            Form::Columns => cells.iter().map(|cell| cell.to_string()).collect(),
            Form::Characters => vec![cells.concat()],
            Form::Rows(divider) => vec![rows.map(<[&str]>::concat).collect::<Vec<_>>().join(divider)],
            Form::List(gap) => vec![list(&cells, gap)],
            Form::Nested(gap) => {
                vec![format!("[{}]", rows.map(|row| list(row, ", ")).collect::<Vec<_>>().join(gap))]
            }
        }
    }

    pub fn write(&self, boards: &[String], dice: &mut Dice) -> String {
        let titled = |others: &[Other], end| {
            others.iter().enumerate().map(|(at, other)| format!("{other:?}{}{end}", "s".repeat(at))).collect()
        };
        let cell_title = |cell: usize| match self.header {
            Some(Names::Positions) if self.side == 3 => {
                format!("{}_{}", ["top", "middle", "bottom"][cell / 3], ["left", "center", "right"][cell % 3])
            }
            Some(Names::RowAndColumn) => format!("r{}c{}", cell / self.side, cell % self.side),
            Some(Names::Unrelated) => format!(
                "at{}{}",
                char::from(b'a' + (cell / self.side) as u8),
                char::from(b'a' + (cell % self.side) as u8)
            ),
            _ => format!("c{cell}"),
        };
        let own = if self.form == Form::Columns {
            (0..self.side * self.side).map(cell_title).collect()
        } else {
            vec!["position".into()]
        };
        let titles: Vec<String> = [titled(&self.before, "Left"), own, titled(&self.after, "Right")].concat();
        let mut order: Vec<_> = (0..titles.len()).collect();
        if self.names_cells() && self.sorts_columns {
            order.sort_by_key(|&column| titles[column].to_lowercase());
        }
        if self.names_cells() && self.swaps_cells {
            let place =
                |cell: usize| order.iter().position(|&column| column == self.before.len() + cell).unwrap();
            let (one, other) = (place(0), place(1 + dice.below(8)));
            order.swap(one, other);
        }
        let in_order =
            |fields: Vec<String>| order.iter().map(|&column| fields[column].clone()).collect::<Vec<_>>();
        let titles = in_order(titles.clone());
        let records = boards.iter().enumerate().map(|(index, board)| {
            let mut other = |other: &Other| match other {
                Other::Index => (index + 10).to_string(),
                Other::Turn => self.alphabet.0[dice.below(2)].to_owned(),
                Other::Winner => self.alphabet.0[dice.below(3)].to_owned(),
                Other::Move => dice.below(9).to_string(),
                Other::Label => dice.pick(&["win", "loss", "NA", "0.25"]).to_owned(),
                Other::Note => {
                    dice.pick(&["fine", "fine", "", "a, b; c", "say \"x\"", "two\nlines"]).to_owned()
                }
                Other::Blank => String::new(),
            };
            let (before, after) =
                (self.before.iter().map(&mut other).collect(), self.after.iter().map(&mut other).collect());
            in_order([before, self.board(board), after].concat())
                .iter()
                .map(|text| self.field(text))
                .collect::<Vec<_>>()
        });
        let object = |fields: Vec<String>| {
            let members: Vec<_> =
                titles.iter().zip(fields).map(|(key, value)| format!("\"{key}\":{value}")).collect();
            format!("{{{}}}", members.join(","))
        };
        match self.container {
            Container::Table(separator) => {
                let header = self.header.map(|_| titles.iter().map(|title| self.field(title)).collect());
                header
                    .into_iter()
                    .chain(records)
                    .map(|fields| fields.join(separator) + self.line_end)
                    .collect()
            }
            Container::JsonLines => records.map(|fields| object(fields) + self.line_end).collect(),
            Container::JsonArray(between) => {
                format!("[{}]", records.map(object).collect::<Vec<_>>().join(between))
            }
        }
    }

    /// Sparse boards, so that few have two winners. Sorted, they leave whole columns blank in the sample.
    pub fn boards(&self, count: usize, dice: &mut Dice) -> Vec<String> {
        let board = |dice: &mut Dice| {
            let odds = dice.pick(&[3, 4, 8]);
            (0..self.side * self.side).map(|_| ['X', 'O', '.'][dice.below(odds).min(2)]).collect::<String>()
        };
        let is_valid =
            |board: &String| xojudge::judge_scaleable(&board.parse().unwrap(), self.side.min(5)).is_ok();
        let mut boards: Vec<_> = (0..count).map(|_| board(dice)).filter(is_valid).collect();
        match dice.below(4) {
            0 => boards.sort(),
            1 => boards.sort_by_key(|board| board.chars().rev().collect::<String>()),
            _ => {}
        }
        boards
    }
}

pub fn judge(
    text: &str,
    options: &Options,
    kernel: Kernel,
    block: Option<usize>,
) -> (String, Result<Summary, String>) {
    let mut output = Vec::new();
    let result = testing::judge(Source::Memory(text.as_bytes()), &mut output, options, kernel, block);
    (String::from_utf8(output).unwrap(), result.map_err(|error| format!("{error:?}")))
}

/// The line and the board of each game in CSV output. An invalid game's board is empty.
pub fn games(csv: &str) -> Vec<(u64, &str)> {
    let fields = csv.lines().skip(1).map(|record| record.split(',').collect::<Vec<_>>());
    fields.map(|fields| (fields[1].parse().unwrap(), fields[5])).collect()
}

/// Asserts that the options which a run printed give its output once more.
#[track_caller]
pub fn assert_pinned(text: &str, output: &str, summary: &Summary) {
    let mut options = Options::default();
    (options.keep_going, options.output_format) = (true, OutputFormat::Csv);
    for pair in summary.reading.chunks(2) {
        match (&*pair[0], &*pair[1]) {
            ("--input-format", "table") => options.input_format = Some(InputFormat::Table),
            ("--input-format", "json") => options.input_format = Some(InputFormat::Json),
            ("--input-format", "grid") => options.input_format = Some(InputFormat::Grid),
            ("--separator", "tab") => options.separator = Some(Separator::Byte(b'\t')),
            ("--separator", "space") => options.separator = Some(Separator::Spaces),
            ("--separator", "none") => options.separator = Some(Separator::None),
            ("--separator", byte) => options.separator = Some(Separator::Byte(byte.as_bytes()[0])),
            ("--header", line) => {
                options.header = Some(line.parse().map_or(HeaderLine::None, HeaderLine::At))
            }
            ("--columns", columns) => options.column_titles = Some(columns.into()),
            ("--symbols", symbols) => {
                options.symbols = Vec::from_iter(symbols.split(',').map(String::from)).try_into().ok()
            }
            ("--win-length", length) => options.win_length = length.parse().ok(),
            other => panic!("{other:?}"),
        }
    }
    let (again, result) = judge(text, &options, Kernel::Plain, None);
    assert!(again == output, "{:?} gives {result:?} for\n{text:.600}", summary.reading);
}

#[test]
fn a_sound_file_gives_exactly_its_boards() {
    let (mut files, mut read_whole) = (0, 0);
    for mut dice in Dice::cases(1500) {
        let habits = Habits::random(&mut dice);
        let count = if habits.side == 3 && dice.one_in(12) { 4000 } else { dice.pick(&[3, 20, 60]) };
        let boards = habits.boards(count, &mut dice);
        let (text, mut options) = (habits.write(&boards, &mut dice), habits.options());
        options.output_format = OutputFormat::Csv;
        let (output, result) = judge(&text, &options, *Kernel::available().last().unwrap(), None);
        let context = || format!("{result:?}\n{habits:?}\n{text:.600}");
        files += 1;
        // A refusal prints no board, and is right only where cells stand beside the board unnamed.
        let Ok(summary) = &result else {
            assert!(
                games(&output).is_empty() && (boards.is_empty() || habits.is_ambiguous(&boards)),
                "{}",
                context()
            );
            continue;
        };
        assert_pinned(&text, &output, summary);
        let warnings: Vec<_> = summary.warnings.iter().map(Fault::message).collect();
        if warnings.iter().any(|warning| warning.contains("could also be at")) {
            assert!(habits.is_ambiguous(&boards), "{}", context());
            continue;
        }
        let found: Vec<_> = games(&output).into_iter().map(|(_, board)| board).collect();
        // An empty board of blanks could be a spreadsheet's empty row, which is the one other doubt.
        let has_blank_board =
            habits.alphabet.0[2].trim().is_empty() && boards.iter().any(|board| !board.contains(['X', 'O']));
        let is_needed = |warning: &&str| {
            warning.contains("out of order") && habits.is_reordered(&text)
                || has_blank_board && warning.contains("a row ")
        };
        assert!(warnings.iter().all(is_needed), "{}", context());
        let may_skip = |board: &&String| {
            has_blank_board
                && !board.contains(['X', 'O'])
                && warnings.iter().any(|warning| warning.contains("no cells"))
        };
        let is_exact = found == boards
            || boards
                .iter()
                .filter(|board| !may_skip(board))
                .eq(found.iter().filter(|board| board.contains(['X', 'O'])));
        assert!(is_exact, "{found:.9?}\n{}", context());
        read_whole += usize::from(found == boards);
    }
    assert!(10 * read_whole > 8 * files, "only {read_whole} of {files} files were read");
}

/// Stray bytes make records that have no expected reading, but every path must still agree on one.
#[test]
fn kernels_block_sizes_and_threads_change_nothing() {
    for mut dice in Dice::cases(500) {
        let habits = Habits::random(&mut dice);
        let boards = habits.boards(dice.pick(&[10, 40, 150]), &mut dice);
        let mut text = habits.write(&boards, &mut dice);
        for _ in 0..dice.below(8) {
            let (at, stray) = (dice.below(text.len()), char::from(dice.pick(b",;\t \"\"'#\r\nxb-01[]{}\\|")));
            text.replace_range(at..at + dice.below(2), &stray.to_string()[..dice.below(4).min(1)]);
        }
        let mut options = habits.options();
        options.keep_going = !dice.one_in(5);
        options.output_format = dice.pick(&[OutputFormat::Jsonl, OutputFormat::Append]);
        options.threads = NonZeroUsize::new(1);
        let plain = judge(&text, &options, Kernel::Plain, None);
        for kernel in Kernel::available() {
            let block =
                [None, Some(dice.within(1..=60).max(text.len() / 300)), Some(dice.within(200..=2000))]
                    [dice.below(3)];
            options.threads = NonZeroUsize::new(dice.pick(&[1, 1, 3]));
            let (output, result) = judge(&text, &options, kernel, block);
            let difference = output.lines().zip(plain.0.lines()).find(|(line, plain)| line != plain);
            assert_eq!(
                (difference, output.len(), &result),
                (None, plain.0.len(), &plain.1),
                "{kernel:?} {block:?} {habits:?}\n{text:?}"
            );
        }
    }
}

#[test]
fn regular_records_of_every_habit_take_the_fast_path() {
    for mut dice in Dice::cases(200) {
        let mut habits = Habits::random(&mut dice);
        habits.header = Some(Names::Counter);
        [&mut habits.before, &mut habits.after]
            .into_iter()
            .for_each(|others| others.retain(|&other| other != Other::Note));
        let text = habits.write(&habits.boards(300, &mut dice), &mut dice);
        if habits.form == Form::Nested(",\n ") && !habits.is_json() {
            continue;
        }
        let kernel = dice.pick(&Kernel::available());
        let bytes =
            testing::fast_bytes(text.as_bytes(), &habits.options(), kernel).unwrap().on(FastPath::Records);
        assert!(
            10 * bytes > 7 * text.len() as u64,
            "{bytes} of {} bytes: {habits:?}\n{text:.300}",
            text.len()
        );
    }
}
