//! Judges many boards that are held as one slice of numbers.

use std::num::NonZeroUsize;

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, u8x64};

use super::{CHUNK, SliceOptions};
use crate::batch::bits::{Bits, low_bits};
use crate::batch::{Analyser, Cells, View};
use crate::output::Buffer;
use crate::pipeline::{Engine, Stop};
use crate::rules::complete::Rules;
use crate::rules::{Analysis, BoardError, Turns, Verdict};
use crate::search::planes::{PlaneSearch, Planes, cells_in, plane_size};
use crate::search::{Flags, full};
use crate::simd::{Kernel, positions, prefetch_ahead, vectorize};

/// Judges boards by the Scaleable rules, in parallel. `cells` holds one board after another, each
/// row by row. A board on which both players have a path is [`Verdict::Invalid`].
///
/// ```
/// use xojudge::{Verdict, judge_slice};
///
/// let cells = [[1, 1, 1, -1, -1, 0, 0, 0, 0], [1, -1, 0, 0, 0, 0, 0, 0, 0]];
/// let verdicts = judge_slice(cells.as_flattened(), 3, 3, &Default::default())?;
/// assert_eq!(verdicts, [Verdict::XWins, Verdict::NotOver]);
/// # Ok::<(), xojudge::BoardError>(())
/// ```
///
/// # Errors
///
/// At the first cell that is no symbol; or if the sizes or the symbols make no sense.
pub fn judge_slice(
    cells: &[i8],
    side: usize,
    win_length: usize,
    options: &SliceOptions,
) -> Result<Vec<Verdict>, BoardError> {
    let search = plane_search(side, win_length, options)?;
    map_planes(cells, side, options.symbols, options.threads, (Verdict::Invalid, 1), |planes, verdicts| {
        let mut flags = Vec::new();
        search.judge(planes, &mut Vec::new(), &mut flags);
        verdicts.iter_mut().zip(flags).for_each(|(verdict, flags)| *verdict = Flags::verdict(flags));
    })
}

/// Judges full 3×3 boards by the Complete rules, as [`judge_slice`] does other boards. The symbol
/// for an empty cell is not used.
///
/// ```
/// use xojudge::{Rules, SliceOptions, Verdict, judge_complete_slice};
///
/// let mut options = SliceOptions::default();
/// options.symbols = [1, 0, 0];
/// let verdicts = judge_complete_slice(&[1, 1, 1, 0, 0, 0, 1, 0, 1], Rules::ExactlyOne, &options)?;
/// assert_eq!(verdicts, [Verdict::BothWin]);
/// # Ok::<(), xojudge::BoardError>(())
/// ```
///
/// # Errors
///
/// At the first cell that is neither X nor O; or if the last board is cut short.
pub fn judge_complete_slice(
    cells: &[i8],
    rules: Rules,
    options: &SliceOptions,
) -> Result<Vec<Verdict>, BoardError> {
    let [x, o, _] = options.symbols;
    map_planes(cells, 3, [x, o, o], options.threads, (Verdict::Invalid, 1), |planes, verdicts| {
        for (verdict, &[low, high, ..]) in verdicts.iter_mut().zip(planes.as_chunks::<4>().0) {
            *verdict = Verdict::ALL
                [usize::from(full::verdicts(rules)[usize::from(u16::from_le_bytes([low, high]))])];
        }
    })
}

/// Analyses boards as [`analyse`](crate::analyse) does, in parallel. The cells are as for [`judge_slice`].
///
/// ```
/// let cells = [[1, 0, 0, 0, 0, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0, 0, 0, 0]];
/// let facts = xojudge::analyse_slice(cells.as_flattened(), 3, 3, Default::default(), &Default::default())?;
/// assert!(facts[0].best_moves().eq([4]));
/// assert!(!facts[1].is_reachable());
/// # Ok::<(), xojudge::BoardError>(())
/// ```
///
/// # Errors
///
/// As for [`judge_slice`].
pub fn analyse_slice(
    cells: &[i8],
    side: usize,
    win_length: usize,
    turns: Turns,
    options: &SliceOptions,
) -> Result<Vec<Analysis>, BoardError> {
    let (search, analyser) = (plane_search(side, win_length, options)?, Analyser::new(turns));
    let blank = Analysis::new(Verdict::Invalid, 0, turns, |_| false);
    map_planes(cells, side, options.symbols, options.threads, (blank, 1), |planes, analyses| {
        let mut flags = Vec::new();
        search.judge(planes, &mut Vec::new(), &mut flags);
        for ((analysis, flags), both) in
            analyses.iter_mut().zip(flags).zip(planes.chunks(2 * plane_size(side)))
        {
            *analysis = analyser.analyse(View {
                cells: Cells::Planes(Planes::new(side, both)),
                variant: search.variant,
                verdict: flags.verdict(),
            });
        }
    })
}

/// What a move on one cell would do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CellTactics {
    /// The player to move wins there at once.
    pub wins: bool,
    /// The opponent would win there at once.
    pub blocks: bool,
}

