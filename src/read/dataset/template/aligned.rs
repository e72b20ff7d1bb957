//! Numbers that are padded into columns, as in ` 1 -1  0`. With their padding, all cells have one length.

use super::Example;
use super::learn::Token;

/// The examples with spaces added to their shorter cells, if that makes most of them alike.
pub fn with_padding<'a>(examples: &[Example<'a>]) -> Option<Vec<Example<'a>>> {
    let lengths = || examples.iter().flat_map(|example| &example.cells).map(|[_, outer]| outer.len());
    let width = lengths().max().filter(|&longest| lengths().any(|length| length < longest))?;
    [true, false].into_iter().find_map(|is_before| {
        let padded: Vec<_> = examples.iter().filter_map(|example| example.padded(width, is_before)).collect();
        let around = |example: &Example<'_>| {
            Vec::from_iter(example.cells.iter().map(|[_, outer]| outer.start - example.cells[0][1].start))
        };
        let first = around(padded.first()?);
        (2 * padded.iter().filter(|example| around(example) == first).count() > examples.len())
            .then_some(padded)
    })
}

impl Example<'_> {
    /// `None` unless each cell has the spaces for that, and some text is still left to divide it from its neighbours.
    fn padded(&self, width: usize, is_before: bool) -> Option<Self> {
        let pad = |[inner, outer]: &[std::ops::Range<usize>; 2]| {
            let start = if is_before { outer.end.checked_sub(width)? } else { outer.start };
            let added =
                self.text.get(start..outer.start)?.iter().chain(self.text.get(outer.end..start + width)?);
            added.into_iter().all(|&byte| byte == b' ').then(|| [inner.clone(), start..start + width])
        };
        let (cells, mut others): (Vec<_>, _) =
            (self.cells.iter().map(pad).collect::<Option<_>>()?, self.others.clone());
        // The field after the board may have taken the same spaces for its own.
        let end = cells.last()?[1].end;
        for other in others.iter_mut().filter(|other| other.range.contains(&end) && self.text[end] == b' ') {
            other.range.start = end + 1;
        }
        let padded = Self { text: self.text, cells, list: None, others };
        let tokens = padded.tokens()?;
        (!tokens[1..tokens.len() - 1].contains(&Token::Text(&[]))).then_some(padded)
    }
}
