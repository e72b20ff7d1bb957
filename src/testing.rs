//! Lets this crate's tests, fuzzers and benchmarks choose how a run is done. Not a stable interface.

use std::io::Write;
use std::path::Path;

use crate::input::{ByteCount, Input};
use crate::judge::judge_with;
use crate::output::Output;
use crate::pipeline::Engine;
pub use crate::simd::Kernel;
use crate::{Error, Options, Summary};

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
    (engine.block_size, engine.may_map) = (block_size, matches!(source, Source::Mapped(_)));
    let output = Output::stream("output", output);
    match source {
        Source::Memory(bytes) => judge_with(&engine, Input::from_reader("input", bytes), output, options),
        Source::Mapped(path) | Source::Copied(path) => {
            let mut input = Input::open(path, &ByteCount::default())?;
            input.name = "input".to_owned();
            judge_with(&engine, input, output, options)
        }
    }
}
