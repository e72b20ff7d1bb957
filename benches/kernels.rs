//! Each kernel on each input shape, on one thread and from memory: `cargo bench`.

use std::hint::black_box;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::Command;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use xojudge::Options;
use xojudge::testing::{self, Kernel, Source};

fn generate(args: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xojudge"));
    let output = command.arg("gen").args(args.split(' ')).output().expect("xojudge runs");
    String::from_utf8(output.stdout).expect("games are text")
}

/// Drops the output without letting the compiler skip making it.
struct Drain;

impl Write for Drain {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(black_box(bytes).len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn kernels(criterion: &mut Criterion) {
    let (complete, scaleable) = (generate("complete --games 500k"), generate("scaleable --games 100k"));
    let shapes = [
        ("complete-crlf", complete.replace('\n', "\r\n")),
        ("complete", complete),
        ("scaleable-crlf", scaleable.replace('\n', "\r\n")),
        ("scaleable-stripped", scaleable.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()),
        ("scaleable", scaleable),
        ("scaleable-3x3", generate("scaleable --games 500k --size 3")),
        ("scaleable-15-40", generate("scaleable --games 10k --size 15-40")),
    ];
    let mut options = Options::default();
    options.threads = NonZeroUsize::new(1);
    for (shape, input) in shapes {
        let mut group = criterion.benchmark_group(shape);
        group.throughput(Throughput::Bytes(input.len() as u64)).sample_size(20);
        for kernel in Kernel::available() {
            let judge = || testing::judge(Source::Memory(input.as_bytes()), Drain, &options, kernel, None);
            group.bench_function(kernel.name(), |bencher| {
                bencher.iter(|| judge().expect("the games are valid"))
            });
        }
    }
}

criterion_group!(benches, kernels);
criterion_main!(benches);
