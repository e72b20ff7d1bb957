//! Runs of 3×3 games: four fit one vector, and a table knows every position.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::format::scaleable::boards::{Boards, Entry, Finding};
use crate::kernel::{positions, prefetch_ahead};
use crate::rules::Path;

/// A board's bits, at `4 * row + column`.
const CELLS: u64 = 0x777;
const FOUR_EMPTY_GAMES: &[u8; 64] =
    b"3 3\n   \n   \n   \n3 3\n   \n   \n   \n3 3\n   \n   \n   \n3 3\n   \n   \n   \n";
const FOUR_GAMES_CELLS: u64 = 0x0001_0001_0001_0001 * (CELLS << 4);

/// For each set of one player's cells: [`Self::HAS_PATH`] and the path to mark, or 0.
pub struct Paths([u8; CELLS as usize + 1]);

impl Paths {
    const HAS_PATH: u8 = 0x80;

    pub fn get() -> &'static Self {
        static PATHS: LazyLock<Paths> = LazyLock::new(|| {
            let mut table = [0; CELLS as usize + 1];
            for path in Path::all(3, 3) {
                let needed = path.cells(3).fold(0, |bits, (row, column)| bits | 1 << (4 * row + column));
                let code =
                    Paths::HAS_PATH | (4 * (4 * path.row + path.column) + path.direction as usize) as u8;
                let holders = table
                    .iter_mut()
                    .enumerate()
                    .filter(|(cells, found)| **found == 0 && cells & needed == needed);
                holders.for_each(|(_, found)| *found = code);
            }
            Paths(table)
        });
        &PATHS
    }

    #[inline(always)]
    fn judge(&self, xs: u64, os: u64) -> Finding {
        let (x_path, o_path) = (self.0[(xs & CELLS) as usize], self.0[(os & CELLS) as usize]);
        let path = (x_path | o_path) & !Self::HAS_PATH;
        Finding::new(x_path != 0, o_path != 0, (xs | os) & CELLS == CELLS, path.into())
    }

    /// Adds a game of nine canonical cells, unless both players have a path.
    #[inline(always)]
    pub fn judge_and_push(&self, cells: [u8; 9], out: &mut Boards) -> bool {
        let (rows, mut xs, mut os) = (out.copies.spare_array::<12>(), 0, 0);
        *rows = *b"   \n   \n   \n";
        for (index, cell) in cells.into_iter().enumerate() {
            let at = index + index / 3;
            rows[at] = cell;
            (xs, os) = (xs | u64::from(cell == b'X') << at, os | u64::from(cell == b'O') << at);
        }
        let finding = self.judge(xs, os);
        if finding.is_valid() {
            out.keep_copy(out.line, 3, 3, finding);
        }
        finding.is_valid()
    }
}

#[inline(always)]
pub(super) fn read<S: Simd>(simd: S, text: &[u8], mut at: usize, out: &mut Boards) -> usize {
    let (empty_games, mut paths) = (u8x64::from_slice(simd, FOUR_EMPTY_GAMES), None);
    while let Some(games) = text[at..].first_chunk::<64>() {
        prefetch_ahead(simd, games, 0);
        let bytes = u8x64::from_slice(simd, games);
        let (xs, os) = (positions(bytes, b'X'), positions(bytes, b'O'));
        if bytes.simd_eq(empty_games).to_bitmask() | (xs | os) & FOUR_GAMES_CELLS != u64::MAX {
            break;
        }
        let paths = *paths.get_or_insert_with(Paths::get);
        let entries: [Entry; 4] = std::array::from_fn(
            #[inline(always)]
            |game| {
                let rows = 16 * game + 4;
                Entry::new(
                    out.line + 4 * game as i32,
                    at + rows,
                    0,
                    3,
                    3,
                    paths.judge(xs >> rows, os >> rows),
                )
            },
        );
        if !entries.iter().all(|entry| entry.finding.is_valid()) {
            break;
        }
        out.entries.extend_from_slice(&entries);
        out.line += 16;
        at += 64;
    }
    at
}
