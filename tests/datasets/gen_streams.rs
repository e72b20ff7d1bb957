//! Pins the bytes that `gen` writes. They are a promise to users of every release: if one of these
//! tests fails, the generator must be put back, not the test changed.

use std::io::Read;

use flate2::Crc;

use crate::common::{Folder, generate};

/// The options, and the length and CRC-32 of the output.
const STREAMS: &[(&str, usize, u32)] = &[
    ("complete", 18_005, 0x163e5d9d),
    ("complete --games 100k --seed 1", 1_800_007, 0x0e291f30),
    ("complete --games 10k --seed 18446744073709551615", 180_006, 0xeb1690d4),
    ("complete --games 10k --skip 5000000G", 180_006, 0xbef443f6),
    ("complete --all", 9_220, 0x0a5bfdd6),
    ("scaleable", 75_247, 0x1f5511d3),
    ("scaleable --games 50k --seed 1", 3_840_046, 0xfd751055),
    ("scaleable --games 10k --seed 18446744073709551615", 764_184, 0x614235da),
    ("scaleable --games 10k --skip 5000000G", 761_440, 0x5fb00264),
    ("scaleable --size 2", 10_000, 0x5183c4b7),
    ("scaleable --size 2-15 --win-length 2-4 --games 5k --seed 2", 505_849, 0x4b76009d),
    ("scaleable --size 13-70 --games 2k --seed 3", 4_103_314, 0x55f867d3),
    ("scaleable --size 60-130 --win-length 2-6 --games 200 --seed 4", 1_922_337, 0xce1f7ae6),
    ("scaleable --size 1024 --games 4", 4_198_436, 0x9445a93c),
    ("scaleable --size 1024 --win-length 5 --games 4 --seed 5", 4_198_428, 0x438e6641),
    ("scaleable --all --size 3", 277_776, 0xb4a1b9de),
    ("scaleable --all --size 3 --win-length 2", 40_432, 0x3ddfee84),
    ("play", 45_092, 0x83548e6d),
    ("play --games 20k --seed 1 --skip 5000000G", 901_896, 0x587b0903),
    ("play --all", 11_775_456, 0x7a51deb6),
    ("play --size 3 --win-length 2", 36_128, 0x231ad5b0),
    ("play --size 15 --win-length 5 --games 5k", 1_127_886, 0xa141c1ad),
    ("play --size 15 --win-length 5 --no-overlines --games 2k --seed 2", 464_037, 0xda2942c3),
    ("play --size 28 --win-length 7 --games 200", 137_933, 0x20f8a108),
    ("play --size 29 --win-length 7 --games 200", 143_634, 0x8e2c1649),
    ("play --size 1024 --win-length 5 --games 20", 7_540, 0x1129aa9e),
];

fn crc32(bytes: &[u8]) -> u32 {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum()
}

#[test]
fn the_first_games_of_the_default_seed_never_change() {
    assert_eq!(
        generate("complete --games 3").replace('\n', " "),
        "3 0 1 0 1 1 1 0 0 1 1 1 0 0 0 0 0 1 0 0 0 0 0 1 1 1 1 1 "
    );
    assert_eq!(
        generate("scaleable --games 3 --size 3-5"),
        "4 4\n XXO\nXOXX\nOOXX\nXOOX\n3 3\nOXX\nXOO\nOXX\n3 3\n X \nOO \nOX \n"
    );
}

#[test]
fn long_streams_never_change_on_any_number_of_threads() {
    for &(options, length, checksum) in STREAMS {
        for threads in [1, 3] {
            let text = generate(&format!("{options} -j {threads}"));
            assert_eq!(
                (text.len(), crc32(text.as_bytes())),
                (length, checksum),
                "gen {options} -j {threads}"
            );
        }
    }
}

/// There are 43 million 4×4 boards to go through, so only the start is read.
#[test]
fn all_boards_of_side_four_start_as_ever_and_a_closed_pipe_ends_them_quietly() {
    let folder = Folder::new();
    let mut child = folder.command("gen scaleable --all --size 4 --win-length 3").spawn().unwrap();
    let mut start = vec![0; 1_000_000];
    child.stdout.take().unwrap().read_exact(&mut start).unwrap();
    let end = child.wait_with_output().unwrap();
    assert_eq!((crc32(&start), end.status.code(), end.stderr), (0x9cac5570, Some(0), Vec::new()));
}
