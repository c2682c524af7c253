//! Where an input comes from.

use std::fmt;
use std::path::Path;

use anyhow::anyhow;
use grundy_formats::{Label, SourceLocation};

/// Standard input or a file. It displays as its name in error messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin<'a> {
    Stdin,
    Path(&'a Path),
}

impl<'a> Origin<'a> {
    pub(crate) fn new(path: Option<&'a Path>) -> Self {
        path.filter(|path| path.as_os_str() != "-")
            .map_or(Self::Stdin, Self::Path)
    }

    /// An error about the input as a whole.
    pub(crate) fn error(self, cause: impl fmt::Display) -> anyhow::Error {
        self.error_at(None, cause)
    }

    pub(crate) fn error_at(
        self,
        location: Option<SourceLocation>,
        cause: impl fmt::Display,
    ) -> anyhow::Error {
        match location {
            Some(location) => anyhow!("{self}:{location}: {cause}"),
            None => anyhow!("{self}: {cause}"),
        }
    }
}

impl fmt::Display for Origin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdin => f.write_str("<stdin>"),
            Self::Path(path) => Label::Name(path.as_os_str().as_encoded_bytes()).fmt(f),
        }
    }
}
