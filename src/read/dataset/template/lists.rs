//! The step of a template that reads a list of moves, and the first stage that prepares for it.
//!
//! Every well-formed move in the chunk is found at once, in a list or not, and turned into its cell. A list is
//! then the stretch of those from the cursor up to the first *stop*: a move with no gap and no move after it.
//!
//! ```text
//! text     [ 1 1 2 , 7 , 9 8 ] , 3
//! starts   0 1 0 0 0 1 0 1 0 0 0 1     cells 112, 7, 98, 3
//! stops    0 0 0 0 0 0 0 0 1 0 0 1     the list has the first three
//! ```
//!
//! Each move is two small numbers: its hundreds and the rest, its letter and its number, or the two of a pair.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64, u16x32, u64x8};

use super::masks::{Mask, Masks, WINDOW, window, word};
use crate::search::Flags;
use crate::search::games::GameSearch;
use crate::simd::{
    Kernel, below, extract_bits, keep_numbers, load_words, positions, shifted_words, store_words, vectorize,
};

/// What stands before a move's last one or two digits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Head {
    /// Nothing, and each digit is a move, as in `40821`.
    Nothing,
    Hundreds,
    Letter,
    /// The first number of a pair, and then this many bytes of fixed text.
    Number(usize),
}

/// One of a move's two numbers. It may take `count` values from `least` on, each `step` cells further.
#[derive(Clone, Copy)]
pub struct Axis {
    pub least: u8,
    pub count: u8,
    pub step: i16,
}

pub struct ListSyntax {
    pub head: Head,
    /// The text between the two numbers of a pair.
    pub middle: Vec<u8>,
    pub axes: [Axis; 2],
    /// The cell that the least values give, and the number of cells.
    pub origin: i16,
    pub cells: u16,
    pub padding: Option<Padding>,
    pub search: GameSearch,
}

/// What may follow a list's last move any number of times, such as `,-1`.
pub struct Padding {
    /// The text over and over, and its own length.
    pub repeated: [u8; 64],
    pub length: u8,
    /// For a run of columns, how many there are. The moves and the padding must fill them.
    pub columns: Option<usize>,
}

impl Padding {
    /// Where the padding from `at` on ends, after so many `moves`; or `failed`, the chunk's end, if it is amiss.
    #[inline(always)]
    pub fn end<S: Simd>(&self, simd: S, text: &[u8], (at, failed): (usize, usize), moves: usize) -> usize {
        let (mut end, repeated) = (at, u8x64::from_slice(simd, &self.repeated));
        while end < failed {
            let alike =
                u8x64::from_slice(simd, &text[end..end + 64]).simd_eq(repeated).to_bitmask().trailing_ones()
                    as u8;
            end += usize::from(alike - alike % self.length);
            if alike < 64 {
                break;
            }
        }
        let Some(columns) = self.columns else { return end };
        // Later columns may look like padding too.
        let wanted = columns.checked_sub(moves).map(|left| at + left * usize::from(self.length));
        wanted.filter(|&wanted| wanted <= end).unwrap_or(failed)
    }
}

/// The moves of a chunk.
pub struct Lists {
    digits: Mask,
    /// Where a run of digits starts, or in a list of letters, the letters.
    heads: Mask,
    zeros: Mask,
    ends: Mask,
    /// In a list of pairs: where the middle of one starts, if a last number follows it.
    tails: Mask,
    starts: Mask,
    stops: Mask,
    /// How many moves start before each 64 bytes.
    before: [u16; 1024],
    /// A cell for each start. One that is off the board is the cell after the last.
    pub cells: Vec<u16>,
    /// For each record, its stretch of those and its verdict.
    pub games: Vec<Range<u32>>,
    pub flags: Vec<Flags>,
}

impl Default for Lists {
    fn default() -> Self {
        let [digits, heads, zeros, ends, tails, starts, stops] = [[0; _]; _];
        let (cells, games, flags) = Default::default();
        Self { digits, heads, zeros, ends, tails, starts, stops, before: [0; _], cells, games, flags }
    }
}

impl Lists {
    /// Finds the moves in the first `length` bytes of `chunk`, whose gaps and middles are in `masks`.
    pub fn find(
        &mut self,
        kernel: Kernel,
        syntax: (&ListSyntax, usize),
        masks: &Masks,
        chunk: &[u8],
        length: usize,
    ) {
        vectorize!(kernel, simd => self.find_with(simd, syntax, masks, chunk, length));
    }

