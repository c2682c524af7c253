//! Topological levels, for any acyclic graph: the nodes of a level do not depend on each other.

use std::iter::{Copied, Rev};
use std::slice::Iter;

use grundy_csr::Rows;
use grundy_csr::traversal::{Stage, TopologicalLevels};
use grundy_runtime::tasks;

use super::evaluate::RowEvaluator;
use crate::fold::TableView;

/// Gives the nodes of `levels` their results. Any other node must have its own already.
pub(crate) fn fold<V: TableView>(rows: &Rows, levels: &TopologicalLevels, view: V) {
    let create_evaluator = || RowEvaluator::new(rows, view);
    for_each_task(levels, create_evaluator, RowEvaluator::evaluate_all);
}

/// Passes `work` the nodes of `levels`, each after its successors, with a state for each thread.
pub(crate) fn for_each_task<'l, S: Send>(
    levels: &'l TopologicalLevels,
    init: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, Copied<Rev<Iter<'l, u32>>>) + Sync,
) {
    let mut serial_state = init();
    for stage in levels.stages_from_sinks() {
        match stage {
            Stage::Serial(nodes) => work(&mut serial_state, nodes.iter().rev().copied()),
            Stage::Parallel {
                nodes,
                nodes_per_task,
            } => {
                tasks::fold(nodes.rchunks(nodes_per_task), &init, |state, nodes| {
                    work(state, nodes.iter().rev().copied());
                });
            }
        }
    }
}
