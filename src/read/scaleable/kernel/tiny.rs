//! 3×3 games, whose cells fit 16 bits and which have only eight paths.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32, u64x8};

use crate::read::scaleable::boards::{Boards, Entry};
use crate::read::scaleable::finding::Finding;
use crate::rules::Direction;
use crate::simd::{positions, prefetch_ahead};

/// A board's bits, at `4 * row + column`.
const CELLS: usize = 0x777;
const FOUR_EMPTY_GAMES: &[u8; 64] =
    b"3 3\n   \n   \n   \n3 3\n   \n   \n   \n3 3\n   \n   \n   \n3 3\n   \n   \n   \n";
const FOUR_GAMES_CELLS: u64 = 0x0001_0001_0001_0001 * ((CELLS as u64) << 4);

/// The vectors of text that are checked before their games are judged, eight vectors at a time.
const ROUND: usize = 64;

/// Each path's cells and its part of a [`Finding`], the preferred one first.
const PATHS: [(u16, u16); 8] = {
    use Direction::{AntiDiagonal, Column, Diagonal, Row};
    const fn path(offset: usize, direction: Direction) -> (u16, u16) {
        let distance = direction.distance(4);
        let code = (4 * offset + direction as usize) << Finding::FLAG_BITS;
        ((1 | 1 << distance | 1 << (2 * distance)) << offset, code as u16)
    }
    [
        path(0, Row),
        path(0, Column),
        path(0, Diagonal),
        path(1, Column),
        path(2, Column),
        path(2, AntiDiagonal),
        path(4, Row),
        path(8, Row),
    ]
};

/// Adds a game of nine canonical cells, unless both players have a path.
#[inline(always)]
pub fn judge_and_push(cells: [u8; 9], out: &mut Boards) -> bool {
    /// For each set of cells, its path's part of a [`Finding`], with both players' flags.
    static FIRST_PATHS: [u16; CELLS + 1] = {
        let (mut table, mut at) = ([0; CELLS + 1], 0);
        while at < 8 * table.len() {
            let (cells, (needed, code)) = (at / 8, PATHS[at % 8]);
            if table[cells] == 0 && cells as u16 & needed == needed {
                table[cells] = code | Finding::INVALID.0 as u16;
            }
            at += 1;
        }
        table
    };
    let (rows, mut xs, mut os) = (out.copies.spare_array::<12>(), 0, 0);
    *rows = *b"   \n   \n   \n";
    for (index, cell) in cells.into_iter().enumerate() {
        let at = index + index / 3;
        rows[at] = cell;
        (xs, os) = (xs | usize::from(cell == b'X') << at, os | usize::from(cell == b'O') << at);
    }
    let paths = u32::from(FIRST_PATHS[xs]) & !Finding::O_PATH | u32::from(FIRST_PATHS[os]) & !Finding::X_PATH;
    let finding = Finding(paths | (u32::from(xs | os == CELLS) * Finding::FULL));
    if finding.is_valid() {
        out.keep_copy(out.line, 3, 3, finding);
    }
    finding.is_valid()
}

/// Reads canonical games from `text[at]` on, 32 at a time.
#[inline(always)]
pub(super) fn read<S: Simd>(simd: S, text: &[u8], mut at: usize, out: &mut Boards) -> usize {
    let empty_games = u8x64::from_slice(simd, FOUR_EMPTY_GAMES);
    while text[at..].starts_with(b"3 3\n") {
        let ([mut xs, mut os], mut clean) = ([[0; ROUND]; 2], 0);
        for games in text[at..].as_chunks::<64>().0.iter().take(ROUND) {
            prefetch_ahead(simd, games, 0);
            let bytes = u8x64::from_slice(simd, games);
            (xs[clean], os[clean]) = (positions(bytes, b'X'), positions(bytes, b'O'));
            if bytes.simd_eq(empty_games).to_bitmask() | (xs[clean] | os[clean]) & FOUR_GAMES_CELLS
                != u64::MAX
            {
                break;
            }
            clean += 1;
        }
        for (xs, os) in xs[..clean].as_chunks().0.iter().zip(os.as_chunks().0) {
            let Some(findings) = judge(u64x8::load_array_ref(simd, xs), u64x8::load_array_ref(simd, os))
            else {
                return at;
            };
            let line = out.line;
            out.entries.extend((0..32).map(move |game| {
                Entry::new(
                    line + 4 * game as i32,
                    at + 16 * game + 4,
                    0,
                    3,
                    3,
                    Finding(findings[game].into()),
                )
            }));
            (at, out.line) = (at + 16 * 32, line + 4 * 32);
        }
        if clean < ROUND {
            break;
        }
    }
    at
}

/// A [`Finding`] for each 16 bits of text, unless both players have a path in one of them.
#[inline(always)]
fn judge<S: Simd>(xs: u64x8<S>, os: u64x8<S>) -> Option<[u16; 32]> {
    let (simd, xs, os) = (xs.token(), xs.bitcast::<u16x32<S>>() >> 4, os.bitcast::<u16x32<S>>() >> 4);
    let [mut x_path, mut o_path] = [u16x32::splat(simd, 0); 2];
    for (cells, code) in PATHS.into_iter().rev() {
        x_path =
            (xs & cells).simd_eq(cells).select(u16x32::splat(simd, code | Finding::X_PATH as u16), x_path);
        o_path =
            (os & cells).simd_eq(cells).select(u16x32::splat(simd, code | Finding::O_PATH as u16), o_path);
    }
    let paths = x_path | o_path;
    let findings = (xs | os).simd_eq(CELLS as u16).select(paths | Finding::FULL as u16, paths);
    x_path.min(o_path).simd_eq(0).all_true().then_some(findings.to_array())
}
