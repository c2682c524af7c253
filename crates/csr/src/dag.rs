//! Acyclic graphs, with their topological levels.

use crate::traversal::TopologicalLevels;
use crate::{Cycle, Rows};

/// An acyclic graph and its topological levels. A node's level is the length of the longest path to it.
#[derive(Debug)]
pub struct Dag {
    rows: Rows,
    levels: TopologicalLevels,
}

impl Dag {
    /// Sorts a [`Csr`](crate::Csr) or [`Rows`] topologically, in parallel and in O(nodes + edges).
    ///
    /// # Errors
    /// If the graph has a cycle. The error is the one that [`Rows::find_cycle`] returns.
    pub fn new(graph: impl Into<Rows>) -> Result<Self, Cycle> {
        let rows = graph.into();
        let levels = TopologicalLevels::new(&rows);
        if levels.order().len() == rows.node_count() as usize {
            return Ok(Self { rows, levels });
        }
        drop(levels);
        Err(Cycle(rows.find_cycle().unwrap_or_default()))
    }

    /// The graph.
    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    /// The nodes of each level, ascending, in O(1) a level.
    pub fn levels(&self) -> impl DoubleEndedIterator<Item = &[u32]> + ExactSizeIterator {
        self.levels.iter()
    }

    /// All nodes, level by level: a topological order.
    pub fn order(&self) -> &[u32] {
        self.levels.order()
    }
}
