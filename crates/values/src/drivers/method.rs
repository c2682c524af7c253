//! The methods that a caller can choose, and the algorithm that was run.

/// How results are computed. The results themselves never depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// A sweep if the graph allows one. Otherwise a search or levels, whichever suits the graph.
    #[default]
    Auto,
    /// In node order, for graphs whose edges all point downward or all upward. It stores no edge if
    /// they are sorted by source and can be replayed, and otherwise takes up to five bytes each.
    Sweep,
    /// Depth-first search, for any acyclic graph. It is the fastest for real games, in which nearby
    /// nodes have nearby successors. It takes four bytes an edge if they are grouped by source, and
    /// nine at the peak if not.
    Search,
    /// By topological levels, for any acyclic graph, in about as much memory as a search. It is the
    /// fastest for large, sparse graphs that are numbered at random.
    Levels,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Algorithm {
    Sweep,
    Search,
    Levels { level_count: u32 },
    Cyclic,
}

impl Algorithm {
    pub(crate) fn method(self) -> Option<Method> {
        match self {
            Self::Sweep => Some(Method::Sweep),
            Self::Search => Some(Method::Search),
            Self::Levels { .. } => Some(Method::Levels),
            Self::Cyclic => None,
        }
    }
}
