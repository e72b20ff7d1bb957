//! Looks for one explanation that fits every wrong answer.

use super::boundary::is_verdict;
use super::compare::{is_same, trimmed_lines};
use crate::batch::Game;
use crate::options::InputFormat;
use crate::rules::complete::{self, Rules};
use crate::rules::{Cell, Direction, Puzzle};

#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    Missing,
    Blank,
    Whitespace,
    LetterCase,
    Apostrophe,
    CaseOrApostrophe,
    VerdictOnly,
    LineAtTop,
    OtherRules(Rules),
    Swapped,
    WinsAlong(Direction),
}

/// Fewer wrong wins than this often share a direction by chance, and one always does.
const TELLING_WINS: u64 = 3;

#[derive(Default)]
pub struct Patterns {
    /// Those that fit every wrong answer so far, the most telling first.
    fitting: Option<Vec<Pattern>>,
    answers: u64,
}

impl Patterns {
    /// `before` is the right answer to the game before, and is empty for the first.
    pub fn add(&mut self, game: &Game, [before, expected]: [&[u8]; 2], actual: &[u8], rules: Rules) {
        use Pattern::*;
        let all = || {
            let patterns = [
                Missing,
                Blank,
                Whitespace,
                LetterCase,
                Apostrophe,
                CaseOrApostrophe,
                VerdictOnly,
                OtherRules(rules.other()),
                Swapped,
            ];
            // The line at the top is the first game's answer, so that must be the first wrong one.
            let is_stray = before.is_empty()
                && game.puzzle() == Puzzle::Complete
                && !is_verdict(actual, Puzzle::Complete);
            is_stray
                .then_some(LineAtTop)
                .into_iter()
                .chain(patterns)
                .chain(Direction::ALL.map(WinsAlong))
                .collect()
        };
        self.answers += 1;
        // No pattern explains a flood, and each would copy all of it to find that out.
        let is_flood = actual.len() > 4 * expected.len() + 1024;
        self.fitting
            .get_or_insert_with(all)
            .retain(|pattern| !is_flood && pattern.fits(game, [before, expected], actual));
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

    pub fn describe(&self) -> Option<String> {
        Some(match *self.fitting.as_ref()?.first()? {
            Pattern::Missing => "every wrong answer is missing: the output stops early".into(),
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
            Pattern::WinsAlong(_) if self.answers < TELLING_WINS => return None,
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
    fn fits(self, game: &Game, [before, expected]: [&[u8]; 2], actual: &[u8]) -> bool {
        let is_same_after = |change: fn(&[u8]) -> Vec<u8>| is_same(&change(expected), &change(actual), false);
        match self {
            Self::Missing => actual.is_empty(),
            Self::Blank => actual.trim_ascii().is_empty(),
            Self::VerdictOnly => {
                game.format == InputFormat::Scaleable
                    && is_same(game.expected(true).as_bytes(), actual, false)
            }
            Self::LineAtTop => before.is_empty() || is_same(before, actual, false),
            // Junk says nothing about directions.
            Self::WinsAlong(_)
                if !trimmed_lines(actual).last().is_some_and(|line| is_verdict(line, game.puzzle())) =>
            {
                false
            }
            Self::Whitespace => {
                is_same(expected, actual.strip_prefix("\u{feff}".as_bytes()).unwrap_or(actual), false)
            }
            Self::LetterCase => is_same_after(<[u8]>::to_ascii_lowercase),
            Self::Apostrophe => is_same_after(without_apostrophes),
            Self::CaseOrApostrophe => is_same_after(|text| without_apostrophes(text).to_ascii_lowercase()),
            Self::OtherRules(rules) => {
                let other_answer =
                    || complete::verdict(complete::pack(&game.board), rules).line(Puzzle::Complete);
                game.puzzle() == Puzzle::Complete && is_same(other_answer().as_bytes(), actual, false)
            }
            Self::Swapped => {
                let (right, given) =
                    (trimmed_lines(expected).last().unwrap_or_default(), trimmed_lines(actual).last());
                let swapped = [(&b"X Wins"[..], &b"O Wins"[..]), (b"The winner is X.", b"The winner is O.")];
                let names_loser = swapped
                    .iter()
                    .any(|&(x, o)| (right, given) == (x, Some(o)) || (right, given) == (o, Some(x)));
                let swap = |&byte: &u8| {
                    if byte == b'X' {
                        b'O'
                    } else if byte == b'O' {
                        b'X'
                    } else {
                        byte
                    }
                };
                names_loser || is_same(&expected.iter().map(swap).collect::<Vec<_>>(), actual, false)
            }
            Self::WinsAlong(direction) if game.puzzle() == Puzzle::Complete => [Cell::X, Cell::O]
                .iter()
                .any(|&player| game.board.paths(player, 3).any(|path| path.direction == direction)),
            Self::WinsAlong(direction) => game.outcome.path.is_some_and(|path| path.direction == direction),
        }
    }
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
