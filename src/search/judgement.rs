//! The result of judging one board, packed as the kernels make it.

use crate::rules::scaleable::Outcome;
use crate::rules::{Direction, Path, Verdict};

/// Three bits: whether X has a path, whether O has, and whether the board is full.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Flags(u8);

impl Flags {
    pub const X_PATH: u8 = 1;
    pub const O_PATH: u8 = 2;
    pub const FULL: u8 = 4;
    pub const INVALID: Self = Self(Self::X_PATH | Self::O_PATH);

    /// The verdict for each [`Self::index`].
    pub const VERDICTS: [Verdict; 8] = {
        use Verdict::{Draw, Invalid, NotOver, OWins, XWins};
        [NotOver, XWins, OWins, Invalid, Draw, XWins, OWins, Invalid]
    };

    #[inline(always)]
    pub const fn new(x_wins: bool, o_wins: bool, is_full: bool) -> Self {
        Self(x_wins as u8 * Self::X_PATH + o_wins as u8 * Self::O_PATH + is_full as u8 * Self::FULL)
    }

    pub fn of(verdict: Verdict) -> Self {
        let wins = |winner: Verdict| verdict == winner || verdict == Verdict::Invalid;
        Self::new(wins(Verdict::XWins), wins(Verdict::OWins), verdict == Verdict::Draw)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 & 0b111) as usize
    }

    #[inline(always)]
    pub const fn verdict(self) -> Verdict {
        Self::VERDICTS[self.index()]
    }

    #[inline(always)]
    pub const fn is_valid(self) -> bool {
        self.0 & Self::INVALID.0 != Self::INVALID.0
    }

    #[inline(always)]
    pub const fn has_path(self) -> bool {
        self.0 & (Self::X_PATH | Self::O_PATH) != 0
    }
}

/// A board's [`Flags`], and above them the path to mark: 4 × the offset of its first cell in a
/// guarded plane, plus its direction. So of two paths, the lower number is the one to mark.
/// Without a path, those bits hold anything.
#[derive(Clone, Copy)]
pub struct Judgement(pub u32);

impl Judgement {
    pub const FLAG_BITS: u32 = 3;
    pub const INVALID: Self = Self::new(Flags::INVALID, 0);

    #[inline(always)]
    pub const fn new(flags: Flags, path: usize) -> Self {
        Self((path as u32) << Self::FLAG_BITS | flags.0 as u32)
    }

    pub fn from_outcome(Outcome { verdict, path }: Outcome, side: usize) -> Self {
        let path = path.map_or(0, |path| 4 * (path.row * (side + 1) + path.column) + path.direction as usize);
        Self::new(Flags::of(verdict), path)
    }

    pub fn path(self, side: usize) -> Option<Path> {
        // A 32-bit division is the faster one.
        let row = (self.offset() as u32 / (side as u32 + 1)) as usize;
        let column = self.offset() - row * (side + 1);
        self.flags().has_path().then(|| Path { row, column, direction: self.direction() })
    }

    #[inline(always)]
    pub const fn flags(self) -> Flags {
        Flags(self.0 as u8 & 0b111)
    }

    #[inline(always)]
    pub const fn offset(self) -> usize {
        self.0 as usize >> (Self::FLAG_BITS + 2)
    }

    #[inline(always)]
    pub const fn direction(self) -> Direction {
        Direction::ALL[self.0 as usize >> Self::FLAG_BITS & 0b11]
    }
}
