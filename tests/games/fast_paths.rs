//! Each fast path really runs. Without this, one that refused all input would pass every other test.

use xojudge::Options;
use xojudge::testing::{self, FastPath, Kernel};

use crate::common::{Folder, generate};

#[test]
fn each_shape_takes_its_fast_path() {
    let mut options = Options::default();
    options.keep_going = true;
    let (complete, mix) = (generate("complete --games 20k"), generate("scaleable --games 3000"));
    for (path, text) in [
        (FastPath::CompleteCanonical, complete.clone()),
        (FastPath::CompleteCanonical, complete.replace(&"1\n".repeat(11), &("1\n".repeat(10) + "?\n"))),
        (FastPath::CompleteAnyLayout, complete.replace('\n', "\r\n")),
        (FastPath::ScaleableTiny, generate("scaleable --games 20k --size 3")),
        (FastPath::ScaleableSmall, mix.replace('\n', "\r\n")),
        (FastPath::ScaleableStripped, mix.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()),
        (FastPath::ScaleableRespelled, mix.to_lowercase().replace("  ", "..")),
        (FastPath::ScaleableSmall, mix),
        (FastPath::ScaleableLarge, generate("scaleable --games 500 --size 13-40")),
        (FastPath::Records, "7,x,x,x,o,o,b,b,b,b,won\n".repeat(5000)),
    ] {
        for kernel in Kernel::available() {
            let bytes = testing::fast_bytes(text.as_bytes(), &options, kernel).unwrap().on(path);
            let enough = text.replace('\r', "").len() as u64 * 8 / 10;
            assert!(bytes >= enough, "{path:?} read {bytes} of {} bytes on {kernel:?}", text.len());
        }
        let plain = testing::fast_bytes(text.as_bytes(), &options, Kernel::Plain).unwrap();
        assert_eq!(plain.total(), 0);
    }
}

#[test]
fn verbose_says_how_each_input_was_read() {
    let folder =
        Folder::new().with("large", generate("complete --games 100k")).with("small", "1 101010110\n");
    let run = folder.run("stats --verbose large").exits(0).complains("large: read as Complete games");
    run.complains("large: mapped; 99% of 1,800,007 bytes took a fast path");
    folder.run("judge --verbose small").exits(0).prints_exactly("X Wins\n").complains("not mapped; 0% of");
}
