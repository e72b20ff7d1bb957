//! One wrong row, and the reason in plain words.

use super::assess::{Assessment, Assessor, Move, MoveClass};
use super::labels::Meanings;
use crate::batch::{Moves, View};
use crate::report::Place;
use crate::rules::perfect::Prospect;
use crate::rules::{Analysis, Board, Cell, Illegal, Player, Turns, Unreachable, Verdict};
use crate::text::{listed, plural, printable};

/// In the order in which they apply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FindingKind {
    Invalid,
    Unreachable,
    Label,
    IllegalMove,
    WorseMove,
}

impl FindingKind {
    pub const NAMED: &[(&str, Self)] = &[
        ("invalid", Self::Invalid),
        ("unreachable", Self::Unreachable),
        ("label", Self::Label),
        ("illegal-move", Self::IllegalMove),
        ("worse-move", Self::WorseMove),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// Those of a row that could be read.
    pub fn of(assessment: Assessment, has_wrong_label: bool) -> impl Iterator<Item = Self> {
        let of_move = assessment.class.filter(|class| !class.is_right());
        let of_move =
            of_move.map(|class| if class == MoveClass::Worse { Self::WorseMove } else { Self::IllegalMove });
        [assessment.unreachable.map(|_| Self::Unreachable), has_wrong_label.then_some(Self::Label), of_move]
            .into_iter()
            .flatten()
    }
}

pub struct Finding {
    pub kind: FindingKind,
    pub place: Place,
    pub game: u64,
    /// `None` if the row could not be read.
    pub board: Option<Board>,
    pub message: String,
    /// The number, from 1, of a game's illegal move. The board is then the one before it.
    pub ply: Option<usize>,
}

fn shown(text: &[u8]) -> String {
    if text.is_empty() { "blank".to_owned() } else { format!("`{}`", printable(text, 60)) }
}

/// Why no game leads to a board, as a sentence without its full stop.
pub fn why_unreachable(board: &Board, analysis: Analysis, turns: Turns) -> Option<String> {
    let marks = |cell| board.cells().iter().filter(|&&other| other == cell).count();
    let (xs, os) = (marks(Cell::X), marks(Cell::O));
    let counts = format!("X has {} and O has {os}", plural(xs as u64, "mark"));
    let start = turns.first.map(|first| format!(" if {first} starts")).unwrap_or_default();
    Some(match (analysis.unreachable?, Player::winner(analysis.verdict)) {
        (Unreachable::Counts, _) => format!("{counts}, so they did not take turns{start}"),
        (Unreachable::PlayedOn, Some(winner)) if turns.can_end_with(winner, xs as isize - os as isize) => {
            format!("{winner} has lines that no one move completes, so play went on after a win")
        }
        (Unreachable::PlayedOn, Some(winner)) => {
            format!("{counts}, so{start} {} moved after {winner} had won", winner.other())
        }
        (Unreachable::BothWon | Unreachable::PlayedOn, _) => {
            "Both players have a line, but a game ends at the first".to_owned()
        }
    })
}

/// Why the move after the legal ones is not, given its `text`.
pub fn why_illegal(reason: Illegal, legal: Moves<'_>, text: &[u8]) -> String {
    let (ply, player) = (legal.cells.len() + 1, legal.first.after(legal.cells.len()));
    format!("Move {ply}, {player}'s {}, {}", shown(text), reason.describe(legal.side))
}

pub fn why_wrong_label(label: &[u8], verdict: Verdict, meanings: &Meanings) -> String {
    let allowed: Vec<_> = meanings.of(label).map(Verdict::name).collect();
    let meaning = match &allowed[..] {
        [] => ", which has no meaning".to_owned(),
        [only] if only.as_bytes() == label => String::new(),
        _ => format!(", which means {}", listed(&allowed, "or")),
    };
    format!("The verdict is {}, but the label is {}{meaning}", verdict.name(), shown(label))
}

pub fn why_wrong_move(view: View<'_>, text: &[u8], assessor: &Assessor) -> String {
    let (analysis, side) = (assessor.analyser.analyse(view), view.cells.side());
    let number = |cell: usize| cell + usize::from(assessor.first_cell);
    let Some(player) = analysis.to_move else {
        return format!("The game is over ({}), but the move is {}", analysis.verdict.name(), shown(text));
    };
    let Some(cell) = Move::parse(text).cell(assessor.first_cell, side) else {
        return format!(
            "The move is {}, but the cells are {} to {}",
            shown(text),
            number(0),
            number(side * side - 1)
        );
    };
    let mut moves = view.position().into_iter().flat_map(|position| position.moves(player));
    let (Some((_, prospect)), Some(value)) = (moves.find(|&(other, _)| other == cell), analysis.value) else {
        return format!(
            "{player} plays {}, which {} already holds",
            number(cell),
            char::from(view.cells.get(cell) as u8)
        );
    };
    let best: Vec<_> = analysis.best_moves().map(number).collect();
    let result = if prospect == Prospect::Loses { "loses" } else { "only draws" };
    let better = if value == Verdict::Draw { "draws" } else { "wins" };
    format!("{player} plays {} and {result}; {} {better}", number(cell), listed(&best, "or"))
}
