//! The report of `audit`. Every line starts with text of our own, so a CI runner cannot take a label
//! for a command.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::{BAD, Findings, GOOD, unstyled};
use crate::audit::{CountTable, Finding, KINDS, Report};
use crate::cli::terminal::{BOLD, FAINT};
use crate::pipeline::InputLog;
use crate::report::github;
use crate::report::junit::{Case, Suite};
use crate::rules::Cell;
use crate::text::{self, grouped, plural, printable, share};

/// Larger boards are not drawn, and a table shows no more rows.
const LARGEST_DRAWN: usize = 25;
const MOST_ROWS: usize = 20;

impl Findings for Report {
    fn passed(&self) -> bool {
        self.wrong == 0
    }

    fn text(&self) -> String {
        let (style, word) = if self.passed() { (GOOD, "Passed") } else { (BAD, "Failed") };
        let mut text = format!("{style}{word}:{style:#} {}\n\n", self.totals());
        text.extend(
            self.counts().iter().map(|(title, counts)| format!("  {FAINT}{title:11}{FAINT:#}  {counts}\n")),
        );
        for section in &self.sections {
            text.extend(section.table.as_ref().map(draw_table));
            text.extend(
                section.advice.iter().map(|advice| format!("\n  {}\n", advice.replace('\n', "\n  "))),
            );
        }
        text.extend(self.findings.iter().map(|finding| format!("\n{}", draw(finding))));
        if self.unlisted() > 0 && !self.findings.is_empty() {
            text += &format!("\n… and {} more; --max-shown shows more of them\n", grouped(self.unlisted()));
        }
        text.extend(self.patterns.iter().map(|pattern| format!("\n{BOLD}Pattern:{BOLD:#} {pattern}\n")));
        text
    }

    fn json(&self) -> Vec<Value> {
        let failure = |Finding { kind, place, game, reason }: &Finding| {
            let board = reason.board.as_ref().map(|board| board.to_string().replace('\n', ""));
            let mut failure = json!({"file": place.file, "line": place.line, "game": game, "kind": kind.name, "board": board, "message": reason.message});
            reason.details.iter().for_each(|(key, value)| failure[key] = value.clone());
            failure
        };
        let input = |(file, log): &(String, InputLog)| json!({"file": file, "options": log.options, "passed_over": log.passed_over});
        let mut report = json!({"passed": self.passed(), "games": self.games, "wrong": self.wrong});
        self.sections
            .iter()
            .flat_map(|section| &section.json)
            .for_each(|(key, value)| report[key] = value.clone());
        report["checked"] = self.checked().into();
        report["inputs"] = self.inputs.iter().map(input).collect();
        report["failures"] = self.findings.iter().map(failure).collect();
        if !self.patterns.is_empty() {
            report["pattern"] = self.patterns.join("; and ").into();
        }
        vec![report]
    }

    /// Rows can be millions, so those that are not listed share two cases: the wrong and the right.
    fn junit(&self) -> Vec<Suite> {
        let case = |finding: &Finding| Case::Failed {
            name: format!("game {} of {}", finding.game, text::file_name(&finding.place.file)),
            kind: finding.kind.name,
            message: finding.reason.message.clone(),
            details: unstyled(&draw(finding)),
        };
        let mut cases: Vec<_> = self.findings.iter().map(case).collect();
        if self.unlisted() > 0 {
            cases.push(Case::Failed {
                name: "other wrong games".into(),
                kind: "unlisted",
                message: format!("{} not listed; {}", plural(self.unlisted(), "wrong game"), self.totals()),
                details: self.patterns.join("\n"),
            });
        }
        if self.wrong < self.games || self.passed() {
            let output = format!("{}; checked: {}", self.totals(), self.checked().join(", "));
            cases.push(Case::Passed { name: "right games".into(), output });
        }
        vec![Suite { name: "xojudge audit".into(), command: None, cases }]
    }

    fn github_annotations(&self) -> String {
        let annotation = |finding: &Finding| {
            github::annotation(Some(&finding.place), &title(finding), &unstyled(&draw(finding)))
        };
        self.findings.iter().map(annotation).chain(github::overflow_notice(self.findings.len())).collect()
    }
}

impl Report {
    fn unlisted(&self) -> u64 {
        self.wrong - self.findings.len() as u64
    }

