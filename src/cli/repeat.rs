//! The command that repeats a test.

use std::ffi::{OsStr, OsString};

use crate::text;

/// The `command_line` of this run as a `test` of `solver`, less the options that only say how to report and
/// a grade's `submissions`. Runs are deterministic, so it finds the same failure and shrinks it alike.
pub fn command(command_line: &[OsString], solver: &[OsString], submissions: &[OsString]) -> String {
    const WITH_VALUE: [&str; 7] =
        ["--junit", "--annotate", "--save", "--feedback", "--max-shown", "--progress", "--color"];
    let (mut args, mut words) = (command_line.iter().cloned().take_while(|arg| arg != "--"), Vec::new());
    while let Some(arg) = args.next() {
        let text = arg.to_string_lossy();
        if WITH_VALUE.contains(&&*text) {
            args.next();
        } else if text != "--json"
            && text != "--csv"
            && !text.split_once('=').is_some_and(|(name, _)| WITH_VALUE.contains(&name))
        {
            words.push(arg);
        }
    }
    if !submissions.is_empty() {
        for submission in submissions {
            words.iter().rposition(|word| word == submission).map(|at| words.remove(at));
        }
        words.retain(|word| word != "--keep-going");
        words[1] = "test".into();
        words.push("--keep-going".into());
    }
    words.push("--".into());
    words.iter().chain(solver).map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}

/// One word for a POSIX shell, on one line and with no control character in it.
fn shell_word(word: &OsStr) -> String {
    let bytes = word.as_encoded_bytes();
    let is_safe = |text: &&str| text::printable(text.as_bytes(), usize::MAX) == **text;
    if let Some(quoted) = word.to_str().filter(is_safe).and_then(|text| shlex::try_quote(text).ok()) {
        return quoted.into_owned();
    }
    let escaped = bytes.iter().map(|&byte| match byte {
        b' ' | b'.' | b',' | b'/' | b'(' | b')' | b'=' | b'_' | b':' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        b'\n' => "\\n".to_owned(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"$(printf '{}')\"", escaped.collect::<String>())
}
