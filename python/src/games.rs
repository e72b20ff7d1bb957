//! Replays games into arrays that Python has made, so that no board is copied.

use std::num::NonZeroUsize;

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyReadonlyArray1, PyReadwriteArray1, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use xojudge::{IllegalAt, Player, SliceOptions};

use crate::{VariantParts, player, value_error};

/// Some games' moves end to end, and the length of each list.
type Part<'py> = (Bound<'py, PyUntypedArray>, PyReadonlyArray1<'py, u32>);

/// The cells of all boards, the verdicts, and the indexes of the illegal moves.
type Results<'py> = (PyReadwriteArray1<'py, i8>, PyReadwriteArray1<'py, u8>, PyReadwriteArray1<'py, i32>);

/// The moves of all `parts` have one type.
#[pyfunction]
pub fn replay<'py>(
    parts: Vec<Part<'py>>,
    variant: VariantParts,
    first: i8,
    threads: Option<NonZeroUsize>,
    results: Results<'py>,
) -> PyResult<()> {
    let mut options = SliceOptions::default();
    (options.threads, options.no_overlines) = (threads, !variant.2);
    let first = player(first).unwrap_or(Player::X);
    macro_rules! try_each {
        ($($integer:ty),*) => {$(
            if parts.iter().all(|(moves, _)| moves.is_instance_of::<PyArray1<$integer>>()) {
                return replay_as::<$integer>(&parts, variant, first, &options, results);
            }
        )*};
    }
    try_each!(i64, i32, i16, i8, u64, u32, u16, u8);
    Err(PyTypeError::new_err("expected moves of one integer type"))
}

fn replay_as<M: Element + Copy + TryInto<i32>>(
    parts: &[Part<'_>],
    (side, win_length, _): VariantParts,
    first: Player,
    options: &SliceOptions,
    (mut boards, mut verdicts, mut illegal_at): Results<'_>,
) -> PyResult<()> {
    let py = boards.py();
    let moves = parts.iter().map(|(moves, _)| Ok(moves.cast::<PyArray1<M>>()?.try_readonly()?));
    let moves = moves.collect::<PyResult<Vec<_>>>()?;
    let slices =
        moves.iter().zip(parts).map(|(moves, (_, lengths))| Ok((moves.as_slice()?, lengths.as_slice()?)));
    let slices = slices.collect::<PyResult<Vec<_>>>()?;
    let (boards, verdicts, illegal_at) =
        (boards.as_slice_mut()?, verdicts.as_slice_mut()?, illegal_at.as_slice_mut()?);
    py.detach(|| {
        let games = xojudge::replay_slices(&slices, side, win_length, first, options, boards)?;
        verdicts.iter_mut().zip(games.verdicts).for_each(|(code, verdict)| *code = verdict as u8);
        illegal_at.fill(-1);
        for IllegalAt { game, index, .. } in games.illegal {
            illegal_at[game] = index.try_into().unwrap_or(i32::MAX);
        }
        Ok(())
    })
    .map_err(value_error)
}
