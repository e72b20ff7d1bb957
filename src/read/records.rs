//! Games as JSON Lines or CSV.

use super::Batch;
use super::batch::View;
use crate::output::Buffer;
use crate::rules::complete::count_lines;
use crate::text;

pub const CSV_HEADER: &str = "file,line,game,n,g,board,verdict\n";

/// Writes the records of one file.
pub struct Records {
    /// Everything up to the line number.
    start: String,
    is_json: bool,
}

impl Records {
    pub fn json(file: &str) -> Self {
        Self { start: format!(r#"{{"file":{},"line":"#, text::json_string(file)), is_json: true }
    }

    pub fn csv(file: &str) -> Self {
        // A spreadsheet would take these starts for a formula, and a CI runner `::` for a command.
        let is_risky =
            file.trim_start().starts_with(['=', '+', '-', '@', ':']) || file.starts_with(['\t', '\r']);
        let mut name = text::printable(file.as_bytes(), usize::MAX);
        if is_risky {
            name.insert_str(0, "./");
        }
        if name.contains([',', ';', '"']) {
            name = format!("\"{}\"", name.replace('"', "\"\""));
        }
        Self { start: name + ",", is_json: false }
    }

    pub fn write(&self, batch: &Batch<'_>, index: usize, line: u64, out: &mut Buffer) {
        let (game, view) = (batch.first_game + index as u64, batch.view(index));
        out.push(&self.start);
        out.push_number(line);
        if self.is_json { write_json(game, &view, out) } else { write_csv(game, &view, out) }
    }
}

fn write_json(game: u64, view: &View<'_>, out: &mut Buffer) {
    out.push(r#","game":"#);
    out.push_number(game);
    write_board(view, [r#","n":"#, r#","g":"#, r#","board":""#, r#"","verdict":""#], out);
    match *view {
        View::Invalid => out.push(r#","verdict":"invalid""#),
        View::Complete(board, _) => {
            let (x_lines, o_lines) = count_lines(board);
            out.push(r#"","x_lines":"#);
            out.push([b'0' + x_lines]);
            out.push(r#","o_lines":"#);
            out.push([b'0' + o_lines]);
        }
        View::Scaleable { outcome, .. } => match outcome.path {
            None => out.push(r#"","path":null"#),
            Some(path) => {
                out.push(r#"","path":{"row":"#);
                out.push_number(path.row as u64 + 1);
                out.push(r#","column":"#);
                out.push_number(path.column as u64 + 1);
                out.push(r#","direction":""#);
                out.push(path.direction.name());
                out.push(r#""}"#);
            }
        },
    }
    out.push("}\n");
}

fn write_csv(game: u64, view: &View<'_>, out: &mut Buffer) {
    out.push(",");
    out.push_number(game);
    write_board(view, [","; 4], out);
    if matches!(view, View::Invalid) {
        out.push(",,,,invalid");
    }
    out.push("\n");
}

/// Writes a valid game's `n`, `g`, cells and verdict, each after its label.
#[inline(always)]
fn write_board(view: &View<'_>, labels: [&str; 4], out: &mut Buffer) {
    let (side, win_length, verdict) = match *view {
        View::Invalid => return,
        View::Complete(_, verdict) => (3, 3, verdict),
        View::Scaleable { rows, win_length, outcome } => (rows.side, win_length, outcome.verdict),
    };
    out.push(labels[0]);
    out.push_number(side as u64);
    out.push(labels[1]);
    out.push_number(win_length as u64);
    out.push(labels[2]);
    match *view {
        View::Invalid => {}
        View::Complete(board, _) => {
            out.push(std::array::from_fn::<u8, 9, _>(|cell| b"OX"[usize::from(board >> cell & 1)]))
        }
        View::Scaleable { rows, .. } => {
            for row in rows.iter() {
                let (written, stripped) = out.spare(side).split_at_mut(row.len());
                written
                    .iter_mut()
                    .zip(row)
                    .for_each(|(dotted, &cell)| *dotted = if cell == b' ' { b'.' } else { cell });
                stripped.fill(b'.');
                out.advance(side);
            }
        }
    }
    out.push(labels[3]);
    out.push(verdict.name());
}
