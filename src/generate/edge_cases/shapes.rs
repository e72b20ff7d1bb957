//! The stones of play's figures, at each place where they fit the board.

use std::iter::repeat;
use std::ops::RangeInclusive;

use crate::rules::{Direction, Path};

/// Of more rows or columns than this, only the outer ones and the middle one are used.
const MOST_LINES: usize = 20;

/// Each one's row and column, and its letter: `P` for the player who has moved last, `Q` for the opponent, and `.`
/// for a cell that stays empty.
pub type Stones = Vec<((usize, usize), u8)>;

#[derive(Clone, Copy)]
pub struct Shapes {
    pub side: usize,
    pub win_length: usize,
}

impl Shapes {
    /// A path at every place.
    pub fn wins(self) -> Vec<Stones> {
        self.starts(self.win_length).map(|start| own_stones(start.cells(self.win_length))).collect()
    }

    /// One stone short, and against an edge: a check that runs off the board may count what is not there.
    pub fn short_runs(self) -> Vec<Stones> {
        let length = self.win_length - 1;
        let meets_edge = |&start: &Path| {
            [-1, length as isize].iter().any(|&steps| start.place_after(steps, self.side).is_none())
        };
        self.starts(length).filter(meets_edge).map(|start| own_stones(start.cells(length))).collect()
    }

    /// Runs that are too long, by themselves and on one line with a path. And paths that are shut in.
    pub fn overlines(self) -> Vec<Stones> {
        let (length, [own, other]) =
            (self.win_length, ["P", "Q"].map(|stone| move |count| stone.repeat(count)));
        let runs = [length + 1, length + 2, 2 * length - 1, 2 * length, self.side].map(own);
        let shared = [
            format!("Q{}Q", own(length)),
            format!("Q{}Q", own(length + 1)),
            format!("{}.{}", own(length + 1), own(length)),
            format!("{}Q{}", own(length), own(length + 1)),
            other(length + 1) + &own(length),
        ];
        runs.iter().chain(&shared).flat_map(|pattern| self.at_spots(pattern)).collect()
    }

    /// Two to four runs of `length` through one stone, which each has at an end or in its middle. Some also have
    /// one run that is longer by a stone.
    pub fn crosses(self, length: usize) -> Vec<Stones> {
        let mut crosses = Vec::new();
        // A set has a bit for each direction. The two base-3 digits of `number` say where its runs meet.
        for set in (0..16_usize).filter(|set| set.count_ones() > 1) {
            let directions: Vec<_> =
                Direction::ALL.into_iter().filter(|&way| set >> way as usize & 1 == 1).collect();
            for (number, longer) in (0..9).map(|number| (number, None)).chain([(4, Some(0)), (4, Some(1))]) {
                let arm = |(index, direction): (usize, &Direction)| {
                    let before = [0, length / 2, length - 1][[number / 3, number % 3][index % 2]] as isize;
                    let (down, right) = direction.step();
                    let steps = -before..(length + usize::from(longer == Some(index))) as isize - before;
                    steps.map(move |steps| (steps * down as isize, steps * right))
                };
                let shape: Vec<_> = directions.iter().enumerate().flat_map(arm).collect();
                crosses.extend(self.lay(&shape, (set + number + crosses.len()) % 9));
            }
        }
        crosses
    }

    /// Either player's overline at one edge. At the opposite edge, the player who has moved last has a path or
    /// an overline.
    pub fn apart(self) -> Vec<Stones> {
        let mut shapes = Vec::new();
        for (direction, letter) in Direction::ALL.into_iter().flat_map(|way| [(way, "P"), (way, "Q")]) {
            for (spot, other) in
                [(0, Direction::Row), (8, Direction::Row), (2, Direction::Column), (6, Direction::Column)]
            {
                let overline = self.line(&letter.repeat(self.win_length + 1), other, spot);
                for length in [self.win_length, self.win_length + 1] {
                    let path = self.line(&"P".repeat(length), direction, 8 - spot);
                    shapes
                        .extend(overline.clone().zip(path).map(|(overline, path)| [overline, path].concat()));
                }
            }
        }
        shapes
    }

