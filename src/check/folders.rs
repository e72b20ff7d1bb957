//! The test files that a folder stands for.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::checker::check;
use super::compare::Standard;
use crate::error::{Error, Fault};
use crate::input::{ByteCount, Input};
use crate::pipeline::{GameReader, Silent};
use crate::text::{file_name, listed};

/// Folders that lie deeper than this are taken for a loop of links.
const MAX_DEPTH: usize = 32;

/// The files that `paths` name. A folder stands for its `.in` files or, if it has none, for those of
/// its subfolders. `warn` hears of subfolders that are left out.
pub fn files_in(paths: &[PathBuf], warn: impl Fn(String)) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let found = search(path, 0, &warn)?;
        if found.is_empty() {
            return Err(Error::read(path.display(), io::Error::other("the folder holds no .in files")));
        }
        files.extend(found);
    }
    Ok(files)
}

fn search(folder: &Path, depth: usize, warn: &dyn Fn(String)) -> Result<Vec<PathBuf>, Error> {
    let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut entries = list().map_err(|cause| Error::read(folder.display(), cause))?;
    entries.retain(|path| path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")));
    // Shorter numbers first, so that `9999.in` comes before `10000.in`.
    let number = |path: &PathBuf| path.file_stem()?.to_str()?.parse::<u64>().ok();
    entries.sort_by_cached_key(|path| (number(path), path.clone()));
    let (mut folders, mut files): (Vec<_>, Vec<_>) = entries.into_iter().partition(|path| path.is_dir());
    folders.retain(|_| depth < MAX_DEPTH);
    files.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
    if files.is_empty() {
        let found = folders.iter().map(|folder| search(folder, depth + 1, warn));
        return Ok(found.collect::<Result<Vec<_>, _>>()?.concat());
    }
    folders.retain(|folder| search(folder, depth + 1, &drop).is_ok_and(|files| !files.is_empty()));
    if !folders.is_empty() {
        let names: Vec<_> = folders.iter().map(|folder| file_name(&folder.to_string_lossy())).collect();
        let folder = file_name(&folder.to_string_lossy());
        warn(format!(
            "{folder} has .in files of its own, so those in {} are left out\nhint: name each folder to use them",
            listed(&names, "and")
        ));
    }
    Ok(files)
}

/// Warns of each `.ans` file that disagrees with the answers that a solver will be held to.
pub fn doubt_answers(reader: GameReader<'_>, files: &[PathBuf], standard: Standard) -> Result<(), Error> {
    let silent = GameReader { observer: &Silent, bytes: &ByteCount::default(), ..reader };
    for (input, answer) in files.iter().map(|input| (input, input.with_extension("ans"))) {
        let disagreement = |verdict_only| {
            let standard = Standard { exact: false, verdict_only, max_shown: 1 };
            let report =
                check(silent, silent.open(input).ok()?, Input::open(&answer, silent.bytes).ok()?, standard);
            report.ok()?.failures.pop()?.output_place
        };
        let disagrees =
            || disagreement(false).filter(|_| !standard.verdict_only || disagreement(true).is_some());
        if let Some(place) =
            (input.is_file() && answer.is_file() && *input != answer).then(disagrees).flatten()
        {
            let warning =
                Fault::new(place.line, 1, "this answer differs from xojudge's, which is the one that counts");
            let hint = match reader.options.win_length {
                Some(_) => "was it made with another --win-length, or another rule on overlines?",
                None => "`xojudge check` on the two files shows how",
            };
            reader.warn(warning.with_hint(hint).in_file(&place.file))?;
        }
    }
    Ok(())
}
