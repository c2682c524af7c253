//! The Fraenkel-Yesha algorithm: a round for each value, in ascending order.
//!
//! The *candidates* of a round are the unlabelled nodes that can move to every smaller value. An
//! unlabelled node is a *blocker* until it is *covered*, which means that it can move to the round's
//! value. A candidate takes the value when none of its successors is a blocker. That covers its
//! predecessors, which may unblock the next *frontier* of candidates. A node that no round labels is
//! infinite, and its exits are the values of the rounds that cover it.

use std::mem;

use fixedbitset::FixedBitSet;
use grundy_csr::Rows;
use grundy_csr::storage::RowReader;
use grundy_runtime::budget;
use grundy_runtime::memory::{allocate_empty, reserve};

use super::watch_lists::WatchLists;
use crate::cycle_data::CycleData;
use crate::fold::TableView;
use crate::value_table::ValueView;

/// Labels what it can of the `candidates`, with counters above `counter`, and gives the others their
/// exits. They must be the blockers and each watch one. Their other successors must be labelled.
pub(super) fn label(
    rows: &Rows,
    view: ValueView<'_>,
    data: &mut CycleData,
    counter: u32,
    mut candidates: Vec<u32>,
    watch_lists: WatchLists<'_>,
) {
    let predecessors = rows.transpose(|node| watch_lists.is_blocker(node));
    let mut labelled_by_value = Vec::<Vec<u32>>::new();
    let labelled = watch_lists.blockers.zeroes().map(|node| node as u32);
    for node in labelled.filter(|&node| !predecessors.is_sink(node)) {
        let value = view.get_value(node).unwrap_or(0) as usize;
        labelled_by_value.resize_with(labelled_by_value.len().max(value + 1), Vec::new);
        reserve(&mut labelled_by_value[value], 1);
        labelled_by_value[value].push(node);
    }
    let mut rounds = Rounds {
        predecessors: predecessors.reader(),
        watch_lists,
        covered: allocate_empty(candidates.len()),
        infinite: FixedBitSet::with_capacity(rows.node_count() as usize),
        view,
        data,
        counter,
    };
    let mut value = 0;
    while !candidates.is_empty() || (value as usize) < labelled_by_value.len() {
        let labelled = labelled_by_value.get(value as usize);
        rounds.run(value, labelled.map_or(&[], Vec::as_slice), &mut candidates);
        value += 1;
    }
}

struct Rounds<'r> {
    predecessors: RowReader<'r>,
    watch_lists: WatchLists<'r>,
    /// The nodes that this round has covered.
    covered: Vec<u32>,
    /// The nodes that are neither labelled nor candidates.
    infinite: FixedBitSet,
    view: ValueView<'r>,
    data: &'r mut CycleData,
    counter: u32,
}

impl Rounds<'_> {
    /// Labels the candidates that have `value`, and keeps those that may have the next. The nodes
    /// `labelled` have that value already.
    fn run(&mut self, value: u32, labelled: &[u32], candidates: &mut Vec<u32>) {
        self.cover_predecessors(labelled);
        if value == 0 {
            self.watch_lists.notify_watchers(&self.covered);
        } else {
            self.watch_lists.start_watching(candidates);
        }
        self.label_frontiers(value);
        self.watch_lists.stop_watching(candidates);
        candidates.retain(|&node| {
            let is_infinite = self.watch_lists.is_blocker(node);
            if is_infinite {
                self.infinite.insert(node as usize);
                (0..value).for_each(|exit| self.data.exits.push(node, exit));
            }
            !is_infinite && !self.view.is_known(node)
        });
        for node in self.covered.drain(..) {
            self.watch_lists.blockers.insert(node as usize);
            if self.infinite.contains(node as usize) {
                self.data.exits.push(node, value);
            }
        }
    }

    fn label_frontiers(&mut self, value: u32) {
        let mut frontier = Vec::new();
        while !self.watch_lists.unblocked.is_empty() {
            budget::checkpoint();
            mem::swap(&mut frontier, &mut self.watch_lists.unblocked);
            self.counter += 1;
            for &node in &frontier {
                self.view.set_value(node, value);
                self.data.counters[node as usize] = self.counter;
                self.watch_lists.blockers.remove(node as usize);
            }
            let start = self.covered.len();
            self.cover_predecessors(&frontier);
            frontier.clear();
            self.watch_lists.notify_watchers(&self.covered[start..]);
        }
    }

    #[inline]
    fn cover_predecessors(&mut self, nodes: &[u32]) {
        let blockers = &mut self.watch_lists.blockers;
        self.predecessors.scan_runs(
            nodes.iter().copied(),
            |_| (),
            |_, sources| {
                for &source in sources {
                    if blockers.contains(source as usize) {
                        blockers.remove(source as usize);
                        self.covered.push(source);
                    }
                }
            },
        );
    }
}