    /// Runs that leave the board and come back: on the opposite edge, as a negative index does, or further on in
    /// a flat array. They are as long as a path, or are a whole path and one stone more.
    pub fn wraps(self) -> Vec<Stones> {
        let (side, length) = (self.side as isize, self.win_length as isize);
        let mut shapes = Vec::new();
        for start in self.starts(1) {
            let is_on = |steps| start.place_after(steps, self.side).is_some();
            let ranges = [
                (!is_on(length - 1)).then_some(0..length),
                (is_on(length - 1) && !is_on(length)).then_some(0..length + 1),
                (is_on(length - 1) && !is_on(-1)).then_some(-1..length),
            ];
            let (down, right) = start.direction.step();
            let beyond =
                |steps| (start.row as isize + steps * down as isize, start.column as isize + steps * right);
            let opposite =
                |(row, column): (isize, isize)| row.rem_euclid(side) * side + column.rem_euclid(side);
            let flat = |(row, column): (isize, isize)| (row * side + column).rem_euclid(side * side);
            for range in ranges.into_iter().flatten() {
                for wrap in [&opposite as &dyn Fn(_) -> isize, &flat] {
                    let cells = range.clone().map(|steps| wrap(beyond(steps)) as usize);
                    shapes.push(own_stones(cells.map(|cell| (cell / self.side, cell % self.side))));
                }
            }
        }
        shapes.dedup();
        shapes
    }

    /// A path's worth of stones at the end of one line and the start of the next, for a counter that is not reset.
    pub fn carries(self) -> Vec<Stones> {
        let mut shapes = Vec::new();
        for direction in Direction::ALL {
            let firsts = self
                .starts(1)
                .filter(|&start| start.direction == direction && start.place_after(-1, self.side).is_none());
            let whole =
                |first: Path| Vec::from_iter((0..).map_while(|steps| first.place_after(steps, self.side)));
            let mut lines: Vec<_> = firsts.map(whole).collect();
            let (down, right) = direction.step();
            lines.sort_by_key(|line| (line[0].1 * down) as isize - line[0].0 as isize * right);
            for (one, next) in lines.windows(2).flat_map(|pair| [(&pair[0], &pair[1]), (&pair[1], &pair[0])])
            {
                let tail = one.iter().rev().take(1 + shapes.len() / 2 % (self.win_length - 1));
                shapes.push(own_stones(tail.chain(next).take(self.win_length).copied()));
            }
        }
        shapes
    }

    /// One empty cell, at every place.
    pub fn holes(self) -> Vec<Stones> {
        let lines = || some(0..=self.side - 1);
        lines().flat_map(|row| lines().map(move |column| vec![((row, column), b'.')])).collect()
    }

    /// The pattern in each direction, in the corners and in the middle.
    pub fn at_spots(self, pattern: &str) -> Vec<Stones> {
        let placings = Direction::ALL.into_iter().flat_map(|way| [0, 2, 4, 6, 8].map(|spot| (way, spot)));
        placings.filter_map(|(direction, spot)| self.line(pattern, direction, spot)).collect()
    }

    fn line(self, pattern: &str, direction: Direction, spot: usize) -> Option<Stones> {
        let (down, right) = direction.step();
        let shape: Vec<_> =
            (0..pattern.len() as isize).map(|steps| (steps * down as isize, steps * right)).collect();
        Some(self.lay(&shape, spot)?.into_iter().map(|(place, _)| place).zip(pattern.bytes()).collect())
    }

    /// Slides a shape to one of three by three spots, from the top left to the bottom right, if it fits.
    fn lay(self, shape: &[(isize, isize)], spot: usize) -> Option<Stones> {
        let shift = |along: fn(&(isize, isize)) -> isize, third: usize| {
            let (first, last) = (shape.iter().map(along).min()?, shape.iter().map(along).max()?);
            let room = self.side.checked_sub((last - first) as usize + 1)?;
            Some((room * third / 2) as isize - first)
        };
        let (down, right) = (shift(|place| place.0, spot / 3)?, shift(|place| place.1, spot % 3)?);
        Some(own_stones(shape.iter().map(|(row, column)| ((row + down) as usize, (column + right) as usize))))
    }

    /// Where a run of `length` cells can start.
    fn starts(self, length: usize) -> impl Iterator<Item = Path> {
        Direction::ALL.into_iter().flat_map(move |direction| {
            let (rows, columns) = direction.starts(self.side, length);
            some(rows)
                .flat_map(move |row| some(columns.clone()).map(move |column| Path { row, column, direction }))
        })
    }
}

fn own_stones(places: impl Iterator<Item = (usize, usize)>) -> Stones {
    places.zip(repeat(b'P')).collect()
}

/// All of these rows or columns, or of very many the three at each end and the middle one.
fn some(lines: RangeInclusive<usize>) -> impl Iterator<Item = usize> {
    let (first, last) = lines.clone().into_inner();
    lines.filter(move |&line| {
        last - first < MOST_LINES || line < first + 3 || line + 3 > last || line == first.midpoint(last)
    })
}
