//! Writes short pieces at a fixed width, which is far cheaper than copying their exact lengths.

use crate::output::Padded;
use crate::rules::{Direction, Verdict};

/// The names of all variants, padded.
macro_rules! names {
    ($all:expr) => {{
        let (mut names, mut at) = ([Padded::EMPTY; $all.len()], 0);
        while at < names.len() {
            names[at] = Padded::EMPTY.and($all[at].name().as_bytes());
            at += 1;
        }
        names
    }};
}

/// Each number below 1000 as three digits, and then how many it needs.
pub static DIGITS: [[u8; 4]; 1000] = {
    let (mut digits, mut number) = ([[0; 4]; 1000], 0);
    while number < digits.len() {
        let length = 1 + (number > 9) as u8 + (number > 99) as u8;
        digits[number] = [
            b'0' + (number / 100) as u8,
            b'0' + (number / 10 % 10) as u8,
            b'0' + (number % 10) as u8,
            length,
        ];
        number += 1;
    }
    digits
};

/// Writes into a buffer's spare room, which has more to spare than any one piece needs.
pub struct Pen<'b> {
    pub spare: &'b mut [u8],
    pub at: usize,
}

impl Pen<'_> {
    #[inline(always)]
    pub fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    #[inline(always)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.spare[self.at..self.at + bytes.len()].copy_from_slice(bytes);
        self.at += bytes.len();
    }

    #[inline(always)]
    pub fn put<const WIDTH: usize>(&mut self, bytes: [u8; WIDTH], length: usize) {
        self.spare[self.at..self.at + WIDTH].copy_from_slice(&bytes);
        self.at += length;
    }

    #[inline(always)]
    pub fn padded<const WIDTH: usize>(&mut self, text: &Padded<WIDTH>) {
        self.put(text.bytes, text.length);
    }

    /// A number that is seldom above 999, such as a side or a cell.
    #[inline(always)]
    pub fn small_number(&mut self, number: usize) {
        match DIGITS.get(number) {
            Some(&digits) => self
                .put((u32::from_le_bytes(digits) >> (8 * (3 - digits[3]))).to_le_bytes(), digits[3].into()),
            None => self.text(itoa::Buffer::new().format(number)),
        }
    }

    #[inline(always)]
    pub fn verdict(&mut self, verdict: Verdict) {
        static NAMES: [Padded<16>; 7] = names!(Verdict::ALL);
        self.padded(&NAMES[verdict as usize]);
    }

    #[inline(always)]
    pub fn direction(&mut self, direction: Direction) {
        static NAMES: [Padded<16>; 4] = names!(Direction::ALL);
        self.padded(&NAMES[direction as usize]);
    }
}
