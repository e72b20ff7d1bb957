//! How a dataset writes its cells, and what else a field can hold.

use std::ops::{BitOr, BitOrAssign};

use crate::error::Error;
use crate::rules::Cell;

/// The bytes that can start a comment.
pub const COMMENT_SIGNS: &[u8] = b"#%@";

/// What a field can be taken for, as a set. `1` under `--symbols 1,-1,0` is both X and a number.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Traits(u8);

impl Traits {
    pub const X: Self = Self(1);
    pub const O: Self = Self(2);
    /// An empty cell that is written, as `.` is.
    pub const EMPTY: Self = Self(4);
    pub const BLANK: Self = Self(8);
    pub const NUMBER: Self = Self(16);
    pub const TEXT: Self = Self(32);
    /// A cell that is not spelled as its symbol is, such as `1.0` or `b'x'`.
    pub const LOOSE: Self = Self(64);
    pub const MARK: Self = Self(Self::X.0 | Self::O.0);
    pub const NOT_BLANK: Self = Self(Self::NUMBER.0 | Self::TEXT.0);
    pub const WRITTEN: Self = Self(Self::MARK.0 | Self::EMPTY.0);

    /// Whether it has any of `traits`.
    #[inline(always)]
    pub fn is(self, traits: Self) -> bool {
        self.0 & traits.0 != 0
    }

    #[inline(always)]
    pub fn cell(self) -> Cell {
        [Cell::Empty, Cell::X, Cell::O, Cell::Empty][usize::from(self.0 & Self::MARK.0)]
    }

    /// A bit for each of the `cells` that is X, and one for each that is O.
    #[inline(always)]
    pub fn marks_of(cells: &[Self; 8]) -> [u8; 2] {
        // The product gathers the lowest bit of every byte in its top byte.
        let gather =
            |bits: u64| ((bits & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        let word = u64::from_le_bytes(cells.map(|cell| cell.0));
        [gather(word), gather(word >> 1)]
    }

    /// How many of the `cells` are X, O, written as empty, and blank.
    pub fn count(cells: &[Self]) -> [usize; 4] {
        /// The four counts share one number, so that a cell costs one addition.
        static ONES: [u128; 16] = {
            let mut ones = [0; 16];
            (ones[1], ones[2], ones[4], ones[8]) = (1, 1 << 32, 1 << 64, 1 << 96);
            ones
        };
        let counts: u128 = cells.iter().map(|cell| ONES[usize::from(cell.0 & 15)]).sum();
        [0, 32, 64, 96].map(|shift| (counts >> shift) as u32 as usize)
    }

    /// Which of blank, number and text it is.
    pub fn kind(self) -> Self {
        Self(self.0 & (Self::BLANK | Self::NUMBER | Self::TEXT).0)
    }

    /// Whether `text` is blank, a number or other text, whatever the alphabet.
    fn of_text(text: &[u8]) -> Self {
        let is_numeric = |byte: &u8| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b',' | b'e' | b'E');
        match text {
            [] | b" " | b"\t" => Self::BLANK,
            _ if text.iter().all(is_numeric) && text.iter().any(u8::is_ascii_digit) => Self::NUMBER,
            _ => Self::TEXT,
        }
    }
}

impl BitOr for Traits {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Traits {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

#[derive(Clone)]
pub struct Alphabet {
    of_byte: [Traits; 256],
    /// For each byte, the cells whose spellings have it.
    in_spellings: [Traits; 256],
    /// Every spelling. Of two that are alike, the first counts.
    spellings: Vec<(Vec<u8>, Traits)>,
    values: Vec<(f64, Traits)>,
    /// The traits that make a cell. A blank is one, unless `--symbols` writes the empty cell.
    pub cells: Traits,
    pub is_default: bool,
    /// What to tell the user about a cell that is unknown, if the sample shows a better alphabet.
    pub remedy: Option<String>,
}

impl Alphabet {
    pub fn new(symbols: Option<&[String; 3]>) -> Result<Self, Error> {
        let mut alphabet = Self {
            of_byte: std::array::from_fn(|byte| Traits::of_text(&[byte as u8])),
            in_spellings: [Traits::default(); 256],
            spellings: Vec::new(),
            values: Vec::new(),
            cells: Traits::WRITTEN | Traits::BLANK,
            is_default: symbols.is_none(),
            remedy: None,
        };
        let Some(symbols) = symbols else {
            for (spellings, traits) in [("xX", Traits::X), ("oO", Traits::O), ("bBeE._-", Traits::EMPTY)] {
                spellings.bytes().for_each(|byte| alphabet.add(&[byte], traits));
            }
            return Ok(alphabet);
        };
        let [x, o, empty] = symbols.each_ref().map(|symbol| symbol.trim());
        if x.is_empty() || o.is_empty() || x == o || x == empty || o == empty {
            return Err(Error::usage(
                "--symbols needs three different symbols, of which only the last may be blank",
            ));
        }
        if !empty.is_empty() {
            alphabet.cells = Traits::WRITTEN;
        }
        let symbols = [(x, Traits::X), (o, Traits::O), (empty, Traits::EMPTY)];
        // Letter case is ignored, unless it is what tells two symbols apart: the exact spelling wins.
        for spell in [str::to_owned, str::to_lowercase, str::to_uppercase] {
            symbols.iter().for_each(|&(symbol, traits)| alphabet.add(spell(symbol).as_bytes(), traits));
        }
        let values = symbols.map(|(symbol, traits)| Some((value(symbol.as_bytes())?, traits)));
        let is_unique = |number| values.iter().flatten().filter(|(other, _)| *other == number).count() == 1;
        alphabet.values.extend(values.iter().flatten().filter(|(number, _)| is_unique(*number)));
        for digit in b'0'..=b'9' {
            if !alphabet.of_byte[usize::from(digit)].is(Traits::WRITTEN) {
                alphabet.of_byte[usize::from(digit)] = alphabet.traits_by_value(&[digit]);
            }
        }
        Ok(alphabet)
    }

