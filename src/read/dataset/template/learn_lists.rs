//! Learns how the sample's lists are written. What a move's numbers mean is asked of the forgiving parser.

use std::ops::Range;

use super::learn::{model_of, steps};
use super::lists::{Axis, Head, ListSyntax, Padding};
use super::{Example, Framing, Template};
use crate::read::moves::{Move, MoveFields, MoveReader};
use crate::search::games::GameSearch;
use crate::simd::Kernel;

/// The longest gap, padding, and middle of a pair.
const LONGEST_TEXT: usize = 24;

/// The parts of a list in its record. `[[7,7],[8,8],[-1,-1]]` has the moves `7,7],[8,8],[-1,-1`, the middle `,`, the
/// gap `],[` and the padding `],[-1,-1`.
pub struct ListExample {
    pub moves: Range<usize>,
    head: Head,
    middle: Range<usize>,
    gap: Range<usize>,
    padding: Option<Range<usize>>,
    items: usize,
}

impl ListExample {
    /// `None` unless the `record` has two moves or more, with no digits in them but their own.
    pub fn of<'a>(record: &[u8], fields: impl MoveFields<'a>, reader: &MoveReader) -> Option<Self> {
        if record.len() > Template::LONGEST_RECORD {
            return None;
        }
        let (mut moves, mut padding) = (Vec::new(), Vec::new());
        let sort = |(found, text): (Option<Move>, _)| {
            match found {
                Some(Move::Padding) => padding.push(text),
                Some(_) if padding.is_empty() => moves.push(text),
                _ => return Err(()),
            }
            Ok(())
        };
        reader.spelling.each_item(fields, reader.is_run, sort).ok()?;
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
        // The padding is taken to end in the same brackets or quotes as a move. Those belong to the text after it.
        let last_digit = last.last()?.end;
        let closing = &record[last_digit..moves.last()?.end];
        let bare_end =
            |item: &Range<usize>| record[item.clone()].ends_with(closing).then(|| item.end - closing.len());
        let ends = padding.iter().map(bare_end).collect::<Option<Vec<_>>>()?;
        (gap.start <= gap.end).then(|| Self {
            items: moves.len() + padding.len(),
            moves: start..ends.last().copied().unwrap_or(last_digit),
            padding: ends.first().map(|&end| last_digit..end).filter(|padding| !padding.is_empty()),
            head,
            middle,
            gap,
        })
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
        let (shapes, best) = model_of(examples, kernel)?;
        let (model, tokens) = &shapes[best];
        let (list, side) = (model.list.as_ref()?, reader.variant.side() as u8);
        let search = GameSearch::new(reader.variant, reader.first)?;
        let [middle, gap] = [&list.middle, &list.gap].map(|range| &model.text[range.clone()]);
        let is_fixed = |text: &[u8]| {
            text.len() <= LONGEST_TEXT && !text.iter().any(|byte| byte.is_ascii_digit() || *byte == b'\n')
        };
        let padding =
            examples.iter().find_map(|example| Some(&example.text[example.list.as_ref()?.padding.clone()?]));
        let columns = reader.is_run.then_some(list.items);
        let play = |moves: &[[u8; 2]; 3]| {
            let spell = |&[first, second]: &[u8; 2]| match list.head {
                Head::Nothing | Head::Hundreds => vec![b'0' + second],
                Head::Letter => vec![b'a' + first, b'0' + second],
                Head::Number(_) => [&[b'0' + first], middle, &[b'0' + second]].concat(),
            };
            let moves = Vec::from_iter(moves.iter().map(spell)).join(gap);
            let (before, after) = (&model.text[..list.moves.start], &model.text[list.moves.end..]);
            let padded = |times: usize| {
                cells_of(&[before, &moves, &padding.unwrap_or_default().repeat(times), after].concat())
            };
            match columns {
                Some(columns) => padded(columns.checked_sub(3).filter(|_| padding.is_some())?),
                None => padded(0)
                    .filter(|cells| [1, 2].into_iter().all(|times| padded(times).as_ref() == Some(cells))),
            }
        };
        // Three moves show which way each number counts. They also show that the gap and the padding can be repeated.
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
        let is_usable = is_fixed(middle)
            && is_fixed(gap)
            && padding.is_none_or(|text| text.len() <= LONGEST_TEXT && !text.contains(&b'\n'));
        let padding = padding.map(|text| Padding {
            repeated: std::array::from_fn(|at| text[at % text.len()]),
            length: text.len() as u8,
            columns,
        });
        let lists = Some(ListSyntax {
            head: list.head,
            middle: middle.to_vec(),
            axes,
            origin,
            cells,
            padding,
            search,
        });
        let template =
            Self { lists, ..Self::new((model, tokens), framing, steps(tokens, gap, 0), gap, kernel)? };
        is_usable.then(|| template.with_masks_for(middle))
    }
}
