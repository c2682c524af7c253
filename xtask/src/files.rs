//! Atomic file writes.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

/// Runs `write` on a temporary file and renames that to `path`, so that a failed run leaves no
/// partial file. Creates missing parent directories.
pub(crate) fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut File) -> Result<()>,
) -> Result<()> {
    let try_write = || {
        // A device, a pipe or a symlink such as `/dev/stdout` must be written to, not replaced.
        if fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return write(&mut File::create(path)?);
        }
        let directory = create_parent(path)?;
        // `create_new` applies the umask, whereas `tempfile` would default to mode 0600.
        let mut file =
            tempfile::Builder::new().make_in(directory, |name| File::create_new(name))?;
        write(file.as_file_mut())?;
        file.persist(path)?;
        Ok(())
    };
    try_write().with_context(|| format!("cannot write {}", path.display()))
}

pub(crate) fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically(path, |file| Ok(file.write_all(bytes)?))
}

/// Renames `source` to `destination`, creating missing parent directories.
pub(crate) fn move_file(source: &Path, destination: &Path) -> Result<()> {
    create_parent(destination)
        .and_then(|_| Ok(fs::rename(source, destination)?))
        .with_context(|| format!("cannot write {}", destination.display()))
}

fn create_parent(path: &Path) -> Result<&Path> {
    let directory = path.parent().context("not a file name")?;
    fs::create_dir_all(directory)?;
    Ok(directory)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failure_during_write_keeps_the_old_file() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("file");
        write_bytes(&path, b"old").unwrap();
        let result = write_atomically(&path, |file| {
            file.write_all(b"partial")?;
            anyhow::bail!("disk full")
        });
        assert!(result.is_err());
        assert_eq!(fs::read(path).unwrap(), b"old");
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
    }
}
