//! Why a text is not a stream of numbers.

use std::{fmt, io};

use crate::SourceLocation;
use crate::split::MAX_TOKEN_BYTES;

/// The first error in a stream of numbers. Its `Debug` form is its message, which is what a `main`
/// that returns it prints.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A token is no number.
    #[error("{location}: {cause}, found {:?}", String::from_utf8_lossy(token))]
    Token {
        /// Where the token starts.
        location: SourceLocation,
        /// The token, cut to its first 64 bytes.
        token: Vec<u8>,
        /// What is wrong with it.
        cause: TokenError,
    },
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error {
    pub(crate) fn from_token(location: SourceLocation, token: &[u8], cause: TokenError) -> Self {
        let token = token[..token.len().min(64)].to_vec();
        Self::Token {
            location,
            token,
            cause,
        }
    }
}

/// What keeps a token from being a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TokenError {
    /// It holds something other than digits.
    #[error("expected a non-negative whole number")]
    NotANumber,
    /// It exceeds `u64::MAX`.
    #[error("expected a number of at most {}", u64::MAX)]
    TooLarge,
    /// It has more than [`MAX_TOKEN_BYTES`] digits, leading zeros included.
    #[error("expected a number of at most {MAX_TOKEN_BYTES} digits")]
    TooLong,
    /// It is no `i64`, where the numbers are [signed](crate::Numbers::signed).
    #[error("expected a whole number from {} to {}", i64::MIN, i64::MAX)]
    NotSigned,
}