    fn add(&mut self, symbol: &[u8], cell: Traits) {
        if symbol.is_empty() || self.spellings.iter().any(|(known, _)| known == symbol) {
            return;
        }
        let traits = cell | Traits::of_text(symbol);
        self.spellings.push((symbol.to_vec(), traits));
        symbol.iter().for_each(|&byte| self.in_spellings[usize::from(byte)] |= cell);
        if let [byte] = *symbol {
            self.of_byte[usize::from(byte)] = traits;
        }
    }

    /// The ways to write one of X, O and an empty cell.
    pub fn spellings_of(&self, cell: Cell) -> impl Iterator<Item = &[u8]> {
        self.spellings.iter().filter(move |(_, traits)| traits.cell() == cell).map(|(text, _)| &text[..])
    }

    #[inline]
    pub fn cells_spelled_with(&self, byte: u8) -> Traits {
        self.in_spellings[usize::from(byte)]
    }

    /// What a field is, or an item of a list, or one character of a board.
    #[inline(always)]
    pub fn traits(&self, text: &[u8]) -> Traits {
        match *text {
            [] => Traits::BLANK,
            [byte] => self.of_byte[usize::from(byte)],
            _ => self.traits_of_word(text),
        }
    }

    /// Sets `out` to the traits of every `STEP`th byte of `text`. Gives all those together, and the index of the first
    /// that is no cell. Kept out of line, so that its loop has the registers to itself.
    #[inline(never)]
    pub fn traits_of_bytes<const STEP: usize>(
        &self,
        text: &[u8],
        out: &mut [Traits],
    ) -> (Traits, Option<usize>) {
        let (mut seen, mut first_wrong) = (Traits::default(), None);
        let (whole, last) = text.as_chunks::<STEP>();
        let mut read = |index: usize, byte: u8, traits: &mut Traits| {
            *traits = self.of_byte[usize::from(byte)];
            seen |= *traits;
            if !traits.is(self.cells) {
                first_wrong = first_wrong.or(Some(index));
            }
        };
        whole
            .iter()
            .zip(&mut *out)
            .enumerate()
            .for_each(|(index, (bytes, traits))| read(index, bytes[0], traits));
        last.iter().for_each(|&byte| read(whole.len(), byte, &mut out[whole.len()]));
        (seen, first_wrong)
    }

    fn traits_of_word(&self, text: &[u8]) -> Traits {
        match *trim(text) {
            [] => Traits::BLANK,
            // Python prints a string in single quotes.
            [byte] | [b'\'', byte, b'\''] => self.of_byte[usize::from(byte)],
            // This is how pandas writes bytes.
            [b'b', b'\'', ref inner @ .., b'\''] if !inner.contains(&b'\'') => {
                self.traits(inner) | Traits::LOOSE
            }
            ref text @ [first, ..] if !self.cells_spelled_with(first).is(Traits::WRITTEN) => {
                self.traits_by_value(text)
            }
            ref text => {
                let exact = self.spellings.iter().find(|(symbol, _)| symbol.iter().eq(text));
                exact.map_or_else(|| self.traits_by_value(text), |&(_, traits)| traits)
            }
        }
    }

    fn traits_by_value(&self, text: &[u8]) -> Traits {
        let traits = Traits::of_text(text);
        let number = (traits == Traits::NUMBER && !self.values.is_empty()).then(|| value(text)).flatten();
        let symbol = self.values.iter().find(|&&(value, _)| Some(value) == number);
        symbol.map_or(traits, |&(_, cell)| traits | cell | Traits::LOOSE)
    }

    /// The first bytes that make a line a comment: those that start no cell.
    pub fn comment_signs(&self) -> Vec<u8> {
        let starts_cell = |sign: &u8| self.spellings.iter().any(|(symbol, _)| symbol[0] == *sign);
        COMMENT_SIGNS.iter().copied().filter(|sign| !starts_cell(sign)).collect()
    }
}

/// The traits of the short words that were last seen, such as `-1` and `1.0`. Working those out takes many times
/// as long as looking them up.
pub struct KnownWords([(u64, Traits); 32]);

impl KnownWords {
    pub const NONE: Self = Self([(0, Traits(0)); _]);

    /// The same as [`Alphabet::traits`], which must always be that of one `alphabet`.
    #[inline(always)]
    pub fn traits(&mut self, alphabet: &Alphabet, text: &[u8]) -> Traits {
        let (2..=4, Some(&start), Some(&end)) = (text.len(), text.first_chunk(), text.last_chunk()) else {
            return alphabet.traits(text);
        };
        let key = u64::from(u16::from_le_bytes(start))
            | u64::from(u16::from_le_bytes(end)) << 16
            | (text.len() as u64) << 32;
        let known = &mut self.0[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 59) as usize];
        if known.0 != key {
            *known = (key, alphabet.traits_of_word(text));
        }
        known.1
    }
}

fn value(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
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
