//! The Scaleable games that `test` tries first, from small boards to large.

use std::collections::BTreeSet;

use super::Sizes;
use super::scaleable::{drawn_pattern, wrapping_run};
use crate::batch::Game;
use crate::rules::scaleable::second_path;
use crate::rules::{Board, Cell, Direction, Path};

/// Every one keeps the puzzle's promises.
pub fn edge_cases(sizes: &Sizes) -> impl Iterator<Item = Game> + Send + use<> {
    telling_sizes(sizes).into_iter().flat_map(|(side, win_length)| {
        let mut seen = std::collections::HashSet::new();
        let boards = Maker { side, win_length }.boards();
        let fair = boards
            .into_iter()
            .filter(move |board| second_path(board, win_length).is_none() && seen.insert(board.clone()));
        fair.filter_map(move |board| Game::scaleable(board, win_length))
    })
}

/// The smallest boards, a middling one, the first with two digits and the largest; each with the
/// shortest or the longest win, or one between.
fn telling_sizes(sizes: &Sizes) -> BTreeSet<(usize, usize)> {
    let (least, most) = sizes.sides.clone().into_inner();
    let middle = least.midpoint(most);
    let wanted = [
        (least, 0),
        (least, most),
        (least + 1, 0),
        (least + 1, most),
        (least + 2, least + 1),
        (middle, middle - 2),
        (10, 10),
        (most, 0),
        (most, 10),
        (most, most),
    ];
    let fit = |(side, win_length): (usize, usize)| {
        let side = side.clamp(least, most);
        let (shortest, longest) = sizes.win_lengths(side).into_inner();
        (side, win_length.clamp(shortest, longest))
    };
    wanted.into_iter().map(fit).collect()
}

#[derive(Clone, Copy)]
struct Maker {
    side: usize,
    win_length: usize,
}

impl Maker {
    fn boards(self) -> Vec<Board> {
        let (last, length) = (self.side - 1, self.win_length);
        let mut players = [Cell::X, Cell::O, Cell::O, Cell::X, Cell::O, Cell::X].into_iter().cycle();
        let mut player = || players.next().unwrap_or(Cell::X);
        let mut boards =
            vec![self.empty(), with(self.empty(), [(last, last)], Cell::X), self.drawn(0), self.drawn(5)];
        // One empty cell: the first, the last, and a middle one.
        boards.extend([0, last, last / 2].map(|at| with(self.drawn(at % 8), [(at, at)], Cell::Empty)));
        // An empty first row, and an empty last one.
        boards.extend(
            [0, last].map(|row| with(self.drawn(2), (0..=last).map(|column| (row, column)), Cell::Empty)),
        );

        for direction in Direction::ALL {
            let paths = self.paths(direction);
            // A win at every edge and corner. In the smallest games, for both players.
            for &path in &paths {
                let winners = if self.side <= 4 { vec![Cell::X, Cell::O] } else { vec![player()] };
                boards
                    .extend(winners.into_iter().map(|winner| with(self.empty(), path.cells(length), winner)));
            }
            let (first, final_path) = (paths[0], paths[paths.len() - 1]);
            // A win on a full board, and a win after a run that falls one short.
            let winner = player();
            let mut full = paths.iter().flat_map(|path| {
                (0..8).map(move |variant| with(self.drawn(variant), path.cells(length), winner))
            });
            boards.extend(full.find(|board| second_path(board, length).is_none()));
            boards.push(with(
                with(self.empty(), first.cells(length - 1), winner),
                final_path.cells(length),
                winner,
            ));
            // Runs that are one cell short: at the board's edge, and blocked by the other player.
            boards.push(with(self.empty(), final_path.cells(length).skip(1), player()));
            boards.push(with(
                with(self.empty(), first.cells(length), Cell::O),
                first.cells(length - 1),
                Cell::X,
            ));
            // Enough cells in a line, but with a gap.
            if let Some(longer) = Path::all(self.side, length + 1).find(|path| path.direction == direction) {
                boards.push(with(
                    with(self.empty(), longer.cells(length + 1), player()),
                    longer.cells(2).skip(1),
                    Cell::Empty,
                ));
            }
            for (inside, carries) in [(1, false), (length - 1, true)] {
                boards.push(with(
                    self.empty(),
                    wrapping_run(self.side, length, direction, inside, 0, carries),
                    player(),
                ));
            }
        }
        boards
    }

    /// The paths that lie in each corner, along each edge, and in the middle.
    fn paths(self, direction: Direction) -> Vec<Path> {
        let ends_and_middle =
            |(first, last): (usize, usize)| BTreeSet::from([first, first.midpoint(last), last]);
        let (rows, columns) = direction.starts(self.side, self.win_length);
        let columns = ends_and_middle(columns.into_inner());
        let rows = ends_and_middle(rows.into_inner()).into_iter();
        rows.flat_map(|row| columns.iter().map(move |&column| Path { row, column, direction })).collect()
    }

    fn empty(self) -> Board {
        Board::from_fn(self.side, |_, _| Cell::Empty)
    }

    fn drawn(self, variant: usize) -> Board {
        Board::from_fn(self.side, |row, column| {
            if drawn_pattern(variant, row) >> (column % 64) & 1 == 1 { Cell::X } else { Cell::O }
        })
    }
}

fn with(mut board: Board, cells: impl IntoIterator<Item = (usize, usize)>, cell: Cell) -> Board {
    cells.into_iter().for_each(|(row, column)| board.set(row, column, cell));
    board
}
