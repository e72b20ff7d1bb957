//! Messages on standard error, and reports on standard output.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::ProgressBar;

use super::options::When;
use crate::error::{Error, Fault};
use crate::stdio;
use crate::sync::lock;

pub const STDOUT: &str = "<stdout>";

pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const HINT: Style = AnsiColor::Cyan.on_default().bold();

/// The progress bar while it is shown, so that messages and signals can clear it.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

pub fn show_bar(bar: ProgressBar) {
    *lock(&BAR) = Some(bar);
}

pub fn clear_bar() {
    if let Some(bar) = lock(&BAR).take() {
        bar.finish_and_clear();
    }
}

/// Callers always write styled text. This decides, once, whether the styles are stripped from it.
pub fn choose_colour(when: When) {
    match when {
        When::Auto => ColorChoice::Auto,
        When::Always => ColorChoice::Always,
        When::Never => ColorChoice::Never,
    }
    .write_global();
}

/// Prints a report.
pub fn print(text: &str) -> Result<(), Error> {
    let styled = styled(text, AutoStream::choice(&io::stdout()));
    let write = |mut stdout: Box<dyn Write + Send>| stdout.write_all(&styled).and_then(|()| stdout.flush());
    stdio::stdout().and_then(write).map_err(|cause| Error::write(STDOUT, cause))
}

fn styled(text: &str, choice: ColorChoice) -> Vec<u8> {
    let mut styled = AutoStream::new(Vec::new(), choice);
    _ = styled.write_all(text.as_bytes());
    styled.into_inner()
}

/// Prints a report whose status must stand even if its reader has left.
pub fn print_unless_closed(text: &str) -> Result<(), Error> {
    print(text).or_else(ignore_closed_pipe)
}

/// The same on standard error, for a run whose standard output is taken.
pub fn print_aside(text: &str) -> Result<(), Error> {
    let styled = styled(text, AutoStream::choice(&io::stderr()));
    let written = stdio::stderr().and_then(|mut stderr| stderr.write_all(&styled));
    written.map_err(|cause| Error::write("<stderr>", cause)).or_else(ignore_closed_pipe)
}

pub fn ignore_closed_pipe(error: Error) -> Result<(), Error> {
    match error {
        Error::Write { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        _ => Err(error),
    }
}

/// Prints a message. If that fails, there is nowhere left to say so.
pub fn say(text: &str) {
    let styled = styled(text, AutoStream::choice(&io::stderr()));
    // With no descriptor to spare, Rust's own handle still works.
    let print = || _ = stdio::stderr().unwrap_or_else(|_| Box::new(io::stderr())).write_all(&styled);
    match &*lock(&BAR) {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

pub fn error(error: &Error) {
    match error {
        Error::Input(fault) => say(&describe(ERROR, "error", fault)),
        _ => say(&format!(
            "{ERROR}error:{ERROR:#} {}\n",
            error.to_string().replace("\nhint:", &format!("\n{HINT}hint:{HINT:#}"))
        )),
    }
}

pub fn warning(fault: &Fault) {
    say(&describe(WARNING, "warning", fault));
}

/// A warning that has no place in a file.
pub fn caution(message: String) {
    say(&format!(
        "{WARNING}warning:{WARNING:#} {}\n",
        message.replace("\nhint:", &format!("\n{HINT}hint:{HINT:#}"))
    ));
}

fn describe(style: Style, label: &str, fault: &Fault) -> String {
    let mut text = format!("{style}{label}:{style:#} {fault}\n");
    if let Some(excerpt) = fault.excerpt() {
        let line = fault.line().to_string();
        let margin = " ".repeat(line.len());
        let indent = " ".repeat(excerpt.caret);
        text += &format!(
            "{FAINT} {line} |{FAINT:#} {}\n{FAINT} {margin} |{FAINT:#} {indent}{style}^{style:#}\n",
            excerpt.text
        );
    }
    text + &fault
        .hint()
        .map(|hint| format!("{HINT}hint:{HINT:#} {}\n", hint.replace('\n', "\n      ")))
        .unwrap_or_default()
}

/// The files to read, or `None` if that would mean waiting for someone to type games.
pub fn files_or_stdin(files: Vec<PathBuf>) -> Option<Vec<PathBuf>> {
    if files.is_empty() {
        (!io::stdin().is_terminal()).then(|| vec![Path::new("-").into()])
    } else {
        Some(files)
    }
}
