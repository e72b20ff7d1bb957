//! The forms that an answer can take.

use crate::batch::Game;
use crate::rules::{Puzzle, Verdict};

/// What an answer is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// The judge's one line for a Complete game or a dataset's board, such as `X Wins`.
    Line,
    /// The verdict's name, such as `x-wins`.
    Name,
    /// A Scaleable board and its verdict.
    Board,
    /// The judge's last line for a Scaleable game, under `--verdict-only`. Stray lines before it belong to it.
    Verdict,
}

impl Form {
    /// The right answer, with its line ends.
    pub fn answer(self, game: &Game) -> String {
        match self {
            Self::Board => game.answer(),
            Self::Line | Self::Name | Self::Verdict => {
                [self.spell(game.outcome.verdict, game.puzzle()), "\n"].concat()
            }
        }
    }

    /// The line that states a verdict, less its end.
    pub fn spell(self, verdict: Verdict, puzzle: Puzzle) -> &'static str {
        if self == Self::Name { verdict.name() } else { verdict.line(puzzle).trim_ascii_end() }
    }

    /// The verdict that `line` states, whatever whitespace is round it.
    pub fn verdict_in(self, line: &[u8], puzzle: Puzzle) -> Option<Verdict> {
        verdicts(puzzle)
            .into_iter()
            .find(|&verdict| self.spell(verdict, puzzle).as_bytes() == line.trim_ascii())
    }

    /// The form that a wrong answer to a dataset was meant to have, if it shows: `X_WINS` and `dra` are like names.
    pub fn meant_by(answer: &[u8]) -> Option<Self> {
        let given = String::from_utf8_lossy(answer.trim_ascii()).to_lowercase().replace('_', "-");
        let is_meant = |form: &Self| {
            let spellings = verdicts(Puzzle::Scaleable).map(|verdict| form.spell(verdict, Puzzle::Scaleable));
            !given.is_empty() && spellings.iter().any(|spelling| spelling.to_lowercase().starts_with(&given))
        };
        [Self::Line, Self::Name].into_iter().find(is_meant)
    }
}

/// Those that a valid game can have.
fn verdicts(puzzle: Puzzle) -> [Verdict; 4] {
    match puzzle {
        Puzzle::Complete => [Verdict::XWins, Verdict::OWins, Verdict::BothWin, Verdict::NoOneWins],
        Puzzle::Scaleable => [Verdict::XWins, Verdict::OWins, Verdict::Draw, Verdict::NotOver],
    }
}
