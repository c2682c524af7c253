//! Reads at an offset, so that threads can share one file, and detects a change to a file.

use std::fs::File;
use std::io;
use std::time::SystemTime;

/// Whether `file` is neither a pipe, a device nor a directory.
pub fn is_regular_file(file: &File) -> bool {
    // On Windows, `is_file` is true of a pipe too, which also reports a length and accepts a seek.
    #[cfg(windows)]
    if !winapi_util::file::typ(file).is_ok_and(|file_type| file_type.is_disk()) {
        return false;
    }
    file.metadata().is_ok_and(|metadata| metadata.is_file())
}

/// Fills `buffer` with the bytes of `file` from `offset` on. On Windows this moves the file's cursor.
///
/// # Errors
/// If reading fails, or the file ends first.
pub fn read_exact_at(file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    cfg_select! {
        windows => {
            let mut len = 0;
            while len < buffer.len() {
                let position = offset + len as u64;
                match std::os::windows::fs::FileExt::seek_read(file, &mut buffer[len..], position)? {
                    0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                    count => len += count,
                }
            }
            Ok(())
        }
        _ => std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset),
    }
}

/// Detects that an open file has been truncated or rewritten.
#[derive(Debug)]
pub struct FileWatch {
    file: File,
    /// Only a regular file has one.
    version: Option<FileVersion>,
}

/// The length and the modification time of a file.
type FileVersion = (u64, Option<SystemTime>);

impl FileWatch {
    /// Records the current version of `file`. A pipe or a device never counts as changed.
    ///
    /// # Errors
    /// If the descriptor cannot be duplicated, or its metadata cannot be read.
    pub fn new(file: &File) -> io::Result<Self> {
        let version = is_regular_file(file).then(|| read_version(file));
        Ok(Self {
            file: file.try_clone()?,
            version: version.transpose()?,
        })
    }

    /// Compares the file's metadata with the recorded version, in one system call.
    ///
    /// # Errors
    /// If they differ.
    pub fn check_unchanged(&self) -> io::Result<()> {
        if self.version.is_none() || read_version(&self.file).ok() == self.version {
            return Ok(());
        }
        let message = "the file shrank or changed while it was being read";
        Err(io::Error::other(message))
    }
}

fn read_version(file: &File) -> io::Result<FileVersion> {
    let metadata = file.metadata()?;
    Ok((metadata.len(), metadata.modified().ok()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(unix)]
    fn directories_and_pipes_are_not_regular_files() {
        let pipe = std::os::fd::OwnedFd::from(io::pipe().unwrap().0);
        assert!(is_regular_file(&tempfile::tempfile().unwrap()));
        assert!(!is_regular_file(&File::open(".").unwrap()));
        assert!(!is_regular_file(&pipe.into()));
    }
}
