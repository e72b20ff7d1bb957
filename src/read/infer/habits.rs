//! Learns what a table's usual row is like, so that an odd one can be told from it.

use super::sheet::Sheet;
use crate::read::dataset::{Census, Columns, Habits, Traits};

/// The most columns outside the board that tell an empty board from a title.
const MAX_OTHERS: usize = 1024;

/// `boards` are the sheet's rows with a board in the `columns`, and `titles` is the header's width.
pub fn habits(
    sheet: &Sheet<'_>,
    columns: &Columns,
    boards: &[(usize, Census)],
    titles: usize,
    is_full: bool,
) -> Habits {
    let (rows, columns) = (|| boards.iter().map(|&(row, _)| sheet.row(row)), columns.sorted());
    let [narrow, wide] = middle(rows().map(<[_]>::len)).unwrap_or([columns.0[columns.0.len() - 1].end; 2]);
    let others = (0..rows().map(<[_]>::len).max().unwrap_or(0)).filter(|&column| !columns.contains(column));
    // A column that a row lacks is blank there.
    let usual =
        |column| rows().fold(Traits::default(), |all, row| all | *row.get(column).unwrap_or(&Traits::BLANK));
    let sum = |count: fn(&Census) -> usize| boards.iter().map(|(_, census)| count(census)).sum::<usize>();
    let (blanks, empties) = (sum(|census| census.blank), sum(|census| census.written - census.marks));
    let is_padded = 2 * sum(|census| census.is_padded.into()) > boards.len();
    let allows_blanks = sheet.alphabet.cells.is(Traits::BLANK);
    Habits {
        // On a tie, the header decides, and two rows that are glued together do not.
        width: if narrow == titles || wide + 1 == 2 * narrow { narrow } else { wide },
        padded_width: wide,
        // With no written cell to go by, the blanks are all there is.
        writes_blanks: blanks > 0 && !is_padded || boards.is_empty() && allows_blanks,
        writes_empties: empties > blanks,
        may_write_blanks: is_full && empties == 0 && allows_blanks,
        is_padded,
        others: others.take(MAX_OTHERS).map(usual).collect(),
    }
}

/// The lower and the upper median.
pub fn middle(widths: impl Iterator<Item = usize>) -> Option<[usize; 2]> {
    let mut widths: Vec<_> = widths.collect();
    widths.sort_unstable();
    Some([widths[widths.len().checked_sub(1)? / 2], widths[widths.len() / 2]])
}

#[cfg(test)]
mod tests {
    use crate::options::Options;

    #[test]
    fn on_a_tie_the_header_or_the_unglued_row_gives_the_width() {
        let options = Options { strict: true, columns: Some(2..=2), ..Options::default() };
        for table in
            ["n,board\n1,XO.......\n2,XO.......,a,b\n", "#\n1,XO.......,a\n2,XO.......,a3,X........,b\n"]
        {
            let error = crate::judge(table.as_bytes(), Vec::new(), &options).unwrap_err();
            assert!(error.to_string().starts_with("<input>:3:"), "{error}");
        }
    }
}
