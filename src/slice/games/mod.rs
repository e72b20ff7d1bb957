//! Replays many games that are held as slices of cells' numbers.
//!
//! A fast path judges and draws the games that it is sure of. The others are played by the plain rules, which find
//! their illegal moves.

mod groups;
#[cfg(test)]
mod tests;
mod tiny;

use super::{CHUNK, SliceOptions};
use crate::pipeline::Engine;
use crate::rules::{BoardError, Player, Replay, Variant, Verdict};
use crate::search::games::GameSearch;
use crate::simd::Kernel;

const PADDING: i32 = -1;

/// Any type of integer.
trait Move: Copy + TryInto<i32> + Sync {}
impl<M: Copy + TryInto<i32> + Sync> Move for M {}

/// What [`replay_slices`] finds, besides the boards.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replays {
    /// One for each game. It is [`Verdict::Invalid`] if the game has an illegal move.
    pub verdicts: Vec<Verdict>,
    /// For each invalid game, in order, its first illegal move.
    pub illegal: Vec<IllegalAt>,
}

/// Where an illegal move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct IllegalAt {
    /// The game's index among those of all slices, from 0.
    pub game: usize,
    /// The move's index in that game's list, from 0.
    pub index: usize,
}

/// Plays whole games, in parallel, and draws the board of each in `boards`, as far as its moves are legal.
///
/// Each of the `slices` has some games' lists of moves end to end, and then the length of each list. A move is a cell's
/// number in reading order, from 0. A list of a signed type may end in padding, which is -1. A move is illegal if it is
/// off the board, on a taken cell, after the end of the game, or after padding.
///
/// ```
/// use xojudge::{Player, Verdict, replay_slices};
///
/// let (moves, lengths) = ([0, 3, 1, 4, 2, 4, 0, 4, -1], [5, 4]);
/// let mut boards = [0; 18];
/// let games = replay_slices(&[(&moves, &lengths)], 3, 3, Player::X, &Default::default(), &mut boards)?;
/// assert_eq!(games.verdicts, [Verdict::XWins, Verdict::Invalid]);
/// assert_eq!((games.illegal[0].game, games.illegal[0].index), (1, 2));
/// assert_eq!(boards[..9], [1, 1, 1, -1, -1, 0, 0, 0, 0]);
/// # Ok::<(), xojudge::BoardError>(())
/// ```
///
/// # Errors
///
/// If the lengths do not add up to their moves, or `boards` to a board for each game; or if the sizes or the
/// symbols make no sense.
pub fn replay_slices<M: Copy + TryInto<i32> + Sync>(
    slices: &[(&[M], &[u32])],
    side: usize,
    win_length: usize,
    first: Player,
    options: &SliceOptions,
    boards: &mut [i8],
) -> Result<Replays, BoardError> {
    let (engine, variant) =
        (Engine::new(options.threads, Kernel::best()), options.variant(side, win_length)?);
    Referee::new(variant, first, options.symbols, engine.kernel).replay_all(&engine, slices, boards)
}

/// Consecutive games, and the places for their results.
struct Games<'a, M> {
    /// The index of the first.
    start: usize,
    moves: &'a [M],
    lengths: &'a [u32],
    boards: &'a mut [i8],
    verdicts: &'a mut [Verdict],
}

impl<M> Games<'_, M> {
    /// Takes the first `count` games away, whose lengths add up to `moves`. One board has `cells` cells.
    fn split_off(&mut self, count: usize, moves: usize, cells: usize) -> Option<Self> {
        self.start += count;
        Some(Self {
            start: self.start - count,
            moves: self.moves.split_off(..moves)?,
            lengths: self.lengths.split_off(..count)?,
            boards: self.boards.split_off_mut(..count * cells)?,
            verdicts: self.verdicts.split_off_mut(..count)?,
        })
    }
}

/// What all workers share.
struct Referee {
    variant: Variant,
    first: Player,
    /// Those of the player who starts, of the other, and of an empty cell.
    symbols: [i8; 3],
    kernel: Kernel,
    search: Option<GameSearch>,
}

#[derive(Default)]
struct ReplayWorker {
    replay: Option<Replay>,
    /// Its share of [`Replays::illegal`].
    illegal: Vec<IllegalAt>,
}

impl Referee {
    fn new(variant: Variant, first: Player, all: [i8; 3], kernel: Kernel) -> Self {
        let symbols = [all[first as usize], all[first.other() as usize], all[2]];
        let search = GameSearch::new(variant, first).filter(|_| !kernel.is_plain());
        Self { variant, first, symbols, kernel, search }
    }

