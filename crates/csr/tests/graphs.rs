//! Storage, levels and cycles against plain adjacency lists.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeSet;

use grundy_csr::feed::{EdgeSink, NO_NODE, RankedSet, Renumbering};
use grundy_csr::storage::{EdgeDirection, SourceBlocks};
use grundy_csr::traversal::{Stage, TopologicalLevels};
use grundy_csr::{Csr, Dag, Edge, EdgeSlice, EdgeSource, InvalidCsr, MAX_NODES, Rows};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type Graph = (u32, Vec<(u32, u32)>);

fn any_graph() -> impl Strategy<Value = Graph> {
    (1..40_u32).prop_flat_map(|nodes| {
        (
            Just(nodes),
            vec((0..nodes, 0..nodes), 0..nodes as usize * 2),
        )
    })
}

/// Any numbering, with one edge repeated often enough to overflow a byte.
fn acyclic_graph() -> impl Strategy<Value = Graph> {
    any_graph().prop_flat_map(|(nodes, pairs)| {
        let labels = Just((0..nodes).collect::<Vec<_>>()).prop_shuffle();
        (
            labels,
            prop::sample::select(&[0, 126, 127, 128, 254, 255, 256, 511]),
        )
            .prop_map(move |(labels, repeats)| {
                let pairs = pairs.iter().filter(|(a, b)| a != b);
                let mut edges: Vec<_> = pairs
                    .map(|&(a, b)| (labels[a.max(b) as usize], labels[a.min(b) as usize]))
                    .collect();
                edges.extend(
                    edges
                        .first()
                        .copied()
                        .into_iter()
                        .flat_map(|edge| vec![edge; repeats]),
                );
                (nodes, edges)
            })
    })
}

/// Batches of a few edges are scattered, unless they happen to share a source.
fn build_rows((nodes, edges): &Graph, batch_size: usize) -> Rows {
    Rows::build(
        EdgeSlice::new(*nodes, edges)
            .unwrap()
            .with_batch_size(batch_size),
    )
    .unwrap()
}

fn build_csr(graph: &Graph, batch_size: usize) -> Csr<'static> {
    Csr::build(build_rows(graph, batch_size)).unwrap()
}

fn sort_edges(edges: impl IntoIterator<Item = impl Into<Edge>>) -> Vec<Edge> {
    let mut edges: Vec<_> = edges.into_iter().map(Into::into).collect();
    edges.sort_unstable();
    edges
}

/// A source that knows nothing of its nodes until it has been read, as an edge list does.
struct LateNodeCount<'g> {
    edges: EdgeSlice<'g, (u32, u32)>,
    renumbering: Renumbering<'g>,
    is_read: bool,
}

impl EdgeSource for LateNodeCount<'_> {
    type Error = !;

    fn node_count(&self) -> u32 {
        self.edges.node_count() * u32::from(self.is_read)
    }

    fn can_replay(&self) -> bool {
        false
    }

    fn feed(&mut self, sink: &dyn EdgeSink) -> Result<(), Self::Error> {
        self.is_read = true;
        self.edges.feed(sink)
    }

    fn renumbering(&self) -> Renumbering<'_> {
        self.renumbering.as_borrowed()
    }
}

/// Runs of edges with one source, some of them long, between nodes that grow in number.
fn any_runs() -> impl Strategy<Value = Graph> {
    let run = (
        any::<u32>(),
        any::<u32>(),
        prop_oneof![30 => 1..3_u32, 30 => 1..30_u32, 1 => 16_380..16_390_u32],
    );
    vec(run, 0..18).prop_map(|runs| {
        let edges = (3..).zip(runs).flat_map(|(bits, (source, target, len))| {
            (0..len).map(move |index| {
                (
                    source % (1 << (bits / 3 * 2)),
                    target.wrapping_add(index) % (1 << bits.min(14)),
                )
            })
        });
        (1 << 14, edges.collect())
    })
}

