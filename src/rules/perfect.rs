//! Perfect play on the 3×3 board with three in a line, by trying every move to the end.

use std::sync::LazyLock;

use super::complete::count_lines;
use super::{Board, Player, Variant, Verdict};

/// A set of cells: bit `3 * row + column` for each.
pub type CellSet = u16;

const ALL_CELLS: CellSet = 0x1ff;

/// A 3×3 board, as the cells of X and of O.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position(pub [CellSet; 2]);

/// What perfect play holds for a player, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prospect {
    Loses,
    Draws,
    Wins,
}

impl Prospect {
    fn for_opponent(self) -> Self {
        [Self::Wins, Self::Draws, Self::Loses][self as usize]
    }

    pub fn verdict(self, player: Player) -> Verdict {
        [player.other().wins(), Verdict::Draw, player.wins()][self as usize]
    }
}

/// Each set of cells, with its bits read as digits in base 3.
static IN_BASE_3: [u16; 512] = {
    let mut numbers = [0; 512];
    let mut cells = 1;
    while cells < numbers.len() {
        numbers[cells] = 3 * numbers[cells >> 1] + (cells & 1) as u16;
        cells += 1;
    }
    numbers
};

/// The prospect of X, who is to move, by [`Position::number`]. Swapping the marks gives O's.
static PROSPECTS: LazyLock<Vec<Option<Prospect>>> = LazyLock::new(|| {
    let mut known = vec![None; Position::COUNT];
    solve(Position([0, 0]), &mut known);
    known
});

fn solve(position: Position, known: &mut [Option<Prospect>]) -> Prospect {
    if let Some(prospect) = known[position.number()] {
        return prospect;
    }
    let prospect = if position.verdict() == Verdict::OWins {
        Prospect::Loses
    } else {
        let replies = position.empty_cells().map(|cell| position.left_to_opponent(Player::X, cell));
        replies.map(|reply| solve(reply, known).for_opponent()).max().unwrap_or(Prospect::Draws)
    };
    *known[position.number()].insert(prospect)
}

impl Position {
    /// The number of different boards, reachable or not.
    pub const COUNT: usize = 3_usize.pow(9);

    /// `None` for any other game than 3×3 with three in a line.
    pub fn of(board: &Board, variant: Variant) -> Option<Self> {
        let cells_of = |player: Player| {
            board.cells().iter().rev().fold(0, |set, &cell| set << 1 | CellSet::from(cell == player.cell()))
        };
        (variant == Variant::TIC_TAC_TOE).then(|| Self([Player::X, Player::O].map(cells_of)))
    }

    /// From X's two bytes and O's, the low one first.
    #[inline(always)]
    pub fn from_planes([x_low, x_high, o_low, o_high]: [u8; 4]) -> Self {
        Self([[x_low, x_high], [o_low, o_high]].map(u16::from_le_bytes))
    }

    /// Every board, in the order of their numbers.
    pub fn all() -> impl Iterator<Item = Self> {
        let cells_with = |number: usize, digit| {
            let add = |(cells, rest): (CellSet, usize), cell| {
                (cells | CellSet::from(rest % 3 == digit) << cell, rest / 3)
            };
            (0..9).fold((0, number), add).0
        };
        (0..Self::COUNT).map(move |number| Self([cells_with(number, 1), cells_with(number, 2)]))
    }

    /// Each board has a number of its own below [`Self::COUNT`].
    #[inline(always)]
    pub fn number(self) -> usize {
        let [xs, os] = self.0.map(|cells| usize::from(IN_BASE_3[usize::from(cells & ALL_CELLS)]));
        xs + 2 * os
    }

    pub fn verdict(self) -> Verdict {
        match self.0.map(|cells| count_lines(cells).0 > 0) {
            [true, true] => Verdict::Invalid,
            [true, false] => Verdict::XWins,
            [false, true] => Verdict::OWins,
            [false, false] if self.empty_cells().next().is_none() => Verdict::Draw,
            [false, false] => Verdict::NotOver,
        }
    }

    /// Each move of `player` and where it leads. It must be that player's turn in an open game.
    pub fn moves(self, player: Player) -> impl Iterator<Item = (usize, Prospect)> + Clone {
        self.empty_cells().map(move |cell| {
            let reply = PROSPECTS[self.left_to_opponent(player, cell).number()];
            (cell, reply.expect("a move in an open game leads to a solved position").for_opponent())
        })
    }

    fn empty_cells(self) -> impl Iterator<Item = usize> + Clone {
        (0..9).filter(move |cell| (self.0[0] | self.0[1]) >> cell & 1 == 0)
    }

    /// The board after a move, with the marks named so that X is to move again.
    fn left_to_opponent(self, player: Player, cell: usize) -> Self {
        Self([self.0[player.other() as usize], self.0[player as usize] | 1 << cell])
    }
}
