//! Random Scaleable games that keep the puzzle's promises and are made to catch bugs.
//!
//! A board is filled at random, given some decoys and perhaps a winning path, and then rid of every
//! other run of `g`.

use super::Sizes;
use super::dice::Dice;
use super::plane::{FEW_WORDS_SIDE, FewWords, Plane, Words};
use crate::batch::Game;
use crate::output::Buffer;
use crate::rules::{Board, Cell, Direction, Path, Verdict};

pub fn write(mut dice: Dice, sizes: &Sizes, out: &mut Buffer) {
    match pick_size(&mut dice, sizes) {
        (side @ ..=FEW_WORDS_SIDE, win_length) => {
            Draft::<FewWords>::random(dice, side, win_length).write(out)
        }
        (side, win_length) => Draft::<Vec<u64>>::random(dice, side, win_length).write(out),
    }
}

pub fn game(mut dice: Dice, sizes: &Sizes) -> Game {
    let (side, win_length) = pick_size(&mut dice, sizes);
    let draft = Draft::<Vec<u64>>::random(dice, side, win_length);
    let board = Board::from_fn(side, |row, column| draft.cell(row * (side + 1) + column));
    Game::scaleable(board, win_length).expect("a generated board has one path at most")
}

fn pick_size(dice: &mut Dice, sizes: &Sizes) -> (usize, usize) {
    let side = dice.within(sizes.sides.clone());
    (side, dice.within(sizes.win_lengths(side)))
}

/// The Xs of one row of a full board that has no three in a line. There are eight such boards.
pub fn drawn_pattern(variant: usize, row: usize) -> u64 {
    if variant < 4 {
        0x3333_3333_3333_3333_u64.rotate_right(((variant + 2 * row) % 4) as u32)
    } else {
        0x5555_5555_5555_5555 << ((variant + row) / 2 % 2)
    }
}

/// A run of `length` cells that leaves the board after `inside` of them and comes back on the far
/// side: a row further on if `carries`, as in a solver that keeps the board in one flat array.
pub fn wrapping_run(
    side: usize,
    length: usize,
    direction: Direction,
    inside: usize,
    across: usize,
    carries: bool,
) -> impl Iterator<Item = (usize, usize)> {
    let (row, column) = match direction {
        Direction::Row | Direction::Diagonal => (across, side - inside),
        Direction::Column => (side - inside, across),
        Direction::AntiDiagonal => (across, inside - 1),
    };
    let (down, right) = direction.step();
    let wrap = move |at: usize| {
        [at, at.wrapping_sub(side), at.wrapping_sub(2 * side)].into_iter().fold(at, usize::min)
    };
    (0..length).map(move |index| {
        let carry = right * isize::from(carries && index >= inside);
        (
            wrap((row + down * index).wrapping_add_signed(carry)),
            wrap((side + column).wrapping_add_signed(right * index as isize)),
        )
    })
}

struct Draft<W> {
    side: usize,
    win_length: usize,
    cells: Plane<W>,
    filled: Plane<W>,
    /// Which cells hold X, of those that are filled.
    xs: Plane<W>,
    /// The cells of the winning path.
    path: Plane<W>,
}

impl<W: Words> Draft<W> {
    fn random(mut dice: Dice, side: usize, win_length: usize) -> Self {
        use Verdict::{Draw, NotOver, OWins, XWins};
        // Any full board has two in a line.
        let verdict = dice.pick(&[XWins, OWins, NotOver, Draw][..if win_length == 2 { 3 } else { 4 }]);
        let eighths_filled = if verdict == Draw { 8 } else { dice.pick(&[0, 1, 2, 3, 4, 5, 6, 7, 7, 8, 8]) };
        let eighths_x = dice.pick(&[2, 4, 4, 6]);
        let cells = Plane::<W>::from_rows(side, |_| u64::MAX);
        // Words past the board draw nothing, so that both kinds of storage give the same game.
        let mut random_plane = |eighths| {
            cells.map(|index| {
                if 64 * index < side * (side + 1) { dice.sparse_bits(eighths) & cells.word(index) } else { 0 }
            })
        };
        let (filled, xs) = (random_plane(eighths_filled), random_plane(eighths_x));
        let mut draft = Self { side, win_length, cells, filled, xs, path: Plane::empty(side) };

        draft.add_decoy(&mut dice);
        let path = matches!(verdict, XWins | OWins).then(|| draft.add_path(&mut dice, verdict == XWins));
        if eighths_filled == 8 {
            draft.turn_runs_into_pattern(dice.below(8));
        }
        if verdict != Draw {
            draft.cut_runs(path);
        }
        if verdict == NotOver {
            let (row, column) = (near_edges(&mut dice, 0, side - 1), near_edges(&mut dice, 0, side - 1));
            draft.filled.set(row * (side + 1) + column, false);
        }
        draft
    }

    /// A run that is one cell short, or that would win only by wrapping, or nothing.
    fn add_decoy(&mut self, dice: &mut Dice) {
        let (side, length, is_x) = (self.side, self.win_length, dice.below(2) == 0);
        match dice.below(5) {
            0 | 1 => {
                let cells = self.random_path(dice).cells(length).skip(dice.below(2));
                cells.take(length - 1).for_each(|cell| self.put(cell, is_x));
            }
            kind @ (2 | 3) => {
                let (direction, inside, across) =
                    (dice.pick(&Direction::ALL), dice.within(1..=length - 1), dice.below(side));
                wrapping_run(side, length, direction, inside, across, kind == 2)
                    .for_each(|cell| self.put(cell, is_x));
            }
            _ => {}
        }
    }

