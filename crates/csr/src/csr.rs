//! Compressed sparse rows: all targets in one array, and where each node's row of them starts.

use std::borrow::Cow;
use std::ops::Range;

use grundy_runtime::cpu::run_vectorized;
use grundy_runtime::memory::{allocate_resident, ensure_len};
use grundy_runtime::tasks;

use crate::feed::{EdgeSink, FeedOrder, MappedSource, feed_batches, impl_in_memory_feeds};
use crate::{Edge, EdgeSlice, EdgeSource, InvalidCsr, MAX_NODES, Rows, SCAN_TASK_LEN, TASK_EDGES};

/// A directed graph in 8 bytes a node and 4 an edge, with two plain arrays that it owns or borrows.
///
/// Repeated edges are kept. Their order within a row depends on the threads that built it, until
/// [`sort_rows`](Self::sort_rows) fixes it.
///
/// ```
/// use grundy_csr::Csr;
///
/// let graph: Csr = [(2, 0), (0, 1), (2, 1)].into_iter().collect();
/// let mut predecessors = graph.transpose();
/// predecessors.sort_rows();
/// assert_eq!(predecessors.successors(1), [0, 2]);
/// assert!(predecessors.edges().eq([(0, 2), (1, 0), (1, 2)].map(Into::into)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Csr<'a> {
    offsets: Cow<'a, [u64]>,
    targets: Cow<'a, [u32]>,
}

impl Csr<'static> {
    /// Reads `source` once, in O(nodes + edges), through [`Rows`].
    ///
    /// # Errors
    /// If the source fails.
    pub fn build<S: EdgeSource>(source: S) -> Result<Self, S::Error> {
        Ok(Self::from_rows(&Rows::build(source)?))
    }

    fn from_rows(rows: &Rows) -> Self {
        let mut csr = Self {
            offsets: rows.compute_offsets(|node| node).into(),
            targets: allocate_resident(rows.edge_count() as usize).into(),
        };
        let init = || rows.reader();
        tasks::fold(
            csr.split_tasks().into_iter(),
            init,
            |reader, (nodes, _, targets)| {
                let mut len = 0;
                reader.scan_runs(
                    nodes,
                    |_| (),
                    |_, run| {
                        targets[len..][..run.len()].copy_from_slice(run);
                        len += run.len();
                    },
                );
            },
        );
        csr
    }
}

/// Copies the edges, in O(nodes + edges).
impl From<Csr<'_>> for Rows {
    fn from(csr: Csr<'_>) -> Self {
        Self::from(&csr)
    }
}

/// Copies the edges, in O(nodes + edges).
impl From<&Csr<'_>> for Rows {
    fn from(csr: &Csr<'_>) -> Self {
        let Ok(rows) = Self::build(csr);
        rows
    }
}

/// The graph of these edges or `(source, target)` pairs, with nodes up to the highest that they name.
///
/// # Panics
/// If that makes more than [`MAX_NODES`].
impl<E: Into<Edge>> FromIterator<E> for Csr<'static> {
    fn from_iter<I: IntoIterator<Item = E>>(edges: I) -> Self {
        let edges: Vec<Edge> = edges.into_iter().map(E::into).collect();
        let highest = edges.iter().map(|edge| edge.source.max(edge.target)).max();
        let node_count = highest.map_or(0, |highest| highest.min(MAX_NODES - 1) + 1);
        let Ok(csr) = Self::build(EdgeSlice::new(node_count, &edges).expect("too many nodes"));
        csr
    }
}

/// Has no early exit, so that it is vectorised.
fn are_all_below(targets: &[u32], limit: u32) -> bool {
    targets
        .iter()
        .fold(true, |all, &target| all & (target < limit))
}

impl<'a> Csr<'a> {
    /// Takes arrays as [`offsets`](Self::offsets) and [`targets`](Self::targets) give them,
    /// checking them in O(nodes + edges).
    ///
    /// # Errors
    /// If they do not form a graph.
    pub fn from_parts(
        offsets: impl Into<Cow<'a, [u64]>>,
        targets: impl Into<Cow<'a, [u32]>>,
    ) -> Result<Self, InvalidCsr> {
        let csr = Self {
            offsets: offsets.into(),
            targets: targets.into(),
        };
        let (offsets, targets) = (csr.offsets(), csr.targets());
        let spans_targets =
            offsets.first() == Some(&0) && offsets.last() == Some(&(targets.len() as u64));
        if !spans_targets || offsets.len() - 1 > MAX_NODES as usize || !offsets.is_sorted() {
            return Err(InvalidCsr::Offsets);
        }
        let node_count = csr.node_count();
        let in_range = tasks::map(targets.chunks(SCAN_TASK_LEN), |targets| {
            are_all_below(targets, node_count)
        });
        if in_range.contains(&false) {
            Err(InvalidCsr::Targets)
        } else {
            Ok(csr)
        }
    }

    /// The [`offsets`](Self::offsets) and the [`targets`](Self::targets). Copies only borrowed arrays.
    pub fn into_parts(self) -> (Vec<u64>, Vec<u32>) {
        (self.offsets.into_owned(), self.targets.into_owned())
    }

