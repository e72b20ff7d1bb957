//! A dataset's own text, with the verdict added to each game's record.

use super::facts::{FactStyle, Facts};
use super::records::write_cells;
use crate::batch::{Batch, Edit, EditKind, PlaneBoards, Shape, Store, Structure, TableStyle};
use crate::output::{Buffer, Padded};
use crate::search::Flags;
use crate::text::{json_string, without_line_end, without_quotes};

/// A stretch of text up to this long is copied at this width, which needs no loop.
const SHORT: usize = 64;

/// The games between two checks of the output's size.
const ROUND: usize = 64;

/// The titles of the fields that are added to each record.
pub fn added_titles(has_facts: bool) -> impl Iterator<Item = &'static str> {
    ["verdict"].into_iter().chain(Facts::TITLES.into_iter().filter(move |_| has_facts))
}

/// Writes one input's records, so that those of all inputs make one table.
pub struct Appender<'a> {
    pub facts: Option<&'a Facts>,
    /// That of the run's first input, unless this is the first.
    pub first_structure: Option<&'a Structure>,
    /// `make_room` may empty the buffer, once it holds this much.
    pub limit: usize,
}

type MakeRoom<'a, E> = &'a mut dyn FnMut(&mut Buffer) -> Result<(), E>;

impl Appender<'_> {
    /// Copies the batch's text up to its last game.
    pub fn write<E>(&self, batch: &Batch<'_>, out: &mut Buffer, make_room: MakeRoom<'_, E>) -> Result<(), E> {
        let (Store::Planes(boards, _), Some(Shape { structure, .. })) = (batch.store, batch.shape) else {
            return Ok(());
        };
        let has_header_already = self.first_structure == Some(structure);
        let mut copier =
            Copier { batch, boards, facts: self.facts, out, make_room, limit: self.limit, copied: 0 };
        match *structure {
            Structure::Table { style, .. } => copier.table(style, has_header_already),
            Structure::Json => copier.json(),
            Structure::Grid => copier.new_table("board", has_header_already, Copier::write_board),
            Structure::MoveLines => copier.new_table("moves", has_header_already, Copier::write_list),
        }
    }
}

impl TableStyle {
    fn field(self, text: &str) -> Vec<u8> {
        if self.is_framed {
            format!(" {text} |").into_bytes()
        } else {
            [&[self.separator], text.as_bytes()].concat()
        }
    }

    fn pad(self, fields: u32, out: &mut Buffer) {
        let blank = self.field(self.missing());
        (0..fields).for_each(|_| out.push(&blank));
    }
}

struct Copier<'a, E> {
    batch: &'a Batch<'a>,
    boards: &'a PlaneBoards,
    facts: Option<&'a Facts>,
    out: &'a mut Buffer,
    make_room: &'a mut dyn FnMut(&mut Buffer) -> Result<(), E>,
    limit: usize,
    /// How much of the batch's text has been written or left out.
    copied: usize,
}

