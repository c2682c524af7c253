//! A sink that keeps edges in the order of their file.

use grundy_csr::feed::OrderedSink;
use grundy_csr::{Edge, EdgeSource};
use grundy_formats::{Error, Graph, Hints, Input, Label, Labels};

/// All that a table holds.
#[derive(Debug, PartialEq)]
pub struct List {
    pub labels: Labels<'static>,
    pub edges: Vec<Edge>,
}

impl List {
    pub fn read(input: Input<'_>, hints: &Hints) -> Result<Self, Error> {
        let graph: Graph = Graph::open(input, hints)?;
        Ok(Self {
            edges: gather(graph.edges)?,
            labels: graph.labels.into_inner().unwrap(),
        })
    }

    /// The labels of each edge's source and target, in one sequence.
    pub fn ends(&self) -> impl Iterator<Item = Label<'_>> {
        let nodes = self
            .edges
            .iter()
            .flat_map(|edge| [edge.source, edge.target]);
        nodes.map(|node| self.labels.get(node))
    }
}

/// The edges of `source`, which must lie among its nodes. No memory is spent on those.
pub fn gather<S: EdgeSource>(mut source: S) -> Result<Vec<Edge>, S::Error> {
    let mut edges = Vec::new();
    source.feed(&OrderedSink::new(|batch: &[Edge]| {
        // Lets the other thread run ahead, even on a single core.
        std::thread::yield_now();
        edges.extend_from_slice(batch);
        Ok(())
    }))?;
    let renumbering = source.renumbering();
    let node_count = renumbering.node_count(source.node_count());
    for edge in &mut edges {
        let mut ends = [edge.source, edge.target];
        renumbering.apply(&mut ends);
        assert!(ends.iter().all(|&node| node < node_count), "{edge:?}");
        *edge = (ends[0], ends[1]).into();
    }
    Ok(edges)
}
