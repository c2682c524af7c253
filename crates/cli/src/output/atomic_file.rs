//! A file that is written completely or not at all: as a temporary file, which is then renamed.
//!
//! A rename replaces the existing file by another. Where that would break its hard links, lose some of
//! its metadata or fail, the complete temporary file is copied into it instead.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::fatal;

/// Dropping it, or a fatal error, leaves the destination unchanged and removes the temporary file.
pub(super) struct AtomicFile {
    pub(super) temporary: NamedTempFile,
    destination: PathBuf,
    existing: Option<File>,
}

impl AtomicFile {
    /// `destination` is not a symbolic link, and `existing` is the file there, open for writing.
    pub(super) fn new(destination: PathBuf, existing: Option<File>) -> io::Result<Self> {
        let mut options = File::options();
        options.read(true).write(true).create_new(true);
        // The existing file may be private, so the temporary file is too until it is complete.
        #[cfg(unix)]
        if existing.is_some() {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let directory = destination.parent().unwrap_or(Path::new(""));
        let temporary = tempfile::Builder::new()
            .prefix(".grundy-")
            .make_in(directory, |path| {
                fatal::remove_file_on_exit(path);
                options.open(path)
            })?;
        Ok(Self {
            temporary,
            destination,
            existing,
        })
    }

    pub(super) fn commit(self) -> io::Result<()> {
        let Some(existing) = &self.existing else {
            return Ok(self.temporary.persist(&self.destination).map(drop)?);
        };
        // Only Linux keeps an access control list in an extended attribute, which can be copied.
        // Windows cannot replace a file that is open, either.
        #[cfg(target_os = "linux")]
        if copy_metadata(existing, self.temporary.as_file()).is_ok() {
            // The old content is unlinked only once the new has reached the disk.
            self.temporary.as_file().sync_data()?;
            return match self.temporary.persist(&self.destination) {
                // The destination is a mount point.
                Err(failure) if failure.error.kind() == io::ErrorKind::ResourceBusy => {
                    overwrite_file(existing, failure.file.as_file())
                }
                result => Ok(result.map(drop)?),
            };
        }
        overwrite_file(existing, self.temporary.as_file())
    }
}

/// Gives `new` the owner, extended attributes and mode of `old`. Fails if it cannot replace `old`.
#[cfg(target_os = "linux")]
fn copy_metadata(old: &File, new: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    use xattr::FileExt;

    let metadata = old.metadata()?;
    if metadata.nlink() > 1 {
        return Err(io::ErrorKind::TooManyLinks.into());
    }
    fchown(new, Some(metadata.uid()), Some(metadata.gid()))?;
    let names = match old.list_xattr() {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => Vec::new(),
        // `new` may have inherited an access control list from the directory.
        names => names?.chain(new.list_xattr()?).collect(),
    };
    for name in names {
        match old.get_xattr(&name)? {
            value if value == new.get_xattr(&name)? => {}
            Some(value) => new.set_xattr(&name, &value)?,
            None => new.remove_xattr(&name)?,
        }
    }
    new.set_permissions(metadata.permissions())
}

/// Gives `target` the content of `source`. The bytes past its old end are copied first, so that a full
/// disk is detected before any old byte is lost.
fn overwrite_file(target: &File, source: &File) -> io::Result<()> {
    let (old_len, new_len) = (target.metadata()?.len(), source.metadata()?.len());
    let common_len = old_len.min(new_len);
    let copy_range = |start, len| {
        let (mut source, mut target) = (source, target);
        source.seek(SeekFrom::Start(start))?;
        target.seek(SeekFrom::Start(start))?;
        io::copy(&mut source.take(len), &mut target)
    };
    fatal::defer_signals(|| {
        if let Err(error) = copy_range(common_len, new_len - common_len) {
            return target.set_len(old_len).and(Err(error));
        }
        copy_range(0, common_len)?;
        target.set_len(new_len)
    })
}
