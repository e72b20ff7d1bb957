//! The line ends and trailing spaces of a solver's output, and how it spells a dataset's verdicts. Writing the
//! right answers in the same style lets them be compared as bytes.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64};
use memchr::memmem;

use crate::batch::bits::low_bits;
use crate::output::{Buffer, Padded};
use crate::rules::Verdict;
use crate::simd::positions;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    has_crlf: bool,
    is_stripped: bool,
    /// Whether its verdicts are names, such as `x-wins`.
    pub has_names: bool,
}

impl Style {
    /// Learns from a right answer.
    pub fn learn(&mut self, expected: &[u8], actual: &[u8]) {
        self.has_crlf = actual.ends_with(b"\r\n");
        if memmem::find(expected, b" \n").is_some() {
            self.is_stripped = memmem::find(actual, if self.has_crlf { b" \r" } else { b" \n" }).is_none();
        }
    }

    /// Adds a line with the name of each verdict to `out`.
    pub fn write_names(self, verdicts: impl Iterator<Item = Verdict>, out: &mut Buffer) {
        let ending = if self.has_crlf { &b"\r\n"[..] } else { b"\n" };
        let lines =
            Verdict::ALL.map(|verdict| Padded::<16>::EMPTY.and(verdict.name().as_bytes()).and(ending));
        for verdict in verdicts {
            let length = lines[verdict as usize].write(out.spare(16), 0);
            out.advance(length);
        }
    }

    /// Adds whole lines to `out`. A short line is copied at a fixed width, which needs no loop.
    #[inline(always)]
    pub fn apply<S: Simd>(self, simd: S, text: &[u8], out: &mut Buffer) {
        let (ending, ending_length) = if self.has_crlf { (*b"\r\n", 2) } else { (*b"\n\0", 1) };
        let (mut start, mut length) = (0, 0);
        let (whole, rest) = text.as_chunks::<64>();
        let mut last = [0; 64];
        last[..rest.len()].copy_from_slice(rest);
        // A line is at least two bytes, so the text grows by half at most.
        let spare = out.spare(text.len() * 3 / 2 + 64);
        for (index, bytes) in whole.iter().chain([&last]).enumerate() {
            let mut ends = positions(u8x64::from_slice(simd, bytes), b'\n');
            while ends != 0 {
                let end = 64 * index + ends.trailing_zeros() as usize;
                ends &= ends - 1;
                length += match text.get(start..start + 32).filter(|_| end - start <= 32) {
                    Some(window) => {
                        let line = u8x32::from_slice(simd, window);
                        line.store_slice(&mut spare[length..length + 32]);
                        let padding = if self.is_stripped { line.simd_eq(b' ').to_bitmask() } else { 0 };
                        64 - (!padding & low_bits(end - start)).leading_zeros() as usize
                    }
                    None => {
                        let line = if self.is_stripped {
                            text[start..end].trim_ascii_end()
                        } else {
                            &text[start..end]
                        };
                        spare[length..][..line.len()].copy_from_slice(line);
                        line.len()
                    }
                };
                spare[length..length + 2].copy_from_slice(&ending);
                length += ending_length;
                start = end + 1;
            }
        }
        out.advance(length);
    }
}
