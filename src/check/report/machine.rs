//! The report as JSON, as JUnit XML, and as annotations for GitHub Actions.

use std::io;

use anstream::adapter::strip_str;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde_json::{Value, json};

use super::{Failure, Place, Report};
use crate::input::STDIN;
use crate::text::{self, plural};

impl Report {
    pub fn json(&self) -> String {
        let failures: Vec<_> = self.failures.iter().map(Failure::json).collect();
        let mut report =
            json!({"passed": self.passed(), "games": self.games, "wrong": self.wrong, "failures": failures});
        if let Some(pattern) = self.patterns.describe() {
            report["pattern"] = pattern.into();
        }
        if let Some((seed, command)) = &self.rerun {
            report["seed"] = (*seed).into();
            report["command"] = command.as_str().into();
        }
        text::escape_json(&report) + "\n"
    }

    /// A test case for each listed failure and one each for the other wrong and the right games, since games can be millions.
    pub fn junit(&self, name: &str) -> io::Result<String> {
        let case = |title: String, status| {
            let mut case = TestCase::new(title, status);
            case.set_classname(name);
            case
        };
        let failed = |kind: &str, message: String, details: String| {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_type(kind).set_message(message).set_description(strip_str(&details).to_string());
            status
        };
        let mut suite = TestSuite::new(name);
        for failure in &self.failures {
            let file = failure
                .place
                .as_ref()
                .map(|place| format!(" of {}", text::file_name(&place.file)))
                .unwrap_or_default();
            suite.add_test_case(case(
                format!("game {}{file}", failure.game),
                failed(failure.kind.name(), failure.summary(), failure.to_string()),
            ));
        }
        let unlisted = self.unlisted();
        if unlisted > 0 {
            let message = format!("{} not listed; {}", plural(unlisted, "wrong game"), self.totals());
            suite.add_test_case(case(
                "other wrong games".into(),
                failed("unlisted", message, self.patterns.describe().unwrap_or_default()),
            ));
        }
        if self.passed() || self.right > 0 {
            let mut right = case("right games".into(), TestCaseStatus::success());
            right.set_system_out(self.totals());
            suite.add_test_case(right);
        }
        if let Some((_, command)) = &self.rerun {
            suite.add_property(("command", command.as_str()));
        }
        let mut report = quick_junit::Report::new("xojudge");
        report.add_test_suite(suite);
        report.to_string().map_err(io::Error::other)
    }

    pub fn github_annotations(&self) -> String {
        let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let property = |text: &str| escape(text).replace(':', "%3A").replace(',', "%2C");
        let annotation = |failure: &Failure| {
            let place =
                failure.place.as_ref().or(failure.output_place.as_ref()).filter(|place| place.file != STDIN);
            let place = place.map(|Place { file, line }| {
                format!("file={},line={line},", property(&text::file_name(file)))
            });
            let details = strip_str(&failure.to_string()).to_string();
            format!(
                "::error {}title={}::{}\n",
                place.unwrap_or_default(),
                property(&failure.title()),
                escape(details.trim_end())
            )
        };
        self.failures.iter().map(annotation).collect()
    }
}

impl Failure {
    fn json(&self) -> Value {
        let place = self.place.as_ref().or(self.output_place.as_ref());
        let mut failure = json!({
            "file": place.map(|place| &place.file),
            "line": place.map(|place| place.line),
            "game": self.game,
            "kind": self.kind.name(),
            "input": self.input_text(),
            "expected": self.expected(),
            "actual": self.actual_text(),
        });
        if let Some(stderr) = self.stderr_text() {
            failure["stderr"] = stderr.into();
        }
        failure
    }
}
