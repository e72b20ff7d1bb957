//! The forgiving parser of one board, and why a record holds none.

use std::ops::Range;

use super::alphabet::{Alphabet, KnownWords, Traits, trim};
use super::forms::{self, Field, Quoting, are_single_bytes, is_rule, separator_of};
use crate::batch::PlaneBoards;
use crate::error::Fault;
use crate::options::Separator;
use crate::rules::{Cell, MAX_SIDE};
use crate::text::{self, ByteSet, quoted};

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
    /// Nothing is wrong with it.
    pub is_whole: bool,
}

impl Census {
    /// The numbers of Xs, Os and empty cells.
    pub fn counts(&self) -> [usize; 3] {
        [self.xs, self.marks - self.xs, self.written - self.marks + self.blank]
    }

    /// Whether it is a whole board with something written on it.
    pub fn is_board(&self) -> bool {
        self.is_whole && (self.written > 0 || self.is_structured)
    }
}

pub struct BoardReader<'a> {
    pub alphabet: &'a Alphabet,
    pub side: usize,
    /// The first thing that is wrong with the board.
    pub problem: Option<Problem>,
    /// The traits of all its cells together.
    pub seen: Traits,
    /// As in [`Census`].
    pub is_structured: bool,
    is_padded: bool,
    /// How many cells have been read. Those past the board's size are only counted.
    count: usize,
    /// Room for a board, in whole words of eight cells. Only the first `count` mean anything.
    cells: Vec<Traits>,
    /// If it is `Some`, it receives each cell's stretch of the record, without and with its margins.
    pub trace: Option<Vec<[Range<usize>; 2]>>,
    /// The traits of the cells that need no more than storing: none, while there is a trace.
    only_stored: Traits,
    words: KnownWords,
}

impl<'a> BoardReader<'a> {
    pub fn new(alphabet: &'a Alphabet, side: usize) -> Self {
        let (problem, seen, is_structured, is_padded, count, trace) = Default::default();
        let (cells, only_stored, words) = (Vec::new(), alphabet.cells, KnownWords::NONE);
        Self {
            alphabet,
            side,
            problem,
            seen,
            is_structured,
            is_padded,
            count,
            cells,
            trace,
            only_stored,
            words,
        }
    }

    pub fn tracing(alphabet: &'a Alphabet, side: usize) -> Self {
        Self { trace: Some(Vec::new()), only_stored: Traits::default(), ..Self::new(alphabet, side) }
    }

    #[inline]
    pub fn clear(&mut self) {
        (self.problem, self.seen, self.is_structured, self.is_padded, self.count) = Default::default();
        self.trace.iter_mut().for_each(Vec::clear);
    }

    /// Memory is taken only for cells that come, since a wrong guess at the side may be a large one.
    #[inline(always)]
    fn make_room(&mut self, cells: usize) {
        if self.cells.len() < cells {
            self.cells.resize(cells.next_multiple_of(64), Traits::default());
        }
    }

    #[inline(always)]
    pub fn read_cell(&mut self, field: Field<'_>) {
        let index = self.count;
        self.count += 1;
        if index < self.side * self.side {
            let traits = self.words.traits(self.alphabet, field.text);
            self.make_room(index + 1);
            self.cells[index] = traits;
            self.seen |= traits;
            if !traits.is(self.only_stored) {
                self.note(traits, field.inner(), field.margins, field.text);
            }
        }
    }

    /// Reads every `STEP`th byte of a field as a cell.
    #[inline(always)]
    pub fn read_bytes<const STEP: usize>(&mut self, field: Field<'_>) {
        let (first, alphabet) = (self.count, self.alphabet);
        self.count += field.text.len().div_ceil(STEP);
        let end = self.count;
        if self.trace.is_some() || end > self.side * self.side {
            self.count = first;
            return self.read_each_byte(field, STEP);
        }
        self.make_room(end);
        let (seen, first_wrong) = alphabet.traits_of_bytes::<STEP>(field.text, &mut self.cells[first..end]);
        self.seen |= seen;
        if let (Some(index), None) = (first_wrong, &self.problem) {
            let at = field.offset + STEP * index;
            self.problem = Some(Problem::NotACell(at..at + 1));
        }
    }

    #[inline(never)]
    fn read_each_byte(&mut self, field: Field<'_>, step: usize) {
        let (first, size) = (self.count, self.side * self.side);
        let places = (0..field.text.len()).step_by(step);
        places.clone().take(size.saturating_sub(first)).for_each(|at| self.read_cell(field.part(at..at + 1)));
        self.count = first + places.len();
    }

