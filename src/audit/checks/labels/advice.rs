//! What to do about labels that were only counted. An option is suggested only where it would check something.

use super::table::{LabelTable, VerdictCounts};
use crate::audit::checks::values::Outlook;
use crate::rules::Verdict;
use crate::text::{plural, printable, shell_word};

/// With more labels than this, no meanings are suggested.
const MOST_LABELS: usize = 20;

const VERDICTS: [Verdict; 4] = [Verdict::XWins, Verdict::OWins, Verdict::Draw, Verdict::NotOver];

pub struct Circumstances<'a> {
    pub column: &'a str,
    /// The labels that were only counted.
    pub unchecked: u64,
    pub reads_games: bool,
    pub checks_values: bool,
    /// Perfect play is known for some input's boards.
    pub has_solved_boards: bool,
}

impl Circumstances<'_> {
    /// What was left unchecked, and the advice.
    ///
    /// | on open boards | on finished ones | advice |
    /// |---|---|---|
    /// | `open` | `won`, `lost` | `--means` |
    /// | `1`, `0`, `-1` | the same, or none | `--value` |
    /// | `good`, `bad` | the same | both |
    /// | `black`, `white`, in whole games | the same | `--means`, with `not-over` for those who resigned |
    pub fn advise(&self, table: &LabelTable) -> (Option<String>, Vec<String>) {
        let open = |counts: &VerdictCounts| counts[Verdict::NotOver as usize];
        let on_open_boards: Vec<_> = table.iter().filter(|(_, counts)| open(counts) > 0).collect();
        let are_values = on_open_boards.iter().all(|(label, _)| Outlook::parse(label).is_some());
        let commonest = on_open_boards.iter().map(|(_, counts)| open(counts)).max().unwrap_or(0);
        // A few open boards with another label are more likely to be mistakes.
        let is_mixed = 10 * commonest < 9 * table.games(Verdict::NotOver);
        let has_finished = VERDICTS[..3].iter().any(|&verdict| table.games(verdict) > 0);

        let is_unchecked = self.unchecked > 0;
        let needs_means = is_unchecked && has_finished && !(is_mixed && are_values && !self.reads_games);
        let may_be_values = on_open_boards.len() > 1 && (are_values || is_unchecked && !self.reads_games)
            || is_unchecked && !has_finished;
        let needs_value = may_be_values && !self.checks_values;
        let can_use_value = has_finished || self.has_solved_boards;

        let mut advice = Vec::from_iter(needs_means.then(|| with_means(table, is_mixed)));
        advice.extend(needs_value.then(|| self.with_value(on_open_boards.len(), can_use_value)));
        let options = [(needs_means, "--means"), (needs_value && can_use_value, "--value")];
        let options: Vec<_> =
            options.into_iter().filter_map(|(is_needed, option)| is_needed.then_some(option)).collect();
        let options = if options.is_empty() { String::new() } else { format!(" ({})", options.join(" or ")) };
        (is_unchecked.then(|| format!("{}, only counted{options}", plural(self.unchecked, "label"))), advice)
    }

    fn with_value(&self, labels: usize, can_use_value: bool) -> String {
        let seen = if labels > 1 { "Open boards carry different labels" } else { "No game is finished" };
        let column = shell_word(&printable(self.column.as_bytes(), 200));
        if can_use_value {
            format!(
                "{seen}. If the labels are results of perfect play, as numbers\nor as win, draw and loss, check them with --value {column}."
            )
        } else {
            format!(
                "{seen}. Even --value cannot check them, since perfect play\nis known only on 3×3 boards."
            )
        }
    }
}

fn with_means(table: &LabelTable, is_mixed: bool) -> String {
    let advice = "To check the labels, say what each means with --means.".to_owned();
    let meanings = suggested(table, is_mixed);
    let occurring = VERDICTS.into_iter().filter(|&verdict| table.games(verdict) > 0).count();
    if table.iter().count() > MOST_LABELS || meanings.iter().all(|(_, verdicts)| verdicts.len() == occurring)
    {
        return advice;
    }
    let option = |(label, verdicts): (&[u8], Vec<Verdict>)| {
        let names: Vec<_> = verdicts.into_iter().map(Verdict::name).collect();
        format!("\n  --means {}", shell_word(&format!("{}={}", printable(label, 200), names.join(","))))
    };
    advice + " The table suggests:" + &String::from_iter(meanings.into_iter().map(option))
}

/// Each verdict goes to its commonest label, and a label that gets none takes its commonest verdict. If the labels
/// of open boards are mixed, as where players resign, each of them allows an open board.
fn suggested(table: &LabelTable, is_mixed: bool) -> Vec<(&[u8], Vec<Verdict>)> {
    let least = |verdict: Verdict| match verdict {
        Verdict::NotOver if is_mixed => 1,
        _ => table.iter().map(|(_, counts)| counts[verdict as usize]).max().unwrap_or(0).max(1),
    };
    let least = VERDICTS.map(least);
    let meanings = table.iter().map(|(label, counts)| {
        let games = |verdict: &Verdict| counts[*verdict as usize];
        let own = VERDICTS.into_iter().zip(least).filter(|(verdict, least)| games(verdict) >= *least);
        let own: Vec<_> = own.map(|(verdict, _)| verdict).collect();
        let commonest = VERDICTS.into_iter().filter(|verdict| games(verdict) > 0).max_by_key(games);
        (label, if own.is_empty() { commonest.into_iter().collect() } else { own })
    });
    meanings.filter(|(_, verdicts)| !verdicts.is_empty()).collect()
}
