//! `--value`: is a column the result of perfect play?

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use crate::audit::check::{
    Check, CodeCounts, Coder, FindingKind, NamedCounts, Reason, Rival, Section, Setting, ShownRow, shown,
};
use crate::audit::memo::ColumnMemo;
use crate::batch::{AnalysisId, Batch};
use crate::error::Error;
use crate::options::NeededColumn;
use crate::rules::{Analysis, Player, Turns, Verdict};
use crate::text::plural;

pub const VALUE: FindingKind = FindingKind { name: "value", title: "Wrong value" };

const OPTION: &str = "--value";

const RIGHT: u8 = 0;
const WRONG: u8 = 1;
const UNCHECKED: u8 = 2;

#[derive(clap::Args)]
pub struct ValueOptions {
    /// The column of values, held to perfect play: a number by its sign, win, draw, loss, or a verdict's name
    #[arg(long, value_name = "COLUMN")]
    value: Option<String>,

    /// Whose win is a positive value [default: x]
    #[arg(long, value_name = "PLAYER", requires = "value", ignore_case = true, value_enum)]
    value_for: Option<Viewpoint>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Viewpoint {
    X,
    O,
    Mover,
}

impl Viewpoint {
    const ALL: [Self; 3] = [Self::X, Self::O, Self::Mover];

    fn name(self) -> &'static str {
        ["x", "o", "mover"][self as usize]
    }

    fn player(self, mover: Player) -> Player {
        [Player::X, Player::O, mover][self as usize]
    }
}

impl ValueOptions {
    pub fn is_given(&self) -> bool {
        self.value.is_some()
    }

    pub fn check(self, Setting { analyser, .. }: Setting<'_>) -> Option<Box<dyn Check>> {
        let (column, viewpoint) = (self.value?, self.value_for.unwrap_or(Viewpoint::X));
        let place = |truth: Truth| TRUTHS.iter().position(|&other| other == truth);
        let truths = analyser
            .table(|analysis| analysis.and_then(truth).and_then(place).map_or(UNKNOWN, |place| place as u8));
        Some(Box::new(Values { column, viewpoint, turns: analyser.turns, truths }))
    }
}

/// The result of perfect play, and who is to move.
type Truth = (Verdict, Player);

const TRUTHS: [Truth; 6] = {
    use {Player::*, Verdict::*};
    [(XWins, X), (XWins, O), (OWins, X), (OWins, O), (Draw, X), (Draw, O)]
};

const UNKNOWN: u8 = TRUTHS.len() as u8;

fn truth(analysis: Analysis) -> Option<Truth> {
    let is_finished = analysis.is_reachable() && analysis.verdict != Verdict::NotOver;
    let result = analysis.value.or(is_finished.then_some(analysis.verdict))?;
    // The winner moved last. In a draw it does not matter who did.
    Some((result, analysis.to_move.or(Player::winner(result).map(Player::other)).unwrap_or(Player::X)))
}

/// What a value says.
#[derive(Clone, Copy)]
pub enum Outlook {
    Named(Verdict),
    Signed(Ordering),
}

impl Outlook {
    const WORDS: [(&str, Self); 6] = [
        ("x-wins", Self::Named(Verdict::XWins)),
        ("o-wins", Self::Named(Verdict::OWins)),
        ("win", Self::Signed(Ordering::Greater)),
        ("draw", Self::Signed(Ordering::Equal)),
        ("loss", Self::Signed(Ordering::Less)),
        ("lose", Self::Signed(Ordering::Less)),
    ];

    pub fn parse(text: &[u8]) -> Option<Self> {
        let text = text.trim_ascii();
        let word = || Self::WORDS.iter().find(|(word, _)| word.as_bytes().eq_ignore_ascii_case(text));
        sign(text).map(Self::Signed).or_else(|| Some(word()?.1))
    }

    /// The result that it stands for, where a win of `player` is positive.
    fn result(self, player: Player) -> Verdict {
        match self {
            Self::Named(result) => result,
            Self::Signed(sign) => {
                [player.other().wins(), Verdict::Draw, player.wins()][(sign as i8 + 1) as usize]
            }
        }
    }
}

/// Only the sign counts, so a spreadsheet's decimal comma and minus sign leave no doubt.
fn sign(number: &[u8]) -> Option<Ordering> {
    let negative = number.strip_prefix(b"-").or_else(|| number.strip_prefix("−".as_bytes()));
    let digits = negative.unwrap_or(number);
    let count = |is: fn(&u8) -> bool| digits.iter().filter(|byte| is(byte)).count();
    let (figures, points) = (count(u8::is_ascii_digit), count(|byte| matches!(byte, b'.' | b',')));
    if figures == 0 || points > 1 || figures + points < digits.len() {
        return str::from_utf8(number).ok()?.parse::<f64>().ok()?.partial_cmp(&0.0);
    }
    let size = figures.cmp(&count(|&byte| byte == b'0'));
    Some(if negative.is_some() { size.reverse() } else { size })
}

