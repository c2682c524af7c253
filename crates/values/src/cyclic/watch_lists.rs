//! Nodes that wait until none of their successors is a *blocker*.
//!
//! Counting each node's blockers would take the transpose of all edges. Instead, as with the watched
//! literals of a SAT solver, a node watches one blocker and looks for another only when that one stops
//! blocking. Which one it watches depends on the order of its row, but when it is unblocked depends on
//! the graph alone.

use std::mem;

use bytemuck::Zeroable;
use fixedbitset::FixedBitSet;
use grundy_csr::Rows;
use grundy_csr::feed::NO_NODE;
use grundy_csr::storage::{Row, RowReader};
use grundy_runtime::cpu::prefetch;
use grundy_runtime::memory::{allocate_resident, allocate_zeroed, ensure_len, reserve};
use grundy_runtime::tasks;

/// How many nodes ahead links are prefetched.
const NODES_AHEAD: usize = 64;
/// This many nodes find their blockers before their links are added, all within the L2 cache.
const BATCH_NODES: usize = 1 << 16;
/// The links in a cache line, which cost no more to clear than one of them.
const CACHE_LINE_LINKS: usize = 16;
/// This few nodes gain nothing from prefetching.
const FEW_NODES: usize = 2;
/// A row of up to this many edges is searched from its start.
const SHORT_ROW_LEN: usize = 16;
/// 2^64 divided by the golden ratio: a multiplier that scatters nearby numbers.
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// A linked list of watchers for each node. A node is on one list at most.
///
/// Links hold a node plus one, so that zeroed memory is all empty lists.
pub(super) struct WatchLists<'r> {
    pub(super) blockers: FixedBitSet,
    /// The nodes that have found no blocker.
    pub(super) unblocked: Vec<u32>,
    heads: Vec<u32>,
    watchers: Vec<Watcher>,
    reader: RowReader<'r>,
    /// Scratch space, for the nodes that look for blockers and for those that they find.
    notified: Vec<u32>,
    found: Vec<u32>,
    nodes_per_task: usize,
    /// Differs from one search of a row to the next.
    seed: u32,
}

#[derive(Clone, Copy, Zeroable)]
struct Watcher {
    watched: u32,
    next: u32,
}

impl<'r> WatchLists<'r> {
    pub(super) fn new(rows: &'r Rows, blockers: FixedBitSet) -> Self {
        let node_count = rows.node_count() as usize;
        // With few blockers, most pages are never touched.
        let is_dense = blockers.count_ones(..) > node_count / CACHE_LINE_LINKS;
        Self {
            blockers,
            unblocked: Vec::new(),
            heads: if is_dense {
                allocate_resident(node_count)
            } else {
                allocate_zeroed(node_count)
            },
            watchers: if is_dense {
                allocate_resident(node_count)
            } else {
                allocate_zeroed(node_count)
            },
            reader: rows.reader(),
            notified: Vec::new(),
            found: Vec::new(),
            nodes_per_task: rows.nodes_per_task(),
            seed: 0,
        }
    }

    #[inline]
    pub(super) fn is_blocker(&self, node: u32) -> bool {
        self.blockers.contains(node as usize)
    }

    /// Each of `nodes` that is a blocker itself watches one, or is unblocked. None may be on a list.
    pub(super) fn start_watching(&mut self, nodes: &[u32]) {
        let (mut searching, mut renewed, mut blockers) = (Vec::new(), Vec::new(), Vec::new());
        for nodes in nodes.chunks(BATCH_NODES) {
            // The node that a watcher watched last often still blocks, which spares reading its row.
            for &node in nodes.iter().filter(|&&node| self.is_blocker(node)) {
                match self.get_watched_blocker(node) {
                    Some(blocker) => {
                        renewed.push(node);
                        blockers.push(blocker);
                    }
                    None => searching.push(node),
                }
            }
            self.watch_all(&renewed, &blockers);
            self.find_blockers(&searching);
            searching.clear();
            renewed.clear();
            blockers.clear();
        }
    }

    /// Moves the watchers of `nodes`, which have stopped blocking, to other blockers.
    #[inline]
    pub(super) fn notify_watchers(&mut self, nodes: &[u32]) {
        let mut notified = mem::take(&mut self.notified);
        self.drain_lists(nodes, &mut notified);
        notified.retain(|&node| self.is_blocker(node));
        self.find_blockers(&notified);
        self.notified = notified;
    }

    /// Empties all lists. Only `nodes` may be on them.
    pub(super) fn stop_watching(&mut self, nodes: &[u32]) {
        if nodes.len() > self.heads.len() / CACHE_LINE_LINKS {
            return self.heads.fill(0);
        }
        for &node in nodes {
            if let Some(blocker) = self.get_watched_blocker(node) {
                self.heads[blocker as usize] = 0;
            }
        }
    }

    #[inline]
    fn get_watched_blocker(&self, node: u32) -> Option<u32> {
        let watched = self.watchers[node as usize].watched.checked_sub(1);
        watched.filter(|&watched| self.is_blocker(watched))
    }

