//! Square boards and the straight paths on them.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// The side of the largest board.
pub const MAX_SIDE: usize = 1024;

/// What one square holds.
// The discriminant is its character in the Scaleable format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Cell {
    /// X's mark.
    X = b'X',
    /// O's mark.
    O = b'O',
    /// No mark.
    Empty = b' ',
}

impl Cell {
    /// The cell that a canonical character stands for.
    #[inline]
    pub(crate) fn of(character: u8) -> Self {
        match character {
            b'X' => Self::X,
            b'O' => Self::O,
            _ => Self::Empty,
        }
    }
}

/// The way a path runs. Of two paths from one cell, the one listed first is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Direction {
    /// Left to right, marked `-`.
    Row,
    /// Top to bottom, marked `|`.
    Column,
    /// Top left to bottom right, marked `\`.
    Diagonal,
    /// Top right to bottom left, marked `/`.
    AntiDiagonal,
}

impl Direction {
    pub(crate) const ALL: [Self; 4] = [Self::Row, Self::Column, Self::Diagonal, Self::AntiDiagonal];

    /// The machine-readable name, such as `anti-diagonal`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Row => "row",
            Self::Column => "column",
            Self::Diagonal => "diagonal",
            Self::AntiDiagonal => "anti-diagonal",
        }
    }

    pub(crate) const fn mark(self) -> u8 {
        b"-|\\/"[self as usize]
    }

    /// The rows down and the columns right from one cell to the next.
    pub(crate) const fn step(self) -> (usize, isize) {
        [(0, 1), (1, 0), (1, 1), (1, -1)][self as usize]
    }

    /// The rows and the columns where a path of `length` cells can start.
    pub(crate) const fn starts(
        self,
        side: usize,
        length: usize,
    ) -> (RangeInclusive<usize>, RangeInclusive<usize>) {
        let ((down, right), reach) = (self.step(), length - 1);
        (0..=side - 1 - down * reach, (right < 0) as usize * reach..=side - 1 - (right > 0) as usize * reach)
    }

    /// The distance from one cell to the next, where rows lie `stride` apart.
    pub(crate) const fn distance(self, stride: usize) -> usize {
        let (down, right) = self.step();
        (down * stride).wrapping_add_signed(right)
    }
}

/// A straight line of cells, as long as the game's win length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Path {
    /// The row of its first cell in reading order, from 0.
    pub row: usize,
    /// The column of that cell, from 0.
    pub column: usize,
    /// The way it runs from there.
    pub direction: Direction,
}

impl Path {
    /// Every path of `length` cells that fits the board, in the order of preference for marking.
    pub(crate) fn all(side: usize, length: usize) -> impl Iterator<Item = Self> {
        (0..side * side).flat_map(move |cell| Self::all_from(cell, side, length))
    }

    /// Those of them that start at the cell with this number.
    fn all_from(cell: usize, side: usize, length: usize) -> impl Iterator<Item = Self> {
        let paths = Direction::ALL.map(|direction| Self { row: cell / side, column: cell % side, direction });
        paths.into_iter().filter(move |path| path.fits(side, length))
    }

    pub(crate) fn fits(self, side: usize, length: usize) -> bool {
        let (row, column) = self.cell(length - 1);
        row.max(column).max(self.row).max(self.column) < side
    }

    /// The row and column of each of its cells, given the game's win length.
    ///
    /// ```
    /// let path = xojudge::judge_scaleable(&"..XOXOX..".parse()?, 3)?.path.unwrap();
    /// assert!(path.cells(3).eq([(0, 2), (1, 1), (2, 0)]));
    /// # Ok::<(), xojudge::BoardError>(())
    /// ```
    pub fn cells(self, length: usize) -> impl Iterator<Item = (usize, usize)> {
        (0..length).map(move |index| self.cell(index))
    }

