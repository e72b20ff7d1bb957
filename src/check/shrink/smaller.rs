//! The Scaleable games that may stand in for a failing one.

use crate::batch::Game;
use crate::rules::scaleable::PUZZLE_SIZES;
use crate::rules::{Board, Cell, Path};

/// The smallest side and win length that the user allows, or 0 for any.
#[derive(Clone, Copy)]
pub struct Least {
    pub side: usize,
    pub win_length: usize,
}

impl Least {
    /// The side and the win length that `game` may shrink to. It also keeps to the puzzle's, unless it is below them.
    fn of(self, game: &Game) -> (usize, usize) {
        let win_length = game.win_length().min(self.win_length.max(*PUZZLE_SIZES.start()));
        (game.board.side().min(self.side.max(win_length)), win_length)
    }
}

/// Games with a smaller `n` or `g`: those with the same verdict first, and of those the smallest.
pub fn cropped(game: &Game, least: Least) -> Vec<Game> {
    let (side, win_length) = (game.board.side(), game.win_length());
    let (least_side, least_length) = least.of(game);
    let (path_row, path_column) =
        game.outcome.path.and_then(|path| path.cells(2).last()).unwrap_or((side / 2, side / 2));
    let mut games = Vec::new();
    // Rows and columns go from either edge, or through the path, which shortens it where it lies.
    for cut in [side - least_side, (side - least_side) / 2, 1]
        .into_iter()
        .filter(|&cut| cut > 0 && side - cut >= least_side)
    {
        let kept = side - cut;
        for first_row in [kept, 0, path_row.min(kept)] {
            for first_column in
                [kept, 0, path_column.min(kept), (path_column + 1).saturating_sub(cut).min(kept)]
            {
                let skip = |at: usize, first: usize| if at < first { at } else { at + cut };
                let board = Board::from_fn(kept, |row, column| {
                    game.board.get(skip(row, first_row), skip(column, first_column))
                });
                let win_lengths = [win_length.min(kept), win_length.saturating_sub(cut).max(least_length)];
                games.extend(
                    win_lengths
                        .into_iter()
                        .filter_map(|win_length| Game::scaleable(board.clone(), win_length)),
                );
            }
        }
    }
    // A shorter win, with the path cut down from one end or the other.
    for shorter in [least_length, win_length - 1]
        .into_iter()
        .filter(|&shorter| (least_length..win_length).contains(&shorter))
    {
        for skipped in [0, shorter] {
            let mut board = game.board.clone();
            let spare = game
                .outcome
                .path
                .iter()
                .flat_map(|path| path.cells(win_length).skip(skipped).take(win_length - shorter));
            spare.for_each(|(row, column)| board.set(row, column, Cell::Empty));
            games.extend(Game::scaleable(board, shorter));
        }
    }
    games.sort_by_key(|smaller| {
        (smaller.outcome.verdict != game.outcome.verdict, smaller.board.side(), smaller.win_length())
    });
    games
}

/// For a board that has few stones left, and that cropping makes no smaller: its stones slid into a
/// smaller board, with the empty rows and columns between them or without; and then its `g` less one.
pub fn rearranged(game: &Game, least: Least) -> impl Iterator<Item = Game> + use<> {
    let (game, side) = (game.clone(), game.board.side());
    let (least_side, least_length) = least.of(&game);
    let shorter = (game.win_length() > least_length)
        .then(|| [false, true].map(|from_end| with_shorter_win(&game, from_end)));
    let starts: Vec<_> = shorter.into_iter().flatten().flatten().collect();
    let slides = (game.win_length().max(least_side)..side).flat_map({
        let game = game.clone();
        move |smaller| slid(&game, smaller)
    });
    // Any row with any column, or two of each, for a bug that needs the board's parity.
    let cuts = [1, 2].into_iter().filter(move |&cut| side >= least_side + cut && side <= MOST_CUT).flat_map(
        move |cut| {
            (0..(side - cut + 1).pow(2)).map(move |at| (cut, at / (side - cut + 1), at % (side - cut + 1)))
        },
    );
    let without = move |(cut, first_row, first_column): (usize, usize, usize)| {
        let skip = |at: usize, first: usize| if at < first { at } else { at + cut };
        let board = Board::from_fn(side - cut, |row, column| {
            game.board.get(skip(row, first_row), skip(column, first_column))
        });
        let lengths = [game.win_length(), game.win_length().saturating_sub(1).max(least_length)];
        let games = lengths.map(|length| Game::scaleable(board.clone(), length));
        games
            .into_iter()
            .flatten()
            .filter(|smaller| smaller.outcome.verdict == game.outcome.verdict)
            .collect::<Vec<_>>()
    };
    slides.chain(starts).chain(cuts.flat_map(without))
}

/// On a larger board there are too many pairs of a row and a column to try.
const MOST_CUT: usize = 32;

/// The stones as they lie to each other, at and next to each edge of a board of `side`.
fn slid(game: &Game, side: usize) -> Vec<Game> {
    let old = game.board.side();
    let stones: Vec<_> = (0..old * old)
        .map(|cell| game.board.place(cell))
        .filter(|&(row, column)| game.board.get(row, column) != Cell::Empty)
        .collect();
    let shifts = |along: fn(&(usize, usize)) -> usize| {
        let (first, last) =
            (stones.iter().map(along).min().unwrap_or(0), stones.iter().map(along).max().unwrap_or(0));
        let room = side.checked_sub(last - first + 1);
        let mut margins: Vec<_> =
            room.into_iter().flat_map(|room| [0, room.min(1), room.saturating_sub(1), room]).collect();
        margins.sort_unstable();
        margins.dedup();
        margins.into_iter().map(move |margin| margin.wrapping_sub(first)).collect::<Vec<_>>()
    };
    let (downs, rights) = (shifts(|stone| stone.0), shifts(|stone| stone.1));
    let moved = |down: usize, right: usize| {
        let mut board = Board::empty(side);
        stones.iter().for_each(|&(row, column)| {
            board.set(row.wrapping_add(down), column.wrapping_add(right), game.board.get(row, column))
        });
        Game::scaleable(board, game.win_length())
    };
    downs.iter().flat_map(|&down| rights.iter().filter_map(move |&right| moved(down, right))).collect()
}

/// The game with a `g` that is one less. Each run that would then be a win too many loses a stone.
fn with_shorter_win(game: &Game, from_end: bool) -> Option<Game> {
    let (mut board, length) = (game.board.clone(), game.win_length() - 1);
    let own = game.path_places();
    let is_own = |path: &Path| path.cells(length).all(|cell| own.contains(&cell));
    let others = [Cell::X, Cell::O]
        .into_iter()
        .flat_map(|player| game.board.paths(player, length))
        .filter(|path| !is_own(path));
    let runs = others
        .map(|path| path.cells(length).filter(|cell| !own.contains(cell)).collect())
        .chain([own.clone()]);
    for run in runs {
        let end = if from_end { run.last() } else { run.first() };
        end.inspect(|&&(row, column)| board.set(row, column, Cell::Empty));
    }
    Game::scaleable(board, length)
}
