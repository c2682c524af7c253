//! Detects an input file that changes while it is read, and a compressed one that is damaged.
//!
//! A mapped file that loses whole pages raises `SIGBUS`. One that is rewritten, or truncated within
//! its last page, raises nothing, so its metadata is checked before every write of the output.

use std::fs::File;
use std::io;
use std::sync::Mutex;

use grundy_formats::Integrity;
use grundy_runtime::file::FileWatch;
use grundy_runtime::tasks::lock;

use crate::origin::Origin;

// Both are keyed by the name of the input.
static WATCHED_FILES: Mutex<Vec<(String, FileWatch)>> = Mutex::new(Vec::new());
static DECODERS: Mutex<Vec<(String, Integrity<'static>)>> = Mutex::new(Vec::new());

/// Adds `file` to those that [`check_unchanged`] checks.
pub(crate) fn watch_file(origin: Origin<'_>, file: &File) -> io::Result<()> {
    lock(&WATCHED_FILES).push((origin.to_string(), FileWatch::new(file)?));
    Ok(())
}

/// Fails if an input has changed since it was opened.
pub(crate) fn check_unchanged() -> io::Result<()> {
    for (name, watch) in &*lock(&WATCHED_FILES) {
        if let Err(error) = watch.check_unchanged() {
            return Err(io::Error::other(format!("{name}: {error}")));
        }
    }
    Ok(())
}

/// Keeps the decoder of an input for [`verify_checksums`].
pub(crate) fn register_decoder(origin: Origin<'_>, integrity: Integrity<'static>) {
    lock(&DECODERS).push((origin.to_string(), integrity));
}

/// Decompresses the rest of an input, since damage usually shows as a syntax error first.
pub(crate) fn verify_checksums(origin: Origin<'_>) -> Result<(), grundy_formats::Error> {
    let (name, mut decoders) = (origin.to_string(), lock(&DECODERS));
    let mut matching = decoders.extract_if(.., |(key, _)| *key == name);
    matching.try_for_each(|(_, integrity)| integrity.check())
}

/// Frees the decoders and their windows.
pub(crate) fn drop_decoders() {
    lock(&DECODERS).clear();
}
