//! The one step that turns a batch into codes, counts them, and gives each row its first finding.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::check::{Check, CodeCounts, Coder, FindingKind, Rival, Row};
use super::checks::KINDS;
use super::report::Finding;
use crate::batch::{AnalysisId, Batch, MAX_REPORTED};
use crate::error::Error;
use crate::report::Place;

/// A row's finding is the place of its kind in [`KINDS`], or this.
pub const NO_FINDING: u16 = KINDS.len() as u16;

/// A check, with what the audit knows of its codes.
pub struct Examiner {
    pub check: Box<dyn Check>,
    /// By code: the first finding that is not allowed.
    findings: [u16; 256],
    trials: Vec<Trial>,
}

/// A rival, and how it has fared in all workers.
struct Trial {
    rival: Rival,
    /// By code, and for all rows so far: the bits [`FOR`] and [`AGAINST`].
    by_code: [u8; 256],
    evidence: AtomicU8,
}

const FOR: u8 = 1;
const AGAINST: u8 = 2;

impl Examiner {
    pub fn new(check: Box<dyn Check>, allowed: &[FindingKind]) -> Self {
        let findings = std::array::from_fn(|code| {
            let kinds = check.kinds(code as u8);
            let first = KINDS.iter().position(|kind| kinds.contains(kind) && !allowed.contains(kind));
            first.map_or(NO_FINDING, |place| place as u16)
        });
        let trial = |rival: Rival| {
            let bits = |code: usize| {
                (rival.bears_out)(code as u8).map_or(0, |is_for| if is_for { FOR } else { AGAINST })
            };
            Trial { by_code: std::array::from_fn(bits), rival, evidence: AtomicU8::new(0) }
        };
        Self { trials: check.rivals().into_iter().map(trial).collect(), check, findings }
    }

    /// The first claim that some row bears out and none contradicts.
    pub fn claim(&self) -> Option<&str> {
        self.trials.iter().find(|trial| trial.evidence.load(Relaxed) == FOR).map(|trial| &*trial.rival.claim)
    }
}

pub struct Totals {
    pub games: u64,
    /// The rows with a finding that is not allowed.
    pub wrong: u64,
    /// For each examiner.
    pub codes: Vec<CodeCounts>,
}

impl Totals {
    pub fn new(examiners: &[Examiner]) -> Self {
        Self { games: 0, wrong: 0, codes: vec![[0; _]; examiners.len()] }
    }

    pub fn add(&mut self, other: &Self) {
        self.games += other.games;
        self.wrong += other.wrong;
        self.codes
            .as_flattened_mut()
            .iter_mut()
            .zip(other.codes.as_flattened())
            .for_each(|(sum, rows)| *sum += rows);
    }
}

/// One thread's work on one input.
pub struct Worker<'a> {
    coders: Vec<(&'a Examiner, Box<dyn Coder + 'a>)>,
    rivals: Vec<(&'a Trial, Box<dyn Coder + 'a>)>,
    totals: Totals,
    ids: Vec<AnalysisId>,
    codes: Vec<u8>,
    scratch: Vec<u8>,
}

impl<'a> Worker<'a> {
    pub fn start(examiners: &'a [Examiner], sample: &Batch<'_>, name: &str) -> Result<Self, Error> {
        let coders = examiners.iter().map(|examiner| Ok((examiner, examiner.check.start(sample, name)?)));
        let coders = coders.collect::<Result<_, Error>>()?;
        let rivals = examiners.iter().flat_map(|examiner| &examiner.trials).filter_map(|trial| {
            let is_open = trial.evidence.load(Relaxed) & AGAINST == 0 && (trial.rival.matters)(sample);
            let coder = is_open.then(|| trial.rival.check.start(sample, name).ok()).flatten();
            trial.evidence.fetch_or(if coder.is_some() { 0 } else { AGAINST }, Relaxed);
            Some((trial, coder?))
        });
        let (ids, codes, scratch) = Default::default();
        Ok(Self { coders, rivals: rivals.collect(), totals: Totals::new(examiners), ids, codes, scratch })
    }