    /// The row and column so many steps on from its first cell, or back, unless that is off a board of this side.
    pub(crate) fn place_after(self, steps: isize, side: usize) -> Option<(usize, usize)> {
        let (down, right) = self.direction.step();
        let place = (
            self.row.wrapping_add_signed(steps * down as isize),
            self.column.wrapping_add_signed(steps * right),
        );
        (place.0.max(place.1) < side).then_some(place)
    }

    /// A column left of the board wraps round to a huge one, which fits no board.
    fn cell(self, index: usize) -> (usize, usize) {
        let (down, right) = self.direction.step();
        (self.row + down * index, self.column.wrapping_add_signed(right * index as isize))
    }
}

/// A square board, of side 2 to 1024.
///
/// It is parsed from its cells row by row: `X` and `O` in either case, and `.`, `_` or a space for
/// an empty cell. Write them all on one line, or each row in full on a line of its own.
///
/// ```
/// let board: xojudge::Board = "X.O\nXO.\nXOX".parse()?;
/// assert_eq!(board.side(), 3);
/// assert!("XOXO.".parse::<xojudge::Board>().is_err());
/// # Ok::<(), xojudge::BoardError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    side: usize,
    cells: Vec<Cell>,
}

impl Board {
    /// A board from its cells, row by row.
    ///
    /// ```
    /// use xojudge::{Board, Cell};
    ///
    /// let board = Board::from_cells([Cell::X, Cell::Empty, Cell::O, Cell::X])?;
    /// assert_eq!((board.get(1, 0), board.cells().len()), (Cell::O, 4));
    /// assert_eq!(board.to_string(), "X.\nOX");
    /// # Ok::<(), xojudge::BoardError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they are not a square of side 2 to 1024.
    pub fn from_cells(cells: impl IntoIterator<Item = Cell>) -> Result<Self, BoardError> {
        let cells = Vec::from_iter(cells);
        let side = cells.len().isqrt();
        if side * side != cells.len() || !(2..=MAX_SIDE).contains(&side) {
            return Err(BoardError::NotSquare(cells.len()));
        }
        Ok(Self { side, cells })
    }

    /// The number of rows, which is also the number of columns.
    pub fn side(&self) -> usize {
        self.side
    }

    pub(crate) fn from_fn(side: usize, mut cell: impl FnMut(usize, usize) -> Cell) -> Self {
        Self { side, cells: (0..side * side).map(|at| cell(at / side, at % side)).collect() }
    }

    pub(crate) fn empty(side: usize) -> Self {
        Self { side, cells: vec![Cell::Empty; side * side] }
    }

    /// Its cells, row by row.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The cell in this row and column, counted from 0.
    ///
    /// # Panics
    ///
    /// If that is off the board.
    pub fn get(&self, row: usize, column: usize) -> Cell {
        assert!(column < self.side, "column {column} is off the board");
        self.cells[row * self.side + column]
    }

    /// The cell so many rows down and columns right of a place, unless that is off the board.
    #[inline]
    pub(crate) fn beside(
        &self,
        (row, column): (usize, usize),
        (down, right): (isize, isize),
    ) -> Option<Cell> {
        let (row, column) = (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
        (row.max(column) < self.side).then(|| self.get(row, column))
    }

    /// For each direction, how many cells in a row `player` holds just before a place, and just after it.
    pub(crate) fn runs_beside(
        &self,
        place: (usize, usize),
        player: Cell,
    ) -> impl Iterator<Item = [usize; 2]> {
        Direction::ALL.into_iter().map(move |direction| {
            let (down, right) = direction.step();
            let is_own =
                |steps: isize| self.beside(place, (steps * down as isize, steps * right)) == Some(player);
            [-1, 1].map(|sign: isize| (1..).take_while(|steps| is_own(sign * steps)).count())
        })
    }

    pub(crate) fn set(&mut self, row: usize, column: usize, cell: Cell) {
        self.cells[row * self.side + column] = cell;
    }

    /// Whether `player` has every cell of a path that fits the board.
    pub(crate) fn holds(&self, player: Cell, path: Path, length: usize) -> bool {
        path.cells(length).all(|(row, column)| self.get(row, column) == player)
    }

    /// Every path that `player` holds, the preferred one first.
    pub(crate) fn paths(&self, player: Cell, length: usize) -> impl Iterator<Item = Path> {
        self.cells_of(player)
            .flat_map(move |cell| Path::all_from(cell, self.side, length))
            .filter(move |&path| self.holds(player, path, length))
    }

    /// The numbers of the cells that hold `player`, in reading order.
    pub(crate) fn cells_of(&self, player: Cell) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(move |&cell| self.cells[cell] == player)
    }

