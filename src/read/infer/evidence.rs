//! What the sample shows of a table or of JSON, and what that gives cause to refuse or to doubt.

use super::names::{are_sorted_words, counted, stranger};
use super::place::{Candidates, Place, Texts};
use super::sheet::Sheet;
use super::titles::Titles;
use crate::batch::Structure;
use crate::error::Fault;
use crate::read::dataset::{Census, Columns};
use crate::text::{quoted, shell_word};

/// The most places that one message lists.
pub const LISTED: usize = 8;

pub struct Evidence<'a> {
    pub found: &'a Candidates,
    pub titles: &'a Titles,
    pub sheet: &'a Sheet<'a>,
    /// The rows with a board in the likeliest place.
    pub boards: &'a [(usize, Census)],
    pub texts: Texts<'a>,
    /// Makes a fault at the first board, from its message.
    pub at: &'a dyn Fn(String) -> Fault,
    /// Spells columns as `--columns` takes them.
    pub spell: &'a dyn Fn(&Columns) -> String,
}

impl Evidence<'_> {
    pub fn option(&self, place: &Place) -> String {
        format!("--columns {}", shell_word(&(self.spell)(&place.columns)))
    }

    /// The number of cells, if the likeliest place lies in columns of cells that are named like a rectangle.
    pub fn rectangle(&self) -> Option<usize> {
        let (row, place) = (self.sheet.row(self.boards.first()?.0), &self.found.places[0].columns);
        let is_cell =
            |&column: &usize| row.get(column).is_some_and(|field| field.is(self.sheet.alphabet.cells));
        let holds_place =
            |columns: &&Vec<usize>| columns.iter().all(is_cell) && columns.contains(&place.0[0].start);
        self.titles.rectangles.iter().find(holds_place).map(Vec::len)
    }

    /// The win length that a record gives itself, as xojudge's own do under `g`. It is only ever suggested.
    pub fn stated_win_length(&self) -> Option<usize> {
        const NAMES: [&str; 7] = ["g", "k", "winlength", "winlen", "ninrow", "inarow", "connect"];
        let is_length = |title: &String| NAMES.contains(&&*title.to_lowercase().replace(['_', '-', ' '], ""));
        let text = (self.texts)(self.boards.first()?.0, self.titles.list.iter().position(is_length)?);
        str::from_utf8(&text).ok()?.trim().parse().ok()
    }

    /// For a column that an option such as `--label` has given by this `name`.
    pub fn check_beside_board(&self, column: usize, name: &str) -> Result<(), Fault> {
        let width = self.sheet.rows().map(<[_]>::len).fold(self.titles.list.len(), usize::max);
        if column < width && !self.found.places[0].columns.contains(column) {
            return Ok(());
        }
        let name = quoted(name.as_bytes());
        Err((self.at)(format!(
            "expected column {name} beside the board, found it in it or past the {width} columns"
        )))
    }

    /// Whether the `last` of the wanted columns has the last title, with a number after it in most rows. A pair or a
    /// decimal comma that has no quotes looks like that.
    pub fn doubt_about_split_field(&self, last: usize) -> Option<Fault> {
        let title = self.titles.list.last().filter(|_| last + 1 == self.titles.list.len())?;
        let is_number = |text: Vec<u8>| text.trim_ascii().first().is_some_and(u8::is_ascii_digit);
        let goes_on = self.boards.iter().filter(|&&(row, _)| is_number((self.texts)(row, last + 1)));
        (2 * goes_on.count() > self.boards.len()).then(|| {
            let message = format!(
                "the rows have a number with no title after {}, which is not read",
                quoted(title.as_bytes())
            );
            (self.at)(message).with_hint(
                "if the two are one value, it needs quotes; a move can also be named as two columns",
            )
        })
    }

    pub fn doubt_about_rivals(&self) -> Option<Fault> {
        let rivals: Vec<_> = self.found.rivals.iter().take(LISTED).map(|rival| self.option(rival)).collect();
        let taken = (!rivals.is_empty()).then(|| self.option(&self.found.places[0]))?;
        let message =
            format!("the board is taken to be at {taken}, but could also be at {}", rivals.join(" or "));
        Some((self.at)(message).with_hint("pass the right one to silence this"))
    }

    /// Whether the titles over the board suggest that it lacks a cell, or is in an order that is not understood.
    pub fn doubt_about_titles(&self) -> Option<Fault> {
        let place = &self.found.places[0];
        let titles = place.columns.iter().map(|column| self.titles.list.get(column).map(String::as_str));
        let (message, remedy) = match titles.collect::<Option<Vec<_>>>()?[..] {
            // The one field is a whole line, with a part for each of the board's rows.
            [title] => {
                let rows = counted(&Vec::from_iter(title.split([',', ';', '\t', '|'])))?;
                let is_in_order = rows.is_sorted() || rows.iter().rev().is_sorted();
                let message = "the board's rows are read in the file's order, which is not that of their titles";
                ((!is_in_order).then(|| message.to_owned())?, "put the columns in order")
            }
            ref titles if are_sorted_words(titles) => (
                "the cells are read in the alphabetical order of their names, which may not be their order on the board".into(),
                "list them in reading order with --columns",
            ),
            ref titles => (
                format!("{} is taken for a cell, but is not named like the others", quoted(stranger(titles)?.as_bytes())),
                "check that no cell's column is missing",
            ),
        };
        Some(
            (self.at)(message).with_hint(&*format!("{remedy}; to silence this, pass {}", self.option(place))),
        )
    }
}

