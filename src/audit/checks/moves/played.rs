//! Reads the column of `--move`, in the spelling that its input's sample shows.

use std::borrow::Cow;

use crate::audit::check::shown;
use crate::audit::memo::ColumnMemo;
use crate::batch::Batch;
use crate::options::Notation;
use crate::read::{Move, Spelling};
use crate::rules::Variant;

pub const OPTION: &str = "--move";

/// A move as one number, so that classing it takes no branch: eight times its cell, or one of the constants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Played(pub u32);

impl Played {
    /// Text that names no cell of the board.
    pub const NO_CELL: Self = Self(2);
    pub const MISSING: Self = Self(4);

    fn new(found: Option<Move>) -> Self {
        match found {
            Some(Move::Cell(cell)) => Self(8 * cell as u32),
            Some(Move::Padding) => Self::MISSING,
            Some(Move::OffBoard) | None => Self::NO_CELL,
        }
    }

    #[inline]
    fn to_move(self) -> Move {
        self.cell().map_or(if self == Self::MISSING { Move::Padding } else { Move::OffBoard }, Move::Cell)
    }

    #[inline(always)]
    pub fn cell(self) -> Option<usize> {
        self.0.is_multiple_of(8).then_some(self.0 as usize / 8)
    }
}

/// How one input holds its moves.
pub struct MoveColumns {
    /// One column, or two that make a pair.
    memos: Vec<ColumnMemo>,
    pub spelling: Spelling,
    /// More of the sampled moves are policies than are in that spelling.
    pub holds_policies: bool,
}

impl MoveColumns {
    /// Takes the `notation` that was named, or else that of most sampled moves.
    pub fn choose(sample: &Batch<'_>, notation: Option<Notation>, first_cell: u8) -> Self {
        let (slots, side) = (sample.slots(OPTION), sample.variant().map_or(3, Variant::side));
        let memos: Vec<_> = slots.iter().copied().map(ColumnMemo::new).collect();
        let inferred = if slots.len() == 2 { &[Notation::RowCol][..] } else { &Notation::INFERRED };
        let votes = notation.as_ref().map_or(inferred, std::slice::from_ref).iter().map(|&notation| {
            let spelling = Spelling { notation, first_cell, side };
            let is_move = |&index: &usize| {
                spelled(spelling, &texts(&memos, sample, index)).is_some_and(|found| found != Move::Padding)
            };
            (spelling, (0..sample.len).filter(is_move).count())
        });
        let (spelling, moves) = votes.rev().max_by_key(|&(_, moves)| moves).expect("there is a candidate");
        let is_policy = |&index: &usize| {
            let [slot] = slots[..] else { return false };
            spelling.parse_policy(&sample.field(index, slot)).is_some_and(|found| found != Move::Padding)
        };
        let holds_policies = (0..sample.len).filter(is_policy).nth(moves).is_some();
        // A stray word among policies does not make them letters.
        let notation = notation.unwrap_or(if holds_policies { Notation::Cell } else { spelling.notation });
        Self { memos, spelling: Spelling { notation, ..spelling }, holds_policies }
    }

    /// The text of the first sampled row, if no row has a move or a missing value.
    pub fn first_if_no_move(&self, sample: &Batch<'_>) -> Option<String> {
        let mut rows = (0..sample.len).filter(|&index| sample.view(index).is_some());
        let first = rows.clone().next()?;
        rows.all(|index| parse(self.spelling, &texts(&self.memos, sample, index)).is_none())
            .then(|| self.shown(sample, first))
    }

    pub fn of_row(&self, batch: &Batch<'_>, index: usize) -> Played {
        Played::new(parse(self.spelling, &texts(&self.memos, batch, index)))
    }

    /// The notation in which a row's text would be a move, if it is none as it is read.
    pub fn other_notation(&self, batch: &Batch<'_>, index: usize) -> Option<Notation> {
        let texts = texts(&self.memos, batch, index);
        let fits = |&notation: &Notation| spelled(Spelling { notation, ..self.spelling }, &texts).is_some();
        Notation::INFERRED.into_iter().find(fits).filter(|_| parse(self.spelling, &texts).is_none())
    }

    /// A row's text, for a message.
    pub fn shown(&self, batch: &Batch<'_>, index: usize) -> String {
        Vec::from_iter(texts(&self.memos, batch, index).iter().map(|text| shown(text))).join(" and ")
    }

    /// Fills `moves` with one for each game.
    pub fn read(&mut self, batch: &Batch<'_>, moves: &mut Vec<Played>) {
        let spelling = self.spelling;
        moves.clear();
        if let [first, second] = &mut self.memos[..] {
            let number = &mut |text: &[u8]| Played::new(coordinate(spelling, text)).0;
            let pairs = first.read(batch, number).iter().zip(second.read(batch, number));
            moves.extend(pairs.map(|(&first, &second)| {
                Played::new(paired(spelling, [first, second].map(|number| Played(number).to_move())))
            }));
        } else {
            let played = self.memos[0].read(batch, &mut |text| Played::new(parse(spelling, &[text])).0);
            moves.extend(played.iter().copied().map(Played));
        }
    }
}

/// A row's text in each of the move's columns.
fn texts<'a>(memos: &[ColumnMemo], batch: &'a Batch<'_>, index: usize) -> Vec<Cow<'a, [u8]>> {
    memos.iter().map(|memo| batch.field(index, memo.slot)).collect()
}

/// The move in one or two `texts`. A policy is one under any notation.
fn parse(spelling: Spelling, texts: &[impl AsRef<[u8]>]) -> Option<Move> {
    spelled(spelling, texts)
        .or_else(|| if let [text] = texts { spelling.parse_policy(text.as_ref()) } else { None })
}

fn spelled(spelling: Spelling, texts: &[impl AsRef<[u8]>]) -> Option<Move> {
    match texts {
        [first, second] => {
            paired(spelling, [coordinate(spelling, first.as_ref())?, coordinate(spelling, second.as_ref())?])
        }
        _ => spelling.parse_field(texts.first()?.as_ref()),
    }
}

/// A row's or a column's number is written as a cell's is.
fn coordinate(spelling: Spelling, text: &[u8]) -> Option<Move> {
    Spelling { notation: Notation::Cell, ..spelling }.parse(text)
}

/// The move that two [`coordinate`]s make, if the notation is one of pairs.
#[inline]
fn paired(spelling: Spelling, coordinates: [Move; 2]) -> Option<Move> {
    let [first, second] = coordinates.map(|coordinate| match coordinate {
        Move::Cell(index) => Some(index as i64 + i64::from(spelling.first_cell)),
        Move::OffBoard => Some(i64::MAX),
        Move::Padding => None,
    });
    matches!(spelling.notation, Notation::RowCol | Notation::ColRow).then(|| spelling.paired(first, second))
}
