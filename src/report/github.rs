//! Annotations for GitHub Actions.

use super::Place;
use crate::input::STDIN;
use crate::text;

/// GitHub shows this many errors of a step, and drops the others without a word.
pub const MAX_ERRORS: usize = 10;

/// The line that tells of the errors past that limit, if there are so many.
pub fn overflow_notice(errors: usize) -> Option<String> {
    let left_out = errors.checked_sub(MAX_ERRORS).filter(|&left_out| left_out > 0)?;
    let more = text::plural(left_out as u64, "more failure");
    Some(format!(
        "::notice title={more} left out::GitHub shows {MAX_ERRORS} annotations for a step. The log has the rest.\n"
    ))
}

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
