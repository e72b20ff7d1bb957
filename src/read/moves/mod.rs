//! The forgiving parser of a game: a record's moves, played one by one under the plain rules.

mod faults;
mod lines;
mod list;
mod policy;
mod spelling;
mod titles;

use std::ops::Range;

pub use lines::MoveLines;
pub use list::MoveFields;
pub use spelling::{Move, Spelling};
pub use titles::{are_named_alike, counted_from, left_out, stem_and_counter};

use super::dataset::Reading;
use super::part::Part;
use crate::batch::{IllegalMove, PlaneBoards, Span};
use crate::error::Fault;
use crate::options::Notation;
use crate::rules::{Illegal, Player, Replay, Variant};

#[derive(Clone, Copy)]
pub struct MoveReader {
    pub spelling: Spelling,
    pub variant: Variant,
    pub first: Player,
    /// Each move has a field of its own.
    pub is_run: bool,
}

/// What some fields start with.
#[derive(Clone, Copy)]
pub struct Glance {
    /// Legal or not.
    pub moves: usize,
    /// Nothing but padding stands beside them.
    pub is_list: bool,
}

impl Glance {
    pub fn is_list_of(self, least: usize) -> bool {
        self.is_list && self.moves >= least
    }

    pub fn is_other_text(self) -> bool {
        !self.is_list && self.moves == 0
    }
}

/// The first thing that is wrong with a game, and where it stands in the record.
pub struct Stumble {
    cause: Cause,
    /// The moves before it.
    played: usize,
    text: Range<usize>,
}

#[derive(Clone, Copy)]
enum Cause {
    Illegal(Illegal),
    NoMove,
    AfterPadding,
}

impl MoveReader {
    /// `None` for a reading of boards.
    pub fn of(reading: &Reading) -> Option<Self> {
        let (spelling, first) = reading.moves?;
        Some(Self { spelling, variant: reading.variant, first, is_run: reading.columns.len() > 1 })
    }

    pub fn in_notation(self, notation: Notation) -> Self {
        Self { spelling: Spelling { notation, ..self.spelling }, ..self }
    }

    /// Plays the moves from the empty board, up to the first that is at fault.
    pub fn replay<'a>(&self, fields: impl MoveFields<'a>, game: &mut Replay) -> Result<(), Stumble> {
        let mut has_padding = false;
        game.rewind(0);
        self.spelling.each_item(fields, self.is_run, |(found, text)| {
            let result = match found {
                Some(Move::Padding) => Ok(()),
                None => Err(Cause::NoMove),
                Some(_) if has_padding => Err(Cause::AfterPadding),
                Some(Move::Cell(cell)) => game.play(cell).map_err(Cause::Illegal),
                Some(Move::OffBoard) => game.play(usize::MAX).map_err(Cause::Illegal),
            };
            has_padding |= found == Some(Move::Padding);
            result.map_err(|cause| Stumble { cause, played: game.moves().len(), text })
        })
    }

    /// Tells a list from other text, for which the start of a long one is enough.
    pub fn glance<'a>(&self, fields: impl MoveFields<'a>) -> Glance {
        const ENOUGH: usize = 1000;
        let mut glance = Glance { moves: 0, is_list: true };
        _ = self.spelling.each_item(fields, self.is_run, |(found, _)| {
            glance.is_list = found.is_some();
            glance.moves += usize::from(found.is_some_and(|found| found != Move::Padding));
            if glance.is_list && glance.moves < ENOUGH { Ok(()) } else { Err(()) }
        });
        glance
    }

    /// Adds the game, be it legal or not, whose `record` begins at `start` in the text. `finish` may amend a fault.
    pub fn push<'a>(
        &self,
        fields: impl MoveFields<'a>,
        (record, start): (&[u8], usize),
        out: &mut Part<PlaneBoards>,
        finish: impl FnOnce(Fault) -> Fault,
    ) {
        let (span, line, index) = (start..start + record.len(), out.line, out.len());
        let mut game =
            out.boards.lists.replay.take().unwrap_or_else(|| Replay::new(self.variant, self.first));
        match self.replay(fields.clone(), &mut game) {
            Ok(()) => out.boards.push_game(&game, line, span),
            Err(stumble) => {
                if let Cause::Illegal(reason) = stumble.cause {
                    let text = Span::new(start + stumble.text.start..start + stumble.text.end);
                    let before = out.boards.lists.store(game.moves());
                    out.boards.lists.illegal.push(IllegalMove { game: index as u32, reason, before, text });
                }
                out.push_invalid(span, || finish(self.fault(&stumble, fields, (record, line), &mut game)));
            }
        }
        out.boards.lists.replay = Some(game);
    }
}
