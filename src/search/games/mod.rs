//! Whole games, with a search of two boards for each and not one for every move.
//!
//! A path never disappears as marks are added. So a game is legal if its moves are as many different cells of
//! the board, and the board before its last move has no path. The last mover's marks then give the verdict.
//!
//! ```text
//! moves               0 3 1 4 2
//! before the last     XX./OO./...    no path
//! after it            XXX/OO./...    five marks for five moves, and X has a path
//! ```
//!
//! Where overlines do not win, one may have grown out of a run that did. So a game with an overline
//! is left to the plain rules.
//!
//! The boards of a group of games stand side by side. A vector is one row of them all, and each game has a
//! *lane* of it with a clear bit at its end. So the cells below a cell are in the same place of the next vectors.

mod tiny;

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use super::Flags;
use crate::rules::{Player, Replay, Variant};
use crate::simd::{below, load_words, store_words};

/// With its clear bit, a row of this side fills the widest lane.
const LARGEST_SIDE: usize = 31;

/// A row of the last mover's marks, and then the same row of the other player's.
const ROW: usize = 128;
const OTHER: usize = 64;

/// All rows of a group, and room to address a game's marks from its lane on.
const GROUP: usize = ROW * (LARGEST_SIDE + 1);
type Rows = [u8; GROUP + ROW];

pub struct GameSearch {
    variant: Variant,
    first: Player,
    /// The bytes of a lane: 1, 2 or 4.
    lane: usize,
    /// For each cell, its byte among the rows and its bit in that. A cell off the board has no bit.
    marks: Box<[(u16, u8); 1024]>,
}

/// The games that are searched together.
pub struct GameGroup<'a> {
    search: &'a GameSearch,
    /// The boards before their last moves.
    rows: Rows,
    /// For each game, how many moves it has, and the last of them.
    endings: [(u32, u16); 64],
    len: usize,
}

/// What the two boards of a game show.
struct Ending {
    /// The cells that have a mark at the end.
    marks: usize,
    /// The game may have ended before its last move.
    is_doubtful: bool,
    /// The last mover has a path.
    has_won: bool,
}

impl GameSearch {
    /// `None` if the board is too large.
    pub fn new(variant: Variant, first: Player) -> Option<Self> {
        let side = Some(variant.side()).filter(|&side| side <= LARGEST_SIDE)?;
        let mark = |cell: usize| ((ROW * (cell / side) + cell % side / 8) as u16, 1 << (cell % side % 8));
        let marks =
            Box::new(std::array::from_fn(|cell| if cell < variant.cells() { mark(cell) } else { (0, 0) }));
        Some(Self { variant, first, lane: (side / 8 + 1).next_power_of_two(), marks })
    }

    /// Sets `out` to the flags of each game, which is a stretch of `cells`. Eight more cells must follow each, and
    /// one off the board must be the cell after the last. The flags are [`Flags::INVALID`] unless the game is sure to be
    /// legal, and has a move.
    #[inline(always)]
    pub fn judge<S: Simd>(&self, simd: S, cells: &[u16], games: &[Range<u32>], out: &mut Vec<Flags>) {
        out.resize(games.len(), Flags::INVALID);
        if self.variant == Variant::TIC_TAC_TOE {
            for (flags, game) in out.iter_mut().zip(games) {
                *flags = self.flags(game.len(), tiny::ending(simd, cells, game));
            }
            return;
        }
        let mut group = self.group();
        for (games, flags) in games.chunks(group.room()).zip(out.chunks_mut(group.room())) {
            for game in games {
                group.add(&cells[game.start as usize..game.end as usize]);
            }
            group.judge(simd, flags);
        }
        if !self.variant.overlines_win() {
            self.replay_doubtful(cells, games, out);
        }
    }

