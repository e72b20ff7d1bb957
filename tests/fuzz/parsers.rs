//! Raw bytes through decoding, detection and the parsers. The first three choose how to run.

#![no_main]

mod compare;

use xojudge::{HeaderLine, InputFormat, Separator};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let &[choice, kernel, block, ref input @ ..] = data else { return };
    let mut options = compare::options(choice);
    match choice >> 4 {
        1 => {
            options.separator =
                Some([Separator::Byte(b';'), Separator::Spaces, Separator::None][usize::from(kernel / 4 % 3)])
        }
        2 => {
            options.header =
                Some(u64::from(kernel / 4 % 4).try_into().map_or(HeaderLine::None, HeaderLine::At))
        }
        3 => options.strict = true,
        4 => options.input_format = Some(InputFormat::Json),
        5 => options.input_format = Some(InputFormat::Grid),
        6 => {
            options.column_titles =
                Some(["a..b", "c0..c8", "2,1,3-9", "a,b"][usize::from(kernel / 4 % 4)].into())
        }
        7 => options.columns = Some(2..=2),
        8 | 9 => options.input_format = Some(InputFormat::Complete),
        10 | 11 => options.input_format = Some(InputFormat::Scaleable),
        12 => options.input_format = Some(InputFormat::Table),
        13 => options.no_count = true,
        14 => options.win_length = Some(3),
        15 => options.symbols = Some(["1", "-1", "0"].map(String::from)),
        _ => {}
    }
    compare::assert_same_as_plain(input, &options, kernel, usize::from(block) + 1);
});
