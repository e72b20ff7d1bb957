//! Works out how a file of grids draws its rows.

use std::collections::BTreeMap;

use super::Inferred;
use super::request::{Refusal, Request};
use super::sample::Sample;
use crate::read::dataset::{Alphabet, BoardReader, Field, Line, is_rule};
use crate::read::grid::{Grid, GridLine};
use crate::read::reading::{Layout, Reading};
use crate::rules::MAX_SIDE;

pub struct GridFit {
    pub grid: Grid,
    /// The numbers of rows in the sample's blocks between empty lines. One that is cut off is left out.
    pub blocks: Vec<usize>,
    /// The share of the sample's lines that are rows of cells, in percent.
    pub fit: usize,
    first_row: usize,
}

impl GridFit {
    /// The way of drawing that most lines follow, if at least half of them do.
    pub fn infer(sample: &Sample<'_, '_>, alphabet: &Alphabet) -> Option<Self> {
        let styles = Line::ALL.into_iter().flat_map(|line| [(line, true), (line, false)]);
        let grids = styles.filter_map(|(line, is_framed)| {
            let (comment_signs, blocks) = (alphabet.comment_signs(), Vec::new());
            let grid = Grid { alphabet: alphabet.clone(), comment_signs, line, is_framed, side: 0 };
            Self { grid, blocks, fit: 0, first_row: 0 }.fitted(sample)
        });
        // `X O X` is three spaced cells sooner than five side by side, so the first of the best is taken.
        grids.rev().max_by_key(|grid| (grid.fit, grid.has_whole_blocks())).filter(|grid| grid.fit >= 50)
    }

    fn fitted(mut self, sample: &Sample<'_, '_>) -> Option<Self> {
        let mut widths = BTreeMap::new();
        for (_, line) in sample.lines().filter(|(_, line)| !line.is_empty() && !is_rule(line)).take(64) {
            let row = self
                .grid
                .unframed(Field::bare(line, 0))
                .filter(|_| !self.grid.comment_signs.contains(&line[0]));
            let cells = row.map(|row| self.grid.line.cells(row, row.text.len().min(3), drop));
            let padded =
                row.filter(|_| self.grid.line == Line::SideBySide).map(|row| row.characters().count());
            cells
                .into_iter()
                .chain(padded.filter(|&padded| Some(padded) != cells))
                .for_each(|cells| *widths.entry(cells).or_insert(0) += 1);
        }
        widths.retain(|side, _| (3..=MAX_SIDE).contains(side));
        self.grid.side = widths.into_iter().rev().max_by_key(|&(_, lines)| lines)?.0;

        let mut reader = BoardReader::new(&self.grid.alphabet, self.grid.side);
        let (mut blocks, mut good, mut written, mut first_row) = (vec![0], 0, 0, None);
        for (offset, line) in sample.lines() {
            match self.grid.classify(Field::bare(line, 0)) {
                GridLine::Row(row) => {
                    reader.clear();
                    reader.read_row(row, self.grid.line);
                    good += usize::from(reader.census.problem.is_none());
                    written += reader.census.written;
                    first_row = first_row.or(Some(offset));
                    *blocks.last_mut()? += 1;
                }
                GridLine::Empty => blocks.push(0),
                GridLine::Passed => {}
            }
        }
        let rows: usize = blocks.iter().sum();
        blocks.truncate(blocks.len() - usize::from(sample.is_full));
        blocks.retain(|&rows| rows > 0);
        (written > 0 && rows >= self.grid.side.min(if sample.is_full { 1 } else { self.grid.side }))
            .then_some(Self { blocks, fit: 100 * good / rows.max(1), first_row: first_row?, ..self })
    }

    pub fn has_whole_blocks(&self) -> bool {
        self.blocks.iter().all(|rows| rows.is_multiple_of(self.grid.side))
    }

    pub fn into_reading(self, sample: &Sample<'_, '_>, request: &Request<'_>) -> Result<Inferred, Refusal> {
        let at = |message| sample.fault(self.first_row, message);
        if request.names_columns() || !request.options.wanted.is_empty() {
            return Err(at("expected a table with columns, found a grid".into())
                .with_hint("a grid holds boards and nothing else")
                .into());
        }
        let Grid { alphabet, line, is_framed, side, .. } = self.grid.clone();
        let (layout, win_length) = (Layout::Grid { line, is_framed }, request.win_length(side, &at)?);
        let reading = Reading {
            layout,
            alphabet,
            side,
            win_length,
            columns: 0..0,
            wanted: Vec::new(),
            titles: Vec::new(),
        };
        Ok(Inferred { reading, doubts: Vec::new(), records: Vec::new() })
    }
}
