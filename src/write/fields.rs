//! The fields that are added to a record, in the syntax of JSON or of its table.

use crate::batch::{Structure, TableStyle};
use crate::output::{Buffer, Padded};

/// The text of some added fields, with the separator before each.
pub type Suffix = Padded<112>;

/// Writes more fields for the game at an index.
pub type MoreFields<'a> = Box<dyn FnMut(usize, &mut Buffer) + 'a>;

/// What is added to each game of a batch. Few texts differ, so each is made once and a game has its number.
pub struct Additions<'a> {
    pub codes: &'a [u16],
    /// By code. `None` leaves the game out.
    pub suffixes: &'a [Option<Suffix>],
    /// For fields that are too many to list.
    pub more: Option<MoreFields<'a>>,
}

impl<'a> Additions<'a> {
    #[inline]
    pub fn suffix(&self, index: usize) -> Option<&'a [u8]> {
        self.suffixes[usize::from(self.codes[index])].as_ref().map(|suffix| &suffix.bytes[..suffix.length])
    }

    #[inline]
    pub fn write(&mut self, index: usize, out: &mut Buffer) {
        out.push(self.suffix(index).unwrap_or_default());
        self.write_more(index, out);
    }

    #[inline]
    pub fn write_more(&mut self, index: usize, out: &mut Buffer) {
        self.more.iter_mut().for_each(|more| more(index, out));
    }
}

/// The title of an added field.
#[derive(Clone)]
pub struct Title {
    pub name: &'static str,
    /// The words that it can hold, for ARFF to declare. With none it is a string.
    pub words: Vec<&'static str>,
}

#[derive(Clone, Copy)]
pub enum FieldStyle {
    Json,
    Table(TableStyle),
}

impl FieldStyle {
    pub const CSV: Self = Self::Table(TableStyle { separator: b',', is_framed: false, is_arff: false });

    /// Grids and lines of moves have no fields, so they become CSV where some are added.
    pub fn of(structure: &Structure) -> Self {
        match *structure {
            Structure::Table { style, .. } => Self::Table(style),
            Structure::Json => Self::Json,
            Structure::Grid | Structure::MoveLines => Self::CSV,
        }
    }

    /// A word that needs no escapes.
    pub fn word(self, title: &str, word: Option<&str>, out: &mut Buffer) {
        let quote = if matches!(self, Self::Json) { "\"" } else { "" };
        self.field(
            title,
            word.map(|word| {
                move |out: &mut Buffer| [quote, word, quote].iter().for_each(|text| out.push(text))
            }),
            out,
        );
    }

    pub fn flag(self, title: &str, flag: Option<bool>, out: &mut Buffer) {
        self.field(
            title,
            flag.map(|flag| move |out: &mut Buffer| out.push(if flag { "true" } else { "false" })),
            out,
        );
    }

    /// With no numbers, the value is missing.
    pub fn numbers(self, title: &str, numbers: impl Iterator<Item = usize>, out: &mut Buffer) {
        let mut numbers = numbers.peekable();
        let write = numbers.next().map(|first| {
            move |out: &mut Buffer| {
                let [opening, divider, closing] = match self {
                    Self::Json => ["[", ",", "]"],
                    Self::Table(table) if table.is_arff && numbers.peek().is_some() => ["'", " ", "'"],
                    Self::Table(table) if table.separator == b' ' && numbers.peek().is_some() => {
                        ["\"", " ", "\""]
                    }
                    Self::Table(_) => ["", " ", ""],
                };
                out.push(opening);
                out.push_number(first as u64);
                for number in numbers {
                    out.push(divider);
                    out.push_number(number as u64);
                }
                out.push(closing);
            }
        });
        self.field(title, write, out);
    }

    fn field(self, title: &str, write_value: Option<impl FnOnce(&mut Buffer)>, out: &mut Buffer) {
        match self {
            Self::Json => [",\"", title, "\":"].iter().for_each(|text| out.push(text)),
            Self::Table(table) => out.push([if table.is_framed { b' ' } else { table.separator }]),
        }
        match (write_value, self) {
            (Some(write_value), _) => write_value(out),
            (None, Self::Json) => out.push("null"),
            (None, Self::Table(table)) => out.push(table.missing()),
        }
        if matches!(self, Self::Table(TableStyle { is_framed: true, .. })) {
            out.push(" |");
        }
    }
}

/// What `write` adds.
pub fn suffix(write: impl FnOnce(&mut Buffer)) -> Suffix {
    let mut text = Buffer::default();
    write(&mut text);
    Suffix::EMPTY.and(&text)
}
