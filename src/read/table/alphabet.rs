//! How a table writes its cells.

use crate::error::Error;
use crate::text::first_character;

/// A cell's canonical character, and whether the table wrote anything for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Symbol {
    pub cell: u8,
    pub is_written: bool,
}

#[derive(Clone)]
pub struct Alphabet {
    /// The canonical character of each written one-byte symbol, else 0.
    pub bytes: [u8; 256],
    longer: Vec<(Vec<u8>, u8)>,
    /// Whether a space or an empty field is an empty cell.
    pub allows_blank: bool,
    pub is_default: bool,
}

impl Alphabet {
    pub fn new(symbols: Option<&[String; 3]>) -> Result<Self, Error> {
        let mut alphabet =
            Self { bytes: [0; 256], longer: Vec::new(), allows_blank: true, is_default: symbols.is_none() };
        let Some(symbols) = symbols else {
            for (spellings, cell) in [("xX", b'X'), ("oO", b'O'), ("bBeE._-", b' ')] {
                spellings.bytes().for_each(|byte| alphabet.add(&[byte], cell));
            }
            return Ok(alphabet);
        };
        let [x, o, empty] = symbols.each_ref().map(|symbol| symbol.trim());
        if x.is_empty() || o.is_empty() || x == o || x == empty || o == empty {
            return Err(Error::usage(
                "--symbols needs three different symbols, of which only the last may be blank",
            ));
        }
        alphabet.allows_blank = empty.is_empty();
        // Letter case is ignored, unless it is what tells two symbols apart: the exact spelling wins.
        for spell in [str::to_uppercase, str::to_lowercase, str::to_owned] {
            for (symbol, cell) in [(x, b'X'), (o, b'O'), (empty, b' ')] {
                alphabet.add(spell(symbol).as_bytes(), cell);
            }
        }
        Ok(alphabet)
    }

    fn add(&mut self, symbol: &[u8], cell: u8) {
        match *symbol {
            [] => {}
            [byte] => self.bytes[usize::from(byte)] = cell,
            _ => self.longer.insert(0, (symbol.to_vec(), cell)),
        }
    }

    /// The cell that a field, or a character of a one-field board, stands for.
    #[inline]
    pub fn symbol(&self, text: &[u8]) -> Option<Symbol> {
        let cell = match *trim(text) {
            [] => return self.allows_blank.then_some(Symbol { cell: b' ', is_written: false }),
            // ARFF files may put nominal values in single quotes.
            [byte] | [b'\'', byte, b'\''] => self.bytes[usize::from(byte)],
            ref longer => self.longer.iter().find(|(symbol, _)| symbol == longer)?.1,
        };
        (cell != 0).then_some(Symbol { cell, is_written: true })
    }

    /// Lines that start so are comments, unless that is how a cell starts.
    pub fn is_comment(&self, line: &[u8]) -> bool {
        line.first().is_some_and(|&first| {
            b"#%@".contains(&first)
                && self.bytes[usize::from(first)] == 0
                && self.longer.iter().all(|(symbol, _)| symbol[0] != first)
        })
    }
}

/// `text` less the spaces and no-break spaces around it.
#[inline]
pub fn trim(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..]
    | [0xc2, 0xa0, rest @ ..]
    | [rest @ .., b' ' | b'\t']
    | [rest @ .., 0xc2, 0xa0] = text
    {
        text = rest;
    }
    text
}

/// Each character of a one-field board, with its offset.
pub fn characters(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let character = if text.get(at)?.is_ascii() { &text[at..=at] } else { first_character(&text[at..]) };
        at += character.len();
        Some((at - character.len(), character))
    })
}
