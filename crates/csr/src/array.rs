//! An array of arbitrary node numbers as a source of edges.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use foldhash::{HashMap, HashMapExt, HashSet};
use grundy_runtime::cpu::run_vectorized;
use grundy_runtime::memory::{allocate_empty, grow_zeroed, reserve};
use grundy_runtime::{budget, tasks};

use crate::feed::{EdgeSink, FeedOrder, RankedSet, Renumbering};
use crate::feed::{feed_batches, impl_in_memory_feeds};
use crate::{Edge, EdgeSource, MAX_NODES, SCAN_TASK_LEN, TASK_EDGES};

/// Few enough edges to stay in the L1 cache between two passes.
const BLOCK_EDGES: usize = 1 << 10;
/// Each thread that scans takes a byte an id, and this many use all the memory bandwidth.
const MAX_SCANS: usize = 8;

/// Appends the edges in a range of indices to a vector, between ids.
type ReadEdges<'a> = Box<dyn Fn(Range<usize>, &mut Vec<Edge>) + Send + Sync + 'a>;

/// Pairs of 64-bit numbers in any layout, which are read in place. As in an edge list, the nodes are
/// the numbers that occur, in ascending order.
///
/// ```
/// use grundy_csr::{Csr, EdgeArray};
///
/// let pairs = [[70, 5], [1 << 40, 70]];
/// let array = EdgeArray::new(pairs.len(), 0, |range| pairs[range].iter().copied());
/// assert_eq!(array.numbers(), Some(vec![5, 70, 1 << 40]));
/// let Ok(graph) = Csr::build(array);
/// assert_eq!(graph.successors(2), [1]);
/// ```
pub struct EdgeArray<'a> {
    len: usize,
    ids: Ids,
    read_edges: ReadEdges<'a>,
    is_unchanged: Box<dyn Fn() -> bool + Send + Sync + 'a>,
}

enum Ids {
    /// Each number is its own id. These are the numbers that occur.
    Dense(RankedSet),
    /// The number of each id.
    Sparse(Vec<u64>),
}

impl<'a> EdgeArray<'a> {
    /// Finds the nodes of `len` edges, in parallel and in O(`len`), plus a sort of the nodes if their
    /// numbers are sparse. `read_pairs` returns the `[source, target]` pairs in a range of indices.
    /// The numbers below `min_node_count` are nodes even if no edge names them.
    ///
    /// # Panics
    /// If there are more than [`MAX_NODES`].
    pub fn new<I: Iterator<Item = [u64; 2]>>(
        len: usize,
        min_node_count: u32,
        read_pairs: impl Fn(Range<usize>) -> I + Clone + Send + Sync + 'a,
    ) -> Self {
        assert!(min_node_count <= MAX_NODES, "too many nodes");
        let (dense_numbers, checksum) = find_dense_numbers(len, min_node_count, &read_pairs);
        let read_copy = read_pairs.clone();
        let (ids, read_edges): (_, ReadEdges<'a>) = if let Some(numbers) = dense_numbers {
            let read_edges = move |range, edges: &mut Vec<Edge>| {
                let narrow = |pair: [u64; 2]| Edge::from((pair[0] as u32, pair[1] as u32));
                run_vectorized(
                    #[inline(always)]
                    || edges.extend(read_pairs(range).map(narrow)),
                );
            };
            (Ids::Dense(numbers), Box::new(read_edges))
        } else {
            let insert = |set: &mut HashSet<u64>, range: Range<usize>| {
                if set.capacity() - set.len() < 2 * range.len() {
                    require_table_bytes::<u64>(set.len() + 2 * range.len());
                }
                set.extend(read_pairs(range).flatten());
            };
            let sets = tasks::fold(split_edges(len), HashSet::default, insert);
            let (numbers, ids) = assign_sparse_ids(sets, min_node_count);
            let read_edges = move |range, edges: &mut Vec<Edge>| {
                let look_up = |[source, target]: [u64; 2]| Edge::from((ids[&source], ids[&target]));
                edges.extend(read_pairs(range).map(look_up));
            };
            (Ids::Sparse(numbers), Box::new(read_edges))
        };
        let is_unchanged = Box::new(move || {
            let hash_range = |range| summarize_pairs(read_copy(range)).1;
            sum_hashes(tasks::map(split_edges(len), hash_range)) == checksum
        });
        Self {
            len,
            ids,
            read_edges,
            is_unchanged,
        }
    }

