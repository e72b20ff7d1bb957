//! Makes games: random ones, every one, and the edge cases that solvers get wrong.
//!
//! The bytes that a seed gives are a promise. Nothing that draws from [`Dice`] for them may change.

mod dice;
mod edge_cases;
mod exhaustive;
mod files;
mod plane;
mod play;
mod scaleable;

use std::ops::{Range, RangeInclusive};

use dice::Dice;
pub use edge_cases::{edge_cases, play_edge_cases};
pub use exhaustive::Exhaustive;
pub use files::write_test_files;
pub use play::{last_boards, write_all_games, write_edge_cases, write_random_games};

use crate::batch::Game;
use crate::error::Error;
use crate::output::{Buffer, Output};
use crate::pipeline::Engine;
use crate::rules::complete::{BOARDS, FullBoard, Rules};
use crate::rules::scaleable::PUZZLE_SIZES;
use crate::rules::{MAX_SIDE, Puzzle, Variant};

/// The output of one chunk. It is the same for any thread count, so compressed output is too.
const CHUNK_BYTES: usize = 512 << 10;

/// The Complete games that share one seeding: seven from each of 128 random words.
const COMPLETE_BLOCK: u64 = 7 * 128;

/// The sides and win lengths that Scaleable games may have. Every side has a win length that fits.
#[derive(Clone, Debug)]
pub struct Sizes {
    sides: RangeInclusive<usize>,
    win_lengths: RangeInclusive<usize>,
}

impl Sizes {
    pub fn new(
        sides: Option<RangeInclusive<usize>>,
        win_lengths: Option<RangeInclusive<usize>>,
    ) -> Result<Self, Error> {
        let sides = sides.unwrap_or(PUZZLE_SIZES);
        let Some(win_lengths) = win_lengths else { return Ok(Self { sides, win_lengths: 3..=MAX_SIDE }) };
        let (shortest, largest) = (*win_lengths.start(), *sides.end());
        if shortest > largest {
            return Err(Error::usage(format!(
                "a --win-length of {shortest} fits no board with a --size of {largest} or less"
            )));
        }
        Ok(Self { sides: shortest.max(*sides.start())..=largest, win_lengths })
    }

    fn of(variant: Variant) -> Self {
        Self {
            sides: variant.side()..=variant.side(),
            win_lengths: variant.win_length()..=variant.win_length(),
        }
    }

    fn win_lengths(&self, side: usize) -> RangeInclusive<usize> {
        side.min(*self.win_lengths.start())..=side.min(*self.win_lengths.end())
    }
}

/// A numbered sequence of games, any slice of which can be made without the rest.
pub enum Stream {
    RandomComplete {
        seed: u64,
    },
    AllComplete,
    RandomScaleable {
        seed: u64,
        sizes: Sizes,
    },
    /// Its numbers have gaps, where a board breaks the puzzle's promises.
    AllScaleable(Exhaustive),
    /// Scaleable games that have been made already.
    Listed(Vec<Game>),
}

impl Stream {
    pub fn random(puzzle: Puzzle, seed: u64, sizes: Sizes) -> Self {
        match puzzle {
            Puzzle::Complete => Self::RandomComplete { seed },
            Puzzle::Scaleable => Self::RandomScaleable { seed, sizes },
        }
    }

    pub fn puzzle(&self) -> Puzzle {
        match self {
            Self::RandomComplete { .. } | Self::AllComplete => Puzzle::Complete,
            Self::RandomScaleable { .. } | Self::AllScaleable(_) | Self::Listed(_) => Puzzle::Scaleable,
        }
    }

    pub fn games(&self, numbers: Range<u64>, rules: Rules) -> Vec<Game> {
        let mut games = Vec::new();
        match self {
            Self::RandomComplete { .. } | Self::AllComplete => {
                self.each_packed(numbers, |board| games.push(Game::complete(board, rules)))
            }
            Self::RandomScaleable { seed, sizes } => {
                games.extend(numbers.map(|number| scaleable::game(Dice::new(*seed, number), sizes)))
            }
            Self::AllScaleable(all) => games.extend(numbers.filter_map(|number| all.game(number))),
            Self::Listed(all) => games.extend(numbers.map(|number| all[number as usize].clone())),
        }
        games
    }

