//! The forgiving parser of one board, and why a record holds none.

use std::ops::Range;

use super::alphabet::{Alphabet, KnownWords, Traits, trim};
use super::forms::{self, Field, Quoting, are_single_bytes, is_rule, separator_of};
use crate::batch::PlaneBoards;
use crate::error::Fault;
use crate::options::Separator;
use crate::rules::{Cell, MAX_SIDE};
use crate::text::{self, quoted};

pub const LEADING_ZEROS: &str =
    "a board that was taken for a number loses its leading zeros; save its column as text";

/// Offsets count from the start of the record.
#[derive(Clone)]
pub enum Problem {
    NotACell(Range<usize>),
    /// The board starts at this offset and has this many cells.
    WrongSize(usize, usize),
    /// A row starts at this offset and has this many cells.
    WrongRow(usize, usize),
    Unmatched(usize),
}

/// What a record holds in the board's place. `written` counts `marks` too, and `strange` all that is no cell.
#[derive(Clone, Default)]
pub struct Census {
    pub cells: usize,
    pub written: usize,
    pub marks: usize,
    pub xs: usize,
    pub blank: usize,
    pub strange: usize,
    /// The board is in rows or a list, and not just characters or columns.
    pub is_structured: bool,
    /// Spaces were dropped from around it.
    pub is_padded: bool,
    /// The first thing that is wrong with it.
    pub problem: Option<Problem>,
}

impl Census {
    /// The numbers of Xs, Os and empty cells.
    pub fn counts(&self) -> [usize; 3] {
        [self.xs, self.marks - self.xs, self.written - self.marks + self.blank]
    }

    /// Whether it is a whole board with something written on it.
    pub fn is_board(&self) -> bool {
        self.problem.is_none() && (self.written > 0 || self.is_structured)
    }
}

pub struct BoardReader<'a> {
    pub alphabet: &'a Alphabet,
    pub side: usize,
    /// Cells past the board's size are only counted.
    cells: Vec<Traits>,
    /// Its counts of marks and of empty cells wait for [`Self::count`].
    pub census: Census,
    /// If it is `Some`, it receives each cell's stretch of the record, without and with its margins.
    pub trace: Option<Vec<[Range<usize>; 2]>>,
    /// The traits of the cells that need no more than storing: none, while there is a trace.
    usual: Traits,
    words: KnownWords,
}

impl<'a> BoardReader<'a> {
    pub fn new(alphabet: &'a Alphabet, side: usize) -> Self {
        let (cells, census, trace) = Default::default();
        Self { alphabet, side, cells, census, trace, usual: alphabet.cells, words: KnownWords::NONE }
    }

    pub fn tracing(alphabet: &'a Alphabet, side: usize) -> Self {
        Self { trace: Some(Vec::new()), usual: Traits::default(), ..Self::new(alphabet, side) }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.cells.clear();
        self.census = Census::default();
        self.trace.iter_mut().for_each(Vec::clear);
    }

    #[inline(always)]
    pub fn read_cell(&mut self, field: Field<'_>) {
        self.census.cells += 1;
        if self.census.cells <= self.side * self.side {
            let traits = self.words.traits(self.alphabet, field.text);
            self.cells.push(traits);
            if !traits.is(self.usual) {
                self.note(traits, field.inner(), field.margins, field.text);
            }
        }
    }

    /// Reads every `STEP`th byte of a field as a cell.
    #[inline(always)]
    pub fn read_bytes<const STEP: usize>(&mut self, field: Field<'_>) {
        let (first, alphabet, usual) = (self.cells.len(), self.alphabet, self.usual);
        let count = field.text.len().div_ceil(STEP);
        self.census.cells += count;
        let bytes = &field.text[..field.text.len().min(STEP * (self.side * self.side - first))];
        let (whole, last) = bytes.as_chunks::<STEP>();
        self.cells.extend(whole.iter().map(|bytes| alphabet.traits(&bytes[..1])));
        self.cells.extend(last.first().map(|&byte| alphabet.traits(&[byte])));
        let mut from = first;
        while let Some(index) = Traits::first_without(&self.cells[from..], usual).map(|index| from + index) {
            let cell = field.part(STEP * (index - first)..STEP * (index - first) + 1);
            self.note(self.cells[index], cell.inner(), cell.margins, cell.text);
            // Only the first problem is kept.
            from = if self.trace.is_some() { index + 1 } else { return };
        }
    }

