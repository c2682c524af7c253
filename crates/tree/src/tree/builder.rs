//! A tree from batches of parents.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use grundy_runtime::memory::allocate_zeroed;

use crate::parities::ParitiesBuilder;
use crate::{Error, Toward, Tree};

/// Builds a [`Tree`] from batches of parents.
#[derive(Debug)]
pub struct TreeBuilder {
    parents: Vec<AtomicU32>,
    parities: ParitiesBuilder,
}

impl TreeBuilder {
    /// Starts a tree of `node_count` nodes, whose root is node 0. Takes 4 bytes a node, which become
    /// resident as parents are added.
    ///
    /// # Errors
    /// [`Error::NodeCount`].
    pub fn new(node_count: u32) -> Result<Self, Error> {
        Ok(Self {
            parities: ParitiesBuilder::new(node_count)?,
            parents: allocate_zeroed(node_count as usize),
        })
    }

    /// Adds the parents of the nodes from `first` on, as [`ParitiesBuilder::add`] does.
    ///
    /// # Panics
    /// If the batch includes the root, or goes past the last node.
    pub fn add(&self, first: u32, parents: &[u32]) {
        self.parities.add(first, parents);
        for (slot, &parent) in self.parents[first as usize..].iter().zip(parents) {
            slot.store(parent, Relaxed);
        }
    }

    /// The tree, in expected linear time.
    ///
    /// # Errors
    /// The first that applies of [`Error::ParentOutOfRange`], [`Error::Cycle`] and, toward the
    /// leaves, [`Error::MixedParity`].
    ///
    /// # Panics
    /// Unless every node but the root was given one parent.
    pub fn finish(self, toward: Toward) -> Result<Tree, Error> {
        let parents = self.parents.into_iter().map(AtomicU32::into_inner);
        Tree::with_shape(parents.collect(), 0, self.parities.into_shape(), toward)
    }
}
