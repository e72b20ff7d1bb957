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

use super::lines::LineFormat;
use super::part::Part;
use crate::batch::{FastPath, PlaneBoards, Store};
use crate::error::Fault;
use crate::options::InputFormat;
use crate::rules::Cell;
use crate::search::planes::PlaneSearch;
use crate::simd::Kernel;
use crate::text::without_line_end;
use layout::Row;

pub struct Table {
    layout: Layout,
    search: PlaneSearch,
}

impl Table {
    pub fn new(layout: Layout, kernel: Kernel) -> Self {
        Self { search: PlaneSearch::new(layout.side, layout.win_length, kernel), layout }
    }
}

#[derive(Default)]
pub struct State {
    /// The lines still to come above the first board.
    titles: u64,
    cells: Vec<Cell>,
}

impl LineFormat for Table {
    type State = State;
    type Boards = PlaneBoards;

    const FORMAT: InputFormat = InputFormat::Table;

    fn start(&self) -> State {
        State { titles: self.layout.titles, cells: Vec::new() }
    }

    fn describe(&self) -> String {
        let Layout { separator, columns, side, titles, header, .. } = &self.layout;
        let header = header.map_or("no header".to_owned(), |line| format!("a header on line {line}"));
        format!(
            "a table divided by {:?}, with {header}, {side}×{side} boards in columns {}-{}, and {titles} lines above them passed over",
            char::from(separator.for_new_column()),
            columns.start + 1,
            columns.end
        )
    }

    fn first_game(&self, _text: &[u8]) -> usize {
        0
    }

    fn allows_fresh_start(&self, state: &State) -> bool {
        state.titles == 0
    }

    fn read_tidy(&self, state: &mut State, text: &[u8], at: usize, out: &mut Part<PlaneBoards>) -> usize {
        let end = if state.titles == 0 { kernel::read_rows(&self.layout, text, at, out) } else { at };
        out.fast_bytes.add(FastPath::Records, end - at);
        end
    }

    fn read_line(&self, state: &mut State, line: &[u8], at: usize, out: &mut Part<PlaneBoards>) {
        let (layout, line, number) = (&self.layout, without_line_end(line), out.line as u64);
        let record = at..at + line.len();
        if state.titles > 0 {
            state.titles -= 1;
            if layout.header == Some(layout.titles - state.titles) {
                out.boards.header_end = Some(record.end);
            }
            return;
        }
        let row = layout.read_row(line, &mut state.cells);
        if let Some((warning, hint)) = row.doubt() {
            out.notes
                .warn(out.len(), warning, |warning| Fault::in_line(number, line, 0, warning).with_hint(hint));
        }
        match row {
            Row::Skipped | Row::CommentedBoard | Row::NoCells => {}
            Row::Invalid(problem) => {
                out.notes.invalid(out.len(), || problem.fault(layout, number, line));
                out.boards.push_unreadable(out.line, record);
            }
            Row::Board | Row::EmptyFields | Row::OnlySeparators => {
                out.boards.push(&state.cells, layout.side, out.line, record);
            }
        }
    }

    fn end_game(&self, _state: &mut State, _at_end_of_input: bool, _out: &mut Part<PlaneBoards>) {}

    fn judge(&self, part: &mut Part<PlaneBoards>) {
        part.boards.separator = self.layout.separator.for_new_column();
        part.judge(&self.search);
    }

    fn store<'a>(&'a self, boards: &'a PlaneBoards) -> Store<'a> {
        Store::Planes(boards, &self.search)
    }
}
