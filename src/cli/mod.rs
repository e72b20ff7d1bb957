//! The command line: arguments, messages and exit statuses. Only this layer prints.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;
mod audit;
mod bar;
mod check;
mod docs;
mod exam;
mod generate;
mod grade;
mod judge;
mod options;
mod positions;
mod progress;
mod repeat;
mod report;
mod role;
mod session;
mod show;
#[cfg_attr(unix, path = "signals/unix.rs")]
#[cfg_attr(windows, path = "signals/windows.rs")]
mod signals;
mod stats;
mod terminal;
mod test;
mod validate;
mod values;

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::LazyLock;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand, ValueEnum};

use crate::error::Error;
use crate::pipeline::{Engine, Silent};
use crate::simd::Kernel;
use crate::text;
use options::When;

/// The exit status of a run that finished and found nothing wrong, found something, or could not finish.
const SUCCESS: u8 = 0;
const FOUND_WRONG: u8 = 1;
const TROUBLE: u8 = 2;

type Status = Result<u8, Error>;

static VERSION: LazyLock<String> =
    LazyLock::new(|| format!("{} (kernel: {})", env!("CARGO_PKG_VERSION"), Kernel::best().name()));

/// Judge tic-tac-toe positions in bulk
///
/// Reads the puzzles "Complete Tic-Tac-Toe" and "Scaleable TicTacToe", datasets of boards as
/// tables, JSON or grids, and whole games as lists of moves. The format, the encoding and any compression are detected.
#[derive(Parser)]
#[command(name = "xojudge", version = VERSION.as_str(), max_term_width = 100)]
#[command(
    override_usage = "xojudge [judge] [OPTIONS] [FILE]...\n       xojudge <COMMAND> [OPTIONS] [ARGUMENTS]"
)]
#[command(after_help = "\
Examples:
  xojudge games.txt                       Judge a file (see `xojudge judge --help`)
  xojudge gen complete | xojudge stats    Count the verdicts of random games
  xojudge audit --move move games.csv     Check a dataset's positions and moves
  xojudge audit --moves moves log.jsonl   Replay whole games, and find the illegal ones
  xojudge test scaleable -- ./solver      Hunt for a game that a solver gets wrong
  xojudge test play -- ./adapter          The same for a game's own win check

In the Complete puzzle a win takes exactly one line, so a player with two has not won.
Pass --rules at-least-one for the ordinary rule.

Exit status: 0 success, 1 something was found wrong, 2 the run could not finish.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Judge(judge::Args),
    Stats(stats::Args),
    Audit(audit::Args),
    Show(show::Args),
    Positions(positions::Args),
    Gen(generate::Args),
    Check(check::Args),
    Test(test::Args),
    Grade(grade::Args),
    Validate(validate::Args),
    As(role::Args),
    Completions(docs::CompletionsArgs),
    Man(docs::ManArgs),
}

/// Runs the `xojudge` command. It installs signal handlers, so it is for the binary alone.
pub fn main() -> ExitCode {
    ExitCode::from(run(std::env::args_os().collect()))
}

/// The same for a launcher, such as the Python package's, whose process has other arguments. `words` start with the
/// command's name. It may be called again, and returns even after `--help` or a mistake in the options. The signal
/// handlers that it installs stay, so Ctrl-C then ends the process.
pub fn run(words: Vec<OsString>) -> u8 {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    allocator::tune();
    terminal::choose_colour(When::Auto);
    let command = match parse(words.clone()) {
        Ok(command) => command,
        Err(status) => return status,
    };
    let status = match command {
        _ if words.len() < 2 && terminal::files_or_stdin(Vec::new()).is_none() => short_help("xojudge"),
        Command::Judge(args) => judge::run(args),
        Command::Stats(args) => stats::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Show(args) => show::run(args),
        Command::Positions(args) => positions::run(args),
        Command::Gen(args) => generate::run(args),
        Command::Check(args) => check::run(args),
        Command::Test(args) => test::run(args, &words),
        Command::Grade(args) => grade::run(args, &words),
        Command::Validate(args) => validate::run(args),
        Command::As(args) => Ok(role::run(args)),
        Command::Completions(args) => docs::completions(args),
        Command::Man(args) => docs::man(args),
    };
    let status = status.or_else(|error| terminal::ignore_closed_pipe(error).map(|()| SUCCESS));
    status.inspect_err(terminal::error).unwrap_or(TROUBLE)
}

/// Runs `xojudge audit ARGS` on an engine that a test has tuned, and gives what it would print.
pub fn audit_for_tests(args: &[&str], tune: impl FnOnce(&mut Engine)) -> Result<String, Error> {
    let words = ["xojudge", "audit"].iter().chain(args).map(OsString::from).collect();
    let Ok(Command::Audit(args)) = parse(words) else { return Err(Error::usage("the options are wrong")) };
    let mut printed = String::new();
    audit::run_with(args, tune, Some(&Silent), |report| {
        printed += report;
        Ok(())
    })?;
    Ok(printed)
}

