//! The native half of the Python package. It takes flat int8 arrays; `_arrays.py` makes those.

use std::ffi::OsString;
use std::fs::File;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use xojudge::{
    Analysis, BoardError, Cell, Error, Fault, InputFormat, Options, Player, Rules, SliceOptions, Turns,
    Verdict,
};

type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// The cells of some boards, their side and symbols, and the threads to use.
type Piece<'py> = (PyReadonlyArray1<'py, i8>, usize, [i8; 3], Option<NonZeroUsize>);

pyo3::create_exception!(
    _native,
    StrayCell,
    PyValueError,
    "Its arguments are the board's index and the cell's."
);

/// Runs `work` on a piece, without the interpreter's lock.
fn on_piece<T: Send>(
    (cells, side, symbols, threads): Piece<'_>,
    work: impl FnOnce(&[i8], usize, &SliceOptions) -> Result<T, BoardError> + Send,
) -> PyResult<T> {
    let mut options = SliceOptions::default();
    (options.symbols, options.threads) = (symbols, threads);
    let slice = cells.as_slice()?;
    cells.py().detach(|| work(slice, side, &options)).map_err(|error| match error {
        BoardError::NotASymbol { board, cell, .. } => StrayCell::new_err((board, cell)),
        _ => PyValueError::new_err(error.to_string()),
    })
}

/// The values of the Python `Verdict`.
fn codes(verdicts: Vec<Verdict>) -> Vec<u8> {
    verdicts.into_iter().map(|verdict| verdict as u8).collect()
}

#[pyfunction]
fn judge<'py>(py: Python<'py>, piece: Piece<'py>, win_length: usize) -> PyResult<Array<'py, u8>> {
    let verdicts = on_piece(piece, |cells, side, options| {
        xojudge::judge_slice(cells, side, win_length, options).map(codes)
    });
    Ok(verdicts?.into_pyarray(py))
}

#[pyfunction]
fn judge_complete<'py>(py: Python<'py>, piece: Piece<'py>, at_least_one: bool) -> PyResult<Array<'py, u8>> {
    let rules = if at_least_one { Rules::AtLeastOne } else { Rules::ExactlyOne };
    let verdicts =
        on_piece(piece, |cells, _, options| xojudge::judge_complete_slice(cells, rules, options).map(codes));
    Ok(verdicts?.into_pyarray(py))
}

/// For each board: its verdict, whether it is reachable, who moves, its value, and nine flags for the
/// best moves. A player is 1 for X, -1 for O and 0 for neither, also in `first` and `to_move`.
#[pyfunction]
fn analyse<'py>(
    py: Python<'py>,
    piece: Piece<'py>,
    win_length: usize,
    first: i8,
    to_move: i8,
) -> PyResult<Array<'py, i8>> {
    let player = |sign: i8| (sign != 0).then_some(if sign > 0 { Player::X } else { Player::O });
    let mut turns = Turns::default();
    (turns.first, turns.to_move) = (player(first), player(to_move));
    let row = |analysis: Analysis| {
        let mut row = [0; 13];
        row[0] = analysis.verdict as i8;
        row[1] = analysis.is_reachable().into();
        row[2] = analysis.to_move.map_or(0, |player| if player == Player::X { 1 } else { -1 });
        row[3] = i8::from(analysis.value == Some(Verdict::XWins))
            - i8::from(analysis.value == Some(Verdict::OWins));
        (0..9).for_each(|cell| row[4 + cell] = analysis.is_best(cell).into());
        row
    };
    let rows = on_piece(piece, |cells, side, options| {
        Ok(xojudge::analyse_slice(cells, side, win_length, turns, options)?
            .into_iter()
            .map(row)
            .collect::<Vec<_>>())
    });
    Ok(rows?.into_flattened().into_pyarray(py))
}

/// All cells as 1, -1 and 0, the boards' side, and the warnings.
#[pyfunction]
#[pyo3(signature = (path, symbols, columns, titles, input_format))]
fn read<'py>(
    py: Python<'py>,
    path: PathBuf,
    symbols: Option<[String; 3]>,
    columns: Option<(usize, usize)>,
    titles: Option<String>,
    input_format: Option<String>,
) -> PyResult<(Array<'py, i8>, usize, Vec<String>)> {
    let mut options = Options::default();
    (options.symbols, options.columns, options.column_titles) =
        (symbols, columns.map(|(first, last)| first..=last), titles);
    options.input_format = match input_format.as_deref() {
        None | Some("auto") => None,
        Some("complete") => Some(InputFormat::Complete),
        Some("scaleable" | "scalable") => Some(InputFormat::Scaleable),
        Some("table") => Some(InputFormat::Table),
        Some("json") => Some(InputFormat::Json),
        Some("grid") => Some(InputFormat::Grid),
        Some(other) => {
            return Err(PyValueError::new_err(format!(
                "expected complete, scaleable, table, json or grid as input_format, found {other:?}"
            )));
        }
    };
    let name = path.display().to_string();
    let named = |message: String| message.replacen("<input>", &name, 1);
    let describe = |fault: &Fault| {
        named(fault.to_string()) + &fault.hint().map(|hint| format!("\nhint: {hint}")).unwrap_or_default()
    };

    let (mut cells, mut side, mut failure, mut since_check) = (Vec::new(), None, None, 0);
    let summary = py.detach(|| {
        let summary = xojudge::read_boards(File::open(&path)?, &options, |line, board| {
            let (first, found) = (*side.get_or_insert(board.side()), board.side());
            if found != first {
                let message = format!(
                    "{name}:{line}:1: expected boards of one size, found {first}×{first} and {found}×{found}"
                );
                failure = Some(PyValueError::new_err(message));
            }
            cells.extend(
                board.cells().iter().map(|&cell| i8::from(cell == Cell::X) - i8::from(cell == Cell::O)),
            );
            // Only the main thread sees Ctrl-C, but it is one of those that take turns here.
            since_check += board.cells().len();
            if since_check > 100_000 && failure.is_none() {
                (since_check, failure) = (0, Python::attach(|py| py.check_signals()).err());
            }
            if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        Ok::<_, std::io::Error>(summary)
    });
    let summary = summary.map_err(|cause| os_error(&cause, &name))?.map_err(|error| match &error {
        Error::Input(fault) => PyValueError::new_err(describe(fault)),
        Error::Read { cause, .. } if cause.raw_os_error().is_some() => os_error(cause, &name),
        _ => PyValueError::new_err(named(error.to_string())),
    })?;
    failure.map_or(Ok(()), Err)?;
    Ok((cells.into_pyarray(py), side.unwrap_or(3), summary.warnings.iter().map(describe).collect()))
}

/// With the error's number, Python picks the subclass, such as `FileNotFoundError`.
fn os_error(cause: &std::io::Error, name: &str) -> PyErr {
    PyOSError::new_err((cause.raw_os_error().unwrap_or(0), cause.to_string(), name.to_owned()))
}

#[pyfunction]
fn run_command_line(py: Python<'_>, args: Vec<OsString>) -> u8 {
    py.detach(|| xojudge::run_command_line_with(args))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{StrayCell, analyse, judge, judge_complete, read, run_command_line};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
