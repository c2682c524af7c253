//! What can be wrong with a contest file.

use std::fmt;
use std::ops::RangeInclusive;

use grundy_csr::MAX_NODES;
use grundy_scan::TokenError;

use crate::Excerpt;
use crate::sections::Section;

/// An error in a contest file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ContestError {
    /// A token is not a number, or is too large.
    #[error("{0}, found {1}")]
    Token(TokenError, Excerpt),
    /// The file ends after `N`.
    #[error("expected the number of edges, found the end of the input")]
    NoEdgeCount,
    /// `N` is out of range.
    #[error("expected from 1 to {MAX_NODES} nodes, found {0}")]
    NodeCount(u64),
    /// An edge or a parent names this number, which is outside the range of nodes.
    #[error("expected a node from {first} to {last}, found {0}", first = .1.start(), last = .1.end())]
    OutOfRange(u64, RangeInclusive<u64>),
    /// The file ends after this many numbers of a section.
    #[error("the header calls for {0}, but the input ends after {found}", found = .0.describe_amount(*.1))]
    TooFew(SectionSize, u64),
    /// The file has this many numbers from the start of its last section on. The flag is false if
    /// counting stopped before the end, at an invalid token or at its own limit.
    #[error(
        "the header calls for {0}, but the input holds {bound}{found}",
        bound = if *.2 { "" } else { "at least " },
        found = .0.describe_amount(*.1)
    )]
    TooMany(SectionSize, u64, bool),
    /// The file departs from the [strict](crate::Hints::strict) layout.
    #[error("expected {0}, found {1}")]
    Layout(&'static str, &'static str),
    /// In the [strict](crate::Hints::strict) layout, the edge from the first number to the second
    /// does not point to a lower number.
    #[error("expected an edge to a lower node, found one from {0} to {1}")]
    UpwardEdge(u64, u64),
    /// The [sections](crate::Hints::sections) of a graph include parents.
    #[error("only a tree has a section of parents")]
    ParentsInGraph,
}

/// A section and the number of its counts, edges or parents, as the header declares them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SectionSize(pub Section, pub u64);

impl SectionSize {
    pub(crate) fn number_count(self) -> u64 {
        match self {
            Self(Section::Edges, len) => len.saturating_mul(2),
            Self(_, len) => len,
        }
    }

    /// `number_count` in the section's own unit.
    fn describe_amount(self, number_count: u64) -> String {
        match (self.0, number_count / 2, number_count % 2) {
            (Section::Edges, 0, 1) => "a lone number".to_owned(),
            (Section::Edges, edge_count, 1) => format!("{edge_count} and a lone number"),
            (Section::Edges, edge_count, _) => edge_count.to_string(),
            _ => number_count.to_string(),
        }
    }
}

impl fmt::Display for SectionSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = match self.0 {
            Section::Counts => "stone count",
            Section::Edges => "edge",
            Section::Parents => "parent",
        };
        write!(f, "{} {unit}{}", self.1, if self.1 == 1 { "" } else { "s" })
    }
}
