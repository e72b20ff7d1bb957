//! Each sample's input gives its answer, byte for byte.

use std::fs;
use std::path::Path;

use crate::common::Folder;

#[test]
fn every_sample_gives_its_answer() {
    for puzzle in ["complete", "scaleable"] {
        let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(puzzle);
        assert!(samples.join("sample.in").is_file());
        for entry in fs::read_dir(samples).unwrap() {
            let path = entry.unwrap().path();
            let read = |extension| fs::read_to_string(path.with_extension(extension)).unwrap();
            Folder::new().with("in", read("in")).run("in").succeeds().prints_exactly(&read("ans"));
        }
    }
}
