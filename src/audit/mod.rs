//! Checks a dataset's positions, labels and moves in one pass.
//!
//! Workers only count: each row adds one to the counter of its [`Assessment`]'s code, and all totals
//! are worked out from those at the end. Rows are looked at again only while findings are wanted.

mod assess;
mod finding;
mod labels;
mod memo;
mod report;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU16, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

pub use assess::{Assessor, MoveClass};
pub use finding::{Finding, FindingKind, why_unreachable};
pub use labels::Meanings;
pub use report::Report;

use crate::batch::{Batch, MAX_REPORTED, Moves, Shape, Store, View};
use crate::error::{Error, Fault};
use crate::pipeline::{GameReader, InputLog, Observer};
use crate::report::Place;
use crate::rules::perfect::Position;
use crate::rules::{Variant, Verdict};
use crate::sync::lock;
use assess::{Assessment, Move};
use labels::Labels;
use memo::FieldMemo;

/// The different moves that a 3×3 board tells apart: the numbers 0 to 9, and three others.
const MOVES: usize = 16;

pub struct Audit {
    /// The records are lists of moves, so each has a class of move even with no `--move`.
    pub reads_games: bool,
    /// Where the label and the move are among the reader's wanted columns.
    pub label_slot: Option<usize>,
    pub move_slot: Option<usize>,
    pub meanings: Meanings,
    pub allowed: Vec<FindingKind>,
    pub assessor: Assessor,
    pub max_shown: usize,
}

/// What one worker has counted.
struct Tally {
    /// By an assessment's code, and again for the rows whose label is wrong.
    codes: Box<[u64; 2 * Assessment::CODES]>,
    unreadable: u64,
    has_other_sizes: bool,
    labels: Labels,
    /// Each label's number, and a bit for each verdict that it does not allow.
    label_memo: FieldMemo<(Option<u16>, u8)>,
    move_memo: FieldMemo<Move>,
}

impl Default for Tally {
    fn default() -> Self {
        Self {
            codes: Box::new([0; _]),
            unreadable: 0,
            has_other_sizes: false,
            labels: Labels::default(),
            label_memo: FieldMemo::new((None, 0)),
            move_memo: FieldMemo::new(Move::Other),
        }
    }
}

/// What the workers of a run share.
struct Run<'a> {
    audit: &'a Audit,
    /// Those of the file being read, whose sample may decide them.
    meanings: OnceLock<Meanings>,
    /// For each 3×3 board and move that has occurred, one more than its assessment's code.
    known: Vec<AtomicU16>,
    /// By code, as in [`Tally::codes`]: the first kind of finding that is not allowed.
    kinds: Box<[Option<FindingKind>; 2 * Assessment::CODES]>,
    has_enough_findings: AtomicBool,
}

impl Audit {
    pub fn run(&self, reader: GameReader<'_>, paths: &[PathBuf]) -> Result<Report, Error> {
        let kind = |code: usize| {
            let assessment = Assessment::from_code(code % Assessment::CODES)?;
            FindingKind::of(assessment, code >= Assessment::CODES).find(|kind| !self.allowed.contains(kind))
        };
        let mut run = Run {
            audit: self,
            meanings: OnceLock::new(),
            known: std::iter::repeat_with(AtomicU16::default).take(Position::COUNT * MOVES).collect(),
            kinds: Box::new(std::array::from_fn(kind)),
            has_enough_findings: AtomicBool::new(self.max_shown == 0),
        };
        let quiet = Quiet(reader.observer, Mutex::default());
        let (reader, mut report) = (GameReader { observer: &quiet, ..reader }, Report::new(self));
        let mut has_other_sizes = false;
        for path in paths {
            let tallies = run.read(reader, path, &mut report.findings)?;
            let meanings = run.meanings.take();
            report.unchecked_files +=
                u64::from(meanings.as_ref().is_some_and(|meanings| meanings.0.is_empty()));
            let meanings = meanings.unwrap_or_default();
            for tally in tallies {
                report.add(&tally.codes[..], tally.unreadable, &tally.labels, &meanings)?;
                has_other_sizes |= tally.has_other_sizes;
            }
        }
        let distinct =
            run.known.chunks(MOVES).filter(|moves| moves.iter().any(|code| code.load(Relaxed) != 0)).count();
        report.distinct = (!has_other_sizes && distinct > 0).then_some(distinct as u64);
        report.inputs = std::mem::take(&mut lock(&quiet.1));
        Ok(report)
    }
}

