//! The names of a dataset's columns.

use std::ops::Range;

use crate::read::dataset::side_for;
use crate::text::quoted;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Titles(pub Vec<String>);

impl Titles {
    pub fn has_title(&self, column: usize) -> bool {
        self.0.get(column).is_some_and(|title| !title.is_empty())
    }

    /// The columns with this title. Letter case counts only if it tells two titles apart.
    pub fn matching(&self, name: &str) -> Vec<usize> {
        let those = |is_match: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..self.0.len()).filter(|&column| is_match(&self.0[column])).collect()
        };
        Some(those(&|title| title == name))
            .filter(|exact| !exact.is_empty())
            .unwrap_or_else(|| those(&|title| title.to_lowercase() == name.to_lowercase()))
    }

    /// The first few, for a message.
    pub fn listed(&self) -> String {
        const SHOWN: usize = 24;
        let titles = self.0.iter().filter(|title| !title.is_empty());
        let shown: Vec<_> = titles.clone().take(SHOWN).map(|title| quoted(title.as_bytes())).collect();
        shown.join(", ") + if titles.count() > SHOWN { ", …" } else { "" }
    }

    /// The stretches of n² columns that are named like a board's cells: by one stem and a counter
    /// that no neighbour continues, or from the top left corner to the bottom right.
    pub fn boards(&self) -> Vec<Range<usize>> {
        let counters: Vec<_> = self.0.iter().map(|title| counter(title)).collect();
        let continues = |left: &Option<(&str, u64, &str)>, right: &Option<(&str, u64, &str)>| {
            left.is_some_and(|(stem, number, end)| *right == Some((stem, number.wrapping_add(1), end)))
        };
        let (mut boards, mut start) = (Vec::new(), 0);
        for counted in counters.chunk_by(continues) {
            boards.push(start..start + counted.len());
            start += counted.len();
        }
        let mut top_left = None;
        for (column, title) in self.0.iter().enumerate() {
            let letters = title.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
            if letters == "tl" || letters.starts_with("topleft") {
                top_left = Some(column);
            } else if letters == "br" || letters.starts_with("bottomright") {
                boards.extend(top_left.take().map(|start| start..column + 1));
            }
        }
        boards.retain(|columns| side_for(columns.len()).is_some());
        boards.sort_by_key(|columns| columns.start);
        boards
    }
}

/// A title's last number, with the text before and after it.
fn counter(title: &str) -> Option<(&str, u64, &str)> {
    let numbered = title.trim_end_matches(|character: char| !character.is_ascii_digit());
    let stem = numbered.trim_end_matches(|character: char| character.is_ascii_digit());
    Some((stem, numbered[stem.len()..].parse().ok()?, &title[numbered.len()..]))
}
