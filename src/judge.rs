//! The main job: games in, the judge's output out.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::error::Error;
use crate::input::Input;
use crate::options::{Needs, Options, OutputFormat};
use crate::output::{Buffer, Output};
use crate::pipeline::{Engine, GameReader, Summary, Totals, summarise};
use crate::simd::Kernel;
use crate::write::{
    Copier, FactWriter, Facts, FieldStyle, Purpose, Records, csv_header, titles, write_answers,
};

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
    judge_with(
        &engine,
        Input::from_reader("<input>", input),
        Output::stream("<output>", output),
        options,
        &Needs::NONE,
    )
}

pub fn judge_with(
    engine: &Engine,
    input: Input<'_>,
    mut output: Output<'_>,
    options: &Options,
    needs: &Needs,
) -> Result<Summary, Error> {
    summarise(engine, options, |reader| {
        let reader = GameReader { needs, ..reader };
        let totals = Judging::start(options, None, &mut output)?.write_results(reader, input, &mut output)?;
        output.finish().map(|()| totals)
    })
}

/// What a run keeps from one input to the next.
pub struct Judging {
    facts: Option<Facts>,
    /// For `append`.
    copier: Option<Copier>,
}

impl Judging {
    /// Writes what stands once in a run's output, however many inputs it has.
    pub fn start(options: &Options, facts: Option<Facts>, output: &mut Output<'_>) -> Result<Self, Error> {
        let titles = titles(facts.as_ref());
        if options.output_format == OutputFormat::Csv {
            output.write(csv_header(&titles).as_bytes())?;
        }
        let copier =
            (options.output_format == OutputFormat::Append).then(|| Copier::new(Purpose::Append, titles));
        Ok(Self { facts, copier })
    }

    /// Small files are judged side by side, each into memory, unless its output turns out to be large.
    pub fn write_files(
        &self,
        reader: GameReader<'_>,
        paths: &[PathBuf],
        output: &mut Output<'_>,
    ) -> Result<Totals, Error> {
        // The first file sets the header that `append` holds the others to.
        let (first, others) = paths.split_at(paths.len().min(1));
        let aside = |reader: GameReader<'_>, path: &Path| {
            let mut held = Bounded(Vec::new(), reader.engine.output_limit());
            let totals =
                self.write_results(reader, reader.open(path).ok()?, &mut Output::stream("", &mut held));
            Some((totals.ok()?, held.0))
        };
        let mut sink = (output, Totals::default());
        for paths in [first, others] {
            reader.each_file(
                paths,
                &mut sink,
                |path| reader.is_small(path),
                aside,
                |(output, totals), reader, path, done| {
                    *totals += match done {
                        Some((totals, text)) => output.write(&text).map(|()| totals)?,
                        None => self.write_results(reader, reader.open(path)?, output)?,
                    };
                    Ok(())
                },
            )?;
        }
        Ok(sink.1)
    }

    fn write_results(
        &self,
        reader: GameReader<'_>,
        input: Input<'_>,
        output: &mut Output<'_>,
    ) -> Result<Totals, Error> {
        let (format, name, facts) = (reader.options.output_format, input.name.clone(), self.facts.as_ref());
        let (limit, compression) = (reader.engine.output_limit(), output.compression());
        let records = if format == OutputFormat::Csv { Records::csv(&name) } else { Records::json(&name) };
        let (copies, added) = (self.copier.is_some(), self.copier.iter().flat_map(Copier::titles).collect());
        let needs = &Needs { copies, added, skips_hints: reader.needs.skips_hints, ..Needs::NONE };
        let (reader, structure) = (GameReader { needs, ..reader }, OnceLock::new());
        let (totals, _) =
            reader.read(input, output, |(out, writer): &mut (Buffer, FactWriter), batches, turn| {
                let mut make_room = |out: &mut Buffer| {
                    if out.len() < limit { Ok(()) } else { turn.hand_over(out, compression) }
                };
                for batch in batches {
                    if facts.is_some() {
                        batch.refuse_complete("--analyse", &name)?;
                    }
                    if let Some((copier, shape)) = self.copier.as_ref().zip(batch.shape) {
                        let style = FieldStyle::of(structure.get_or_init(|| shape.structure.clone()));
                        let additions = match facts {
                            Some(facts) => writer.facts(batch, facts, (style, true)),
                            None => writer.verdicts(batch, style),
                        };
                        copier.write(batch, additions, out, &mut make_room)?;
                        continue;
                    }
                    let lines =
                        matches!(format, OutputFormat::Jsonl | OutputFormat::Csv).then(|| batch.lines());
                    let mut facts = facts.map(|facts| writer.facts(batch, facts, (records.style(), false)));
                    let mut next = 0;
                    while next < batch.len {
                        next = match &lines {
                            Some(lines) => records.write(batch, next, (lines, &mut facts), out, limit),
                            None => write_answers(batch, next, format == OutputFormat::Judge, out, limit),
                        };
                        make_room(out)?;
                    }
                }
                turn.hand_over(out, compression)
            })?;
        if let Some(warning) = self.copier.as_ref().and_then(|copier| copier.end_input(structure.get()?)) {
            let hint = "label such files in separate runs, or use --output-format csv";
            reader.warn(warning.with_hint(hint).in_file(&name))?;
        }
        Ok(totals)
    }
}

/// Holds bytes up to a limit.
struct Bounded(Vec<u8>, usize);

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > self.1 {
            Err(io::ErrorKind::StorageFull.into())
        } else {
            self.0.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
