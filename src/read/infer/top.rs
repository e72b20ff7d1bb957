//! Tells the titles and the header above a table's first board from damaged boards.

use std::collections::{BTreeMap, HashSet};

use super::header::{Known, commented_titles, header_rank, titles_of};
use super::names::families;
use super::sample::{Record, Sample};
use crate::missing::is_missing;
use crate::read::dataset::{Census, Top, TopLine, Traits, is_rule, likeness, trim};
use crate::read::table::{NO_CELLS, RowReader, Ruling};
use crate::text::characters;

/// Besides the header, this many lines that could be one may be skipped. More are rows in another alphabet.
const MAX_SKIPPED: usize = 3;

/// What one line looks like, before the header is chosen.
enum Look {
    Settled(TopLine),
    /// It could be the header, with this rank.
    Titles((bool, usize)),
    /// Nothing stands in the board's place. It is a title only if another title follows.
    Blank {
        is_invalid: bool,
    },
    /// An invalid game, below which this table's header may still follow.
    OtherLayout,
    Comment,
    Nothing,
    Game,
}

/// The lines above the first board.
pub struct Survey<'a> {
    pub rows: &'a RowReader,
    pub known: &'a Known<'a>,
    /// 1 if the header lacks a title for the first column.
    pub shift: usize,
    /// The sample's rows that have a board.
    pub boards: &'a [Record<'a>],
}

