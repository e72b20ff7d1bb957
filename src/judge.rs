//! The main job: games in, the judge's output out.

use std::io::{Read, Write};
use std::sync::Mutex;

use crate::error::{Error, Fault};
use crate::input::{ByteCount, Input};
use crate::options::{Options, OutputFormat};
use crate::output::{Buffer, Output};
use crate::pipeline::{Engine, GameReader, Observer, Stop, Totals};
use crate::read::{CSV_HEADER, MAX_REPORTED, Records};
use crate::simd::Kernel;
use crate::sync::lock;

/// What a finished run found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// All games, invalid ones included.
    pub games: u64,
    /// The games that [`Options::keep_going`] went on past.
    pub invalid: u64,
    /// What is wrong with the first 20 of those.
    pub faults: Vec<Fault>,
    /// Doubts about input that was judged all the same.
    pub warnings: Vec<Fault>,
}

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
    let notes = Mutex::new(Summary::default());
    let reader = GameReader { options, engine, observer: &notes, bytes: &ByteCount::default() };
    write_heading(options, &mut output)?;
    let Totals { games, invalid } = write_results(reader, input, &mut output)?;
    output.finish()?;
    Ok(Summary { games, invalid, ..std::mem::take(&mut lock(&notes)) })
}

impl Observer for Mutex<Summary> {
    fn warning(&self, warning: Fault) {
        lock(self).warnings.push(warning);
    }

    fn invalid(&self, fault: Fault) {
        let faults = &mut lock(self).faults;
        if (faults.len() as u64) < MAX_REPORTED {
            faults.push(fault);
        }
    }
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
                        next = batch.write_answers(next, format == OutputFormat::Judge, out, limit);
                        make_room(out)?;
                    }
                }
                OutputFormat::Jsonl | OutputFormat::Csv => {
                    for (index, line) in batch.lines().into_iter().enumerate().take(batch.len) {
                        records.write(batch, index, line, out);
                        make_room(out)?;
                    }
                }
                OutputFormat::Append => batch.write_labelled_lines(|text| {
                    text.chunks(limit).try_for_each(|piece| -> Result<(), Stop> {
                        out.push(piece);
                        make_room(out)
                    })
                })?,
            }
        }
        turn.hand_over(out, compression)
    })?;
    Ok(totals)
}