    /// Each of `nodes` watches a blocker, or is unblocked.
    #[inline]
    fn find_blockers(&mut self, nodes: &[u32]) {
        self.seed = self.seed.wrapping_add(1);
        reserve(&mut self.unblocked, nodes.len());
        if nodes.len() > FEW_NODES {
            return (nodes.chunks(BATCH_NODES))
                .for_each(|nodes| self.find_blockers_in_parallel(nodes));
        }
        for &node in nodes {
            let row = self.reader.rows().locate_row(node);
            let blocker = find_blocker(&mut self.reader, row, &self.blockers, self.seed);
            self.watch(node, blocker);
        }
    }

    fn find_blockers_in_parallel(&mut self, nodes: &[u32]) {
        let (mut buffer, rows) = (mem::take(&mut self.found), self.reader.rows());
        let (found, blockers, seed) = (
            ensure_len(&mut buffer, nodes.len()),
            &self.blockers,
            self.seed,
        );
        let find_all = |reader: &mut RowReader<'_>, (nodes, found): (&[u32], &mut [u32])| {
            let mut index = 0;
            rows.scan(
                nodes.iter().copied(),
                |_| (),
                |row| {
                    found[index] = find_blocker(reader, row, blockers, seed);
                    index += 1;
                },
            );
        };
        let task_len = self.nodes_per_task;
        // Most frontiers are small, and must not pay for new readers.
        if nodes.len() <= task_len {
            find_all(&mut self.reader, (nodes, found));
        } else {
            let parts = nodes.chunks(task_len).zip(found.chunks_mut(task_len));
            tasks::fold(parts, || rows.reader(), find_all);
        }
        self.watch_all(nodes, found);
        self.found = buffer;
    }

    fn watch_all(&mut self, nodes: &[u32], blockers: &[u32]) {
        for (index, (&node, &blocker)) in nodes.iter().zip(blockers).enumerate() {
            if let Some(&later_node) = nodes.get(index + NODES_AHEAD) {
                prefetch(&self.watchers, later_node as usize);
                prefetch(&self.heads, blockers[index + NODES_AHEAD] as usize);
            }
            self.watch(node, blocker);
        }
    }

    /// Unblocks `node` if `blocker` is [`NO_NODE`].
    #[inline(always)]
    fn watch(&mut self, node: u32, blocker: u32) {
        match self.heads.get_mut(blocker as usize) {
            Some(head) => {
                let (watched, next) = (blocker + 1, mem::replace(head, node + 1));
                self.watchers[node as usize] = Watcher { watched, next };
            }
            None => self.unblocked.push(node),
        }
    }

    /// Empties the lists of `nodes` into `watchers`. That serves as a queue in which all lists advance
    /// together, so that their cache misses overlap.
    #[inline]
    fn drain_lists(&mut self, nodes: &[u32], watchers: &mut Vec<u32>) {
        let push_link = |watchers: &mut Vec<u32>, link: u32| {
            reserve(watchers, 1);
            watchers.extend(link.checked_sub(1));
        };
        watchers.clear();
        for (index, &node) in nodes.iter().enumerate() {
            if let Some(&later_node) = nodes.get(index + NODES_AHEAD) {
                prefetch(&self.heads, later_node as usize);
            }
            push_link(watchers, mem::take(&mut self.heads[node as usize]));
        }
        let mut index = 0;
        while let Some(&watcher) = watchers.get(index) {
            if let Some(&later_watcher) = watchers.get(index + NODES_AHEAD) {
                prefetch(&self.watchers, later_watcher as usize);
            }
            push_link(watchers, self.watchers[watcher as usize].next);
            index += 1;
        }
    }
}

/// A blocker among a node's successors, or else [`NO_NODE`].
#[inline(always)]
fn find_blocker(
    reader: &mut RowReader<'_>,
    row: Row<'_>,
    blockers: &FixedBitSet,
    seed: u32,
) -> u32 {
    let is_blocker = |node: u32| blockers.contains(node as usize);
    let blocker = match row.as_slice() {
        Some(targets) if targets.len() <= SHORT_ROW_LEN => {
            targets.iter().copied().find(|&target| is_blocker(target))
        }
        _ => probe_row(reader, row.node, is_blocker, seed),
    };
    blocker.unwrap_or(NO_NODE)
}

/// Probes a long row at random before it scans it. A random blocker outlasts half of the others on
/// average, so all searches of a row together read it only a few times, whatever its order.
fn probe_row(
    reader: &mut RowReader<'_>,
    node: u32,
    is_blocker: impl Fn(u32) -> bool,
    seed: u32,
) -> Option<u32> {
    let mut state = u64::from(node) << 32 | u64::from(seed);
    let mut draw_below = |bound: usize| {
        state = (state ^ state >> 32)
            .wrapping_add(1)
            .wrapping_mul(GOLDEN_RATIO);
        ((u128::from(state) * bound as u128) >> 64) as usize
    };
    let runs = reader.rows().get_runs(node);
    // Summing the lengths of many runs would cost as much as reading them.
    let estimated_degree = runs[draw_below(runs.len())].len() * runs.len();
    for _ in 0..estimated_degree.saturating_sub(SHORT_ROW_LEN) / 4 {
        let targets = reader.read_run(runs[draw_below(runs.len())]);
        let target = targets[draw_below(targets.len())];
        if is_blocker(target) {
            return Some(target);
        }
    }
    reader.find_next(node, &mut Default::default(), is_blocker)
}
