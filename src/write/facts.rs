//! The four fields that `--analyse` adds after a verdict.

use crate::batch::{Analyser, TableStyle, View};
use crate::output::Buffer;

pub struct Facts {
    pub analyser: Analyser,
    /// The number of the top left cell.
    pub first_cell: u8,
}

#[derive(Clone, Copy)]
pub enum FactStyle {
    Json,
    Table(TableStyle),
}

impl FactStyle {
    pub const CSV: Self = Self::Table(TableStyle { separator: b',', is_framed: false, is_arff: false });
}

impl Facts {
    pub const TITLES: [&str; 4] = ["reachable", "to_move", "value", "best"];

    /// `view` is `None` for a game that could not be read.
    pub fn write(&self, view: Option<View<'_>>, style: FactStyle, out: &mut Buffer) {
        let analysis = view.map(|view| self.analyser.analyse(view));
        let mut moves = [if matches!(style, FactStyle::Json) { b',' } else { b' ' }; 18];
        let mut length = 0;
        for cell in analysis.iter().flat_map(|analysis| analysis.best_moves()) {
            moves[length] = b'0' + self.first_cell + cell as u8;
            length += 2;
        }
        let values = [
            analysis.map(|analysis| if analysis.is_reachable() { "true" } else { "false" }.as_bytes()),
            analysis.and_then(|analysis| analysis.to_move).map(|player| player.name().as_bytes()),
            analysis.and_then(|analysis| analysis.value).map(|verdict| verdict.name().as_bytes()),
            length.checked_sub(1).map(|length| &moves[..length]),
        ];
        let json_marks = [
            (",\"reachable\":", "", ""),
            (",\"to_move\":", "\"", "\""),
            (",\"value\":", "\"", "\""),
            (",\"best\":", "[", "]"),
        ];
        for (value, (key, opening, closing)) in values.into_iter().zip(json_marks) {
            let pieces: [&[u8]; 4] = match (style, value) {
                (FactStyle::Json, Some(value)) => {
                    [key.as_bytes(), opening.as_bytes(), value, closing.as_bytes()]
                }
                (FactStyle::Json, None) => [key.as_bytes(), b"null", b"", b""],
                (FactStyle::Table(table), _) if table.is_framed => {
                    [b" ", value.unwrap_or_default(), b" |", b""]
                }
                (FactStyle::Table(table), _) => {
                    let needs_quotes = (table.is_arff || table.separator == b' ')
                        && value.is_some_and(|value| value.contains(&b' '));
                    let quote: &[u8] = if !needs_quotes {
                        b""
                    } else if table.is_arff {
                        b"'"
                    } else {
                        b"\""
                    };
                    out.push([table.separator]);
                    [quote, value.unwrap_or(table.missing().as_bytes()), quote, b""]
                }
            };
            pieces.into_iter().filter(|piece| !piece.is_empty()).for_each(|piece| out.push(piece));
        }
    }
}
