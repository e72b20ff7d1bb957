//! What an audit found.

use std::sync::atomic::Ordering::Relaxed;

use super::Audit;
use super::check::{FindingKind, Reason, Section};
use super::checks::KINDS;
use super::worker::RowCounts;
use crate::pipeline::InputLog;
use crate::report::Place;

pub struct Finding {
    pub kind: FindingKind,
    pub place: Place,
    pub game: u64,
    pub reason: Reason,
}

pub struct Report {
    pub games: u64,
    /// The rows with a finding that is not allowed.
    pub wrong: u64,
    /// The rows with each of the [`KINDS`], allowed or not. A row can have several.
    pub kinds: [u64; KINDS.len()],
    pub allowed: Vec<FindingKind>,
    /// One for each check.
    pub sections: Vec<Section>,
    /// The checks that were not asked for, if some column is left that they could read.
    pub unasked: Vec<&'static str>,
    /// For each check with findings, one change of the options that would cure them all, if there is one.
    pub patterns: Vec<String>,
    /// The first few, for the list.
    pub findings: Vec<Finding>,
    /// Each input's name, and how it was read.
    pub inputs: Vec<(String, InputLog)>,
}

impl Report {
    pub(super) fn new(
        audit: &Audit,
        totals: &RowCounts,
        findings: Vec<Finding>,
        inputs: Vec<(String, InputLog)>,
    ) -> Self {
        let (mut kinds, mut sections, mut patterns) = ([0; KINDS.len()], Vec::new(), Vec::new());
        for (examiner, counts) in audit.examiners.iter().zip(&totals.codes) {
            let before = kinds;
            for (code, &rows) in (0..=u8::MAX).zip(counts) {
                let own = examiner.check.kinds(code);
                kinds
                    .iter_mut()
                    .zip(KINDS)
                    .filter(|(_, kind)| own.contains(kind))
                    .for_each(|(sum, _)| *sum += rows);
            }
            sections.push(examiner.check.section(counts));
            patterns.extend(examiner.claim().filter(|_| kinds != before).map(String::from));
        }
        let unasked = if audit.has_unread_columns.load(Relaxed) { audit.unasked.clone() } else { Vec::new() };
        let (games, wrong, allowed) = (totals.games, totals.wrong, audit.allowed.clone());
        Self { games, wrong, kinds, allowed, sections, unasked, patterns, findings, inputs }
    }
}