    /// The number of each node, in O(nodes), or `None` if each node is its own number.
    pub fn numbers(&self) -> Option<Vec<u64>> {
        let mut numbers = Vec::new();
        match &self.ids {
            Ids::Dense(set) if set.len() == self.node_count() => return None,
            Ids::Dense(set) => {
                numbers = allocate_empty(set.len() as usize);
                set.members().for_each(|number| numbers.push(number.into()));
            }
            Ids::Sparse(sparse) => {
                reserve(&mut numbers, sparse.len());
                numbers.extend(sparse);
            }
        }
        Some(numbers)
    }

    /// Whether the pairs still have their original checksum, in O(edges). If their owner has changed
    /// them, a feed may panic.
    pub fn is_unchanged(&self) -> bool {
        (self.is_unchanged)()
    }

    fn feed_in_order(&self, sink: &dyn EdgeSink, order: FeedOrder) {
        let fill = |(): &mut (), range, edges: &mut Vec<Edge>| (self.read_edges)(range, edges);
        let ranges = tasks::split_range(0..self.len, TASK_EDGES);
        feed_batches(sink, order, ranges, || (), fill);
    }
}

impl EdgeSource for EdgeArray<'_> {
    impl_in_memory_feeds!();

    fn node_count(&self) -> u32 {
        match &self.ids {
            Ids::Dense(set) => set.last().map_or(0, |last| last + 1),
            Ids::Sparse(numbers) => numbers.len() as u32,
        }
    }

    fn renumbering(&self) -> Renumbering<'_> {
        match &self.ids {
            Ids::Dense(set) if set.len() < self.node_count() => {
                Renumbering::Subset(Cow::Borrowed(set))
            }
            _ => Renumbering::Identity,
        }
    }
}

impl fmt::Debug for EdgeArray<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EdgeArray").finish_non_exhaustive()
    }
}

