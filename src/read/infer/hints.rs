//! Says why an input is refused. A hint is one more candidate, given only if its trial reads the sample.

use std::collections::BTreeSet;

use super::games::moves_hint;
use super::json;
use super::request::{Fit, Inferred, Refusal, Request};
use super::sample::fault_at;
use super::symbols::{Cut, cuts};
use super::unread::{self, Unread};
use crate::error::Fault;
use crate::input::Peek;
use crate::missing::is_missing;
use crate::options::{InputFormat, Options};
use crate::text::{printable, shell_word};

/// How much of the input symbols are counted in.
const GLANCE: usize = 64 << 10;

/// Infers the reading again, with these symbols.
type Trial<'a> = &'a dyn Fn(&Peek<'_>, Option<[&str; 3]>) -> Result<Inferred, Refusal>;

/// An alphabet that reads the sample.
pub struct Offer {
    symbols: [String; 3],
    /// The other options that it needs, for each place that the board could be in.
    readings: Vec<String>,
    pub fit: Fit,
}

/// A sample can be 32 MiB, so the trials get only its first lines: half a mebibyte, or one large record.
pub fn for_trial(sample: &[u8]) -> &[u8] {
    let (enough, most) = (sample.len().min(512 << 10), sample.len().min(8 << 20));
    &sample[..memchr::memchr(b'\n', &sample[enough..most]).map_or(most, |end| enough + end + 1)]
}

/// The start of the input, less its comments, which can be many.
pub fn glance(start: &Peek<'_>) -> Vec<u8> {
    let lines = start
        .held()
        .split_inclusive(|&byte| byte == b'\n')
        .filter(|line| !matches!(line, [b'#' | b'%', b' ', ..] | [b'@', b'a' | b'A', ..]));
    lines.take(1000).flatten().copied().take(GLANCE).collect()
}

pub fn explain(refusal: Refusal, start: &mut Peek<'_>, request: &Request<'_>, trial: Trial<'_>) -> Fault {
    let (expected, (found, hint)) = match refusal {
        Refusal::Fault(fault) => return fault,
        Refusal::Unsure { seen, readings, fit } => {
            // Planes make boards in many columns, none of them real.
            let planes = unread::one_hot_planes(&cuts(&glance(start)));
            match planes.filter(|_| readings.len() > 1 && !fit.is_one_field) {
                Some(planes) => ("boards", planes),
                None => return seen.with_hint(&*remedy(&readings)),
            }
        }
        Refusal::NoBoard => explain_no_board(start, request, trial),
    };
    at_start(start, expected, (found, hint))
}

/// The same where the options ask for games.
pub fn explain_games(refusal: Refusal, start: &Peek<'_>) -> Fault {
    if let Refusal::Fault(fault) = refusal {
        return fault;
    }
    at_start(
        start,
        "games",
        ("none".into(), "the input has only a header, comments, or no well-formed record".into()),
    )
}

pub fn at_start(start: &Peek<'_>, expected: &str, (found, hint): Unread) -> Fault {
    let first = start.held().len() - start.held().trim_ascii_start().len();
    fault_at(start, first, format!("expected {expected}, found {found}")).with_hint(&*hint)
}

/// What was expected; and what was found, with a hint.
fn explain_no_board(start: &mut Peek<'_>, request: &Request<'_>, trial: Trial<'_>) -> (&'static str, Unread) {
    let has_symbols = request.options.symbols.is_some();
    let cells = if has_symbols { "cells of those --symbols" } else { "cells of x and o" };
    if has_symbols && trial(start, None).is_ok() {
        return (cells, ("x and o".into(), "leave out --symbols".into()));
    }
    let text = glance(start);
    let cuts = cuts(&text);
    let (offer, planes) = (Offer::best(start, &cuts, trial), unread::one_hot_planes(&cuts));
    // Three symbols in one place are a board, whatever else the file holds.
    let is_sure = offer
        .as_ref()
        .is_some_and(|offer| offer.unused().is_none() && (planes.is_none() || offer.readings.len() == 1));
    let moves = unread::game_records(&text).or_else(|| moves_hint(start, &text, request));
    let named = moves.or_else(|| {
        json::first_record(start, request).map_or_else(|| unread::in_lines(&text), unread::in_json)
    });
    let named =
        planes.or(named).or_else(|| unread::rectangle(&cuts)).or_else(|| unread::lost_zeros(&cuts[0]));
    match (named.filter(|_| !is_sure), offer) {
        (Some(named), _) => ("boards", named),
        (None, Some(offer)) => (cells, (offer.found(), offer.hint() + complete_hint(&text))),
        (None, None) => {
            ("games or a table of boards", ("no board".into(), no_board_hint(start, request).into()))
        }
    }
}

impl Offer {
    /// The alphabet that gives most whole boards; of those, one whose symbols all occur.
    pub fn best(start: &Peek<'_>, cuts: &[Cut], trial: Trial<'_>) -> Option<Self> {
        let offer = |symbols: [&str; 3]| {
            let (readings, fit) = match trial(start, Some(symbols)) {
                Ok(inferred) => (vec![String::new()], inferred.fit),
                Err(Refusal::Unsure { readings, fit, .. }) => (readings, fit),
                Err(Refusal::NoBoard | Refusal::Fault(_)) => return None,
            };
            Some(Self { symbols: symbols.map(String::from), readings, fit })
                .filter(|offer| !offer.fit.boards.is_empty())
        };
        let mut alphabets: BTreeSet<_> = cuts.iter().flat_map(Cut::alphabets).collect();
        // A backslash at the end of a word is an escape whose quote or comma has been cut off.
        alphabets.retain(|symbols| !symbols.iter().any(|symbol| symbol.ends_with('\\')));
        let rank = |offer: &Self| {
            let (boards, has_blank) = (&offer.fit.boards, offer.symbols[2].is_empty());
            (boards.len(), offer.unused().is_none(), boards[0].iter().sum::<usize>(), has_blank)
        };
        // Only the empty cell may be blank, and a blank sorts first.
        let best = alphabets.into_iter().filter_map(|[empty, x, o]| offer([x, o, empty])).max_by_key(rank)?;
        offer(best.assigned()).filter(|offer| offer.fit.boards.len() >= best.fit.boards.len()).or(Some(best))
    }

    /// The players have about as many marks as each other, so the symbol left over is the empty cell.
    fn assigned(&self) -> [&str; 3] {
        let score = |&[x, o, empty]: &[usize; 3]| {
            let balanced = self.fit.boards.iter().filter(|counts| counts[x].abs_diff(counts[o]) <= 1).count();
            // It takes clear evidence to overrule a usual sign for the empty cell.
            let sign = self.symbols[empty].to_lowercase();
            let is_usual =
                ["0", ".", "-", "_", "e", "empty"].contains(&&*sign) || is_missing(sign.as_bytes());
            (self.unused() == Some(empty) || sign.is_empty(), (balanced + 2) * if is_usual { 3 } else { 1 })
        };
        let best = [[0, 1, 2], [2, 0, 1], [2, 1, 0]].into_iter().max_by_key(score).unwrap_or([0, 1, 2]);
        let [one, other, empty] = best.map(|symbol| &*self.symbols[symbol]);
        let likeness_to_x = |symbol: &str| ["1", "x", "X"].iter().position(|&usual| usual == symbol);
        if likeness_to_x(other) > likeness_to_x(one) { [other, one, empty] } else { [one, other, empty] }
    }

    fn total(&self, symbol: usize) -> usize {
        self.fit.boards.iter().map(|counts| counts[symbol]).sum()
    }

    /// A symbol that no board has.
    fn unused(&self) -> Option<usize> {
        (0..3).rfind(|&symbol| self.total(symbol) == 0)
    }

    fn found(&self) -> String {
        let [x, o, empty] = self.symbols.each_ref().map(|symbol| printable(symbol.as_bytes(), 40));
        match self.unused() {
            Some(_) => format!("only {x} and {o}"),
            None => format!("{x}, {o} and {}", if empty.is_empty() { "blanks" } else { &empty }),
        }
    }

    pub fn hint(&self) -> String {
        // Two symbols are the players of full boards only if they are about as common as each other.
        if self.unused().is_some() && 2 * self.total(0).min(self.total(1)) <= self.total(0).max(self.total(1))
        {
            return "name both marks and the empty cell with --symbols; one-hot planes are not read".into();
        }
        let [x, o, empty] = self.symbols.each_ref().map(|symbol| printable(symbol.as_bytes(), 40));
        let option = |x: &str, o: &str| format!("--symbols {}", shell_word(&format!("{x},{o},{empty}")));
        let readings: Vec<_> =
            self.readings.iter().map(|rest| format!("{} {rest}", option(&x, &o)).trim().to_owned()).collect();
        let swap = format!("\nthat takes {x} for X; if X is {o}, it is {}", option(&o, &x));
        remedy(&readings) + if x.eq_ignore_ascii_case("x") { "" } else { &swap }
    }
}

fn remedy(readings: &[String]) -> String {
    let has_length = readings.iter().any(|reading| reading.contains("--win-length"));
    let length = if has_length { "\n--win-length is how many cells in a line win in your game" } else { "" };
    match readings {
        [only] => format!("pass {only}{length}"),
        _ => format!("pass one of these, the likeliest first:\n  {}{length}", readings.join("\n  ")),
    }
}

/// Nine ones and zeros on each line may as well be full boards.
fn complete_hint(text: &[u8]) -> &'static str {
    let digits = |line: &[u8]| line.iter().filter(|byte| byte.is_ascii_digit()).count();
    let mut lines = text.split(|&byte| byte == b'\n').filter(|line| digits(line) > 0).take(100);
    let first = lines.next().unwrap_or_default();
    let is_full = |line: &[u8]| digits(line) == 9 && line.iter().all(|byte| b"01,; \t\r".contains(byte));
    let after_count =
        first.iter().position(|byte| !byte.is_ascii_digit()).map_or(&[][..], |end| &first[end..]);
    match lines.all(is_full) {
        true if is_full(first) => "\nfor full boards of the Complete puzzle with no count, pass --no-count",
        true if is_full(after_count) && !after_count[1..].iter().any(|byte| b",; \t".contains(byte)) => {
            "\nfor a count and boards of the Complete puzzle, pass --input-format complete"
        }
        _ => "",
    }
}