/// The longest path to each node, by relaxing every edge often enough; `None` if it has no end.
fn compute_depths((nodes, edges): &Graph) -> Option<Vec<u32>> {
    let mut depths = vec![0; *nodes as usize];
    for &(source, target) in (0..=*nodes).flat_map(|_| edges) {
        depths[target as usize] = depths[target as usize].max(depths[source as usize] + 1);
    }
    depths.iter().all(|depth| depth < nodes).then_some(depths)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn rows_hold_exactly_the_edges(graph in prop_oneof![3 => any_graph(), 1 => any_runs()], batch_bits in 2..18_u32) {
        let mut csr = build_csr(&graph, 1_usize << batch_bits);
        let mut copy = Csr::build(&csr.transpose().transpose()).unwrap();
        csr.sort_rows();
        copy.sort_rows();
        prop_assert_eq!(Vec::from_iter(csr.edges()), sort_edges(graph.1.clone()));
        prop_assert_eq!(&copy, &csr);
        prop_assert_eq!(&Csr::from_parts(csr.offsets(), csr.targets()).unwrap(), &csr);

        let stored = build_rows(&graph, 1_usize << batch_bits);
        prop_assert_eq!(sort_edges(Csr::build(&stored).unwrap().edges()), sort_edges(graph.1.clone()));
        let count = |order| graph.1.iter().filter(|(source, target)| target.cmp(source) == order).count() as u64;
        let stats = stored.stats();
        prop_assert_eq!([stats.downward_count, stats.upward_count], [Ordering::Less, Ordering::Greater].map(count));
    }

    #[test]
    fn predecessors_are_the_selected_edges_reversed(graph in prop_oneof![any_graph(), any_runs()], step in 1..4_u32) {
        let reversed = build_rows(&graph, 64).transpose(|node| node % step == 0);
        let Ok(reversed) = Csr::build(&reversed);
        let expected = graph.1.iter().filter(|(source, _)| source % step == 0);
        prop_assert_eq!(reversed.node_count(), graph.0);
        prop_assert_eq!(sort_edges(reversed.edges()), sort_edges(expected.map(|&(source, target)| (target, source))));
    }

    #[test]
    fn assigned_ids_become_nodes((ids, edges) in any_runs(), batch_bits in 2..12_u32, mirrors: bool) {
        let used = Vec::from_iter(BTreeSet::from_iter(edges.iter().flat_map(|&(a, b)| [a, b])));
        let mut nodes = vec![NO_NODE; ids as usize];
        for (rank, &id) in (0..).zip(&used) {
            nodes[id as usize] = if mirrors { used.len() as u32 - 1 - rank } else { rank };
        }
        let word = |nodes: &[u32]| nodes.iter().rfold(0, |word, &node| word << 1 | u32::from(node != NO_NODE));
        let source = LateNodeCount {
            edges: EdgeSlice::new(ids, &edges).unwrap().with_batch_size(1_usize << batch_bits),
            renumbering: match mirrors {
                true => Renumbering::Table { nodes: Cow::Borrowed(&nodes), node_count: used.len() as u32 },
                false => Renumbering::Subset(Cow::Owned(RankedSet::new(nodes.chunks(32).map(word)))),
            },
            is_read: false,
        };
        let csr = Csr::build(source).unwrap();
        prop_assert_eq!(csr.node_count() as usize, used.len());
        prop_assert_eq!(sort_edges(csr.edges()), sort_edges(edges.iter().map(|&(a, b)| (nodes[a as usize], nodes[b as usize]))));
    }

    #[test]
    fn blocks_keep_short_and_long_edges_among_any_number_of_nodes(
        nodes in prop_oneof![1..=MAX_NODES, Just(MAX_NODES), Just(1 << 24)],
        draws in vec((any::<u32>(), any::<u32>(), 0..32_u32), 0..4),
    ) {
        let edge = |(source, distance, shift): (u32, u32, u32)| (source % nodes, (source % nodes).wrapping_sub(distance >> shift) % nodes);
        let mut edges: Vec<_> = draws.into_iter().map(edge).map(Edge::from).collect();
        let source = EdgeSlice::new(nodes, &edges).unwrap().with_batch_size(1);
        let (blocks, mut stored) = (SourceBlocks::build(source).unwrap(), Vec::new());
        for block in 0..blocks.block_count() {
            blocks.for_each_batch(block, &mut |batch| stored.extend_from_slice(batch));
        }
        prop_assert_eq!(blocks.stats().uniform_direction() == Some(EdgeDirection::Downward), edges.iter().all(|edge| edge.target < edge.source));
        edges.sort_unstable();
        stored.sort_unstable();
        prop_assert_eq!(stored, edges);
    }

    #[test]
    fn levels_are_longest_paths(graph in acyclic_graph(), task_size in 1..5_usize) {
        let dag = TopologicalLevels::with_task_size(&build_rows(&graph, 2), task_size);
        let depths = compute_depths(&graph).unwrap();
        let level = |depth| (0..graph.0).filter(|&node| depths[node as usize] == depth).collect::<Vec<_>>();
        let expected: Vec<_> = (0..=*depths.iter().max().unwrap()).map(level).collect();
        prop_assert_eq!(dag.iter().collect::<Vec<_>>(), expected);

        let mut stages: Vec<_> = dag.stages_from_sinks().collect();
        stages.reverse();
        prop_assert_eq!(stages.iter().flat_map(Stage::nodes).copied().collect::<Vec<_>>(), dag.order());
    }

    #[test]
    fn a_reported_cycle_is_one_whatever_the_edge_order(graph in any_graph()) {
        let cycle_of = |graph: &Graph| build_rows(graph, 4).find_cycle();
        let cycle = cycle_of(&graph);
        prop_assert_eq!(cycle.is_some(), Dag::new(build_csr(&graph, 2)).is_err());
        prop_assert_eq!(cycle.is_some(), compute_depths(&graph).is_none());
        prop_assert_eq!(&cycle, &cycle_of(&(graph.0, graph.1.iter().rev().copied().collect())));
        if let Some(cycle) = cycle {
            prop_assert_eq!(cycle.iter().collect::<BTreeSet<_>>().len(), cycle.len());
            for (index, &node) in cycle.iter().enumerate() {
                let edge = (node, cycle[(index + 1) % cycle.len()]);
                prop_assert!(graph.1.contains(&edge));
            }
        }
    }
}

