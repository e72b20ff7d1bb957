//! Batches to text, a file for each output format. No writer knows a reader.

mod complete;
mod copier;
mod facts;
mod fields;
mod games;
mod pen;
mod plain;
mod records;
mod scaleable;

pub use copier::{Copier, MakeRoom, Purpose};
pub use facts::{FactWriter, Facts, titles};
pub use fields::{Additions, FieldStyle, Suffix, Title, suffix};
pub use games::{POSITIONS_HEADER, write_game, write_positions};
pub use plain::write_input;
pub use records::{Records, csv_header};

use crate::batch::{Batch, Store};
use crate::output::Buffer;

/// Appends the judge's output from game `from` on, until `out` holds about `limit` bytes, and
/// returns the first game that is left. Scaleable boards are left out unless `with_boards`.
pub fn write_answers(
    batch: &Batch<'_>,
    from: usize,
    with_boards: bool,
    out: &mut Buffer,
    limit: usize,
) -> usize {
    let mut next = from;
    while next < batch.len && (out.len() < limit || next == from) {
        let games = next..batch.len;
        // Each of these writes a short round of games, at least one, and says how many.
        next += match batch.store {
            Store::Full(boards, rules) => complete::write_verdicts(boards, games, rules, batch.kernel, out),
            Store::Text(boards) if with_boards => scaleable::write_boards(boards, games, batch, out),
            Store::Text(boards) => scaleable::write_verdicts(
                boards.entries[games].iter().map(|entry| entry.judgement.flags()),
                batch.kernel,
                out,
            ),
            Store::Planes(boards, _) => {
                scaleable::write_verdicts(boards.flags[games].iter().copied(), batch.kernel, out)
            }
        };
    }
    next
}
