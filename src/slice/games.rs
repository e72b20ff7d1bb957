//! Replays many games that are held as slices of cells' numbers.
//!
//! A few thousand moves at a time are copied to the 16-bit cells that [`GameSearch`] takes. A game that the
//! search is not sure of is played by the plain rules, which find its illegal move.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::{CHUNK, SliceOptions};
use crate::batch::bits::low_bits;
use crate::pipeline::Engine;
use crate::rules::{BoardError, Player, Replay, Variant, Verdict};
use crate::search::Flags;
use crate::search::games::{GameSearch, tiny};
use crate::simd::{Kernel, prefetch_ahead, vectorize};

const PADDING: i32 = -1;

/// The most numbers that are copied at a time, so that they stay in the first cache.
const MOST_COPIED: usize = 8 << 10;

/// What [`replay_slices`] finds, besides the boards.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replays {
    /// One for each game. It is [`Verdict::Invalid`] if the game has an illegal move.
    pub verdicts: Vec<Verdict>,
    /// For each invalid game, in order: its index, and that of its first illegal move in its list.
    pub illegal: Vec<(usize, usize)>,
}

/// Plays whole games, in parallel, and draws the board of each in `boards`, as far as its moves are legal.
///
/// Each of the `slices` has some games' lists of moves end to end, and then the length of each list. A move is a cell's
/// number in reading order, from 0. A list may end in padding, which is -1. A move is illegal if it is off the
/// board, on a taken cell, after the end of the game, or after padding.
///
/// ```
/// use xojudge::{Player, Verdict, replay_slices};
///
/// let (moves, lengths) = ([0, 3, 1, 4, 2, 4, 0, 4, -1], [5, 4]);
/// let mut boards = [0; 18];
/// let games = replay_slices(&[(&moves, &lengths)], 3, 3, Player::X, &Default::default(), &mut boards)?;
/// assert_eq!((games.verdicts, games.illegal), (vec![Verdict::XWins, Verdict::Invalid], vec![(1, 2)]));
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
    /// Takes the first `count` games away. They have so many `moves`, and a board has so many `cells`.
    fn split_off(&mut self, count: usize, moves: usize, cells: usize) -> Self {
        let (start, too_few) = (self.start, "the lengths have been checked");
        self.start += count;
        Self {
            start,
            moves: self.moves.split_off(..moves).expect(too_few),
            lengths: self.lengths.split_off(..count).expect(too_few),
            boards: self.boards.split_off_mut(..count * cells).expect(too_few),
            verdicts: self.verdicts.split_off_mut(..count).expect(too_few),
        }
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
struct Worker {
    /// The copied moves. One off the board is the cell after the last, and padding the cell after that.
    cells: Vec<u16>,
    /// Each game's stretch of them.
    lists: Vec<Range<u32>>,
    flags: Vec<Flags>,
    replay: Option<Replay>,
    illegal: Vec<(usize, usize)>,
}

impl Referee {
    fn new(variant: Variant, first: Player, all: [i8; 3], kernel: Kernel) -> Self {
        let symbols = [all[first as usize], all[first.other() as usize], all[2]];
        let search = GameSearch::new(variant, first).filter(|_| !kernel.is_plain());
        Self { variant, first, symbols, kernel, search }
    }

    fn replay_all<M: Copy + TryInto<i32> + Sync>(
        &self,
        engine: &Engine,
        slices: &[(&[M], &[u32])],
        boards: &mut [i8],
    ) -> Result<Replays, BoardError> {
        let (cells, count) = (self.variant.cells(), slices.iter().map(|(_, lengths)| lengths.len()).sum());
        expect_length(boards, cells.saturating_mul(count))?;
        let mut verdicts = vec![Verdict::XWins; count];
        let mut rest = Games { start: 0, moves: &[], lengths: &[], boards, verdicts: &mut verdicts };
        let mut chunks = Vec::new();
        for &(moves, lengths) in slices {
            let sum = |lengths: &[u32]| lengths.iter().map(|&length| length as usize).sum::<usize>();
            let sizes =
                Vec::from_iter(lengths.chunks(CHUNK.div_ceil(cells)).map(|some| (some.len(), sum(some))));
            expect_length(moves, sizes.iter().map(|(_, moves)| moves).sum())?;
            (rest.moves, rest.lengths) = (moves, lengths);
            chunks.extend(sizes.into_iter().map(|(count, moves)| rest.split_off(count, moves, cells)));
        }
        let mut illegal = Vec::new();
        // The work never fails, so neither can the run.
        _ = engine.run(&mut chunks.into_iter(), &mut illegal, |worker: &mut Worker, games, turn| {
            self.replay_chunk(games, worker);
            turn.sink()?.append(&mut worker.illegal);
            Ok(())
        });
        Ok(Replays { verdicts, illegal })
    }

    fn replay_chunk<M: Copy + TryInto<i32>>(&self, mut rest: Games<'_, M>, worker: &mut Worker) {
        while let Some(&length) = rest.lengths.first() {
            let (count, moves) = match &self.search {
                Some(_) if length as usize <= MOST_COPIED => worker.mark_off(rest.lengths),
                _ => (1, length as usize),
            };
            let games = rest.split_off(count, moves, self.variant.cells());
            games.boards.fill(self.symbols[2]);
            if let Some(search) = self.search.as_ref().filter(|_| moves <= MOST_COPIED) {
                let is_padded = vectorize!(self.kernel, simd => worker.copy(simd, games.moves, self.variant.cells() as u16));
                if self.search_copies(search, worker, is_padded, games.boards, games.verdicts) {
                    continue;
                }
            } else {
                games.verdicts.fill(Verdict::Invalid);
            }
            self.replay_doubtful(games, worker);
        }
    }

    /// Judges and draws the games that the worker has copied. False if one is in doubt, and so is left invalid.
    fn search_copies(
        &self,
        search: &GameSearch,
        Worker { cells, lists, flags, .. }: &mut Worker,
        is_padded: bool,
        boards: &mut [i8],
        verdicts: &mut [Verdict],
    ) -> bool {
        let size = self.variant.cells();
        vectorize!(self.kernel, simd => {
            if is_padded {
                lists.iter_mut().for_each(|list| drop_padding(simd, cells, list, size as u16 + 1));
            }
            search.judge(simd, cells, lists, flags);
            if self.variant == Variant::TIC_TAC_TOE {
                for ((board, list), flags) in boards.as_chunks_mut().0.iter_mut().zip(&*lists).zip(&*flags) {
                    if flags.is_valid() {
                        *board = tiny::draw(simd, cells, list, self.symbols);
                    }
                }
            } else {
                for ((board, list), flags) in boards.chunks_exact_mut(size).zip(&*lists).zip(&*flags) {
                    if flags.is_valid() {
                        self.draw(&cells[list.start as usize..list.end as usize], board);
                    }
                }
            }
            verdicts.iter_mut().zip(&*flags).for_each(|(verdict, flags)| *verdict = flags.verdict());
            flags.iter().fold(true, |all, flags| all & flags.is_valid())
        })
    }

    /// Plays the games that have no verdict yet by the plain rules.
    fn replay_doubtful<M: Copy + TryInto<i32>>(&self, mut games: Games<'_, M>, worker: &mut Worker) {
        let replay = worker.replay.get_or_insert_with(|| Replay::new(self.variant, self.first));
        while let Some(&length) = games.lengths.first() {
            let game = games.split_off(1, length as usize, self.variant.cells());
            if game.verdicts[0] != Verdict::Invalid {
                continue;
            }
            replay.rewind(0);
            let mut is_padded = false;
            let is_illegal = |&cell: &M| {
                is_padded |= number(cell) == PADDING;
                number(cell) != PADDING && (is_padded || replay.play(number(cell) as usize).is_err())
            };
            match game.moves.iter().position(is_illegal) {
                Some(at) => worker.illegal.push((game.start, at)),
                None => game.verdicts[0] = replay.verdict(),
            }
            self.draw(replay.moves(), game.boards);
        }
    }

    #[inline(always)]
    fn draw(&self, moves: &[impl Copy + Into<u32>], board: &mut [i8]) {
        let ([first, second, _], (pairs, last)) = (self.symbols, moves.as_chunks());
        for &[one, other] in pairs {
            (board[one.into() as usize], board[other.into() as usize]) = (first, second);
        }
        last.iter().for_each(|&cell| board[cell.into() as usize] = first);
    }
}

impl Worker {
    /// Notes where the first lists will lie among the copied moves. Gives how many fit, and how many moves they have.
    fn mark_off(&mut self, lengths: &[u32]) -> (usize, usize) {
        let mut end = 0;
        self.lists.clear();
        for &length in lengths {
            if end as usize + length as usize > MOST_COPIED {
                break;
            }
            self.lists.push(end..end + length);
            end += length;
        }
        (self.lists.len(), end as usize)
    }

    /// Copies moves on a board of `size` cells. True if any is padding.
    #[inline(always)]
    fn copy<S: Simd, M: Copy + TryInto<i32>>(&mut self, simd: S, moves: &[M], size: u16) -> bool {
        // Padding goes round to 0 and back, and so is kept apart from all else that is off the board.
        let narrow = |cell: M| {
            let from_1 = (number(cell) as u32).wrapping_add(1).min(u32::from(size) + 1) as u16;
            from_1.wrapping_sub(1).min(size + 1)
        };
        // The search and `drop_padding` read up to 32 cells past a list.
        self.cells.resize(MOST_COPIED + 64, 0);
        let ((steps, rest), mut largest) = (moves.as_chunks::<32>(), u16x32::splat(simd, 0));
        for (step, cells) in steps.iter().zip(self.cells.as_chunks_mut::<32>().0) {
            (0..size_of_val(step)).step_by(64).for_each(|at| prefetch_ahead(simd, step, at));
            cells.iter_mut().zip(step).for_each(|(cell, &number)| *cell = narrow(number));
            largest = largest.max(u16x32::from_slice(simd, cells));
        }
        let last = &mut self.cells[32 * steps.len()..][..rest.len()];
        last.iter_mut().zip(rest).for_each(|(cell, &number)| *cell = narrow(number));
        largest.simd_gt(size).any_true() || last.contains(&(size + 1))
    }
}

/// Any that is too large to be a move will do for one that does not fit.
#[inline(always)]
fn number(cell: impl TryInto<i32>) -> i32 {
    cell.try_into().unwrap_or(i32::MAX)
}

/// Shortens a list by as many cells as are `padding`. If a move follows padding, some is left, and is off the board.
#[inline(always)]
fn drop_padding<S: Simd>(simd: S, cells: &[u16], list: &mut Range<u32>, padding: u16) {
    let (mut at, end) = (list.start as usize, list.end as usize);
    while at < end {
        let is_padding = u16x32::from_slice(simd, &cells[at..at + 32]).simd_eq(padding).to_bitmask();
        list.end -= (is_padding & low_bits(end - at)).count_ones();
        at += 32;
    }
}

fn expect_length<T>(slice: &[T], expected: usize) -> Result<(), BoardError> {
    let found = slice.len();
    if found == expected { Ok(()) } else { Err(BoardError::SliceLength { expected, found }) }
}
