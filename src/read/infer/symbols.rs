//! Cuts text into symbols without knowing its format or alphabet, for hints about a file that is refused.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::read::dataset::side_for;

/// The symbols on each line.
pub struct Cut(pub Vec<Vec<String>>);

/// `text` cut into words, into phrases such as `player one`, and each phrase into its characters.
pub fn cuts(text: &[u8]) -> [Cut; 3] {
    // A written `\n` divides a board's rows. An indented line goes on the one before it, and a list under a
    // key gets a line of its own.
    let text = String::from_utf8_lossy(text)
        .replace("\\n", "/")
        .replace("\n ", " ")
        .replace(": [", "\n")
        .replace(":[", "\n");
    let parts: Vec<_> = text.split('"').collect();
    let is_key = |at: usize| parts.get(at + 1).is_some_and(|next| next.starts_with(':'));
    let unescaped = |at: usize| {
        serde_json::from_str(&format!("\"{}\"", parts[at])).unwrap_or_else(|_| parts[at].to_owned())
    };
    let text = (0..parts.len()).filter(|&at| !is_key(at)).map(unescaped).collect::<Vec<_>>().join(",");
    let lines = || text.split(['\n', '}']);
    let pieces = |dividers: &str| {
        let symbols = |line: &str| {
            line.split(|next| dividers.contains(next))
                .filter(|piece| !piece.trim().is_empty())
                .map(by_value)
                .collect()
        };
        Cut(lines().map(symbols).collect())
    };
    let characters = |phrase: &str| {
        phrase.chars().filter(|&next| next != '/').map(|next| next.to_string().trim().into()).collect()
    };
    let phrases = lines()
        .flat_map(|line| line.split(|next| ",;|:'[](){\t\r".contains(next)))
        .filter(|phrase| phrase.len() >= 3);
    [pieces(",;|/:'[](){\t "), pieces(",;|/:'[](){\t"), Cut(phrases.map(characters).collect())]
}

/// `1.0e+00` is the symbol `1`, but `000000001` is a board.
fn by_value(word: &str) -> String {
    let number = word
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|number| number.is_finite() && (word.len() < 4 || word.contains('.')));
    number.map_or_else(|| word.trim().to_owned(), |number| (number + 0.0).to_string())
}

/// The number of cells, if text is a board in some alphabet: n² symbols of three sorts at most.
pub fn size_as_board(text: &[u8]) -> Option<usize> {
    let cuts = ((9..=1 << 16).contains(&text.len()) && !text.contains(&b'{')).then(|| cuts(text))?;
    let few = cuts.iter().filter(|cut| BTreeSet::from_iter(cut.symbols()).len() <= 3);
    few.map(|cut| cut.symbols().count()).find(|&size| side_for(size).is_some())
}

pub fn is_any_board(text: &[u8]) -> bool {
    size_as_board(text).is_some()
}

fn commonest<T: Ord>(items: impl Iterator<Item = T>, wanted: usize) -> Vec<T> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts.into_iter().take(wanted).map(|(item, _)| item).collect()
}

impl Cut {
    fn symbols(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flatten().map(String::as_str)
    }

    pub fn commonest(&self) -> Vec<&str> {
        commonest(self.symbols(), 3)
    }

    /// Those worth a trial: the symbols that often fill nine places in a row, and the commonest of all.
    pub fn alphabets(&self) -> Vec<[&str; 3]> {
        let (symbols, top): (Vec<_>, _) = (self.symbols().collect(), self.commonest());
        let three = |symbols: &[_]| {
            <[_; 3]>::try_from(Vec::from_iter(BTreeSet::from_iter(symbols.iter().copied()))).ok()
        };
        let with_blank = three(&[top.get(..2).unwrap_or_default(), &[""]].concat());
        commonest(symbols.windows(9).filter_map(three), 6)
            .into_iter()
            .chain(three(&top))
            .chain(with_blank)
            .collect()
    }

    /// How many of these symbols stand in a row, if that is about the same on all lines that have many.
    pub fn steady_run(&self, alphabet: &[&str]) -> Option<usize> {
        let longest =
            |line: &Vec<String>| line.split(|symbol| !alphabet.contains(&&**symbol)).map(<[_]>::len).max();
        let mut runs: Vec<_> = self.0.iter().filter_map(longest).collect();
        runs.sort_unstable();
        let most = *runs.last()?;
        runs.retain(|&run| 2 * run > most);
        runs.get(runs.len() / 10).copied().filter(|&run| run + 2 >= runs[runs.len() * 9 / 10])
    }
}

#[cfg(test)]
mod tests {
    use crate::read::infer::tests::assert_infers;

    #[test]
    fn any_three_symbols_are_found_in_some_cut() {
        assert_infers(
            "player one,player two,free,free,free,free,free,free,free\n",
            "--symbols 'player one,player two,free'",
        );
        assert_infers(r#"{"b":["\u26ab","\u26aa","+","+","+","+","+","+","+"]}"#, "⚪,⚫,+");
        assert_infers(
            "id,b\n1,\"[True, False, None, None, None, None, None, None, None]\"\n",
            "False,True,None",
        );
        assert_infers("X,O,\\N,\\N,\\N,\\N,\\N,\\N,\\N\n", r"pass --symbols 'X,O,\N'");
        assert_infers("BW~/~~~/~~~\n", "pass --symbols 'B,W,~'");
    }

    #[test]
    fn by_value_leaves_boards_of_digits_alone() {
        assert_infers("1.0,-1.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0\n", "pass --symbols 1,-1,0\n");
        assert_infers("board\n000000012\n", "pass --symbols 1,2,0\n");
    }
}
