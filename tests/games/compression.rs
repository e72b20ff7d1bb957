//! Compressed input is recognised by content, and damage to it is never passed over.

use crate::common::{ANSWER, Dice, Folder, GAME, gzip, xojudge};
use crate::support::games::{scaleable_input, valid_scaleable_games};

type Pack = fn(&str) -> Vec<u8>;

const PACKINGS: &[(&str, Pack)] = &[
    ("gzip", |text| gzip(text)),
    #[cfg(feature = "zstd")]
    ("zstd", |text| zstd(text, 20)),
];

#[cfg(feature = "zstd")]
fn zstd(text: &str, window_log: u32) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.window_log(window_log).unwrap();
    std::io::Write::write_all(&mut encoder, text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_member_is_read_from_a_file_or_a_pipe() {
    for (_, pack) in PACKINGS {
        let members = [GAME, "", &GAME[..7], &GAME[7..]].map(pack).concat();
        xojudge("", &members).succeeds().prints_exactly(&ANSWER.repeat(2));
        Folder::new().with("in.txt", &members).run("in.txt").succeeds().prints_exactly(&ANSWER.repeat(2));
    }
}

#[test]
fn a_name_does_not_make_a_file_compressed() {
    Folder::new().with("in.gz", GAME).run("in.gz").succeeds().prints_exactly(ANSWER);
}

#[cfg(feature = "zstd")]
#[test]
fn zstd_may_start_with_a_skippable_frame_and_have_a_long_window() {
    xojudge("", [b"\x50\x2a\x4d\x18\x02\0\0\0hi", &zstd(GAME, 28)[..]].concat())
        .succeeds()
        .prints_exactly(ANSWER);
}

#[test]
fn a_stream_that_is_cut_off_or_damaged_is_an_error() {
    let games = scaleable_input(&valid_scaleable_games(&mut Dice::new(0), 12, 200_000));
    for (name, pack) in PACKINGS {
        let packed = pack(&games);
        let places = [12, 100, packed.len() / 3, packed.len() / 2, packed.len() - 5, packed.len() - 1];
        let cut = places.map(|at| packed[..at].to_vec());
        let flipped = places.map(|at| [&packed[..at], &[!packed[at]], &packed[at + 1..]].concat());
        for bad in cut.into_iter().chain(flipped).chain([[&packed[..], GAME.as_bytes()].concat()]) {
            let folder = Folder::new().with("in", bad).with("out", "old");
            folder
                .run("in -o out")
                .exits(2)
                .complains("cannot read in")
                .complains(name)
                .complains("damaged or cut off")
                .complains("may be wrong");
            assert_eq!(folder.read("out"), "old");
            folder.run("in --keep-going").exits(2).complains("damaged or cut off");
        }
    }
}

/// Frames of about `size` bytes of text each. Some state that size, as `gen`'s do, and some follow a skippable one, as `pzstd`'s do.
#[cfg(feature = "zstd")]
fn frames(text: &str, size: usize, dice: &mut Dice) -> Vec<u8> {
    let frame = |text: &[u8]| match dice.below(3) {
        0 => zstd::bulk::compress(text, 1).unwrap(),
        1 => zstd(str::from_utf8(text).unwrap(), 20),
        _ => [b"\x50\x2a\x4d\x18\x02\0\0\0hi", &zstd(str::from_utf8(text).unwrap(), 20)[..]].concat(),
    };
    text.as_bytes().chunks(size).flat_map(frame).collect()
}

/// One thread streams the file, and more take a frame each.
#[cfg(feature = "zstd")]
#[test]
fn frames_give_the_same_games_and_the_same_error_on_any_threads() {
    let games = scaleable_input(&valid_scaleable_games(&mut Dice::new(0), 12, 2_000_000));
    let mut damaged = 0;
    for mut dice in Dice::cases(40) {
        let mut packed = frames(&games, dice.pick(&[3000, 50_000, 700_000]), &mut dice);
        let at = dice.below(packed.len());
        match dice.below(5) {
            0 => packed.truncate(at),
            1 => packed.extend(GAME.bytes()),
            2 => {}
            _ => packed[at] ^= 1 << dice.below(8),
        }
        let folder = Folder::new().with("in", packed);
        let [streamed, parallel] = [1, 3].map(|threads| folder.run(&format!("in --keep-going -j {threads}")));
        assert_eq!((&parallel.stderr, parallel.stdout.len()), (&streamed.stderr, streamed.stdout.len()));
        assert!(parallel.stdout == streamed.stdout);
        damaged += usize::from(streamed.stderr.contains("damaged or cut off"));
    }
    assert!(damaged >= 10, "{damaged}");
}

#[cfg(feature = "zstd")]
#[test]
fn a_frame_whose_window_is_damaged_is_an_error_on_any_threads() {
    let mut frames = vec![zstd(GAME, 20); 5];
    frames[3][5] = 0xaf;
    let folder = Folder::new().with("in", frames.concat());
    for threads in [1, 2] {
        folder
            .run(&format!("in -j {threads}"))
            .exits(2)
            .prints_exactly(&ANSWER.repeat(3))
            .complains("window");
    }
}

#[cfg(feature = "zstd")]
#[test]
fn a_huge_frame_among_small_ones_is_read_too() {
    let (small, huge) = (frames(&GAME.repeat(50_000), 1000, &mut Dice::new(0)), GAME.repeat(600_000));
    for huge in [zstd(&huge, 20), zstd::bulk::compress(huge.as_bytes(), 1).unwrap()] {
        let folder = Folder::new().with("in", [&small[..], &huge, &small].concat());
        assert!(folder.run("in -j 2").succeeds().stdout == ANSWER.repeat(700_000));
    }
}

#[test]
fn other_archives_are_named() {
    for (start, name) in [(&b"PK\x03\x04"[..], "zip"), (b"\xfd7zXZ\0", "xz"), (b"BZh91AY&SY", "bzip2")] {
        xojudge("", start).exits(2).complains(name);
    }
}

#[test]
fn zeros_after_a_gzip_stream_are_padding() {
    xojudge("", [gzip(GAME), vec![0; 1 << 20]].concat()).succeeds().prints_exactly(ANSWER);
    xojudge("", [gzip(GAME), vec![0, 0, 7]].concat()).exits(2).complains("damaged");
}
