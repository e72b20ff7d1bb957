//! The report of `audit`. Every line starts with text of our own, so a CI runner cannot take a label
//! for a command.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use unicode_width::UnicodeWidthStr;

use super::{BAD, Findings, GOOD, unstyled};
use crate::audit::{Finding, FindingKind, MoveClass, Report};
use crate::cli::terminal::{BOLD, FAINT};
use crate::pipeline::InputLog;
use crate::report::github;
use crate::report::junit::{Case, Suite};
use crate::rules::{Unreachable, Verdict};
use crate::text::{self, grouped, plural, printable};

/// Larger boards are not drawn, and more labels are not tabulated or given meanings.
const LARGEST_DRAWN: usize = 25;
const MOST_LABELS: usize = 20;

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
        text += &self.label_table();
        text.extend(self.findings.iter().map(|finding| format!("\n{}", draw(finding))));
        if self.unlisted() > 0 && !self.findings.is_empty() {
            text += &format!("\n… and {} more; --max-shown shows more of them\n", grouped(self.unlisted()));
        }
        text + &self
            .pattern()
            .map(|pattern| format!("\n{BOLD}Pattern:{BOLD:#} {pattern}\n"))
            .unwrap_or_default()
    }

    fn json(&self) -> Vec<Value> {
        let object = |names: &[&str], counts: &[u64]| -> Map<_, _> {
            names.iter().zip(counts).map(|(&name, &count)| (name.to_owned(), count.into())).collect()
        };
        let labels = self.labels.as_ref().map(|labels| {
            let mut verdicts = Verdict::ALL;
            verdicts.sort_by_key(|verdict| verdict.name());
            let cells = labels.iter().flat_map(|(label, counts)| verdicts.map(|verdict| (label, verdict, counts[verdict as usize])));
            let cell = |(label, verdict, games): (&[u8], Verdict, u64)| {
                json!({"label": String::from_utf8_lossy(label), "verdict": verdict.name(), "games": games})
            };
            cells.filter(|&(.., games)| games > 0).map(cell).collect::<Vec<_>>()
        });
        let failure = |Finding { kind, place, game, board, message, ply }: &Finding| {
            let board = board.as_ref().map(|board| board.to_string().replace('\n', ""));
            let mut failure = json!({"file": place.file, "line": place.line, "game": game, "kind": kind.name(), "board": board, "message": message});
            ply.iter().for_each(|&ply| failure["ply"] = ply.into());
            failure
        };
        let input = |(file, log): &(String, InputLog)| json!({"file": file, "options": log.options, "passed_over": log.passed_over});
        let mut report = json!({
            "passed": self.passed(),
            "games": self.games,
            "wrong": self.wrong,
            "distinct": self.distinct,
            "verdicts": object(&Verdict::ALL.map(Verdict::name), &self.verdicts),
            "unreachable": object(&Unreachable::ALL.map(Unreachable::name), &self.unreachable),
            "labels": labels,
            "moves": self.moves.map(|moves| object(&MoveClass::ALL.map(MoveClass::name), &moves)),
            "inputs": self.inputs.iter().map(input).collect::<Vec<_>>(),
            "failures": self.findings.iter().map(failure).collect::<Vec<_>>(),
            "pattern": self.pattern(),
        });
        report.as_object_mut().into_iter().for_each(|report| report.retain(|_, value| !value.is_null()));
        vec![report]
    }

    /// Rows can be millions, so those that are not listed share two cases: the wrong and the right.
    fn junit(&self) -> Vec<Suite> {
        let case = |finding: &Finding| Case::Failed {
            name: format!("game {} of {}", finding.game, text::file_name(&finding.place.file)),
            kind: finding.kind.name(),
            message: finding.message.clone(),
            details: unstyled(&draw(finding)),
        };
        let mut cases: Vec<_> = self.findings.iter().map(case).collect();
        if self.unlisted() > 0 {
            cases.push(Case::Failed {
                name: "other wrong games".into(),
                kind: "unlisted",
                message: format!("{} not listed; {}", plural(self.unlisted(), "wrong game"), self.totals()),
                details: self.pattern().unwrap_or_default(),
            });
        }
        if self.wrong < self.games || self.passed() {
            cases.push(Case::Passed { name: "right games".into(), output: self.totals() });
        }
        vec![Suite { name: "xojudge audit".into(), command: None, cases }]
    }

    fn github_annotations(&self) -> String {
        let annotation = |finding: &Finding| {
            github::annotation(Some(&finding.place), &title(finding), &unstyled(&draw(finding)))
        };
        self.findings.iter().map(annotation).collect()
    }
}

impl Report {
    fn unlisted(&self) -> u64 {
        self.wrong - self.findings.len() as u64
    }

    fn totals(&self) -> String {
        let distinct = self
            .distinct
            .map(|distinct| format!(", {}", plural(distinct, "distinct board")))
            .unwrap_or_default();
        let games = plural(self.games, "game");
        if self.passed() {
            format!("{games}{distinct}")
        } else {
            format!("{} wrong of {games}{distinct}", grouped(self.wrong))
        }
    }

