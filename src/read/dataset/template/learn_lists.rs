//! Learns how the sample's lists are written. What a move's numbers mean is asked of the forgiving parser.

use std::ops::Range;

use super::learn::{model_of, steps};
use super::lists::{Axis, Head, ListSyntax};
use super::{Example, Framing, Template};
use crate::read::moves::{MoveFields, MoveReader};
use crate::search::games::GameSearch;
use crate::simd::Kernel;

/// The longest gap, and the longest middle of a pair.
const LONGEST_TEXT: usize = 24;

/// A list in a record, as `[[7,7],[8,8]]` has the moves `7,7],[8,8`, the middle `,` and the gap `],[`.
pub struct ListExample {
    pub moves: Range<usize>,
    head: Head,
    middle: Range<usize>,
    gap: Range<usize>,
}

impl ListExample {
    /// `None` unless the `record` has two moves or more, with no digits in them but their own.
    pub fn of<'a>(record: &[u8], fields: impl MoveFields<'a>, reader: &MoveReader) -> Option<Self> {
        let mut moves = Vec::new();
        reader
            .spelling
            .each_item(fields, false, |(found, text)| found.map(|_| moves.push(text)).ok_or(()))
            .ok()?;
        let numbers = |text: &Range<usize>| {
            let runs =
                record[text.clone()].chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit());
            let runs = runs.scan(text.start, |at, run| Some(std::mem::replace(at, *at + run.len())..*at));
            runs.filter(|run| record[run.start].is_ascii_digit()).collect::<Vec<_>>()
        };
        let [first, second, last] = [moves.first()?, moves.get(1)?, moves.last()?].map(numbers);
        let letters = usize::from(reader.spelling.notation.has_letters());
        let (start, gap) =
            (first.first()?.start - letters, first.last()?.end..second.first()?.start.checked_sub(letters)?);
        let (head, middle) = match &first[..] {
            [_] if letters == 1 => (Head::Letter, 0..0),
            [_] if gap.is_empty() => (Head::Nothing, 0..0),
            [_] => (Head::Hundreds, 0..0),
            [one, two] => (Head::Number(two.start - one.end), one.end..two.start),
            _ => return None,
        };
        (gap.start <= gap.end).then_some(Self { moves: start..last.last()?.end, head, middle, gap })
    }
}

impl Template {
    /// `None` if the lists are too varied or too odd. `cells_of` must run the forgiving parser on a record, and give
    /// its moves if it has nothing to say about it.
    pub fn learn_lists(
        examples: &[Example<'_>],
        framing: Framing,
        (reader, kernel): (&MoveReader, Kernel),
        cells_of: &dyn Fn(&[u8]) -> Option<Vec<u32>>,
    ) -> Option<Self> {
        let (shapes, best) = model_of(examples, kernel).filter(|_| !reader.is_run)?;
        let (model, tokens) = &shapes[best];
        let (list, side) = (model.list.as_ref()?, reader.variant.side() as u8);
        let search = GameSearch::new(reader.variant, reader.first)?;
        let [middle, gap] = [&list.middle, &list.gap].map(|range| &model.text[range.clone()]);
        let is_fixed = |text: &[u8]| {
            text.len() <= LONGEST_TEXT && !text.iter().any(|byte| byte.is_ascii_digit() || *byte == b'\n')
        };
        let play = |moves: &[[u8; 2]]| {
            let spell = |&[first, second]: &[u8; 2]| match list.head {
                Head::Nothing | Head::Hundreds => vec![b'0' + second],
                Head::Letter => vec![b'a' + first, b'0' + second],
                Head::Number(_) => [&[b'0' + first], middle, &[b'0' + second]].concat(),
            };
            let moves = Vec::from_iter(moves.iter().map(spell)).join(gap);
            cells_of(&[&model.text[..list.moves.start], &moves, &model.text[list.moves.end..]].concat())
        };
        // Three moves show which way each number counts. They also show that the gap can be repeated.
        let least = reader.spelling.first_cell;
        let (origin, axes) = if let Head::Nothing | Head::Hundreds = list.head {
            play(&[[0, least], [0, least + 1], [0, least + 2]]).filter(|cells| cells == &[0, 1, 2])?;
            (
                -i16::from(least),
                [Axis { least: 0, count: 10, step: 100 }, Axis { least: 0, count: 100, step: 1 }],
            )
        } else {
            let [first, second] = if list.head == Head::Letter { [0, 1] } else { [least; 2] };
            let cells = play(&[[first, second], [first + 1, second], [first, second + 1]])?;
            let [origin, one, two] = <[u32; 3]>::try_from(cells).ok()?.map(|cell| cell as i16);
            (
                origin,
                [(first, one), (second, two)].map(|(least, next)| Axis {
                    least,
                    count: side,
                    step: next - origin,
                }),
            )
        };
        let cells = reader.variant.cells() as u16;
        let lists =
            Some(ListSyntax { head: list.head, middle: middle.to_vec(), axes, origin, cells, search });
        let template =
            Self { lists, ..Self::new((model, tokens), framing, steps(tokens, gap, 0), gap, kernel)? };
        (is_fixed(middle) && is_fixed(gap)).then(|| template.with_masks_for(middle))
    }
}
