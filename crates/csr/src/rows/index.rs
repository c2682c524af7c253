//! The map from each node to the runs of its row.

use std::cell::Cell;
use std::hint::cold_path;
use std::slice;

use grundy_runtime::cpu::{for_each_prefetched, prefetch};
use grundy_runtime::memory::{allocate_resident, reserve};

use super::run::Run;

/// The entries in a page of memory.
const PAGE_ENTRIES: usize = 512;
/// Extra runs are cheap while there is at most one for each node and one for this many edges.
const EDGES_PER_EXTRA_RUN: u64 = 256;

#[derive(Debug)]
pub(super) struct RowIndex {
    /// Each node's only run, or the start of its list.
    pub(super) entries: Vec<Run>,
    /// For each node with several runs, their number and then the runs by ascending address.
    lists: Vec<Run>,
}

impl RowIndex {
    #[inline(always)]
    pub(super) fn get_runs(&self, node: u32) -> &[Run] {
        let entry = &self.entries[node as usize];
        match entry.list_start() {
            None => slice::from_ref(entry),
            Some(start) => &self.lists[start + 1..][..self.lists[start].0 as usize],
        }
    }
}

#[derive(Default)]
pub(super) struct RowIndexBuilder {
    /// The latest run of each node.
    entries: Vec<Run>,
    /// A page of entries is written before it is first read, which spares it a second page fault.
    is_page_written: Vec<bool>,
    /// The runs that later ones of the same node have replaced.
    extra_runs: Vec<ExtraRun>,
    edge_count: u64,
}

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct ExtraRun {
    node: u32,
    run: Run,
}

impl RowIndexBuilder {
    /// Makes room for `node_count` nodes, in amortised O(1) each.
    pub(super) fn grow(&mut self, node_count: u32, allocate: fn(usize) -> Vec<Run>) {
        let (old_len, len) = (self.entries.len(), node_count as usize);
        if old_len < len {
            let mut entries = allocate(len.max(2 * old_len));
            entries[..old_len].copy_from_slice(&self.entries);
            self.entries = entries;
            let page_count = self.entries.len().div_ceil(PAGE_ENTRIES);
            self.is_page_written.resize(page_count, false);
        }
    }

    /// Inserts runs, each with a node that there is room for.
    pub(super) fn insert(&mut self, runs: &[(u32, Run)]) {
        reserve(&mut self.extra_runs, runs.len());
        let entries = Cell::from_mut(&mut self.entries[..]).as_slice_of_cells();
        let (is_page_written, mut edge_count) = (&mut self.is_page_written[..], 0);
        for_each_prefetched(
            runs,
            |(node, _)| prefetch(entries, node as usize),
            #[inline(always)]
            |(node, run)| {
                let page = node as usize / PAGE_ENTRIES;
                if !is_page_written[page] {
                    cold_path();
                    is_page_written[page] = true;
                    let page_entries = entries[page * PAGE_ENTRIES..].iter().take(PAGE_ENTRIES);
                    page_entries.for_each(|entry| entry.set(Run::default()));
                }
                edge_count += run.len() as u64;
                let run = entries[node as usize].replace(run);
                if !run.is_empty() {
                    self.extra_runs.push(ExtraRun { node, run });
                }
            },
        );
        self.edge_count += edge_count;
    }

    pub(super) fn is_fragmented(&self) -> bool {
        let max_count = self.entries.len() as u64 + self.edge_count / EDGES_PER_EXTRA_RUN;
        self.extra_runs.len() as u64 > max_count
    }

    /// Groups the extra runs by node with a counting sort, whose counters are the entries themselves.
    pub(super) fn finish(mut self, node_count: u32) -> RowIndex {
        self.entries.truncate(node_count as usize);
        self.entries.shrink_to_fit();
        let (mut entries, mut latest_runs) = (self.entries, Vec::new());
        for &ExtraRun { node, .. } in &self.extra_runs {
            let entry = &mut entries[node as usize];
            let run_count = entry.list_start().unwrap_or_else(|| {
                reserve(&mut latest_runs, 1);
                latest_runs.push(ExtraRun { node, run: *entry });
                1
            });
            *entry = Run::from_list(run_count + 1, 0);
        }
        let mut lists = allocate_resident(self.extra_runs.len() + 2 * latest_runs.len());
        let mut start = 0;
        for &ExtraRun { node, run } in &latest_runs {
            let run_count = entries[node as usize].list_start().unwrap_or(0);
            (lists[start], lists[start + 1]) = (Run(1), run);
            entries[node as usize] = Run::from_list(start, 0);
            start += 1 + run_count;
        }
        for ExtraRun { node, run } in self.extra_runs {
            let list = &mut lists[entries[node as usize].list_start().unwrap_or(0)..];
            list[0].0 += 1;
            list[list[0].0 as usize] = run;
        }
        for ExtraRun { node, .. } in latest_runs {
            let start = entries[node as usize].list_start().unwrap_or(0);
            let run_count = lists[start].0 as usize;
            let runs = &mut lists[start + 1..][..run_count];
            // This keeps the parts of a long run in order, and reads memory forward.
            runs.sort_unstable();
            entries[node as usize] = Run::from_list(start, runs.iter().map(|run| run.len()).sum());
        }
        RowIndex { entries, lists }
    }
}
