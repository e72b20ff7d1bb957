//! Says what is wrong with a game. A hint names an option only if that would cure the fault.

use super::{Cause, Move, MoveFields, MoveReader, Spelling, Stumble};
use crate::error::Fault;
use crate::missing::is_missing;
use crate::options::Notation;
use crate::read::dataset::with_hidden_cause;
use crate::rules::{Illegal, MAX_SIDE, Replay};
use crate::text::quoted;

impl MoveReader {
    /// The fault for a `record` that starts on `line`. `game` is only room to try hints in.
    pub(super) fn fault<'a>(
        &self,
        Stumble { cause, played, text }: &Stumble,
        fields: impl MoveFields<'a>,
        (record, line): (&[u8], i32),
        game: &mut Replay,
    ) -> Fault {
        let (found, ply) = (&record[text.clone()], played + 1);
        let shown = if found.is_empty() { "nothing".into() } else { quoted(found) };
        let message = match cause {
            Cause::Illegal(reason) => {
                format!("move {ply}, {shown}, {}", reason.describe(self.variant.side()))
            }
            Cause::AfterPadding => {
                format!("expected the list to end with its padding, found {shown} as move {ply}")
            }
            Cause::NoMove if is_missing(found) => format!("expected a list of moves, found {shown}"),
            Cause::NoMove => {
                format!("expected {} as move {ply}, found {shown}", self.spelling.notation.noun())
            }
        };
        let hint = match cause {
            Cause::Illegal(reason) => self.cure_for_illegal((*reason, found), fields, game),
            Cause::AfterPadding => None,
            Cause::NoMove if is_missing(found) => Some("a game with no moves is written `[]`".into()),
            Cause::NoMove => self.other_notation(fields, game),
        };
        with_hidden_cause(
            Fault::in_record(line as u64, record, text.start, message).with_hint(hint.as_deref()),
            record,
        )
    }

    /// `text` is the illegal move's.
    fn cure_for_illegal<'a>(
        &self,
        (reason, text): (Illegal, &[u8]),
        fields: impl MoveFields<'a>,
        game: &mut Replay,
    ) -> Option<String> {
        let first_cell = 1 - self.spelling.first_cell;
        let renumbered = Self { spelling: Spelling { first_cell, ..self.spelling }, ..*self };
        let exact = Self { variant: self.variant.with_overlines(false), ..*self };
        let is_cured_by_exact_runs =
            || exact.replay(fields.clone(), &mut Replay::new(exact.variant, self.first)).is_ok();
        let is_on_larger_board =
            Spelling { side: MAX_SIDE, ..self.spelling }.parse(text) != Some(Move::OffBoard);
        if reason == Illegal::GameOver && exact.variant != self.variant && is_cured_by_exact_runs() {
            Some("an overline ended this game; if only an exact run wins, pass --no-overlines".into())
        } else if renumbered.replay(fields, game).is_ok() {
            Some(format!("if cells are numbered from {first_cell}, pass --first-cell {first_cell}"))
        } else {
            (reason == Illegal::OffBoard && is_on_larger_board)
                .then(|| "if the board is larger, name its side with --size".into())
        }
    }

    fn other_notation<'a>(&self, fields: impl MoveFields<'a>, game: &mut Replay) -> Option<String> {
        let is_legal = |&notation: &Notation| self.in_notation(notation).replay(fields.clone(), game).is_ok();
        let other = Notation::INFERRED.into_iter().find(is_legal)?;
        Some(format!(
            "a file has one notation; if each move is {}, pass --notation {}",
            other.noun(),
            other.name()
        ))
    }
}
