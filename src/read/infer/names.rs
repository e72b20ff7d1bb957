//! Titles and keys that name a board's cells: `c0` to `c15`, `r0c0`, `a1`, or `top-left`.

use std::collections::{BTreeMap, BTreeSet};

use crate::read::dataset::side_for;

/// Titles that differ only in their counters, or in the position that they name.
#[derive(Default)]
pub struct Families {
    /// The columns of each family of nine or more, in the order of their names.
    pub in_order: Vec<Vec<usize>>,
    /// Those whose rows and columns make no square, as `r0c0` to `r2c3` do. A counter that runs to nine may count
    /// the cells of several boards or planes, so those are left out, unless they would be taken for one board.
    pub rectangles: Vec<Vec<usize>>,
}

pub fn families(titles: &[String]) -> Families {
    // With n titles like `a1`, letters up to the nth after `a` count rows or columns. Go boards skip `i`.
    let has_letter_a = |title: &&String| counters(title, 0) != counters(title, -1);
    let last_letter =
        titles.iter().filter(|title| title.contains(['a', 'A'])).filter(has_letter_a).count().min(25) as i8;
    let (mut families, mut is_taken) = (Families::default(), vec![false; titles.len()]);
    // First a row and a column; then one counter, as in `p1_c0` beside `p2_c0`.
    for free in [2, 1] {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (column, title) in titles.iter().enumerate().filter(|&(column, _)| !is_taken[column]) {
            let name = position(title)
                .or_else(|| counters(title, if free == 2 && last_letter >= 3 { last_letter } else { -1 }));
            if let Some((stem, mut fixed)) = name.filter(|(_, counters)| counters.len() >= free) {
                let own = fixed.split_off(fixed.len() - free);
                groups.entry((stem, fixed)).or_default().push((own[0], own[free - 1], column));
            }
        }
        for mut members in groups.into_values().filter(|members| members.len() >= 9) {
            members.sort_unstable();
            let (firsts, lasts): (BTreeSet<_>, BTreeSet<_>) =
                members.iter().map(|&(first, last, _)| (first, last)).unzip();
            let (rows, across) = (firsts.len(), lasts.len());
            let columns: Vec<_> = members.iter().map(|&(.., column)| column).collect();
            let has_twins = members.windows(2).any(|pair| (pair[0].0, pair[0].1) == (pair[1].0, pair[1].1));
            if has_twins || free == 2 && rows * across != members.len() {
                continue;
            } else if rows == across || rows == 1 || across == 1 {
                columns.iter().for_each(|&column| is_taken[column] = true);
                families.in_order.push(columns);
            } else if across < 9 && (rows < 9 || side_for(members.len()).is_some()) {
                families.rectangles.push(columns);
            }
        }
    }
    families
}

/// A title with `#` for its counters, and those. Beside one number, a lone letter up to the `last_letter`th
/// after `a` is a counter too.
fn counters(title: &str, last_letter: i8) -> Option<(String, Vec<u64>)> {
    let sort = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_alphabetic());
    let words = title.as_bytes().chunk_by(|left, right| sort(left) == sort(right));
    let numbers = words.clone().filter(|word| word[0].is_ascii_digit()).count();
    let (mut stem, mut counters) = (Vec::new(), Vec::new());
    for word in words {
        let letter = word[0].to_ascii_lowercase().wrapping_sub(b'a');
        if word[0].is_ascii_digit() {
            counters.push(str::from_utf8(word).ok()?.parse().ok()?);
        } else if numbers == 1 && word.len() == 1 && i16::from(letter) <= last_letter.into() {
            counters.push(letter.into());
        } else {
            stem.extend(word);
            continue;
        }
        stem.push(b'#');
    }
    Some((String::from_utf8(stem).ok()?, counters))
}

