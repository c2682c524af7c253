//! Edges grouped by the high bits of their source: the storage for edges that arrive in no order.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use grundy_partition::{Partition, Scatter, Width};
use grundy_runtime::cpu::run_vectorized;
use thread_local::ThreadLocal;

use super::stats::{BatchStats, EdgeDirection, EdgeStats};
use crate::feed::NO_NODE;
use crate::{Edge, EdgeSource};

/// The edges of a graph, in blocks of consecutive sources. Within a block, the edges of one batch keep
/// their order.
///
/// An edge takes five bytes in a graph of ten million nodes, and three if all edges are short and have
/// one direction. Each thread takes up to 6 MiB more for each size of edge that it meets.
#[derive(Debug)]
pub struct SourceBlocks {
    node_count: u32,
    block_bits: u32,
    /// Usually just one. Those from before the number of nodes was known have smaller blocks.
    partitions: Vec<(Encoding, Partition)>,
    stats: EdgeStats,
}

/// Encodes an edge as its *distance*, above the low bits of its source. The distance is source minus
/// target after an XOR with `mirror_mask`, modulo 2<sup>`node_bits`</sup>.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Encoding {
    /// Enough for every node and one value more, which stands for [`NO_NODE`].
    node_bits: u32,
    block_bits: u32,
    mirror_mask: u32,
}

impl Encoding {
    /// Few blocks make the scatter fast, and small blocks the work within each. Up to 256 blocks cost
    /// the scatter nothing. Up to 1,024 are worth it to keep a word for each node in the L2 cache.
    fn new(node_count: u32, direction: EdgeDirection) -> Self {
        let node_bits = node_count.bit_width();
        let block_bits = node_bits.saturating_sub(8).clamp(2, 12);
        Self {
            node_bits,
            block_bits: block_bits.max(node_bits.saturating_sub(10)),
            mirror_mask: direction.mirror_mask(),
        }
    }

    fn block_count(self) -> usize {
        1 << self.node_bits.saturating_sub(self.block_bits)
    }

    #[inline(always)]
    fn node_mask(self) -> u32 {
        u32::MAX.unbounded_shr(u32::BITS - self.node_bits)
    }

    #[inline(always)]
    fn offset_mask(self) -> u32 {
        (1 << self.block_bits) - 1
    }

    /// The block and the record of an edge.
    #[inline(always)]
    fn encode(self, edge: &Edge) -> (u32, u64) {
        let mirror = self.mirror_mask;
        let distance = (edge.source ^ mirror).wrapping_sub(edge.target ^ mirror);
        let record = u64::from(distance & self.node_mask()) << self.block_bits
            | u64::from(edge.source & self.offset_mask());
        (edge.source >> self.block_bits, record)
    }

    #[inline(always)]
    fn decode(self, first_source: u32, record: u64) -> Edge {
        let (mirror, mask) = (self.mirror_mask, self.node_mask());
        let source = first_source | (record as u32 & self.offset_mask());
        let distance = (record >> self.block_bits) as u32;
        let target = ((source ^ mirror).wrapping_sub(distance) ^ mirror) & mask;
        Edge {
            source,
            target: if target == mask { NO_NODE } else { target },
        }
    }
}

/// The edges that one thread has scattered.
#[derive(Default)]
pub(crate) struct BlockWriter {
    /// A lower bound on the number of nodes, above every node so far.
    node_count: u32,
    /// A batch goes to the narrowest scatter that holds its distances.
    scatters: BTreeMap<(Encoding, Width), Scatter>,
    pub(crate) stats: EdgeStats,
}

impl BlockWriter {
    pub(crate) fn new(node_count: u32) -> Self {
        Self {
            node_count,
            ..Self::default()
        }
    }

    pub(crate) fn add(&mut self, edges: &[Edge], stats: BatchStats) {
        if edges.is_empty() {
            return;
        }
        self.stats += stats.edges;
        if stats.node_count.bit_width() > self.node_count.bit_width() {
            // These scatters get no more edges.
            self.scatters.values_mut().for_each(Scatter::flush);
        }
        self.node_count = self.node_count.max(stats.node_count);
        let direction = stats.edges.uniform_direction();
        let encoding = Encoding::new(
            self.node_count,
            direction.unwrap_or(EdgeDirection::Downward),
        );
        // The distance of an edge in the opposite direction wraps around.
        let distance_bits =
            direction.map_or(encoding.node_bits, |_| stats.max_distance.bit_width());
        let width = Width::of_bits(encoding.block_bits + distance_bits);
        let scatter = (self.scatters.entry((encoding, width)))
            .or_insert_with(|| Scatter::new(encoding.block_count(), width));
        run_vectorized(
            #[inline(always)]
            || {
                scatter.push_all(
                    edges,
                    #[inline(always)]
                    move |_, edge| encoding.encode(edge),
                );
            },
        );
    }

