//! The causes and locations of errors in files.

mod binary;
mod contest;
mod table;

use std::{fmt, io};

use grundy_scan::SourceLocation;
pub use grundy_scan::TokenError;

pub use self::binary::{CompressionError, Compressor, PackedError};
pub use self::contest::{ContestError, SectionSize};
pub use self::table::{Ambiguity, TableError};
pub use crate::limits::LimitViolation;
use crate::{Excerpt, Format, Hint};

/// A file that could not be read: the first error in it, and its location if it has one.
pub struct Error {
    location: Option<SourceLocation>,
    // Boxed so that the results of hot functions stay small.
    fault: Box<Fault>,
    pub(crate) inferred_format: Option<Format>,
    pub(crate) suggestions: Vec<Vec<Hint>>,
}

/// The cause of an [`Error`], with a variant for each format's own errors.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file holds no data.
    #[error("the input is empty")]
    Empty,
    /// A compressed file cannot be decompressed.
    #[error(transparent)]
    Compression(#[from] CompressionError),
    /// The file is a zip archive.
    #[error("the input is a zip archive, such as an .xlsx workbook or a NumPy .npz file, not text")]
    Zip,
    /// The file is in the format of this name, which is not read.
    #[error(
        "the input looks like {0}; the formats that are read are contest files, edge lists, \
         adjacency lists, Matrix Market and packed files"
    )]
    Unsupported(&'static str),
    /// The caller gave a hint that the file's format does not take.
    #[error("the hint {hint:?} does not apply to {format}")]
    Inapplicable {
        /// The hint.
        hint: Hint,
        /// The format.
        format: Format,
    },
    /// The caller [needs stones](crate::Hints::needs_stones), and this file of this format has none.
    #[error("read as {0}, it holds no stones")]
    NoStones(Format),
    /// The edges of sums were fed as a plain graph, or those of this other format as sums.
    #[error("the file is {0}; `Edges::into_moves` must be called for sums, and only for sums")]
    MovesMismatch(Format),
    /// A contest file is invalid.
    #[error(transparent)]
    Contest(#[from] ContestError),
    /// A row or a cell of a table is invalid.
    #[error(transparent)]
    Table(#[from] TableError),
    /// A table can be read in two ways.
    #[error(transparent)]
    Ambiguous(#[from] Ambiguity),
    /// A packed file is damaged, or of another version.
    #[error(transparent)]
    Packed(#[from] PackedError),
    /// The file is outside the caller's [limits](crate::Hints::limits).
    #[error(transparent)]
    Limit(#[from] LimitViolation),
}

impl Error {
    /// An error at one location in the file.
    pub fn at(location: SourceLocation, fault: impl Into<Fault>) -> Self {
        Self {
            location: Some(location),
            ..Self::from(fault)
        }
    }

    /// Where the error is, unless it concerns the file as a whole.
    pub fn location(&self) -> Option<SourceLocation> {
        self.location
    }

    /// The cause.
    pub fn fault(&self) -> &Fault {
        &self.fault
    }

    /// The format that the file was read as, if only the shape of its first rows chose it.
    pub fn inferred_format(&self) -> Option<Format> {
        self.inferred_format
    }

    /// The readings that pass the checks which this one failed, each as the hints to
    /// [add](crate::Hints::with_all). They are checked on the file's first thousand rows.
    ///
    /// ```
    /// use grundy_formats::{Hint, Hints, Input, load};
    ///
    /// let error = load(Input::from_bytes(b"a|b\nb|c\n"), &Hints::default()).unwrap_err();
    /// assert_eq!(error.suggestions(), [[Hint::Delimiter('|')]]);
    /// assert_eq!(error.suggestions()[0][0].to_string(), "'|' separates the cells");
    /// ```
    pub fn suggestions(&self) -> &[Vec<Hint>] {
        &self.suggestions
    }
}

impl<F: Into<Fault>> From<F> for Error {
    fn from(fault: F) -> Self {
        let fault = match fault.into() {
            // A decoder is a reader, so its errors arrive inside I/O errors.
            Fault::Io(error) => error.downcast().map_or_else(Fault::Io, Fault::Compression),
            fault => fault,
        };
        Self {
            location: None,
            fault: Box::new(fault),
            inferred_format: None,
            suggestions: Vec::new(),
        }
    }
}

impl From<grundy_scan::Error> for Error {
    fn from(error: grundy_scan::Error) -> Self {
        match error {
            grundy_scan::Error::Io(error) => error.into(),
            grundy_scan::Error::Token {
                location,
                token,
                cause,
            } => Self::at(location, ContestError::Token(cause, Excerpt::new(&token))),
            other => io::Error::other(other).into(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = self.location {
            write!(f, "{location}: ")?;
        }
        self.fault.fmt(f)
    }
}

/// So that an error which `main` returns reads as a sentence.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    /// The cause is part of the message, so the chain goes on with its source.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.fault.source()
    }
}

/// So that edges in memory can stand in for those of a file.
impl From<!> for Fault {
    fn from(never: !) -> Self {
        never
    }
}
