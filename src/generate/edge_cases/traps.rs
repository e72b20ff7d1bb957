//! The traps that the built-in games set. In a line's pattern, `P` is the player, `Q` the opponent
//! and `.` a cell that stays empty.

use super::sketch::Sketch;
use crate::generate::dice::Dice;
use crate::generate::scaleable::wrapping_run;
use crate::rules::{Cell, Direction, Path};

pub enum Trap {
    Win(Win),
    /// A win on a board with no empty cell.
    FullWin,
    /// A path, and as many of the opponent's stones as it has, plus this.
    Played {
        others: isize,
    },
    /// Runs that are no win.
    Misses(&'static [Miss]),
    /// No win, and no empty cell but perhaps one at a spot.
    Full {
        hole: Option<usize>,
    },
    /// The same, but with an empty first or last row or column.
    BlankLine(usize),
}

impl Trap {
    pub fn is_win(&self) -> bool {
        matches!(self, Self::Win(_) | Self::FullWin | Self::Played { .. })
    }
}

#[derive(Clone, Copy)]
pub struct Win {
    pub before: Context,
    pub after: Context,
    /// One of the three by three places from the top left to the bottom right, or `None` for any.
    pub spot: Option<usize>,
    /// How many short runs branch from the path's ends in other directions.
    pub stubs: usize,
    /// Whether both players also have runs that are one short.
    pub decoys: bool,
}

/// What lies on the path's line, going outwards from one end.
#[derive(Clone, Copy)]
pub enum Context {
    Nothing,
    Fixed(&'static str),
    /// This cell, and then one stone too few for a win.
    NearMiss(&'static str),
    /// The opponent, with one stone too few for a win.
    Opponent,
}

impl Context {
    pub const ALL: [Self; 10] = [
        Self::Fixed(".P"),
        Self::Fixed(".PP"),
        Self::NearMiss("."),
        Self::Fixed("Q"),
        Self::Fixed("QP"),
        Self::Fixed("QPP"),
        Self::NearMiss("Q"),
        Self::Opponent,
        Self::Fixed("..P"),
        Self::Fixed("QQ.QQ"),
    ];

    fn outwards(self, win_length: usize) -> String {
        match self {
            Self::Nothing => String::new(),
            Self::Fixed(cells) => cells.to_owned(),
            Self::NearMiss(between) => between.to_owned() + &"P".repeat(win_length - 1),
            Self::Opponent => "Q".repeat(win_length - 1),
        }
    }
}

impl Win {
    pub const ALONE: Self =
        Self { before: Context::Nothing, after: Context::Nothing, spot: None, stubs: 0, decoys: false };

    pub fn line(&self, win_length: usize) -> String {
        let before: String = self.before.outwards(win_length).chars().rev().collect();
        before + &"P".repeat(win_length) + &self.after.outwards(win_length)
    }
}

#[derive(Clone, Copy)]
pub enum Miss {
    /// One stone short, at the first or the last place where that fits.
    Short { spot: usize },
    /// Enough stones, but with this cell after the first, in the middle, or before the last.
    Broken(&'static str, usize),
    /// One stone short, with the opponent before or after.
    Blocked { at_start: bool },
    /// One stone short, and one more round the corner.
    Bent,
    /// Enough stones, if the board's edges were joined. It leaves after the first or before the last.
    Wraps { late: bool, carries: bool },
}

impl Miss {
    pub const ON_SMALLEST: &[Self] = &[
        Self::Short { spot: 8 },
        Self::Blocked { at_start: false },
        Self::Wraps { late: false, carries: false },
        Self::Wraps { late: true, carries: true },
    ];

    /// One false win is enough to fail a game, so those of a group share a board.
    pub const GROUPS: [&[Self]; 5] = [
        &[
            Self::Wraps { late: false, carries: false },
            Self::Broken(".", 0),
            Self::Blocked { at_start: true },
        ],
        &[Self::Wraps { late: true, carries: true }, Self::Broken("Q", 1), Self::Bent],
        &[Self::Broken(".", 2), Self::Wraps { late: true, carries: false }, Self::Short { spot: 0 }],
        &[Self::Broken("Q", 2), Self::Wraps { late: false, carries: true }, Self::Broken(".", 1)],
        &[Self::Short { spot: 8 }, Self::Blocked { at_start: false }, Self::Broken("Q", 0)],
    ];
}

impl Sketch {
    pub fn set_trap(&mut self, trap: &Trap, dice: &mut Dice) {
        let last = self.board.side() - 1;
        match *trap {
            Trap::Win(win) => self.win(win, dice),
            Trap::Played { others } => {
                self.place(self.win_length, None, dice)
                    .inspect(|&path| self.draw(path, &"P".repeat(self.win_length)));
                (-others..self.win_length as isize).for_each(|_| self.try_line("Q", None, dice));
            }
            Trap::FullWin => self.full_win(dice),
            Trap::Misses(misses) => misses.iter().for_each(|&miss| self.miss(miss, dice)),
            Trap::Full { hole } => {
                self.fill(dice.below(8));
                hole.inspect(|spot| self.board.set(spot / 3 * last / 2, spot % 3 * last / 2, Cell::Empty));
            }
            Trap::BlankLine(edge) => {
                self.fill(dice.below(8));
                for along in 0..=last {
                    let (row, column) = [(0, along), (last, along), (along, 0), (along, last)][edge];
                    self.board.set(row, column, Cell::Empty);
                }
            }
        }
    }

    fn win(&mut self, win: Win, dice: &mut Dice) {
        let (length, line) = (self.win_length, win.line(self.win_length));
        let Some(start) = self.place(line.len(), win.spot, dice) else { return };
        self.draw(start, &line);
        let path: Vec<_> =
            start.cells(line.len()).skip(win.before.outwards(length).len()).take(length).collect();
        self.reserve_line(start);
        let mut stubs = 0;
        for _ in 0..12 * win.stubs {
            let ((row, column), (down, right)) =
                (dice.pick(&[path[0], path[length - 1]]), dice.pick(&Direction::ALL).step());
            let (sign, reach) = (dice.pick(&[1, 1, -1]), dice.pick(&[1, (length - 2).max(1)]) as isize);
            let cell = |step: isize| {
                (
                    row.wrapping_add_signed(sign * step * down as isize),
                    column.wrapping_add_signed(sign * step * right),
                )
            };
            stubs += usize::from(
                stubs < win.stubs && self.try_put((1..=reach).map(cell).zip(std::iter::repeat(b'P'))),
            );
        }
        for (stone, spot) in [("P", Some(0)), ("Q", None), ("P", Some(8))].into_iter().filter(|_| win.decoys)
        {
            self.try_line(&stone.repeat(length - 1), spot, dice);
        }
    }

    fn full_win(&mut self, dice: &mut Dice) {
        for _ in 0..200 {
            self.fill(dice.below(8));
            let Some(path) = self.place(self.win_length, None, dice) else { return };
            self.draw(path, &"P".repeat(self.win_length));
            if path.cells(self.win_length).all(|cell| self.paths_through(cell) == 1) {
                return;
            }
        }
    }

    fn miss(&mut self, miss: Miss, dice: &mut Dice) {
        let (side, length) = (self.board.side(), self.win_length);
        let short = "P".repeat(length - 1);
        match miss {
            Miss::Short { spot } => self.try_line(&short, Some(spot), dice),
            Miss::Broken(between, place) => {
                let first = [1, length / 2, length - 1][place];
                self.try_line(&("P".repeat(first) + between + &"P".repeat(length - first)), None, dice);
            }
            Miss::Blocked { at_start } => {
                self.try_line(&if at_start { format!("Q{short}") } else { short + "Q" }, None, dice)
            }
            Miss::Bent => {
                _ = (0..20).any(|_| {
                    let Some(start) = self.place(length - 1, None, dice) else { return false };
                    let (row, column) = start.cells(length - 1).last().unwrap_or_default();
                    let turn = Path { row, column, direction: dice.pick(&Direction::ALL) };
                    self.try_put(
                        start.cells(length - 1).chain(turn.cells(2).skip(1)).zip(std::iter::repeat(b'P')),
                    )
                });
            }
            Miss::Wraps { late, carries } => {
                _ = (0..20).any(|attempt| {
                    let across = if attempt == 0 { 0 } else { dice.below(side) };
                    let run = wrapping_run(
                        side,
                        length,
                        self.direction,
                        if late { length - 1 } else { 1 },
                        across,
                        carries,
                    );
                    self.try_put(run.zip(std::iter::repeat(b'P')))
                });
            }
        }
    }
}
