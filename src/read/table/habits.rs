//! Learns what is usual in a table's rows, so that an unusual row is not misread.

use super::layout::{Kinds, Layout, NOTHING};
use super::sample::Sample;

/// The most columns outside the board that tell an empty board from a title.
const MAX_OTHERS: usize = 1024;

/// `has_named_columns` says that the board's place is known, however long a row is.
pub fn learn(layout: &mut Layout, sample: &Sample<'_, '_>, has_named_columns: bool) {
    let mut cells = Vec::new();
    layout.is_padded = layout.is_one_field()
        && 2 * sample.rows().filter(|row| is_padded(layout, row)).count() > sample.len();
    let (mut widths, mut writes_empties) = (Vec::new(), false);
    for row in sample.rows() {
        let census = layout.read_board(row, &mut cells);
        if census.is_board() {
            layout.writes_blanks |= census.blank > 0;
            writes_empties |= census.written > census.marks;
            let kinds = layout.other_kinds(row).take(MAX_OTHERS).collect();
            add_kinds(&mut layout.others, kinds, widths.is_empty());
            widths.push(layout.separator.split(row).count());
        }
    }
    // With no written cell to go by, the blanks are all there is.
    layout.writes_blanks |= widths.is_empty() && layout.alphabet.allows_blank;
    layout.may_write_blanks = sample.is_full() && !writes_empties && layout.alphabet.allows_blank;
    if !has_named_columns && !layout.is_one_field() {
        widths.sort_unstable();
        layout.usual_width = widths.get(widths.len() / 2).copied();
    }
}

fn is_padded(layout: &Layout, row: &[u8]) -> bool {
    let field = layout.separator.split(row).nth(layout.columns.start);
    field.is_some_and(|field| layout.without_padding(field).text != field.text)
}

/// A column that a row lacks holds nothing there.
fn add_kinds(usual: &mut Vec<Kinds>, kinds: Vec<Kinds>, is_first_row: bool) {
    usual.resize(usual.len().max(kinds.len()), if is_first_row { 0 } else { NOTHING });
    let kinds = kinds.into_iter().chain(std::iter::repeat(NOTHING));
    usual.iter_mut().zip(kinds).for_each(|(usual, kind)| *usual |= kind);
}
