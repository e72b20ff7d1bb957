//! Works out how a file of grids draws its rows.

use std::collections::BTreeMap;

use super::request::{Fit, Inferred, Refusal, Request};
use super::sample::Sample;
use super::unread::not_square;
use crate::options::Options;
use crate::options::Separator::{self, Byte, Spaces};
use crate::read::dataset::{Alphabet, BoardReader, Field, GridLayout, Layout, Traits, is_rule, side_for};
use crate::read::grid::{Grid, GridLine};
use crate::rules::MAX_SIDE;

/// One way of drawing, and how well the sample follows it.
pub struct Drawing {
    pub layout: GridLayout,
    pub side: usize,
    /// The numbers of rows in the sample's blocks between empty lines. One that is cut off is left out.
    pub blocks: Vec<usize>,
    rows: usize,
    /// The numbers of Xs, Os and empty cells in each row that has only cells.
    whole_rows: Vec<[usize; 3]>,
    first_row: usize,
}

impl Drawing {
    /// The way of drawing that most lines follow, if at least half of them do.
    pub fn best(sample: &Sample<'_, '_>, request: &Request<'_>) -> Option<Self> {
        let separators = request
            .options
            .separator
            .map_or(vec![Byte(b'|'), Byte(b','), Byte(b';'), Spaces, Separator::None], |named| vec![named]);
        let layouts = separators
            .into_iter()
            .flat_map(|separator| [true, false].map(|is_framed| GridLayout { separator, is_framed }));
        let fits = layouts.filter_map(|layout| Self::new(layout, sample, &request.alphabet));
        // `X O X` is three spaced cells sooner than five side by side, so the first of the best is taken.
        fits.rev()
            .max_by_key(|grid| (grid.share(), grid.has_whole_blocks()))
            .filter(|grid| grid.share() >= 50)
    }

    fn new(layout: GridLayout, sample: &Sample<'_, '_>, alphabet: &Alphabet) -> Option<Self> {
        let (mut grid, mut widths) = (Grid::new(layout, alphabet, 0), BTreeMap::new());
        let lines = sample.lines().map(|line| line.text).filter(|line| !line.is_empty() && !is_rule(line));
        for row in lines
            .take(64)
            .filter(|line| !sample.is_comment(line))
            .filter_map(|line| grid.unframed(Field::bare(line, 0)))
        {
            let cells = row.cells(layout.separator, row.text.len().min(3), drop);
            let padded = Some(row.characters().count())
                .filter(|&padded| layout.separator == Separator::None && padded != cells);
            padded.into_iter().chain([cells]).for_each(|cells| *widths.entry(cells).or_insert(0) += 1);
        }
        widths.retain(|side, _| (3..=MAX_SIDE).contains(side));
        grid.side = widths.into_iter().rev().max_by_key(|&(_, lines)| lines)?.0;

        let mut reader = BoardReader::new(alphabet, grid.side);
        let (mut blocks, mut whole_rows, mut seen, mut first_row) =
            (vec![0], Vec::new(), Traits::default(), None);
        let mut broken_rows = 0..sample.lines().count() / 2;
        for line in sample.lines() {
            match grid.classify(Field::bare(line.text, 0)) {
                GridLine::Row(row) => {
                    reader.clear();
                    reader.read_row(row, layout.separator);
                    // A way of drawing that most lines break is of no use.
                    if reader.problem.is_some() {
                        broken_rows.next()?;
                    }
                    whole_rows.extend(reader.problem.is_none().then(|| reader.census().counts()));
                    seen |= reader.seen;
                    first_row = first_row.or(Some(line.offset));
                    *blocks.last_mut()? += 1;
                }
                GridLine::Empty if blocks.last() != Some(&0) => blocks.push(0),
                GridLine::Empty | GridLine::Rule | GridLine::Comment => {}
            }
        }
        let (rows, side) = (blocks.iter().sum::<usize>(), grid.side);
        blocks.truncate(blocks.len() - usize::from(sample.is_full));
        blocks.retain(|&rows| rows > 0);
        let drawing = Self { layout, side, blocks, rows, whole_rows, first_row: first_row? };
        (seen.is(Traits::WRITTEN) && (sample.is_full || rows >= side)).then_some(drawing)
    }

    /// The share of the sample's rows that have only cells, in percent.
    pub fn share(&self) -> usize {
        100 * self.whole_rows.len() / self.rows
    }

    pub fn has_whole_blocks(&self) -> bool {
        self.blocks.iter().all(|rows| rows.is_multiple_of(self.side))
    }

    /// The cells of a board, if the lines are more likely rectangles: Connect Four's, say, drawn as six
    /// lines of seven, or with all 42 cells on each line.
    fn rectangle(&self, options: &Options) -> Option<usize> {
        let (side, is_whole) = (self.side, self.has_whole_blocks());
        let is_row_of_table = match options.win_length {
            Some(length) => {
                length * length <= side && (self.layout.separator != Separator::None || side == 42)
            }
            None => !is_whole || side > 25,
        };
        match self.blocks[..] {
            _ if options.input_format.is_some() || side == 3 || is_whole && !self.blocks.is_empty() => None,
            [rows, _, ..] => self.blocks.iter().all(|&other| other == rows).then_some(rows * side),
            _ => (side >= 12 && side_for(side).is_none() && is_row_of_table).then_some(side),
        }
    }

    pub fn into_reading(self, sample: &Sample<'_, '_>, request: &Request<'_>) -> Result<Inferred, Refusal> {
        let (at, side) = (|message| sample.fault(self.first_row, message), self.side);
        if request.names_columns() || !request.needs.columns.is_empty() || request.header_line().is_some() {
            return Err(at("expected a table with columns, found a grid".into())
                .with_hint("a grid holds boards and nothing else")
                .into());
        } else if let Some(cells) = self.rectangle(request.options) {
            let (found, hint) = not_square(cells);
            let hint = hint + "\nif these are the rows of square grids, pass --input-format grid";
            return Err(at(format!("expected boards, found {found}")).with_hint(&*hint).into());
        }
        let sum =
            |rows: &[[usize; 3]]| [0, 1, 2].map(|symbol| rows.iter().map(|counts| counts[symbol]).sum());
        let fit = Fit { boards: self.whole_rows.chunks(side).map(sum).collect(), is_one_field: false };
        Ok(Inferred {
            other_rows: self.rows - self.whole_rows.len(),
            ..request.reading(Layout::Grid(self.layout), side, (fit, None), &at)?
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::read::infer::tests::assert_infers;

    #[test]
    fn spaced_cells_come_before_cells_side_by_side() {
        assert_infers("X O X\n. . .\nO . .\n", "grid --separator space.");
    }

    #[test]
    fn a_rectangle_is_no_grid() {
        assert_infers(&format!("{}x,o\n", "b,".repeat(40)).repeat(2000), "found 42 cells");
        assert_infers(&(".......\n".repeat(5) + "..XO...\n\n").repeat(3), "found 42 cells");
    }
}