impl Run<'_> {
    fn read(
        &self,
        reader: GameReader<'_>,
        path: &std::path::Path,
        findings: &mut Vec<Finding>,
    ) -> Result<Vec<Tally>, Error> {
        let input = reader.open(path)?;
        let name = input.name.clone();
        // Beside the findings, the sink counts the input's invalid games.
        let (_, tallies) = reader.read(input, &mut (findings, 0), |tally: &mut Tally, batches, turn| {
            let mut has_findings = Vec::new();
            for batch in batches {
                batch.refuse_complete("audit", &name)?;
                if batch.shape.is_none() && !reader.needs.columns.is_empty() {
                    let name = crate::text::file_name(&name);
                    return Err(Error::usage(format!(
                        "--label and --move name columns, and {name} has none: it holds Scaleable games"
                    ))
                    .into());
                }
                has_findings.push(self.count(batch, tally).ok_or_else(Labels::too_many)?);
            }
            let (findings, invalid) = turn.sink()?;
            for (batch, has_findings) in batches.iter().zip(has_findings) {
                if has_findings && !self.has_enough_findings.load(Relaxed) {
                    self.list(batch, &name, *invalid, findings);
                }
                *invalid += batch.invalid;
            }
            Ok(())
        })?;
        Ok(tallies)
    }

    fn meanings(&self, shape: &Shape) -> &Meanings {
        let given = &self.audit.meanings;
        self.meanings.get_or_init(|| {
            if given.0.is_empty() { Meanings::of_names(&shape.sampled) } else { given.clone() }
        })
    }

    /// Says whether the batch has findings; or gives `None` if there are too many labels.
    fn count(&self, batch: &Batch<'_>, tally: &mut Tally) -> Option<bool> {
        let (&Audit { label_slot, move_slot, .. }, no_shape) = (self.audit, Shape::default());
        let shape = batch.shape.unwrap_or(&no_shape);
        let fields = match batch.store {
            Store::Planes(boards, _) => &boards.fields[..],
            Store::Full(..) | Store::Text(_) => &[],
        };
        let (positions, mut has_findings) = (batch.positions(), false);
        for index in 0..batch.len {
            let played = move_slot.map_or(Move::Unchecked, |slot| {
                tally.move_memo.get(batch.text, fields[index * shape.wanted + slot], |field| {
                    Move::parse(&shape.text(field))
                })
            });
            let position = positions
                .get(index)
                .map(|&planes| Position::from_planes(planes))
                .or_else(|| batch.view(index)?.position());
            let mut code = match position.map(|position| self.slot(position, played).load(Relaxed)) {
                Some(known @ 1..) => usize::from(known - 1),
                _ => {
                    let Some(view) = batch.view(index) else {
                        match batch.illegal_move(index) {
                            Some((illegal, _)) => {
                                tally.codes[usize::from(Assessment::of_illegal(illegal.reason).code())] += 1
                            }
                            None => tally.unreadable += 1,
                        }
                        has_findings = true;
                        continue;
                    };
                    tally.has_other_sizes |= view.cells.side() != 3;
                    self.assess(view, played)
                }
            };
            if let Some(slot) = label_slot {
                let (number, forbidden) =
                    tally.label_memo.get(batch.text, fields[index * shape.wanted + slot], |field| {
                        let label = shape.text(field);
                        let forbids = |verdict: Verdict| {
                            u8::from(!self.meanings(shape).allows(&label, verdict)) << verdict as u8
                        };
                        (tally.labels.number(&label), Verdict::ALL.map(forbids).iter().sum())
                    });
                tally.labels.counts[usize::from(number?)][code & 7] += 1;
                code += usize::from(forbidden >> (code & 7) & 1) * Assessment::CODES;
            }
            tally.codes[code] += 1;
            has_findings |= self.kinds[code].is_some();
        }
        Some(has_findings)
    }

    #[inline(always)]
    fn slot(&self, position: Position, played: Move) -> &AtomicU16 {
        let column = match played {
            Move::Number(number) => number.min(10) as usize,
            Move::Other => 10,
            Move::Missing => 11,
            Move::Unchecked => 12,
        };
        &self.known[position.number() * MOVES + column]
    }

    /// The code of a row's assessment. A 3×3 board's is remembered, which also counts it as distinct.
    fn assess(&self, view: View<'_>, played: Move) -> usize {
        let code = self.audit.assessor.assess(view, played).code();
        if let Some(position) = view.position() {
            self.slot(position, played).store(code + 1, Relaxed);
        } else if view.variant.side() == 3
            && let Some(position) = (View { variant: Variant::TIC_TAC_TOE, ..view }).position()
        {
            self.known[(position.number() + 1) * MOVES - 1].store(1, Relaxed);
        }
        code.into()
    }

    /// Adds the batch's findings, up to the number wanted. `invalid` games of its input come before it.
    fn list(&self, batch: &Batch<'_>, name: &str, mut invalid: u64, findings: &mut Vec<Finding>) {
        let meanings = self.meanings.get().cloned().unwrap_or_default();
        for (index, line) in batch.lines().into_iter().enumerate() {
            if findings.len() == self.audit.max_shown {
                return self.has_enough_findings.store(true, Relaxed);
            }
            invalid += u64::from(batch.valid_view(index).is_none());
            // Later faults are kept only if their block has few, and blocks must not change a report.
            let fault = || batch.fault(index).filter(|_| invalid <= MAX_REPORTED);
            let (view, illegal) = (batch.view(index), batch.illegal_move(index));
            let found = match (view, illegal) {
                (Some(view), _) => self.audit.first_finding(view, |slot| batch.field(index, slot), &meanings),
                (None, Some((illegal, legal))) => {
                    let why = finding::why_illegal(illegal.reason, legal, &batch.text[illegal.text.range()]);
                    let hint = fault().and_then(|fault| Some(format!("; {}", fault.hint()?)));
                    Some((FindingKind::IllegalMove, why + &hint.unwrap_or_default()))
                }
                (None, None) => {
                    let why = fault().map(|fault| format!(": {}", fault.message())).unwrap_or_default();
                    Some((FindingKind::Invalid, format!("The row cannot be read{why}")))
                }
            };
            let Some((kind, message)) = found.filter(|(kind, _)| !self.audit.allowed.contains(kind)) else {
                continue;
            };
            let legal = illegal.map(|(_, legal)| legal);
            findings.push(Finding {
                kind,
                place: Place { file: name.to_owned(), line },
                game: batch.first_game + index as u64,
                board: view.map(|view| view.cells.to_board()).or(legal.map(Moves::to_board)),
                message,
                ply: legal.map(|legal| legal.cells.len() + 1),
            });
        }
    }
}

