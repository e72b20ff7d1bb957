//! The titles of a run of columns, which share a stem and count up: `m1`, `m2` and so on.

use crate::error::Fault;
use crate::text::quoted;

/// A title's stem, and its counter as it is written.
pub fn stem_and_counter(title: &str) -> (&str, &str) {
    title.split_at(title.trim_end_matches(|last: char| last.is_ascii_digit()).len())
}

/// The titles from `first` on, each one higher than the last. `m09` is followed by `m10`.
pub fn counted_from(first: &str) -> impl Iterator<Item = String> {
    let (stem, counter) = stem_and_counter(first);
    let counters = counter.parse::<u32>().into_iter().flat_map(|first| first..=u32::MAX);
    counters.map(move |number| format!("{stem}{number:0width$}", width = counter.len()))
}

/// Whether two titles differ only in their digits, as `m5` and `m10` or `move1_pos` and `move2_pos` do.
pub fn are_named_alike(one: &str, other: &str) -> bool {
    fn words(title: &str) -> impl Iterator<Item = &str> {
        title.split(|character: char| character.is_ascii_digit()).filter(|word| !word.is_empty())
    }
    let is_counted = |title: &str| words(title).next().is_some_and(|word| word.len() < title.len());
    is_counted(one) && is_counted(other) && words(one).eq(words(other))
}

/// The warning for a `title` that is named like those of the run. `at` makes a fault from its message.
pub fn left_out(title: &str, at: impl FnOnce(String) -> Fault) -> Fault {
    at(format!("{} is named like a move, but is not among --moves", quoted(title.as_bytes())))
        .with_hint("let the run go from the first move to the last that any game has")
}
