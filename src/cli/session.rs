//! What the commands that read games have in common: the engine, progress, messages and outputs.

use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use same_file::Handle;

use super::options::General;
use super::progress::{Counters, Progress};
use super::{FOUND_WRONG, SUCCESS, terminal};
use crate::error::{Error, Fault};
use crate::input;
use crate::options::Options;
use crate::output::Output;
use crate::pipeline::{Engine, GameReader, Observer, Totals};
use crate::read::MAX_REPORTED;
use crate::sync::lock;
use crate::text::{self, plural};

/// The inputs that may be mapped, as they were at the start.
static LARGE_INPUTS: Mutex<Vec<(PathBuf, Metadata)>> = Mutex::new(Vec::new());

pub struct Session {
    pub engine: Engine,
    pub counters: Counters,
    options: Options,
    /// The bytes on disk of the inputs, unless one is a stream.
    size: Option<u64>,
    invalid_games_told: AtomicU64,
}

impl Session {
    pub fn new(
        general: &General,
        options: Options,
        no_mmap: bool,
        inputs: &[PathBuf],
    ) -> Result<Self, Error> {
        terminal::choose_colour(general.color);
        options.format()?;
        let mut engine = Engine::new(general.threads, general.kernel()?);
        engine.may_map = !no_mmap;
        let sizes: Vec<_> = inputs.iter().map(|path| watch_input(path)).collect();
        let size = sizes.into_iter().sum();
        Ok(Self {
            engine,
            counters: Counters::default(),
            options,
            size,
            invalid_games_told: AtomicU64::new(0),
        })
    }

    pub fn reader(&self) -> GameReader<'_> {
        GameReader {
            options: &self.options,
            engine: &self.engine,
            observer: self,
            bytes: &self.counters.done,
        }
    }

    pub fn show_progress(&self, general: &General, streams_results: bool) -> Progress {
        Progress::start(general.progress, streams_results, &self.counters, || self.size)
    }

    pub fn has_told_of_invalid_games(&self) -> bool {
        self.invalid_games_told.load(Ordering::Relaxed) > 0
    }

    /// Says how many games were invalid, and gives the exit status.
    pub fn conclude(&self, Totals { games, invalid }: Totals) -> u8 {
        if invalid == 0 {
            return SUCCESS;
        }
        let untold = if invalid > MAX_REPORTED {
            format!("; the first {MAX_REPORTED} are shown")
        } else {
            String::new()
        };
        terminal::error(&Error::usage(format!(
            "{} among {}{untold}",
            plural(invalid, "invalid game"),
            text::grouped(games)
        )));
        FOUND_WRONG
    }
}

impl Observer for Session {
    fn progress(&self, games: u64) {
        self.counters.games.fetch_add(games, Ordering::Relaxed);
    }

    fn warning(&self, warning: Fault) {
        terminal::warning(&warning);
    }

    fn invalid(&self, fault: Fault) {
        if self.invalid_games_told.fetch_add(1, Ordering::Relaxed) < MAX_REPORTED {
            terminal::error(&Error::Input(fault));
        }
    }
}

/// The size of an input that is a regular file. If it may be mapped, its shrinking is provided for.
pub fn watch_input(path: &Path) -> Option<u64> {
    let metadata = metadata(path).ok().filter(Metadata::is_file)?;
    let size = metadata.len();
    if size > Engine::SMALLEST_BLOCK as u64 {
        lock(&LARGE_INPUTS).push((path.to_owned(), metadata));
        clean_up_on_signals();
    }
    Some(size)
}

/// Opening a FIFO would wait for its writer, so only standard input is opened.
fn metadata(path: &Path) -> io::Result<Metadata> {
    if input::is_stdin(path) { input::open_file(path)?.metadata() } else { path.metadata() }
}

/// Why a mapped page could not be read.
#[cfg(unix)]
pub fn lost_input() -> Error {
    let inputs = lock(&LARGE_INPUTS);
    let has_changed = |(path, then): &&(PathBuf, Metadata)| {
        !metadata(path)
            .is_ok_and(|now| now.len() == then.len() && now.modified().ok() == then.modified().ok())
    };
    match inputs.iter().find(has_changed) {
        Some((path, _)) => Error::read(input::name(path), io::Error::other(input::Blocks::SHRANK)),
        None => {
            let names: Vec<_> = inputs.iter().map(|(path, _)| input::name(path)).collect();
            Error::read(
                names.join(" or "),
                io::Error::other("the file shrank or its disk failed; --no-mmap may say more"),
            )
        }
    }
}

/// This starts a thread, so a run asks for it only once it has something to clean up.
pub fn clean_up_on_signals() {
    #[cfg(unix)]
    {
        static INSTALL: std::sync::Once = std::sync::Once::new();
        // Without it the run is still right; a signal only ends it less tidily.
        INSTALL.call_once(|| _ = super::signals::install());
    }
}

/// The file at `path`, or standard output. Neither may be one of the `inputs`.
pub fn open_output(path: Option<&Path>, inputs: &[PathBuf]) -> Result<Output<'static>, Error> {
    // Replacing the file behind /dev/stdout would lose what `>>` was keeping.
    let is_stdout = |path: &Path| {
        ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| path == Path::new(name))
    };
    let Some(path) = path.filter(|path| !is_stdout(path)) else {
        refuse_input(Handle::stdout().ok(), terminal::STDOUT, inputs)?;
        input::widen_pipe(&io::stdout());
        #[cfg(unix)]
        super::signals::survive_file_size_limit();
        return Ok(Output::stream(terminal::STDOUT, io::stdout()));
    };
    refuse_to_overwrite(path, inputs)?;
    clean_up_on_signals();
    Output::file(path)
}

pub fn refuse_to_overwrite(path: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    refuse_input(
        path.is_file().then(|| Handle::from_path(path).ok()).flatten(),
        &path.to_string_lossy(),
        inputs,
    )
}

fn refuse_input(output: Option<Handle>, name: &str, inputs: &[PathBuf]) -> Result<(), Error> {
    let Some(output) =
        output.filter(|output| output.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
    else {
        return Ok(());
    };
    let is_output = |path: &PathBuf| {
        metadata(path).is_ok_and(|metadata| metadata.is_file())
            && input::open_file(path).and_then(Handle::from_file).is_ok_and(|input| input == output)
    };
    if inputs.iter().any(is_output) {
        return Err(Error::write(name, io::Error::other("it is also an input; write to another file")));
    }
    Ok(())
}
