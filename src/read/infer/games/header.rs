//! Tells the header of a table of games from its first game, and the lines above the header from games.

use std::collections::HashSet;

use super::counts_up;
use super::table::{Candidate, records};
use crate::error::Fault;
use crate::missing::is_missing;
use crate::read::dataset::{Dialect, Field, Top, TopLine, trim};
use crate::read::infer::sample::{Record, Sample};
use crate::read::moves::{are_named_alike, stem_and_counter};
use crate::read::numbers::integer;
use crate::read::table::GameRows;
use crate::rules::Replay;

/// `0,1,2,3,4,5,6` is a whole game of tic-tac-toe. A longer row that counts up is far more likely a header.
const LONGEST_COUNTING_GAME: usize = 7;

/// A header of games nearly always has one of these in a title.
const TITLE_WORDS: [&str; 10] =
    ["move", "action", "game", "history", "sequence", "record", "result", "winner", "label", "outcome"];

impl<'a> Candidate<'a> {
    /// Whether the first row has titles in the moves' place, and no other field that makes it a damaged game.
    pub fn starts_with_header(&self) -> bool {
        let (Some(first), parser) = (self.rows.first(), &self.parser) else { return false };
        if self.counts_columns(first.text) {
            let mut game = Replay::new(parser.reader.variant, parser.reader.first);
            let is_legal = parser.reader.replay(parser.fields(first.text), &mut game).is_ok();
            let has_index =
                parser.dialect.split(first.text).next().is_some_and(|(field, _)| field.text.is_empty());
            return !is_legal || has_index || !(2..=LONGEST_COUNTING_GAME).contains(&parser.columns.len());
        }
        let is_title = |(field, _): (Field<'_>, _)| {
            trim(field.text).first().is_some_and(|first| !b"0123456789[({".contains(first))
                && !is_missing(field.text)
        };
        // `7` and `a3f9c2`; `g1` above `g2`; and `ann` above `ann`.
        let is_value = |((field, _), (below, _)): ((Field<'_>, _), (Field<'_>, _))| {
            let [text, below] = [field, below].map(|field| String::from_utf8_lossy(trim(field.text)));
            let (stem, counter) = stem_and_counter(&text);
            let is_like_below =
                self.rows.len() > 1 && !stem.is_empty() && (text == below || are_named_alike(&text, &below));
            let has_several_numbers =
                !counter.is_empty() && stem.contains(|character: char| character.is_ascii_digit());
            stem.is_empty() && !counter.is_empty() || has_several_numbers || is_like_below
        };
        let second = self.rows.get(1).unwrap_or(first);
        parser.reader.glance(parser.fields(first.text)).is_other_text()
            && parser.fields(first.text).all(is_title)
            && !parser.dialect.split(first.text).zip(parser.dialect.split(second.text)).any(is_value)
    }

    /// Whether a row's fields count up over the run of moves; or beside a list, from 0 over the whole row, as pandas
    /// writes them for columns that have no names.
    fn counts_columns(&self, row: &[u8]) -> bool {
        let GameRows { dialect, ref columns, width, .. } = self.parser;
        if columns.len() > 1 {
            let texts = self.parser.fields(row).map(|(field, _)| field.text);
            return columns.len() > 2 && texts.clone().count() == columns.len() && counts_up(texts);
        }
        if dialect.split(row).count() != width {
            return false;
        }
        let texts = dialect.split(row).map(|(field, _)| field.text).skip_while(|text| text.is_empty());
        texts.clone().next() == Some(b"0")
            && texts.clone().all(|text| text.len() == 1)
            && counts_up(texts)
            && self.rows.len() + self.header.iter().count() > 1
    }

    /// A line above the header is a title, unless it holds a game, or the start of one.
    pub fn top(&self, sample: &Sample<'a, '_>, is_named: bool) -> Top {
        let Some(header) = self.header else { return Top::default() };
        let above = records(sample, self.parser.dialect).take_while(|line| line.offset < header.offset);
        let (games, titles): (Vec<_>, Vec<_>) = above.partition(|line| self.parser.is_whole_row(line.text));
        let role = |line: Record<'_>| {
            let has_moves = self.parser.reader.glance(self.parser.fields(line.text)).moves > 0;
            if has_moves { TopLine::Doubtful } else { TopLine::Title }
        };
        let lines = titles.into_iter().map(|line| (line, role(line))).chain([(header, TopLine::Header)]);
        let lines = lines.chain(self.rule.map(|rule| (rule, TopLine::Rule)));
        Top {
            lines: sample
                .line_numbers(lines.clone().map(|(line, _)| line.offset))
                .zip(lines.map(|(_, role)| role))
                .collect(),
            header: Some((sample.line_number(header.offset), header.text.to_vec())),
            header_width: self.titles.len(),
            is_named,
            has_game_above_header: !games.is_empty(),
        }
    }

    /// For the first `line`, whichever it is taken for.
    pub fn doubt_about_header(&self, line: Record<'_>, sample: &Sample<'_, '_>) -> Option<Fault> {
        // `ann,timeout` may be a game that was never played.
        let names_nothing = self.header.is_some()
            && !self.parser.reader.is_run
            && !self
                .titles
                .iter()
                .any(|title| TITLE_WORDS.iter().any(|word| title.to_lowercase().contains(word)));
        let is_unclear =
            names_nothing || self.counts_columns(line.text) && self.parser.is_whole_row(line.text);
        let (taken, other) =
            if self.header.is_some() { ("the header", "a game") } else { ("a game", "the header") };
        let hint = format!("say which with --header {} or --header none", sample.line_number(line.offset));
        is_unclear.then(|| {
            sample
                .fault(line.offset, format!("this line is taken for {taken}, but could be {other}"))
                .with_hint(&*hint)
        })
    }
}

