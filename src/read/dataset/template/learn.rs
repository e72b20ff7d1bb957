//! Learns a template from some records that the forgiving parser has read.

use std::ops::Range;

use memchr::memmem;

use super::aligned::with_padding;
use super::masks::{LONGEST_CHUNK, WINDOW};
use super::pattern::patterns;
use super::steps::Fixed;
use super::streams::BareRow;
use super::twins::Twins;
use super::{Example, Framing, Step, Template, Then};
use crate::read::dataset::Alphabet;
use crate::rules::Cell;
use crate::simd::Kernel;

/// A chunk and its masks should fit the first cache, but it must hold several records.
const SMALLEST_CHUNK: usize = (8 << 10) - 64;

/// The longest divider, and the most spellings: each costs time for every byte.
const LONGEST_DIVIDER: usize = 48;
const MAX_SPELLINGS: usize = 16;

#[derive(PartialEq)]
pub enum Token<'a> {
    Text(&'a [u8]),
    Cell,
    Moves,
    Field(&'a [usize]),
}

impl Example<'_> {
    /// Text, then a cell, a list or a field, and so on, ending with text. `None` if the cells are out of order.
    pub(super) fn tokens(&self) -> Option<Vec<Token<'_>>> {
        let cells = self.cells.iter().map(|[_, outer]| (outer, Token::Cell));
        let others = self.others.iter().map(|other| (&other.range, Token::Field(&other.slots)));
        let mut places: Vec<_> =
            cells.chain(others).chain(self.list.iter().map(|list| (&list.moves, Token::Moves))).collect();
        places.sort_by_key(|(range, _)| range.start);
        let (mut tokens, mut at) = (Vec::new(), 0);
        for (range, token) in places {
            tokens.extend([Token::Text(self.text.get(at..range.start)?), token]);
            at = range.end;
        }
        tokens.push(Token::Text(&self.text[at..]));
        self.cells.is_sorted_by_key(|[_, outer]| outer.start).then_some(tokens)
    }
}

/// An example, and what it is made of.
type Shape<'a> = (&'a Example<'a>, Vec<Token<'a>>);

/// The shape of each example, and the index of one that is like most. `None` if they can have no template.
pub fn model_of<'a>(examples: &'a [Example<'a>], kernel: Kernel) -> Option<(Vec<Shape<'a>>, usize)> {
    if kernel.is_plain() || examples.iter().any(|example| example.text.len() > Template::LONGEST_RECORD) {
        return None;
    }
    let shapes: Vec<_> = examples.iter().filter_map(|example| Some((example, example.tokens()?))).collect();
    let like = |tokens: &Vec<Token<'_>>| shapes.iter().filter(|(_, other)| other == tokens).count();
    let is_uniform = like(&shapes.first()?.1) * 2 > shapes.len();
    let best = if is_uniform { 0 } else { (0..shapes.len()).max_by_key(|&index| like(&shapes[index].1))? };
    Some((shapes, best))
}

impl Template {
    pub const LONGEST_RECORD: usize = LONGEST_CHUNK - (4 << 10);

    /// Which of `records` rows to learn from. They are spread out, since a file may be sorted.
    pub fn examples(records: usize, side: usize) -> impl Iterator<Item = usize> {
        (0..records).step_by(records.div_ceil(if side <= 8 { 12 } else { 3 }).max(1))
    }

