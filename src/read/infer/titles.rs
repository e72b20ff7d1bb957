//! The titles of a dataset's columns, and the columns that an option names by them.

use std::collections::HashMap;
use std::ops::Range;

use super::names::{Families, families, is_turned_or_mirrored, position};
use super::sheet::MAX_COLUMNS;
use crate::read::dataset::{Columns, side_for};
use crate::read::moves::{counted_from, stem_and_counter};
use crate::text::quoted;

pub struct Titles {
    pub list: Vec<String>,
    /// The columns, with each family of cells' names gathered at its first, in the order of the names.
    order: Vec<usize>,
    /// The stretches of that order that are named like a whole board.
    pub boards: Vec<Range<usize>>,
    /// The columns that are named like a board that is not square.
    pub rectangles: Vec<Vec<usize>>,
}

/// Why a name gives no columns: a message and a hint.
pub type Unknown = (String, String);

/// The titles that a range such as `m1..m9` counts through. `1..9` is columns' numbers, but `0..8` cannot be.
pub fn counted_range(names: &str) -> Option<Vec<String>> {
    let (first, last) = names
        .split_once("..")
        .filter(|(first, _)| first.parse::<u32>().ok().is_none_or(|number| number == 0))?;
    let [(stem, from), (other_stem, to)] = [first, last].map(stem_and_counter);
    let steps = to.parse::<usize>().ok()?.checked_sub(from.parse().ok()?)?;
    (stem == other_stem && steps < MAX_COLUMNS)
        .then(|| counted_from(first).take(steps + 1).collect())
        .filter(|run: &Vec<_>| !run.is_empty())
}

impl Titles {
    pub fn new(list: Vec<String>) -> Self {
        Self::placed(list, |column| column)
    }

    /// With no regard to names.
    pub fn in_file_order(list: Vec<String>) -> Self {
        Self { order: (0..list.len()).collect(), list, boards: Vec::new(), rectangles: Vec::new() }
    }

    /// For columns that do not stand in the order of their numbers, but in that of their `place`.
    pub fn placed(list: Vec<String>, place: impl Fn(usize) -> usize) -> Self {
        let mut keys: Vec<_> = (0..list.len()).map(|column| (place(column), 0)).collect();
        let Families { in_order: mut families, rectangles } = families(&list);
        // A family that is in order but no square, as round a title `centre`, stays where it is.
        families.retain(|family| !family.is_sorted() || side_for(family.len()).is_some());
        for family in &families {
            let first = family.iter().copied().map(&place).min().unwrap_or(0);
            family.iter().zip(0..).for_each(|(&column, rank)| keys[column] = (first, rank));
        }
        let mut order: Vec<_> = (0..list.len()).collect();
        order.sort_by_key(|&column| keys[column]);
        let titles = Self { list, order, boards: Vec::new(), rectangles };
        let stretch =
            |family: &Vec<usize>| titles.index_of(family[0])..titles.index_of(family[0]) + family.len();
        let mut boards: Vec<_> = families.iter().map(stretch).collect();
        boards.extend(titles.between_corners().filter(|corners| !boards.contains(corners)));
        boards.retain(|board| side_for(board.len()).is_some());
        Self { boards, ..titles }
    }

    /// From `TL` or `top-left` to `BR` or `bottom-right`, whatever the titles between them are.
    fn between_corners(&self) -> Option<Range<usize>> {
        let is_at =
            |column: usize, at| position(&self.list[column]).is_some_and(|(_, place)| place == [at, at]);
        let first = self.order.iter().position(|&column| is_at(column, 0))?;
        Some(first..self.order.iter().rposition(|&column| is_at(column, 2))? + 1)
    }

    /// The column at this index of the names' order.
    pub fn column_at(&self, index: usize) -> usize {
        self.order.get(index).copied().unwrap_or(index)
    }

    fn index_of(&self, column: usize) -> usize {
        self.order.iter().position(|&other| other == column).unwrap_or(column)
    }

