//! Parsers for the values of options. The library's own types know nothing of clap.

use std::ops::RangeInclusive;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::options::{HeaderLine, Separator};
use crate::rules::MAX_SIDE;

/// One of some named values. `scalable` is taken for `scaleable`, the puzzle's own spelling.
pub fn choice<T: Copy + Send + Sync + 'static>(
    choices: &[(&'static str, T)],
) -> impl TypedValueParser<Value = T> + use<T> {
    choice_hiding(choices, "")
}

/// The same, but the help does not list the `hidden` one.
pub fn choice_hiding<T: Copy + Send + Sync + 'static>(
    choices: &[(&'static str, T)],
    hidden: &str,
) -> impl TypedValueParser<Value = T> + use<T> {
    let value = |name| {
        PossibleValue::new(name).aliases((name == "scaleable").then_some("scalable")).hide(name == hidden)
    };
    let (names, choices) = (Vec::from_iter(choices.iter().map(|&(name, _)| value(name))), choices.to_vec());
    PossibleValuesParser::new(names).map(move |given| {
        let given = if given == "scalable" { "scaleable" } else { &given };
        choices
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(given))
            .expect("clap has checked the name")
            .1
    })
}

/// `1000`, `1_000`, `10k`, `1.5M` or `2G`.
pub fn game_count(text: &str) -> Result<u64, String> {
    let digits = text.replace('_', "");
    let suffixes = [(['k', 'K'], 3), (['m', 'M'], 6), (['g', 'G'], 9), (['t', 'T'], 12)];
    let (number, zeros) = suffixes
        .iter()
        .find_map(|&(suffix, zeros)| Some((digits.strip_suffix(suffix)?, zeros)))
        .unwrap_or((&digits, 0));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let is_whole = !whole.is_empty() && fraction.len() <= zeros;
    let count = is_whole.then(|| format!("{whole}{fraction:0<zeros$}").parse().ok()).flatten();
    count.ok_or_else(|| "expected a whole number, such as 1000, 1_000_000, 10k, 50M or 2G".into())
}

pub fn positive_count(text: &str) -> Result<u64, String> {
    Some(game_count(text)?).filter(|&count| count > 0).ok_or_else(|| "expected 1 or more".into())
}

/// `A` or `A-B`.
pub fn range(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("expected a number, or a range from low to high such as 3-12".into()),
    }
}

#[derive(Clone)]
pub enum ColumnsValue {
    Numbers(RangeInclusive<usize>),
    Titles(String),
}

pub fn columns(text: &str) -> Result<ColumnsValue, String> {
    if text.chars().all(|character| character.is_ascii_digit() || " +-".contains(character)) {
        range(text).map(ColumnsValue::Numbers)
    } else {
        Ok(ColumnsValue::Titles(text.to_owned()))
    }
}

pub fn separator(text: &str) -> Result<Separator, String> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(Separator::Byte(b'\t')),
        b"space" | b" " => Ok(Separator::Spaces),
        b"none" => Ok(Separator::None),
        &[byte] => Ok(Separator::Byte(byte)),
        _ => Err("expected one ASCII character, or tab, space or none".into()),
    }
}

pub fn header(text: &str) -> Result<HeaderLine, String> {
    let line = if text == "none" { Ok(HeaderLine::None) } else { text.parse().map(HeaderLine::At) };
    line.map_err(|_| "expected a line's number, from 1, or none".into())
}

pub fn sides(text: &str) -> Result<RangeInclusive<usize>, String> {
    let fits = |range: &RangeInclusive<usize>| *range.start() >= 2 && *range.end() <= MAX_SIDE;
    Some(range(text)?).filter(fits).ok_or_else(|| format!("expected values from 2 to {MAX_SIDE}"))
}

pub fn symbols(text: &str) -> Result<[String; 3], String> {
    let symbols: Vec<_> = text.split(',').map(str::to_owned).collect();
    symbols.try_into().map_err(|_| "expected the symbols for X, O and an empty cell, such as 1,-1,0".into())
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "expected seconds above 0, such as 5 or 0.5".into())
}

#[cfg(test)]
mod tests {
    use super::game_count;

    #[test]
    fn game_counts_take_suffixes_and_underscores() {
        for (text, count) in
            [("0", 0), ("1_000", 1000), ("10k", 10_000), ("1.5M", 1_500_000), ("2G", 2_000_000_000)]
        {
            assert_eq!(game_count(text), Ok(count));
        }
        for text in ["", "k", "-1", "1.5", "1.2345k", "1e3", "99999999999G", "1kk"] {
            assert!(game_count(text).is_err(), "{text}");
        }
    }
}
