//! From the ids that a source has assigned to their nodes.

use std::borrow::Cow;

use grundy_runtime::cpu::{iter_set_bits, run_vectorized};
use grundy_runtime::tasks;

use crate::SCAN_TASK_LEN;

/// What [`Renumbering::Table`] holds for an id that stands for no node.
pub const NO_NODE: u32 = u32::MAX;

/// Which node each id of an [`EdgeSource`](crate::EdgeSource) stands for. An id that is in no edge
/// may stand for none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Renumbering<'a> {
    /// Each id is its node.
    #[default]
    Identity,
    /// The nodes are some of the ids, in their order.
    Subset(Cow<'a, RankedSet>),
    /// The node of each id, or [`NO_NODE`].
    Table {
        /// Holds each node once.
        nodes: Cow<'a, [u32]>,
        /// The number of nodes.
        node_count: u32,
    },
}

impl Renumbering<'_> {
    /// The number of nodes, given that of the ids.
    pub fn node_count(&self, id_count: u32) -> u32 {
        match self {
            Self::Identity => id_count,
            Self::Subset(set) => set.len(),
            Self::Table { node_count, .. } => *node_count,
        }
    }

    /// Whether lower ids always stand for lower nodes.
    pub fn keeps_order(&self) -> bool {
        !matches!(self, Self::Table { .. })
    }

    /// Replaces each id by its node, or by [`NO_NODE`], in O(1) each.
    pub fn apply(&self, ids: &mut [u32]) {
        match self {
            Self::Identity => {}
            Self::Subset(set) => run_vectorized(
                #[inline(always)]
                || {
                    ids.iter_mut()
                        .for_each(|id| *id = set.get(*id).unwrap_or(NO_NODE))
                },
            ),
            Self::Table { nodes, .. } => {
                let nodes = &nodes[..];
                for id in ids {
                    *id = nodes.get(*id as usize).copied().unwrap_or(NO_NODE);
                }
            }
        }
    }

    /// Calls `visit` with each of `id_count` ids that stands for a node, and that node, in parallel.
    pub fn for_each_node(&self, id_count: u32, visit: impl Fn(u32, u32) + Sync) {
        tasks::fold(
            tasks::split_range(0..id_count as usize, SCAN_TASK_LEN),
            Vec::new,
            |nodes, ids| {
                let ids = ids.start as u32..ids.end as u32;
                nodes.clear();
                nodes.extend(ids.clone());
                self.apply(nodes);
                let pairs = ids.zip(nodes).filter(|(_, node)| **node != NO_NODE);
                pairs.for_each(|(id, node)| visit(id, *node));
            },
        );
    }

    /// A borrowed copy, in O(1).
    pub fn as_borrowed(&self) -> Renumbering<'_> {
        match self {
            Self::Identity => Renumbering::Identity,
            Self::Subset(set) => Renumbering::Subset(Cow::Borrowed(set)),
            Self::Table { nodes, node_count } => Renumbering::Table {
                nodes: Cow::Borrowed(nodes),
                node_count: *node_count,
            },
        }
    }

    /// An owned copy, in O(ids) if it is borrowed.
    pub fn into_owned(self) -> Renumbering<'static> {
        match self {
            Self::Identity => Renumbering::Identity,
            Self::Subset(set) => Renumbering::Subset(Cow::Owned(set.into_owned())),
            Self::Table { nodes, node_count } => Renumbering::Table {
                nodes: Cow::Owned(nodes.into_owned()),
                node_count,
            },
        }
    }
}

/// A set of ids that gives each member's rank in one memory access, at two bits an id.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RankedSet {
    words: Vec<RankedWord>,
    len: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct RankedWord {
    members: u32,
    /// The number of members in all earlier words.
    rank: u32,
}

impl RankedSet {
    /// The set that has id `32 * w + b` if bit `b` of word `w` is set. Takes O(words).
    pub fn new(words: impl IntoIterator<Item = u32>) -> Self {
        let mut len = 0;
        let rank_word = |members: u32| {
            len += members.count_ones();
            RankedWord {
                members,
                rank: len - members.count_ones(),
            }
        };
        let words = words.into_iter().map(rank_word).collect();
        Self { words, len }
    }

    /// The number of members.
    pub fn len(&self) -> u32 {
        self.len
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// How many members are lower than `id`, if it is one itself.
    #[inline(always)]
    pub fn get(&self, id: u32) -> Option<u32> {
        let word = self.words.get((id / u32::BITS) as usize)?;
        let up_to_id = word.members << (u32::BITS - 1 - id % u32::BITS);
        (up_to_id.leading_zeros() == 0).then(|| word.rank + up_to_id.count_ones() - 1)
    }

    /// The highest member, in O(words).
    pub fn last(&self) -> Option<u32> {
        let index = self.words.iter().rposition(|word| word.members != 0)?;
        Some(index as u32 * u32::BITS + self.words[index].members.ilog2())
    }

    /// The members, ascending.
    pub fn members(&self) -> impl Iterator<Item = u32> {
        self.words.iter().zip(0_u32..).flat_map(|(word, index)| {
            iter_set_bits(word.members.into()).map(move |bit| index * u32::BITS + bit)
        })
    }
}
