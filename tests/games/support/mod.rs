//! Random games, and the ways to judge them through the library.

pub mod games;
pub mod ways;
