//! Audits of random play: each row's finding against plain counting, and the same in every way of running.

use std::collections::BTreeMap;

use serde_json::Value;
use xojudge::testing::{self, Kernel};
use xojudge::{Turns, Verdict, analyse};

use crate::common::{Dice, Folder};

struct Row {
    cells: Vec<u8>,
    played: usize,
    value: i8,
}

/// The rules and the options of one audit.
#[derive(Clone, Copy, Debug)]
struct Setup {
    side: usize,
    win_length: usize,
    is_exact: bool,
    is_after_move: bool,
}

impl Setup {
    fn wins_at(self, cells: &[u8], at: usize, mark: u8) -> bool {
        let (side, row, column) = (self.side as isize, (at / self.side) as isize, (at % self.side) as isize);
        let reach = |down: isize, right: isize| {
            let places = (1..).map(|steps| (row + steps * down, column + steps * right));
            places
                .take_while(|&(row, column)| {
                    row.min(column) >= 0
                        && row.max(column) < side
                        && cells[(row * side + column) as usize] == mark
                })
                .count()
        };
        let mut runs = [(0, 1), (1, 0), (1, 1), (1, -1)]
            .into_iter()
            .map(|(down, right)| 1 + reach(down, right) + reach(-down, -right));
        runs.any(|run| run == self.win_length || run > self.win_length && !self.is_exact)
    }

    fn winning_cells(self, cells: &[u8], mark: u8) -> Vec<usize> {
        (0..cells.len()).filter(|&at| cells[at] == b'.' && self.wins_at(cells, at, mark)).collect()
    }

    /// An open position of random play near the top left, a legal move, and the kind of its finding.
    fn position(self, dice: &mut Dice) -> (Row, Option<&'static str>) {
        let (mut cells, mut marks) = (vec![b'.'; self.side * self.side], *b"XO");
        let area = self.side.min(self.win_length + 2);
        let mut free = Vec::from_iter((0..area * area).map(|at| at / area * self.side + at % area));
        let mut played = free.swap_remove(dice.below(free.len()));
        for _ in 0..dice.below(free.len()) {
            if self.wins_at(&cells, played, marks[0]) {
                break;
            }
            cells[played] = marks[0];
            marks.reverse();
            played = free.swap_remove(dice.below(free.len()));
        }
        let [wins, threats] = marks.map(|mark| self.winning_cells(&cells, mark));
        let is_worse = (self.side, self.win_length) == (3, 3) && !analysis(&cells).is_best(played);
        let kind = match (&wins[..], &threats[..]) {
            ([_, ..], _) if !wins.contains(&played) => Some("missed-win"),
            ([], &[threat]) if threat != played => Some("missed-block"),
            _ => is_worse.then_some("worse-move"),
        };
        if self.is_after_move {
            cells[played] = marks[0];
        }
        let truth = if (self.side, self.win_length) == (3, 3) {
            analysis(&cells).value
        } else if self.is_after_move && wins.contains(&played) {
            Some(if marks[0] == b'X' { Verdict::XWins } else { Verdict::OWins })
        } else {
            (!cells.contains(&b'.')).then_some(Verdict::Draw)
        };
        let value = i8::from(truth == Some(Verdict::XWins)) - i8::from(truth == Some(Verdict::OWins));
        (Row { cells, played, value }, kind)
    }

    /// The same, now and then with a fault that comes before any of a legal move.
    fn row(self, dice: &mut Dice, odds: usize) -> (Row, Option<&'static str>) {
        let (mut row, kind) = self.position(dice);
        let wrong_cell = row.cells.iter().position(|&cell| (cell == b'.') == self.is_after_move);
        let fault = match (dice.below(odds), wrong_cell) {
            (0, _) => {
                row.cells[1] = b'?';
                "invalid"
            }
            (1, _) => {
                row.cells.fill(b'O');
                "unreachable"
            }
            (2, Some(cell)) => {
                row.played = cell;
                "illegal-move"
            }
            (3, _) if (self.side, self.win_length) == (3, 3) => {
                row.value = i8::from(row.value == 0);
                "value"
            }
            _ => return (row, kind),
        };
        (row, Some(fault))
    }
}

fn analysis(cells: &[u8]) -> xojudge::Analysis {
    analyse(&str::from_utf8(cells).unwrap().parse().unwrap(), 3, Turns::default()).unwrap()
}

/// A dataset: its text before the records, each record with what follows it, and its end.
struct Written {
    start: String,
    records: Vec<String>,
    is_json: bool,
    is_array: bool,
}

