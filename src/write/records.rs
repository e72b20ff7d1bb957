//! Games as JSON Lines or CSV.

use super::facts::{Facts, Style};
use crate::batch::{Batch, Cells, View};
use crate::output::Buffer;
use crate::rules::complete::count_lines;
use crate::rules::{Cell, Path};
use crate::text;

pub fn csv_header(with_facts: bool) -> String {
    let facts: String =
        Facts::TITLES.iter().filter(|_| with_facts).map(|title| format!(",{title}")).collect();
    format!("file,line,game,n,g,board,verdict{facts}\n")
}

/// Writes the records of one file.
pub struct Records<'a> {
    /// Everything up to the line number.
    start: String,
    is_json: bool,
    facts: Option<&'a Facts>,
}

impl<'a> Records<'a> {
    pub fn json(file: &str, facts: Option<&'a Facts>) -> Self {
        Self { start: format!(r#"{{"file":{},"line":"#, text::json_string(file)), is_json: true, facts }
    }

    pub fn csv(file: &str, facts: Option<&'a Facts>) -> Self {
        Self { start: text::csv_file_name(file) + ",", is_json: false, facts }
    }

    /// Writes from game `from` on, until `out` holds about `limit` bytes, and returns the first game left.
    pub fn write(
        &self,
        batch: &Batch<'_>,
        from: usize,
        lines: &[u64],
        out: &mut Buffer,
        limit: usize,
    ) -> usize {
        let mut next = from;
        while next < batch.len && (out.len() < limit || next == from) {
            self.write_one(batch, next, lines[next], out);
            next += 1;
        }
        next
    }

    fn write_one(&self, batch: &Batch<'_>, index: usize, line: u64, out: &mut Buffer) {
        out.push(&self.start);
        out.push_number(line);
        out.push(if self.is_json { r#","game":"# } else { "," });
        out.push_number(batch.first_game + index as u64);
        match (batch.valid_view(index), self.is_json) {
            (Some(view), true) => write_json(view, batch.path(index), out),
            (Some(view), false) => write_board(view, [","; 4], out),
            (None, true) => out.push(r#","verdict":"invalid""#),
            (None, false) => out.push(",,,,invalid"),
        }
        if let Some(facts) = self.facts {
            facts.write(batch.view(index), if self.is_json { Style::Json } else { Style::CSV }, out);
        }
        out.push(if self.is_json { "}\n" } else { "\n" });
    }
}

fn write_json(view: View<'_>, path: Option<Path>, out: &mut Buffer) {
    write_board(view, [r#","n":"#, r#","g":"#, r#","board":""#, r#"","verdict":""#], out);
    if let Cells::Full(board) = view.cells {
        let (x_lines, o_lines) = count_lines(board);
        out.push(r#"","x_lines":"#);
        out.push([b'0' + x_lines]);
        out.push(r#","o_lines":"#);
        out.push([b'0' + o_lines]);
    } else if let Some(path) = path {
        out.push(r#"","path":{"row":"#);
        out.push_number(path.row as u64 + 1);
        out.push(r#","column":"#);
        out.push_number(path.column as u64 + 1);
        out.push(r#","direction":""#);
        out.push(path.direction.name());
        out.push(r#""}"#);
    } else {
        out.push(r#"","path":null"#);
    }
}

/// Writes a valid game's `n`, `g`, cells and verdict, each after its label.
#[inline(always)]
fn write_board(view: View<'_>, labels: [&str; 4], out: &mut Buffer) {
    let side = view.cells.side();
    out.push(labels[0]);
    out.push_number(side as u64);
    out.push(labels[1]);
    out.push_number(view.win_length as u64);
    out.push(labels[2]);
    write_cells(view.cells, out);
    out.push(labels[3]);
    out.push(view.verdict.name());
}

/// The cells in reading order, with `.` for an empty one.
#[inline(always)]
pub fn write_cells(board: Cells<'_>, out: &mut Buffer) {
    let side = board.side();
    let dotted = |cell: u8| if cell == Cell::Empty as u8 { b'.' } else { cell };
    let cells = out.spare(side * side);
    match board {
        Cells::Full(board) => {
            cells.iter_mut().enumerate().for_each(|(at, cell)| *cell = b"OX"[usize::from(board >> at & 1)]);
        }
        Cells::Rows(rows) => {
            for (cells, row) in cells.chunks_exact_mut(side).zip(rows.iter()) {
                let (written, stripped) = cells.split_at_mut(row.len());
                written.iter_mut().zip(row).for_each(|(slot, &cell)| *slot = dotted(cell));
                stripped.fill(b'.');
            }
        }
        Cells::Planes(planes) => {
            cells.iter_mut().enumerate().for_each(|(at, cell)| *cell = dotted(planes.cell(at) as u8));
        }
    }
    out.advance(side * side);
}