    /// Traces a cell, and notes the problem if it is none. It takes a field's parts one by one, since a whole one
    /// would have to be built for every cell.
    #[inline(never)]
    fn note(&mut self, traits: Traits, inner: Range<usize>, margins: (usize, usize), text: &[u8]) {
        if let Some(trace) = &mut self.trace {
            let field = Field { text, offset: inner.start, margins };
            let core = if traits.is(Traits::BLANK) { field } else { field.trimmed() };
            trace.push([core.inner(), field.outer()]);
        }
        if !traits.is(self.alphabet.cells) {
            self.problem.get_or_insert(Problem::NotACell(inner));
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
            self.problem.get_or_insert(Problem::WrongRow(row.offset, cells));
        }
    }

    /// Checks the number of cells. `start` is where a fault about that points.
    #[inline]
    pub fn finish(&mut self, start: usize) {
        if self.count != self.side * self.side {
            self.problem.get_or_insert(Problem::WrongSize(start, self.count));
        }
    }

    /// Whether it is a whole board with something written on it.
    #[inline]
    pub fn is_board(&self) -> bool {
        self.problem.is_none() && (self.seen.is(Traits::WRITTEN) || self.is_structured)
    }

    /// Counts the cells that have been read. Most records need no more than [`Self::seen`].
    pub fn census(&self) -> Census {
        let Self { count, is_structured, is_padded, .. } = *self;
        let cells = &self.cells[..count.min(self.side * self.side)];
        let [xs, os, empties, blank] = Traits::count(cells);
        let (marks, written, is_whole) = (xs + os, xs + os + empties, self.problem.is_none());
        let strange = cells.len() - written - blank;
        Census { cells: count, written, marks, xs, blank, strange, is_structured, is_padded, is_whole }
    }

    pub fn first_cell(&self) -> Cell {
        self.cells[0].cell()
    }

    /// Adds the board, which must be whole, to `boards`.
    #[inline]
    pub fn push_to(&self, boards: &mut PlaneBoards, line: i32, record: Range<usize>) {
        boards.push(self.cells.as_chunks().0.iter().map(Traits::marks_of), self.side, line, record);
    }

    /// Reads a whole board from one field. Spaces around its characters are cells, unless it is
    /// whole without them, or `is_padded` says that most boards are.
    pub fn read_field(&mut self, field: Field<'_>, quoting: Quoting, is_padded: bool) {
        let (size, trimmed) = (self.side * self.side, field.trimmed());
        // A list that is longer than a board of characters cannot be one, so it is not tried as one.
        let is_list = field.text.starts_with(b"[") && trimmed.text.len() > size && field.text.is_ascii();
        if !is_list {
            let has_padding = trimmed.text.len() < field.text.len();
            let drops_padding = has_padding && (is_padded || text::characters(trimmed.text) == size);
            self.read_characters(if drops_padding { trimmed } else { field });
            self.is_padded = drops_padding;
            if self.problem.is_none() || !is_structured(field, 2 * size - 1) {
                return;
            }
        }
        // Rows may be padded too, as in `| xxx/oo./... |`. If no trimming helps, the untrimmed field is at fault.
        let padded = field.text.starts_with(b" ").then(|| [field, trimmed, field.inside(1, 0)]);
        for field in padded.into_iter().flatten().chain([field]) {
            self.clear();
            self.read_structure(field, quoting);
            self.is_structured = true;
            self.finish(field.offset);
            if self.problem.is_none() {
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
            if self.count > size {
                self.count = field.characters().count();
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
        self.problem = list.unmatched.map(Problem::Unmatched).or(self.problem.take()).or(uneven);
    }

    /// Reads a field as a board of whatever side it has. False if it is none.
    pub fn measure(&mut self, field: Field<'_>, quoting: Quoting) -> bool {
        let mut reads_as = |side: Option<usize>| {
            // Each cell takes a byte, or a divider after it.
            side.filter(|side| (3..=MAX_SIDE).contains(side) && side * side <= field.text.len() + 1)
                .is_some_and(|side| {
                    self.side = side;
                    self.clear();
                    self.read_field(field, quoting, false);
                    self.problem.is_none()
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
    static STRUCTURE: ByteSet = ByteSet::of(b"[(,;/|\n\\");
    let text = field.text.trim_ascii();
    field.text.iter().any(|&byte| STRUCTURE.has(byte)) || text.len() >= spaced_length && text.contains(&b' ')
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
