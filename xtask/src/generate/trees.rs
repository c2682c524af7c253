//! Trees in which node 0 is the root and every parent precedes its children.

use std::hint;
use std::sync::OnceLock;

use clap::ValueEnum;

use super::blocks::split_blocks;
use crate::random::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Leaves {
    /// All leaf depths have one parity: any other leaf gets a child, which counts toward --nodes
    OneParity,
    /// The leaves are those of the shape
    Any,
}

/// Defines a tree before leaves are added to fix their parity.
#[derive(Clone, Copy, Debug)]
pub(super) enum ParentRule {
    /// Each parent is uniform among the `max_distance` nodes before its child.
    Random { max_distance: u64, rng: Rng },
    /// Filled level by level, with `arity` children per node.
    Balanced { arity: u64 },
    /// A path with `legs` leaves on each node.
    Caterpillar { legs: u64 },
}

impl ParentRule {
    /// `node` must not be the root.
    #[inline]
    pub(super) fn get_parent(self, node: u64) -> u64 {
        match self {
            Self::Random { max_distance, rng } => {
                node - 1 - rng.sample_below(node, node.min(max_distance))
            }
            Self::Balanced { arity } => (node - 1) / arity,
            Self::Caterpillar { legs } => (node - 1) - (node - 1) % (legs + 1),
        }
    }

    /// Chooses the parity of the leaf depths. A deterministic tree takes that of its last node, so
    /// that a path stays a path and a star stays a star.
    fn has_odd_leaves(self, node_count: u64) -> bool {
        if let Self::Random { .. } = self {
            return node_count == 2;
        }
        let (mut node, mut is_odd) = (node_count - 1, false);
        while node != 0 {
            (node, is_odd) = (self.get_parent(node), !is_odd);
        }
        is_odd
    }
}

pub(super) struct Tree {
    pub(super) rule: ParentRule,
    pub(super) node_count: u64,
    leaves: Leaves,
    /// Computed on first use, since `--size` tries many trees and needs only their `rule`.
    layout: OnceLock<Layout>,
}

impl Tree {
    pub(super) fn new(rule: ParentRule, leaves: Leaves, node_count: u64) -> Self {
        Self {
            rule,
            node_count,
            leaves,
            layout: OnceLock::new(),
        }
    }

    /// Does the single-threaded O(n) work of the first query, so that other work can overlap it.
    pub(super) fn precompute(&self) {
        self.layout();
    }

    fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| match self.leaves {
            Leaves::OneParity => Layout::with_one_parity(self.rule, self.node_count),
            Leaves::Any => Layout::with_any_leaves(self.rule, self.node_count),
        })
    }

    /// `nodes` must not include the root.
    pub(super) fn get_parents(&self, nodes: &[u64]) -> Vec<u64> {
        let Layout {
            base_count,
            extra_parents,
            ..
        } = self.layout();
        // An unconditional load, in a loop of its own, lets the cache misses overlap.
        let load_parent = |node: &u64| extra_parents[node.saturating_sub(*base_count) as usize];
        let loaded: Vec<_> = nodes.iter().map(load_parent).collect();
        let select_parent = |(&node, loaded): (&u64, u32)| {
            hint::select_unpredictable(
                node < *base_count,
                self.rule.get_parent(node),
                loaded.into(),
            )
        };
        nodes.iter().zip(loaded).map(select_parent).collect()
    }

    /// Returns true if the depth of `node` has the parity of the leaves, or is odd under
    /// [`Leaves::Any`].
    pub(super) fn is_live(&self, node: u64) -> bool {
        let layout = self.layout();
        node >= layout.base_count || layout.flags.get(node) & NodeFlags::LIVE != 0
    }
}

/// The first `base_count` nodes follow the rule. The others are extra leaves, each of which extends
/// a leaf of the wrong parity.
struct Layout {
    base_count: u64,
    flags: NodeFlags,
    /// The parents of the extra leaves. Never empty, since `get_parents` always loads an entry.
    extra_parents: Vec<u32>,
}

impl Layout {
    fn with_any_leaves(rule: ParentRule, node_count: u64) -> Self {
        let mut flags = NodeFlags::new(node_count);
        for child in 1..node_count {
            flags.insert(child, !flags.get(rule.get_parent(child)) & NodeFlags::LIVE);
        }
        Self {
            base_count: node_count,
            flags,
            extra_parents: vec![0],
        }
    }

    /// Adds base nodes until they and the extra leaves that they need total `node_count`.
    fn with_one_parity(rule: ParentRule, node_count: u64) -> Self {
        /// What a new child adds to the total, indexed by its parent's flags. The child of a live
        /// node needs an extra leaf, and the first child of an idle node replaces one.
        const INCREMENTS: [u64; 4] = [0, 2, 1, 2];

        let is_root_live = !rule.has_odd_leaves(node_count);
        let mut flags = NodeFlags::new(node_count);
        flags.insert(0, if is_root_live { NodeFlags::LIVE } else { 0 });
        let (mut base_count, mut total) = (1, if is_root_live { 1 } else { 2 });
        'blocks: for children in split_blocks(1..node_count) {
            let parents: Vec<_> = children.map(|child| rule.get_parent(child)).collect();
            // A read-only pass prefetches the flags.
            hint::black_box(parents.iter().fold(0, |all, &node| all | flags.get(node)));
            for parent in parents {
                let parent_flags = flags.get(parent);
                let increment = INCREMENTS[usize::from(parent_flags)];
                if total == node_count || total + increment > node_count {
                    break 'blocks;
                }
                flags.insert(parent, NodeFlags::HAS_CHILD);
                flags.insert(base_count, !parent_flags & NodeFlags::LIVE);
                (base_count, total) = (base_count + 1, total + increment);
            }
        }

        // Collects the idle leaves without a branch.
        let mut extra_parents = vec![0; (total - base_count + 1) as usize];
        let mut len = 0;
        for node in 0..base_count {
            extra_parents[len] = node as u32;
            len += usize::from(flags.get(node) == 0);
        }
        // If `total` is one short, the last leaf goes under node 0 or 1, whichever is idle.
        extra_parents[len] = is_root_live.into();
        Self {
            base_count,
            flags,
            extra_parents,
        }
    }
}

/// Two bits per node, interleaved so that one cache miss fetches both.
struct NodeFlags(Vec<u8>);

impl NodeFlags {
    const LIVE: u8 = 1;
    const HAS_CHILD: u8 = 2;

    fn new(node_count: u64) -> Self {
        Self(vec![0; node_count.div_ceil(4) as usize])
    }

    fn get(&self, node: u64) -> u8 {
        self.0[node as usize / 4] >> (node % 4 * 2) & (Self::LIVE | Self::HAS_CHILD)
    }

    fn insert(&mut self, node: u64, flags: u8) {
        self.0[node as usize / 4] |= flags << (node % 4 * 2);
    }
}
