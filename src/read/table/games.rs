//! What each record of a table is, where the records are games. `docs/games.md` states the same rules.

use super::policy::{Doubt, FOOTER, WIDE, is_footer};
use super::rows::Row;
use super::{SWALLOWED, warn};
use crate::batch::PlaneBoards;
use crate::error::Fault;
use crate::read::dataset::{Columns, Dialect, trim};
use crate::read::moves::{MoveFields, MoveReader};
use crate::read::part::Part;

const COMMENTED_GAME: Doubt = Doubt(
    "a row that holds moves is skipped as a comment, here and below",
    "if such rows are games, quote their first field, or remove the `#`, `%` or `@`",
);
const ONLY_SEPARATORS: Doubt = Doubt(
    "a row of only separators is skipped, here and below",
    "if such rows are games with no moves, pad them with -1, or write `[]`",
);
const SHORT: Doubt = Doubt(
    "a row has fewer fields than the table has columns, here and perhaps below",
    "its moves are read as far as they go; is it cut off, or has it lost a field?",
);

pub struct GameRows {
    pub dialect: Dialect,
    /// The moves' columns, in the order of play.
    pub columns: Columns,
    pub width: usize,
    pub reader: MoveReader,
}

impl GameRows {
    pub fn fields<'a>(&self, record: &'a [u8]) -> impl MoveFields<'a> {
        self.columns.0.iter().flat_map(move |run| self.dialect.split(record).skip(run.start).take(run.len()))
    }

    /// Whether a line has the table's width, and moves in their place.
    pub fn is_whole_row(&self, line: &[u8]) -> bool {
        self.dialect.split(line).count() == self.width && self.reader.glance(self.fields(line)).is_list_of(1)
    }

    /// The same, or the start of a game in a line that is short or damaged.
    fn holds_game(&self, line: &[u8]) -> bool {
        self.is_whole_row(line) || self.reader.glance(self.fields(line)).moves > 1
    }

    /// Adds a record's game, and gives what is known of its row; or `None` if it is no game.
    pub fn push(
        &self,
        (record, start): (&[u8], usize),
        is_comment: bool,
        out: &mut Part<PlaneBoards>,
    ) -> Option<Row<'static>> {
        let mut fields = self.dialect.split(record);
        let (mut width, mut filled) = (0, 0);
        for (field, _) in fields.by_ref() {
            width += 1;
            filled = if trim(field.text).is_empty() { filled } else { width };
        }
        // pandas writes `""` for a missing value in a table of one column.
        let is_empty = filled == 0 && !record.starts_with(b"\"");
        let passed_over = match () {
            () if is_comment => Some(self.holds_game(&record[1..]).then_some(COMMENTED_GAME)),
            () if is_empty => Some((width > 1).then_some(ONLY_SEPARATORS)),
            () if is_footer(record) => Some(Some(FOOTER)),
            () => (record.starts_with(b"```") && !self.is_whole_row(record)).then_some(None),
        };
        if let Some(doubt) = passed_over {
            doubt.into_iter().for_each(|doubt| warn(doubt, record, out));
            return None;
        }
        if record.split(|&byte| byte == b'\n').skip(1).any(|line| self.is_whole_row(line.trim_ascii_end())) {
            warn(SWALLOWED, record, out);
        }
        if let Some(fault) = self.fault_of_row(record, (width, filled), fields.unclosed, out.line) {
            out.push_invalid(start..start + record.len(), || fault);
        } else {
            let doubt = (width < self.width).then_some(SHORT).or((filled > self.width).then_some(WIDE));
            doubt.into_iter().for_each(|doubt| warn(doubt, record, out));
            self.reader.push(self.fields(record), (record, start), out, |fault| fault);
        }
        Some(Row { width, unclosed_quote: fields.unclosed, ..Row::default() })
    }

    /// Why a row's moves cannot be told from its other fields. It has `width` fields, and is blank after `filled`.
    fn fault_of_row(
        &self,
        record: &[u8],
        (width, filled): (usize, usize),
        open_quote: Option<usize>,
        line: i32,
    ) -> Option<Fault> {
        let at = |offset: usize, message: &str| Fault::in_record(line as u64, record, offset, message);
        let end = self.columns.end();
        // Rows of different lengths are games of different lengths, unless another field should follow the moves.
        let may_be_short = self.reader.is_run && end >= self.width && width > self.columns.0[0].start;
        let needed = if self.reader.is_run { self.width } else { end };
        let next = || self.dialect.split(record).nth(end).filter(|_| filled > self.width);
        let holds_moves =
            |field| !MoveReader { is_run: false, ..self.reader }.glance([field].into_iter()).is_other_text();
        if let Some(offset) = open_quote {
            Some(at(offset, "expected a closing quote, found the end of the line"))
        } else if width < needed && !may_be_short {
            Some(at(record.len(), &format!("expected {} fields, found {width}", self.width)))
        } else {
            let (field, _) = next().filter(|&field| holds_moves(field))?;
            let message = format!("expected {} fields, found more, with a move after the game's", self.width);
            Some(at(field.offset, &message).with_hint("a list that holds the separator needs quotes"))
        }
    }
}