    /// Takes a field's parts one by one, since a whole one would have to be built for every cell.
    #[inline(never)]
    fn note(&mut self, traits: Traits, inner: Range<usize>, margins: (usize, usize), text: &[u8]) {
        if let Some(trace) = &mut self.trace {
            let field = Field { text, offset: inner.start, margins };
            let core = if traits.is(Traits::BLANK) { field } else { field.trimmed() };
            trace.push([core.inner(), field.outer()]);
        }
        if !traits.is(self.alphabet.cells) {
            self.census.problem.get_or_insert(Problem::NotACell(inner));
        }
    }

    pub fn read_row(&mut self, row: Field<'_>, separator: Separator) {
        if separator == Separator::None && row.text.len() == self.side && row.text.is_ascii() {
            return self.read_bytes::<1>(row);
        } else if row.text.len() + 1 == 2 * self.side && are_single_bytes(row.text, separator) {
            return self.read_bytes::<2>(row);
        }
        let cells = row.cells(separator, self.side, |cell| self.read_cell(cell));
        if cells != self.side {
            self.census.problem.get_or_insert(Problem::WrongRow(row.offset, cells));
        }
    }

    /// Fills in the census of the cells read so far.
    #[inline]
    pub fn count(&mut self) {
        let ([xs, os, empties, blank], census) = (Traits::count(&self.cells), &mut self.census);
        (census.xs, census.marks, census.written, census.blank) = (xs, xs + os, xs + os + empties, blank);
        census.strange = self.cells.len() - census.written - blank;
    }

    /// Counts the cells, and checks their number. `start` is where a fault about that points.
    #[inline]
    pub fn finish(&mut self, start: usize) {
        self.count();
        if self.census.cells != self.side * self.side {
            self.census.problem.get_or_insert(Problem::WrongSize(start, self.census.cells));
        }
    }

    pub fn first_cell(&self) -> Cell {
        self.cells[0].cell()
    }

    /// Adds the board, which must be whole, to `boards`.
    #[inline]
    pub fn push_to(&self, boards: &mut PlaneBoards, line: i32, record: Range<usize>) {
        boards.push(self.cells.chunks(8).map(Traits::marks_of), self.side, line, record);
    }

    /// Reads a whole board from one field. Spaces around its characters are cells, unless it is
    /// whole without them, or `is_padded` says that most boards are.
    pub fn read_field(&mut self, field: Field<'_>, quoting: Quoting, is_padded: bool) {
        let (size, trimmed) = (self.side * self.side, field.trimmed());
        // A list is seldom a board of characters too, and then it is no longer than one.
        let is_list = field.text.starts_with(b"[") && trimmed.text.len() > size && field.text.is_ascii();
        if !is_list {
            let has_padding = trimmed.text.len() < field.text.len();
            let drops_padding = has_padding && (is_padded || text::characters(trimmed.text) == size);
            self.read_characters(if drops_padding { trimmed } else { field });
            self.census.is_padded = drops_padding;
            if self.census.problem.is_none() || !is_structured(field, 2 * size - 1) {
                return;
            }
        }
        // Rows may be padded too, as in `| xxx/oo./... |`. If no trimming helps, the untrimmed field is at fault.
        let padded = field.text.starts_with(b" ").then(|| [field, trimmed, field.inside(1, 0)]);
        for field in padded.into_iter().flatten().chain([field]) {
            self.clear();
            self.read_structure(field, quoting);
            self.census.is_structured = true;
            self.finish(field.offset);
            if self.census.problem.is_none() {
                return;
            }
        }
    }

    fn read_characters(&mut self, field: Field<'_>) {
        let size = self.side * self.side;
        if field.text.is_ascii() {
            self.read_bytes::<1>(field);
        } else {
            field.characters().take(size + 1).for_each(|character| self.read_cell(character));
            if self.census.cells > size {
                self.census.cells = field.characters().count();
            }
        }
        self.finish(field.offset);
    }

