//! Finds a cycle that does not depend on the order within rows.

use fixedbitset::FixedBitSet;

use super::dfs::{Dfs, DfsVisitor};
use crate::Rows;
use crate::storage::{RowCursor, RowReader};

impl Rows {
    /// The nodes of one cycle, if there is any, along its edges and starting from its lowest.
    ///
    /// The choice depends on the graph alone: it is the cycle that results from always moving to the
    /// lowest node that reaches a cycle. Takes O(nodes + edges) on one thread, and up to 20 bytes a node.
    pub fn find_cycle(&self) -> Option<Vec<u32>> {
        let node_count = self.node_count();
        let mut walk = LowestSuccessorWalk {
            reader: self.reader(),
            dfs: Dfs::new(node_count),
            acyclic: AcyclicNodes {
                reader: self.reader(),
                nodes: FixedBitSet::with_capacity(node_count as usize),
            },
        };
        let start =
            (0..node_count).find(|&node| walk.acyclic.reaches_cycle(node, &mut walk.dfs))?;
        walk.dfs.release_path();
        let mut path = Dfs::new(node_count);
        let back_edge = path.visit(&mut walk, start).err()?;
        Some(path.extract_cycle(back_edge))
    }
}

/// Collects the nodes that reach no cycle.
struct AcyclicNodes<'r> {
    reader: RowReader<'r>,
    nodes: FixedBitSet,
}

impl AcyclicNodes<'_> {
    /// All calls together take O(nodes + edges), since `dfs` remembers the nodes of failed searches.
    fn reaches_cycle(&mut self, node: u32, dfs: &mut Dfs<RowCursor>) -> bool {
        is_unfinished(&self.nodes, node) && dfs.visit(self, node).is_err()
    }
}

/// False for `END_OF_MOVE`, which is no node.
fn is_unfinished(finished: &FixedBitSet, node: u32) -> bool {
    (node as usize) < finished.len() && !finished[node as usize]
}

impl DfsVisitor for AcyclicNodes<'_> {
    type Cursor = RowCursor;

    fn advance(&mut self, node: u32, cursor: &mut RowCursor) -> Option<u32> {
        let is_unfinished = |target| is_unfinished(&self.nodes, target);
        let successor = self.reader.find_next(node, cursor, is_unfinished);
        self.nodes.set(node as usize, successor.is_none());
        successor
    }
}

/// Moves from each node to its lowest successor that reaches a cycle.
struct LowestSuccessorWalk<'r> {
    reader: RowReader<'r>,
    dfs: Dfs<RowCursor>,
    acyclic: AcyclicNodes<'r>,
}

impl DfsVisitor for LowestSuccessorWalk<'_> {
    type Cursor = ();

    fn advance(&mut self, node: u32, (): &mut ()) -> Option<u32> {
        let mut lowest = None;
        self.reader.for_each_run(node, |targets| {
            for &target in targets {
                if lowest.is_none_or(|lowest| target < lowest)
                    && self.acyclic.reaches_cycle(target, &mut self.dfs)
                {
                    lowest = Some(target);
                }
            }
        });
        lowest
    }
}
