//! Finds the columns that hold the boards, by a vote of the sample's rows.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::sheet::Sheet;
use super::titles::Titles;
use crate::read::dataset::{Traits, side_for};
use crate::rules::MAX_SIDE;

/// How many lines of titles a short file's boards may stand under, and still win the vote.
const MAX_TITLES: usize = 10;

#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    /// From 0: one column for each cell, or one for all of them.
    pub columns: Range<usize>,
    pub side: usize,
}

impl Place {
    fn of_cells(columns: Range<usize>) -> Option<Self> {
        side_for(columns.len()).map(|side| Self { columns, side })
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.columns.start < other.columns.end && other.columns.start < self.columns.end
    }
}

/// How well the sample bears a reading out, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Support {
    /// Half of the rows below the titles have boards.
    Thin,
    /// Half of all rows have.
    Varied,
    /// And those are written plainly: in the exact symbols, and not as rows or lists.
    Plain,
}

/// Where the boards may be.
pub struct Candidates {
    /// The likeliest first. If there are several, the choice is the user's.
    pub places: Vec<Place>,
    /// Readings that lost, but that the user should hear of.
    pub rivals: Vec<Place>,
    support: Support,
}

/// The text of a field of the sheet, by row and column.
type Texts<'a> = &'a dyn Fn(usize, usize) -> Vec<u8>;

impl Candidates {
    /// The `reserved` columns are no part of a board.
    pub fn find(sheet: &Sheet<'_>, titles: &Titles, reserved: &[usize], texts: Texts<'_>) -> Option<Self> {
        let mut votes = Votes { sheet, titles, reserved, texts, columns: Vec::new() };
        votes.count();
        let Some(mut found) = votes.candidates(Support::Plain) else {
            return votes.candidates(Support::Varied).or_else(|| votes.candidates(Support::Thin));
        };
        let others = votes.candidates(Support::Varied).into_iter().flat_map(|varied| varied.places);
        found.rivals.extend(others.filter(|other| !other.overlaps(&found.places[0])));
        Some(found)
    }

    /// Columns that the user names need only hold a board somewhere.
    pub fn confirm(sheet: &Sheet<'_>, columns: Range<usize>) -> Option<Self> {
        let (side, is_plain) = if columns.len() == 1 {
            let mut sides = BTreeMap::new();
            for board in sheet.boards.iter().filter(|board| board.column == columns.start) {
                *sides.entry((board.side, !board.census.is_structured)).or_insert(0) += 1;
            }
            sides.into_iter().rev().max_by_key(|&(_, rows)| rows)?.0
        } else {
            let is_cell = |row: &[Traits], column| {
                row.get(column).is_some_and(|kind: &Traits| kind.is(sheet.alphabet.cells))
            };
            let rows = sheet.rows().filter(|row| row.len() >= columns.end);
            let held = columns.clone().filter(|&column| rows.clone().any(|row| is_cell(row, column))).count();
            (side_for(columns.len()).filter(|_| 2 * held > columns.len())?, true)
        };
        let support = if is_plain { Support::Plain } else { Support::Varied };
        Some(Self { places: vec![Place { columns, side }], rivals: Vec::new(), support })
    }

    /// Of the readings with different separators, the first with the highest rank is taken.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.support > Support::Thin, self.places.len() == 1, self.support)
    }

    pub fn is_unbeatable(&self) -> bool {
        self.support == Support::Plain && self.places.len() == 1
    }
}

/// In how many rows a column holds each kind of cell.
#[derive(Clone, Copy, Default)]
struct Column {
    marks: u16,
    empties: u16,
    blanks: u16,
    loose: u16,
}

impl Column {
    fn is_written(&self) -> bool {
        self.marks + self.empties > 0
    }
}

struct Votes<'a> {
    sheet: &'a Sheet<'a>,
    titles: &'a Titles,
    reserved: &'a [usize],
    texts: Texts<'a>,
    columns: Vec<Column>,
}

