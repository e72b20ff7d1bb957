//! What all targets assert: the kernel and the block size change nothing.

use std::num::NonZeroUsize;

use xojudge::testing::{self, Kernel};
use xojudge::{Error, Options, OutputFormat, Rules, Summary};

/// The options that the low four bits of `choice` stand for.
pub fn options(choice: u8) -> Options {
    use OutputFormat::{Append, Csv, Jsonl, Judge, Verdict};
    let mut options = Options::default();
    options.threads = NonZeroUsize::new(1);
    options.keep_going = choice & 1 == 1;
    options.output_format =
        [Judge, Judge, Judge, Verdict, Jsonl, Jsonl, Csv, Append][usize::from(choice >> 1 & 7)];
    options.rules = if choice & 2 == 0 { Rules::ExactlyOne } else { Rules::AtLeastOne };
    options
}

/// True for about one input in `odds`. A hash decides, or the fuzzer would keep choosing the slow case for
/// its coverage.
pub fn is_rare(input: &[u8], odds: u32) -> bool {
    let mix = |hash: u32, &byte: &u8| (hash ^ u32::from(byte)).wrapping_mul(0x9e37_79b1).rotate_left(13);
    input.iter().take(256).fold(1, mix) % odds == 0
}

pub fn assert_same_as_plain(input: &[u8], options: &Options, kernel: u8, block_size: usize) {
    // Many cuts cost time, and show little that a few at other places would not.
    let (kernels, block_size) = (Kernel::available(), block_size.max(input.len() / 4));
    let kernel = kernels[usize::from(kernel) % kernels.len()];
    let (expected, expected_end) = run(input, options, Kernel::Plain, input.len() + 1);
    // An input that is refused whole reaches no kernel.
    if matches!(expected_end, Err(Error::Usage(_))) {
        return;
    }
    let (output, end) = run(input, options, kernel, block_size);
    let context = || format!("{kernel:?}, blocks of {block_size}, {options:?}: {}", input.escape_ascii());
    // How much a decoder gives out before it finds damage depends on the size of the reads.
    if !matches!(expected_end, Err(Error::Read { .. })) {
        assert_eq!(format!("{end:?}"), format!("{expected_end:?}"), "{}", context());
        assert!(output == expected, "the outputs differ with {}", context());
    }
    assert_eq!(end.is_ok(), expected_end.is_ok(), "{}", context());
}

fn run(input: &[u8], options: &Options, kernel: Kernel, block: usize) -> (Vec<u8>, Result<Summary, Error>) {
    let mut output = Vec::new();
    // A hint takes as long as a dozen runs, so only some refusals get one.
    let end = testing::judge_bytes(input, &mut output, options, (kernel, block), !is_rare(input, 256));
    (output, end)
}