/// `judge` is inserted when no command comes first. Were its options the top level's instead,
/// `--rules R stats FILE` would run without the rule.
///
/// If there is nothing to run, it prints the help or the mistake, and gives the exit status.
fn parse(mut args: Vec<OsString>) -> Result<Command, u8> {
    let refuse = |message: String| {
        terminal::error(&Error::usage(message));
        Err(TROUBLE)
    };
    let is_command = |arg: &std::ffi::OsStr| arg.to_str().is_some_and(Command::has_subcommand);
    let is_top_level = |arg: &OsString| {
        is_command(arg) || ["help", "-h", "--help", "-V", "--version"].iter().any(|own| arg == own)
    };
    let is_implied = !args.get(1).is_some_and(is_top_level);
    if let Some((typed, meant)) = args.get(1).filter(|_| is_implied).and_then(|arg| mistyped_command(arg)) {
        return refuse(format!(
            "there is no command or file `{typed}`\nhint: did you mean `xojudge {meant}`?"
        ));
    } else if is_implied {
        args.insert(args.len().min(1), "judge".into());
    }
    let parsed = Cli::try_parse_from(&args).map(|cli| cli.command);
    let misplaced = match &parsed {
        Ok(Command::Judge(judge)) if is_implied => {
            judge.files.first().map(|file| file.as_os_str()).filter(|file| is_command(file))
        }
        Err(error) if is_implied && error.use_stderr() => {
            args.iter().skip(2).map(OsString::as_os_str).find(|arg| is_command(arg) && *arg != "judge")
        }
        _ => None,
    };
    if let Some(command) = misplaced.map(|command| command.display()) {
        let hint = format!("write `xojudge {command} [OPTIONS] ...`, or ./{command} for a file of that name");
        return refuse(format!("the command `{command}` must be the first argument\nhint: {hint}"));
    }
    parsed.map_err(|error| print_usage(&args, error))
}

/// The word, and the command that it is close to, if it names no file.
fn mistyped_command(arg: &std::ffi::OsStr) -> Option<(String, String)> {
    let is_word = |word: &&str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    let word = arg.to_str().filter(is_word).filter(|word| std::fs::symlink_metadata(word).is_err())?;
    let (cli, typed) = (Cli::command(), word.to_lowercase());
    let is_close = |name: &&str| {
        strsim::damerau_levenshtein(&typed, name) <= 1 + name.len() / 6
            || typed.starts_with(name) && name.len() > 2
    };
    let closest = cli
        .get_subcommands()
        .map(clap::Command::get_name)
        .filter(is_close)
        .min_by_key(|name| strsim::damerau_levenshtein(&typed, name))?;
    Some((word.to_owned(), closest.to_owned())).filter(|_| word.len() > 2)
}

/// Gives the exit status. clap quotes arguments as they are, and knows nothing of `--color`.
fn print_usage(args: &[OsString], error: clap::Error) -> u8 {
    let escaped: Vec<_> = args.iter().map(|arg| text::printable(arg.as_encoded_bytes(), 400)).collect();
    let words: Vec<_> = escaped.iter().flat_map(|arg| arg.splitn(2, '=')).collect();
    if let Some(when) = words.windows(2).rfind(|pair| pair[0] == "--color").map(|pair| pair[1]) {
        terminal::choose_colour(When::from_str(when, false).unwrap_or_default());
    }
    let error = Cli::try_parse_from(&escaped).err().unwrap_or(error);
    if let Some(status) = role::report_bad_usage(args, &error) {
        return status;
    } else if !error.use_stderr() {
        // clap would ignore a failure to print the help or the version.
        let printed = terminal::print_unless_closed(&error.render().ansi().to_string());
        return printed.inspect_err(terminal::error).map_or(TROUBLE, |()| SUCCESS);
    }
    _ = error.print();
    let lacks_dashes =
        matches!(error.kind(), ErrorKind::UnknownArgument | ErrorKind::MissingRequiredArgument)
            && args[1] == "test"
            && args.iter().skip(3).any(|arg| !arg.as_encoded_bytes().starts_with(b"-"))
            && args.iter().all(|arg| arg != "--");
    if lacks_dashes {
        terminal::say(
            "hint: put `--` before the solver's command, as in `xojudge test scaleable -- python3 solver.py`\n",
        );
    }
    TROUBLE
}

/// For a command, or `xojudge` itself, that was given no file while its standard input is a terminal.
fn short_help(command: &str) -> Status {
    let mut cli = Cli::command();
    cli.build();
    let help = match cli.find_subcommand_mut(command) {
        Some(command) => command.render_help(),
        None => cli.render_help(),
    };
    terminal::say(&help.ansi().to_string());
    Ok(TROUBLE)
}