impl<E> Copier<'_, E> {
    fn copy_to(&mut self, end: usize) -> Result<(), E> {
        for piece in self.batch.text[self.copied..end].chunks(self.limit) {
            self.out.push(piece);
            (self.make_room)(self.out)?;
        }
        self.copied = end;
        Ok(())
    }

    fn titles(&self) -> impl Iterator<Item = &'static str> + use<E> {
        added_titles(self.facts.is_some())
    }

    fn write_facts(&mut self, index: usize, style: FactStyle) {
        self.facts.inspect(|facts| facts.write(self.batch.view(index), style, self.out));
    }

    fn table(&mut self, style: TableStyle, has_header_already: bool) -> Result<(), E> {
        let (text, records) = (self.batch.text, &self.boards.records[..self.batch.len]);
        let end =
            self.boards.records.get(records.len()).map_or(text.len(), |left_out| left_out.start as usize);
        let verdicts = Flags::VERDICTS.map(|verdict| Padded::<16>::EMPTY.and(&style.field(verdict.name())));
        let mut next = 0;
        for edit in self.boards.edits.iter().take_while(|edit| (edit.span.start as usize) < end) {
            let before = next + records[next..].partition_point(|record| record.start < edit.span.start);
            self.rows(next..before, &verdicts, style)?;
            next = before;
            self.edit(edit, style, has_header_already)?;
        }
        self.rows(next..records.len(), &verdicts, style)?;
        self.copy_to(end)?;
        let is_left_out = |edit: &Edit| edit.kind == EditKind::Repeat && edit.span.end as usize == end;
        if text[..end].last().is_some_and(|&last| last != b'\n')
            && !self.boards.edits.last().is_some_and(is_left_out)
        {
            self.out.push("\n");
        }
        Ok(())
    }

    fn rows(
        &mut self,
        mut games: std::ops::Range<usize>,
        verdicts: &[Padded<16>; 8],
        style: TableStyle,
    ) -> Result<(), E> {
        while !games.is_empty() {
            if self.facts.is_none() {
                games.start += self.short_rows(games.start..games.end.min(games.start + ROUND), verdicts);
                (self.make_room)(self.out)?;
            }
            if let Some(index) = games.next() {
                self.copy_to(self.boards.records[index].end as usize)?;
                let verdict = &verdicts[self.boards.flags[index].index()];
                self.out.push(&verdict.bytes[..verdict.length]);
                self.write_facts(index, FactStyle::Table(style));
            }
        }
        Ok(())
    }

    /// Writes rows until one is not short, and says how many.
    fn short_rows(&mut self, games: std::ops::Range<usize>, verdicts: &[Padded<16>; 8]) -> usize {
        let (text, spare) = (self.batch.text, self.out.spare_array::<{ (SHORT + 16) * (ROUND + 1) }>());
        let (mut copied, mut length, mut written) = (self.copied, 0, 0);
        for (record, flags) in self.boards.records[games.clone()].iter().zip(&self.boards.flags[games]) {
            let end = record.end as usize;
            let Some(window) = text.get(copied..copied + SHORT).filter(|_| end - copied <= SHORT) else {
                break;
            };
            spare[length..length + SHORT].copy_from_slice(window);
            length = verdicts[flags.index()].write(spare, length + end - copied);
            copied = end;
            written += 1;
        }
        self.out.advance(length);
        self.copied = copied;
        written
    }

    fn edit(
        &mut self,
        Edit { span, kind }: &Edit,
        style: TableStyle,
        has_header_already: bool,
    ) -> Result<(), E> {
        let (start, text) = (span.start as usize, &self.batch.text[span.range()]);
        let line = without_line_end(text);
        self.copy_to(start)?;
        match *kind {
            EditKind::Row { missing_fields, open_quote } => {
                self.copy_to(span.end as usize)?;
                self.out.push(open_quote.as_slice());
                // pandas ends a row with its space if the last value is missing, and reads two as two.
                if style.separator == b' ' && missing_fields > 0 && text.ends_with(b" ") {
                    self.out.push(style.missing());
                    style.pad(missing_fields - 1, self.out);
                } else {
                    style.pad(missing_fields, self.out);
                }
            }
            _ if has_header_already => self.copied = span.end as usize,
            EditKind::Repeat => self.copied = span.end as usize,
            EditKind::Header { missing_fields } => {
                self.copy_to(start + line.len())?;
                style.pad(missing_fields, self.out);
                self.titles().for_each(|title| self.out.push(style.field(title)));
            }
            EditKind::Rule => {
                self.copy_to(start + line.len())?;
                self.titles().for_each(|title| self.out.push(style.field(&"-".repeat(title.len()))));
            }
            EditKind::ArffData => {
                for title in self.titles() {
                    let values =
                        if title == "verdict" { "{x-wins,o-wins,draw,not-over,invalid}" } else { "string" };
                    self.out.push(format!("@attribute {title} {values}"));
                    self.out.push(&text[line.len()..]);
                }
            }
            EditKind::Preamble | EditKind::Garbled => {}
        }
        Ok(())
    }

    /// A record that is no object is put in one.
    fn json(&mut self) -> Result<(), E> {
        let mut garbled = self.boards.edits.iter().peekable();
        for (index, span) in self.boards.records[..self.batch.len].iter().enumerate() {
            let record = &self.batch.text[span.range()];
            let members = match record {
                _ if garbled.next_if(|edit| edit.span.start == span.start).is_some() => {
                    self.out.push(format!("{{\"text\":{}", json_string(&String::from_utf8_lossy(record))));
                    &[][..]
                }
                [b'{', .., b'}'] => &record[..record.len() - 1],
                _ => {
                    self.out.push(if self.boards.lists.first.is_some() {
                        "{\"moves\":"
                    } else {
                        "{\"board\":"
                    });
                    record
                }
            };
            let mut from = 0;
            for end in memchr::memchr2_iter(b'\n', b'\r', members).chain([members.len()]) {
                self.out.push(&members[from..end]);
                from = end + 1;
            }
            self.out.push(if members.trim_ascii() == b"{" { "\"verdict\":\"" } else { ",\"verdict\":\"" });
            self.out.push(self.boards.flags[index].verdict().name());
            self.out.push("\"");
            self.write_facts(index, FactStyle::Json);
            self.out.push("}\n");
            (self.make_room)(self.out)?;
        }
        Ok(())
    }

    /// Grids and lines of moves have no rows to add to, so they become a table whose first column is `title`.
    fn new_table(
        &mut self,
        title: &str,
        has_header_already: bool,
        write_first: fn(&mut Self, usize),
    ) -> Result<(), E> {
        if self.batch.first_game == 1 && self.batch.len > 0 && !has_header_already {
            self.out.push(format!("{title},{}\n", self.titles().collect::<Vec<_>>().join(",")));
        }
        for index in 0..self.batch.len {
            write_first(self, index);
            self.out.push(",");
            self.out.push(self.boards.flags[index].verdict().name());
            self.write_facts(index, FactStyle::CSV);
            self.out.push("\n");
            (self.make_room)(self.out)?;
        }
        Ok(())
    }

    fn write_board(&mut self, index: usize) {
        self.batch.view(index).inspect(|view| write_cells(view.cells, self.out));
    }

    /// Always in quotes, so that `03142` stays text for the readers that go by them.
    fn write_list(&mut self, index: usize) {
        let list = without_quotes(self.batch.text[self.boards.records[index].range()].trim_ascii());
        for (number, piece) in list.split(|&byte| byte == b'"').enumerate() {
            self.out.push(if number == 0 { "\"" } else { "\"\"" });
            self.out.push(piece);
        }
        self.out.push("\"");
    }
}
