//! Resolves `--size`, `--nodes`, `--edges`, `--degree` and `--start` to a topology of one size.

use std::cmp::Ordering;

use anyhow::{Context, Result, ensure};

use super::ordering::Order;
use super::real::{GameGraph, RealGame, Start};
use super::spec::{InputSpec, MAX_EDGES, MAX_NODES};
use super::topology::Topology;
use crate::bisect::{find_first, find_largest};
use crate::messages::format_count;

/// Enough to estimate the mean line length to well under one percent.
const SAMPLE_COUNT: u64 = 1024;

/// A real game is held in memory, where these limits take about ten gigabytes.
const MAX_STATES: u64 = 50_000_000;
const MAX_MOVES: u64 = 1_000_000_000;

/// Also returns the state code of each node of a real game.
pub(super) fn build_topology(spec: &InputSpec) -> Result<(Topology, Vec<u64>)> {
    if let Some(game) = spec.shape.real_game() {
        let GameGraph { codes, edges } = explore_game(spec, game)?;
        return Ok((Topology::from_edges(codes.len() as u64, edges), codes));
    }
    let topology = build_with_nodes(spec, choose_node_count(spec));
    let edge_count = topology.edge_count();
    let nodes = format_count(topology.node_count(), "node");
    let subject = format!("`{}{}` with {nodes}", spec.shape, spec.constraints);
    let edges = format_count(edge_count, "edge");
    if let Some(requested) = spec.edges {
        let is_upper_bound = spec.nodes.is_none() && spec.degree().is_none();
        ensure!(
            edge_count <= requested,
            "{subject} has at least {edges}, but --edges is {requested}"
        );
        ensure!(
            edge_count == requested || is_upper_bound,
            "{subject} has at most {edges}, but --edges is {requested}"
        );
    }
    let topology = topology.enforce_shape(spec);
    let topology = topology.with_context(|| format!("{subject} and {edges} is too small"))?;
    Ok((topology, Vec::new()))
}

fn choose_node_count(spec: &InputSpec) -> u64 {
    let count_edges = |node_count| build_with_nodes(spec, node_count).edge_count();
    match (spec.nodes, spec.edges, spec.degree()) {
        (Some(node_count), ..) => node_count,
        // As close to `degree` as `--simple` and `--connected` allow.
        (None, Some(edge_count), Some(degree)) => {
            let estimate = ((edge_count as f64 / degree) as u64).clamp(2, MAX_NODES);
            match count_edges(estimate).cmp(&edge_count) {
                Ordering::Less => find_first(estimate..MAX_NODES, |nodes| {
                    count_edges(nodes) >= edge_count
                }),
                Ordering::Equal => estimate,
                Ordering::Greater => edge_count + 1,
            }
        }
        (None, Some(edge_count), None) => {
            find_largest(MAX_NODES, |nodes| count_edges(nodes) <= edge_count)
        }
        (None, None, _) => {
            let max_bytes = spec.size.unwrap_or_default().as_u64() as f64;
            find_largest(MAX_NODES, |nodes| estimate_bytes(spec, nodes) <= max_bytes)
        }
    }
}

fn build_with_nodes(spec: &InputSpec, node_count: u64) -> Topology {
    match (spec.degree(), spec.edges) {
        (None, Some(edge_count)) if spec.nodes.is_some() => {
            Topology::padded(spec, node_count, edge_count)
        }
        (_, Some(edge_count)) => Topology::new(spec, node_count, edge_count),
        (degree, None) => {
            let edge_count = (node_count as f64 * degree.unwrap_or(0.0)) as u64;
            Topology::new(spec, node_count, edge_count.min(MAX_EDGES))
        }
    }
}

/// Explores `game` from `--start`, or else from the largest standard start within the size limits.
fn explore_game(spec: &InputSpec, game: RealGame) -> Result<GameGraph> {
    let count_width = get_text_width(spec.create_counts().range.max);
    let is_within_limits = |node_count: u64, edge_count: u64| {
        let bytes = node_count * count_width + 2 * edge_count * get_text_width(node_count / 2);
        node_count <= spec.nodes.unwrap_or(u64::MAX).min(MAX_STATES)
            && edge_count <= spec.edges.unwrap_or(u64::MAX).min(MAX_MOVES)
            && spec.size.is_none_or(|size| bytes <= size.as_u64())
    };
    let explore = |start: &Start, order| {
        let mut rules = (game.create_rules)(start)?;
        if spec.constraints.simple {
            rules = rules.dedup_moves();
        }
        let graph = GameGraph::explore(&rules, order, is_within_limits);
        graph.with_context(|| match spec.start {
            Some(_) => format!("this game has over {MAX_STATES} states or {MAX_MOVES} moves"),
            None => format!(
                "the smallest `{}` exceeds --size, --nodes or --edges",
                spec.shape
            ),
        })
    };
    if let Some(start) = &spec.start {
        return explore(start, spec.order());
    }
    let get_start = |step| (game.get_start)(step as u16);
    let step = find_largest(RealGame::MAX_STEP, |step| {
        explore(&get_start(step), Order::Queue).is_ok()
    });
    explore(&get_start(step), spec.order())
}

/// Estimates the size of the default contest file, or of the sums file. It ignores the numbering
/// and the format, so that those cannot change the graph.
fn estimate_bytes(spec: &InputSpec, node_count: u64) -> f64 {
    let topology = build_with_nodes(spec, node_count);
    let get_width = |node: u64| get_text_width(node + 1);
    let edge_bytes = estimate_sum(topology.edge_count(), |index| match &topology {
        Topology::Graph { edges, .. } => edges.get(index).into_iter().map(get_width).sum(),
        Topology::Tree(tree) => get_width(tree.rule.get_parent(index + 1)),
        Topology::Sums(kayles) => {
            let sum = kayles.get_move(index);
            sum.parts()
                .chain([sum.node])
                .map(|node| get_width(node.into()))
                .sum()
        }
    });
    if let Topology::Sums(_) = topology {
        return edge_bytes;
    }
    let counts = spec.create_counts();
    edge_bytes + estimate_sum(node_count, |node| get_text_width(counts.get(node)))
}

fn estimate_sum(len: u64, get_term: impl Fn(u64) -> u64) -> f64 {
    let sample_count = SAMPLE_COUNT.min(len);
    let samples = (0..sample_count).map(|index| get_term(index * len / sample_count));
    samples.sum::<u64>() as f64 * len as f64 / sample_count.max(1) as f64
}

/// Returns the length in bytes of `number` and its separator.
fn get_text_width(number: u64) -> u64 {
    u64::from(number.max(1).ilog10()) + 2
}
