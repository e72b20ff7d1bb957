//! The limit on the length of a line.

use crate::error::Fault;
use crate::input::MAX_LINE;
use crate::text::without_line_end;

/// A few CRs of the line end do not count.
pub fn is_too_long(line: &[u8]) -> bool {
    line.len() > MAX_LINE && (line.len() > MAX_LINE + 8 || without_line_end(line).len() > MAX_LINE)
}

pub fn line_too_long(number: u64, line: &[u8]) -> Fault {
    let hint = match memchr::memchr_iter(b'"', line).count() % 2 {
        1 => "a quote opens on this line, and does not close",
        _ => "is this a text file of games? Only Complete input may have longer lines",
    };
    Fault::in_line(number, line, 0, "expected a line of at most 16 MiB, found a longer one").with_hint(hint)
}
