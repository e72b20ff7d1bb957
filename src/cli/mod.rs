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
use std::sync::{LazyLock, OnceLock};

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

static ARGUMENTS: OnceLock<Vec<OsString>> = OnceLock::new();

/// Those of the command, with its name first.
fn arguments() -> &'static [OsString] {
    ARGUMENTS.get().map_or(&[], |args| args)
}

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

/// The same for a launcher, such as the Python package's, whose process has other arguments.
pub fn run(args: Vec<OsString>) -> u8 {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    allocator::tune();
    let status = parse(ARGUMENTS.get_or_init(|| args).clone()).and_then(|command| match command {
        Command::Judge(args) => judge::run(args),
        Command::Stats(args) => stats::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Show(args) => show::run(args),
        Command::Positions(args) => positions::run(args),
        Command::Gen(args) => generate::run(args),
        Command::Check(args) => check::run(args),
        Command::Test(args) => test::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Validate(args) => validate::run(args),
        Command::As(args) => Ok(role::run(args)),
        Command::Completions(args) => docs::completions(args),
        Command::Man(args) => docs::man(args),
    });
    let status = status.or_else(|error| terminal::ignore_closed_pipe(error).map(|()| SUCCESS));
    status.inspect_err(terminal::error).unwrap_or(TROUBLE)
}

/// Runs `xojudge audit ARGS` on an engine that a test has tuned, and gives what it would print.
pub fn audit_for_tests(args: &[&str], tune: impl FnOnce(&mut Engine)) -> Result<String, Error> {
    let Command::Audit(args) = parse(["xojudge", "audit"].iter().chain(args).map(OsString::from).collect())?
    else {
        unreachable!("the command is named");
    };
    let mut printed = String::new();
    audit::run_with(args, tune, Some(&Silent), |report| {
        printed += report;
        Ok(())
    })?;
    Ok(printed)
}

/// `judge` is inserted when no command comes first. Were its options the top level's instead,
/// `--rules R stats FILE` would run without the rule.
fn parse(mut args: Vec<OsString>) -> Result<Command, Error> {
    let is_command = |arg: &std::ffi::OsStr| arg.to_str().is_some_and(Command::has_subcommand);
    let is_top_level = |arg: &OsString| {
        is_command(arg) || ["help", "-h", "--help", "-V", "--version"].iter().any(|own| arg == own)
    };
    let is_implied = !args.get(1).is_some_and(is_top_level);
    if let Some((typed, meant)) = args.get(1).filter(|_| is_implied).and_then(|arg| mistyped_command(arg)) {
        return Err(Error::usage(format!(
            "there is no command or file `{typed}`\nhint: did you mean `xojudge {meant}`?"
        )));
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
        let message = format!("the command `{command}` must be the first argument\nhint: {hint}");
        return Err(Error::usage(message));
    }
    Ok(parsed.unwrap_or_else(|error| exit_with_usage(&args, error)))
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

/// clap quotes arguments as they are, and knows nothing of `--color`.
fn exit_with_usage(args: &[OsString], error: clap::Error) -> ! {
    let escaped: Vec<_> = args.iter().map(|arg| text::printable(arg.as_encoded_bytes(), 400)).collect();
    let words: Vec<_> = escaped.iter().flat_map(|arg| arg.splitn(2, '=')).collect();
    if let Some(when) = words.windows(2).rfind(|pair| pair[0] == "--color").map(|pair| pair[1]) {
        terminal::choose_colour(When::from_str(when, false).unwrap_or_default());
    }
    let error = Cli::try_parse_from(&escaped).err().unwrap_or(error);
    role::exit_on_bad_usage(args, &error);
    let lacks_dashes =
        matches!(error.kind(), ErrorKind::UnknownArgument | ErrorKind::MissingRequiredArgument)
            && args[1] == "test"
            && args.iter().skip(3).any(|arg| !arg.as_encoded_bytes().starts_with(b"-"))
            && args.iter().all(|arg| arg != "--");
    if lacks_dashes {
        _ = error.print();
        terminal::say(
            "hint: put `--` before the solver's command, as in `xojudge test scaleable -- python3 solver.py`\n",
        );
        std::process::exit(TROUBLE.into());
    }
    // clap would ignore a failure to print the help or the version.
    if !error.use_stderr() {
        let printed = terminal::print_unless_closed(&error.render().ansi().to_string());
        std::process::exit(printed.inspect_err(terminal::error).map_or(TROUBLE, |()| SUCCESS).into());
    }
    error.exit()
}

/// For a command that was given no file while its standard input is a terminal.
fn short_help(command: &str) -> Status {
    let mut cli = Cli::command();
    cli.build();
    let help = match cli.find_subcommand_mut(command).filter(|_| arguments().len() > 1) {
        Some(command) => command.render_help(),
        None => cli.render_help(),
    };
    terminal::say(&help.ansi().to_string());
    Ok(TROUBLE)
}
