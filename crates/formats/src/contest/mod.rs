//! Contest files: a stream of numbers, in which line breaks may fall anywhere.
//!
//! A graph starts with `N M` and a tree with `N`. The [`Sections`] follow: by default N stone counts,
//! and then M edges `U V` or the parents of all nodes but the first. Reading is parallel, numbers the
//! nodes from 0, and reports the first error in the file.

mod parser;
mod reader;
mod strict;

pub use self::reader::Reader;
pub use crate::error::ContestError;
pub use crate::sections::{Numbering, ParseSectionsError, Section, Sections};
