//! Random games, the ways to judge them through the library, and systems that refuse things.

pub mod games;
#[cfg(target_os = "linux")]
pub mod refusals;
pub mod ways;
