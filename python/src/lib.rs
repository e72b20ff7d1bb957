//! The native half of the Python package. It takes flat arrays of integers; the Python half makes those.

mod arrow;
mod boards;
mod games;
mod interrupt;
mod read;

use std::ffi::OsString;

use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use xojudge::{BoardError, Player};

type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// The boards' side, the win length, and whether overlines win.
type VariantParts = (usize, usize, bool);

/// In Python a player is 1 for X, -1 for O and 0 for neither.
fn player(sign: i8) -> Option<Player> {
    (sign != 0).then_some(if sign > 0 { Player::X } else { Player::O })
}

fn value_error(error: BoardError) -> PyErr {
    PyValueError::new_err(error.to_string())
}

#[pyfunction]
fn run_command_line(py: Python<'_>, args: Vec<OsString>) -> u8 {
    py.detach(|| xojudge::run_command_line_with(args))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        arrow::{ArrowColumn, arrow_chunks},
        boards::{StrayCell, analyse, edge_cases, judge, judge_complete, tactics},
        games::replay,
        read::read,
        run_command_line,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
