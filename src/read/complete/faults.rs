//! What to say about bad Complete input, and the likely cause.

use super::word::Word;
use crate::error::Fault;
use crate::read::numbers::{CUT_SHORT_HINT, JOINED_HINT, fewer_games_than, integer};
use crate::text::quoted;

const NO_COUNT_HINT: &str =
    "the first word looks like cells; if the input has no count line, pass --no-count";

/// A message and its hint.
type Explained = (String, Option<&'static str>);

/// No one writes a count as `010` or `000110101`.
pub fn looks_like_cells(count: &Word) -> bool {
    count.text().len() > 1 && count.text()[0] == b'0' && count.cells().is_some()
}

pub fn bad_count(word: &Word) -> Explained {
    let found = quoted(word.text());
    match (word.cells(), integer(word.text())) {
        (Some(_), _) => {
            (format!("expected the number of games, found the cells {found}"), Some(NO_COUNT_HINT))
        }
        (None, Some(_)) => (format!("expected at most {} games, found {found}", u64::MAX), None),
        (None, None) => (format!("expected the number of games, found {found}"), None),
    }
}

pub fn bad_word(word: &Word, filled: usize) -> Explained {
    let expected = match filled {
        0 => "a cell (1 or 0), a row of 3 or a board of 9",
        3 | 6 => "a cell (1 or 0) or a row of 3",
        _ => "a cell (1 or 0)",
    };
    let text = word.text();
    let hint = if word.cells().is_some() {
        Some("a row or a board cannot start here; a cell before it is missing or extra")
    } else if text.starts_with("\u{feff}".as_bytes()) {
        Some(
            "a byte-order mark starts a file; pass files as separate arguments instead of joining them with `cat`",
        )
    } else if text.iter().all(|byte| b"10XxOo._-bB".contains(byte))
        && text.iter().any(|byte| b"._-bB".contains(byte))
    {
        Some(
            "a Complete board has no empty cells; for unfinished boards, use a table or the Scaleable format",
        )
    } else {
        None
    };
    (format!("expected {expected}, found {}", quoted(text)), hint)
}

pub fn cut_short(filled: usize, count: Option<&Word>) -> Explained {
    let count_completes_it =
        count.is_some_and(|count| count.cells().is_some() && (filled + count.text().len()).is_multiple_of(9));
    let hint = if count_completes_it {
        NO_COUNT_HINT
    } else {
        "the file may be cut short, or a cell is missing further up"
    };
    (format!("expected 9 cells, found the end of the input after {filled}"), Some(hint))
}

pub fn too_few(count: u64, count_word: &Word, found: u64) -> Explained {
    let count_is_a_board = count_word.text().len() == 9 && count_word.cells().is_some();
    (fewer_games_than(count, found), Some(if count_is_a_board { NO_COUNT_HINT } else { CUT_SHORT_HINT }))
}

/// What follows the games that the count promised.
#[derive(Clone)]
pub struct Surplus {
    fault: Fault,
    /// The cells in the input if the count is cells too, less whole games. `None` if it cannot be.
    cells: Option<usize>,
    words: usize,
}

impl Surplus {
    /// Far enough to tell a joined file of the puzzle's size from a missing count.
    const LOOK_AHEAD: usize = 100_000;

    pub fn new(fault: Fault, count: &Word) -> Self {
        Self { fault, cells: count.cells().map(|_| count.text().len()), words: 0 }
    }

    pub fn wants_more_after(&mut self, word: &Word) -> bool {
        self.words += 1;
        self.cells = self.cells.zip(word.cells()).map(|(cells, _)| cells + word.text().len());
        self.cells.is_some() && self.words < Self::LOOK_AHEAD
    }

    pub fn fault(&self, at_end_of_input: bool) -> Fault {
        let lacks_count = self.cells.is_some_and(|cells| !at_end_of_input || cells % 9 == 0);
        self.fault.clone().with_hint(if lacks_count { NO_COUNT_HINT } else { JOINED_HINT })
    }
}
