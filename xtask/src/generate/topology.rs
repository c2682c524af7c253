//! The nodes and edges of each shape, before lines are reordered and nodes renumbered.

use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::graphs::{self, Chained, Distribution, Edge, EdgeList, RandomGraph, SelfLoop};
use super::kayles::Kayles;
use super::shape::Shape;
use super::spec::{InputSpec, MAX_NODES};
use super::trees::{ParentRule, Tree};
use crate::bisect::find_largest;
use crate::random::Rng;

pub(super) enum Topology {
    Graph {
        node_count: u64,
        edges: Box<dyn EdgeList>,
    },
    Tree(Tree),
    Sums(Kayles),
}

impl Topology {
    /// Builds any shape but a real game, without computing its edges. Only the shapes with a
    /// default degree use `edge_count`.
    pub(super) fn new(spec: &InputSpec, node_count: u64, edge_count: u64) -> Self {
        use Shape::*;
        let rng = Rng::new(spec.seed).fork("shape");
        let width_or = |default: u64| spec.width.unwrap_or(default);
        let new_tree = |rule| Self::Tree(self::Tree::new(rule, spec.leaves(), node_count));
        let new_random =
            |distribution| create_random_graph(spec, distribution, 1..node_count).build(edge_count);
        let new_uniform = |default| {
            new_random(Distribution::Uniform {
                max_distance: width_or(default),
            })
        };
        let new_band =
            |len: u64, width: u64| Box::new(graphs::Subtraction::new(len, 1..=width.min(len)));
        let top = node_count - 1;
        let edges: Box<dyn EdgeList> = match spec.shape {
            Random | Shuffled | Sorted | Dense | Sparse | Relabelled | Upward | UpwardSorted => {
                new_uniform(MAX_NODES)
            }
            Deep | DeepRelabelled => new_uniform(16),
            Skewed => new_random(Distribution::Skewed),
            Layers => new_random(Distribution::Layers {
                width: width_or(node_count.div_ceil(10)),
            }),
            Hubs => new_random(Distribution::Hubs {
                count: width_or(16).min(top),
                top,
            }),
            Repeated => new_random(Distribution::Repeated {
                copies: width_or(4),
            }),
            Chain => new_band(node_count, 1),
            Fan => Box::new(graphs::Fan { node_count }),
            Broom => Box::new(Chained(
                new_band(top.max(1), 1),
                Box::new(graphs::Fan { node_count }),
            )),
            Band => new_band(node_count, width_or(400)),
            Complete => new_band(node_count, node_count),
            Gaps => Box::new(graphs::Gaps::new(node_count)),
            Subtraction => Box::new(graphs::Subtraction::new(node_count, spec.moves.clone())),
            Wythoff => Box::new(graphs::Wythoff::new(node_count)),
            Cyclic | Digraph => Box::new(graphs::RandomReversals {
                edges: new_uniform(MAX_NODES),
                period: if spec.shape == Cyclic { 100 } else { 2 },
                rng: rng.fork("reversals"),
            }),
            BackEdges => Box::new(graphs::BackEdges {
                edges: new_uniform(MAX_NODES),
                min_node: node_count / 2,
                is_connected: spec.constraints.connected,
            }),
            Ring => Box::new(graphs::Rings {
                node_count,
                ring_len: node_count,
            }),
            Rings => Box::new(graphs::Rings {
                node_count,
                ring_len: width_or(4),
            }),
            Tree | TreeRelabelled => {
                return new_tree(ParentRule::Random {
                    max_distance: width_or(MAX_NODES),
                    rng,
                });
            }
            Path => return new_tree(ParentRule::Balanced { arity: 1 }),
            Star => return new_tree(ParentRule::Balanced { arity: node_count }),
            Caterpillar => return new_tree(ParentRule::Caterpillar { legs: width_or(2) }),
            Balanced => return new_tree(ParentRule::Balanced { arity: width_or(2) }),
            Kayles => return Self::Sums(self::Kayles { node_count }),
            Chomp | Nim | Cram | NodeKayles | Welter | WythoffHeaps | FibonacciNim
            | MockTurtles | Geography => {
                unreachable!("a real game is explored from its start position")
            }
        };
        Self::Graph { node_count, edges }
    }

    pub(super) fn from_edges(node_count: u64, edges: impl EdgeList + 'static) -> Self {
        let edges = Box::new(edges);
        Self::Graph { node_count, edges }
    }