    /// `None` if the records are too varied or too odd. `first_cell` must run the forgiving parser on
    /// a record: a spelling is learnt only once that has read it.
    pub fn learn(
        examples: &[Example<'_>],
        framing: Framing,
        (alphabet, kernel): (&Alphabet, Kernel),
        first_cell: &dyn Fn(&[u8]) -> Option<Cell>,
    ) -> Option<Self> {
        let padded = kernel.has_bit_extraction().then(|| with_padding(examples)).flatten();
        let examples = padded.as_deref().unwrap_or(examples);
        let (shapes, best) = model_of(examples, kernel)?;
        let (model, tokens) = &shapes[best];
        // An example that would be left empty proves nothing, so a few are tried.
        let cell_of = |spelling: &[u8]| {
            shapes.iter().filter(|(_, other)| other == tokens).rev().take(3).find_map(|(example, _)| {
                let first = &example.cells[0][1];
                first_cell(&[&example.text[..first.start], spelling, &example.text[first.end..]].concat())
            })
        };
        let is_short = |text: &Vec<u8>| !text.contains(&b'\n') && text.len() < WINDOW / 2;
        let spellings = spellings_to_try(examples, alphabet).into_iter().filter(is_short);
        let mut spellings: Vec<_> =
            spellings.filter_map(|text| cell_of(&text).map(|cell| (text, cell))).collect();

        // Padding makes spellings of other lengths, which no example has.
        let length = model.cells[0][1].len();
        spellings.retain(|(text, _)| padded.is_none() || text.len() == length);
        // After padding, the other cells decide whether a board's first space is a cell, so no template can tell.
        if model.text[..model.cells[0][1].start].ends_with(b" ") {
            spellings.retain(|(text, _)| text != b" ");
        }
        let has_one_length = model.cells.iter().all(|[_, outer]| outer.len() == length);
        let cell =
            three_of_length(&spellings, length).filter(|_| has_one_length && kernel.has_bit_extraction());
        let masked = || Self::with_cell_masks((model, tokens), framing.clone(), spellings.clone(), kernel);
        let Some(cell) = cell else { return masked() };
        // Each field takes a step, so a small board among many is quicker in streams.
        let has_many_fields = model.others.len() > 2 && model.cells.len() <= 16;
        let in_streams =
            has_many_fields.then(masked).flatten().filter(|template| template.bare_row.is_some());
        let template = match in_streams {
            Some(template) => template,
            None => Self::new(
                (model, tokens),
                framing.clone(),
                patterns(tokens, cell, framing.syntax)?,
                &[],
                kernel,
            )?
            .with_masks_for(&[]),
        };
        Some(Self { twins: Twins::of(model, cell, &framing), ..template })
    }

    /// A template whose cells are found in the masks, so that they may have any `spellings`.
    fn with_cell_masks(
        (model, tokens): (&Example<'_>, &[Token<'_>]),
        framing: Framing,
        mut spellings: Vec<(Vec<u8>, Cell)>,
        kernel: Kernel,
    ) -> Option<Self> {
        let gap = &model.text[model.cells[0][1].end..model.cells[1][1].start];
        let mut cell_ends = Vec::new();
        for pair in tokens.windows(2).filter(|_| !gap.is_empty()) {
            if let [Token::Cell, Token::Text(text)] = pair {
                cell_ends.push(*text.first().or(framing.between.first())?);
            }
        }
        cell_ends.sort_unstable();
        cell_ends.dedup();
        let is_whole = |text: &[u8]| !text.iter().any(|byte| cell_ends.contains(byte));
        spellings.retain(|(text, _)| if gap.is_empty() { text.len() == 1 } else { is_whole(text) });

        // Where cells cannot be counted by their ends, or would not fit, each takes a step of its own.
        let longest = spellings.iter().map(|(text, _)| text.len()).max()?;
        let is_usable = gap.len() < WINDOW / 2 && is_whole(gap.get(1..).unwrap_or_default());
        let gap = if is_usable { gap } else { &gap[..1] };
        let steps = steps(tokens, gap, (WINDOW - 1) / (longest + gap.len()));

        let used: Vec<u8> = spellings.iter().flat_map(|(text, _)| text).chain(&cell_ends).copied().collect();
        let template = Self::new((model, tokens), framing, steps, gap, kernel)?;
        let bare_row = BareRow::of(&template);
        Some(Self { bare_row, cell_ends, spellings, ..template }.with_masks_for(&used))
    }

    /// A template that knows nothing yet of cells or moves, but for the `gap` between two.
    pub(super) fn new(
        (model, tokens): (&Example<'_>, &[Token<'_>]),
        framing: Framing,
        steps: Vec<Step>,
        gap: &[u8],
        kernel: Kernel,
    ) -> Option<Self> {
        let (before, after) = framing.context;
        let divider =
            [&model.text[model.text.len() - before..], &framing.between, &model.text[..after]].concat();
        let fixed = || tokens.iter().map(|token| if let Token::Text(text) = token { *text } else { &[] });
        let lines = fixed().flatten().chain(&framing.between).filter(|&&byte| byte == b'\n').count();
        let first = *divider.first()?;
        let inner_dividers: usize = fixed()
            .filter(|text| text.contains(&first))
            .map(|text| memmem::find_iter(text, &divider).count())
            .sum();
        (divider.len() <= LONGEST_DIVIDER).then(|| Self {
            kernel,
            side: model.cells.len().isqrt(),
            wanted: model.others.iter().map(|other| other.slots.len()).sum(),
            lines_per_record: lines as i32,
            dividers_per_record: inner_dividers + 1,
            usual_length: model.text.len(),
            chunk_size: (8 * model.text.len()).next_multiple_of(64).clamp(SMALLEST_CHUNK, LONGEST_CHUNK),
            starts_comment: std::array::from_fn(|byte| framing.comment_signs.contains(&(byte as u8))),
            bytes: [&divider, gap].concat(),
            gap: gap.to_vec(),
            framing,
            divider,
            steps,
            bare_row: None,
            twins: None,
            lists: None,
            cell_ends: Vec::new(),
            spellings: Vec::new(),
        })
    }

    /// Gives these bytes a mask too.
    pub(super) fn with_masks_for(mut self, bytes: &[u8]) -> Self {
        self.bytes.extend(bytes);
        self.bytes.sort_unstable();
        self.bytes.dedup();
        self
    }
}

