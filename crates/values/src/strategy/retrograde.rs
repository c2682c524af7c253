//! Retrograde analysis, for graphs with cycles: back from the ends, one move at a time.
//!
//! A node is won as soon as one successor is lost, and lost once all are won. Taking the nodes by
//! remoteness makes the first the fastest win, and the last the slowest loss. What is never reached
//! is a draw.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use grundy_csr::storage::RowReader;
use grundy_csr::{Edge, Rows};
use grundy_runtime::cpu::{for_each_prefetched, prefetch};
use grundy_runtime::memory::{allocate_zeroed, reserve};
use grundy_runtime::tasks;

use super::scores::{Score, ScoreView};
use crate::Outcome;
use crate::drivers::evaluate::RowEvaluator;
use crate::fold::TableView;

/// A frontier of fewer nodes has too few edges to make batches of.
const MIN_BATCHED_FRONTIER: usize = 8;

/// Gives every node its score and best move, in O(nodes + edges). Sinks must have theirs.
pub(super) fn solve(rows: &Rows, view: ScoreView<'_>, nodes_per_task: usize) {
    let analysis = Analysis {
        view,
        undecided_counts: allocate_zeroed(rows.node_count() as usize),
    };
    let ends = tasks::fold(rows.split_nodes(), Vec::new, |ends, nodes| {
        nodes.for_each(|node| analysis.initialize_node(rows, node, ends));
    });
    analysis.propagate(rows, ends.concat(), nodes_per_task);

    tasks::for_each(rows.split_nodes(), |nodes| {
        nodes
            .filter(|&node| !view.is_known(node))
            .for_each(|node| view.set_score(node, Score::DRAW));
    });
    // The fold gives each node the score that it has already, and with it the best move.
    tasks::fold(
        rows.split_nodes(),
        || RowEvaluator::new(rows, view),
        |evaluator, nodes| evaluator.evaluate_all(nodes),
    );
}

struct Analysis<'s> {
    view: ScoreView<'s>,
    /// How many of each node's edges are not known to lead to a won node.
    undecided_counts: Vec<AtomicU64>,
}

impl Analysis<'_> {
    fn initialize_node(&self, rows: &Rows, node: u32, ends: &mut Vec<u32>) {
        let moves = rows.degree(node);
        if moves > 0 {
            self.undecided_counts[node as usize].store(moves, Relaxed);
            self.view.mark_unknown(node);
        } else if self.view.get_score(node) != Score::DRAW {
            reserve(ends, 1);
            ends.push(node);
        }
    }

    fn propagate(&self, rows: &Rows, mut frontier: Vec<u32>, nodes_per_task: usize) {
        let predecessors = rows.transpose(|_| true);
        let (mut reader, mut next) = (predecessors.reader(), Vec::new());
        while !frontier.is_empty() {
            grundy_runtime::budget::checkpoint();
            if frontier.len() <= nodes_per_task {
                next.clear();
                self.decide_predecessors(&mut reader, &frontier, &mut next);
                std::mem::swap(&mut frontier, &mut next);
            } else {
                let init = || (predecessors.reader(), Vec::new());
                let states = tasks::fold(
                    frontier.chunks(nodes_per_task),
                    init,
                    |(reader, next), nodes| {
                        self.decide_predecessors(reader, nodes, next);
                    },
                );
                frontier = states.into_iter().flat_map(|(_, next)| next).collect();
            }
        }
    }

    /// Appends the predecessors that `nodes` decide.
    fn decide_predecessors(
        &self,
        predecessors: &mut RowReader<'_>,
        nodes: &[u32],
        decided: &mut Vec<u32>,
    ) {
        let mut visit = |Edge {
                             source: node,
                             target: predecessor,
                         }| {
            let (score, open) = (
                self.view.get_score(node),
                &self.undecided_counts[predecessor as usize],
            );
            if !self.view.is_known(predecessor)
                && (score.outcome() == Outcome::Lose || open.fetch_sub(1, Relaxed) == 1)
                && self
                    .view
                    .set_score_if_unknown(predecessor, score.to_predecessor())
            {
                reserve(decided, 1);
                decided.push(predecessor);
            }
        };
        if nodes.len() < MIN_BATCHED_FRONTIER {
            for &node in nodes {
                predecessors.for_each_run(node, |run| {
                    run.iter()
                        .for_each(|&predecessor| visit((node, predecessor).into()))
                });
            }
            return;
        }
        let fetch = |edge: Edge| {
            self.view.prefetch(edge.source);
            self.view.prefetch(edge.target);
            prefetch(&self.undecided_counts, edge.target as usize);
        };
        predecessors.for_each_batch(nodes.iter().copied(), |edges| {
            for_each_prefetched(edges, fetch, &mut visit)
        });
    }
}