/// For a field that `append` adds. `at` makes a fault from its message.
pub fn doubt_about_adding(
    name: &str,
    titles: &Titles,
    structure: &Structure,
    at: &dyn Fn(String) -> Fault,
) -> Option<Fault> {
    let is_key = |title: &str| *structure == Structure::Json && title.split('.').next() == Some(name);
    titles.list.iter().find(|title| *title == name || is_key(title))?;
    let message = format!("the records already have a field `{name}`, and will have two");
    Some(at(message).with_hint("most programs read only one; rename it in the input"))
}

#[cfg(test)]
mod tests {
    use crate::read::infer::tests::assert_infers;

    #[test]
    fn a_rectangle_is_told_by_its_names_even_with_a_square_number_of_cells() {
        for (rows, across) in [(3, 4), (2, 8), (9, 4)] {
            let titles: Vec<_> =
                (0..rows * across).map(|at| format!("r{}c{}", at / across, at % across)).collect();
            let table = format!("{}\n{}x,o\n", titles.join(","), "b,".repeat(titles.len() - 2));
            assert_infers(&table, &format!("a rectangle of {} cells", titles.len()));
        }
        assert_infers("a1,a2,a3,b1,b2,b3,c1,c2,c3,d1,d2,d3\nx,o,b,b,b,b,b,b,b,7,8,9\n", "--columns 1-9.");
    }

    #[test]
    fn stated_win_length_is_suggested() {
        assert_infers("n,g,board\n4,3,XO..............\n", "pass --win-length 3");
        assert_infers(r#"{"win_length":9,"board":"XO.............."}"#, "pass --win-length 4");
    }

    #[test]
    fn doubt_about_titles_of_cells_or_of_rows() {
        let cells = "\nx,x,x,o,o,b,b,b,x\n";
        assert_infers(
            &format!("c0,c1,c2,c3,c4,c5,c6,c7,winner{cells}"),
            "doubt: `winner` is taken for a cell",
        );
        assert_infers(
            &format!("C,E,N,NE,NW,S,SE,SW,W{cells}"),
            "doubt: the cells are read in the alphabetical order",
        );
        assert_infers(
            "row1,row3,row2\nXXX,...,OO.\n",
            "doubt: the board's rows are read in the file's order",
        );
        assert_infers("row3,row2,row1\nXXX,...,OO.\n", "--columns 1.");
    }
}
