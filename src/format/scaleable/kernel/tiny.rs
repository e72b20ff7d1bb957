//! Runs of 3×3 games: four fit one vector, and tables know every position.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::format::scaleable::boards::{Boards, Entry};
use crate::format::scaleable::finding::Finding;
use crate::kernel::{positions, prefetch_ahead};
use crate::rules::Path;

/// A board's bits, at `4 * row + column`.
const CELLS: usize = 0x777;
const FOUR_EMPTY_GAMES: &[u8; 64] =
    b"3 3\n   \n   \n   \n3 3\n   \n   \n   \n3 3\n   \n   \n   \n3 3\n   \n   \n   \n";
const FOUR_GAMES_CELLS: u64 = 0x0001_0001_0001_0001 * ((CELLS as u64) << 4);

/// The parts of a [`Finding`] that follow from the Xs, from the Os, and from all filled cells.
pub struct Tables([[u16; CELLS + 1]; 3]);

impl Tables {
    pub fn get() -> &'static Self {
        static TABLES: LazyLock<Box<Tables>> = LazyLock::new(|| {
            let mut tables = Box::new(Tables([[0; CELLS + 1]; 3]));
            let [x_paths, o_paths, fullness] = &mut tables.0;
            for path in Path::all(3, 3) {
                let needed = path.cells(3).fold(0, |bits, (row, column)| bits | 1 << (4 * row + column));
                let code = 4 * (4 * path.row + path.column) + path.direction as usize;
                for cells in (0..=CELLS).filter(|cells| cells & needed == needed) {
                    if x_paths[cells] == 0 {
                        x_paths[cells] = Finding::new(true, false, false, code).0 as u16;
                        o_paths[cells] = Finding::new(false, true, false, code).0 as u16;
                    }
                }
            }
            fullness[CELLS] = Finding::FULL as u16;
            tables
        });
        &TABLES
    }

    #[inline(always)]
    fn judge(&self, xs: u64, os: u64) -> Finding {
        let ([x_paths, o_paths, fullness], xs, os) = (&self.0, xs as usize & CELLS, os as usize & CELLS);
        Finding(u32::from(x_paths[xs] | o_paths[os] | fullness[xs | os]))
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
pub(super) fn read<S: Simd>(simd: S, text: &[u8], start: usize, out: &mut Boards) -> usize {
    // A file of one game should not wait for the tables.
    if text.len() - start < 64 || !text[start..].starts_with(b"3 3\n") {
        return start;
    }
    let (tables, empty_games) = (Tables::get(), u8x64::from_slice(simd, FOUR_EMPTY_GAMES));
    let (mut at, mut line) = (start, out.line);
    for games in text[start..].as_chunks::<64>().0 {
        prefetch_ahead(simd, games, 0);
        let bytes = u8x64::from_slice(simd, games);
        let (xs, os) = (positions(bytes, b'X'), positions(bytes, b'O'));
        let judge = |game: usize| tables.judge(xs >> (16 * game + 4), os >> (16 * game + 4));
        let findings = [judge(0), judge(1), judge(2), judge(3)];
        let both_win = !findings.iter().all(|finding| finding.is_valid());
        if both_win || bytes.simd_eq(empty_games).to_bitmask() | (xs | os) & FOUR_GAMES_CELLS != u64::MAX {
            break;
        }
        let entry =
            |game: usize| Entry::new(line + 4 * game as i32, at + 16 * game + 4, 0, 3, 3, findings[game]);
        out.entries.extend_from_slice(&[entry(0), entry(1), entry(2), entry(3)]);
        (at, line) = (at + 64, line + 16);
    }
    out.line = line;
    at
}