    /// Writes the games as one canonical input. `progress` hears how many numbers have been done.
    pub fn write(
        &self,
        numbers: Range<u64>,
        engine: &Engine,
        output: &mut Output<'_>,
        progress: impl Fn(u64) + Sync,
    ) -> Result<(), Error> {
        if self.puzzle() == Puzzle::Complete {
            output.write(format!("{}\n", numbers.end - numbers.start).as_bytes())?;
        }
        let size = CHUNK_BYTES / self.largest_game();
        write_chunks((numbers, size), engine, output, progress, |numbers, out| self.write_chunk(numbers, out))
    }

    fn largest_game(&self) -> usize {
        match self {
            Self::RandomScaleable { sizes, .. } => (sizes.sides.end() + 1).pow(2),
            Self::Listed(all) => all.last().map_or(1, |game| game.board.cells().len()),
            Self::RandomComplete { .. } | Self::AllComplete | Self::AllScaleable(_) => 24,
        }
    }

    fn write_chunk(&self, numbers: Range<u64>, out: &mut Buffer) {
        static TEXTS: [[u8; 18]; BOARDS] = {
            let (mut texts, mut at) = ([[b'\n'; 18]; BOARDS], 0);
            while at < 9 * BOARDS {
                texts[at / 9][at % 9 * 2] = b'0' + ((at / 9) >> (at % 9) & 1) as u8;
                at += 1;
            }
            texts
        };
        match self {
            Self::RandomComplete { .. } | Self::AllComplete => {
                self.each_packed(numbers, |board| out.push(TEXTS[usize::from(board) % BOARDS]))
            }
            Self::RandomScaleable { seed, sizes } => {
                numbers.for_each(|number| scaleable::write(Dice::new(*seed, number), sizes, out))
            }
            Self::AllScaleable(all) => numbers.for_each(|number| all.write(number, out)),
            Self::Listed(all) => numbers.for_each(|number| out.push(all[number as usize].input())),
        }
    }

    #[inline]
    fn each_packed(&self, numbers: Range<u64>, mut take: impl FnMut(FullBoard)) {
        let Self::RandomComplete { seed } = *self else {
            return numbers.for_each(|number| take(number as FullBoard));
        };
        for block in numbers.start / COMPLETE_BLOCK..numbers.end.div_ceil(COMPLETE_BLOCK) {
            let (mut dice, mut boards) = (Dice::new(seed, block), [0; COMPLETE_BLOCK as usize]);
            for seven in boards.as_chunks_mut::<7>().0 {
                let bits = dice.bits();
                *seven = std::array::from_fn(|game| (bits >> (9 * game)) as FullBoard % BOARDS as FullBoard);
            }
            let first = block * COMPLETE_BLOCK;
            let wanted = numbers.start.saturating_sub(first) as usize
                ..(numbers.end - first).min(COMPLETE_BLOCK) as usize;
            boards[wanted].iter().for_each(|&board| take(board));
        }
    }
}

/// Has `write` make the games with these `numbers` in parallel, about `size` of them at a time.
fn write_chunks(
    (numbers, size): (Range<u64>, usize),
    engine: &Engine,
    output: &mut Output<'_>,
    progress: impl Fn(u64) + Sync,
    write: impl Fn(Range<u64>, &mut Buffer) + Sync,
) -> Result<(), Error> {
    let compression = output.compression();
    engine.run(&mut slices(numbers, size.max(1)), output, |out: &mut Buffer, numbers, turn| {
        write(numbers.clone(), out);
        turn.hand_over(out, compression)?;
        progress(numbers.end - numbers.start);
        Ok(())
    })?;
    Ok(())
}

/// `numbers` in consecutive slices of `size`.
pub fn slices(numbers: Range<u64>, size: usize) -> impl Iterator<Item = Range<u64>> + Send {
    let end = numbers.end;
    numbers.step_by(size).map(move |start| start..end.min(start.saturating_add(size as u64)))
}
