//! The replay of whole games, on every kernel and wherever the blocks are cut, against a referee of the test's own.

use xojudge::testing::{self, FastPath, Kernel};
use xojudge::{InputFormat, Notation, Options, OutputFormat, Player, Verdict};

use crate::common::Dice;
use crate::support::ways::{Reference, options};

#[derive(Clone, Copy, Debug)]
struct Rules {
    side: usize,
    win_length: usize,
    no_overlines: bool,
}

impl Rules {
    fn random(dice: &mut Dice) -> Self {
        // Lanes change their width after 7 and 15, and there are none after 31.
        let side = dice.pick(&[2, 3, 3, 3, 4, 5, 7, 8, 9, 11, 15, 15, 16, 19, 26, 31, 32]);
        Self { side, win_length: dice.within(2..=side.min(6)), no_overlines: dice.one_in(2) }
    }

    /// Whether a run that wins starts at this cell, in any direction.
    fn wins_from(self, board: &[u8], cell: usize) -> bool {
        let side = self.side as isize;
        let is_alike = |row: isize, column: isize| {
            (0..side).contains(&row)
                && (0..side).contains(&column)
                && board[(row * side + column) as usize] == board[cell]
        };
        let (row, column) = (cell as isize / side, cell as isize % side);
        [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().any(|(down, right)| {
            let run = (0..).take_while(|step| is_alike(row + step * down, column + step * right)).count();
            !is_alike(row - down, column - right)
                && (run == self.win_length || run > self.win_length && !self.no_overlines)
        })
    }

    fn verdict(self, board: &[u8]) -> Verdict {
        let has_won = |mark| (0..board.len()).any(|cell| board[cell] == mark && self.wins_from(board, cell));
        match (has_won(b'X'), has_won(b'O')) {
            (true, true) => Verdict::Invalid,
            (true, false) => Verdict::XWins,
            (false, true) => Verdict::OWins,
            (false, false) if board.contains(&b'.') => Verdict::NotOver,
            (false, false) => Verdict::Draw,
        }
    }

    /// The last board and its verdict, as `csv` ends a row. The whole board is judged after every move.
    fn referee(self, moves: &[[usize; 2]], marks: [u8; 2]) -> String {
        let mut board = vec![b'.'; self.side * self.side];
        for (ply, &[row, column]) in moves.iter().enumerate() {
            if self.verdict(&board) != Verdict::NotOver
                || row.max(column) >= self.side
                || board[row * self.side + column] != b'.'
            {
                return ",invalid".into();
            }
            board[row * self.side + column] = marks[ply % 2];
        }
        format!("{},{}", board.escape_ascii(), self.verdict(&board).name())
    }

    /// A legal game in a small part of the board, so that it has lines and overlines, and touches the edges.
    fn game(self, dice: &mut Dice) -> Vec<[usize; 2]> {
        let [height, width] = [(); 2].map(|()| dice.within(2..=self.win_length + 3).min(self.side));
        let [top, left] =
            [height, width].map(|size| dice.pick(&[0, self.side - size, (self.side - size) / 2]));
        let mut free: Vec<_> = (0..height * width).map(|at| [top + at / width, left + at % width]).collect();
        let (mut board, mut moves) = (vec![b'.'; self.side * self.side], Vec::new());
        while !free.is_empty() && self.verdict(&board) == Verdict::NotOver && !dice.one_in(100) {
            let [row, column] = free.swap_remove(dice.below(free.len()));
            board[row * self.side + column] = b"XO"[moves.len() % 2];
            moves.push([row, column]);
        }
        moves
    }

    /// Plays on, repeats a move, or leaves the board.
    fn damage(self, moves: &mut Vec<[usize; 2]>, dice: &mut Dice) {
        let at = dice.within(0..=moves.len());
        match dice.below(4) {
            0 if at > 0 => moves.insert(at, moves[dice.below(at)]),
            // Alone on a small board, its digits would be a list.
            1 if !moves.is_empty() => {
                moves.insert(at, [self.side + dice.pick(&[0, 0, 1, 100, 256]), dice.below(self.side)])
            }
            _ => moves.extend((0..dice.within(1..=3)).map(|_| [(); 2].map(|()| dice.below(self.side)))),
        }
    }
}

/// How a file spells its lists: what stands round them, between two moves, and round and inside a move.
#[derive(Clone, Copy, Debug)]
struct Style {
    notation: Notation,
    first_cell: usize,
    brackets: [&'static str; 2],
    gap: &'static str,
    pieces: [&'static str; 3],
    /// What fills a list up to so many items, if anything does.
    padding: Option<(&'static str, usize)>,
}

impl Style {
    fn random(side: usize, is_json: bool, dice: &mut Dice) -> Self {
        use Notation::{A1Bottom, A1Row, A1Top, Cell, ColRow, RowCol};
        let notation = dice.pick(
            &[Cell, Cell, Cell, RowCol, ColRow, A1Bottom, A1Top, A1Row][..if side > 25 { 5 } else { 8 }],
        );
        let (list, text, bare) = (["[", "]"], if is_json { ["\"", "\""] } else { ["", ""] }, ["", "", ""]);
        let (brackets, gap, pieces) = match notation {
            Cell if side <= 3 && dice.one_in(3) => (text, "", bare),
            Cell => dice.pick(&[
                (list, ",", bare),
                (list, ", ", bare),
                (text, " ", bare),
                (text, ";", bare),
                (list, ",", ["", "", ".0"]),
            ]),
            RowCol | ColRow => dice.pick(&[
                (list, ",", ["[", ",", "]"]),
                (list, ", ", ["[", ", ", "]"]),
                (text, " ", ["", ",", ""]),
                (text, ",", ["", "-", ""]),
                (text, "", ["(", ", ", ")"]),
                (
                    list,
                    ",",
                    if notation == RowCol {
                        ["{\"row\":", ",\"col\":", "}"]
                    } else {
                        ["{\"x\": ", ", \"y\": ", "}"]
                    },
                ),
            ]),
            _ => dice.pick(&[(text, "", bare), (text, " ", bare), (list, ", ", ["\"", "", "\""])]),
        };
        let word = match pieces[0] {
            _ if gap.is_empty() => "-",
            "[" => "[-1,-1]",
            _ => dice.pick(&["-1", "-1", "null"]),
        };
        let padding = dice.one_in(3).then(|| (word, dice.pick(&[9, 60])));
        Self { notation, first_cell: dice.below(2), brackets, gap, pieces, padding }
    }

    fn items(self, moves: &[[usize; 2]], side: usize) -> Vec<String> {
        let spell = |&[row, column]: &[usize; 2]| {
            let ([before, middle, after], first) = (self.pieces, self.first_cell);
            let letter =
                |index: usize| char::from(if first == 0 { b'a' } else { b'A' } + index.min(25) as u8);
            let core = match self.notation {
                // No one digit is off every small board, so a repeat of the first move stands in for it.
                Notation::Cell if self.gap.is_empty() && row >= side => "00".into(),
                Notation::Cell => (row * side + column + first).to_string(),
                Notation::RowCol => format!("{}{middle}{}", row + first, column + first),
                Notation::ColRow => format!("{}{middle}{}", column + first, row + first),
                Notation::A1Top => format!("{}{}", letter(column), row + 1),
                Notation::A1Row => format!("{}{}", letter(row), column + 1),
                _ => format!(
                    "{}{}",
                    letter(column),
                    if row < side { side - row } else { (row + 1) * (row % 2) }
                ),
            };
            format!("{before}{core}{after}")
        };
        let (word, length) = self.padding.unwrap_or_default();
        moves.iter().map(spell).chain((moves.len()..length).map(|_| word.into())).collect()
    }

    fn list(self, moves: &[[usize; 2]], side: usize) -> String {
        let ([opening, closing], items) = (self.brackets, self.items(moves, side).join(self.gap));
        if moves.is_empty() { "[]".into() } else { format!("{opening}{items}{closing}") }
    }
}

/// A file of `games`, of which one in `odds` is damaged; its options; and how each row of its `csv` must end.
fn dataset(games: usize, odds: usize, dice: &mut Dice) -> (String, Options, Vec<String>) {
    let (rules, holder, mut options) = (Rules::random(dice), dice.below(7), options(OutputFormat::Csv, true));
    let (style, first) =
        (Style::random(rules.side, (3..6).contains(&holder), dice), dice.pick(&[Player::X, Player::O]));
    (options.size, options.win_length, options.no_overlines) =
        (Some(rules.side), Some(rules.win_length), rules.no_overlines);
    (options.first, options.first_cell, options.notation) =
        (Some(first), style.first_cell as u8, Some(style.notation));
    options.input_format = (holder == 0).then_some(InputFormat::Moves);
    options.moves = (holder > 0).then(|| if holder == 6 { "2-91" } else { "moves" }.into());
    let in_columns = Style { gap: "\t", padding: Some((dice.pick(&["", "-1", "?"]), 90)), ..style };
    let (mut records, mut endings) = (Vec::new(), Vec::new());
    for id in 0..games {
        let mut moves = rules.game(dice);
        if dice.one_in(odds) {
            rules.damage(&mut moves, dice);
        }
        let list = style.list(&moves, rules.side);
        endings.push(rules.referee(&moves, if first == Player::X { *b"XO" } else { *b"OX" }));
        records.push(match holder {
            0 => list,
            1 => format!("{id},\"{}\",a{id}", list.replace('"', "\"\"")),
            2 => format!("{id}\t{list}\t-1"),
            6 => format!(
                "{id}\t{}\t{}",
                in_columns.items(&moves, rules.side).join("\t"),
                dice.pick(&["-1", "1", "x", ""])
            ),
            3 => format!("{{\"moves\":{list},\"result\":\"{}\"}}", dice.pick(&["x-wins", "draw", "\\u00e9"])),
            _ => format!("{{\"id\": {id}, \"pi\": [0.5, 10], \"moves\": {list}}}"),
        });
    }
    let end = dice.pick(&["\n", "\n", "\r\n"]);
    let text = match holder {
        1 => format!("id,moves,by{end}{}{end}", records.join(end)),
        2 => format!("id\tmoves\tz{end}{}", records.join(end)),
        5 => format!("[{}]", records.join(dice.pick(&[",", ",\n  "]))),
        _ => records.join(end) + end,
    };
    (text, options, endings)
}

#[test]
fn sound_and_damaged_games_get_the_referees_boards() {
    for mut dice in Dice::cases(400) {
        let (text, options, endings) = dataset(dice.within(1..=150), dice.pick(&[2, 10, 1000]), &mut dice);
        let reference = Reference::new(&text, &options);
        let rows: Vec<_> = str::from_utf8(&reference.output).unwrap().lines().skip(1).collect();
        assert_eq!(rows.len(), endings.len(), "{:?} for {text:.300}", reference.ending);
        for (row, ending) in rows.iter().zip(endings) {
            assert!(row.ends_with(&ending), "expected {ending} in {row}, with {options:?} for {text:.300}");
        }
        reference.assert_same_in_random_ways(&mut dice);
    }
}

#[test]
fn damaged_text_is_read_alike_in_every_way() {
    for mut dice in Dice::cases(400) {
        let (text, mut options, _) = dataset(100, 1000, &mut dice);
        let mut text = text.into_bytes();
        for _ in 0..dice.within(1..=30) {
            let (at, byte) = (dice.below(text.len()), dice.pick(b"0019,, -.az[]\"\n#"));
            match dice.below(3) {
                0 => text.insert(at, byte),
                1 => text[at] = byte,
                _ => _ = text.remove(at),
            }
        }
        options.output_format = dice.pick(&[OutputFormat::Jsonl, OutputFormat::Append]);
        Reference::new(&text, &options).assert_same_in_random_ways(&mut dice);
    }
}

#[test]
fn blocks_may_be_cut_at_every_offset() {
    for mut dice in Dice::cases(4) {
        let (text, options, _) = dataset(30, 5, &mut dice);
        Reference::new(&text, &options).assert_same_in_blocks((1..40).chain(400..460));
    }
}

#[test]
fn each_spelling_takes_the_fast_path() {
    for (side, names, record) in [
        (3, None, "40821"),
        (3, None, "4 0 8"),
        (15, None, "h8i10a15"),
        (15, None, "H8 I10 A15"),
        (19, None, "7,7 18,0 10,12"),
        (3, Some("2-6"), "7,4,0,8,,,1"),
        (3, Some("moves"), r#"{"moves": [4, 0, -1, -1]}"#),
        (3, Some("2"), "7,\"0-0,1-1\",ann"),
        (15, Some("moves"), r#"{"moves":[112,7,98],"result":"not-over"}"#),
        (20, Some("moves"), r#"{"id": 1, "moves": [[7, 7], [19, 10]]}"#),
        (15, Some("moves"), r#"{"moves": [{"x": 7, "y": 7}, {"x": 14, "y": 0}]}"#),
        (15, Some("moves"), r#"{"moves": ["h8", "i10"]}"#),
    ] {
        let (mut options, text) = (Options::default(), format!("{record}\n").repeat(3000));
        (options.size, options.win_length, options.moves) = (Some(side), Some(3), names.map(String::from));
        options.input_format = names.is_none().then_some(InputFormat::Moves);
        for kernel in Kernel::available() {
            let bytes = testing::fast_bytes(text.as_bytes(), &options, kernel).unwrap().on(FastPath::Records);
            assert!(bytes >= text.len() as u64 * 8 / 10, "{bytes} bytes of {record} on {kernel:?}");
        }
    }
}

#[test]
fn boards_without_overlines_get_the_referees_verdicts_and_the_same_paths() {
    for mut dice in Dice::cases(150) {
        let side = dice.pick(&[3, 4, 4, 5, 7, 8, 9, 12, 15, 23, 40, 70]);
        let rules = Rules { side, win_length: dice.within(2..=side.min(9)), no_overlines: true };
        let board = |dice: &mut Dice| {
            let mut board = vec![b'.'; side * side];
            // Runs of about the win length, which may touch each other and wrap round the edge.
            for _ in 0..dice.within(1..=3) {
                let (start, step, mark) =
                    (dice.below(side * side), dice.pick(&[1, side - 1, side, side + 1]), dice.pick(b"XXO"));
                let length = dice.within(rules.win_length - 1..=rules.win_length + 2);
                board.iter_mut().skip(start).step_by(step).take(length).for_each(|cell| *cell = mark);
            }
            board
        };
        let boards: Vec<_> = (0..4000 / side / side + 5).map(|_| board(&mut dice)).collect();
        let text: String = boards.iter().map(|board| format!("7,{}\n", board.escape_ascii())).collect();
        let mut options = options(OutputFormat::Jsonl, true);
        (options.win_length, options.no_overlines) = (Some(rules.win_length), true);
        let reference = Reference::new(&text, &options);
        let records: Vec<serde_json::Value> =
            serde_json::Deserializer::from_slice(&reference.output).into_iter().map(Result::unwrap).collect();
        assert_eq!(records.len(), boards.len());
        for (record, board) in records.iter().zip(&boards) {
            assert_eq!(record["verdict"], rules.verdict(board).name(), "{record}");
            if let Some(row) = record["path"]["row"].as_u64() {
                let cell =
                    (row as usize - 1) * side + record["path"]["column"].as_u64().unwrap() as usize - 1;
                assert!(board[cell] != b'.' && rules.wins_from(board, cell), "{record}");
            }
        }
        reference.assert_same_in_random_ways(&mut dice);
    }
}
