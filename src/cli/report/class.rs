//! The report of `grade`: a row for each submission.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::{BAD, Findings, GOOD};
use crate::check::report::Report;
use crate::cli::terminal::FAINT;
use crate::report::github;
use crate::report::junit::{Case, Suite};
use crate::text::{self, grouped, plural};

pub struct Class {
    pub rows: Vec<(String, Report)>,
    pub as_csv: bool,
}

impl Report {
    fn status(&self) -> &'static str {
        if self.cannot_start.is_some() {
            "cannot-start"
        } else {
            self.first_kind.map_or("passed", |kind| kind.name())
        }
    }

    /// What a row says of a failure besides its kind.
    fn details(&self) -> String {
        let groups = match self.failed_groups() {
            failed if failed.is_empty() => None,
            failed if failed.len() > 1 && self.groups_passed() == 0 => Some("in every group".to_owned()),
            failed => Some(format!("in {}", failed.join(", "))),
        };
        let detail = self.failures.first().and_then(|failure| failure.detail.clone());
        let outside =
            (self.right == self.games && !self.passed()).then(|| self.fault_outside_games().to_owned());
        let costs_batch = self.failures.iter().any(|failure| failure.weight > 1);
        let batch = costs_batch.then(|| "a failed run costs all its games (--batch)".to_owned());
        let parts = [groups, outside, self.patterns.describe().or(detail), batch];
        self.cannot_start.clone().unwrap_or_else(|| Vec::from_iter(parts.into_iter().flatten()).join("; "))
    }

    fn groups_passed(&self) -> usize {
        self.groups().len() - self.failed_groups().len()
    }
}

impl Findings for Class {
    fn passed(&self) -> bool {
        self.rows.iter().all(|(_, report)| report.passed())
    }

    fn text(&self) -> String {
        if self.as_csv { self.csv() } else { self.table() }
    }

    fn json(&self) -> Vec<Value> {
        let line = |(name, report): &(String, Report)| {
            let mut line = json!({"solver": name, "status": report.status()});
            report.json()[0]
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(key, value)| line[key] = value.clone());
            report.cannot_start.iter().for_each(|reason| line["error"] = reason.as_str().into());
            line
        };
        self.rows.iter().map(line).collect()
    }

    fn junit(&self) -> Vec<Suite> {
        let suite = |(name, report): &(String, Report)| {
            let mut suite = Suite { name: text::file_name(name), ..report.junit().remove(0) };
            if let Some(reason) = &report.cannot_start {
                let case = Case::Failed {
                    name: "start".into(),
                    kind: report.status(),
                    message: reason.clone(),
                    details: String::new(),
                };
                suite.cases.insert(0, case);
            }
            suite
        };
        self.rows.iter().map(suite).collect()
    }

    fn github_annotations(&self) -> String {
        let annotation = |(name, report): &(String, Report)| {
            let details = report
                .cannot_start
                .clone()
                .or(report.failures.first().map(super::unstyled))
                .unwrap_or_else(|| report.totals());
            github::annotation(None, &format!("{}: {}", text::file_name(name), report.status()), &details)
        };
        let failed = self.rows.iter().filter(|(_, report)| !report.passed());
        let notice = github::overflow_notice(failed.clone().count());
        failed.take(github::MAX_ERRORS).map(annotation).chain(notice).collect()
    }
}

impl Class {
    fn csv(&self) -> String {
        let row = |(name, report): &(String, Report)| {
            let (groups, failed) = (report.groups().len(), report.failed_groups().join(" "));
            format!(
                "{},{},{},{groups},{},{},{failed}\n",
                text::csv_file_name(name),
                report.status(),
                report.groups_passed(),
                report.right,
                report.games
            )
        };
        "solver,status,groups_passed,groups,right,games,failed_groups\n".to_owned()
            + &self.rows.iter().map(row).collect::<String>()
    }

    /// Each row starts with a mark of our own, so that a CI runner cannot take a name for a command.
    fn table(&self) -> String {
        let cells = |(name, report): &(String, Report)| {
            let (result, cause) = if report.passed() { ("passed", "") } else { ("failed", report.status()) };
            let games = format!("{} of {}", grouped(report.right), grouped(report.games));
            [text::file_name(name), result.to_owned(), cause.to_owned(), games, report.details()]
        };
        let titles = ["solver", "result", "cause", "games right", "details"].map(String::from);
        let rows: Vec<_> = self.rows.iter().map(cells).collect();
        let width =
            |column: usize| rows.iter().chain([&titles]).map(|row| row[column].width()).max().unwrap_or(0);
        let line = |[name, result, cause, games, details]: &[String; 5]| {
            let padding = " ".repeat(width(0) - name.width());
            let line = format!(
                "{name}{padding}  {result:0$}  {cause:1$}  {games:>2$}  {details}",
                width(1),
                width(2),
                width(3)
            );
            line.trim_end().to_owned()
        };
        let mut table = format!("  {FAINT}{}{FAINT:#}\n", line(&titles));
        for (row, (_, report)) in rows.iter().zip(&self.rows) {
            let (style, mark) = if report.passed() { (GOOD, '✓') } else { (BAD, '✗') };
            table += &format!("{style}{mark}{style:#} {}\n", line(row));
        }
        let passed = self.rows.iter().filter(|(_, report)| report.passed()).count();
        let (style, word) = if self.passed() { (GOOD, "Passed") } else { (BAD, "Failed") };
        table
            + &format!(
                "\n{style}{word}:{style:#} {passed} of {} right\n",
                plural(self.rows.len() as u64, "submission")
            )
    }
}
