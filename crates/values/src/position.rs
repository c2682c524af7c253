//! Where the stones are.

use std::ops::Range;

use bytemuck::Zeroable;
use grundy_runtime::cpu::{iter_set_bits, run_vectorized};
use grundy_runtime::memory::allocate_zeroed;

const GROUP_LEN: u32 = u64::BITS;
/// Counts are packed by vector instructions, this many at a time.
const BATCH_NODES: usize = 1 << 10;

/// The stones on each node, in three bits a node.
///
/// Two stones on one node cancel, so all that can matter is whether a pile is odd, and its size
/// up to three: in a graph with cycles, two stones may have other good moves than four.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Position {
    groups: Vec<Group>,
    len: usize,
}

/// The piles of 64 nodes, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Zeroable)]
struct Group {
    odd: u64,
    several: u64,
    many: u64,
}

/// Appends nodes with these counts of stones, in O(1) each.
impl<'c> Extend<&'c u64> for Position {
    fn extend<I: IntoIterator<Item = &'c u64>>(&mut self, counts: I) {
        let (mut counts, mut batch) = (counts.into_iter(), Vec::new());
        loop {
            batch.clear();
            batch.extend(counts.by_ref().take(BATCH_NODES));
            if batch.is_empty() {
                return;
            }
            run_vectorized(
                #[inline(always)]
                || self.push_groups(&batch),
            );
        }
    }
}

impl Position {
    /// A position on no nodes, to be [extended](Self::extend).
    pub fn new() -> Self {
        Self::default()
    }

    /// A position with no stones, in O(nodes).
    pub fn empty(node_count: u32) -> Self {
        Self {
            groups: allocate_zeroed(node_count.div_ceil(GROUP_LEN) as usize),
            len: node_count as usize,
        }
    }

    /// A position with `counts[node]` stones on each node, in O(nodes).
    pub fn from_counts(counts: &[u64]) -> Self {
        let mut position = Self::new();
        position.extend(counts);
        position
    }

    #[inline(always)]
    fn push_groups(&mut self, mut counts: &[u64]) {
        while !counts.is_empty() {
            let used = self.len % GROUP_LEN as usize;
            let group_counts;
            (group_counts, counts) = counts.split_at(counts.len().min(GROUP_LEN as usize - used));
            let mut group = if used > 0 {
                self.groups.pop().unwrap_or_default()
            } else {
                Group::default()
            };
            for (bit, &count) in (used..).zip(group_counts) {
                group.odd |= (count & 1) << bit;
                group.several |= u64::from(count > 1) << bit;
                group.many |= u64::from(count > 2) << bit;
            }
            self.groups.push(group);
            self.len += group_counts.len();
        }
    }

    /// Puts `count` more stones on a node, growing the position to reach it. Takes O(1) otherwise.
    pub fn add(&mut self, node: u32, count: u64) {
        self.len = self.len.max(node as usize + 1);
        self.groups
            .resize(self.len.div_ceil(GROUP_LEN as usize), Group::default());
        let size = count.saturating_add(self.capped_count(node).into());
        let group = &mut self.groups[(node / GROUP_LEN) as usize];
        group.odd ^= (count & 1) << (node % GROUP_LEN);
        group.several |= u64::from(size > 1) << (node % GROUP_LEN);
        group.many |= u64::from(size > 2) << (node % GROUP_LEN);
    }
    /// The lowest node from `start` on that holds a stone.
    pub(crate) fn find_stone_from(&self, start: u32) -> Option<u32> {
        (start..self.len as u32).find(|&node| self.is_occupied(node))
    }

    /// Whether a node holds an odd number of stones.
    #[inline]
    pub(crate) fn is_odd(&self, node: u32) -> bool {
        self.get_group(node).odd >> (node % GROUP_LEN) & 1 == 1
    }

    /// Whether a node holds more than one stone.
    #[inline]
    fn has_several(&self, node: u32) -> bool {
        self.get_group(node).several >> (node % GROUP_LEN) & 1 == 1
    }

    /// Whether a node holds a stone.
    #[inline]
    pub(crate) fn is_occupied(&self, node: u32) -> bool {
        self.is_odd(node) | self.has_several(node)
    }

    /// The number of stones on a node, or 3 if there are more, in O(1).
    #[inline]
    pub fn capped_count(&self, node: u32) -> u8 {
        let has_many = self.get_group(node).many >> (node % GROUP_LEN) & 1 == 1;
        u8::from(self.is_occupied(node)) + u8::from(self.has_several(node)) + u8::from(has_many)
    }

    #[inline]
    fn get_group(&self, node: u32) -> Group {
        self.groups
            .get((node / GROUP_LEN) as usize)
            .copied()
            .unwrap_or_default()
    }

    /// Which of 64 nodes have odd piles. The first must be a multiple of 64.
    #[inline]
    pub(crate) fn get_odd_mask(&self, first: u32) -> u64 {
        self.get_group(first).odd
    }

    /// The nodes with odd piles in a range that starts at a multiple of 64.
    pub(crate) fn iter_odd_nodes(&self, nodes: Range<u32>) -> impl Iterator<Item = u32> {
        debug_assert_eq!(nodes.start % GROUP_LEN, 0);
        let end = nodes.end;
        nodes.step_by(GROUP_LEN as usize).flat_map(move |first| {
            let bits = self.get_odd_mask(first) & u64::MAX >> GROUP_LEN.saturating_sub(end - first);
            iter_set_bits(bits).map(move |bit| first + bit)
        })
    }
}