fn write(rows: &[Row], side: usize, dice: &mut Dice) -> Written {
    let (form, end, has_pairs) = (dice.below(5), dice.pick(&["\n", "\r\n"]), dice.one_in(3));
    let odds_of_a_note = dice.pick(&[40, 1000]);
    let record = |(id, Row { cells, played, value }): (usize, &Row)| {
        let board = str::from_utf8(cells).unwrap();
        let played = if has_pairs {
            format!("\"({}, {})\"", played / side, played % side)
        } else {
            played.to_string()
        };
        let note = if dice.one_in(odds_of_a_note) {
            dice.pick(&[
                "\"two\nlines\"",
                "a note that makes a short row long enough to be left to the steps",
            ])
        } else {
            "a"
        };
        match form {
            0 => format!("{board},{played},{value},{note},r{id}{end}"),
            1 => format!(
                "{},{played},{value},{note},r{id}{end}",
                Vec::from_iter(board.chars().map(String::from)).join(",")
            ),
            _ => {
                let (indent, end) = (
                    " ".repeat(usize::from(form == 3 && dice.one_in(9)) * 3),
                    if form == 4 { "" } else { end },
                );
                format!(
                    "{indent}{{\"board\":\"{board}\",\"m\":{played},\"v\":{value},\"id\":\"r{id}\"}}{end}"
                )
            }
        }
    };
    let start = match form {
        0 => format!("board,m,v,note,id{end}"),
        1 => {
            format!("{}m,v,note,id{end}", String::from_iter((0..side * side).map(|cell| format!("c{cell},"))))
        }
        _ => String::new(),
    };
    Written {
        start,
        records: rows.iter().enumerate().map(record).collect(),
        is_json: form > 1,
        is_array: form == 4,
    }
}

impl Written {
    fn text(&self) -> String {
        if self.is_array {
            format!("[{}]", self.records.join(",\n"))
        } else {
            self.start.clone() + &self.records.concat()
        }
    }

    /// What `--passed` and `--failed` must hold.
    fn sorted(&self, kinds: &[Option<&str>]) -> [String; 2] {
        let extended = |record: &str, kind: &str| match record.trim_end() {
            "" => String::new(),
            object if self.is_json => format!(
                "{},\"finding\":\"{kind}\"}}\n",
                &object.trim_start()[..object.trim_start().len() - 1]
            ),
            row => format!("{row},{kind}{}", &record[row.len()..]),
        };
        let mut files = [self.start.clone(), extended(&self.start, "finding")];
        for (record, kind) in self.records.iter().zip(kinds) {
            match kind {
                None => files[0] += &(record.clone() + if self.is_array { "\n" } else { "" }),
                Some(kind) => files[1] += &extended(record, kind),
            }
        }
        files
    }
}

#[test]
fn every_row_gets_its_finding_and_its_file_on_any_kernel_threads_and_blocks() {
    let mut kinds_seen = BTreeMap::new();
    for mut dice in Dice::cases(60) {
        let side = dice.pick(&[3, 3, 4, 5, 8, 9, 15]);
        let win_length = if side == 3 { 3 } else { dice.within(3..=side.min(5)) };
        let setup = Setup { side, win_length, is_exact: dice.one_in(2), is_after_move: dice.one_in(3) };
        let odds = dice.pick(&[12, 300]);
        let (rows, kinds): (Vec<_>, Vec<_>) =
            (0..dice.within(50..=8000 / side)).map(|_| setup.row(&mut dice, odds)).unzip();
        kinds.iter().for_each(|&kind| *kinds_seen.entry(kind).or_insert(0) += 1);
        let written = write(&rows, side, &mut dice);
        let folder = Folder::new().with("in", written.text());

        let [input, good, bad] =
            ["in", "good", "bad"].map(|name| folder.path(name).to_string_lossy().into_owned());
        let options = format!(
            "--json --max-shown 1M --move m --value v --tactics --win-length {win_length}{}{} -j",
            if setup.is_exact { " --no-overlines" } else { "" },
            if setup.is_after_move { " --after-move" } else { "" }
        );
        let run = |kernel, threads: &str, block_size| {
            let args = Vec::from_iter(
                options.split(' ').chain([threads, &input, "--passed", &good, "--failed", &bad]),
            );
            let report = testing::audit(&args, kernel, block_size).unwrap();
            assert!(
                [folder.read("good"), folder.read("bad")] == written.sorted(&kinds),
                "{setup:?} on {kernel:?}"
            );
            report
        };
        let plain = run(Kernel::Plain, "1", None);
        let failures = serde_json::from_str::<Value>(&plain).unwrap()["failures"].take();
        let listed = failures
            .as_array()
            .unwrap()
            .iter()
            .map(|failure| (failure["game"].as_u64().unwrap(), failure["kind"].as_str()));
        assert!(listed.eq((1..).zip(kinds.iter().copied()).filter(|(_, kind)| kind.is_some())), "{setup:?}");
        for kernel in Kernel::available() {
            let (threads, largest) = (dice.pick(&["1", "2", "5"]), dice.pick(&[300, 3000, 40_000]));
            assert!(
                run(kernel, threads, Some(dice.within(100..=largest))) == plain,
                "{setup:?} on {kernel:?}"
            );
        }
    }
    assert!(kinds_seen.len() == 8 && kinds_seen.values().all(|&rows| rows > 100), "{kinds_seen:?}");
}