    /// The board that a stretch of the names' order makes. Counters do not say where they start or which
    /// way they run, so the file's order stands if it is only a turn or a mirror of theirs.
    pub fn arrange(&self, indexes: impl Iterator<Item = usize>) -> Columns {
        let mut columns: Vec<_> = indexes.map(|index| self.column_at(index)).collect();
        let names_position =
            |&column: &usize| self.list.get(column).is_some_and(|title| position(title).is_some());
        if !columns.is_sorted() && !columns.iter().all(names_position) && is_turned_or_mirrored(&columns) {
            columns.sort_unstable();
        }
        columns.into_iter().collect()
    }

    pub fn has_title(&self, column: usize) -> bool {
        self.list.get(column).is_some_and(|title| !title.is_empty())
    }

    /// The column with this number or title. Letter case counts only if it tells two titles apart.
    pub fn column(&self, name: &str) -> Result<usize, Unknown> {
        let shown = quoted(name.as_bytes());
        if let Ok(number) = name.parse::<usize>() {
            return number
                .checked_sub(1)
                .ok_or((format!("expected a column, found {shown}"), "columns count from 1".into()));
        }
        let mut matches: Vec<_> = (0..self.list.len()).filter(|&column| self.list[column] == name).collect();
        if matches.is_empty() {
            let name = name.to_lowercase();
            matches.extend((0..self.list.len()).filter(|&column| self.list[column].to_lowercase() == name));
        }
        let (found, hint) = match matches[..] {
            [column] => return Ok(column),
            [] if self.list.is_empty() => ("no header", "give the column's number instead, from 1".into()),
            [] => ("none", self.listed()),
            [one, two, ..] => {
                ("several", format!("give its number instead, such as {} or {}", one + 1, two + 1))
            }
        };
        Err((format!("expected a column called {shown}, found {found}"), hint))
    }

    /// The board's columns as `--columns` names them: by a title, or a list of numbers, titles and ranges.
    pub fn board(&self, names: &str) -> Result<Columns, Unknown> {
        let is_square = |indexes: &Vec<usize>| side_for(indexes.len()).is_some();
        if let Some(indexes) = self.ranges(names).into_iter().find(is_square) {
            return Ok(self.arrange(indexes.into_iter()));
        }
        // A comma divides the list, unless it only makes sense as part of a title.
        let commas = self.list.iter().map(|title| title.matches(',').count()).max().unwrap_or(0);
        self.board_from_list(names, 1).or_else(|_| self.board_from_list(names, 2 * commas + 1))
    }

    /// The columns that `--moves` names, in the order of play. There are `width` in all.
    pub fn run(&self, names: &str, width: usize) -> Result<Columns, Unknown> {
        if let Some(titles) = counted_range(names) {
            let columns: HashMap<_, _> = self.list.iter().zip(0..).collect();
            // The numbers from 0 up are also a game, unless they stand in order.
            let is_header = |run: &Columns| titles[0] != "0" || run.0.len() == 1;
            if let Some(run) = titles
                .iter()
                .map(|title| columns.get(title).copied())
                .collect::<Option<_>>()
                .filter(is_header)
            {
                return Ok(run);
            }
        }
        let items =
            || names.split(',').map(|item| self.item(item).map(|item| item.0)).collect::<Result<Vec<_>, _>>();
        let columns = self.item(names).or_else(|_| items().map(|items| Columns(items.concat())))?;
        let found = match () {
            () if columns.0.iter().any(Range::is_empty) => "a range that runs backwards".into(),
            () if columns.end() > width => format!("a column past the {width} that there are"),
            () if columns.has_repeats() => "a column twice".into(),
            () => return Ok(columns.iter().collect()),
        };
        Err((
            format!("expected the moves' columns in --moves {}, found {found}", quoted(names.as_bytes())),
            self.listed(),
        ))
    }