    fn add_path(&mut self, dice: &mut Dice, is_x: bool) -> Path {
        let path = self.random_path(dice);
        for (row, column) in path.cells(self.win_length) {
            self.path.set(row * (self.side + 1) + column, true);
        }
        let (cells, all_if_x) = (&self.path, u64::from(is_x).wrapping_neg());
        self.filled = cells.map(|index| self.filled.word(index) | cells.word(index));
        self.xs = cells.map(|index| self.xs.word(index) & !cells.word(index) | all_if_x & cells.word(index));
        path
    }

    fn random_path(&self, dice: &mut Dice) -> Path {
        let direction = dice.pick(&Direction::ALL);
        let (rows, columns) = direction.starts(self.side, self.win_length);
        let row = near_edges(dice, *rows.start(), *rows.end());
        Path { row, column: near_edges(dice, *columns.start(), *columns.end()), direction }
    }

    fn put(&mut self, (row, column): (usize, usize), is_x: bool) {
        self.filled.set(row * (self.side + 1) + column, true);
        self.xs.set(row * (self.side + 1) + column, is_x);
    }

    /// Rids a full board of its runs without emptying a cell. The pattern has no run, so every run
    /// has a cell that differs from it, and each round brings the board closer to the pattern.
    fn turn_runs_into_pattern(&mut self, variant: usize) {
        let pattern = Plane::<W>::from_rows(self.side, |row| drawn_pattern(variant, row));
        loop {
            let mut in_runs = Plane::<W>::empty(self.side);
            for direction in Direction::ALL {
                let mut cells = self.run_starts(direction);
                if !cells.is_empty() {
                    for shift in doublings(self.win_length, direction.distance(self.side + 1)) {
                        cells = cells.map(|index| cells.word(index) | cells.word_behind(index, shift));
                    }
                    in_runs = cells.map(|index| cells.word(index) | in_runs.word(index));
                }
            }
            let flips = in_runs.map(|index| {
                in_runs.word(index) & !self.path.word(index) & (self.xs.word(index) ^ pattern.word(index))
            });
            if flips.is_empty() {
                return;
            }
            self.xs = flips.map(|index| self.xs.word(index) ^ flips.word(index));
        }
    }

    /// Empties the first cell of every run but `path`, or its last if the first is on the path.
    /// That leaves runs of `g - 1`, and never makes a new run.
    fn cut_runs(&mut self, path: Option<Path>) {
        for direction in Direction::ALL {
            let mut starts = self.run_starts(direction);
            if let Some(path) = path {
                let first = path.row * (self.side + 1) + path.column;
                starts.set(first, starts.has(first) && direction != path.direction);
                if !starts.map(|index| starts.word(index) & self.path.word(index)).is_empty() {
                    let cells =
                        path.cells(self.win_length).map(|(row, column)| row * (self.side + 1) + column);
                    for start in cells.filter(|&at| starts.has(at)) {
                        self.filled
                            .set(start + (self.win_length - 1) * direction.distance(self.side + 1), false);
                    }
                }
            }
            self.filled =
                starts.map(|index| self.filled.word(index) & (!starts.word(index) | self.path.word(index)));
        }
    }

    /// The first cell of every run of `g`, of either player: `g - 1` alike neighbours in a line.
    #[inline(always)]
    fn run_starts(&self, direction: Direction) -> Plane<W> {
        let (distance, filled, xs) = (direction.distance(self.side + 1), &self.filled, &self.xs);
        let mut starts = filled.map(|index| {
            filled.word(index)
                & filled.word_ahead(index, distance)
                & !(xs.word(index) ^ xs.word_ahead(index, distance))
        });
        for shift in doublings(self.win_length - 1, distance) {
            starts = starts.map(|index| starts.word(index) & starts.word_ahead(index, shift));
        }
        starts
    }

    fn cell(&self, at: usize) -> Cell {
        match (self.filled.has(at), self.xs.has(at)) {
            (false, _) => Cell::Empty,
            (true, true) => Cell::X,
            (true, false) => Cell::O,
        }
    }

    fn write(&self, out: &mut Buffer) {
        /// Each of eight bits as a byte of 0 or 1.
        static SPREAD: [u64; 256] = {
            let (mut spread, mut at) = ([0; 256], 0);
            while at < 256 * 8 {
                spread[at / 8] |= ((at / 8) as u64 >> (at % 8) & 1) << (at % 8 * 8);
                at += 1;
            }
            spread
        };
        out.push_number(self.side as u64);
        out.push(" ");
        out.push_number(self.win_length as u64);
        out.push("\n");
        let size = self.side * (self.side + 1);
        for (index, text) in
            out.spare(size.next_multiple_of(64)).as_chunks_mut::<64>().0.iter_mut().enumerate()
        {
            let filled = self.filled.word(index);
            for (byte, text) in text.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let raise = |bits: u64, by: u8| SPREAD[(bits >> (8 * byte)) as usize % 256] * u64::from(by);
                let eight = u64::from_ne_bytes([b'\n'; 8])
                    + raise(self.cells.word(index), b' ' - b'\n')
                    + raise(filled, b'O' - b' ')
                    + raise(filled & self.xs.word(index), b'X' - b'O');
                *text = eight.to_le_bytes();
            }
        }
        out.advance(size);
    }
}

/// The shifts that grow a run from one cell to `length`, doubling it while that fits.
#[inline(always)]
fn doublings(length: usize, distance: usize) -> impl Iterator<Item = usize> {
    let reached =
        std::iter::successors(Some(1), |cells| Some(2 * cells)).take_while(move |&cells| cells < length);
    reached.map(move |cells| cells.min(length - cells) * distance)
}

/// Each end of the range a quarter of the time, since that is where solvers go wrong.
fn near_edges(dice: &mut Dice, first: usize, last: usize) -> usize {
    let anywhere = dice.within(first..=last);
    dice.pick(&[first, last, anywhere, anywhere])
}
