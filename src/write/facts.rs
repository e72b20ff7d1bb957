//! The four fields that `--analyse` adds after a verdict.

use crate::batch::{Analyser, View};
use crate::output::Buffer;

pub struct Facts {
    pub analyser: Analyser,
    /// The number of the top left cell.
    pub first_cell: u8,
}

#[derive(Clone, Copy)]
pub enum Style {
    Json,
    Table { separator: u8, is_framed: bool },
}

impl Style {
    pub const CSV: Self = Self::Table { separator: b',', is_framed: false };
}

impl Facts {
    pub const TITLES: [&str; 4] = ["reachable", "to_move", "value", "best"];

    /// `view` is `None` for a game that could not be read.
    pub fn write(&self, view: Option<View<'_>>, style: Style, out: &mut Buffer) {
        let analysis = view.map(|view| self.analyser.analyse(view));
        let mut moves = [if matches!(style, Style::Json) { b',' } else { b' ' }; 18];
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
                (Style::Json, Some(value)) => [key.as_bytes(), opening.as_bytes(), value, closing.as_bytes()],
                (Style::Json, None) => [key.as_bytes(), b"null", b"", b""],
                (Style::Table { is_framed: true, .. }, _) => [b" ", value.unwrap_or_default(), b" |", b""],
                (Style::Table { separator: b' ', .. }, _)
                    if value.is_none_or(|value| value.contains(&b' ')) =>
                {
                    [b" \"", value.unwrap_or_default(), b"\"", b""]
                }
                (Style::Table { ref separator, .. }, _) => {
                    out.push([*separator]);
                    [value.unwrap_or_default(), b"", b"", b""]
                }
            };
            pieces.into_iter().filter(|piece| !piece.is_empty()).for_each(|piece| out.push(piece));
        }
    }
}