    fn read_structure(&mut self, field: Field<'_>, quoting: Quoting) {
        let side = self.side;
        if let Some(rows) = field.rows() {
            if rows.clone().count() == side * side {
                return rows.for_each(|cell| self.read_cell(cell));
            }
            let is_row = |row: &Field<'_>| {
                !is_rule(row.text) || row.cells(separator_of(*row, side), side, drop) == side
            };
            return rows.filter(is_row).for_each(|row| self.read_row(row, separator_of(row, side)));
        }
        let list = forms::list(
            field,
            quoting,
            #[inline(always)]
            |item| self.read_cell(item.blank_if_null(self.alphabet)),
        );
        if list.items == side {
            self.clear();
            forms::list(field, quoting, |row| self.read_row(row, separator_of(row, side)));
        }
        let is_uneven = |length: &usize| ![1, side, list.items].contains(length);
        let uneven = list
            .lengths
            .into_iter()
            .flatten()
            .find(is_uneven)
            .map(|cells| Problem::WrongRow(field.offset, cells));
        self.census.problem =
            list.unmatched.map(Problem::Unmatched).or(self.census.problem.take()).or(uneven);
    }

    /// Reads a field as a board of whatever side it has. False if it is none.
    pub fn measure(&mut self, field: Field<'_>, quoting: Quoting) -> bool {
        let mut reads_as = |side: Option<usize>| {
            side.filter(|side| (3..=MAX_SIDE).contains(side)).is_some_and(|side| {
                self.side = side;
                self.clear();
                self.read_field(field, quoting, false);
                self.census.problem.is_none()
            })
        };
        let by_length = |field: Field<'_>| side_for(text::characters(field.text));
        if reads_as(by_length(field)) || reads_as(by_length(field.trimmed())) {
            return true;
        } else if !is_structured(field, 17) {
            return false;
        }
        match field.rows() {
            Some(rows) => {
                let (all, unruled) = (rows.clone().count(), rows.filter(|row| !is_rule(row.text)).count());
                reads_as(side_for(all)) || reads_as(Some(all)) || reads_as(Some(unruled))
            }
            None => {
                let items = forms::list(field, quoting, drop).items;
                reads_as(side_for(items)) || reads_as(Some(items))
            }
        }
    }

    /// The fault for a record whose first line is `line`.
    pub fn fault(&self, problem: &Problem, line: i32, record: &[u8]) -> Fault {
        let at = |offset: usize, message: String| Fault::in_record(line as u64, record, offset, message);
        match *problem {
            Problem::WrongSize(offset, cells) => {
                let size = self.side * self.side;
                let digits = record[offset..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                let is_number = cells == digits && (1..size).contains(&digits) && !self.alphabet.is_default;
                at(offset, format!("expected a board of {size} cells, found {cells}"))
                    .with_hint(is_number.then_some(LEADING_ZEROS))
            }
            Problem::WrongRow(offset, cells) => {
                at(offset, format!("expected a row of {} cells, found {cells}", self.side))
            }
            Problem::Unmatched(offset) => at(
                offset,
                format!("expected a whole list, found an unmatched {}", quoted(&record[offset..=offset])),
            ),
            Problem::NotACell(ref cell) => {
                let (found, is_default) = (trim(&record[cell.clone()]), self.alphabet.is_default);
                let expected = if is_default { "x, o or an empty cell" } else { "one of the --symbols" };
                let hint = (is_default && text::characters(found) == 1).then_some(
                    "if the boards have an alphabet of their own, name it with --symbols X,O,EMPTY",
                );
                let hint = self.alphabet.remedy.as_deref().or(hint);
                let found = if found.is_empty() { "nothing".to_owned() } else { quoted(found) };
                at(cell.start, format!("expected {expected}, found {found}")).with_hint(hint)
            }
        }
    }
}

/// Whether a field has brackets or dividers. Spaces count as dividers if it has `spaced_length` bytes.
fn is_structured(field: Field<'_>, spaced_length: usize) -> bool {
    let text = field.text.trim_ascii();
    field.text.iter().any(|byte| matches!(byte, b'[' | b'(' | b',' | b';' | b'/' | b'|' | b'\n' | b'\\'))
        || text.len() >= spaced_length && text.contains(&b' ')
}

pub fn side_for(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|side| side * side == cells && (3..=MAX_SIDE).contains(side))
}

/// Names a cause that is hard to see in a record, in place of the fault's own hint.
pub fn with_hidden_cause(fault: Fault, record: &[u8]) -> Fault {
    if memchr::memmem::find(record, "\u{feff}".as_bytes()).is_none() {
        return fault;
    }
    fault.with_hint("this line has a byte-order mark; if files were joined, pass them as separate arguments")
}
