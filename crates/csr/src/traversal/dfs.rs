//! Depth-first search over numbered nodes, with its stack on the heap.

use fixedbitset::FixedBitSet;
use grundy_runtime::budget;
use grundy_runtime::memory::reserve;

/// The search passes a [checkpoint](budget::checkpoint) after this many steps.
const CHECKPOINT_INTERVAL: usize = 1 << 12;

/// One thread's view of a graph whose nodes must be finished after their successors.
pub trait DfsVisitor {
    /// A position among the successors of a node. The default is before the first.
    type Cursor: Default;

    /// Moves `cursor` past the next unfinished successor of `node`, and returns that successor. If
    /// there is none, it finishes `node`.
    fn advance(&mut self, node: u32, cursor: &mut Self::Cursor) -> Option<u32>;
}

/// The search has reached this node, which is on its path or on that of an earlier failed search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BackEdge(pub u32);

/// One thread's search. It takes a bit for each node, and a cursor for each node on its path.
#[derive(Debug)]
pub struct Dfs<C> {
    path: Vec<(u32, C)>,
    /// The nodes on the path, and on the paths of failed searches.
    is_open: FixedBitSet,
    node_count: u32,
}

impl<C: Default> Dfs<C> {
    /// A search for nodes below `node_count`. It allocates nothing until it is used.
    pub fn new(node_count: u32) -> Self {
        Self {
            path: Vec::new(),
            is_open: FixedBitSet::new(),
            node_count,
        }
    }

    /// Finishes `root` and all unfinished nodes that it reaches, in O(1) steps for each.
    ///
    /// # Errors
    /// If `root` reaches a cycle. The nodes on the path stay open, so a later search that reaches one
    /// of them fails at once.
    ///
    /// # Panics
    /// If a node is out of range.
    #[inline(always)]
    pub fn visit(
        &mut self,
        visitor: &mut impl DfsVisitor<Cursor = C>,
        root: u32,
    ) -> Result<(), BackEdge> {
        self.is_open.grow(self.node_count as usize);
        self.path.clear();
        self.open(root)?;
        let mut step_count = 0_usize;
        while let Some((node, cursor)) = self.path.last_mut() {
            if let Some(successor) = visitor.advance(*node, cursor) {
                self.open(successor)?;
            } else {
                self.is_open.remove(*node as usize);
                self.path.pop();
            }
            step_count += 1;
            if step_count.is_multiple_of(CHECKPOINT_INTERVAL) {
                budget::checkpoint();
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn open(&mut self, node: u32) -> Result<(), BackEdge> {
        if self.is_open.put(node as usize) {
            return Err(BackEdge(node));
        }
        reserve(&mut self.path, 1);
        self.path.push((node, C::default()));
        Ok(())
    }

    /// Frees the memory of the path, which may have become long.
    pub fn release_path(&mut self) {
        self.path = Vec::new();
    }

    /// The cycle that made the first search fail with `edge`, starting from its lowest node.
    pub fn extract_cycle(&self, edge: BackEdge) -> Vec<u32> {
        let nodes = self.path.iter().map(|&(node, _)| node);
        let mut cycle = Vec::from_iter(nodes.skip_while(|&node| node != edge.0));
        let lowest_index = (0..cycle.len()).min_by_key(|&index| cycle[index]);
        cycle.rotate_left(lowest_index.unwrap_or(0));
        cycle
    }
}
