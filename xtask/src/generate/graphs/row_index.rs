//! Maps an edge index to its source.

/// CSR offsets, with a lookup table that finds an edge's row in constant expected time.
pub(super) struct RowIndex {
    offsets: Vec<u64>,
    /// The source of every `1 << stride_bits`-th edge; about one entry per node.
    checkpoints: Vec<u32>,
    stride_bits: u32,
}

impl RowIndex {
    pub(super) fn new(node_count: u64, get_degree: impl Fn(u64) -> u64) -> Self {
        let mut offsets = vec![0];
        for node in 0..node_count {
            offsets.push(offsets[node as usize] + get_degree(node));
        }
        let stride_bits = (offsets[node_count as usize] / node_count.max(1))
            .max(1)
            .ilog2();
        let mut checkpoints = Vec::new();
        for (node, end) in (0..).zip(&offsets[1..]) {
            checkpoints.resize(end.div_ceil(1 << stride_bits) as usize, node);
        }
        Self {
            offsets,
            checkpoints,
            stride_bits,
        }
    }

    pub(super) fn edge_count(&self) -> u64 {
        self.offsets[self.offsets.len() - 1]
    }

    /// Returns the source of edge `index`, and the edge's rank within that row.
    pub(super) fn locate_edge(&self, index: u64) -> (u64, u64) {
        let mut node = self.checkpoints[(index >> self.stride_bits) as usize] as usize;
        while self.offsets[node + 1] <= index {
            node += 1;
        }
        (node as u64, index - self.offsets[node])
    }
}
