//! Other people's text, made safe for terminals, reports and CI logs.

use std::fmt::Write;

/// The most characters shown of a file name.
const NAME_WIDTH: usize = 400;

/// Whether a terminal, an XML parser or a reader's eye would treat this as more than a character.
pub fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether a `[` after `text` would make `##[` or `##vso[`, which CI runners obey anywhere in a line.
fn starts_ci_command(text: &str) -> bool {
    text.ends_with("##") || text.ends_with("##vso")
}

/// `text` on one line, with control characters and invalid UTF-8 escaped, cut at about `width`.
pub fn printable(text: &[u8], width: usize) -> String {
    let mut shown = String::new();
    let mut used = 0;
    let characters = text
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().map(Ok).chain(chunk.invalid().iter().map(Err)));
    for character in characters {
        if used >= width {
            shown.push('…');
            break;
        }
        let before = shown.len();
        match character {
            Ok('[') if starts_ci_command(&shown) => shown.push_str("\\["),
            Ok(control) if is_control(control) => shown.extend(control.escape_default()),
            Ok(visible) => shown.push(visible),
            Err(byte) => _ = write!(shown, "\\x{byte:02x}"),
        }
        used += shown[before..].chars().count();
    }
    shown
}

/// Like [`printable`] for each line, keeping the line ends and at most `lines` lines.
pub fn printable_lines(text: &[u8], width: usize, lines: usize) -> String {
    let mut shown = String::new();
    for (index, line) in text.split_inclusive(|&byte| byte == b'\n').enumerate() {
        if index == lines {
            return shown + "…\n";
        }
        match line.strip_suffix(b"\n") {
            Some(line) => shown += &(printable(line, width) + "\n"),
            None => shown += &printable(line, width),
        }
    }
    shown
}

/// A word or character from the input, for use inside a message.
pub fn quoted(text: &[u8]) -> String {
    format!("`{}`", printable(text, 24))
}

pub fn file_name(name: &str) -> String {
    printable(name.as_bytes(), NAME_WIDTH)
}

/// A file name as a field of a CSV file.
pub fn csv_file_name(file: &str) -> String {
    // A spreadsheet would take these starts for a formula, and a CI runner `::` for a command.
    let is_risky = file.trim_start().starts_with(['=', '+', '-', '@', ':']) || file.starts_with(['\t', '\r']);
    let mut name = printable(file.as_bytes(), usize::MAX);
    if is_risky {
        name.insert_str(0, "./");
    }
    if name.contains([',', ';', '"']) {
        name = format!("\"{}\"", name.replace('"', "\"\""));
    }
    name
}

/// `text` as a JSON string that decodes to the very same text.
pub fn json_string(text: &str) -> String {
    escape_json(&serde_json::Value::from(text))
}

/// Compact JSON, with the control characters escaped that JSON itself would let through.
pub fn escape_json(value: &serde_json::Value) -> String {
    let mut json = String::new();
    for character in value.to_string().chars() {
        if is_control(character) || character == '[' && starts_ci_command(&json) {
            _ = write!(json, "\\u{:04x}", character as u32);
        } else {
            json.push(character);
        }
    }
    json
}

/// `1,234,567`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `12.5%`. Rounding never makes a few look like none, nor nearly all like all.
pub fn share(count: u64, total: u64) -> String {
    match format!("{:.1}%", 100.0 * count as f64 / total.max(1) as f64) {
        share if share == "0.0%" && count > 0 => "<0.1%".into(),
        share if share == "100.0%" && count < total => ">99.9%".into(),
        share => share,
    }
}

/// `1 game` or `3 games`.
pub fn plural(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `1, 2 or 3`, with `or` as the `conjunction`.
pub fn listed(items: &[impl ToString], conjunction: &str) -> String {
    let mut items: Vec<_> = items.iter().map(ToString::to_string).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// Printable text as one argument, ready to paste into a shell.
pub fn shell_word(text: &str) -> String {
    let is_safe = |character: char| character.is_alphanumeric() || "+-.,_=/:".contains(character);
    if !text.is_empty() && text.chars().all(is_safe) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// Arguments on one line, ready to paste into a shell.
pub fn command_line(arguments: &[String]) -> String {
    let word = |argument: &String| shell_word(&printable(argument.as_bytes(), usize::MAX));
    arguments.iter().map(word).collect::<Vec<_>>().join(" ")
}

/// Some bytes, for a test that takes one look-up.
pub struct ByteSet([bool; 256]);

impl ByteSet {
    pub const fn of(mut bytes: &[u8]) -> Self {
        let mut set = [false; 256];
        while let [byte, rest @ ..] = bytes {
            (set[*byte as usize], bytes) = (true, rest);
        }
        Self(set)
    }

    #[inline(always)]
    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }
}

/// The number of characters in UTF-8 text, which is what columns count.
pub fn characters(text: &[u8]) -> usize {
    // A count that fits a byte is vectorised.
    let count =
        |piece: &[u8]| piece.iter().map(|&byte| u8::from(starts_character(byte))).fold(0, u8::wrapping_add);
    text.chunks(192).map(|piece| usize::from(count(piece))).sum()
}

pub fn starts_character(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

/// The bytes of the character that `text` starts with.
pub fn first_character(text: &[u8]) -> &[u8] {
    let start = &text[..text.len().min(4)];
    let valid = start.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    &text[..valid.map_or(text.len().min(1), char::len_utf8)]
}

/// A line less its LF and the CRs before that.
pub fn without_line_end(line: &[u8]) -> &[u8] {
    let mut line = line.strip_suffix(b"\n").unwrap_or(line);
    while let [rest @ .., b'\r'] = line {
        line = rest;
    }
    line
}

/// `text` less the double quotes round it, if it has no others.
pub fn without_quotes(text: &[u8]) -> &[u8] {
    match text {
        [b'"', inner @ .., b'"'] if !inner.contains(&b'"') => inner,
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_invalid_bytes_and_ci_commands_are_escaped() {
        assert_eq!(printable(b"a\x1b[2J\n\xff", 80), r"a\u{1b}[2J\n\xff");
        assert_eq!(printable("é\u{202e}\u{9b}".as_bytes(), 80), r"é\u{202e}\u{9b}");
        assert_eq!(printable(b"x ##[error] ##vso[task]", 80), r"x ##\[error] ##vso\[task]");
    }

    #[test]
    fn long_text_is_cut() {
        assert_eq!(printable(b"abcdef", 3), "abc…");
        assert_eq!(printable_lines(b"a\nb\nc\n", 3, 2), "a\nb\n…\n");
    }

    #[test]
    fn json_strings_keep_their_text() {
        let name = "a\"\n\u{7f}\u{202e}é##[error]";
        assert!(!json_string(name).contains(is_control) && !json_string(name).contains("##["));
        assert_eq!(serde_json::from_str::<String>(&json_string(name)).unwrap(), name);
    }
}
