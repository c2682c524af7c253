//! What can be wrong with a packed or a compressed file.

use std::fmt;

use crate::labels::InvalidLabels;

/// Why a file cannot be read as a packed one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PackedError {
    /// The magic number is missing.
    #[error("this is not a packed file: it does not start with the magic number")]
    Magic,
    /// The file has this version of the format.
    #[error(
        "the packed file is of version {0}, and only version 1 can be read: \
         it is damaged, or a newer program wrote it"
    )]
    Version(u32),
    /// The header is truncated, or its fields contradict each other.
    #[error("the packed file is damaged: its header is incomplete or inconsistent")]
    Header,
    /// The header declares the first length, and the file ends after the second.
    #[error("the packed file is cut short or damaged: expected {0} bytes, found {1}")]
    TooShort(u64, u64),
    /// The file is longer than the length that its header declares.
    #[error("the packed file is damaged: it goes on after the {0} bytes that it declares")]
    TooLong(u64),
    /// The bytes are not those that were written.
    #[error("the packed file is damaged: its checksum does not match")]
    Checksum,
    /// The row offsets do not ascend from 0 to the number of edges.
    #[error("the packed file is invalid: its row offsets do not partition the edges")]
    Offsets,
    /// In a file without levels, a target is not a node.
    #[error("the packed file is invalid: an edge leads to no node")]
    Targets,
    /// The ranks are not a permutation of the nodes.
    #[error("the packed file is invalid: the ranks do not hold each node once")]
    Ranks,
    /// The levels do not partition the ranks, an edge leads to no lower level, or no path joins them all.
    #[error("the packed file is invalid: the levels do not match the edges")]
    Levels,
    /// The arrays make no labels.
    #[error("the packed file is invalid: {0}")]
    Labels(InvalidLabels),
}

/// A compression format that is read directly. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compressor {
    /// gzip, which pigz and bgzip write too.
    Gzip,
    /// Zstandard.
    Zstd,
    /// xz.
    Xz,
    /// bzip2.
    Bzip2,
}

/// Why a compressed file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CompressionError {
    /// The stream is truncated, corrupt, or followed by other data. The string is the decoder's message.
    #[error("the {0} stream is cut short, damaged or followed by other data ({1})")]
    Damaged(Compressor, String),
    /// The stream's window of this many bytes exceeds the memory limit, or what the decoder supports.
    #[error(
        "decompressing the {0} stream needs a window of {size} MB, which exceeds the memory \
         limit; raise the limit by that much, or decompress the file first",
        size = .1.div_ceil(1_000_000)
    )]
    WindowTooLarge(Compressor, u64),
}

impl fmt::Display for Compressor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
