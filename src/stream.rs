//! Gives a stream's games to the caller as typed values.

use std::io::Read;
use std::ops::ControlFlow;

use crate::batch::{Batch, Game};
use crate::error::{Error, Fault};
use crate::input::Input;
use crate::options::{Needs, Options};
use crate::pipeline::{Engine, GameReader, Stop, Summary, Totals, summarise};
use crate::rules::scaleable::Outcome;
use crate::rules::{Board, Verdict};
use crate::simd::Kernel;

/// One game of a stream.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JudgedGame {
    /// Its number in the stream, from 1.
    pub number: u64,
    /// The line where it starts, from 1.
    pub line: u64,
    /// `None` if [`Options::keep_going`] went on past a game that could not be read.
    pub board: Option<Board>,
    /// How many cells in a line win, or 0 if there is no board.
    pub win_length: usize,
    /// The verdict, and the path to mark. Complete games have no path.
    pub outcome: Outcome,
}

/// Judges a stream as [`judge()`](crate::judge()) does, and calls `visit` with each game, in order.
///
/// If `visit` breaks, the reading stops, and the summary counts the games that it has seen. Its
/// faults and warnings may then lack the last of them.
///
/// ```
/// use std::ops::ControlFlow;
///
/// let mut seen = Vec::new();
/// xojudge::read_games(&b"id,board\n1,XXXOO....\n"[..], &Default::default(), |game| {
///     seen.push((game.line, game.outcome.verdict.name()));
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(seen, [(2, "x-wins")]);
/// # Ok::<(), xojudge::Error>(())
/// ```
///
/// # Errors
///
/// At bad input, after all earlier games have been visited; or if reading fails.
pub fn read_games(
    input: impl Read + Send,
    options: &Options,
    mut visit: impl FnMut(JudgedGame) -> ControlFlow<()> + Send,
) -> Result<Summary, Error> {
    let engine = Engine::new(options.threads, Kernel::best());
    summarise(&engine, options, |reader| {
        let mut seen = Totals::default();
        let mut sink = (&mut visit, &mut seen);
        reader.read(Input::from_reader("<input>", input), &mut sink, |(), batches, turn| {
            let (visit, seen) = turn.sink()?;
            for batch in batches {
                for (index, line) in batch.lines().into_iter().enumerate().take(batch.len) {
                    let game = JudgedGame::new(batch, index, line);
                    seen.games += 1;
                    seen.invalid += u64::from(game.outcome.verdict == Verdict::Invalid);
                    if visit(game).is_break() {
                        return Err(Stop::Done);
                    }
                }
            }
            Ok(())
        })?;
        Ok(seen)
    })
}

/// Reads a stream's boards without judging them, and calls `visit` with the line and the board of each,
/// in order. Large boards need no win length, and both players may have a path.
///
/// ```
/// let mut sides = Vec::new();
/// xojudge::read_boards(&b"XXXXOOOO........\n"[..], &Default::default(), |_line, board| {
///     sides.push(board.side());
///     std::ops::ControlFlow::Continue(())
/// })?;
/// assert_eq!(sides, [4]);
/// # Ok::<(), xojudge::Error>(())
/// ```
///
/// # Errors
///
/// At the first board that cannot be read, whatever [`Options::keep_going`] says; or if reading fails.
pub fn read_boards(
    input: impl Read + Send,
    options: &Options,
    mut visit: impl FnMut(u64, Board) -> ControlFlow<()> + Send,
) -> Result<Summary, Error> {
    let (engine, options) =
        (Engine::new(options.threads, Kernel::best()), Options { keep_going: true, ..options.clone() });
    let summary = summarise(&engine, &options, |reader| {
        let (mut seen, needs) = (Totals::default(), &Needs { only_boards: true, ..Needs::NONE });
        GameReader { needs, ..reader }.read(
            Input::from_reader("<input>", input),
            &mut (&mut visit, &mut seen),
            |(), batches, turn| {
                let (visit, seen) = turn.sink()?;
                for batch in batches {
                    for (index, line) in batch.lines().into_iter().enumerate().take(batch.len) {
                        let fault = || {
                            batch.fault(index).unwrap_or_else(|| {
                                Fault::new(line, 1, "expected a board, found a damaged one")
                            })
                        };
                        let view =
                            batch.view(index).ok_or_else(|| Error::Input(fault().in_file("<input>")))?;
                        seen.games += 1;
                        if visit(line, view.cells.to_board()).is_break() {
                            return Err(Stop::Done);
                        }
                    }
                }
                Ok(())
            },
        )?;
        Ok(seen)
    })?;
    Ok(Summary { faults: Vec::new(), ..summary })
}

impl JudgedGame {
    fn new(batch: &Batch<'_>, index: usize, line: u64) -> Self {
        let (number, invalid) =
            (batch.first_game + index as u64, Outcome { verdict: Verdict::Invalid, path: None });
        match batch.any_game(index) {
            Some(Game { board, variant, outcome, .. }) => {
                Self { number, line, board: Some(board), win_length: variant.win_length(), outcome }
            }
            None => Self { number, line, board: None, win_length: 0, outcome: invalid },
        }
    }
}