    /// Each line of totals that has anything in it, with its title.
    fn counts(&self) -> Vec<(&'static str, String)> {
        let line = |names: &[&str], counts: &[u64]| {
            let counts = names.iter().zip(counts).filter(|&(_, &count)| count > 0);
            counts.map(|(name, &count)| format!("{} {name}", grouped(count))).collect::<Vec<_>>().join(", ")
        };
        let kind = |(name, kind): &(&str, FindingKind)| {
            format!("{name}{}", if self.allowed.contains(kind) { " (allowed)" } else { "" })
        };
        let kinds: Vec<_> = FindingKind::NAMED.iter().map(kind).collect();
        let lines = [
            ("verdicts", line(&Verdict::ALL.map(Verdict::name), &self.verdicts)),
            ("unreachable", line(&Unreachable::ALL.map(Unreachable::name), &self.unreachable)),
            ("moves", line(&MoveClass::ALL.map(MoveClass::name), &self.moves.unwrap_or_default())),
            ("findings", line(&kinds.iter().map(String::as_str).collect::<Vec<_>>(), &self.kinds)),
        ];
        self.readings().chain(lines).filter(|(_, counts)| !counts.is_empty()).collect()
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

    /// A count that a label does not allow is starred.
    fn label_table(&self) -> String {
        let Some(labels) = self.labels.as_ref().filter(|labels| labels.iter().next().is_some()) else {
            return String::new();
        };
        let occurs = |verdict: &Verdict| labels.iter().any(|(_, counts)| counts[*verdict as usize] > 0);
        let verdicts: Vec<_> = Verdict::ALL.into_iter().filter(occurs).collect();
        let shown = |label: &[u8]| if label.is_empty() { "(blank)".to_owned() } else { printable(label, 30) };
        let rows = labels.iter().take(MOST_LABELS);
        let label_width =
            rows.clone().map(|(label, _)| shown(label).width()).max().unwrap_or(0).max("label".len());
        let width = grouped(self.games).len().max("not-over".len());
        let titles: String =
            verdicts.iter().map(|verdict| format!("  {:>width$} ", verdict.name())).collect();
        let mut table = format!("\n  {FAINT}│ {:label_width$}{}{FAINT:#}\n", "label", titles.trim_end());
        for (label, counts) in rows {
            let cell = |&verdict: &Verdict| match counts[verdict as usize] {
                0 => format!("  {:>width$} ", "·"),
                count if !self.wrong_labels.contains(&(label.to_vec(), verdict as usize)) => {
                    format!("  {:>width$} ", grouped(count))
                }
                count => format!("  {BAD}{:>width$}*{BAD:#}", grouped(count)),
            };
            let (cells, padding) = (
                verdicts.iter().map(cell).collect::<String>(),
                " ".repeat(label_width - shown(label).width()),
            );
            table += &format!("  {FAINT}│{FAINT:#} {}{padding}{}\n", shown(label), cells.trim_end());
        }
        let count = labels.iter().count();
        if count > MOST_LABELS {
            table += &format!(
                "  … and {}; --json lists all\n",
                plural((count - MOST_LABELS) as u64, "more label")
            );
        }
        if self.unchecked_files > 0 {
            let option = |(label, verdicts): (&[u8], Vec<Verdict>)| {
                let names: Vec<_> = verdicts.into_iter().map(Verdict::name).collect();
                format!(
                    "\n    --means {}",
                    text::shell_word(&format!("{}={}", printable(label, 200), names.join(",")))
                )
            };
            let is_all = self.unchecked_files == self.inputs.len() as u64;
            let files =
                if is_all { String::new() } else { format!(" of {}", plural(self.unchecked_files, "file")) };
            table += &format!(
                "\n  The labels{files} were not checked. To check them, say what each means with --means."
            );
            if count <= MOST_LABELS {
                table += " The table suggests:";
                table.extend(labels.suggested().into_iter().map(option));
            }
            table += "\n";
        }
        table
    }
}

fn title(finding: &Finding) -> String {
    let what = match finding.kind {
        FindingKind::Invalid => "Invalid row",
        FindingKind::Unreachable => "Unreachable position",
        FindingKind::Label => "Wrong label",
        FindingKind::IllegalMove => "Illegal move",
        FindingKind::WorseMove => "Worse move",
    };
    format!("{what} in game {}", finding.game)
}

/// The title and the place, then the board with the reason beside it.
fn draw(finding: &Finding) -> String {
    let mut text = format!("{BAD}{}{BAD:#} at {}\n", title(finding), finding.place);
    let Some(board) = finding.board.as_ref().filter(|board| board.side() <= LARGEST_DRAWN) else {
        return text + &format!("  {}.\n", finding.message);
    };
    for (number, row) in board.to_string().lines().enumerate() {
        let cells: String =
            row.chars().flat_map(|cell| [' ', if cell == '.' { '·' } else { cell }]).collect();
        text += &if number == 0 {
            format!("  {cells}    {}.\n", finding.message)
        } else {
            format!("  {cells}\n")
        };
    }
    text
}
