//! Exact depths, which only the height and the errors need.

use std::sync::atomic::AtomicU64;

use grundy_runtime::memory::allocate_zeroed;
use grundy_runtime::tasks;

use crate::blocks::{BLOCK_LEN, split_blocks};
use crate::pointer_jumping::{Link, link_in_order, link_to_root};

pub(super) struct Depths(Vec<AtomicU64>);

impl Depths {
    /// `parents[node]` is a node's parent, and the root is its own.
    pub(super) fn new(parents: &[u32], root: u32) -> Self {
        let links = allocate_zeroed::<AtomicU64>(parents.len());
        let are_sorted = tasks::map(split_blocks(parents.len()), |nodes| {
            let mut is_sorted = true;
            for node in nodes {
                let is_child = node != root as usize;
                links[node].set(parents[node], is_child.into());
                is_sorted &= (parents[node] as usize) < node || !is_child;
            }
            is_sorted
        });
        if are_sorted.contains(&false) {
            assert!(link_to_root(&links, root), "a tree has no cycle");
        } else {
            link_in_order(&links, root, split_blocks(links.len()));
        }
        Self(links)
    }

    pub(super) fn get(&self, node: u32) -> u32 {
        self.0[node as usize].get().1
    }

    pub(super) fn find_max(&self) -> u32 {
        let maxima = tasks::map(self.0.chunks(BLOCK_LEN), |links| {
            links.iter().map(|link| link.get().1).fold(0, u32::max)
        });
        maxima.into_iter().fold(0, u32::max)
    }
}
