//! `--move`, `--tactics` and `--after-move`: is each move legal, and is it a good one? The illegal moves of
//! whole games are reported here too.

mod classes;
mod coder;
mod played;
mod reasons;
mod rivals;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::audit::check::{
    Check, CodeCounts, Coder, FindingKind, NamedCounts, Rival, Section, Setting, rows_where,
};
use crate::batch::{Analyser, Batch};
use crate::error::Error;
use crate::options::{NeededColumn, Notation};
use crate::rules::{Turns, Variant};
use crate::text::{file_name, grouped, listed, plural, quoted, share};
use classes::{MoveClass, Stance, Tactic, UNCLASSED};
use coder::MoveCoder;
use played::{MoveColumns, OPTION};

pub const ILLEGAL_MOVE: FindingKind = FindingKind { name: "illegal-move", title: "Illegal move" };
pub const MISSED_WIN: FindingKind = FindingKind { name: "missed-win", title: "Missed win" };
pub const MISSED_BLOCK: FindingKind = FindingKind { name: "missed-block", title: "Missed block" };
pub const WORSE_MOVE: FindingKind = FindingKind { name: "worse-move", title: "Worse move" };

#[derive(clap::Args)]
pub struct MoveOptions {
    /// The column of moves: cells' numbers, pairs, letters with numbers, or policies; or two columns, as in row,col
    #[arg(long = "move", value_name = "COLUMN")]
    played: Option<String>,

    /// Also find the moves that miss a win or a block, on any board
    #[arg(long)]
    tactics: bool,

    /// Each board was saved after its move, which is taken back to be checked
    #[arg(long, requires = "played")]
    after_move: bool,
}

impl MoveOptions {
    pub fn check(self, Setting { options, analyser }: Setting<'_>) -> Result<Option<Box<dyn Check>>, Error> {
        if self.tactics && self.played.is_none() {
            let hint = if options.reads_games() {
                "for whole games, pipe `xojudge positions` into `xojudge audit --move move --tactics`"
            } else {
                "name their column with --move"
            };
            return Err(Error::usage(format!("--tactics needs a move beside each board\nhint: {hint}")));
        }
        if self.played.is_none() && !options.reads_games() {
            return Ok(None);
        }
        Ok(Some(Box::new(MoveCheck {
            column: self.played,
            notation: options.notation,
            first_cell: options.first_cell,
            turns: analyser.turns,
            reads_games: options.reads_games(),
            checks_tactics: self.tactics,
            is_after_move: self.after_move,
            stances: Arc::new(OnceLock::from(analyser.table(Stance::of))),
            has_unsolved_boards: Arc::default(),
        })))
    }
}

#[derive(Clone)]
struct MoveCheck {
    /// What `--move` names. Whole games are checked without it.
    column: Option<String>,
    notation: Option<Notation>,
    first_cell: u8,
    turns: Turns,
    reads_games: bool,
    checks_tactics: bool,
    is_after_move: bool,
    /// By [`crate::batch::AnalysisId`], under the `turns`.
    stances: Arc<OnceLock<Vec<Stance>>>,
    /// Some input's game is not the one whose best moves are known.
    has_unsolved_boards: Arc<AtomicBool>,
}

impl Check for MoveCheck {
    fn column(&self) -> Option<NeededColumn> {
        Some(NeededColumn { option: OPTION, name: self.column.clone()?, holds_move: true })
    }

    fn start(&self, sample: &Batch<'_>, name: &str) -> Result<Box<dyn Coder + '_>, Error> {
        self.has_unsolved_boards.fetch_or(sample.variant() != Some(Variant::TIC_TAC_TOE), Relaxed);
        let Some(column) = &self.column else { return Ok(Box::new(MoveCoder::new(self, None))) };
        let (columns, place) =
            (self.columns(sample), format!("{} of {}", quoted(column.as_bytes()), file_name(name)));
        if let Some(first) = columns.first_if_no_move(sample) {
            let hint = match self.notation {
                Some(notation) => {
                    format!("with --notation {}, a move is {}", notation.name(), notation.noun())
                }
                None => format!(
                    "a move is a cell's number, a pair such as `1,1`, a letter and a number, or a list of {} numbers",
                    columns.spelling.side.pow(2)
                ),
            };
            return Err(Error::usage(format!(
                "expected moves in {place}, found none; the first is {first}\nhint: {hint}"
            )));
        } else if columns.spelling.notation.has_letters() && self.notation.is_none() {
            let (rows, legal) = (plural(sample.len as u64, "row"), self.legal_by_letters(sample)?);
            return Err(Error::usage(format!(
                "the moves in {place} are letters with numbers, which can be read in three ways\n\
                 hint: name one with --notation; of the first {rows}, the move is legal in {legal}"
            )));
        }
        Ok(Box::new(MoveCoder::new(self, Some(columns))))
    }

    fn kinds(&self, code: u8) -> Vec<FindingKind> {
        kinds(code)
    }

    fn section(&self, counts: &CodeCounts) -> Section {
        let classes = MoveClass::NAMED
            .into_iter()
            .filter(|&(_, class)| class != MoveClass::Absent || self.is_after_move);
        let classes = NamedCounts::of(counts, classes, |code, class| MoveClass::of_code(code) == Some(class));
        let mut section = Section {
            checked: vec!["legal-moves"],
            lines: vec![("moves", classes.line_with_shares())],
            json: [("moves".into(), classes.json())].into_iter().collect(),
            ..Section::default()
        };
        let unclassed = counts[usize::from(UNCLASSED)];
        let rows = || format!("the moves of {}", plural(unclassed, "invalid or unreachable row"));
        section.left.extend((unclassed > 0).then(rows));
        if self.column.is_some() {
            self.add_quality(&mut section, counts);
        } else {
            let left = "how good the moves are (pipe `xojudge positions` into `audit --move move --tactics`)";
            section.left.push(left.into());
        }
        if unclassed == counts.iter().sum::<u64>() {
            section.checked.clear();
        }
        section
    }

    fn rivals(&self) -> Vec<Rival> {
        if self.column.is_some() { rivals::of(self) } else { Vec::new() }
    }
}

impl MoveCheck {
    fn columns(&self, sample: &Batch<'_>) -> MoveColumns {
        MoveColumns::choose(sample, self.notation, self.first_cell)
    }