    /// Builds a deterministic graph on as many of the lowest nodes as possible, and adds random
    /// edges from the other nodes to get as close to `edge_count` as the constraints allow.
    pub(super) fn padded(spec: &InputSpec, node_count: u64, edge_count: u64) -> Self {
        let distribution = Distribution::Uniform {
            max_distance: MAX_NODES,
        };
        let new_padding = |core_len| create_random_graph(spec, distribution, core_len..node_count);
        let core_len = find_largest(node_count, |core_len| {
            let missing = edge_count.checked_sub(Self::new(spec, core_len, 0).edge_count());
            missing.is_some_and(|missing| new_padding(core_len).get_edge_range().contains(missing))
        });
        let Self::Graph { edges: core, .. } = Self::new(spec, core_len, 0) else {
            unreachable!("only graphs accept both --nodes and --edges")
        };
        let padding = new_padding(core_len).build(edge_count - core.len());
        Self::from_edges(node_count, Chained(core, padding))
    }

    /// Guarantees the cycle or the repeated edge that defines some shapes, and that a small graph
    /// may lack. Fails if the graph has too few edges for it.
    pub(super) fn enforce_shape(self, spec: &InputSpec) -> Result<Self> {
        const NO_CYCLE: &str = "it cannot have a cycle";
        let Self::Graph {
            node_count,
            mut edges,
        } = self
        else {
            return Ok(self);
        };
        let is_connected = spec.constraints.connected;
        match spec.shape {
            Shape::Cyclic | Shape::Digraph | Shape::BackEdges => {
                edges = graphs::ensure_cycle(edges, is_connected).context(NO_CYCLE)?;
            }
            // Edge 0 closes the first ring, unless it is padding, which points to a lower node.
            Shape::Ring | Shape::Rings => {
                ensure!(edges.len() > 0 && edges.get(0).is_sorted(), NO_CYCLE)
            }
            Shape::Repeated if spec.width != Some(1) => {
                let spanning_edge_count = if is_connected { node_count - 1 } else { 0 };
                ensure!(
                    edges.len() >= spanning_edge_count + 2,
                    "it cannot repeat an edge"
                );
            }
            _ => {}
        }
        Ok(Self::Graph { node_count, edges })
    }

    /// Adds the nodes and edges of `--loop` to an acyclic graph. If it is a real game, `codes` gets
    /// an unused code for each new node.
    pub(super) fn add_self_loop(self, kind: SelfLoop, codes: &mut Vec<u64>) -> Result<Self> {
        let Self::Graph { node_count, edges } = self else {
            unreachable!("only graphs accept --loop")
        };
        ensure!(
            node_count + 2 <= MAX_NODES,
            "--loop needs --nodes of at most {}",
            MAX_NODES - 2
        );
        let (mut top, mut sink) = (node_count - 1, 0);
        if !codes.is_empty() {
            (top, sink) = (0, find_first_sink(node_count, &*edges));
            let unused = (0..).filter(|code| !codes.contains(code));
            let unused: Vec<_> = unused.take(kind.node_count() as usize).collect();
            codes.extend(unused);
        }
        let added = Box::new(kind.list_edges(node_count as u32, top as u32, sink as u32));
        Ok(Self::from_edges(
            node_count + kind.node_count(),
            Chained(edges, added),
        ))
    }

    pub(super) fn node_count(&self) -> u64 {
        match self {
            Self::Graph { node_count, .. } | Self::Sums(Kayles { node_count }) => *node_count,
            Self::Tree(tree) => tree.node_count,
        }
    }

    /// For a game of sums, the number of moves.
    pub(super) fn edge_count(&self) -> u64 {
        match self {
            Self::Graph { edges, .. } => edges.len(),
            Self::Tree(tree) => tree.node_count - 1,
            Self::Sums(kayles) => kayles.move_count(),
        }
    }

    /// Returns the edges at `indices`. Edge `i` of a tree leads from a parent to node `i + 1`.
    pub(super) fn get_edges(&self, indices: &[u64]) -> Vec<Edge> {
        match self {
            Self::Graph { edges, .. } => edges.get_batch(indices),
            Self::Tree(tree) => {
                let children: Vec<_> = indices.iter().map(|index| index + 1).collect();
                let parents = tree.get_parents(&children);
                parents.into_iter().zip(children).map(Edge::from).collect()
            }
            Self::Sums(_) => unreachable!("a game of sums has moves instead of edges"),
        }
    }
}

fn create_random_graph(
    spec: &InputSpec,
    distribution: Distribution,
    sources: Range<u64>,
) -> RandomGraph {
    RandomGraph {
        distribution,
        sources,
        constraints: spec.constraints,
        rng: Rng::new(spec.seed).fork("shape"),
    }
}

fn find_first_sink(node_count: u64, edges: &dyn EdgeList) -> u64 {
    let mut is_source = vec![false; node_count as usize];
    for index in 0..edges.len() {
        is_source[edges.get(index)[0] as usize] = true;
    }
    is_source.iter().take_while(|&&flag| flag).count() as u64
}
