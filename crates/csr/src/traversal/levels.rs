//! Topological levels, and the stages in which threads can work through them.

use std::iter;

use super::topological_sort::{self, MIN_LEVEL_TASKS};
use crate::Rows;

/// Nodes on levels, so that each of their edges leads to a later level, or to a node that has none.
/// They take 4 bytes a node and 4 a level.
#[derive(Debug)]
pub struct TopologicalLevels {
    order: Vec<u32>,
    level_offsets: Vec<u32>,
    nodes_per_task: usize,
}

/// A slice of [`TopologicalLevels::order`] that is processed as a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage<'d> {
    /// One large level: its nodes are independent of each other.
    Parallel {
        /// The level.
        nodes: &'d [u32],
        /// How many nodes have enough edges between them to make a task.
        nodes_per_task: usize,
    },
    /// A run of levels that are too small to parallelise. Edges within it lead from earlier nodes to later ones.
    Serial(&'d [u32]),
}

impl<'d> Stage<'d> {
    /// The stage's slice of [`TopologicalLevels::order`].
    pub fn nodes(&self) -> &'d [u32] {
        let (Self::Parallel { nodes, .. } | Self::Serial(nodes)) = self;
        nodes
    }
}

impl TopologicalLevels {
    /// Puts each node that no cycle reaches on the level of the longest path to it, in ascending
    /// order within the level.
    ///
    /// Takes O(nodes + edges) in parallel, besides sorting each level that follows a small one. A
    /// graph of many small levels takes 4 bytes an edge more meanwhile.
    pub fn new(rows: &Rows) -> Self {
        Self::with_task_size(rows, rows.nodes_per_task())
    }

    /// Like [`new`](Self::new), with this many nodes in a task. Tests make tasks tiny.
    #[doc(hidden)]
    pub fn with_task_size(rows: &Rows, node_count: usize) -> Self {
        let nodes_per_task = node_count.max(1);
        let (order, level_offsets) = topological_sort::sort(rows, nodes_per_task);
        Self {
            order,
            level_offsets,
            nodes_per_task,
        }
    }

    /// Levels of `rows` that were found in reverse order, in O(nodes). The `offsets` of their starts
    /// in `order` are followed by its length. They are not checked.
    pub fn from_sinks(rows: &Rows, mut order: Vec<u32>, offsets: Vec<u32>) -> Self {
        order.reverse();
        let len = order.len() as u32;
        Self {
            order,
            level_offsets: offsets.iter().rev().map(|offset| len - offset).collect(),
            nodes_per_task: rows.nodes_per_task(),
        }
    }

    /// The nodes, level by level. They are all of them unless the graph has a cycle.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// The nodes of each level, in O(1) each.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> + ExactSizeIterator {
        self.level_offsets
            .array_windows()
            .map(|&[start, end]| &self.order[start as usize..end as usize])
    }

    /// The levels from last to first, so that successors come before their nodes, with small
    /// levels joined into runs. A path has as many levels as nodes, and is one stage.
    pub fn stages_from_sinks(&self) -> impl Iterator<Item = Stage<'_>> {
        let nodes_per_task = self.nodes_per_task;
        let is_large = move |level: &&[u32]| level.len() / MIN_LEVEL_TASKS >= nodes_per_task;
        let (mut levels, mut rest) = (self.iter().rev().peekable(), self.order());
        iter::from_fn(move || {
            let large = levels.next_if(is_large);
            let len = match large {
                Some(level) => level.len(),
                None => iter::from_fn(|| levels.next_if(|level| !is_large(level)))
                    .map(<[u32]>::len)
                    .sum(),
            };
            let nodes = rest
                .split_off(rest.len() - len..)
                .filter(|nodes| !nodes.is_empty())?;
            Some(if large.is_some() {
                Stage::Parallel {
                    nodes,
                    nodes_per_task,
                }
            } else {
                Stage::Serial(nodes)
            })
        })
    }
}
