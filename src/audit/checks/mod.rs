//! The list of checks. Each has its options, its codes, its messages and its part of the report in a file of
//! its own, and only this one names them all.

mod labels;
mod moves;
mod positions;
mod values;

pub use positions::why_unreachable;

use super::check::{Check, FindingKind, Setting};
use crate::error::Error;

/// A row is listed under the first that applies.
pub const KINDS: [FindingKind; 8] = [
    positions::INVALID,
    positions::UNREACHABLE,
    labels::LABEL,
    values::VALUE,
    moves::ILLEGAL_MOVE,
    moves::MISSED_WIN,
    moves::MISSED_BLOCK,
    moves::WORSE_MOVE,
];

#[derive(clap::Args)]
#[command(next_help_heading = "Checks")]
pub struct CheckOptions {
    #[command(flatten)]
    labels: labels::LabelOptions,

    #[command(flatten)]
    values: values::ValueOptions,

    #[command(flatten)]
    moves: moves::MoveOptions,
}

/// What the report calls a check that it has left out, and the check if it was asked for.
pub type Listed = (&'static str, Option<Box<dyn Check>>);

impl CheckOptions {
    pub fn checks(self, setting: Setting<'_>) -> Result<Vec<Listed>, Error> {
        Ok(vec![
            ("positions", Some(Box::new(positions::Positions::new(setting)))),
            ("labels (--label)", self.labels.check(setting, self.values.is_given())),
            ("values (--value)", self.values.check(setting)),
            ("moves (--move)", self.moves.check(setting)?),
        ])
    }
}
