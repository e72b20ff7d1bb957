//! Lets this crate's tests, fuzzers and benchmarks choose how a run is done. Not a stable interface.

use std::io::Write;
use std::path::Path;
use std::sync::Mutex;

pub use crate::batch::{FastBytes, FastPath};
use crate::input::{ByteCount, Input};
use crate::judge::judge_with;
use crate::options::Needs;
use crate::output::Output;
use crate::pipeline::{Engine, GameReader, InputLog, Observer};
pub use crate::simd::Kernel;
use crate::sync::lock;
use crate::{Error, Fault, Options, Summary};

/// Where the games come from. All are called `input`.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// Read as a stream.
    Memory(&'a [u8]),
    Mapped(&'a Path),
    Copied(&'a Path),
}

pub fn judge(
    source: Source<'_>,
    output: impl Write + Send,
    options: &Options,
    kernel: Kernel,
    block_size: Option<usize>,
) -> Result<Summary, Error> {
    let mut engine = Engine::new(options.threads, kernel);
    engine.block_size = block_size;
    engine.may_map = matches!(source, Source::Mapped(_));
    let output = Output::stream("output", output);
    match source {
        Source::Memory(bytes) => {
            judge_with(&engine, Input::from_reader("input", bytes), output, options, &Needs::NONE)
        }
        Source::Mapped(path) | Source::Copied(path) => {
            let mut input = Input::open(path, &ByteCount::default())?;
            input.name = "input".to_owned();
            judge_with(&engine, input, output, options, &Needs::NONE)
        }
    }
}

/// For the fuzzers, which have no time to explain every refusal.
pub fn judge_bytes(
    bytes: &[u8],
    output: &mut Vec<u8>,
    options: &Options,
    (kernel, block_size): (Kernel, usize),
    skips_hints: bool,
) -> Result<Summary, Error> {
    let mut engine = Engine::new(options.threads, kernel);
    engine.block_size = Some(block_size);
    let (input, output) = (Input::from_reader("input", bytes), Output::stream("output", output));
    judge_with(&engine, input, output, options, &Needs { skips_hints, ..Needs::NONE })
}

/// What `xojudge audit ARGS` prints.
pub fn audit(args: &[&str], kernel: Kernel, block_size: Option<usize>) -> Result<String, Error> {
    crate::cli::audit_for_tests(args, |engine| (engine.kernel, engine.block_size) = (kernel, block_size))
}

/// The bytes of `text` that each fast path reads, as `--verbose` counts them.
pub fn fast_bytes(text: &[u8], options: &Options, kernel: Kernel) -> Result<FastBytes, Error> {
    let (engine, counts) = (Engine::new(options.threads, kernel), Mutex::<FastBytes>::default());
    let reader = GameReader {
        options,
        needs: &Needs::NONE,
        engine: &engine,
        observer: &counts,
        bytes: &ByteCount::default(),
    };
    reader.read(Input::from_reader("input", text), &mut (), |(), _, _| Ok(()))?;
    Ok(*lock(&counts))
}

impl Observer for Mutex<FastBytes> {
    fn warning(&self, _warning: Fault) {}
    fn invalid(&self, _fault: Fault) {}
    fn ended(&self, _name: &str, log: &InputLog) {
        *lock(self) = log.fast_bytes;
    }
}
