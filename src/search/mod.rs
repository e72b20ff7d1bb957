//! The kernels that find paths: bit planes of X and O in, outcomes out. They know no text.
//!
//! A *plane* has a bit for each cell that one player holds, row after row. The cells of a path then
//! lie a fixed distance apart, so `plane & plane >> distance` keeps the first cell of every pair.
//! Doing that again with twice the distance keeps the first cell of every run of four, and so on:
//! a run of `g` cells takes about `log g` steps. With the first cell on the left:
//!
//! ```text
//! plane                         1 1 1 0 1 1 0
//! pairs = plane & plane >> 1    1 1 0 0 1 0 0
//! pairs & pairs >> 1            1 0 0 0 0 0 0    a run of three starts at cell 0
//! ```
//!
//! A run must not wrap round the board's edge. [`planes`] masks out the cells where no path can
//! start. [`lanes`], [`long`] and [`tiny`] take *guarded* planes, with a clear bit after each row.

pub mod full;
pub mod games;
mod judgement;
pub mod lanes;
pub mod long;
pub mod planes;
mod survey;
#[cfg(test)]
mod tests;
pub mod tiny;
mod wins;

pub use judgement::{Flags, Judgement};
pub use survey::Survey;
pub use wins::add_winning_cells;

/// The steps that grow runs of one into runs of `length`, by doubling as far as that goes.
#[inline(always)]
fn doubling(length: usize) -> impl Iterator<Item = usize> + Clone {
    (0..length.next_power_of_two().ilog2()).map(move |round| (1 << round).min(length - (1 << round)))
}
