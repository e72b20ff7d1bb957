//! Tells the titles and the header above a table's first board from damaged boards.

use super::layout::{Census, Layout, NUMBER, Row};
use super::problem::Problem;
use super::sample::Sample;

/// Notes the titles and the header in `layout`, and returns the offset of the first row below them.
pub fn find(layout: &mut Layout, sample: &Sample<'_, '_>) -> usize {
    let (mut cells, mut header, mut first_board) = (Vec::new(), None, None);
    // R leaves the column of row names out of the header.
    let header_width = if layout.is_one_field() { layout.columns.end } else { layout.columns.len() };
    for (offset, line) in sample.lines() {
        match layout.read_row(line, &mut cells) {
            Row::Skipped => {}
            Row::Invalid(_) if is_title(layout, line) => {
                // Empty rows above a title are titles too.
                first_board = None;
                if layout.separator.split(line).count() >= header_width {
                    header = Some(offset);
                }
            }
            Row::EmptyFields | Row::OnlySeparators | Row::CommentedBoard | Row::NoCells => {
                first_board = first_board.or(Some(offset))
            }
            Row::Board | Row::Invalid(_) => {
                first_board = first_board.or(Some(offset));
                break;
            }
        }
    }
    let first_board = first_board.unwrap_or(0);
    layout.titles = sample.line_number(first_board) - 1;
    layout.header = header.filter(|&header| header < first_board).map(|header| sample.line_number(header));
    first_board
}

/// Whether a row that is no valid board is a title rather than a damaged board.
fn is_title(layout: &Layout, line: &[u8]) -> bool {
    !(is_damaged_board(layout, &layout.read_board(line, &mut Vec::new()))
        || layout.has_other_separator(line)
        || is_numbered_like_boards(layout, line))
}

fn is_damaged_board(layout: &Layout, census: &Census) -> bool {
    let cells = layout.side * layout.side;
    let is_mostly_written = 2 * census.written > cells;
    let is_too_short = layout.is_one_field() && census.strange == 0 && census.written > 0;
    // Where empty cells are blank, a board with a typo can have few written cells.
    let has_board_size =
        !layout.is_one_field() || census.written + census.blank + census.strange == cells && census.blank > 2;
    let is_sparse_with_typo = has_board_size && census.marks > 0 && census.strange <= census.written;
    let is_unclosed = matches!(census.problem, Some(Problem::UnclosedQuote(_)));
    is_mostly_written || is_too_short || is_sparse_with_typo || is_unclosed
}

/// A header has a name above a column of numbers, so `1,NA` is a row whose board is missing.
fn is_numbered_like_boards(layout: &Layout, line: &[u8]) -> bool {
    let number = |text| str::from_utf8(text).ok()?.trim().parse::<u32>().ok();
    let numbers: Vec<_> = layout.separator.split(line).map(|field| number(field.text)).collect();
    // Columns that have no names are numbered, by pandas for one.
    let counts_from = |first: u32| numbers.iter().zip(first..).all(|(&number, at)| number == Some(at));
    let is_counting = numbers.len() > 1 && (counts_from(0) || counts_from(1));
    layout.others.contains(&NUMBER) && layout.is_like_neighbours(line) && !is_counting
}
