//! What the options fix of a reading, and the refusal that names those that are missing.

use std::ops::Range;

use super::evidence::{Evidence, LISTED, doubt_about_adding};
use super::place::{Candidates, Place, Texts};
use super::sheet::Sheet;
use super::titles::{Titles, Unknown};
use super::unread::RECTANGLES;
use crate::batch::{Shape, Structure};
use crate::error::{Error, Fault};
use crate::options::{HeaderLine, NeededColumn, Needs, Options};
use crate::read::dataset::{Alphabet, Columns, Layout, Reading, side_for};
use crate::rules::{MAX_SIDE, Variant};

pub struct Inferred {
    pub reading: Reading,
    pub shape: Shape,
    /// Warnings about the reading as a whole.
    pub doubts: Vec<Fault>,
    /// Records of the sample for the fast path to learn from.
    pub records: Vec<Range<usize>>,
    pub fit: Fit,
    /// How many of the sample's games have no whole board with something written on it.
    pub other_rows: usize,
}

/// What the sample holds in the board's likeliest place.
#[derive(Default)]
pub struct Fit {
    /// For each whole board, its numbers of Xs, Os and empty cells.
    pub boards: Vec<[usize; 3]>,
    pub is_one_field: bool,
}

pub enum Refusal {
    NoBoard,
    /// Options are missing. Each of the readings is a whole remedy, the likeliest first.
    Unsure {
        seen: Fault,
        readings: Vec<String>,
        fit: Fit,
    },
    Fault(Fault),
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

pub struct Request<'a> {
    pub options: &'a Options,
    pub needs: &'a Needs,
    pub alphabet: Alphabet,
}

impl<'a> Request<'a> {
    pub fn new(options: &'a Options, needs: &'a Needs) -> Result<Self, Error> {
        if let Some((&first, &last)) =
            options.columns.as_ref().map(|columns| (columns.start(), columns.end()))
            && (first == 0 || first != last && side_for(last.saturating_sub(first - 1)).is_none())
        {
            return Err(Error::usage(format!(
                "--columns needs one column, or n² columns for n from 3 to {MAX_SIDE}, counted from 1; {first}-{last} is neither"
            )));
        }
        Ok(Self { options, needs, alphabet: Alphabet::new(options.symbols.as_ref())? })
    }

    pub fn names_columns(&self) -> bool {
        self.options.columns.is_some() || self.options.column_titles.is_some()
    }

    pub fn header_line(&self) -> Option<u64> {
        if let Some(HeaderLine::At(line)) = self.options.header { Some(line.get()) } else { None }
    }

    fn named_columns(&self, titles: &Titles) -> Result<Option<Columns>, Unknown> {
        let numbers = self
            .options
            .columns
            .as_ref()
            .map(|columns| Columns::from_iter(columns.start() - 1..*columns.end()));
        self.options.column_titles.as_ref().map_or(Ok(numbers), |names| titles.board(names).map(Some))
    }

    /// The other columns that the job reads, each with what it is needed as.
    pub fn wanted(&self, titles: &Titles) -> Result<Vec<(usize, &'a NeededColumn)>, Unknown> {
        let mut wanted = Vec::new();
        for needed in &self.needs.columns {
            wanted.extend(columns_of(needed, titles)?.into_iter().map(|column| (column, needed)));
        }
        Ok(wanted)
    }

    /// Where the boards may be. A title that is not there is left to [`Self::choose`] to report.
    pub fn candidates(&self, sheet: &Sheet<'_>, titles: &Titles, texts: Texts<'_>) -> Option<Candidates> {
        if let Ok(Some(columns)) = self.named_columns(titles) {
            return Candidates::confirm(sheet, columns);
        }
        let reserved: Vec<_> =
            self.needs.columns.iter().flat_map(|needed| columns_of(needed, titles)).flatten().collect();
        Candidates::find(sheet, titles, &reserved, texts)
    }