    fn checked(&self) -> Vec<&'static str> {
        self.sections.iter().flat_map(|section| &section.checked).copied().collect()
    }

    fn totals(&self) -> String {
        let remarks =
            self.sections.iter().filter_map(|section| Some(format!(", {}", section.remark.as_ref()?)));
        let wrong = if self.passed() { String::new() } else { format!("{} wrong of ", grouped(self.wrong)) };
        wrong + &plural(self.games, "game") + &String::from_iter(remarks)
    }

    /// Each line of totals that has anything in it, with its title.
    fn counts(&self) -> Vec<(&'static str, String)> {
        let kinds = KINDS.iter().zip(self.kinds).filter(|&(_, rows)| rows > 0).map(|(kind, rows)| {
            format!(
                "{} {}{}",
                grouped(rows),
                kind.name,
                if self.allowed.contains(kind) { " (allowed)" } else { "" }
            )
        });
        let left =
            self.sections.iter().flat_map(|section| section.left.clone()).chain([self.unasked.join(", ")]);
        let lines = self
            .readings()
            .chain([("checked", self.checked().join(", "))])
            .chain(left.map(|left| ("not checked", left)));
        let lines = lines.chain(self.sections.iter().flat_map(|section| section.lines.clone()));
        lines
            .chain([("findings", Vec::from_iter(kinds).join(", "))])
            .filter(|(_, text)| !text.is_empty())
            .collect()
    }

    /// A line for each different reading, in the order of their options.
    fn readings(&self) -> impl Iterator<Item = (&'static str, String)> {
        let mut readings = BTreeMap::<_, (Vec<_>, u64)>::new();
        for (file, log) in &self.inputs {
            let (files, passed_over) = readings.entry(&log.options).or_default();
            files.push(file);
            *passed_over += log.passed_over;
        }
        readings.into_iter().map(|(options, (files, passed_over))| {
            let files = match files[..] {
                _ if self.inputs.len() == 1 => String::new(),
                [only] => format!(" in {}", text::file_name(only)),
                _ => format!(" in {}", plural(files.len() as u64, "file")),
            };
            (
                "read as",
                format!(
                    "{} ({} passed over{files})",
                    text::command_line(options),
                    plural(passed_over, "line")
                ),
            )
        })
    }
}

/// A count of wrong rows is starred.
fn draw_table(CountTable { corner, titles, rows }: &CountTable) -> String {
    let sum = |cells: &[(u64, bool)]| cells.iter().map(|&(count, _)| count).sum::<u64>();
    let total: u64 = rows.iter().map(|(_, cells)| sum(cells)).sum();
    let shown = |text: &[u8]| if text.is_empty() { "(blank)".to_owned() } else { printable(text, 30) };
    let Some(widest) = rows.iter().take(MOST_ROWS).map(|(text, _)| shown(text).width()).max() else {
        return String::new();
    };
    let (first_width, width) = (widest.max(corner.len()), grouped(total).len().max("not-over".len()));
    let titles: String = titles.iter().map(|title| format!("  {title:>width$} ")).collect();
    let mut table = format!("\n  {FAINT}│ {corner:first_width$}{titles}   share{FAINT:#}\n");
    for (text, cells) in rows.iter().take(MOST_ROWS) {
        let cell = |&(count, is_wrong): &(u64, bool)| match count {
            0 => format!("  {:>width$} ", "·"),
            _ if is_wrong => format!("  {BAD}{:>width$}*{BAD:#}", grouped(count)),
            _ => format!("  {:>width$} ", grouped(count)),
        };
        let (padding, share) = (" ".repeat(first_width - shown(text).width()), share(sum(cells), total));
        let cells: String = cells.iter().map(cell).collect();
        table += &format!("  {FAINT}│{FAINT:#} {}{padding}{cells}  {share:>6}\n", shown(text));
    }
    if rows.len() > MOST_ROWS {
        let more = plural((rows.len() - MOST_ROWS) as u64, &format!("more {corner}"));
        table += &format!("  … and {more}; --json lists all\n");
    }
    table
}

fn title(finding: &Finding) -> String {
    format!("{} in game {}", finding.kind.title, finding.game)
}

/// The title and the place, then the board with the reason beside it.
fn draw(finding: &Finding) -> String {
    let mut text = format!("{BAD}{}{BAD:#} at {}\n", title(finding), finding.place);
    let Some(board) = finding.reason.board.as_ref().filter(|board| board.side() <= LARGEST_DRAWN) else {
        return text + &format!("  {}.\n", finding.reason.message);
    };
    let mut signs: Vec<_> = board
        .cells()
        .iter()
        .map(|&cell| if cell == Cell::Empty { '·' } else { char::from(cell as u8) })
        .collect();
    finding.reason.signs.iter().for_each(|&(cell, sign)| signs[cell] = sign);
    for (number, row) in signs.chunks(board.side()).enumerate() {
        let cells: String = row.iter().flat_map(|&sign| [' ', sign]).collect();
        text += &if number == 0 {
            format!("  {cells}    {}.\n", finding.reason.message)
        } else {
            format!("  {cells}\n")
        };
    }
    text
}
