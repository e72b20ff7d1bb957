//! The built-in games alone catch the bugs that people write, however narrowly a bug is confined.
//!
//! The solvers run in this process, since starting hundreds of them on every game would take minutes.

use crate::support::*;

type Cell = (usize, usize);

const MARKS: [u8; 4] = *b"-|\\/";
const STEPS: [(isize, isize); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

struct Game {
    board: Vec<Vec<u8>>,
    g: usize,
    answer: String,
}

/// What a solver sees while it searches one line for one player.
struct Line<'a> {
    game: &'a Game,
    direction: usize,
    cells: &'a [Cell],
    text: Vec<u8>,
    player: u8,
    g: usize,
}

impl Line<'_> {
    fn right(&self) -> Option<usize> {
        self.windows().find(|&start| self.holds(start))
    }

    fn windows(&self) -> std::ops::Range<usize> {
        0..(self.text.len() + 1).saturating_sub(self.g)
    }

    fn holds(&self, start: usize) -> bool {
        self.text
            .get(start..start + self.g)
            .is_some_and(|window| window.iter().all(|&cell| cell == self.player))
    }

    fn count(&self, cell: u8) -> usize {
        self.text.iter().filter(|&&other| other == cell).count()
    }

    fn opponent(&self) -> u8 {
        b'X' + b'O' - self.player
    }

    fn stones(&self, player: u8) -> usize {
        self.game.board.concat().iter().filter(|&&cell| cell == player).count()
    }

    fn all_stones(&self) -> usize {
        self.stones(b'X') + self.stones(b'O')
    }

    /// The cell one step from `at`, on or beyond the board.
    fn beside(&self, at: usize, (down, right): (isize, isize)) -> Option<u8> {
        let (row, column) = self.cells[at];
        self.game.board.get(row.checked_add_signed(down)?)?.get(column.checked_add_signed(right)?).copied()
    }

    fn has_stub(&self, at: usize, sign: isize) -> bool {
        let others = (0..4).filter(|&other| other != self.direction).map(|other| STEPS[other]);
        others
            .into_iter()
            .any(|(down, right)| self.beside(at, (sign * down, sign * right)) == Some(self.player))
    }

    /// A counter that `step` moves along the line.
    fn counter(&self, step: impl Fn(usize, u8) -> usize) -> Option<usize> {
        let mut count = 0;
        let end = self.text.iter().position(|&cell| {
            count = step(count, cell);
            count >= self.g
        });
        end.map(|end| (end + 1).saturating_sub(self.g))
    }

    /// The right start, if `is_seen` says so of it.
    fn only(&self, is_seen: impl Fn(usize) -> bool) -> Option<usize> {
        self.right().filter(|&start| is_seen(start))
    }

    fn find(&self, length: usize) -> Option<usize> {
        self.text.windows(length).position(|run| run.iter().all(|&cell| cell == self.player))
    }

    /// Goes on for `g` cells from `start` past the board's edges, to where `wrap` puts them.
    fn wrapping(&self, wrap: impl Fn(isize, isize, isize) -> (isize, isize)) -> Option<usize> {
        let (n, (down, right)) = (self.game.board.len() as isize, STEPS[self.direction]);
        (0..self.text.len()).find(|&start| {
            (0..self.g as isize).all(|step| {
                let (row, column) = self.cells[start];
                let (row, column) = wrap(row as isize + down * step, column as isize + right * step, n);
                self.game.board.get(row as usize).and_then(|row| row.get(column as usize))
                    == Some(&self.player)
            })
        })
    }
}

