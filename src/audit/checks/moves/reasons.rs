//! Why a move is wrong, in plain words. All of it is worked out again by the plain rules.

use super::played::{MoveColumns, Played};
use super::{ILLEGAL_MOVE, MISSED_BLOCK, MISSED_WIN, MoveCheck};
use crate::audit::check::{FindingKind, Reason, ShownRow, shown};
use crate::batch::View;
use crate::read::Spelling;
use crate::rules::perfect::{Position, Prospect};
use crate::rules::turns::lead;
use crate::rules::{Analysis, Board, Cell, Player, Turns, Variant, Verdict};
use crate::text::listed;

/// A message names no more of the better cells than this.
const MOST_NAMED: usize = 9;

pub fn of_illegal_game(ShownRow { batch, index, fault }: &ShownRow<'_>) -> Option<Reason> {
    let (illegal, legal) = batch.illegal_move(*index)?;
    let (ply, player) = (legal.cells.len() + 1, legal.first.after(legal.cells.len()));
    let (text, why) = (shown(&batch.text[illegal.text.range()]), illegal.reason.describe(legal.side));
    let hint = fault.as_ref().and_then(|fault| Some(format!("; {}", fault.hint()?))).unwrap_or_default();
    Some(Reason {
        message: format!("Move {ply}, {player}'s {text}, {why}{hint}"),
        board: Some(legal.to_board()),
        details: vec![("ply", ply.into())],
        ..Reason::default()
    })
}

pub fn of_move(
    check: &MoveCheck,
    columns: &MoveColumns,
    (row, view): (&ShownRow<'_>, View<'_>),
    kind: FindingKind,
) -> Reason {
    let (played, text) = (columns.of_row(row.batch, row.index), columns.shown(row.batch, row.index));
    let (spelling, mut board, mut turns) = (columns.spelling, view.cells.to_board(), check.turns);
    let off_board = || {
        let (cells, read_as) = (view.variant.cells(), spelling.notation.noun());
        Reason::from(match columns.other_notation(row.batch, row.index) {
            _ if columns.holds_policies => {
                format!("The move is {text}, but a policy is a list of {cells} numbers")
            }
            Some(other) => format!(
                "The move is {text}, which is {}; each of this file's is read as {read_as} (see --notation)",
                other.noun()
            ),
            None => format!(
                "The move is {text}, but the cells are {} to {}",
                spelling.spell(0),
                spelling.spell(cells - 1)
            ),
        })
    };
    if check.is_after_move {
        let Some(cell) = played.cell() else {
            return if played == Played::MISSING {
                format!("The move is {text}, but the board is not empty").into()
            } else {
                off_board()
            };
        };
        match take_back(&mut board, cell, turns) {
            Ok(mover) => turns = Turns { first: None, to_move: Some(mover) },
            Err(why) => {
                return format!("The board was saved after the move {}, but {why}", spelling.spell(cell))
                    .into();
            }
        }
    }
    let analysis = view.variant.analyse(&board, turns);
    match (analysis.to_move, played.cell()) {
        (None, _) if check.is_after_move => {
            format!("The move is {text}, but the game was over before it ({})", analysis.verdict.name())
                .into()
        }
        (None, _) => format!("The game is over ({}), but the move is {text}", analysis.verdict.name()).into(),
        (Some(_), None) => off_board(),
        (Some(player), Some(cell)) if kind == ILLEGAL_MOVE => {
            let holder = char::from(board.cells()[cell] as u8);
            format!("{player} plays {}, which {holder} already holds", spelling.spell(cell)).into()
        }
        (Some(player), Some(cell)) => {
            of_legal_move((&board, view.variant, analysis), (player, cell), spelling, kind)
        }
    }
}

/// Empties a cell and says whose it was, or says why it cannot have been the last move.
fn take_back(board: &mut Board, cell: usize, turns: Turns) -> Result<Player, String> {
    let owner = [Player::X, Player::O].into_iter().find(|player| player.cell() == board.cells()[cell]);
    let owner = owner.ok_or("that cell is empty")?;
    if !turns.can_end_with(owner, lead(board)) {
        return Err(format!("{owner}, who holds that cell, cannot have moved last"));
    }
    board.set(cell / board.side(), cell % board.side(), Cell::Empty);
    Ok(owner)
}

fn of_legal_move(
    (board, variant, analysis): (&Board, Variant, Analysis),
    (player, cell): (Player, usize),
    spelling: Spelling,
    kind: FindingKind,
) -> Reason {
    let better: Vec<_> = match kind {
        MISSED_WIN => variant.winning_cells(board, player).collect(),
        MISSED_BLOCK => variant.winning_cells(board, player.other()).collect(),
        _ => analysis.best_moves().collect(),
    };
    let mut named: Vec<_> = better.iter().take(MOST_NAMED).map(|&cell| spelling.spell(cell)).collect();
    named.extend((better.len() > MOST_NAMED).then(|| "another".into()));
    let (played, named) = (spelling.spell(cell), listed(&named, "or"));
    let message = match kind {
        MISSED_WIN => format!("{player} plays {played}, but {named} wins at once"),
        MISSED_BLOCK => format!("{player} plays {played}, and lets {} win at {named}", player.other()),
        _ => {
            let mut moves =
                Position::of(board, variant).into_iter().flat_map(|position| position.moves(player));
            let result =
                if moves.any(|each| each == (cell, Prospect::Loses)) { "loses" } else { "only draws" };
            let gain = if analysis.value == Some(Verdict::Draw) { "draws" } else { "wins" };
            format!("{player} plays {played} and {result}; {named} {gain}")
        }
    };
    let number = |cell: &usize| cell + usize::from(spelling.first_cell);
    let sign = char::from(player.cell() as u8).to_ascii_lowercase();
    Reason {
        message,
        board: None,
        signs: better.iter().map(|&cell| (cell, '*')).chain([(cell, sign)]).collect(),
        details: vec![("move", number(&cell).into()), ("better", better.iter().map(number).collect())],
    }
}
