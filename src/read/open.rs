//! Sets up the parser that follows a reading, and its fast path.

use std::ops::Range;
use std::sync::Arc;

use super::dataset::{Container, Dataset, Layout, Reading, RecordParser};
use super::grid::Grid;
use super::json::Json;
use super::moves::{MoveLines, MoveReader};
use super::table::Table;
use crate::batch::{Reorder, Shape};
use crate::options::InputFormat;
use crate::search::planes::PlaneSearch;
use crate::simd::Kernel;

/// The fast path learns from the `records` of the `sample`.
pub fn open(
    reading: Reading,
    shape: Shape,
    (sample, records): (&[u8], &[Range<usize>]),
    is_copied: bool,
    kernel: Kernel,
) -> Dataset {
    let Reading { alphabet, variant, columns, .. } = &reading;
    let (format, parser): (_, Box<dyn RecordParser>) = match &reading.layout {
        Layout::Table(layout) => (InputFormat::Table, Box::new(Table::new(&reading, layout, is_copied))),
        Layout::Json(container) => (
            InputFormat::Json,
            Box::new(Json::new(&reading, *container, sample[records[0].start], is_copied)),
        ),
        Layout::Grid(layout) => (InputFormat::Grid, Box::new(Grid::new(*layout, alphabet, variant.side()))),
        Layout::MoveLines => {
            let reader = MoveReader::of(&reading).expect("lines of moves are read as moves");
            (InputFormat::Moves, Box::new(MoveLines(reader)))
        }
    };
    let template = parser.template(sample, records, alphabet, kernel).map(Arc::new);
    let first = reading.moves.map(|(_, first)| first);
    let reorder = (first.is_none() && *columns != columns.sorted()).then(|| Reorder::new(columns.iter()));
    let search = PlaneSearch::new(*variant, kernel);
    let shape = Shape {
        is_json_lines: matches!(reading.layout, Layout::Json(Container::Lines)),
        has_unread_columns: has_unread_columns(&reading),
        ..shape
    };
    let mut dataset =
        Dataset { format, parser, template, alphabet: reading.alphabet, reorder, search, first, shape };
    if !reading.wanted.is_empty() {
        dataset.shape.sample = dataset.read_sample(records.iter().map(|record| &sample[record.clone()]));
    }
    dataset
}

fn has_unread_columns(Reading { layout, columns, wanted, titles, .. }: &Reading) -> bool {
    let width = if let Layout::Table(table) = layout { table.habits.width } else { titles.len() };
    let mut is_read = vec![false; width];
    for column in columns.iter().chain(wanted.iter().copied()).filter(|&column| column < width) {
        is_read[column] = true;
    }
    is_read.contains(&false)
}
