//! Whether a line that is no game could have been meant as one, so that it is not passed over in silence.

use super::alphabet::{Alphabet, Traits};
use super::board::BoardReader;
use super::fields::SEPARATORS;
use super::forms::{Field, Quoting};
use super::reading::Dialect;
use crate::options::Separator;
use crate::text::characters;

/// Whether `line` holds a board of any size, or most of one of `side`, under any separator. A comment
/// `needs_mark`, since it may be drawn with dashes or dots.
pub fn holds_board(line: &[u8], alphabet: &Alphabet, side: usize, needs_mark: bool) -> bool {
    if needs_mark && !has_stretch_of_cells(line, alphabet) {
        return false;
    }
    let mut reader = BoardReader::new(alphabet, side);
    let occurs = |separator: &Separator| !matches!(separator, Separator::Byte(byte) if !line.contains(byte));
    SEPARATORS.into_iter().chain([Separator::Byte(b':')]).filter(occurs).any(|separator| {
        let fields = || Dialect::csv(separator).split(line);
        let traits: Vec<_> = fields().map(|(field, _)| alphabet.traits(field.text)).collect();
        let has_mark = |cells: &[Traits]| cells.iter().any(|cell| cell.is(Traits::MARK));
        traits.split(|field| !field.is(alphabet.cells)).any(|run| run.len() >= 9 && has_mark(run))
            || is_mostly_cells(&traits, side * side) && (!needs_mark || has_mark(&traits))
            || fields()
                .any(|(field, quoting)| is_most_of_board(&mut reader, side, field, quoting, needs_mark))
    })
}

/// A quick test that spares most prose the search for a board. Cut at the letters and digits that no cell has,
/// a board keeps a piece of four cells even with a typo (`X...q...O`), or of a mark and three other bytes (`x,,,`).
pub fn has_stretch_of_cells(line: &[u8], alphabet: &Alphabet) -> bool {
    let spells = |byte: u8, cells| alphabet.cells_spelled_with(byte).is(cells);
    let count = |stretch: &[u8], cells| stretch.iter().filter(|&&byte| spells(byte, cells)).count();
    // A zero may belong to `1.0`.
    line.split(|&byte| byte.is_ascii_alphanumeric() && byte != b'0' && !spells(byte, Traits::WRITTEN))
        .filter(|stretch| stretch.len() >= 4)
        .any(|stretch| count(stretch, Traits::MARK) > 0 || count(stretch, Traits::WRITTEN) >= 4)
}

/// Whether more than half of some `size` neighbouring fields are written cells.
fn is_mostly_cells(fields: &[Traits], size: usize) -> bool {
    let (count, mut written) = (|at: usize| usize::from(fields[at].is(Traits::WRITTEN)), 0);
    (0..fields.len()).any(|at| {
        written = written + count(at) - at.checked_sub(size).map_or(0, count);
        2 * written > size
    })
}

fn is_most_of_board(
    reader: &mut BoardReader<'_>,
    side: usize,
    field: Field<'_>,
    quoting: Quoting,
    needs_mark: bool,
) -> bool {
    let (size, alphabet, text) = (side * side, reader.alphabet, field.trimmed().text);
    if 2 * field.text.len() <= size.min(9) {
        return false;
    } else if reader.measure(field, quoting) {
        return reader.seen.is(Traits::MARK) || !needs_mark && reader.census().written == size;
    } else if text.starts_with(b"[") {
        *reader = BoardReader::new(alphabet, side);
        reader.read_field(field, quoting, false);
        let census = reader.census();
        return 2 * (census.written + census.blank) > size;
    }
    // A date is most of a board of digits; `toolbox` and the titles `x_0,x_1,…` are most of one of letters.
    let (marks, cells) = likeness(field.trimmed().characters(), alphabet);
    let is_other_letter =
        |byte: &&u8| byte.is_ascii_alphabetic() && !alphabet.traits(&[**byte]).is(Traits::WRITTEN);
    let letters = text.iter().filter(is_other_letter).count();
    let numbers = text.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty()).count();
    marks > 0
        && 2 * cells > 2 * (letters + numbers.saturating_sub(1)) + characters(text).max(size)
        && !alphabet.traits(b"1").is(Traits::WRITTEN)
}

/// The marks among some characters, and the cells. A board spells its empty cells in one way, so only the
/// commonest spelling counts: `next_move` has four cells, not five.
pub fn likeness<'a>(characters: impl Iterator<Item = Field<'a>>, alphabet: &Alphabet) -> (usize, usize) {
    let (mut marks, mut empties) = (0, [0_u32; 256]);
    for character in characters {
        let traits = alphabet.traits(character.text);
        marks += usize::from(traits.is(Traits::MARK));
        empties[usize::from(character.text[0])] += u32::from(traits.is(Traits::EMPTY));
    }
    (marks, marks + empties.into_iter().max().unwrap_or(0) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(symbols: Option<[&str; 3]>, line: &str, needs_mark: bool) -> bool {
        let alphabet = Alphabet::new(symbols.map(|symbols| symbols.map(String::from)).as_ref()).unwrap();
        holds_board(line.as_bytes(), &alphabet, 3, needs_mark)
    }

    #[test]
    fn holds_board_under_any_separator_and_of_any_size() {
        for line in [
            "7;XXXOO....",
            "a\t.........",
            "x,,,,o,,,,",
            "1|xxx/oo./...",
            "XO..............",
            r#"{"b":"XO......."}"#,
        ] {
            assert!(holds(None, line, false), "{line}");
        }
    }

    #[test]
    fn is_mostly_cells_allows_typos_and_a_cut() {
        assert!(holds(None, "x;o;?;?;b;b;b;?;?", false) && holds(None, "7 x o b b b", false));
        assert!(!holds(None, "a,b,c,d,e,f,g,h,i,x,y", false));
    }

    #[test]
    fn is_most_of_board_but_no_word_or_date() {
        assert!(holds(None, "al,XX?OO....", false) && holds(None, "1;\"['X','O','.','.','.','?']\"", false));
        for line in
            ["toolbox", "id,best_move,next_move,board_before", "Source: ../../xo.csv", "Loading........."]
        {
            assert!(!holds(None, line, false), "{line}");
        }
        for titles in ["x_0,x_1,x_2,x_3,x_4,x_5,x_6,x_7,x_8", "X,X.1,X.2,X.3,X.4,X.5,X.6,X.7,X.8"] {
            assert!(!holds(None, titles, false), "{titles}");
        }
        assert!(!holds(Some(["1", "2", "0"]), "Exported 2021-01-20", false));
    }

    #[test]
    fn a_comment_needs_a_mark() {
        assert!(!holds(None, " --------- results - - - - -", true) && holds(None, " X--------", true));
    }

    #[test]
    fn has_stretch_of_cells_in_every_spelling_of_a_board() {
        for comment in [
            "x,,,,,,,,",
            "X        ",
            "XOq......",
            "\"[None, 'X', None, None, None, None, None, None, None]\"",
        ] {
            assert!(holds(None, comment, true), "{comment}");
        }
        assert!(holds(Some(["1", "2", "3"]), &"1.0 ".repeat(9), true));
        assert!(holds(Some(["cross", "nought", "free"]), &"cross,".repeat(9), true));
        assert!(!has_stretch_of_cells(b" game 12, played to the end", &Alphabet::new(None).unwrap()));
    }
}
