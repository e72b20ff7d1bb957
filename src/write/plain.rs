//! One game's canonical input and output, written plainly.

use crate::batch::Game;
use crate::options::InputFormat;
use crate::rules::{Cell, Puzzle};

impl Game {
    /// The board's rows, with X, O and spaces.
    pub fn rows(&self) -> impl Iterator<Item = String> {
        self.board
            .cells()
            .chunks(self.board.side())
            .map(|row| row.iter().map(|&cell| char::from(cell as u8)).collect())
    }

    /// What the judge prints for it.
    pub fn answer(&self) -> String {
        let mut answer = Vec::new();
        if self.format == InputFormat::Scaleable {
            answer.extend(self.rows().flat_map(|row| (row + "\n").into_bytes()));
            for path in self.outcome.path.iter() {
                for (row, column) in path.cells(self.win_length()) {
                    answer[row * (self.board.side() + 1) + column] = path.direction.mark();
                }
            }
        }
        answer.into_iter().map(char::from).collect::<String>() + self.outcome.verdict.line(self.puzzle())
    }

    /// The game as canonical input of its own. A table's board becomes a Scaleable game.
    pub fn input(&self) -> String {
        write_input(self.puzzle(), std::slice::from_ref(self))
    }
}

/// Games of one puzzle as canonical input.
pub fn write_input(puzzle: Puzzle, games: &[Game]) -> String {
    let mut input = String::new();
    match puzzle {
        Puzzle::Complete => {
            input += &format!("{}\n", games.len());
            let cells = games.iter().flat_map(|game| game.board.cells());
            input.extend(cells.map(|&cell| if cell == Cell::X { "1\n" } else { "0\n" }));
        }
        Puzzle::Scaleable => {
            for game in games {
                input += &format!("{} {}\n", game.board.side(), game.win_length());
                input.extend(game.rows().map(|row| row + "\n"));
            }
        }
    }
    input
}
