//! The order in which the search takes its roots, chosen from a sample of rows.
//!
//! The fewer edges lead to later roots, the fewer descents there are. Only descents miss the cache or
//! duplicate another thread's work.

use grundy_csr::Rows;
use grundy_csr::feed::END_OF_MOVE;
use grundy_csr::storage::EdgeDirection;
use grundy_runtime::memory::allocate_resident;
use grundy_runtime::tasks;

const SAMPLE_ROW_COUNT: u32 = 256;
/// Of a longer row, about this many successors are sampled.
const SAMPLE_ROW_LEN: u64 = 64;
/// Degrees are sorted into 2^this classes.
const CLASS_BITS: u32 = 10;
/// Node order needs no sorting and reads memory in order, which is worth this fraction of descents.
const NODE_ORDER_ADVANTAGE: f64 = 0.125;
/// Nodes this close are likely to have their rows and their results on the same few pages.
const MAX_LOCAL_DISTANCE: u32 = 1 << 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RootOrder {
    /// Node order, against this direction. It suits games that were explored with a queue.
    ByNode(EdgeDirection),
    /// By ascending degree, shifted right by `shift`. In most games a move only removes options, so
    /// this suits them however they were explored.
    ByDegree { shift: u32 },
}

impl RootOrder {
    /// Roots are taken by ascending key.
    #[inline(always)]
    fn get_key(self, rows: &Rows, node: u32) -> u32 {
        match self {
            Self::ByNode(direction) => node ^ direction.mirror_mask(),
            Self::ByDegree { shift } => {
                (rows.capped_degree(node) >> shift).min((1 << CLASS_BITS) - 1)
            }
        }
    }
}

/// All nodes in a [`RootOrder`].
pub(super) enum Roots {
    Ascending,
    Descending { last: u32 },
    Listed(Vec<u32>),
}

impl Roots {
    pub(super) fn new(rows: &Rows, order: RootOrder) -> Self {
        match order {
            RootOrder::ByNode(EdgeDirection::Downward) => Self::Ascending,
            RootOrder::ByNode(EdgeDirection::Upward) => Self::Descending {
                last: rows.node_count() - 1,
            },
            RootOrder::ByDegree { .. } => Self::Listed(sort_by_class(rows, order)),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> u32 {
        match self {
            Self::Ascending => index as u32,
            Self::Descending { last } => last - index as u32,
            Self::Listed(nodes) => nodes[index],
        }
    }
}

/// A stable, parallel counting sort of all nodes by their degree class.
fn sort_by_class(rows: &Rows, order: RootOrder) -> Vec<u32> {
    let node_count = rows.node_count() as usize;
    let part_len = node_count.div_ceil(tasks::count_threads(node_count >> 14));
    let parts = tasks::split_range(0..node_count, part_len);
    let counts = tasks::map(parts.clone(), |nodes| {
        let mut counts = vec![0; 1 << CLASS_BITS];
        nodes.for_each(|node| counts[order.get_key(rows, node as u32) as usize] += 1);
        counts
    });
    let mut sorted = allocate_resident(node_count);
    let (mut remaining, mut slots) = (
        &mut sorted[..],
        Vec::from_iter(counts.iter().map(|_| Vec::new())),
    );
    for class in 0..1 << CLASS_BITS {
        for (slots, counts) in slots.iter_mut().zip(&counts) {
            slots.push(
                remaining
                    .split_off_mut(..counts[class])
                    .unwrap_or_default()
                    .iter_mut(),
            );
        }
    }
    tasks::for_each(parts.zip(slots), |(nodes, mut slots)| {
        for node in nodes.start as u32..nodes.end as u32 {
            if let Some(slot) = slots[order.get_key(rows, node) as usize].next() {
                *slot = node;
            }
        }
    });
    sorted
}

/// Some nodes that have moves, each with some of its successors. It depends on the graph alone.
pub(super) struct RowSample<'r> {
    rows: &'r Rows,
    samples: Vec<(u32, Vec<u32>)>,
}

impl<'r> RowSample<'r> {
    pub(super) fn new(rows: &'r Rows) -> Self {
        let step = rows.node_count().div_ceil(SAMPLE_ROW_COUNT).max(1);
        let nodes = (0..rows.node_count()).step_by(step as usize);
        let inner_nodes = nodes.filter(|&node| !rows.is_sink(node));
        let samples = inner_nodes.map(|node| (node, sample_row(rows, node)));
        Self {
            rows,
            samples: samples.collect(),
        }
    }

    /// The order with the fewest descents, and the fraction of the sampled nodes that start one.
    pub(super) fn choose_root_order(&self) -> (RootOrder, f64) {
        let degrees = self
            .samples
            .iter()
            .map(|&(node, _)| self.rows.capped_degree(node));
        let shift = degrees
            .max()
            .unwrap_or(0)
            .bit_width()
            .saturating_sub(CLASS_BITS);
        let [by_node, by_degree] = [
            RootOrder::ByNode(self.rows.stats().majority_direction()),
            RootOrder::ByDegree { shift },
        ]
        .map(|order| (order, self.estimate_descent_fraction(order)));
        if by_degree.1 + NODE_ORDER_ADVANTAGE < by_node.1 {
            by_degree
        } else {
            by_node
        }
    }

    fn estimate_descent_fraction(&self, order: RootOrder) -> f64 {
        let get_key = |node| order.get_key(self.rows, node);
        let descents = self.samples.iter().filter(|(node, targets)| {
            targets
                .iter()
                .any(|&target| get_key(target) >= get_key(*node))
        });
        descents.count() as f64 / self.samples.len().max(1) as f64
    }

    /// Whether most nodes have a successor that is near themselves, or near a successor of the next node.
    pub(super) fn has_locality(&self) -> bool {
        let is_local = |(node, targets): &&(u32, Vec<u32>)| {
            let mut neighbours = sample_row(self.rows, (node + 1) % self.rows.node_count());
            neighbours.push(*node);
            let is_near = |target: &u32| {
                (neighbours.iter()).any(|other| other.abs_diff(*target) < MAX_LOCAL_DISTANCE)
            };
            targets.iter().any(is_near)
        };
        self.samples.iter().filter(is_local).count() * 2 > self.samples.len()
    }
}

/// Some distinct successors of `node`. They are chosen by hash, since the order of a row is not fixed.
fn sample_row(rows: &Rows, node: u32) -> Vec<u32> {
    let max_hash = u64::from(u32::MAX) * SAMPLE_ROW_LEN / rows.degree(node).max(1);
    let is_sampled = |&target: &u32| {
        target != END_OF_MOVE && u64::from((target ^ node).wrapping_mul(0x9e37_79b9)) <= max_hash
    };
    let mut sample = std::collections::BTreeSet::new();
    rows.reader().for_each_run(node, |targets| {
        sample.extend(targets.iter().copied().filter(is_sampled));
    });
    sample.into_iter().collect()
}
