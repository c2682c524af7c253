//! The interface of every graph family.

/// A source and a target.
pub(crate) type Edge = [u64; 2];

/// A list of edges with random access.
pub(crate) trait EdgeList: Send + Sync {
    fn len(&self) -> u64;

    /// `index` must be below [`len`](Self::len).
    fn get(&self, index: u64) -> Edge;

    /// Amortizes the dynamic call, and lets the arithmetic of several edges overlap.
    fn get_batch(&self, indices: &[u64]) -> Vec<Edge> {
        indices.iter().map(|&index| self.get(index)).collect()
    }
}

impl EdgeList for Vec<[u32; 2]> {
    fn len(&self) -> u64 {
        Vec::len(self) as u64
    }

    fn get(&self, index: u64) -> Edge {
        self[index as usize].map(u64::from)
    }
}

/// The concatenation of two lists.
pub(crate) struct Chained(pub(crate) Box<dyn EdgeList>, pub(crate) Box<dyn EdgeList>);

impl EdgeList for Chained {
    fn len(&self) -> u64 {
        self.0.len() + self.1.len()
    }

    fn get(&self, index: u64) -> Edge {
        match index.checked_sub(self.0.len()) {
            None => self.0.get(index),
            Some(index) => self.1.get(index),
        }
    }
}
