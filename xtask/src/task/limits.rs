//! What a task guarantees about its inputs.

use std::fmt;

use anyhow::{Result, bail, ensure};

use super::options::TaskOptions;
use crate::bisect::find_first;
use crate::game::{Game, GraphConstraints, Toward};
use crate::generate::{Numbering, Pointing};
use crate::interval::Interval;
use crate::messages::format_count;
use crate::position::{GraphPosition, Position};
use crate::reference::sort_sinks_first;
use crate::sections::{Section, Sections};

/// Each case is solved in memory, where this many nodes or edges take several gigabytes.
const MAX_SIZE: u64 = 100_000_000;
const TOO_LARGE: &str = "a case is solved in memory, so it can have at most 100000000 nodes and \
                         as many edges: lower --nodes or --edges";

// The limits of the two original tasks.
const GRAPH_NODES: Interval = Interval::new(1, 1_000_000);
const GRAPH_EDGES: Interval = Interval::new(0, 1_000_000);
const TREE_NODES: Interval = Interval::new(2, 100_000);

/// Both bounds of each interval are reached by some input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limits {
    pub(crate) game: Game,
    pub(crate) nodes: Interval,
    pub(crate) edges: Interval,
    /// `1..1` if the file has no `counts` section.
    pub(crate) counts: Interval,
    pub(crate) constraints: GraphConstraints,
    pub(crate) allows_cycles: bool,
    /// `None` lets each case of a tree task choose.
    pub(crate) numbering: Option<Numbering>,
    pub(crate) sections: Sections,
    /// `None` unless the file is a tree with an `edges` section.
    pub(crate) pointing: Option<Pointing>,
    pub(crate) toward: Toward,
}

impl Limits {
    /// Fails if no input satisfies `options`. Prints a note for each bound that is out of reach.
    pub(crate) fn new(options: &TaskOptions) -> Result<Self> {
        let limits = Self::apply_defaults(options)?.tighten_bounds()?;
        ensure!(
            limits.nodes.max.max(limits.edges.max) <= MAX_SIZE,
            TOO_LARGE
        );
        for (name, given, used) in [
            ("nodes", options.nodes, limits.nodes),
            ("edges", options.edges, limits.edges),
        ] {
            if let Some(given) = given.filter(|&given| given != used) {
                eprintln!("note: the other limits narrow --{name} {given} to {used}");
            }
        }
        Ok(limits)
    }

    fn apply_defaults(options: &TaskOptions) -> Result<Self> {
        let (game, sections) = (
            options.game,
            Sections::resolve(options.game, options.sections)?,
        );
        let has_tree_edges = game == Game::Tree && sections.contains(Section::Edges);
        if options.allow_cycles && game == Game::Tree {
            bail!("--allow-cycles applies only to graphs");
        }
        if options.pointing.is_some() && !has_tree_edges {
            bail!("--pointing applies only to a tree whose --sections include `edges`");
        }
        let counts = match (options.counts, sections.contains(Section::Counts)) {
            (Some(_), false) => bail!("--counts needs `counts` in --sections {sections}"),
            (None, false) => Interval::new(1, 1),
            (counts, true) => counts.unwrap_or(game.default_counts()),
        };
        let default_numbering = match game {
            Game::Graph if options.allow_cycles => Some(Numbering::Random),
            Game::Graph => Some(Numbering::Natural),
            Game::Tree => None,
        };
        let (default_nodes, default_edges) = get_default_sizes(options);
        Ok(Self {
            game,
            nodes: options.nodes.unwrap_or(default_nodes),
            edges: options.edges.unwrap_or(default_edges),
            counts,
            constraints: options.constraints,
            allows_cycles: options.allow_cycles,
            numbering: options.numbering.or(default_numbering),
            sections,
            pointing: has_tree_edges.then(|| options.pointing.unwrap_or(Pointing::Mixed)),
            toward: game.resolve_toward(options.toward)?,
        })
    }

