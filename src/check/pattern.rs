//! Looks for one explanation that fits every wrong answer.

use super::answers::Answer;
use super::boundary::shows;
use super::compare::{is_like_row, is_same, trimmed_lines};
use super::form::Form;
use crate::batch::Game;
use crate::rules::complete::{self, Rules};
use crate::rules::{Cell, Direction, Player, Puzzle, Verdict};

#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    StrayLines,
    LineAtTop,
    Whitespace,
    CutOff,
    Blank,
    LetterCase,
    Apostrophe,
    CaseOrApostrophe,
    VerdictOnly,
    /// The right verdict, in this form.
    OtherForm(Form),
    OtherRules(Rules),
    OverlinesWin(bool),
    Swapped,
    DrawBeforeWin,
    SeveralLines,
    WinsAlong(Direction),
}

/// Fewer wrong games than this often have something in common by chance, and one always has.
const TELLING_GAMES: u64 = 3;

pub struct WrongAnswer<'a> {
    pub game: &'a Game,
    pub form: Form,
    /// The verdict on the game before, unless this is the first.
    pub before: Option<Verdict>,
    pub expected: &'a [u8],
    pub actual: Answer<'a>,
}

#[derive(Default)]
pub struct Patterns {
    /// Those that fit every wrong answer so far, the most telling first.
    fitting: Option<Vec<Pattern>>,
    answers: u64,
}

impl Patterns {
    pub fn add(&mut self, wrong: &WrongAnswer<'_>, rules: Rules) {
        self.answers += 1;
        // No pattern explains a flood, and each would copy all of it to find that out.
        let is_flood = wrong.actual.text.len() > 4 * wrong.expected.len() + 1024;
        self.fitting
            .get_or_insert_with(|| Pattern::candidates(wrong, rules))
            .retain(|pattern| !is_flood && pattern.fits(wrong));
    }

    /// Takes note of how the output ended.
    pub fn finish(&mut self, has_extra_output: bool) {
        self.fitting
            .iter_mut()
            .for_each(|fitting| fitting.retain(|&pattern| has_extra_output || pattern != Pattern::LineAtTop));
    }

    pub fn merge(&mut self, other: Self) {
        self.answers += other.answers;
        match (&mut self.fitting, other.fitting) {
            (Some(own), Some(other)) => own.retain(|pattern| other.contains(pattern)),
            (own @ None, other) => *own = other,
            (_, None) => {}
        }
    }

    /// For a failure that has no answer to explain.
    pub fn none_fits() -> Self {
        Self { fitting: Some(Vec::new()), answers: 0 }
    }

    /// For a whole run whose verdicts are all right, if its other lines are left out.
    pub fn stray_lines() -> Self {
        Self { fitting: Some(vec![Pattern::StrayLines]), answers: 0 }
    }

    pub fn describe(&self) -> Option<String> {
        Some(match *self.fitting.as_ref()?.first()? {
            Pattern::CutOff => "every wrong answer is missing or cut short: the output stops early".into(),
            Pattern::StrayLines => {
                "every verdict is right, but other lines stand among them; print those to standard error".into()
            }
            Pattern::Blank => "every wrong answer is blank or missing".into(),
            Pattern::VerdictOnly => {
                "every wrong answer is the right verdict without its board; --verdict-only accepts that"
                    .into()
            }
            Pattern::LineAtTop => {
                "there is one line too many at the top, so every later answer is one line late".into()
            }
            Pattern::Whitespace => {
                "only line ends or trailing spaces differ, which --exact does not allow".into()
            }
            Pattern::LetterCase => "only letter case differs".into(),
            Pattern::Apostrophe => {
                "only the apostrophe differs: the judge writes a plain ' in \"isn't\"".into()
            }
            Pattern::CaseOrApostrophe => "only letter case or an apostrophe differs".into(),
            Pattern::OtherRules(rules) => {
                format!("every wrong answer would be right under --rules {}", rules.name())
            }
            Pattern::Swapped => "X and O are swapped in every wrong answer".into(),
            Pattern::OtherForm(Form::Name) => {
                "every wrong answer is the right verdict's name, in place of the judge's line".into()
            }
            Pattern::OtherForm(_) => {
                "every wrong answer is right, but in the puzzle's words: print x-wins, o-wins, draw or not-over".into()
            }
            Pattern::OverlinesWin(true) => {
                "every wrong answer lets an overline win, as it does without --no-overlines".into()
            }
            Pattern::OverlinesWin(false) => {
                "every wrong answer would be right under --no-overlines: only an exact run wins".into()
            }
            _ if self.answers < TELLING_GAMES => return None,
            Pattern::DrawBeforeWin => "every wrong answer is a draw, for a win that fills the board".into(),
            Pattern::SeveralLines => "every wrong game has two lines or more, or an overline".into(),
            Pattern::WinsAlong(direction) => {
                format!(
                    "every wrong game has a line in one direction: {} ({})",
                    direction.name(),
                    char::from(direction.mark())
                )
            }
        })
    }
}

