//! The formats of graph files.

use std::fmt;

/// A file format for graphs. It displays as a noun, such as "an edge list".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// `N M`, N stone counts and M edges.
    Contest,
    /// One edge a row.
    Edges,
    /// A node and its successors in each row.
    Adjacency,
    /// One move a row: a node, and then the parts that the move leaves.
    Sums,
    /// A sparse matrix.
    MatrixMarket,
    /// The binary format.
    Packed,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 6] = [
        Self::Contest,
        Self::Edges,
        Self::Adjacency,
        Self::Sums,
        Self::MatrixMarket,
        Self::Packed,
    ];

    /// The word by which a user selects the format, such as `edges` or `mtx`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Contest => "contest",
            Self::Edges => "edges",
            Self::Adjacency => "adjacency",
            Self::Sums => "sums",
            Self::MatrixMarket => "mtx",
            Self::Packed => "packed",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Contest => "a contest file",
            Self::Edges => "an edge list",
            Self::Adjacency => "an adjacency list",
            Self::Sums => "a list of moves into sums",
            Self::MatrixMarket => "a Matrix Market file",
            Self::Packed => "a packed file",
        })
    }
}
