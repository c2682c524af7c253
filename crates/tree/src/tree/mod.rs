//! A tree that keeps its parents.

mod builder;
mod depths;
mod diagnosis;

use grundy_runtime::memory::allocate_empty;
use grundy_runtime::tasks::{self, split_range};

use crate::blocks::{BLOCK_LEN, split_blocks};
use crate::node_set::NodeSet;
use crate::parities::{ParitiesBuilder, Shape};
use crate::{Error, MAX_NODES, Parities, Toward};
use depths::Depths;
use diagnosis::{diagnose, find_mixed_leaves};

pub use builder::TreeBuilder;

/// A rooted tree, and the direction of play on it. Takes 4 bytes a node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree {
    /// The root is its own parent.
    pub(crate) parents: Vec<u32>,
    root: u32,
    /// The nodes that have a child.
    pub(crate) inner: NodeSet,
    parities: Parities,
}

impl Tree {
    /// A tree in the contest's layout, played toward the leaves: node 0 is the root, `parents[0]`
    /// is the parent of node 1, and so on. Takes expected linear time.
    ///
    /// # Errors
    /// [`Error::NodeCount`], or as [`TreeBuilder::finish`].
    pub fn new(parents: &[u32]) -> Result<Self, Error> {
        let mut all_parents = allocate_empty(parents.len() + 1);
        all_parents.extend([0].iter().chain(parents));
        Self::with_root(all_parents, 0, Toward::Leaves)
    }

    /// The tree in which `parents[node]` is the parent of each node. The root, which may be any
    /// node, is its own parent. Takes expected linear time.
    ///
    /// ```
    /// use grundy_tree::{Toward, Tree};
    ///
    /// let tree = Tree::from_parents([2, 0, 2, 2], Toward::Root)?;
    /// assert_eq!((tree.root(), tree.height()), (2, 2));
    /// # Ok::<_, grundy_tree::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NodeCount`], then [`Error::NotConnected`] with the first two nodes that are their
    /// own parents, then as [`TreeBuilder::finish`].
    pub fn from_parents(parents: impl AsRef<[u32]>, toward: Toward) -> Result<Self, Error> {
        let mut copy = allocate_empty(parents.as_ref().len());
        copy.extend_from_slice(parents.as_ref());
        let root = find_root(&copy)?;
        Self::with_root(copy, root, toward)
    }

    pub(crate) fn with_root(parents: Vec<u32>, root: u32, toward: Toward) -> Result<Self, Error> {
        let builder = ParitiesBuilder::with_root(parents.len(), root)?;
        for children in [0..root as usize, root as usize + 1..parents.len()] {
            tasks::for_each(split_range(children, BLOCK_LEN), |nodes| {
                builder.add(nodes.start as u32, &parents[nodes]);
            });
        }
        Self::with_shape(parents, root, builder.into_shape(), toward)
    }

    /// There is no `shape` if the parents are no tree.
    fn with_shape(
        parents: Vec<u32>,
        root: u32,
        shape: Option<Shape>,
        toward: Toward,
    ) -> Result<Self, Error> {
        let Shape { odd, inner } = shape.ok_or_else(|| diagnose(&parents, Some(root)))?;
        let parities = Parities::new(parents.len() as u32, odd, &inner, toward)
            .ok_or_else(|| find_mixed_leaves(&parents, root, &inner))?;
        Ok(Self {
            parents,
            root,
            inner,
            parities,
        })
    }

    /// The node that has no parent.
    pub fn root(&self) -> u32 {
        self.root
    }

    /// How many nodes there are.
    pub fn node_count(&self) -> u32 {
        self.parities.node_count()
    }

    /// How many nodes have no child. Reads a bit for each node.
    pub fn leaf_count(&self) -> u32 {
        self.node_count() - self.inner.len()
    }

    /// The greatest depth of a node; 0 for a lone root. Takes linear time, and 8 bytes a node.
    pub fn height(&self) -> u32 {
        Depths::new(&self.parents, self.root).find_max()
    }

    /// The parent of `node`, unless it is the root.
    ///
    /// # Panics
    /// If the tree has no such node.
    pub fn parent(&self, node: u32) -> Option<u32> {
        (node != self.root).then(|| self.parents[node as usize])
    }
}

/// The one node that is its own parent.
fn find_root(parents: &[u32]) -> Result<u32, Error> {
    if !(1..=MAX_NODES as usize).contains(&parents.len()) {
        return Err(Error::NodeCount(parents.len() as u64));
    }
    let roots = tasks::map(split_blocks(parents.len()), |nodes| {
        let roots = nodes.filter(|&node| parents[node] as usize == node);
        Vec::from_iter(roots.take(2).map(|node| node as u32))
    });
    match roots.concat()[..] {
        [] => Err(diagnose(parents, None)),
        [root] => Ok(root),
        [first, second, ..] => Err(Error::NotConnected(first, second)),
    }
}

impl AsRef<Parities> for Tree {
    fn as_ref(&self) -> &Parities {
        &self.parities
    }
}

impl From<Tree> for Parities {
    fn from(tree: Tree) -> Self {
        tree.parities
    }
}