/// The spellings of X, O and an empty cell, if each has one, and that has this `length`.
fn three_of_length(spellings: &[(Vec<u8>, Cell)], length: usize) -> Option<[&[u8]; 3]> {
    let of = |wanted| spellings.iter().find(|&&(_, cell)| cell == wanted).map(|(text, _)| &text[..]);
    let three = [of(Cell::X)?, of(Cell::O)?, of(Cell::Empty)?];
    (spellings.len() == 3 && three.iter().all(|text| text.len() == length)).then_some(three)
}

/// The cells as the examples write them; then each symbol in each way of quoting and padding, since
/// a few examples may not show every cell in every column.
fn spellings_to_try(examples: &[Example<'_>], alphabet: &Alphabet) -> Vec<Vec<u8>> {
    fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
        if list.len() < MAX_SPELLINGS && !list.contains(&item) {
            list.push(item);
        }
    }
    let (mut seen, mut symbols, mut margins) = (Vec::new(), Vec::new(), Vec::new());
    for Example { text, cells, .. } in examples {
        for [inner, outer] in cells {
            if !seen.contains(&&text[outer.clone()]) {
                add(&mut seen, &text[outer.clone()]);
                if !text[inner.clone()].trim_ascii().is_empty() {
                    add(&mut symbols, &text[inner.clone()]);
                    add(&mut margins, (&text[outer.start..inner.start], &text[inner.end..outer.end]));
                }
            }
        }
    }
    let has_blank = seen.len() > symbols.len() && seen.iter().any(|text| text.trim_ascii().is_empty());
    for cell in [Cell::X, Cell::O, Cell::Empty] {
        let is_missing = !symbols.iter().any(|symbol| alphabet.traits(symbol).cell() == cell);
        if is_missing && !(cell == Cell::Empty && has_blank) {
            alphabet.spellings_of(cell).for_each(|symbol| add(&mut symbols, symbol));
        }
    }
    let mut spellings: Vec<_> = seen.into_iter().map(<[u8]>::to_vec).collect();
    for (before, after) in margins {
        symbols.iter().for_each(|symbol| add(&mut spellings, [before, symbol, after].concat()));
    }
    spellings
}

/// Cells with `gap` between them share a step, up to `most` of them.
pub(super) fn steps(tokens: &[Token<'_>], gap: &[u8], most: usize) -> Vec<Step> {
    let (mut steps, mut cells) = (Vec::<Step>::new(), 0);
    for pair in tokens.chunks(2) {
        let Token::Text(text) = pair[0] else { unreachable!("tokens start with text, and alternate") };
        let may_join = |run: &Range<usize>| text == gap && run.len() < most && !run.end.is_multiple_of(64);
        let then = match (pair.get(1), steps.last_mut()) {
            (Some(Token::Cell), Some(Step { then: Then::Cells(run), .. })) if may_join(run) => {
                run.end += 1;
                cells += 1;
                continue;
            }
            (Some(Token::Cell), _) => {
                cells += 1;
                Then::Cells(cells - 1..cells)
            }
            (Some(Token::Moves), _) => Then::Moves,
            (Some(Token::Field(slots)), _) => Then::Field { slots: slots.to_vec() },
            (Some(Token::Text(_)) | None, _) if text.is_empty() => continue,
            (Some(Token::Text(_)) | None, _) => Then::Nothing,
        };
        let (lead, last) = text.split_at(text.len().saturating_sub(1) / Fixed::LONGEST * Fixed::LONGEST);
        steps.extend(
            lead.chunks(Fixed::LONGEST).map(|text| Step { text: text.to_vec(), then: Then::Nothing }),
        );
        steps.push(Step { text: last.to_vec(), then });
    }
    steps
}