    /// Excludes the node and edge counts that no input can have.
    fn tighten_bounds(self) -> Result<Self> {
        let Self { nodes, edges, .. } = self;
        ensure!(
            nodes.max > 0,
            "--nodes {nodes} allows no input: every input has a node"
        );
        ensure!(nodes.min <= MAX_SIZE, TOO_LARGE);
        // Both bounds of the feasible edge counts are monotone in the node count.
        let candidates = nodes.min.max(1)..nodes.max.saturating_add(1);
        let start = find_first(candidates.clone(), |n| {
            self.get_feasible_edges(n).max >= edges.min
        });
        let end = find_first(candidates, |n| self.get_feasible_edges(n).min > edges.max);
        if start >= end {
            let (node_count, bound, edge_count) = match self.get_feasible_edges(nodes.max).max {
                max if max < edges.min => (nodes.max, "at most", max),
                _ => (
                    nodes.min,
                    "at least",
                    self.get_feasible_edges(nodes.min.max(1)).min,
                ),
            };
            bail!(
                "no input satisfies --nodes {nodes} --edges {edges}{}: with {}, it has {bound} {}",
                self.constraints,
                format_count(node_count, "node"),
                format_count(edge_count, "edge"),
            );
        }
        let nodes = Interval::new(start, end - 1);
        let edges = Interval::new(
            self.get_edge_range(nodes.min).min,
            self.get_edge_range(nodes.max).max,
        );
        Ok(Self {
            nodes,
            edges,
            ..self
        })
    }

    /// Returns the edge counts that `constraints` allow for a positive `node_count`.
    fn get_feasible_edges(&self, node_count: u64) -> Interval {
        let GraphConstraints { simple, connected } = self.constraints;
        let min = if connected { node_count - 1 } else { 0 };
        match self.game {
            Game::Tree => Interval::new(node_count - 1, node_count - 1),
            Game::Graph if simple || node_count == 1 => Interval::new(min, count_pairs(node_count)),
            Game::Graph => Interval::new(min, u64::MAX),
        }
    }

    /// Returns the edge counts that all limits allow for `node_count`, which must be in `nodes`.
    pub(super) fn get_edge_range(&self, node_count: u64) -> Interval {
        let Interval { min, max } = self.get_feasible_edges(node_count);
        Interval::new(min.max(self.edges.min), max.min(self.edges.max))
    }

    /// Returns true if `position`, which must be valid, is within the limits. The numbering is not
    /// checked.
    pub(crate) fn allows(&self, position: &Position) -> bool {
        self.nodes.contains(position.node_count())
            && self.edges.contains(position.edge_count())
            && position
                .counts()
                .iter()
                .all(|&count| self.counts.contains(count))
            && match position {
                Position::Graph(graph) => self.allows_graph(graph),
                Position::Tree(_) => true,
            }
    }

    fn allows_graph(&self, graph: &GraphPosition) -> bool {
        let GraphConstraints { simple, connected } = self.constraints;
        (!simple || graph.is_simple() && graph.edges.iter().all(|[from, to]| from != to))
            && (!connected || graph.is_connected())
            && (self.allows_cycles || sort_sinks_first(graph.counts.len(), &graph.edges).is_some())
    }
}

/// Returns the original task's node and edge limits, widened where they would narrow a given limit.
fn get_default_sizes(options: &TaskOptions) -> (Interval, Interval) {
    const ANY: Interval = Interval::new(0, u64::MAX);
    let (mut nodes, mut edges) = (GRAPH_NODES, GRAPH_EDGES);
    match (options.game, options.nodes, options.edges) {
        (Game::Tree, _, Some(_)) => return (ANY, ANY),
        (Game::Tree, _, None) => return (TREE_NODES, ANY),
        _ if !options.constraints.connected => {}
        (_, Some(given), _) => edges.max = edges.max.max(given.max.saturating_sub(1)),
        (_, None, Some(given)) => nodes.max = nodes.max.max(given.min.saturating_add(1)),
        (_, None, None) => {}
    }
    (nodes, edges)
}

/// Returns the edge count of a complete acyclic graph, saturating at 2^64 - 1.
pub(super) fn count_pairs(node_count: u64) -> u64 {
    let pair_count = u128::from(node_count) * u128::from(node_count - 1) / 2;
    pair_count.try_into().unwrap_or(u64::MAX)
}

/// Formats the options with which `grundy GAME check --strict` validates an input.
impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--nodes {}", self.nodes)?;
        if self.game == Game::Graph {
            write!(f, " --edges {}{}", self.edges, self.constraints)?;
            if self.allows_cycles || self.numbering != Some(Numbering::Natural) {
                write!(f, " --any-direction")?;
            }
        }
        if self.allows_cycles {
            write!(f, " --allow-cycles")?;
        }
        if self.sections.contains(Section::Counts) {
            write!(f, " --counts {}", self.counts)?;
        }
        if self.sections != Sections::default_for(self.game) {
            write!(f, " --sections {}", self.sections)?;
        }
        if self.toward == Toward::Root {
            write!(f, " --toward root")?;
        }
        Ok(())
    }
}
