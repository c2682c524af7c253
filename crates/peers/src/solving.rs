//! A graph in memory to its Grundy values.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow};
use grundy_values::{Csr, Method, Values, solve};
use petgraph::algo::toposort;
use petgraph::graph::DiGraph;

use crate::loading::load_mapped;
use crate::timing::{Candidate, measure, run_benchmark};

pub(crate) fn compare(path: &Path, round_count: usize) -> Result<()> {
    let csr = &load_mapped(path)?.csr;
    let graph = to_petgraph(csr);
    let candidates = [
        Candidate {
            name: "petgraph toposort and a mex loop",
            run: &|| measure(|| solve_by_toposort(&graph)),
        },
        Candidate {
            name: "solve(&csr, Method::Auto)",
            run: &|| measure(|| Ok(solve(csr, Method::Auto)?.into_values())).map(unpack_values),
        },
    ];
    run_benchmark("Graph to values", round_count, &candidates)
}

/// Adds the edges source by source, which keeps each of petgraph's lists of out-edges contiguous.
fn to_petgraph(csr: &Csr<'_>) -> DiGraph<(), ()> {
    let mut graph = DiGraph::with_capacity(csr.node_count() as usize, csr.targets().len());
    for _ in 0..csr.node_count() {
        graph.add_node(());
    }
    for node in 0..csr.node_count() {
        graph.extend_with_edges(csr.successors(node).iter().map(|&target| (node, target)));
    }
    graph
}

fn solve_by_toposort(graph: &DiGraph<(), ()>) -> Result<Vec<u32>> {
    let order = toposort(graph, None).map_err(|_| anyhow!("the graph has a cycle"))?;
    let mut values = vec![0_u32; order.len()];
    // Marking a value with the node that saw it spares clearing the marks.
    let mut seen_by = vec![None; order.len() + 1];
    for node in order.into_iter().rev() {
        for successor in graph.neighbors(node) {
            seen_by[values[successor.index()] as usize] = Some(node);
        }
        let mex = seen_by.iter().take_while(|&&by| by == Some(node)).count();
        values[node.index()] = mex as u32;
    }
    Ok(values)
}

pub(crate) fn unpack_values((time, values): (Duration, Values)) -> (Duration, Vec<u32>) {
    (time, values.iter().map(|value| value.0 as u32).collect())
}