    /// Takes the one place for the board, or refuses with the options for each.
    pub fn choose(
        &self,
        layout: Layout,
        structure: Structure,
        evidence: Evidence<'_>,
    ) -> Result<Inferred, Refusal> {
        let Evidence { found, titles, boards, at, .. } = evidence;
        let (Place { columns, side }, unknown) =
            (found.places[0].clone(), |(message, hint): Unknown| at(message).with_hint(&*hint));
        self.named_columns(titles).map_err(unknown)?;
        let wanted = self.wanted(titles).map_err(unknown)?;
        if let Some(cells) = evidence.rectangle().filter(|_| !self.names_columns()) {
            let message = format!("expected square boards, found names for a rectangle of {cells} cells");
            return Err(at(message).with_hint(RECTANGLES).into());
        }
        let counts = boards.iter().map(|(_, census)| census.counts());
        let fit = Fit { boards: counts.collect(), is_one_field: columns.len() == 1 };
        let stated = evidence.stated_win_length();
        if found.places.len() > 1 {
            let reading = |place: &Place| {
                evidence.option(place) + &self.missing_win_length(place.side, stated).unwrap_or_default()
            };
            let readings = found.places.iter().take(LISTED).map(reading).collect();
            let seen = at(format!("expected one place for the board, found {}", found.places.len()));
            return Err(Refusal::Unsure { seen, readings, fit });
        }
        wanted.iter().try_for_each(|&(column, needed)| evidence.check_beside_board(column, &needed.name))?;

        let mut inferred = self.reading(layout, side, (fit, stated), at)?;
        inferred.doubts.extend(evidence.doubt_about_rivals());
        let last_wanted = wanted.iter().map(|&(column, _)| column).max();
        inferred.doubts.extend(last_wanted.and_then(|column| evidence.doubt_about_split_field(column)));
        if !self.names_columns() {
            inferred.doubts.extend(evidence.doubt_about_titles());
        }
        inferred.doubts.extend(
            self.needs.added.iter().filter_map(|name| doubt_about_adding(name, titles, &structure, at)),
        );
        let (wanted, options) = wanted.into_iter().map(|(column, needed)| (column, needed.option)).unzip();
        inferred.shape = Shape { structure, wanted: options, ..Shape::default() };
        inferred.reading = Reading { columns, wanted, titles: titles.list.clone(), ..inferred.reading };
        Ok(inferred)
    }

    /// A reading with no columns yet, if the win length fits its side. A record may have `stated` one.
    pub fn reading(
        &self,
        layout: Layout,
        side: usize,
        (fit, stated): (Fit, Option<usize>),
        at: &dyn Fn(String) -> Fault,
    ) -> Result<Inferred, Refusal> {
        let win_length = self.options.win_length.unwrap_or(side);
        if let Some(size) = self.options.size.filter(|&size| size != side) {
            return Err(at(format!("expected a board of --size {size}, found one of {side}×{side}")).into());
        } else if let Some(option) = self.missing_win_length(side, stated) {
            let seen = at(format!("expected a 3×3 board, found one of {side}×{side}"));
            return Err(Refusal::Unsure { seen, readings: vec![option.trim().to_owned()], fit });
        }
        let variant = Variant::new(side, win_length).map_err(|_| {
            at(format!("expected a --win-length from 2 to the board's side {side}, found {win_length}"))
        })?;
        let variant = variant.with_overlines(!self.options.no_overlines);
        let (alphabet, (columns, wanted, titles)) = (self.alphabet.clone(), Default::default());
        let reading = Reading { layout, alphabet, variant, moves: None, columns, wanted, titles };
        let (shape, doubts, records) = Default::default();
        Ok(Inferred { reading, shape, doubts, records, fit, other_rows: 0 })
    }

    fn missing_win_length(&self, side: usize, stated: Option<usize>) -> Option<String> {
        let length = stated.filter(|length| (2..=side).contains(length)).unwrap_or(side.min(5));
        let is_missing = side > 3 && self.options.win_length.is_none() && !self.needs.only_boards;
        is_missing.then(|| format!(" --win-length {length}"))
    }
}

/// A comma divides the name of a move's two columns, unless the whole name is a title.
fn columns_of(
    NeededColumn { name, holds_move, .. }: &NeededColumn,
    titles: &Titles,
) -> Result<Vec<usize>, Unknown> {
    match (titles.column(name), name.split_once(',').filter(|_| *holds_move)) {
        (Err(_), Some((first, second))) => {
            Ok(vec![titles.column(first.trim())?, titles.column(second.trim())?])
        }
        (column, _) => Ok(vec![column?]),
    }
}
