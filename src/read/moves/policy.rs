//! A move that is given as a policy: a list with a number for each cell, of which the largest is played.

use super::spelling::{Move, Spelling, in_brackets, is_wrapper};

impl Spelling {
    /// The first of the largest. `None` unless `text` is a list of n² numbers, flat or in rows, as JSON,
    /// Python or NumPy print one. An empty list is a missing move.
    pub fn parse_policy(self, text: &[u8]) -> Option<Move> {
        let list = in_brackets(text).filter(|&(_, length)| length == text.len());
        let list = str::from_utf8(list.map_or(text, |(inner, _)| &text[inner])).ok()?;
        let (mut count, mut best, mut largest) = (0, 0, f64::NEG_INFINITY);
        for item in
            list.split(|character| matches!(character, ',' | ' ' | '[' | ']' | '(' | ')' | ';' | '\t'..='\r'))
        {
            if item.is_empty() || item.starts_with(char::is_alphabetic) && is_wrapper(item.as_bytes()) {
                continue;
            }
            let weight = item.parse::<f64>().ok().filter(|weight| !weight.is_nan())?;
            if weight > largest {
                (best, largest) = (count, weight);
            }
            count += 1;
        }
        (count == self.side * self.side)
            .then_some(Move::Cell(best))
            .or((text == b"[]").then_some(Move::Padding))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::Notation;

    fn parsed(text: &str) -> Option<Move> {
        Spelling { notation: Notation::Cell, first_cell: 1, side: 2 }.parse_policy(text.as_bytes())
    }

    #[test]
    fn the_first_of_the_largest_is_played() {
        for text in [
            "[0,0.4,0.4,2e-1]",
            "[0.  0.7\n 0.3 0. ]",
            "[[-3, -1], [-Infinity, -2]]",
            "array([-inf, 9, 1, 9], dtype=float32)",
            "[np.float32(0.0), np.float32(1.0), np.float32(0.0), np.float32(0.0)]",
            "0 1 0 0",
        ] {
            assert_eq!(parsed(text), Some(Move::Cell(1)), "{text}");
        }
    }

    #[test]
    fn another_length_or_an_item_that_is_no_number_is_no_move() {
        for text in ["[0,1,0]", "[0,1,0,0,0]", "[0,1,NaN,0]", "[0,1,null,0]", "[0 1 ... 0]", "pass"] {
            assert_eq!(parsed(text), None, "{text}");
        }
        assert_eq!(parsed("[]"), Some(Move::Padding));
    }
}
