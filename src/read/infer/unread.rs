//! Calls what is not read by its name, and gives the way round it.

use super::sample::{Record, Sample};
use super::symbols::Cut;
use super::wrappers;
use crate::error::Fault;
use crate::input::Peek;
use crate::options::Options;
use crate::read::dataset::{Alphabet, Field, LEADING_ZEROS, holds_board, side_for};
use crate::read::scaleable::{Header, is_row};
use crate::read::table::{BACKSLASH_ESCAPES, SPARSE_ARFF, has_backslash_escapes};

/// What was found in place of boards, and a hint.
pub type Unread = (String, String);

pub const RECTANGLES: &str =
    "rectangular boards are not read; if a square one stands among them, name its --columns";
const USE_PYTHON: &str =
    "load it in Python and judge the array with the `xojudge` package, or save it as CSV";

/// Binary data is told from its first bytes, before a sample is waited for.
pub fn refuse_binary(start: &mut Peek<'_>) -> Result<(), Fault> {
    let offset = start.held().len() - start.held().trim_ascii_start().len();
    let line = start.line(offset, 1024).map_or(&[][..], |line| &start.held()[line]).trim_ascii_end();
    let utf16 = (
        "what looks like UTF-16 without a byte-order mark",
        "save the file as UTF-8, or convert it with `iconv`",
    );
    let (found, hint) = match line {
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => ("a NumPy file", USE_PYTHON),
        [b'P', b'A', b'R', b'1', next, ..] if next.is_ascii_control() => ("a Parquet file", USE_PYTHON),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => ("an Excel file", USE_PYTHON),
        [a, 0, b, 0, ..] | [0, a, 0, b, ..] if a.is_ascii() && b.is_ascii() && a | b != 0 => utf16,
        [a, 0] | [0, a] | [a, 0, b'\r', 0] if a.is_ascii_digit() => utf16,
        _ if line.contains(&0) => ("binary data", "xojudge reads text, plain or packed with gzip or zstd"),
        _ => return Ok(()),
    };
    let line = line.to_vec();
    Err(Fault::in_line(start.line_number(offset), &line, 0, format!("expected games, found {found}"))
        .with_hint(hint))
}

/// The rows of a Scaleable game must not be read as a dataset's boards.
pub fn refuse_scaleable(sample: &Sample<'_, '_>, first_board: usize, options: &Options) -> Result<(), Fault> {
    let is_header = |line: &[u8], next: &[u8]| {
        // Two numbers after many tabs are a row whose board is empty, and so are two with more below them.
        let is_table = memchr::memchr_iter(b'\t', line).count() >= 8 || Header::parse(next).is_some();
        Header::parse(line).is_some_and(|header| {
            header.is_likely(line) && !is_table && (!header.may_be_complete(line) || is_row(next))
        })
    };
    let mut above =
        sample.lines().zip(sample.lines().skip(1)).take_while(|(line, _)| line.offset < first_board);
    let Some((Record { offset, .. }, _)) = above.find(|(line, next)| is_header(line.text, next.text)) else {
        return Ok(());
    };
    let (message, hint) = if matches!(options.format(), Ok(None)) {
        (
            "expected a table or a puzzle's first line, found a Scaleable header below other lines",
            "remove the lines above it, or say what the file is with --input-format",
        )
    } else {
        (
            "expected a table of boards, found a Scaleable header",
            "Scaleable games need none of --win-length, --symbols, --columns, --separator and --header",
        )
    };
    Err(sample.fault(offset, message).with_hint(hint))
}

