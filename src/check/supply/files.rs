//! The games of `--input`, which a thread of their own reads ahead of the solvers.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::{iter, mem, thread};

use crate::batch::{Batch, Game};
use crate::check::protocol::Protocol;
use crate::check::round::{Round, Rounds};
use crate::error::{Error, Fault};
use crate::options::InputFormat;
use crate::pipeline::GameReader;
use crate::rules::scaleable::PUZZLE_SIZES;
use crate::rules::unplay::X_FIRST;
use crate::text;

pub struct Files<'a> {
    pub paths: &'a [PathBuf],
    pub reader: GameReader<'a>,
    pub protocol: Protocol,
    /// For play: the `--size`, which every board must have.
    pub side: Option<usize>,
}

impl Files<'_> {
    pub(super) fn with_rounds<R>(&self, batch: Option<usize>, take: impl FnOnce(Rounds<'_>) -> R) -> R {
        thread::scope(|scope| {
            let (sender, rounds) = mpsc::sync_channel(1);
            let read = move || {
                let mut has_warned = false;
                let sent =
                    self.paths.iter().try_for_each(|path| self.send(path, batch, &mut has_warned, &sender));
                if let Err(error) = sent {
                    _ = sender.send(Err(error));
                }
            };
            match thread::Builder::new().spawn_scoped(scope, read) {
                Ok(_) => take(&mut rounds.into_iter()),
                Err(cause) => {
                    take(&mut iter::once(Err(Error::usage(format!("cannot start a thread: {cause}")))))
                }
            }
        })
    }

    /// Sends the games of one file. A round never spans two.
    fn send(
        &self,
        path: &Path,
        size: Option<usize>,
        has_warned: &mut bool,
        rounds: &SyncSender<Result<Round, Error>>,
    ) -> Result<(), Error> {
        let input = self.reader.open(path)?;
        let name = input.name.clone();
        let fresh =
            |first_game| Round { games: Vec::new(), first_game, origin: Some((name.clone(), Vec::new())) };
        let send = |round| rounds.send(Ok(round)).map_err(|_| Error::usage("the test has ended"));
        let mut round = fresh(1);
        let (totals, _) = self.reader.read(input, &mut (&mut round, has_warned), |(), batches, turn| {
            let (round, has_warned) = turn.sink()?;
            for batch in batches {
                self.refuse_unfit(batch, &name)?;
                let size = size.unwrap_or(self.protocol.usual_batch(batch.variant()));
                let format = self.protocol.format();
                for (index, line) in batch.lines().into_iter().enumerate().take(batch.len) {
                    round.games.extend(batch.game(index).map(|game| Game { format, ..game }));
                    let last = round.games.last().filter(|_| !**has_warned);
                    if let Some((message, hint)) = last.and_then(|game| self.broken_promise(game)) {
                        self.reader.warn(Fault::new(line, 1, message).with_hint(hint).in_file(&name))?;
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
        let is_count_of_zero = totals.games == 0 && self.protocol == Protocol::Complete;
        if round.games.is_empty() && !is_count_of_zero { Ok(()) } else { send(round) }
    }

    fn refuse_unfit(&self, batch: &Batch<'_>, name: &str) -> Result<(), Error> {
        let (name, format, protocol) = (text::file_name(name), batch.format, self.protocol);
        let message = match (protocol, batch.variant().map(|variant| variant.side()), self.side) {
            (Protocol::Play, None, _) => {
                format!("{name} is {format:?} input, but a test of play needs a dataset of boards or games")
            }
            (Protocol::Play, Some(side), Some(given)) if side != given => {
                format!("{name} has boards of {side}×{side}, but --size is {given}")
            }
            _ if (format == InputFormat::Complete) != (protocol == Protocol::Complete) => {
                format!("{name} is {format:?} input, but the test is for {protocol:?}")
            }
            _ => return Ok(()),
        };
        Err(Error::usage(message))
    }

    /// A warning and its hint, for a game that a right solver need not expect.
    fn broken_promise(&self, game: &Game) -> Option<(String, &'static str)> {
        let of_puzzle = |promise| {
            let message = format!("this game breaks the puzzle's promise of {promise}, and so may others");
            Some((message, "a solver that trusts the puzzle may fail them"))
        };
        match self.protocol {
            Protocol::Scaleable
                if ![game.board.side(), game.win_length()].iter().all(|size| PUZZLE_SIZES.contains(size)) =>
            {
                of_puzzle("3 ≤ g ≤ n ≤ 12")
            }
            Protocol::Scaleable if game.has_several_lines() => of_puzzle("one path at most"),
            Protocol::Play if !game.variant.analyse(&game.board, X_FIRST).is_reachable() => Some((
                "no game with X first leads to this board, and perhaps not to others".into(),
                "a solver that counts on real play may fail them; `xojudge audit --first x` lists them",
            )),
            Protocol::Complete | Protocol::Scaleable | Protocol::Play => None,
        }
    }
}
