//! Fast paths against the plain judges. Raw bytes seldom make the long runs of clean games that a
//! fast path needs, so the bytes are a recipe: runs of games, and then a few edits to their text.

#![no_main]

mod compare;

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use xojudge::{InputFormat, Separator};

/// Adds games to a text, up to about so many bytes, and says how many.
type WriteRun = fn(&mut Unstructured<'_>, &mut String, usize) -> Result<usize>;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // Most texts are just long enough for some fast path, and a few span its chunks.
    let rare = [(256, 12 << 10), (8, 1500)].into_iter().find(|&(odds, _)| compare::is_rare(data, odds));
    _ = follow(Unstructured::new(data), rare.map_or(300, |(_, enough)| enough));
});

fn follow(mut recipe: Unstructured<'_>, enough: usize) -> Result<()> {
    let (mut options, kernel) = (compare::options(recipe.arbitrary()?), recipe.arbitrary()?);
    let largest_block = *recipe.choose(&[64, 1000, 30_000, 30_000])?;
    let block_size = recipe.int_in_range(largest_block / 64..=largest_block)?;
    let edits = (0..recipe.int_in_range(0..=3)?).map(|_| recipe.arbitrary()).collect::<Result<Vec<_>>>()?;
    // The format and the separator are named, since inferring them is for the other target, and would take most of the time.
    let (write_run, format): (WriteRun, _) = *recipe.choose(&[
        (complete as _, None),
        (scaleable as _, None),
        (table as _, Some(InputFormat::Table)),
        (table as _, Some(InputFormat::Table)),
        (json as _, Some(InputFormat::Json)),
        (grid as _, Some(InputFormat::Grid)),
    ])?;
    options.input_format = format;
    // A puzzle's runs may differ. A dataset's second run must be long enough to be learnt from, and the first must outvote it.
    let runs =
        if format.is_none() { usize::MAX } else { 1 + usize::from(enough > 1000 && recipe.arbitrary()?) };

    let (mut text, mut games) = (String::new(), 0);
    for run in 0..runs {
        if recipe.is_empty() || text.len() >= enough / 2 && format.is_none() {
            break;
        }
        games += write_run(&mut recipe, &mut text, if run == 0 && runs == 2 { 2 * enough } else { enough })?;
    }
    if format == Some(InputFormat::Table) {
        let separator = b"|\t, ".iter().find(|byte| text.as_bytes().contains(byte));
        options.separator =
            separator.map(|&byte| if byte == b' ' { Separator::Spaces } else { Separator::Byte(byte) });
    }
    if text.contains("-1") {
        options.symbols = Some(["1", "-1", "0"].map(String::from));
    } else if text.starts_with(['0', '1']) && !text.contains([' ', 'X', 'O', 'b']) {
        options.no_count = games % 3 == 0;
        if !options.no_count {
            text.insert_str(0, &format!("{games}\n"));
        }
    }
    let mut input = text.into_bytes();
    edits.into_iter().for_each(|edit| apply(edit, &mut input));
    compare::assert_same_as_plain(&input, &options, kernel, block_size);
    Ok(())
}

fn apply((place, kind, byte): (u16, u8, u8), input: &mut Vec<u8>) {
    let Some(at) = usize::from(place).checked_rem(input.len()) else { return };
    match kind % 4 {
        0 => input.insert(at, byte),
        1 => _ = input.remove(at),
        2 => input[at] = byte,
        _ => input.truncate(at),
    }
}

/// An endless supply of cells from `alphabet`, so that a short recipe makes a long text.
fn cells(recipe: &mut Unstructured<'_>, alphabet: &'static str) -> Result<impl FnMut() -> char + use<>> {
    let mut state = u64::from(recipe.arbitrary::<u16>()?);
    Ok(move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        char::from(alphabet.as_bytes()[(state >> 33) as usize % alphabet.len()])
    })
}

fn complete(recipe: &mut Unstructured<'_>, text: &mut String, enough: usize) -> Result<usize> {
    let games = recipe.int_in_range(1..=enough / 16)?;
    let word = *recipe.choose(&[1, 1, 3, 9])?;
    let gap = *recipe.choose(&["\n", "\n", "\r\n", "\t", ",", ";\n\n"])?;
    let alphabet = *recipe.choose(&["01", "01", "01xo"])?;
    let mut cell = cells(recipe, alphabet)?;
    for _ in 0..games * 9 / word {
        text.extend((0..word).map(|_| cell()));
        text.push_str(gap);
    }
    Ok(games)
}