#[test]
fn levels_of_many_blocks_and_tasks_are_found() {
    let (nodes, width) = (450_000, 150_000);
    let edges: Vec<_> = (0..nodes - width)
        .map(|node| (node, (node / width + 1) * width + node * 7 % width))
        .collect();
    let dag = Dag::new(Csr::from_iter(edges)).unwrap();
    assert!(dag.order().iter().copied().eq(0..nodes));
    let widths: Vec<_> = dag.levels().map(|level| level.len() as u32).collect();
    assert_eq!(widths, [width, width, nodes - 2 * width]);
}

#[test]
fn a_long_cycle_overflows_no_stack() {
    let nodes = 300_000;
    let edges: Vec<_> = (0..nodes).map(|node| (node, (node + 1) % nodes)).collect();
    let graph = Dag::new(Csr::build(EdgeSlice::new(nodes, &edges).unwrap()).unwrap()).unwrap_err();
    assert!(graph.0.into_iter().eq(0..nodes));
}

#[test]
fn malformed_arrays_and_out_of_range_edges_are_refused() {
    for offsets in [&[][..], &[1, 2], &[0, 1], &[0, 3, 2]] {
        assert_eq!(
            Csr::from_parts(offsets, &[0, 0][..]),
            Err(InvalidCsr::Offsets)
        );
    }
    assert_eq!(
        Csr::from_parts(vec![0, 1], vec![1]),
        Err(InvalidCsr::Targets)
    );
    assert_eq!(
        EdgeSlice::new(2, &[(1, 0), (0, 2)]).unwrap_err().edge,
        Edge::from((0, 2))
    );
    let empty = Csr::build(EdgeSlice::<Edge>::new(0, &[]).unwrap()).unwrap();
    assert_eq!(Dag::new(empty).unwrap().levels().len(), 0);
}

#[test]
fn a_neighbourhood_follows_shortest_paths() {
    let graph = build_rows(
        &(
            7,
            vec![
                (0, 1),
                (1, 2),
                (2, 3),
                (3, 0),
                (3, 4),
                (0, 2),
                (0, 2),
                (5, 0),
            ],
        ),
        9,
    );
    let within = |depth, max_count| BTreeSet::from_iter(graph.neighbourhood(0, depth, max_count));
    for (depth, nodes) in [(0, 0..1), (1, 0..3), (2, 0..4), (u32::MAX, 0..5)] {
        assert!(within(depth, 9).into_iter().eq(nodes));
    }
    assert!(within(9, 3).into_iter().eq(0..3));
    assert_eq!(
        (graph.sink_count(), graph.distinct_successors(0)),
        (2, vec![1, 2])
    );
}