impl Votes<'_> {
    fn count(&mut self) {
        let (cells, above) = (self.sheet.alphabet.cells, self.sheet.rows_above_boards());
        self.columns = vec![Column::default(); self.sheet.rows().map(<[Traits]>::len).max().unwrap_or(0)];
        // A header may have a title that reads as a cell, such as `b`, which is no vote.
        let is_header =
            |row: &[Traits]| 2 * row.iter().filter(|kind| kind.is(cells)).count() < row.len().min(9);
        for (_, row) in
            self.sheet.rows().enumerate().filter(|&(number, row)| number >= above || !is_header(row))
        {
            for (column, kind) in self.columns.iter_mut().zip(row) {
                column.marks += u16::from(kind.is(Traits::MARK));
                column.empties += u16::from(kind.is(Traits::EMPTY));
                column.blanks += u16::from(kind.is(Traits::BLANK) & kind.is(cells));
                column.loose += u16::from(kind.is(Traits::LOOSE) & kind.is(cells));
            }
        }
        for &column in self.reserved {
            self.columns.get_mut(column).into_iter().for_each(|votes| *votes = Column::default());
        }
    }

    fn candidates(&self, support: Support) -> Option<Candidates> {
        let titles =
            if support == Support::Thin { self.sheet.rows_above_boards().min(MAX_TITLES) } else { 0 };
        let needed = (self.sheet.len() - titles).div_ceil(2).max(1);
        let is_plain = support == Support::Plain;
        let mut found =
            Candidates { places: self.whole_boards(needed, is_plain), rivals: Vec::new(), support };

        let holds_cells = |column: &Column| {
            let cells = column.marks + column.empties + column.blanks;
            usize::from(if is_plain { cells - column.loose } else { cells }) >= needed
        };
        let mut start = 0;
        for run in self.columns.chunk_by(|left, right| holds_cells(left) == holds_cells(right)) {
            if run.len() >= 9 && holds_cells(&run[0]) && run.iter().any(Column::is_written) {
                self.narrow(start..start + run.len(), &mut found);
            }
            start += run.len();
        }
        if found.places.len() > 1 {
            found.places.sort_by_key(|place| place.columns.start);
            found.places.sort_by_cached_key(|place| Reverse(self.plausible_rows(place)));
        }
        (!found.places.is_empty()).then_some(found)
    }

    /// The columns in which `needed` rows have a whole board of one size.
    fn whole_boards(&self, needed: usize, is_plain: bool) -> Vec<Place> {
        let mut votes = BTreeMap::new();
        for board in self.sheet.boards.iter().filter(|board| !(is_plain && board.census.is_structured)) {
            let (rows, is_written) = votes.entry((board.column, board.side)).or_insert((0, false));
            *rows += 1;
            *is_written |= board.census.is_board();
        }
        votes.retain(|(column, _), &mut (rows, is_written)| {
            rows >= needed && is_written && !self.reserved.contains(column)
        });
        let mut places: Vec<_> =
            votes.into_keys().map(|(column, side)| Place { columns: column..column + 1, side }).collect();
        // Of two sizes in one column, each in half of the rows, the larger boards are invalid.
        places.dedup_by_key(|place| place.columns.start);
        places
    }

    /// Adds the windows in a run of cell columns that neither header, content nor padding rules out.
    fn narrow(&self, run: Range<usize>, found: &mut Candidates) {
        let mut named = self.titles.boards();
        named.retain(|columns| run.start <= columns.start && columns.end <= run.end);
        if !named.is_empty() {
            return found.places.extend(named.into_iter().filter_map(Place::of_cells));
        }

        let written = self.trim(run.clone(), |_| true);
        // A line with a title or two above the boards says nothing of their columns.
        let has_header = 2 * run.clone().filter(|&column| self.titles.has_title(column)).count() > run.len();
        let writes_empties = self.writes_empties(written.clone());
        let unpadded =
            self.trim(run.clone(), |column| writes_empties || has_header && !self.titles.has_title(column));
        let run = if unpadded.len() >= 9 && (writes_empties || side_for(run.len()).is_none()) {
            unpadded
        } else {
            run
        };

        let size = run.len().isqrt().min(MAX_SIDE).pow(2);
        let window = |start: usize, size: usize| Place::of_cells(start..start + size);
        let mut windows: Vec<_> =
            (run.start..=run.end - size).filter_map(|start| window(start, size)).collect();
        if windows.len() > 1 {
            let others: Vec<_> = run.clone().filter(|&column| self.holds_other_values(column)).collect();
            let is_clear = |place: &Place| !others.iter().any(|column| place.columns.contains(column));
            if windows.iter().any(is_clear) {
                windows.retain(is_clear);
            }
        }
        let holds_written =
            |place: &&Place| place.columns.start <= written.start && written.end <= place.columns.end;
        let holding: Vec<_> = windows.iter().filter(holds_written).cloned().collect();
        match Place::of_cells(written).or(<[Place; 1]>::try_from(holding).ok().map(|[only]| only)) {
            // No header tells padding from cells that are always empty.
            Some(place) if windows.len() > 1 && !has_header => {
                found.rivals.extend(windows.into_iter().filter(|window| *window != place));
                found.places.push(place);
            }
            // A board and a one-hot move, say, are likelier than one larger board among other cells.
            _ if windows.len() > 1 && run.len().is_multiple_of(9) && run.len() <= 36 => {
                found.places.extend(run.step_by(9).filter_map(|start| window(start, 9)).chain(windows));
            }
            _ => found.places.extend(windows),
        }
    }

    /// `run` less the columns at its ends that are always blank and that `may_drop` allows.
    fn trim(&self, run: Range<usize>, may_drop: impl Fn(usize) -> bool) -> Range<usize> {
        let stays = |&column: &usize| self.columns[column].is_written() || !may_drop(column);
        run.clone().find(stays).unwrap_or(run.start)
            ..run.clone().rfind(stays).map_or(run.end, |last| last + 1)
    }

    /// One column is not enough to tell: it could be a label such as `-`.
    fn writes_empties(&self, written: Range<usize>) -> bool {
        let columns = &self.columns[written];
        let sum = |count: fn(&Column) -> u16| {
            columns.iter().map(|column| usize::from(count(column))).sum::<usize>()
        };
        sum(|column| column.empties.min(1)) > 1
            && sum(|column| column.empties) > 4 * sum(|column| column.blanks)
    }

    /// Whether the boards' rows have two different values there that are no cells. One may be a typo.
    fn holds_other_values(&self, column: usize) -> bool {
        let is_other = |&row: &usize| {
            self.sheet
                .row(row)
                .get(column)
                .is_some_and(|kind| !kind.is(self.sheet.alphabet.cells | Traits::BLANK))
                && self.sheet.has_board(row)
        };
        let mut values = (0..self.sheet.len()).filter(is_other).map(|row| (self.texts)(row, column));
        values.next().is_some_and(|first| values.any(|other| other != first))
    }

    /// In how many of the first rows the players would have taken turns.
    fn plausible_rows(&self, place: &Place) -> usize {
        let lead = |cells: &[Traits]| -> isize {
            cells.iter().map(|kind| isize::from(kind.is(Traits::X)) - isize::from(kind.is(Traits::O))).sum()
        };
        let rows = self.sheet.rows().take(if place.side < 100 { usize::MAX } else { 0 });
        rows.filter_map(|row| row.get(place.columns.clone())).filter(|cells| lead(cells).abs() <= 1).count()
    }
}
