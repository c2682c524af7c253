//! The value of every node.

use std::fmt;
use std::iter::Sum;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask8x64, u8x64};
use grundy_runtime::cpu::run_vectorized;
use grundy_runtime::memory::allocate_resident;
use grundy_runtime::{cpu, tasks};

use crate::cycle_data::CycleData;
use crate::{Nimber, Position};

/// A byte that says that the value is in the wide array.
pub(crate) const WIDE: u8 = u8::MAX - 1;
/// A byte that says that there is no finite value: not yet, or never.
pub(crate) const UNKNOWN: u8 = u8::MAX;
/// Nodes in one task of a pass over all of them.
const TASK_NODES: usize = 1 << 18;

/// A generalised Grundy value. It prints as `3`, `inf()` or `inf(0,2)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// The node plays like a Nim heap, as every node of an acyclic graph does.
    Finite(Nimber),
    /// The node plays like no Nim heap. These are its *exits*: the finite values among its
    /// successors, ascending.
    Infinite(Vec<Nimber>),
}

/// The Grundy value of every node of a graph.
///
/// Takes a byte a node, up to four more if a value passes 253, and up to twelve more if the graph has
/// a cycle. Methods that take a [`Position`] treat the nodes that it lacks as empty,
/// and panic if it has a stone on a node that the graph lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Values {
    narrow: Vec<u8>,
    wide: Vec<u32>,
    /// If the graph has a cycle.
    pub(crate) cycle_data: Option<CycleData>,
}

impl Values {
    pub(crate) fn new(narrow: Vec<u8>, wide: Vec<u32>) -> Self {
        Self {
            narrow,
            wide,
            cycle_data: None,
        }
    }

    /// Takes every value as a word.
    pub(crate) fn from_words(mut words: Vec<u32>) -> Self {
        let (mut narrow, mut has_wide) = (allocate_resident(words.len()), false);
        run_vectorized(
            #[inline(always)]
            || {
                for (byte, &value) in narrow.iter_mut().zip(&words) {
                    *byte = value.min(WIDE.into()) as u8;
                    has_wide |= *byte == WIDE;
                }
            },
        );
        if !has_wide {
            words = Vec::new();
        }
        for value in words.iter_mut().filter(|value| **value < WIDE.into()) {
            *value = 0;
        }
        Self::new(narrow, words)
    }

    /// The number of nodes.
    pub fn len(&self) -> u32 {
        self.narrow.len() as u32
    }

    /// Whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.narrow.is_empty()
    }

    /// The value of a node of an acyclic graph, in O(1).
    ///
    /// # Panics
    /// If there is no such node, or if its [`value`](Self::value) is infinite.
    #[inline]
    pub fn get(&self, node: u32) -> Nimber {
        assert!(self.is_finite(node), "node {node} has no finite value");
        self.finite_part(node)
    }

    /// The value of a node of any graph: in O(1) if it is finite, and in O(exits) if not.
    ///
    /// # Panics
    /// If there is no such node.
    #[inline(always)]
    pub fn value(&self, node: u32) -> Value {
        match &self.cycle_data {
            Some(cycle_data) if !self.is_finite(node) => Value::Infinite(
                cycle_data
                    .exits
                    .iter(node)
                    .map(|exit| Nimber(exit.into()))
                    .collect(),
            ),
            _ => Value::Finite(self.finite_part(node)),
        }
    }

    /// All values of an acyclic graph, in node order. It panics as [`get`](Self::get) does.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Nimber> + ExactSizeIterator {
        (0..self.len()).map(|node| self.get(node))
    }

    /// The number of infinite nodes, in O(nodes) if the graph has a cycle.
    pub fn infinite_count(&self) -> u32 {
        let count = |_| self.narrow.iter().filter(|&&byte| byte == UNKNOWN).count() as u32;
        self.cycle_data.as_ref().map_or(0, count)
    }

    /// How many nodes have each finite value, from 0 to the largest, in O(nodes).
    pub fn histogram(&self) -> Vec<u64> {
        let mut counts = Vec::new();
        for node in (0..self.len()).filter(|&node| self.is_finite(node)) {
            let value = self.finite_part(node).0 as usize;
            if counts.len() <= value {
                counts.resize(value + 1, 0);
            }
            counts[value] += 1;
        }
        counts
    }

    #[inline(always)]
    pub(crate) fn is_finite(&self, node: u32) -> bool {
        self.narrow[node as usize] != UNKNOWN
    }

    /// Zero for an infinite node, which thus drops out of every nim-sum.
    #[inline(always)]
    pub(crate) fn finite_part(&self, node: u32) -> Nimber {
        Nimber(match self.narrow[node as usize] {
            WIDE => self.wide[node as usize].into(),
            value => u64::from(value) * u64::from(value != UNKNOWN),
        })
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, node: u32) {
        grundy_runtime::cpu::prefetch(&self.narrow, node as usize);
    }

    /// Sums a function of the values under the odd piles, in parallel. Where possible, `sum_bytes` gets
    /// 64 nodes at once, with [`UNKNOWN`] for the even piles. `map_value` gets the
    /// [finite part](Self::finite_part) of each remaining odd pile.
    pub(crate) fn sum_over_piles<T: Sum + Send>(
        &self,
        position: &Position,
        sum_bytes: impl Fn(&[u8; 64]) -> T + Sync,
        map_value: impl Fn(Nimber) -> T + Sync,
    ) -> T {
        self.sum_over_nodes(|nodes| {
            let bytes = &self.narrow[nodes.start as usize..nodes.end as usize];
            let groups = if self.wide.is_empty() { bytes.as_chunks().0 } else { &[] };
            let rest = position.iter_odd_nodes(nodes.start + 64 * groups.len() as u32..nodes.end);
            let mut sum: T = rest.map(|node| map_value(self.finite_part(node))).sum();
            dispatch!(cpu::get_simd_level(), simd => {
                for (bytes, first) in groups.iter().zip(nodes.step_by(64)) {
                    let odd = mask8x64::from_bitmask(simd, position.get_odd_mask(first));
                    let bytes = odd.select(u8x64::load_array_ref(simd, bytes), u8x64::splat(simd, UNKNOWN));
                    sum = [sum, sum_bytes(&bytes.into())].into_iter().sum();
                }
                sum
            })
        })
    }

    /// Adds up `part` over ranges that cover the nodes, in parallel.
    pub(crate) fn sum_over_nodes<T: Sum + Send>(&self, part: impl Fn(Range<u32>) -> T + Sync) -> T {
        let ranges = tasks::split_range(0..self.narrow.len(), TASK_NODES);
        tasks::map(ranges, |nodes| part(nodes.start as u32..nodes.end as u32))
            .into_iter()
            .sum()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(value) => value.fmt(f),
            Self::Infinite(exits) => {
                f.write_str("inf(")?;
                for (index, exit) in exits.iter().enumerate() {
                    write!(f, "{}{exit}", if index == 0 { "" } else { "," })?;
                }
                f.write_str(")")
            }
        }
    }
}
