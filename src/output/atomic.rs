//! A file that is written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use tempfile::{NamedTempFile, TempPath};

use super::inherit::inherit;
use crate::sync::lock;

/// The temporary files that have a name, which a signal would leave behind.
static NAMED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

static IS_DYING: AtomicBool = AtomicBool::new(false);

/// Lets no file take its place from now on. Unlike [`abandon_all`], it is safe in a signal handler.
#[cfg_attr(not(unix), allow(dead_code))]
pub fn stop_committing() {
    IS_DYING.store(true, Ordering::SeqCst);
}

/// Removes every unfinished file, for a process that is about to die. None can be made afterwards.
#[cfg_attr(not(unix), allow(dead_code))]
pub fn abandon_all() {
    let named = lock(&NAMED);
    for path in named.iter() {
        _ = fs::remove_file(path);
    }
    std::mem::forget(named);
}

/// A signal ends the process only once the result has been dropped. After a signal, this never returns.
pub fn hold_signals() -> impl Sized {
    // Ctrl-C also ends the program that feeds this one, so the input only seemed to be whole.
    while IS_DYING.load(Ordering::SeqCst) {
        std::thread::park();
    }
    lock(&NAMED)
}

pub struct AtomicFile {
    file: File,
    /// `None` while the file has no name, so that not even SIGKILL leaves it behind.
    temporary: Option<TempPath>,
    target: PathBuf,
    /// Otherwise it is copied over the target, which is not atomic.
    may_rename: bool,
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let target = follow_links(path)?;
        // The rename would refuse it too, but only after the whole run.
        if target.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::other("it names a directory, not a file"));
        }
        // Opening the old file refuses what `>` would refuse, such as a read-only file.
        let old = match File::options().write(true).open(&target) {
            Ok(old) => Some(old),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let create = || match unnamed::create(folder(&target)) {
            Some(file) => Ok((file, None)),
            None => {
                let mut named = lock(&NAMED);
                let (file, temporary) = beside(&target, |path| File::create_new(path))?.into_parts();
                named.push(temporary.to_path_buf());
                Ok((file, Some(temporary)))
            }
        };
        let (file, temporary, may_rename) = match (create(), &old) {
            (Ok((file, temporary)), Some(old)) => {
                inherit(old, &file).map(|is_alike| (file, temporary, is_alike))?
            }
            (Ok((file, temporary)), None) => (file, temporary, true),
            // The file can be written, though its folder cannot.
            (Err(_), Some(_)) => (tempfile::tempfile()?, None, false),
            (Err(error), None) => return Err(error),
        };
        Ok(Self { file, temporary, target, may_rename })
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)
    }

    /// Puts all `files` in their places, with no signal between them. A failure comes with its file's label.
    pub fn commit_all<Label>(mut files: Vec<(Label, Self)>) -> Result<(), (Label, io::Error)> {
        let _no_signal_until_renamed = hold_signals();
        // The steps that need room on the disk come first, while the other old files are untouched.
        if let Some((at, cause)) =
            files.iter_mut().enumerate().find_map(|(at, (_, file))| Some((at, file.take_name().err()?)))
        {
            return Err((files.swap_remove(at).0, cause));
        }
        files.sort_by_key(|(_, file)| file.may_rename);
        files.into_iter().try_for_each(|(label, file)| file.commit().map_err(|cause| (label, cause)))
    }

    fn take_name(&mut self) -> io::Result<()> {
        if self.may_rename && self.temporary.is_none() {
            self.temporary =
                Some(beside(&self.target, |path| unnamed::link(&self.file, path))?.into_temp_path());
        }
        Ok(())
    }

    fn commit(self) -> io::Result<()> {
        let Self { mut file, temporary: mut unrenamed, target, may_rename } = self;
        match unrenamed.take_if(|_| may_rename).map(|temporary| temporary.persist(&target)) {
            Some(Ok(())) => return Ok(()),
            Some(Err(refusal)) if target.is_file() => unrenamed = Some(refusal.path),
            Some(Err(refusal)) => return Err(refusal.error),
            None => {}
        }
        // A file that is mounted by itself, or another user's in a sticky folder, can only be written over.
        let mut copy = || {
            file.rewind()?;
            io::copy(&mut file, &mut File::options().write(true).truncate(true).open(&target)?).map(drop)
        };
        copy().map_err(|cause| match unrenamed.and_then(|path| path.keep().ok()) {
            Some(kept) => {
                io::Error::new(cause.kind(), format!("{cause}; the whole result is in {}", kept.display()))
            }
            None => cause,
        })
    }
}

/// Makes something under a fresh name in the target's folder, since a rename cannot cross disks.
fn beside<T>(target: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".xojudge-").make_in(folder(target), make)
}

/// The same for all names of a file that is to be written, be it there already or not.
pub fn place(path: &Path) -> Option<PathBuf> {
    let target = follow_links(path).ok()?;
    Some(folder(&target).canonicalize().ok()?.join(target.file_name()?))
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Unlike `canonicalize`, this follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        match fs::read_link(&path) {
            Ok(target) => path = folder(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, PathBuf, io};

    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        alias(&file).exists().then_some(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, alias(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn alias(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub fn create(_folder: &Path) -> Option<File> {
        None
    }

    pub fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