fn scaleable(recipe: &mut Unstructured<'_>, text: &mut String, enough: usize) -> Result<usize> {
    let largest = *recipe.choose(&[3, 8, 16, enough.isqrt().min(70)])?;
    let side = recipe.int_in_range(2..=largest)?;
    let win_length = recipe.int_in_range(2..=side)?;
    let games = recipe.int_in_range(1..=1 + enough / (side * side + 8))?;
    let end = *recipe.choose(&["\n", "\n", "\n", "\r\n"])?;
    let is_stripped = recipe.ratio(1, 6)?;
    let alphabet = *recipe.choose(&["XO ", "XO", "X ", "O   ", "XXXXXXXO", "OOOOOOOOOOOOOOO ", "xo._"])?;
    let mut cell = cells(recipe, alphabet)?;
    for _ in 0..games {
        *text += &format!("{side} {win_length}{end}");
        for _ in 0..side {
            let row: String = (0..side).map(|_| cell()).collect();
            *text += if is_stripped { row.trim_end() } else { &row };
            *text += end;
        }
    }
    Ok(games)
}

/// The cells of some boards, each board with `gap` between them.
fn boards(recipe: &mut Unstructured<'_>, gap: &str, quote: &str, enough: usize) -> Result<Vec<String>> {
    let games = (enough / (16 + 9 * (gap.len() + 2 * quote.len())))
        .saturating_sub(recipe.int_in_range(0..=8)?)
        .max(1);
    let alphabet = *recipe.choose(&[
        ["x", "o", "b"],
        ["X", "O", "."],
        ["x", "o", ""],
        ["X", "O", " "],
        ["1", "-1", "0"],
        [" 1", "-1", " 0"],
    ])?;
    let shares = *recipe.choose(&["012", "0122222"])?;
    let mut cell = cells(recipe, shares)?;
    let mut spelled = || format!("{quote}{}{quote}", alphabet[cell() as usize - '0' as usize]);
    Ok((0..games).map(|_| [(); 9].map(|()| spelled()).join(gap)).collect())
}

fn table(recipe: &mut Unstructured<'_>, text: &mut String, enough: usize) -> Result<usize> {
    let (opening, gap, quote, closing) = *recipe.choose(&[
        ("", ",", "", ""),
        ("", "", "", ""),
        ("", "\t", "", ""),
        ("", " ", "", ""),
        ("", ",", "\"", ""),
        ("\"", "\n", "", "\""),
        ("| ", " | ", "", " |"),
        ("\"[", ", ", "'", "]\""),
    ])?;
    let start = *recipe.choose(&["", "", "7,", "\"a\nb\","])?;
    let end =
        *recipe.choose(&["\n", "\r\n", ",4\n", "\n\n", "   7\n", ",positive\n", ",\"a,b\"\n", ",'a,b'\n"])?;
    if text.is_empty() && gap == "," {
        *text += *recipe.choose(&["", "", "c1,c0,c2,c3,c4,c5,c6,c7,c8\n", "@attribute a string\n@data\n"])?;
    }
    let boards = boards(recipe, gap, quote, enough)?;
    text.extend(boards.iter().map(|board| format!("{start}{opening}{board}{closing}{end}")));
    Ok(boards.len())
}

fn json(recipe: &mut Unstructured<'_>, text: &mut String, enough: usize) -> Result<usize> {
    let (opening, gap, quote, closing) = *recipe.choose(&[
        ("[", ",", "\"", "]"),
        ("[", ", ", "", "]"),
        ("\"", "", "", "\""),
        ("\"", "\\n", "", "\""),
        ("\" ", "/", "", "\""),
    ])?;
    let (before, after) = *recipe.choose(&[
        ("", ""),
        ("{\"a\":", "}"),
        ("{\"a\":", ",\"p\":[0.25, -1e-05, 10],\"q\":\"é\\u00e9\"}"),
        ("{\"n\":-0.5,\"v\":NaN,\"a\":{\"b\":", "},\"c\":[\"\\\"},{\"]}"),
    ])?;
    let (start, between, end) =
        *recipe.choose(&[("", "\n", "\n"), ("[", ",", "]"), ("[\n ", ",\n ", "\n]\n")])?;
    let records: Vec<_> = boards(recipe, gap, quote, enough)?
        .iter()
        .map(|board| format!("{before}{opening}{board}{closing}{after}"))
        .collect();
    *text += &format!("{start}{}{end}", records.join(between));
    Ok(records.len())
}

fn grid(recipe: &mut Unstructured<'_>, text: &mut String, enough: usize) -> Result<usize> {
    let (gap, rule, end) = *recipe.choose(&[
        ("", "\n", "\n"),
        ("", "\r\n", "\r\n\r\n"),
        ("", "\n", "\n\n"),
        ("", "\n", "\n=+=\n"),
        (",", "\n", "\n\n"),
        (" ", "\n", "\n\n"),
        ("|", "\n-+-+-\n", "\n\n"),
    ])?;
    let boards = boards(recipe, "/", "", enough)?;
    for board in &boards {
        let cells: Vec<_> = board.split('/').collect();
        *text += &(cells.chunks(3).map(|row| row.join(gap)).collect::<Vec<_>>().join(rule) + end);
    }
    Ok(boards.len())
}