impl Survey<'_> {
    /// Their roles, the header, and where the games start.
    pub fn top<'s>(&self, sample: &Sample<'s, '_>) -> (Top, Option<Record<'s>>, usize) {
        let (dialect, width) = (self.rows.layout.dialect, self.rows.layout.habits.width);
        let (mut roles, mut headers, mut blanks) = (BTreeMap::new(), Vec::new(), Vec::new());
        let (mut comment, mut first_game, mut follows_title) = (None, usize::MAX, false);
        for line in sample.records(dialect, Some(width)) {
            let look = self.look(line, follows_title, !headers.is_empty());
            follows_title =
                matches!(look, Look::Titles(_) | Look::Settled(TopLine::Title | TopLine::Doubtful))
                    && !is_rule(line.text);
            if follows_title {
                roles.extend(blanks.drain(..).map(|(row, _): (Record<'_>, _)| (row.offset, TopLine::Title)));
            }
            match look {
                Look::Settled(role) => _ = roles.insert(line.offset, role),
                Look::Titles(rank) => headers.push((rank, line)),
                Look::Blank { is_invalid } => blanks.push((line, is_invalid)),
                Look::Comment => comment = Some(line),
                Look::Nothing => {}
                Look::OtherLayout | Look::Game => first_game = first_game.min(line.offset),
            }
            if matches!(look, Look::Game) {
                break;
            }
        }
        let commented = comment.filter(|comment| commented_titles(dialect, comment.text, width).is_some());
        let header = headers.iter().max_by_key(|(rank, _)| rank).map(|&(_, line)| line).or(commented);

        // With no header, `Endgames,,,` could be a title as well as a row that has lost its board.
        blanks.retain(|(row, is_invalid)| *is_invalid && header.is_none() && self.is_caption(row.text));
        let others = headers.iter().map(|&(_, line)| line).filter(|&line| Some(line) != header);
        if let Some(first) = others.clone().next().filter(|_| headers.len() > 1 + MAX_SKIPPED) {
            first_game = first_game.min(first.offset);
        }
        let doubtful = others.chain(blanks.iter().map(|&(row, _)| row));
        roles.extend(doubtful.map(|line| (line.offset, TopLine::Doubtful)));
        // From the first game on, a line that is not the header is a game too.
        roles.retain(|&offset, role| offset < first_game || matches!(role, TopLine::Rule | TopLine::Types));
        if let Some(header) = header {
            // Titles stand above the header. A line below it may be a damaged row.
            let below = roles.range_mut(header.offset..).filter(|(_, role)| **role == TopLine::Title);
            below.for_each(|(_, role)| *role = TopLine::Doubtful);
            roles.insert(header.offset, TopLine::Header);
        }
        let top = Top {
            lines: sample.line_numbers(roles.keys().copied()).zip(roles.values().copied()).collect(),
            header: header.map(|header| (sample.line_number(header.offset), header.text.to_vec())),
            has_game_above_header: header.is_some_and(|header| first_game < header.offset),
            ..Top::default()
        };
        (top, header, first_game)
    }

    fn look(&self, Record { offset, text }: Record<'_>, follows_title: bool, is_below_header: bool) -> Look {
        let (rows, mut reader) = (self.rows, self.rows.board_reader());
        let ((ruling, row), census) = (rows.rule_on(text, &mut reader), &reader.census());
        let (fits, is_arff) = (rows.beside_board(text).fits, rows.layout.dialect.is_arff);
        let is_blank = census.written + census.strange == 0 && !census.is_structured;
        let is_rule = is_rule(text)
            && (follows_title || !census.is_board())
            && !(matches!(ruling, Ruling::Game(_)) && self.is_board_of_dashes(text));
        let is_in_place = || row.width == rows.layout.habits.width && is_broken_board(rows, census, text);
        match ruling {
            // No other line can outrank it.
            _ if self.known.header.is_some_and(|header| header.offset == offset) => {
                Look::Titles((true, usize::MAX))
            }
            _ if self.known.types.contains(&offset) => Look::Settled(TopLine::Types),
            _ if is_arff && !is_below_header && text.trim_ascii().starts_with(b"@") => {
                Look::Settled(TopLine::Title)
            }
            // Excel's way to name the separator.
            _ if offset == 0 && matches!(text, [b's', b'e', b'p', b'=', _]) => Look::Settled(TopLine::Title),
            Ruling::Invalid(_) if is_arff => Look::Game,
            _ if is_rule => Look::Settled(if follows_title { TopLine::Rule } else { TopLine::Title }),
            Ruling::PassedOver(None) if rows.layout.is_comment(text) => Look::Comment,
            Ruling::PassedOver(Some(NO_CELLS)) if !fits => Look::Settled(TopLine::Title),
            Ruling::Game(_) | Ruling::PassedOver(Some(NO_CELLS)) if is_blank => {
                Look::Blank { is_invalid: false }
            }
            Ruling::PassedOver(_) => Look::Nothing,
            Ruling::Game(_) => Look::Game,
            _ if !is_in_place() && rows.holds_board(text) && !names_cells(rows, text) => Look::OtherLayout,
            _ if row.unclosed_quote.is_some() => Look::Game,
            _ if is_blank && fits && row.width >= rows.span.end => Look::Blank { is_invalid: true },
            _ if is_damaged_row(rows, census, text, is_below_header) => Look::Game,
            _ => self.look_at_titles(text),
        }
    }

    /// A line could be the header if it has a title over each of the board's columns.
    fn look_at_titles(&self, line: &[u8]) -> Look {
        let (rows, titles) = (self.rows, titles_of(self.rows.layout.dialect, line));
        let has_title = |column: usize| titles.get(column).is_some_and(|title| !title.is_empty());
        let covers = |shift| rows.columns.iter().all(|column| has_title(column.wrapping_sub(shift)));
        if covers(self.shift) || covers(1) && !rows.is_one_field() {
            return Look::Titles(header_rank(&titles, rows.layout.habits.width));
        }
        Look::Settled(if has_own_symbols(rows, line) { TopLine::Doubtful } else { TopLine::Title })
    }

    /// `---------` under the header is an empty board, and no rule, if other boards write `-`.
    fn is_board_of_dashes(&self, line: &[u8]) -> bool {
        let has_dash = |row: &[u8]| self.rows.fields(row, true).any(|field| field.text.contains(&b'-'));
        let writes_dashes = self.boards.iter().any(|row| !is_rule(row.text) && has_dash(row.text));
        (writes_dashes || self.boards.is_empty()) && self.rows.beside_board(line).nearly_fits
    }

    fn is_caption(&self, line: &[u8]) -> bool {
        let has_text = self.rows.fields(line, false).any(|field| !field.text.is_empty());
        has_text && !is_numbered_like_boards(self.rows, line)
    }
}

/// Whether a line has a name for each cell. Under another separator, `X 1` to `X 9` would be most of a board.
fn names_cells(rows: &RowReader, line: &[u8]) -> bool {
    let titles = titles_of(rows.layout.dialect, line);
    // A line wider than the rows may be a header with a row glued to it.
    !rows.is_one_field() && titles.len() <= rows.layout.habits.width && !families(&titles).in_order.is_empty()
}

/// Whether a record that is no valid board was meant as one. Below a header, one cell is sign enough.
fn is_damaged_row(rows: &RowReader, census: &Census, record: &[u8], is_below_header: bool) -> bool {
    let board: Vec<_> = rows.fields(record, true).map(|field| field.text).collect();
    let is_word_for_missing = |text: &&[u8]| is_missing(text) && !trim(text).is_empty();
    is_broken_board(rows, census, record)
        || is_below_header && census.written > 0 && census.strange == 0
        || !board.is_empty() && board.iter().all(is_word_for_missing)
        || rows.is_one_field() && board.iter().any(|board| has_one_strange_symbol(rows, census, board))
        || is_numbered_like_boards(rows, record)
}

/// Whether the board's columns hold a broken board, such as `XO?XO.X..`, and not a title.
fn is_broken_board(rows: &RowReader, census: &Census, record: &[u8]) -> bool {
    let (size, is_one_field) = (rows.side * rows.side, rows.is_one_field());
    let characters = rows.fields(record, true).flat_map(|field| field.trimmed().characters()).take(size);
    let cells = if is_one_field && !census.is_structured {
        likeness(characters, &rows.alphabet).1
    } else {
        census.written + if is_one_field { census.blank } else { 0 }
    };
    // One letter alone is more likely a title, such as `x`, unless blank cells were trimmed off.
    let may_be_trimmed = || rows.layout.habits.writes_blanks && rows.beside_board(record).fits;
    let is_too_short = is_one_field
        && census.strange == 0
        && (census.written > 1 || census.written == 1 && may_be_trimmed());
    // Where empty cells are blank, a board with a typo can have few written cells.
    let has_board_size = !is_one_field || census.cells == size && census.blank > 2;
    2 * cells > size || is_too_short || has_board_size && census.marks > 0 && census.strange <= census.written
}

/// `0X0X0X0X0` has the size of a board, and only one character that is no cell. A word has more.
fn has_one_strange_symbol(rows: &RowReader, census: &Census, board: &[u8]) -> bool {
    let mut strange =
        board.iter().filter(|&&byte| !rows.alphabet.traits(&[byte]).is(Traits::WRITTEN | Traits::BLANK));
    census.cells == rows.side * rows.side
        && strange.next().is_some_and(|first| strange.all(|other| other == first))
}

/// Whether a line could be a board in another alphabet: n² characters or short fields, of two or three sorts.
pub fn has_own_symbols(rows: &RowReader, record: &[u8]) -> bool {
    let (size, fields) =
        (rows.side * rows.side, || rows.layout.dialect.split(record).map(|(field, _)| field.trimmed()));
    let are_few = |symbols: HashSet<&[u8]>| (2..=3).contains(&symbols.len());
    let short = || fields().map(|field| field.text).filter(|text| (1..=2).contains(&text.len()));
    fields().any(|field| {
        characters(field.text) == size && are_few(field.characters().map(|symbol| symbol.text).collect())
    }) || short().count() >= size && are_few(short().collect())
}

/// A header has a name above a column of numbers, so `1,?` is a row whose board is damaged.
fn is_numbered_like_boards(rows: &RowReader, record: &[u8]) -> bool {
    let numbers: Vec<_> =
        titles_of(rows.layout.dialect, record).iter().map(|title| title.parse::<u32>().ok()).collect();
    // Columns that have no names are numbered, by pandas for one.
    let counts_from = |first: u32| numbers.iter().zip(first..).all(|(&number, at)| number == Some(at));
    let is_counting = numbers.len() > 1 && (counts_from(0) || counts_from(1));
    let is_numeric = |usual: &Traits| usual.is(Traits::NUMBER) && !usual.is(Traits::TEXT | Traits::BLANK);
    rows.layout.habits.others.iter().any(is_numeric) && rows.beside_board(record).fits && !is_counting
}

#[cfg(test)]
mod tests {
    use crate::read::infer::tests::{assert_header, assert_infers};

    #[test]
    fn is_broken_board_but_not_a_title_with_many_cells_letters() {
        for (first, header) in
            [("XO?XO?XO1", "none"), ("XO.", "none"), ("x", "1"), ("next_move", "1"), ("board_before", "1")]
        {
            assert_header(first, "XO.......", header);
        }
        assert_header("x,?,,,,,,,", "x,o,,,,,,,", "none");
    }

    #[test]
    fn has_one_strange_symbol_and_a_missing_board_are_damaged_rows() {
        assert_header("0X0X0X0X0", "XO.......", "none");
        assert_header("ann,<na>", "bob,XO.......", "none");
    }

    #[test]
    fn is_numbered_like_boards_unless_the_numbers_count_columns() {
        assert_header("7,lost", "8,XO.......", "none");
        assert_header("0,1", "8,XO.......", "1");
    }

    #[test]
    fn is_board_of_dashes_only_where_boards_write_them() {
        assert_header("---------", "XO-------", "none");
        assert_header("board\n---------", "XO.......", "1");
    }

    #[test]
    fn is_caption_unless_it_is_numbered() {
        assert_infers("Endgames,\nann,XO.......\n", "--separator , --columns 2.");
        assert_header("7,", "8,XO.......", "none");
    }

    #[test]
    fn has_own_symbols_is_doubted_as_a_header() {
        assert_infers("120000000\nXO.......\n", "doubt: this line is taken for the header");
    }

    #[test]
    fn the_line_that_names_the_separator_is_a_title() {
        crate::read::tests::assert_says("sep=,\nboard,id\nXO.......,1\n", None);
    }

    #[test]
    fn names_cells_however_much_they_look_like_them() {
        assert_header(
            &Vec::from_iter((1..=9).map(|cell| format!("X {cell}"))).join("\t"),
            &["x"; 9].join("\t"),
            "1",
        );
    }
}
