//! `xojudge as`: the checker or validator of a contest system, by that system's conventions.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::options::{DatasetOptions, General, Handling};
use super::report::{Findings, unstyled};
use super::session::{Session, refuse_to_overwrite};
use super::{TROUBLE, terminal};
use crate::check::report::Report;
use crate::check::{Standard, check, validate};
use crate::error::Error;
use crate::input::Input;
use crate::options::InputFormat;
use crate::report::xml;
use crate::rules::Puzzle;
use crate::text;

const TESTLIB_FAIL: u8 = 3;
const KATTIS_ACCEPT: u8 = 42;
const KATTIS_REJECT: u8 = 43;

/// Flags that look like paths. Taken for `REPORT`, one would become a file.
const KATTIS_FLAGS: [&str; 2] = ["case_sensitive", "space_change_sensitive"];

/// Stand in for a contest system's checker or validator
///
/// Each role follows its host's arguments and exit statuses. The expected answer is always
/// computed, so ANSWER is not read. xojudge's own options go before ROLE.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  exec xojudge as testlib-checker \"$@\"                    The body of a wrapper script
  xojudge as --input-format complete kattis-input-validator < 1.in
  oj test -c ./solver --judge-command 'xojudge as testlib-checker'")]
pub struct Args {
    /// testlib-checker INPUT OUTPUT [ANSWER [REPORT [-appes]]], testlib-validator,
    /// kattis-output-validator INPUT ANSWER FEEDBACK_DIR, or kattis-input-validator
    // One list, so that nothing which the host adds after the role is taken for an option of ours.
    #[arg(value_name = "ROLE [ARG]", required = true, trailing_var_arg = true)]
    words: Vec<OsString>,

    #[command(flatten)]
    reading: DatasetOptions,

    #[command(flatten)]
    general: General,
}

#[derive(Clone, Copy, ValueEnum)]
enum Role {
    TestlibChecker,
    TestlibValidator,
    KattisOutputValidator,
    KattisInputValidator,
}

impl Role {
    fn named(word: &OsString) -> Option<Self> {
        Self::from_str(word.to_str()?, false).ok()
    }

    /// The role, or one of the host that a mistyped role is for.
    fn meant(word: &OsString) -> Option<Self> {
        let text = word.to_string_lossy().to_lowercase();
        let is_testlib = text.starts_with("test") || text.ends_with("checker");
        Self::named(word).or(is_testlib.then_some(Self::TestlibChecker))
    }

    /// Reports that the role could not be played, and gives the status that tells the host so.
    fn fail(self, error: &Error) -> u8 {
        if matches!(self, Self::TestlibChecker | Self::TestlibValidator) {
            terminal::say(&format!("FAIL {error}\n"));
            return TESTLIB_FAIL;
        }
        terminal::error(error);
        TROUBLE
    }
}

/// To testlib, clap's own status of 2 would blame the contestant.
pub fn report_bad_usage(args: &[OsString], error: &clap::Error) -> Option<u8> {
    let role = args.iter().find_map(Role::meant).filter(|_| args[1] == "as" && error.use_stderr())?;
    Some(role.fail(&Error::usage(error.to_string().trim_start_matches("error: ").trim_end())))
}

pub fn run(args: Args) -> u8 {
    let Some(role) = Role::named(&args.words[0]) else {
        let roles: Vec<_> = Role::value_variants()
            .iter()
            .filter_map(Role::to_possible_value)
            .map(|role| role.get_name().to_owned())
            .collect();
        let found = text::quoted(args.words[0].as_encoded_bytes());
        let error = Error::usage(format!("expected a role ({}), found {found}", roles.join(", ")));
        return Role::meant(&args.words[0]).unwrap_or(Role::KattisOutputValidator).fail(&error);
    };
    let play = || {
        let handling = Handling { no_mmap: true, ..args.reading.source.handling };
        let session = Session::new(&args.general, args.reading.options(), handling, &[])?;
        let paths = paths_among(&args.words[1..])?;
        match role {
            Role::TestlibChecker => testlib_checker(
                &session,
                &paths,
                args.words.iter().any(|word| word.eq_ignore_ascii_case("-appes")),
            ),
            Role::KattisOutputValidator => kattis_output_validator(&session, &paths),
            Role::TestlibValidator => validate_stdin(&session).map(|()| 0),
            Role::KattisInputValidator => match validate_stdin(&session).inspect_err(terminal::error) {
                Ok(()) => Ok(KATTIS_ACCEPT),
                Err(Error::Input(_)) => Ok(KATTIS_REJECT),
                Err(_) => Ok(TROUBLE),
            },
        }
    };
    play().unwrap_or_else(|error| role.fail(&error))
}

