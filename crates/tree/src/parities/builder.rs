//! Parities from parents: by a sweep as far as it goes, and by pointer jumping for the rest.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use grundy_runtime::memory::allocate_zeroed;
use grundy_runtime::{budget, tasks};

use super::sweep::Sweep;
use super::{Parities, Shape, Toward};
use crate::blocks::{BLOCK_LEN, split_blocks};
use crate::node_set::{NodeSet, WORD_BITS};
use crate::pointer_jumping::{Link, link_to_root};
use crate::{Error, MAX_NODES};

const ONE_PARENT_EACH: &str = "every node but the root needs exactly one parent";

/// Finds [`Parities`] from batches of parents, without storing a tree.
///
/// It takes 2 bits a node for each of up to 8 threads, and 4 bytes a node more unless parents have
/// lower numbers than their children and batches come roughly in order.
#[derive(Debug)]
pub struct ParitiesBuilder {
    node_count: usize,
    root: u32,
    added_count: AtomicU64,
    sweep: Sweep,
    /// The parent plus one of each node that the sweep cannot reach.
    stored: OnceLock<Vec<AtomicU32>>,
}

impl ParitiesBuilder {
    /// Starts a tree of `node_count` nodes, whose root is node 0.
    ///
    /// # Errors
    /// [`Error::NodeCount`].
    pub fn new(node_count: u32) -> Result<Self, Error> {
        Self::with_root(node_count as usize, 0)
    }

    pub(crate) fn with_root(node_count: usize, root: u32) -> Result<Self, Error> {
        if !(1..=MAX_NODES as usize).contains(&node_count) {
            return Err(Error::NodeCount(node_count as u64));
        }
        Ok(Self {
            node_count,
            root,
            added_count: AtomicU64::new(0),
            sweep: Sweep::new(node_count, root),
            stored: OnceLock::new(),
        })
    }

    /// Adds the parents of the nodes from `first` on, in linear time. Every node but the root must
    /// be given its parent exactly once. Batches of some thousands are the fastest.
    ///
    /// # Panics
    /// If the batch includes the root, or goes past the last node.
    pub fn add(&self, first: u32, parents: &[u32]) {
        let nodes = first as usize..first as usize + parents.len();
        assert!(
            !nodes.contains(&(self.root as usize)),
            "the root has no parent"
        );
        assert!(nodes.end <= self.node_count, "too many parents");
        budget::checkpoint();
        self.added_count.fetch_add(parents.len() as u64, Relaxed);
        if !parents.is_empty() && !self.sweep.add(nodes.clone(), parents) {
            let stored = self.stored.get_or_init(|| allocate_zeroed(self.node_count));
            store_parents(stored, nodes, parents);
        }
    }

    /// The parities, in expected linear time, or `None` if the parents are no tree that can be
    /// played in this direction. Only a [`TreeBuilder`](crate::streaming::TreeBuilder) can say why.
    ///
    /// # Panics
    /// Unless every node but the root was given one parent.
    pub fn finish(self, toward: Toward) -> Option<Parities> {
        let node_count = self.node_count as u32;
        let Shape { odd, inner } = self.into_shape()?;
        Parities::new(node_count, odd, &inner, toward)
    }

    /// Fails if a parent is out of range or on a cycle.
    pub(crate) fn into_shape(self) -> Option<Shape> {
        let Self {
            node_count, root, ..
        } = self;
        assert_eq!(
            self.added_count.into_inner() + 1,
            node_count as u64,
            "{ONE_PARENT_EACH}"
        );
        let (mut shape, frontier, batches) = self.sweep.finish();
        if frontier == node_count {
            return Some(shape);
        }
        let stored = self
            .stored
            .into_inner()
            .unwrap_or_else(|| allocate_zeroed(node_count));
        for batch in batches {
            store_parents(&stored, batch.nodes, &batch.parents);
        }
        let is_tree = if node_count <= AtomicU32::MAX_NODES {
            complete_parities(&stored, &stored, root, frontier, &mut shape.odd)
        } else {
            let links = allocate_zeroed::<AtomicU64>(node_count);
            complete_parities(&stored, &links, root, frontier, &mut shape.odd)
        };
        is_tree.then_some(shape)
    }
}

fn store_parents(stored: &[AtomicU32], nodes: Range<usize>, parents: &[u32]) {
    for (slot, parent) in stored[nodes].iter().zip(parents) {
        slot.store(parent.saturating_add(1), Relaxed);
    }
}

/// Completes `odd` from `frontier` on, by way of `links`, which may be `stored` itself. Returns false
/// if a parent is out of range or on a cycle.
fn complete_parities(
    stored: &[AtomicU32],
    links: &[impl Link],
    root: u32,
    frontier: usize,
    odd: &mut NodeSet,
) -> bool {
    let are_in_range = tasks::map(split_blocks(stored.len()), |mut nodes| {
        nodes.all(|node| {
            if node < frontier || node == root as usize {
                links[node].set(root, odd.contains(node as u32).into());
                return true;
            }
            let parent = stored[node]
                .load(Relaxed)
                .checked_sub(1)
                .expect(ONE_PARENT_EACH);
            links[node].set(parent, 1);
            (parent as usize) < links.len()
        })
    });
    if are_in_range.contains(&false) || !link_to_root(links, root) {
        return false;
    }
    let blocks = odd
        .words
        .chunks_mut(BLOCK_LEN / WORD_BITS)
        .zip(links.chunks(BLOCK_LEN));
    tasks::for_each(blocks, |(words, links)| {
        for (word, links) in words.iter_mut().zip(links.chunks(WORD_BITS)) {
            let parities = links.iter().map(|link| u64::from(link.get().1 % 2));
            *word = parities.rfold(0, |word, parity| word << 1 | parity);
        }
    });
    true
}
