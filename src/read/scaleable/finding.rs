//! The result of judging one board, packed as the kernels make it.

use crate::rules::scaleable::Outcome;
use crate::rules::{Direction, Path, Verdict};

/// Three flags, and above them the path to mark: 4 × the offset of its first cell in the rows, plus
/// its direction. So of two paths, the lower number is the one to mark.
#[derive(Clone, Copy)]
pub struct Finding(pub u32);

impl Finding {
    pub const X_PATH: u32 = 1;
    pub const O_PATH: u32 = 2;
    pub const FULL: u32 = 4;
    pub const FLAG_BITS: u32 = 3;

    /// The verdict for each value of the flags.
    pub const VERDICTS: [Verdict; 8] = {
        use Verdict::{Draw, Invalid, NotOver, OWins, XWins};
        [NotOver, XWins, OWins, Invalid, Draw, XWins, OWins, Invalid]
    };

    pub const INVALID: Self = Self(Self::X_PATH | Self::O_PATH);

    #[inline(always)]
    pub fn new(x_wins: bool, o_wins: bool, is_full: bool, path: usize) -> Self {
        let flags = u32::from(x_wins) * Self::X_PATH
            + u32::from(o_wins) * Self::O_PATH
            + u32::from(is_full) * Self::FULL;
        Self((path as u32) << Self::FLAG_BITS | flags)
    }

    pub fn from_outcome(Outcome { verdict, path }: Outcome, side: usize) -> Self {
        let path = path.map_or(0, |path| 4 * (path.row * (side + 1) + path.column) + path.direction as usize);
        Self::new(verdict == Verdict::XWins, verdict == Verdict::OWins, verdict == Verdict::Draw, path)
    }

    pub fn outcome(self, side: usize) -> Outcome {
        let path = || Path {
            row: self.offset() / (side + 1),
            column: self.offset() % (side + 1),
            direction: self.direction(),
        };
        Outcome { verdict: self.verdict(), path: self.has_path().then(path) }
    }

    #[inline(always)]
    pub const fn flags(self) -> usize {
        self.0 as usize % 8
    }

    #[inline(always)]
    pub fn verdict(self) -> Verdict {
        Self::VERDICTS[self.flags()]
    }

    #[inline(always)]
    pub fn is_valid(self) -> bool {
        self.0 & Self::INVALID.0 != Self::INVALID.0
    }

    #[inline(always)]
    pub const fn has_path(self) -> bool {
        self.0 & (Self::X_PATH | Self::O_PATH) != 0
    }

    #[inline(always)]
    pub const fn offset(self) -> usize {
        self.0 as usize >> (Self::FLAG_BITS + 2)
    }

    #[inline(always)]
    pub const fn direction(self) -> Direction {
        Direction::ALL[(self.0 as usize >> Self::FLAG_BITS) % 4]
    }
}
