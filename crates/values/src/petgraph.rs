//! Values of `petgraph` graphs.

use petgraph::Directed;
use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, NodeIndexable};

use crate::{EdgeSlice, Error, Method, Values, solve};

impl Values {
    /// The values of a directed `petgraph` graph, by node index. Copies the edges, then takes as
    /// long as [`solve`].
    ///
    /// ```
    #[doc = include_str!("../examples/petgraph.rs")]
    /// ```
    ///
    /// # Errors
    /// If the graph has a cycle.
    ///
    /// # Panics
    /// If its node indices do not fit a `u32`.
    pub fn from_petgraph<G>(graph: G) -> Result<Self, Error>
    where
        G: IntoEdgeReferences + NodeIndexable + GraphProp<EdgeType = Directed>,
    {
        let node_count = graph
            .node_bound()
            .try_into()
            .expect("node indices must fit a u32");
        let index = |node| graph.to_index(node) as u32;
        let edges: Vec<_> = graph
            .edge_references()
            .map(|edge| (index(edge.source()), index(edge.target())))
            .collect();
        Ok(solve(EdgeSlice::new(node_count, &edges)?, Method::Auto)?.into_values())
    }
}
