//! Can the row be read, and does any game lead to its board?
//!
//! A code has the verdict in its low three bits, and above them the row's [`Standing`].

use std::sync::Mutex;

use crate::audit::check::{
    Check, CodeCounts, Coder, FindingKind, NamedCounts, Reason, Section, Setting, ShownRow,
};
use crate::batch::{AnalysisId, Batch, View};
use crate::error::Error;
use crate::options::NeededColumn;
use crate::rules::perfect::Position;
use crate::rules::{Analysis, Board, Cell, Player, Turns, Unreachable, Variant, Verdict};
use crate::sync::lock;
use crate::text::plural;

pub const INVALID: FindingKind = FindingKind { name: "invalid", title: "Invalid row" };
pub const UNREACHABLE: FindingKind = FindingKind { name: "unreachable", title: "Unreachable position" };

/// 0 is a row with no finding here, and 1 to 3 are the reasons of [`Unreachable`].
type Standing = u8;
const UNREADABLE: Standing = 4;

fn code(verdict: Verdict, standing: Standing) -> u8 {
    verdict as u8 | standing << 3
}

pub struct Positions {
    turns: Turns,
    /// By [`AnalysisId`].
    codes: Vec<u8>,
    seen: Mutex<Seen>,
}

struct Seen {
    /// Whether each [`AnalysisId`] has occurred. Each 3×3 board has one of its own.
    ids: Vec<bool>,
    has_other_sizes: bool,
}

impl Default for Seen {
    fn default() -> Self {
        Self { ids: vec![false; AnalysisId::COUNT], has_other_sizes: false }
    }
}

impl Positions {
    pub fn new(Setting { analyser, .. }: Setting<'_>) -> Self {
        let codes = analyser.table(|analysis| match analysis {
            Some(analysis) => {
                code(analysis.verdict, analysis.unreachable.map_or(0, |reason| 1 + reason as u8))
            }
            None => code(Verdict::Invalid, UNREADABLE),
        });
        Self { turns: analyser.turns, codes, seen: Mutex::default() }
    }
}

impl Check for Positions {
    fn column(&self) -> Option<NeededColumn> {
        None
    }

    fn start(&self, _sample: &Batch<'_>, _name: &str) -> Result<Box<dyn Coder + '_>, Error> {
        Ok(Box::new(PositionCoder { check: self, seen: Seen::default() }))
    }

    fn kinds(&self, code: u8) -> Vec<FindingKind> {
        match code >> 3 {
            0 => Vec::new(),
            UNREADABLE => vec![INVALID],
            _ => vec![UNREACHABLE],
        }
    }

    fn section(&self, counts: &CodeCounts) -> Section {
        let verdicts = Verdict::ALL.map(|verdict| (verdict.name(), verdict as u8));
        let verdicts = NamedCounts::of(counts, verdicts, |code, verdict| code & 7 == verdict);
        let reasons = Unreachable::ALL.map(|reason| (reason.name(), 1 + reason as u8));
        let reasons = NamedCounts::of(counts, reasons, |code, standing| code >> 3 == standing);
        let seen = lock(&self.seen);
        let distinct =
            seen.ids[AnalysisId::of_position(Position([0, 0])).index()..].iter().filter(|&&is_seen| is_seen);
        let distinct = Some(distinct.count() as u64).filter(|&boards| boards > 0 && !seen.has_other_sizes);
        let json = distinct.map(|boards| ("distinct", boards.into())).into_iter();
        let json = json.chain([("verdicts", verdicts.json()), ("unreachable", reasons.json())]);
        Section {
            checked: vec!["positions"],
            remark: distinct.map(|boards| plural(boards, "distinct board")),
            lines: vec![("verdicts", verdicts.line()), ("unreachable", reasons.line())],
            json: json.map(|(key, value)| (key.to_owned(), value)).collect(),
            ..Section::default()
        }
    }
}

struct PositionCoder<'a> {
    check: &'a Positions,
    seen: Seen,
}

impl Coder for PositionCoder<'_> {
    fn code(&mut self, batch: &Batch<'_>, ids: &[AnalysisId], codes: &mut [u8]) -> Result<(), Error> {
        let (by_id, seen) = (&self.check.codes[..AnalysisId::COUNT], &mut self.seen.ids[..AnalysisId::COUNT]);
        for (code, id) in codes.iter_mut().zip(ids) {
            (*code, seen[id.index()]) = (by_id[id.index()], true);
        }
        // A game with an illegal move could be read. That finding is one about its moves.
        for illegal in batch.illegal_moves() {
            codes[illegal.game as usize] = code(Verdict::Invalid, 0);
        }
        if batch.variant() != Some(Variant::TIC_TAC_TOE) {
            for view in (0..batch.len).filter_map(|index| batch.view(index)) {
                if self.seen.has_other_sizes || view.cells.side() != 3 {
                    self.seen.has_other_sizes = true;
                    break;
                }
                // A board with two in a line to win is as distinct as any.
                let position = View { variant: Variant::TIC_TAC_TOE, ..view }.position();
                position.inspect(|&position| seen[AnalysisId::of_position(position).index()] = true);
            }
        }
        Ok(())
    }

    fn explain(&self, ShownRow { batch, index, fault }: &ShownRow<'_>, _kind: FindingKind) -> Reason {
        let Some(View { cells, variant, .. }) = batch.view(*index) else {
            let why = fault.as_ref().map(|fault| format!(": {}", fault.message())).unwrap_or_default();
            return format!("The row cannot be read{why}").into();
        };
        let (board, turns) = (cells.to_board(), self.check.turns);
        why_unreachable(&board, variant.analyse(&board, turns), turns).unwrap_or_default().into()
    }

    fn finish(&self) -> Result<(), Error> {
        let mut all = lock(&self.check.seen);
        all.ids.iter_mut().zip(&self.seen.ids).for_each(|(all, own)| *all |= own);
        all.has_other_sizes |= self.seen.has_other_sizes;
        Ok(())
    }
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