/// Each gives the start of the player's path on a line.
type Search = fn(&Line<'_>) -> Option<usize>;

const BUGS: &[(&str, Search)] = &[
    // A sliding window.
    ("skips the first window", |line| line.only(|start| start > 0)),
    ("skips the last window", |line| line.only(|start| start + line.g < line.text.len())),
    ("tries the first window only", |line| line.only(|start| start == 0)),
    ("tries the outer windows only", |line| {
        line.only(|start| start == 0 || start + line.g == line.text.len())
    }),
    ("steps by a whole window", |line| line.only(|start| start % line.g == 0)),
    ("skips lines of exactly g", |line| line.only(|_| line.text.len() > line.g)),
    ("compares the ends only", |line| {
        line.windows().find(|&at| [at, at + line.g - 1].iter().all(|&at| line.text[at] == line.player))
    }),
    ("leaves out the last cell", |line| {
        line.windows().find(|&at| line.text[at..at + line.g - 1].iter().all(|&cell| cell == line.player))
    }),
    ("leaves out the first cell", |line| {
        line.windows().find(|&at| line.text[at + 1..at + line.g].iter().all(|&cell| cell == line.player))
    }),
    ("takes any stones", |line| {
        line.windows().find(|&at| line.text[at] == line.player && !line.text[at..at + line.g].contains(&b' '))
    }),
    ("takes a window cut short", |line| {
        line.right().or(line.find(line.g - 1).filter(|at| at + line.g - 1 == line.text.len()))
    }),
    ("jumps a window after a miss", |line| {
        line.only(|start| !line.text[(start + 1).saturating_sub(line.g)..start].contains(&line.player))
    }),
    // A counter along each line.
    ("keeps counting over a gap", |line| {
        line.counter(
            |count, cell| if cell == line.opponent() { 0 } else { count + usize::from(cell == line.player) },
        )
    }),
    ("keeps counting past the opponent", |line| {
        line.counter(|count, cell| if cell == b' ' { 0 } else { count + usize::from(cell == line.player) })
    }),
    ("counts down at a miss", |line| {
        line.counter(|count, cell| if cell == line.player { count + 1 } else { count.saturating_sub(1) })
    }),
    ("restarts at 0 after the opponent", |line| {
        line.only(|start| start == 0 || line.text[start - 1] != line.opponent())
    }),
    ("checks only when a run ends", |line| line.only(|start| start + line.g < line.text.len())),
    ("checks only at a gap", |line| {
        line.only(|start| line.text.get(start + line.g) != Some(&line.opponent()))
    }),
    ("checks only the last run", |line| {
        line.only(|start| !line.text[start + line.g..].contains(&line.player))
    }),
    ("stops at the first run", |line| line.only(|start| !line.text[..start].contains(&line.player))),
    ("stops at the opponent", |line| line.only(|start| !line.text[..start].contains(&line.opponent()))),
    ("keeps the start after the opponent", |line| {
        line.only(|start| start < 2 || line.text[start - 2..start] != [line.player, line.opponent()])
    }),
    ("keeps the start of a longer run", |line| {
        line.right().map(|start| line.find(line.g - 1).unwrap_or(start))
    }),
    // A search in a line's text.
    ("draws from the first stone", |line| line.right().and(line.find(1))),
    ("draws from the first pair", |line| line.right().and(line.find(2))),
    ("draws up to the last stone", |line| {
        line.right().and(line.text.iter().rposition(|&cell| cell == line.player)).map(|end| end + 1 - line.g)
    }),
    ("draws up to the last pair", |line| {
        line.right()
            .and(line.text.windows(2).rposition(|pair| pair == [line.player; 2]))
            .map(|at| at + 2 - line.g)
    }),
    ("draws from the first that is not blank", |line| {
        line.right().and(line.text.iter().position(|&cell| cell != b' '))
    }),
    ("counts the line's stones", |line| {
        line.right().or(line.find(1).filter(|_| line.count(line.player) >= line.g))
    }),
    ("wants exactly g on the line", |line| line.only(|_| line.count(line.player) == line.g)),
    ("asks only the line's majority", |line| {
        line.only(|_| line.count(line.player) > line.count(line.opponent()))
    }),
    ("strips the line first", |line| {
        line.right().map(|start| start - line.text.iter().take_while(|&&cell| cell == b' ').count())
    }),
    ("splits at spaces and wants a whole word", |line| {
        line.only(|start| {
            line.text[start.saturating_sub(1)..].iter().take(line.g + 2).all(|&cell| cell != line.opponent())
        })
    }),
    // A loop for each direction, from each cell.
    ("follows the first neighbour only", |line| line.only(|start| !line.has_stub(start, 1))),
    ("skips cells that an earlier run visited", |line| line.only(|start| !line.has_stub(start, -1))),
    ("skips a last cell that an earlier run visited", |line| {
        line.only(|start| !line.has_stub(start + line.g - 1, -1))
    }),
    ("turns at the last cell", |line| line.only(|start| !line.has_stub(start + line.g - 1, 1))),
    ("starts at the player's first stone only", |line| {
        line.only(|start| {
            line.game.board.concat().iter().position(|&cell| cell == line.player)
                == Some(line.cells[start].0 * line.game.board.len() + line.cells[start].1)
        })
    }),
    ("wraps round both edges", |line| {
        line.wrapping(|row, column, n| (row.rem_euclid(n), column.rem_euclid(n)))
    }),
    ("stops short of the last row", |line| {
        line.only(|start| line.cells[start + line.g - 1].0 + 1 < line.game.board.len())
    }),
    ("stops short of the last column", |line| {
        line.only(|start| line.cells[start..][..line.g].iter().all(|cell| cell.1 + 1 < line.game.board.len()))
    }),
    ("stops short of the first column", |line| {
        line.only(|start| line.cells[start..][..line.g].iter().all(|cell| cell.1 > 0))
    }),
    ("has room for eight", |line| {
        line.only(|start| line.cells[start..][..line.g].iter().all(|cell| cell.0.max(cell.1) < 8))
    }),
    ("misses a win across the board", |line| line.only(|_| line.g < line.game.board.len())),
    ("wants five at most", |line| line.only(|_| line.g <= 5)),
    // Counts of stones.
    ("waits for 2g - 1 stones", |line| line.only(|_| line.all_stones() >= 2 * line.g - 1)),
    ("counts stones in six bits", |line| line.only(|_| line.all_stones() < 64)),
    ("skips a full board", |line| line.only(|_| line.all_stones() < line.game.board.len().pow(2))),
    ("wants the winner ahead", |line| line.only(|_| line.stones(line.player) > line.stones(line.opponent()))),
    ("wants the winner not behind", |line| {
        line.only(|_| line.stones(line.player) >= line.stones(line.opponent()))
    }),
    ("wants different counts", |line| {
        line.only(|_| line.stones(line.player) != line.stones(line.opponent()))
    }),
    ("wants more than g stones", |line| line.only(|_| line.stones(line.player) > line.g)),
];

/// Where a bug shows: in a direction, for a player, on boards of a parity.
type Confinement = (Option<usize>, Option<u8>, Option<usize>);

fn solve(game: &Game, bug: Search, (only_direction, only_player, only_parity): Confinement) -> String {
    let (n, mut board) = (game.board.len(), game.board.clone());
    let mut verdict =
        if board.concat().contains(&b' ') { "The game isn't over yet!" } else { "The game ended in a draw!" }
            .to_owned();
    'search: for (direction, (down, right)) in STEPS.into_iter().enumerate() {
        let step = |&(row, column): &Cell, sign: isize| {
            let next = (row.checked_add_signed(sign * down)?, column.checked_add_signed(sign * right)?);
            (next.0 < n && next.1 < n).then_some(next)
        };
        for first in (0..n * n).map(|at| (at / n, at % n)).filter(|cell| step(cell, -1).is_none()) {
            let cells: Vec<_> = std::iter::successors(Some(first), |cell| step(cell, 1)).collect();
            let text: Vec<_> = cells.iter().map(|&(row, column)| game.board[row][column]).collect();
            for player in [b'X', b'O'].into_iter().filter(|player| text.contains(player)) {
                let line = Line { game, direction, cells: &cells, text: text.clone(), player, g: game.g };
                let shows = only_direction.is_none_or(|only| only == direction)
                    && only_player.is_none_or(|only| only == player)
                    && only_parity.is_none_or(|only| only == n % 2);
                if let Some(start) = if shows { bug(&line) } else { line.right() } {
                    cells[start..]
                        .iter()
                        .take(game.g)
                        .for_each(|&(row, column)| board[row][column] = MARKS[direction]);
                    verdict = format!("The winner is {}.", char::from(player));
                    break 'search;
                }
            }
        }
    }
    String::from_utf8(board.join(&b'\n')).unwrap() + "\n" + &verdict + "\n"
}