fn split_edges(len: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Send {
    tasks::split_range(0..len, SCAN_TASK_LEN)
}

/// The numbers that occur, unless one is too large to be its own id, and the checksum of the pairs.
fn find_dense_numbers<I: Iterator<Item = [u64; 2]>>(
    len: usize,
    min_node_count: u32,
    read_pairs: &(impl Fn(Range<usize>) -> I + Sync),
) -> (Option<RankedSet>, u32) {
    // The edges name at most `2 * len` nodes, which are usually numbered from 0 or 1.
    let bound = (2 * len + 1).clamp(min_node_count as usize, MAX_NODES as usize);
    let parts = tasks::split_range(0..len, len.div_ceil(MAX_SCANS).max(SCAN_TASK_LEN));
    let scans = tasks::fold(parts, DenseScan::default, |scan, part| {
        for block in tasks::split_range(part, BLOCK_EDGES) {
            budget::checkpoint();
            scan.add_block(|| read_pairs(block.clone()), bound as u64);
        }
    });
    let checksum = sum_hashes(scans.iter().map(|scan| scan.checksum));
    if scans.iter().any(|scan| scan.has_sparse_number) {
        return (None, checksum);
    }
    let mut words = vec![u32::MAX; (min_node_count / u32::BITS) as usize];
    words.push((1 << (min_node_count % u32::BITS)) - 1);
    for scan in scans {
        grow_zeroed(&mut words, scan.flags.len() / 32);
        for (word, flags) in words.iter_mut().zip(scan.flags.as_chunks().0) {
            *word |= pack_flags(flags);
        }
    }
    (Some(RankedSet::new(words)), checksum)
}

/// What one thread has found. Shared flags would move their cache lines between the cores.
#[derive(Default)]
struct DenseScan {
    /// 1 for each number that occurs. Unlike a bit, a byte is set without a load.
    flags: Vec<u8>,
    has_sparse_number: bool,
    checksum: u32,
}

impl DenseScan {
    #[inline(always)]
    fn add_block<I: Iterator<Item = [u64; 2]>>(&mut self, read_pairs: impl Fn() -> I, bound: u64) {
        let (all_bits, checksum) = summarize_pairs(read_pairs());
        self.checksum = self.checksum.wrapping_add(checksum);
        // The OR of the numbers is less than twice their maximum, and quicker to compute.
        self.has_sparse_number |=
            all_bits >= bound && read_pairs().any(|[source, target]| source.max(target) >= bound);
        if self.has_sparse_number {
            return;
        }
        grow_zeroed(
            &mut self.flags,
            (all_bits as usize + 1).next_multiple_of(32),
        );
        let flags = &mut self.flags[..];
        // Two loops are twice as fast as one, since consecutive stores to a cache line are combined.
        read_pairs().for_each(|[source, _]| flags[source as usize] = 1);
        read_pairs().for_each(|[_, target]| flags[target as usize] = 1);
    }
}

/// One bit for each flag. A multiplication moves the low bits of eight bytes to its top byte.
fn pack_flags(flags: &[u8; 32]) -> u32 {
    let pack = |bytes| (u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u32::from_le_bytes(bytemuck::cast::<_, [[u8; 8]; 4]>(*flags).map(pack))
}

/// The ascending union of `sets` and `0..min_node_count`, and the index of each number in it.
fn assign_sparse_ids(
    sets: Vec<HashSet<u64>>,
    min_node_count: u32,
) -> (Vec<u64>, HashMap<u64, u32>) {
    let mut numbers = Vec::from_iter(0..min_node_count.into());
    for set in sets {
        reserve(&mut numbers, set.len());
        numbers.extend(set);
    }
    numbers.sort_unstable();
    numbers.dedup();
    assert!(numbers.len() <= MAX_NODES as usize, "too many nodes");
    require_table_bytes::<(u64, u32)>(numbers.len());
    let mut ids = HashMap::with_capacity(numbers.len());
    for (&number, id) in numbers.iter().zip(0..) {
        budget::checkpoint();
        ids.insert(number, id);
    }
    (numbers, ids)
}

/// A hash table aborts if its allocation fails, so the budget must fail first.
fn require_table_bytes<T>(capacity: usize) {
    let slot_count = (capacity / 7 * 8).next_power_of_two();
    budget::require_bytes((slot_count * (size_of::<T>() + 1)) as u64);
}

/// The OR of all numbers, and the sum of the pairs' hashes.
#[inline(always)]
fn summarize_pairs(pairs: impl Iterator<Item = [u64; 2]>) -> (u64, u32) {
    let add_pair = |(all_bits, checksum): (u64, u32), pair: [u64; 2]| {
        (
            all_bits | pair[0] | pair[1],
            checksum.wrapping_add(hash_pair(pair)),
        )
    };
    run_vectorized(
        #[inline(always)]
        || pairs.fold((0, 0), add_pair),
    )
}

/// Takes 32-bit steps, which are vectorised. The multiplier is an arbitrary odd number.
#[inline(always)]
fn hash_pair(pair: [u64; 2]) -> u32 {
    let [source, target] = pair.map(|number| number as u32 ^ (number >> 32) as u32);
    let hash = source.wrapping_mul(0x9e37_79b9).wrapping_add(target);
    (hash ^ hash >> 15).wrapping_mul(hash | 1)
}

fn sum_hashes(hashes: impl IntoIterator<Item = u32>) -> u32 {
    hashes.into_iter().fold(0, u32::wrapping_add)
}
