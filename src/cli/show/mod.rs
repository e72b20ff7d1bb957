//! `xojudge show`.

mod picture;
mod reason;

use std::cmp::Ordering;
use std::path::PathBuf;

use super::options::{DatasetOptions, General, TurnOption};
use super::session::Session;
use super::terminal::{self, BOLD};
use super::{FOUND_WRONG, SUCCESS, Status, short_help, values};
use crate::batch::{Batch, Game, Severity};
use crate::error::{Error, Fault};
use crate::options::Options;
use crate::pipeline::{Observer, Stop};
use crate::rules::{Puzzle, Turns, Verdict};
use crate::text::{self, plural};

/// Draw one game and explain its verdict
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge show 2 games.txt                     Draw the second game
  xojudge show --raw 5M games.zst > one.txt    Cut one game out of a large file")]
pub struct Args {
    /// The game's number, from 1
    #[arg(value_parser = values::positive_count)]
    game: u64,

    /// A file of games; none, or `-`, is standard input
    file: Option<PathBuf>,

    /// Print only the game, as canonical input of its own
    #[arg(long)]
    raw: bool,

    /// Go on past invalid games before it
    #[arg(long)]
    keep_going: bool,

    #[command(flatten)]
    reading: DatasetOptions,

    #[command(flatten)]
    turn: TurnOption,

    #[command(flatten)]
    general: General,
}

pub fn run(args: Args) -> Status {
    let Some(files) = terminal::files_or_stdin(args.file.into_iter().collect()) else {
        return short_help("show");
    };
    // The game itself may be invalid and still be drawn, so it is this command that stops at others.
    let options = Options { keep_going: true, ..args.reading.options() };
    let turns = args.turn.turns(&options)?;
    let session = Session::new(&args.general, options, args.reading.source.handling, &files)?;
    let (reader, progress) = (session.reader(), session.show_progress(&args.general, false));
    let input = reader.open(&files[0])?;
    let (name, number, mut found) = (input.name.clone(), args.game, None);
    let (totals, _) = reader.read(input, &mut found, |(), batches, turn| {
        let holds_game =
            |batch: &Batch<'_>| (batch.first_game..batch.first_game + batch.len as u64).contains(&number);
        let found = turn.sink()?;
        if let Some(fault) = first_invalid_before(batches, number).filter(|_| !args.keep_going) {
            return Err(Error::Input(fault.in_file(&name)).into());
        }
        let Some(last) = batches.iter().position(holds_game) else { return Ok(()) };
        let fault = pass_on_notes(&batches[..=last], number, &name, reader.observer);
        let (batch, index) = (&batches[last], (number - batches[last].first_game) as usize);
        *found = Some((batch.any_game(index), batch.lines()[index], fault));
        Err(Stop::Done)
    })?;
    drop(progress);

    let name = text::file_name(&name);
    let (game, line, fault) = found.ok_or_else(|| {
        Error::usage(format!("there is no game {number}: {name} has {}", plural(totals.games, "game")))
    })?;
    let invalid = || {
        fault
            .clone()
            .map_or_else(|| Error::usage(format!("{name}:{line}:1: game {number} is invalid")), Error::Input)
    };
    let game =
        game.filter(|game| !args.raw || game.outcome.verdict != Verdict::Invalid).ok_or_else(invalid)?;
    terminal::print(&if args.raw {
        game.input()
    } else {
        format!("{BOLD}Game {number}{BOLD:#} at {name}:{line} {}", explain(&game, reader.options, turns))
    })?;
    if game.outcome.verdict == Verdict::Invalid {
        return Err(invalid());
    }
    Ok(if session.has_told_of_invalid_games() { FOUND_WRONG } else { SUCCESS })
}

fn first_invalid_before(batches: &[Batch<'_>], number: u64) -> Option<Fault> {
    let invalid = batches.iter().flat_map(|batch| {
        batch
            .notes
            .iter()
            .filter(|note| note.severity == Severity::Invalid)
            .map(|note| note.fault(batch.first_game))
    });
    invalid.take(1).find(|fault| fault.game() < Some(number))
}

/// Stopping at a game cuts off its block's messages, so this tells the ones that matter: the invalid
/// games before it and a warning about it. It returns its own fault.
fn pass_on_notes(batches: &[Batch<'_>], number: u64, name: &str, observer: &dyn Observer) -> Option<Fault> {
    for batch in batches {
        for note in batch.notes {
            let fault = note.fault(batch.first_game).in_file(name);
            match (note.severity, (batch.first_game + note.games_before as u64).cmp(&number)) {
                (Severity::Warning, Ordering::Equal) => observer.warning(fault),
                (Severity::Invalid, Ordering::Less) => observer.invalid(fault),
                (Severity::Invalid, Ordering::Equal) => return Some(fault),
                _ => {}
            }
        }
    }
    None
}

fn explain(game: &Game, options: &Options, turns: Turns) -> String {
    let (kind, analysis) = match game.puzzle() {
        Puzzle::Complete => ("Complete".to_owned(), None),
        Puzzle::Scaleable => (
            format!("{0}×{0}, {1} in a line to win", game.board.side(), reason::winning_run(game)),
            Some(game.variant.analyse(&game.board, turns)),
        ),
    };
    let verdict = game.outcome.verdict.line(game.puzzle()).trim_end();
    let best: Vec<_> = analysis.iter().flat_map(|analysis| analysis.best_moves()).collect();
    let prospects = analysis
        .map(|analysis| reason::prospects(game, analysis, turns, options.first_cell) + ".\n\n")
        .unwrap_or_default();
    let reason =
        (game.outcome.verdict != Verdict::Invalid).then(|| reason::explain(game, options.rules) + ".\n");
    format!(
        "({kind})\n\n{}\n{prospects}{BOLD}{verdict}{BOLD:#}\n{}",
        picture::draw(game, &best),
        reason.unwrap_or_default()
    )
}
