//! The groups into which games fall by their right answer. A grade counts the groups that are passed.

use super::{Batch, Game, Store};
use crate::rules::complete::{self, FullBoard, Rules, count_lines};
use crate::rules::{Direction, Puzzle, Verdict};
use crate::search::Judgement;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Group(u8);

/// A number for each group.
pub type ByGroup = [u64; Group::NAMES.len()];

impl Group {
    const NAMES: [&str; 11] = [
        "x-wins",
        "o-wins",
        "both-win",
        "no-one-wins",
        "row",
        "column",
        "diagonal",
        "anti-diagonal",
        "draw",
        "not-over",
        "several-lines",
    ];
    const SEVERAL_LINES: Self = Self(10);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::NAMES.len() as u8).map(Self)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self.index()]
    }

    pub fn of(game: &Game) -> Self {
        match game.puzzle() {
            Puzzle::Complete => Self::complete(complete::pack(&game.board)),
            Puzzle::Scaleable => {
                Self::scaleable(game.outcome.verdict, game.outcome.path.map(|path| path.direction))
            }
        }
    }

    /// An overline counts as several lines, whether it wins or not.
    pub fn in_play(game: &Game) -> Self {
        if game.has_several_lines() { Self::SEVERAL_LINES } else { Self::of(game) }
    }

    /// The two rules differ only where a player has several lines.
    fn complete(board: FullBoard) -> Self {
        let (xs, os) = count_lines(board);
        if xs.max(os) > 1 {
            Self::SEVERAL_LINES
        } else {
            Self(complete::verdict(board, Rules::ExactlyOne) as u8)
        }
    }

    fn scaleable(verdict: Verdict, direction: Option<Direction>) -> Self {
        Self(4 + direction.map_or(if verdict == Verdict::Draw { 4 } else { 5 }, |direction| direction as u8))
    }
}

impl Batch<'_> {
    /// How many of its games are in each group. All must be valid.
    pub fn count_groups(&self) -> ByGroup {
        let mut counts = ByGroup::default();
        match self.store {
            Store::Full(boards, _) => {
                // Each of the five groups has a 12-bit counter in one word, so a game costs one addition.
                const GROUPS: [Group; 5] = [Group(0), Group(1), Group(2), Group(3), Group::SEVERAL_LINES];
                static ONES: std::sync::LazyLock<[u64; complete::BOARDS]> = std::sync::LazyLock::new(|| {
                    let counter = |group| GROUPS.iter().take_while(|&&other| other != group).count();
                    std::array::from_fn(|board| 1 << (12 * counter(Group::complete(board as FullBoard))))
                });
                boards.add_up_rounds(self.len, &ONES, self.kernel, |counters| {
                    (0..5).for_each(|counter| {
                        counts[GROUPS[counter].index()] += counters >> (12 * counter) & 0xfff
                    });
                });
            }
            Store::Text(boards) => {
                // A judgement's low five bits are its flags and its direction.
                let mut judgements = [0; 32];
                boards.entries[..self.len]
                    .iter()
                    .for_each(|entry| judgements[entry.judgement.0 as usize % 32] += 1);
                for (judgement, games) in (0..).map(Judgement).zip(judgements) {
                    let direction = judgement.flags().has_path().then(|| judgement.direction());
                    counts[Group::scaleable(judgement.flags().verdict(), direction).index()] += games;
                }
            }
            Store::Planes(boards, _) => {
                for (index, flags) in boards.flags[..self.len].iter().enumerate() {
                    counts[Group::scaleable(flags.verdict(), self.path(index).map(|path| path.direction))
                        .index()] += 1;
                }
            }
        }
        counts
    }
}
