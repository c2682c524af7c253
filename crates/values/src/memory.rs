//! Upper bounds on the memory that cannot spill.

use grundy_csr::storage::{MAX_UNSPILLED_DEGREE, WORKING_BYTES_PER_NODE};

/// What a graph with a cycle takes: two row indices, levels, watch lists, frontiers and exits.
pub(crate) const CYCLIC_BYTES_PER_NODE: u64 = 80;
/// An edge that stays in memory, with its sorted or transposed copy.
const UNSPILLED_EDGE_BYTES: u64 = 9;
/// The index of spilled edges takes a byte for this many of them.
const EDGES_PER_INDEX_BYTE: u64 = 8;

/// A memory limit in bytes that suffices for any call of this crate on a graph of this size, whatever
/// its shape and the method. Buffers of a few megabytes a thread come on top. Most graphs need less
/// than half of it.
pub fn estimate_memory(node_count: u64, edge_count: u64, allow_cycles: bool) -> u64 {
    let bytes_per_node = match allow_cycles {
        true => CYCLIC_BYTES_PER_NODE,
        false => WORKING_BYTES_PER_NODE,
    };
    let unspilled_bytes = edge_count.min(MAX_UNSPILLED_DEGREE * node_count) * UNSPILLED_EDGE_BYTES;
    node_count * bytes_per_node + unspilled_bytes + edge_count / EDGES_PER_INDEX_BYTE
}