    /// For a caller that makes each game's cells just before they are needed.
    pub fn group(&self) -> GameGroup<'_> {
        GameGroup { search: self, rows: [0; _], endings: [(0, 0); _], len: 0 }
    }

    /// Legal games with an overline are common enough that their text should not be parsed again.
    #[inline(never)]
    fn replay_doubtful(&self, cells: &[u16], games: &[Range<u32>], flags: &mut [Flags]) {
        let mut replay = Replay::new(self.variant, self.first);
        for (game, flags) in
            games.iter().zip(flags).filter(|(game, flags)| !flags.is_valid() && !game.is_empty())
        {
            replay.rewind(0);
            if cells[game.start as usize..game.end as usize]
                .iter()
                .all(|&cell| replay.play(cell.into()).is_ok())
            {
                *flags = Flags::of(replay.verdict());
            }
        }
    }

    #[inline(always)]
    fn mark(&self, cell: u16, rows: &mut Rows, lane: usize) {
        let (byte, bit) = self.marks[below::<1024>(cell.into())];
        rows[below::<ROW>(lane) + below::<GROUP>(byte.into())] |= bit;
    }

    #[inline(always)]
    fn mark_all_but_last(&self, moves: &[u16], rows: &mut Rows, lane: usize) {
        let [earlier @ .., _] = moves else { return };
        for &[own, other] in earlier.as_rchunks().1 {
            self.mark(own, rows, lane);
            self.mark(other, rows, lane + OTHER);
        }
        // The first move may be left over. Marking it twice costs less than a branch that cannot be predicted.
        if let Some(&first) = earlier.first() {
            self.mark(first, rows, lane + OTHER * (earlier.len() % 2));
        }
    }

    /// Reads a game's lane of each result.
    #[inline(always)]
    fn ending(&self, [doubts, wins, counts]: [&[u8; 68]; 3], lane: usize) -> Ending {
        let own = |bytes: &[u8; 68]| {
            let bytes = bytes[below::<64>(lane)..].first_chunk().expect("there is room after the lanes");
            u32::from_le_bytes(*bytes) & u32::MAX >> (32 - 8 * self.lane)
        };
        let halves = (own(counts) & 0x00ff_00ff) + (own(counts) >> 8 & 0x00ff_00ff);
        Ending {
            marks: ((halves & 0xffff) + (halves >> 16)) as usize,
            is_doubtful: own(doubts) != 0,
            has_won: own(wins) != 0,
        }
    }

    #[inline(always)]
    fn flags(&self, moves: usize, Ending { marks, is_doubtful, has_won }: Ending) -> Flags {
        let is_doubtful = is_doubtful | (marks != moves) | (moves == 0);
        let is_x_last = (moves + self.first as usize) % 2 == 1;
        // Paths for both players make a game invalid.
        Flags::new(
            has_won & is_x_last | is_doubtful,
            has_won & !is_x_last | is_doubtful,
            moves == self.variant.cells(),
        )
    }
}

impl GameGroup<'_> {
    /// How many games it holds when it is full.
    #[inline(always)]
    pub fn room(&self) -> usize {
        64 / self.search.lane
    }

    /// A move off the board must be one of the two cells after the last.
    #[inline(always)]
    pub fn add(&mut self, moves: &[u16]) {
        let (search, index) = (self.search, self.len);
        search.mark_all_but_last(moves, &mut self.rows, index * search.lane);
        let last = moves.last().map_or(search.variant.cells() as u16, |&cell| cell);
        (self.endings[below::<64>(index)], self.len) = ((moves.len() as u32, last), index + 1);
    }

    /// Gives the flags of its games, as [`GameSearch::judge`] does, and is then empty. A game with an overline
    /// that does not win is left in doubt.
    #[inline(always)]
    pub fn judge<S: Simd>(&mut self, simd: S, out: &mut [Flags]) {
        let (search, rows, endings) = (self.search, &mut self.rows, &self.endings[..self.len]);
        let (side, win_length) = (search.variant.side(), search.variant.win_length());
        let mut doubtful =
            paths(simd, rows, 0, side, win_length) | paths(simd, rows, OTHER, side, win_length);
        for (index, &(_, last)) in endings.iter().enumerate() {
            search.mark(last, rows, index * search.lane);
        }
        if !search.variant.overlines_win() {
            doubtful |= paths(simd, rows, 0, side, win_length + 1);
        }
        let [mut doubts, mut wins, mut counts] = [[0; 68]; 3];
        store_words(doubtful, &mut doubts, 0);
        store_words(paths(simd, rows, 0, side, win_length), &mut wins, 0);
        count_marks(simd, rows, side).store_slice(&mut counts[..64]);
        for (index, (flags, &(moves, _))) in out.iter_mut().zip(endings).enumerate() {
            *flags =
                search.flags(moves as usize, search.ending([&doubts, &wins, &counts], index * search.lane));
        }
        rows[..ROW * side].fill(0);
        self.len = 0;
    }
}

/// Not 0 in the lanes where the `player`, which is 0 or [`OTHER`], has `length` marks in a line.
#[inline(always)]
fn paths<S: Simd>(simd: S, rows: &Rows, player: usize, side: usize, length: usize) -> u64x8<S> {
    let (rows, mut paths) = (&rows.as_chunks::<ROW>().0[..side], u64x8::splat(simd, 0));
    for row in rows {
        let marks = load_words(simd, row, player);
        let mut along = marks;
        for _ in 1..length {
            along = along >> 1 & marks;
        }
        paths |= along;
    }
    for window in rows.windows(length) {
        let [mut down, mut left, mut right] = [load_words(simd, &window[0], player); 3];
        for row in &window[1..] {
            let marks = load_words(simd, row, player);
            (down, left, right) = (down & marks, left >> 1 & marks, right << 1 & marks);
        }
        paths |= down | left | right;
    }
    paths
}

/// For each byte of each lane, how many of its cells have a mark, over all rows.
#[inline(always)]
fn count_marks<S: Simd>(simd: S, rows: &Rows, side: usize) -> u8x64<S> {
    let mut counts = u8x64::splat(simd, 0);
    for row in &rows.as_chunks::<ROW>().0[..side] {
        counts +=
            (u8x64::from_slice(simd, &row[..OTHER]) | u8x64::from_slice(simd, &row[OTHER..])).count_ones();
    }
    counts
}