    /// Scatters all edges of `source`, and returns the writer of each thread.
    pub(crate) fn scatter_all<S: EdgeSource>(source: &mut S) -> Result<Vec<Self>, S::Error> {
        let (writers, node_count) = (ThreadLocal::new(), source.node_count());
        source.feed(&|edges: &[Edge]| {
            let writer = writers.get_or(|| RefCell::new(Self::new(node_count)));
            writer.borrow_mut().add(edges, BatchStats::compute(edges));
            Ok(())
        })?;
        Ok(writers.into_iter().map(RefCell::into_inner).collect())
    }
}

impl SourceBlocks {
    /// Reads `source` once, in O(edges). The edges keep the source's ids.
    ///
    /// # Errors
    /// If the source fails.
    pub fn build<S: EdgeSource>(mut source: S) -> Result<Self, S::Error> {
        let writers = BlockWriter::scatter_all(&mut source)?;
        Ok(Self::from_writers(source.node_count(), writers))
    }

    pub(crate) fn from_writers(node_count: u32, writers: Vec<BlockWriter>) -> Self {
        let (mut scatters, mut stats) = (BTreeMap::<_, Vec<_>>::new(), EdgeStats::default());
        let mut block_bits = Encoding::new(node_count, EdgeDirection::Downward).block_bits;
        for writer in writers {
            stats += writer.stats;
            for ((encoding, _), scatter) in writer.scatters {
                block_bits = block_bits.max(encoding.block_bits);
                scatters.entry(encoding).or_default().push(scatter);
            }
        }
        let join = |(encoding, scatters)| (encoding, Partition::from_iter(scatters));
        Self {
            node_count,
            block_bits,
            partitions: scatters.into_iter().map(join).collect(),
            stats,
        }
    }

    /// The number of nodes.
    pub fn node_count(&self) -> u32 {
        self.node_count
    }

    /// How many edges there are, and which way they point.
    pub fn stats(&self) -> EdgeStats {
        self.stats
    }

    /// The number of blocks.
    pub fn block_count(&self) -> usize {
        self.node_count.div_ceil(1 << self.block_bits) as usize
    }

    /// The nodes of a block.
    ///
    /// # Panics
    /// If there is no such block.
    pub fn get_sources(&self, block: usize) -> Range<u32> {
        assert!(block < self.block_count(), "block {block} is out of range");
        let start = (block as u32) << self.block_bits;
        let end = start.saturating_add(1 << self.block_bits);
        start..end.min(self.node_count)
    }

    /// The number of edges that leave a block, in O(threads).
    pub fn count_edges(&self, block: usize) -> usize {
        (self.iter_buckets(block))
            .map(|(_, partition, bucket)| partition.len(bucket))
            .sum()
    }

    /// Visits the edges that leave a block, about a thousand at a time and in O(1) each.
    pub fn for_each_batch(&self, block: usize, visit: &mut dyn FnMut(&[Edge])) {
        for (encoding, partition, bucket) in self.iter_buckets(block) {
            let first_source = (bucket as u32) << encoding.block_bits;
            partition.for_each_batch(bucket, |records| {
                run_vectorized(
                    #[inline(always)]
                    || {
                        // Behind references, these would be loaded for each record, which prevents
                        // vectorisation.
                        let (encoding, first_source) = (encoding, first_source);
                        for record in &mut *records {
                            *record = encoding.decode(first_source, *record).to_word();
                        }
                    },
                );
                visit(bytemuck::cast_slice(records));
            });
        }
    }

    /// The buckets that make up a block.
    fn iter_buckets(&self, block: usize) -> impl Iterator<Item = (Encoding, &Partition, usize)> {
        (self.partitions.iter()).flat_map(move |(encoding, partition)| {
            let shift = self.block_bits - encoding.block_bits;
            let buckets = block << shift..encoding.block_count().min((block + 1) << shift);
            buckets.map(move |bucket| (*encoding, partition, bucket))
        })
    }
}
