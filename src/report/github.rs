//! Annotations for GitHub Actions.

use super::Place;
use crate::input::STDIN;
use crate::text;

/// The line that makes GitHub show an error, at `place` if that is in a file.
pub fn annotation(place: Option<&Place>, title: &str, details: &str) -> String {
    let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| escape(text).replace(':', "%3A").replace(',', "%2C");
    let place = place
        .filter(|place| place.file != STDIN)
        .map(|Place { file, line }| format!("file={},line={line},", property(&text::file_name(file))));
    format!(
        "::error {}title={}::{}\n",
        place.unwrap_or_default(),
        property(title),
        escape(details.trim_end())
    )
}
