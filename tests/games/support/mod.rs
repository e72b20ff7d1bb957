//! What the tests share.

pub mod binary;
pub mod dice;
pub mod games;
pub mod ways;

pub use crate::common::{ANSWER, GAME, gzip, utf16};