/// The first line decides how lines end. Rows that end in a lone CR below it would be one row of many boards.
pub fn refuse_lone_crs(
    sample: &Sample<'_, '_>,
    first_board: usize,
    alphabet: &Alphabet,
) -> Result<(), Fault> {
    let line = sample.lines().find(|line| line.offset == first_board).or_else(|| sample.lines().nth(1));
    let Some(Record { offset, text }) = line.filter(|line| line.text.contains(&b'\r')) else { return Ok(()) };
    let parts = || text.split(|&byte| byte == b'\r').take(8);
    // A CR may stand inside quotes, or at a field's end, where `paste` leaves it.
    let could_be_row = |part: &[u8]| {
        memchr::memchr_iter(b'"', part).count().is_multiple_of(2)
            && !matches!(part, [b',' | b';' | b'\t' | b'|' | b' ', ..])
    };
    if !parts().all(could_be_row) || parts().filter(|part| holds_board(part, alphabet, 3, false)).count() < 2
    {
        return Ok(());
    }
    let message = "expected lines that end as the first does, found rows that end in a lone CR";
    Err(sample.fault(offset, message).with_hint("give all lines one ending, as with `tr '\\r' '\\n'`"))
}

/// The formats that other programs keep whole games in, by how their `text` starts.
pub fn game_records(text: &[u8]) -> Option<Unread> {
    let found = match text.trim_ascii_start() {
        [b'(', rest @ ..] if rest.trim_ascii_start().starts_with(b";") => "an SGF file",
        [b'[', b'A'..=b'Z', rest @ ..]
            if rest
                .split(|byte| !byte.is_ascii_alphanumeric())
                .next()
                .is_some_and(|tag| rest[tag.len()..].starts_with(b" \"")) =>
        {
            "a PGN file"
        }
        text if text.starts_with(b"Piskvor") => "a .psq file",
        _ => return None,
    };
    Some((
        found.into(),
        "those are not read; write each game's moves on a line, and pass --input-format moves".into(),
    ))
}

/// Two or three planes of n² zeros and ones, perhaps beside a label or two.
pub fn one_hot_planes(cuts: &[Cut]) -> Option<Unread> {
    let binary = ["0", "1", "true", "false", "True", "False", "TRUE", "FALSE"];
    let run = cuts.iter().filter_map(|cut| cut.steady_run(&binary)).max()?;
    let shapes = (0..=2).flat_map(|labels| [2, 3].map(|planes| (planes, run.saturating_sub(labels))));
    let mut shapes = shapes.filter(|(planes, values)| values % planes == 0);
    let (planes, side) = shapes.find_map(|(planes, values)| Some((planes, side_for(values / planes)?)))?;
    let hint = "those are not read; in Python, pass X's plane minus O's to `xojudge.judge`";
    Some((format!("what looks like {planes} one-hot planes of {side}×{side}"), hint.into()))
}

/// As many cells of one alphabet as make no square.
pub fn rectangle(cuts: &[Cut]) -> Option<Unread> {
    let runs = cuts
        .iter()
        .flat_map(|cut| cut.alphabets().into_iter().filter_map(|alphabet| cut.steady_run(&alphabet)));
    runs.max().filter(|&cells| cells >= 12 && side_for(cells).is_none()).map(not_square)
}

pub fn not_square(cells: usize) -> Unread {
    (format!("{cells} cells, which make no square"), RECTANGLES.into())
}

/// Numbers of the digits 0 to 2 on most lines, of which only the longest have a board's length.
pub fn lost_zeros(words: &Cut) -> Option<Unread> {
    let length = |line: &Vec<String>| {
        line.iter().filter(|word| word.bytes().all(|byte| b"012".contains(&byte))).map(String::len).max()
    };
    let lengths: Vec<_> = words.0.iter().filter_map(length).collect();
    let (shortest, longest) = (*lengths.iter().min()?, *lengths.iter().max()?);
    let is_lost = shortest < longest
        && 2 * lengths.len() >= words.0.len()
        && ((5..9).contains(&longest) || side_for(longest).is_some());
    is_lost.then(|| ("boards of digits in several lengths".into(), LEADING_ZEROS.into()))
}

/// What a JSON record holds in place of one board.
pub fn in_json(record: Field<'_>) -> Option<Unread> {
    let (found, hint) = if !wrappers::board_keys(record).is_empty() {
        ("boards as keys", "those are not read; list the keys, as with `jq 'keys_unsorted[]'`".into())
    } else if wrappers::is_by_columns(record) {
        (
            "a table stored by columns",
            "write a record for each board, as pandas does with orient=\"records\"".into(),
        )
    } else {
        ("records inside a wrapper", wrappers::collection(record, 1, true, 0)?.remedy())
    };
    Some((found.into(), hint))
}

