//! The options that could explain wrong moves, the likeliest first.

use std::sync::Arc;

use super::classes::MoveClass;
use super::played::MoveColumns;
use super::{MoveCheck, kinds};
use crate::audit::check::Rival;
use crate::batch::Batch;
use crate::options::Notation;
use crate::rules::{Turns, Variant};

pub fn of(moves: &MoveCheck) -> Vec<Rival> {
    let others = [other_to_move(moves), Some(other_first_cell(moves)), after_move(moves)];
    let notations = Notation::NAMED.iter().filter(|&&(_, notation)| notation != Notation::Cell);
    others
        .into_iter()
        .flatten()
        .chain(notations.map(|&(_, notation)| other_notation(moves, notation)))
        .collect()
}

/// A whole game says whose turn it is, and so does a move that is taken back.
fn other_to_move(moves: &MoveCheck) -> Option<Rival> {
    let (player, checks_tactics) = (moves.turns.next(0).other(), moves.checks_tactics);
    let turns = Turns { to_move: Some(player), ..moves.turns };
    (!moves.reads_games && !moves.is_after_move).then(|| Rival {
        check: Box::new(MoveCheck { turns, stances: Arc::default(), ..moves.clone() }),
        claim: format!(
            "every move is right if {player} moves when the counts are equal; pass --to-move {}",
            player.name()
        ),
        is_idle: Box::new(move |sample| !checks_tactics && sample.variant() != Some(Variant::TIC_TAC_TOE)),
        bears_out: is_right,
    })
}

fn other_first_cell(moves: &MoveCheck) -> Rival {
    let first_cell = 1 - moves.first_cell;
    Rival {
        check: Box::new(MoveCheck { first_cell, ..moves.clone() }),
        claim: format!(
            "every move is right if cells are numbered from {first_cell}; pass --first-cell {first_cell}"
        ),
        is_idle: is_idle_for(moves, Notation::has_letters),
        bears_out: is_right,
    }
}

/// It claims only that the moves are on the boards, so it holds for a weak player too.
fn after_move(moves: &MoveCheck) -> Option<Rival> {
    (!moves.is_after_move).then(|| Rival {
        check: Box::new(MoveCheck { is_after_move: true, checks_tactics: false, ..moves.clone() }),
        claim: "every move is on a cell of the player who moved last; the boards may be shown after their move; pass --after-move".into(),
        is_idle: Box::new(|_| false),
        bears_out: |code| played(code).map(MoveClass::is_legal),
    })
}

fn other_notation(moves: &MoveCheck, other: Notation) -> Rival {
    Rival {
        check: Box::new(MoveCheck { notation: Some(other), ..moves.clone() }),
        claim: format!("every move is right in another notation; pass --notation {}", other.name()),
        is_idle: is_idle_for(moves, move |notation| notation == other),
        bears_out: is_right,
    }
}

/// For an option about spelling. It changes no policy, nor the notations that `ignores` picks.
fn is_idle_for(
    moves: &MoveCheck,
    ignores: impl Fn(Notation) -> bool + Sync + 'static,
) -> Box<dyn Fn(&Batch<'_>) -> bool + Sync> {
    let (notation, first_cell) = (moves.notation, moves.first_cell);
    Box::new(move |sample| {
        let columns = MoveColumns::choose(sample, notation, first_cell);
        columns.holds_policies || ignores(columns.spelling.notation)
    })
}

/// A move that is rightly missing is no evidence.
fn played(code: u8) -> Option<MoveClass> {
    MoveClass::of_code(code).filter(|&class| class != MoveClass::None)
}

fn is_right(code: u8) -> Option<bool> {
    played(code).map(|_| kinds(code).is_empty())
}
