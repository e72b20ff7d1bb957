//! Holds solvers and input files to the truth.

mod answers;
mod boundary;
mod checker;
mod compare;
mod folders;
mod form;
mod hunt;
mod pattern;
mod protocol;
pub mod report;
mod round;
mod shrink;
pub mod solver;
mod style;
mod supply;
mod trial;
mod validate;

pub use checker::check;
pub use compare::{Standard, is_like_row};
pub use folders::{doubt_answers, files_in};
pub use form::Form;
pub use hunt::Hunt;
pub use protocol::Protocol;
pub use shrink::Least;
pub use supply::{Files, Supply};
pub use trial::Examiner;
pub use validate::validate;