#[derive(Clone)]
struct Values {
    column: String,
    viewpoint: Viewpoint,
    turns: Turns,
    /// By [`AnalysisId`]: a place in [`TRUTHS`], or [`UNKNOWN`].
    truths: Vec<u8>,
}

impl Check for Values {
    fn column(&self) -> Option<NeededColumn> {
        Some(NeededColumn { option: OPTION, name: self.column.clone(), holds_move: false })
    }

    fn start(&self, sample: &Batch<'_>, _name: &str) -> Result<Box<dyn Coder + '_>, Error> {
        Ok(Box::new(ValueCoder { check: self, memo: ColumnMemo::new(sample.slots(OPTION)[0]) }))
    }

    fn kinds(&self, code: u8) -> Vec<FindingKind> {
        (code == WRONG).then_some(VALUE).into_iter().collect()
    }

    fn section(&self, counts: &CodeCounts) -> Section {
        let names = [("right", RIGHT), ("wrong", WRONG), ("unchecked", UNCHECKED)];
        let named = NamedCounts::of(counts, names, |code, each| code == each);
        let [right, wrong, unchecked] = [RIGHT, WRONG, UNCHECKED].map(|code| counts[usize::from(code)]);
        let why = "the truth is known only for reachable boards that are 3×3 or finished";
        Section {
            checked: Vec::from_iter((right + wrong > 0).then_some("values")),
            left: Vec::from_iter((unchecked > 0).then(|| format!("{}: {why}", plural(unchecked, "value")))),
            lines: vec![("values", named.line_with_shares())],
            json: [("values".into(), named.json())].into_iter().collect(),
            ..Section::default()
        }
    }

    fn rivals(&self) -> Vec<Rival> {
        let rival = |viewpoint: Viewpoint| {
            let whose = ["X", "O", "the player to move"][viewpoint as usize];
            Rival {
                check: Box::new(Self { viewpoint, ..self.clone() }),
                claim: format!(
                    "every value is right if a win of {whose} is positive; pass --value-for {}",
                    viewpoint.name()
                ),
                is_idle: Box::new(|_| false),
                bears_out: |code| (code != UNCHECKED).then_some(code == RIGHT),
            }
        };
        Viewpoint::ALL.into_iter().filter(|&viewpoint| viewpoint != self.viewpoint).map(rival).collect()
    }
}

struct ValueCoder<'a> {
    check: &'a Values,
    /// A bit for each of the [`TRUTHS`] under which a text is wrong.
    memo: ColumnMemo,
}

impl Coder for ValueCoder<'_> {
    fn code(&mut self, batch: &Batch<'_>, ids: &[AnalysisId], codes: &mut [u8]) -> Result<(), Error> {
        let Values { viewpoint, truths, .. } = self.check;
        let wrong_under = self.memo.read(batch, &mut |text| {
            let outlook = Outlook::parse(text);
            let meanings = [Player::X, Player::O].map(|mover| Some(outlook?.result(viewpoint.player(mover))));
            let is_wrong = TRUTHS.map(|(result, mover)| meanings[mover as usize] != Some(result));
            is_wrong.iter().rev().fold(0, |bits, &is_wrong| bits << 1 | u32::from(is_wrong))
        });
        for ((code, id), wrong_under) in codes.iter_mut().zip(ids).zip(wrong_under) {
            let truth = truths[id.index()];
            *code = select_unpredictable(truth == UNKNOWN, UNCHECKED, (*wrong_under >> truth) as u8 & WRONG);
        }
        Ok(())
    }

    fn explain(&self, &ShownRow { batch, index, .. }: &ShownRow<'_>, _kind: FindingKind) -> Reason {
        let analysis =
            batch.view(index).map(|view| view.variant.analyse(&view.cells.to_board(), self.check.turns));
        let Some((analysis, (result, mover))) = analysis.zip(analysis.and_then(truth)) else {
            return Reason::default();
        };
        let said =
            |result| Player::winner(result).map_or("a draw".into(), |winner| format!("a win for {winner}"));
        let text = batch.field(index, self.memo.slot);
        let meant =
            match Outlook::parse(&text).map(|outlook| outlook.result(self.check.viewpoint.player(mover))) {
                Some(meant) => format!(", which means {}", said(meant)),
                None if text.is_empty() => String::new(),
                None => ", which is neither a number nor a result such as win".into(),
            };
        let start = analysis
            .to_move
            .map_or("The game is".into(), |mover| format!("With {mover} to move, perfect play gives"));
        format!("{start} {}, but the value is {}{meant}", said(result), shown(&text)).into()
    }
}
