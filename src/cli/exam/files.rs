//! The files that a test reads and writes, which must never be the same.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::check::solver::find_on_path;
use crate::error::Error;
use crate::output::Output;

/// The files that a solver's command may run or read: its program, and any file that it names. A name may be part
/// of a word, as in `--script=a.py` or `sh -c 'python3 a.py'`.
pub fn named_by(command: &[OsString]) -> Vec<PathBuf> {
    let pieces = command.iter().filter_map(|word| shlex::split(word.to_str()?)).flatten();
    let parts =
        pieces.flat_map(|piece| Vec::from_iter(piece.split(['=', ';', '|', '&', '<']).map(PathBuf::from)));
    let program = find_on_path(Path::new(&command[0]));
    command.iter().map(PathBuf::from).chain(parts).chain(program).filter(|path| path.is_file()).collect()
}

/// The folder of `--save` or `--feedback`, and the files that may be written into it.
pub struct Folder<'a> {
    pub option: &'static str,
    path: &'a Path,
    pub files: Vec<PathBuf>,
}

impl<'a> Folder<'a> {
    pub fn new(
        option: &'static str,
        path: &'a Path,
        names: impl IntoIterator<Item = String>,
    ) -> Result<Self, Error> {
        if path.ancestors().any(Path::is_file) {
            return Err(Error::write(
                path.display(),
                io::Error::other(format!("{option} needs a folder, not a file")),
            ));
        }
        Ok(Self { option, path, files: names.into_iter().map(|name| path.join(name)).collect() })
    }

    /// Writes the file with this index. The folder is made if need be.
    pub fn write(&self, index: usize, text: &[u8]) -> Result<(), Error> {
        fs::create_dir_all(self.path).map_err(|cause| Error::write(self.path.display(), cause))?;
        Output::file(&self.files[index])?.write_and_finish(text)
    }
}
