//! What the options ask of a dataset, and the refusal that names those that are missing.

use std::ops::Range;

use super::place::{Candidates, Place};
use super::sheet::Sheet;
use super::titles::Titles;
use crate::error::{Error, Fault};
use crate::options::{Options, OutputFormat};
use crate::read::dataset::{Alphabet, side_for};
use crate::rules::MAX_SIDE;
use crate::text::quoted;

/// The most readings that one message lists.
const LISTED: usize = 8;

pub enum Refusal {
    NoBoard,
    /// Options are missing. Each of the readings is a whole remedy, the likeliest first.
    Unsure {
        seen: Fault,
        readings: Vec<String>,
    },
    Fault(Fault),
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

#[derive(Clone)]
pub struct Request<'a> {
    pub options: &'a Options,
    pub alphabet: Alphabet,
    /// `--columns`, if it gives numbers. From 0.
    positions: Option<Range<usize>>,
}

/// A fault at the sample's first board, with the given message.
type At<'a> = &'a dyn Fn(String) -> Fault;

impl<'a> Request<'a> {
    pub fn new(options: &'a Options) -> Result<Self, Error> {
        let positions =
            options.columns.as_ref().map(|columns| columns.start().saturating_sub(1)..*columns.end());
        if let (Some(given), Some(columns)) = (&options.columns, &positions)
            && (*given.start() == 0 || columns.len() != 1 && side_for(columns.len()).is_none())
        {
            return Err(Error::usage(format!(
                "--columns needs one column, or n² columns for n from 3 to {MAX_SIDE}, counted from 1; {}-{} is neither",
                given.start(),
                given.end()
            )));
        }
        Ok(Self { options, alphabet: Alphabet::new(options.symbols.as_ref())?, positions })
    }

    pub fn names_columns(&self) -> bool {
        self.positions.is_some() || self.options.column_titles.is_some()
    }

    pub fn appends(&self) -> bool {
        self.options.output_format == OutputFormat::Append
    }

    /// Where the boards may be. A title that is not there is left to [`Self::choose`] to report.
    pub fn candidates(
        &self,
        sheet: &Sheet<'_>,
        titles: &Titles,
        texts: &dyn Fn(usize, usize) -> Vec<u8>,
    ) -> Option<Candidates> {
        match self.named_columns(titles) {
            Ok(Some(columns)) => Candidates::confirm(sheet, columns),
            _ => {
                let reserved: Vec<_> =
                    self.options.wanted.iter().flat_map(|name| column(name, titles)).collect();
                Candidates::find(sheet, titles, &reserved, texts)
            }
        }
    }

    fn named_columns(&self, titles: &Titles) -> Result<Option<Range<usize>>, (String, String)> {
        let Some(name) = &self.options.column_titles else { return Ok(self.positions.clone()) };
        let (first, last) =
            name.split_once("..").filter(|_| titles.matching(name).is_empty()).unwrap_or((name, name));
        let columns = column(first, titles)?..column(last, titles)? + 1;
        if columns.len() != 1 && side_for(columns.len()).is_none() {
            let message = format!(
                "expected n² columns in --columns {}, found {}",
                quoted(name.as_bytes()),
                columns.len()
            );
            return Err((message, format!("the columns are {}", titles.listed())));
        }
        Ok(Some(columns))
    }

    /// The one reading of a sheet. `name` spells a place as `--columns` takes it.
    pub fn choose(
        &self,
        found: &Candidates,
        (titles, width): (&Titles, usize),
        name: &dyn Fn(&Place) -> String,
        at: At<'_>,
    ) -> Result<Choice, Refusal> {
        let unknown = |(message, hint): (String, String)| at(message).with_hint(&*hint);
        self.named_columns(titles).map_err(unknown)?;
        let wanted = self.options.wanted.iter().map(|name| column(name, titles).map_err(unknown));
        let wanted = wanted.collect::<Result<Vec<_>, _>>()?;
        let option = |place: &Place| format!("--columns {}", name(place));
        let [place] = &found.places[..] else {
            let reading =
                |place: &Place| option(place) + &self.missing_win_length(place.side).unwrap_or_default();
            let seen = at(format!("expected one place for the board, found {}", found.places.len()));
            return Err(Refusal::Unsure {
                seen,
                readings: found.places.iter().take(LISTED).map(reading).collect(),
            });
        };
        for (&column, name) in wanted.iter().zip(&self.options.wanted) {
            let name = quoted(name.as_bytes());
            if column >= width.max(titles.0.len()) {
                return Err(at(format!("expected a column {name}, found only {width} columns")).into());
            } else if place.columns.contains(&column) {
                return Err(
                    at(format!("expected column {name} to lie beside the board, found it in it")).into()
                );
            }
        }
        let rivals: Vec<_> = found.rivals.iter().take(LISTED).map(option).collect();
        let doubt = (!rivals.is_empty()).then(|| {
            at(format!(
                "the board is taken to be at {}, but could also be at {}",
                option(place),
                rivals.join(" or ")
            ))
            .with_hint("pass the right one to silence this")
        });
        Ok(Choice { place: place.clone(), win_length: self.win_length(place.side, at)?, wanted, doubt })
    }

    fn missing_win_length(&self, side: usize) -> Option<String> {
        (side > 3 && self.options.win_length.is_none() && !self.options.only_boards)
            .then(|| format!(" --win-length {}", side.min(5)))
    }

    pub fn win_length(&self, side: usize, at: At<'_>) -> Result<usize, Refusal> {
        if let Some(option) = self.missing_win_length(side) {
            let seen = at(format!("expected a 3×3 board, found one of {side}×{side}"));
            return Err(Refusal::Unsure { seen, readings: vec![option.trim().to_owned()] });
        }
        match self.options.win_length.unwrap_or(side) {
            length if (2..=side).contains(&length) => Ok(length),
            length => {
                Err(at(format!("expected a --win-length from 2 to the board's side {side}, found {length}"))
                    .into())
            }
        }
    }
}

pub struct Choice {
    pub place: Place,
    pub win_length: usize,
    /// The columns of [`Options::wanted`].
    pub wanted: Vec<usize>,
    /// A warning that there is another reading.
    pub doubt: Option<Fault>,
}

/// The column with this number or title; or a message and a hint.
fn column(name: &str, titles: &Titles) -> Result<usize, (String, String)> {
    let shown = quoted(name.as_bytes());
    if let Ok(number) = name.parse::<usize>() {
        return number
            .checked_sub(1)
            .ok_or((format!("expected a column, found {shown}"), "columns count from 1".into()));
    }
    match titles.matching(name)[..] {
        [column] => Ok(column),
        [] if titles.0.is_empty() => Err((
            format!("expected a column called {shown}, found no header"),
            "give the column's number instead, from 1".to_owned(),
        )),
        [] => Err((
            format!("expected a column called {shown}, found none"),
            format!("the columns are {}", titles.listed()),
        )),
        [first, second, ..] => Err((
            format!("expected one column called {shown}, found several"),
            format!("give its number instead, such as {} or {}", first + 1, second + 1),
        )),
    }
}