    /// The row and the column of the cell with this number.
    pub(crate) fn place(&self, cell: usize) -> (usize, usize) {
        (cell / self.side, cell % self.side)
    }

    /// Its cells as `X`, `O` and `.`, with nothing between the rows.
    pub(crate) fn on_one_line(&self) -> String {
        self.cells
            .iter()
            .map(|&cell| if cell == Cell::Empty { '.' } else { char::from(cell as u8) })
            .collect()
    }
}

impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let cells = text
            .lines()
            .flat_map(str::chars)
            .map(|character| match character {
                'X' | 'x' => Ok(Cell::X),
                'O' | 'o' => Ok(Cell::O),
                '.' | '_' | ' ' => Ok(Cell::Empty),
                other => Err(BoardError::NotACell(other)),
            })
            .collect::<Result<Vec<_>, _>>()?;
        let rows = text.lines().count();
        let is_uneven = |row: &str| rows > 1 && row.len() != rows;
        if let Some(row) = text.lines().position(is_uneven) {
            return Err(BoardError::UnevenRow(row + 1));
        }
        Self::from_cells(cells)
    }
}

/// A line for each row, with `.` for an empty cell and no line end after the last. It parses back.
impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.on_one_line();
        let rows: Vec<_> = (0..self.side).map(|row| &line[row * self.side..][..self.side]).collect();
        out.write_str(&rows.join("\n"))
    }
}

/// Why a board cannot be parsed or judged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// This character is not a cell.
    #[error("expected X, O or an empty cell, found {0:?}")]
    NotACell(char),
    /// This many cells do not make a board.
    #[error("expected a square of side 2 to 1024, found {0} cells")]
    NotSquare(usize),
    /// This row, counted from 1, does not have as many cells as the board has rows.
    #[error("expected as many cells in row {0} as there are rows")]
    UnevenRow(usize),
    /// The Complete puzzle needs a full 3×3 board.
    #[error("expected a 3×3 board with no empty cell")]
    NotComplete,
    /// This win length is below 2 or above the board's side.
    #[error("expected a win length from 2 to the board's side, found {0}")]
    WinLength(usize),
    /// A Scaleable game ends at the first path, so this cannot happen.
    #[error("expected one winner at most, found paths for both players")]
    BothHavePaths,
    /// A number in a slice of cells is none of its symbols.
    #[error("expected one of the symbols in cell {cell} of board {board}, found {value}")]
    #[non_exhaustive]
    NotASymbol {
        /// The board's index, from 0.
        board: usize,
        /// The cell's index in that board, row by row from 0.
        cell: usize,
        /// The number there.
        value: i8,
    },
    /// Two of a slice's symbols are the same number.
    #[error("expected different symbols for X, O and an empty cell")]
    SameSymbols,
    /// The lengths of some lists do not add up to that of their slice of moves.
    #[error("expected {expected} moves, as the lists' lengths say, found {found}")]
    #[non_exhaustive]
    MoveCount {
        /// The sum of the lengths.
        expected: usize,
        /// The slice's length.
        found: usize,
    },
    /// A slice for the boards of some games is too short or too long.
    #[error("expected room for the {expected} cells of the games' boards, found {found}")]
    #[non_exhaustive]
    RoomForBoards {
        /// The cells of all boards.
        expected: usize,
        /// The slice's length.
        found: usize,
    },
}
