//! The steps of every loop whose length depends on the shape, and their growth with the nodes.

use std::cell::Cell;

use crate::{Toward, Tree};

thread_local! {
    static STEP_COUNT: Cell<usize> = const { Cell::new(0) };
}

pub(crate) fn record_steps(count: usize) {
    STEP_COUNT.set(STEP_COUNT.get() + count);
}

/// Runs `work` on one thread.
fn count_steps(work: impl FnOnce() + Send) -> usize {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    pool.unwrap().install(|| {
        work();
        STEP_COUNT.get()
    })
}

/// The parent of a child, given the number of nodes.
type Shape = fn(u32, u32) -> u32;

const SHAPES: [(&str, Shape); 6] = [
    ("path", |child, _| child - 1),
    ("star", |_, _| 0),
    ("binary", |child, _| (child - 1) / 2),
    ("caterpillar", |child, _| (child - 1) / 2 * 2),
    ("broom", |child, len| (child - 1).min(len / 2)),
    ("spider", |child, len| child.saturating_sub(len.isqrt())),
];

/// A tree's construction, a question or an error, given parents whose root is node 0.
type Job = fn(Vec<u32>);

const JOBS: [(&str, Job); 5] = [
    ("height", |parents| {
        _ = Tree::from_parents(parents, Toward::Root).unwrap().height()
    }),
    ("undirected edges", |parents| {
        _ = build_from_edges(&parents, &[]).unwrap()
    }),
    ("cycle of edges", |parents| {
        let last = parents.len() as u32 - 1;
        build_from_edges(&parents, &[(1, last)]).unwrap_err();
    }),
    ("missing edge", |mut parents| {
        let middle = parents.len() / 2;
        parents[middle] = middle as u32;
        build_from_edges(&parents, &[]).unwrap_err();
    }),
    ("cycle of parents", |mut parents| {
        parents[0] = parents.len() as u32 - 1;
        Tree::from_parents(&parents, Toward::Root).unwrap_err();
        let child = parents.iter().position(|&parent| parent == 0).unwrap();
        (parents[0], parents[child]) = (0, parents[0]);
        _ = Tree::from_parents(&parents, Toward::Root);
    }),
];

fn build_from_edges(parents: &[u32], extra: &[(u32, u32)]) -> Result<Tree, crate::Error> {
    let edges = (0..).zip(parents.iter().copied());
    let mix = |(child, parent)| {
        if child % 3 == 0 {
            (child, parent)
        } else {
            (parent, child)
        }
    };
    let edges = Vec::from_iter(edges.map(mix).chain(extra.iter().copied()));
    Tree::from_edges(parents.len() as u32, &edges, Some(0), Toward::Root)
}

#[test]
fn steps_grow_linearly_on_every_shape_and_numbering() {
    // Both are prime, so every stride permutes the nodes.
    const NODE_COUNTS: [u32; 2] = [1009, 8009];
    const MAX_STEPS_PER_NODE: usize = 24;
    for ((shape, get_parent), (job, run)) in
        SHAPES.iter().flat_map(|shape| JOBS.map(|job| (shape, job)))
    {
        for len in NODE_COUNTS {
            for stride in [1, len - 1, 617] {
                let mut parents = vec![0; len as usize];
                for child in 1..len {
                    parents[(child * stride % len) as usize] =
                        get_parent(child, len) * stride % len;
                }
                let steps_per_node = count_steps(|| run(parents)) / len as usize;
                assert!(
                    steps_per_node <= MAX_STEPS_PER_NODE,
                    "{job} on a {shape} of {len} nodes in strides of {stride}: {steps_per_node}"
                );
            }
        }
    }
}
