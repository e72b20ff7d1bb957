//! The fast paths, from canonical rows to guarded planes.
//!
//! Comparing the rows' own bytes with `X` gives X's plane at once, since each line end is the clear
//! bit that guards its row:
//!
//! ```text
//! bytes    X _ O \n X O _ \n X O X \n
//! X        1 0 0 0  1 0 0 0  1 0 1 0
//! ```

pub mod copy;
mod headers;
mod large;
mod small;
mod tiny;

use crate::batch::{FastPath, TextBoards};
use crate::read::part::Part;
use crate::search::Judgement;
use crate::search::lanes::LANE_SIDE;
use crate::search::long::LongBoard;
use crate::simd::{Kernel, vectorize};

/// The room that the kernels work in. It is allocated only once it is needed.
#[derive(Default)]
pub struct Scratch {
    long: LongBoard,
    round: Option<Box<small::SmallBoards>>,
}

/// Reads tidy games from `text[at]` on, and returns where the first other line starts.
pub fn read_games(
    kernel: Kernel,
    text: &[u8],
    mut at: usize,
    scratch: &mut Scratch,
    out: &mut Part<TextBoards>,
) -> usize {
    macro_rules! try_path {
        ($path:ident, $read:expr) => {
            let end = $read;
            out.fast_bytes.add(FastPath::$path, end - at);
            at = end;
        };
    }
    let (long, round) = (&mut scratch.long, scratch.round.get_or_insert_default());
    loop {
        let start = at;
        at = skip_empty_lines(text, at, out);
        try_path!(ScaleableTiny, tiny::read(kernel, text, at, out));
        let games_before = out.len();
        try_path!(ScaleableSmall, small::read::<{ copy::CANONICAL }>(kernel, text, at, round, out));
        try_path!(ScaleableLarge, large::read(kernel, text, at, long, out));
        if out.len() < games_before + small::ROUND && headers::starts_small_game(&text[at..]) {
            try_path!(ScaleableStripped, small::read::<{ copy::STRIPPED }>(kernel, text, at, round, out));
        }
        if out.len() < games_before + small::ROUND && headers::starts_small_game(&text[at..]) {
            try_path!(ScaleableRespelled, small::read::<{ copy::RESPELLED }>(kernel, text, at, round, out));
        }
        if at == start {
            return at;
        }
    }
}

#[inline(always)]
pub fn skip_empty_lines(text: &[u8], mut at: usize, out: &mut Part<TextBoards>) -> usize {
    loop {
        at += match text[at..] {
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] => 2,
            _ => return at,
        };
        out.line += 1;
    }
}

/// Judges canonical rows that are followed by at least [`copy::SPAN`] bytes of anything.
pub fn judge(
    kernel: Kernel,
    rows: &[u8],
    side: usize,
    win_length: usize,
    scratch: &mut Scratch,
) -> Judgement {
    match rows.first_chunk() {
        Some(rows) if side <= LANE_SIDE => {
            small::judge(kernel, rows, side, win_length, scratch.round.get_or_insert_default())
        }
        _ => vectorize!(kernel, simd => large::judge(simd, &rows[..side * (side + 1)], side, win_length, &mut scratch.long))
            .expect("the rows are canonical"),
    }
}