#[test]
fn games_labels_and_patterns_are_reported_alike_too() {
    for mut dice in Dice::cases(12) {
        let variant =
            dice.pick(&["--size 3", "--size 7 --win-length 4", "--size 15 --win-length 5 --no-overlines"]);
        let games = crate::common::generate(&format!("play {variant} --games 400 --seed {}", dice.below(99)));
        let damaged = |game: &str| match dice.below(12) {
            0 => game.replace(']', ",0]"),
            1 => game.replace("x-wins", "draw"),
            2 => game.replace('[', "[?"),
            _ => game.to_owned(),
        };
        let folder = Folder::new().with("games", String::from_iter(games.split_inclusive('\n').map(damaged)));
        folder.run(&format!("positions --moves moves {variant} --keep-going games -o positions")).exits(1);
        let of_games = format!("games --moves moves {variant} --label result --value result");
        let of_positions = format!("positions {variant} --label player --move move --first-cell 1 --tactics");
        for options in [of_games, of_positions] {
            let (name, options) = options.split_once(' ').unwrap();
            let [input, good, bad] =
                [name, "good", "bad"].map(|name| folder.path(name).to_string_lossy().into_owned());
            let run = |kernel, threads: &str, block_size| {
                let files = [&input, "--passed", &good, "--failed", &bad, "--max-shown", "50", "-j", threads];
                let report =
                    testing::audit(&Vec::from_iter(options.split(' ').chain(files)), kernel, block_size)
                        .unwrap();
                [report, folder.read("good"), folder.read("bad")]
            };
            let plain = run(Kernel::Plain, "1", None);
            let headers = usize::from(name == "positions");
            assert_eq!(
                (plain[1].clone() + &plain[2]).lines().count(),
                folder.read(name).lines().count() + headers
            );
            for kernel in Kernel::available() {
                assert!(
                    run(kernel, dice.pick(&["1", "3"]), Some(dice.within(200..=20_000))) == plain,
                    "{options} on {kernel:?}"
                );
            }
        }
    }
}

#[test]
fn odd_lines_are_copied_alike_wherever_the_blocks_are_cut() {
    let kinds: [(&str, &str, &[&str]); 6] = [
        (
            "table",
            "n,board,m\n",
            &[
                "1,X........,4\n",
                "2,XX.......,4\n",
                "# a\n",
                "\n",
                "3,XX.......\n",
                "n,board,m\n",
                "4,X?,\"b\n",
            ],
        ),
        ("table", "| board |\n|---|\n", &["| X........ |\n", "| XX....... |\n", "\n", "| board |\n|---|\n"]),
        ("grid", "", &["X..\n...\n...\n\n", "XX.\n...\n...\n\n", "XX.\n...\n...\n", "# a\n", "X?.\n\n"]),
        (
            "json",
            "",
            &[
                "{\"b\":\"X........\"}\n",
                "{\"b\":\"XX.......\"}\n",
                "\n",
                "  {\"b\":\"XX.......\"} \n",
                " \n",
                "{oops\n",
            ],
        ),
        ("json", "", &["  {\"b\":\"X........\"}\n\n", "  {\"b\":\"XX.......\"}\n\n"]),
        ("moves", "", &["4 0 8\n", "4 4 4\n", "# a\n", "\n", "  0 1 2\n", " 9\n"]),
    ];
    for (mut dice, (format, start, pieces)) in Dice::cases(48).zip(kinds.into_iter().cycle()) {
        let (odds, end) = (dice.pick(&[2, 30]), dice.pick(&["\n", "\r\n"]));
        let piece = |_| if dice.one_in(odds) { dice.pick(pieces) } else { dice.pick(&pieces[..2]) };
        let text = (start.to_owned() + &pieces[0].repeat(3) + &String::from_iter((0..300).map(piece)))
            .replace('\n', end);
        let folder = Folder::new().with("in", if dice.one_in(2) { &text } else { text.trim_end() });
        let [input, good, bad] =
            ["in", "good", "bad"].map(|name| folder.path(name).to_string_lossy().into_owned());
        let run = |kernel, block_size| {
            let args = ["--input-format", format, &input, &input, "--passed", &good, "--failed", &bad];
            [testing::audit(&args, kernel, block_size).unwrap(), folder.read("good"), folder.read("bad")]
        };
        let plain = run(Kernel::Plain, None);
        for largest in [40, 400, 2000] {
            let (kernel, size) = (dice.pick(&Kernel::available()), dice.within(largest / 4..=largest));
            assert!(run(kernel, Some(size)) == plain, "{format} in blocks of {size} on {kernel:?}\n{text}");
        }
    }
}