    /// An item is the longest run of up to `most` parts between commas that names something.
    fn board_from_list(&self, names: &str, most: usize) -> Result<Columns, Unknown> {
        let (parts, mut columns, mut at) = (Vec::from_iter(names.split(',')), Columns::default(), 0);
        while at < parts.len() {
            let item = |end: usize| self.item(&parts[at..end].join(","));
            let end = (at + 2..=parts.len().min(at + most)).rfind(|&end| item(end).is_ok()).unwrap_or(at + 1);
            columns.0.extend(item(end)?.0);
            at = end;
        }
        let is_board = (columns.len() == 1 || side_for(columns.len()).is_some())
            && !columns.0.iter().any(Range::is_empty);
        if is_board && !columns.has_repeats() {
            return Ok(columns.iter().collect());
        }
        let found = if is_board { "one of them twice".into() } else { columns.len().to_string() };
        Err((
            format!("expected n² columns in --columns {}, found {found}", quoted(names.as_bytes())),
            self.listed(),
        ))
    }

    /// One item of a list: `4-9`, a number, a title, or `FIRST..LAST`.
    fn item(&self, item: &str) -> Result<Columns, Unknown> {
        let is_number = |text: &str| text.trim().parse::<u32>().is_ok();
        let ends = item.split_once('-').filter(|&(first, last)| is_number(first) && is_number(last));
        let column = |name: &str| self.column(name).or_else(|_| self.column(name.trim()));
        let (first, last) =
            ends.or(item.split_once("..").filter(|_| column(item).is_err())).unwrap_or((item, item));
        Ok(match self.ranges(item.trim()).into_iter().find(|indexes| !indexes.is_empty()) {
            Some(indexes) => indexes.into_iter().map(|index| self.column_at(index)).collect(),
            None => Columns(Vec::from_iter(Some(column(first)?..column(last)?.saturating_add(1)))),
        })
    }

    /// What `FIRST..LAST` by title may stand for, as indexes of the names' order: the names between the
    /// two, or else the columns between them.
    fn ranges(&self, names: &str) -> [Vec<usize>; 2] {
        let titled = |name: &str| self.column(name).ok().filter(|_| name.parse::<usize>().is_err());
        let ends = names.split_once("..").and_then(|(first, last)| titled(first).zip(titled(last)));
        let Some((first, last)) = ends.filter(|_| self.column(names).is_err()) else {
            return Default::default();
        };
        let between = (0..self.order.len()).filter(|&index| (first..=last).contains(&self.order[index]));
        [(self.index_of(first)..=self.index_of(last)).collect(), between.collect()]
    }

    /// The first few, for a hint.
    fn listed(&self) -> String {
        const SHOWN: usize = 24;
        let titles = self.list.iter().filter(|title| !title.is_empty());
        let shown: Vec<_> = titles.clone().take(SHOWN).map(|title| quoted(title.as_bytes())).collect();
        match titles.count() {
            0 => "columns count from 1".into(),
            count => {
                format!("the columns are {}{}", shown.join(", "), if count > SHOWN { ", …" } else { "" })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn board(titles: &str, names: &str) -> String {
        let titles = Titles::new(titles.split(' ').map(String::from).collect());
        titles.board(names).map_or_else(|(message, _)| message, |columns| columns.to_string())
    }

    #[test]
    fn a_range_counts_along_the_names_or_else_along_the_file() {
        let sorted = "c0 c1 c10 c11 c12 c13 c14 c15 c2 c3 c4 c5 c6 c7 c8 c9";
        assert_eq!([board(sorted, "c0..c15"), board(sorted, "c0..c9")], ["1-2,9-16,3-8"; 2]);
        assert_eq!(board("k7 k8 k9 k4 k5 k6 k1 k2 k3", "k7..k3"), "1-9");
        assert_eq!(board(sorted, "1..16"), "1-16");
    }

    #[test]
    fn a_list_has_numbers_titles_and_ranges() {
        assert_eq!(board("a,b c d e f", "c, a,b,d..f,6-8,9"), "2,1,3-9");
        assert_eq!(board("id 1,2", "1,2"), "2");
        assert!(board("a", "1-8,8").ends_with("twice") && board("a", "1-3,5").ends_with("found 4"));
    }

    #[test]
    fn between_corners_needs_no_other_names() {
        assert_eq!(
            Titles::new("turn TL b c d e f g h BR".split(' ').map(String::from).collect()).boards,
            Vec::from_iter(Some(1..10))
        );
    }
}
