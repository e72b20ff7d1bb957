//! Tables: one board per line, among any other columns.

mod alphabet;
mod columns;
mod fields;
mod habits;
mod infer;
mod kernel;
mod layout;
mod problem;
mod refusals;
mod sample;
mod titles;

pub use infer::find_layout;
pub use layout::Layout;

use super::batch;
use super::lines::LineFormat;
use super::scaleable::{Boards, Games};
use crate::error::Fault;
use crate::simd::Kernel;
use crate::text::without_line_end;
use layout::Row;

pub struct Table {
    pub layout: Layout,
    pub kernel: Kernel,
}

#[derive(Default)]
pub struct State {
    /// The lines still to come above the first board.
    titles: u64,
    rows: Vec<u8>,
}

impl LineFormat for Table {
    type State = State;

    fn start(&self) -> State {
        State { titles: self.layout.titles, rows: Vec::new() }
    }

    fn first_game(&self, _text: &[u8]) -> usize {
        0
    }

    fn allows_fresh_start(&self, state: &State) -> bool {
        state.titles == 0
    }

    fn read_tidy(&self, state: &State, text: &[u8], at: usize, out: &mut Boards) -> usize {
        if state.titles == 0 { kernel::read_rows(&self.layout, text, at, out) } else { at }
    }

    fn read_line(&self, state: &mut State, line: &[u8], out: &mut Boards) {
        if state.titles > 0 {
            state.titles -= 1;
            return;
        }
        let (layout, line, number) = (&self.layout, without_line_end(line), out.line as u64);
        let row = layout.read_row(line, &mut state.rows);
        if let Some((warning, hint)) = row.doubt() {
            out.notes
                .warn(out.len(), warning, |warning| Fault::in_line(number, line, 0, warning).with_hint(hint));
        }
        match row {
            Row::Skipped | Row::CommentedBoard | Row::NoCells => return,
            Row::Invalid(problem) => {
                return out.push_invalid(out.line, || problem.fault(layout, number, line));
            }
            Row::Board | Row::EmptyFields | Row::OnlySeparators => {}
        }
        out.judge_and_push(self.kernel, out.line, &state.rows, layout.side, layout.win_length, line.len());
    }

    fn end_game(&self, _state: &mut State, _at_end_of_input: bool, _out: &mut Boards) {}

    fn games<'a>(&'a self, games: Games<'a>) -> batch::Games<'a> {
        batch::Games::Table(games, &self.layout)
    }
}

/// Copies the lines up to game `len`, adding a column to the header and to each board's row.
pub fn write_labelled<E>(
    games: &Games<'_>,
    len: usize,
    layout: &Layout,
    mut write: impl FnMut(&[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let mut boards = games.lines().enumerate().peekable();
    for (line, number) in games.text.split_inclusive(|&byte| byte == b'\n').zip(games.boards.first_line..) {
        let label = match boards.next_if(|&(_, board_line)| board_line == number) {
            Some((index, _)) if index == len => break,
            Some((index, _)) => Some(games.verdict(index).name()),
            None => (layout.header == Some(number)).then_some("verdict"),
        };
        let (content, line_end) = line.split_at(without_line_end(line).len());
        write(content)?;
        if let Some(label) = label {
            write(&[layout.separator.for_new_column()])?;
            write(label.as_bytes())?;
        }
        write(line_end)?;
        if !line_end.ends_with(b"\n") {
            write(b"\n")?;
        }
    }
    Ok(())
}
