//! A generated input, any range of which is computed on demand.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use fixedbitset::FixedBitSet;

use super::blocks::split_blocks;
use super::counts::Counts;
use super::format::Formatter;
use super::graphs::Edge;
use super::kayles::Kayles;
use super::ordering::{Bijection, Pointing};
use super::plant::{plant_on_graph, plant_on_tree};
use super::spec::InputSpec;
use super::topology::Topology;
use super::trees::Tree;
use super::{sizing, validate};
use crate::game::{Game, Toward};
use crate::position::{GraphPosition, Position, SumMove, TreePosition};
use crate::random::Rng;
use crate::reference::{self, Value};
use crate::sections::Section;

/// The methods take and return the file's line indices and node numbers, both counted from 0.
pub(crate) struct Input {
    pub(crate) spec: InputSpec,
    pub(super) topology: Topology,
    pub(super) counts: Counts,
    pub(super) formatter: Formatter,
    /// Maps a line of the file to an edge index in `topology`.
    line_order: Bijection,
    /// Maps a node of `topology` to its number in the file.
    numbering: Bijection,
}

impl Input {
    /// Fails if the options conflict, or if no input of that size has the shape's properties.
    pub(crate) fn new(spec: InputSpec) -> Result<Self> {
        validate::check_options(&spec)?;
        let (mut topology, mut codes) = sizing::build_topology(&spec)?;
        if let Some(kind) = spec.self_loop {
            topology = topology.add_self_loop(kind, &mut codes)?;
        }
        let (node_count, is_tree) = (topology.node_count(), spec.shape.game() == Game::Tree);
        ensure!(
            node_count > 1 || !is_tree || !spec.format().is_edge_list(),
            "an edge list cannot represent a tree of one node"
        );
        let rng = Rng::new(spec.seed);
        // A tree's root keeps its number.
        let renumbered = u64::from(is_tree)..node_count;
        let numbering = Bijection::for_nodes(spec.numbering(), renumbered, rng.fork("labels"));
        let old_nodes = numbering.list_preimages(0..codes.len() as u64);
        let codes = old_nodes.iter().map(|&node| codes[node as usize]).collect();
        let mut input = Self {
            counts: spec.create_counts(),
            formatter: Formatter {
                format: spec.format(),
                crlf: spec.crlf,
                codes,
            },
            line_order: Bijection::for_lines(
                spec.order(),
                topology.edge_count(),
                rng.fork("lines"),
            ),
            numbering,
            topology,
            spec,
        };
        if let Some(plant) = input.spec.plant {
            let rng = rng.fork("plant");
            match &input.topology {
                Topology::Tree(tree) => {
                    plant_on_tree(plant, &input.compute_liveness(tree), &mut input.counts, rng)?;
                }
                _ => plant_on_graph(plant, &input.solve_values(), &mut input.counts, rng)?,
            }
        }
        Ok(input)
    }

    /// Takes the arguments of `gen`, separated by whitespace.
    pub(crate) fn from_args(args: &str) -> Result<Self> {
        Self::new(InputSpec::from_args(args)?)
    }

    pub(super) fn node_count(&self) -> u64 {
        self.topology.node_count()
    }

    pub(super) fn edge_count(&self) -> u64 {
        self.topology.edge_count()
    }

    /// Returns the edges on `lines` of a graph or a tree.
    pub(super) fn get_edges(&self, lines: Range<u64>) -> Vec<Edge> {
        let mut edges = self.topology.get_edges(&self.line_order.list_images(lines));
        self.numbering.apply(edges.as_flattened_mut());
        match self.spec.pointing {
            None | Some(Pointing::Down) => {}
            Some(Pointing::Up) => edges.iter_mut().for_each(|edge| edge.reverse()),
            Some(Pointing::Mixed) => {
                let rng = Rng::new(self.spec.seed).fork("pointing");
                for edge in &mut edges {
                    // Indexing avoids an unpredictable branch.
                    let first = rng.sample_below(edge[1], 2) as usize;
                    *edge = [edge[first], edge[1 - first]];
                }
            }
        }
        edges
    }