/// The rest of a title that names a place on a 3×3 board, and that place's row and column.
pub fn position(title: &str) -> Option<(String, Vec<u64>)> {
    const ROWS: [(&str, u64); 5] = [("top", 0), ("upper", 0), ("bottom", 2), ("bot", 2), ("lower", 2)];
    const COLUMNS: [(&str, u64); 2] = [("left", 0), ("right", 2)];
    const MIDDLES: [(&str, u64); 4] = [("middle", 1), ("center", 1), ("centre", 1), ("mid", 1)];
    // A quick way out for counted titles such as `c0`, which most are.
    if title.len() > 1 && title.bytes().filter(u8::is_ascii_alphabetic).count() < 2 {
        return None;
    }
    // The row, the column, and a slot that a word for the middle may write to without changing either.
    let (mut rest, mut place) = (title.to_lowercase(), [1; 3]);
    let length = rest.len();
    for (axis, words) in [&ROWS[..], &COLUMNS, &MIDDLES].into_iter().enumerate() {
        for &(word, at) in words.iter().filter(|(word, _)| word.len() <= length) {
            if rest.contains(word) {
                (rest, place[axis]) = (rest.replace(word, ""), at);
            }
        }
    }
    let mut words: Vec<_> = rest.split(|character: char| !character.is_alphanumeric()).collect();
    if rest.len() == length {
        // Of four initials, the second and third both stand for the middle.
        let at = |letter, letters: &str| Some(letters.find(letter)?.div_ceil(2) as u64);
        let initials = |word: &str| match *word.as_bytes() {
            [row, column] => Some([at(char::from(row), "tmcb")?, at(char::from(column), "lmcr")?, 1]),
            [b'c' | b'm'] if title.len() == 1 => Some([1; 3]),
            _ => None,
        };
        let (at, initials) = words.iter().enumerate().find_map(|(at, word)| Some((at, initials(word)?)))?;
        (words[at], place) = ("", initials);
    }
    Some((words.concat(), place[..2].to_vec()))
}

/// Whether a board's titles have no counter and stand in alphabetical order, as sorted keys do.
pub fn are_sorted_words(titles: &[&str]) -> bool {
    // Letters count too, along a row or down a column: `a_left`, `b_left`, `c_left`.
    let is_next = |one: &str, next: &str| {
        let steps = one.bytes().zip(next.bytes()).map(|(one, next)| usize::from(next.wrapping_sub(one)));
        one.len() == next.len() && steps.sum::<usize>() == 1
    };
    let counts = |step: usize| is_next(titles[0], titles[step]) && is_next(titles[step], titles[2 * step]);
    let has_digit = |title: &&str| title.contains(|next: char| next.is_ascii_digit());
    titles.is_sorted_by(|left, right| left < right)
        && !(counts(1) || counts(titles.len().isqrt()) || titles.iter().all(|title| title.len() == 1))
        && !titles.iter().any(has_digit)
}

/// A word at either end of titles that otherwise name cells, as `winner` is after `c0` to `c7`.
pub fn stranger<'a>(titles: &[&'a str]) -> Option<&'a str> {
    let stem = |title: &str| {
        position(title)
            .or_else(|| counters(title, 25))
            .filter(|(_, counters)| !counters.is_empty())
            .map(|(stem, _)| stem)
    };
    let is_stranger = |&(title, others): &(&str, &[&str])| {
        // pandas and R make `x`, `x.1`, `x.2` of titles that repeat, and number those that a merged title leaves blank.
        let is_made_up =
            others[0].starts_with(title) || others[0].starts_with("Unnamed") || names_board(title);
        !is_made_up
            && stem(title).is_none()
            && stem(others[0])
                .is_some_and(|first| others.iter().all(|other| stem(other).as_ref() == Some(&first)))
    };
    let last = titles.len() - 1;
    [(titles[0], &titles[1..]), (titles[last], &titles[..last])]
        .into_iter()
        .find(is_stranger)
        .map(|(title, _)| title)
}

/// Whether a title stands for a whole board, as `final_board` does.
pub fn names_board(title: &str) -> bool {
    ["board", "state", "position", "grid", "cells"].iter().any(|word| title.to_lowercase().ends_with(word))
}

/// The counters of titles that differ in nothing else.
pub fn counted(titles: &[&str]) -> Option<Vec<Vec<u64>>> {
    let stem = counters(titles[0], -1).filter(|(_, counters)| !counters.is_empty())?.0;
    titles
        .iter()
        .map(|title| counters(title, -1).filter(|(own, _)| *own == stem).map(|(_, counters)| counters))
        .collect()
}

