//! Adjacency lists in CSR form.

pub(super) struct Adjacency {
    offsets: Vec<usize>,
    targets: Vec<u32>,
}

impl Adjacency {
    /// Groups `edges` by source with a counting sort.
    pub(super) fn new(node_count: usize, edges: impl Iterator<Item = [u32; 2]> + Clone) -> Self {
        let mut offsets = vec![0; node_count + 1];
        for [source, _] in edges.clone() {
            offsets[source as usize] += 1;
        }
        for node in 0..node_count {
            offsets[node + 1] += offsets[node];
        }
        // Filling each row backward leaves its offset at the start of the row.
        let mut targets = vec![0; offsets[node_count]];
        for [source, target] in edges {
            offsets[source as usize] -= 1;
            targets[offsets[source as usize]] = target;
        }
        Self { offsets, targets }
    }

    pub(super) fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    pub(super) fn neighbors(&self, node: usize) -> impl Iterator<Item = usize> {
        let row = &self.targets[self.offsets[node]..self.offsets[node + 1]];
        row.iter().map(|&target| target as usize)
    }
}
