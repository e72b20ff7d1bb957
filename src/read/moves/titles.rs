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

/// The warning for a run that the title `next` would continue. `at` makes a fault from its message.
pub fn cut_short(next: &str, at: impl FnOnce(String) -> Fault) -> Fault {
    at(format!("{} is named like a move, but is not among --moves", quoted(next.as_bytes()))).with_hint(
        "games that are longer than the run are cut short; let it end at the last move that any has",
    )
}