/// What the lines of a file that is not read as JSON show.
pub fn in_lines(text: &[u8]) -> Option<Unread> {
    let lines = || text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let has_object = lines().any(|line| line.starts_with(b"{"));
    let is_arff = lines().any(|line| line.eq_ignore_ascii_case(b"@data"));
    let is_bare_list = |line: &[u8]| {
        !line.contains(&b'"') && line.windows(2).any(|pair| pair == b",[" || pair == b",(" || pair == b"],")
    };
    let (found, hint) = match () {
        () if has_object && is_arff => ("sparse ARFF rows", SPARSE_ARFF),
        () if lines().any(|line| line.starts_with(b"{'")) => {
            ("Python's dictionaries", "write them with `json.dumps`")
        }
        () if has_object => ("JSON below other lines", "remove the lines above it"),
        () if has_backslash_escapes(text) && !is_arff => ("fields with backslash escapes", BACKSLASH_ESCAPES),
        () if lines().any(is_bare_list) && !text.trim_ascii().starts_with(b"[[") => {
            ("a list with no quotes", "a field that holds the separator needs quotes")
        }
        () if memchr::memchr_iter(b'"', text).count() == 1 => {
            ("a quote that never closes", "close it, or remove it")
        }
        () if memchr::memmem::find(text, "\u{feff}".as_bytes()).is_some() => {
            ("a byte-order mark in the middle", "if files were joined, pass them as separate arguments")
        }
        () => return None,
    };
    Some((found.into(), hint.into()))
}

#[cfg(test)]
mod tests {
    use crate::read::infer::tests::{assert_infers, assert_with, numbers};

    #[test]
    fn one_hot_planes_get_no_alphabet_and_no_columns() {
        let row = format!("1,0,0,0,1,0{},-1\n", ",0,0,1".repeat(7));
        assert_infers(&row, "3 one-hot planes of 3×3");
        assert_with(&numbers(), &row, "3 one-hot planes of 3×3");
    }

    #[test]
    fn a_rectangle_is_named_in_a_list_too() {
        assert_infers(
            &format!("{{\"b\":[{}[0,0,1,2,0,0,0]]}}", "[0,0,0,0,0,0,0],".repeat(5)),
            "found 42 cells",
        );
    }

    #[test]
    fn lost_zeros_are_named() {
        assert_infers("board,move\n12000,4\n1,4\n120,3\n100000000,2\n", "leading zeros");
    }

    #[test]
    fn in_lines_names_what_the_text_shows() {
        assert_infers("@attribute a {b,x}\n@data\n{0 x}\n", "sparse ARFF rows");
        assert_infers("{'board': 'XO.......'}\n", "json.dumps");
        assert_infers(&format!("1,\"[{}]\"\n", [r#"\"X\""#; 9].join(",")), "backslash escapes");
        assert_infers("id,board\n1,\"XO.......\n", "a quote that never closes");
    }

    #[test]
    fn a_scaleable_game_under_a_title_is_refused() {
        assert_infers(&format!("My game\n9 3\n{}", "XO.......\n".repeat(9)), "Scaleable header");
    }

    #[test]
    fn lone_crs_below_another_line_end_are_refused() {
        assert_infers("id,board\r\n1,XO.......\r2,XXXOO....\r3,X........\r", "a lone CR");
        assert_infers("board\nXO.......\rXXXOO....\r", "a lone CR");
        assert_infers("XO.......,\"start\rX........\rXO.......\rend\"\n", "--columns 1.");
        assert_infers("XO.......\r,XOX......\n", "expected one place");
    }

    #[test]
    fn game_records_are_named_with_or_without_the_options_for_moves() {
        for (text, name) in [
            ("(;GM[4]SZ[15];B[hh])\n", "SGF"),
            ("[Event \"Open\"]\n\n1. h8 i9\n", "PGN"),
            ("Piskvorky 20x20, 11:11, 0\n10,10,0\n", ".psq"),
        ] {
            assert_infers(text, name);
            crate::read::infer::games::tests::assert_moves("1", text, name);
        }
    }
}