    /// Counts the batch's codes, and fills `findings` with the first of each row.
    pub fn examine(&mut self, batch: &Batch<'_>, findings: &mut Vec<u16>) -> Result<(), Error> {
        batch.analysis_ids(&mut self.scratch, &mut self.ids);
        self.codes.resize(batch.len, 0);
        findings.clear();
        findings.resize(batch.len, NO_FINDING);
        for ((examiner, coder), counts) in self.coders.iter_mut().zip(&mut self.totals.codes) {
            coder.code(batch, &self.ids, &mut self.codes)?;
            if count(&self.codes, counts).any(|code| examiner.findings[code] != NO_FINDING) {
                for (finding, &code) in findings.iter_mut().zip(&self.codes) {
                    *finding = examiner.findings[usize::from(code)].min(*finding);
                }
            }
        }
        self.totals.games += batch.len as u64;
        self.totals.wrong +=
            findings.iter().map(|&finding| u32::from(finding != NO_FINDING)).sum::<u32>() as u64;

        self.rivals.retain(|(trial, _)| trial.evidence.load(Relaxed) & AGAINST == 0);
        for (trial, coder) in &mut self.rivals {
            coder.code(batch, &self.ids, &mut self.codes)?;
            let evidence = self.codes.iter().fold(0, |bits, &code| bits | trial.by_code[usize::from(code)]);
            trial.evidence.fetch_or(evidence, Relaxed);
        }
        Ok(())
    }

    /// The batch's `findings` in words. `invalid` games of the input with this `name` come before it.
    pub fn list<'b>(
        &'b self,
        batch: &'b Batch<'b>,
        findings: &'b [u16],
        (name, mut invalid): (&'b str, u64),
    ) -> impl Iterator<Item = Finding> + use<'a, 'b> {
        // Folding has no early exit, so it is vectorised.
        let has_findings = findings.iter().fold(false, |any, &finding| any | (finding != NO_FINDING));
        let lines = if has_findings { batch.lines() } else { Vec::new() };
        lines.into_iter().zip(findings).enumerate().filter_map(move |(index, (line, &finding))| {
            invalid += u64::from(batch.valid_view(index).is_none());
            let kind = *KINDS.get(usize::from(finding))?;
            // Later faults are kept only if their block has few, and blocks must not change a report.
            let fault = batch.fault(index).filter(|_| invalid <= MAX_REPORTED);
            let (_, coder) = self.coders.iter().find(|(examiner, _)| examiner.findings.contains(&finding))?;
            let mut reason = coder.explain(&Row { batch, index, fault }, kind);
            reason.board = batch.view(index).map(|view| view.cells.to_board()).or(reason.board);
            Some(Finding {
                kind,
                place: Place { file: name.to_owned(), line },
                game: batch.first_game + index as u64,
                reason,
            })
        })
    }

    pub fn finish(self) -> Result<Totals, Error> {
        self.coders.iter().try_for_each(|(_, coder)| coder.finish())?;
        Ok(self.totals)
    }
}

/// Adds `codes` to their `counts`, and gives those that occur.
fn count(codes: &[u8], counts: &mut CodeCounts) -> impl Iterator<Item = usize> + use<> {
    // Neighbours often have one code, and would wait for each other at one counter.
    let mut lanes = [[0_u32; 256]; 4];
    let (fours, rest) = codes.as_chunks::<4>();
    for four in fours {
        lanes.iter_mut().zip(four).for_each(|(lane, &code)| lane[usize::from(code)] += 1);
    }
    rest.iter().for_each(|&code| lanes[0][usize::from(code)] += 1);
    let rows: [u32; 256] = std::array::from_fn(|code| lanes.iter().map(|lane| lane[code]).sum());
    counts.iter_mut().zip(rows).for_each(|(count, rows)| *count += u64::from(rows));
    (0..256).filter(move |&code| rows[code] > 0)
}
