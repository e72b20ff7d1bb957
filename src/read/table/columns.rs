//! Finds a table's separator and the columns that hold its boards.

use std::collections::BTreeMap;
use std::ops::Range;

use super::alphabet::{self, Alphabet};
use super::fields::Separator;
use super::sample::Sample;
use crate::error::Fault;
use crate::rules::MAX_SIDE;

/// Columns past these are not looked at: room for the largest board and some others.
const MAX_COLUMNS: usize = MAX_SIDE * MAX_SIDE + MAX_FIELD_COLUMNS;
const MAX_FIELD_COLUMNS: usize = 4096;

#[derive(Clone)]
pub struct Window {
    pub columns: Range<usize>,
    pub side: usize,
}

pub fn side_for(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|side| side * side == cells && (3..=MAX_SIDE).contains(side))
}

/// The first separator that yields boards, and their place. An error if that place is ambiguous.
pub fn find(
    sample: &Sample<'_, '_>,
    alphabet: &Alphabet,
    named: Option<&Range<usize>>,
) -> Result<Option<(Separator, Window)>, Fault> {
    for separator in Separator::ALL {
        let applies = match separator {
            Separator::Byte(byte) => sample.rows().any(|row| row.contains(&byte)),
            // 25 cells with spaces between them are not a 7×7 board.
            Separator::None => !sample.rows().any(is_spaced_out),
            Separator::Spaces => true,
        };
        if !applies {
            continue;
        }
        let votes = Votes::count(sample, alphabet, separator);
        let place = match named {
            Some(columns) => votes.confirm(columns),
            None => votes.choose().map_err(|found| {
                sample.fault(format!("expected one place for the board, found {found}")).with_hint(
                    "name the board's columns, as in --columns 2-10, or its one column, as in --columns 2",
                )
            })?,
        };
        if let Some(place) = place {
            return Ok(Some((separator, place)));
        }
    }
    Ok(None)
}

fn is_spaced_out(row: &[u8]) -> bool {
    row.len() > 16
        && row.len() % 2 == 1
        && row.iter().enumerate().all(|(at, &byte)| (byte == b' ') == (at % 2 == 1))
}

/// In how many rows something was found, and whether it ever held more than blanks.
#[derive(Clone, Copy, Default)]
struct Vote {
    rows: u16,
    is_written: bool,
}

impl Vote {
    fn add(&mut self, is_written: bool) {
        self.rows += 1;
        self.is_written |= is_written;
    }
}

struct Votes {
    rows: usize,
    /// For a cell in each column.
    cells: Vec<Vote>,
    /// For a whole board, by its column and side.
    boards: BTreeMap<(usize, usize), Vote>,
}

impl Votes {
    fn count(sample: &Sample<'_, '_>, alphabet: &Alphabet, separator: Separator) -> Self {
        let mut votes = Self { rows: sample.len(), cells: Vec::new(), boards: BTreeMap::new() };
        for row in sample.rows() {
            for (column, field) in separator.split(row).take(MAX_COLUMNS).enumerate() {
                if column == votes.cells.len() {
                    votes.cells.push(Vote::default());
                }
                if let Some(symbol) = alphabet.symbol(field.text) {
                    votes.cells[column].add(symbol.is_written);
                }
                let board = || {
                    whole_board(field.text, alphabet)
                        .or_else(|| whole_board(field.text.trim_ascii(), alphabet))
                };
                if let Some((side, is_written)) =
                    (column < MAX_FIELD_COLUMNS && field.text.len() >= 9).then(board).flatten()
                {
                    votes.boards.entry((column, side)).or_default().add(is_written);
                }
            }
        }
        votes
    }

    fn is_usual(&self, vote: Vote) -> bool {
        2 * usize::from(vote.rows) >= self.rows
    }

    /// Named columns need only hold a board somewhere.
    fn confirm(&self, columns: &Range<usize>) -> Option<Window> {
        let side = if columns.len() == 1 {
            let boards = self.boards.range((columns.start, 0)..(columns.end, 0));
            boards.rev().max_by_key(|(_, vote)| vote.rows)?.0.1
        } else {
            let cells = self.cells.get(columns.clone())?;
            side_for(cells.len())
                .filter(|_| 2 * cells.iter().filter(|vote| vote.rows > 0).count() > cells.len())?
        };
        Some(Window { columns: columns.clone(), side })
    }

    /// The one place where the board can be, or a description of the several.
    fn choose(&self) -> Result<Option<Window>, String> {
        let mut places: Vec<Window> = Vec::new();
        for (&(column, side), _) in
            self.boards.iter().filter(|&(_, &vote)| self.is_usual(vote) && vote.is_written)
        {
            // Of two sizes in one column, each in half of the rows, the larger boards are invalid.
            if places.last().is_none_or(|place| place.columns.start != column) {
                places.push(Window { columns: column..column + 1, side });
            }
        }
        let mut start = 0;
        for run in self.cells.chunk_by(|&left, &right| self.is_usual(left) == self.is_usual(right)) {
            if run.len() >= 9 && self.is_usual(run[0]) && run.iter().any(|vote| vote.is_written) {
                let ambiguous = || {
                    format!("{} adjacent columns of cells, {} to {}", run.len(), start + 1, start + run.len())
                };
                let Window { columns, side } = board_in(run).ok_or_else(ambiguous)?;
                places.push(Window { columns: start + columns.start..start + columns.end, side });
            }
            start += run.len();
        }
        match &places[..] {
            [first, second, ..] => Err(format!(
                "boards that start in columns {} and {}",
                first.columns.start + 1,
                second.columns.start + 1
            )),
            _ => Ok(places.pop()),
        }
    }
}

/// The side of the board that `text` is, and whether any of its cells is written.
fn whole_board(text: &[u8], alphabet: &Alphabet) -> Option<(usize, bool)> {
    let (cells, is_written) =
        alphabet::characters(text).try_fold((0, false), |(cells, is_written), (_, character)| {
            Some((cells + 1, is_written | alphabet.symbol(character)?.is_written))
        })?;
    Some((side_for(cells)?, is_written))
}

/// The board in a run of cell columns: all of it, or all but columns at its ends that are always empty.
fn board_in(run: &[Vote]) -> Option<Window> {
    let place = |columns: Range<usize>| side_for(columns.len()).map(|side| Window { columns, side });
    let written =
        run.iter().position(|vote| vote.is_written)?..run.iter().rposition(|vote| vote.is_written)? + 1;
    place(0..run.len()).or_else(|| place(written.clone())).or_else(|| {
        let sizes =
            (3..=MAX_SIDE).map(|side| side * side).filter(|size| (written.len()..=run.len()).contains(size));
        let mut choices = sizes.flat_map(|size| {
            (written.end.saturating_sub(size)..=written.start.min(run.len() - size))
                .map(move |start| start..start + size)
        });
        choices.next().filter(|_| choices.next().is_none()).and_then(place)
    })
}
