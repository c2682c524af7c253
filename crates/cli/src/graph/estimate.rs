//! Finds the memory that suffices for a graph, after a run has exceeded its limit.

use anyhow::Error;
use grundy_formats::GraphSize;
use grundy_values::estimate_memory;

use super::request::Request;
use crate::memory::MemoryLimit;
use crate::message::{explain_game_error, with_hint};
use crate::{fatal, input, threads};

/// The stones in a game's file, or the rows of `--from`, in a vector that doubles.
const POSITION_BYTES_PER_NODE: u64 = 16;
/// A stones or ends file takes an index of the labels, a total for each node, and a list of piles.
const AUXILIARY_FILE_BYTES_PER_NODE: u64 = 72;
/// The edge count that the size for a pipe allows for.
const ASSUMED_EDGES_PER_NODE: u64 = 100;

pub(super) fn explain_out_of_memory(request: &Request<'_>, limit: &MemoryLimit) -> Error {
    let Some(input) = input::reopen(request.origin()) else {
        return explain_for_pipe(request, limit);
    };
    fatal::take_peak_bytes();
    let measure = || GraphSize::measure(input, &request.hints);
    match limit.create_budget().run(measure) {
        Ok(Ok(size)) => {
            // The reader's buffers depend on the length of rows and on the window of a decoder.
            let thread_count = threads::count_threads(request.options.common.run.threads);
            let growth = 2 * thread_count.div_ceil(rayon::current_num_threads() as u64);
            let reader_bytes = growth * fatal::take_peak_bytes();
            let heap_bytes = estimate_heap(request, size.node_count, size.edge_count);
            let total_bytes = size.label_bytes.saturating_add(reader_bytes + heap_bytes);
            limit.explain_with_size("the graph", total_bytes)
        }
        Ok(Err(error)) => explain_game_error(request.origin(), &error, false),
        Err(_) => limit.explain("reading the file"),
    }
}

fn explain_for_pipe(request: &Request<'_>, limit: &MemoryLimit) -> Error {
    let Some(&node_count) = request.declared_node_count.get() else {
        let hint =
            "a pipe can be read only once; with a file, this error names a size that suffices";
        return with_hint(limit.explain("the graph"), Some(hint));
    };
    let edge_count = ASSUMED_EDGES_PER_NODE * u64::from(node_count);
    let heap_bytes = estimate_heap(request, node_count.into(), edge_count);
    let hint = format!("that size is for up to {edge_count} edges, since a pipe is read only once");
    with_hint(limit.explain_with_size("the graph", heap_bytes), Some(hint))
}

/// An upper bound on all memory but the reader's.
fn estimate_heap(request: &Request<'_>, node_count: u64, edge_count: u64) -> u64 {
    let bytes_per_node = match request.list_inputs().len() {
        1 => POSITION_BYTES_PER_NODE,
        _ => POSITION_BYTES_PER_NODE + AUXILIARY_FILE_BYTES_PER_NODE,
    };
    let thread_count = threads::count_threads(request.options.common.run.threads);
    estimate_memory(node_count, edge_count, request.options.allow_cycles)
        + node_count * bytes_per_node
        + thread_count * threads::BYTES_PER_THREAD
}
