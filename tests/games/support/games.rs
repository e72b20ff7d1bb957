//! Random games, and their answers worked out from the public judges of single boards.

use xojudge::{Direction, Rules, Verdict, judge_complete, judge_scaleable};

use crate::common::Dice;

/// Complete boards, a bit per cell.
pub fn complete_boards(dice: &mut Dice, count: usize) -> Vec<usize> {
    (0..count).map(|_| dice.below(512)).collect()
}

pub fn complete_input(boards: &[usize]) -> String {
    let cells: String = boards.iter().map(|board| format!("{board:09b}")).collect();
    format!("{}\n", boards.len()) + &cells.replace('0', "0\n").replace('1', "1\n")
}

pub fn complete_verdict(board: usize, rules: Rules) -> Verdict {
    let cells = format!("{board:09b}").replace('1', "X").replace('0', "O");
    judge_complete(&cells.parse().unwrap(), rules).unwrap()
}

pub fn complete_answers(boards: &[usize], rules: Rules) -> String {
    let answer = |&board| match complete_verdict(board, rules) {
        Verdict::XWins => "X Wins\n",
        Verdict::OWins => "O Wins\n",
        Verdict::BothWin => "Both Win\n",
        _ => "No One Wins\n",
    };
    boards.iter().map(answer).collect()
}

/// A Scaleable game, which need not keep any of the puzzle's promises.
pub struct Game {
    pub side: usize,
    pub win_length: usize,
    pub cells: Vec<u8>,
}

/// Each direction's rows down and columns right from cell to cell, and its mark.
pub const DIRECTIONS: [(Direction, (usize, isize), u8); 4] = [
    (Direction::Row, (0, 1), b'-'),
    (Direction::Column, (1, 0), b'|'),
    (Direction::Diagonal, (1, 1), b'\\'),
    (Direction::AntiDiagonal, (1, -1), b'/'),
];

impl Game {
    /// The 3×3 board whose cells are the base-3 digits of `number`.
    pub fn small(number: usize, win_length: usize) -> Self {
        Self { side: 3, win_length, cells: (0..9).map(|at| b" XO"[number / 3usize.pow(at) % 3]).collect() }
    }

    /// Noise with a few runs on it, each about as long as a path.
    pub fn random(dice: &mut Dice, side: usize, win_length: usize) -> Self {
        let noise = dice.pick::<&[u8]>(&[b"XO", b"XO ", b"X ", b"O  ", b"XO          ", b" "]);
        let mut game = Self { side, win_length, cells: (0..side * side).map(|_| dice.pick(noise)).collect() };
        for _ in 0..dice.pick(&[0, 1, 1, 1, 2, 3]) {
            let length = (win_length + dice.pick(&[0, 1, 1, 1, 2]) - 1).min(side);
            let (step, player) = (dice.pick(&DIRECTIONS).1, dice.pick(b"XO"));
            game.add_run(dice, step, length, player);
        }
        game
    }

    /// Runs favour the edges, and some wrap round one, which must not win.
    pub fn add_run(&mut self, dice: &mut Dice, step: (usize, isize), length: usize, player: u8) {
        let mut start = |reach: usize| {
            let (last, any) = (self.side - 1 - reach, dice.below(self.side - reach));
            dice.pick(&[0, last, any, any])
        };
        let row = start(step.0 * (length - 1));
        let column = start(step.1.unsigned_abs() * (length - 1)) + if step.1 < 0 { length - 1 } else { 0 };
        let slip = if dice.one_in(8) { dice.pick(&[-1, 1]) } else { 0 };
        self.fill((row * self.side + column).saturating_add_signed(slip), step, length, player);
    }

    fn fill(&mut self, first: usize, (down, right): (usize, isize), length: usize, byte: u8) {
        let distance = (down * self.side).wrapping_add_signed(right);
        self.cells[first..].iter_mut().step_by(distance).take(length).for_each(|cell| *cell = byte);
    }

    pub fn rows(&self) -> impl Iterator<Item = &str> {
        self.cells.chunks(self.side).map(|row| str::from_utf8(row).unwrap())
    }

    fn board(&self) -> String {
        self.rows().flat_map(|row| [row, "\n"]).collect()
    }

    pub fn input(&self) -> String {
        format!("{} {}\n{}", self.side, self.win_length, self.board())
    }

    /// As `--keep-going` prints it.
    pub fn answer(&self) -> String {
        let Ok(outcome) = judge_scaleable(&self.board().parse().unwrap(), self.win_length) else {
            return "Invalid game\n".to_owned();
        };
        let mut marked = Self { cells: self.cells.clone(), ..*self };
        if let Some(path) = outcome.path {
            let (_, step, mark) = DIRECTIONS.into_iter().find(|way| way.0 == path.direction).unwrap();
            marked.fill(path.row * self.side + path.column, step, self.win_length, mark);
        }
        marked.board()
            + match outcome.verdict {
                Verdict::XWins => "The winner is X.\n",
                Verdict::OWins => "The winner is O.\n",
                Verdict::Draw => "The game ended in a draw!\n",
                _ => "The game isn't over yet!\n",
            }
    }

    pub fn is_valid(&self) -> bool {
        judge_scaleable(&self.board().parse().unwrap(), self.win_length).is_ok()
    }
}

/// About `bytes` of games. Sizes come in runs, since a run of one size has a fast path of its own.
pub fn scaleable_games(dice: &mut Dice, largest_side: usize, bytes: usize) -> Vec<Game> {
    let (mut games, mut written) = (Vec::new(), 0);
    while written < bytes {
        let side = if dice.one_in(5) { 3 } else { dice.within(2..=largest_side) };
        let win_length = if side == 3 && !dice.one_in(4) { 3 } else { dice.within(2..=side) };
        for _ in 0..if dice.one_in(3) { dice.within(1..=1 + 400 / (side * side)) } else { 1 } {
            games.push(Game::random(dice, side, win_length));
            written += side * (side + 1) + 4;
        }
    }
    games
}

/// At least one game, and none in which both players have a path.
pub fn valid_scaleable_games(dice: &mut Dice, largest_side: usize, bytes: usize) -> Vec<Game> {
    let games = scaleable_games(dice, largest_side, bytes);
    games.into_iter().filter(Game::is_valid).chain([Game::small(0, 3)]).collect()
}

pub fn scaleable_input(games: &[Game]) -> String {
    games.iter().map(Game::input).collect()
}

pub fn scaleable_answers(games: &[Game]) -> String {
    games.iter().map(Game::answer).collect()
}
