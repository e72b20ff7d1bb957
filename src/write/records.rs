//! Games as JSON Lines or CSV. The output is several times the input, so its pieces are made once, and
//! then copied at a fixed width.

use std::sync::OnceLock;

use super::fields::{Additions, FieldStyle, Title};
use super::pen::{DIGITS, Pen};
use crate::batch::{Batch, Cells, Store, View};
use crate::output::{Buffer, Padded};
use crate::rules::complete::{self, BOARDS, FullBoard, count_lines};
use crate::rules::{Cell, Path, Variant};
use crate::text;

/// `added` are the titles from the verdict's on.
pub fn csv_header(added: &[Title]) -> String {
    let added: Vec<_> = added.iter().map(|title| title.name).collect();
    format!("file,line,game,n,g,board,{}\n", added.join(","))
}

/// Writes the records of one file.
pub struct Records {
    /// Everything up to the line number, and zeros up to a multiple of 32 bytes.
    start: Vec<[u8; 32]>,
    start_length: usize,
    is_json: bool,
    /// For each Complete board, everything after the game's number.
    full_boards: OnceLock<Vec<Padded<96>>>,
}

impl Records {
    pub fn json(file: &str) -> Self {
        Self::new(format!(r#"{{"file":{},"line":"#, text::json_string(file)), true)
    }

    pub fn csv(file: &str) -> Self {
        Self::new(text::csv_file_name(file) + ",", false)
    }

    fn new(start: String, is_json: bool) -> Self {
        let (start_length, padded) = (start.len(), [start.as_bytes(), &[0; 31]].concat());
        Self { start: padded.as_chunks().0.to_vec(), start_length, is_json, full_boards: OnceLock::new() }
    }

    pub fn style(&self) -> FieldStyle {
        if self.is_json { FieldStyle::Json } else { FieldStyle::CSV }
    }

    /// Writes from game `from` on, until `out` holds about `limit` bytes, and returns the first game left.
    pub fn write(
        &self,
        batch: &Batch<'_>,
        from: usize,
        (lines, facts): (&[u64], &mut Option<Additions<'_>>),
        out: &mut Buffer,
        limit: usize,
    ) -> usize {
        if self.is_json {
            self.write_as::<true>(batch, from, (lines, facts), out, limit)
        } else {
            self.write_as::<false>(batch, from, (lines, facts), out, limit)
        }
    }

    fn write_as<const JSON: bool>(
        &self,
        batch: &Batch<'_>,
        from: usize,
        (lines, facts): (&[u64], &mut Option<Additions<'_>>),
        out: &mut Buffer,
        limit: usize,
    ) -> usize {
        let (mut next, mut line, mut game) = (from, Decimal::default(), Decimal::default());
        while next < batch.len && (out.len() < limit || next == from) {
            let view = batch.valid_view(next);
            let side = view.map_or(0, |view| view.cells.side());
            let mut pen = Pen { spare: out.spare(self.start_length + side * side + 320), at: 0 };
            pen.spare.as_chunks_mut().0.iter_mut().zip(&self.start).for_each(|(slot, piece)| *slot = *piece);
            pen.at = self.start_length;
            line.write(lines[next], &mut pen);
            pen.text(if JSON { r#","game":"# } else { "," });
            game.write(batch.first_game + next as u64, &mut pen);
            match view {
                Some(View { cells: Cells::Full(board), .. }) => {
                    pen.padded(
                        &self.full_boards.get_or_init(|| full_boards::<JSON>(batch))[usize::from(board)],
                    );
                }
                Some(view) => pen.game::<JSON>(view, if JSON { batch.path(next) } else { None }),
                None => pen.text(if JSON { r#","verdict":"invalid""# } else { ",,,,invalid" }),
            }
            let length = pen.at;
            out.advance(length);
            facts.iter_mut().for_each(|facts| facts.write(next, out));
            out.push(if JSON { "}\n" } else { "\n" });
            next += 1;
        }
        next
    }
}

fn full_boards<const JSON: bool>(batch: &Batch<'_>) -> Vec<Padded<96>> {
    let Store::Full(_, rules) = batch.store else { return Vec::new() };
    let rest = |board: FullBoard| {
        let mut pen = Pen { spare: &mut [0; 320], at: 0 };
        pen.game::<JSON>(
            View {
                cells: Cells::Full(board),
                variant: Variant::TIC_TAC_TOE,
                verdict: complete::verdict(board, rules),
            },
            None,
        );
        Padded::EMPTY.and(&pen.spare[..pen.at])
    };
    (0..BOARDS as FullBoard).map(rest).collect()
}

/// Writes rising numbers. Only their last three digits change often, and those come from a table.
struct Decimal {
    thousands: u64,
    text: Padded<24>,
}

impl Default for Decimal {
    fn default() -> Self {
        Self { thousands: 0, text: Padded::EMPTY }
    }
}

impl Decimal {
    #[inline(always)]
    fn write(&mut self, number: u64, pen: &mut Pen<'_>) {
        if number < 1000 {
            return pen.small_number(number as usize);
        } else if number / 1000 != self.thousands {
            self.thousands = number / 1000;
            self.text = Padded::EMPTY.and(itoa::Buffer::new().format(self.thousands).as_bytes());
        }
        pen.padded(&self.text);
        pen.put(DIGITS[(number % 1000) as usize], 3);
    }
}

impl Pen<'_> {
    /// A valid game's fields from `n` on.
    #[inline(always)]
    fn game<const JSON: bool>(&mut self, view: View<'_>, path: Option<Path>) {
        self.text(if JSON { r#","n":"# } else { "," });
        self.small_number(view.cells.side());
        self.text(if JSON { r#","g":"# } else { "," });
        self.small_number(view.variant.win_length());
        self.text(if JSON { r#","board":""# } else { "," });
        self.cells(view.cells);
        self.text(if JSON { r#"","verdict":""# } else { "," });
        self.verdict(view.verdict);
        match (view.cells, path) {
            _ if !JSON => {}
            (Cells::Full(board), _) => {
                let (x_lines, o_lines) = count_lines(board);
                self.text(&format!(r#"","x_lines":{x_lines},"o_lines":{o_lines}"#));
            }
            (_, Some(path)) => {
                self.text(r#"","path":{"row":"#);
                self.small_number(path.row + 1);
                self.text(r#","column":"#);
                self.small_number(path.column + 1);
                self.text(r#","direction":""#);
                self.direction(path.direction);
                self.text(r#""}"#);
            }
            (_, None) => self.text(r#"","path":null"#),
        }
    }

    /// The cells in reading order, with `.` for an empty one.
    #[inline(always)]
    fn cells(&mut self, board: Cells<'_>) {
        let (side, cells) = (board.side(), &mut self.spare[self.at..]);
        let dotted = |cell: u8| if cell == Cell::Empty as u8 { b'.' } else { cell };
        match board {
            // Twelve rows are copied whatever the side, since a loop of its length would mispredict.
            Cells::Rows(rows) if side <= 12 && !rows.is_stripped && rows.text.len() >= 160 => {
                for row in 0..12 {
                    let text: &[u8; 16] =
                        rows.text[row * (side + 1)..].first_chunk().expect("the text is long enough");
                    cells[row * side..][..16].copy_from_slice(&text.map(dotted));
                }
            }
            Cells::Rows(rows) => {
                for (cells, row) in cells.chunks_exact_mut(side).zip(rows.iter()) {
                    let (written, stripped) = cells.split_at_mut(row.len());
                    written.iter_mut().zip(row).for_each(|(slot, &cell)| *slot = dotted(cell));
                    stripped.fill(b'.');
                }
            }
            Cells::Planes(planes) => {
                // This gives each bit a byte of its own.
                let spread = |bits: u8| {
                    (((u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201)
                        + 0x7f7f_7f7f_7f7f_7f7f)
                        >> 7
                        & 0x0101_0101_0101_0101
                };
                for ((cells, &xs), &os) in cells.as_chunks_mut().0.iter_mut().zip(planes.xs).zip(planes.os) {
                    let dots = u64::from_le_bytes([b'.'; 8]);
                    *cells =
                        (dots + spread(xs) * u64::from(b'X' - b'.') + spread(os) * u64::from(b'O' - b'.'))
                            .to_le_bytes();
                }
            }
            Cells::Moves(moves) => {
                cells[..side * side].fill(b'.');
                moves.iter().for_each(|(cell, player)| cells[cell] = player.cell() as u8);
            }
            Cells::Full(board) => (0..9).for_each(|at| cells[at] = b"OX"[usize::from(board >> at & 1)]),
        }
        self.at += side * side;
    }
}

pub fn write_cells(board: Cells<'_>, out: &mut Buffer) {
    let size = board.side().pow(2);
    Pen { spare: out.spare(size + 160), at: 0 }.cells(board);
    out.advance(size);
}