/// Whether the rows start with a name that has no title, as R and pandas write them. R quotes the names and the
/// titles. With no quotes it takes three rows or more, as fewer could as well hold a list that lacks its own.
pub fn lacks_first_title(
    dialect: Dialect,
    header: Record<'_>,
    titles: &[String],
    rows: &[Record<'_>],
) -> bool {
    let ends = |row: &Record<'_>| {
        let fields: Vec<_> =
            dialect.split(row.text).take(titles.len() + 2).map(|(field, _)| trim(field.text)).collect();
        // Between spaces, blank fields vanish: pandas' first title, and the padding of short games.
        let fewest = if header.text.starts_with(b" ") { 1 } else { titles.len() + 1 };
        let has_last = fields.get(titles.len()).is_some_and(|last| !last.is_empty());
        (fewest..=titles.len() + 1).contains(&fields.len()).then(|| (fields[0].to_vec(), has_last))
    };
    let (names, has_last): (Vec<_>, Vec<_>) = rows.iter().filter_map(ends).unzip();
    let is_quoted = |line: &Record<'_>| line.text.starts_with(b"\"");
    let are_numbered = names.len() > 2
        && names.iter().all(|name| integer(name).is_some())
        && titles.first().is_some_and(|first| !first.to_lowercase().ends_with("id"));
    2 * HashSet::<&Vec<u8>>::from_iter(&names).len() > rows.len()
        && has_last.contains(&true)
        && (are_numbered || is_quoted(&header) && rows.iter().all(is_quoted))
}

#[cfg(test)]
mod tests {
    use crate::read::infer::games::tests::{assert_aligned, assert_moves};

    #[test]
    fn starts_with_header_but_not_with_a_damaged_game() {
        for (first, header) in [
            ("id,moves", "1"),
            ("7,oops", "none"),
            ("ann,NA", "none"),
            ("ann,x4 y0", "none"),
            ("ann,[pass]", "none"),
        ] {
            assert_moves("2", &format!("{first}\n1,4 0\n"), &format!("--header {header} "));
        }
        for rows in [
            "g1,ERROR\ng2,4 0\n",
            "a3f9c2,timeout\nb77e01,4 0\n",
            "ann,forfeit\nann,4 0\n",
            "0\n1,4 0\n2,4 8\n",
        ] {
            assert_moves("2", rows, "--header none ");
        }
        assert_moves("2", "game,moves\ngame1,4 0\n", "--header 1 ");
        assert_moves("1-3", "m1,m2,m3\n4,0,8\n", "--header 1 --moves 1-3 --notation cell.");
    }

    #[test]
    fn counts_columns_is_doubted_either_way() {
        assert_moves("1-9", "0,1,2,3,4,5,6,7,8\n4,0,8,,,,,,\n", "doubt: this line is taken for the header");
        assert_moves("1-3", "0,1,2\n4,0,8\n", "doubt: this line is taken for a game");
        assert_moves("2-4", ",0,1,2\n0,4,0,8\n", "doubt: this line is taken for the header");
        assert_moves("2", ",0\n0,\"[4, 0]\"\n", "doubt: this line is taken for the header");
    }

    #[test]
    fn lacks_first_title_as_r_and_pandas_write_it_whatever_rows_were_dropped() {
        assert_aligned("moves", "\"moves\"\n\"1\" \"0 3 1 4 2\"\n");
        assert_aligned("moves", "\"id\" \"moves\"\n\"a\" 7 \"0 3 1 4 2\"\n");
        assert_aligned("m1..m5", "m1,m2,m3,m4,m5\n7,0,3,1,4,2\n2,0,3,1,4,2\n5,0,3,1,4,2\n");
        assert_aligned("m1..m6", " m1 m2 m3 m4 m5 m6\n7 0 3 1 4 2 \n8 0 3 1 4 2 \n9 0 3 1 4 2 NA\n");
        assert_aligned("moves", "game,moves\n1,0 3 1 4 2,\n2,0 3 1 4 2,\n3,0 3 1 4 2,\n");
    }

    #[test]
    fn a_header_with_no_known_word_is_doubted() {
        assert_moves("2", "ann,timeout\nbob,4 0\n", "doubt: this line is taken for the header");
        assert_moves("2", "Player,Moves\nbob,4 0\n", "--notation cell.");
    }
}
