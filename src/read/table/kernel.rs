//! The fast path: unquoted rows whose 3×3 board has a byte per cell.

use memchr::memchr2;

use super::Layout;
use super::fields::Separator;
use crate::batch::PlaneBoards;
use crate::read::part::Part;
use crate::rules::Cell;
use crate::text::without_line_end;

/// Reads tidy rows from `text[at]` on, and returns where the first other line starts.
pub fn read_rows(layout: &Layout, text: &[u8], mut at: usize, out: &mut Part<PlaneBoards>) -> usize {
    if (layout.side, layout.win_length) != (3, 3) {
        return at;
    }

    while let Some((cells, length)) = read_row(layout, &text[at..]) {
        let record = at..at + without_line_end(&text[at..at + length]).len();
        out.boards.push(&cells.map(Cell::of), 3, out.line, record);
        out.line += 1;
        at += length;
    }
    at
}

/// The canonical cells and the length of the line that `text` starts with.
#[inline(always)]
fn read_row(layout: &Layout, text: &[u8]) -> Option<([u8; 9], usize)> {
    let separator = match layout.separator {
        Separator::Byte(byte) => byte,
        Separator::None => b'\n',
        Separator::Spaces => b' ',
    };
    if b"#%@".contains(text.first()?) {
        return None;
    }
    let mut start = 0;
    for _ in 0..layout.columns.start {
        let length = text[start..]
            .iter()
            .position(|&byte| byte == separator || matches!(byte, b'\n' | b'"' | b'\t'))?;
        let is_in_run = length == 0 && layout.separator == Separator::Spaces;
        if text[start + length] != separator || is_in_run {
            return None;
        }
        start += length + 1;
    }

    let board = text[start..].first_chunk::<20>()?;
    let (cells, length) = if layout.is_one_field() {
        (std::array::from_fn(|cell| layout.alphabet.bytes[usize::from(board[cell])]), 9)
    } else {
        separate_cells(layout, board, separator)?
    };
    if cells.contains(&0) {
        return None;
    }
    let end = start + length;
    match board[length..] {
        [b'\n', ..] => Some((cells, end + 1)),
        [b'\r', b'\n', ..] => Some((cells, end + 2)),
        [next, ..] if next == separator => {
            let line_end = end + memchr2(b'\n', b'"', &text[end..])?;
            let is_tidy = text[line_end] == b'\n' && !may_hold_extra_cell(layout, &text[end + 1..line_end]);
            is_tidy.then_some((cells, line_end + 1))
        }
        _ => None,
    }
}

/// Whether the rest of a row, after its board, starts with what could be a tenth cell.
#[inline(always)]
fn may_hold_extra_cell(layout: &Layout, rest: &[u8]) -> bool {
    // Most labels are words, which are told from the default cells without splitting the row.
    let is_word = matches!(rest, [b'0'..=b'9', ..] | [b'A'..=b'z', b'A'..=b'z' | b'-', ..]);
    layout.usual_width.is_some()
        && !(is_word && layout.alphabet.is_default)
        && (layout.separator.split(without_line_end(rest)).next())
            .is_some_and(|field| layout.could_extend_board(field))
}

/// Nine fields of one byte or none, and their length. A 0 stands for a byte that is no cell.
#[inline(always)]
fn separate_cells(layout: &Layout, board: &[u8; 20], separator: u8) -> Option<([u8; 9], usize)> {
    let cell = |at: usize| layout.alphabet.bytes[usize::from(board[at])];
    if !layout.writes_blanks {
        let is_separated = (0..8).fold(true, |all, gap| all & (board[2 * gap + 1] == separator));
        return is_separated.then(|| (std::array::from_fn(|index| cell(2 * index)), 17));
    }
    let (mut cells, mut at, mut is_separated) = ([0; 9], 0, layout.separator != Separator::Spaces);
    for (index, slot) in cells.iter_mut().enumerate() {
        let is_written = cell(at) != 0;
        *slot = if is_written { cell(at) } else { b' ' };
        at += usize::from(is_written);
        is_separated &= index == 8 || board[at] == separator;
        at += usize::from(index < 8);
    }
    // Whether a row of empty fields is a board is for the forgiving parser to say.
    (is_separated && at > 8).then_some((cells, at))
}
