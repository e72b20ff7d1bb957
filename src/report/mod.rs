//! The report formats that CI systems read. They know nothing of what is being reported.

pub mod github;
pub mod junit;
pub mod xml;

/// A line of a file.
#[derive(Clone)]
pub struct Place {
    pub file: String,
    pub line: u64,
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}:{}", crate::text::file_name(&self.file), self.line)
    }
}
