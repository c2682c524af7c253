//! A tree from edges that come in any order and point either way.

mod diagnosis;
mod directed;
mod distinct;
mod list;
mod undirected;

use grundy_runtime::memory::allocate_empty;

use crate::{Error, MAX_NODES, Toward, Tree};
use directed::ChildEnd;
use list::EdgeList;

impl Tree {
    /// The tree that `edges` form on the nodes below `node_count`. They may come in any order, point
    /// either way, repeat, and be given in both directions.
    ///
    /// An edge from a node to itself is no part of the tree. Without a `root`, such an edge marks
    /// the root. If there is none, the root is the node that all edges point away from, or toward.
    /// Either way, just one node must qualify; on a directed path, both ends do.
    ///
    /// ```
    #[doc = include_str!("../../examples/staircase.rs")]
    /// ```
    ///
    /// Takes expected linear time, a copy of the edges, and up to 12 bytes a node. If edges repeat,
    /// they are first sorted in small groups, in 8 bytes an edge and 8 bytes a node more.
    ///
    /// # Errors
    /// The first that applies of [`Error::NodeCount`], [`Error::NoSuchNode`], [`Error::EdgeCycle`],
    /// [`Error::NotConnected`], [`Error::UnclearRoot`] and, toward the leaves,
    /// [`Error::MixedParity`]. None depends on the order of the edges.
    pub fn from_edges<E: Copy + Into<(u32, u32)>>(
        node_count: u32,
        edges: &[E],
        root: Option<u32>,
        toward: Toward,
    ) -> Result<Self, Error> {
        let mut pairs = allocate_empty(edges.len());
        pairs.extend(edges.iter().map(|&edge| <[u32; 2]>::from(edge.into())));
        Self::from_edge_batches(node_count, &[&pairs], root, toward)
    }

    /// Like [`from_edges`](Self::from_edges), for edges in one or more slices, which are not copied.
    ///
    /// # Errors
    /// As [`from_edges`](Self::from_edges).
    pub fn from_edge_batches(
        node_count: u32,
        batches: &[&[[u32; 2]]],
        root: Option<u32>,
        toward: Toward,
    ) -> Result<Self, Error> {
        if !(1..=MAX_NODES).contains(&node_count) {
            return Err(Error::NodeCount(node_count.into()));
        }
        if let Some(root) = root.filter(|&root| root >= node_count) {
            return Err(Error::NoSuchNode(root));
        }
        let edges = EdgeList::new(node_count as usize, batches)?;
        let mut root = match (root, &edges.loop_nodes[..]) {
            (Some(root), _) | (None, &[root]) => Root::Known(root),
            (None, &[first, second, ..]) => Root::Unclear(Some([first, second])),
            (None, []) if node_count == 1 => Root::Known(0),
            (None, []) => Root::ByDirection,
        };
        if let Some(tree) = build_tree(&edges, root, toward)? {
            return Ok(tree);
        }

        let (batches, has_both_directions) = distinct::remove_repeats(&edges);
        if has_both_directions && root == Root::ByDirection {
            root = Root::Unclear(None);
        }
        let batches = Vec::from_iter(batches.iter().map(Vec::as_slice));
        let distinct = EdgeList::new(edges.node_count, &batches)?;
        if distinct.len < edges.len
            && let Some(tree) = build_tree(&distinct, root, toward)?
        {
            return Ok(tree);
        }
        Err(diagnosis::diagnose(&distinct))
    }
}

/// What is known of the root.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Root {
    Known(u32),
    /// It is the node that all edges point away from or toward, if just one node is.
    ByDirection,
    Unclear(Option<[u32; 2]>),
}

/// Returns `None` unless the edges form a tree without repeating.
fn build_tree(edges: &EdgeList<'_>, root: Root, toward: Toward) -> Result<Option<Tree>, Error> {
    if edges.len + 1 != edges.node_count {
        return Ok(None);
    }
    let orient = |root| undirected::find_parents(edges.node_count, &edges.blocks, root);
    let find_parents = |child_end| directed::find_parents(edges, child_end);
    let reject_root = |candidates| match orient(0) {
        Some(_) => Err(Error::UnclearRoot { candidates }),
        None => Ok(None),
    };
    let rooted = match root {
        Root::Known(root) => [ChildEnd::Higher, ChildEnd::Target, ChildEnd::Source]
            .into_iter()
            .filter_map(find_parents)
            .find(|&(found_root, _)| found_root == root)
            .or_else(|| Some((root, orient(root)?))),
        Root::ByDirection => match [ChildEnd::Target, ChildEnd::Source].map(find_parents) {
            [Some((first, _)), Some((second, _))] => return reject_root(Some([first, second])),
            [None, None] => return reject_root(None),
            [downward, upward] => downward.or(upward),
        },
        Root::Unclear(candidates) => return reject_root(candidates),
    };
    let Some((root, parents)) = rooted else {
        return Ok(None);
    };
    match Tree::with_root(parents, root, toward) {
        // It may be an edge that is given in both directions, which is no cycle.
        Err(Error::Cycle(_)) => Ok(None),
        result => result.map(Some),
    }
}
