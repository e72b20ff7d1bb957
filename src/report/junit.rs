//! JUnit XML.

use super::xml::escape;

pub struct Suite {
    pub name: String,
    /// A shell command that repeats the run.
    pub command: Option<String>,
    pub cases: Vec<Case>,
}

pub enum Case {
    Passed { name: String, output: String },
    Failed { name: String, kind: &'static str, message: String, details: String },
}

pub fn document(suites: &[Suite]) -> String {
    let tests: usize = suites.iter().map(|suite| suite.cases.len()).sum();
    let failures: usize = suites.iter().map(Suite::failures).sum();
    let suites: String = suites.iter().map(Suite::element).collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="xojudge" tests="{tests}" skipped="0" failures="{failures}" errors="0">
{suites}</testsuites>
"#
    )
}

impl Suite {
    fn failures(&self) -> usize {
        self.cases.iter().filter(|case| matches!(case, Case::Failed { .. })).count()
    }

    fn element(&self) -> String {
        let (suite, tests, failures) = (escape(&self.name), self.cases.len(), self.failures());
        let counts = format!(r#"tests="{tests}" skipped="0" errors="0" failures="{failures}""#);
        let mut xml = format!("    <testsuite name=\"{suite}\" {counts}>\n");
        if let Some(command) = &self.command {
            let property = format!(r#"<property name="command" value="{}"/>"#, escape(command));
            xml += &format!("        <properties>\n            {property}\n        </properties>\n");
        }
        for case in &self.cases {
            let (name, content) = match case {
                Case::Passed { name, output } => {
                    (name, format!("<system-out>{}</system-out>", escape(output)))
                }
                Case::Failed { name, kind, message, details } => {
                    let (message, details) = (escape(message), escape(details));
                    (name, format!(r#"<failure message="{message}" type="{kind}">{details}</failure>"#))
                }
            };
            let tag = format!(r#"<testcase name="{}" classname="{suite}">"#, escape(name));
            xml += &format!("        {tag}\n            {content}\n        </testcase>\n");
        }
        xml + "    </testsuite>\n"
    }
}