/// Whether `columns`, read in the file's order instead, give the same board turned or mirrored.
pub fn is_turned_or_mirrored(columns: &[usize]) -> bool {
    let (mut sorted, side) = (columns.to_vec(), columns.len().isqrt());
    sorted.sort_unstable();
    let rank = |cell: usize| sorted.partition_point(|&column| column < columns[cell]) as isize;
    let (first, right, down) = (rank(0), rank(1) - rank(0), rank(side) - rank(0));
    (0..columns.len())
        .all(|cell| rank(cell) == first + (cell % side) as isize * right + (cell / side) as isize * down)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(titles: &str) -> Vec<String> {
        let titles: Vec<_> = titles.split(' ').map(String::from).collect();
        let spelled =
            |family: Vec<usize>| family.iter().map(|&column| &*titles[column]).collect::<Vec<_>>().join(" ");
        families(&titles).in_order.into_iter().map(spelled).collect()
    }

    #[test]
    fn counters_sort_by_value() {
        assert_eq!(named("c1 c10 id c2 c3 c4 c5 c6 c7 c8 c9"), ["c1 c2 c3 c4 c5 c6 c7 c8 c9 c10"]);
        assert_eq!(
            named("r2c2 r0c1 r0c2 r1c0 r1c1 r1c2 r2c0 r2c1 r0c0"),
            ["r0c0 r0c1 r0c2 r1c0 r1c1 r1c2 r2c0 r2c1 r2c2"]
        );
        assert_eq!(named("B2 x1 A1 A2 A3 B1 B3 C1 C2 C3"), ["A1 A2 A3 B1 B2 B3 C1 C2 C3"]);
    }

    #[test]
    fn two_boards_are_two_families_and_initials_are_no_counters() {
        let titles: Vec<_> = (0..18).map(|at| format!("p{}_c{}", at % 2, at / 2)).collect();
        assert_eq!(named(&titles.join(" ")).len(), 2);
        assert!(named("o1 o2 o3 m1 m2 m3 u1 u2 u3").is_empty());
    }

    #[test]
    fn position_knows_words_and_initials() {
        let sorted = "BL bottomMiddle BR center middle_left MR top top-left upper_right";
        assert_eq!(named(sorted), ["top-left top upper_right middle_left center MR BL bottomMiddle BR"]);
        assert_eq!(named("botLeft BC BR C ML MR TC TL TR"), ["TL TC TR ML C MR botLeft BC BR"]);
    }

    #[test]
    fn a_keypad_is_turned_or_mirrored() {
        assert!(
            is_turned_or_mirrored(&[6, 7, 8, 3, 4, 5, 0, 1, 2])
                && is_turned_or_mirrored(&[0, 4, 7, 1, 5, 8, 3, 6, 9])
        );
        assert!(!is_turned_or_mirrored(&[1, 0, 2, 3, 4, 5, 6, 7, 8]));
    }

    #[test]
    fn are_sorted_words_unless_they_are_lettered() {
        let are_sorted = |titles: &str| are_sorted_words(&Vec::from_iter(titles.split(' ')));
        assert!(are_sorted("C E N NE NW S SE SW W") && are_sorted("LC LL LR MC ML MR UC UL UR"));
        assert!(!are_sorted("A C D F G H I J K") && !are_sorted("a_l a_m a_r b_l b_m b_r c_l c_m c_r"));
        assert!(!are_sorted("NW N NE W C E SW S SE") && !are_sorted("aa ab ac ba bb bc ca cb cc"));
    }

    #[test]
    fn a_stranger_is_no_repeated_title() {
        assert_eq!(stranger(&["c0", "c1", "c2", "winner"]), Some("winner"));
        assert_eq!(stranger(&["turn", "a2", "b1", "b2"]), Some("turn"));
        assert_eq!(stranger(&["TL", "TM", "TR", "winner"]), Some("winner"));
        assert_eq!(stranger(&["Board", "Column2", "Column3", "Column4"]), None);
        assert_eq!([stranger(&["x", "x.1", "x.2", "x.3"]), stranger(&["", "c1", "c2", "c3"])], [None; 2]);
    }
}
