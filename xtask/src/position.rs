//! Positions in memory. Nodes are numbered from 0.

use std::fmt::Write;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use crate::game::Toward;
use crate::sections::{Section, Sections};

/// The contents of a contest file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    Graph(GraphPosition),
    Tree(TreePosition),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GraphPosition {
    pub(crate) counts: Vec<u64>,
    /// The source and target of each edge.
    pub(crate) edges: Vec<[u32; 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TreePosition {
    pub(crate) counts: Vec<u64>,
    /// The parent of each node. The root, node 0, is its own parent.
    pub(crate) parents: Vec<u32>,
    /// The same tree in the order and orientation of the file's `edges` section, if it has one.
    pub(crate) edges: Vec<[u32; 2]>,
    pub(crate) toward: Toward,
}

/// A move that replaces a stone on `node` with one stone on each of `parts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SumMove {
    pub(crate) node: u32,
    pub(crate) parts: [Option<u32>; 2],
}

impl SumMove {
    pub(crate) fn parts(self) -> impl Iterator<Item = u32> + Clone {
        self.parts.into_iter().flatten()
    }
}

impl Position {
    pub(crate) fn node_count(&self) -> u64 {
        self.counts().len() as u64
    }

    pub(crate) fn edge_count(&self) -> u64 {
        match self {
            Self::Graph(graph) => graph.edges.len() as u64,
            Self::Tree(_) => self.node_count() - 1,
        }
    }

    pub(crate) fn counts(&self) -> &[u64] {
        match self {
            Self::Graph(graph) => &graph.counts,
            Self::Tree(tree) => &tree.counts,
        }
    }

    pub(crate) fn counts_mut(&mut self) -> &mut [u64] {
        match self {
            Self::Graph(graph) => &mut graph.counts,
            Self::Tree(tree) => &mut tree.counts,
        }
    }

    /// Formats the position as a contest file, independently of the streaming writer of `gen`.
    pub(crate) fn format_contest(&self, sections: Sections) -> String {
        let node_count = self.node_count();
        let (mut text, edges, parents) = match self {
            Self::Graph(GraphPosition { edges, .. }) => {
                (format!("{node_count} {}\n", edges.len()), edges, &[][..])
            }
            Self::Tree(tree) => (format!("{node_count}\n"), &tree.edges, &tree.parents[1..]),
        };
        for section in sections.iter() {
            let result = match section {
                Section::Counts => writeln!(text, "{}", self.counts().iter().format(" ")),
                Section::Edges => edges
                    .iter()
                    .try_for_each(|[from, to]| writeln!(text, "{} {}", from + 1, to + 1)),
                Section::Parents => {
                    writeln!(text, "{}", parents.iter().map(|node| node + 1).format(" "))
                }
            };
            result.expect("writing to a string cannot fail");
        }
        text
    }
}

impl GraphPosition {
    pub(crate) fn is_simple(&self) -> bool {
        let mut pairs = self.edges.iter().sorted_unstable().tuple_windows();
        pairs.all(|(left, right)| left != right)
    }

    /// Returns true if the graph is weakly connected.
    pub(crate) fn is_connected(&self) -> bool {
        let mut components = UnionFind::<u32>::new(self.counts.len());
        let edges = self.edges.iter();
        let unions = edges.filter(|&&[from, to]| components.union(from, to));
        unions.count() + 1 == self.counts.len()
    }
}
