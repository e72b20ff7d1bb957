//! What an audit found.

use std::collections::BTreeSet;

use super::assess::{Assessment, Change, MoveClass};
use super::labels::{Counts, Labels, Meanings};
use super::{Audit, Finding, FindingKind};
use crate::error::Error;
use crate::pipeline::InputLog;
use crate::rules::{Player, Verdict};

pub struct Report {
    pub games: u64,
    /// The rows with a finding that is not allowed.
    pub wrong: u64,
    /// The rows with each kind of finding, allowed or not. A row can have several.
    pub kinds: [u64; FindingKind::NAMED.len()],
    pub allowed: Vec<FindingKind>,
    pub verdicts: Counts,
    pub distinct: Option<u64>,
    pub unreachable: [u64; 3],
    pub labels: Option<Labels>,
    /// Each label with each verdict that it does not allow, in the files in which it was checked.
    pub wrong_labels: BTreeSet<(Vec<u8>, usize)>,
    /// The files whose labels were only counted.
    pub unchecked_files: u64,
    /// Each input's name, and how it was read.
    pub inputs: Vec<(String, InputLog)>,
    pub moves: Option<[u64; MoveClass::ALL.len()]>,
    /// The first of them.
    pub findings: Vec<Finding>,
    /// For each [`Change`], whether some move would be wrong with it.
    refuted: [bool; 3],
    reads_games: bool,
    to_move: Player,
    first_cell: u8,
}

impl Report {
    pub(super) fn new(audit: &Audit) -> Self {
        Self {
            games: 0,
            wrong: 0,
            kinds: [0; _],
            allowed: audit.allowed.clone(),
            verdicts: [0; _],
            distinct: None,
            unreachable: [0; _],
            labels: audit.label_slot.map(|_| Labels::default()),
            wrong_labels: BTreeSet::new(),
            unchecked_files: 0,
            inputs: Vec::new(),
            moves: (audit.move_slot.is_some() || audit.reads_games).then_some([0; _]),
            findings: Vec::new(),
            refuted: [false; _],
            reads_games: audit.reads_games,
            to_move: audit.assessor.analyser.turns.next(0),
            first_cell: audit.assessor.first_cell,
        }
    }

    /// Adds one worker's counts.
    pub(super) fn add(
        &mut self,
        codes: &[u64],
        unreadable: u64,
        labels: &Labels,
        meanings: &Meanings,
    ) -> Result<(), Error> {
        self.add_rows(unreadable, Verdict::Invalid, [FindingKind::Invalid].into_iter());
        for (code, &rows) in codes.iter().enumerate().filter(|&(_, &rows)| rows > 0) {
            let Some(assessment) = Assessment::from_code(code % Assessment::CODES) else { continue };
            self.add_rows(rows, assessment.verdict, FindingKind::of(assessment, code >= Assessment::CODES));
            if let Some(reason) = assessment.unreachable {
                self.unreachable[reason as usize] += rows;
            }
            if let (Some(moves), Some(class)) =
                (&mut self.moves, assessment.class.or(self.reads_games.then_some(MoveClass::Legal)))
            {
                moves[class as usize] += rows;
            }
            self.refuted
                .iter_mut()
                .zip(assessment.refutes)
                .for_each(|(refuted, refutes)| *refuted |= refutes);
        }
        for (label, counts) in labels.iter() {
            let is_wrong =
                |&verdict: &Verdict| counts[verdict as usize] > 0 && !meanings.allows(label, verdict);
            self.wrong_labels.extend(
                Verdict::ALL.into_iter().filter(is_wrong).map(|verdict| (label.to_vec(), verdict as usize)),
            );
        }
        self.labels.iter_mut().try_for_each(|all| all.merge(labels))
    }

    fn add_rows(&mut self, rows: u64, verdict: Verdict, kinds: impl Iterator<Item = FindingKind>) {
        self.games += rows;
        self.verdicts[verdict as usize] += rows;
        let mut is_wrong = false;
        for kind in kinds {
            self.kinds[kind as usize] += rows;
            is_wrong |= !self.allowed.contains(&kind);
        }
        self.wrong += if is_wrong { rows } else { 0 };
    }

    /// One change with which no move would be wrong, if some are.
    pub fn pattern(&self) -> Option<String> {
        let has_wrong_moves =
            self.kinds[FindingKind::IllegalMove as usize] + self.kinds[FindingKind::WorseMove as usize] > 0;
        let change =
            Change::ALL.into_iter().find(|&change| has_wrong_moves && !self.refuted[change as usize])?;
        let (player, cell) = (self.to_move.other(), 1 - self.first_cell);
        Some(match change {
            Change::OtherToMove => format!("every move is right if {player} moves when the counts are equal; pass --to-move {}", player.name()),
            Change::OtherFirstCell => format!("every move is right if cells are numbered from {cell}; pass --first-cell {cell}"),
            Change::ShownAfterMove => "every move is on a cell of the player who moved last; the boards may be shown after their move".into(),
        })
    }
}
