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
        return reader.census.marks > 0 || !needs_mark && reader.census.written == size;
    } else if text.starts_with(b"[") {
        *reader = BoardReader::new(alphabet, side);
        reader.read_field(field, quoting, false);
        return 2 * (reader.census.written + reader.census.blank) > size;
    }
    // A date is most of a board of digits, and `toolbox` most of one of letters.
    let (marks, cells) = likeness(field.trimmed().characters(), alphabet);
    let is_other_letter =
        |byte: &&u8| byte.is_ascii_alphabetic() && !alphabet.traits(&[**byte]).is(Traits::WRITTEN);
    let letters = text.iter().filter(is_other_letter).count();
    marks > 0
        && 2 * cells > 2 * letters + characters(text).max(size)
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
        assert!(!holds(Some(["1", "2", "0"]), "Exported 2021-01-20", false));
    }

    #[test]
    fn a_comment_needs_a_mark() {
        assert!(!holds(None, " --------- results - - - - -", true) && holds(None, " X--------", true));
    }
}
