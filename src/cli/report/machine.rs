//! The report of `check` and `test` as JSON, as JUnit XML, and as annotations.

use serde_json::{Value, json};

use super::{Findings, unstyled};
use crate::check::report::{Failure, Grade, Report};
use crate::report::github;
use crate::report::junit::{Case, Suite};
use crate::text::{self, plural};

impl Findings for Report {
    fn passed(&self) -> bool {
        self.wrong == 0
    }

    fn text(&self) -> String {
        self.to_string()
    }

    fn json(&self) -> Vec<Value> {
        let failures: Vec<_> = self.failures.iter().map(failure_json).collect();
        let mut report = json!({"passed": self.passed(), "games": self.games, "right": self.right, "wrong": self.wrong, "failures": failures});
        if self.is_graded {
            let group =
                |Grade { name, games, right }: &Grade| json!({"name": name, "games": games, "right": right});
            report["groups"] = self.groups().iter().map(group).collect();
        }
        if let Some(pattern) = self.patterns.describe() {
            report["pattern"] = pattern.into();
        }
        if let Some((seed, command)) = &self.rerun {
            report["seed"] = (*seed).into();
            report["command"] = command.as_str().into();
        }
        vec![report]
    }

    /// Games can be millions, so those that are not listed share two cases: the wrong and the right.
    fn junit(&self) -> Vec<Suite> {
        let mut cases: Vec<_> = self.failures.iter().map(failure_case).collect();
        if self.unlisted() > 0 {
            cases.push(Case::Failed {
                name: "other wrong games".into(),
                kind: "unlisted",
                message: format!("{} not listed; {}", plural(self.unlisted(), "wrong game"), self.totals()),
                details: self.patterns.describe().unwrap_or_default(),
            });
        }
        if self.passed() || self.right > 0 {
            cases.push(Case::Passed { name: "right games".into(), output: self.totals() });
        }
        cases.extend(self.groups().into_iter().map(|Grade { name, games, right }| {
            let (name, message) = (
                format!("group {name}"),
                format!("{} of {} right", text::grouped(right), plural(games, "game")),
            );
            if right == games {
                Case::Passed { name, output: message }
            } else {
                Case::Failed { name, kind: "group", message, details: String::new() }
            }
        }));
        let command = self.rerun.as_ref().map(|(_, command)| command.clone());
        for case in &mut cases {
            if let (Case::Failed { details, .. }, Some(command)) = (case, &command) {
                *details += &format!("\nRepeat: {command}\n");
            }
        }
        let name = if command.is_some() { "xojudge test" } else { "xojudge check" };
        vec![Suite { name: name.into(), command, cases }]
    }

    fn github_annotations(&self) -> String {
        let annotation = |failure: &Failure| {
            github::annotation(failure.best_place(), &failure.title(), &unstyled(failure))
        };
        self.failures.iter().map(annotation).chain(github::overflow_notice(self.failures.len())).collect()
    }
}

fn failure_case(failure: &Failure) -> Case {
    let file = failure.place.as_ref().map(|place| format!(" of {}", text::file_name(&place.file)));
    Case::Failed {
        name: format!("game {}{}", failure.game, file.unwrap_or_default()),
        kind: failure.kind.name(),
        message: failure.summary(),
        details: unstyled(failure),
    }
}

fn failure_json(failure: &Failure) -> Value {
    let mut value = json!({
        "file": failure.best_place().map(|place| &place.file),
        "line": failure.best_place().map(|place| place.line),
        "game": failure.game,
        "kind": failure.kind.name(),
        "input": failure.input_text(),
        "expected": failure.expected(),
        "actual": failure.actual_text(),
    });
    if failure.did_not_recur {
        value["recurred"] = false.into();
    }
    if let Some(stderr) = failure.stderr_text() {
        value["stderr"] = stderr.into();
    }
    value
}