/// Finds the cells that win and block, in parallel, and gives a result for each of the `cells`. They are as for
/// [`judge_slice`]. A board has none if its game is over, or if no game leads to it.
///
/// ```
/// let cells = [1, 1, 0, -1, -1, 0, 0, 0, 0];
/// let tactics = xojudge::tactics_slice(&cells, 3, 3, Default::default(), &Default::default())?;
/// assert!(tactics[2].wins && tactics[5].blocks);
/// # Ok::<(), xojudge::BoardError>(())
/// ```
///
/// # Errors
///
/// As for [`judge_slice`].
pub fn tactics_slice(
    cells: &[i8],
    side: usize,
    win_length: usize,
    turns: Turns,
    options: &SliceOptions,
) -> Result<Vec<CellTactics>, BoardError> {
    let search = plane_search(side, win_length, options)?;
    let (size, blank) = (search.board_size(), (CellTactics::default(), side * side));
    map_planes(cells, side, options.symbols, options.threads, blank, |planes, tactics| {
        let (mut scratch, mut flags, mut wins) = (Vec::new(), Vec::new(), Vec::new());
        search.judge(planes, &mut scratch, &mut flags);
        search.winning_cells(planes, &mut scratch, &mut wins);
        let boards = flags.into_iter().zip(planes.chunks(size).zip(wins.chunks(size)));
        for (tactics, (flags, (marks, wins))) in tactics.chunks_mut(side * side).zip(boards) {
            let (lead, wins) = (Cells::Planes(Planes::new(side, marks)).lead(), Planes::new(side, wins));
            // No one moves on a won board, so its paths need not be compared.
            let Some(player) = Analysis::new(flags.verdict(), lead, turns, |_| true).to_move else {
                continue;
            };
            cells_in(wins.of(player)).for_each(|cell| tactics[cell].wins = true);
            cells_in(wins.of(player.other())).for_each(|cell| tactics[cell].blocks = true);
        }
    })
}

fn plane_search(side: usize, win_length: usize, options: &SliceOptions) -> Result<PlaneSearch, BoardError> {
    Ok(PlaneSearch::new(options.variant(side, win_length)?, Kernel::best()))
}

/// Gives `per_board` results for each board. They start as `blank`, and `work` fills in those for some boards' planes,
/// in parallel.
fn map_planes<T: Clone + Send>(
    cells: &[i8],
    side: usize,
    symbols: [i8; 3],
    threads: Option<NonZeroUsize>,
    (blank, per_board): (T, usize),
    work: impl Fn(&[u8], &mut [T]) + Sync,
) -> Result<Vec<T>, BoardError> {
    let size = side * side;
    if symbols[0] == symbols[1] {
        return Err(BoardError::SameSymbols);
    } else if !cells.len().is_multiple_of(size) {
        return Err(BoardError::NotSquare(cells.len() % size));
    }
    let engine = Engine::new(threads, Kernel::best());
    let boards = CHUNK.div_ceil(size);
    let mut results = vec![blank; cells.len() / size * per_board];
    let mut chunks = cells.chunks(boards * size).zip(results.chunks_mut(boards * per_board)).enumerate();
    let mut stray = None;
    // The work never fails, so neither can the run.
    _ = engine.run(&mut chunks, &mut stray, |packer: &mut Packer, (number, (cells, results)), turn| {
        if vectorize!(engine.kernel, simd => packer.pack(simd, cells, side, symbols)) {
            work(&packer.planes, results);
            return Ok(());
        }
        // Another language's threads may have put a symbol there by now. The chunk has no results all the same.
        let at = cells.iter().position(|cell| !symbols.contains(cell)).unwrap_or(0);
        *turn.sink()? = Some(number * boards * size + at);
        Err(Stop::Done)
    });
    stray.map_or(Ok(results), |at| {
        Err(BoardError::NotASymbol { board: at / size, cell: at % size, value: cells[at] })
    })
}

/// Turns cells into planes: first a bit for each cell of all boards, then each board's share of those.
#[derive(Default)]
struct Packer {
    xs: Bits,
    os: Bits,
    planes: Buffer,
}

impl Packer {
    /// False if a cell is no symbol.
    #[inline(always)]
    fn pack<S: Simd>(&mut self, simd: S, cells: &[i8], side: usize, symbols: [i8; 3]) -> bool {
        let (mut xs, mut os) = (self.xs.rewrite(cells.len() + 64), self.os.rewrite(cells.len() + 64));
        let (steps, rest) = cells.as_chunks::<64>();
        let mut last = [symbols[2]; 64];
        last[..rest.len()].copy_from_slice(rest);
        let mut known = u64::MAX;
        for steps in [steps, &[last]] {
            for step in steps {
                prefetch_ahead(simd, step, 0);
                let bytes: u8x64<S> = i8x64::from_slice(simd, step).bitcast();
                let (x, o) = (positions(bytes, symbols[0] as u8), positions(bytes, symbols[1] as u8));
                known &= x | o | positions(bytes, symbols[2] as u8);
                xs.push(x, 64);
                os.push(o, 64);
            }
        }
        xs.finish();
        os.finish();

        let (size, board_size) = (side * side, 2 * plane_size(side));
        let length = cells.len() / size * board_size;
        self.planes.clear();
        let planes = self.planes.spare(if board_size == 4 { length.next_multiple_of(16) } else { length });
        if board_size == 4 {
            // Four small boards fit in one window.
            for (group, bytes) in planes.as_chunks_mut::<16>().0.iter_mut().enumerate() {
                let (mut x, mut o) = (self.xs.window(4 * group * size), self.os.window(4 * group * size));
                for both in bytes.as_chunks_mut::<4>().0 {
                    *both = ((x & low_bits(size) | (o & low_bits(size)) << 16) as u32).to_le_bytes();
                    x >>= size;
                    o >>= size;
                }
            }
        } else {
            for (number, plane) in planes.chunks_exact_mut(board_size / 2).enumerate() {
                let bits = if number % 2 == 0 { &self.xs } else { &self.os };
                for (word, bytes) in plane.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                    *bytes = (bits.window(number / 2 * size + 64 * word) & low_bits(size - 64 * word))
                        .to_le_bytes();
                }
            }
        }
        self.planes.advance(length);
        known == u64::MAX
    }
}
