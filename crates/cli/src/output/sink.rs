//! The destination that a path names: a file to replace, or a stream.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::iter;
use std::path::{Path, PathBuf};

use grundy_runtime::file::is_regular_file;

use super::atomic_file::AtomicFile;
#[cfg(unix)]
use super::descriptor;
use crate::progress;

/// A longer chain of symbolic links is a loop, which opening it reports.
const MAX_SYMLINK_COUNT: usize = 64;

#[derive(Default)]
pub(super) enum Sink {
    #[default]
    Stdout,
    /// An inherited descriptor, a device or a FIFO.
    Stream(File),
    File(AtomicFile),
}

impl Sink {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let mut target = path.to_owned();
        for link in follow_symlinks(path) {
            #[cfg(unix)]
            if let Some(file) = descriptor::open_descriptor(&link) {
                return file.map(Self::Stream);
            }
            target = link;
        }
        // A rename would replace even a read-only file, so this checks the permission to write.
        let existing = match File::options().write(true).open(path) {
            Ok(file) if !is_regular_file(&file) => return Ok(Self::Stream(file)),
            Ok(file) => Some(file),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        AtomicFile::new(target, existing).map(Self::File)
    }

    pub(super) fn is_terminal(&self) -> bool {
        match self {
            Self::Stdout => io::stdout().is_terminal(),
            Self::Stream(file) => file.is_terminal(),
            Self::File(_) => false,
        }
    }

    pub(super) fn commit(self) -> io::Result<()> {
        match self {
            Self::File(file) => file.commit(),
            Self::Stdout | Self::Stream(_) => Ok(()),
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Even through a pipe, the text may reach the terminal that shows the bar.
        if !matches!(self, Self::File(_)) {
            progress::stop_bar();
        }
        match self {
            Self::Stdout => self.flush().and_then(|()| io::stdout().write(bytes)),
            Self::Stream(file) => file.write(bytes),
            Self::File(file) => file.temporary.as_file().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        let Self::Stdout = self else { return Ok(()) };
        #[cfg(unix)]
        descriptor::check_writable(&io::stdout())?;
        io::stdout().flush()
    }
}

/// `path`, and then each path that its symbolic links lead to, even one that does not exist.
fn follow_symlinks(path: &Path) -> impl Iterator<Item = PathBuf> {
    let read_target = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    iter::successors(Some(path.to_owned()), read_target).take(MAX_SYMLINK_COUNT)
}
