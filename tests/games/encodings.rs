//! Encodings and line ends, as editors and shells write them.

use crate::common::{ANSWER, Folder, GAME, gzip, utf16, xojudge};

#[test]
fn every_encoding_with_every_line_end() {
    for (clean, answer) in [(GAME, ANSWER), ("1\n101\n010\n110\n", "X Wins\n")] {
        for line_end in ["\n", "\r\n", "\r\r\n", "\r"] {
            let text = clean.replace('\n', line_end);
            let (little, big) = (utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes));
            for input in
                [text.trim_end().into(), format!("\u{feff}{text}").into(), gzip(&little), little, big]
            {
                xojudge("", input).succeeds().prints_exactly(answer);
            }
        }
    }
}

#[test]
fn a_mapped_file_may_have_a_byte_order_mark() {
    let folder = Folder::new().with("in", "\u{feff}".to_owned() + &GAME.repeat(50_000));
    folder.run("in").succeeds().prints_exactly(&ANSWER.repeat(50_000));
}

#[test]
fn positions_count_lines_and_characters_in_any_encoding() {
    let text = "3 3\nXO \nX\u{a0}é\nXOX\n";
    for input in [text.into(), text.replace('\n', "\r").into(), utf16(text, u16::to_le_bytes)] {
        xojudge("", input).exits(2).complains("<stdin>:3:3:").complains("`é`");
    }
}

#[test]
fn a_lone_cr_below_an_lf_is_explained() {
    xojudge("", "3 3\nX\rXO\rXOX\r").exits(2).complains("<stdin>:2:2:").complains("mixes");
}
