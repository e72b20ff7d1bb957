//! How a dataset's text is built round its boards, for the jobs that copy it or read other columns.

use std::borrow::Cow;

use super::{PlaneBoards, Span};

#[derive(Default)]
pub struct Shape {
    pub structure: Structure,
    /// Each record of JSON has a line to itself.
    pub is_json_lines: bool,
    /// For each of the other columns that the job wants, the option that named it.
    pub wanted: Vec<&'static str>,
    /// Some column is neither wanted nor part of the game.
    pub has_unread_columns: bool,
    pub sample: SampleGames,
}

#[derive(Default)]
pub struct SampleGames {
    pub text: Vec<u8>,
    pub boards: PlaneBoards,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub enum Structure {
    Table {
        style: TableStyle,
        /// Empty without a header.
        titles: Vec<String>,
    },
    Json,
    #[default]
    Grid,
    /// Each line is a list of moves.
    MoveLines,
}

impl Structure {
    pub fn has_fields(&self) -> bool {
        matches!(self, Self::Table { .. } | Self::Json)
    }
}

/// How a field is added to a table's row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TableStyle {
    pub separator: u8,
    /// Each row ends with the separator, as in Markdown.
    pub is_framed: bool,
    pub is_arff: bool,
}

impl TableStyle {
    /// How a value that is missing is written.
    pub fn missing(self) -> &'static str {
        match self.separator {
            _ if self.is_arff => "?",
            b' ' => "\"\"",
            _ => "",
        }
    }
}

/// A line or a record that cannot simply be copied when a column is added.
#[derive(Clone, Copy)]
pub struct Edit {
    /// Without its line end, unless the whole of it may be left out.
    pub span: Span,
    pub kind: EditKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EditKind {
    /// A line that belongs to the header, and is left out with it when that has been written already.
    Preamble,
    Header {
        missing_fields: u32,
    },
    /// The line `@data`, which ends an ARFF file's header.
    ArffData,
    Rule,
    /// The header again.
    Repeat,
    /// A game's row that is short, or that leaves a quote open.
    Row {
        missing_fields: u32,
        open_quote: Option<u8>,
    },
    /// A game's record that is no JSON.
    Garbled,
}

impl Shape {
    /// The text that a field stands for: without its padding, quotes and escapes.
    pub fn text<'a>(&self, field: &'a [u8]) -> Cow<'a, [u8]> {
        match (field.trim_ascii(), &self.structure) {
            (string @ [b'"', .., b'"'], Structure::Json) => {
                serde_json::from_slice(string).map_or(string.into(), |text: String| text.into_bytes().into())
            }
            (
                [b'\'', inner @ .., b'\''],
                Structure::Table { style: TableStyle { is_arff: true, .. }, .. },
            ) => {
                let (mut text, mut is_escape) = (inner.trim_ascii().to_vec(), false);
                text.retain(|&byte| {
                    is_escape = byte == b'\\' && !is_escape;
                    !is_escape
                });
                text.into()
            }
            ([b'"', inner @ .., b'"'], _) => {
                let mut text = inner.trim_ascii().to_vec();
                let mut is_first = false;
                text.retain(|&byte| {
                    is_first = byte == b'"' && !is_first;
                    byte != b'"' || is_first
                });
                text.into()
            }
            (text, _) => text.into(),
        }
    }
}
