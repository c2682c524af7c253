//! Descriptors that the process inherited, and the paths that stand for them.

#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, RawFd};
use std::path::Path;

/// The directories that list this process's own descriptors.
const DESCRIPTOR_DIRECTORIES: [&str; 3] = ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"];

/// Rust's runtime replaces a closed standard stream by a writable `/dev/null`, where output
/// would be lost without an error. The loader runs this first.
#[used]
#[cfg_attr(
    target_vendor = "apple",
    unsafe(link_section = "__DATA,__mod_init_func")
)]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = keep_closed_streams_unwritable;

extern "C" fn keep_closed_streams_unwritable() {
    for stream in libc::STDIN_FILENO..=libc::STDERR_FILENO {
        if get_flags(stream).is_err() {
            // SAFETY: the path is a C string. The file takes the lowest free number: `stream`.
            unsafe { libc::open(c"/dev/null".as_ptr(), libc::O_RDONLY) };
        }
    }
}

/// Opens the descriptor that `path` names, as `/dev/fd/3` does, if it names one.
pub(super) fn open_descriptor(path: &Path) -> Option<io::Result<File>> {
    let number: RawFd = path.file_name()?.to_str()?.parse().ok()?;
    let directory = fs::canonicalize(Path::new(".").join(path).parent()?).ok()?;
    let is_same_directory = |own| fs::canonicalize(own).is_ok_and(|own| own == directory);
    if DESCRIPTOR_DIRECTORIES.into_iter().any(is_same_directory) {
        return Some(duplicate_descriptor(number));
    }
    // Another process's descriptor can only be reopened, and appending overwrites nothing.
    (directory.starts_with("/proc") && directory.ends_with("fd"))
        .then(|| File::options().append(true).open(path))
}

/// Fails as a write would. [`io::Stdout`] hides that error.
pub(super) fn check_writable(stream: &impl AsRawFd) -> io::Result<()> {
    match get_flags(stream.as_raw_fd())? & libc::O_ACCMODE {
        libc::O_RDONLY => Err(io::Error::other("it is not open for writing")),
        _ => Ok(()),
    }
}

/// A duplicate shares the original's offset and mode, which a file opened by its path does not.
fn duplicate_descriptor(number: RawFd) -> io::Result<File> {
    check_writable(&number)?;
    // SAFETY: the command takes an integer, and fails if the descriptor is not open.
    match unsafe { libc::fcntl(number, libc::F_DUPFD_CLOEXEC, 0) } {
        -1 => Err(io::Error::last_os_error()),
        // SAFETY: the descriptor is new, so nothing else owns it.
        duplicate => Ok(unsafe { File::from_raw_fd(duplicate) }),
    }
}

fn get_flags(number: RawFd) -> io::Result<libc::c_int> {
    // SAFETY: the command takes no argument, and fails if the descriptor is not open.
    match unsafe { libc::fcntl(number, libc::F_GETFL) } {
        -1 => Err(io::Error::last_os_error()),
        flags => Ok(flags),
    }
}
