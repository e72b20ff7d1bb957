//! Turns games into their positions, a row for each.

use std::path::PathBuf;

use crate::batch::{Cells, View};
use crate::error::Error;
use crate::output::{Buffer, Output};
use crate::pipeline::{GameReader, Totals};
use crate::text;
use crate::write::{POSITIONS_HEADER, write_positions};

/// As JSON Lines, or else as CSV. Games are numbered through all files, the invalid ones too.
pub fn positions(
    reader: GameReader<'_>,
    paths: &[PathBuf],
    is_json: bool,
    output: &mut Output<'_>,
) -> Result<Totals, Error> {
    let (limit, compression, mut totals) =
        (reader.engine.output_limit(), output.compression(), Totals::default());
    if !is_json {
        output.write(POSITIONS_HEADER.as_bytes())?;
    }
    for path in paths {
        let input = reader.open(path)?;
        let (name, games_before) = (text::file_name(&input.name), totals.games);
        let (more, _) =
            reader.read(input, output, |(out, board): &mut (Buffer, Vec<u8>), batches, turn| {
                // A file of moves is refused before this, with the options that would read it.
                if !reader.options.reads_games() {
                    let hint = "name their place with --moves, or pass --input-format moves";
                    return Err(Error::usage(format!(
                        "`positions` needs lists of moves, and {name} is read as boards\nhint: {hint}"
                    ))
                    .into());
                }
                let make_room = &mut |out: &mut Buffer| {
                    if out.len() < limit { Ok(()) } else { turn.hand_over(out, compression) }
                };
                for batch in batches {
                    for index in 0..batch.len {
                        let Some(View { cells: Cells::Moves(moves), verdict, .. }) = batch.view(index) else {
                            continue;
                        };
                        let game = (games_before + batch.first_game + index as u64, moves, verdict);
                        if is_json {
                            write_positions::<true, _>(game, board, out, make_room)?;
                        } else {
                            write_positions::<false, _>(game, board, out, make_room)?;
                        }
                    }
                }
                turn.hand_over(out, compression)
            })?;
        totals += more;
    }
    Ok(totals)
}
