//! The titles of a dataset's columns, and the columns that an option names by them.

use std::ops::Range;

use super::names::{families, is_turned_or_mirrored, position};
use crate::read::dataset::{Columns, side_for};
use crate::text::quoted;

#[derive(Default)]
pub struct Titles {
    pub list: Vec<String>,
    /// The columns, with each family of cells' names gathered at its first, in the order of the names.
    order: Vec<usize>,
    /// The stretches of that order that are named like a whole board.
    pub boards: Vec<Range<usize>>,
}

/// Why a name gives no columns: a message and a hint.
pub type Unknown = (String, String);

impl Titles {
    pub fn new(list: Vec<String>) -> Self {
        Self::placed(list, |column| column)
    }

    /// For columns that do not stand in the order of their numbers, but in that of their `place`.
    pub fn placed(list: Vec<String>, place: impl Fn(usize) -> usize) -> Self {
        let (mut leader, mut rank): (Vec<_>, _) =
            ((0..list.len()).map(&place).collect(), vec![0; list.len()]);
        let families = if list.len() < 9 { Vec::new() } else { families(&list) };
        // A family that is in order but no square, as round a title `centre`, stays where it is.
        for family in families.iter().filter(|family| !family.is_sorted() || side_for(family.len()).is_some())
        {
            let first = family.iter().copied().map(&place).min().unwrap_or(0);
            family.iter().enumerate().for_each(|(at, &column)| (leader[column], rank[column]) = (first, at));
        }
        let mut order: Vec<_> = (0..list.len()).collect();
        order.sort_by_key(|&column| (leader[column], rank[column]));
        let mut titles = Self { list, order, boards: Vec::new() };
        let stretches = families
            .iter()
            .map(|family| titles.index_of(family[0])..titles.index_of(family[0]) + family.len());
        let mut boards: Vec<_> = stretches
            .chain(titles.between_corners())
            .filter(|board| side_for(board.len()).is_some())
            .collect();
        boards.sort_by_key(|board| board.start);
        boards.dedup();
        titles.boards = boards;
        titles
    }

    /// From `TL` or `top-left` to `BR` or `bottom-right`, whatever the titles between them are.
    fn between_corners(&self) -> Option<Range<usize>> {
        let corner = |at: u64| {
            self.order
                .iter()
                .position(|&column| position(&self.list[column]).is_some_and(|(_, place)| place == [at, at]))
        };
        Some(corner(0)?..corner(2)? + 1)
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
        let those = |is_match: &dyn Fn(&str) -> bool| -> Vec<_> {
            (0..self.list.len()).filter(|&column| is_match(&self.list[column])).collect()
        };
        let exact = Some(those(&|title| title == name)).filter(|exact| !exact.is_empty());
        let (found, hint) = match exact
            .unwrap_or_else(|| those(&|title| title.to_lowercase() == name.to_lowercase()))[..]
        {
            [column] => return Ok(column),
            [] if self.list.is_empty() => ("no header", "give the column's number instead, from 1".into()),
            [] => ("none", self.listed()),
            [first, second, ..] => {
                ("several", format!("give its number instead, such as {} or {}", first + 1, second + 1))
            }
        };
        Err((format!("expected a column called {shown}, found {found}"), hint))
    }

    /// The board's columns as `--columns` names them: by a title, or a list of numbers, titles and ranges.
    pub fn board(&self, names: &str) -> Result<Columns, Unknown> {
        let whole = |columns: Vec<Range<usize>>| {
            let columns = Columns(columns);
            let is_board = columns.len() == 1 || side_for(columns.len()).is_some();
            if is_board && columns.sorted().0.windows(2).all(|runs| runs[0].end < runs[1].start) {
                return Ok(columns.iter().collect());
            }
            let found = if is_board { "one of them twice".into() } else { columns.len().to_string() };
            Err((
                format!("expected n² columns in --columns {}, found {found}", quoted(names.as_bytes())),
                self.listed(),
            ))
        };
        if let Some(indexes) = self
            .range(names)
            .filter(|_| self.column(names).is_err())
            .and_then(|ranges| ranges.into_iter().find(|range| side_for(range.len()).is_some()))
        {
            return Ok(self.arrange(indexes.into_iter()));
        }
        // A comma divides the list, unless it only makes sense as part of a title.
        let parts: Vec<_> = names.split(',').collect();
        let list = |longest: usize| {
            let (mut columns, mut rest) = (Vec::new(), &parts[..]);
            while !rest.is_empty() {
                let length = (2..=longest.min(rest.len()))
                    .rfind(|&length| self.item(&rest[..length].join(",")).is_ok())
                    .unwrap_or(1);
                columns.extend(self.item(&rest[..length].join(","))?);
                rest = &rest[length..];
            }
            whole(columns)
        };
        let commas = self.list.iter().map(|title| title.matches(',').count()).max().unwrap_or(0);
        list(1).or_else(|_| list(2 * commas + 1))
    }

    /// One item of a list: `4-9`, a number, a title, or `FIRST..LAST`.
    fn item(&self, item: &str) -> Result<Vec<Range<usize>>, Unknown> {
        let number = |text: &str| {
            text.trim().parse::<u32>().ok().filter(|&number| number > 0).map(|number| number as usize)
        };
        if let Some((first, last)) =
            item.split_once('-').and_then(|(first, last)| number(first).zip(number(last)))
        {
            return Ok(Vec::from_iter(Some(first - 1..last)));
        }
        match (self.column(item).or_else(|_| self.column(item.trim())), item.trim().split_once("..")) {
            (Err(_), Some((first, last))) => {
                let (first, last) = (self.column(first)?, self.column(last)?);
                let along_names =
                    (self.index_of(first)..=self.index_of(last)).map(|index| self.column_at(index));
                Ok(if self.range(item.trim()).is_some() && along_names.clone().next().is_some() {
                    Columns::from_iter(along_names).0
                } else {
                    Vec::from_iter(Some(first..last + 1))
                })
            }
            (column, _) => column.map(|column| Vec::from_iter(Some(column..column + 1))),
        }
    }

    /// What `FIRST..LAST` by title may stand for, as indexes of the names' order: the names between the
    /// two, or else the columns between them.
    fn range(&self, names: &str) -> Option<[Vec<usize>; 2]> {
        let (first, last) = names.split_once("..").filter(|(first, _)| first.parse::<usize>().is_err())?;
        let (first, last) =
            (self.column(first).ok()?, self.column(last).ok().filter(|&last| last < self.list.len())?);
        let between = (0..self.order.len()).filter(|&index| (first..=last).contains(&self.order[index]));
        Some([(self.index_of(first)..=self.index_of(last)).collect(), between.collect()])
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
