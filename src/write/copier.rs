//! Copies a dataset's own text, with fields added to its records, or with some of them left out.

use std::ops::Range;
use std::sync::OnceLock;

use super::fields::{Additions, FieldStyle, Suffix, Title};
use super::records::write_cells;
use crate::batch::{Batch, Edit, EditKind, PlaneBoards, Span, Structure, TableStyle};
use crate::error::Fault;
use crate::output::Buffer;
use crate::text::{json_string, without_line_end, without_quotes};

/// A stretch of text up to this long is copied at this width, which needs no loop.
const SHORT: usize = 64;

/// The games between two checks of the output's size.
const ROUND: usize = 64;

/// The same for a long stretch of text, in bytes.
const PIECE: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// One well-formed table: every game gains fields, and the lines that are no games stay.
    Append,
    /// Some of the games and all other lines, byte for byte.
    Keep,
    /// Some of the games under their header, with added fields where the format has any.
    Extract,
}

/// Writes the records of a run's inputs, so that they make one table.
pub struct Copier {
    pub purpose: Purpose,
    titles: Vec<Title>,
    /// The header and format of the run's first input, once that has been copied.
    first_structure: OnceLock<Structure>,
}

/// May empty the buffer, and does once that is full.
pub type MakeRoom<'a, E> = &'a mut dyn FnMut(&mut Buffer) -> Result<(), E>;

impl Copier {
    pub fn new(purpose: Purpose, titles: Vec<Title>) -> Self {
        Self { purpose, titles, first_structure: OnceLock::new() }
    }

    pub fn titles(&self) -> impl Iterator<Item = &'static str> {
        self.titles.iter().map(|title| title.name)
    }

    /// Copies the batch's text up to its last game.
    pub fn write<'a, E>(
        &'a self,
        batch: &'a Batch<'a>,
        additions: Additions<'a>,
        out: &'a mut Buffer,
        make_room: MakeRoom<'a, E>,
    ) -> Result<(), E> {
        let Some(((boards, _), shape)) = batch.dataset().zip(batch.shape) else { return Ok(()) };
        let has_header_already = self.first_structure.get() == Some(&shape.structure);
        let lengths = additions.suffixes.iter().flatten().map(|suffix| suffix.length);
        let longest_addition = lengths.max().filter(|_| additions.more.is_none());
        let mut copy = Copying {
            copier: self,
            batch,
            boards,
            additions,
            longest_addition,
            has_header_already,
            out,
            make_room,
            copied: 0,
            is_in_line: false,
        };
        match (&shape.structure, self.purpose) {
            (&Structure::Table { style, .. }, Purpose::Append | Purpose::Extract) => copy.lines(Some(style)),
            (Structure::Json, purpose) if purpose != Purpose::Keep || !shape.is_json_lines => copy.json(),
            (Structure::Grid, Purpose::Append) => copy.new_table("board", Copying::write_board),
            (Structure::MoveLines, Purpose::Append) => copy.new_table("moves", Copying::write_list),
            _ => copy.lines(None),
        }
    }

    /// Ends an input, and gives a warning if it does not fit the first.
    pub fn end_input(&self, structure: &Structure) -> Option<Fault> {
        let message =
            "its header, separator or format differs from the first file's, so the output is not one table";
        (self.first_structure.get_or_init(|| structure.clone()) != structure)
            .then(|| Fault::new(1, 1, message))
    }
}

/// The copying of one batch.
struct Copying<'a, E> {
    copier: &'a Copier,
    batch: &'a Batch<'a>,
    boards: &'a PlaneBoards,
    additions: Additions<'a>,
    /// The most bytes that a game gains, unless some fields have no fixed text.
    longest_addition: Option<usize>,
    has_header_already: bool,
    out: &'a mut Buffer,
    make_room: MakeRoom<'a, E>,
    /// How much of the batch's text has been written or left out.
    copied: usize,
    /// The last line that was written has no line end yet.
    is_in_line: bool,
}

