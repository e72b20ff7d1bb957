//! The main job: games in, the judge's output out.

use std::io::{Read, Write};

use crate::error::Error;
use crate::input::Input;
use crate::options::{Options, OutputFormat};
use crate::output::{Buffer, Output};
use crate::pipeline::{Engine, GameReader, Summary, Totals, summarise};
use crate::simd::Kernel;
use crate::write::{CSV_HEADER, Records, write_answers, write_appended};

/// Judges every game of a stream, as `xojudge judge` does, in parallel and in bounded memory.
///
/// The format, the encoding and any compression are detected. Messages and records call the
/// stream `<input>`.
///
/// ```
/// let mut output = Vec::new();
/// let summary = xojudge::judge(&b"3 3\nX O\nXO \nXOX\n"[..], &mut output, &Default::default())?;
/// assert_eq!(output, b"| O\n|O \n|OX\nThe winner is X.\n");
/// assert_eq!(summary.games, 1);
/// # Ok::<(), xojudge::Error>(())
/// ```
///
/// # Errors
///
/// At bad input, after the results of all earlier games have been written; or if reading or
/// writing fails.
pub fn judge(
    input: impl Read + Send,
    output: impl Write + Send,
    options: &Options,
) -> Result<Summary, Error> {
    let engine = Engine::new(options.threads, Kernel::best());
    judge_with(&engine, Input::from_reader("<input>", input), Output::stream("<output>", output), options)
}

pub fn judge_with(
    engine: &Engine,
    input: Input<'_>,
    mut output: Output<'_>,
    options: &Options,
) -> Result<Summary, Error> {
    summarise(engine, options, |reader| {
        write_heading(options, &mut output)?;
        let totals = write_results(reader, input, &mut output)?;
        output.finish().map(|()| totals)
    })
}

/// What stands once in a run's output, however many inputs it has.
pub fn write_heading(options: &Options, output: &mut Output<'_>) -> Result<(), Error> {
    if options.output_format == OutputFormat::Csv { output.write(CSV_HEADER.as_bytes()) } else { Ok(()) }
}

pub fn write_results(
    reader: GameReader<'_>,
    input: Input<'_>,
    output: &mut Output<'_>,
) -> Result<Totals, Error> {
    let (format, limit, compression) =
        (reader.options.output_format, reader.engine.output_limit(), output.compression());
    let records =
        if format == OutputFormat::Csv { Records::csv(&input.name) } else { Records::json(&input.name) };
    let (totals, _) = reader.read(input, output, |out: &mut Buffer, batches, turn| {
        let mut make_room =
            |out: &mut Buffer| if out.len() < limit { Ok(()) } else { turn.hand_over(out, compression) };
        for batch in batches {
            match format {
                OutputFormat::Judge | OutputFormat::Verdict => {
                    let mut next = 0;
                    while next < batch.len {
                        next = write_answers(batch, next, format == OutputFormat::Judge, out, limit);
                        make_room(out)?;
                    }
                }
                OutputFormat::Jsonl | OutputFormat::Csv => {
                    for (index, line) in batch.lines().into_iter().enumerate().take(batch.len) {
                        records.write(batch, index, line, out);
                        make_room(out)?;
                    }
                }
                OutputFormat::Append => write_appended(batch, out, limit, &mut make_room)?,
            }
        }
        turn.hand_over(out, compression)
    })?;
    Ok(totals)
}