/// The host's arguments, less its `--option VALUE` pairs and flags.
fn paths_among(words: &[OsString]) -> Result<Vec<PathBuf>, Error> {
    let (mut words, mut paths) = (words.iter(), Vec::new());
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        if ["--rules", "--input-format"].iter().any(|own| text.split('=').next() == Some(own)) {
            return Err(Error::usage("--rules and --input-format go before ROLE"));
        } else if text.starts_with("--") && !text.contains('=') {
            words.next();
        } else if text == "-" || !text.starts_with('-') && !KATTIS_FLAGS.contains(&&*text) {
            paths.push(word.into());
        }
    }
    Ok(paths)
}

fn validate_stdin(session: &Session) -> Result<(), Error> {
    let puzzle = match session.reader().options.format()? {
        None => None,
        Some(InputFormat::Complete) => Some(Puzzle::Complete),
        Some(InputFormat::Scaleable) => Some(Puzzle::Scaleable),
        Some(InputFormat::Table | InputFormat::Json | InputFormat::Grid | InputFormat::Moves) => {
            return Err(Error::usage("only the two puzzles have an exact format to validate"));
        }
    };
    validate(session.reader().open(Path::new("-"))?, puzzle).map(drop)
}

/// A contestant's output is never decompressed: that could pass as right, or as the judge's failure.
fn compare(session: &Session, input: &Path, output: Input<'_>) -> Result<Report, Error> {
    check(
        session.reader(),
        session.reader().open(input)?,
        output,
        Standard { exact: false, verdict_only: false, max_shown: 1 },
    )
}

fn testlib_checker(session: &Session, paths: &[PathBuf], as_xml: bool) -> Result<u8, Error> {
    let [input, output, rest @ ..] = paths else {
        return Err(Error::usage("expected INPUT OUTPUT [ANSWER [REPORT [-appes]]]"));
    };
    rest.get(1).map_or(Ok(()), |report| refuse_to_overwrite(report, &paths[..3]))?;
    let (report, is_missing) = match session.reader().open(output) {
        Ok(output) => (compare(session, input, output), None),
        // A bad input comes first: that is the jury's fault.
        Err(error) => (compare(session, input, Input::from_reader("", std::io::empty())), Some(error)),
    };
    let (status, message) = match (report, is_missing) {
        (Err(error), _) => (TESTLIB_FAIL, error.to_string()),
        (Ok(_), Some(error)) => (2, error.to_string()),
        (Ok(report), None) => report
            .failures
            .first()
            .map_or((0, report.totals()), |failure| (1, without_verdict(&failure.summary()))),
    };
    let (prefix, outcome) = [
        ("ok", "accepted"),
        ("wrong answer", "wrong-answer"),
        ("wrong output format", "presentation-error"),
        ("FAIL", "fail"),
    ][usize::from(status)];
    if let Some(path) = rest.get(1) {
        let xml = || {
            let message = xml::escape_to_ascii(&message);
            format!(
                r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "{outcome}">{message}</result>"#
            )
        };
        fs::write(path, if as_xml { xml() } else { message.clone() } + "\n")
            .map_err(|cause| Error::write(path.display(), cause))?;
    }
    terminal::say(&format!("{prefix} {message}\n"));
    Ok(status)
}

/// The host shows its own verdict before the message.
fn without_verdict(summary: &str) -> String {
    summary.strip_prefix("Wrong answer for ").unwrap_or(summary).to_owned()
}

fn kattis_output_validator(session: &Session, paths: &[PathBuf]) -> Result<u8, Error> {
    let [input, answer, feedback, ..] = paths else {
        return Err(Error::usage("expected INPUT ANSWER FEEDBACK_DIR"));
    };
    let (path, output) = (feedback.join("judgemessage.txt"), Path::new("-"));
    refuse_to_overwrite(&path, &[input.clone(), answer.clone(), output.into()])?;
    let report = compare(session, input, session.reader().open(output)?)?;
    fs::write(&path, unstyled(&report)).map_err(|cause| Error::write(path.display(), cause))?;
    Ok(if report.passed() { KATTIS_ACCEPT } else { KATTIS_REJECT })
}
