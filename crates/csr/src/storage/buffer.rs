//! Edges kept as plain pairs.

use std::cell::RefCell;

use grundy_runtime::memory::Slab;
use grundy_runtime::tasks;
use thread_local::ThreadLocal;

use crate::{Edge, EdgeSource, TASK_EDGES};

/// The edges of a graph in no order, at 8 bytes each, for work that has no use for rows.
#[derive(Debug)]
pub struct EdgeBuffer {
    node_count: u32,
    slabs: Vec<Slab<[u32; 2]>>,
}

impl EdgeBuffer {
    /// Reads `source` once, in O(nodes + edges).
    ///
    /// # Errors
    /// If the source fails.
    pub fn build<S: EdgeSource>(mut source: S) -> Result<Self, S::Error> {
        let slabs = ThreadLocal::<RefCell<_>>::new();
        source.feed(&|edges: &[Edge]| {
            append(&mut slabs.get_or_default().borrow_mut(), edges);
            Ok(())
        })?;
        let mut slabs = Vec::from_iter(slabs.into_iter().flat_map(RefCell::into_inner));
        let renumbering = source.renumbering();
        for slab in &mut slabs {
            let ids = slab.as_mut_slice().as_flattened_mut();
            tasks::for_each(ids.chunks_mut(TASK_EDGES), |ids| renumbering.apply(ids));
        }
        let node_count = renumbering.node_count(source.node_count());
        Ok(Self { node_count, slabs })
    }

    /// The number of nodes.
    pub fn node_count(&self) -> u32 {
        self.node_count
    }

    /// The source and the target of every edge, in a few slices.
    pub fn batches(&self) -> impl Iterator<Item = &[[u32; 2]]> {
        self.slabs.iter().map(Slab::as_slice)
    }
}

fn append(slabs: &mut Vec<Slab<[u32; 2]>>, edges: &[Edge]) {
    let slab = match slabs.last_mut() {
        Some(slab) if slab.spare_capacity() >= edges.len() => slab,
        full_slab => {
            let capacity = full_slab.map_or(0, |slab| slab.next_capacity());
            slabs.push_mut(Slab::with_capacity(capacity.max(edges.len())))
        }
    };
    slab.append(edges.len())[..edges.len()].copy_from_slice(bytemuck::cast_slice(edges));
}