impl Pattern {
    /// Those that are worth trying after the `first` wrong answer, the most telling first.
    fn candidates(first: &WrongAnswer<'_>, rules: Rules) -> Vec<Self> {
        use Pattern::*;
        // The line at the top is the first game's answer, so that must be the first wrong one.
        let is_stray = first.before.is_none()
            && matches!(first.form, Form::Line | Form::Name)
            && first.given().is_none();
        let others = [
            Whitespace,
            CutOff,
            Blank,
            LetterCase,
            Apostrophe,
            CaseOrApostrophe,
            VerdictOnly,
            OtherForm(if first.form == Form::Name { Form::Line } else { Form::Name }),
            OtherRules(rules.other()),
            OverlinesWin(!first.game.variant.overlines_win()),
            Swapped,
            DrawBeforeWin,
            SeveralLines,
        ];
        is_stray.then_some(LineAtTop).into_iter().chain(others).chain(Direction::ALL.map(WinsAlong)).collect()
    }

    fn fits(self, wrong: &WrongAnswer<'_>) -> bool {
        let (&WrongAnswer { game, expected, .. }, actual) = (wrong, wrong.actual.text);
        let is_same_after = |change: fn(&[u8]) -> Vec<u8>| is_same(&change(expected), &change(actual), false);
        let is_complete = game.puzzle() == Puzzle::Complete;
        match self {
            // No one answer shows it.
            Self::StrayLines => false,
            Self::LineAtTop => wrong.before.is_none() || wrong.given() == wrong.before,
            Self::Whitespace => {
                is_same(expected, actual.strip_prefix("\u{feff}".as_bytes()).unwrap_or(actual), false)
            }
            Self::CutOff => wrong.actual.ends_output && is_start_of(expected, actual, game),
            Self::Blank => actual.trim_ascii().is_empty(),
            Self::LetterCase => is_same_after(<[u8]>::to_ascii_lowercase),
            Self::Apostrophe => is_same_after(without_apostrophes),
            Self::CaseOrApostrophe => is_same_after(|text| without_apostrophes(text).to_ascii_lowercase()),
            Self::VerdictOnly => wrong.form == Form::Board && wrong.is_right_as(Form::Verdict),
            Self::OtherForm(form) => wrong.is_right_as(form),
            Self::OtherRules(rules) => {
                is_complete && wrong.given() == Some(complete::verdict(complete::pack(&game.board), rules))
            }
            Self::OverlinesWin(win) => {
                let other = || game.variant.with_overlines(win).judge(&game.board).verdict;
                // Under the other rule both players may have won, and then either winner is as good.
                let is_other = |given| {
                    given == other() || other() == Verdict::Invalid && Player::winner(given).is_some()
                };
                game.format.is_dataset() && wrong.given_wrongly().is_some_and(is_other)
            }
            Self::Swapped => {
                let loser = Player::winner(game.outcome.verdict).map(|winner| winner.other().wins());
                loser.is_some() && wrong.given() == loser
                    || is_same(&with_players_swapped(expected), actual, false)
            }
            Self::DrawBeforeWin => {
                wrong.given_wrongly() == Some(Verdict::Draw) && !game.board.cells().contains(&Cell::Empty)
            }
            // Junk says nothing about lines.
            Self::SeveralLines | Self::WinsAlong(_) if wrong.given().is_none() => false,
            Self::SeveralLines => !is_complete && game.has_several_lines(),
            Self::WinsAlong(direction) if is_complete => [Cell::X, Cell::O]
                .iter()
                .any(|&player| game.board.paths(player, 3).any(|path| path.direction == direction)),
            Self::WinsAlong(direction) => game.outcome.path.is_some_and(|path| path.direction == direction),
        }
    }
}

impl WrongAnswer<'_> {
    /// The verdict that the answer's last line states.
    fn given(&self) -> Option<Verdict> {
        self.form.verdict_in(trimmed_lines(self.actual.text).last()?, self.game.puzzle())
    }

    /// The same, unless it is the right one.
    fn given_wrongly(&self) -> Option<Verdict> {
        self.given().filter(|&given| given != self.game.outcome.verdict)
    }

    fn is_right_as(&self, form: Form) -> bool {
        is_same(form.answer(self.game).as_bytes(), self.actual.text, false)
    }
}

/// Whether `actual` is a right answer that has lost its end, whatever its line ends and whichever path it marks.
fn is_start_of(expected: &[u8], actual: &[u8], game: &Game) -> bool {
    // UTF-16 that is cut inside a character ends in this one.
    let actual = actual.strip_suffix("\u{fffd}".as_bytes()).unwrap_or(actual);
    let mut right = trimmed_lines(expected);
    actual.split_inclusive(|&byte| byte == b'\n').all(|line| {
        let (given, right) = (line.trim_ascii_end(), right.next().unwrap_or_default());
        let right = if line.ends_with(b"\n") { right } else { &right[..given.len().min(right.len())] };
        given == right || is_like_row(right) && shows(given, right) && game.has_several_lines()
    }) && (right.next().is_some() || !actual.ends_with(b"\n"))
}

fn with_players_swapped(text: &[u8]) -> Vec<u8> {
    let swap = |&byte: &u8| match byte {
        b'X' => b'O',
        b'O' => b'X',
        other => other,
    };
    text.iter().map(swap).collect()
}

/// Curly ones are outside ASCII in every encoding.
fn without_apostrophes(text: &[u8]) -> Vec<u8> {
    let Some(start) = text.windows(3).position(|word| word.eq_ignore_ascii_case(b"isn")) else {
        return text.to_vec();
    };
    let (before, after) = text.split_at(start + 3);
    let apostrophe = after.iter().take_while(|byte| !byte.is_ascii() || b"'`".contains(byte)).count();
    [before, &after[apostrophe..]].concat()
}