fn built_in_games(options: &str) -> Vec<Game> {
    let (games, answers) = generated(&format!("scaleable --edge-cases {options}"));
    let mut answers = answers.split_inclusive('\n');
    let game = |text: &String| {
        let (header, rows) = text.split_once('\n').unwrap();
        let board: Vec<_> = rows.lines().map(|row| row.as_bytes().to_vec()).collect();
        let answer = answers.by_ref().take(board.len() + 1).collect();
        Game { board, g: header.split_once(' ').unwrap().1.parse().unwrap(), answer }
    };
    scaleable_games(&games).iter().map(game).collect()
}

#[test]
fn every_planted_bug_is_caught_in_each_direction_for_each_player_and_parity() {
    let games = built_in_games("");
    let is_caught = |bug, confinement| games.iter().any(|game| solve(game, bug, confinement) != game.answer);
    assert!(!is_caught(|line| line.right(), (None, None, None)));
    let directions = (0..4).map(|direction| (Some(direction), None, None));
    let players = [b'X', b'O'].map(|player| (None, Some(player), None));
    let parities = [0, 1].map(|parity| (None, None, Some(parity)));
    let all_three = (0..16).map(|at| (Some(at / 4), Some(b"XO"[at / 2 % 2]), Some(at % 2)));
    let confinements: Vec<_> = directions.chain(players).chain(parities).chain(all_three).collect();
    let bugs = BUGS
        .iter()
        .flat_map(|&(name, bug)| confinements.iter().map(move |&confinement| (name, bug, confinement)));
    let missed: Vec<_> = bugs
        .filter(|&(_, bug, confinement)| !is_caught(bug, confinement))
        .map(|(name, _, confinement)| (name, confinement))
        .collect();
    assert!(missed.is_empty(), "{} missed: {missed:?}", missed.len());
}

#[test]
fn the_games_are_few_valid_and_small_first_and_have_most_counts_of_stones() {
    let games = built_in_games("");
    assert!(games.len() <= 700 && games.is_sorted_by_key(|game| game.board.len()), "{}", games.len());
    for is_won in [false, true] {
        let has = |count: &usize| {
            let stones = |game: &Game| game.board.concat().iter().filter(|&&cell| cell != b' ').count();
            games.iter().any(|game| stones(game) == *count && game.answer.contains("winner") == is_won)
        };
        let missing: Vec<_> = (3..=if is_won { 100 } else { 40 }).filter(|count| !has(count)).collect();
        assert!(missing.is_empty(), "{is_won}: {missing:?}");
    }
    let folder = Folder::new();
    folder.run("gen scaleable --edge-cases --dir games").succeeds();
    folder.run("validate games").succeeds();
    for (options, side, g) in [("--size 2 --win-length 2", 2, 2), ("--size 15 --win-length 5", 15, 5)] {
        let games = built_in_games(options);
        assert!(games.len() > 5 && games.iter().all(|game| (game.board.len(), game.g) == (side, g)));
    }
}
