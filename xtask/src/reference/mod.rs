//! Simple single-threaded solvers that share no code with `grundy`, and so can check it.

mod acyclic;
mod adjacency;
mod cyclic;
mod parse;
mod strategy;
mod sums;
#[cfg(test)]
mod tests;
mod tree;

use anyhow::Result;

pub(crate) use self::acyclic::{solve_acyclic, sort_sinks_first};
pub(crate) use self::cyclic::{Value, count_removals, solve_graph};
pub(crate) use self::parse::parse_contest;
pub(crate) use self::strategy::{BestPlay, solve_strategy};
pub(crate) use self::sums::solve_sums;
pub(crate) use self::tree::{compute_liveness, compute_nim_sum, count_swaps, list_subtree};
use crate::position::{GraphPosition, Position};
use crate::sections::{Section, Sections};

/// Returns the number of winning removals or swaps. Fails on an invalid tree.
pub(crate) fn count_wins(position: &Position) -> Result<u64> {
    match position {
        Position::Graph(GraphPosition { counts, edges }) => {
            Ok(count_removals(&solve_graph(counts.len(), edges), counts))
        }
        Position::Tree(tree) => count_swaps(tree),
    }
}

/// Returns the default answer to a contest file: the result of [`count_wins`], or the table of
/// Grundy values for a graph without a `counts` section.
pub(crate) fn format_answer(position: &Position, sections: Sections) -> Result<String> {
    match position {
        Position::Graph(graph) if !sections.contains(Section::Counts) => {
            let rows = (1..).zip(solve_graph(graph.counts.len(), &graph.edges));
            Ok(rows
                .map(|(node, value)| format!("{node}\t{value}\n"))
                .collect())
        }
        _ => Ok(format!("{}\n", count_wins(position)?)),
    }
}
