//! The files that a test reads and writes, which must never be the same.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::cli::session::{is_stdout, refuse_to_overwrite};
use crate::error::Error;
use crate::output::{Output, names_open_file};

/// Refuses the first of the `outputs` that is one of the `inputs`. A class can have thousands of each, so only
/// files of the same size are compared.
pub fn refuse_to_overwrite_any<'a>(
    outputs: impl IntoIterator<Item = &'a PathBuf>,
    inputs: &[PathBuf],
) -> Result<(), Error> {
    let size = |path: &Path| crate::input::metadata(path).map(|metadata| metadata.len()).ok();
    let mut by_size = HashMap::<_, Vec<_>>::new();
    inputs.iter().for_each(|input| by_size.entry(size(input)).or_default().push(input.clone()));
    outputs.into_iter().try_for_each(|output| {
        refuse_to_overwrite(output, by_size.get(&size(output)).map_or(&[], |same| same))
    })
}

/// A solver may read files that its command does not name, such as a module. So the JUnit report only replaces a
/// file that is empty, or whose name or start shows it to be a report.
pub fn refuse_to_overwrite_source(junit: &Path) -> Result<(), Error> {
    const XML: &[u8] = b"<?xml";
    let has_report_name =
        junit.extension().is_some_and(|end| ["xml", "gz", "zst"].iter().any(|own| end == *own));
    if has_report_name || is_stdout(junit) || names_open_file(junit) || !junit.is_file() {
        return Ok(());
    }
    let mut start = Vec::new();
    _ = File::open(junit).and_then(|file| file.take(XML.len() as u64).read_to_end(&mut start));
    if XML.starts_with(&start) {
        return Ok(());
    }
    let reason = "it is no JUnit report, so perhaps it is also an input; remove it, or write to another file";
    Err(Error::write(junit.display(), io::Error::other(reason)))
}

/// The folder of `--save` or `--feedback`, and the files that may be written into it.
pub struct Folder {
    pub option: &'static str,
    path: PathBuf,
    pub files: Vec<PathBuf>,
}

impl Folder {
    pub fn new(
        option: &'static str,
        path: &Path,
        names: impl IntoIterator<Item = String>,
    ) -> Result<Self, Error> {
        let path = without_detours(path);
        if path.ancestors().any(Path::is_file) {
            return Err(Error::write(
                path.display(),
                io::Error::other(format!("{option} needs a folder, not a file")),
            ));
        }
        Ok(Self { option, files: names.into_iter().map(|name| path.join(name)).collect(), path })
    }

    pub fn make(&self) -> Result<(), Error> {
        fs::create_dir_all(&self.path).map_err(|cause| Error::write(self.path.display(), cause))
    }

    /// Writes the file whose name was given at this index. The folder is made if need be.
    pub fn write(&self, index: usize, text: &[u8]) -> Result<(), Error> {
        self.make()?;
        Output::file(&self.files[index])?.write_and_finish(text)
    }
}

/// `new/../tests` names no file until `new` is made, so it would hide that it is `tests`.
fn without_detours(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && direct.file_name().is_some() && !direct.exists() {
            direct.pop();
        } else {
            direct.push(part);
        }
    }
    direct
}