fn no_board_hint(start: &mut Peek<'_>, request: &Request<'_>) -> &'static str {
    let (Options { symbols, input_format, separator, .. }, is_json) =
        (request.options, json::is_expected(start, request));
    match input_format {
        _ if request.names_columns() => "no row has a board in those --columns; numbers count from 1",
        _ if symbols.is_some() => {
            "no columns hold those --symbols in most rows; check them, or name the board's columns with --columns"
        }
        _ if is_json => {
            "a JSON record is a board, or an object that holds one; from pandas, write orient=\"records\""
        }
        _ if separator.is_some() => "no board shows under that --separator",
        Some(InputFormat::Grid) => {
            "a grid is n lines of n cells, side by side or divided by spaces, commas or `|`"
        }
        Some(_) => {
            "a board is n² columns, or one field of n² cells; if fewer than half of the rows have one, name its place with --columns"
        }
        None if !start.held().trim_ascii().contains(&b'\n') => {
            "if this line is a table's header, no boards follow it; otherwise name the format with --input-format"
        }
        None => "name the format with --input-format to learn what is wrong with it",
    }
}

#[cfg(test)]
mod tests {
    use crate::read::infer::tests::assert_infers;

    #[test]
    fn two_symbols_are_offered_only_as_full_boards() {
        assert_infers("7;1;0;1;0;1;0;1;1;0\n8;1;0;1;0;1;0;1;1;0\n", "pass --symbols 1,0,\n");
        assert_infers("1,0,0,0,0,0,0,0,0\n", "found only 1 and 0 (name both");
    }

    #[test]
    fn assigned_takes_the_unbalanced_symbol_for_the_empty_cell() {
        assert_infers("A,B,C,C,C,C,C,A,B\nA,C,C,C,C,C,C,C,B\n", "pass --symbols A,B,C");
        assert_infers("2,2,1,1,1,0,0,0,0\n", "pass --symbols 1,2,0");
    }

    #[test]
    fn complete_hint_is_for_nine_digits_on_each_line() {
        assert_infers("1,0,1,0,1,0,1,1,0\n", "--no-count");
        assert_infers("1,101010110\n", "--input-format complete");
    }
}
