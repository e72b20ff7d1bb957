//! Finds where JSON's records start and end.

use super::extent::{Extent, MAX_DEPTH, extent, skip_blank};
use crate::read::dataset::{Container, Rest, Stage, TextEnd};

/// What comes next in the text.
pub enum Next {
    /// This many bytes hold no record.
    Gap(usize, Stage),
    /// A record of this length, and the length with what follows it.
    Record(usize, usize, Stage),
    /// Reading cannot go on past this offset.
    Broken(usize, String),
}

impl Container {
    pub fn start(self) -> Stage {
        if self == Self::Array { Stage::Before(0) } else { Stage::Among }
    }

    /// `None` if that takes more of the input.
    pub fn next(self, stage: Stage, rest: Rest<'_>) -> Option<Next> {
        let (text, outside) = (rest.text, Stage::Before(0));
        let blank = skip_blank(text, 0);
        match (self, stage, *text.first()?) {
            // A line's indentation stays in one batch with its record, so that a copy can leave out both.
            (Self::Lines, ..) if blank > 0 && text[blank - 1] != b'\n' => {
                return rest.line_end(blank).map(|_| Next::Gap(blank, stage));
            }
            _ if blank > 0 => return Some(Next::Gap(blank, stage)),
            (Self::Array, Stage::Before(_), b'[') => {
                let end = skip_blank(text, 1);
                return (end < text.len() || rest.ending != TextEnd::Cut)
                    .then_some(Next::Gap(end, Stage::Among));
            }
            (Self::Array, Stage::Before(_), _) => {
                return Some(Next::Broken(0, "expected an array of records, found other text".into()));
            }
            (Self::Array, Stage::Among, b']') => return Some(Next::Gap(1, outside)),
            _ => {}
        }
        let line_end = if self == Self::Lines { rest.line_end(0) } else { None };
        let too_deep =
            |at| Next::Broken(at, format!("expected at most {MAX_DEPTH} levels of nesting, found more"));
        let within = &text[..line_end.unwrap_or(text.len())];
        // A line is one record however it ends, so only its depth matters.
        let is_shallow = self == Self::Lines && within.len() <= MAX_DEPTH;
        let length = match (if is_shallow { Extent::Unfinished } else { extent(within) }, rest.ending) {
            (Extent::TooDeep(at), _) => return Some(too_deep(at)),
            (_, TextEnd::Limit) if line_end == Some(text.len()) => None,
            _ if self == Self::Lines => {
                return line_end.map(|end| Next::Record(text[..end].trim_ascii_end().len(), end, stage));
            }
            (Extent::Length(length), _) => Some(length),
            (Extent::Unfinished, TextEnd::Cut) => return None,
            (Extent::Unfinished, TextEnd::Input) => {
                return Some(Next::Broken(0, "expected a whole record, found the end of the input".into()));
            }
            (Extent::Unfinished, TextEnd::Limit) => None,
        };
        let Some(length) = length else {
            let message = "expected a record of at most 16 MiB, found a longer one, or a quote left open";
            return Some(Next::Broken(0, message.into()));
        };
        let after = skip_blank(text, length);
        match text.get(after) {
            _ if self == Self::Sequence => Some(Next::Record(length, length, stage)),
            Some(b',') => Some(Next::Record(length, after + 1, stage)),
            Some(b']') => Some(Next::Record(length, after + 1, outside)),
            Some(_) => {
                Some(Next::Broken(after, "expected `,` or `]` after a record, found other text".into()))
            }
            None => (rest.ending != TextEnd::Cut).then_some(Next::Record(length, after, stage)),
        }
    }
}
