//! `--input-format moves`: each line is one list.

use super::MoveReader;
use crate::batch::PlaneBoards;
use crate::error::Fault;
use crate::read::dataset::{BoardReader, Field, Quoting, RecordParser, Rest, Stage};
use crate::read::part::Part;
use crate::text::{without_line_end, without_quotes};

pub struct MoveLines(pub MoveReader);

impl MoveLines {
    pub const COMMENT_SIGNS: &[u8] = b"#%";

    /// A line as a list. A table of one column has quotes round a list with commas.
    pub fn fields(line: &[u8]) -> impl super::MoveFields<'_> {
        let field = Field::bare(line, 0).trimmed();
        let quotes = usize::from(without_quotes(field.text).len() < field.text.len());
        [(field.inside(quotes, quotes), Quoting::Single)].into_iter()
    }
}

impl RecordParser for MoveLines {
    fn guess_start(&self, block: &[u8], _reader: &mut BoardReader<'_>) -> Option<usize> {
        memchr::memchr(b'\n', block).map(|end| end + 1)
    }

    fn read_record(
        &self,
        _stage: &mut Stage,
        rest: Rest<'_>,
        _reader: &mut BoardReader<'_>,
        out: &mut Part<PlaneBoards>,
    ) -> Option<usize> {
        let length = rest.line_end(0).filter(|&length| length > 0)?;
        let line = without_line_end(&rest.text[..length]);
        if Rest::refuses(&rest.text[..length], out) || line.trim_ascii().is_empty() {
            return Some(length);
        } else if !Self::COMMENT_SIGNS.contains(&line[0]) {
            self.0.push(Self::fields(line), (line, rest.before.len()), out, |fault| fault);
            return Some(length);
        }
        if self.0.count(Self::fields(&line[1..])).is_ok_and(|moves| moves > 1) {
            let (message, number) =
                ("a line that holds moves is skipped as a comment, here and below", out.line);
            out.notes.warn(out.len(), message, |message| Fault::in_record(number as u64, line, 0, message));
        }
        out.notes.account.pass_over(line);
        Some(length)
    }
}
