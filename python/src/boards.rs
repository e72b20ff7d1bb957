//! The functions of boards.

use std::num::NonZeroUsize;

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use xojudge::{Analysis, BoardError, Player, Rules, SliceOptions, Turns, Verdict};

use crate::interrupt::until_signal;
use crate::{Array, VariantParts, player, value_error};

/// The cells of some boards, their symbols, and the threads to use.
type Piece<'py> = (PyReadonlyArray1<'py, i8>, [i8; 3], Option<NonZeroUsize>);

pyo3::create_exception!(
    _native,
    StrayCell,
    PyValueError,
    "Its arguments are the board's index and the cell's."
);

/// Runs `work` on a piece, without the interpreter's lock.
fn on_piece<T: Send>(
    (cells, symbols, threads): Piece<'_>,
    overlines_win: bool,
    work: impl FnOnce(&[i8], &SliceOptions) -> Result<T, BoardError> + Send,
) -> PyResult<T> {
    let mut options = SliceOptions::default();
    (options.symbols, options.threads, options.no_overlines) = (symbols, threads, !overlines_win);
    let slice = cells.as_slice()?;
    cells.py().detach(|| work(slice, &options)).map_err(|error| match error {
        BoardError::NotASymbol { board, cell, .. } => StrayCell::new_err((board, cell)),
        _ => value_error(error),
    })
}

/// The values of the Python `Verdict`.
fn codes(verdicts: Vec<Verdict>) -> Vec<u8> {
    verdicts.into_iter().map(|verdict| verdict as u8).collect()
}

fn turns((first, to_move): (i8, i8)) -> Turns {
    let mut turns = Turns::default();
    (turns.first, turns.to_move) = (player(first), player(to_move));
    turns
}

#[pyfunction]
pub fn judge<'py>(py: Python<'py>, piece: Piece<'py>, variant: VariantParts) -> PyResult<Array<'py, u8>> {
    let (side, win_length, overlines_win) = variant;
    let verdicts = on_piece(piece, overlines_win, |cells, options| {
        xojudge::judge_slice(cells, side, win_length, options).map(codes)
    });
    Ok(verdicts?.into_pyarray(py))
}

#[pyfunction]
pub fn judge_complete<'py>(
    py: Python<'py>,
    piece: Piece<'py>,
    at_least_one: bool,
) -> PyResult<Array<'py, u8>> {
    let rules = if at_least_one { Rules::AtLeastOne } else { Rules::ExactlyOne };
    let verdicts = on_piece(piece, true, |cells, options| {
        xojudge::judge_complete_slice(cells, rules, options).map(codes)
    });
    Ok(verdicts?.into_pyarray(py))
}

/// For each board: its verdict, whether it is reachable, who moves, its value, and nine flags for the
/// best moves. The `players` are who starts, and who moves when the counts are equal.
#[pyfunction]
pub fn analyse<'py>(
    py: Python<'py>,
    piece: Piece<'py>,
    variant: VariantParts,
    players: (i8, i8),
) -> PyResult<Array<'py, i8>> {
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
    let (side, win_length, overlines_win) = variant;
    let rows = on_piece(piece, overlines_win, |cells, options| {
        let analyses = xojudge::analyse_slice(cells, side, win_length, turns(players), options)?;
        Ok(Vec::from_iter(analyses.into_iter().map(row)))
    });
    Ok(rows?.into_flattened().into_pyarray(py))
}

/// For each cell, whether it wins; and then whether it blocks.
#[pyfunction]
pub fn tactics<'py>(
    py: Python<'py>,
    piece: Piece<'py>,
    variant: VariantParts,
    players: (i8, i8),
) -> PyResult<(Array<'py, bool>, Array<'py, bool>)> {
    let (side, win_length, overlines_win) = variant;
    let (wins, blocks) = on_piece(piece, overlines_win, |cells, options| {
        let cells = xojudge::tactics_slice(cells, side, win_length, turns(players), options)?;
        let wins = Vec::from_iter(cells.iter().map(|cell| cell.wins));
        Ok((wins, Vec::from_iter(cells.iter().map(|cell| cell.blocks))))
    })?;
    Ok((wins.into_pyarray(py), blocks.into_pyarray(py)))
}

/// The cells of all built-in boards, those with fewest stones first.
#[pyfunction]
pub fn edge_cases(py: Python<'_>, variant: VariantParts) -> PyResult<Array<'_, i8>> {
    let ((side, win_length, overlines_win), mut options) = (variant, SliceOptions::default());
    options.no_overlines = !overlines_win;
    let cells = until_signal(py, |interrupt| {
        let boards = xojudge::built_in_boards(side, win_length, &options)?;
        let mut boards = Vec::from_iter(boards.take_while(|_| !interrupt.has_come()));
        boards.sort_by_cached_key(|cells| cells.iter().filter(|&&cell| cell != 0).count());
        let mut cells = Vec::with_capacity(boards.len() * side * side);
        boards.into_iter().for_each(|board| cells.extend(board));
        Ok(cells)
    });
    Ok(cells?.map_err(value_error)?.into_pyarray(py))
}
