//! `--input-format moves`: each line is one list.

use std::ops::Range;

use super::MoveReader;
use crate::batch::PlaneBoards;
use crate::error::Fault;
use crate::read::dataset::{
    Alphabet, BoardReader, Example, Field, Framing, ListExample, Quoting, RecordParser, Rest, Stage, Syntax,
    Taken, Template, moves_of,
};
use crate::read::part::Part;
use crate::simd::Kernel;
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
    ) -> Option<Taken> {
        let length = rest.line_end(0).filter(|&length| length > 0)?;
        let line = without_line_end(&rest.text[..length]);
        if Rest::refuses(&rest.text[..length], out) || line.trim_ascii().is_empty() {
            return Some(rest.first(length));
        } else if !Self::COMMENT_SIGNS.contains(&line[0]) {
            self.0.push(Self::fields(line), (line, rest.before.len()), out, |fault| fault);
            return Some(rest.first(length));
        }
        if self.0.glance(Self::fields(&line[1..])).is_list_of(2) {
            let (message, number) =
                ("a line that holds moves is skipped as a comment, here and below", out.line);
            out.notes.warn(out.len(), message, |message| Fault::in_record(number as u64, line, 0, message));
        }
        out.notes.account.pass_over(line);
        Some(rest.first(length))
    }

    fn template(
        &self,
        source: &[u8],
        lines: &[Range<usize>],
        _: &Alphabet,
        kernel: Kernel,
    ) -> Option<Template> {
        let example = |index: usize| {
            let text = &source[lines[index].clone()];
            let list = Some(ListExample::of(text, Self::fields(text), &self.0)?);
            Some(Example { text, cells: Vec::new(), list, others: Vec::new() })
        };
        let examples: Vec<_> = Template::examples(lines.len(), 0).filter_map(example).collect();
        let framing = Framing::of_lines(Syntax::Spaced, &source[lines.first()?.end..])?;
        Template::learn_lists(&examples, framing, (&self.0, kernel), &|line| moves_of(self, line))
    }
}
