//! Depths in a tree of any shape and numbering, by pointer jumping in expected linear time.
//!
//! Every node holds a link to an ancestor, at first its parent, and the distance to it. A *jump*
//! extends the link by the ancestor's own. Blocks of nodes are processed in a random order, and
//! each node jumps until its link reaches a later block. The links of earlier blocks lead only to later
//! ones, so that takes one jump on average, whatever the tree. A second pass, in the opposite order,
//! then finds every ancestor already linked to the root.

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use grundy_runtime::cpu::{PREFETCH_DISTANCE, prefetch};
use grundy_runtime::tasks;

use crate::blocks::{BLOCK_LEN, split_blocks, start_round};

/// An ancestor and the distance to it, in one atomic word so that any value read is true.
pub(crate) trait Link: Sync {
    const MAX_NODES: usize;
    fn get(&self) -> (u32, u32);
    fn set(&self, ancestor: u32, distance: u32);
}

/// Exact distances.
impl Link for AtomicU64 {
    const MAX_NODES: usize = u32::MAX as usize;

    fn get(&self) -> (u32, u32) {
        let word = self.load(Relaxed);
        ((word >> 32) as u32, word as u32)
    }

    fn set(&self, ancestor: u32, distance: u32) {
        self.store(u64::from(ancestor) << 32 | u64::from(distance), Relaxed);
    }
}

/// Distances modulo 2. Unit tests lower the limit, to reach what lies beyond it.
impl Link for AtomicU32 {
    const MAX_NODES: usize = if cfg!(test) { 1 << 9 } else { 1 << 31 };

    fn get(&self) -> (u32, u32) {
        let word = self.load(Relaxed);
        (word >> 1, word & 1)
    }

    fn set(&self, ancestor: u32, distance: u32) {
        self.store(ancestor << 1 | distance & 1, Relaxed);
    }
}

/// Links every node to the root, which must be linked to itself at distance 0.
/// Returns false if there is a cycle.
pub(crate) fn link_to_root(links: &[impl Link], root: u32) -> bool {
    let mut order = Vec::from_iter(split_blocks(links.len()));
    let random = RandomState::new();
    order.sort_by_cached_key(|block| random.hash_one(block));
    let mut ranks = vec![0; order.len()];
    for (rank, block) in (0_u32..).zip(&order) {
        ranks[block.start / BLOCK_LEN] = rank;
    }
    let get_rank = |node: u32| ranks[node as usize / BLOCK_LEN];

    let have_cycles = tasks::map(&order, |block| {
        let rank = get_rank(block.start as u32);
        jump_while(links, root, block, usize::MAX, |node| get_rank(node) < rank);
        // Inside a block every round doubles each link, so only a cycle outlasts these rounds.
        let round_count = BLOCK_LEN.ilog2() as usize + 1;
        let unfinished = jump_while(links, root, block, round_count, |node| {
            get_rank(node) == rank
        });
        // Cutting the cycle lets the nodes of later blocks, which may be circling in it, finish.
        for &node in &unfinished {
            links[node as usize].set(root, 0);
        }
        !unfinished.is_empty()
    });
    if have_cycles.contains(&true) {
        return false;
    }
    link_in_order(links, root, order.into_iter().rev());
    true
}

/// Links every node to the root. Each link must lead into its own block or one earlier in `order`.
pub(crate) fn link_in_order(
    links: &[impl Link],
    root: u32,
    order: impl ExactSizeIterator<Item = Range<usize>> + Send,
) {
    tasks::for_each(order, |block| {
        jump_while(links, root, &block, usize::MAX, |_| true);
    });
}

/// Lets the nodes of a block jump over the ancestors that `is_skipped` accepts, short of the root.
/// Returns those that `round_count` jumps did not take far enough.
///
/// Jumps of different nodes are independent, so a round has many cache misses under way at once.
fn jump_while(
    links: &[impl Link],
    root: u32,
    block: &Range<usize>,
    round_count: usize,
    is_skipped: impl Fn(u32) -> bool,
) -> Vec<u32> {
    let continues = |ancestor| usize::from((ancestor != root) & is_skipped(ancestor));
    // Every node is written, and kept by advancing, since a branch would be unpredictable.
    let (mut pending, mut len) = (vec![0; block.len()], 0);
    for (link, node) in links[block.clone()].iter().zip(block.clone()) {
        pending[len] = node as u32;
        len += continues(link.get().0);
    }
    pending.truncate(len);

    for _ in 0..round_count {
        if pending.is_empty() {
            break;
        }
        start_round(pending.len());
        len = 0;
        for index in 0..pending.len() {
            if let Some(&later) = pending.get(index + PREFETCH_DISTANCE) {
                prefetch(links, links[later as usize].get().0 as usize);
            }
            let node = pending[index];
            let (ancestor, near) = links[node as usize].get();
            let (next, far) = links[ancestor as usize].get();
            links[node as usize].set(next, near.wrapping_add(far));
            pending[len] = node;
            len += continues(next);
        }
        pending.truncate(len);
        // A chain within the block takes a single round in the direction that suits it.
        pending.reverse();
    }
    pending
}
