//! Finds the columns that hold the boards, by a vote of the sample's rows.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::sheet::Sheet;
use super::titles::Titles;
use crate::read::dataset::{Columns, Traits, side_for};
use crate::rules::MAX_SIDE;

/// How many lines of titles a short file's boards may stand under, and still win the vote.
const MAX_TITLES: usize = 10;

/// How many places in one run of columns are weighed.
const MAX_WINDOWS: usize = 64;

/// Where a board could be.
#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    pub columns: Columns,
    pub side: usize,
}

/// How well the sample bears a place out, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Support {
    /// Half of the rows below the titles have boards.
    Thin,
    /// Half of all rows have.
    Varied,
    /// And those are in the exact symbols, and not in rows or lists.
    Exact,
}

pub struct Candidates {
    /// The likeliest first. If there are several, the choice is the user's.
    pub places: Vec<Place>,
    /// Places that lost, but that the user should hear of.
    pub rivals: Vec<Place>,
    support: Support,
}

/// The text of a field of the sheet, by row and column.
pub type Texts<'a> = &'a dyn Fn(usize, usize) -> Vec<u8>;

impl Candidates {
    /// The `reserved` columns are no part of a board.
    pub fn find(sheet: &Sheet<'_>, titles: &Titles, reserved: &[usize], texts: Texts<'_>) -> Option<Self> {
        let votes = Votes { sheet, titles, reserved, texts, counts: count(sheet, titles, reserved) };
        let Some(mut found) = votes.candidates(Support::Exact) else {
            return votes.candidates(Support::Varied).or_else(|| votes.candidates(Support::Thin));
        };
        let others = votes.candidates(Support::Varied).into_iter().flat_map(|varied| varied.places);
        let taken = found.places[0].columns.sorted();
        found
            .rivals
            .extend(others.filter(|other| !other.columns.iter().any(|column| taken.contains(column))));
        Some(found)
    }

    /// Columns that the user names need only hold a board somewhere.
    pub fn confirm(sheet: &Sheet<'_>, columns: Columns) -> Option<Self> {
        let (side, is_exact) = if columns.len() == 1 {
            let mut sides = BTreeMap::new();
            for board in sheet.boards.iter().filter(|board| columns.contains(board.column)) {
                *sides.entry((board.side, !board.census.is_structured)).or_insert(0) += 1;
            }
            sides.into_iter().rev().max_by_key(|&(_, rows)| rows)?.0
        } else {
            let last = columns.iter().max()?;
            let rows = sheet.rows().filter(|row| row.len() > last);
            let held =
                columns.iter().filter(|&column| rows.clone().any(|row| row[column].is(sheet.alphabet.cells)));
            (side_for(columns.len()).filter(|_| 2 * held.count() > columns.len())?, true)
        };
        let support = if is_exact { Support::Exact } else { Support::Varied };
        Some(Self { places: vec![Place { columns, side }], rivals: Vec::new(), support })
    }

    /// Of the candidates under different separators, the first with the highest rank are taken.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.support > Support::Thin, self.places.len() == 1, self.support)
    }

    pub fn is_unbeatable(&self) -> bool {
        self.support == Support::Exact && self.places.len() == 1
    }
}

/// In how many rows a column holds each sort of cell.
#[derive(Clone, Copy, Default)]
struct CellCounts {
    marks: u16,
    empties: u16,
    blanks: u16,
    loose: u16,
}

impl CellCounts {
    fn is_written(&self) -> bool {
        self.marks + self.empties > 0
    }
}