    fn replay_all<M: Move>(
        &self,
        engine: &Engine,
        slices: &[(&[M], &[u32])],
        boards: &mut [i8],
    ) -> Result<Replays, BoardError> {
        let (cells, count) = (self.variant.cells(), slices.iter().map(|(_, lengths)| lengths.len()).sum());
        if boards.len() != cells.saturating_mul(count) {
            return Err(BoardError::RoomForBoards {
                expected: cells.saturating_mul(count),
                found: boards.len(),
            });
        }
        let mut verdicts = vec![Verdict::XWins; count];
        let mut rest = Games { start: 0, moves: &[], lengths: &[], boards, verdicts: &mut verdicts };
        // Each thread takes one stretch of the games. Two that first touch the same large page would both clear it.
        let share = count.div_ceil(engine.threads()).max(CHUNK.div_ceil(cells));
        let mut shares = Vec::from_iter((0..count.div_ceil(share)).map(|_| Vec::new()));
        let sum = |lengths: &[u32]| lengths.iter().map(|&length| length as usize).sum::<usize>();
        for &(moves, lengths) in slices {
            (rest.moves, rest.lengths) = (moves, lengths);
            let wrong_length = || BoardError::MoveCount { expected: sum(lengths), found: moves.len() };
            while !rest.lengths.is_empty() {
                let count = rest.lengths.len().min(share - rest.start % share);
                let games =
                    rest.split_off(count, sum(&rest.lengths[..count]), cells).ok_or_else(wrong_length)?;
                shares[games.start / share].push(games);
            }
            if !rest.moves.is_empty() {
                return Err(wrong_length());
            }
        }
        let mut illegal = Vec::new();
        // The work never fails, so neither can the run.
        _ = engine.run(&mut shares.into_iter(), &mut illegal, |worker: &mut ReplayWorker, share, turn| {
            share.into_iter().for_each(|games| self.replay(games, worker));
            turn.sink()?.append(&mut worker.illegal);
            Ok(())
        });
        Ok(Replays { verdicts, illegal })
    }

    fn replay<M: Move>(&self, mut games: Games<'_, M>, worker: &mut ReplayWorker) {
        match &self.search {
            Some(_) if self.variant == Variant::TIC_TAC_TOE => self.search_tiny(&mut games),
            Some(search) => self.search_groups(search.group(), &mut games),
            None => games.verdicts.fill(Verdict::Invalid),
        }
        // Folding has no early exit, so it is vectorised.
        if games.verdicts.iter().fold(false, |any, &verdict| any | (verdict == Verdict::Invalid)) {
            self.replay_doubtful(games, worker);
        }
    }

    /// Plays the games that were left invalid by the plain rules.
    fn replay_doubtful<M: Move>(&self, games: Games<'_, M>, worker: &mut ReplayWorker) {
        let replay = worker.replay.get_or_insert_with(|| Replay::new(self.variant, self.first));
        let (area, mut end) = (self.variant.cells(), 0);
        for (index, (&length, verdict)) in games.lengths.iter().zip(games.verdicts).enumerate() {
            end += length as usize;
            if *verdict != Verdict::Invalid {
                continue;
            }
            replay.rewind(0);
            let mut is_padded = false;
            let is_illegal = |cell: i32| {
                is_padded |= cell == PADDING;
                cell != PADDING && (is_padded || replay.play(cell as usize).is_err())
            };
            match games.moves[end - length as usize..end].iter().copied().map(number).position(is_illegal) {
                Some(at) => worker.illegal.push(IllegalAt { game: games.start + index, index: at }),
                None => *verdict = replay.verdict(),
            }
            let board = &mut games.boards[index * area..][..area];
            board.fill(self.symbols[2]);
            self.draw(replay.moves(), board);
        }
    }

    /// Marks the `moves` that are on the board.
    #[inline(always)]
    fn draw(&self, moves: &[impl Copy + Into<u32>], board: &mut [i8]) {
        let ([first, second, _], (pairs, last)) = (self.symbols, moves.as_chunks());
        let mut mark = |cell: u32, symbol: i8| board.get_mut(cell as usize).map(|cell| *cell = symbol);
        for &[one, other] in pairs {
            mark(one.into(), first);
            mark(other.into(), second);
        }
        last.first().and_then(|&cell| mark(cell.into(), first));
    }
}

/// A move off a board of `area` cells becomes the cell after the last, and padding the cell after that.
#[inline(always)]
fn narrow(cell: impl Move, area: u16) -> u16 {
    // Padding goes round to 0 and back, and so is kept apart from all else that is off the board.
    let from_1 = (number(cell) as u32).wrapping_add(1).min(u32::from(area) + 1) as u16;
    from_1.wrapping_sub(1).min(area + 1)
}

/// One that does not fit is off every board.
#[inline(always)]
fn number(cell: impl Move) -> i32 {
    cell.try_into().unwrap_or(i32::MAX)
}
