//! Games as lists of moves, and as a row for each of their positions.

use super::pen::{DIGITS, Pen};
use crate::batch::Moves;
use crate::output::{Buffer, Padded};
use crate::rules::{Player, Verdict};

pub const POSITIONS_HEADER: &str = "game,ply,board,player,move,result\n";

/// Each number below 1000 with a comma after it, and in the highest byte their length. A word is read in one step,
/// where an array of bytes would be read in pieces.
static ITEMS: [u64; 1000] = {
    let (mut items, mut number) = ([0; 1000], 0);
    while number < items.len() {
        let [hundreds, tens, ones, digits] = DIGITS[number];
        let text = u32::from_le_bytes([hundreds, tens, ones, b',']) >> (8 * (3 - digits));
        items[number] = text as u64 | (digits as u64 + 1) << 56;
        number += 1;
    }
    items
};

/// `{"moves":[4,0,8],"result":"not-over"}`, for a game of at least one move.
#[inline]
pub fn write_game(moves: &[u32], verdict: Verdict, out: &mut Buffer) {
    let mut pen = Pen { spare: out.spare(8 * moves.len() + 64), at: 0 };
    pen.text(r#"{"moves":["#);
    for &cell in moves {
        match ITEMS.get(cell as usize) {
            Some(&item) => pen.put(item.to_le_bytes(), (item >> 56) as usize),
            None => [itoa::Buffer::new().format(cell), ","].into_iter().for_each(|text| pen.text(text)),
        }
    }
    pen.at -= 1;
    pen.text(r#"],"result":""#);
    pen.verdict(verdict);
    pen.text("\"}\n");
    let length = pen.at;
    out.advance(length);
}

/// Writes a row for the position before each move, and for the last if the game is over. `make_room` is called
/// after each, since one game on a large board can have gigabytes of them. `board` only saves an allocation.
pub fn write_positions<const JSON: bool, E>(
    (number, moves, result): (u64, Moves<'_>, Verdict),
    board: &mut Vec<u8>,
    out: &mut Buffer,
    make_room: &mut impl FnMut(&mut Buffer) -> Result<(), E>,
) -> Result<(), E> {
    let start = Padded::<48>::EMPTY
        .and(if JSON { br#"{"game":"# } else { b"" })
        .and(itoa::Buffer::new().format(number).as_bytes())
        .and(if JSON { br#","ply":"# } else { b"," });
    board.clear();
    board.resize(moves.side * moves.side, b'.');
    let end = (result != Verdict::NotOver).then_some(None);
    for (ply, next) in moves.iter().map(Some).chain(end).enumerate() {
        let mut pen = Pen { spare: out.spare(board.len() + 160), at: 0 };
        pen.padded(&start);
        pen.small_number(ply);
        pen.text(if JSON { r#","board":""# } else { "," });
        pen.bytes(board);
        pen.next_move::<JSON>(next);
        pen.verdict(result);
        pen.text(if JSON { "\"}\n" } else { "\n" });
        let length = pen.at;
        out.advance(length);
        make_room(out)?;
        next.into_iter().for_each(|(cell, player)| board[cell] = player.cell() as u8);
    }
    Ok(())
}

impl Pen<'_> {
    /// All that stands between a position's board and its result.
    #[inline(always)]
    fn next_move<const JSON: bool>(&mut self, next: Option<(usize, Player)>) {
        let Some((cell, player)) = next else {
            return self.text(if JSON { r#"","player":null,"move":null,"result":""# } else { ",,," });
        };
        self.text(if JSON { r#"","player":""# } else { "," });
        self.put([player.name().as_bytes()[0]], 1);
        self.text(if JSON { r#"","move":"# } else { "," });
        self.small_number(cell);
        self.text(if JSON { r#","result":""# } else { "," });
    }
}