    fn stances(&self) -> &[Stance] {
        self.stances.get_or_init(|| Analyser::new(self.turns).table(Stance::of))
    }

    /// Says what was checked beyond whether the moves are legal.
    fn add_quality(&self, section: &mut Section, counts: &CodeCounts) {
        if self.has_unsolved_boards.load(Relaxed) {
            section.left.push("best moves, which are known only on 3×3 boards with three in a line".into());
        } else {
            section.checked.push("best-moves");
        }
        if self.checks_tactics {
            add_tactics(section, counts);
        } else {
            section.left.push("missed wins and blocks (--tactics)".into());
        }
    }

    /// How many sampled moves are legal under each notation that has letters.
    fn legal_by_letters(&self, sample: &Batch<'_>) -> Result<String, Error> {
        let (mut ids, mut codes, mut counts) = (Vec::new(), vec![0; sample.len], Vec::new());
        sample.analysis_ids(&mut Vec::new(), &mut ids);
        for &(name, notation) in Notation::NAMED.iter().filter(|(_, notation)| notation.has_letters()) {
            let other = Self { notation: Some(notation), ..self.clone() };
            MoveCoder::new(&other, Some(other.columns(sample))).code(sample, &ids, &mut codes)?;
            let legal =
                codes.iter().filter(|&&code| MoveClass::of_code(code).is_some_and(MoveClass::is_legal));
            counts.push(format!("{} with {name}", grouped(legal.count() as u64)));
        }
        Ok(listed(&counts, "and"))
    }
}

fn kinds(code: u8) -> Vec<FindingKind> {
    let of_class = match MoveClass::of_code(code) {
        Some(MoveClass::Worse) => Some(WORSE_MOVE),
        class => class.filter(|&class| !class.is_legal() && class != MoveClass::None).map(|_| ILLEGAL_MOVE),
    };
    let of_tactic = match Tactic::of_code(code) {
        Some(Tactic::MissedWin) => Some(MISSED_WIN),
        Some(Tactic::MissedBlock) => Some(MISSED_BLOCK),
        Some(Tactic::Win | Tactic::Block) | None => None,
    };
    of_class.into_iter().chain(of_tactic).collect()
}

fn add_tactics(section: &mut Section, counts: &CodeCounts) {
    let [won, missed_wins, blocked, missed_blocks] =
        Tactic::ALL.map(|tactic| rows_where(counts, |code| Tactic::of_code(code) == Some(tactic)));
    let legal = rows_where(counts, |code| MoveClass::of_code(code).is_some_and(MoveClass::is_legal));
    let (wins, blocks, blunders) = (won + missed_wins, blocked + missed_blocks, missed_wins + missed_blocks);
    let missed = |count: u64, chances: u64, noun: &str| match chances {
        0 => format!("no {noun} to make"),
        _ => format!("{} of {} missed ({})", grouped(count), plural(chances, noun), share(count, chances)),
    };
    let named = NamedCounts(vec![
        ("wins", wins),
        ("missed-win", missed_wins),
        ("blocks", blocks),
        ("missed-block", missed_blocks),
    ]);
    section.checked.push("tactics");
    section.json.insert("tactics".into(), named.json());
    section.lines.extend([
        (
            "tactics",
            format!("{}, {}", missed(missed_wins, wins, "win"), missed(missed_blocks, blocks, "block")),
        ),
        (
            "blunders",
            format!("{} of {} ({})", grouped(blunders), plural(legal, "legal move"), share(blunders, legal)),
        ),
    ]);
}