    pub(crate) fn iter_edges(&self) -> impl Iterator<Item = Edge> {
        split_blocks(0..self.edge_count()).flat_map(|lines| self.get_edges(lines))
    }

    fn collect_edges(&self) -> Vec<[u32; 2]> {
        self.iter_edges()
            .map(|edge| edge.map(|node| node as u32))
            .collect()
    }

    /// Returns the parents of `children`, which must not include the root.
    pub(super) fn get_parents(&self, tree: &Tree, children: Range<u64>) -> Vec<u64> {
        let mut parents = tree.get_parents(&self.numbering.list_preimages(children));
        self.numbering.apply(&mut parents);
        parents
    }

    pub(super) fn get_moves(
        &self,
        kayles: Kayles,
        lines: Range<u64>,
    ) -> impl Iterator<Item = SumMove> {
        let renumber = |node: u32| {
            let mut nodes = [node.into()];
            self.numbering.apply(&mut nodes);
            nodes[0] as u32
        };
        let get_move = move |index| {
            let SumMove { node, parts } = kayles.get_move(index);
            SumMove {
                node: renumber(node),
                parts: parts.map(|part| part.map(renumber)),
            }
        };
        self.line_order.list_images(lines).into_iter().map(get_move)
    }

    /// Returns whether each node's count is a term of the nim-sum.
    fn compute_liveness(&self, tree: &Tree) -> Vec<bool> {
        // Toward the root, the live nodes are those at odd depths.
        let is_inverted = self.spec.toward == Some(Toward::Root) && tree.is_live(0);
        let blocks = split_blocks(0..self.node_count());
        let nodes = blocks.flat_map(|nodes| self.numbering.list_preimages(nodes));
        nodes
            .map(|node| tree.is_live(node) != is_inverted)
            .collect()
    }

    /// Runs the reference solver on a graph or a game of sums.
    pub(super) fn solve_values(&self) -> Vec<Value> {
        let node_count = self.node_count() as usize;
        let Topology::Sums(kayles) = self.topology else {
            return reference::solve_graph(node_count, &self.collect_edges());
        };
        let blocks = split_blocks(0..self.edge_count());
        let moves: Vec<_> = blocks
            .flat_map(|lines| self.get_moves(kayles, lines))
            .collect();
        let values = reference::solve_sums(node_count, &moves).expect("Kayles is acyclic");
        values.into_iter().map(Value::Finite).collect()
    }

    /// Returns the set of nodes that occur in the file.
    pub(super) fn find_written_nodes(&self) -> FixedBitSet {
        let mut nodes = FixedBitSet::with_capacity(self.node_count() as usize);
        if self.formatter.format.is_edge_list() {
            nodes.extend(self.iter_edges().flatten().map(|node| node as usize));
        } else {
            nodes.insert_range(..);
        }
        nodes
    }

    /// Collects the input in memory. Fails for a game of sums.
    pub(crate) fn to_position(&self) -> Result<Position> {
        let counts = (0..self.node_count())
            .map(|node| self.counts.get(node))
            .collect();
        match &self.topology {
            Topology::Graph { .. } => {
                let edges = self.collect_edges();
                Ok(Position::Graph(GraphPosition { counts, edges }))
            }
            Topology::Tree(tree) => {
                let mut parents = vec![0];
                for children in split_blocks(1..self.node_count()) {
                    parents.extend(
                        self.get_parents(tree, children)
                            .iter()
                            .map(|&node| node as u32),
                    );
                }
                let has_edges = self.spec.sections().contains(Section::Edges);
                let edges = if has_edges {
                    self.collect_edges()
                } else {
                    Vec::new()
                };
                let toward = self.spec.toward.unwrap_or_default();
                Ok(Position::Tree(TreePosition {
                    counts,
                    parents,
                    edges,
                    toward,
                }))
            }
            Topology::Sums(_) => bail!("a game of sums has no contest file"),
        }
    }
}