    #[inline(always)]
    fn find_with<S: Simd>(
        &mut self,
        simd: S,
        (syntax, gap): (&ListSyntax, usize),
        masks: &Masks,
        chunk: &[u8],
        length: usize,
    ) {
        self.mark_bytes(simd, syntax.head, chunk);
        self.mark_moves(simd, (syntax.head, gap), masks, length);
        // Each kind of move gets a loop of its own.
        match syntax.head {
            Head::Nothing => self.gather(simd, (syntax, Head::Nothing), chunk, length),
            Head::Hundreds => self.gather(simd, (syntax, Head::Hundreds), chunk, length),
            Head::Letter => self.gather(simd, (syntax, Head::Letter), chunk, length),
            Head::Number(middle) => self.gather(simd, (syntax, Head::Number(middle)), chunk, length),
        }
    }

    #[inline(always)]
    fn mark_bytes<S: Simd>(&mut self, simd: S, head: Head, chunk: &[u8]) {
        let mut earlier = 0;
        for (index, text) in chunk.as_chunks::<64>().0.iter().enumerate() {
            let (text, at) = (u8x64::from_slice(simd, text), 8 * below::<1024>(index));
            let digits = is_digit(text - b'0').to_bitmask();
            let (heads, zeros) = if head == Head::Letter {
                (letter_number(text).simd_le(25).to_bitmask(), 0)
            } else {
                (digits & !(digits << 1 | earlier >> 63), positions(text, b'0'))
            };
            self.digits[at..at + 8].copy_from_slice(&digits.to_le_bytes());
            self.heads[at..at + 8].copy_from_slice(&heads.to_le_bytes());
            self.zeros[at..at + 8].copy_from_slice(&zeros.to_le_bytes());
            earlier = digits;
        }
    }

    /// A number with a leading zero or too many digits starts no move, since JSON or the board has no such number.
    #[inline(always)]
    fn mark_moves<S: Simd>(&mut self, simd: S, (head, gap): (Head, usize), masks: &Masks, length: usize) {
        let Self { digits, heads, zeros, ends, tails, starts, stops, .. } = self;
        let places = (0..length / 8 + 8).step_by(64);
        for at in places.clone() {
            let (here, [next, after]) =
                (load_words(simd, digits, at), [ahead(simd, digits, at, 1), ahead(simd, digits, at, 2)]);
            let (heads, is_short) =
                (load_words(simd, heads, at), !next | !load_words(simd, zeros, at) & !after);
            let (first, last) = match head {
                Head::Nothing => (here, here),
                Head::Hundreds => (
                    heads & (is_short | !load_words(simd, zeros, at) & !ahead(simd, digits, at, 3)),
                    here & !next,
                ),
                Head::Letter => (heads & next & !(after & ahead(simd, digits, at, 3)), here & !next),
                Head::Number(middle) => {
                    let goes_on = ahead(simd, &masks.middles, at, 1) & ahead(simd, digits, at, 1 + middle);
                    (heads & is_short, here & !next & !goes_on)
                }
            };
            store_words(first, starts, at);
            store_words(last, ends, at);
        }
        if let Head::Number(middle) = head {
            // So far each short number is a start. It stays one only if a middle and a last number follow it.
            for at in places.clone() {
                let is_last = ahead(simd, ends, at, middle)
                    | ahead(simd, digits, at, middle + 1) & ahead(simd, ends, at, middle + 1);
                store_words(
                    load_words(simd, &masks.middles, at) & ahead(simd, starts, at, middle) & is_last,
                    tails,
                    at,
                );
            }
            for at in places.clone() {
                let has_tail =
                    ahead(simd, tails, at, 1) | ahead(simd, digits, at, 1) & ahead(simd, tails, at, 2);
                store_words(load_words(simd, starts, at) & has_tail, starts, at);
            }
        }
        for at in places {
            let has_gap = if gap == 0 { !u64x8::splat(simd, 0) } else { ahead(simd, &masks.gaps, at, 1) };
            store_words(
                load_words(simd, ends, at) & !(has_gap & ahead(simd, starts, at, 1 + gap)),
                stops,
                at,
            );
        }
    }

