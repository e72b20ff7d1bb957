//! The games of a test, in the batches that the solver gets them in.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::{iter, mem, thread};

use crate::batch::Game;
use crate::error::{Error, Fault};
use crate::generate::{Sizes, Stream, edge_cases, slices};
use crate::options::InputFormat;
use crate::pipeline::{GameReader, Stop};
use crate::report::Place;
use crate::rules::Puzzle;
use crate::rules::complete::{BOARDS, Rules};
use crate::rules::scaleable::{PUZZLE_SIZES, second_path};
use crate::text;

/// The games of one run of the solver.
#[derive(Default)]
pub struct Round {
    pub games: Vec<Game>,
    /// The number of the first, in its file or among all generated games.
    pub first_game: u64,
    /// The file that they are from, and each one's line.
    pub origin: Option<(String, Vec<u64>)>,
}

impl Round {
    pub fn place(&self, index: usize) -> Option<Place> {
        self.origin
            .as_ref()
            .map(|(file, lines)| Place { file: file.clone(), line: lines.get(index).copied().unwrap_or(1) })
    }
}

pub enum Supply<'a> {
    /// The built-in games, then this many random ones.
    Generated {
        seed: u64,
        games: u64,
        sizes: Sizes,
    },
    Files {
        paths: &'a [PathBuf],
        reader: GameReader<'a>,
    },
}

pub type Rounds<'r> = &'r mut (dyn Iterator<Item = Result<Round, Error>> + Send);

impl Supply<'_> {
    /// How many games there are, if that is known in advance. This makes the built-in ones.
    pub fn total(&self, puzzle: Puzzle) -> Option<u64> {
        let Self::Generated { games, sizes, .. } = self else { return None };
        Some(games.saturating_add(
            if puzzle == Puzzle::Complete { BOARDS } else { edge_cases(sizes).count() } as u64,
        ))
    }

    /// Calls `play` with the rounds, which are made or read only as it takes them.
    pub fn with_rounds<R>(
        &self,
        puzzle: Puzzle,
        rules: Rules,
        batch: usize,
        play: impl FnOnce(Rounds<'_>) -> R,
    ) -> R {
        match self {
            Self::Generated { seed, games, sizes } => {
                let random = Stream::random(puzzle, *seed, sizes.clone());
                let random = slices(0..*games, batch).map(|numbers| random.games(numbers, rules));
                let mut next_game = 1;
                play(&mut built_in(puzzle, rules, sizes, batch).chain(random).map(|games| {
                    let first_game = next_game;
                    next_game += games.len() as u64;
                    Ok(Round { games, first_game, origin: None })
                }))
            }
            Self::Files { paths, reader } => thread::scope(|scope| {
                let (sender, rounds) = mpsc::sync_channel(1);
                let read = move || {
                    let mut has_warned = false;
                    if let Err(error) = paths.iter().try_for_each(|path| {
                        send_file(*reader, path, (puzzle, batch), &mut has_warned, &sender)
                    }) {
                        _ = sender.send(Err(error));
                    }
                };
                match thread::Builder::new().spawn_scoped(scope, read) {
                    Ok(_) => play(&mut rounds.into_iter()),
                    Err(cause) => {
                        play(&mut iter::once(Err(Error::usage(format!("cannot start a thread: {cause}")))))
                    }
                }
            }),
        }
    }
}

fn built_in(
    puzzle: Puzzle,
    rules: Rules,
    sizes: &Sizes,
    batch: usize,
) -> Box<dyn Iterator<Item = Vec<Game>> + Send> {
    match puzzle {
        Puzzle::Complete => {
            let boards =
                slices(0..BOARDS as u64, batch).map(move |numbers| Stream::AllComplete.games(numbers, rules));
            let count_of_zero = Vec::new();
            Box::new(boards.chain([count_of_zero]))
        }
        Puzzle::Scaleable => {
            let mut games = edge_cases(sizes);
            Box::new(iter::from_fn(move || {
                Some(games.by_ref().take(batch).collect::<Vec<_>>()).filter(|games| !games.is_empty())
            }))
        }
    }
}

fn send_file(
    reader: GameReader<'_>,
    path: &Path,
    (puzzle, size): (Puzzle, usize),
    has_warned: &mut bool,
    rounds: &SyncSender<Result<Round, Error>>,
) -> Result<(), Error> {
    let input = reader.open(path)?;
    let name = input.name.clone();
    let fresh =
        |first_game| Round { games: Vec::new(), first_game, origin: Some((name.clone(), Vec::new())) };
    let send = |round| rounds.send(Ok(round)).map_err(|_| Error::usage("the test has ended"));
    let mut round = fresh(1);
    let (totals, _) = reader.read(input, &mut (&mut round, has_warned), |(), batches, turn| {
        let (round, has_warned) = turn.sink()?;
        for batch in batches {
            if (batch.format == InputFormat::Complete) != (puzzle == Puzzle::Complete) {
                let (name, format) = (text::file_name(&name), batch.format);
                return Err(Stop::Failed(Error::usage(format!(
                    "{name} is {format:?} input, but the test is for {puzzle:?}"
                ))));
            }
            for (index, line) in batch.lines().into_iter().enumerate().take(batch.len) {
                // A solver gets a table's board as a Scaleable game.
                let format =
                    if puzzle == Puzzle::Complete { InputFormat::Complete } else { InputFormat::Scaleable };
                round.games.extend(batch.game(index).map(|game| Game { format, ..game }));
                if let Some(promise) = round.games.last().filter(|_| !**has_warned).and_then(broken_promise) {
                    let warning = Fault::new(
                        line,
                        1,
                        format!("this game breaks the puzzle's promise of {promise}, and so may others"),
                    );
                    reader.warn(
                        warning.with_hint("a solver that trusts the puzzle may fail them").in_file(&name),
                    )?;
                    **has_warned = true;
                }
                round.origin.iter_mut().for_each(|(_, lines)| lines.push(line));
                if round.games.len() == size {
                    send(mem::replace(*round, fresh(batch.first_game + index as u64 + 1)))?;
                }
            }
        }
        Ok(())
    })?;
    let is_count_of_zero = totals.games == 0 && puzzle == Puzzle::Complete;
    if round.games.is_empty() && !is_count_of_zero { Ok(()) } else { send(round) }
}

fn broken_promise(game: &Game) -> Option<&'static str> {
    if game.puzzle() == Puzzle::Complete {
        None
    } else if !PUZZLE_SIZES.contains(&game.board.side()) || !PUZZLE_SIZES.contains(&game.win_length()) {
        Some("3 ≤ g ≤ n ≤ 12")
    } else {
        second_path(&game.board, game.win_length()).map(|_| "one path at most")
    }
}
