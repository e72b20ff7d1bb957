//! Runs one input in many ways, none of which may change the result.

use std::io::Write;
use std::num::NonZeroUsize;

use tempfile::NamedTempFile;
use xojudge::testing::{self, Kernel, Source};
use xojudge::{Error, Fault, Options, OutputFormat, Summary};

use crate::common::Dice;

pub fn options(output_format: OutputFormat, keep_going: bool) -> Options {
    let mut options = Options::default();
    (options.output_format, options.keep_going) = (output_format, keep_going);
    options
}

/// An input, and what comes of it in one block, on one thread, with no fast path.
pub struct Reference<'a> {
    input: &'a [u8],
    file: NamedTempFile,
    options: Options,
    pub output: Vec<u8>,
    pub ending: Result<Summary, Failure>,
}

/// An [`Error`] that can be compared.
#[derive(Debug, PartialEq)]
pub enum Failure {
    Input(Fault),
    Other(String),
}

impl<'a> Reference<'a> {
    pub fn new(input: &'a (impl AsRef<[u8]> + ?Sized), options: &Options) -> Self {
        let (input, mut file) = (input.as_ref(), NamedTempFile::new().unwrap());
        file.write_all(input).unwrap();
        let (output, ending) = run(Source::Memory(input), options, Kernel::Plain, input.len() + 1, 1);
        Self { input, file, options: options.clone(), output, ending }
    }

    #[track_caller]
    pub fn assert_prints(&self, expected: &str) -> &Self {
        assert!(self.ending.is_ok(), "{:?} for {}", self.ending, self.shown());
        assert_same_lines(&self.output, expected.as_bytes(), || self.shown());
        self
    }

    /// Every kernel, with blocks that hold many games, and one with blocks that cut every game.
    #[track_caller]
    pub fn assert_same_in_random_ways(&self, dice: &mut Dice) {
        let kernels = Kernel::available();
        for &kernel in &kernels {
            let largest = dice.pick(&[1000, 5000, 40_000]);
            self.assert_same(kernel, dice.within(300..=largest), dice.below(3), dice.pick(&[1, 1, 2, 5]));
        }
        let tiny = dice.within(1..=64).max(self.input.len() / 2000);
        let threads = if self.input.len() / tiny < 200 { dice.pick(&[1, 3]) } else { 1 };
        self.assert_same(dice.pick(&kernels), tiny, dice.below(3), threads);
    }

    /// Every kernel, with each of these block sizes.
    #[track_caller]
    pub fn assert_same_in_blocks(&self, sizes: impl IntoIterator<Item = usize>) {
        for size in sizes {
            for (index, kernel) in Kernel::available().into_iter().enumerate() {
                self.assert_same(kernel, size, size + index, if size % 16 == 0 { 3 } else { 1 });
            }
        }
    }

    #[track_caller]
    fn assert_same(&self, kernel: Kernel, block_size: usize, reader: usize, threads: usize) {
        let path = self.file.path();
        let (reader, source) = match reader % 3 {
            0 => ("streamed", Source::Memory(self.input)),
            1 => ("mapped", Source::Mapped(path)),
            _ => ("copied", Source::Copied(path)),
        };
        let (output, ending) = run(source, &self.options, kernel, block_size, threads);
        let way = || {
            format!(
                "{}, blocks of {block_size}, {reader}, {threads} threads, {}",
                kernel.name(),
                self.shown()
            )
        };
        assert_eq!(ending, self.ending, "{}", way());
        assert_same_lines(&output, &self.output, way);
    }

    fn shown(&self) -> String {
        format!("{:?}: {}", self.options, self.input[..self.input.len().min(1000)].escape_ascii())
    }
}

fn run(
    source: Source<'_>,
    options: &Options,
    kernel: Kernel,
    block_size: usize,
    threads: usize,
) -> (Vec<u8>, Result<Summary, Failure>) {
    let (mut options, mut output) = (options.clone(), Vec::new());
    options.threads = NonZeroUsize::new(threads);
    let ending = testing::judge(source, &mut output, &options, kernel, Some(block_size));
    let comparable = |error| match error {
        Error::Input(fault) => Failure::Input(fault),
        other => Failure::Other(other.to_string()),
    };
    (output, ending.map_err(comparable))
}

/// Shows only the first line that differs, since outputs run to megabytes.
#[track_caller]
fn assert_same_lines(actual: &[u8], expected: &[u8], context: impl Fn() -> String) {
    if actual != expected {
        let (actual, expected) = (String::from_utf8_lossy(actual), String::from_utf8_lossy(expected));
        let same = actual.split('\n').zip(expected.split('\n')).take_while(|(a, b)| a == b).count();
        let (actual, expected) = (actual.split('\n').nth(same), expected.split('\n').nth(same));
        panic!("output line {} is {actual:?}, not {expected:?}, with {}", same + 1, context());
    }
}