    /// Works out the cell of each move that starts.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, (syntax, head): (&ListSyntax, Head), chunk: &[u8], length: usize) {
        self.cells.resize(self.cells.len().max(length + 128), 0);
        let (cells, mut count, (axes, origin, outside)) =
            (&mut self.cells[..], 0, (syntax.axes, syntax.origin, syntax.cells));
        for index in 0..=length / 64 {
            let text: &[u8; 128] = chunk[64 * index..].first_chunk().expect("a chunk has slack");
            let (zero, [one, two, three]) =
                (u8x64::splat(simd, 0), [digit(simd, text, 0), digit(simd, text, 1), digit(simd, text, 2)]);
            let (first, second) = match head {
                Head::Nothing => (zero, one),
                Head::Hundreds => {
                    let is_long = is_digit(two) & is_digit(three);
                    (is_long.select(one, zero), number(is_long.select(two, one), is_long.select(three, two)))
                }
                Head::Letter => (letter_number(one + b'0'), number(two, three)),
                Head::Number(middle) => {
                    let (is_long, at) = (is_digit(two), 1 + below::<32>(middle));
                    let [four, five, six] =
                        [digit(simd, text, at), digit(simd, text, at + 1), digit(simd, text, at + 2)];
                    (number(one, two), number(is_long.select(five, four), is_long.select(six, five)))
                }
            };
            let starts = word(&self.starts, 8 * below::<1024>(index));
            self.before[below::<1024>(index)] = count as u16;
            // Other moves take two bytes or more, so each pair of bytes starts one at most.
            let rounds = if head == Head::Nothing {
                &[
                    (first.widen().0, second.widen().0, starts as u32),
                    (first.widen().1, second.widen().1, (starts >> 32) as u32),
                ][..]
            } else {
                let is_start = mask8x64::from_bitmask(simd, starts);
                let [first, second] = [is_start.select(first, zero), is_start.select(second, zero)];
                let kept = extract_bits(simd, starts | starts >> 1, 0x5555_5555_5555_5555) as u32;
                &[(first.pairwise_widening_add(), second.pairwise_widening_add(), kept)]
            };
            for &(first, second, kept) in rounds {
                let found = cell([first, second], axes, origin, outside);
                keep_numbers(found, kept, cells[count..].first_chunk_mut().expect("there is room"));
                count += kept.count_ones() as usize;
            }
        }
    }

    /// The moves of the list at `at`, and where it ends. That is `failed`, the chunk's end, if there is no list.
    #[inline(always)]
    pub fn list_at(&self, at: usize, failed: usize) -> (Range<u32>, usize) {
        // A short list ends within the first window, wherever it starts.
        let mut from = at;
        while window(&self.stops, from) == 0 && from < failed {
            from += WINDOW;
        }
        let end = from + window(&self.stops, from).trailing_zeros() as usize + 1;
        if end >= failed || window(&self.starts, at) & 1 == 0 {
            return (0..0, failed);
        }
        (self.moves_before(at)..self.moves_before(end), end)
    }

    #[inline(always)]
    fn moves_before(&self, at: usize) -> u32 {
        let index = below::<1024>(at / 64);
        u32::from(self.before[index])
            + (word(&self.starts, 8 * index) & !(u64::MAX << (at % 64))).count_ones()
    }
}

/// The cell that each move's two numbers give, or `outside` if that is off the board.
#[inline(always)]
fn cell<S: Simd>(
    [first, second]: [u16x32<S>; 2],
    [one, two]: [Axis; 2],
    origin: i16,
    outside: u16,
) -> u16x32<S> {
    let (first, second) = (first - u16::from(one.least), second - u16::from(two.least));
    let cell = first * one.step as u16 + second * two.step as u16 + origin as u16;
    let excess =
        first.saturating_sub(u16::from(one.count) - 1) | second.saturating_sub(u16::from(two.count) - 1);
    excess.simd_eq(0).select(cell.min(outside), u16x32::splat(cell.token(), outside))
}

/// The bits of a mask for the bytes that lie `bytes` further on.
#[inline(always)]
fn ahead<S: Simd>(simd: S, mask: &Mask, at: usize, bytes: usize) -> u64x8<S> {
    shifted_words(simd, mask, at + bytes / 8, bytes as u32 % 8)
}

/// The bytes from `at` on, less `0`.
#[inline(always)]
fn digit<S: Simd>(simd: S, text: &[u8; 128], at: usize) -> u8x64<S> {
    u8x64::from_slice(simd, &text[at..at + 64]) - b'0'
}

#[inline(always)]
fn is_digit<S: Simd>(values: u8x64<S>) -> mask8x64<S> {
    values.simd_le(9)
}

/// From 0 for `a` and `A`.
#[inline(always)]
fn letter_number<S: Simd>(text: u8x64<S>) -> u8x64<S> {
    (text | 0x20) - b'a'
}

/// The number that starts with the digit `first`, and has `second` too if that is a digit.
#[inline(always)]
fn number<S: Simd>(first: u8x64<S>, second: u8x64<S>) -> u8x64<S> {
    let twice = first + first;
    let five_times = twice + twice + first;
    is_digit(second).select(five_times + five_times + second, first)
}
