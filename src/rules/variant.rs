//! Which game is played: the board's side, the win length and the rule on overlines.

use super::scaleable::Outcome;
use super::{Board, BoardError, Cell, MAX_SIDE, Path, Player, Verdict};

/// A side from 2 to 1024, a win length that fits it, and whether a longer run wins too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    side: u16,
    win_length: u16,
    overlines_win: bool,
}

impl Variant {
    pub const TIC_TAC_TOE: Self = Self::of_checked(3, 3);

    /// Overlines win, as in the Scaleable puzzle.
    pub fn new(side: usize, win_length: usize) -> Result<Self, BoardError> {
        if !(2..=MAX_SIDE).contains(&side) {
            Err(BoardError::NotSquare(side.saturating_mul(side)))
        } else if !(2..=side).contains(&win_length) {
            Err(BoardError::WinLength(win_length))
        } else {
            Ok(Self::of_checked(side, win_length))
        }
    }

    /// The same for the values of `--size` and `--win-length`, of which the second is needed above 3×3.
    pub fn given(side: usize, win_length: Option<usize>) -> Result<Self, String> {
        let Some(win_length) = win_length.or((side <= 3).then_some(side)) else {
            let hint = format!("that is how many cells in a line win, as in --win-length {}", side.min(5));
            return Err(format!("--size {side} needs a --win-length\nhint: {hint}"));
        };
        Self::new(side, win_length).map_err(|_| {
            format!("--win-length {win_length} does not fit a {side}×{side} board\nhint: it runs from 2 to the --size")
        })
    }

    /// The same for numbers that a parser has checked already.
    #[inline(always)]
    pub const fn of_checked(side: usize, win_length: usize) -> Self {
        debug_assert!(2 <= win_length && win_length <= side && side <= MAX_SIDE);
        Self { side: side as u16, win_length: win_length as u16, overlines_win: true }
    }

    /// Where no overline fits the board, the two rules are one variant.
    pub fn with_overlines(self, win: bool) -> Self {
        Self { overlines_win: win || self.win_length == self.side, ..self }
    }

    #[inline(always)]
    pub const fn side(self) -> usize {
        self.side as usize
    }

    #[inline(always)]
    pub const fn cells(self) -> usize {
        self.side() * self.side()
    }

    #[inline(always)]
    pub const fn win_length(self) -> usize {
        self.win_length as usize
    }

    #[inline(always)]
    pub const fn overlines_win(self) -> bool {
        self.overlines_win
    }

    /// Whether a run of this many marks, with no mark of that player at either end, wins.
    #[inline(always)]
    pub const fn wins_with(self, run: usize) -> bool {
        (run == self.win_length()) | (run > self.win_length()) & self.overlines_win
    }

    /// Whether a mark of `player` at `place` is, or would be, part of a winning run.
    pub fn wins_at(self, board: &Board, place: (usize, usize), player: Player) -> bool {
        board.runs_beside(place, player.cell()).any(|[before, after]| self.wins_with(before + 1 + after))
    }

    /// The empty cells on which `player` would win at once, by their numbers in reading order.
    pub fn winning_cells(self, board: &Board, player: Player) -> impl Iterator<Item = usize> {
        board.cells_of(Cell::Empty).filter(move |&cell| self.wins_at(board, board.place(cell), player))
    }

    /// Every path with which `player` wins, the preferred one first.
    pub fn paths(self, board: &Board, player: Cell) -> impl Iterator<Item = Path> {
        let is_part_of_overline = move |path: &Path| {
            let (down, right) = path.direction.step();
            [-1, self.win_length() as isize].into_iter().any(|steps| {
                board.beside((path.row, path.column), (steps * down as isize, steps * right)) == Some(player)
            })
        };
        board
            .paths(player, self.win_length())
            .filter(move |path| self.overlines_win || !is_part_of_overline(path))
    }

    /// The verdict is [`Verdict::Invalid`] if both players have a path.
    pub fn judge(self, board: &Board) -> Outcome {
        let first_path = |player| self.paths(board, player).next();
        let (verdict, path) = match (first_path(Cell::X), first_path(Cell::O)) {
            (Some(_), Some(_)) => (Verdict::Invalid, None),
            (Some(path), None) => (Verdict::XWins, Some(path)),
            (None, Some(path)) => (Verdict::OWins, Some(path)),
            (None, None) if board.cells().contains(&Cell::Empty) => (Verdict::NotOver, None),
            (None, None) => (Verdict::Draw, None),
        };
        Outcome { verdict, path }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_overlines_only_an_exact_run_wins() {
        let verdict = |board: &str| {
            Variant::new(4, 3).unwrap().with_overlines(false).judge(&board.parse().unwrap()).verdict
        };
        assert_eq!(verdict("XXXX\n....\n....\n...."), Verdict::NotOver);
        assert_eq!(verdict("...O\n..O.\n.O..\nO..."), Verdict::NotOver);
        assert_eq!(verdict(".XXX\nX...\n....\n...."), Verdict::XWins);
        assert_eq!(verdict("XXXX\n....\nOOOX\n...."), Verdict::OWins);
    }
}