/// The counts of all columns, in the order of their names.
fn count(sheet: &Sheet<'_>, titles: &Titles, reserved: &[usize]) -> Vec<CellCounts> {
    let (cells, above) = (sheet.alphabet.cells, sheet.rows_above_boards());
    let mut counts =
        vec![CellCounts::default(); sheet.rows().map(<[Traits]>::len).fold(titles.list.len(), usize::max)];
    // A header may have a title that reads as a cell, such as `b`, which is no vote.
    let is_header =
        |row: &[Traits]| 2 * row.iter().filter(|field| field.is(cells)).count() < row.len().min(9);
    for (_, row) in sheet.rows().enumerate().filter(|&(number, row)| number >= above || !is_header(row)) {
        for (column, field) in counts.iter_mut().zip(row) {
            column.marks += u16::from(field.is(Traits::MARK));
            column.empties += u16::from(field.is(Traits::EMPTY));
            column.blanks += u16::from(field.is(Traits::BLANK) & field.is(cells));
            column.loose += u16::from(field.is(Traits::LOOSE) & field.is(cells));
        }
    }
    let of = |column| if reserved.contains(&column) { CellCounts::default() } else { counts[column] };
    (0..counts.len()).map(|index| of(titles.column_at(index))).collect()
}

/// `counts`, runs and windows all go by the order of the columns' names, in which a board whose columns are
/// shuffled is still one run.
struct Votes<'a> {
    sheet: &'a Sheet<'a>,
    titles: &'a Titles,
    reserved: &'a [usize],
    texts: Texts<'a>,
    counts: Vec<CellCounts>,
}

