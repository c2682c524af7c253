//! Files as inputs: every call to the operating system is here.

#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, Seek};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use grundy_runtime::file::{is_regular_file, read_exact_at};
use memmap2::{Mmap, MmapOptions};

use crate::Input;
use crate::stored::Text;

impl Input<'static> {
    /// Opens a file. Threads read a regular one in parallel, and it can be read again, or from its
    /// end. Anything else, such as a pipe, is a stream.
    ///
    /// # Errors
    /// If the file cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        File::open(path).map(Self::from_file)
    }

    /// Like [`open`](Self::open), for the rest of a file that is open already.
    pub fn from_file(mut file: File) -> Self {
        // Files in `/proc` claim to be empty, and those in `/sys` to be longer than they are.
        let has_byte_before =
            |file: &File, end: u64| read_exact_at(file, end - 1, &mut [0]).is_ok();
        match (file.stream_position(), file.metadata()) {
            (Ok(start), Ok(metadata))
                if is_regular_file(&file)
                    && start < metadata.len()
                    && has_byte_before(&file, metadata.len()) =>
            {
                Self::stored(Text::File(Arc::new(file), start), metadata.len() - start)
            }
            _ => Self::stream_file(file),
        }
    }

    /// Maps the rest of a file into memory, which saves [`from_file`](Self::from_file)'s copy.
    /// Whatever cannot be mapped is left to that.
    ///
    /// Pages are released as the scan leaves them behind, so only a few megabytes stay resident.
    ///
    /// # Safety
    /// No process may change the file while the input or a clone of it lives. Nothing can enforce
    /// that: a write is undefined behaviour, and reading past a truncation raises `SIGBUS`, for
    /// which this crate installs no handler.
    pub unsafe fn map(mut file: File) -> Self {
        let mapping = file.stream_position().and_then(|position| {
            // SAFETY: the caller promises that the file does not change.
            unsafe { MmapOptions::new().offset(position).map(&file) }
        });
        match mapping {
            Ok(mapping) if !mapping.is_empty() => {
                let len = mapping.len() as u64;
                Self::stored(Text::Mapped(Arc::new(mapping)), len)
            }
            _ => Self::from_file(file),
        }
    }

    fn stream_file(file: File) -> Self {
        #[cfg(target_os = "linux")]
        {
            use std::os::fd::AsRawFd;
            // A deep pipe lets the writer run ahead. The call fails harmlessly on other files.
            // SAFETY: the descriptor is open, and the command takes an integer.
            unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETPIPE_SZ, 1 << 20) };
        }
        Self::from_reader(file)
    }
}

/// Takes pages out of the resident set. They come back from the page cache if read again.
#[cfg_attr(not(unix), allow(unused_variables))]
pub(crate) fn release(mapping: &Mmap, range: Range<usize>) {
    // SAFETY: the mapping is shared and read-only, so dropping its pages changes no byte of it.
    #[cfg(unix)]
    let _is_optional = unsafe {
        mapping.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, range.start, range.len())
    };
}
