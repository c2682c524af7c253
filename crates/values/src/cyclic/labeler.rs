//! Labels a node from its own row.
//!
//! A node has the mex of its successors' finite values if each of its other successors has that value
//! as an exit. This holds whether those are infinite or only not labelled yet, so it may be applied in
//! any order. Once all successors are final, a node that fails the test is infinite.

use grundy_csr::Rows;
use grundy_csr::storage::{EdgeDirection, Row};

use crate::cycle_data::{CycleData, Exits};
use crate::drivers::evaluate::{RowEvaluator, scan_rows};
use crate::fold::TableView;
use crate::value_table::ValueView;

/// A sweep goes on until it has read this many more edges in vain than with success.
const MAX_WASTED_EDGES: i64 = 1 << 12;
/// The nodes between two checks of that.
const SWEEP_CHUNK_LEN: u32 = 1 << 12;

/// One thread's scratch space.
pub(super) struct Labeler<'r>(RowEvaluator<'r, ValueView<'r>>);

impl<'r> Labeler<'r> {
    pub(super) fn new(rows: &'r Rows, view: ValueView<'r>) -> Self {
        Self(RowEvaluator::new(rows, view))
    }

    /// Gives each of `nodes` its finite value, or else its exits. Each must follow its successors.
    pub(super) fn label_all(&mut self, nodes: impl Iterator<Item = u32> + Clone, exits: &Exits) {
        scan_rows(
            self.0.reader.rows(),
            self.0.view,
            nodes,
            // Usually no exits are read, or those of the first successor decide.
            |first_successor| exits.prefetch(first_successor),
            #[inline(always)]
            |row| {
                if !self.try_label(row, exits) {
                    self.0.view.mark_unknown(row.node);
                    exits.set(row.node, &mut self.0.accumulator);
                }
            },
        );
    }

    /// Labels what it can of the unknown nodes, by sweeps in node order against the direction of most
    /// edges. If few edges point the other way, that leaves little for the rounds, which cost several
    /// times as much. A sweep is repeated only if it has labelled most of what it read, so all of them
    /// take O(nodes · log edges + edges). Returns the last counter that was assigned.
    pub(super) fn sweep(&mut self, data: &mut CycleData) -> u32 {
        let (rows, view) = (self.0.reader.rows(), self.0.view);
        let is_descending = rows.stats().majority_direction() == EdgeDirection::Upward;
        let (node_count, mut counter, mut nodes) = (rows.node_count(), 0, Vec::new());
        loop {
            // The edges of the nodes that were labelled, minus those of the others.
            let mut balance = 0;
            for start in (0..node_count).step_by(SWEEP_CHUNK_LEN as usize) {
                let indices = start..node_count.min(start.saturating_add(SWEEP_CHUNK_LEN));
                let chunk = indices.map(|index| {
                    if is_descending {
                        node_count - 1 - index
                    } else {
                        index
                    }
                });
                nodes.clear();
                nodes.extend(chunk.filter(|&node| !view.is_known(node)));
                balance += self.sweep_nodes(&nodes, data, &mut counter);
                if balance < -MAX_WASTED_EDGES {
                    break;
                }
            }
            if balance <= 0 {
                return counter;
            }
        }
    }

    fn sweep_nodes(&mut self, nodes: &[u32], data: &mut CycleData, counter: &mut u32) -> i64 {
        let (rows, mut balance) = (self.0.reader.rows(), 0);
        scan_rows(
            rows,
            self.0.view,
            nodes.iter().copied(),
            |_| (),
            #[inline(always)]
            |row| {
                let degree = row.degree(rows).cast_signed();
                if self.try_label(row, &data.exits) {
                    *counter += 1;
                    data.counters[row.node as usize] = *counter;
                    balance += degree;
                } else {
                    data.exits.clear(row.node);
                    data.exits.set(row.node, &mut self.0.accumulator);
                    balance -= degree;
                }
            },
        );
        balance
    }

    /// On failure, the accumulator holds the finite values of the successors.
    #[inline(always)]
    fn try_label(&mut self, row: Row<'_>, exits: &Exits) -> bool {
        if self.0.try_evaluate(row) {
            return true;
        }
        let RowEvaluator {
            reader,
            view,
            accumulator,
        } = &mut self.0;
        let value = accumulator.peek();
        let blocks = |target| !view.is_known(target) && !exits.contains(target, value);
        let is_labelled = reader
            .find_next(row.node, &mut Default::default(), blocks)
            .is_none();
        if is_labelled {
            view.set_value(row.node, value);
            accumulator.clear();
        }
        is_labelled
    }
}