impl<E> Copying<'_, E> {
    fn copy_to(&mut self, end: usize) -> Result<(), E> {
        for piece in self.batch.text[self.copied..end].chunks(PIECE) {
            self.out.push(piece);
            self.is_in_line = !piece.ends_with(b"\n");
            (self.make_room)(self.out)?;
        }
        self.copied = end;
        Ok(())
    }

    /// Moves on to `start`, over lines that are neither games nor the header's.
    fn pass_to(&mut self, start: usize) -> Result<(), E> {
        if self.copier.purpose == Purpose::Extract {
            self.copied = self.copied.max(start);
        }
        self.copy_to(self.copied.max(start))
    }

    /// Where the line ends on which a record does, after its line end.
    #[inline]
    fn line_end(&self, record: Span) -> usize {
        let rest = &self.batch.text[record.end as usize..];
        record.end as usize + rest.iter().position(|&byte| byte == b'\n').map_or(rest.len(), |end| end + 1)
    }

    /// For records that have lines to themselves. Fields are added only with a `style`.
    fn lines(&mut self, style: Option<TableStyle>) -> Result<(), E> {
        let (text, records) = (self.batch.text, &self.boards.records[..self.batch.len]);
        let end =
            self.boards.records.get(records.len()).map_or(text.len(), |left_out| left_out.start as usize);
        let mut next = 0;
        for edit in self.boards.edits.iter().take_while(|edit| (edit.span.start as usize) < end) {
            let before = next + records[next..].partition_point(|record| record.start < edit.span.start);
            self.rows(next..before)?;
            next = before;
            match (edit.kind, style) {
                (EditKind::Row { missing_fields, open_quote }, Some(style))
                    if self.additions.suffix(next).is_some() =>
                {
                    self.complete_row(edit.span, (missing_fields, open_quote), style)?;
                }
                (EditKind::Row { .. } | EditKind::Garbled, _) => {}
                _ => self.header_line(edit, style)?,
            }
        }
        self.rows(next..records.len())?;
        self.pass_to(end)?;
        if self.is_in_line {
            self.out.push("\n");
        }
        Ok(())
    }

    fn rows(&mut self, games: Range<usize>) -> Result<(), E> {
        if self.copier.purpose == Purpose::Append {
            self.append_to_rows(games)
        } else {
            self.choose_rows(games)
        }
    }

    fn append_to_rows(&mut self, mut games: Range<usize>) -> Result<(), E> {
        while !games.is_empty() {
            let round = games.start..games.end.min(games.start + ROUND);
            games.start += match self.longest_addition {
                Some(..=16) => self.short_rows::<16>(round),
                Some(..=SHORT) => self.short_rows::<SHORT>(round),
                _ => 0,
            };
            if let Some(index) = games.next() {
                self.copy_to(self.boards.records[index].end as usize)?;
                self.additions.write(index, self.out);
            }
            self.is_in_line = true;
            (self.make_room)(self.out)?;
        }
        Ok(())
    }

    /// Writes rows until one is not short, and says how many. No suffix is longer than `WIDTH`.
    fn short_rows<const WIDTH: usize>(&mut self, games: Range<usize>) -> usize {
        let (text, spare) = (self.batch.text, self.out.spare_array::<{ 2 * SHORT * (ROUND + 1) }>());
        let (Additions { codes, suffixes, .. }, mut copied, mut length, mut written) =
            (&self.additions, self.copied, 0, 0);
        for (record, &code) in self.boards.records[games.clone()].iter().zip(&codes[games]) {
            let end = record.end as usize;
            let window = text.get(copied..copied + SHORT).filter(|_| end - copied <= SHORT);
            let (Some(window), Some(Suffix { bytes, length: added })) =
                (window, &suffixes[usize::from(code)])
            else {
                break;
            };
            spare[length..length + SHORT].copy_from_slice(window);
            length += end - copied;
            spare[length..length + WIDTH].copy_from_slice(&bytes[..WIDTH]);
            length += added;
            copied = end;
            written += 1;
        }
        self.out.advance(length);
        self.copied = copied;
        written
    }

    /// Writes the games that have a suffix, and leaves out the others.
    fn choose_rows(&mut self, mut games: Range<usize>) -> Result<(), E> {
        let is_kept = self.copier.purpose == Purpose::Keep;
        // An empty line keeps a file's first grid from running into the last of the file before.
        if self.is_grid()
            && is_kept
            && self.has_header_already
            && self.batch.first_game == 1
            && games.contains(&0)
        {
            self.copy_to(self.boards.records[0].start as usize)?;
            self.out.push("\n");
        }
        // A game needs no work yet if it is kept, since it is copied with its neighbours; or if it is not extracted.
        let is_idle = |additions: &Additions<'_>, index: usize| additions.suffix(index).is_some() == is_kept;
        while let Some(index) = games.find(|&index| !is_idle(&self.additions, index)) {
            if is_kept {
                self.leave_out(index)?
            } else {
                self.extract(index)
            }
            // Where one game is chosen, more are likely, and no branch could predict which.
            let round = games.start..games.end.min(games.start + ROUND);
            games.start += match self.longest_addition.filter(|_| !self.is_grid()) {
                Some(0) => self.choose_short_rows::<0>(round),
                Some(..=16) => self.choose_short_rows::<16>(round),
                _ => 0,
            };
            (self.make_room)(self.out)?;
        }
        Ok(())
    }

    fn leave_out(&mut self, index: usize) -> Result<(), E> {
        let record = self.boards.records[index];
        let before = &self.batch.text[self.copied..record.start as usize];
        let indentation = before.iter().rev().take_while(|&&byte| byte != b'\n').count();
        self.copy_to(record.start as usize - indentation)?;
        self.copied = self.line_end(record);
        Ok(())
    }

    fn extract(&mut self, index: usize) {
        let (text, record) = (self.batch.text, self.boards.records[index]);
        let end = self.line_end(record);
        let line_end =
            Some(&text[record.end as usize..end]).filter(|end| end.ends_with(b"\n")).unwrap_or(b"\n");
        self.out.push(&text[self.copied.max(record.start as usize)..record.end as usize]);
        self.additions.write(index, self.out);
        self.out.push(line_end);
        if self.is_grid() {
            self.out.push(line_end);
        }
        (self.copied, self.is_in_line) = (end, false);
    }

    /// Writes or leaves out rows until one is not short or does not follow the last, and says how many.
    /// No suffix is longer than `WIDTH`.
    fn choose_short_rows<const WIDTH: usize>(&mut self, games: Range<usize>) -> usize {
        let (text, spare) = (self.batch.text, self.out.spare_array::<{ 2 * SHORT * (ROUND + 1) }>());
        let (Additions { codes, suffixes, .. }, mut copied, mut length, mut done) =
            (&self.additions, self.copied, 0, 0);
        for (record, &code) in self.boards.records[games.clone()].iter().zip(&codes[games]) {
            let size = (record.end as usize).wrapping_sub(copied);
            let window = text
                .get(copied..copied + SHORT)
                .filter(|_| record.start as usize == copied && size <= SHORT - 2);
            let Some(window) = window else { break };
            let line_end = [window[size], window[size + 1]];
            let Some(line_end_size) = line_end.iter().position(|&byte| byte == b'\n').map(|at| at + 1) else {
                break;
            };
            let suffix = suffixes[usize::from(code)].as_ref();
            let Suffix { bytes, length: added } = suffix.unwrap_or(&Suffix::EMPTY);
            spare[length..length + SHORT].copy_from_slice(&window[..SHORT]);
            if WIDTH > 0 {
                spare[length + size..][..WIDTH].copy_from_slice(&bytes[..WIDTH]);
                spare[length + size + added..][..2].copy_from_slice(&line_end);
            }
            length += (size + (*added).min(WIDTH) + line_end_size) * usize::from(suffix.is_some());
            copied += size + line_end_size;
            done += 1;
        }
        self.out.advance(length);
        self.copied = copied;
        done
    }

    fn is_grid(&self) -> bool {
        self.batch.shape.is_some_and(|shape| matches!(shape.structure, Structure::Grid))
    }

    /// Copies a row that is short, or leaves a quote open, so that the next field is under its title.
    fn complete_row(
        &mut self,
        row: Span,
        (mut missing, open_quote): (u32, Option<u8>),
        style: TableStyle,
    ) -> Result<(), E> {
        self.pass_to(row.start as usize)?;
        self.copy_to(row.end as usize)?;
        self.out.push(open_quote.as_slice());
        // pandas ends a row with its space if the last value is missing, and reads two as two.
        if style.separator == b' ' && missing > 0 && self.batch.text[row.range()].ends_with(b" ") {
            self.out.push(style.missing());
            missing -= 1;
        }
        (0..missing).for_each(|_| FieldStyle::Table(style).word("", None, self.out));
        Ok(())
    }

    fn header_line(&mut self, &Edit { span, kind }: &Edit, style: Option<TableStyle>) -> Result<(), E> {
        let (start, text) = (span.start as usize, &self.batch.text[span.range()]);
        let (line, titles) = (without_line_end(text), &self.copier.titles);
        self.pass_to(start)?;
        match (kind, style.map(FieldStyle::Table)) {
            _ if self.has_header_already => self.copied = span.end as usize,
            (EditKind::Repeat, Some(_)) => self.copied = span.end as usize,
            (EditKind::Header { missing_fields }, Some(style)) => {
                self.copy_to(start + line.len())?;
                (0..missing_fields).for_each(|_| style.word("", None, self.out));
                self.copier.titles().for_each(|title| style.word("", Some(title), self.out));
            }
            (EditKind::Rule, Some(style)) => {
                self.copy_to(start + line.len())?;
                self.copier
                    .titles()
                    .for_each(|title| style.word("", Some(&"-".repeat(title.len())), self.out));
            }
            (EditKind::ArffData, _) => {
                for Title { name, words } in titles {
                    let values =
                        if words.is_empty() { "string".into() } else { format!("{{{}}}", words.join(",")) };
                    self.out.push(format!("@attribute {name} {values}"));
                    self.out.push(&text[line.len()..]);
                }
            }
            _ => {}
        }
        self.copy_to(span.end as usize)
    }

    /// Writes each record on one line. To gain fields, one that is no object is put in one.
    fn json(&mut self) -> Result<(), E> {
        let mut garbled = self.boards.edits.iter().peekable();
        for (index, span) in self.boards.records[..self.batch.len].iter().enumerate() {
            let is_garbled = garbled.next_if(|edit| edit.span.start == span.start).is_some();
            let (Some(suffix), record) = (self.additions.suffix(index), &self.batch.text[span.range()])
            else {
                continue;
            };
            let members = match record {
                _ if suffix.is_empty() => record,
                _ if is_garbled => {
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
            if !suffix.is_empty() {
                // An object's first key has no comma before it.
                self.out.push(&suffix[usize::from(members.trim_ascii() == b"{")..]);
                self.additions.write_more(index, self.out);
                self.out.push("}");
            }
            self.out.push("\n");
            (self.make_room)(self.out)?;
        }
        Ok(())
    }

    /// Grids and lines of moves have no rows to add to, so they become a table whose first column is `title`.
    fn new_table(&mut self, title: &str, write_first: fn(&mut Self, usize)) -> Result<(), E> {
        if self.batch.first_game == 1 && self.batch.len > 0 && !self.has_header_already {
            self.out.push(format!("{title},{}\n", self.copier.titles().collect::<Vec<_>>().join(",")));
        }
        for index in 0..self.batch.len {
            write_first(self, index);
            self.additions.write(index, self.out);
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
