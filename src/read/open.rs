//! Sets up the parser that follows a reading, and its fast path.

use std::ops::Range;

use super::dataset::Dataset;
use super::reading::{Layout, Reading};
use super::{grid, json, table};
use crate::search::planes::PlaneSearch;
use crate::simd::Kernel;

/// The fast path learns from the `records` of the `sample`.
pub fn open(
    reading: &Reading,
    sample: &[u8],
    records: &[Range<usize>],
    appends: bool,
    kernel: Kernel,
) -> Dataset {
    let (format, shape, template) = match reading.layout {
        Layout::Table(ref layout) => table::open(reading, layout, (sample, records), appends, kernel),
        Layout::Json(container) => json::open(reading, container, (sample, records), kernel),
        Layout::Grid { line, is_framed } => {
            let (alphabet, side) = (reading.alphabet.clone(), reading.side);
            let grid =
                grid::Grid { comment_signs: alphabet.comment_signs(), alphabet, line, is_framed, side };
            (Box::new(grid) as _, Default::default(), None)
        }
    };
    let search = PlaneSearch::new(reading.side, reading.win_length, kernel);
    Dataset { format, search, shape, template, doubts: Vec::new() }
}