    /// Where each node's row starts in [`targets`](Self::targets), and then where the last ends.
    pub fn offsets(&self) -> &[u64] {
        &self.offsets
    }

    /// All rows, end to end.
    pub fn targets(&self) -> &[u32] {
        &self.targets
    }

    /// The number of nodes.
    pub fn node_count(&self) -> u32 {
        (self.offsets.len() - 1) as u32
    }

    /// The number of edges.
    pub fn edge_count(&self) -> u64 {
        self.targets.len() as u64
    }

    /// The targets of the edges that leave `node`, in O(1).
    ///
    /// # Panics
    /// If there is no such node.
    #[inline]
    pub fn successors(&self, node: u32) -> &[u32] {
        &self.targets
            [self.offsets[node as usize] as usize..self.offsets[node as usize + 1] as usize]
    }

    /// All edges, by ascending source, in O(nodes + edges).
    pub fn edges(&self) -> impl Iterator<Item = Edge> + Clone {
        let row =
            |source| (self.successors(source).iter()).map(move |&target| Edge { source, target });
        (0..self.node_count()).flat_map(row)
    }

    /// The graph with every edge reversed, built in parallel and in O(nodes + edges).
    pub fn transpose(&self) -> Csr<'static> {
        let reverse = |edges: &[Edge], reversed: &mut Vec<Edge>| {
            reversed.extend(edges.iter().map(|edge| edge.reversed()));
        };
        let Ok(transposed) = Csr::build(MappedSource::new(self, &reverse));
        transposed
    }

    /// Sorts every row, in parallel, so that equal graphs have equal arrays. Takes
    /// O(edges · log degree), and copies borrowed targets.
    pub fn sort_rows(&mut self) {
        tasks::for_each(self.split_tasks().into_iter(), |(_, offsets, targets)| {
            sort_each_row(offsets, targets)
        });
    }

    /// Ranges of nodes that make about a task each, with their offsets and their targets.
    fn split_tasks(&mut self) -> Vec<(Range<u32>, &[u64], &mut [u32])> {
        let len = TASK_EDGES.div_ceil(1 + self.targets.len() / self.offsets.len());
        let mut remaining = &mut self.targets.to_mut()[..];
        let split_task = |nodes: Range<usize>| {
            let offsets = &self.offsets[nodes.start..=nodes.end];
            let targets = remaining.split_off_mut(..(offsets[nodes.len()] - offsets[0]) as usize);
            (
                nodes.start as u32..nodes.end as u32,
                offsets,
                targets.unwrap_or_default(),
            )
        };
        tasks::split_range(0..self.offsets.len() - 1, len)
            .map(split_task)
            .collect()
    }

    fn feed_in_order(&self, sink: &dyn EdgeSink, order: FeedOrder) {
        let parts = tasks::split_range(0..self.targets.len(), TASK_EDGES);
        feed_batches(sink, order, parts, Vec::new, |sources, part, edges| {
            run_vectorized(
                #[inline(always)]
                || {
                    let ends = self
                        .find_sources(part.clone(), sources)
                        .iter()
                        .zip(&self.targets[part]);
                    edges.extend(ends.map(|(&source, &target)| Edge { source, target }));
                },
            )
        })
    }

    /// The source of each of some edges. Rows are written in whole groups, which later rows overwrite,
    /// so that the end of a row is rarely a mispredicted branch.
    #[inline(always)]
    fn find_sources<'b>(&self, edges: Range<usize>, buffer: &'b mut Vec<u32>) -> &'b [u32] {
        const GROUP_LEN: usize = 16;
        let sources = ensure_len(buffer, edges.len() + GROUP_LEN);
        let first = (self.offsets).partition_point(|&offset| offset <= edges.start as u64) - 1;
        let mut start = 0;
        for (source, &end) in (first as u32..).zip(&self.offsets[first + 1..]) {
            let end = edges.end.min(end as usize) - edges.start;
            sources[start..start + GROUP_LEN].fill(source);
            if end > start + GROUP_LEN {
                sources[start..end].fill(source);
            }
            if end == edges.len() {
                break;
            }
            start = end;
        }
        &sources[..edges.len()]
    }
}

/// Sorts the rows that `offsets` mark in `targets`, which starts with the first of them.
fn sort_each_row(offsets: &[u64], targets: &mut [u32]) {
    for [start, end] in offsets.array_windows() {
        targets[(start - offsets[0]) as usize..(end - offsets[0]) as usize].sort_unstable();
    }
}

/// Feeds the edges by ascending source.
impl EdgeSource for &Csr<'_> {
    impl_in_memory_feeds!();

    fn node_count(&self) -> u32 {
        Csr::node_count(self)
    }
}

/// Feeds the edges by ascending source.
impl EdgeSource for Csr<'_> {
    impl_in_memory_feeds!();

    fn node_count(&self) -> u32 {
        Csr::node_count(self)
    }
}