impl Votes<'_> {
    fn candidates(&self, support: Support) -> Option<Candidates> {
        let titles =
            if support == Support::Thin { self.sheet.rows_above_boards().min(MAX_TITLES) } else { 0 };
        let (needed, is_exact) = ((self.sheet.len() - titles).div_ceil(2).max(1), support == Support::Exact);
        let mut found =
            Candidates { places: self.whole_boards(needed, is_exact), rivals: Vec::new(), support };
        let holds_cells = |column: &CellCounts| {
            usize::from(
                column.marks + column.empties + column.blanks - if is_exact { column.loose } else { 0 },
            ) >= needed
        };
        let place = |run: Range<usize>| Place { side: run.len().isqrt(), columns: self.titles.arrange(run) };
        let mut start = 0;
        for counts in self.counts.chunk_by(|left, right| holds_cells(left) == holds_cells(right)) {
            let run = start..start + counts.len();
            start = run.end;
            if run.len() >= 9
                && holds_cells(&counts[0])
                && counts.iter().any(CellCounts::is_written)
                && !self.is_inside_list(&run)
            {
                // Markdown pads a cell under a long title until it could be a board with one mark.
                if 2 * counts.iter().filter(|column| column.is_written()).count() > run.len() {
                    let cells = Columns::from_iter(run.clone().map(|index| self.titles.column_at(index)));
                    found.places.retain(|place| !cells.contains(place.columns.0[0].start));
                }
                let (places, rivals) = self.narrow(run);
                found.places.extend(places.into_iter().take(MAX_WINDOWS).map(place));
                found.rivals.extend(rivals.into_iter().take(MAX_WINDOWS).map(place));
            }
        }
        if found.places.len() > 1 {
            found.places.sort_by_cached_key(|place| {
                (Reverse(self.plausibility(place)), place.side, place.columns.0[0].start)
            });
        }
        (!found.places.is_empty()).then_some(found)
    }

    /// The columns in which `needed` rows have a whole board of one size.
    fn whole_boards(&self, needed: usize, is_exact: bool) -> Vec<Place> {
        let mut votes = BTreeMap::new();
        for board in self.sheet.boards.iter().filter(|board| !(is_exact && board.census.is_structured)) {
            let (rows, is_written) = votes.entry((board.column, board.side)).or_insert((0, false));
            *rows += 1;
            *is_written |= board.census.is_board();
        }
        votes.retain(|(column, _), &mut (rows, is_written)| {
            rows >= needed && is_written && !self.reserved.contains(column)
        });
        let mut places: Vec<_> = votes
            .into_keys()
            .map(|(column, side)| Place { columns: Columns::from_iter([column]), side })
            .collect();
        // Of two sizes in one column, each in half of the rows, the larger boards are invalid.
        places.dedup_by(|next, first| next.columns == first.columns);
        places
    }

    /// Whether a run is only the middle of a list that the separator has cut up, as in `[1`, `0`, ..., `0]`.
    fn is_inside_list(&self, run: &Range<usize>) -> bool {
        let (row, is_bracket) = (self.sheet.rows_above_boards(), |byte: &u8| b"[]()".contains(byte));
        let text = |index| (self.texts)(row, self.titles.column_at(index));
        let is_cell = |part: Option<&[u8]>| {
            part.is_some_and(|part| self.sheet.alphabet.traits(part).is(Traits::WRITTEN))
        };
        let holds_end = |text: Vec<u8>, is_before| {
            let mut parts = text.split(is_bracket);
            text.iter().any(is_bracket) && is_cell(if is_before { parts.next_back() } else { parts.next() })
        };
        row < self.sheet.len()
            && run.start > 0
            && (holds_end(text(run.start - 1), true) || holds_end(text(run.end), false))
    }

    /// The places in a run of cell columns that neither header, content nor padding rules out; and rivals.
    fn narrow(&self, run: Range<usize>) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
        let holds =
            |outer: &Range<usize>, inner: &Range<usize>| outer.start <= inner.start && inner.end <= outer.end;
        let named: Vec<_> = self.titles.boards.iter().filter(|board| holds(&run, board)).cloned().collect();
        if !named.is_empty() {
            return (named, Vec::new());
        }
        let (written, has_title) = (self.without_blank_ends(run.clone(), |_| true), |index| {
            self.titles.has_title(self.titles.column_at(index))
        });
        // A line with a title or two above the boards says nothing of their columns.
        let has_header = 2 * run.clone().filter(|&index| has_title(index)).count() > run.len();
        let writes_empties = self.writes_empties(written.clone());
        let unpadded =
            self.without_blank_ends(run.clone(), |index| writes_empties || has_header && !has_title(index));
        let run = if unpadded.len() >= 9 && (writes_empties || side_for(run.len()).is_none()) {
            unpadded
        } else {
            run
        };

        let size = run.len().isqrt().min(MAX_SIDE).pow(2);
        let mut windows: Vec<_> = (run.start..=run.end - size).map(|start| start..start + size).collect();
        let others: Vec<_> =
            run.clone().filter(|&index| windows.len() > 1 && self.holds_other_values(index)).collect();
        let is_clear = |window: &Range<usize>| !others.iter().any(|index| window.contains(index));
        if windows.iter().any(is_clear) {
            windows.retain(is_clear);
        }
        let holding: Vec<_> = windows.iter().filter(|window| holds(window, &written)).cloned().collect();
        let unpadded =
            side_for(written.len()).map(|_| written).or(<[_; 1]>::try_from(holding).ok().map(|[only]| only));
        match unpadded {
            _ if windows.len() == 1 => (windows, Vec::new()),
            // No header tells padding from cells that are always empty.
            Some(place) if !has_header => {
                (vec![place.clone()], windows.into_iter().filter(|window| *window != place).collect())
            }
            _ => (offers(run, windows), Vec::new()),
        }
    }

    /// `run` less the columns at its ends that are always blank and that `may_drop` allows.
    fn without_blank_ends(&self, run: Range<usize>, may_drop: impl Fn(usize) -> bool) -> Range<usize> {
        let stays = |&index: &usize| self.counts[index].is_written() || !may_drop(index);
        run.clone().find(stays).unwrap_or(run.start)
            ..run.clone().rfind(stays).map_or(run.end, |last| last + 1)
    }

    /// Whether empty cells are written, so that a blank column is no part of the board. One column is not
    /// enough to tell: it could be a label such as `-`.
    fn writes_empties(&self, run: Range<usize>) -> bool {
        let sum = |count: fn(&CellCounts) -> u16| {
            self.counts[run.clone()].iter().map(|column| usize::from(count(column))).sum::<usize>()
        };
        sum(|column| column.empties.min(1)) > 1
            && sum(|column| column.empties) > 4 * sum(|column| column.blanks)
    }

    /// Whether the boards' rows have two different values in a column that are no cells. One may be a typo.
    fn holds_other_values(&self, index: usize) -> bool {
        let (column, cells) = (self.titles.column_at(index), self.sheet.alphabet.cells | Traits::BLANK);
        let is_other = |&row: &usize| {
            self.sheet.row(row).get(column).is_some_and(|field| !field.is(cells)) && self.sheet.has_board(row)
        };
        let mut values = (0..self.sheet.len()).filter(is_other).map(|row| (self.texts)(row, column));
        values.next().is_some_and(|first| values.any(|other| other != first))
    }

    /// Whether both players have marks there, unlike in a one-hot move, and in how many rows they took turns.
    fn plausibility(&self, place: &Place) -> (bool, usize) {
        let boards = self.sheet.boards_in(&place.columns, place.side);
        let counts = boards.iter().map(|(_, census)| (census.xs, census.marks - census.xs));
        let unbalanced = counts.clone().filter(|(xs, os)| xs.abs_diff(*os) > 1).count();
        (counts.clone().any(|(xs, os)| xs > 0 && os > 0), self.sheet.len() - unbalanced)
    }
}

