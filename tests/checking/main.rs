//! The commands that hold solvers and inputs to the truth: `check`, `test`, `validate` and `as`.

mod built_in_games;
#[path = "../common/mod.rs"]
mod common;
mod comparing;
#[cfg(unix)]
mod grading;
mod hunting;
mod patterns;
mod planted_bugs;
mod play;
mod reports;
mod roles;
mod samples;
#[expect(dead_code, reason = "a program of its own, listed here so that rustfmt and clippy see it")]
mod solver;
mod support;
#[cfg(unix)]
mod unruly;
mod validating;
#[cfg(windows)]
mod windows;
