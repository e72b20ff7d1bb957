//! Holds solvers and input files to the truth.

mod answers;
mod boundary;
mod compare;
mod folders;
mod form;
mod hunt;
mod pattern;
pub mod report;
mod rounds;
mod saved;
mod shrink;
mod smaller;
pub mod solver;
mod style;
mod trial;
mod validate;

pub use compare::{Standard, is_like_row};
pub use folders::{doubt_answers, files_in};
pub use hunt::Hunt;
pub use rounds::Supply;
pub use saved::check;
pub use trial::Examiner;
pub use validate::validate;