/// The places to offer in a run that nothing narrows down: two to four boards side by side, such as a board
/// and a one-hot move, or one board beside a few labels. Connect Four's 42 columns are neither.
fn offers(run: Range<usize>, mut windows: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut offers = Vec::new();
    for size in (3..=run.len().isqrt())
        .map(|side| side * side)
        .filter(|size| (2..=4).contains(&(run.len() / size)) && run.len() % size <= 1)
    {
        let starts =
            (run.start..=run.end - size).filter(|start| (start - run.start) % size <= run.len() % size);
        offers.extend(starts.map(|start| start..start + size));
    }
    if windows.len() <= run.len().isqrt().max(4) {
        offers.append(&mut windows);
    }
    offers
}

#[cfg(test)]
mod tests {
    use crate::read::infer::tests::{assert_infers, assert_with, numbers};

    #[test]
    fn narrow_goes_by_the_header() {
        assert_infers("turn,c0,c1,c2,c3,c4,c5,c6,c7,c8\no,x,x,x,o,o,,,,\n", "--columns 2-10.");
        assert_infers(
            "c4,c0,c1,c2,class,c3,c5,c6,c7,c8\no,x,x,x,won,o,b,b,b,b\n",
            "--columns 2-4,6,1,7-10; doubt",
        );
    }

    #[test]
    fn holds_other_values_rules_out_a_move_but_not_a_typo() {
        let rows = |lasts: &[&str]| {
            lasts.iter().map(|last| format!("1,-1,0,0,0,0,0,0,0,{last}\n")).collect::<String>()
        };
        assert_with(&numbers(), &rows(&["0", "0", "1", "7", "8"]), "--columns 1-9 ");
        assert_with(&numbers(), &rows(&["0", "0", "1", "7"]), "expected one place");
    }

    #[test]
    fn exact_symbols_beat_their_values_and_characters_beat_lists() {
        assert_with(&numbers(), "1,1,1,-1,-1,0,0,0,0,1.0\n", "--columns 1-9 ");
        assert_infers("XO.......,xo./.../...\n", "--columns 1; doubt");
    }

    #[test]
    fn without_blank_ends_drops_padding_and_writes_empties_makes_that_sure() {
        assert_infers("x,x,x,o,o,b,b,b,b,\n", "--columns 1-9.");
        assert_infers("x,x,x,o,o,,,,,\n", "could also be at --columns 2-10");
    }

    #[test]
    fn thin_support_allows_for_titles() {
        assert_infers("Survey\nWeek 3\nid,board\n1,XO.......\n", "--header 3 --columns 2.");
    }

    #[test]
    fn is_inside_list_cuts_no_board_out_of_one() {
        assert_with(&numbers(), "7,[1,-1,0,0,0,0,0,0,0,0,0,0,0,0,0,0],4\n", "found a list with no quotes");
    }

    #[test]
    fn offers_whole_boards_by_plausibility_and_none_in_a_rectangle() {
        assert_with(&numbers(), "1,1,1,0,0,0,0,0,0,1,-1,0,0,0,0,0,0,0\n", "first:\n  --columns 10-18\n");
        assert_infers(&format!("{}x,o\n", "b,".repeat(40)), "found 42 cells");
    }

    #[test]
    fn a_padded_cell_is_no_board() {
        assert_infers("| x          | o | x | o | x | o | b | b | b |\n", "--columns 2-10.");
    }
}
