//! Test files as contest systems want them: `0001.in` beside `0001.ans`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use super::{Stream, slices};
use crate::batch::Game;
use crate::error::Error;
use crate::output;
use crate::rules::Puzzle;
use crate::rules::complete::{PUZZLE_GAMES, Rules};
use crate::write::write_input;

/// `progress` hears how many of `numbers` have been done.
pub fn write_test_files(
    stream: &Stream,
    numbers: Range<u64>,
    rules: Rules,
    folder: &Path,
    progress: impl Fn(u64),
) -> Result<(), Error> {
    let per_file = if stream.puzzle() == Puzzle::Complete { PUZZLE_GAMES } else { 1 };
    let most_files = (numbers.end - numbers.start).div_ceil(per_file as u64);
    fs::create_dir_all(folder).map_err(|cause| Error::write(folder.display(), cause))?;
    refuse_to_overwrite(folder, most_files)?;

    let mut files = 0;
    for numbers in slices(numbers, per_file) {
        progress(numbers.end - numbers.start);
        let games = stream.games(numbers, rules);
        if games.is_empty() {
            continue;
        }
        files += 1;
        let _no_signal_until_both_are_written = output::hold_signals();
        for (extension, text) in
            [("in", write_input(stream.puzzle(), &games)), ("ans", games.iter().map(Game::answer).collect())]
        {
            let path = folder.join(format!("{files:04}.{extension}"));
            let written = File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
            if let Err(cause) = written {
                // A file that was there already is someone else's.
                let own = ["in", "ans"].into_iter().take(
                    usize::from(extension == "ans")
                        + usize::from(cause.kind() != io::ErrorKind::AlreadyExists),
                );
                own.for_each(|extension| _ = fs::remove_file(path.with_extension(extension)));
                return Err(Error::write(path.display(), cause));
            }
        }
    }
    Ok(())
}

/// Looks before anything is written, so that a refusal leaves the folder as it was.
fn refuse_to_overwrite(folder: &Path, files: u64) -> Result<(), Error> {
    let is_in_the_way = |name: &str| {
        let stem = name.strip_suffix(".in").or_else(|| name.strip_suffix(".ans")).unwrap_or_default();
        stem.parse::<u64>()
            .is_ok_and(|number| (1..=files).contains(&number) && stem == format!("{number:04}"))
    };
    let entries = fs::read_dir(folder).map_err(|cause| Error::write(folder.display(), cause))?;
    let names = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    match names.filter(|name| is_in_the_way(name)).min() {
        None => Ok(()),
        Some(name) => {
            let cause = io::Error::new(
                io::ErrorKind::AlreadyExists,
                "it exists already, and --dir never overwrites; choose another folder",
            );
            Err(Error::write(folder.join(name).display(), cause))
        }
    }
}