impl Audit {
    /// A row's first kind of finding that is not allowed, and the reason. `field` gives a wanted column's text.
    fn first_finding<'a>(
        &self,
        view: View<'_>,
        field: impl Fn(usize) -> Cow<'a, [u8]>,
        meanings: &Meanings,
    ) -> Option<(FindingKind, String)> {
        let [label, played] =
            [self.label_slot, self.move_slot].map(|slot| slot.map(&field).unwrap_or_default());
        let assessment =
            self.assessor.assess(view, self.move_slot.map_or(Move::Unchecked, |_| Move::parse(&played)));
        let kind = FindingKind::of(assessment, !meanings.allows(&label, view.verdict))
            .find(|kind| !self.allowed.contains(kind))?;
        let analyser = &self.assessor.analyser;
        let message = match kind {
            FindingKind::Label => finding::why_wrong_label(&label, view.verdict, meanings),
            FindingKind::IllegalMove | FindingKind::WorseMove => {
                finding::why_wrong_move(view, &played, &self.assessor)
            }
            FindingKind::Unreachable | FindingKind::Invalid => {
                why_unreachable(&view.cells.to_board(), analyser.analyse(view), analyser.turns)
                    .unwrap_or_default()
            }
        };
        Some((kind, message))
    }
}

/// Passes on all but the invalid games, which the report has, and keeps each input's log for it.
struct Quiet<'a>(&'a dyn Observer, Mutex<Vec<(String, InputLog)>>);

impl Observer for Quiet<'_> {
    fn progress(&self, games: u64) {
        self.0.progress(games);
    }

    fn warning(&self, warning: Fault) {
        self.0.warning(warning);
    }

    fn invalid(&self, _fault: Fault) {}

    fn detected(&self, name: &str, description: &str) {
        self.0.detected(name, description);
    }

    fn ended(&self, name: &str, log: &InputLog) {
        self.0.ended(name, log);
        lock(&self.1).push((name.to_owned(), log.clone()));
    }
}
