//! What the commands that read games have in common: the engine, progress, messages and outputs.

use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use same_file::Handle;

use super::options::{General, Handling};
use super::progress::{Counters, Progress};
use super::{FOUND_WRONG, SUCCESS, signals, terminal};
use crate::batch::MAX_REPORTED;
use crate::codec::Packing;
use crate::error::{Error, Fault};
use crate::options::{Needs, Options};
use crate::output::{self, Output};
use crate::pipeline::{Engine, GameReader, InputLog, Observer, Totals};
use crate::text::{self, plural};
use crate::{input, stdio};

pub struct Session {
    pub engine: Engine,
    pub counters: Counters,
    options: Options,
    is_verbose: bool,
    /// The bytes on disk of the inputs, unless one is a stream.
    size: Option<u64>,
    invalid_games_told: AtomicU64,
}

impl Session {
    pub fn new(
        general: &General,
        options: Options,
        handling: Handling,
        inputs: &[PathBuf],
    ) -> Result<Self, Error> {
        terminal::choose_colour(general.color);
        options.format()?;
        refuse_to_overwrite(Path::new("-"), inputs)?;
        let mut engine = Engine::new(general.threads, general.kernel()?);
        engine.may_map &= !handling.no_mmap;
        let sizes: Vec<_> = inputs.iter().map(|path| watch_input(path)).collect();
        let size = sizes.into_iter().sum();
        Ok(Self {
            engine,
            counters: Counters::default(),
            options,
            is_verbose: handling.verbose,
            size,
            invalid_games_told: AtomicU64::new(0),
        })
    }

    pub fn reader(&self) -> GameReader<'_> {
        GameReader {
            options: &self.options,
            needs: const { &Needs::NONE },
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
        let invalid = plural(invalid, "invalid game");
        terminal::error(&Error::usage(format!("{invalid} among {}{untold}", text::grouped(games))));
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

    fn detected(&self, name: &str, description: &str) {
        if self.is_verbose {
            terminal::say(&format!("note: {}: read as {}\n", text::file_name(name), description));
        }
    }

    fn ended(&self, name: &str, log: &InputLog) {
        if self.is_verbose {
            let InputLog { is_mapped, bytes, fast_bytes, .. } = *log;
            let how = if is_mapped { "mapped" } else { "not mapped" };
            let share = 100 * u128::from(fast_bytes.total()) / u128::from(bytes.max(1));
            let (name, bytes) = (text::file_name(name), plural(bytes, "byte"));
            terminal::say(&format!("note: {name}: {how}; {share}% of {bytes} took a fast path\n"));
            let (lines, options) = (plural(log.passed_over, "line"), text::command_line(&log.options));
            terminal::say(&format!("note: {name}: {lines} passed over; options: {options}\n"));
        }
    }
}

/// The size of an input that is a regular file. One that may be mapped is watched for shrinking.
pub fn watch_input(path: &Path) -> Option<u64> {
    let metadata = input::metadata(path).ok().filter(Metadata::is_file)?;
    let size = metadata.len();
    if size > Engine::SMALLEST_BLOCK as u64 {
        signals::watch_mapped(path, metadata);
    }
    Some(size)
}

/// The file at `path`, which may not be one of the `inputs`; or standard output, which [`Session::new`] has checked.
pub fn open_output(path: Option<&Path>, inputs: &[PathBuf]) -> Result<Output<'static>, Error> {
    let Some(path) = path.filter(|path| !is_stdout(path)) else {
        input::widen_pipe(&io::stdout());
        signals::survive_file_size_limit();
        let stdout = stdio::stdout().map_err(|cause| Error::write(terminal::STDOUT, cause))?;
        return Ok(Output::stream(terminal::STDOUT, stdout));
    };
    refuse_to_overwrite(path, inputs)?;
    if let Some(packing) =
        Packing::of_file_name(&path.to_string_lossy()).filter(|packing| packing.compression.is_none())
    {
        let (name, packing) = (text::file_name(&path.to_string_lossy()), packing.name);
        terminal::caution(format!(
            "{name} is written as plain text, not as {packing}\nhint: only names that end in .gz or .zst are compressed"
        ));
    }
    signals::install();
    Output::file(path)
}

/// Whether `path` is a name of standard output. Replacing the file behind one would lose what `>>` was keeping.
pub fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| path == Path::new(name))
}

/// Refuses an `output` that is the same file as one of the `others`, since only the last would stay. Each path
/// comes with what the message calls it.
pub fn refuse_shared_output((name, path): (&str, &Path), others: &[(&str, &Path)]) -> Result<(), Error> {
    let new = |path: &Path| (!is_stdout(path) && !path.exists()).then(|| output::place(path)).flatten();
    let (own_file, own_place) = (existing_file(path), new(path));
    let is_same = |other: &Path| {
        is_stdout(path) && is_stdout(other)
            || own_file.is_some() && own_file == existing_file(other)
            || own_place.is_some() && own_place == new(other)
    };
    let Some((other, _)) = others.iter().find(|(_, other)| is_same(other)) else { return Ok(()) };
    Err(Error::usage(format!("{name} and {other} go to the same file\nhint: give each a file of its own")))
}

/// `path` may be a name of standard output.
pub fn refuse_to_overwrite(path: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    let Some(output) = existing_file(path) else { return Ok(()) };
    let is_output = |path: &PathBuf| {
        input::metadata(path).is_ok_and(|metadata| metadata.is_file())
            && input::open_file(path).and_then(Handle::from_file).is_ok_and(|input| input == output)
    };
    if inputs.iter().any(is_output) {
        let name = if is_stdout(path) { terminal::STDOUT.into() } else { path.to_string_lossy() };
        return Err(Error::write(name, io::Error::other("it is also an input; write to another file")));
    }
    Ok(())
}

/// The regular file that an output would be written to, if there is one already.
fn existing_file(path: &Path) -> Option<Handle> {
    let handle = if is_stdout(path) {
        Handle::stdout().ok()
    } else {
        path.is_file().then(|| Handle::from_path(path).ok())?
    };
    handle.filter(|handle| stdio::is_regular(handle.as_file()))
}
