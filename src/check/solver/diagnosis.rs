//! The likely reason why a solver cannot start.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::text::quoted;

/// The words of a script's `#!` line. The last keeps any CR, as it does for the system.
fn first_line(program: &Path) -> Option<Vec<String>> {
    let mut start = Vec::new();
    (cfg!(unix) && program.components().count() > 1 && program.is_file()).then_some(())?;
    File::open(program).ok()?.take(256).read_to_end(&mut start).ok()?;
    let line = start.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
    Some(
        String::from_utf8_lossy(line)
            .split([' ', '\t'])
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect(),
    )
}

/// Looks before the start, since through `env` such a script starts, and then only seems to crash.
pub fn doomed_script(program: &Path) -> Option<String> {
    let words = first_line(program)?;
    let interpreter = match &words[..] {
        [env, name] if env.ends_with("/env") && !name.starts_with('-') => name,
        [path, ..] => path,
        [] => return None,
    };
    let is_on_path = || {
        std::env::var_os("PATH")
            .is_none_or(|path| std::env::split_paths(&path).any(|folder| folder.join(interpreter).exists()))
    };
    if interpreter.ends_with('\r') {
        Some("its #! line ends in CRLF; save the script with LF line ends".to_owned())
    } else if !Path::new(interpreter).exists() && (interpreter.contains('/') || !is_on_path()) {
        Some(format!(
            "its #! line names the interpreter {}, which is not installed",
            quoted(interpreter.as_bytes())
        ))
    } else {
        None
    }
}

pub fn explain(program: &Path, cause: &io::Error) -> String {
    let name = program.to_string_lossy();
    let hint = match cause.kind() {
        io::ErrorKind::NotFound if program.is_file() && !name.contains('/') => "put ./ before its name",
        io::ErrorKind::NotFound if program.is_file() => "the loader that it was built for is not installed",
        io::ErrorKind::NotFound if name.contains(' ') => {
            "no shell is used, so pass each argument as a word of its own"
        }
        io::ErrorKind::NotFound if !name.contains('/') => "is it installed, and on the PATH?",
        io::ErrorKind::PermissionDenied if program.is_dir() => "it is a folder",
        io::ErrorKind::PermissionDenied => "make it executable with chmod +x, or name its interpreter first",
        _ if program.is_file() && first_line(program).is_none() => {
            "if it is a script, name its interpreter first, or give it a #! line"
        }
        _ => return cause.to_string(),
    };
    format!("{cause}; {hint}")
}
