//! The one step that turns a batch into codes, counts them, and gives each row its first finding.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::check::{Check, CodeCounts, Coder, FindingKind, Rival, ShownRow};
use super::checks::KINDS;
use super::report::Finding;
use crate::batch::{AnalysisId, Batch, MAX_REPORTED};
use crate::error::Error;
use crate::report::Place;

/// The place in [`KINDS`] of a row's first finding that is not allowed, or [`NO_FINDING`].
pub type FirstFinding = u16;
pub const NO_FINDING: FirstFinding = KINDS.len() as u16;

/// A check, with what the audit knows of its codes.
pub struct Examiner {
    pub check: Box<dyn Check>,
    /// For each code, the first finding of a row that has it.
    firsts: [FirstFinding; 256],
    trials: Vec<Trial>,
}

/// A rival, and how it has fared in all workers.
struct Trial {
    rival: Rival,
    /// What a row with each code is evidence of: [`FOR`], [`AGAINST`] or 0.
    by_code: [u8; 256],
    /// Those bits for all rows so far.
    evidence: AtomicU8,
}

const FOR: u8 = 1;
const AGAINST: u8 = 2;

impl Trial {
    fn is_open(&self) -> bool {
        self.evidence.load(Relaxed) & AGAINST == 0
    }
}

impl Examiner {
    pub fn new(check: Box<dyn Check>, allowed: &[FindingKind]) -> Self {
        let firsts = std::array::from_fn(|code| {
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
        Self { trials: check.rivals().into_iter().map(trial).collect(), check, firsts }
    }

    /// The first claim that some row bears out and none contradicts.
    pub fn claim(&self) -> Option<&str> {
        self.trials.iter().find(|trial| trial.evidence.load(Relaxed) == FOR).map(|trial| &*trial.rival.claim)
    }
}

pub struct RowCounts {
    pub games: u64,
    /// The rows with a finding that is not allowed.
    pub wrong: u64,
    /// For each examiner.
    pub codes: Vec<CodeCounts>,
}

impl RowCounts {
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
    posts: Vec<Post<'a>>,
    totals: RowCounts,
    ids: Vec<AnalysisId>,
    codes: Vec<u8>,
    scratch: Vec<u8>,
}

/// A check at work, and its rivals that no row has contradicted yet. One that is idle here has no coder.
struct Post<'a> {
    examiner: &'a Examiner,
    coder: Box<dyn Coder + 'a>,
    rivals: Vec<(&'a Trial, Option<Box<dyn Coder + 'a>>)>,
}

impl<'a> Post<'a> {
    fn start(examiner: &'a Examiner, sample: &Batch<'_>, name: &str) -> Result<Self, Error> {
        let (coder, mut rivals) = (examiner.check.start(sample, name)?, Vec::new());
        for trial in examiner.trials.iter().filter(|trial| trial.is_open()) {
            match (!(trial.rival.is_idle)(sample)).then(|| trial.rival.check.start(sample, name)).transpose()
            {
                Ok(coder) => rivals.push((trial, coder)),
                // Its option would get this input refused.
                Err(_) => _ = trial.evidence.fetch_or(AGAINST, Relaxed),
            }
        }
        // The idle ones read the check's codes, so they go before any that overwrites those.
        rivals.sort_by_key(|(_, coder)| coder.is_some());
        Ok(Self { examiner, coder, rivals })
    }

    /// `codes` has the check's own at first.
    fn try_rivals(&mut self, batch: &Batch<'_>, ids: &[AnalysisId], codes: &mut [u8]) -> Result<(), Error> {
        self.rivals.retain(|(trial, _)| trial.is_open());
        for (trial, coder) in &mut self.rivals {
            coder.iter_mut().try_for_each(|coder| coder.code(batch, ids, codes))?;
            let evidence = codes.iter().fold(0, |bits, &code| bits | trial.by_code[usize::from(code)]);
            trial.evidence.fetch_or(evidence, Relaxed);
        }
        Ok(())
    }
}

impl<'a> Worker<'a> {
    pub fn start(examiners: &'a [Examiner], sample: &Batch<'_>, name: &str) -> Result<Self, Error> {
        let posts =
            examiners.iter().map(|examiner| Post::start(examiner, sample, name)).collect::<Result<_, _>>()?;
        let (ids, codes, scratch) = Default::default();
        Ok(Self { posts, totals: RowCounts::new(examiners), ids, codes, scratch })
    }

    /// Counts the batch's codes, and fills `firsts` with one for each row.
    pub fn examine(&mut self, batch: &Batch<'_>, firsts: &mut Vec<FirstFinding>) -> Result<(), Error> {
        let Self { posts, totals, ids, codes, scratch } = self;
        batch.analysis_ids(scratch, ids);
        codes.resize(batch.len, 0);
        firsts.clear();
        firsts.resize(batch.len, NO_FINDING);
        for (post, counts) in posts.iter_mut().zip(&mut totals.codes) {
            let by_code = &post.examiner.firsts;
            post.coder.code(batch, ids, codes)?;
            if count(codes, counts).any(|code| by_code[code] != NO_FINDING) {
                firsts
                    .iter_mut()
                    .zip(&*codes)
                    .for_each(|(first, &code)| *first = by_code[usize::from(code)].min(*first));
            }
            post.try_rivals(batch, ids, codes)?;
        }
        totals.games += batch.len as u64;
        totals.wrong += u64::from(firsts.iter().map(|&first| u32::from(first != NO_FINDING)).sum::<u32>());
        Ok(())
    }

    /// The batch's findings in words. `invalid` games of the input with this `name` come before it.
    pub fn list<'b>(
        &'b self,
        batch: &'b Batch<'b>,
        firsts: &'b [FirstFinding],
        (name, mut invalid): (&'b str, u64),
    ) -> impl Iterator<Item = Finding> + use<'a, 'b> {
        // Folding has no early exit, so it is vectorised.
        let has_findings = firsts.iter().fold(false, |any, &first| any | (first != NO_FINDING));
        let lines = if has_findings { batch.lines() } else { Vec::new() };
        lines.into_iter().zip(firsts).enumerate().filter_map(move |(index, (line, &first))| {
            invalid += u64::from(batch.valid_view(index).is_none());
            let kind = *KINDS.get(usize::from(first))?;
            // Later faults are kept only if their block has few, and blocks must not change a report.
            let fault = batch.fault(index).filter(|_| invalid <= MAX_REPORTED);
            let post = self.posts.iter().find(|post| post.examiner.firsts.contains(&first))?;
            let mut reason = post.coder.explain(&ShownRow { batch, index, fault }, kind);
            reason.board = batch.view(index).map(|view| view.cells.to_board()).or(reason.board);
            Some(Finding {
                kind,
                place: Place { file: name.to_owned(), line },
                game: batch.first_game + index as u64,
                reason,
            })
        })
    }

    pub fn finish(self) -> Result<RowCounts, Error> {
        self.posts.iter().try_for_each(|post| post.coder.finish())?;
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
